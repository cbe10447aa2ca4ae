//! Cases: what checks are counted under, and how each ends.

use std::time::Instant;

use rand_pcg::Pcg64;
use rand_pcg::rand_core::{Rng, SeedableRng};
use rustc_hash::FxHashMap;
use sha2::{Digest, Sha256};
use tickwright_core::event::{Attachment, Case, Failure, FailureKind, SUITE_CASE, Status};
use tickwright_core::{Diagnostic, Event, limits};

use super::{Callback, Session};
use crate::explore::Conclusion;
use crate::{Outcome, Stop};

#[derive(Default)]
pub(super) struct Cases {
    /// The cases not yet reported: one for each check name outside a test, and last the test
    /// that is running, if any.
    open: Vec<Tally>,
    by_check_name: FxHashMap<String, usize>,
    in_test: bool,
    /// How often each name has been given to a case.
    name_uses: FxHashMap<String, u32>,
    filtered_out: bool,
    /// Whether the stop that ends the suite has been reported under the test that it hit.
    stop_reported: bool,
    setups: Vec<Callback>,
    failures: usize,
    /// The source of `random` for the running test or the top level, once it has been used.
    draws: Option<Pcg64>,
}

#[derive(Default)]
struct Tally {
    name: String,
    checks: u64,
    setup_checks: u64,
    failed: bool,
    unlisted_failures: u64,
}

impl Tally {
    fn into_event(self, skipped: Option<String>, micros: u64) -> Event {
        let status = if self.failed {
            Status::Failed
        } else {
            skipped.map_or(Status::Passed, Status::Skipped)
        };
        let Self { name, checks, unlisted_failures, .. } = self;
        Event::Case(Case { name, status, checks, unlisted_failures, micros })
    }
}

impl Cases {
    /// Counts a check under its case, which it gives, unless the filter leaves that out.
    #[inline]
    pub fn count_check(&mut self, name: &str, is_wanted: impl Fn(&str) -> bool) -> Option<usize> {
        let known = match self.open.last() {
            Some(last) if self.in_test || last.name == name => Some(self.open.len() - 1),
            _ => self.by_check_name.get(name).copied(),
        };
        let case = known.or_else(|| {
            let case = self.start(name.to_owned(), is_wanted)?;
            self.by_check_name.insert(name.to_owned(), case);
            Some(case)
        })?;
        self.open[case].checks += 1;
        Some(case)
    }

    fn start(&mut self, name: String, is_wanted: impl Fn(&str) -> bool) -> Option<usize> {
        let name = self.unique(name);
        if !is_wanted(&name) {
            self.filtered_out = true;
            return None;
        }
        self.open.push(Tally { name, ..Tally::default() });
        Some(self.open.len() - 1)
    }

    fn unique(&mut self, name: String) -> String {
        let uses = self.name_uses.entry(name.clone()).or_default();
        *uses += 1;
        match *uses {
            1 => name,
            again => self.unique(format!("{name} ({again})")),
        }
    }
}

impl Session {
    /// How many checks and cases have failed so far.
    pub fn failures(&self) -> usize {
        self.cases.borrow().failures
    }

    /// Whether `-k`, `--replay` and `record` leave a case of this name in the run.
    pub(super) fn wants_case(&self, name: &str) -> bool {
        let matches = |wanted: &String| name.to_lowercase().contains(&wanted.to_lowercase());
        let is_filmed = |it: &crate::Filming| self.scenario.borrow().is_some() && it.wants(name);
        self.settings.filter.as_ref().is_none_or(matches)
            && self.settings.record.as_ref().is_none_or(is_filmed)
            && self.settings.replay.as_ref().is_none_or(|replay| replay.case == name)
    }

    /// Whether a check of this name would count. One that does not must write no file.
    pub(crate) fn wants_check(&self, name: &str) -> bool {
        let is_wanted = self.cases.borrow().in_test || self.wants_case(name);
        self.cases.borrow_mut().filtered_out |= !is_wanted;
        is_wanted
    }

    /// Whether a failure of this check would be shown in full.
    pub(crate) fn will_explain(&self, name: &str) -> bool {
        self.wants_check(name) && self.failures() < limits::DETAILED_FAILURES
    }

    pub(crate) fn forget_failures(&self) {
        self.cases.borrow_mut().failures = 0;
    }

    /// Runs what is typed into a stopped script: its checks and draws are not the suite's.
    pub(crate) fn outside_the_cases<T>(&self, run: impl FnOnce() -> T) -> T {
        let Cases { in_test, failures, .. } = *self.cases.borrow();
        let open =
            Vec::from_iter(in_test.then(|| Tally { name: SUITE_CASE.into(), ..Tally::default() }));
        let cases = self.cases.replace(Cases { open, in_test, failures, ..Cases::default() });
        let (exploration, goldens) = (self.exploration.take(), self.goldens.take());
        let result = run();
        self.cases.replace(cases);
        self.exploration.replace(exploration);
        self.goldens.replace(goldens);
        result
    }

    pub(crate) fn add_setup(&self, setup: Callback) -> Outcome<()> {
        let mut cases = self.cases.borrow_mut();
        if cases.in_test {
            return Err(Stop::error("`before_each` belongs outside any test"));
        }
        cases.setups.push(setup);
        Ok(())
    }

    pub(super) fn run_setups(&self) -> Outcome<()> {
        let setups = self.cases.borrow().setups.clone();
        let before = self.cases.borrow().open.last().map_or(0, |test| test.checks);
        setups.iter().try_for_each(|setup| setup.run(self))?;
        // A test whose only checks are the set-up's has checked nothing of its own.
        if let Some(test) = self.cases.borrow_mut().open.last_mut() {
            test.setup_checks += test.checks - before;
        }
        Ok(())
    }

    /// Runs `body` as one case, unless the filter leaves it out. An error or a skip ends the case
    /// alone. The world that it leaves behind is dropped, and the top level's is put back.
    pub(crate) fn case(&self, name: String, body: impl FnOnce() -> Outcome<()>) -> Outcome<()> {
        let mut cases = self.cases.borrow_mut();
        if cases.in_test {
            return Err(Diagnostic::new("a test cannot be inside another")
                .help("close the outer one first")
                .into());
        }
        let Some(case) = cases.start(name, |name| self.wants_case(name)) else { return Ok(()) };
        cases.in_test = true;
        let outer_draws = cases.draws.take();
        self.watch.whereabouts().case.clone_from(&cases.open[case].name);
        drop(cases);

        let started = Instant::now();
        let outer_stage = self.set_stage_aside();
        let ended = self.guard(body);
        let verdict = self.judge(case, ended);
        let put_back = self.guard(|| {
            self.put_stage_back(outer_stage);
            Ok(())
        });

        let mut cases = self.cases.borrow_mut();
        (cases.in_test, cases.draws) = (false, outer_draws);
        cases.stop_reported = verdict.is_err();
        let tally = cases.open.remove(case);
        drop(cases);
        self.watch.whereabouts().case.clear();
        self.emit(
            tally.into_event(verdict.clone().ok().flatten(), started.elapsed().as_micros() as u64),
        );
        verdict.and(put_back)
    }

    /// Reports how a test ended. Gives the reason if it was skipped, or the stop if it is fatal.
    fn judge(&self, case: usize, ended: Outcome<()>) -> Outcome<Option<String>> {
        let checked_nothing = {
            let tally = &self.cases.borrow().open[case];
            tally.checks == tally.setup_checks && !tally.failed
        };
        match ended.map_err(|stop| self.place_at_call(stop)) {
            Ok(()) if checked_nothing => {
                let error = || self.here("this test checks nothing").help(NO_CHECK_HELP);
                self.report(case, FailureKind::Error, Vec::new(), error).map(|()| None)
            }
            Ok(()) => Ok(None),
            Err(Stop::Skip(reason)) => {
                self.unlatch();
                Ok(Some(reason))
            }
            Err(Stop::Error(error)) => {
                self.report(case, FailureKind::Error, Vec::new(), || *error).map(|()| None)
            }
            Err(Stop::Fatal(kind, error)) => {
                let rest = || error.clone().note("the rest of the suite did not run");
                self.report(case, kind, Vec::new(), rest)?;
                Err(Stop::Fatal(kind, error))
            }
        }
    }

    /// Reports the cases outside tests, and the file's own case if it did not simply end.
    pub(super) fn finish_suite(&self, ended: Outcome<()>) {
        let cases = self.cases.borrow();
        let checked_nothing = cases.name_uses.is_empty() && !cases.filtered_out;
        let (failure, skipped) = match ended {
            _ if cases.stop_reported => (None, None),
            Ok(()) if checked_nothing => (Some((FailureKind::Error, self.no_check_error())), None),
            Ok(()) => (None, None),
            Err(Stop::Skip(reason)) => (None, Some(reason)),
            Err(Stop::Error(error)) => (Some((FailureKind::Error, *error)), None),
            Err(Stop::Fatal(kind, error)) => (Some((kind, *error)), None),
        };
        drop(cases);
        let mut own = None;
        if failure.is_some() || skipped.is_some() {
            own = self.cases.borrow_mut().start(SUITE_CASE.to_owned(), |_| true);
        }
        if let (Some(case), Some((kind, error))) = (own, failure) {
            // The suite is over, so an observer has nothing left to stop.
            let _ = self.report(case, kind, Vec::new(), || error);
        }
        let open = std::mem::take(&mut self.cases.borrow_mut().open);
        for (case, tally) in open.into_iter().enumerate() {
            self.emit(tally.into_event(skipped.clone().filter(|_| own == Some(case)), 0));
        }
    }

    fn no_check_error(&self) -> Diagnostic {
        let error = Diagnostic::new("this suite checks nothing").help(NO_CHECK_HELP);
        let whereabouts = self.watch.whereabouts();
        let suite =
            whereabouts.chunks.iter().find(|chunk| chunk.role == crate::syntax::Role::Script);
        suite
            .into_iter()
            .fold(error, |error, chunk| error.label(chunk.source.span(chunk.code_on(1)), ""))
    }

    /// Fails a case. `explain` is called only while the suite is within its limit for detail.
    pub(crate) fn report(
        &self,
        case: usize,
        kind: FailureKind,
        files: Vec<Attachment>,
        explain: impl FnOnce() -> Diagnostic,
    ) -> Outcome<()> {
        let conclusion = match self.exploration() {
            Some(exploration) if exploration.is_quiet() => {
                return Err(exploration.catch(kind, explain()));
            }
            exploration => exploration.and_then(|it| it.conclude()),
        };
        self.publish(case, kind, files, explain, conclusion.as_ref())?;
        conclusion.and_then(|it| it.stop(kind)).map_or(Ok(()), Err)
    }

    /// Fails the test that is running.
    pub(crate) fn fail_test(&self, kind: FailureKind, diagnostic: Diagnostic) -> Outcome<()> {
        let case = self.cases.borrow().open.len() - 1;
        self.report(case, kind, Vec::new(), || diagnostic)
    }

    /// The name of the test that is running; empty outside any.
    pub(crate) fn case_name(&self) -> String {
        self.watch.whereabouts().case.clone()
    }

    fn publish(
        &self,
        case: usize,
        kind: FailureKind,
        mut files: Vec<Attachment>,
        explain: impl FnOnce() -> Diagnostic,
        conclusion: Option<&Conclusion>,
    ) -> Outcome<()> {
        let mut cases = self.cases.borrow_mut();
        cases.failures += 1;
        let number = cases.failures;
        // Whatever ends the whole suite is always explained.
        let ends_suite =
            self.watch.is_interrupted() || (!cases.in_test && kind != FailureKind::Check);
        let tally = &mut cases.open[case];
        tally.failed = true;
        if number > limits::DETAILED_FAILURES && !ends_suite {
            tally.unlisted_failures += 1;
            return Ok(());
        }
        let case = tally.name.clone();
        drop(cases);

        let mut diagnostic = explain();
        diagnostic.notes.extend(self.note_on_top_level_world());
        if number <= limits::FAILURE_PICTURES
            && matches!(kind, FailureKind::Check | FailureKind::Error)
        {
            match self.failure_picture(number) {
                Ok(picture) => files.extend(picture),
                Err(stop) => diagnostic
                    .notes
                    .push(format!("there is no picture: {}", stop.into_diagnostic())),
            }
        }
        let (tick, seed) = (self.tick_count(), self.world_seed());
        let mut failure =
            Failure { case, kind, diagnostic, tick, seed, files, repeat_arguments: Vec::new() };
        conclusion.inspect(|it| it.annotate(self, &mut failure));
        self.emit(Event::Failure(Box::new(failure.clone())));
        self.notify(|observer| observer.after_failure(self, &failure))
    }

    /// Gives one run of an exploration draws of its own, for `math.random` too.
    pub(crate) fn restart_draws(&self, run: u64) -> Outcome<()> {
        let key = self.draws_key(&self.case_name()).chain_update(run.to_le_bytes());
        let mut draws = Pcg64::from_seed(key.finalize().into());
        self.lua()?.reseed(draws.next_u64() as i64)?;
        self.cases.borrow_mut().draws = Some(draws);
        Ok(())
    }

    fn draws_key(&self, test: &str) -> Sha256 {
        Sha256::new().chain_update(self.settings.seed.to_le_bytes()).chain_update(test)
    }

    /// A number from `lo` to `hi`, which must not be below it.
    pub(crate) fn draw_between(&self, lo: i64, hi: i64) -> i64 {
        lo.wrapping_add_unsigned(self.draw_up_to(hi.abs_diff(lo)))
    }

    /// A number from 0 to `highest`. Each test has draws of its own, so it gets the same ones
    /// when it is run alone.
    fn draw_up_to(&self, highest: u64) -> u64 {
        let cases = &mut *self.cases.borrow_mut();
        let test = cases.open.last().filter(|_| cases.in_test).map_or("", |test| &test.name);
        let draws = cases
            .draws
            .get_or_insert_with(|| Pcg64::from_seed(self.draws_key(test).finalize().into()));
        // Masking and trying again is exactly even, and is fixed here whatever a library prefers.
        let mask = u64::MAX.checked_shr(highest.leading_zeros()).unwrap_or(0);
        std::iter::repeat_with(|| draws.next_u64() & mask)
            .find(|&draw| draw <= highest)
            .unwrap_or(0)
    }
}

const NO_CHECK_HELP: &str = "add a `check`, or say `skip(reason)`";
