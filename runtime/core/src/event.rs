//! What a running suite says. Every report is made from these events.

use serde::{Deserialize, Serialize};

use crate::{Diagnostic, DiagnosticData};

/// One thing that happened in a suite.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Event {
    /// The script printed this text, line end included.
    Output(String),
    /// A check was made. Sent only when a transcript is asked for.
    Check(Check),
    /// Something failed. Its case follows later, unless the process dies first.
    Failure(Box<Failure>),
    /// A case is over. Those for checks outside any test come when the suite ends.
    Case(Case),
    /// The suite read this file, or looked for it: a module, scene, image or fixture.
    Loaded(String),
    /// The suite used a golden file.
    Golden(Golden),
    /// Under `record`, the suite has a scenario of this name, whether or not it is to be filmed.
    Scenario(String),
    /// A scenario is being filmed, or has been.
    Recording(Recording),
}

/// One check, for a transcript.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Check {
    /// Its name.
    pub name: String,
    /// Whether it held.
    pub passed: bool,
    /// The detail that the script gave.
    pub detail: Option<String>,
}

/// The unit that summaries count: a test, scenario or exploration, or a check name outside them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Case {
    /// Its name, which no other case of the suite has.
    pub name: String,
    /// How it ended.
    pub status: Status,
    /// The checks that it made.
    pub checks: u64,
    /// How many of its failures came past the limit for detail, and so have no event.
    pub unlisted_failures: u64,
    /// Its wall time, in microseconds. Zero for a check outside any test.
    pub micros: u64,
}

/// How a case ended.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    /// It made checks and all held.
    Passed,
    /// A check failed, or it did not reach its end.
    Failed,
    /// It called `skip`, for this reason, before anything failed.
    Skipped(String),
}

/// The name of the case that stands for a suite's top level: it fails or is skipped when the file
/// as a whole does.
pub const SUITE_CASE: &str = "(suite)";

/// A failed check or an error.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Failure {
    /// The case that it belongs to.
    pub case: String,
    /// What sort it is.
    pub kind: FailureKind,
    /// The explanation. For a check, the message is the check's name.
    #[serde(with = "DiagnosticData")]
    pub diagnostic: Diagnostic,
    /// The world's tick count, if there was a world.
    pub tick: Option<u64>,
    /// The seed of that world, or else of the run.
    pub seed: u64,
    /// Files written to explain it.
    pub files: Vec<Attachment>,
    /// Arguments that narrow the command which repeats the suite down to this failure.
    pub repeat_arguments: Vec<String>,
}

/// What sort of failure it is.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FailureKind {
    /// A check did not hold.
    Check,
    /// The script raised an error, exited, or checked nothing.
    Error,
    /// The simulation panicked, or its process died.
    Crash,
    /// The suite ran out of time.
    Timeout,
    /// The suite ran out of memory.
    Memory,
}

/// A file that goes with a failure.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Attachment {
    /// What it shows.
    pub role: Role,
    /// Its path, from the current folder.
    pub path: String,
}

/// What an attachment shows.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    /// The world at the moment of failure.
    Picture,
    /// What a golden or reference holds.
    Expected,
    /// What the suite got instead.
    Actual,
    /// Where the two differ.
    Diff,
    /// A script that rebuilds the failing state.
    Script,
    /// A world's state, as text or as a saved world.
    State,
}

/// A use of a golden file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Golden {
    /// Its path, from the current folder.
    pub path: String,
    /// Whether `--update` wrote it.
    pub updated: bool,
    /// If it is missing or differs, the file that `goldens accept` would put in its place.
    pub actual: Option<String>,
}

/// The filming of a scenario at one size. It is sent when filming starts, and again when the
/// recording is in place.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Recording {
    /// The scenario's name.
    pub case: String,
    /// Where the recording goes, from the current folder.
    pub folder: String,
    /// How many frames it has, once it is there.
    pub frames: Option<u64>,
    /// Why it has no video, though one was asked for.
    pub no_video: Option<String>,
}
