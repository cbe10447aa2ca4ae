//! Calls and their arguments.

use std::ops::Range;

use super::{Chunk, Kind};
use crate::Language;

/// A call in a chunk, as token numbers.
#[derive(Clone, Debug)]
pub(crate) struct Call {
    /// The function's name.
    pub name: usize,
    /// What follows the name: the parentheses, or in Lua a lone string or table.
    pub tail: Range<usize>,
    pub has_parentheses: bool,
}

impl Chunk {
    /// The call whose function this token names, if it does.
    pub fn call_at(&self, name: usize) -> Option<Call> {
        let next = *self.tokens.get(name + 1)?;
        if self.tokens.kind(name) != Kind::Name || !matches!(next.kind, Kind::Open | Kind::Text) {
            return None;
        }
        let opener = self.text(name + 1);
        let has_parentheses = opener == "(";
        let is_bare = self.language == Language::Lua && (opener == "{" || next.kind == Kind::Text);
        let is_closed = next.kind == Kind::Text || next.partner() > name + 1;
        let is_definition = matches!(self.text(name.wrapping_sub(1)), "function" | "fn");
        ((has_parentheses || is_bare) && is_closed && !is_definition).then(|| Call {
            name,
            tail: name + 1..next.partner() + 1,
            has_parentheses,
        })
    }

    /// The tokens of each argument.
    pub fn arguments(&self, call: &Call) -> Vec<Range<usize>> {
        if !call.has_parentheses {
            return vec![call.tail.clone()];
        }
        let mut arguments = self.tokens.split(call.tail.start + 1..call.tail.end - 1, Kind::Comma);
        arguments.retain(|argument| !argument.is_empty());
        arguments
    }

    /// The tokens of the argument for a parameter. A method's first is before its name, not here.
    pub fn argument(&self, call: &Call, parameter: usize) -> Option<Range<usize>> {
        let receiver = if self.language == Language::Lua { Kind::Colon } else { Kind::Dot };
        let is_method = self.tokens.kind(call.name.wrapping_sub(1)) == receiver;
        self.arguments(call).get(parameter.checked_sub(usize::from(is_method))?).cloned()
    }

    pub fn call_bytes(&self, call: &Call) -> Range<usize> {
        self.tokens.bytes(call.name..call.tail.end)
    }

    /// The line that Lua reports for a call: the one on which the token after the name ends.
    pub fn reported_line(&self, call: &Call) -> usize {
        self.source.line_of(self.tokens[call.tail.start].bytes().end - 1)
    }

    /// The calls of a name that Lua would report on a line.
    pub fn calls_on(&self, line: usize, name: &str) -> Vec<Call> {
        let tokens = self.tokens_on(line);
        // The name, and the start of a long string, can be on an earlier line.
        let calls = self.find_name(name, tokens.start.saturating_sub(2)..tokens.end);
        let calls = calls.filter_map(|at| self.call_at(at));
        calls.filter(|call| self.reported_line(call) == line).collect()
    }
}
