//! `completions`: Tab completion for a shell.

use clap_complete::Shell;

use crate::exit::{Exit, Outcome};
use crate::host::Host;
use crate::{cli, local};

/// Print a script that has a shell complete this program's commands and options
#[derive(clap::Args)]
pub struct Args {
    /// The shell that will read it
    shell: Shell,
}

pub fn run(args: Args, host: Host) -> Outcome {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut cli::grammar(&host), &host.name, &mut script);
    local::print(&String::from_utf8_lossy(&script));
    Ok(Exit::Passed)
}
