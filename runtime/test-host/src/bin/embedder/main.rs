//! Hosts as users write them, for the tests of the embedding API. `EMBEDDER_HOST` picks one, and
//! with `EMBEDDER_AS_TEST` set the program is a `harness = false` test target.

mod bare;
mod zoo;

use std::process::ExitCode;

use tickwright::Simulation;

fn start<S: Simulation>() -> ExitCode {
    match std::env::var_os("EMBEDDER_AS_TEST") {
        Some(_) => tickwright::cargo_test::<S>("suites"),
        None => tickwright::main::<S>(),
    }
}

/// Which host this is, and for the bare one which flaw it has.
fn choice() -> String {
    std::env::var("EMBEDDER_HOST").unwrap_or_default()
}

fn main() -> ExitCode {
    if choice() == "zoo" { start::<zoo::Zoo>() } else { start::<bare::Bare>() }
}
