//! Tickwright around the rapier2d physics engine: bodies, joints and a player.
//!
//! Units are metres, kilograms, seconds and radians, with y up. A tick is 1/60 s. The host uses
//! only the public API of the `tickwright` crate: `simulation.rs` implements the trait, and `api/`
//! declares what scripts can call.
//!
//! ```no_run
//! fn main() -> std::process::ExitCode {
//!     tickwright::main::<tickwright_rapier::World>()
//! }
//! ```

mod api;
mod body;
mod draw;
mod joint;
mod player;
mod simulation;
mod world;

pub use simulation::Options;
pub use world::World;
