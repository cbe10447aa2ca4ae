//! `verify` and `explore`, through a host with planted faults.

mod exploring;
mod verifying;

use crate::support::{Project, Ran};

const FICKLE: &str = env!("CARGO_BIN_EXE_fickle");

fn fickle(project: &Project, arguments: &[&str]) -> Ran {
    Ran::of(project.program(FICKLE).args(arguments))
}

/// Runs the command that a report says will repeat its first failure.
#[cfg(unix)]
fn repeat(project: &Project, ran: &Ran) -> Ran {
    let (_, rest) = ran.stdout.split_once("repeat: fickle ").expect("there is a command");
    let line = format!("\"$0\" {}", rest.lines().next().unwrap());
    Ran::of(project.program("sh").args(["-c", &line, FICKLE]))
}
