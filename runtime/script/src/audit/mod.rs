//! The worker's side of `verify`: a suite is run as a series of steps, each with a checksum.
//!
//! A step is a call, a result, printed text, a failure, or the world's state after a tick. One run
//! records its steps in a file, the trail. Another follows that trail, and stops where it first
//! departs from it. So neither keeps anything in memory, and a difference that would never come
//! again has been caught in the act.

mod auditor;
pub mod sheet;
mod trail;
mod witness;

use std::num::NonZero;
use std::path::PathBuf;

pub(crate) use auditor::Auditor;
use serde::{Deserialize, Serialize};
pub use trail::{Step, StepKind};
pub use witness::{Moment, Witness};

/// How a suite is to be audited.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Audit {
    /// [`Audit::VERSION`] of the program that asks.
    pub version: u32,
    /// The name of its simulation.
    pub host: String,
    /// The trail's file.
    pub trail: PathBuf,
    /// Whether to record the trail, and not follow it.
    pub records: bool,
    /// The folder for the [`Finding`] and its files. It is made as the suite starts.
    pub folder: PathBuf,
    /// A step at which to stop even if it is the trail's.
    pub stop_at: Option<u64>,
    /// From this step until the next tick, the state is a step after each call that changes it.
    pub close_from: Option<u64>,
    /// The world is replaced by its own snapshot now and then: at most this many ticks apart.
    pub restore_every: Option<NonZero<u64>>,
    /// Whether scripts get a wrong date, so that one which depends on it shows that at once.
    pub skews_clock: bool,
}

impl Audit {
    /// Goes up when steps, checksums or the files change, since two builds may be compared.
    pub const VERSION: u32 = 1;
    /// The [`Finding`], in the folder.
    pub const FINDING: &str = "finding.json";
    /// The state at a witness's step, as a [`sheet`].
    pub const SHEET: &str = "state.txt";
    /// That world as `load_world` reads it, if the host has snapshots.
    pub const WORLD: &str = "state.world";
    /// A picture of it, if the host draws.
    pub const PICTURE: &str = "state.png";
}

/// What an audited run came to.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Finding {
    /// How it ended.
    pub end: End,
    /// The ticks that it ran.
    pub ticks: u64,
    /// The calls that it made.
    pub calls: u64,
    /// How often it took the state of a world.
    pub states: u64,
    /// The most fields in one of those.
    pub fields: usize,
    /// How often it went through a snapshot.
    pub restores: u64,
    /// The most threads that worked on one tick.
    pub threads_used: usize,
}

/// How an audited run ended.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub enum End {
    /// The suite ran to its end, and its trail has been recorded or followed.
    Whole,
    /// It left the trail, or came to the step that it was to stop at.
    Stopped(Box<Witness>),
    /// It was to go through snapshots, and the host has none.
    NoSnapshots,
    /// The audit cannot be done, for this reason.
    Refused(String),
    /// The suite crashed or went past a limit. Its last failure says how.
    #[default]
    Broken,
}
