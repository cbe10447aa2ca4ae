//! Test simulations and games from Lua or Rhai scripts.
//!
//! Implement [`Simulation`] and call [`main`], and your program is a test runner for it. Suites
//! build a world, step it, check it and photograph it, with no recompiling. They run in parallel
//! worker processes, so a simulation that panics or hangs costs one suite. A failure shows the
//! script's line, the values in it, and the command that repeats it.
//!
//! # A whole host
//!
//! ```no_run
#![doc = include_str!("../examples/lander.rs")]
//! ```
//!
//! With this in `suites/t_landing.lua`, `cargo run` finds it and runs it:
//!
//! ```lua
//! eventually("it falls halfway", 500, function() return lander.height < 50 end)
//! burn(2 * HOVER)
//! eventually("the engine stops the fall", 500, function() return lander.speed >= 0 end)
//! ```
//!
//! [`cargo_test`] makes each suite a test of `cargo test` and `cargo nextest run` as well.
//!
//! # Where to look
//!
//! | To | See |
//! |---|---|
//! | give scripts functions, constants and properties | [`Api`] |
//! | refuse an argument, at the caller's line | [`Diagnostic`], [`Error`] |
//! | let scripts refer to things in the world | [`Entity`], [`Handle`] |
//! | have the world hashed, dumped and compared | [`State`], [`Grid`] |
//! | take shots, and picture failures | [`Simulation::draw`], [`View`], [`Image`], [`Cache`] |
//! | play with buttons, axes and a pointer | [`Simulation::input`], [`Input`] |
//! | go back in time, and save worlds | [`Simulation::snapshot`], [`Simulation::restore`] |
//!
//! The simulation need not be `Clone`, `Send` or `Serialize`, and it may print. This crate links no
//! graphics library: a host draws as it likes and hands over RGBA bytes. Lua is compiled in, so
//! building needs a C compiler.

mod args;
mod cargo_test;
mod cli;
mod commands;
mod exit;
mod host;
mod local;
mod perf;
mod pool;
mod reference;
mod repl;
mod report;
mod shell;
mod shot_args;
mod suites;
mod verify;

use std::process::ExitCode;

pub use cargo_test::cargo_test;
pub use tickwright_core::{
    Adapter, Api, Cache, Diagnostic, Entity, Error, Gpu, Grid, Handle, Image, Input, Point, Result,
    Setup, Simulation, State, Value, View,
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
    exit::survive_file_size_limit();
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
