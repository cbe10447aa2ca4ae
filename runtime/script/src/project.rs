//! Where a script's files are.

use std::io::Read;
use std::path::{Component, Path, PathBuf};

use tickwright_core::{Diagnostic, Source, limits};

/// The folder that holds `suites/`, `scenes/`, `goldens/` and `runs/`.
#[derive(Clone, Debug, PartialEq)]
pub struct Project {
    root: PathBuf,
    current_folder: PathBuf,
}

impl Project {
    /// The project whose root is the current folder.
    pub fn here() -> Self {
        let current_folder = std::env::current_dir().unwrap_or_default();
        Self { root: current_folder.clone(), current_folder }
    }

    /// The project of a script: the parent of the nearest `suites` or `scenes` folder above it,
    /// or else the current folder.
    pub fn of(script: &Path) -> Self {
        let here = Self::here();
        let script = here.absolute(script);
        match script_folder(&script).and_then(Path::parent) {
            Some(root) => Self { root: root.to_owned(), ..here },
            None => here,
        }
    }

    /// The project with this root.
    pub(crate) fn at(root: &Path) -> Self {
        let here = Self::here();
        Self { root: here.absolute(root), ..here }
    }

    /// The root folder, as an absolute path.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// What a suite's folders under `goldens/` and `runs/` are called: its path below `suites/`,
    /// without the extension.
    pub fn suite_key(&self, script: &Path) -> PathBuf {
        let script = self.absolute(script);
        let base = script_folder(&script).unwrap_or(&self.root);
        let name = Path::new(script.file_name().unwrap_or_default());
        script.strip_prefix(base).unwrap_or(name).with_extension("")
    }

    /// A path as the user would type it from the current folder.
    pub fn show(&self, path: &Path) -> String {
        self.seen_from(&self.current_folder, path)
    }

    /// A path from the root, which is the same wherever the command was typed.
    pub fn place_of(&self, path: &Path) -> String {
        self.seen_from(&self.root, path)
    }

    fn seen_from(&self, folder: &Path, path: &Path) -> String {
        let path = self.absolute(path);
        let shown = path.strip_prefix(folder).unwrap_or(&path);
        shown.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
    }

    fn absolute(&self, path: &Path) -> PathBuf {
        let mut clean = self.current_folder.clone();
        for part in path.components() {
            match part {
                Component::CurDir => {}
                Component::ParentDir if !clean.is_symlink() => drop(clean.pop()),
                other => clean.push(other),
            }
        }
        clean
    }

    /// Reads a script.
    pub fn read(&self, path: &Path) -> Result<Source, Diagnostic> {
        let shown = self.show(path);
        let mut bytes = Vec::with_capacity(8192);
        std::fs::File::open(path)
            .and_then(|file| file.take(limits::SCRIPT_BYTES as u64 + 1).read_to_end(&mut bytes))
            .map_err(|error| Diagnostic::new(format_args!("cannot read {shown}: {error}")))?;
        check_script_size(&shown, bytes.len())?;
        match String::from_utf8(bytes) {
            Ok(text) => Ok(Source::new(shown, text)),
            Err(error) => {
                let source = Source::new(&shown, String::from_utf8_lossy(error.as_bytes()));
                let at = source.text().find(char::REPLACEMENT_CHARACTER).unwrap_or(0);
                Err(Diagnostic::new(format_args!("{shown} is not UTF-8 text"))
                    .label(source.span(at..at + 1), "the first byte that is not")
                    .help("save the file as UTF-8"))
            }
        }
    }
}

pub(crate) fn check_script_size(name: &str, bytes: usize) -> Result<(), Diagnostic> {
    if bytes <= limits::SCRIPT_BYTES {
        return Ok(());
    }
    let limit = limits::SCRIPT_BYTES >> 20;
    Err(Diagnostic::new(format_args!("{name} is larger than the limit of {limit} MiB a script")))
}

fn script_folder(script: &Path) -> Option<&Path> {
    let holds_scripts = |folder: &&Path| folder.ends_with("suites") || folder.ends_with("scenes");
    script.ancestors().skip(1).find(holds_scripts)
}
