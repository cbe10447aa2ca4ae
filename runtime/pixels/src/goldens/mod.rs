//! The golden store: what goldens may be called, where results wait, and which goldens are unused.
//!
//! Goldens are plain PNG, text and JSON files in `goldens/<suite>/`. A run leaves what it got
//! instead under `runs/`, and a [`Ledger`] of it.

mod ledger;

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

pub use ledger::{Ledger, Pending, Stamp};
use tickwright_core::Diagnostic;
use walkdir::WalkDir;

use crate::names::fault_in;

/// The extensions of images, texts and tables.
const EXTENSIONS: [&str; 3] = ["png", "txt", "json"];

/// Refuses a name that would leave the suite's folder, or that could not be checked out on every
/// system. A `/` makes a folder.
pub fn check_name(name: &str) -> Result<(), Diagnostic> {
    let leaves = name.starts_with('/') || name.split(['/', '\\']).any(|part| part == "..");
    let fault = match leaves {
        true => Some("it would leave the suite's folder of goldens".to_owned()),
        false => name.split('/').find_map(fault_in),
    };
    fault.map_or(Ok(()), |why| {
        Err(Diagnostic::new(format_args!("a golden cannot be called {name:?}: {why}")))
    })
}

/// The files that explain one failed comparison: `<name>.actual.png` and its like.
pub struct Evidence {
    /// What the suite got.
    pub actual: PathBuf,
    /// What it should have got.
    pub expected: PathBuf,
    /// Where they differ.
    pub diff: PathBuf,
}

impl Evidence {
    /// The paths for a comparison of this name and kind of file.
    pub fn new(folder: &Path, name: &str, extension: &str) -> Self {
        let path = |role, extension| folder.join(format!("{name}.{role}.{extension}"));
        // How two tables differ is told in words.
        let diff = path("diff", if extension == "json" { "json.txt" } else { extension });
        Self { actual: path("actual", extension), expected: path("expected", extension), diff }
    }

    /// Removes what an earlier run left, which would be taken for this run's.
    pub fn clear(&self) {
        for path in [&self.actual, &self.expected, &self.diff] {
            // Mostly there is nothing to remove, and a passing check must not need `runs/`.
            let _ = fs::remove_file(path);
        }
    }
}

/// A relative path with `/` between its parts, as stored formats have it.
pub fn portable(path: &Path) -> String {
    path.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
}

/// The goldens in the `store` folder that are not among the `used`, all as [`portable`] paths
/// within it. A file that no suite could have written is not a golden.
pub fn unused(store: &Path, used: &BTreeSet<String>) -> Vec<String> {
    let stored: BTreeSet<String> = WalkDir::new(store)
        .min_depth(2)
        .into_iter()
        .flatten()
        .filter(|entry| entry.file_type().is_file())
        .filter_map(|entry| entry.path().strip_prefix(store).ok().map(portable))
        .filter(|path| check_stored(path).is_ok())
        .collect();
    // Where letter case does not count, a file may have been found under another spelling.
    let respelt: BTreeSet<_> = used.difference(&stored).map(|path| path.to_lowercase()).collect();
    stored
        .difference(used)
        .filter(|path| !respelt.contains(&path.to_lowercase()))
        .cloned()
        .collect()
}

/// Refuses a path from a ledger that is not a golden's or a result's: a ledger may be a download.
fn check_stored(path: &str) -> Result<(), Diagnostic> {
    let is_inside =
        Path::new(path).components().all(|part| matches!(part, std::path::Component::Normal(_)));
    let extension = path.rsplit_once('.').map(|(_, extension)| extension);
    if is_inside && extension.is_some_and(|extension| EXTENSIONS.contains(&extension)) {
        return Ok(());
    }
    Err(Diagnostic::new(format_args!("{path:?} is not the path of a golden")))
}

/// Deletes a golden, and the folders within the `store` that this leaves empty.
pub fn delete(store: &Path, golden: &str) -> Result<(), Diagnostic> {
    check_stored(golden)?;
    let path = store.join(golden);
    fs::remove_file(&path).map_err(|cause| crate::cannot("delete", &path, cause))?;
    let folders = path.ancestors().skip(1).take_while(|folder| *folder != store);
    folders.map(fs::remove_dir).take_while(Result::is_ok).for_each(drop);
    Ok(())
}
