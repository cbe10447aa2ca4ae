//! What a run found. Every report is made from these types, and the JSON format is their fields.

use std::collections::BTreeSet;
use std::fmt;
use std::ops::Add;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use tickwright_core::event::{Case, Failure, Golden, Recording, Status};
use tickwright_core::{Diagnostic, DiagnosticData};

/// A run of suites, or several merged.
#[derive(Debug, Default)]
pub struct Run {
    /// What was to run.
    pub info: RunInfo,
    /// What did, in the order of the paths and then of the seeds.
    pub suites: Vec<SuiteResult>,
    /// What concerns no one suite.
    pub remarks: Vec<Remark>,
    /// Why it ended.
    pub ending: Ending,
    /// Its wall time, in microseconds.
    pub micros: u64,
}

/// What a run sets out to do.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct RunInfo {
    /// The host's name.
    pub program: String,
    /// The files and folders that were named.
    pub paths: Vec<String>,
    /// Whether `-k` or `--failed` left out some of what is under them.
    pub filtered: bool,
    /// Whether remarks account for the skipped cases, which then need no line each.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub sums_up_skips: bool,
    /// Whether each suite runs with several seeds.
    pub sweep: bool,
    /// Which part of the work this run does, if not all.
    pub shard: Option<Shard>,
    /// Suites times seeds, in this shard.
    pub jobs: usize,
    /// A digest of the suites, seeds and filter. All shards of a run have the same.
    pub selection: String,
}

/// One of several equal parts of a run, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shard {
    /// Which part.
    pub index: usize,
    /// Of how many.
    pub count: usize,
}

/// Why a run ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    /// Every job ran.
    #[default]
    Complete,
    /// `--fail-fast` left some out.
    FailFast,
    /// It was cut short from outside.
    Interrupted,
}

/// One suite, run with one seed.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct SuiteResult {
    /// Its place among the jobs of all shards, from 0.
    pub index: usize,
    /// Its file, from the current folder.
    pub path: String,
    /// The run's seed.
    pub seed: u64,
    /// Its wall time, in microseconds.
    pub micros: u64,
    /// Its cases, in the order that they ended.
    pub cases: Vec<Case>,
    /// Its failures, in the order that they happened.
    pub failures: Vec<Reported>,
    /// What the script and the simulation printed.
    pub output: String,
    /// The files that it read or looked for.
    pub loaded: BTreeSet<String>,
    /// The goldens that it used.
    pub goldens: Vec<Golden>,
    /// Under `record`, the names of all its scenarios.
    #[serde(skip)]
    pub scenarios: Vec<String>,
    /// Under `record`, each recording as it began and as it ended.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub recordings: Vec<Recording>,
    /// Its transcript, if one was asked for.
    #[serde(skip)]
    pub transcript: Option<String>,
}

/// A failure, and the way to see it again.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Reported {
    /// The failure.
    #[serde(flatten)]
    pub failure: Failure,
    /// The shell command that repeats it.
    pub repeat: String,
}

/// Something said of a run as a whole.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Remark {
    /// Whether it fails the run. It then counts as one failed case.
    pub fails: bool,
    /// What is said.
    #[serde(with = "DiagnosticData")]
    pub diagnostic: Diagnostic,
}

/// Cases, by how they ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Counts {
    /// Those that passed.
    pub passed: usize,
    /// Those that failed.
    pub failed: usize,
    /// Those that were skipped.
    pub skipped: usize,
}

impl Run {
    /// Its cases, and its failing remarks.
    pub fn counts(&self) -> Counts {
        let failed = self.remarks.iter().filter(|remark| remark.fails).count();
        self.suites
            .iter()
            .map(SuiteResult::counts)
            .fold(Counts { failed, ..Counts::NONE }, Add::add)
    }

    /// Whether every case under the named paths ran.
    pub fn is_whole(&self) -> bool {
        let is_split = self.info.shard.is_some_and(|shard| shard.count > 1);
        !self.info.filtered && !is_split && self.ending == Ending::Complete
    }

    /// Says that not everything ran, if so.
    pub fn shortfall(&self) -> Option<String> {
        let left = self.info.jobs.checked_sub(self.suites.len()).filter(|left| *left > 0)?;
        let left =
            format!("{left} of {} did not finish", super::text::count(self.info.jobs, "suite"));
        match self.ending {
            Ending::Complete => None,
            Ending::FailFast => Some(format!("stopped at the first failure: {left}")),
            Ending::Interrupted => Some(format!("interrupted: {left}")),
        }
    }
}

impl RunInfo {
    /// What reports call a suite: its path, and in a sweep its seed.
    pub fn title(&self, suite: &SuiteResult) -> String {
        match self.sweep {
            true => format!("{} (seed {})", suite.path, suite.seed),
            false => suite.path.clone(),
        }
    }
}

impl SuiteResult {
    /// Its cases.
    pub fn counts(&self) -> Counts {
        let mut counts = Counts::NONE;
        for case in &self.cases {
            match case.status {
                Status::Passed => counts.passed += 1,
                Status::Failed => counts.failed += 1,
                Status::Skipped(_) => counts.skipped += 1,
            }
        }
        counts
    }

    /// Whether any case failed.
    pub fn has_failed(&self) -> bool {
        self.cases.iter().any(|case| case.status == Status::Failed)
    }

    /// How many failures came past the limit for detail.
    pub fn unlisted_failures(&self) -> u64 {
        self.cases.iter().map(|case| case.unlisted_failures).sum()
    }
}

impl Remark {
    /// A remark that fails the run.
    pub fn error(diagnostic: Diagnostic) -> Self {
        Self { fails: true, diagnostic }
    }

    /// A remark that only informs.
    pub fn note(diagnostic: Diagnostic) -> Self {
        Self { fails: false, diagnostic }
    }
}

impl Counts {
    /// No cases.
    pub const NONE: Self = Self { passed: 0, failed: 0, skipped: 0 };

    /// All cases.
    pub fn total(&self) -> usize {
        self.passed + self.failed + self.skipped
    }
}

impl Add for Counts {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            passed: self.passed + other.passed,
            failed: self.failed + other.failed,
            skipped: self.skipped + other.skipped,
        }
    }
}

impl fmt::Display for Counts {
    /// A run's last line.
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} passed, {} failed", self.passed, self.failed)?;
        if self.skipped > 0 { write!(out, ", {} skipped", self.skipped) } else { Ok(()) }
    }
}

impl Shard {
    /// Whether this shard runs the job with this index.
    pub fn owns(&self, job: usize) -> bool {
        job % self.count + 1 == self.index
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers = text.split_once('/').and_then(|(i, n)| i.parse().ok().zip(n.parse().ok()));
        match numbers {
            Some((index, count)) if (1..=count).contains(&index) => Ok(Self { index, count }),
            _ => Err("write I/N with I from 1 to N, such as 2/3"),
        }
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}/{}", self.index, self.count)
    }
}
