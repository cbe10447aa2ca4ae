//! Runs suites in lasting worker processes: the host, started again with a special argument.
//!
//! A simulation that panics, aborts or hangs costs one suite. A worker's watchdog stops a suite
//! that goes past a limit and says which line it was on; the parent's kill is the guarantee.

mod capture;
mod channel;
mod collect;
mod os;
mod process;
mod protocol;
mod watchdog;
mod worker;

use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use tickwright_core::Diagnostic;
use tickwright_core::event::FailureKind;
use tickwright_script::Settings;

pub use self::collect::Collector;
use self::process::{Heard, Process};
use self::protocol::{Message, Request};
pub use self::watchdog::{Alarm, Limits, Watchdog, end_process};
pub use self::worker::serve_if_asked;
use crate::exit;
use crate::report::SuiteResult;

/// How long past its time limit a worker may stay before it is killed.
const KILL_AFTER: Duration = Duration::from_secs(2);

/// One suite to run.
#[derive(Clone)]
pub struct Job {
    /// Its file.
    pub path: PathBuf,
    /// Its file, as reports show it.
    pub shown: String,
    /// How to run it.
    pub settings: Settings,
    /// The shell command that runs it again.
    pub repeat: String,
}

/// Follows a pool's work, from any of its threads. Jobs are named by their index.
pub trait Observer: Sync {
    /// A job has gone to a worker.
    fn started(&self, _job: usize) {}

    /// A job is over, however it ended.
    fn finished(&self, job: usize, result: SuiteResult);

    /// A job that is not wanted is not started, and is killed if it runs.
    fn wants(&self, _job: usize) -> bool {
        true
    }
}

/// How to run jobs.
pub struct Pool {
    /// The host's executable.
    pub program: PathBuf,
    /// How many suites run at once.
    pub workers: usize,
    /// What each may use.
    pub limits: Limits,
}

impl Pool {
    /// Runs the jobs with the indices in `order`, starting them in that order, until all are over
    /// or Ctrl-C is pressed. No worker is left when it returns. An error means that none can run.
    pub fn run(
        &self,
        jobs: &[Job],
        order: &[usize],
        observer: &dyn Observer,
    ) -> Result<(), Diagnostic> {
        let shift = Shift { pool: self, jobs, order, taken: AtomicUsize::new(0), observer };
        std::thread::scope(|scope| {
            let others = 1..self.workers.min(order.len());
            // With fewer threads than asked for, the work still gets done.
            let spawn = |_| std::thread::Builder::new().spawn_scoped(scope, || shift.work()).ok();
            let others: Vec<_> = others.map_while(spawn).collect();
            let join = |other: std::thread::ScopedJoinHandle<'_, _>| {
                other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            };
            shift.work().and(others.into_iter().try_for_each(join))
        })
    }
}

/// One call of [`Pool::run`].
struct Shift<'a> {
    pool: &'a Pool,
    jobs: &'a [Job],
    order: &'a [usize],
    taken: AtomicUsize,
    observer: &'a dyn Observer,
}

enum Ending {
    /// The worker waits for another job.
    Ready,
    /// The worker is exiting by itself.
    Retiring,
    Dead,
    /// The job is no longer wanted.
    Abandoned,
}

impl Shift<'_> {
    /// Feeds one worker at a time until no job is left.
    fn work(&self) -> Result<(), Diagnostic> {
        let mut worker = None;
        let mut running = self.start_next(&mut worker)?;
        while let Some(index) = running {
            let mut process = worker.take().expect("a running job has a worker");
            let mut collector = Collector::new(&self.jobs[index]);
            let ending = self.follow(index, &mut process, &mut collector)?;
            if let Ending::Ready = ending {
                // The next suite runs while this one is reported.
                worker = Some(process);
                running = self.start_next(&mut worker)?;
                let output = worker.as_mut().map(Process::output).unwrap_or_default();
                self.observer.finished(index, collector.finish(&output));
                continue;
            }
            if !matches!(ending, Ending::Abandoned) {
                self.observer.finished(index, collector.finish(&process.output()));
            }
            if let Ending::Retiring = ending {
                process.dismiss();
            }
            running = self.start_next(&mut worker)?;
        }
        worker.into_iter().for_each(Process::dismiss);
        Ok(())
    }

    fn wants(&self, index: usize) -> bool {
        !exit::is_interrupted() && self.observer.wants(index)
    }

    /// Hands the next job to the worker, starting one if there is none.
    fn start_next(&self, worker: &mut Option<Process>) -> Result<Option<usize>, Diagnostic> {
        let mut left = std::iter::from_fn(|| self.order.get(self.taken.fetch_add(1, SeqCst)));
        let Some(&index) = left.find(|&&index| self.wants(index)) else { return Ok(None) };
        let (job, program) = (&self.jobs[index], &self.pool.program);
        let cannot = |cause| tickwright_pixels::cannot("start a worker from", program, cause);
        let process = match worker {
            Some(process) => process,
            None => worker.insert(Process::spawn(program).map_err(cannot)?),
        };
        let request = Request {
            path: job.path.clone().into(),
            settings: job.settings.clone(),
            limits: self.pool.limits,
            last: self.taken.load(SeqCst) >= self.order.len(),
        };
        process.send(&request).map_err(cannot)?;
        self.observer.started(index);
        Ok(Some(index))
    }

    /// Listens to a worker until its job is over.
    fn follow(
        &self,
        index: usize,
        process: &mut Process,
        collector: &mut Collector,
    ) -> Result<Ending, Diagnostic> {
        let started = Instant::now();
        let limits = self.pool.limits;
        let is_overdue = |limit: Duration| started.elapsed().saturating_sub(KILL_AFTER) > limit;
        while self.wants(index) {
            match process.listen() {
                Heard::Message(Message::Refused(fault)) => return Err(fault),
                Heard::Message(Message::Event(event)) => collector.add(event),
                Heard::Message(Message::Overran(failure)) => collector.overran(*failure),
                Heard::Message(Message::Dying(failure)) => collector.dying(*failure),
                Heard::Message(Message::Done { micros, retiring }) => {
                    collector.done(micros);
                    return Ok(if retiring { Ending::Retiring } else { Ending::Ready });
                }
                Heard::Silence if limits.time.is_some_and(is_overdue) => {
                    process.kill();
                    collector.died(FailureKind::Timeout, limits.timed_out());
                    return Ok(Ending::Dead);
                }
                Heard::Silence => {}
                Heard::End => {
                    let cause = process.kill();
                    let crash = Diagnostic::new(format_args!("the simulation's process {cause}"));
                    collector.died(FailureKind::Crash, crash);
                    return Ok(Ending::Dead);
                }
            }
        }
        Ok(Ending::Abandoned)
    }
}

/// Locks data that stays sound if a holder panics.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
