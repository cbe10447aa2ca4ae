//! The host behind the `runtime` binary: Tickwright around a falling-sand factory world.
//!
//! It uses nothing but the public API of the `tickwright` crate, so it doubles as the worked
//! example of a host. Start with `simulation.rs`, then see `api/` for what scripts can call.

mod api;
mod caps;
mod controls;
mod draw;
mod perf;
mod simulation;
mod variants;

pub use caps::quieten_drivers;
pub use simulation::{Options, Sand};
