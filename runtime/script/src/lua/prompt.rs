//! Lua at a prompt: a `local` lasts from one entry to the next, and a stopped script's are in reach.

use mlua::{FromLuaMulti, Function, IntoLuaMulti, Table, Value as LuaValue};
use tickwright_core::{Diagnostic, Value};

use super::{LuaVm, PRELUDE_CHUNK, chunk_name, problem, threads};
use crate::syntax::{Chunk, Rewrite};
use crate::{Outcome, Session};

const ENTRY_START: &str = "local __probe, __mark, __keep = ... return function(...) ";

/// The variables that an entry sees besides the globals.
#[derive(Clone)]
pub(crate) struct Locals {
    /// What `prompt.lua` returns.
    helpers: Table,
    by_name: Table,
}

impl Locals {
    fn help<R: FromLuaMulti>(&self, name: &str, with: impl IntoLuaMulti) -> Result<R, Diagnostic> {
        self.helpers.raw_get::<Function>(name).and_then(|helper| helper.call(with)).map_err(problem)
    }

    /// Copies the values, so that they outlast the functions that they were found in.
    pub fn freeze(&self) -> Result<(), Diagnostic> {
        self.help("freeze", &self.by_name)
    }

    pub fn names(&self, with_globals: bool) -> Vec<String> {
        self.help("names", (&self.by_name, with_globals)).unwrap_or_default()
    }
}

impl LuaVm {
    /// The variables of the Lua code that is running, if any is.
    pub fn locals(&self) -> Result<Locals, Diagnostic> {
        let load = || -> mlua::Result<Table> {
            let globals: Table = self.prelude().environment.call("script")?;
            self.lua.load(include_str!("prompt.lua")).set_name(PRELUDE_CHUNK).call(globals)
        };
        let helpers = load().map_err(problem)?;
        let activations = self.watch.whereabouts().activations.clone();
        let running = threads::as_values(&self.lua, &activations).map_err(problem)?;
        let empty = Locals { by_name: helpers.clone(), helpers };
        Ok(Locals { by_name: empty.help("capture", running)?, ..empty })
    }

    /// The value of a local or a global, with no error if there is none.
    pub fn peek(&self, locals: &Locals, name: &str) -> Value {
        self.glimpse(locals.help("peek", (&locals.by_name, name)).unwrap_or_default())
    }

    /// Runs an entry and gives all its values. What it declares is added to `locals`.
    pub fn run_entry(
        &self,
        session: &Session,
        chunk: Chunk,
        locals: &mut Locals,
    ) -> Outcome<Vec<Value>> {
        let declared = self.lua.create_table().map_err(problem)?;
        let entry = self.load_entry(session, chunk, locals, &declared)?;
        let results = self.enter(session, &locals.help("pack", entry)?, None)?;
        locals.by_name = locals.help("with", (&locals.by_name, declared))?;
        let LuaValue::Table(results) = results else { return Ok(Vec::new()) };
        let value = |index| self.glimpse(results.raw_get(index).unwrap_or_default());
        Ok((1..=results.raw_get::<usize>("n").map_err(problem)?).map(value).collect())
    }

    fn load_entry(
        &self,
        session: &Session,
        mut chunk: Chunk,
        locals: &Locals,
        declared: &Table,
    ) -> Outcome<Function> {
        let environment: Table = locals.help("environment", &locals.by_name)?;
        let keep = |(name, is_constant): (&str, bool)| {
            let set = if is_constant {
                "nil".to_owned()
            } else {
                format!("function(...) {name} = ... end")
            };
            format!(";__keep.{name} = {{ get = function() return {name} end, set = {set} }}")
        };
        let keep_all: String = chunk.top_level_locals().into_iter().map(keep).collect();
        let (code, rewrite) = chunk
            .rewritten(|name| session.runtime().function(name).is_some())
            .unwrap_or_else(|| (chunk.plain_code(), Rewrite::default()));
        let name = chunk_name(&chunk);
        let compile = |(before, after): (&str, &str)| {
            let code = format!("{ENTRY_START}{before}{code}\n{after} end");
            self.compile(&name, &code, Some(&environment)).ok()
        };
        // Nothing can follow a `return`, so an entry that ends with one keeps no locals.
        let readings = [("return ", ""), ("", &keep_all), ("", "")];
        let Some(outer) = readings.into_iter().filter(|_| chunk.tokens.balanced).find_map(compile)
        else {
            // It explains the syntax error.
            return self.load(session, chunk);
        };
        chunk.rewrite = rewrite;
        session.keep(chunk);
        let prelude = self.prelude();
        Ok(outer.call((&prelude.probe, &prelude.mark, declared)).map_err(problem)?)
    }

    /// Whether more lines could make this code right.
    pub fn is_unfinished(&self, code: &str) -> bool {
        let [expression, statements] = ["return ", ""]
            .map(|prefix| self.compile("=", &format!("{prefix}{code}\n"), None).err());
        expression
            .zip(statements)
            .is_some_and(|(a, b)| a.ends_with("<eof>") || b.ends_with("<eof>"))
    }

    /// Whether this code can stand in a file with more after it.
    pub fn is_statement(&self, code: &str) -> bool {
        self.compile("=", &format!("{code}\ndo end"), None).is_ok()
    }
}
