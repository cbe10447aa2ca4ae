//! The record of all that has been done to a world.

use std::cell::RefCell;
use std::ops::Range;

use rustc_hash::FxHashMap;
use tickwright_core::Value;
use tickwright_core::registry::Body;
use tickwright_core::value::EntityRef;

use super::keyframes::Keyframes;
use crate::runtime::Target;
use crate::{CallInfo, Effect, Observer, Outcome, Session};

/// The memory that recorded calls may take. Past it they are forgotten, and only snapshots remain.
const STEP_BYTES: usize = 64 << 20;

/// A point in a world's history. Each tick and each recorded call takes one.
pub type Moment = u64;

/// The history of the worlds on one stage.
#[derive(Default)]
pub(crate) struct Journal(pub(super) RefCell<Record>);

#[derive(Default)]
pub(super) struct Record {
    pub now: Moment,
    /// In order. Every moment that has none is a tick.
    pub steps: Vec<Step>,
    step_bytes: usize,
    /// Nothing is known of the calls before this.
    pub known_from: Moment,
    pub keyframes: Keyframes,
    /// The step that first gave each handle.
    handles: FxHashMap<EntityRef, Moment>,
}

/// A call that succeeded.
#[derive(Clone)]
pub(super) struct Step {
    pub at: Moment,
    pub name: &'static str,
    pub owner: Option<&'static str>,
    pub kind: Kind,
    pub arguments: Vec<Value>,
    /// Kept only if later calls could be given a part of it.
    pub result: Value,
    /// The identity of the world after it.
    pub world: Option<u32>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    /// It changed nothing, but gave a handle or a snapshot.
    Finds,
    Changes,
    Replaces,
}

impl Step {
    fn bytes(&self) -> usize {
        fn bytes(value: &Value) -> usize {
            size_of::<Value>()
                + match value {
                    Value::Str(text) => text.len(),
                    Value::Bytes(data) => data.len(),
                    Value::List(items) => items.iter().map(bytes).sum(),
                    Value::Map(entries) => 512 + entries.values().map(bytes).sum::<usize>() * 2,
                    Value::Object(object) => object.bytes(),
                    _ => 0,
                }
        }
        size_of::<Self>() + self.arguments.iter().chain([&self.result]).map(bytes).sum::<usize>()
    }
}

impl Record {
    pub fn steps_in(&self, moments: Range<Moment>) -> &[Step] {
        let first_from = |moment| self.steps.partition_point(|step| step.at < moment);
        &self.steps[first_from(moments.start)..first_from(moments.end.max(moments.start))]
    }

    /// Forgets all that came after a moment.
    pub fn truncate(&mut self, now: Moment) {
        self.steps.truncate(self.steps_in(0..now).len());
        self.step_bytes = self.steps.iter().map(Step::bytes).sum();
        self.handles.retain(|_, at| *at < now);
        self.keyframes.truncate(now);
        (self.now, self.known_from) = (now, self.known_from.min(now));
    }

    /// Whether this result has something that no earlier one had.
    fn learn(&mut self, result: &Value) -> bool {
        match result {
            Value::Entity(handle) => *self.handles.entry(*handle).or_insert(self.now) == self.now,
            Value::Object(object) => object.kind() == "snapshot",
            Value::List(items) => items.iter().filter(|item| self.learn(item)).count() > 0,
            Value::Map(entries) => entries.values().filter(|item| self.learn(item)).count() > 0,
            _ => false,
        }
    }

    fn add(&mut self, session: &Session, mut step: Step, result: &Value) {
        if self.learn(result) {
            step.result = result.clone();
        } else if step.kind == Kind::Finds {
            return;
        }
        (step.at, step.world) = (self.now, session.world_identity());
        self.step_bytes += step.bytes();
        self.steps.push(step);
        self.now += 1;
        if self.step_bytes > STEP_BYTES {
            (self.steps, self.step_bytes, self.known_from) = (Vec::new(), 0, self.now);
            self.keyframes.take(session, self.now, self.known_from);
        }
    }
}

/// Writes the journal of whichever stage is up.
#[derive(Default)]
pub(super) struct Recorder {
    /// The call that is being made, if it may turn out to be a step.
    pending: RefCell<Option<Step>>,
}

impl Recorder {
    fn step(session: &Session, call: &CallInfo<'_>) -> Step {
        let runtime = session.runtime();
        let entry = runtime.function(call.name).filter(|_| call.owner.is_none());
        let replaces = entry.is_some_and(|entry| match runtime.entries[entry].target {
            Target::Vocabulary(_) => true,
            Target::Host(index) => {
                let form = runtime.host().functions[index].form(call.arguments.len());
                matches!(form, Ok((_, Body::Create(_))))
            }
        });
        let kind = match call.effect {
            Effect::Reads => Kind::Finds,
            Effect::Writes if replaces => Kind::Replaces,
            Effect::Writes | Effect::Plays => Kind::Changes,
        };
        let CallInfo { name, owner, arguments, .. } = *call;
        Step {
            at: 0,
            name,
            owner,
            kind,
            arguments: arguments.into(),
            result: Value::Nil,
            world: None,
        }
    }

    /// `hold` is recorded as a press, ticks and a release, so that it can be cut anywhere.
    fn press_for_hold(&self, session: &Session, record: &mut Record) {
        if let Some(hold) = self.pending.borrow_mut().as_mut().filter(|step| step.name == "hold") {
            hold.arguments.truncate(1);
            record.add(session, Step { name: "press", ..hold.clone() }, &Value::Nil);
            hold.name = "release";
        }
    }
}

impl Observer for Recorder {
    fn before_call(&self, session: &Session, call: &CallInfo<'_>) -> Outcome<()> {
        let gives_handles =
            !session.runtime().host().entities.is_empty() || call.name == "snapshot";
        let matters =
            if call.effect == Effect::Reads { gives_handles } else { call.name != "ticks" };
        // A scenario's probes are read in the middle of `hold`, and must not displace it.
        let is_holding = self
            .pending
            .borrow()
            .as_ref()
            .is_some_and(|step| matches!(step.name, "hold" | "release"));
        if !is_holding || call.effect != Effect::Reads {
            self.pending.replace(matters.then(|| Self::step(session, call)));
        }
        Ok(())
    }

    fn after_call(
        &self,
        session: &Session,
        call: &CallInfo<'_>,
        result: &Outcome<Value>,
    ) -> Outcome<()> {
        let Ok(result) = result else {
            self.pending.take();
            return Ok(());
        };
        let journal = session.journal();
        let record = &mut *journal.0.borrow_mut();
        let name = if call.name == "hold" && call.owner.is_none() {
            self.press_for_hold(session, record);
            "release"
        } else {
            call.name
        };
        let is_getter = call.owner.is_some() && call.effect == Effect::Reads;
        let made = || self.pending.borrow_mut().take_if(|step| step.name == name);
        if let Some(step) = is_getter.then(|| Self::step(session, call)).or_else(made) {
            record.add(session, step, result);
        }
        Ok(())
    }

    fn before_tick(&self, session: &Session) -> Outcome<()> {
        self.press_for_hold(session, &mut session.journal().0.borrow_mut());
        Ok(())
    }

    fn after_tick(&self, session: &Session) -> Outcome<()> {
        let journal = session.journal();
        let record = &mut *journal.0.borrow_mut();
        record.now += 1;
        if record.keyframes.is_due() {
            record.keyframes.take(session, record.now, record.known_from);
        }
        Ok(())
    }
}
