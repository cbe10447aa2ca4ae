//! `compare` of a recording with reference footage.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Component, Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::json;
use tickwright_core::Diagnostic;
use tickwright_pixels::film::{Alignment, FPS, Footage, VERSION};
use tickwright_pixels::{Tolerance, cannot, quick_png};
use tickwright_script::Project;

use crate::exit::{Exit, Outcome};
use crate::local;
use crate::report::text;

const STRIPS: &str = "comparison.png";
const ALIGNMENT: &str = "alignment.json";

#[derive(clap::Args, Default, PartialEq)]
#[command(next_help_heading = "For two folders")]
#[group(id = "folders")]
pub struct Args {
    /// Write the two strips side by side, and the alignment as JSON, into this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// The frame rate of a folder that has no frames.json [default: 30]
    #[arg(long, value_name = "N", value_parser = parse_rate)]
    fps: Option<f64>,
    /// How far into the reference the action starts
    #[arg(long, value_name = "MS", allow_negative_numbers = true, value_parser = parse_finite)]
    offset_ms: Option<f64>,
    /// Only pair the frames, as for footage of another game
    #[arg(long, conflicts_with = "tolerance")]
    no_score: bool,
}

pub fn run(got: &Path, want: &Path, tolerance: Tolerance, args: &Args) -> Outcome {
    let (fps, offset_ms) = (args.fps.unwrap_or(FPS.into()), args.offset_ms.unwrap_or(0.0));
    let (recording, reference) = (Footage::open(got, fps)?, Footage::open(want, fps)?);
    let mut alignment = Alignment::new(&recording, &reference, offset_ms)?;
    args.out.as_deref().map(|out| check_out(out, want)).transpose()?;
    let failure = if args.no_score { None } else { alignment.score(tolerance)? };
    let mut lines = describe(&alignment, failure.as_ref());
    let paired: BTreeSet<_> = alignment.pairs.iter().map(|pair| &pair.reference.file).collect();
    if let unpaired @ 1.. = reference.frames().len().saturating_sub(paired.len()) {
        lines.insert(1, format!("{unpaired} of the reference's frames had no partner"));
    }
    if let Some(out) = &args.out {
        let titles = [("recording", got), ("reference", want)]
            .map(|(role, path)| format!("{role}: {}", path.display()));
        let strips = quick_png(&alignment.strips(titles)?);
        let record = json!({
            "version": VERSION,
            "recording": got.to_string_lossy(),
            "reference": want.to_string_lossy(),
            "offsetMs": offset_ms,
            "tolerance": (!args.no_score).then_some(tolerance),
            "passed": (!args.no_score).then_some(failure.is_none()),
            "pairs": alignment.pairs,
        });
        write_new(&out.join(STRIPS), &strips)?;
        write_new(&out.join(ALIGNMENT), format!("{record:#}\n").as_bytes())?;
        lines.push(format!("strips in {}", out.join(STRIPS).display()));
    }
    let differing = alignment.pairs.iter().filter(|pair| pair.passed == Some(false)).count();
    lines.push(match differing {
        _ if args.no_score => "the frames were not scored".to_owned(),
        0 => "the frames match".to_owned(),
        _ => format!(
            "the frames differ in {differing} of {}",
            text::count(alignment.pairs.len(), "pair")
        ),
    });
    local::print(&format!("{}\n", text::block(&lines.join("\n"))));
    Ok(if differing == 0 { Exit::Passed } else { Exit::Failed })
}

fn describe(alignment: &Alignment<'_>, failure: Option<&(usize, Vec<String>)>) -> Vec<String> {
    let pairs = &alignment.pairs;
    let furthest = pairs.iter().map(|pair| pair.difference_ms.abs()).fold(0.0, f64::max);
    let mut lines = vec![format!(
        "paired {} by time, at most {furthest:.1} ms apart",
        text::count(pairs.len(), "frame")
    )];
    if let Some((index, report)) = failure {
        let (own, other) = (&pairs[*index].recording, &pairs[*index].reference);
        lines.push(format!(
            "the first to differ, at {:.0} ms: {} against {}",
            own.time_ms, own.file, other.file
        ));
        lines.extend(report.iter().map(|line| format!("  {line}")));
        if pairs[*index].score.is_none() {
            lines.push(
                "  record with that `--viewport`, or only pair the frames with `--no-score`"
                    .to_owned(),
            );
        }
    }
    lines
}

/// Refuses to replace a file, or to put somebody else's footage where it could be committed.
fn check_out(out: &Path, reference: &Path) -> Result<(), Diagnostic> {
    if let Some(taken) = [STRIPS, ALIGNMENT]
        .map(|file| out.join(file))
        .iter()
        .find(|it| it.symlink_metadata().is_ok())
    {
        return Err(cannot("write", taken, "it exists already")
            .help("choose another `--out`, or delete it"));
    }
    let strips = resolved(&out.join(STRIPS));
    if strips.parent() == Some(&resolved(reference)) {
        return Err(cannot(
            "write into",
            out,
            "the strips would be taken for a frame of the reference",
        ));
    }
    match project_around(&strips) {
        Some(project) if !git_ignores(&project, &strips) => Err(cannot(
            "write the reference's pixels into",
            out,
            "it is inside the project, and git does not ignore it",
        )
        .help("choose a folder that git ignores, or one outside the project")),
        _ => Ok(()),
    }
}

/// The current project or its repository, if the path is inside either.
fn project_around(path: &Path) -> Option<PathBuf> {
    let root = resolved(Project::of(Path::new("script")).root());
    let has_scripts = ["suites", "scenes"].iter().any(|folder| root.join(folder).is_dir());
    let repository = root.ancestors().find(|folder| folder.join(".git").exists());
    repository
        .or(has_scripts.then_some(&root))
        .filter(|folder| path.starts_with(folder))
        .map(Path::to_owned)
}

/// With no git or no repository, nothing is ignored.
fn git_ignores(project: &Path, path: &Path) -> bool {
    let mut git = Command::new("git");
    // With `./`, no name is taken for an option or for pathspec magic.
    let path = Path::new(".").join(path.strip_prefix(project).unwrap_or(path));
    git.current_dir(project).args(["check-ignore", "--quiet"]).arg(path);
    git.stdin(Stdio::null()).stderr(Stdio::null()).status().is_ok_and(|status| status.success())
}

/// Where a path leads, through links and `..`, though its last parts may not exist yet.
fn resolved(path: &Path) -> PathBuf {
    let mut real = PathBuf::new();
    for part in Project::here().root().join(path).components() {
        match part {
            Component::ParentDir => drop(real.pop()),
            part => real.push(part),
        }
        real = real.canonicalize().unwrap_or(real);
    }
    real
}

/// Taking the name first means that not even a race can replace another's file.
fn write_new(path: &Path, bytes: &[u8]) -> Result<(), Diagnostic> {
    let created =
        path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| File::create_new(path));
    let written = created
        .and_then(|mut file| file.write_all(bytes).inspect_err(|_| drop(fs::remove_file(path))));
    written.map_err(|cause| cannot("write", path, cause))
}

fn parse_finite(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|number: &f64| number.is_finite()).ok_or("give a number")
}

fn parse_rate(text: &str) -> Result<f64, &'static str> {
    let rate = parse_finite(text).ok().filter(|rate| (0.001..=10_000.0).contains(rate));
    rate.ok_or("give a number from 0.001 to 10000")
}
