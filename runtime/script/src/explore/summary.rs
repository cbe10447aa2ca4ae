//! What an exploration adds to the report of its failure.

use std::rc::Rc;
use std::time::Duration;

use tickwright_core::event::{Attachment, Failure, Role};

use super::Replay;
use super::recorder::{Recorder, Written};
use super::shrink::Tape;
use crate::Session;

/// Past this length, the command names only the run, which is then shrunk again.
const LONGEST_REPLAY: usize = 300;
const DRAWS_SHOWN: usize = 24;
const CALLS_SHOWN: usize = 12;
const CALL_WIDTH: usize = 100;

#[derive(Clone)]
pub(super) struct Summary {
    pub replay: Replay,
    runs: u64,
    /// Whether the same draws failed again.
    pub repeats: bool,
    /// The draws at first, and the tries at shrinking them.
    pub shrinking: Option<(usize, u64)>,
    /// The budget, if shrinking was cut short by it.
    pub spent_budget: Option<Duration>,
    pub recorder: Option<Rc<Recorder>>,
}

impl Summary {
    pub fn of(replay: Replay, runs: u64) -> Self {
        Self { replay, runs, repeats: true, shrinking: None, spent_budget: None, recorder: None }
    }

    pub fn add_to(&self, failure: &mut Failure, tape: Option<&Tape>, session: &Session) {
        let notes = &mut failure.diagnostic.notes;
        notes.push(self.story());
        notes.extend(tape.filter(|tape| !tape.choices.is_empty()).map(draws));
        match self.recorder.as_ref().map(|it| it.write(session, &self.replay.case)) {
            Some(Ok(written)) => {
                notes.extend(self.calls(&written));
                let path = session.project().show(&written.path);
                failure.files.push(Attachment { role: Role::Script, path });
                let help =
                    "to look at this world, give the script to `repl --setup` or `shot --setup`";
                failure.diagnostic.help.get_or_insert_with(|| help.to_owned());
            }
            Some(Err(error)) => notes.push(format!("there is no script: {error}")),
            None if self.repeats => {}
            None => {
                let help = "keep nothing from one run to the next, in variables or in `vars`; \
                            if nothing is kept, `verify` finds what varies";
                failure.diagnostic.help = Some(help.to_owned());
                // The run alone would not fail either.
                failure.repeat_arguments = vec!["-k".to_owned(), self.replay.case.clone()];
                return;
            }
        }
        let mut replay = self.replay.clone();
        if replay.to_string().len() - replay.case.len() > LONGEST_REPLAY {
            replay.choices = None;
        }
        failure.repeat_arguments = vec!["--replay".to_owned(), replay.to_string()];
    }

    fn story(&self) -> String {
        let found = format!("found in run {} of {}", self.replay.run, self.runs);
        let left = self.replay.choices.as_ref().map_or(0, Vec::len);
        match (self.shrinking, self.spent_budget) {
            _ if !self.repeats => format!("{found}, but the same draws did not fail again"),
            (Some((draws, tries)), None) if draws > 0 => {
                format!("{found}; {tries} tries shrank its draws from {draws} to {left}")
            }
            (Some((draws, _)), Some(budget)) => format!(
                "{found}; its draws had shrunk from {draws} to {left} when `shrink_seconds` ({}) ran out",
                budget.as_secs_f64()
            ),
            _ => found,
        }
    }

    fn calls(&self, written: &Written) -> Vec<String> {
        let left_out: usize = self.replay.left_out.iter().map(|it| it.size_hint().0).sum();
        let mut text = match left_out {
            0 => "the world calls since the first draw:".to_owned(),
            _ => {
                format!(
                    "the world calls since the first draw, less {left_out} that made no difference:"
                )
            }
        };
        for line in written.drawn.iter().take(CALLS_SHOWN) {
            let shown = &line[..line.floor_char_boundary(CALL_WIDTH)];
            text += &format!("\n  {shown}{}", if shown.len() < line.len() { "…" } else { "" });
        }
        if let more @ 1.. = written.drawn.len().saturating_sub(CALLS_SHOWN) {
            text += &format!("\n  and {more} more");
        }
        let partial = "the script lacks the calls that use a handle from outside the function";
        let partial = written.is_partial.then(|| partial.to_owned());
        (!written.drawn.is_empty()).then_some(text).into_iter().chain(partial).collect()
    }
}

fn draws(tape: &Tape) -> String {
    // A few zeros are clearer shown than described.
    let count =
        if tape.choices.len() <= DRAWS_SHOWN { tape.choices.len() } else { tape.essence().len() };
    let numbers = tape.choices.iter().zip(&tape.ranges).take(count.min(DRAWS_SHOWN));
    let numbers = numbers.map(|(choice, &(lo, hi))| (0.clamp(lo, hi) + choice).to_string());
    let rest = match count {
        _ if count > DRAWS_SHOWN => Some(format!("and {} more", tape.choices.len() - DRAWS_SHOWN)),
        _ if count == tape.choices.len() => None,
        0 => Some("always the number nearest to 0".to_owned()),
        _ => Some("then always the number nearest to 0".to_owned()),
    };
    format!("`random` gave {}", Vec::from_iter(numbers.chain(rest)).join(", "))
}
