//! Ctrl-C stops what is running, and leaves the process be.

use std::cell::Cell;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use tickwright_core::Diagnostic;
use tickwright_core::event::FailureKind;
use tickwright_script::Watch;

use crate::exit::{self, Exit};
use crate::pool::{Limits, Watchdog, end_process, lock};
use crate::report::draw;

/// Code that has ignored a stop for this long is inside a tick or a pattern match.
const PATIENCE: Duration = Duration::from_secs(1);

pub struct Interrupts {
    pressed: Arc<AtomicBool>,
    running: Arc<Mutex<Option<Running>>>,
    watchdog: Watchdog,
    limits: Limits,
    is_paused: Cell<bool>,
    was_stopped: Cell<bool>,
}

struct Running {
    watch: Watch,
    stopped: Option<Instant>,
    is_stuck: bool,
}

impl Interrupts {
    /// With nobody at a terminal, Ctrl-C ends the process as usual.
    pub fn catch(limits: Limits, is_terminal: bool) -> Result<Self, Diagnostic> {
        let cannot = |cause| Diagnostic::new(format_args!("cannot watch for Ctrl-C: {cause}"));
        let (pressed, running) =
            (Arc::<AtomicBool>::default(), Arc::<Mutex<Option<Running>>>::default());
        if is_terminal {
            signal_hook::flag::register(signal_hook::consts::SIGINT, Arc::clone(&pressed))
                .map_err(cannot)?;
        } else {
            exit::exit_on_interrupt();
        }
        let shared = (Arc::clone(&pressed), Arc::clone(&running));
        let watchdog = crate::local::watchdog(move || {
            lock(&shared.1).iter_mut().for_each(|it| it.look(shared.0.swap(false, SeqCst)));
        })?;
        Ok(Self {
            pressed,
            running,
            watchdog,
            limits,
            is_paused: Cell::new(false),
            was_stopped: Cell::new(false),
        })
    }

    /// Runs something that Ctrl-C stops, and that is held to the memory limit.
    pub fn during<T>(&self, watch: Watch, run: impl FnOnce() -> T) -> T {
        self.pressed.store(false, SeqCst);
        let running = Running { watch: watch.clone(), stopped: None, is_stuck: false };
        *lock(&self.running) = Some(running);
        let result = match self.is_paused.get() {
            false => self.watchdog.guard(watch, self.limits, run).0,
            true => run(),
        };
        let ended = lock(&self.running).take();
        self.was_stopped.set(ended.is_some_and(|it| it.stopped.is_some()));
        result
    }

    /// Runs a prompt in the middle of something that is running.
    pub fn paused<T>(&self, run: impl FnOnce() -> T) -> T {
        let outer = lock(&self.running).take();
        self.is_paused.set(true);
        let result = run();
        self.is_paused.set(false);
        self.pressed.store(false, SeqCst);
        *lock(&self.running) = outer;
        result
    }

    /// Whether Ctrl-C stopped what ran last.
    pub fn was_stopped(&self) -> bool {
        self.was_stopped.get()
    }

    /// For work outside any session: whether Ctrl-C has been pressed from now on.
    pub fn flag(&self) -> &AtomicBool {
        self.pressed.store(false, SeqCst);
        &self.pressed
    }
}

impl Running {
    fn look(&mut self, is_pressed: bool) {
        match self.stopped {
            None if is_pressed => {
                // The terminal has echoed `^C`.
                draw::print_aside("\n");
                self.watch.stop(FailureKind::Error, Diagnostic::new("interrupted"));
                self.stopped = Some(Instant::now());
            }
            Some(_) if self.is_stuck && is_pressed => end_process(Exit::Interrupted),
            Some(since) if !self.is_stuck && since.elapsed() > PATIENCE => {
                self.is_stuck = true;
                let stuck = Diagnostic::new("it has not stopped: it is inside one tick or call");
                draw::print_aside(&draw::warning(
                    &stuck.help("wait, or press Ctrl-C again to leave"),
                ));
            }
            _ => {}
        }
    }
}
