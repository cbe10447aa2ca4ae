//! The report for people: a line for each suite, each failure in full, and a summary.

use std::fmt::Write as _;

use anstyle::Style;
use tickwright_core::event::{Case, SUITE_CASE, Status};

use super::draw::{self, BOLD, DIM, GREEN, RED, YELLOW, paint};
use super::{Counts, Run, RunInfo, SuiteResult, text};

/// How many failed cases the summary names again.
const RECAP: usize = 20;

/// How much to say.
#[derive(Clone, Copy)]
pub struct Pretty {
    /// Every case, and the output of suites that pass.
    pub verbose: bool,
    /// Without timings, the same run gives the same bytes.
    pub timings: bool,
}

impl Pretty {
    /// All that is said of one suite.
    pub fn suite(&self, info: &RunInfo, suite: &SuiteResult) -> String {
        let counts = suite.counts();
        let mut out = String::new();
        // A filter left it nothing to do, or it is one of a sweep's many passes.
        if counts.total() == 0 || (info.sweep && counts.failed == 0 && !self.verbose) {
            return out;
        }
        let _ = writeln!(
            out,
            "{} {}  {}",
            badge(counts),
            text::line(&info.title(suite)),
            paint(DIM, [brief(counts), self.time(suite.micros)].concat())
        );
        for case in &suite.cases {
            if self.verbose || (matches!(case.status, Status::Skipped(_)) && !info.sums_up_skips) {
                out += &self.case(case);
            }
        }
        for reported in &suite.failures {
            let _ =
                write!(out, "\n{}", draw::failure_to_inspect(&reported.failure, &reported.repeat));
        }
        if let unlisted @ 1.. = suite.unlisted_failures() {
            let more = text::count(unlisted, "more failure");
            let _ = writeln!(out, "\n{}", paint(RED, format_args!("… and {more} in this suite")));
        }
        if !suite.output.is_empty() && (self.verbose || counts.failed > 0) {
            let heading = format!("output of {}", suite.path);
            out += if suite.failures.is_empty() { "" } else { "\n" };
            out += &draw::boxed(&heading, &text::printed(&suite.output));
        }
        if counts.failed > 0 { out + "\n" } else { out }
    }

    fn case(&self, case: &Case) -> String {
        let (style, word, reason) = match &case.status {
            Status::Passed => (GREEN, "pass", ""),
            Status::Failed => (RED, "fail", ""),
            Status::Skipped(reason) => (YELLOW, "skip", reason.as_str()),
        };
        let line = match (case.name.as_str(), reason) {
            (name, "") => name.to_owned(),
            (SUITE_CASE, reason) => reason.to_owned(),
            (name, reason) => format!("{name}: {reason}"),
        };
        let time =
            if case.micros == 0 { String::new() } else { paint(DIM, self.time(case.micros)) };
        let style = Style::new().fg_color(style.get_fg_color());
        format!("     {} {}{time}\n", paint(style, word), text::line(&line))
    }

    fn time(&self, micros: u64) -> String {
        if self.timings { format!(" ({})", text::duration(micros)) } else { String::new() }
    }

    /// All that follows the suites, but for the last line.
    pub fn summary(&self, run: &Run) -> String {
        let mut out = if run.info.sweep { sweep(run) } else { recap(run) };
        for remark in &run.remarks {
            out += &draw::remark(remark);
        }
        if let Some(shortfall) = run.shortfall() {
            let _ = writeln!(out, "{}", paint(YELLOW, shortfall));
        }
        if self.timings {
            let (suites, time) =
                (text::count(run.suites.len(), "suite"), text::duration(run.micros));
            let _ = writeln!(out, "{}", paint(DIM, format_args!("ran {suites} in {time}")));
        }
        out
    }
}

/// A run's last line.
pub fn last_line(counts: Counts) -> String {
    paint(verdict(counts).0, counts) + "\n"
}

fn verdict(counts: Counts) -> (Style, &'static str) {
    match counts {
        Counts { failed: 1.., .. } => (RED, "FAIL"),
        Counts { passed: 1.., .. } => (GREEN, "PASS"),
        _ => (YELLOW, "SKIP"),
    }
}

fn badge(counts: Counts) -> String {
    let (style, word) = verdict(counts);
    paint(style, word)
}

/// A suite's counts, worded so that no search for the run's last line finds them.
pub fn brief(counts: Counts) -> String {
    let cases = text::count(counts.total(), "case");
    let failed = if counts.failed > 0 { format!("{} of {cases}", counts.failed) } else { cases };
    if counts.skipped > 0 { format!("{failed}, skipping {}", counts.skipped) } else { failed }
}

/// Names the failed cases again, since their reports may have scrolled away.
fn recap(run: &Run) -> String {
    let failed: Vec<(&SuiteResult, &Case)> = (run.suites.iter())
        .flat_map(|suite| suite.cases.iter().map(move |case| (suite, case)))
        .filter(|(_, case)| case.status == Status::Failed)
        .collect();
    let is_in_sight = failed.len() == 1 && run.suites.last().is_some_and(SuiteResult::has_failed);
    if failed.is_empty() || is_in_sight {
        return String::new();
    }
    let is_spaced = run.suites.last().is_some_and(SuiteResult::has_failed);
    let mut out = format!("{}{}\n", if is_spaced { "" } else { "\n" }, paint(BOLD, "Failed:"));
    for (suite, case) in failed.iter().take(RECAP) {
        let first = suite.failures.iter().map(|it| &it.failure).find(|it| it.case == case.name);
        let name = match first {
            Some(failure) if case.name == SUITE_CASE => &failure.diagnostic.message,
            _ => &case.name,
        };
        let name = text::line(name.lines().next().unwrap_or_default());
        let _ = writeln!(out, "  {}  {name}", paint(DIM, text::line(&suite.path)));
    }
    if failed.len() > RECAP {
        let _ = writeln!(out, "  … and {} more", failed.len() - RECAP);
    }
    out + "\n"
}

/// A line for each suite of a sweep, naming the seeds that fail.
fn sweep(run: &Run) -> String {
    let mut out = String::new();
    for seeds in run.suites.chunk_by(|a, b| a.path == b.path) {
        let counts = seeds.iter().map(SuiteResult::counts).fold(Counts::NONE, |a, b| a + b);
        let failed: Vec<u64> =
            seeds.iter().filter(|it| it.has_failed()).map(|it| it.seed).collect();
        let all = text::count(seeds.len(), "seed");
        let said = match failed.len() {
            0 => paint(DIM, all),
            number => format!("{number} of {all}: {}", paint(BOLD, text::ranges(&failed))),
        };
        if counts.total() > 0 {
            let _ = writeln!(out, "{} {}  {said}", badge(counts), text::line(&seeds[0].path));
        }
    }
    out
}
