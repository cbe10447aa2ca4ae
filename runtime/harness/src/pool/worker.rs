//! The worker's side: it runs one suite after another on its main thread.

use std::io::{self, BufRead, BufReader, Write};
use std::path::Path;
use std::process::ExitCode;
use std::rc::Rc;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use tickwright_core::event::FailureKind;
use tickwright_core::{Event, Registry, Simulation};
use tickwright_script::{Project, Runtime, Session};

use super::channel::{self, Channel};
use super::protocol::{Message, Request, WORKER_FLAG, encode, output_mark};
use super::watchdog::{Alarm, Watchdog};
use super::{lock, os};
use crate::exit::Exit;

/// Events are sent by count and never by the clock, so that what a dead worker leaves behind is
/// the same on every run.
const EVENTS_PER_BATCH: usize = 256;

/// Serves the parent, if this process was started as a worker. Every entry point calls this
/// before it reads its arguments.
pub fn serve_if_asked<S: Simulation>() -> Option<ExitCode> {
    let mut arguments = std::env::args_os().skip(1).map(|it| it.to_string_lossy().into_owned());
    if arguments.next()? != WORKER_FLAG {
        return None;
    }
    let (token, address) = (arguments.next()?, arguments.next());
    let served = channel::connect(&token, address.as_deref())
        .and_then(|channel| serve(Registry::of::<S>(), channel, &output_mark(&token)));
    Some(served.map_or(Exit::Misused, |()| Exit::Passed).into())
}

fn serve(
    registry: Result<Registry, tickwright_core::Diagnostic>,
    channel: Channel,
    mark: &str,
) -> io::Result<()> {
    let outbox = Outbox(Arc::new(Mutex::new(Batch {
        channel: channel.try_clone()?,
        bytes: Vec::new(),
        events: 0,
        crashed: false,
    })));
    let runtime = match registry.and_then(Runtime::new) {
        Ok(runtime) => runtime,
        Err(fault) => {
            outbox.send(&Message::Refused(fault));
            return Ok(());
        }
    };
    tickwright_script::quiet_panics();
    let listener = outbox.clone();
    let watchdog = Watchdog::start(move |alarm| listener.pass_on(alarm))?;
    watchdog.witness_death();
    print_now(mark);
    for line in BufReader::new(channel).lines() {
        let request: Request = serde_json::from_str(&line?)?;
        let started = Instant::now();
        let retiring = !run(&runtime, &watchdog, &outbox, request);
        os::flush_c_streams();
        print_now(mark);
        outbox.send(&Message::Done { micros: started.elapsed().as_micros() as u64, retiring });
        // Windows resets the socket of a process that exits, and the parent loses what it has not
        // read. There the worker waits to be dismissed.
        if retiring && cfg!(unix) {
            break;
        }
    }
    // The process is about to end, and a graphics driver can take long to shut down.
    std::mem::forget(runtime);
    Ok(())
}

/// Runs a suite, and tells whether the process should run another.
fn run(runtime: &Rc<Runtime>, watchdog: &Watchdog, outbox: &Outbox, request: Request) -> bool {
    let path = Path::new(&request.path);
    let events = outbox.clone();
    let sink = Box::new(move |event| match event {
        // It goes the way of the simulation's own output, so that the two stay in order.
        Event::Output(text) => print_now(&text),
        event => events.add(event),
    });
    let session = Session::new(runtime, Project::of(path), request.settings, sink);
    // The session is dropped under guard too: a finaliser or a world's `Drop` can hang.
    let ((), conduct) = watchdog.guard(session.watch(), request.limits, move || {
        session.run_suite(path);
        drop(session);
    });
    if let Some(failure) = conduct.overran {
        outbox.send(&Message::Overran(failure.into()));
        return false;
    }
    // Memory that the allocator keeps must not count against the next suite.
    let is_bloated = conduct.most_memory > request.limits.memory_bytes() / 4;
    !(request.last || is_bloated || runtime.host().keeps_global_state || lock(&outbox.0).crashed)
}

fn print_now(text: &str) {
    let mut stdout = io::stdout().lock();
    let _ = stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush());
}

#[derive(Clone)]
struct Outbox(Arc<Mutex<Batch>>);

struct Batch {
    channel: Channel,
    bytes: Vec<u8>,
    events: usize,
    /// A panic may have left the host's statics in any state.
    crashed: bool,
}

impl Outbox {
    fn add(&self, event: Event) {
        let mut batch = lock(&self.0);
        let failure = match &event {
            Event::Failure(failure) => Some(failure.kind),
            _ => None,
        };
        batch.crashed |= matches!(failure, Some(FailureKind::Crash | FailureKind::Memory));
        // If the process dies while filming, the parent must know which recording to fail.
        let is_urgent = failure.is_some() || matches!(event, Event::Recording(_));
        batch.events += 1;
        batch.push(&Message::Event(event));
        if is_urgent || batch.events >= EVENTS_PER_BATCH {
            batch.flush();
        }
    }

    fn send(&self, message: &Message) {
        let mut batch = lock(&self.0);
        batch.push(message);
        batch.flush();
    }

    fn pass_on(&self, alarm: Alarm) {
        match alarm {
            Alarm::Pulse => write_or_end(&lock(&self.0).channel, b"\n"),
            Alarm::Dying(failure) => self.send(&Message::Dying(failure.into())),
            Alarm::Stuck(failure) => {
                self.send(&Message::Overran(failure.into()));
                os::end_worker();
            }
        }
    }
}

impl Batch {
    fn push(&mut self, message: &Message) {
        encode(&mut self.bytes, message).expect("messages are plain data");
    }

    fn flush(&mut self) {
        write_or_end(&self.channel, &self.bytes);
        self.bytes.clear();
        self.events = 0;
    }
}

/// A write fails only when the parent is gone, and a worker must not outlive it.
fn write_or_end(mut channel: &Channel, bytes: &[u8]) {
    if channel.write_all(bytes).is_err() {
        os::end_worker();
    }
}
