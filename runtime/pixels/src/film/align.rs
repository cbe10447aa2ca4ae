//! Pairing a recording's frames with a reference's by time.

use serde::Serialize;
use tickwright_core::{Diagnostic, Image};

use super::strip::{self, Strip};
use super::{Footage, Frame, to_microseconds};
use crate::{Comparison, Measures, Tolerance, load_both};

/// Other programs round times to whole milliseconds.
const ROUNDING_MS: f64 = 1.0;

/// Each frame of a recording, with the reference's frame that is nearest in time.
pub struct Alignment<'a> {
    recording: &'a Footage,
    reference: &'a Footage,
    /// One for each frame of the recording.
    pub pairs: Vec<Pair>,
}

/// Two frames that show the same moment.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Pair {
    /// The recording's.
    pub recording: Frame,
    /// The reference's.
    pub reference: Frame,
    /// How much later the reference's is, after the offset.
    pub difference_ms: f64,
    /// Whether they match, once they are scored.
    pub passed: Option<bool>,
    /// How they differ, once they are scored and if their sizes are equal.
    pub score: Option<Measures>,
    #[serde(skip)]
    reference_index: usize,
}

impl<'a> Alignment<'a> {
    /// The recording's time 0 is `offset_ms` into the reference, which must cover all of it.
    pub fn new(
        recording: &'a Footage,
        reference: &'a Footage,
        offset_ms: f64,
    ) -> Result<Self, Diagnostic> {
        check_cover(recording.frames(), reference.frames(), offset_ms)?;
        let pair = |frame: &Frame| {
            let (time, others) = (frame.time_ms + offset_ms, reference.frames());
            let index = nearest(others, time);
            Pair {
                recording: frame.clone(),
                reference: others[index].clone(),
                // Adding zero turns -0 into 0.
                difference_ms: to_microseconds(others[index].time_ms - time) + 0.0,
                passed: None,
                score: None,
                reference_index: index,
            }
        };
        Ok(Self { recording, reference, pairs: recording.frames().iter().map(pair).collect() })
    }

    /// Compares every pair. It gives the index of the first that fails, and a report on that one.
    pub fn score(
        &mut self,
        tolerance: Tolerance,
    ) -> Result<Option<(usize, Vec<String>)>, Diagnostic> {
        let mut first_failure = None;
        for (index, pair) in self.pairs.iter_mut().enumerate() {
            let reference = self.reference.path(pair.reference_index);
            let (got, want) = load_both(&self.recording.path(index), &reference)?;
            let comparison = Comparison::new(&got, &want, tolerance);
            (pair.passed, pair.score) = (Some(comparison.passed()), comparison.measures().copied());
            if !comparison.passed() {
                first_failure
                    .get_or_insert_with(|| (index, comparison.report(Tolerance::to_string)));
            }
        }
        Ok(first_failure)
    }

    /// The two strips side by side, under these titles.
    pub fn strips(&self, [left, right]: [String; 2]) -> Result<Image, Diagnostic> {
        let own = |&index: &usize| {
            let verdict = if self.pairs[index].passed == Some(false) { "  DIFFERS" } else { "" };
            (self.recording.path(index), self.recording.label(index) + verdict)
        };
        let other = |&index: &usize| {
            let Pair { reference_index, difference_ms, .. } = self.pairs[index];
            let label = self.reference.label(reference_index);
            (self.reference.path(reference_index), format!("{label}  ({difference_ms:+.1} ms)"))
        };
        let picks = strip::picks(self.pairs.len());
        strip::draw(&[
            Strip { title: Some(left), cells: picks.iter().map(own).collect() },
            Strip { title: Some(right), cells: picks.iter().map(other).collect() },
        ])
    }
}

fn nearest(frames: &[Frame], time: f64) -> usize {
    let after = frames.partition_point(|frame| frame.time_ms < time).min(frames.len() - 1);
    let before = after.saturating_sub(1);
    let distance = |index: usize| (frames[index].time_ms - time).abs();
    if distance(before) <= distance(after) { before } else { after }
}

/// A reference covers the time from its first frame until the one after its last would be due.
fn check_cover(own: &[Frame], others: &[Frame], offset_ms: f64) -> Result<(), Diagnostic> {
    let span = |frames: &[Frame]| (frames[0].time_ms, frames[frames.len() - 1].time_ms);
    let ((from, to), (first, last)) = (span(own), span(others));
    let (from, to) = (from + offset_ms, to + offset_ms);
    let intervals = others.array_windows().map(|[a, b]| b.time_ms - a.time_ms);
    let interval = intervals.min_by(f64::total_cmp).unwrap_or(0.0);
    let reach = (interval - ROUNDING_MS).max(ROUNDING_MS);
    if from >= first - ROUNDING_MS && to <= last + reach {
        return Ok(());
    }
    Err(Diagnostic::new("the reference does not cover the action")
        .note(format!("the action needs {from:.0} to {to:.0} ms of it"))
        .note(format!("its {} frames run from {first:.0} to {last:.0} ms", others.len()))
        .help("check `--fps` and `--offset-ms`, or use longer footage"))
}
