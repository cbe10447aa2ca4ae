//! What earlier runs found, for `--failed` and for starting the slowest suites first.
//!
//! Each project has one file. It holds only failures and slow suites, so that a quick green run
//! has nothing to write.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

const FILE: &str = "runs/history.json";
const VERSION: u32 = 1;
/// When a suite is quicker than this, it does not matter when it starts.
const SLOW_MILLIS: u64 = 20;

/// What is known of one suite.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    /// About how long it takes; zero if it is quick.
    pub millis: u64,
    /// The seeds with which it last failed.
    pub failed_seeds: BTreeSet<u64>,
    /// The modules that `--require` loaded when it failed.
    pub require: Vec<String>,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
struct Stored {
    version: u32,
    /// By path from the project's root.
    suites: BTreeMap<String, Entry>,
}

/// One project's history.
pub struct History {
    root: PathBuf,
    stored: Stored,
    is_changed: bool,
}

impl History {
    /// Reads it. A file that is missing, damaged or of another version is an empty history.
    pub fn load(root: &Path) -> Self {
        let bytes = std::fs::read(root.join(FILE)).unwrap_or_default();
        let stored =
            serde_json::from_slice(&bytes).ok().filter(|it: &Stored| it.version == VERSION);
        Self { root: root.to_owned(), stored: stored.unwrap_or_default(), is_changed: false }
    }

    /// What is known of the suite at this path from the root.
    pub fn get(&self, suite: &str) -> Option<&Entry> {
        self.stored.suites.get(suite)
    }

    /// The suites that failed and are still there.
    pub fn failed(&self) -> impl Iterator<Item = PathBuf> {
        let failed = self.stored.suites.iter().filter(|(_, it)| !it.failed_seeds.is_empty());
        failed.map(|(suite, _)| self.root.join(suite)).filter(|path| path.exists())
    }

    /// Changes what is known of a suite.
    pub fn update(&mut self, suite: &str, change: impl FnOnce(&mut Entry)) {
        let old = self.stored.suites.remove(suite).unwrap_or_default();
        let mut new = old.clone();
        change(&mut new);
        if new.failed_seeds.is_empty() {
            new.require.clear();
        }
        self.is_changed |= new != old;
        if new != Entry::default() {
            self.stored.suites.insert(suite.to_owned(), new);
        }
    }

    /// Writes it if it has changed. Suites can run in a folder that is read-only, so a failure is
    /// no error.
    pub fn save(mut self) {
        if self.is_changed {
            self.stored.version = VERSION;
            self.stored.suites.retain(|suite, _| self.root.join(suite).exists());
            let json = serde_json::to_vec_pretty(&self.stored).expect("it is plain data");
            let _ = tickwright_pixels::write_whole(&self.root.join(FILE), &json);
        }
    }
}

impl Entry {
    /// Takes a new time, unless it is much like the old one.
    pub fn took(&mut self, micros: u64) {
        let millis = micros / 1000;
        if millis.abs_diff(self.millis) > SLOW_MILLIS.max(self.millis / 4) {
            self.millis = if millis < SLOW_MILLIS { 0 } else { millis };
        }
    }
}
