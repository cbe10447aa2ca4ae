//! Turns what a session does into steps.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use tickwright_core::event::{Failure, FailureKind};
use tickwright_core::state::Fingerprints;
use tickwright_core::{Diagnostic, Fingerprint, Label, Unsupported, Value};

use super::trail::Trail;
use super::{Audit, End, Finding, Moment, Step, StepKind, Witness, witness};
use crate::session::fingerprint_of;
use crate::{CallInfo, Effect, Observer, Outcome, Session, Stop};

/// A small world is cheap to restore, so it is restored more often than it was asked to be.
const RESTORED_BYTES_A_TICK: u64 = 1024;

pub(crate) struct Auditor {
    audit: Audit,
    /// Nothing once the audit is over. Whatever the script does next then ends the suite.
    trail: RefCell<Option<Trail>>,
    finding: RefCell<Finding>,
    steps: Cell<u64>,
    /// The number of the step after the last state.
    agreed_until: Cell<u64>,
    /// Whether the world is as its last state had it.
    is_known: Cell<bool>,
    has_looked_closely: Cell<bool>,
    prints: RefCell<Fingerprints>,
    marks: RefCell<Vec<u8>>,
    restores: Cell<Restores>,
}

/// When the world goes through a snapshot: soon in its life, then less and less often.
#[derive(Clone, Copy, Default)]
struct Restores {
    gap: u64,
    wait: u64,
    /// The tick and step of the last one.
    last: Option<(u64, u64)>,
}

/// What a witness says of a step, worked out only if there is to be one.
#[derive(Default)]
struct Account {
    deed: String,
    is_hosts_answer: bool,
    moment: Option<Moment>,
    fields: Vec<String>,
    labels: Option<Vec<Label>>,
}

impl Account {
    fn of(deed: String) -> Self {
        Self { deed, ..Self::default() }
    }
}

impl Auditor {
    /// Starts to follow a session, if its settings ask for that.
    pub fn start(session: &Session) -> Option<Rc<Self>> {
        let audit = session.settings().audit.clone()?;
        let host = session.runtime().host().name;
        let trail = match std::fs::create_dir_all(&audit.folder) {
            _ if audit.version != Audit::VERSION => {
                Err("the two were built with releases of Tickwright that verify differently".into())
            }
            _ if audit.host != host => Err(format!("it simulates `{host}`, not `{}`", audit.host)),
            made => made.and_then(|()| Trail::open(&audit.trail, audit.records)).map_err(unusable),
        };
        let end = trail.as_ref().map_or_else(|why| End::Refused(why.clone()), |_| End::Broken);
        let auditor = Rc::new(Self {
            audit,
            trail: RefCell::new(trail.ok()),
            finding: RefCell::new(Finding { end, ..Finding::default() }),
            steps: Cell::new(0),
            agreed_until: Cell::new(0),
            is_known: Cell::new(false),
            has_looked_closely: Cell::new(false),
            prints: RefCell::default(),
            marks: RefCell::default(),
            restores: Cell::default(),
        });
        session.observe(Rc::clone(&auditor) as _);
        Some(auditor)
    }

    /// Takes the last step, and leaves the finding for the parent, which notices if it is missing.
    pub fn finish(&self, session: &Session) {
        let account = || Account::of("came to the end of the suite".to_owned());
        let _ = self.step(session, StepKind::End, Fingerprint(0), account);
        if let Some(mut trail) = self.trail.take() {
            self.end(trail.close().map_or_else(|it| End::Refused(unusable(it)), |()| End::Whole));
        }
        let path = self.audit.folder.join(Audit::FINDING);
        let _ = tickwright_pixels::write_json(&path, &*self.finding.borrow());
    }

    fn end(&self, end: End) -> Stop {
        self.finding.borrow_mut().end = end;
        self.trail.take();
        over()
    }

    #[inline]
    fn step(
        &self,
        session: &Session,
        kind: StepKind,
        print: Fingerprint,
        account: impl FnOnce() -> Account,
    ) -> Outcome<()> {
        let (step, number) = (Step { kind, print: print.0 }, self.steps.get());
        let taken = match &mut *self.trail.borrow_mut() {
            Some(trail) => trail.take(step, &mut self.marks.borrow_mut()),
            None => return Err(over()),
        };
        let is_on_trail = taken.map_err(|error| self.end(End::Refused(unusable(error))))?;
        if !is_on_trail || self.audit.stop_at == Some(number) {
            return Err(self.testify(session, step, is_on_trail, account()));
        }
        self.steps.set(number + 1);
        Ok(())
    }

    #[cold]
    fn testify(&self, session: &Session, step: Step, is_on_trail: bool, account: Account) -> Stop {
        let number = self.steps.get();
        let witness = Witness {
            number,
            step,
            is_on_trail,
            deed: account.deed,
            is_hosts_answer: account.is_hosts_answer,
            moment: account.moment,
            fields: account.fields,
            labels: account.labels.unwrap_or_else(|| session.here("").labels),
            case: session.case_name(),
            tick: session.tick_count(),
            seed: session.world_seed(),
            agreed_until: self.agreed_until.get(),
            restored: self.restores.get().last.map(|(tick, step)| (tick, step == number)),
            clocks: witness::clocks(session),
        };
        match session.guard(|| witness::save_world(session, &self.audit.folder)) {
            Ok(()) => self.end(End::Stopped(Box::new(witness))),
            Err(stop) => self.end(End::Refused(stop.into_diagnostic().message)),
        }
    }

    fn state(&self, session: &Session, moment: Moment) -> Outcome<()> {
        if moment == Moment::Ticked && self.is_looking_closely() {
            self.has_looked_closely.set(true);
        }
        let mut prints = self.prints.borrow_mut();
        if !self.is_known.get() {
            prints.forget();
        }
        let taken = session.with_world(|world| {
            let finding = &mut *self.finding.borrow_mut();
            finding.threads_used = finding.threads_used.max(world.threads_used());
            let fields = prints.take(world)?;
            (finding.states, finding.fields) =
                (finding.states + 1, finding.fields.max(fields.len()));
            Ok(fields)
        });
        let fields = taken.map_err(|stop| self.break_off(stop))?;
        // A sum, so that a build which shows its fields in another order agrees.
        let named = |(name, print): &(&str, Fingerprint)| {
            Fingerprint::of_bytes(name.as_bytes()).with(print.0).0
        };
        let print = Fingerprint(fields.iter().map(named).fold(0, u64::wrapping_add));
        let mark = |(_, print): &(&str, Fingerprint)| print.0 as u8;
        self.marks.borrow_mut().splice(.., fields.iter().map(mark));
        self.step(session, StepKind::State, print, || {
            let recorded = self.marks.borrow();
            let differing = fields.iter().zip(&*recorded).filter(|(field, it)| mark(field) != **it);
            let deed = match moment {
                Moment::Ticked => "ran a tick",
                _ => "went on with its world",
            };
            let fields = differing.map(|((name, _), _)| (*name).to_owned()).collect();
            Account { moment: Some(moment), fields, ..Account::of(deed.to_owned()) }
        })?;
        self.is_known.set(true);
        self.agreed_until.set(self.steps.get());
        Ok(())
    }

    /// Ends the suite with an error that it had no part in, and so must not catch.
    fn break_off(&self, stop: Stop) -> Stop {
        self.end(End::Broken);
        match stop {
            Stop::Error(error) => Stop::Fatal(FailureKind::Error, error),
            other => other,
        }
    }

    fn is_looking_closely(&self) -> bool {
        self.audit.close_from.is_some_and(|from| self.steps.get() >= from)
            && !self.has_looked_closely.get()
    }

    fn restore_if_due(&self, session: &Session) -> Outcome<()> {
        let Some(every) = self.audit.restore_every else { return Ok(()) };
        let restores = self.restores.get();
        if let Some(wait) = restores.wait.checked_sub(1) {
            self.restores.set(Restores { wait, ..restores });
            return Ok(());
        }
        // The world is about to leave, and is not to be taken for one that the script is done with.
        self.is_known.set(true);
        let size =
            match session.snapshot().and_then(|it| session.restore(&it).map(|()| it.bytes.len())) {
                Ok(size) => size as u64,
                Err(Stop::Error(error)) if *error == Unsupported::SNAPSHOT.into() => {
                    return Err(self.end(End::NoSnapshots));
                }
                Err(stop) => return Err(self.break_off(stop)),
            };
        self.finding.borrow_mut().restores += 1;
        let gap = (restores.gap * 2 + 1).min(every.get()).min(1 + size / RESTORED_BYTES_A_TICK);
        let last = session.tick_count().map(|tick| (tick, self.steps.get()));
        self.restores.set(Restores { gap, wait: gap - 1, last });
        Ok(())
    }
}

impl Observer for Auditor {
    fn before_call(&self, session: &Session, call: &CallInfo<'_>) -> Outcome<()> {
        self.finding.borrow_mut().calls += 1;
        let account = || Account::of(format!("called {call}"));
        self.step(session, StepKind::Call, call.fingerprint(), account)
    }

    fn after_call(
        &self,
        session: &Session,
        call: &CallInfo<'_>,
        result: &Outcome<Value>,
    ) -> Outcome<()> {
        let print = match result {
            Ok(value) => fingerprint_of(value, true),
            Err(Stop::Error(error)) => Fingerprint::of_bytes(error.message.as_bytes()).with(0),
            Err(_) => return Ok(()),
        };
        if call.effect == Effect::Writes {
            self.is_known.set(false);
            if self.is_looking_closely() && session.tick_count().is_some() {
                self.state(session, Moment::Called)?;
            }
        }
        self.step(session, StepKind::Result, print, || {
            let name = call.owner.map_or(call.name.to_owned(), |it| format!("{it}.{}", call.name));
            let deed = match result {
                Ok(value) => format!("got {} from `{name}`", value.brief()),
                Err(stop) => {
                    format!("got an error from `{name}`: {}", stop.clone().into_diagnostic())
                }
            };
            let is_hosts_answer = call.owner.is_some()
                || call.effect != Effect::Reads
                || matches!(call.name, "shot" | "dump" | "snapshot")
                || session.runtime().host().functions.iter().any(|it| it.name == call.name);
            Account { is_hosts_answer, ..Account::of(deed) }
        })
    }

    fn before_tick(&self, session: &Session) -> Outcome<()> {
        if self.is_known.get() {
            return Ok(());
        }
        self.restore_if_due(session).and_then(|()| self.state(session, Moment::Edited))
    }

    fn after_tick(&self, session: &Session) -> Outcome<()> {
        self.finding.borrow_mut().ticks += 1;
        self.restore_if_due(session).and_then(|()| self.state(session, Moment::Ticked))
    }

    fn after_default_world(&self, session: &Session) -> Outcome<()> {
        if self.is_looking_closely() { self.state(session, Moment::Made) } else { Ok(()) }
    }

    fn before_world_leaves(&self, session: &Session) {
        // An error has ended the audit, and the next step ends the suite.
        if !self.is_known.get() && self.trail.borrow().is_some() {
            let _ = self.state(session, Moment::Edited);
        }
        self.is_known.set(false);
        self.restores.take();
    }

    fn before_print(&self, session: &Session, text: &str) {
        let account = || Account::of(format!("printed {}", Value::from(text.trim_end()).brief()));
        let _ =
            self.step(session, StepKind::Print, Fingerprint::of_bytes(text.as_bytes()), account);
    }

    fn after_failure(&self, session: &Session, failure: &Failure) -> Outcome<()> {
        let Diagnostic { message, labels, .. } = &failure.diagnostic;
        if !matches!(failure.kind, FailureKind::Check | FailureKind::Error) {
            self.trail.take();
        }
        let account = || Account {
            labels: Some(labels.clone()),
            ..Account::of(format!("failed: {message}"))
        };
        let _ = self.step(
            session,
            StepKind::Failure,
            Fingerprint::of_bytes(message.as_bytes()),
            account,
        );
        Ok(())
    }
}

fn over() -> Stop {
    Stop::Fatal(FailureKind::Error, Box::new(Diagnostic::new("this run has shown all that it can")))
}

fn unusable(error: std::io::Error) -> String {
    format!("its temporary files cannot be used: {error}")
}
