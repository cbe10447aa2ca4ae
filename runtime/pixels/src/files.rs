//! Reading and writing whole files, with errors that name the path and the cause.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use tickwright_core::Diagnostic;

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
