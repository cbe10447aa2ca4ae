//! The two script languages.

use std::fmt;
use std::path::Path;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use tickwright_core::{Diagnostic, Value};

/// A script language.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Language {
    /// Lua 5.4.
    Lua,
    /// Rhai.
    Rhai,
}

impl Language {
    /// Both of them.
    pub const ALL: [Self; 2] = [Self::Lua, Self::Rhai];

    /// The language that a file's extension stands for, in any letter case.
    pub fn of_path(path: &Path) -> Option<Self> {
        let extension = path.extension()?;
        Self::ALL.into_iter().find(|language| extension.eq_ignore_ascii_case(language.extension()))
    }

    /// A table on one line, from names and their values as code.
    pub fn inline_table<'a>(self, fields: impl Iterator<Item = (&'a str, String)>) -> String {
        let (open, is) = if self == Self::Lua { ("{", " =") } else { ("#{", ":") };
        let fields: Vec<_> = fields.map(|(name, value)| format!("{name}{is} {value}")).collect();
        format!("{open}{}}}", fields.join(", "))
    }

    /// The extension of its files, without the dot.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Lua => "lua",
            Self::Rhai => "rhai",
        }
    }
}

impl FromStr for Language {
    type Err = Diagnostic;

    fn from_str(name: &str) -> Result<Self, Diagnostic> {
        Value::from(name).parse()
    }
}

impl fmt::Display for Language {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.extension())
    }
}
