//! String literals, and finding the code that `run` was given inside one.

use std::ops::Range;

use super::{Chunk, Kind};

/// The length of a quoted string's remainder, closing quote included.
pub(super) fn quoted_length(rest: &str, quote: u8) -> usize {
    let mut bytes = rest.bytes().enumerate();
    while let Some((at, byte)) = bytes.next() {
        if byte == b'\\' {
            bytes.next();
        } else if byte == quote {
            return at + 1;
        }
    }
    rest.len()
}

impl Chunk {
    /// If this token is a string whose value is `code`, where these bytes of `code` are in it.
    pub fn inside_literal(
        &self,
        token: usize,
        code: &str,
        bytes: Range<usize>,
    ) -> Option<Range<usize>> {
        if self.tokens.kind(token) != Kind::Text {
            return None;
        }
        let (body, has_escapes) = body_of(self.text(token))?;
        let base = self.tokens[token].bytes().start + body.start;
        let body = &self.text(token)[body];
        let start = align(body, has_escapes, code, bytes.start)?;
        Some(base + start..base + align(body, has_escapes, code, bytes.end)?)
    }
}

/// The bytes between a literal's delimiters, and whether backslashes escape there.
fn body_of(literal: &str) -> Option<(Range<usize>, bool)> {
    let (delimiter, skips_line_end) = match literal.as_bytes().first()? {
        b'[' => (literal[1..].find('[')? + 2, true),
        b'#' => (literal.find('"')? + 1, false),
        quote => (1, *quote == b'`'),
    };
    let start = delimiter + usize::from(skips_line_end && literal[delimiter..].starts_with('\n'));
    let body = start..literal.len().checked_sub(delimiter)?;
    literal.get(body.clone()).map(|_| (body, literal.starts_with(['"', '\''])))
}

/// Walks a literal's body and its value side by side, to find the place in the body of one byte
/// of the value. None if the body does not spell that value.
fn align(body: &str, has_escapes: bool, value: &str, wanted: usize) -> Option<usize> {
    let mut rest = body;
    let mut found = None;
    for (at, letter) in value.char_indices() {
        if at >= wanted {
            found.get_or_insert(body.len() - rest.len());
        }
        rest = match rest.strip_prefix('\\').filter(|_| has_escapes) {
            Some(escape) => escape.get(escape_length(escape)..)?,
            None => rest.strip_prefix(letter)?,
        };
    }
    rest.is_empty().then(|| found.unwrap_or(body.len()))
}

/// The length of what follows a backslash, in either language.
fn escape_length(escape: &str) -> usize {
    match escape.as_bytes() {
        [b'u', b'{', ..] => escape.find('}').map_or(1, |close| close + 1),
        [b'x', ..] => 3,
        [b'u', ..] => 5,
        [b'U', ..] => 9,
        digits => digits.iter().take(3).take_while(|byte| byte.is_ascii_digit()).count().max(1),
    }
}
