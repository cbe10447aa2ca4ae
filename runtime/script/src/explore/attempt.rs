//! One run of an explored function: what it is given, and what it drew and did.

use std::ops::RangeInclusive;

use tickwright_core::event::FailureKind;
use tickwright_core::{Diagnostic, Fingerprint};

use super::Replay;
use super::shrink::Tape;
use crate::{CallInfo, Outcome, Session, Stop};

pub(super) struct Attempt {
    pub run: u64,
    /// The choices to make, with zeros after them. Without any, the run's own draws are made.
    given: Option<Vec<i64>>,
    most_draws: usize,
    left_out: Vec<RangeInclusive<usize>>,
    pub tape: Tape,
    /// The calls that changed the world, or were left out, since the first draw.
    pub calls: Vec<Fingerprint>,
    pub caught: Option<Caught>,
    /// The stop that ends it is the exploration's own, and no `skip`.
    pub is_cut_short: bool,
}

/// A failure that has not been reported.
#[derive(Clone, PartialEq)]
pub(super) struct Caught {
    pub kind: FailureKind,
    pub diagnostic: Diagnostic,
}

impl Caught {
    /// Whether the two look like one bug, so that shrinking does not wander off to another.
    pub fn is_like(&self, other: &Self) -> bool {
        fn place(it: &Caught) -> Option<(&str, u32)> {
            it.diagnostic.span().map(|span| (span.path.as_str(), span.line))
        }
        self.kind == other.kind
            && match self.kind {
                // The note says where in the host it panicked, whichever call led there.
                FailureKind::Crash => self.diagnostic.notes == other.diagnostic.notes,
                _ => place(self) == place(other) && self.wording() == other.wording(),
            }
    }

    /// The start of the message, up to any number or quoted text, which may have been drawn.
    fn wording(&self) -> &str {
        let message = &self.diagnostic.message;
        let varies = |letter: char| letter.is_ascii_digit() || "-\"'[{".contains(letter);
        match self.kind {
            FailureKind::Check => "",
            _ => message.split(varies).next().unwrap_or_default(),
        }
    }
}

impl Attempt {
    pub fn new(replay: &Replay, most_draws: usize) -> Self {
        Self {
            run: replay.run,
            given: replay.choices.clone(),
            most_draws,
            left_out: replay.left_out.clone(),
            tape: Tape::default(),
            calls: Vec::new(),
            caught: None,
            is_cut_short: false,
        }
    }

    pub fn draw(&mut self, session: &Session, lo: i64, hi: i64) -> Outcome<i64> {
        let (drawn, simplest) = (self.tape.choices.len(), 0.clamp(lo, hi));
        if drawn >= self.most_draws {
            return Err(self.cut_short());
        }
        let number = match &self.given {
            Some(given) => simplest.saturating_add(*given.get(drawn).unwrap_or(&0)).clamp(lo, hi),
            None => session.draw_between(lo, hi),
        };
        self.tape.choices.push(number - simplest);
        self.tape.ranges.push((lo, hi));
        Ok(number)
    }

    pub fn leaves_out(&mut self, call: &CallInfo<'_>) -> bool {
        let drawn = self.tape.choices.len();
        if drawn == 0 {
            return false;
        }
        if self.tape.steps.last() != Some(&drawn) {
            self.tape.steps.push(drawn);
        }
        // A run of the search is never looked at for its calls, and may make very many.
        if self.given.is_none() {
            return false;
        }
        self.calls.push(call.fingerprint());
        let number = self.calls.len();
        let nearest = self.left_out.partition_point(|range| *range.end() < number);
        self.left_out.get(nearest).is_some_and(|range| range.contains(&number))
    }

    pub fn catch(&mut self, kind: FailureKind, diagnostic: Diagnostic) {
        self.caught.get_or_insert(Caught { kind, diagnostic });
    }

    /// The stop that ends the run where it is. No script can catch a skip.
    pub fn cut_short(&mut self) -> Stop {
        self.is_cut_short = true;
        Stop::Skip("this run of the exploration is over".to_owned())
    }
}
