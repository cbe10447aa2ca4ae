//! The test vocabulary of Tickwright, written once, with thin adapters for Lua and Rhai.
//!
//! A [`Runtime`] joins a host's registry with the vocabulary, once for a process. A [`Session`] is
//! one run of a suite or script on it. Hosts use this crate through `tickwright`.

pub mod audit;
pub mod diff;
mod explore;
mod golden;
mod language;
mod lua;
mod project;
mod prompt;
mod rhai;
mod runtime;
mod saved_world;
mod scenario;
mod session;
mod settings;
mod stop;
mod syntax;
mod vocabulary;

pub use explore::Replay;
pub use golden::Recipe;
pub use language::Language;
pub use project::Project;
pub use prompt::{Cause, Moment, Prompt, Resume};
pub use runtime::{Documented, Place, Runtime};
pub use saved_world::Snapshot;
pub use scenario::Filming;
pub use session::{CallInfo, Observer, Session, Watch, quiet_panics};
pub use settings::Settings;
pub use stop::{Outcome, Stop};
pub use syntax::{OpenCall, Tint};
pub use vocabulary::Effect;
