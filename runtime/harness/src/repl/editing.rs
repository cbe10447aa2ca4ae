//! What the line editor does while an entry is typed: colours, hints, and waiting for more lines.

use std::borrow::Cow;
use std::rc::Rc;

use anstyle::{AnsiColor, Style};
use rustyline::highlight::{CmdKind, Highlighter};
use rustyline::hint::{Hint, Hinter};
use rustyline::validate::{ValidationContext, ValidationResult, Validator};
use rustyline::{Context, Helper};
use tickwright_script::{Language, Prompt, Tint};

use super::console::command_in;
use crate::reference::{Form, Reference};
use crate::report::draw::{CYAN, DIM, paint};

#[derive(Clone)]
pub struct Editing {
    pub prompt: Rc<Prompt>,
    pub reference: Rc<Reference>,
    pub language: Language,
    /// Whether it is inside a stopped script.
    pub is_stopped: bool,
}

impl Helper for Editing {}

pub fn style(tint: Tint) -> Style {
    match tint {
        Tint::Keyword => AnsiColor::Magenta.on_default(),
        Tint::Name => CYAN,
        Tint::Literal => AnsiColor::Yellow.on_default(),
        Tint::Text => AnsiColor::Green.on_default(),
        Tint::Comment => DIM,
    }
}

/// Code in colour. Of the names, only those that are `known` get one.
pub fn colour(language: Language, code: &str, known: impl Fn(&str) -> bool) -> String {
    let (mut coloured, mut passed) = (String::new(), 0);
    for (bytes, tint) in language.tints(code) {
        let Some(text) = code.get(bytes.clone()).filter(|it| tint != Tint::Name || known(it))
        else {
            continue;
        };
        coloured += &code[std::mem::replace(&mut passed, bytes.end)..bytes.start];
        coloured += &paint(style(tint), text);
    }
    coloured + &code[passed..]
}

impl Highlighter for Editing {
    fn highlight<'l>(&self, line: &'l str, _: usize) -> Cow<'l, str> {
        if command_in(line).is_some() {
            let start = line.len() - line.trim_start().len();
            let end = line[start..].find(char::is_whitespace).map_or(line.len(), |at| start + at);
            return format!("{}{}", paint(CYAN.bold(), &line[..end]), &line[end..]).into();
        }
        let runtime = self.prompt.session().runtime();
        colour(self.language, line, |name| runtime.global_names().any(|it| it == name)).into()
    }

    fn highlight_hint<'h>(&self, hint: &'h str) -> Cow<'h, str> {
        paint(DIM, hint).into()
    }

    fn highlight_char(&self, _: &str, _: usize, kind: CmdKind) -> bool {
        kind != CmdKind::MoveCursor
    }
}

impl Validator for Editing {
    fn validate(&self, context: &mut ValidationContext) -> rustyline::Result<ValidationResult> {
        let code = context.input();
        Ok(match command_in(code).is_none() && self.prompt.is_unfinished(self.language, code) {
            true => ValidationResult::Incomplete,
            false => ValidationResult::Valid(None),
        })
    }
}

/// Such as the parameters that are still to come. It is to be read, not taken into the line.
pub struct Aside(String);

impl Hint for Aside {
    fn display(&self) -> &str {
        &self.0
    }

    fn completion(&self) -> Option<&str> {
        None
    }
}

impl Hinter for Editing {
    type Hint = Aside;

    fn hint(&self, line: &str, at: usize, _: &Context<'_>) -> Option<Aside> {
        if at == line.len() && line.ends_with('\n') {
            return Some(Aside("… go on, or drop it with Ctrl-C".to_owned()));
        }
        let is_between_arguments = at == line.len() && line.trim_end().ends_with(['(', ',']);
        let call =
            self.language.open_call(line).filter(|it| is_between_arguments && !it.in_table)?;
        let rest = |form: &Form| {
            Some(
                form.parameters
                    .get(call.argument..)?
                    .iter()
                    .map(|it| it.spelled())
                    .collect::<Vec<_>>(),
            )
        };
        let longest =
            self.reference.callee(&call)?.forms.iter().filter_map(rest).max_by_key(Vec::len)?;
        let space = if line.ends_with(',') { " " } else { "" };
        Some(Aside(format!("{space}{})", longest.join(", "))))
    }
}
