//! Values as Lua or Rhai source. Whatever a string holds, its literal is one line and only text.

use std::fmt::Write as _;

use tickwright_core::Value;
use tickwright_core::registry::check_names;
use tickwright_core::value::Key;

use crate::Language;

/// Source for a value, or nothing if the language has none. `handle` names entities and objects.
pub(crate) fn literal(
    value: &Value,
    language: Language,
    handle: &mut impl FnMut(&Value) -> Option<String>,
) -> Option<String> {
    let pick =
        |lua: &str, rhai: &str| if language == Language::Lua { lua } else { rhai }.to_owned();
    Some(match value {
        Value::Nil => pick("nil", "()"),
        // Its digits alone are too large for a whole number.
        Value::Int(i64::MIN) => format!("({} - 1)", i64::MIN + 1),
        Value::Float(number) if number.is_nan() => "(0.0 / 0.0)".to_owned(),
        Value::Float(number) if number.is_infinite() => format!("({:?} / 0.0)", number.signum()),
        Value::Bool(_) | Value::Int(_) | Value::Float(_) => value.to_string(),
        Value::Str(text) => quoted(text, language),
        Value::Bytes(bytes) if language == Language::Lua => format!("\"{}\"", bytes.escape_ascii()),
        Value::Bytes(bytes) => {
            let pushes: String = bytes.iter().map(|byte| format!("b.push({byte}); ")).collect();
            format!("{{ let b = blob(); {pushes}b }}")
        }
        Value::List(items) => {
            let items = list(items, language, handle)?;
            pick(&format!("{{ {items} }}"), &format!("[{items}]"))
        }
        Value::Map(entries) => {
            let entries = entries.iter().map(|(key, entry)| {
                let key = match (bare_name(key), key, language) {
                    (Some(name), ..) => name.to_owned(),
                    (_, _, Language::Lua) => index(key, language)?,
                    (_, Key::Str(text), Language::Rhai) => quoted(text, language),
                    _ => return None,
                };
                Some(format!("{key}{} {}", pick(" =", ":"), literal(entry, language, handle)?))
            });
            let entries = entries.collect::<Option<Vec<_>>>()?.join(", ");
            format!("{} {entries} }}", pick("{", "#{"))
        }
        Value::Entity(_) | Value::Object(_) => handle(value)?,
    })
}

/// Source for values, with commas between.
pub(crate) fn list(
    values: &[Value],
    language: Language,
    handle: &mut impl FnMut(&Value) -> Option<String>,
) -> Option<String> {
    let items = values.iter().map(|value| literal(value, language, handle));
    Some(items.collect::<Option<Vec<_>>>()?.join(", "))
}

/// What follows a table to reach one of its entries.
pub(crate) fn index(key: &Key, language: Language) -> Option<String> {
    match bare_name(key) {
        Some(name) => Some(format!(".{name}")),
        None => Some(format!("[{}]", literal(&key.clone().into(), language, &mut |_| None)?)),
    }
}

fn bare_name(key: &Key) -> Option<&str> {
    match key {
        Key::Str(text) if check_names([text.as_str()]).is_ok() => Some(text),
        _ => None,
    }
}

/// A string literal.
pub(crate) fn quoted(text: &str, language: Language) -> String {
    let mut out = String::from('"');
    for letter in text.chars() {
        // Rust's own escaping knows which characters cannot be seen, or would reorder a line.
        let is_plain = letter == '\'' || letter.escape_debug().len() == 1;
        let _ = match (letter, language) {
            _ if is_plain => write!(out, "{letter}"),
            ('"' | '\\' | '\n' | '\r' | '\t', _) => write!(out, "{}", letter.escape_debug()),
            (_, Language::Lua) => write!(out, "{}", letter.escape_unicode()),
            (_, Language::Rhai) => write!(out, "\\U{:08x}", u32::from(letter)),
        };
    }
    out + "\""
}
