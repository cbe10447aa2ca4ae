//! What the last run found out about the goldens, kept for `goldens accept` and `goldens prune`.

use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use tickwright_core::Diagnostic;
use walkdir::WalkDir;

use super::check_stored;
use crate::{cannot, load_image, read_json, read_whole, sha256_of, small_png, write_json};

const VERSION: u32 = 1;
const SUFFIX: &str = ".ledger.json";

/// One run's record. It lies in `runs/`, and travels with that folder.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Ledger {
    /// The results that could replace goldens.
    pub pending: Vec<Pending>,
    /// Why the run does not show which goldens are unused, if it does not.
    pub doubt: Option<String>,
    /// The goldens that no suite used, within `goldens/`.
    pub orphans: Vec<String>,
    /// If there are orphans, the files that the run depended on.
    pub inputs: Vec<Stamp>,
}

/// What a suite got instead of a golden.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pending {
    /// The golden's path within `goldens/`.
    pub golden: String,
    /// The result's path from the ledger's folder.
    pub actual: String,
    /// The result's digest, since a later run may put another in its place.
    pub sha256: String,
}

/// A file as it was during a run.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Stamp {
    /// Its path from the project's root.
    pub path: String,
    /// Its digest, if it could be read.
    pub sha256: Option<String>,
}

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    version: u32,
    #[serde(flatten)]
    contents: T,
}

impl Ledger {
    /// Takes the place of earlier runs' ledgers. The shards of one run each keep their own.
    pub fn save(&self, runs: &Path, shard: Option<(usize, usize)>) -> Result<(), Diagnostic> {
        let tail = shard.map(|(_, count)| format!("-of-{count}{SUFFIX}"));
        for older in Self::find(runs, 1) {
            if !tail.as_ref().is_some_and(|tail| older.to_string_lossy().ends_with(tail)) {
                // Another run may have removed it already.
                let _ = fs::remove_file(older);
            }
        }
        let name = match shard {
            Some((index, count)) => format!("goldens-{index}-of-{count}{SUFFIX}"),
            None => format!("goldens{SUFFIX}"),
        };
        write_json(&runs.join(name), &Versioned { version: VERSION, contents: self })
    }

    /// The ledgers in a folder, down to this depth.
    pub fn find(folder: &Path, depth: usize) -> Vec<PathBuf> {
        let entries = WalkDir::new(folder).max_depth(depth).into_iter().flatten();
        let mut found: Vec<_> = entries
            .filter(|entry| {
                let name = entry.file_name().to_string_lossy();
                name.starts_with("goldens") && name.ends_with(SUFFIX)
            })
            .map(walkdir::DirEntry::into_path)
            .collect();
        found.sort();
        found
    }

    /// Reads a ledger.
    pub fn load(path: &Path) -> Result<Self, Diagnostic> {
        let Versioned { version, contents } = read_json::<Versioned<serde_json::Value>>(path)?;
        if version != VERSION {
            let why = format!("its format has version {version}, and this program reads {VERSION}");
            return Err(cannot("read", path, why));
        }
        serde_json::from_value(contents).map_err(|cause| cannot("read", path, cause))
    }
}

impl Pending {
    /// Refuses a result that is gone or changed, or paths that lead anywhere else.
    pub fn check(&self, runs: &Path) -> Result<(), Diagnostic> {
        check_stored(&self.golden)?;
        check_stored(&self.actual)?;
        let path = runs.join(&self.actual);
        if sha256_of(&path)? == self.sha256 {
            return Ok(());
        }
        Err(cannot("accept", &path, "it has changed since the run").help("run the suites again"))
    }

    /// What the golden becomes. A result was saved in a hurry; a golden is kept, so it is packed.
    pub fn contents(&self, runs: &Path) -> Result<Vec<u8>, Diagnostic> {
        let path = runs.join(&self.actual);
        match self.golden.ends_with(".png") {
            true => Ok(small_png(&load_image(&path)?)),
            false => read_whole(&path),
        }
    }
}

impl Stamp {
    /// A file within the project, as it is now.
    pub fn of(root: &Path, path: String) -> Self {
        Self { sha256: sha256_of(&root.join(&path)).ok(), path }
    }
}
