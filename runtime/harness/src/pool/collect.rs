//! Folds a suite's events into its result. However the suite ended, the result is whole: each
//! failure has a place and a failed case.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::time::Instant;

use tickwright_core::event::{Case, Failure, FailureKind, SUITE_CASE, Status};
use tickwright_core::{Diagnostic, Event, Span};

use super::Job;
use crate::report::{Reported, SuiteResult, Transcript};
use crate::shell;

pub struct Collector<'a> {
    job: &'a Job,
    result: SuiteResult,
    transcript: Option<Transcript>,
    started: Instant,
    /// Where the worker said that it was dying.
    last_place: Option<Failure>,
    has_overrun: bool,
}

impl<'a> Collector<'a> {
    pub fn new(job: &'a Job) -> Self {
        let (path, seed) = (job.shown.clone(), job.settings.seed);
        Self {
            job,
            result: SuiteResult { path, seed, ..SuiteResult::default() },
            transcript: job.settings.transcript.then(Transcript::default),
            started: Instant::now(),
            last_place: None,
            has_overrun: false,
        }
    }

    pub fn add(&mut self, event: Event) {
        if let Some(transcript) = &mut self.transcript {
            transcript.add(&event);
        }
        match event {
            Event::Failure(failure) => self.add_failure(*failure),
            Event::Case(case) => self.result.cases.push(case),
            Event::Loaded(path) => drop(self.result.loaded.insert(path)),
            Event::Scenario(name) => self.result.scenarios.push(name),
            Event::Recording(recording) => self.result.recordings.push(recording),
            Event::Golden(golden) => self.result.goldens.push(golden),
            _ => {}
        }
    }

    fn add_failure(&mut self, mut failure: Failure) {
        if failure.diagnostic.labels.is_empty() {
            failure.diagnostic = failure.diagnostic.label(Span::of_file(&self.job.shown), "");
        }
        let repeat = shell::extend(&self.job.repeat, &failure.repeat_arguments);
        self.result.failures.push(Reported { failure, repeat });
    }

    pub fn overran(&mut self, failure: Failure) {
        self.has_overrun = true;
        if !self.result.failures.iter().any(|known| known.failure.kind == failure.kind) {
            self.add(Event::Failure(failure.into()));
        }
    }

    pub fn dying(&mut self, failure: Failure) {
        self.last_place = Some(failure);
    }

    pub fn done(&mut self, micros: u64) {
        self.result.micros = micros;
    }

    /// The worker is gone, and the suite did not reach its end.
    pub fn died(&mut self, kind: FailureKind, mut diagnostic: Diagnostic) {
        self.done(self.started.elapsed().as_micros() as u64);
        if self.has_overrun {
            return;
        }
        let mut failure = self.last_place.take().unwrap_or_else(|| Failure {
            case: SUITE_CASE.to_owned(),
            kind,
            diagnostic: Diagnostic::default(),
            tick: None,
            seed: self.job.settings.seed,
            files: Vec::new(),
            repeat_arguments: Vec::new(),
        });
        diagnostic.labels = failure.diagnostic.labels;
        failure = Failure { kind, diagnostic, ..failure };
        self.add(Event::Failure(failure.into()));
    }

    pub fn finish(mut self, output: &str) -> SuiteResult {
        let output: String = output.split_inclusive('\n').map(without_thread_id).collect();
        let SuiteResult { cases, failures, .. } = &mut self.result;
        if let Some((last, bytes)) = failures.last_mut().zip(refused_allocation(&output)) {
            blame_memory(&mut last.failure, bytes);
        }
        let mut failed: BTreeSet<&str> = failures.iter().map(|it| &*it.failure.case).collect();
        for case in cases.iter_mut().filter(|case| failed.remove(&*case.name)) {
            case.status = Status::Failed;
        }
        let unfinished = failures.iter().map(|it| &it.failure.case);
        cases.extend(unfinished.filter(|name| failed.remove(name.as_str())).map(|name| Case {
            name: name.clone(),
            status: Status::Failed,
            checks: 0,
            unlisted_failures: 0,
            micros: 0,
        }));
        self.result.transcript = self.transcript.map(|transcript| transcript.finish(&output));
        self.result.output = output;
        self.result
    }
}

/// The bytes that Rust says it could not get, just before it aborts.
fn refused_allocation(output: &str) -> Option<&str> {
    Some(output.split_once("memory allocation of ")?.1.split_once(" bytes failed")?.0)
}

fn blame_memory(failure: &mut Failure, bytes: &str) {
    if failure.kind == FailureKind::Crash {
        failure.kind = FailureKind::Memory;
        failure.diagnostic.message =
            format!("out of memory: the system refused {bytes} bytes more");
        let help = "the machine, or a cap such as `ulimit -v`, allows less than `--memory` does";
        failure.diagnostic.help = Some(help.to_owned());
    }
}

/// Rust reports a crash as "thread 'main' (4711) has ...", with a number that differs on each run.
fn without_thread_id(line: &str) -> Cow<'_, str> {
    let parts = || {
        let (name, rest) = line.strip_prefix("thread '")?.split_once("' (")?;
        let (id, rest) = rest.split_once(')')?;
        id.parse::<u64>().ok().map(|_| format!("thread '{name}'{rest}"))
    };
    parts().map_or(line.into(), Cow::Owned)
}
