//! The Lua adapter: stock Lua 5.4, with the API as globals.

mod convert;
mod errors;
mod heap;
mod keys;
mod natives;
mod prompt;
mod raw;
mod specs;
mod threads;

use std::borrow::Cow;
use std::cell::{OnceCell, RefCell};
use std::rc::{Rc, Weak};
use std::sync::Arc;

use mlua::chunk::ChunkMode;
use mlua::{Function, Lua, Table, Value as LuaValue};
pub(crate) use prompt::Locals;
pub(crate) use threads::{Thread, frames, interrupt};
use tickwright_core::value::{Key, Map};
use tickwright_core::{Diagnostic, Value};

use crate::session::{Activation, Focus, Frame, Watch, check_plain_data};
use crate::syntax::{Chunk, Role};
use crate::{Language, Outcome, Session, Stop};

const PRELUDE_CHUNK: &str = "=[runtime]";
/// The function through which the runtime enters Lua. A walk of the stack ends at it.
const ENTRY_CHUNK: &str = "=[entry]";
/// Puts the rewrite's two functions in reach as upvalues, without adding a line.
const REWRITE_START: &str = "local __probe, __mark = ... return function(...) ";

pub(crate) struct LuaVm {
    // Fields drop in this order, and these two must go before the state that they refer to.
    heap: heap::Installed,
    prelude: OnceCell<Prelude>,
    lua: Lua,
    session: Weak<Session>,
    watch: Watch,
    /// What the message handler made of the error that is on its way out.
    caught: RefCell<Option<Stop>>,
}

/// What `prelude.lua` hands back.
struct Prelude {
    enter: Function,
    require: Function,
    environment: Function,
    collect: Function,
    account_for: Function,
    reseed: Function,
    probe: Function,
    mark: Function,
    slots: Table,
    entities: Table,
    vars: Table,
    specs: Table,
}

/// An error of mlua's own, or one that it caught in a metamethod.
fn problem(error: mlua::Error) -> Diagnostic {
    let text = match error {
        mlua::Error::RuntimeError(text) => text,
        other => other.to_string(),
    };
    Diagnostic::new(text.split("\nstack traceback:").next().unwrap_or_default())
}

fn chunk_name(chunk: &Chunk) -> String {
    match chunk.role {
        Role::Run | Role::Snippet => format!("@{}#{}", chunk.source.path(), chunk.id),
        _ => format!("@{}", chunk.source.path()),
    }
}

/// The chunk that Lua knows by this name.
fn chunk_id(chunks: &[Arc<Chunk>], name: &str) -> Option<usize> {
    let is_named =
        |chunk: &Arc<Chunk>| chunk.language == Language::Lua && chunk_name(chunk) == name;
    name.starts_with('@').then(|| chunks.iter().rposition(is_named))?
}

impl LuaVm {
    pub fn new(session: &Session) -> Outcome<Rc<Self>> {
        let lua = heap::open_state();
        let vm = Rc::new(Self {
            heap: heap::install(&lua, session.settings().memory_bytes, session.watch()),
            prelude: OnceCell::new(),
            lua,
            session: session.this.clone(),
            watch: session.watch(),
            caught: RefCell::new(None),
        });
        let prelude = natives::run_prelude(&vm, session).map_err(problem)?;
        vm.prelude.get_or_init(|| prelude);
        Ok(vm)
    }

    fn prelude(&self) -> &Prelude {
        self.prelude.get().expect("no script runs before the prelude has")
    }

    /// Runs a chunk and gives its first value.
    pub fn evaluate(&self, session: &Session, chunk: Chunk) -> Outcome<Value> {
        let is_result_data = matches!(chunk.role, Role::Run | Role::Scene);
        let result = self.enter(session, &self.load(session, chunk)?, None)?;
        if !is_result_data {
            self.finish_specs(session)?;
        }
        Ok(if is_result_data { self.take(result)? } else { self.glimpse(result) })
    }

    pub fn call(&self, session: &Session, function: &Function, keep_value: bool) -> Outcome<Value> {
        let result = self.enter(session, function, None)?;
        Ok(if keep_value { self.take(result)? } else { Value::Nil })
    }

    pub fn require(&self, session: &Session, name: &str) -> Outcome<()> {
        self.enter(session, &self.prelude().require, Some(name)).map(drop)
    }

    fn enter(
        &self,
        session: &Session,
        function: &Function,
        argument: Option<&str>,
    ) -> Outcome<LuaValue> {
        let main = Thread::new(self.heap.main).expect("an open state has a main thread");
        let depth = self.watch.enter(Activation::Lua(main));
        let ended = match argument {
            Some(argument) => self.prelude().enter.call((function, argument)),
            None => self.prelude().enter.call::<(bool, LuaValue)>(function),
        };
        self.watch.leave(depth);
        let caught = self.caught.take();
        session.check_stopped()?;
        match ended.map_err(problem)? {
            (true, result) => Ok(result),
            (false, error) => {
                Err(caught.unwrap_or_else(|| Stop::error(self.glimpse(error).to_text())))
            }
        }
    }

    fn compile(
        &self,
        name: &str,
        code: &str,
        environment: Option<&Table>,
    ) -> Result<Function, String> {
        let code = self.lua.load(code).set_name(name).set_mode(ChunkMode::Text);
        let code = environment.into_iter().fold(code, |code, it| code.set_environment(it.clone()));
        code.into_function().map_err(|error| match error {
            mlua::Error::SyntaxError { message, .. } => message,
            other => other.to_string(),
        })
    }

    /// Compiles a chunk: rewritten if that works, and as an expression if it may be one and is.
    fn load(&self, session: &Session, mut chunk: Chunk) -> Outcome<Function> {
        let prelude = self.prelude();
        let role = match chunk.role {
            Role::Script | Role::Snippet => "script",
            Role::Scene => "scene",
            Role::Run => "run",
            Role::Module => "module",
        };
        let environment: Table = prelude.environment.call(role).map_err(problem)?;
        let name = chunk_name(&chunk);
        let compile = |code: &str| self.compile(&name, code, Some(&environment));
        let prefixes: &[&str] =
            if matches!(chunk.role, Role::Run | Role::Snippet) { &["return ", ""] } else { &[""] };

        if let Some((code, rewrite)) =
            chunk.rewritten(|name| session.runtime().function(name).is_some())
        {
            let wrapped = |prefix| compile(&format!("{REWRITE_START}{prefix}{code}\nend")).ok();
            if let Some(outer) = prefixes.iter().find_map(wrapped) {
                chunk.rewrite = rewrite;
                session.keep(chunk);
                return Ok(outer.call((&prelude.probe, &prelude.mark)).map_err(problem)?);
            }
        }
        let (code, chunk) = (chunk.plain_code(), session.keep(chunk));
        let mut errors = Vec::new();
        for prefix in prefixes {
            let code =
                if prefix.is_empty() { Cow::from(&code) } else { format!("{prefix}{code}").into() };
            match compile(&code) {
                Ok(function) => return Ok(function),
                Err(message) => errors.push((prefix, message)),
            }
        }
        // Of the two readings, the one that got further is the one that was meant.
        let located = errors
            .iter()
            .rev()
            .map(|(prefix, message)| self.locate_syntax_error(&chunk, prefix, message));
        let (bytes, text) = located.max_by_key(|(bytes, _)| bytes.end).unwrap_or_default();
        let mut error = Diagnostic::new(format_args!("syntax error: {text}"));
        session
            .trace()
            .with_innermost(Frame::of_bytes(&chunk, bytes))
            .attach(&mut error, Focus::Call);
        Err(error.into())
    }

    /// Seeds `math.random`.
    pub fn reseed(&self, seed: i64) -> Outcome<()> {
        Ok(self.prelude().reseed.call(seed).map_err(problem)?)
    }

    /// The value that a probe noted last.
    pub fn probed(&self, slot: i64) -> Value {
        self.glimpse(self.prelude().slots.raw_get(slot).unwrap_or_default())
    }

    /// The name token of the call that a mark noted last.
    pub fn mark(&self, slot: i64) -> Option<usize> {
        self.prelude().slots.raw_get(slot).ok()
    }

    pub fn export_vars(&self) -> Outcome<Map> {
        let in_vars = |error: Diagnostic| Diagnostic::new(format_args!("in `vars`: {error}"));
        let mut vars = self.take(LuaValue::Table(self.prelude().vars.clone())).map_err(in_vars)?;
        check_plain_data(&mut vars, "`vars`")?;
        Ok(match vars {
            Value::List(items) => (1..).map(Key::Int).zip(items).collect(),
            Value::Map(entries) => entries,
            _ => Map::new(),
        })
    }

    /// Writes only what differs, so that a table which a script holds on to stays part of `vars`.
    pub fn import_vars(&self, entries: &Map) -> Outcome<()> {
        let old = self.export_vars()?;
        let removed =
            old.keys().filter(|key| !entries.contains_key(key)).map(|key| (key, &Value::Nil));
        let changed = entries.iter().filter(|(key, value)| old.get(key) != Some(value));
        let write = |(key, value): (&Key, &Value)| {
            self.prelude().vars.raw_set(self.give(&key.clone().into())?, self.give(value)?)
        };
        Ok(removed.chain(changed).try_for_each(write).map_err(problem)?)
    }
}
