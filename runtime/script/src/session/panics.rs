//! A panic in a simulation costs one suite, and is reported like any other failure.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};

use tickwright_core::Diagnostic;
use tickwright_core::event::FailureKind;

use super::Session;
use crate::{Outcome, Stop};

thread_local! {
    /// Only the panic hook learns where a panic happened.
    static LAST_PANIC_PLACE: Cell<Option<String>> = const { Cell::new(None) };
    static GUARDS: Cell<usize> = const { Cell::new(0) };
}

/// Has panics inside a session go into its report instead of to the terminal. This sets the
/// process's panic hook; any other panic still goes to the hook that was there before.
pub fn quiet_panics() {
    let earlier_hook = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        let place = info.location().map(ToString::to_string);
        // A thread that is already ending has nowhere to keep it.
        let _ = LAST_PANIC_PLACE.try_with(|last| last.set(place));
        // Where a panic aborts, no guard gets to report it.
        if GUARDS.get() == 0 || cfg!(panic = "abort") {
            earlier_hook(info);
        }
    }));
}

impl Session {
    /// Turns a panic into a stop.
    #[inline]
    pub(crate) fn guard<T>(&self, run: impl FnOnce() -> Outcome<T>) -> Outcome<T> {
        GUARDS.set(GUARDS.get() + 1);
        // The half-changed world is never looked at again: the stop ends the suite.
        let caught = panic::catch_unwind(AssertUnwindSafe(run));
        GUARDS.set(GUARDS.get() - 1);
        caught.unwrap_or_else(|payload| Err(crash(&*payload)))
    }
}

#[cold]
fn crash(payload: &(dyn std::any::Any + Send)) -> Stop {
    let text = payload.downcast_ref::<String>().map(String::as_str);
    let text = text.or_else(|| payload.downcast_ref::<&str>().copied()).unwrap_or("no message");
    let mut error = Diagnostic::new(format_args!("the simulation panicked: {text}"));
    let place = LAST_PANIC_PLACE.take();
    error.notes.extend(place.map(|place| format!("the panic is at {place}")));
    Stop::Fatal(FailureKind::Crash, Box::new(error))
}
