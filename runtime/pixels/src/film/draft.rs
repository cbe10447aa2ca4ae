//! Replacing a recording's folder all at once, and only if everything in it is the recording's own.
//!
//! A recording is made in a hidden folder beside its place, under a lock that ends with the
//! process. An interrupted one leaves the hidden folder, which the next removes.

use std::collections::BTreeSet;
use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use tickwright_core::Diagnostic;
use walkdir::WalkDir;

use super::VERSION;
use crate::goldens::portable;
use crate::{cannot, read_json, write_json};

const LISTING: &str = "files.json";

/// A recording that is not in its place yet. Dropping it leaves the previous one as it was.
pub struct Draft {
    place: PathBuf,
    folder: PathBuf,
    files: BTreeSet<String>,
    _lock: File,
}

#[derive(Serialize, Deserialize)]
struct Listing {
    version: u32,
    files: BTreeSet<String>,
}

impl Draft {
    /// Starts a recording that will be the folder `place`.
    pub fn start(place: &Path) -> Result<Self, Diagnostic> {
        let lock = lock(place)?;
        let (folder, old) = (beside(place, "draft"), beside(place, "old"));
        let prepare = || {
            // A run that was killed between the two renames of `swap` left it so.
            if old.exists() && !place.exists() {
                fs::rename(&old, place)?;
            }
            remove_if_there(&old)?;
            remove_if_there(&folder)?;
            fs::create_dir(&folder)
        };
        prepare().map_err(|cause| cannot("make", &folder, cause))?;
        let files = BTreeSet::from([LISTING.to_owned()]);
        let draft = Self { place: place.to_owned(), folder, files, _lock: lock };
        refuse_strangers(place).map(|()| draft)
    }

    /// Where the draft is being made.
    pub(super) fn folder(&self) -> &Path {
        &self.folder
    }

    /// Lists a file as the recording's own, and says where to write it.
    pub(super) fn claim(&mut self, file: &str) -> Result<PathBuf, Diagnostic> {
        let path = self.folder.join(file);
        let parent = path.parent().unwrap_or(&self.folder);
        fs::create_dir_all(parent).map_err(|cause| cannot("make", parent, cause))?;
        self.files.insert(file.to_owned());
        Ok(path)
    }

    /// Adds a JSON file.
    pub fn add_json(&mut self, file: &str, value: &impl Serialize) -> Result<(), Diagnostic> {
        write_json(&self.claim(file)?, value)
    }

    /// Puts the recording in its place.
    pub fn commit(mut self) -> Result<(), Diagnostic> {
        let listing = Listing { version: VERSION, files: std::mem::take(&mut self.files) };
        write_json(&self.folder.join(LISTING), &listing)?;
        // Somebody may have saved a file there while the filming went on.
        refuse_strangers(&self.place)?;
        self.swap().map_err(|cause| cannot("replace", &self.place, cause))
    }

    fn swap(&self) -> io::Result<()> {
        if !self.place.exists() {
            return fs::rename(&self.folder, &self.place);
        }
        #[cfg(any(target_os = "linux", target_os = "macos"))]
        {
            use rustix::fs::{CWD, RenameFlags, renameat_with};
            // One step, where the file system has it. Dropping the draft removes the old files.
            if renameat_with(CWD, &self.folder, CWD, &self.place, RenameFlags::EXCHANGE).is_ok() {
                return Ok(());
            }
        }
        let old = beside(&self.place, "old");
        fs::rename(&self.place, &old)?;
        fs::rename(&self.folder, &self.place)
            .or_else(|cause| fs::rename(&old, &self.place).and(Err(cause)))?;
        fs::remove_dir_all(old)
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        // If this fails, the next recording removes it.
        let _ = remove_if_there(&self.folder);
    }
}

fn beside(place: &Path, role: &str) -> PathBuf {
    place.with_file_name(format!(".{}.{role}", place.file_name().unwrap_or_default().display()))
}

fn remove_if_there(folder: &Path) -> io::Result<()> {
    if folder.exists() { fs::remove_dir_all(folder) } else { Ok(()) }
}

fn lock(place: &Path) -> Result<File, Diagnostic> {
    let path = beside(place, "lock");
    let made = path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| File::create(&path));
    let file = made.map_err(|cause| cannot("write", &path, cause))?;
    match file.try_lock() {
        Ok(()) => Ok(file),
        Err(TryLockError::Error(cause)) => Err(cannot("lock", &path, cause)),
        Err(TryLockError::WouldBlock) => {
            Err(cannot("record into", place, "another recording is being made there")
                .help("wait for it to end"))
        }
    }
}

fn refuse_strangers(place: &Path) -> Result<(), Diagnostic> {
    match fs::symlink_metadata(place) {
        Err(_) => return Ok(()),
        Ok(found) if found.is_dir() => {}
        Ok(_) => return Err(cannot("record into", place, "it is not a plain folder")),
    }
    // With no listing that can be read, every file is a stranger's.
    let listing = read_json::<Listing>(&place.join(LISTING)).ok();
    let owned = listing.filter(|it| it.version == VERSION).map(|it| it.files).unwrap_or_default();
    for entry in WalkDir::new(place).sort_by_file_name() {
        let entry = entry.map_err(|cause| cannot("read", place, cause))?;
        let name = entry.path().strip_prefix(place).map(portable).unwrap_or_default();
        if !entry.file_type().is_dir() && !owned.contains(&name) {
            let why = format!("`{}` is not part of a recording", entry.path().display());
            return Err(cannot("record into", place, why).help("move that file away, or delete it"));
        }
    }
    Ok(())
}
