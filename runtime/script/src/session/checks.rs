//! Recording a check, and explaining one that failed.

use std::ops::Range;

use tickwright_core::event::{Attachment, Check, FailureKind};
use tickwright_core::{Diagnostic, Event, Value};

use super::{Focus, Frame, Session};
use crate::syntax::Chunk;
use crate::{Language, Outcome};

/// Why a check failed, in terms of the call's arguments.
#[derive(Default)]
pub(crate) struct Mismatch {
    pub remarks: Vec<(usize, Remark)>,
    pub notes: Vec<String>,
    pub help: Option<String>,
    pub detail: Option<Value>,
    pub files: Vec<Attachment>,
}

/// What is said of one argument.
pub(crate) enum Remark {
    Text(String),
    /// A word such as "got", and the value.
    Value(&'static str, String),
    /// The argument is or returns a condition, which had this value.
    Condition(Value),
}

impl Mismatch {
    pub fn at(mut self, parameter: usize, text: impl Into<String>) -> Self {
        self.remarks.push((parameter, Remark::Text(text.into())));
        self
    }

    pub fn value(mut self, parameter: usize, word: &'static str, value: &Value) -> Self {
        let shown = match value {
            Value::Str(text) if text.contains('\n') => {
                format!("{} lines", text.split('\n').count())
            }
            other => other.brief(),
        };
        self.remarks.push((parameter, Remark::Value(word, shown)));
        self
    }

    pub fn condition(mut self, parameter: usize, verdict: Value) -> Self {
        self.remarks.push((parameter, Remark::Condition(verdict)));
        self
    }

    pub fn note(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }
}

impl Session {
    /// Records a check that held. Gives true, for the script.
    #[inline]
    pub(crate) fn pass(&self, name: &str, detail: Option<&Value>) -> Outcome<bool> {
        self.count_check(name, true, detail);
        Ok(true)
    }

    /// Records and reports a check that did not hold. Gives false, for the script.
    pub(crate) fn fail(&self, name: &str, mut mismatch: Mismatch) -> Outcome<bool> {
        if let Some(case) = self.count_check(name, false, mismatch.detail.as_ref()) {
            let files = std::mem::take(&mut mismatch.files);
            self.report(case, FailureKind::Check, files, || self.explain(name, mismatch))?;
        }
        Ok(false)
    }

    /// Reports an error under the running test, or else as a case of this name. `-k` never leaves
    /// that out, since the tests that it wants may be the ones that the error kept from running.
    pub(crate) fn fail_with(
        &self,
        name: &str,
        kind: FailureKind,
        error: Diagnostic,
    ) -> Outcome<()> {
        let case = self.cases.borrow_mut().count_check(name, |_| true);
        case.map_or(Ok(()), |case| self.report(case, kind, Vec::new(), || error))
    }

    #[inline]
    fn count_check(&self, name: &str, passed: bool, detail: Option<&Value>) -> Option<usize> {
        let case = self.cases.borrow_mut().count_check(name, |name| self.wants_case(name))?;
        if self.settings.transcript && !self.is_hushed.get() {
            let detail = detail.map(Value::to_text);
            self.emit(Event::Check(Check { name: name.to_owned(), passed, detail }));
        }
        Some(case)
    }

    pub(crate) fn explain(&self, name: &str, mismatch: Mismatch) -> Diagnostic {
        let trace = self.trace();
        let mut error = Diagnostic { help: mismatch.help, ..Diagnostic::new(name) };
        let mut parts = Vec::new();
        for (parameter, remark) in mismatch.remarks {
            let argument =
                trace.innermost().and_then(|frame| Some((frame, frame.argument(parameter)?)));
            let says = match remark {
                Remark::Text(text) => text,
                Remark::Value(word, value) => format!("{word} {value}"),
                Remark::Condition(verdict) => {
                    if let Some((frame, tokens)) = argument {
                        parts.extend(self.explain_condition(frame, tokens, &verdict));
                    }
                    continue;
                }
            };
            match argument {
                Some((frame, tokens)) => {
                    parts.push((frame.first_line(frame.chunk.tokens.bytes(tokens)), says))
                }
                None => error.notes.push(says),
            }
        }
        error.notes.extend(mismatch.detail.map(|detail| detail.to_text()));
        error.notes.extend(mismatch.notes);
        trace.attach(&mut error, Focus::Parts(parts));
        error
    }

    /// The whole condition, then each operand that was evaluated, with its value.
    fn explain_condition(
        &self,
        frame: &Frame,
        argument: Range<usize>,
        verdict: &Value,
    ) -> Vec<(Range<usize>, String)> {
        let chunk = &frame.chunk;
        let Some(call) = &frame.call else { return Vec::new() };
        let (first, probes) = chunk.rewrite.probes_of(call.name);
        let mut truths: Vec<Option<bool>> = Vec::with_capacity(probes.len());
        let mut operands = Vec::new();
        for (index, probe) in probes.iter().enumerate() {
            let was_reached =
                probe.guard.is_none_or(|(guard, truth)| truths[guard - first] == Some(truth));
            let slot = Chunk::slot(chunk.id, first + index);
            let value = was_reached.then(|| match chunk.language {
                Language::Lua => self.lua.get().map(|lua| lua.probed(slot)).unwrap_or_default(),
                Language::Rhai => self.rhai().probed(self, slot),
            });
            truths.push(
                value.as_ref().map(|value| !matches!(value, Value::Nil | Value::Bool(false))),
            );
            if let Some(value) = value.filter(|_| probe.shown) {
                operands.push((chunk.tokens.bytes(probe.tokens.clone()), value.brief()));
            }
        }
        let whole = match chunk.condition(call) {
            Some(condition) => chunk.tokens.bytes(condition),
            None => frame.first_line(chunk.tokens.bytes(argument)),
        };
        let says = if operands.is_empty() { verdict.brief() } else { String::new() };
        [(whole, says)].into_iter().chain(operands).collect()
    }
}
