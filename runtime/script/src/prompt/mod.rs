//! Code typed an entry at a time: at a REPL, or into a script that has stopped.

mod debugger;
mod journal;
mod keyframes;
mod rewind;
mod transcribe;

use std::cell::{Cell, RefCell};
use std::path::Path;
use std::rc::Rc;

pub(crate) use debugger::Debugger;
pub use debugger::{Cause, Resume};
pub(crate) use journal::Journal;
pub use journal::Moment;
use tickwright_core::{Source, Value};

use self::journal::Recorder;
use crate::project::check_script_size;
use crate::syntax::{Chunk, Role};
use crate::{Language, Outcome, Session, lua, rhai};

/// What the name of typed code starts with.
const ENTRY: &str = "<entry ";

pub(crate) fn is_entry(chunk: &Chunk) -> bool {
    chunk.source.path().starts_with(ENTRY)
}

/// A session seen from a prompt. Variables last from one entry to the next, and all that happens
/// to the world is recorded, so that it can be taken back or written out.
pub struct Prompt {
    session: Rc<Session>,
    journal: Rc<Journal>,
    variables: RefCell<Variables>,
    entries: Cell<usize>,
}

/// What entries see besides the globals, in each language that has been used.
#[derive(Default)]
struct Variables {
    lua: Option<lua::Locals>,
    rhai: Option<rhai::Locals>,
}

impl Prompt {
    /// Opens a prompt on a session in which nothing has run.
    pub fn new(session: Rc<Session>) -> Self {
        session.observe(Rc::new(Recorder::default()));
        Self::with(session, Variables::default())
    }

    fn with(session: Rc<Session>, variables: Variables) -> Self {
        let journal = session.journal();
        Self { session, journal, variables: variables.into(), entries: Cell::new(0) }
    }

    /// The session that entries run in.
    pub fn session(&self) -> &Session {
        &self.session
    }

    /// Evaluates an expression or statements, and gives the values.
    pub fn evaluate(&self, language: Language, code: &str) -> Outcome<Vec<Value>> {
        check_script_size("the entry", code.len())?;
        self.entries.update(|count| count + 1);
        let source = Source::new(format!("{ENTRY}{}>", self.entries.get()), code);
        self.run(source, language, None)
    }

    /// Runs a file's text as if it had been typed.
    pub fn load(&self, path: &Path, source: Source, language: Language) -> Outcome<Vec<Value>> {
        self.run(source, language, Some(path))
    }

    fn run(&self, source: Source, language: Language, file: Option<&Path>) -> Outcome<Vec<Value>> {
        let session = &*self.session;
        let role = if file.is_some() { Role::Script } else { Role::Snippet };
        // A suite may name a golden only once, but here each entry may.
        session.goldens.take();
        self.attempt(|| {
            self.keep_keyframe();
            session.enter(language, || {
                let chunk = session.chunk(source, language, role, file);
                match language {
                    Language::Lua => self.in_lua(|vm, locals| vm.run_entry(session, chunk, locals)),
                    Language::Rhai => {
                        self.in_rhai(|vm, locals| Ok(vec![vm.run_entry(session, chunk, locals)?]))
                    }
                }
            })
        })
    }

    /// Starts counting failures again, so that the limits on their detail are for each entry. In a
    /// stopped script the count goes on, lest the pictures of its failures be replaced.
    pub fn forget_failures(&self) {
        if self.session.debugger.get().is_none() {
            self.session.forget_failures();
        }
    }

    /// Runs something that may panic or be stopped, and leaves the session fit for more.
    pub fn attempt<T>(&self, run: impl FnOnce() -> Outcome<T>) -> Outcome<T> {
        // A stop that was asked for just as the last entry ended is not meant for this one.
        let _ = self.session.check_stopped();
        self.session.unlatch();
        let outcome = self.session.guard(run);
        self.session.unlatch();
        outcome
    }

    fn in_lua<T>(
        &self,
        run: impl FnOnce(&lua::LuaVm, &mut lua::Locals) -> Outcome<T>,
    ) -> Outcome<T> {
        let (vm, slot) = (self.session.lua()?, &mut self.variables.borrow_mut().lua);
        let locals = match slot {
            Some(locals) => locals,
            None => slot.insert(vm.locals()?),
        };
        run(vm, locals)
    }

    fn in_rhai<T>(&self, run: impl FnOnce(&rhai::RhaiVm, &mut rhai::Locals) -> T) -> T {
        let (vm, slot) = (self.session.rhai(), &mut self.variables.borrow_mut().rhai);
        run(vm, slot.get_or_insert_with(|| vm.locals(&self.session, false)))
    }

    /// Whether more lines could make this code right.
    pub fn is_unfinished(&self, language: Language, code: &str) -> bool {
        match language {
            Language::Lua => self.session.lua().is_ok_and(|vm| vm.is_unfinished(code)),
            Language::Rhai => self.session.rhai().is_unfinished(code),
        }
    }

    /// An entry as it can stand in a file with more after it.
    pub fn as_statement(&self, language: Language, code: &str) -> String {
        let code = code.trim_end();
        let ends_in_comment = |code: &str| {
            let last = language.tints(code).pop();
            last.is_some_and(|(bytes, tint)| {
                tint == crate::Tint::Comment && bytes.end == code.len()
            })
        };
        match language {
            Language::Lua if self.session.lua().is_ok_and(|vm| vm.is_statement(code)) => {
                // Or it would call the result of the line above.
                if code.starts_with('(') { format!(";{code}") } else { code.to_owned() }
            }
            Language::Lua => format!("local _ = {}", code.strip_prefix("return ").unwrap_or(code)),
            Language::Rhai if ends_in_comment(code) => format!("{code}\n;"),
            Language::Rhai if code.ends_with(';') || code.starts_with("fn ") => code.to_owned(),
            Language::Rhai => format!("{code};"),
        }
    }

    /// The names of the variables that are not globals, in order.
    pub fn locals(&self, language: Language) -> Vec<String> {
        let mut names = match language {
            Language::Lua => self.in_lua(|_, locals| Ok(locals.names(false))).unwrap_or_default(),
            Language::Rhai => self.in_rhai(|_, locals| locals.names()),
        };
        names.sort_unstable();
        names.dedup();
        names
    }

    /// The names that the language and the scripts have defined; or those in a Rhai module.
    pub fn names(&self, language: Language, module: Option<&str>) -> Vec<String> {
        match (language, module) {
            (Language::Lua, _) => self.in_lua(|_, it| Ok(it.names(true))).unwrap_or_default(),
            (Language::Rhai, Some(_)) => self.in_rhai(|_, it| it.functions(module)),
            (Language::Rhai, None) => {
                self.in_rhai(|_, it| [it.names(), it.functions(None)].concat())
            }
        }
    }

    /// A variable's value, or nil.
    pub fn peek(&self, language: Language, name: &str) -> Value {
        match language {
            Language::Lua => self.in_lua(|vm, it| Ok(vm.peek(it, name))).unwrap_or_default(),
            Language::Rhai if name == "vars" => {
                Value::Map(crate::rhai::read_vars(&self.session).unwrap_or_default())
            }
            Language::Rhai => self.in_rhai(|vm, it| vm.peek(&self.session, it, name)),
        }
    }
}
