//! What the parent and a worker say to each other: JSON, one message a line.

use std::ffi::OsString;
use std::io::{self, Write};

use serde::{Deserialize, Serialize};
use tickwright_core::event::Failure;
use tickwright_core::{Diagnostic, DiagnosticData, Event};
use tickwright_script::Settings;

use super::Limits;

/// The first argument of a worker process. It is not an environment variable, or it would reach
/// the programs that a suite starts.
pub const WORKER_FLAG: &str = "--tickwright-worker";

/// Asks a worker to run one suite.
#[derive(Serialize, Deserialize)]
pub struct Request {
    pub path: OsString,
    pub settings: Settings,
    pub limits: Limits,
    /// No request follows, so the worker can exit without being told.
    pub last: bool,
}

/// From a worker. An empty line between messages only tests that the parent is still there.
#[derive(Serialize, Deserialize)]
pub enum Message {
    /// The host's declarations are at fault, so no suite can run.
    Refused(#[serde(with = "DiagnosticData")] Diagnostic),
    Event(Event),
    /// The suite went past a limit. It may have said so itself.
    Overran(Box<Failure>),
    /// The process is about to die, here.
    Dying(Box<Failure>),
    /// The suite is over. A retiring worker takes no more.
    Done {
        micros: u64,
        retiring: bool,
    },
}

/// What a worker prints when it is ready and after each suite, to part one's output from the next.
pub fn output_mark(token: &str) -> String {
    format!("\0tickwright {token}\0")
}

/// Appends a message and its line end.
pub fn encode(buffer: &mut Vec<u8>, message: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer(&mut *buffer, message)?;
    buffer.write_all(b"\n")
}
