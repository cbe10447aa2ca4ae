//! A panic in a simulation costs one suite, and is reported like any other failure.

use std::panic::{self, AssertUnwindSafe};
use std::sync::{Mutex, PoisonError};

use tickwright_core::Diagnostic;
use tickwright_core::event::FailureKind;

use super::Session;
use crate::{Outcome, Stop};

/// Only the panic hook learns where a panic happened, and the hook is the process's.
static LAST_PANIC_PLACE: Mutex<Option<String>> = Mutex::new(None);

thread_local! {
    static GUARDS: std::cell::Cell<usize> = const { std::cell::Cell::new(0) };
}

/// Has panics inside a session go into its report instead of to the terminal. This sets the
/// process's panic hook; any other panic still goes to the hook that was there before.
pub fn quiet_panics() {
    let earlier_hook = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        let place = info.location().map(ToString::to_string);
        *LAST_PANIC_PLACE.lock().unwrap_or_else(PoisonError::into_inner) = place;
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
    let place = LAST_PANIC_PLACE.lock().unwrap_or_else(PoisonError::into_inner).take();
    error.notes.extend(place.map(|place| format!("the panic is at {place}")));
    Stop::Fatal(FailureKind::Crash, Box::new(error))
}
