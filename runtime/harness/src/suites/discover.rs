//! Finds suites under folders.

use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};

use glob::{MatchOptions, Pattern};
use tickwright_core::Diagnostic;
use tickwright_pixels::cannot;
use tickwright_script::Language;
use walkdir::{DirEntry, WalkDir};

/// Where suites are when no path is given.
pub const DEFAULT_FOLDER: &str = "suites";
/// How many near misses a message names.
const NAMED: usize = 10;

/// What a search found.
#[derive(Default)]
pub struct Found {
    /// Each suite once: in the order of the paths, and within a folder by name.
    pub suites: Vec<PathBuf>,
    /// Files that look meant as suites and are not.
    pub near_misses: Vec<PathBuf>,
}

/// Takes the files that are named outright, and searches the folders for files that match a
/// pattern, or with no pattern for `t_*.lua` and `t_*.rhai`. Finding nothing is not an error.
pub fn discover(paths: &[PathBuf], patterns: &[Pattern]) -> Result<Found, Diagnostic> {
    let mut found = Found::default();
    let mut has_links = false;
    for path in paths {
        if !path.metadata().map_err(|cause| not_there(path, cause))?.is_dir() {
            crate::local::check_script(path)?;
            found.suites.push(tidy(path));
            continue;
        }
        let walk = WalkDir::new(path)
            .follow_links(true)
            .sort_by(|a, b| a.path().as_os_str().cmp(b.path().as_os_str()));
        for entry in
            walk.into_iter().filter_entry(|entry| entry.depth() == 0 || !is_passed_over(entry))
        {
            let file = match entry {
                Ok(entry) => {
                    has_links |= entry.path_is_symlink();
                    if entry.file_type().is_dir() {
                        continue;
                    }
                    entry.into_path()
                }
                Err(error) if error.loop_ancestor().is_some() => continue,
                // A broken link may be a suite, which then fails for being unreadable.
                Err(error) => match error.path() {
                    Some(link) if link.is_symlink() && !link.exists() => link.to_owned(),
                    // A folder that cannot be searched might hold a suite that fails.
                    at => {
                        let cause = error.io_error().map_or(error.to_string(), ToString::to_string);
                        return Err(cannot("search", at.unwrap_or(path), cause));
                    }
                },
            };
            if is_suite(file.strip_prefix(path).unwrap_or(&file), &file, patterns) {
                found.suites.push(tidy(&file));
            } else if patterns.is_empty() && is_near_miss(&file) {
                found.near_misses.push(tidy(&file));
            }
        }
    }
    if paths.len() > 1 || has_links {
        let mut seen = BTreeSet::new();
        found.suites.retain(|path| seen.insert(identity(path)));
        found.near_misses.retain(|path| seen.insert(identity(path)));
    }
    Ok(found)
}

impl Found {
    /// A warning that names the near misses, if there are any.
    pub fn warning(&self) -> Option<Diagnostic> {
        let message = match self.near_misses.len() {
            0 => return None,
            1 => "this file is not run, for its name".to_owned(),
            many => format!("these {many} files are not run, for their names"),
        };
        Some(self.with_near_misses(Diagnostic::new(message), ""))
    }

    /// The error for having found no suite.
    pub fn nothing(&self, paths: &[PathBuf], patterns: &[Pattern]) -> Diagnostic {
        let places: Vec<_> = paths.iter().map(|path| format!("`{}`", path.display())).collect();
        let error = Diagnostic::new(format_args!("no suite found in {}", places.join(", ")));
        let patterns: Vec<_> = patterns.iter().map(|pattern| format!("`{pattern}`")).collect();
        match patterns.is_empty() {
            true => self.with_near_misses(error, "nearly one: "),
            false => error.help(format!("no .lua or .rhai file matches {}", patterns.join(" or "))),
        }
    }

    fn with_near_misses(&self, diagnostic: Diagnostic, prefix: &str) -> Diagnostic {
        let named = self.near_misses.iter().take(NAMED);
        named
            .fold(diagnostic, |all, path| all.note(format!("{prefix}{}", path.display())))
            .help("call a suite `t_NAME.lua` or `t_NAME.rhai`, or give `--pattern GLOB`")
    }
}

/// The same for two ways to reach a file. A link to a file is a suite of its own, since its name
/// picks its goldens.
pub fn identity(path: &Path) -> PathBuf {
    let folder = path.parent().filter(|it| !it.as_os_str().is_empty()).unwrap_or(Path::new("."));
    match (folder.canonicalize(), path.file_name()) {
        (Ok(folder), Some(name)) => folder.join(name),
        _ => path.to_owned(),
    }
}

fn tidy(path: &Path) -> PathBuf {
    path.components().filter(|part| *part != Component::CurDir).collect()
}

fn not_there(path: &Path, cause: std::io::Error) -> Diagnostic {
    if cause.kind() != std::io::ErrorKind::NotFound {
        return cannot("read", path, cause);
    }
    let folder = path.parent().unwrap_or(Path::new(""));
    let beside = Path::new(".").join(folder).read_dir().into_iter().flatten().flatten();
    let names = beside.map(|entry| entry.file_name().to_string_lossy().into_owned());
    let typed = path.file_name().unwrap_or_default().to_string_lossy();
    let error = Diagnostic::new(format_args!("there is no file or folder `{}`", path.display()));
    match tickwright_core::closest(&typed, names) {
        Some(name) => error.help(format!("did you mean `{}`?", folder.join(name).display())),
        None => error,
    }
}

/// Hidden files, and Cargo's build folder, which holds copies of suites once a crate is packaged.
fn is_passed_over(entry: &DirEntry) -> bool {
    let name = entry.file_name().as_encoded_bytes();
    name.starts_with(b".") || (name == b"target" && entry.path().join("CACHEDIR.TAG").exists())
}

/// A pattern with a `/` in it is for the path, from the searched folder or from the current one.
fn is_suite(inside: &Path, file: &Path, patterns: &[Pattern]) -> bool {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    let options = MatchOptions { require_literal_separator: true, ..MatchOptions::new() };
    let matches = |pattern: &Pattern| match pattern.as_str().contains('/') {
        true => [inside, &tidy(file)].iter().any(|path| pattern.matches_path_with(path, options)),
        false => pattern.matches(&name),
    };
    match patterns {
        [] => name.starts_with("t_") && (name.ends_with(".lua") || name.ends_with(".rhai")),
        _ => Language::of_path(file).is_some() && patterns.iter().any(matches),
    }
}

fn is_near_miss(file: &Path) -> bool {
    let name = file.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    // Windows hides the `.txt` that its editors add.
    let Some((stem, extension)) = name.trim_end_matches(".txt").rsplit_once('.') else {
        return false;
    };
    let is_helper = ["helper", "util", "support", "common"].iter().any(|it| stem.contains(it));
    let starts = ["t-", "test_", "test-", "tests_"].iter().any(|start| stem.starts_with(start));
    let ends = ["_test", "_tests", "_spec", ".test", ".spec"].iter().any(|end| stem.ends_with(end));
    match extension {
        "lua" | "rhai" => {
            stem.starts_with("t_") || ((starts || ends || stem == "test") && !is_helper)
        }
        "luau" | "lau" | "rahi" | "rhia" | "rai" => stem.starts_with("t_"),
        _ => false,
    }
}
