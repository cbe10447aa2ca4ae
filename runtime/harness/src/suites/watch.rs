//! `--watch`: runs a suite again when a file that it loaded changes.
//!
//! It polls. That also works on network and container mounts, and for a module that a suite looked
//! for and that does not exist yet.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use super::discover::discover;
use super::{Plan, execute};
use crate::commands::test::Args;
use crate::exit::{self, Exit, Outcome};
use crate::host::Host;
use crate::report::draw::{self, CYAN, DIM, paint};
use crate::report::{Run, text};

const POLL: Duration = Duration::from_millis(100);
/// An editor saves in several steps, and a checkout writes many files.
const SETTLE: Duration = Duration::from_millis(30);

/// What a file looks like from outside; nothing if it is missing.
type Stamp = Option<(SystemTime, u64)>;

#[derive(Default)]
struct Watcher {
    /// The files that each suite's last run depends on.
    needs: BTreeMap<PathBuf, BTreeSet<PathBuf>>,
    /// Those files as they were then.
    stamps: BTreeMap<PathBuf, Stamp>,
    failing: BTreeSet<PathBuf>,
}

/// Runs the suites, then again as they change, until Ctrl-C.
pub fn watch(args: &Args, host: &Host) -> Outcome {
    let mut plan = Plan::new(args, host)?;
    plan.warn();
    let mut watcher = Watcher::default();
    let mut args = args.clone();
    // `--failed` picks only the first round. The other suites wait for their own file to change.
    if std::mem::take(&mut args.select.failed) {
        for suite in discover(&args.select.paths(), &args.select.patterns)?.suites {
            watcher.note(&suite, [suite.clone()], SystemTime::now());
        }
    }
    loop {
        let started = SystemTime::now();
        let files = plan.jobs.iter().map(|job| &job.path).chain([&host.program]);
        watcher.stamps.extend(files.map(|file| (file.clone(), stamp(file))));
        match execute(&plan, &args, host) {
            Ok((_, exit @ (Exit::Interrupted | Exit::ClosedPipe))) => return Ok(exit),
            Ok((run, _)) => watcher.learn(&plan, &run, host, started),
            // The host may be half built; its next change brings another round.
            Err(error) => {
                draw::print_error(&error);
                watcher.learn(&plan, &Run::default(), host, started);
            }
        }
        match watcher.wait(&args, host) {
            Some(next) => plan = next?,
            None => return Ok(Exit::Interrupted),
        }
    }
}

impl Watcher {
    fn learn(&mut self, plan: &Plan, run: &Run, host: &Host, started: SystemTime) {
        let results: BTreeMap<_, _> = run.suites.iter().map(|suite| (suite.index, suite)).collect();
        for job in &plan.jobs {
            self.needs.remove(&job.path);
            self.failing.remove(&job.path);
        }
        for (job, origin) in plan.jobs.iter().zip(&plan.origins) {
            self.note(&job.path, [job.path.clone(), host.program.clone()], started);
            let Some(result) = results.get(&origin.index) else { continue };
            for golden in result.goldens.iter().filter(|golden| golden.updated) {
                self.stamps.insert(golden.path.clone().into(), stamp(golden.path.as_ref()));
            }
            let goldens = result.goldens.iter().map(|golden| &golden.path);
            self.note(&job.path, result.loaded.iter().chain(goldens).map(PathBuf::from), started);
            // A file that a suite writes and reads back must not set off another round.
            for file in result.loaded.iter().map(PathBuf::from).filter(|it| !is_script(it)) {
                self.stamps.insert(file.clone(), stamp(&file));
            }
            if result.has_failed() {
                self.failing.insert(job.path.clone());
            }
        }
    }

    /// Notes that a suite read these files at some time after `started`.
    fn note(
        &mut self,
        suite: &Path,
        files: impl IntoIterator<Item = PathBuf>,
        started: SystemTime,
    ) {
        for file in files {
            // One that was saved while the suite ran is left to look changed.
            let as_read =
                || stamp(&file).filter(|(time, _)| !(started..SystemTime::now()).contains(time));
            self.stamps.entry(file.clone()).or_insert_with(as_read);
            self.needs.entry(suite.to_owned()).or_default().insert(file);
        }
    }

    /// The plan for the next round; nothing after Ctrl-C.
    fn wait(
        &mut self,
        args: &Args,
        host: &Host,
    ) -> Option<Result<Plan, tickwright_core::Diagnostic>> {
        self.failing.retain(|suite| suite.exists());
        let failing = match self.failing.len() {
            0 => String::new(),
            number => format!("{} failing. ", text::count(number, "suite")),
        };
        draw::print_aside(&(paint(DIM, failing + "Watching for changes; Ctrl-C stops.") + "\n"));
        while !exit::is_interrupted() {
            std::thread::sleep(POLL);
            let changed = self.changed();
            // A folder can be missing for a moment, in the middle of a checkout.
            let Ok(found) = discover(&args.select.paths(), &args.select.patterns) else { continue };
            let is_due =
                |suite: &Path| self.needs.get(suite).is_none_or(|it| !it.is_disjoint(&changed));
            let Some(first) = found.suites.iter().find(|suite| is_due(suite)) else { continue };
            let needed = self.needs.get(first).and_then(|it| it.intersection(&changed).next());
            let cause = text::line(&needed.unwrap_or(first).to_string_lossy()).into_owned();
            draw::print_aside(&format!("\n{} {cause}\n", paint(CYAN, "changed:")));
            let plan = Plan::of(found, args, host, &is_due);
            self.stamps.extend(changed.iter().map(|file| (file.clone(), stamp(file))));
            return Some(plan);
        }
        None
    }

    /// The files that differ from their stamps, once they have stopped changing.
    fn changed(&self) -> BTreeSet<PathBuf> {
        let look = || -> BTreeMap<_, _> {
            let now = self.stamps.keys().map(|file| (file, stamp(file)));
            now.filter(|(file, now)| self.stamps[*file] != *now).collect()
        };
        let mut changed = look();
        while !changed.is_empty() && !exit::is_interrupted() {
            std::thread::sleep(SETTLE);
            if std::mem::replace(&mut changed, look()) == changed {
                break;
            }
        }
        changed.into_keys().cloned().collect()
    }
}

fn is_script(file: &Path) -> bool {
    tickwright_script::Language::of_path(file).is_some()
}

fn stamp(file: &Path) -> Stamp {
    let metadata = file.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}
