//! `shot`: a picture of a world.

use std::path::PathBuf;

use tickwright_core::Image;

use crate::args::{LimitArgs, WorldArgs};
use crate::exit::{Exit, Outcome};
use crate::host::Host;
use crate::local;
use crate::shot_args::{SetupArgs, ViewArgs};

/// Set up a world and save a picture of it
#[derive(clap::Args)]
pub struct Args {
    /// The file to write
    #[arg(value_name = "OUT.png")]
    out: PathBuf,
    #[command(flatten)]
    setup: SetupArgs,
    #[command(flatten)]
    view: ViewArgs,
    #[command(flatten)]
    world: WorldArgs,
    #[command(flatten)]
    limits: LimitArgs,
}

pub fn run(args: Args, host: Host) -> Outcome {
    // `shot scenes/lake.lua` must not put a picture in the place of the scene.
    if !args.out.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png")) {
        return Err(tickwright_pixels::cannot("write", &args.out, "it is not a .png file")
            .help(format!("call it as `{} shot OUT.png --setup FILE`", host.command)));
    }
    let options = args.view.options(&host.registry)?;
    let (project, limits) = (args.setup.project()?, args.limits.limits(None));
    let shot = local::run(host, project, args.world.settings(), limits, |session| {
        args.setup.apply(session)?;
        session.call("shot", vec![options])
    })?;
    let Some(image) = shot.and_then(|value| value.downcast::<Image>()) else {
        return Ok(Exit::Failed);
    };
    tickwright_pixels::save_png(&image, &args.out)?;
    Ok(Exit::Passed)
}
