//! Runs scripts in this process, for the commands that are not about suites.

use std::io::{self, Write};
use std::path::Path;
use std::rc::Rc;

use tickwright_core::event::Failure;
use tickwright_core::{Diagnostic, Event};
use tickwright_script::{Language, Project, Session, Settings, Stop};

use crate::exit::{self, Exit};
use crate::host::Host;
use crate::pool::{Alarm, Limits, Watchdog, end_process};
use crate::report::draw;

/// Runs `body` in a new session, under the limits. Output goes to stdout as it comes; failed
/// checks and errors go to stderr. It gives `None` if the script stopped or a check failed.
pub fn run<T>(
    host: Host,
    project: Project,
    settings: Settings,
    limits: Limits,
    body: impl FnOnce(&Rc<Session>) -> Result<T, Stop>,
) -> Result<Option<T>, Diagnostic> {
    run_with(host, project, settings, limits, Box::new(show), body)
}

/// The same, with the events going to `sink` instead of to [`show`].
pub fn run_with<T>(
    host: Host,
    project: Project,
    settings: Settings,
    limits: Limits,
    sink: Box<dyn FnMut(Event)>,
    body: impl FnOnce(&Rc<Session>) -> Result<T, Stop>,
) -> Result<Option<T>, Diagnostic> {
    exit::exit_on_interrupt();
    let runtime = host.into_runtime()?;
    let settings = Settings { memory_bytes: limits.memory_bytes(), ..settings };
    let session = Session::new(&runtime, project, settings, sink);
    let watchdog = watchdog(|| {})?;
    let (result, conduct) = watchdog.guard(session.watch(), limits, || body(&session));
    let failures = session.failures();
    // The process is about to end: a finaliser could hang, and a graphics driver is slow to leave.
    std::mem::forget(session);
    match (result, conduct.overran) {
        (Ok(value), None) => return Ok((failures == 0).then_some(value)),
        (Ok(_), Some(failure)) => show_failure(&failure),
        (Err(stop), _) => draw::print_error(&stop.into_diagnostic()),
    }
    Ok(None)
}

/// A watchdog that ends this process as failed when a script is stuck or the simulation dies, which
/// it may do with status 0. It calls `pulse` ten times a second.
pub fn watchdog(mut pulse: impl FnMut() + Send + 'static) -> Result<Watchdog, Diagnostic> {
    let watchdog = Watchdog::start(move |alarm| match alarm {
        Alarm::Pulse => pulse(),
        Alarm::Stuck(failure) | Alarm::Dying(failure) => {
            show_failure(&failure);
            end_process(Exit::Failed);
        }
    });
    watchdog
        .inspect(Watchdog::witness_death)
        .map_err(|cause| Diagnostic::new(format_args!("cannot start a thread: {cause}")))
}

/// Prints an event as it happens.
pub fn show(event: Event) {
    match event {
        Event::Output(text) => print(&text),
        Event::Failure(failure) => show_failure(&failure),
        _ => {}
    }
}

fn show_failure(failure: &Failure) {
    draw::print_aside(&draw::failure(failure, None));
}

/// Writes a result to stdout. The process ends quietly if nobody is reading.
pub fn print(text: &str) {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
        Ok(()) => {}
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => end_process(Exit::ClosedPipe),
        Err(error) => {
            draw::print_error(&Diagnostic::new(format_args!("cannot write to stdout: {error}")));
            end_process(Exit::Misused)
        }
    }
}

/// Writes drawn text to stdout, with its colours if they are wanted there.
pub fn print_drawn(drawn: &str) {
    match anstream::stdout().current_choice() {
        anstream::ColorChoice::Never => print(&draw::plain(drawn)),
        _ => print(drawn),
    }
}

/// Refuses a path that names no script.
pub fn check_script(path: &Path) -> Result<(), Diagnostic> {
    let cannot = |cause: &dyn std::fmt::Display| tickwright_pixels::cannot("run", path, cause);
    if path.metadata().map_err(|cause| cannot(&cause))?.is_dir() {
        return Err(cannot(&"it is a folder"));
    }
    Language::of_path(path).map(drop).ok_or_else(|| cannot(&"it is not a .lua or .rhai file"))
}

/// Reads the value of `--lang`.
pub fn parse_language(name: &str) -> Result<Language, &'static str> {
    name.parse().map_err(|_| "choose lua or rhai")
}
