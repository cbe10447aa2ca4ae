//! `record`: film scenarios.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

use tickwright_core::{Diagnostic, Point};
use tickwright_script::{Filming, Project};

use super::test;
use crate::args::{LimitArgs, WorldArgs};
use crate::exit::{self, Exit, Outcome};
use crate::host::Host;
use crate::report::{ReportArgs, Run};
use crate::shot_args::{self, HostOptions, ViewArgs};
use crate::suites::{Plan, SelectArgs, execute};

/// A desktop window, and a phone on its side.
const VIEWPORTS: [(u32, u32); 2] = [(1280, 720), (852, 393)];
/// A suite's scenarios take many times as long to film as to test.
const TIMEOUT: Duration = Duration::from_secs(600);
/// A suite with none of these words can have no scenario, and is not run.
const SIGNS: [&str; 5] = ["scenario", "require", "import", "dofile", "loadfile"];

/// Film scenarios into runs/record/, with strips, an animation, a video and measurements
#[derive(clap::Args)]
pub struct Args {
    /// The scenarios to film [default: all]
    #[arg(value_name = "NAME")]
    names: Vec<String>,
    /// A suite file, or a folder to search; may be given several times [default: suites]
    #[arg(long, value_name = "PATH")]
    suites: Vec<PathBuf>,
    /// Suites at once; more than 1 disturbs the times that are measured
    #[arg(short, long, value_name = "N", default_value_t = 1)]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: u16,
    /// Load this module before each suite; may be given several times
    #[arg(long, value_name = "MODULE")]
    require: Vec<String>,
    /// Make no video.webm, even if ffmpeg is installed
    #[arg(long)]
    no_video: bool,
    /// A size to film at; may be given several times [default: 1280x720 and 852x393]
    #[arg(long, value_name = "WxH", help_heading = "Picture", value_parser = shot_args::parse_viewport)]
    viewport: Vec<(u32, u32)>,
    /// Pixels per world unit; the camera then follows the player [default: the action's]
    #[arg(long, value_name = "ZOOM", help_heading = "Picture", value_parser = shot_args::parse_zoom)]
    zoom: Option<f64>,
    /// Keep this place at the picture's centre
    #[arg(long, value_name = "X,Y", help_heading = "Picture", allow_hyphen_values = true)]
    #[arg(value_parser = shot_args::parse_camera)]
    camera: Option<Point>,
    #[command(flatten)]
    host_options: HostOptions,
    #[command(flatten)]
    world: WorldArgs,
    #[command(flatten)]
    limits: LimitArgs,
    #[command(flatten)]
    report: ReportArgs,
}

pub fn run(args: Args, host: Host) -> Outcome {
    args.report.check()?;
    let claims = tempfile::tempdir()
        .map_err(|cause| Diagnostic::new(format_args!("cannot make a folder: {cause}")))?;
    let filming = args.filming(&host, claims.path())?;
    let test = test::Args {
        select: SelectArgs { paths: args.suites, ..SelectArgs::default() },
        jobs: Some(args.jobs),
        require: args.require,
        world: args.world,
        limits: LimitArgs { timeout: args.limits.timeout.or(Some(TIMEOUT)), ..args.limits },
        report: args.report,
        ..test::Args::default()
    };
    let found = test.select.find(&host)?;
    let chosen = match test.require.is_empty() {
        true => candidates(&found.suites, &filming.names),
        false => found.suites.iter().cloned().collect(),
    };
    let mut plan = Plan::of(found, &test, &host, &|path| chosen.contains(path))?;
    if plan.jobs.is_empty() {
        return Err(no_scenario());
    }
    for job in &mut plan.jobs {
        (job.settings.record, job.settings.program) = (Some(filming.clone()), None);
    }
    exit::catch_interrupts();
    match execute(&plan, &test, &host)? {
        (run, exit @ (Exit::Passed | Exit::Misused)) => {
            check_names(&run, &filming.names).map(|()| exit)
        }
        (_, exit) => Ok(exit),
    }
}

impl Args {
    fn filming(&self, host: &Host, claims: &Path) -> Result<Filming, Diagnostic> {
        let view = ViewArgs {
            zoom: self.zoom,
            camera: self.camera,
            host: self.host_options.clone(),
            ..ViewArgs::default()
        };
        let options =
            serde_json::to_value(view.options(&host.registry)?).map_err(Diagnostic::new)?;
        let mut viewports =
            if self.viewport.is_empty() { VIEWPORTS.to_vec() } else { self.viewport.clone() };
        let mut seen = BTreeSet::new();
        viewports.retain(|size| seen.insert(*size));
        let claims = Some(claims.to_owned());
        Ok(Filming { names: self.names.clone(), viewports, options, video: !self.no_video, claims })
    }
}

/// The suites worth running. Only running one shows its scenarios, but its top level may be slow.
fn candidates(suites: &[PathBuf], names: &[String]) -> BTreeSet<PathBuf> {
    let project = Project::here();
    let read = |path: &Path| project.read(path).ok().map(|source| source.text().to_owned());
    let mut suites: Vec<_> = suites.iter().map(|path| (path, read(path))).collect();
    // One that cannot be read is run, so that it fails.
    suites.retain(|(_, text)| {
        text.as_ref().is_none_or(|text| SIGNS.iter().any(|sign| text.contains(sign)))
    });
    let declares = |text: &Option<String>, name: &String| {
        text.as_ref().is_some_and(|text| text.contains(&format!("scenario(\"{name}\"")))
    };
    if !names.is_empty()
        && names.iter().all(|name| suites.iter().any(|(_, text)| declares(text, name)))
    {
        suites.retain(|(_, text)| {
            names.iter().any(|name| text.as_ref().is_some_and(|text| text.contains(name)))
        });
    }
    suites.into_iter().map(|(path, _)| path.clone()).collect()
}

fn check_names(run: &Run, names: &[String]) -> Result<(), Diagnostic> {
    let known: BTreeSet<_> = run.suites.iter().flat_map(|suite| &suite.scenarios).collect();
    match names.iter().find(|name| !known.contains(name)) {
        _ if known.is_empty() => Err(no_scenario()),
        Some(name) if Path::new(name).exists() => Err(Diagnostic::unknown("scenario", name, known)
            .help("to film a suite's scenarios, use `--suites PATH`")),
        Some(name) => Err(Diagnostic::unknown("scenario", name, known)),
        None => Ok(()),
    }
}

fn no_scenario() -> Diagnostic {
    Diagnostic::new("nothing was filmed: no suite has a scenario")
        .help("write one with `scenario(name, body)`")
}
