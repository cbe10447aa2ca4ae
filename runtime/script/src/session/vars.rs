//! `vars`: one table of plain data, shared across both languages.
//!
//! In Lua it is an ordinary table, so that `vars.rig.x = 1` just works. Whenever control passes
//! from one language to the other, the contents move with it.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

use tickwright_core::value::{Key, Map};
use tickwright_core::{Diagnostic, Value};

use super::Session;
use crate::{Language, Outcome};

#[derive(Default)]
pub(crate) struct Vars {
    /// The contents, unless Lua has them.
    pub entries: RefCell<Map>,
    /// The tables among them that Rhai has asked for, and may have changed since.
    pub lent_to_rhai: RefCell<BTreeMap<Key, ::rhai::Dynamic>>,
    in_lua: Cell<bool>,
}

/// Refuses a value that has a meaning only in the language that made it.
pub(crate) fn check_plain_data(value: &mut Value, what: &str) -> Result<(), Diagnostic> {
    value.try_visit(&mut |part| match part {
        Value::Object(object) if matches!(object.kind(), "function" | "opaque") => {
            Err(Diagnostic::new(format_args!("{what} can hold only data, not {}", part.describe())))
        }
        _ => Ok(()),
    })
}

impl Session {
    pub(super) fn move_vars_to(&self, language: Language) -> Outcome<()> {
        let to_lua = language == Language::Lua;
        if self.vars.in_lua.get() == to_lua {
            return Ok(());
        }
        if to_lua {
            self.lua()?.import_vars(&crate::rhai::read_vars(self)?)?;
            self.vars.lent_to_rhai.take();
        } else {
            *self.vars.entries.borrow_mut() = self.lua()?.export_vars()?;
        }
        self.vars.in_lua.set(to_lua);
        Ok(())
    }
}
