//! A shot that carries all that it needs: the scene of a reference test.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};
use std::rc::Rc;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Deserialize;
use tickwright_core::{Diagnostic, Event, Image, Value};
use tickwright_pixels::write_whole;

use crate::{Language, Outcome, Project, Session, Settings, Stop};

/// The arguments of the `shot` command, and the files that it read.
#[derive(Default, Deserialize)]
pub struct Recipe {
    /// The format's.
    pub version: u32,
    /// `--seed`.
    #[serde(default)]
    pub seed: u64,
    /// `--setup`, as paths among the files.
    #[serde(default)]
    pub setup: Vec<String>,
    /// `-e`.
    #[serde(default)]
    pub code: Vec<String>,
    /// `--lang`.
    pub lang: Option<Language>,
    /// `--ticks`.
    pub ticks: Option<u32>,
    /// The options of `shot`.
    #[serde(default)]
    pub options: Value,
    /// Scripts, by their paths in the project.
    #[serde(default)]
    pub scripts: BTreeMap<String, String>,
    /// Other files, in base64.
    #[serde(default)]
    pub data: BTreeMap<String, String>,
}

impl Recipe {
    /// The version that this program reads and writes.
    pub const VERSION: u32 = 1;

    fn follow(&self, session: &Session) -> Outcome<Value> {
        let files = self.setup.iter().map(|path| session.project().root().join(path));
        session.set_up(files, &self.code, self.lang, self.ticks)?;
        session.call("shot", vec![self.options.clone()])
    }

    /// Takes the picture in a new session and an empty project, so that nothing else can matter.
    pub(crate) fn shoot(&self, outer: &Session) -> Outcome<Rc<Image>> {
        if self.version != Self::VERSION {
            let (found, known) = (self.version, Self::VERSION);
            return Err(Stop::error(format_args!(
                "this recipe has version {found}, and this program reads {known}"
            )));
        }
        let root = tempfile::tempdir()
            .map_err(|cause| Stop::error(format_args!("cannot make a folder: {cause}")))?;
        self.unpack(root.path())?;
        let failure = Rc::new(RefCell::new(None));
        let first_failure = Rc::clone(&failure);
        let sink = move |event| {
            if let Event::Failure(failure) = event {
                first_failure.borrow_mut().get_or_insert(failure.diagnostic);
            }
        };
        let Settings { threads, gpu, memory_bytes, .. } = *outer.settings();
        let settings =
            Settings { seed: self.seed, threads, gpu, memory_bytes, ..Settings::default() };
        let project = Project::at(root.path());
        let shown_root = project.show(root.path()) + "/";
        let shot = self.follow(&outer.apart(project, settings, Box::new(sink)));
        match failure.take().map_or(shot, |failure| Err(failure.into())) {
            Ok(shot) => Ok(shot.downcast().expect("`shot` gives an image")),
            Err(Stop::Error(error)) => Err(flatten(*error, &shown_root).into()),
            Err(stop) => Err(stop),
        }
    }

    fn unpack(&self, root: &Path) -> Result<(), Diagnostic> {
        for (path, text) in &self.scripts {
            write_whole(&within(root, path)?, text.as_bytes())?;
        }
        for (path, encoded) in &self.data {
            let bytes =
                BASE64_STANDARD.decode(encoded.split_ascii_whitespace().collect::<String>());
            let bytes = bytes
                .map_err(|cause| Diagnostic::new(format_args!("`{path}` is damaged: {cause}")))?;
            write_whole(&within(root, path)?, &bytes)?;
        }
        Ok(())
    }
}

fn within(root: &Path, path: &str) -> Result<PathBuf, Diagnostic> {
    if Path::new(path).components().all(|part| matches!(part, Component::Normal(_))) {
        return Ok(root.join(path));
    }
    Err(Diagnostic::new(format_args!("the recipe's file `{path}` would leave its folder")))
}

/// The unpacked files are about to go, so an error is shown at the call, with its place as a note.
fn flatten(error: Diagnostic, shown_root: &str) -> Diagnostic {
    let place = error.span().map(|span| format!("at {span} of the recipe"));
    let notes = place.iter().chain(&error.notes).map(|note| note.replace(shown_root, "")).collect();
    Diagnostic { notes, help: error.help, ..Diagnostic::new(error.message.replace(shown_root, "")) }
}
