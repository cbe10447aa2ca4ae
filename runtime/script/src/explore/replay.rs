//! The value of `--replay`: `NAME#RUN`, then perhaps `=CHOICES`, then perhaps `/CALLS`.

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// One run of an exploration.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Replay {
    /// The exploration's name.
    pub case: String,
    /// The run's number, from 1.
    pub(super) run: u64,
    /// What to draw in place of the run's own numbers, each as its distance from the simplest.
    pub(super) choices: Option<Vec<i64>>,
    /// The world calls not to make, counted from the first draw. They are in order.
    pub(super) left_out: Vec<RangeInclusive<usize>>,
}

impl fmt::Display for Replay {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}#{}", self.case, self.run)?;
        let Some(choices) = &self.choices else { return Ok(()) };
        write!(out, "={}", Vec::from_iter(choices.iter().map(i64::to_string)).join(","))?;
        for (index, calls) in self.left_out.iter().enumerate() {
            write!(out, "{}{}", if index == 0 { '/' } else { ',' }, calls.start())?;
            if calls.start() < calls.end() {
                write!(out, "-{}", calls.end())?;
            }
        }
        Ok(())
    }
}

impl FromStr for Replay {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        parse(text).ok_or("write NAME#RUN, or copy it whole from a failure's `repeat:` line")
    }
}

fn parse(text: &str) -> Option<Replay> {
    let (case, rest) = text.rsplit_once('#')?;
    let (run, shrunk) = rest.split_once('=').map_or((rest, None), |(run, it)| (run, Some(it)));
    let run = run.parse().ok().filter(|&run| run > 0)?;
    let mut replay = Replay { case: case.to_owned(), run, ..Replay::default() };
    if let Some(shrunk) = shrunk {
        let (choices, calls) = shrunk.split_once('/').unwrap_or((shrunk, ""));
        let range = |calls: &str| {
            let (first, last) = calls.split_once('-').unwrap_or((calls, calls));
            Some(first.parse().ok()?..=last.parse().ok()?)
        };
        let choices = choices.split_terminator(',').map(|choice| choice.parse().ok());
        replay.choices = Some(choices.collect::<Option<_>>()?);
        replay.left_out = calls.split_terminator(',').map(range).collect::<Option<_>>()?;
    }
    replay.left_out.is_sorted_by(|a, b| a.end() < b.start()).then_some(replay)
}
