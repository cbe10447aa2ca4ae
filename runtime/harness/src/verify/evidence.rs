//! Keeps both sides of a divergence under `runs/`, with a picture of where they differ.

use std::path::Path;

use tickwright_core::event::{Attachment, Role};
use tickwright_core::{Diagnostic, Image};
use tickwright_pixels::{Comparison, Tolerance, cannot, load_both, save_png, write_whole};
use tickwright_script::Project;
use tickwright_script::audit::Audit;
use tickwright_script::audit::sheet::Difference;

use super::hunt::Divergence;

/// A map of a grid is about this many pixels on its longer side.
const MAP_SIDE: usize = 768;
const RED: [u8; 4] = [255, 40, 40, 255];
const RING: [u8; 4] = [255, 200, 0, 255];

/// Writes the files into a folder, in place of those of an earlier divergence.
pub fn keep(
    found: &Divergence,
    differences: &[Difference<'_>],
    folder: &Path,
) -> Result<Vec<Attachment>, Diagnostic> {
    let (project, mut files) = (Project::here(), Vec::new());
    let mut attach = |role, path: &Path| files.push(Attachment { role, path: project.show(path) });
    let sides = [
        ("plain", found.plain.as_ref(), Role::Expected),
        ("other", Some(&found.other), Role::Actual),
    ];
    for file in [Audit::SHEET, Audit::WORLD, Audit::PICTURE] {
        for (name, side, role) in sides {
            let kept =
                folder.join(name).with_extension(Path::new(file).extension().unwrap_or_default());
            let _ = std::fs::remove_file(&kept);
            if let Some(source) = side.map(|it| it.folder.join(file)).filter(|it| it.exists()) {
                write_whole(
                    &kept,
                    &std::fs::read(&source).map_err(|it| cannot("read", &source, it))?,
                )?;
                attach(if file == Audit::PICTURE { role } else { Role::State }, &kept);
            }
        }
    }
    let diff = folder.join("diff.png");
    let _ = std::fs::remove_file(&diff);
    if let Some(grid) = differences.iter().find(|it| !it.rows.is_empty()) {
        save_png(&map(&grid.rows)?, &diff)?;
    } else if let Ok((want, got)) = load_both(&folder.join("plain.png"), &folder.join("other.png"))
        && want != got
    {
        write_whole(&diff, &Comparison::new(&got, &want, Tolerance::default()).diff_png())?;
    }
    if diff.exists() {
        attach(Role::Diff, &diff);
    }
    Ok(files)
}

/// The plain run's grid in greys, with the cells that differ in red and a ring round the first.
fn map(rows: &[[&str; 2]]) -> Result<Image, Diagnostic> {
    let (width, height) = (rows[0][0].split(' ').count(), rows.len());
    let (zoom, shrink) =
        ((MAP_SIDE / width.max(height)).max(1), width.max(height).div_ceil(2 * MAP_SIDE));
    let (columns, lines) = (width.div_ceil(shrink), height.div_ceil(shrink));
    let mut cells = vec![(0.0_f64, false); columns * lines];
    for (y, [plain, other]) in rows.iter().enumerate() {
        for (x, (plain, other)) in plain.split(' ').zip(other.split(' ')).enumerate() {
            let (value, differs) = &mut cells[y / shrink * columns + x / shrink];
            *value = plain.parse().ok().filter(|it: &f64| it.is_finite()).unwrap_or(0.0);
            *differs |= plain != other;
        }
    }
    // A wild value must not turn all the others black.
    let alike = cells.iter().filter(|(_, differs)| !differs);
    let (least, most) = alike.fold((f64::MAX, f64::MIN), |(least, most), (value, _)| {
        (least.min(*value), most.max(*value))
    });
    let first = cells.iter().position(|(_, differs)| *differs).unwrap_or(0);
    let centre = [first % columns, first / columns].map(|at| (at as f64 + 0.5) * zoom as f64);
    let pixel = |x: usize, y: usize| {
        let (value, differs) = cells[y / zoom * columns + x / zoom];
        let distance = (x as f64 + 0.5 - centre[0]).hypot(y as f64 + 0.5 - centre[1]);
        let grey = 24 + ((value - least) / (most - least) * 130.0).clamp(0.0, 130.0) as u8;
        match differs {
            true => RED,
            false if (distance - zoom as f64 - 12.0).abs() < 1.0 => RING,
            false => [grey, grey, grey, 255],
        }
    };
    let (width, height) = (columns * zoom, lines * zoom);
    let pixels = (0..width * height).flat_map(|at| pixel(at % width, at / width));
    Image::new(width as u32, height as u32, pixels.collect())
}
