//! Between Lua's values and the runtime's.

use std::any::Any;
use std::ffi::c_void;
use std::fmt;

use mlua::{Table, Value as LuaValue};
use tickwright_core::value::{Key, Map, Object};
use tickwright_core::{Diagnostic, Value, limits};

use super::{LuaVm, problem};
use crate::session::ScriptFunction;

/// A value that is only being shown is cut off below this depth, and after this many entries.
const SHOWN_DEPTH: usize = 8;
const SHOWN_ENTRIES: usize = 100_000;

/// An image, snapshot or entity, as Lua's userdata holds it.
pub(super) struct Held(pub Value);

/// A coroutine, a file, or the place where a table is cut off.
struct Opaque {
    text: String,
    identity: *const c_void,
}

impl Object for Opaque {
    fn kind(&self) -> &'static str {
        "opaque"
    }

    fn equals(&self, other: &dyn Any) -> bool {
        other.downcast_ref::<Self>().is_some_and(|other| other.identity == self.identity)
    }
}

impl fmt::Debug for Opaque {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.text)
    }
}

#[inline]
pub(super) fn text(bytes: &[u8]) -> Value {
    std::str::from_utf8(bytes).map_or_else(|_| Value::Bytes(bytes.to_vec()), Value::from)
}

struct Reader<'a> {
    vm: &'a LuaVm,
    /// The tables that the one being read is inside of.
    within: Vec<*const c_void>,
    /// For a value that is only to be shown, how many more entries may be read. Whatever cannot
    /// be converted is then described instead of refused.
    budget: Option<usize>,
}

impl LuaVm {
    /// Converts exactly, or says why not.
    pub(super) fn take(&self, value: LuaValue) -> Result<Value, Diagnostic> {
        Reader { vm: self, within: Vec::new(), budget: None }.read(value)
    }

    /// Converts for a person to read.
    pub(super) fn glimpse(&self, value: LuaValue) -> Value {
        let read = Reader { vm: self, within: Vec::new(), budget: Some(SHOWN_ENTRIES) }.read(value);
        read.unwrap_or_else(|error| opaque(format!("<{error}>"), std::ptr::null()))
    }

    pub(super) fn give(&self, value: &Value) -> mlua::Result<LuaValue> {
        let lua = &self.lua;
        Ok(match value {
            Value::Nil => LuaValue::Nil,
            Value::Bool(flag) => LuaValue::Boolean(*flag),
            Value::Int(number) => LuaValue::Integer(*number),
            Value::Float(number) => LuaValue::Number(*number),
            Value::Str(text) => LuaValue::String(lua.create_string(text)?),
            Value::Bytes(bytes) => LuaValue::String(lua.create_string(bytes)?),
            Value::List(items) => {
                let table = lua.create_table_with_capacity(items.len(), 0)?;
                for (index, item) in items.iter().enumerate() {
                    table.raw_seti(index + 1, self.give(item)?)?;
                }
                LuaValue::Table(table)
            }
            Value::Map(entries) => {
                let table = lua.create_table_with_capacity(0, entries.len())?;
                for (key, entry) in entries {
                    table.raw_set(self.give(&key.clone().into())?, self.give(entry)?)?;
                }
                LuaValue::Table(table)
            }
            // One userdata for each entity, so that `==` and table keys work on them.
            Value::Entity(entity) => {
                let (entities, key) =
                    (&self.prelude().entities, format!("{value}{}", entity.world));
                let mut held: LuaValue = entities.raw_get(&*key)?;
                if held.is_nil() {
                    held = LuaValue::UserData(lua.create_any_userdata(Held(value.clone()))?);
                    entities.raw_set(key, &held)?;
                }
                held
            }
            Value::Object(object) => {
                self.prelude().account_for.call::<()>(object.bytes() / 1024)?;
                LuaValue::UserData(lua.create_any_userdata(Held(value.clone()))?)
            }
        })
    }
}

fn opaque(text: impl Into<String>, identity: *const c_void) -> Value {
    Value::object(Opaque { text: text.into(), identity })
}

impl Reader<'_> {
    fn read(&mut self, value: LuaValue) -> Result<Value, Diagnostic> {
        Ok(match value {
            LuaValue::Nil => Value::Nil,
            LuaValue::Boolean(flag) => flag.into(),
            LuaValue::Integer(number) => number.into(),
            LuaValue::Number(number) => number.into(),
            LuaValue::String(string) => text(&string.as_bytes()),
            LuaValue::Table(table) => self.table(&table)?,
            LuaValue::Function(function) => {
                self.vm.session.upgrade().inspect(|it| it.callbacks_made.update(|made| made + 1));
                Value::object(ScriptFunction::Lua(function))
            }
            LuaValue::UserData(data) if data.is::<Held>() => {
                data.borrow::<Held>().map_err(problem)?.0.clone()
            }
            other => opaque(format!("<{}>", other.type_name()), other.to_pointer()),
        })
    }

    fn table(&mut self, table: &Table) -> Result<Value, Diagnostic> {
        let identity = table.to_pointer();
        let has = |event| {
            table.metatable().is_some_and(|meta| meta.raw_get::<bool>(event).unwrap_or(false))
        };
        let is_cycle = self.within.contains(&identity);
        match self.budget {
            Some(_) if has("__tostring") => {
                return Ok(opaque(
                    LuaValue::Table(table.clone()).to_string().map_err(problem)?,
                    identity,
                ));
            }
            Some(_) if is_cycle => return Ok(opaque("<cycle>", identity)),
            Some(left) if left == 0 || self.within.len() == SHOWN_DEPTH => {
                return Ok(opaque("{…}", identity));
            }
            _ if is_cycle => return Err(Diagnostic::new("the table contains itself")),
            _ if self.within.len() == limits::VALUE_DEPTH => return Err(limits::too_deep()),
            _ => {}
        }
        // A proxy is empty itself; comparing two of them as they are would always pass.
        let contents = match has("__pairs") {
            true => &self.vm.prelude().collect.call::<Table>(table).map_err(problem)?,
            false => table,
        };
        self.within.push(identity);
        let read = self.entries(contents);
        self.within.pop();
        read
    }

    fn entries(&mut self, table: &Table) -> Result<Value, Diagnostic> {
        let (mut items, mut entries) =
            (Vec::with_capacity(table.raw_len().min(1 << 16)), Vec::new());
        let mut failure = None;
        let walked = table.for_each(|key: LuaValue, entry: LuaValue| {
            self.budget = self.budget.map(|left| left.saturating_sub(1));
            let added = self.read(entry).and_then(|entry| {
                match key {
                    LuaValue::Integer(index) if index == items.len() as i64 + 1 => {
                        items.push(entry)
                    }
                    other => entries.push((self.key(other)?, entry)),
                }
                Ok(())
            });
            added.map_err(|error| mlua::Error::runtime(&failure.insert(error).message))
        });
        walked.map_err(|error| failure.unwrap_or_else(|| problem(error)))?;
        if entries.is_empty() {
            return Ok(Value::List(items));
        }
        // Lua may hand out the items of a list in any order.
        let all: Map = (1..).map(Key::Int).zip(items).chain(entries).collect();
        let is_list = all.keys().zip(1..).all(|(key, index)| *key == Key::Int(index));
        Ok(if is_list { Value::List(all.into_values().collect()) } else { Value::Map(all) })
    }

    fn key(&mut self, key: LuaValue) -> Result<Key, Diagnostic> {
        Key::of(self.read(key)?).or_else(|other| match self.budget {
            Some(_) => Ok(Key::Str(other.brief())),
            None => Err(other.mismatch("strings, numbers or booleans as a table's keys")),
        })
    }
}
