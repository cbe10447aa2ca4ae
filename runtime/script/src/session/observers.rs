//! Following a session for a while, and keeping part of it from those who follow.

use std::rc::Rc;

use tickwright_core::Value;

use super::Session;
use crate::{CallInfo, Effect, Observer, Outcome};

impl Session {
    /// Runs something with one more observer.
    pub(crate) fn observed<T>(
        &self,
        observer: Rc<dyn Observer>,
        run: impl FnOnce() -> Outcome<T>,
    ) -> Outcome<T> {
        self.observe(Rc::clone(&observer));
        let outcome = self.guard(run);
        self.unobserve(&observer);
        outcome
    }

    /// Runs something with this observer alone, and with no output or transcript.
    pub(crate) fn hushed<T>(
        &self,
        observer: Rc<dyn Observer>,
        run: impl FnOnce() -> Outcome<T>,
    ) -> Outcome<T> {
        let (others, was_hushed) =
            (self.observers.replace(vec![observer]), self.is_hushed.replace(true));
        let outcome = self.guard(run);
        self.observers.replace(others);
        self.is_hushed.set(was_hushed);
        outcome
    }

    /// Runs something with these observers in place of the others.
    pub(crate) fn observed_only_by<T>(
        &self,
        observers: Vec<Rc<dyn Observer>>,
        run: impl FnOnce() -> T,
    ) -> T {
        let others = self.observers.replace(observers);
        let result = run();
        self.observers.replace(others);
        result
    }

    /// Makes a call, and tells the observers of it before and after.
    #[inline]
    pub(super) fn announced(
        &self,
        (owner, name): (Option<&'static str>, &'static str),
        effect: Effect,
        arguments: &mut [Value],
        make: impl FnOnce(&mut [Value]) -> Outcome<Value>,
    ) -> Outcome<Value> {
        if self.observers.borrow().is_empty() {
            return make(arguments);
        }
        let call = CallInfo { name, owner, effect, arguments };
        if effect != Effect::Reads && self.exploration().is_some_and(|it| it.leaves_out(&call)) {
            return Ok(Value::Nil);
        }
        self.notify(|observer| observer.before_call(self, &call))?;
        let result = make(arguments);
        let call = CallInfo { name, owner, effect, arguments };
        self.notify(|observer| observer.after_call(self, &call, &result))?;
        result
    }

    /// Tells the observers of something that they cannot stop.
    pub(super) fn mention(&self, tell: impl Fn(&dyn Observer)) {
        let _ = self.notify(|observer| {
            tell(observer);
            Ok(())
        });
    }
}
