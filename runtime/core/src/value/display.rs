//! Values as text: a stable order, no addresses, and floats that differ never print alike.

use std::fmt::{self, Write};

use super::{Key, Value};

/// A table that fits in this many bytes stays on one line.
const LINE_BYTES: usize = 80;

/// Whether scripts can write this key without quotes.
pub fn is_identifier(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

/// A writer that gives up once it is full, so that a glance at a huge value costs little.
struct Clipped {
    text: String,
    limit: usize,
}

impl Write for Clipped {
    fn write_str(&mut self, more: &str) -> fmt::Result {
        let fits = more.floor_char_boundary(self.limit - self.text.len());
        self.text.push_str(&more[..fits]);
        if fits < more.len() { Err(fmt::Error) } else { Ok(()) }
    }
}

impl Value {
    /// One line, or as much of it as fits in `limit` bytes.
    fn clipped(&self, limit: usize) -> Result<String, String> {
        let mut out = Clipped { text: String::new(), limit };
        match write!(out, "{self}") {
            Ok(()) => Ok(out.text),
            Err(_) => Err(out.text),
        }
    }

    /// The value on one short line, cut off with "…" if need be.
    pub fn brief(&self) -> String {
        self.clipped(LINE_BYTES).unwrap_or_else(|start| start + "…")
    }

    /// The value as `print` shows it: text as it is, tables over several lines if they are long.
    pub fn to_text(&self) -> String {
        match self {
            Self::Str(text) => text.clone(),
            Self::Bytes(bytes) => String::from_utf8_lossy(bytes).into_owned(),
            other => format!("{other:#}"),
        }
    }

    /// The value with its type, to follow "got" in a message.
    pub fn describe(&self) -> String {
        match self {
            Self::Str(_) => format!("the string {}", self.brief()),
            Self::Bytes(_) => format!("the bytes {}, which are not UTF-8 text", self.brief()),
            Self::Float(number) if number.is_nan() => "NaN".to_owned(),
            Self::Int(_) | Self::Float(_) => format!("the number {self}"),
            Self::List(_) if !self.is_empty_table() => format!("the list {}", self.brief()),
            Self::List(_) | Self::Map(_) => format!("the table {}", self.brief()),
            _ => self.brief(),
        }
    }

    fn write(&self, out: &mut fmt::Formatter<'_>, indent: Option<usize>) -> fmt::Result {
        let indent = indent.filter(|_| self.clipped(LINE_BYTES).is_err());
        match self {
            Self::Nil => out.write_str("nil"),
            Self::Bool(flag) => write!(out, "{flag}"),
            Self::Int(number) => write!(out, "{number}"),
            Self::Float(number) => write!(out, "{number:?}"),
            Self::Str(text) => write!(out, "{text:?}"),
            Self::Bytes(bytes) => write!(out, "\"{}\"", bytes.escape_ascii()),
            Self::Entity(entity) => write!(out, "<{} {}>", entity.kind, entity.id),
            Self::Object(object) => write!(out, "{object:?}"),
            Self::List(items) => {
                write_table(out, ['[', ']'], items.iter().map(|item| (None, item)), indent)
            }
            Self::Map(entries) => {
                let entries = entries.iter().map(|(key, entry)| (Some(key), entry));
                write_table(out, ['{', '}'], entries, indent)
            }
        }
    }
}

fn write_table<'a>(
    out: &mut fmt::Formatter<'_>,
    [open, close]: [char; 2],
    entries: impl Iterator<Item = (Option<&'a Key>, &'a Value)>,
    indent: Option<usize>,
) -> fmt::Result {
    let inner = indent.map(|indent| indent + 2);
    out.write_char(open)?;
    for (index, (key, value)) in entries.enumerate() {
        match inner {
            Some(inner) => write!(out, "{}\n{:inner$}", if index > 0 { "," } else { "" }, "")?,
            None if index > 0 => out.write_str(", ")?,
            None => {}
        }
        if let Some(key) = key {
            write!(out, "{key} = ")?;
        }
        value.write(out, inner)?;
    }
    if let Some(indent) = indent {
        write!(out, "\n{:indent$}", "")?;
    }
    out.write_char(close)
}

/// One line; with `{:#}`, long tables are spread over several.
impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let indent = out.alternate().then_some(0);
        self.write(out, indent)
    }
}

impl fmt::Display for Key {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Str(text) if is_identifier(text) => out.write_str(text),
            other => write!(out, "[{}]", Value::from(other.clone())),
        }
    }
}
