//! `goldens accept` and `goldens prune`: act on what the last run found, without running again.

use std::collections::btree_map::{BTreeMap, Entry};
use std::path::{Path, PathBuf};

use tickwright_core::Diagnostic;
use tickwright_pixels::goldens::{self, Ledger, Pending, Stamp};
use tickwright_pixels::{cannot, write_whole};
use tickwright_script::Project;

use crate::exit::{Exit, Outcome};
use crate::host::Host;
use crate::local;
use crate::report::text;
use crate::suites::goldens::suites_of;

/// A download may wrap `runs/` in a folder for each job and another for each artifact.
const DOWNLOAD_DEPTH: usize = 4;

/// Adopt the last run's results as goldens, or delete the goldens that no suite uses
#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Action,
    /// The folder that holds suites/ and goldens/ [default: the current one]
    #[arg(long, value_name = "DIR", global = true)]
    project: Option<PathBuf>,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Make what the last run got the goldens, for those that were missing or differed
    Accept {
        /// Take the results from these runs/ folders instead, such as downloads from CI
        #[arg(value_name = "RUNS")]
        folders: Vec<PathBuf>,
        /// Accept only the goldens whose path holds this text, in any letter case
        #[arg(short = 'k', long, value_name = "TEXT")]
        filter: Option<String>,
    },
    /// Delete the goldens that no suite used, if the last run was complete and all of it passed
    Prune,
}

pub fn run(args: Args, host: Host) -> Outcome {
    let here = Project::here();
    let root = match args.project {
        Some(folder) if !folder.is_dir() => {
            return Err(cannot("use", &folder, "it is not a folder"));
        }
        Some(folder) => here.root().join(folder),
        // As for a script in the current folder, so that it works from within `suites/` too.
        None => Project::of(Path::new("script")).root().to_owned(),
    };
    let store = Store { goldens: root.join("goldens"), runs: root.join("runs"), root, here, host };
    match args.action {
        Action::Accept { folders, filter } => store.accept(&folders, filter.as_deref()),
        Action::Prune => store.prune(),
    }
}

struct Store {
    root: PathBuf,
    goldens: PathBuf,
    runs: PathBuf,
    here: Project,
    host: Host,
}

impl Store {
    fn ledgers_in(&self, folder: &Path, depth: usize) -> Result<Vec<PathBuf>, Diagnostic> {
        let found = Ledger::find(folder, depth);
        if !found.is_empty() {
            return Ok(found);
        }
        let message = format!("`{}` holds no record of a run with goldens", self.here.show(folder));
        Err(Diagnostic::new(message)
            .help(format!("run the suites first, with `{}`", self.host.command)))
    }

    fn accept(&self, folders: &[PathBuf], filter: Option<&str>) -> Outcome {
        let ledgers = match folders {
            [] => self.ledgers_in(&self.runs, 1)?,
            _ => {
                let each = folders.iter().map(|folder| self.ledgers_in(folder, DOWNLOAD_DEPTH));
                each.collect::<Result<Vec<_>, _>>()?.concat()
            }
        };
        // Every result is checked before any golden is touched.
        let results = gather(&ledgers, &filter.unwrap_or_default().to_lowercase())?;
        if let Some(filter) = filter.filter(|_| results.is_empty()) {
            return Err(Diagnostic::new(format_args!(
                "no golden that failed has `{filter}` in its path"
            )));
        }
        for (runs, pending) in results.values() {
            let path = self.goldens.join(&pending.golden);
            write_whole(&path, &pending.contents(runs)?)?;
            self.tell("accepted", &path);
        }
        local::print(&format!("{} accepted\n", text::count(results.len(), "golden")));
        Ok(Exit::Passed)
    }

    fn prune(&self) -> Outcome {
        let ledger = Ledger::load(&self.ledgers_in(&self.runs, 1)?[0])?;
        if let Some(doubt) = ledger.doubt.clone().or_else(|| self.change_since(&ledger)) {
            let message = format!("the last run does not show which goldens are unused: {doubt}");
            let command = &self.host.command;
            return Err(Diagnostic::new(message).note("nothing was deleted").help(format!(
                "prune after a run of `{command}` in which no case fails or is skipped"
            )));
        }
        let orphans: Vec<_> =
            ledger.orphans.iter().filter(|it| self.goldens.join(it).exists()).collect();
        for orphan in &orphans {
            goldens::delete(&self.goldens, orphan)?;
            self.tell("deleted", &self.goldens.join(orphan));
        }
        local::print(&format!("{} deleted\n", text::count(orphans.len(), "golden")));
        Ok(Exit::Passed)
    }

    /// What has changed that might have put an orphan back in use.
    fn change_since(&self, ledger: &Ledger) -> Option<String> {
        if ledger.orphans.is_empty() {
            return None;
        }
        let new =
            &suites_of(&self.root) - &ledger.inputs.iter().map(|it| it.path.clone()).collect();
        let changed =
            ledger.inputs.iter().find(|&stamp| Stamp::of(&self.root, stamp.path.clone()) != *stamp);
        let path = changed.map(|stamp| &stamp.path).or(new.first())?;
        Some(format!("`{path}` has changed since"))
    }

    fn tell(&self, verb: &str, path: &Path) {
        local::print(&format!("{verb} {}\n", text::line(&self.here.show(path))));
    }
}

/// One result for each golden that matches the filter, with the folder that it is in.
fn gather<'a>(
    ledgers: &'a [PathBuf],
    filter: &str,
) -> Result<BTreeMap<String, (&'a Path, Pending)>, Diagnostic> {
    let mut results = BTreeMap::new();
    for ledger in ledgers {
        let runs = ledger.parent().unwrap_or(ledger);
        for pending in Ledger::load(ledger)?.pending {
            let name = pending.golden.to_lowercase();
            if !name.contains(filter) {
                continue;
            }
            pending.check(runs)?;
            match results.entry(name) {
                Entry::Vacant(entry) => drop(entry.insert((runs, pending))),
                Entry::Occupied(entry) if entry.get().1.sha256 == pending.sha256 => {}
                Entry::Occupied(entry) => {
                    let (other_runs, other) = entry.get();
                    let [first, second] =
                        [other_runs.join(&other.actual), runs.join(&pending.actual)];
                    return Err(Diagnostic::new(format_args!(
                        "there are two different results for `{}`",
                        pending.golden
                    ))
                    .note(format!("{}\n{}", first.display(), second.display()))
                    .help("accept from one run with one seed"));
                }
            }
        }
    }
    Ok(results)
}
