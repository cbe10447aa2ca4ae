//! `vars` in Rhai.
//!
//! Rhai reads a field, changes it and writes it back. So that `vars.list.push(1)` does not copy
//! the list both ways, a table that Rhai has asked for stays with it, as a shared value, until
//! something else needs it.

use std::any::TypeId;

use rhai::Dynamic;
use tickwright_core::value::{Key, Map};
use tickwright_core::{Diagnostic, Value};

use super::api::{ANY, Arguments, Builder, GET, SET, TEXT, name_of};
use super::convert::{self, give};
use crate::session::check_plain_data;
use crate::{Outcome, Session};

/// What `vars` is.
#[derive(Clone)]
pub(super) struct Vars;

/// The whole of `vars`, with the changes that Rhai has made to the tables that it holds.
pub(crate) fn read_vars(session: &Session) -> Result<Map, Diagnostic> {
    let mut entries = session.vars.entries.borrow().clone();
    for (key, table) in session.vars.lent_to_rhai.borrow().iter() {
        let changed = plain_data(session, table)?;
        // A table that was only read keeps the keys that Rhai's maps cannot have.
        let lent = entries.get(key).cloned().map(give).unwrap_or_default();
        if changed != convert::read(session, &lent, None, 0)? {
            entries.insert(key.clone(), changed);
        }
    }
    Ok(entries)
}

fn plain_data(session: &Session, value: &Dynamic) -> Result<Value, Diagnostic> {
    let mut value = convert::read(session, value, None, 0)?;
    check_plain_data(&mut value, "`vars`").map(|()| value)
}

fn key_of(arguments: Arguments<'_, '_>) -> Key {
    name_of(arguments).as_str().into()
}

fn keys(session: &Session) -> Vec<String> {
    session.vars.entries.borrow().keys().cloned().map(convert::key_text).collect()
}

fn get(session: &Session, key: Key) -> Outcome<Dynamic> {
    if let Some(table) = session.vars.lent_to_rhai.borrow().get(&key) {
        return Ok(table.clone());
    }
    let found = session.vars.entries.borrow().get(&key).cloned();
    match found {
        Some(table @ (Value::List(_) | Value::Map(_))) => {
            let table = give(table).into_shared();
            session.vars.lent_to_rhai.borrow_mut().insert(key, table.clone());
            Ok(table)
        }
        Some(scalar) => Ok(give(scalar)),
        None => {
            let name = convert::key_text(key);
            let error = Diagnostic::new(format_args!("`vars` has no key `{name}`"))
                .help(format!("test for it with `\"{name}\" in vars`"));
            Err(session.place_at_name(error.suggest(&name, keys(session)), &name))
        }
    }
}

fn set(session: &Session, key: Key, value: &Dynamic) -> Outcome<()> {
    let vars = &session.vars;
    // The table is locked only while Rhai hands back what it has just changed in place.
    if !vars.lent_to_rhai.borrow().get(&key).is_some_and(Dynamic::is_locked) {
        let value = plain_data(session, value)?;
        vars.lent_to_rhai.borrow_mut().remove(&key);
        vars.entries.borrow_mut().insert(key, value);
    }
    Ok(())
}

pub(super) fn register(api: &mut Builder) {
    let vars = TypeId::of::<Vars>();
    api.framed(GET, &[vars, TEXT()], |session, _, given| get(session, key_of(given)));
    api.native(SET, &[vars, TEXT(), ANY()], |session, _, given| {
        set(session, key_of(given), given[2]).map(Value::from)
    });
    api.native("contains", &[vars, TEXT()], |session, _, given| {
        Ok(session.vars.entries.borrow().contains_key(&key_of(given)).into())
    });
    api.framed("remove", &[vars, TEXT()], |session, _, given| {
        let key = key_of(given);
        let stored = session.vars.entries.borrow_mut().remove(&key);
        let lent = session.vars.lent_to_rhai.borrow_mut().remove(&key);
        Ok(lent.map(Dynamic::flatten).or(stored.map(give)).unwrap_or_default())
    });
    api.native("keys", &[vars], |session, _, _| Ok(Value::of(&keys(session))?));
    api.native("len", &[vars], |session, _, _| {
        Ok(Value::of(&session.vars.entries.borrow().len())?)
    });
}
