//! `perf`: where a scene's ticks and frames spend their time.

use std::path::PathBuf;

use clap::value_parser;
use tickwright_core::Diagnostic;
use tickwright_script::{Language, Project};

use crate::args::{LimitArgs, WorldArgs};
use crate::exit::{Exit, Outcome};
use crate::host::Host;
use crate::local;
use crate::perf::{self, Build, Changes, Machine, Plan, Profile, Scene, Sizes, Sweep};
use crate::report::draw;
use crate::shot_args::{ViewArgs, parse_zoom};

const VIEWPORT: (u32, u32) = (1280, 720);

/// Time scenes: ticks by phase, and frames by stage
#[derive(clap::Args)]
pub struct Args {
    /// Names under scenes/, or script files [default: the host's own, or else all of scenes/]
    #[arg(value_name = "SCENE")]
    scenes: Vec<String>,
    /// Ticks to time in each run
    #[arg(long, value_name = "N", default_value_t = 200)]
    #[arg(value_parser = value_parser!(u32).range(1..=100_000))]
    ticks: u32,
    /// Ticks to run before those
    #[arg(long, value_name = "N", default_value_t = 10)]
    warmup: u32,
    /// Frames to time for each view in each run; 0 draws nothing
    #[arg(long, value_name = "N", default_value_t = 3)]
    #[arg(value_parser = value_parser!(u32).range(0..=10_000))]
    frames: u32,
    /// Times to rebuild and time each scene; their spread is the noise
    #[arg(long, value_name = "N", default_value_t = 5)]
    #[arg(value_parser = value_parser!(u32).range(2..=100))]
    runs: u32,
    /// The looks to draw, with commas between [default: all that the host has]
    #[arg(long, value_name = "LOOKS", value_delimiter = ',')]
    looks: Vec<String>,
    /// The zooms to draw at; `fit` shows the whole world [default: fit,4]
    #[arg(long, value_name = "ZOOMS", value_delimiter = ',', conflicts_with = "zoom")]
    #[arg(value_parser = parse_zoom_or_fit)]
    zooms: Vec<Zoom>,
    /// Record the figures in this file
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// Compare with recorded figures, and exit with 1 on a regression
    #[arg(long, value_name = "FILE")]
    compare: Option<PathBuf>,
    #[command(flatten)]
    view: ViewArgs,
    #[command(flatten)]
    world: WorldArgs,
    #[command(flatten)]
    limits: LimitArgs,
}

/// Named, since clap would read `Vec<Option<_>>` as something else.
type Zoom = Option<f64>;

fn parse_zoom_or_fit(text: &str) -> Result<Zoom, &'static str> {
    match text {
        "fit" => Ok(None),
        number => parse_zoom(number).map(Some).map_err(|_| "give `fit` or a number above zero"),
    }
}

pub fn run(args: Args, host: Host) -> Outcome {
    // `perf --json scenes/lake.lua` must not put figures in the place of the scene.
    if let Some(path) = args.json.as_ref().filter(|path| Language::of_path(path).is_some()) {
        return Err(tickwright_pixels::cannot("write", path, "that is a script's name")
            .help("`--json` takes the file to write, as in `--json runs/perf.json`"));
    }
    let plan = plan(&args, &host)?;
    let baseline = args.compare.as_deref().map(Profile::read).transpose()?;
    if let Some((path, baseline)) = args.compare.as_ref().zip(baseline.as_ref()) {
        perf::check_comparable(path, baseline, host.registry.name, &plan)?;
    }
    let Some(profile) = profile(&args, host, plan, baseline.as_ref())? else {
        return Ok(Exit::Failed);
    };

    // Written first, so that the figures outlive a reader that leaves early.
    let written = args.json.map(|path| tickwright_pixels::write_json(&path, &profile));
    local::print_drawn(&perf::table(&profile));
    let changes = baseline.as_ref().map(|baseline| Changes::between(baseline, &profile));
    let mut warnings = baseline.map_or_else(Vec::new, |it| profile.circumstances(&it));
    if cfg!(debug_assertions) {
        warnings.push(Diagnostic::new("this is a debug build").help("build with `--release`"));
    }
    warnings.iter().for_each(|warning| draw::print_aside(&draw::warning(warning)));
    changes.iter().for_each(|changes| local::print_drawn(&changes.draw()));
    written.transpose()?;
    Ok(if changes.is_some_and(|it| it.has_regressions()) { Exit::Failed } else { Exit::Passed })
}

fn plan(args: &Args, host: &Host) -> Result<Plan, Diagnostic> {
    let view = ViewArgs { viewport: args.view.viewport.or(Some(VIEWPORT)), ..args.view.clone() };
    let given = view.options(&host.registry)?;
    let mut views =
        Sweep { looks: &args.looks, zooms: &args.zooms }.views(&given, &host.registry)?;
    views.retain(|_| args.frames > 0);
    let sizes = Sizes {
        seed: args.world.seed.unwrap_or(0),
        warmup: args.warmup,
        ticks: args.ticks,
        frames: args.frames,
        picture: Sweep::shared(&given),
        views: views.iter().map(|(name, _)| name.clone()).collect(),
    };
    Ok(Plan { scenes: Scene::choose(&args.scenes, &host.registry)?, sizes, runs: args.runs, views })
}

/// Measures. Gives nothing if a scene failed, which has then been reported.
fn profile(
    args: &Args,
    host: Host,
    plan: Plan,
    baseline: Option<&Profile>,
) -> Result<Option<Profile>, Diagnostic> {
    let (settings, build, adapter) =
        (args.world.settings(), Build::of(&host), host.registry.adapter);
    let (threads, gpu, limits) = (settings.threads, settings.gpu, args.limits.limits(None));
    let measure = |session: &std::rc::Rc<_>| perf::measure(session, &plan, baseline);
    let Some(scenes) = local::run(host, Project::here(), settings, limits, measure)? else {
        return Ok(None);
    };
    let mut profile = Profile {
        format: perf::FORMAT.to_owned(),
        version: perf::VERSION,
        machine: Machine::here(),
        adapter: None,
        build,
        threads,
        runs: plan.runs,
        sizes: plan.sizes,
        scenes: scenes?,
    };
    profile.adapter = profile.has_frames().then(|| adapter(gpu)).flatten();
    Ok(Some(profile))
}
