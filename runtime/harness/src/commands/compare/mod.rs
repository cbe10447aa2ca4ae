//! `compare`: two images, or two folders of frames.

mod folders;

use std::path::{Path, PathBuf};

use tickwright_core::Diagnostic;
use tickwright_pixels::{Comparison, Tolerance, cannot, load_both, write_whole};

use crate::exit::{Exit, Outcome};
use crate::host::Host;
use crate::local;

/// Compare two images, or a recording with a folder of reference frames
#[derive(clap::Args)]
pub struct Args {
    /// A PNG, JPEG or WebP image, or a folder of frames
    #[arg(value_name = "A")]
    got: PathBuf,
    /// What it should match
    #[arg(value_name = "B")]
    want: PathBuf,
    /// `gpu`, `blur`, or any of channel, outliers, cluster, mean and blur, as in
    /// `channel=8,mean=0.5` [default: exact]
    #[arg(long, value_name = "TOLERANCE", value_parser = parse_tolerance)]
    tolerance: Option<Tolerance>,
    /// Write a picture of the differences between two images
    #[arg(long, value_name = "OUT.png", conflicts_with = "folders")]
    diff: Option<PathBuf>,
    #[command(flatten)]
    folders: folders::Args,
}

pub fn run(args: Args, _: Host) -> Outcome {
    let is_folder = |path: &Path| {
        path.metadata().map(|it| it.is_dir()).map_err(|cause| cannot("read", path, cause))
    };
    let tolerance = args.tolerance.unwrap_or_default();
    match (is_folder(&args.got)?, is_folder(&args.want)?) {
        (false, false) if args.folders == folders::Args::default() => images(&args, tolerance),
        (false, false) => Err(Diagnostic::new(
            "`--out`, `--fps`, `--offset-ms` and `--no-score` are for two folders",
        )
        .help("for two images, `--diff OUT.png` writes a picture")),
        (true, true) if args.diff.is_none() => {
            folders::run(&args.got, &args.want, tolerance, &args.folders)
        }
        (true, true) => {
            Err(Diagnostic::new("`--diff` is for two images")
                .help("for two folders, use `--out DIR`"))
        }
        _ => Err(Diagnostic::new("cannot compare an image with a folder")),
    }
}

fn images(args: &Args, tolerance: Tolerance) -> Outcome {
    args.diff.as_deref().map(|diff| check_diff(diff, args)).transpose()?;
    let (got, want) = load_both(&args.got, &args.want)?;
    let comparison = Comparison::new(&got, &want, tolerance);
    let mut lines = comparison.report(|tolerance| format!("--tolerance {tolerance}"));
    // Also when they match, or an older picture there would show differences that are gone.
    if let Some(diff) = &args.diff {
        write_whole(diff, &comparison.diff_png())?;
        lines.push(format!("diff in {}", diff.display()));
    }
    let (verdict, exit) =
        if comparison.passed() { ("match", Exit::Passed) } else { ("differ", Exit::Failed) };
    local::print(&format!("{}\nthe images {verdict}\n", lines.join("\n")));
    Ok(exit)
}

fn check_diff(diff: &Path, args: &Args) -> Result<(), Diagnostic> {
    let is_input = |real: PathBuf| {
        [&args.got, &args.want].iter().any(|it| it.canonicalize().is_ok_and(|it| it == real))
    };
    if diff.canonicalize().is_ok_and(is_input) {
        Err(cannot("write", diff, "it is one of the images to compare"))
    } else if !diff.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png")) {
        Err(cannot("write", diff, "it is not a .png file"))
    } else {
        Ok(())
    }
}

pub(super) fn parse_tolerance(text: &str) -> Result<Tolerance, String> {
    text.parse().map_err(|error: Diagnostic| match &error.help {
        Some(help) => format!("{error}; {help}"),
        None => error.message,
    })
}
