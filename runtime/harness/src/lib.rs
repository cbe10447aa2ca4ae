//! Test simulations and games from Lua or Rhai scripts.
//!
//! Implement [`Simulation`] and call [`main`]: the program then has the whole command line.

mod args;
mod cli;
mod commands;
mod exit;
mod host;
mod local;
mod pool;
mod report;
mod shell;
mod shot_args;
mod suites;

use std::process::ExitCode;

pub use tickwright_core::{
    Api, Cache, Diagnostic, Entity, Error, Gpu, Grid, Handle, Image, Input, Point, Result, Setup,
    Simulation, State, Value, View,
};

/// Runs the command line for the simulation `S`, and gives the status to exit with.
///
/// Suites run in copies of this program, which it starts with arguments of its own. So call this
/// first in `main`, before anything else reads the arguments.
///
/// ```no_run
/// # use tickwright::*;
/// # struct Tank;
/// # impl Simulation for Tank {
/// # type Options = ();
/// # fn new(_: &Setup, _: ()) -> Result<Self> { Ok(Tank) }
/// # fn tick(&mut self) {}
/// # fn step(&self) -> std::time::Duration { std::time::Duration::from_millis(20) }
/// # fn register(_: &mut Api<Self>) {}
/// # fn state<'a>(&'a self, _: &mut State<'a>) {}
/// # }
/// fn main() -> std::process::ExitCode {
///     tickwright::main::<Tank>()
/// }
/// ```
pub fn main<S: Simulation>() -> ExitCode {
    if let Some(status) = pool::serve_if_asked::<S>() {
        return status;
    }
    let outcome = host::Host::of::<S>().and_then(|it| cli::run(it, std::env::args_os().collect()));
    let exit = outcome.unwrap_or_else(|error| {
        report::draw::print_error(&error);
        exit::Exit::Misused
    });
    exit.into()
}

/// The same cases on every run, and few enough to be quick.
#[cfg(test)]
fn seeded() -> proptest::test_runner::Config {
    proptest::test_runner::Config {
        cases: 128,
        rng_seed: proptest::test_runner::RngSeed::Fixed(0),
        failure_persistence: None,
        ..Default::default()
    }
}
