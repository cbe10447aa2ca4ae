//! Runs a plan, and reports its suites in their own order whichever ends first.

use std::collections::btree_map::{BTreeMap, Entry};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Mutex, PoisonError};
use std::time::Instant;

use tickwright_core::Diagnostic;

use super::Plan;
use super::goldens::save_ledgers;
use super::history::History;
use super::recordings::close_unfinished;
use super::review::review;
use crate::commands::test::Args;
use crate::exit::{self, Exit};
use crate::host::Host;
use crate::pool::{Observer, lock};
use crate::report::{Ending, Progress, Remark, Reporter, Run, SuiteResult};

/// Runs the plan and makes every report.
pub fn execute(plan: &Plan, args: &Args, host: &Host) -> Result<(Run, Exit), Diagnostic> {
    let started = Instant::now();
    let transcripts =
        args.transcripts.as_deref().map(|it| transcript_files(plan, it)).transpose()?;
    let desk = Desk {
        plan,
        fail_fast: args.fail_fast,
        transcripts,
        wanted: AtomicUsize::new(plan.jobs.len()),
        state: Mutex::new(State {
            reporter: Reporter::start(&args.report, &plan.info),
            progress: Progress::new(plan.jobs.len()),
            reported: Vec::with_capacity(plan.jobs.len()),
            waiting: BTreeMap::new(),
            unwritten: None,
        }),
    };
    let trouble = desk.run().err();
    let (ending, State { reporter, reported, unwritten, .. }) = desk.close();
    if let Some(error) = trouble.as_ref().filter(|_| reported.is_empty()) {
        return Err(error.clone());
    }
    let micros = started.elapsed().as_micros() as u64;
    let mut run =
        Run { info: plan.info.clone(), suites: reported, remarks: Vec::new(), ending, micros };
    run.remarks = review(&run, host);
    run.remarks.extend(trouble.map(Remark::error));
    let kept = match plan.jobs.iter().find_map(|job| job.settings.record.as_ref()) {
        Some(filming) => close_unfinished(&run, filming),
        None => save_ledgers(&run),
    };
    // The verdict stands, even where `runs/` cannot be written.
    run.remarks.extend(kept.err().map(Remark::note));
    let exit = reporter.finish(&run)?;
    unwritten.map_or(Ok((run, exit)), Err)
}

/// Where results arrive.
struct Desk<'a> {
    plan: &'a Plan,
    fail_fast: bool,
    transcripts: Option<Vec<PathBuf>>,
    /// The jobs before this one are wanted.
    wanted: AtomicUsize,
    state: Mutex<State<'a>>,
}

struct State<'a> {
    reporter: Reporter<'a>,
    progress: Progress,
    reported: Vec<SuiteResult>,
    /// Results whose turn has not come.
    waiting: BTreeMap<usize, SuiteResult>,
    /// Why a transcript could not be written.
    unwritten: Option<Diagnostic>,
}

impl<'a> Desk<'a> {
    fn run(&self) -> Result<(), Diagnostic> {
        let work = || self.plan.pool.run(&self.plan.jobs, &self.plan.order, self);
        let result = Progress::refreshing(|| lock(&self.state).progress.refresh(), work);
        lock(&self.state).progress.hide();
        result
    }

    /// Reports what is left, notes the results for later runs, and says why the run ended.
    fn close(self) -> (Ending, State<'a>) {
        let (plan, wanted) = (self.plan, self.wanted.into_inner());
        let mut state = self.state.into_inner().unwrap_or_else(PoisonError::into_inner);
        let was_cut_short = state.reported.len() < wanted || wanted == 0;
        let mut jobs: Vec<usize> = (0..state.reported.len()).collect();
        // After Ctrl-C, some results still wait for an earlier suite that will never end.
        for (job, suite) in state.waiting.extract_if(..wanted, |_, _| true) {
            state.reporter.suite(&plan.info, &suite);
            state.reported.push(suite);
            jobs.push(job);
        }
        remember(plan, jobs.into_iter().zip(&state.reported));
        let ending = match state.reported.len() == plan.jobs.len() {
            true => Ending::Complete,
            false if was_cut_short || exit::is_interrupted() => Ending::Interrupted,
            false => Ending::FailFast,
        };
        (ending, state)
    }
}

impl Observer for Desk<'_> {
    fn started(&self, job: usize) {
        lock(&self.state).progress.start(job, &self.plan.jobs[job].shown);
    }

    fn finished(&self, job: usize, mut result: SuiteResult) {
        result.index = self.plan.origins[job].index;
        if self.fail_fast && result.has_failed() {
            self.wanted.fetch_min(job + 1, SeqCst);
        }
        let transcript = self.transcripts.as_ref().zip(result.transcript.take());
        let write = |(files, text): (&Vec<PathBuf>, String)| {
            tickwright_pixels::write_whole(&files[job], text.as_bytes()).err()
        };
        let unwritten = transcript.and_then(write);

        let state = &mut *lock(&self.state);
        state.unwritten = state.unwritten.take().or(unwritten);
        state.progress.finish(job, result.counts());
        state.waiting.insert(job, result);
        while self.wants(state.reported.len())
            && let Some(mut next) = state.waiting.remove(&state.reported.len())
        {
            state.progress.hide();
            state.reporter.suite(&self.plan.info, &next);
            if !state.reporter.has_files() {
                // A long sweep would otherwise hold a megabyte for each seed.
                next.output = String::new();
            }
            state.reported.push(next);
        }
        if state.reporter.is_unheard() && self.transcripts.is_none() {
            self.wanted.store(0, SeqCst);
        }
    }

    fn wants(&self, job: usize) -> bool {
        job < self.wanted.load(SeqCst)
    }
}

/// A file for each job, named alike in every checkout of a project.
fn transcript_files(plan: &Plan, folder: &Path) -> Result<Vec<PathBuf>, Diagnostic> {
    let mut owners = BTreeMap::new();
    let mut files = Vec::new();
    for (job, origin) in plan.jobs.iter().zip(&plan.origins) {
        let seed =
            if plan.info.sweep { format!(".seed-{}", job.settings.seed) } else { String::new() };
        let name = format!("{}{seed}.txt", job.path.file_name().unwrap_or_default().display());
        let file = folder.join(origin.key.with_file_name(name));
        match owners.entry(file.clone()) {
            Entry::Vacant(entry) => drop(entry.insert(&job.shown)),
            Entry::Occupied(other) => {
                let (first, second) = (other.get(), &job.shown);
                let message = format!("`{first}` and `{second}` would share a transcript");
                return Err(Diagnostic::new(message).help("give each project a run of its own"));
            }
        }
        files.push(file);
    }
    std::fs::create_dir_all(folder).map_err(|it| tickwright_pixels::cannot("make", folder, it))?;
    Ok(files)
}

fn remember<'a>(plan: &Plan, results: impl Iterator<Item = (usize, &'a SuiteResult)>) {
    let mut histories = BTreeMap::new();
    let mut previous = None;
    for (job, result) in results {
        let (origin, settings) = (&plan.origins[job], &plan.jobs[job].settings);
        let history = histories.entry(&origin.root).or_insert_with(|| History::load(&origin.root));
        let is_first_seed = previous.replace(&result.path) != Some(&result.path);
        history.update(&origin.file, |entry| {
            // Passing some of its cases says nothing of the others.
            if settings.filter.is_none()
                && settings.record.is_none()
                && settings.replay.is_none()
                && is_first_seed
            {
                entry.took(result.micros);
                entry.failed_seeds.clear();
            }
            if result.has_failed() {
                entry.failed_seeds.insert(result.seed);
                entry.require.clone_from(&settings.require);
            }
        });
    }
    histories.into_values().for_each(History::save);
}
