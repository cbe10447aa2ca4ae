//! Scenarios: cases with an action that is played through input, probed, and sometimes filmed.

mod action;
mod camera;
mod filming;
mod response;
mod summary;
mod telemetry;

use std::cell::{Cell, RefCell};
use std::rc::Rc;

pub use filming::Filming;
use tickwright_core::event::Failure;
use tickwright_core::value::Type;
use tickwright_core::{Diagnostic, Event, Value};

use self::action::Action;
use self::filming::Film;
use crate::session::Callback;
use crate::vocabulary::Crossing;
use crate::{Observer, Outcome, Session, Stop};

/// The scenario that is running.
#[derive(Default)]
pub(crate) struct Scenario {
    probes: RefCell<Vec<(String, Callback)>>,
    has_acted: Cell<bool>,
    /// Only under `record`.
    film: RefCell<Option<Film>>,
    failures: RefCell<Vec<Failure>>,
}

impl Observer for Scenario {
    fn after_failure(&self, _: &Session, failure: &Failure) -> Outcome<()> {
        self.failures.borrow_mut().push(failure.clone());
        Ok(())
    }
}

/// The script function `scenario`.
pub(crate) fn run(session: &Session, name: String, body: Callback) -> Outcome<()> {
    if session.settings().record.is_some() {
        session.emit(Event::Scenario(name.clone()));
    }
    let (scenario, failures_before) = (Rc::new(Scenario::default()), session.failures());
    let outer = session.scenario.replace(Some(Rc::clone(&scenario)));
    let mut is_skipped = false;
    let ended = session.observed(Rc::clone(&scenario) as _, || {
        session.case(name, || {
            scenario
                .play(session, &body)
                .inspect_err(|stop| is_skipped = matches!(stop, Stop::Skip(_)))
        })
    });
    session.scenario.replace(outer);
    let has_failed = session.failures() > failures_before;
    match scenario.film.take() {
        Some(film) if has_failed => {
            ended.and(film.finish(session, Some(&scenario.failures.borrow())))
        }
        Some(film) if ended.is_ok() && !is_skipped => film.finish(session, None),
        _ => ended,
    }
}

impl Scenario {
    fn play(&self, session: &Session, body: &Callback) -> Outcome<()> {
        // Before the set-up, so that an error there also replaces a passing recording.
        if let Some(filming) = &session.settings().record {
            self.film.replace(Some(Film::start(session, filming)?));
        }
        session.in_fresh_world(|| body.run(session))?;
        if self.has_acted.get() {
            return Ok(());
        }
        Err(Diagnostic::new("this scenario has no action")
            .help("play it within `action`, or make it a `test`")
            .into())
    }
}

fn current(session: &Session, function: &str) -> Outcome<Rc<Scenario>> {
    let outside = || Stop::error(format_args!("`{function}` belongs inside a `scenario`"));
    session.scenario.borrow().clone().ok_or_else(outside)
}

/// The script function `probe`.
pub(crate) fn add_probe(session: &Session, name: String, sample: Callback) -> Outcome<()> {
    let scenario = current(session, "probe")?;
    if scenario.has_acted.get() {
        return Err(Diagnostic::new("this probe comes too late to be sampled")
            .help("put it before `action`")
            .into());
    }
    let mut probes = scenario.probes.borrow_mut();
    if probes.iter().any(|(other, _)| *other == name) {
        return Err(Diagnostic::new(format_args!("there is a probe `{name}` already"))
            .blame("name")
            .into());
    }
    probes.push((name, sample));
    Ok(())
}

/// What `action` returns.
pub(crate) struct Measured(Value);

impl Crossing for Measured {
    fn ty() -> Type {
        let by_probe = |each| Type::Map(Box::new(each));
        Type::Record(vec![
            ("ticks", Type::Int),
            ("ms", Type::Number),
            ("samples", by_probe(Type::List(Box::new(Type::Any)))),
            ("latency", by_probe(Type::Optional(Box::new(Type::Int)))),
        ])
    }
}

impl From<Measured> for Value {
    fn from(Measured(value): Measured) -> Self {
        value
    }
}

/// The script function `action`.
pub(crate) fn act(session: &Session, play: Callback, options: Option<Value>) -> Outcome<Measured> {
    let scenario = current(session, "action")?;
    let options = options.unwrap_or_default();
    // In every run, so that a slip does not wait for the day that somebody records.
    camera::check_options(session, &options).map_err(|error| error.blame("1"))?;
    if scenario.has_acted.replace(true) {
        return Err(Diagnostic::new("a scenario has one action")
            .help("play it all in the first, where checks may stand too, or write another scenario")
            .into());
    }
    let action = Rc::new(Action::new(Rc::clone(&scenario)));
    let played =
        session.observed(Rc::clone(&action) as _, || action.play(session, &play, &options));
    let telemetry = action.telemetry.take();
    let measured = Measured(telemetry.for_script());
    let has_ticked = !telemetry.ticks.is_empty();
    if let Some(film) = &mut *scenario.film.borrow_mut() {
        film.telemetry = telemetry;
    }
    played?;
    if !has_ticked {
        return Err(Diagnostic::new("this action ran no tick, so nothing happened in it")
            .help("input is taken at the next tick: use `hold` or `ticks`")
            .into());
    }
    Ok(measured)
}
