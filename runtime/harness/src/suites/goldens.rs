//! What a whole run shows about the goldens: which were updated, shared or never used.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use tickwright_core::Diagnostic;
use tickwright_core::event::Golden;
use tickwright_pixels::goldens::{self, Ledger, Pending, Stamp, portable};
use tickwright_script::{Language, Project};

use super::discover::{DEFAULT_FOLDER, discover};
use crate::host::Host;
use crate::report::{Remark, Run, SuiteResult, text};

/// The remarks on a run's goldens.
pub fn remarks(run: &Run, host: &Host) -> Vec<Remark> {
    let mut remarks: Vec<_> = shared(run).into_values().map(Remark::error).collect();
    let updated = uses(&run.suites).filter(|(_, golden)| golden.updated);
    remarks.extend(
        listing("updated", "golden", updated.map(|(_, golden)| golden.path.clone()))
            .map(Remark::note),
    );
    for part in Part::all_of(run).iter().filter(|part| part.store().is_dir()) {
        let orphans = part.shortfall(run).map_or_else(|| part.orphans(), |_| Vec::new());
        let shown = orphans.iter().map(|orphan| part.project.show(&part.store().join(orphan)));
        let help = format!(
            "after a run in which all pass, `{} goldens prune` deletes orphans",
            host.command
        );
        remarks.extend(
            listing("no suite used", "orphaned golden", shown)
                .map(|list| Remark::note(list.help(help))),
        );
    }
    remarks
}

/// Leaves each project a ledger of the run, for `goldens accept` and `goldens prune`.
pub fn save_ledgers(run: &Run) -> Result<(), Diagnostic> {
    let shard = run.info.shard.map(|shard| (shard.index, shard.count));
    for part in Part::all_of(run) {
        let runs = part.project.root().join("runs");
        let has_goldens =
            part.store().is_dir() || uses(part.suites.iter().copied()).next().is_some();
        if has_goldens || !Ledger::find(&runs, 1).is_empty() {
            part.ledger(run, &runs)?.save(&runs, shard)?;
        }
    }
    Ok(())
}

/// The suites that a run with no arguments finds in a project, as paths from its root.
pub fn suites_of(root: &Path) -> BTreeSet<String> {
    let found = discover(&[root.join(DEFAULT_FOLDER)], &[]).unwrap_or_default();
    found.suites.iter().filter_map(|path| path.strip_prefix(root).ok().map(portable)).collect()
}

fn uses<'a>(
    suites: impl IntoIterator<Item = &'a SuiteResult>,
) -> impl Iterator<Item = (&'a SuiteResult, &'a Golden)> {
    suites.into_iter().flat_map(|suite| suite.goldens.iter().map(move |golden| (suite, golden)))
}

fn listing(verb: &str, noun: &str, paths: impl Iterator<Item = String>) -> Option<Diagnostic> {
    let paths: Vec<_> = paths.collect();
    let heading = Diagnostic::new(format_args!("{verb} {}", text::count(paths.len(), noun)));
    (!paths.is_empty()).then(|| heading.note(paths.join("\n")))
}

/// The goldens that two suites use, by their paths in lower case. One suite's own are refused
/// as it runs.
fn shared(run: &Run) -> BTreeMap<String, Diagnostic> {
    let (mut owners, mut shared) = (BTreeMap::new(), BTreeMap::new());
    for (suite, golden) in uses(&run.suites) {
        let file = golden.path.to_lowercase();
        let owner = *owners.entry(file.clone()).or_insert(&suite.path);
        if *owner != suite.path {
            let message =
                format!("`{owner}` and `{}` would share the golden `{}`", suite.path, golden.path);
            shared.insert(
                file,
                Diagnostic::new(message).help("rename one of the goldens, or one of the suites"),
            );
        }
    }
    shared
}

/// The part of a run that is in one project.
struct Part<'a> {
    project: Project,
    suites: Vec<&'a SuiteResult>,
    current_folder: PathBuf,
}

impl<'a> Part<'a> {
    fn all_of(run: &'a Run) -> Vec<Self> {
        let current_folder = Project::here().root().to_owned();
        let mut parts: Vec<Self> = Vec::new();
        for suite in &run.suites {
            let project = Project::of(suite.path.as_ref());
            match parts.iter_mut().rfind(|part| part.project == project) {
                Some(part) => part.suites.push(suite),
                None => parts.push(Self {
                    project,
                    suites: vec![suite],
                    current_folder: current_folder.clone(),
                }),
            }
        }
        parts
    }

    fn store(&self) -> PathBuf {
        self.project.root().join("goldens")
    }

    /// A path from a result, within a folder of the project.
    fn within(&self, folder: &Path, shown: &str) -> Option<String> {
        self.current_folder.join(shown).strip_prefix(folder).ok().map(portable)
    }

    fn scripts(&self, suites: impl Iterator<Item = &'a SuiteResult>) -> BTreeSet<String> {
        suites.filter_map(|suite| self.within(self.project.root(), &suite.path)).collect()
    }

    /// Why not all of the project ran, if it did not.
    fn shortfall(&self, run: &Run) -> Option<String> {
        if !run.is_whole() {
            return Some("it was filtered, sharded or cut short".to_owned());
        }
        let ran = self.scripts(self.suites.iter().copied());
        suites_of(self.project.root())
            .difference(&ran)
            .next()
            .map(|left| format!("it left out `{left}`"))
    }

    /// The goldens that were not used, less those of any script that did not pass from end to end.
    fn orphans(&self) -> Vec<String> {
        let store = self.store();
        let named =
            |suite: &&'a SuiteResult| suite.goldens.iter().map(|it| &it.path).chain(&suite.loaded);
        let used = self.suites.iter().flat_map(named).filter_map(|path| self.within(&store, path));
        let mut orphans = goldens::unused(&store, &used.collect());
        let is_open = |suite: &&SuiteResult| suite.counts().passed < suite.cases.len();
        let open = self.scripts(self.suites.iter().copied().filter(is_open));
        let finished = &self.scripts(self.suites.iter().copied()) - &open;
        let may_use = |script: String| {
            !finished.contains(&script) && self.project.root().join(script).exists()
        };
        orphans.retain(|orphan| !possible_owners(orphan).any(may_use));
        orphans
    }

    fn ledger(&self, run: &Run, runs: &Path) -> Result<Ledger, Diagnostic> {
        let (mut ledger, shared) = (Ledger::default(), shared(run));
        for (_, golden) in uses(self.suites.iter().copied()) {
            let actual = golden
                .actual
                .as_ref()
                .filter(|_| !shared.contains_key(&golden.path.to_lowercase()));
            if let Some(actual) = actual.and_then(|actual| self.within(runs, actual))
                && let Some(golden) = self.within(&self.store(), &golden.path)
            {
                let sha256 = tickwright_pixels::sha256_of(&runs.join(&actual))?;
                ledger.pending.push(Pending { golden, actual, sha256 });
            }
        }
        let counts = run.counts();
        ledger.doubt = self.shortfall(run).or_else(|| {
            (counts.passed < counts.total()).then(|| format!("it ended with {counts}"))
        });
        if ledger.doubt.is_none() {
            ledger.orphans = self.orphans();
        }
        if !ledger.orphans.is_empty() {
            let root = self.project.root();
            let read =
                self.suites.iter().flat_map(|suite| suite.loaded.iter().chain([&suite.path]));
            let read: BTreeSet<_> = read.filter_map(|path| self.within(root, path)).collect();
            ledger.inputs = read.into_iter().map(|path| Stamp::of(root, path)).collect();
        }
        Ok(ledger)
    }
}

/// The scripts that could use a golden, as paths from the project's root.
fn possible_owners(golden: &str) -> impl Iterator<Item = String> {
    let keys = golden.match_indices('/').map(|(end, _)| &golden[..end]);
    let stems =
        keys.flat_map(|key| ["suites/", "scenes/", ""].map(|folder| format!("{folder}{key}")));
    stems.flat_map(|stem| Language::ALL.map(|language| format!("{stem}.{language}")))
}
