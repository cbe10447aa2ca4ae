//! A stretch of a world's history, written as the calls that repeat it.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};
use tickwright_core::Value;

use super::journal::{Kind, Step};
use super::{Moment, Prompt};
use crate::Language;
use crate::explore::handles::{Identity, parts};
use crate::explore::literal::{literal, quoted};

struct Writer<'a> {
    prompt: &'a Prompt,
    language: Language,
    /// What some call is given, and so needs a name.
    wanted: FxHashSet<Identity>,
    names: FxHashMap<Identity, String>,
    lines: Vec<String>,
}

impl Prompt {
    /// Statements that do to the world what was done between two moments. There are none if the
    /// calls are forgotten, or were given a handle from before.
    pub fn transcribe(&self, moments: Range<Moment>, language: Language) -> Option<String> {
        let record = self.journal.0.borrow();
        if moments.start < record.known_from {
            return None;
        }
        let steps = record.steps_in(moments.clone());
        let mut wanted = FxHashSet::default();
        let given = steps.iter().filter(|it| it.kind != Kind::Finds).flat_map(|it| &it.arguments);
        given.for_each(|argument| parts(argument, "", language, &mut |it, _| wanted.extend([it])));
        let mut writer = Writer {
            prompt: self,
            language,
            wanted,
            names: FxHashMap::default(),
            lines: Vec::new(),
        };
        let (mut reached, mut ticks) = (moments.start, 0);
        for step in steps {
            ticks += step.at - std::mem::replace(&mut reached, step.at + 1);
            let variable = writer.name_result(step);
            if variable.is_some() || step.kind != Kind::Finds {
                writer.ticks(std::mem::take(&mut ticks));
                writer.call(step, variable)?;
            }
        }
        writer.ticks(ticks + moments.end.saturating_sub(reached));
        let end = if language == Language::Lua { "" } else { ";" };
        Some(writer.lines.iter().map(|line| format!("{line}{end}")).collect::<Vec<_>>().join("\n"))
    }
}

impl Language {
    /// A string literal for this text.
    pub fn quote(self, text: &str) -> String {
        quoted(text, self)
    }

    /// Code for a value, unless it holds a handle.
    pub fn literal(self, value: &Value) -> Option<String> {
        literal(value, self, &mut |_| None)
    }

    /// A string literal for these lines of code, which keeps them as they are.
    pub fn quote_code(self, code: &str) -> String {
        let fences = |level: usize| match self {
            Self::Lua => (format!("[{}[", "=".repeat(level)), format!("]{}]", "=".repeat(level))),
            Self::Rhai => {
                (format!("#{}\"", "#".repeat(level)), format!("\"#{}", "#".repeat(level)))
            }
        };
        let fitting = (0..).map(fences).find(|(_, close)| !code.contains(close));
        let (open, close) = fitting.expect("no text holds fences of every length");
        format!("{open}\n{code}\n{close}")
    }
}

impl Writer<'_> {
    fn ticks(&mut self, count: u64) {
        self.lines.extend((count > 0).then(|| format!("ticks({count})")));
    }

    /// The variable for a step's result, if a later call needs a part of it.
    fn name_result(&mut self, step: &Step) -> Option<String> {
        let variable = format!("{}_{}", step.result.handle_kind(), self.names.len() + 1);
        let before = self.names.len();
        parts(&step.result, &variable, self.language, &mut |part, path| {
            if self.wanted.contains(&part) {
                self.names.entry(part).or_insert_with(|| path.to_owned());
            }
        });
        (self.names.len() > before).then_some(variable)
    }

    fn call(&mut self, step: &Step, variable: Option<String>) -> Option<()> {
        let host = self.prompt.session.runtime().host();
        let is_hosts = step.owner.is_some() || host.functions.iter().any(|it| it.name == step.name);
        let arguments = step.arguments.iter().map(|value| {
            let may_be_named = is_hosts && matches!(value, Value::Str(_));
            let constant = host.constants.iter().find(|it| may_be_named && it.value == *value);
            let handle = &mut |part: &Value| self.names.get(&Identity::of(part)?).cloned();
            constant.map(|it| it.name.clone()).or_else(|| literal(value, self.language, handle))
        });
        let (name, arguments) = (step.name, arguments.collect::<Option<Vec<_>>>()?.join(", "));
        let call = match step.owner {
            Some(owner) if step.kind == Kind::Finds => format!("{owner}.{name}"),
            Some(owner) => format!("{owner}.{name} = {arguments}"),
            None => format!("{name}({arguments})"),
        };
        // A Lua function may have only 200 locals.
        let keyword = match self.language {
            Language::Lua if self.names.len() > 150 => "",
            Language::Lua => "local ",
            Language::Rhai => "let ",
        };
        self.lines.push(variable.map_or(call.clone(), |it| format!("{keyword}{it} = {call}")));
        Some(())
    }
}
