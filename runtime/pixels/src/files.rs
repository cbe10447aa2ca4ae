//! Reading and writing whole files, with errors that name the path and the cause.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;

use serde::Serialize;
use serde::de::DeserializeOwned;
use sha2::{Digest, Sha256};
use tickwright_core::Diagnostic;

/// More than the largest image takes with no compression at all.
const FILE_BYTES: u64 = 600 << 20;

/// Reads an image, golden or list of frames.
pub fn read_whole(path: &Path) -> Result<Vec<u8>, Diagnostic> {
    let read = || {
        let too_large = || io::Error::other(format!("the limit is {} MiB", FILE_BYTES >> 20));
        let file = File::open(path)?;
        let size = file.metadata()?.len();
        if size > FILE_BYTES {
            return Err(too_large());
        }
        let mut bytes = Vec::with_capacity(size as usize + 1);
        // A pipe states no size.
        let read = file.take(FILE_BYTES + 1).read_to_end(&mut bytes)?;
        if read as u64 > FILE_BYTES { Err(too_large()) } else { Ok(bytes) }
    };
    read().map_err(|cause| cannot("read", path, cause))
}

/// Reads UTF-8 text, less its byte order mark.
pub fn read_text(path: &Path) -> Result<String, Diagnostic> {
    let bytes = read_whole(path)?;
    refuse_pointer(&bytes, &format!("`{}`", path.display()))?;
    let text = str::from_utf8(&bytes).map_err(|_| cannot("read", path, "it is not UTF-8 text"))?;
    Ok(text.strip_prefix('\u{feff}').unwrap_or(text).to_owned())
}

/// Reads a JSON file.
pub fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T, Diagnostic> {
    serde_json::from_str(&read_text(path)?).map_err(|cause| cannot("read", path, cause))
}

/// Writes a JSON file, indented.
pub fn write_json(path: &Path, value: &impl Serialize) -> Result<(), Diagnostic> {
    let text = serde_json::to_string_pretty(value).map_err(|cause| cannot("write", path, cause))?;
    write_whole(path, (text + "\n").as_bytes())
}

/// A file's SHA-256 in hex, in constant memory.
pub fn sha256_of(path: &Path) -> Result<String, Diagnostic> {
    let digest = || {
        let (mut file, mut digest) = (File::open(path)?, Sha256::new());
        let mut buffer = vec![0; 1 << 16];
        loop {
            match file.read(&mut buffer)? {
                0 => return io::Result::Ok(hex::encode(digest.finalize())),
                length => digest.update(&buffer[..length]),
            }
        }
    };
    digest().map_err(|cause| cannot("read", path, cause))
}

/// Refuses the stand-in that Git LFS checks out for a file that it has not fetched.
pub fn refuse_lfs_pointer(path: &Path) -> Result<(), Diagnostic> {
    let mut start = Vec::new();
    // A file that cannot be read is no pointer.
    let _ = File::open(path).and_then(|file| file.take(64).read_to_end(&mut start));
    refuse_pointer(&start, &format!("`{}`", path.display()))
}

pub(crate) fn refuse_pointer(bytes: &[u8], name: &str) -> Result<(), Diagnostic> {
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    if !bytes.starts_with(b"version https://git-lfs.github.com/spec/") {
        return Ok(());
    }
    Err(Diagnostic::new(format_args!("{name} is a Git LFS pointer, not the file itself"))
        .help("fetch the file with `git lfs pull`"))
}

/// Writes a file so that a reader sees the old contents or the new, never a part. Missing parent
/// folders are made.
pub fn write_whole(path: &Path, bytes: &[u8]) -> Result<(), Diagnostic> {
    replace(path, bytes).map_err(|cause| cannot("write", path, cause))
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let old = fs::metadata(path).ok();
    // A rename would put an ordinary file in the place of a device, a pipe or a link.
    let path = match &old {
        Some(old) if !old.is_file() => return fs::write(path, bytes),
        Some(_) => &fs::canonicalize(path)?,
        None => path,
    };
    let folder = path.parent().unwrap_or(Path::new(""));
    fs::create_dir_all(folder)?;
    // `make_in`, because `tempfile`'s own files are readable by their owner alone.
    let mut draft = tempfile::Builder::new().make_in(folder, |draft| File::create_new(draft))?;
    draft.as_file_mut().write_all(bytes)?;
    if let Some(old) = old {
        draft.as_file().set_permissions(old.permissions())?;
    }
    draft.persist(path)?;
    Ok(())
}

/// The error for a file operation: "cannot read `a.png`: permission denied".
pub fn cannot(verb: &str, path: &Path, cause: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::new(format_args!("cannot {verb} `{}`: {cause}", path.display()))
}
