//! The text of a reference test. Whatever a scene holds stays inside its string.

use std::collections::BTreeMap;

use tickwright_core::value::{Key, is_identifier};
use tickwright_core::{Image, Value};
use tickwright_pixels::{Tolerance, data_url, small_png};
use tickwright_script::{Language, Recipe};

const LINE_WIDTH: usize = 100;

/// The first line, by which such a file is known.
pub fn heading(language: Language) -> String {
    let comment = if language == Language::Lua { "--" } else { "//" };
    format!(
        "{comment} Written by `reftest`: a scene, and the pixels that it must give. It needs no other file."
    )
}

pub fn write(
    language: Language,
    name: &str,
    recipe: &Recipe,
    image: &Image,
    tolerance: Option<Tolerance>,
) -> String {
    let writer = Writer(language);
    let (local, end) = if language == Language::Lua { ("local", "") } else { ("let", ";") };
    let fields = tolerance
        .map(|it| it.fields().into_iter().map(|(name, number)| (name, number.to_string())));
    format!(
        "{heading}\n{local} got = shot_of({recipe}){end}\n\n\
         {local} want = load_image({pixels}){end}\n\n\
         check_image({name}, got, want{tolerance}){end}\n",
        heading = heading(language),
        recipe = writer.recipe(recipe),
        pixels = writer.text(&wrapped(&data_url(&small_png(image)))),
        name = writer.text(&format!("{name} matches its pixels")),
        tolerance =
            fields.map(|fields| format!(", {}", language.inline_table(fields))).unwrap_or_default(),
    )
}

fn wrapped(ascii: &str) -> String {
    ascii
        .as_bytes()
        .chunks(LINE_WIDTH)
        .map(|line| format!("{}\n", String::from_utf8_lossy(line)))
        .collect()
}

struct Writer(Language);

impl Writer {
    fn recipe(&self, recipe: &Recipe) -> String {
        let list =
            |items: &[String]| Value::List(items.iter().map(|item| item.as_str().into()).collect());
        let files = |files: &BTreeMap<String, String>, shape: fn(&str) -> String| {
            Value::record(files.iter().map(|(path, text)| (path.as_str(), shape(text).into())))
        };
        let fields = [
            ("version", recipe.version.into()),
            // Scripts have no whole numbers past 2^63; `prove` refuses such a seed.
            ("seed", Value::Int(recipe.seed as i64)),
            ("setup", list(&recipe.setup)),
            ("code", list(&recipe.code)),
            ("lang", recipe.lang.map(Language::extension).into()),
            ("ticks", recipe.ticks.into()),
            ("options", recipe.options.clone()),
            ("scripts", files(&recipe.scripts, str::to_owned)),
            ("data", files(&recipe.data, wrapped)),
        ];
        let given =
            fields.iter().filter(|(_, value)| *value != Value::Nil && !value.is_empty_table());
        let lines: String = given
            .map(|(name, value)| format!("  {},\n", self.entry(&(*name).into(), value)))
            .collect();
        format!("{}{{\n{lines}}}", if self.0 == Language::Lua { "" } else { "#" })
    }

    fn entry(&self, key: &Key, value: &Value) -> String {
        let key = match (key, self.0) {
            (Key::Str(name), _) if is_identifier(name) => name.clone(),
            (key, Language::Lua) => format!("[ {} ]", self.value(&key.clone().into())),
            (key, Language::Rhai) => format!(
                "\"{}\"",
                Value::from(key.clone()).to_text().replace('\\', r"\\").replace('"', "\\\"")
            ),
        };
        format!("{key}{} {}", if self.0 == Language::Lua { " =" } else { ":" }, self.value(value))
    }

    fn value(&self, value: &Value) -> String {
        let (list, map) = match self.0 {
            Language::Lua => (("{ ", " }"), ("{ ", " }")),
            Language::Rhai => (("[", "]"), ("#{ ", " }")),
        };
        let (parts, (open, close)): (Vec<_>, _) = match value {
            Value::Str(text) => return self.text(text),
            Value::List(items) => (items.iter().map(|item| self.value(item)).collect(), list),
            Value::Map(entries) => {
                (entries.iter().map(|(key, value)| self.entry(key, value)).collect(), map)
            }
            Value::Nil if self.0 == Language::Rhai => return "()".to_owned(),
            plain => return plain.to_string(),
        };
        format!("{open}{}{close}", parts.join(", "))
    }

    /// A string literal. One that has no escapes keeps a scene readable.
    fn text(&self, text: &str) -> String {
        if !text.contains(|character: char| character.is_control() || "\"\\".contains(character)) {
            return format!("\"{text}\"");
        }
        let fence = |mark: &str, ends: &dyn Fn(&str) -> bool| {
            (1..).map(|length| mark.repeat(length)).find(|fence| !ends(fence)).unwrap_or_default()
        };
        match self.0 {
            Language::Lua => {
                let fence = fence("=", &|fence| text.contains(&format!("]{fence}")));
                // Lua drops the line end that follows the opening bracket.
                format!("[{fence}[\n{text}]{fence}]")
            }
            Language::Rhai => {
                let fence = fence("#", &|fence| text.contains(&format!("\"{fence}")));
                format!("{fence}\"{text}\"{fence}")
            }
        }
    }
}
