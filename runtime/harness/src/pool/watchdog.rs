//! A thread that holds a running script to its limits of time and memory.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use tickwright_core::Diagnostic;
use tickwright_core::event::{Failure, FailureKind};
use tickwright_script::Watch;

use super::{lock, os};
use crate::exit::Exit;

/// The time between looks. A runaway allocation gains some 20 MB in it.
const BEAT: Duration = Duration::from_millis(10);
const BEATS_PER_PULSE: u64 = 10;
/// How long a script has to obey a stop, and how much more it may allocate meanwhile.
const GRACE: Duration = Duration::from_millis(500);
const GRACE_BYTES: usize = 256 << 20;

// A signal handler can reach nothing but statics.
static GUARDING: AtomicBool = AtomicBool::new(false);
static DYING: AtomicBool = AtomicBool::new(false);
static CAUSE_OF_DEATH: OnceLock<&str> = OnceLock::new();

/// Ends the process on purpose, from any thread, without that being taken for a crash.
pub fn end_process(exit: Exit) -> ! {
    GUARDING.store(false, SeqCst);
    if DYING.load(SeqCst) {
        os::exit_at_once(exit as i32);
    }
    std::process::exit(exit as i32)
}

/// What a suite may use.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Limits {
    /// Wall time.
    pub time: Option<Duration>,
    /// The resident memory of its process, in MiB.
    pub memory: usize,
}

impl Limits {
    /// The memory limit in bytes.
    pub fn memory_bytes(&self) -> usize {
        self.memory.saturating_mul(1 << 20)
    }

    /// The error for running out of time.
    pub fn timed_out(&self) -> Diagnostic {
        let seconds = self.time.unwrap_or_default().as_secs_f64();
        Diagnostic::new(format_args!("timed out: still running after the limit of {seconds} s"))
            .help("if it needs longer, raise `--timeout SECONDS`")
    }

    fn out_of_memory(&self) -> Diagnostic {
        Diagnostic::new(format_args!("out of memory: past the limit of {} MiB", self.memory))
            .help("if it needs more, raise `--memory MIB`")
    }
}

/// What the watchdog tells its owner, on the watchdog's thread.
pub enum Alarm {
    /// A tenth of a second has passed.
    Pulse,
    /// The script went past a limit and does not stop. The owner must end the process.
    Stuck(Failure),
    /// The process is dying at this place.
    Dying(Failure),
}

struct Guarded {
    watch: Watch,
    limits: Limits,
    started: Instant,
    stopped: Option<Instant>,
    most_memory: usize,
}

/// How a guarded script behaved.
pub struct Conduct {
    /// The failure, if it went past a limit.
    pub overran: Option<Failure>,
    /// The most resident memory that was seen, in bytes; zero if it ended before the first look.
    pub most_memory: usize,
}

/// The handle to the thread, which ends when this is dropped.
pub struct Watchdog(Arc<Mutex<Option<Guarded>>>);

impl Watchdog {
    /// Starts the thread.
    pub fn start(mut alarm: impl FnMut(Alarm) + Send + 'static) -> io::Result<Self> {
        let shared = Arc::new(Mutex::new(None::<Guarded>));
        let weak = Arc::downgrade(&shared);
        std::thread::Builder::new().spawn(move || {
            for beat in 1_u64.. {
                std::thread::sleep(BEAT);
                let Some(shared) = weak.upgrade() else { break };
                if let Some(raised) = lock(&shared).as_mut().and_then(Guarded::look) {
                    alarm(raised);
                    DYING.store(false, SeqCst);
                }
                if beat % BEATS_PER_PULSE == 0 {
                    alarm(Alarm::Pulse);
                }
            }
        })?;
        Ok(Self(shared))
    }

    /// Raises [`Alarm::Dying`] when guarded code aborts, faults or exits, where the system lets a
    /// process see that coming.
    pub fn witness_death(&self) {
        os::before_death(|cause| {
            let _ = CAUSE_OF_DEATH.set(cause);
            DYING.store(GUARDING.swap(false, SeqCst), SeqCst);
            // Bounded, since the dying thread may hold a lock that the watchdog needs.
            for _ in 0..1000 {
                if !DYING.load(SeqCst) {
                    break;
                }
                std::thread::sleep(Duration::from_millis(1));
            }
        });
    }

    /// Runs `body`, and stops its session if it goes past a limit.
    pub fn guard<T>(&self, watch: Watch, limits: Limits, body: impl FnOnce() -> T) -> (T, Conduct) {
        let started = Instant::now();
        *lock(&self.0) = Some(Guarded { watch, limits, started, stopped: None, most_memory: 0 });
        GUARDING.store(true, SeqCst);
        let result = body();
        GUARDING.store(false, SeqCst);
        let guarded = lock(&self.0).take().expect("only this function clears it");
        let overran = guarded.stopped.map(|_| guarded.watch.last_words());
        (result, Conduct { overran, most_memory: guarded.most_memory })
    }
}

impl Guarded {
    fn look(&mut self) -> Option<Alarm> {
        if DYING.load(SeqCst) {
            let cause = CAUSE_OF_DEATH.get().unwrap_or(&"died");
            let crash = Diagnostic::new(format_args!("the simulation's process {cause}"));
            self.watch.stop(FailureKind::Crash, crash);
            return Some(Alarm::Dying(self.watch.last_words()));
        }
        let memory = memory_stats::memory_stats().map_or(0, |stats| stats.physical_mem);
        self.most_memory = self.most_memory.max(memory);
        let limits = self.limits;
        if let Some(stopped) = self.stopped {
            let far_past = memory > limits.memory_bytes().saturating_add(GRACE_BYTES);
            let is_stuck = far_past || stopped.elapsed() > GRACE;
            return is_stuck.then(|| Alarm::Stuck(self.watch.last_words()));
        }
        if memory > limits.memory_bytes() {
            self.watch.stop(FailureKind::Memory, limits.out_of_memory());
        } else if limits.time.is_some_and(|limit| self.started.elapsed() > limit) {
            self.watch.stop(FailureKind::Timeout, limits.timed_out());
        } else {
            return None;
        }
        self.stopped = Some(Instant::now());
        None
    }
}
