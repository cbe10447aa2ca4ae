//! Following a session from the side, and keeping part of it from those who follow.

use std::rc::Rc;

use tickwright_core::Value;
use tickwright_core::event::Failure;

use super::Session;
use crate::{CallInfo, Effect, Outcome};

/// Follows a session from the side. An error that it returns is raised in the script.
pub trait Observer {
    /// A script calls a function, or reads or assigns to a property.
    fn before_call(&self, session: &Session, call: &CallInfo<'_>) -> Outcome<()> {
        let _ = (session, call);
        Ok(())
    }

    /// That call has given this result. Text among its arguments may have been taken by now.
    fn after_call(
        &self,
        session: &Session,
        call: &CallInfo<'_>,
        result: &Outcome<Value>,
    ) -> Outcome<()> {
        let _ = (session, call, result);
        Ok(())
    }

    /// The default world has been made, for a call that needs one.
    fn after_default_world(&self, session: &Session) -> Outcome<()> {
        let _ = session;
        Ok(())
    }

    /// The world is about to be replaced, set aside or dropped.
    fn before_world_leaves(&self, session: &Session) {
        let _ = session;
    }

    /// The script prints this.
    fn before_print(&self, session: &Session, text: &str) {
        let _ = (session, text);
    }

    /// The world is about to take its input and tick.
    fn before_tick(&self, session: &Session) -> Outcome<()> {
        let _ = session;
        Ok(())
    }

    /// The world has ticked once.
    fn after_tick(&self, session: &Session) -> Outcome<()> {
        let _ = session;
        Ok(())
    }

    /// A failure has just been reported.
    fn after_failure(&self, session: &Session, failure: &Failure) -> Outcome<()> {
        let _ = (session, failure);
        Ok(())
    }
}

impl Session {
    /// Adds an observer, for the rest of the session or until [`unobserve`](Self::unobserve).
    pub fn observe(&self, observer: Rc<dyn Observer>) {
        self.observers.borrow_mut().push(observer);
    }

    /// Removes an observer.
    pub fn unobserve(&self, observer: &Rc<dyn Observer>) {
        self.observers.borrow_mut().retain(|other| !Rc::ptr_eq(other, observer));
    }

    #[inline]
    pub(super) fn notify(&self, tell: impl Fn(&dyn Observer) -> Outcome<()>) -> Outcome<()> {
        // Observers may run scripts, which may add observers, so the list is not held meanwhile.
        let observer = |index: usize| self.observers.borrow().get(index).cloned();
        (0..).map_while(observer).try_for_each(|observer| tell(&*observer))
    }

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
