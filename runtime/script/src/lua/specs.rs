//! What `stdlib/busted` needs beyond the script API. `stdlib/busted/types.lua` describes each
//! function. None raises an error: a stop that must end the suite is latched instead.

use std::rc::Rc;

use mlua::chunk::ChunkMode;
use mlua::{Function, Table, Value as LuaValue};
use tickwright_core::event::FailureKind;
use tickwright_core::{Diagnostic, Value};

use super::natives::helper;
use super::{LuaVm, chunk_id};
use crate::diff::differences;
use crate::session::{Mismatch, ScriptFunction};
use crate::{Outcome, Session, Stop};

/// The field that holds the last failed assertion's message, to tell it from an error.
const LAST_FAILURE: &str = "last_failure";
/// The field in which a test leaves its `finally`.
const AFTERWARDS: &str = "afterwards";
/// What Lua puts before an error of its own in a part, where it knows no line.
const NO_POSITION: &str = "?:-1: ";

impl LuaVm {
    /// Runs the tests that the file has declared, if it is a spec.
    pub fn finish_specs(&self, session: &Session) -> Outcome<()> {
        match self.prelude().specs.raw_get("finish") {
            Ok(finish) => ScriptFunction::Lua(finish).run(session),
            Err(_) => Ok(()),
        }
    }
}

/// The module `tickwright.specs`.
pub(super) fn module(_: &LuaVm, session: &Session, (): ()) -> Option<Table> {
    fill(session.lua().ok()?).ok()
}

fn fill(vm: &Rc<LuaVm>) -> mlua::Result<Table> {
    let specs = vm.prelude().specs.clone();
    specs.raw_set("load", helper(vm, load)?)?;
    specs.raw_set("case", helper(vm, case)?)?;
    specs.raw_set("attempt", helper(vm, attempt)?)?;
    specs.raw_set("fresh_world", helper(vm, fresh_world)?)?;
    specs.raw_set("explain", helper(vm, explain)?)?;
    specs.raw_set("unknown", helper(vm, unknown)?)?;
    specs.raw_set("show", helper(vm, |vm, _, value: LuaValue| vm.glimpse(value).brief())?)?;
    Ok(specs)
}

/// Every spec file loads the parts afresh, so they are compiled once for the process. Without
/// their lines and names they load in half the time, and stay out of diagnostics.
fn load(vm: &LuaVm, session: &Session, part: String) -> Option<Function> {
    let (name, source) = tickwright_stdlib::BUSTED_PARTS.iter().find(|(name, _)| *name == part)?;
    let mut compiled = session.runtime().busted_parts.borrow_mut();
    let bytecode = compiled
        .entry(name)
        .or_insert_with(|| vm.compile(name, source, None).expect("a part is valid Lua").dump(true));
    vm.lua.load(&bytecode[..]).set_name(*name).set_mode(ChunkMode::Binary).into_function().ok()
}

fn case(vm: &LuaVm, session: &Session, (name, body): (mlua::LuaString, Function)) {
    let specs = &vm.prelude().specs;
    let ended = session.case(name.to_string_lossy(), || {
        let ending = run(vm, session, body, "")?;
        if let Ok(Some(afterwards)) = specs.raw_get(AFTERWARDS) {
            let _ = specs.raw_set(AFTERWARDS, LuaValue::Nil);
            run(vm, session, afterwards, "")?;
        }
        match ending {
            Ending::Returned => session.pass("it runs to its end", None).map(drop),
            Ending::Failed => Ok(()),
            Ending::Skipped(reason) => Err(Stop::Skip(reason)),
        }
    });
    ended.unwrap_or_else(|stop| drop(session.raise(stop)));
}

fn fresh_world(_: &LuaVm, session: &Session, (): ()) {
    session.in_fresh_world(|| Ok(())).unwrap_or_else(|stop| drop(session.raise(stop)));
}

fn attempt(
    vm: &LuaVm,
    session: &Session,
    (body, name): (Function, mlua::LuaString),
) -> (bool, Option<String>) {
    match run(vm, session, body, &name.to_string_lossy()).map_err(|stop| session.raise(stop)) {
        Ok(Ending::Returned) => (true, None),
        Ok(Ending::Skipped(reason)) => (false, Some(reason)),
        Ok(Ending::Failed) | Err(_) => (false, None),
    }
}

enum Ending {
    Returned,
    /// It raised an error, which has been reported.
    Failed,
    Skipped(String),
}

/// Runs a spec's function. An error is reported under the running test, or else under `name`.
fn run(vm: &LuaVm, session: &Session, body: Function, name: &str) -> Outcome<Ending> {
    match ScriptFunction::Lua(body.clone()).run(session) {
        Ok(()) => Ok(Ending::Returned),
        Err(Stop::Skip(reason)) => {
            session.unlatch();
            Ok(Ending::Skipped(reason))
        }
        Err(Stop::Error(mut error)) => {
            if let Some(message) = error.message.strip_prefix(NO_POSITION) {
                error.message = message.to_owned();
            }
            let last = vm.prelude().specs.raw_get::<String>(LAST_FAILURE);
            let is_assertion = last.is_ok_and(|message| message == error.message);
            let kind = if is_assertion { FailureKind::Check } else { FailureKind::Error };
            session.fail_with(name, kind, place_in(session, &body, *error)).map(|()| Ending::Failed)
        }
        Err(fatal) => Err(fatal),
    }
}

/// `return assert.equal(a, b)` leaves no frame of the test on the stack. Its first line will do.
fn place_in(session: &Session, body: &Function, error: Diagnostic) -> Diagnostic {
    let (info, whereabouts) = (body.info(), session.watch.whereabouts());
    let chunk = info.source.and_then(|name| chunk_id(&whereabouts.chunks, &name));
    match chunk.zip(info.line_defined).filter(|_| error.labels.is_empty()) {
        Some((chunk, line)) => {
            let chunk = &whereabouts.chunks[chunk];
            error.label(chunk.source.span(chunk.code_on(line)), "in this function")
        }
        None => error,
    }
}

fn explain(vm: &LuaVm, session: &Session, failure: Table) -> String {
    let message = failure.raw_get::<mlua::LuaString>("message").map(|it| it.to_string_lossy());
    let message = message.unwrap_or_default();
    let _ = vm.prelude().specs.raw_set(LAST_FAILURE, &*message);
    let mismatch = mismatch(vm, &failure).unwrap_or_default();
    session.raise(session.explain(&message, mismatch).into())
}

fn mismatch(vm: &LuaVm, failure: &Table) -> mlua::Result<Mismatch> {
    let mut mismatch = Mismatch::default();
    for note in failure.raw_get::<Vec<mlua::LuaString>>("notes")? {
        mismatch = mismatch.note(note.to_string_lossy());
    }
    for label in failure.raw_get::<Option<Vec<Table>>>("labels")?.unwrap_or_default() {
        let parameter = label.raw_get::<usize>(1)? - 1;
        let value = vm.glimpse(label.raw_get(3)?);
        mismatch = match label.raw_get::<String>(2)?.as_str() {
            "condition" => mismatch.condition(parameter, value),
            "want" => mismatch.value(parameter, "want", &value),
            "unwanted" => mismatch.value(parameter, "anything but", &value),
            _ => mismatch.value(parameter, "got", &value),
        };
    }
    if let Some(differ) = failure.raw_get::<Option<Table>>("differ")? {
        // A glimpse is cut off at some depth, and could miss the difference.
        let whole = |side: &str| -> mlua::Result<Value> {
            let value: LuaValue = differ.raw_get(side)?;
            Ok(vm.take(value.clone()).unwrap_or_else(|_| vm.glimpse(value)))
        };
        let notes = differences(&whole("got")?, &whole("want")?, None, 1);
        mismatch.notes.extend(notes.unwrap_or_default());
    }
    Ok(mismatch)
}

fn unknown(
    _: &LuaVm,
    session: &Session,
    (kind, word, known): (String, String, Vec<String>),
) -> String {
    session.raise(session.place_at_call(Diagnostic::unknown(&kind, &word, &known)))
}
