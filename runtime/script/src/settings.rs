//! What the command line decides about a session.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use tickwright_core::Gpu;

/// How to run a suite or script.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    /// The seed of worlds, `random` and `math.random`.
    pub seed: u64,
    /// How many threads a world or a drawing may use.
    pub threads: usize,
    /// What to draw with.
    pub gpu: Gpu,
    /// The host's variant to run under.
    pub variant: Option<String>,
    /// Only cases whose name holds this text, in any letter case, are run and reported.
    pub filter: Option<String>,
    /// Modules to load before the suite.
    pub require: Vec<String>,
    /// Whether goldens that fail are rewritten.
    pub update: bool,
    /// Whether every check is an event.
    pub transcript: bool,
    /// The folder under `runs/` for this session's files, in place of the suite's own.
    pub runs_folder: Option<PathBuf>,
    /// A single allocation larger than this is refused.
    pub memory_bytes: usize,
    /// What to film. With it, only scenarios run.
    pub record: Option<crate::Filming>,
    /// The host's command, if its `goldens accept` will know of this run.
    pub program: Option<String>,
    /// One run of an exploration, which is then all that runs.
    pub replay: Option<crate::Replay>,
    /// What `verify` wants of this run.
    pub audit: Option<crate::audit::Audit>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            seed: 0,
            threads: 1,
            gpu: Gpu::Auto,
            variant: None,
            filter: None,
            require: Vec::new(),
            update: false,
            transcript: false,
            runs_folder: None,
            memory_bytes: 2 << 30,
            record: None,
            program: None,
            replay: None,
            audit: None,
        }
    }
}
