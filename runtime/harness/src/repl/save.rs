//! `:save`. Each way of writing the world down is tried in a process of its own, and the first that
//! rebuilds the same state is kept: as it was typed if that works, or else as the bare calls.

use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use tickwright_core::event::Status;
use tickwright_core::{Diagnostic, State};
use tickwright_pixels::{cannot, write_whole};
use tickwright_script::{Language, Project, Settings, Stop};

use super::Repl;
use super::log::Typed;
use crate::pool::{Job, Observer, lock};
use crate::report::SuiteResult;
use crate::shell;

const PIN: &str = "the world comes out as it was saved";

#[derive(Clone, Copy, PartialEq)]
enum Manner {
    /// As typed, with `scene(name)` for the scenes that were loaded.
    Typed,
    /// As typed, with the text of every file that was loaded.
    Inlined,
    /// As the calls that reached the world.
    Calls,
}

struct Saving<'a> {
    repl: &'a Repl<'a>,
    path: PathBuf,
    language: Language,
    /// The check of the world's hash.
    pin: String,
}

pub fn save(repl: &Repl, name: &str, may_replace: bool) -> Result<(), Diagnostic> {
    let session = repl.prompt.session();
    let is_suite =
        Path::new(name).file_name().is_some_and(|it| it.as_encoded_bytes().starts_with(b"t_"));
    let path = destination(name, is_suite, repl.language, session.project());
    let language = Language::of_path(&path).filter(|_| !path.is_dir());
    let language =
        language.ok_or_else(|| cannot("save to", &path, "it is not a .lua or .rhai file"))?;
    let shown = session.project().show(&path);
    if !may_replace && path.symlink_metadata().is_ok() {
        let unasked = || {
            Diagnostic::new(format_args!("`{shown}` exists, so nothing was saved"))
                .help(format!("`:save! {name}` replaces it"))
        };
        if !repl.desk.console.borrow_mut().ask(&format!("replace {shown}?")).ok_or_else(unasked)? {
            repl.say("nothing was saved");
            return Ok(());
        }
    }

    let hash =
        repl.prompt.attempt(|| session.with_world(|world| Ok(State::of(world, None)?.hash())));
    let pin =
        format!("check_eq(\"{PIN}\", state_hash(), \"{}\")", hash.map_err(Stop::into_diagnostic)?);
    let saving = Saving { repl, path, language, pin: repl.prompt.as_statement(language, &pin) };
    let (text, verdict) = saving.best()?;
    let text = if is_suite { saving.pinned(&text) } else { text };
    write_whole(&saving.path, text.as_bytes())?;
    if verdict? == Manner::Calls {
        repl.say("what was typed does not rebuild this world by itself, so the file has the calls that it made");
    }
    let words: &[&str] = if is_suite { &[&shown] } else { &["repl", "--setup", &shown] };
    repl.say(format_args!(
        "saved {shown}; run it with `{}`",
        shell::extend(&repl.desk.command, words)
    ));
    Ok(())
}

/// A bare name goes where scenes or suites are kept.
fn destination(name: &str, is_suite: bool, language: Language, project: &Project) -> PathBuf {
    let path = Path::new(name);
    match (path.extension(), path.components().count()) {
        (Some(_), _) => path.to_owned(),
        _ if path.is_dir() => path.to_owned(),
        (None, 1) => project
            .root()
            .join(if is_suite { "suites" } else { "scenes" })
            .join(format!("{name}.{language}")),
        (None, _) => path.with_extension(language.extension()),
    }
}

impl Saving<'_> {
    /// The text to write, and its manner. If none rebuilds the world, the work is still not lost.
    fn best(&self) -> Result<(String, Result<Manner, Diagnostic>), Diagnostic> {
        let mut tried: Vec<String> = Vec::new();
        let mut last_fault = String::new();
        for manner in [Manner::Typed, Manner::Inlined, Manner::Calls] {
            let Some(text) = self.text(manner).filter(|text| !tried.contains(text)) else {
                continue;
            };
            match self.fault_in(&text)? {
                None => return Ok((text, Ok(manner))),
                Some(fault) => last_fault = fault,
            }
            tried.push(text);
        }
        let none = || {
            Diagnostic::new("cannot write this world as a script: too many calls were made")
                .help("`save_world(path)` keeps the world itself")
        };
        let shown = self.repl.prompt.session().project().show(&self.path);
        let unfaithful =
            Diagnostic::new(format_args!("saved {shown}, but it does not rebuild this world"))
                .note(last_fault)
                .help(format!(
                    "`{} verify` finds where a simulation is not deterministic",
                    self.repl.desk.command
                ));
        Ok((tried.into_iter().next().ok_or_else(none)?, Err(unfaithful)))
    }

    fn pinned(&self, text: &str) -> String {
        format!("{text}\n{}\n", self.pin)
    }

    fn text(&self, manner: Manner) -> Option<String> {
        let (prompt, language) = (&self.repl.prompt, self.language);
        let seed = prompt.session().settings().seed;
        let mut pieces = vec![match language {
            Language::Lua => format!("new_world {{ seed = {seed} }}"),
            Language::Rhai => format!("new_world(#{{ seed: {seed} }});"),
        }];
        if manner == Manner::Calls {
            pieces.push(prompt.transcribe(0..prompt.now(), language)?);
            return Some(pieces.join("\n") + "\n");
        }
        let mut parts = Vec::new();
        for entry in &self.repl.log.entries {
            parts.push(match &entry.typed {
                Some(typed) => self.statement(typed, manner),
                None => (language, prompt.transcribe(entry.moments.clone(), language)?),
            });
        }
        // Entries in the other language stay together, so that they still share their variables.
        for same in parts.chunk_by(|a, b| a.0 == b.0) {
            let code = same.iter().map(|(_, code)| code.as_str()).collect::<Vec<_>>().join("\n");
            pieces.push(match same[0].0 {
                other if other != language => prompt.as_statement(
                    language,
                    &format!("run({}, \"{other}\")", language.quote_code(&code)),
                ),
                _ => code,
            });
        }
        Some(pieces.join("\n") + "\n")
    }

    fn statement(&self, typed: &Typed, manner: Manner) -> (Language, String) {
        let prompt = &self.repl.prompt;
        let scenes = prompt.session().project().root().join("scenes");
        let scene = typed.file.as_ref().filter(|_| manner == Manner::Typed).and_then(|file| {
            let name =
                std::path::absolute(file).ok()?.strip_prefix(scenes).ok()?.with_extension("");
            Some(format!("scene({})", self.language.quote(&name.to_str()?.replace('\\', "/"))))
        });
        match scene {
            Some(call) => (self.language, prompt.as_statement(self.language, &call)),
            None => (typed.language, prompt.as_statement(typed.language, &typed.code)),
        }
    }

    /// Runs the text from where it is to be, and says what is wrong with it, if anything.
    fn fault_in(&self, text: &str) -> Result<Option<String>, Diagnostic> {
        let (desk, session) = (self.repl.desk, self.repl.prompt.session());
        let path =
            self.path.with_file_name(format!(".saving-{}.{}", std::process::id(), self.language));
        write_whole(&path, self.pinned(text).as_bytes())?;
        let own = session.settings();
        let settings = Settings {
            threads: own.threads,
            gpu: own.gpu,
            runs_folder: Some("repl/saving".into()),
            ..Settings::default()
        };
        let job = Job { path: path.clone(), shown: String::new(), settings, repeat: String::new() };
        let trial = Trial { result: Mutex::default(), is_interrupted: desk.interrupts.flag() };
        let ran = desk.pool.run(&[job], &[0], &trial);
        std::fs::remove_file(&path).map_err(|cause| cannot("remove", &path, cause))?;
        ran?;
        let result =
            lock(&trial.result).take().ok_or(Diagnostic::new("interrupted: nothing was saved"))?;
        let target = self.path.canonicalize().ok();
        Ok(if let Some(failed) = result.failures.first() {
            Some(format!("running it failed at: {}", failed.failure.diagnostic.message))
        } else if target.is_some()
            && result.loaded.iter().any(|it| Path::new(it).canonicalize().ok() == target)
        {
            Some("it loads the file that it replaces".to_owned())
        } else {
            let is_pinned =
                result.cases.iter().any(|it| it.name == PIN && it.status == Status::Passed);
            (!is_pinned).then(|| "it does not reach its end".to_owned())
        })
    }
}

struct Trial<'a> {
    result: Mutex<Option<SuiteResult>>,
    is_interrupted: &'a AtomicBool,
}

impl Observer for Trial<'_> {
    fn finished(&self, _: usize, result: SuiteResult) {
        *lock(&self.result) = Some(result);
    }

    fn wants(&self, _: usize) -> bool {
        !self.is_interrupted.load(SeqCst)
    }
}
