//! Finding the handles in a result, so that a written script can name them later.

use std::rc::Rc;

use tickwright_core::Value;
use tickwright_core::value::EntityRef;

use super::literal::index;
use crate::Language;

/// What tells one handle or object from another, for as long as the object is kept.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Identity {
    Entity(EntityRef),
    Object(*const ()),
}

impl Identity {
    pub fn of(value: &Value) -> Option<Self> {
        match value {
            Value::Entity(entity) => Some(Self::Entity(*entity)),
            Value::Object(object) => Some(Self::Object(Rc::as_ptr(object).cast())),
            _ => None,
        }
    }
}

/// Visits the handles and objects in a value, each with the code that reaches it from `path`.
pub(crate) fn parts(
    value: &Value,
    path: &str,
    language: Language,
    visit: &mut dyn FnMut(Identity, &str),
) {
    match value {
        Value::List(items) => (usize::from(language == Language::Lua)..)
            .zip(items)
            .for_each(|(index, item)| parts(item, &format!("{path}[{index}]"), language, visit)),
        Value::Map(entries) => {
            for (key, entry) in entries {
                if let Some(index) = index(key, language) {
                    parts(entry, &format!("{path}{index}"), language, visit);
                }
            }
        }
        other => Identity::of(other).into_iter().for_each(|identity| visit(identity, path)),
    }
}
