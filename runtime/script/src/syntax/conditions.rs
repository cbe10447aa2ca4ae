//! Takes a check's condition apart into the operands whose values explain it.

use std::ops::Range;

use super::{Call, Chunk, Kind};
use crate::Language;

/// Parentheses and `not`s nested deeper than this are shown as one operand.
const DEEPEST: usize = 16;

/// A part of a condition whose value is noted as it is evaluated.
#[derive(Clone, Debug)]
pub(crate) struct Probe {
    /// The name token of the call that it belongs to.
    pub call: usize,
    pub tokens: Range<usize>,
    /// `and` and `or` skip operands, whose noted values are then those of an earlier time. This
    /// part was evaluated only if that probe was, and had that truth.
    pub guard: Option<(usize, bool)>,
    /// Whether its value is worth showing, or is only there as a guard.
    pub shown: bool,
}

impl Chunk {
    /// The condition that decides a call's verdict: an argument of `check`, or the expression that
    /// a function written in place returns to `eventually` or `always`.
    pub fn condition(&self, call: &Call) -> Option<Range<usize>> {
        match self.text(call.name) {
            "check" => self.argument(call, 1),
            "eventually" | "always" => self.returned_expression(self.argument(call, 2)?),
            // The assertions of `stdlib/busted` about a truth.
            "is_true" | "is_false" | "is_truthy" | "is_falsy" | "truthy" | "falsy" | "assert"
                if self.language == Language::Lua && self.role == super::Role::Script =>
            {
                self.argument(call, 0)
            }
            _ => None,
        }
    }

    fn returned_expression(&self, function: Range<usize>) -> Option<Range<usize>> {
        let (start, end) = (function.start, function.end);
        let body = match (self.language, self.text(start)) {
            (Language::Lua, "function") => {
                let returns = |&at: &usize| self.text(at) == "return";
                // Any other `return` could end the function without passing the probes.
                let mut all = (start + 1..end).filter(returns);
                let last = self.tokens.outermost(start + 1..end - 1).find(returns)?;
                (all.next() == Some(last)).then_some(last + 1..end - 1)?
            }
            (Language::Rhai, "||") if self.is_bracketed(start + 1..end, "{") => start + 2..end - 1,
            (Language::Rhai, "||") => start + 1..end,
            _ => return None,
        };
        let start = body.start + usize::from(self.text(body.start) == "return");
        let end = body.end - usize::from(self.text(body.end - 1) == ";");
        (start < end).then_some(start..end)
    }

    fn is_bracketed(&self, tokens: Range<usize>, bracket: &str) -> bool {
        self.text(tokens.start) == bracket && self.tokens[tokens.start].partner() + 1 == tokens.end
    }

    /// Adds the probes for a call's condition. One that is a single operand needs none, since the
    /// function gets its value anyway.
    pub(super) fn add_probes(&self, call: &Call, probes: &mut Vec<Probe>) {
        if let Some(condition) = self.condition(call) {
            Parser { chunk: self, call: call.name, probes }.take_apart(condition, None, 0);
        }
    }
}

type Guard = Option<(usize, bool)>;

struct Parser<'a> {
    chunk: &'a Chunk,
    call: usize,
    probes: &'a mut Vec<Probe>,
}

impl Parser<'_> {
    /// Probes the parts of an expression. False if it has none.
    fn take_apart(&mut self, whole: Range<usize>, guard: Guard, depth: usize) -> bool {
        let tokens = &self.chunk.tokens;
        let present = tokens.outermost(whole.clone()).fold(0, |set, at| set | bit(tokens.kind(at)));
        let has = |kind| present & bit(kind) != 0;
        if whole.is_empty() || depth > DEEPEST || has(Kind::Other) || has(Kind::Comma) {
            return false;
        }
        let loosest =
            [Kind::Or, Kind::And, Kind::Compare, Kind::Within].into_iter().find(|it| has(*it));
        if let Some(operator) = loosest {
            let parts = tokens.split(whole, operator);
            return !parts.iter().any(Range::is_empty)
                && self.operands(operator, parts, guard, depth);
        }
        if tokens.kind(whole.start) == Kind::Not && whole.len() > 1 && !has(Kind::Operator) {
            let negated = whole.start + 1..whole.end;
            if !self.take_apart(negated.clone(), guard, depth + 1) {
                self.operand(negated, guard);
            }
            return true;
        }
        self.chunk.is_bracketed(whole.clone(), "(")
            && self.take_apart(whole.start + 1..whole.end - 1, guard, depth + 1)
    }

    fn operands(
        &mut self,
        operator: Kind,
        parts: Vec<Range<usize>>,
        mut guard: Guard,
        depth: usize,
    ) -> bool {
        let last = parts.len() - 1;
        for (index, part) in parts.into_iter().enumerate() {
            match operator {
                Kind::Compare => self.operand(part, guard),
                // Noting a Rhai value copies it, and what is searched may be huge.
                Kind::Within if index > 0 => {}
                Kind::Within => self.operand(part, guard),
                _ => {
                    let has_parts = self.take_apart(part.clone(), guard, depth + 1);
                    if index < last {
                        let shown = !has_parts && !self.is_literal(&part);
                        self.probes.push(Probe { call: self.call, tokens: part, guard, shown });
                        guard = Some((self.probes.len() - 1, operator == Kind::And));
                    } else if !has_parts {
                        self.operand(part, guard);
                    }
                }
            }
        }
        true
    }

    fn operand(&mut self, tokens: Range<usize>, guard: Guard) {
        if !self.is_literal(&tokens) {
            self.probes.push(Probe { call: self.call, tokens, guard, shown: true });
        }
    }

    fn is_literal(&self, tokens: &Range<usize>) -> bool {
        self.chunk.is_literal(tokens.clone())
    }
}

impl Chunk {
    /// Whether these tokens spell out their own value, so that showing it would add nothing.
    pub fn is_literal(&self, tokens: Range<usize>) -> bool {
        let value = tokens.start + usize::from(self.text(tokens.start) == "-");
        value + 1 == tokens.end && matches!(self.tokens.kind(value), Kind::Literal | Kind::Text)
    }
}

fn bit(kind: Kind) -> u32 {
    1 << kind as u32
}
