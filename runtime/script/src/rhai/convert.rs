//! Between Rhai's values and the runtime's.

use std::fmt;

use rhai::{Dynamic, FnPtr, NativeCallContext};
use tickwright_core::value::{Key, Object};
use tickwright_core::{Diagnostic, Value, limits};

use super::Closure;
use super::api::Owner;
use super::vars::{Vars, read_vars};
use crate::Session;
use crate::session::ScriptFunction;

/// An image, snapshot or entity, as Rhai holds it.
#[derive(Clone)]
pub(super) struct Held(pub Value);

/// Something of Rhai's own that has no place in the runtime, such as a timestamp.
struct Opaque(String);

impl Object for Opaque {
    fn kind(&self) -> &'static str {
        "opaque"
    }

    fn equals(&self, other: &dyn std::any::Any) -> bool {
        other.downcast_ref::<Self>().is_some_and(|other| other.0 == self.0 && self.0.contains(".."))
    }
}

impl fmt::Debug for Opaque {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "<{}>", self.0)
    }
}

/// Converts exactly, or says why not. A function can be taken only from within a call.
#[inline]
pub(super) fn take(
    session: &Session,
    value: Dynamic,
    call: Option<&NativeCallContext<'_>>,
) -> Result<Value, Diagnostic> {
    read(session, &value, call, 0)
}

/// Converts for a person to read.
pub(super) fn glimpse(session: &Session, value: Dynamic) -> Value {
    take(session, value, None).unwrap_or_else(|error| Value::object(Opaque(error.message)))
}

pub(super) fn read(
    session: &Session,
    value: &Dynamic,
    call: Option<&NativeCallContext<'_>>,
    depth: usize,
) -> Result<Value, Diagnostic> {
    if let Ok(number) = value.as_int() {
        return Ok(number.into());
    } else if let Ok(flag) = value.as_bool() {
        return Ok(flag.into());
    } else if let Ok(text) = value.as_immutable_string_ref() {
        return Ok(text.as_str().into());
    } else if let Ok(number) = value.as_float() {
        return Ok(number.into());
    } else if value.is_unit() {
        return Ok(Value::Nil);
    } else if let Ok(letter) = value.as_char() {
        return Ok(letter.to_string().into());
    }
    Ok(if depth == limits::VALUE_DEPTH && (value.is_array() || value.is_map()) {
        return Err(limits::too_deep());
    } else if let Ok(items) = value.as_array_ref() {
        Value::List(
            items
                .iter()
                .map(|item| read(session, item, call, depth + 1))
                .collect::<Result<_, _>>()?,
        )
    } else if let Ok(entries) = value.as_map_ref() {
        let entry = |(key, entry): (&rhai::Identifier, _)| {
            Ok((key.as_str().into(), read(session, entry, call, depth + 1)?))
        };
        Value::Map(entries.iter().map(entry).collect::<Result<_, Diagnostic>>()?)
    } else if let Some(held) = value.read_lock::<Held>() {
        held.0.clone()
    } else if let (Some(function), Some(call)) = (value.read_lock::<FnPtr>(), call) {
        session.callbacks_made.update(|made| made + 1);
        let closure =
            Closure { function: function.clone(), state: call.global_runtime_state().clone() };
        Value::object(ScriptFunction::Rhai(Box::new(closure)))
    } else if let Ok(bytes) = value.as_blob_ref() {
        Value::Bytes(bytes.clone())
    } else if value.is::<Vars>() {
        Value::Map(read_vars(session)?)
    } else if let Some(owner) = value.read_lock::<Owner>() {
        session.get_properties(owner.0).map_err(crate::Stop::into_diagnostic)?
    } else if value.is_fnptr() {
        Value::object(Opaque("function".to_owned()))
    } else {
        Value::object(Opaque(value.to_string()))
    })
}

pub(super) fn give(value: Value) -> Dynamic {
    match value {
        Value::Nil => Dynamic::UNIT,
        Value::Bool(flag) => flag.into(),
        Value::Int(number) => number.into(),
        Value::Float(number) => number.into(),
        Value::Str(text) => text.into(),
        Value::Bytes(bytes) => Dynamic::from_blob(bytes),
        Value::List(items) => Dynamic::from_array(items.into_iter().map(give).collect()),
        Value::Map(entries) => Dynamic::from_map(
            entries.into_iter().map(|(key, entry)| (key_text(key).into(), give(entry))).collect(),
        ),
        held => Dynamic::from(Held(held)),
    }
}

/// Rhai's maps have only strings as keys.
pub(super) fn key_text(key: Key) -> String {
    Value::from(key).to_text()
}
