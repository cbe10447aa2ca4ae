//! The types that every part of Tickwright shares: the [`Simulation`] trait, script [`Value`]s,
//! the API [`Registry`], [`Diagnostic`]s and [`Event`]s.
//!
//! This crate knows nothing of script engines, terminals or files. Hosts use it through the
//! `tickwright` crate, which re-exports what they need.

mod diagnostic;
pub mod event;
mod fingerprint;
mod handle;
mod image;
mod input;
pub mod limits;
pub mod registry;
mod simulation;
mod source;
pub mod state;
pub mod value;
mod view;

pub use diagnostic::{Diagnostic, DiagnosticData, Error, Label, Result, Unsupported, closest};
pub use event::Event;
pub use fingerprint::Fingerprint;
pub use handle::{Entity, Handle};
pub use image::Image;
pub use input::Input;
pub use registry::{Api, Registry};
pub use simulation::{Setup, Simulation};
pub use source::{Source, Span};
pub use state::{Grid, State};
pub use value::Value;
pub use view::{Adapter, Cache, Gpu, Point, View};
