//! What a suite checked and printed, with no timing, path or line number, so that it changes only
//! when the suite's behaviour does.

use std::fmt::Write as _;

use sha2::{Digest, Sha256};
use tickwright_core::Event;
use tickwright_core::event::{Check, Failure, FailureKind, Status};

use super::{draw, text};

const HEADER: &str = "# tickwright transcript 1\n";
/// Past this size, a digest stands for the rest. It still changes when the rest does.
const MOST_BYTES: usize = 32 << 20;

/// A transcript being written.
#[derive(Default)]
pub struct Transcript {
    text: String,
    rest: Option<(u64, Sha256)>,
}

impl Transcript {
    /// Notes an event.
    pub fn add(&mut self, event: &Event) {
        let entry = match event {
            Event::Check(check) => check_entry(check),
            Event::Failure(failure) => failure_entry(failure),
            Event::Case(case) => {
                let status = match &case.status {
                    Status::Passed => "passed".to_owned(),
                    Status::Failed => "failed".to_owned(),
                    Status::Skipped(reason) => format!("skipped ({reason})"),
                };
                let checks = text::count(case.checks, "check");
                entry("case", &format!("{}: {status}, {checks}", case.name))
            }
            _ => return,
        };
        if self.text.len() < MOST_BYTES {
            self.text += &entry;
        } else {
            let (entries, digest) = self.rest.get_or_insert_default();
            *entries += 1;
            digest.update(entry);
        }
    }

    /// The whole text.
    pub fn finish(mut self, output: &str) -> String {
        if let Some((entries, digest)) = self.rest {
            let digest = hex::encode(digest.finalize());
            let _ = writeln!(self.text, "# {entries} more entries, with SHA-256 {digest}");
        }
        self.text.insert_str(0, HEADER);
        self.text.extend(output.lines().map(|line| entry("out", line)));
        self.text
    }
}

fn check_entry(Check { name, passed, detail }: &Check) -> String {
    let word = if *passed { "ok" } else { "FAIL" };
    entry(word, &detail.as_ref().map_or(name.clone(), |detail| format!("{name}: {detail}")))
}

fn failure_entry(failure: &Failure) -> String {
    let diagnostic = &failure.diagnostic;
    let mut lines = vec![format!("{}, {}", diagnostic.message, draw::moment(failure))];
    // Only a check's labels are values; an error's are places.
    if failure.kind == FailureKind::Check {
        let values = diagnostic.labels.iter().filter(|label| !label.message.is_empty());
        lines.extend(values.map(|label| label.message.clone()));
    }
    lines.extend(diagnostic.notes.iter().cloned());
    entry("why", &lines.join("\n"))
}

/// A word, then text whose further lines are indented.
fn entry(word: &str, text: &str) -> String {
    format!("{word:<4} {}\n", text::block(text).replace('\n', "\n     "))
}
