//! The Rust functions behind Lua's globals: the API, and those that the prelude is built on.

use std::path::PathBuf;
use std::rc::Rc;

use mlua::chunk::ChunkMode;
use mlua::{
    AnyUserData, Function, MetaMethod, Table, UserDataFields, UserDataMethods, Value as LuaValue,
};
use tickwright_core::{Diagnostic, Value};

use super::convert::Held;
use super::{ENTRY_CHUNK, LuaVm, PRELUDE_CHUNK, Prelude, keys, raw};
use crate::session::Module;
use crate::{Language, Outcome, Place, Session, Stop};

type Internal = fn(&Session, &mut [Value]) -> Outcome<Value>;

/// The prelude's functions. Gates reach them by negative numbers, and the API by the others.
const INTERNALS: &[(&str, Internal)] = &[
    ("print", |session, text| {
        session.print(text_of(text, 0));
        Ok(Value::Nil)
    }),
    ("exit", |session, _| Err(session.refuse_exit())),
    ("get_property", |session, path| session.get_property(&text_of(path, 0), &text_of(path, 1))),
    ("get_properties", |session, owner| session.get_properties(&text_of(owner, 0))),
    ("set_property", |session, arguments| {
        let value = arguments.get_mut(2).map(std::mem::take).unwrap_or_default();
        session.set_property(&text_of(arguments, 0), &text_of(arguments, 1), value).map(Value::from)
    }),
    ("refuse_copy_write", |session, path| {
        Err(session.refuse_copy_write(&text_of(path, 0), &text_of(path, 1)))
    }),
    ("refuse_undefined", |session, arguments| {
        let others: Vec<String> =
            arguments.get(1).and_then(|names| names.parse().ok()).unwrap_or_default();
        Err(session.undefined(&session.trace(), "global", &text_of(arguments, 0), &others).into())
    }),
    ("refuse_new_global", |session, name| {
        let name = text_of(name, 0);
        let error =
            Diagnostic::new(format_args!("code given to `run` cannot create the global `{name}`"))
                .help(format!("write `local {name}`, or `vars.{name}` to keep the value"));
        Err(session.place_at_name(error, &name))
    }),
    ("refuse_replacement", |session, name| {
        let name = text_of(name, 0);
        let error = Diagnostic::new(format_args!("`{name}` cannot be replaced"));
        Err(session.place_at_name(error.help("assign to its fields instead"), &name))
    }),
    ("member", member),
];

fn text_of(arguments: &[Value], index: usize) -> String {
    arguments.get(index).map(Value::to_text).unwrap_or_default()
}

/// A field's value, or for a method its number, wrapped in a list to tell the two apart.
fn member(session: &Session, arguments: &mut [Value]) -> Outcome<Value> {
    let name = text_of(arguments, 1);
    let kind = arguments.first().map_or("", Value::handle_kind);
    match session.runtime().members(kind).find(|(_, entry)| entry.name == name) {
        Some((number, entry)) if matches!(entry.place, Place::Field(_)) => {
            session.dispatch(number, &mut arguments[..1])
        }
        Some((number, _)) => Ok(Value::List(vec![Value::Int(number as i64)])),
        None => Err(session.place_at_name(session.runtime().unknown_member(kind, &name), &name)),
    }
}

impl LuaVm {
    #[inline]
    pub(super) fn native(
        &self,
        session: &Session,
        number: i64,
        arguments: &mut [Value],
    ) -> Outcome<Value> {
        match usize::try_from(number) {
            Ok(entry) => session.dispatch(entry, arguments),
            Err(_) => INTERNALS[!number as usize].1(session, arguments),
        }
    }

    /// Converts the argument that follows these, of a call that has `count` in all.
    pub(super) fn argument(
        &self,
        session: &Session,
        number: i64,
        count: usize,
        earlier: &[Value],
        value: LuaValue,
    ) -> Outcome<Value> {
        let Ok(entry) = usize::try_from(number) else {
            return self.take(value).map_err(|error| session.place_at_call(error));
        };
        // A check's detail is only ever shown, and mostly not even that, so any table will do.
        if let ("check", [_, verdict]) = (session.runtime().entries[entry].name, earlier) {
            let is_shown = *verdict != Value::Bool(true) || session.settings().transcript;
            return Ok(if is_shown { self.glimpse(value) } else { Value::Nil });
        }
        self.take(value)
            .map_err(|error| session.refuse_argument(entry, count, error, earlier.len()))
    }

    /// Finds and compiles a module: in the project, among the built-in ones, or else at the path
    /// that Lua's own search gave. Gives its function and file, or else a message and whether
    /// that is to be raised.
    fn search(
        &self,
        session: &Session,
        name: &str,
        on_path: Option<String>,
    ) -> (Option<Function>, String, bool) {
        let importer = session.trace().innermost().and_then(|frame| frame.chunk.file.clone());
        let found =
            session.find_module(name, Language::Lua, importer.as_deref()).or_else(|missing| {
                let path = PathBuf::from(on_path.ok_or(missing)?);
                session.note_loaded(&path);
                Ok::<_, Diagnostic>(Module::File(path))
            });
        match found {
            Ok(module) => self.load_module(session, &module),
            Err(missing) => (None, session.raise(session.place_at_call(missing)), false),
        }
    }

    fn load_module(&self, session: &Session, module: &Module) -> (Option<Function>, String, bool) {
        let loaded =
            session.module_chunk(module, Language::Lua).map_err(Stop::from).and_then(|chunk| {
                let path = chunk.source.path().to_owned();
                Ok((self.load(session, chunk)?, path))
            });
        match loaded {
            Ok((function, path)) => (Some(function), path, false),
            Err(stop) => (None, session.raise(session.place_at_call(stop)), true),
        }
    }
}

/// A Rust function for the prelude that works on Lua's own values, and raises nothing.
pub(super) fn helper<A, R>(
    vm: &Rc<LuaVm>,
    work: fn(&LuaVm, &Session, A) -> R,
) -> mlua::Result<Function>
where
    A: mlua::FromLuaMulti + 'static,
    R: mlua::IntoLuaMulti + Default + 'static,
{
    let weak = Rc::downgrade(vm);
    vm.lua.create_function(move |_, arguments| {
        let alive = weak.upgrade().and_then(|vm| Some((vm.session.upgrade()?, vm)));
        Ok(alive.map(|(session, vm)| work(&vm, &session, arguments)).unwrap_or_default())
    })
}

fn natives(vm: &Rc<LuaVm>, session: &Session) -> mlua::Result<Table> {
    let (lua, runtime) = (&vm.lua, session.runtime());
    let natives = lua.create_table()?;
    let globals =
        runtime.entries.iter().map(|entry| (entry.place == Place::Global).then_some(entry.name));
    natives
        .raw_set("functions", lua.create_sequence_from(globals.map(Option::unwrap_or_default))?)?;
    natives
        .raw_set("internals", lua.create_sequence_from(INTERNALS.iter().map(|(name, _)| *name))?)?;
    natives.raw_set("owners", runtime.host().owners())?;
    natives.raw_set("seed", session.settings().seed as i64)?;
    natives.raw_set("skews_clock", session.settings().audit.as_ref().map(|it| it.skews_clock))?;
    natives.raw_set("gate", raw::gate_maker(vm)?)?;
    natives.raw_set("sorted_keys", keys::function(lua)?)?;
    let resume = lua.globals().raw_get::<Table>("coroutine")?.raw_get("resume")?;
    natives.raw_set("resume", raw::tracked_resume(vm, resume)?)?;
    natives.raw_set("show", helper(vm, |vm, _, value: LuaValue| vm.glimpse(value).to_text())?)?;
    natives.raw_set(
        "search",
        helper(vm, |vm, session, (name, on_path): (String, _)| vm.search(session, &name, on_path))?,
    )?;
    let load_file = |vm: &LuaVm, session: &Session, path: String| {
        session.note_loaded(path.as_ref());
        vm.load_module(session, &Module::File(path.into()))
    };
    natives.raw_set("load_file", helper(vm, load_file)?)?;
    natives.raw_set("specs", helper(vm, super::specs::module)?)?;
    let catch = |vm: &LuaVm, session: &Session, error: LuaValue| {
        vm.caught.replace(Some(vm.diagnose(session, error.clone())));
        session.note_wreck(Language::Lua);
        error
    };
    natives.raw_set("catch", helper(vm, catch)?)?;
    Ok(natives)
}

/// Gives a fresh state its globals.
pub(super) fn run_prelude(vm: &Rc<LuaVm>, session: &Session) -> mlua::Result<Prelude> {
    let (lua, runtime) = (&vm.lua, session.runtime());
    if runtime.lua_prelude.get().is_none() {
        // The two files are one chunk: the first ends by leaving its locals to the second.
        let source = concat!(include_str!("order.lua"), include_str!("prelude.lua"));
        let compiled = lua.load(source).set_name(PRELUDE_CHUNK).into_function()?;
        runtime.lua_prelude.get_or_init(|| compiled.dump(false));
    }
    let bytecode = runtime.lua_prelude.get().map_or(&[][..], Vec::as_slice);
    let natives = natives(vm, session)?;
    let entry = "local xpcall, catch = ... return function(f, ...) local ok, r = xpcall(f, catch, ...) return ok, r end";
    let catch: Function = natives.raw_get("catch")?;
    let enter = lua
        .load(entry)
        .set_name(ENTRY_CHUNK)
        .call((lua.globals().raw_get::<Function>("xpcall")?, catch))?;
    let made: Table = lua.load(bytecode).set_mode(ChunkMode::Binary).call(natives)?;

    let index: Function = made.raw_get("member")?;
    lua.register_userdata_type::<Held>(|held| {
        held.add_meta_field(MetaMethod::Index, index);
        held.add_meta_field("__name", "handle");
        held.add_meta_method(MetaMethod::ToString, |_, this, ()| Ok(this.0.to_string()));
        held.add_meta_function(MetaMethod::Eq, |_, (a, b): (AnyUserData, AnyUserData)| {
            Ok(matches!((a.borrow::<Held>(), b.borrow::<Held>()), (Ok(a), Ok(b)) if a.0 == b.0))
        });
    })?;
    let prelude = Prelude {
        enter,
        require: made.raw_get("require")?,
        environment: made.raw_get("environment")?,
        collect: made.raw_get("collect")?,
        account_for: made.raw_get("account_for")?,
        reseed: made.raw_get("reseed")?,
        probe: made.raw_get("probe")?,
        mark: made.raw_get("mark")?,
        slots: made.raw_get("slots")?,
        entities: made.raw_get("entities")?,
        vars: made.raw_get("vars")?,
        specs: made.raw_get("specs")?,
    };
    let (globals, api): (_, Table) = (lua.globals(), made.raw_get("api")?);
    for constant in &runtime.host().constants {
        let value = vm.give(&constant.value)?;
        globals.raw_set(&*constant.name, &value)?;
        api.raw_set(&*constant.name, value)?;
    }
    Ok(prelude)
}
