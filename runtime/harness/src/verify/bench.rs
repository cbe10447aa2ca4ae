//! Runs suites under audit, and keeps their trails and findings in a temporary folder.

use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::time::SystemTime;

use tempfile::TempDir;
use tickwright_core::Diagnostic;
use tickwright_core::event::FailureKind;
use tickwright_pixels::{cannot, read_json};
use tickwright_script::audit::{Audit, End, Finding};

use super::Way;
use crate::pool::{Job, Observer, Pool, lock};
use crate::report::{Counts, Progress, SuiteResult};
use crate::suites::Plan;

pub struct Bench<'a> {
    pub plan: &'a Plan,
    pub progress: Mutex<Progress>,
    host: &'static str,
    scratch: TempDir,
    folders: AtomicUsize,
    /// When the program was built, as of the start.
    built: Option<SystemTime>,
}

/// One run to make.
#[derive(Clone, Copy, Default)]
pub struct Order<'a> {
    /// The suite, as an index of the plan's jobs.
    pub job: usize,
    /// Without one, it is a plain run.
    pub way: Option<&'a Way>,
    pub records: bool,
    pub stop_at: Option<u64>,
    pub close_from: Option<u64>,
}

/// One run that has been made.
pub struct Ran {
    pub result: SuiteResult,
    pub finding: Finding,
    /// Where its files are.
    pub folder: PathBuf,
}

impl<'a> Bench<'a> {
    /// For about this many runs.
    pub fn new(plan: &'a Plan, runs: usize, host: &'static str) -> Result<Self, Diagnostic> {
        let scratch = TempDir::with_prefix("tickwright-verify-");
        let scratch =
            scratch.map_err(|it| cannot("make a folder in", &std::env::temp_dir(), it))?;
        let progress = Mutex::new(Progress::new(runs));
        Ok(Self {
            plan,
            progress,
            host,
            scratch,
            folders: AtomicUsize::new(0),
            built: built(&plan.pool.program),
        })
    }

    /// Makes runs that are all in one way and each of another suite, since a suite may write
    /// files. They get new processes. After Ctrl-C, some are missing.
    pub fn run_all(&self, orders: &[Order<'_>]) -> Result<Vec<Option<Ran>>, Diagnostic> {
        self.run(orders, true)
    }

    /// Makes a run that the count of progress does not know of.
    pub fn run_extra(&self, order: Order<'_>) -> Result<Option<Ran>, Diagnostic> {
        Ok(self.run(&[order], false)?.pop().flatten())
    }

    fn run(&self, orders: &[Order<'_>], counts: bool) -> Result<Vec<Option<Ran>>, Diagnostic> {
        let way = orders.first().and_then(|order| order.way);
        let program = way.and_then(Way::program).unwrap_or_else(|| self.plan.pool.program.clone());
        let jobs: Vec<Job> = orders.iter().map(|order| self.job(order)).collect();
        let results = Mutex::new(vec![None; jobs.len()]);
        let title = way.map_or("plainly".to_owned(), Way::title);
        let desk = Desk { progress: counts.then_some(&self.progress), jobs: &jobs, title, results };
        let pool = Pool { program, ..self.plan.pool };
        pool.run(&jobs, &Vec::from_iter(0..jobs.len()), &desk)?;
        if built(&self.plan.pool.program) != self.built {
            let error = Diagnostic::new(
                "the program was rebuilt meanwhile, so its runs cannot be compared",
            );
            return Err(error.help("run the command again"));
        }
        let results = std::mem::take(&mut *lock(&desk.results));
        let read = |(job, result): (Job, Option<_>)| {
            let folder = job.settings.audit.unwrap_or_default().folder;
            result.map(|result| Ran::read(result, folder, way, &pool.program)).transpose()
        };
        jobs.into_iter().zip(results).map(read).collect()
    }

    fn job(&self, order: &Order<'_>) -> Job {
        let mut job = self.plan.jobs[order.job].clone();
        let folder = self.scratch.path().join(self.folders.fetch_add(1, SeqCst).to_string());
        // Only the first run's failures are reported, so only its pictures are kept.
        if !order.records || order.close_from.is_some() {
            job.settings.runs_folder = Some(folder.join("runs"));
        }
        let closely = if order.close_from.is_some() { "-close" } else { "" };
        let mut audit = Audit {
            version: Audit::VERSION,
            host: self.host.to_owned(),
            trail: self.scratch.path().join(format!("trail-{}{closely}", order.job)),
            records: order.records,
            folder,
            stop_at: order.stop_at,
            close_from: order.close_from,
            restore_every: None,
            skews_clock: order.way.is_some(),
        };
        match order.way {
            Some(Way::Threads(threads)) => job.settings.threads = *threads,
            Some(Way::Snapshots(every)) => audit.restore_every = Some(*every),
            Some(Way::Variant(name)) => job.settings.variant = Some((*name).to_owned()),
            Some(Way::Again | Way::Against(_)) | None => {}
        }
        job.settings.audit = Some(audit);
        job
    }
}

fn built(program: &Path) -> Option<SystemTime> {
    program.metadata().ok()?.modified().ok()
}

impl Ran {
    fn read(
        result: SuiteResult,
        folder: PathBuf,
        way: Option<&Way>,
        program: &Path,
    ) -> Result<Self, Diagnostic> {
        let mut finding: Finding = read_json(&folder.join(Audit::FINDING)).unwrap_or_default();
        // A process can still hang or die as its scripts are closed.
        let is_fatal = |kind| !matches!(kind, FailureKind::Check | FailureKind::Error);
        if matches!(finding.end, End::Whole)
            && result.failures.iter().any(|it| is_fatal(it.failure.kind))
        {
            finding.end = End::Broken;
        }
        match (&finding.end, way) {
            (End::Refused(why), Some(Way::Against(path))) => Err(cannot("compare with", path, why)),
            (End::Refused(why), _) => Err(cannot("verify with", program, why)),
            (_, Some(Way::Against(path))) if !folder.exists() => {
                Err(cannot("compare with", path, "it did not answer as a build of this host would"))
            }
            _ => Ok(Self { result, finding, folder }),
        }
    }
}

/// Where the results of one way arrive.
struct Desk<'a> {
    progress: Option<&'a Mutex<Progress>>,
    jobs: &'a [Job],
    title: String,
    results: Mutex<Vec<Option<SuiteResult>>>,
}

impl Observer for Desk<'_> {
    fn started(&self, job: usize) {
        if let Some(progress) = self.progress {
            lock(progress).start(job, &format!("{} {}", self.jobs[job].shown, self.title));
        }
    }

    fn finished(&self, job: usize, result: SuiteResult) {
        if let Some(progress) = self.progress {
            lock(progress).finish(job, Counts::NONE);
        }
        lock(&self.results)[job] = Some(result);
    }
}
