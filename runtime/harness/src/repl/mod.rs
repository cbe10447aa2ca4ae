//! The REPL: by itself, or inside a suite that `--debug` has stopped.

mod commands;
mod complete;
mod console;
pub mod debug;
mod editing;
mod help;
mod interrupts;
mod log;
mod picture;
mod play;
mod save;
mod values;

use std::cell::{Cell, RefCell};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use tickwright_core::event::FailureKind;
use tickwright_core::{Diagnostic, Event, Value};
use tickwright_script::{Language, Moment, Prompt, Resume, Runtime, Stop};

use self::console::{Console, Read};
use self::editing::Editing;
use self::interrupts::Interrupts;
use self::log::{Log, Typed};
pub use self::picture::Graphics;
use crate::host::Host;
use crate::local;
use crate::pool::{Limits, Pool};
use crate::reference::Reference;
use crate::report::draw::{self, DIM, paint};
use crate::report::text;

/// What lasts for as long as the process does.
pub struct Desk {
    runtime: Rc<Runtime>,
    reference: Rc<Reference>,
    console: RefCell<Console>,
    interrupts: Interrupts,
    graphics: Graphics,
    /// What the user types to start the host.
    command: String,
    /// Tries out what `:save` is about to write.
    pool: Pool,
    /// The last character that a script printed during this entry.
    printed: Rc<Cell<Option<char>>>,
}

/// One sitting at a prompt.
pub struct Repl<'a> {
    desk: &'a Desk,
    prompt: Rc<Prompt>,
    language: Language,
    log: Log,
    /// Where the script has stopped, under `--debug`.
    stop: Option<String>,
    /// Whether some entry or command has failed.
    pub has_failed: bool,
}

/// How a sitting ends.
#[derive(Clone, Copy, PartialEq)]
pub enum Leave {
    /// The input is used up.
    End,
    Quit,
    Reset,
    Resume(Resume),
}

impl Desk {
    pub fn new(host: Host, limits: Limits, graphics: Graphics) -> Result<Self, Diagnostic> {
        let (command, program) = (host.command.clone(), host.program.clone());
        let console = Console::open(host.registry.name)?;
        let interrupts = Interrupts::catch(limits, console.is_terminal())?;
        let runtime = host.into_runtime()?;
        Ok(Self {
            reference: Reference::of(&runtime).into(),
            runtime,
            console: console.into(),
            interrupts,
            graphics,
            command,
            pool: Pool { program, workers: 1, limits },
            printed: Rc::default(),
        })
    }

    pub fn runtime(&self) -> &Rc<Runtime> {
        &self.runtime
    }

    /// Whether a person is typing.
    pub fn is_terminal(&self) -> bool {
        self.console.borrow().is_terminal()
    }

    /// Prints a session's output and failures as they come.
    pub fn sink(&self) -> impl FnMut(Event) + use<> {
        let printed = Rc::clone(&self.printed);
        move |event| {
            if let Event::Output(text) = &event {
                printed.set(text.chars().last());
            }
            local::show(event);
        }
    }

    /// The prompt would overwrite a line that a script left open.
    fn end_line(&self) -> bool {
        let printed = self.printed.take();
        if printed.is_some_and(|last| last != '\n') && self.is_terminal() {
            local::print("\n");
        }
        printed.is_some()
    }
}

impl<'a> Repl<'a> {
    pub fn new(desk: &'a Desk, prompt: Rc<Prompt>, language: Language) -> Self {
        let log = Log::starting_at(prompt.now());
        Self { desk, prompt, language, log, stop: None, has_failed: false }
    }

    pub fn language(&self) -> Language {
        self.language
    }

    /// Reads and obeys entries.
    pub fn run(&mut self) -> Leave {
        loop {
            let editing = Editing {
                prompt: Rc::clone(&self.prompt),
                reference: Rc::clone(&self.desk.reference),
                language: self.language,
                is_stopped: self.stop.is_some(),
            };
            let read = self.desk.console.borrow_mut().read(&self.prompt_text(), editing);
            let outcome = match read {
                Ok(Read::Code(code)) => {
                    self.enter(code);
                    continue;
                }
                Ok(Read::Command(line)) => commands::obey(self, &line),
                Ok(Read::End) if self.desk.is_terminal() => return Leave::Quit,
                Ok(Read::End) => return Leave::End,
                Err(error) => Err(error),
            };
            match outcome {
                Ok(None) => {}
                Ok(Some(leave)) => return leave,
                Err(error) => self.fail(&error),
            }
        }
    }

    fn prompt_text(&self) -> String {
        let ticks = self.prompt.session().tick_count().filter(|&ticks| ticks > 0);
        let ticks = ticks.map(|ticks| format!("[{ticks}] ")).unwrap_or_default();
        format!("{ticks}{}{}> ", if self.stop.is_some() { "debug " } else { "" }, self.language)
    }

    fn fail(&mut self, error: &Diagnostic) {
        self.has_failed = true;
        draw::print_error(error);
    }

    /// Says what a command did. It is no result, so a pipe does not get it.
    fn say(&self, message: impl std::fmt::Display) {
        if self.desk.is_terminal() {
            draw::print_aside(&format!("{}\n", paint(DIM, text::block(&message.to_string()))));
        }
    }

    /// Runs something that Ctrl-C can stop.
    fn busy<T>(&self, run: impl FnOnce() -> T) -> T {
        self.desk.interrupts.during(self.prompt.session().watch(), run)
    }

    fn enter(&mut self, code: String) {
        let (language, start) = (self.language, self.prompt.now());
        let failures = self.prompt.session().failures();
        let outcome = self.busy(|| self.prompt.evaluate(language, &code));
        let is_quiet = !self.desk.end_line() && !self.prompt.changed(start..self.prompt.now());
        let mut is_a_look = false;
        if let Ok(values) = &outcome {
            let has_value = values.iter().any(|value| !matches!(value, Value::Nil));
            is_a_look = has_value && is_quiet && !self.calls_something_lasting(&code);
            if has_value || (is_quiet && values.len() == 1 && self.asks_for_a_value(&code)) {
                values.iter().for_each(|value| self.show_value(value));
            }
        }
        let typed = (!is_a_look).then_some(Typed { language, code, file: None });
        self.conclude(start, failures, typed, outcome.map(drop));
    }

    /// Runs a file as one entry.
    pub fn load(&mut self, path: &Path) -> Result<(), Diagnostic> {
        local::check_script(path)?;
        let language = Language::of_path(path).unwrap_or(self.language);
        let session = self.prompt.session();
        let source = session.project().read(path)?;
        let typed = Typed { language, code: source.text().into(), file: Some(PathBuf::from(path)) };
        let (start, failures) = (self.prompt.now(), session.failures());
        let outcome = self.busy(|| self.prompt.load(path, source, language));
        self.desk.end_line();
        self.conclude(start, failures, Some(typed), outcome.map(drop));
        Ok(())
    }

    /// Logs an entry that has run, and reports how it ended.
    fn conclude(
        &mut self,
        start: Moment,
        failures: usize,
        typed: Option<Typed>,
        ended: Result<(), Stop>,
    ) {
        let has_failed = ended.is_err() || self.prompt.session().failures() > failures;
        self.has_failed |= has_failed;
        self.prompt.forget_failures();
        let changed = self.log.add(&self.prompt, start, typed.filter(|_| !has_failed));
        let Err(stop) = ended else { return };
        let has_crashed = matches!(stop, Stop::Fatal(FailureKind::Crash, _));
        let mut error = stop.into_diagnostic();
        if has_crashed {
            // A panic leaves the world half changed.
            error = match self.rewind(self.prompt.now()) {
                Ok(()) => error.note("the world is put back as it was just before the panic"),
                Err(why) => error.note(format!("the world may be damaged: {why}")),
            };
        } else if changed {
            error = error.note("the world keeps what was done up to there; `:undo` takes it back");
        }
        draw::print_error(&error);
    }

    fn rewind(&mut self, target: Moment) -> Result<(), Diagnostic> {
        let outcome = self.busy(|| self.prompt.rewind(target));
        self.log.cut(&self.prompt);
        outcome.map_err(Stop::into_diagnostic)
    }
}
