//! Stopping a script at a failure or a breakpoint, and opening a prompt inside it.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use tickwright_core::event::{Failure, FailureKind};
use tickwright_core::{Diagnostic, Value};

use super::journal::Recorder;
use super::{Prompt, Variables};
use crate::{CallInfo, Language, Observer, Outcome, Session};

/// Why a script has stopped.
pub enum Cause<'a> {
    /// A check failed, or an error ended a test or the suite.
    Failure(&'a Failure),
    /// It called `breakpoint`, at this place.
    Breakpoint(Diagnostic),
}

/// How a script goes on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Resume {
    /// As far as the next failure or breakpoint.
    Continue,
    /// To its end.
    Finish,
}

type OnStop = dyn Fn(&Rc<Prompt>, Cause<'_>, Language) -> Resume;

pub(crate) struct Debugger {
    on_stop: Box<OnStop>,
    recorder: Rc<Recorder>,
    /// False at the prompt, and after [`Resume::Finish`].
    stops: Cell<bool>,
    /// The variables at the error that is on its way out, and the language that it arose in.
    wreck: RefCell<Option<(Variables, Language)>>,
    /// How many calls of `check_error` are under way.
    errors_expected: Cell<usize>,
}

impl Session {
    /// Has `on_stop` called at each failure and breakpoint, with a prompt inside the script and the
    /// script's language there. Call it before any script runs.
    pub fn debug(&self, on_stop: impl Fn(&Rc<Prompt>, Cause<'_>, Language) -> Resume + 'static) {
        let debugger = self.debugger.get_or_init(|| {
            Rc::new(Debugger {
                on_stop: Box::new(on_stop),
                recorder: Rc::default(),
                stops: Cell::new(true),
                wreck: RefCell::default(),
                errors_expected: Cell::new(0),
            })
        });
        self.observe(Rc::clone(&debugger.recorder) as _);
        self.observe(Rc::clone(debugger) as _);
    }

    /// The script function `breakpoint`.
    pub(crate) fn breakpoint(&self) -> Outcome<()> {
        let debugger = self.debugger.get().ok_or_else(|| {
            Diagnostic::new("`breakpoint` works only under `--debug`")
                .help("run the suite with `--debug`, or take the call out")
        })?;
        debugger.stop(self, Cause::Breakpoint(self.here("breakpoint")))
    }

    /// Whether a failure could open a prompt.
    pub(crate) fn is_debugged(&self) -> bool {
        self.debugger.get().is_some_and(|debugger| debugger.stops.get())
    }

    /// Keeps the variables at an error that no script has caught, before the stack unwinds.
    pub(crate) fn note_wreck(&self, language: Language) {
        if let Some(debugger) = self.debugger.get().filter(|_| self.is_debugged())
            && debugger.wreck.borrow().is_none()
        {
            let variables = Variables::of(self, language == Language::Rhai);
            let frozen = variables.lua.as_ref().is_none_or(|locals| locals.freeze().is_ok());
            debugger.wreck.replace(frozen.then_some((variables, language)));
        }
    }
}

impl Variables {
    fn of(session: &Session, has_rhai_failed: bool) -> Self {
        Self {
            lua: session.lua().ok().and_then(|vm| vm.locals().ok()),
            rhai: Some(session.rhai().locals(session, has_rhai_failed)),
        }
    }
}

impl Debugger {
    fn stop(&self, session: &Session, cause: Cause<'_>) -> Outcome<()> {
        let Some(this) = session.this.upgrade().filter(|_| self.stops.replace(false)) else {
            return Ok(());
        };
        // What ends the suite, such as Ctrl-C, waits until the prompt has closed.
        let latched = session.check_stopped().err();
        session.unlatch();
        // A spec's failed assertion unwinds as an error does, though it is reported as a check.
        let wreck = self.wreck.take().filter(|_| self.errors_expected.get() == 0);
        let is_alive = wreck.is_none();
        let (variables, language) =
            wreck.unwrap_or_else(|| (Variables::of(session, false), session.language()));
        let on_stack = variables.lua.clone();
        let prompt = Rc::new(Prompt::with(this, variables));
        let resume = session.observed_only_by(vec![Rc::clone(&self.recorder) as _], || {
            session.outside_the_cases(|| (self.on_stop)(&prompt, cause, language))
        });
        self.stops.set(resume == Resume::Continue);
        if is_alive {
            // A function that was typed may outlive the stop, and use the variables later.
            on_stack.map(|locals| locals.freeze()).transpose()?;
            prompt.in_rhai(|vm, locals| vm.assign_locals(locals));
        }
        if let Some(stop) = latched {
            session.raise(stop);
        }
        Ok(())
    }
}

impl Observer for Debugger {
    fn before_call(&self, _: &Session, call: &CallInfo<'_>) -> Outcome<()> {
        // The script goes on, so the error was caught after all.
        self.wreck.take();
        self.errors_expected.update(|count| count + usize::from(call.name == "check_error"));
        Ok(())
    }

    fn after_call(&self, _: &Session, call: &CallInfo<'_>, ended: &Outcome<Value>) -> Outcome<()> {
        if call.name == "check_error" {
            self.errors_expected.update(|count| count.saturating_sub(1));
            self.wreck.borrow_mut().take_if(|_| ended.is_ok());
        }
        Ok(())
    }

    fn after_failure(&self, session: &Session, failure: &Failure) -> Outcome<()> {
        let is_fit = matches!(failure.kind, FailureKind::Check | FailureKind::Error);
        match is_fit {
            true => self.stop(session, Cause::Failure(failure)),
            false => Ok(()),
        }
    }
}
