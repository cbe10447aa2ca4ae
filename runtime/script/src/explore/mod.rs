//! Explorations: a function is run with new draws until it fails, and the failure is then shrunk.
//!
//! Every run but the last is quiet: its first failure is caught and ends it. The last replays the
//! simplest failing case in the open, so that its report, picture and debugger are a test's own.

mod attempt;
mod fillers;
pub(crate) mod handles;
pub(crate) mod literal;
mod recorder;
mod replay;
mod shrink;
mod summary;
#[cfg(test)]
mod tests;

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::time::{Duration, Instant};

pub use replay::Replay;
use serde::Deserialize;
use tickwright_core::event::{Failure, FailureKind};
use tickwright_core::{Diagnostic, Value};

use self::attempt::{Attempt, Caught};
use self::recorder::Recorder;
use self::summary::Summary;
use crate::session::Callback;
use crate::vocabulary::Data;
use crate::{CallInfo, Observer, Outcome, Session, Stop};

const SHRINK_SECONDS: f64 = 5.0;
/// How many draws a replay may make past those that it was given.
const SPARE_DRAWS: usize = 1 << 22;

/// The last argument of `explore`.
#[derive(Deserialize)]
pub(crate) struct Options {
    shrink_seconds: Option<f64>,
}

/// The exploration that is running.
#[derive(Default)]
pub(crate) struct Exploration {
    /// The run of the function that is under way.
    attempt: RefCell<Option<Attempt>>,
    /// What to add to the next failure, which is not to be caught.
    summary: RefCell<Option<Summary>>,
    /// When a try at shrinking is to be given up.
    deadline: Cell<Option<Instant>>,
    /// The failure has been reported, so the function has nothing left to do.
    is_over: Cell<bool>,
}

/// What an exploration has to say of its failure.
pub(crate) struct Conclusion {
    summary: Summary,
    attempt: Option<Attempt>,
}

/// One call of `explore`.
struct Search<'a> {
    session: &'a Session,
    exploration: &'a Rc<Exploration>,
    body: &'a Callback,
    runs: u64,
    budget: Duration,
}

/// The script function `explore`.
pub(crate) fn run(
    session: &Session,
    name: String,
    runs: u64,
    body: Callback,
    options: Option<Data<Options>>,
) -> Outcome<()> {
    if runs == 0 {
        return Err(Value::Int(0).mismatch("1 or more").blame("1").into());
    }
    let seconds = options.and_then(|Data(it)| it.shrink_seconds).unwrap_or(SHRINK_SECONDS);
    if seconds < 0.0 {
        return Err(Diagnostic::new("`shrink_seconds` cannot be below 0").blame("options").into());
    }
    let budget = Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX);
    let exploration = &Rc::new(Exploration::default());
    let search = Search { session, exploration, body: &body, runs, budget };
    let outer = session.exploration.replace(Some(Rc::clone(exploration)));
    let ended =
        session.observed(Rc::clone(exploration) as _, || session.case(name, || search.run()));
    session.exploration.replace(outer);
    ended
}

impl Search<'_> {
    fn run(&self) -> Outcome<()> {
        let runs = match &self.session.settings().replay {
            Some(replay) if replay.choices.is_some() => {
                return self.in_the_open(Summary::of(replay.clone(), self.runs)).map(drop);
            }
            Some(replay) => replay.run..=replay.run,
            None => 1..=self.runs,
        };
        for run in runs {
            let replay = Replay { case: self.session.case_name(), run, ..Replay::default() };
            match self.quietly(Attempt::new(&replay, usize::MAX)) {
                Ok(attempt) if attempt.caught.is_some() => return self.explain(replay, attempt),
                Ok(_) => {}
                Err(stop) => {
                    self.exploration.summary.replace(Some(Summary::of(replay, self.runs)));
                    return Err(stop);
                }
            }
        }
        Ok(())
    }

    /// Runs the function once, and gives the attempt back with how it ended.
    fn once(&self, attempt: Attempt) -> (Option<Attempt>, Outcome<()>) {
        let (session, run) = (self.session, attempt.run);
        self.exploration.attempt.replace(Some(attempt));
        let ended = session.guard(|| {
            session.restart_draws(run)?;
            session.in_fresh_world(|| self.body.run(session))
        });
        (self.exploration.attempt.take(), ended.map_err(|stop| session.place_at_call(stop)))
    }

    /// Runs it with its failure caught. An error is a stop that no exploration may hold back.
    fn quietly(&self, attempt: Attempt) -> Outcome<Attempt> {
        let (attempt, ended) = self.once(attempt);
        let mut attempt = attempt.expect("only a reported failure takes the attempt");
        // After a panic, statics may be in any state; a world that has none is simply dropped.
        let survives_panics = !self.session.runtime().host().keeps_global_state;
        match ended {
            Ok(()) => {}
            Err(Stop::Skip(_)) if attempt.is_cut_short => {}
            Err(Stop::Error(error)) => attempt.catch(FailureKind::Error, *error),
            Err(Stop::Fatal(FailureKind::Crash, error)) if survives_panics => {
                attempt.catch(FailureKind::Crash, *error);
            }
            Err(stop) => return Err(stop),
        }
        self.session.unlatch();
        Ok(attempt)
    }

    /// A try at shrinking: nothing else hears of it, and a skip only means that it did not fail.
    fn try_out(&self, replay: &Replay, most_draws: usize) -> Outcome<Option<Attempt>> {
        let attempt = Attempt::new(replay, most_draws);
        let tried = self.session.hushed(Rc::clone(self.exploration) as _, || {
            let tried = self.quietly(attempt);
            self.session.clear_stage();
            tried
        });
        match tried {
            Err(Stop::Skip(_)) => {
                self.session.unlatch();
                Ok(None)
            }
            other => other.map(Some),
        }
    }

    /// Shrinks a failure and reports it.
    fn explain(&self, replay: Replay, first: Attempt) -> Outcome<()> {
        let mut summary = Summary::of(replay, self.runs);
        summary.replay.choices = Some(first.tape.choices.clone());
        let mut caught = first.caught.clone().expect("the run has failed");
        let shrunk = self.shrink(first, &mut summary, &mut caught);
        self.exploration.deadline.set(None);
        if shrunk.is_ok() && summary.repeats {
            match self.in_the_open(summary.clone()) {
                Ok(false) => self.session.clear_stage(),
                Err(Stop::Skip(_)) => self.session.unlatch(),
                reported => return reported.map(drop),
            }
        }
        // The failure is gone, or the suite is ending, so what was caught is all that there is.
        summary.repeats &= shrunk.is_err();
        self.exploration.summary.replace(Some(summary));
        let reported = match caught.kind {
            FailureKind::Crash => Err(Stop::Fatal(caught.kind, Box::new(caught.diagnostic))),
            kind => self.session.fail_test(kind, caught.diagnostic),
        };
        reported.and(shrunk)
    }

    fn shrink(&self, first: Attempt, summary: &mut Summary, caught: &mut Caught) -> Outcome<()> {
        // Past its choices a run draws the simplest numbers, on which a loop may never end.
        let most_draws = first.tape.choices.len() * 4 + 256;
        let (original, mut tries) = (caught.clone(), 0);
        let again = self.try_out(&summary.replay, most_draws)?.and_then(|it| it.caught);
        summary.repeats = again.is_some_and(|again| again.is_like(&original));
        if !summary.repeats {
            return Ok(());
        }
        let deadline = Instant::now().checked_add(self.budget);
        self.exploration.deadline.set(deadline);
        let mut try_out = |replay: &Replay| match self.exploration.is_late() {
            true => Err(None),
            false => {
                tries += 1;
                self.try_out(replay, most_draws).map_err(Some)
            }
        };
        let (mut best, mut replay) = (first, summary.replay.clone());
        let draws = best.tape.choices.len();
        let ended = shrink::shrink(best.tape.clone(), &mut |choices| {
            replay.choices = Some(choices.to_vec());
            let fails = |it: &Attempt| it.caught.as_ref().is_some_and(|it| it.is_like(&original));
            let found = try_out(&replay)?.filter(|it| fails(it) && it.tape.is_simpler(&best.tape));
            Ok(found.map(|found| {
                best = found;
                best.tape.clone()
            }))
        });
        summary.replay.choices = Some(best.tape.essence().to_vec());
        let ended = ended.and_then(|()| fillers::leave_out(&mut summary.replay, &mut try_out));
        *caught = best.caught.unwrap_or(original);
        summary.shrinking = Some((draws, tries));
        summary.spent_budget = matches!(ended, Err(None)).then_some(self.budget);
        ended.or_else(|stop| stop.map_or(Ok(()), Err))
    }

    /// Runs the function as a test would be run, and tells whether a check failed.
    fn in_the_open(&self, mut summary: Summary) -> Outcome<bool> {
        let recorder = Rc::new(Recorder::new(self.session, &summary.replay.case));
        let given = summary.replay.choices.as_ref().map_or(0, Vec::len);
        let attempt = Attempt::new(&summary.replay, given + SPARE_DRAWS);
        summary.recorder = Some(Rc::clone(&recorder));
        self.exploration.summary.replace(Some(summary));
        let (attempt, ended) = self.session.observed(recorder, || Ok(self.once(attempt)))?;
        match ended {
            Err(Stop::Skip(_)) if self.exploration.is_over.get() => self.session.unlatch(),
            Err(Stop::Skip(_)) if attempt.as_ref().is_some_and(|it| it.is_cut_short) => {
                self.session.unlatch();
                return Err(Stop::error("the function draws without end once the replay runs out"));
            }
            Ok(()) => {}
            Err(stop) => {
                // The case reports it, and the summary then wants the draws.
                self.exploration.attempt.replace(attempt);
                return Err(stop);
            }
        }
        Ok(self.exploration.is_over.get())
    }
}

impl Exploration {
    /// What `random` gives.
    pub fn draw(&self, session: &Session, lo: i64, hi: i64) -> Option<Outcome<i64>> {
        Some(self.attempt.borrow_mut().as_mut()?.draw(session, lo, hi))
    }

    /// Whether a call that changes the world is to be taken as made, and not made.
    pub fn leaves_out(&self, call: &CallInfo<'_>) -> bool {
        self.attempt.borrow_mut().as_mut().is_some_and(|attempt| attempt.leaves_out(call))
    }

    /// Whether a failure is to be [caught](Self::catch) instead of reported.
    pub fn is_quiet(&self) -> bool {
        self.summary.borrow().is_none() && self.attempt.borrow().is_some()
    }

    /// Keeps a quiet run's failure, and gives the stop that ends the run.
    pub fn catch(&self, kind: FailureKind, diagnostic: Diagnostic) -> Stop {
        let mut attempt = self.attempt.borrow_mut();
        let attempt = attempt.as_mut().expect("a quiet run is under way");
        attempt.catch(kind, diagnostic);
        attempt.cut_short()
    }

    /// Ends the exploration at a failure that is about to be reported.
    pub fn conclude(&self) -> Option<Conclusion> {
        let summary = self.summary.take()?;
        self.is_over.set(true);
        Some(Conclusion { summary, attempt: self.attempt.take() })
    }

    fn is_late(&self) -> bool {
        self.deadline.get().is_some_and(|deadline| Instant::now() >= deadline)
    }

    fn keep_time(&self) -> Outcome<()> {
        match self.attempt.borrow_mut().as_mut() {
            Some(attempt) if self.is_late() => Err(attempt.cut_short()),
            _ => Ok(()),
        }
    }
}

impl Conclusion {
    /// Adds to the failure how it was found, and the ways to see it again.
    pub fn annotate(&self, session: &Session, failure: &mut Failure) {
        self.summary.add_to(failure, self.attempt.as_ref().map(|it| &it.tape), session);
    }

    /// The stop for a function that would go on after its failure.
    pub fn stop(self, kind: FailureKind) -> Option<Stop> {
        self.attempt.filter(|_| kind == FailureKind::Check).map(|mut it| it.cut_short())
    }
}

impl Observer for Exploration {
    fn before_call(&self, _: &Session, _: &CallInfo<'_>) -> Outcome<()> {
        self.keep_time()
    }

    fn after_tick(&self, _: &Session) -> Outcome<()> {
        self.keep_time()
    }
}
