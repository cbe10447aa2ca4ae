//! `caps`: what there is to draw with.

use crate::args::GpuArg;
use crate::exit::{Exit, Outcome};
use crate::host::Host;
use crate::local;
use crate::report::draw;

/// List the graphics adapters, and say which one would be used
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    gpu: GpuArg,
}

pub fn run(args: Args, host: Host) -> Outcome {
    match (host.registry.caps)(args.gpu.choice) {
        Ok(text) => {
            local::print(&format!("{}\n", text.trim_end()));
            Ok(Exit::Passed)
        }
        Err(error) => {
            draw::print_error(&error.into());
            Ok(Exit::Failed)
        }
    }
}
