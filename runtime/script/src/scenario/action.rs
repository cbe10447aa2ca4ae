//! Watching over an action: it keeps scripts from writing to the world, and notes every tick.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::time::Instant;

use tickwright_core::{Diagnostic, Input, Value};

use super::Scenario;
use super::filming::Film;
use super::telemetry::{Sample, Telemetry, Tick};
use crate::session::{Callback, check_plain_data};
use crate::{CallInfo, Effect, Observer, Outcome, Session, Stop};

pub(super) struct Action {
    scenario: Rc<Scenario>,
    pub telemetry: RefCell<Telemetry>,
    /// The input when the action began.
    resting: RefCell<Input>,
    /// The input that the running tick was given, and when that was.
    running: Cell<Option<(Input, Instant)>>,
    is_probing: Cell<bool>,
    /// A fault in probing or filming. It leaves a gap in the record, so catching it is no use.
    fault: RefCell<Option<Stop>>,
}

impl Action {
    pub fn new(scenario: Rc<Scenario>) -> Self {
        Self {
            scenario,
            telemetry: RefCell::default(),
            resting: RefCell::default(),
            running: Cell::new(None),
            is_probing: Cell::new(false),
            fault: RefCell::default(),
        }
    }

    pub fn play(&self, session: &Session, play: &Callback, options: &Value) -> Outcome<()> {
        let step = session.with_world(|world| Ok(world.step()))?;
        let probes = self.scenario.probes.borrow().iter().map(|(name, _)| name.clone()).collect();
        let start = self.sample(session)?;
        self.resting.replace(session.with_input(|input| input.clone())?);
        self.telemetry.replace(Telemetry { step, probes, start, ..Telemetry::default() });
        self.with_film(|film| film.roll(session, options, step))?;
        let played = play.run(session).and_then(|()| self.fault.take().map_or(Ok(()), Err));
        // After an error too, since the last frame shows what went wrong; not after a panic.
        match played {
            Ok(()) | Err(Stop::Error(_)) => played.and(self.with_film(|film| film.cut(session))),
            Err(stop) => Err(stop),
        }
    }

    fn with_film(&self, act: impl FnOnce(&mut Film) -> Outcome<()>) -> Outcome<()> {
        self.scenario.film.borrow_mut().as_mut().map_or(Ok(()), act)
    }

    fn sample(&self, session: &Session) -> Outcome<Sample> {
        let read = |(name, probe): &(String, Callback)| {
            let mut value = probe.call(session)?;
            check_plain_data(&mut value, &format!("the probe `{name}`"))?;
            value.try_visit(&mut |part| match part {
                // It differs even from itself, so it would pass for a change.
                Value::Float(number) if number.is_nan() => {
                    Err(Stop::error(format_args!("the probe `{name}` gave NaN")))
                }
                _ => Ok(()),
            })?;
            Ok(value)
        };
        self.is_probing.set(true);
        let values: Outcome<_> = self.scenario.probes.borrow().iter().map(read).collect();
        self.is_probing.set(false);
        Ok(Sample { values: values?, player: session.with_world(|world| Ok(world.player()))? })
    }

    fn note_input(&self, session: &Session) -> Outcome<()> {
        let (input, resting) = (session.with_input(|input| input.clone())?, self.resting.borrow());
        let telemetry = &mut *self.telemetry.borrow_mut();
        if telemetry.first_input.is_none() && (input.is_active() || input != *resting) {
            telemetry.first_input = Some(telemetry.ticks.len());
            let idle = if resting.is_active() { Input::default() } else { resting.clone() };
            self.with_film(|film| film.await_response(session, idle))?;
        }
        self.running.set(Some((input, Instant::now())));
        Ok(())
    }

    fn note_tick(&self, session: &Session) -> Outcome<()> {
        let Some((input, started)) = self.running.take() else { return Ok(()) };
        let took = started.elapsed();
        let after = self.sample(session)?;
        self.telemetry.borrow_mut().ticks.push(Tick { input, after, took });
        self.with_film(|film| film.advance(session, took))
    }

    fn keep_fault(&self, outcome: Outcome<()>) -> Outcome<()> {
        outcome.inspect_err(|stop| {
            self.fault.borrow_mut().get_or_insert_with(|| stop.clone());
        })
    }
}

impl Observer for Action {
    fn before_call(&self, _: &Session, call: &CallInfo<'_>) -> Outcome<()> {
        let (rule, help) = match (call.effect, self.is_probing.get()) {
            (Effect::Reads, _) | (Effect::Plays, false) => return Ok(()),
            (_, true) => {
                ("a probe may only read", "have it return what it reads, and do nothing else")
            }
            (Effect::Writes, false) => (
                "only input may change the world inside an action",
                "do this in the set-up, before `action`, or have the player do it",
            ),
        };
        let name = call
            .owner
            .map_or_else(|| call.name.to_owned(), |owner| format!("{owner}.{} =", call.name));
        Err(Diagnostic::new(format_args!("`{name}` cannot be used here: {rule}")).help(help).into())
    }

    fn before_tick(&self, session: &Session) -> Outcome<()> {
        self.keep_fault(self.note_input(session))
    }

    fn after_tick(&self, session: &Session) -> Outcome<()> {
        self.keep_fault(self.note_tick(session))
    }
}
