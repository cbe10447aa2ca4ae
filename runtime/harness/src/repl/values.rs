//! Printing what an entry gives.

use std::io::IsTerminal;

use anstyle::Style;
use tickwright_core::value::Type;
use tickwright_core::{Image, Value};
use tickwright_script::Tint;

use super::{Repl, editing, picture};
use crate::local;
use crate::report::draw::{DIM, paint};
use crate::report::text;

/// How many lines of a table a terminal gets.
const TABLE_LINES: usize = 200;

impl Repl<'_> {
    pub(super) fn show_value(&self, value: &Value) {
        let shown = value.to_text();
        let shown = shown.strip_suffix('\n').unwrap_or(&shown);
        if !std::io::stdout().is_terminal() {
            return local::print(&format!("{shown}\n"));
        }
        if let Some(image) = value.downcast::<Image>() {
            picture::print(&image, self.desk.graphics);
        }
        let styled = match value {
            Value::Str(_) if shown.is_empty() => paint(DIM, "\"\""),
            Value::Str(_) | Value::Bytes(_) => {
                let style =
                    if shown.contains('\n') { Style::new() } else { editing::style(Tint::Text) };
                paint(style, text::block(shown))
            }
            Value::Nil | Value::Object(_) | Value::Entity(_) => paint(DIM, text::block(shown)),
            _ => {
                let lines: Vec<_> = shown.lines().collect();
                let (first, rest) = lines.split_at(lines.len().min(TABLE_LINES));
                let more = format!("\n… and {} more lines, which `print` would show", rest.len());
                let more = if rest.is_empty() { String::new() } else { paint(DIM, more) };
                editing::colour(self.language, &text::block(&first.join("\n")), |_| false) + &more
            }
        };
        local::print_drawn(&format!("{styled}\n"));
    }

    /// Whether nil is this entry's answer, rather than the lack of one.
    pub(super) fn asks_for_a_value(&self, code: &str) -> bool {
        let gives_nothing = |word: &str| {
            let named = self.desk.reference.functions.iter().filter(|it| it.name == word);
            named.flat_map(|function| &function.forms).any(|form| form.returns == Type::Nil)
        };
        let has_keyword = self.language.tints(code).iter().any(|(_, tint)| *tint == Tint::Keyword);
        // Every Rhai statement has a value, so there only a call of the API counts.
        let is_question = self.language == tickwright_script::Language::Lua
            || (words(code).next().is_some_and(|it| self.desk.reference.function(it).is_some())
                && code.trim_end().ends_with(')'));
        is_question && !has_keyword && !words(code).any(gives_nothing)
    }

    /// Whether an entry that gives a value and leaves the world alone still belongs in a saved file.
    pub(super) fn calls_something_lasting(&self, code: &str) -> bool {
        let tints = self.language.tints(code);
        let defines = tints
            .iter()
            .any(|(bytes, _)| matches!(&code[bytes.clone()], "let" | "local" | "fn" | "import"));
        defines || words(code).any(|word| word.starts_with("check") || word == "random")
    }
}

fn words(code: &str) -> impl Iterator<Item = &str> {
    code.split(|letter: char| !letter.is_alphanumeric() && letter != '_')
        .filter(|it| !it.is_empty())
}
