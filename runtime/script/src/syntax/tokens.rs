//! A script as a flat list of tokens whose brackets know their partners.

use std::ops::{Deref, Range};

use super::{lua_lexer, rhai_lexer};
use crate::Language;

/// What a token does, in terms that both languages share.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Name,
    /// A number, a character, `true`, `false` or `nil`.
    Literal,
    /// A string of any form.
    Text,
    /// A bracket, or a Lua word that `end` or `until` closes.
    Open,
    Close,
    Comma,
    Dot,
    Colon,
    /// Rhai's `::`.
    Path,
    Or,
    And,
    Not,
    Compare,
    /// Rhai's `in` and `!in`.
    Within,
    /// `local`, `let` or `const`.
    Declare,
    /// An operator that binds more tightly than a comparison.
    Operator,
    /// Any other keyword or sign. An expression that holds one is not taken apart.
    Other,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Token {
    pub kind: Kind,
    start: u32,
    end: u32,
    /// The matching bracket; for any other token, itself.
    partner: u32,
}

impl Token {
    pub fn bytes(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn partner(self) -> usize {
        self.partner as usize
    }
}

pub(crate) struct Tokens {
    list: Vec<Token>,
    /// Whether every bracket has a partner. If not, the code is left for the engine to refuse.
    pub balanced: bool,
}

impl Tokens {
    pub fn scan(text: &str, language: Language) -> Self {
        let skipped = if has_shebang(text) { text.find('\n').unwrap_or(text.len()) } else { 0 };
        let mut tokens = Self { list: Vec::with_capacity(text.len() / 4), balanced: true };
        let mut unclosed = Vec::new();
        let mut add = |kind, bytes: Range<usize>| {
            let index = tokens.list.len() as u32;
            let (start, end) = ((bytes.start + skipped) as u32, (bytes.end + skipped) as u32);
            let mut partner = index;
            match kind {
                Kind::Open => unclosed.push(index),
                Kind::Close => match unclosed.pop() {
                    Some(open) => (tokens.list[open as usize].partner, partner) = (index, open),
                    None => tokens.balanced = false,
                },
                _ => {}
            }
            tokens.list.push(Token { kind, start, end, partner });
        };
        match language {
            Language::Lua => lua_lexer::scan(&text[skipped..], &mut add),
            Language::Rhai => rhai_lexer::scan(&text[skipped..], &mut add),
        }
        tokens.balanced &= unclosed.is_empty();
        tokens
    }

    /// A token's kind; past either end, [`Kind::Other`].
    pub fn kind(&self, index: usize) -> Kind {
        self.list.get(index).map_or(Kind::Other, |token| token.kind)
    }

    /// The bytes from the first to the last of these tokens, of which there must be some.
    pub fn bytes(&self, tokens: Range<usize>) -> Range<usize> {
        self.list[tokens.start].start as usize..self.list[tokens.end - 1].end as usize
    }

    pub fn starting_within(&self, bytes: Range<usize>) -> Range<usize> {
        let first_from = |byte| self.list.partition_point(|token| (token.start as usize) < byte);
        first_from(bytes.start)..first_from(bytes.end)
    }

    /// These tokens, less the insides and ends of brackets.
    pub fn outermost(&self, tokens: Range<usize>) -> impl Iterator<Item = usize> {
        let after = |&at: &usize| Some(self.list.get(at)?.partner().max(at) + 1);
        std::iter::successors(Some(tokens.start), after).take_while(move |&at| at < tokens.end)
    }

    /// The stretches between the outermost tokens that are separators.
    pub fn split(&self, tokens: Range<usize>, separator: Kind) -> Vec<Range<usize>> {
        let cuts = self.outermost(tokens.clone()).filter(|&at| self.kind(at) == separator);
        let mut start = tokens.start;
        cuts.chain([tokens.end]).map(|cut| std::mem::replace(&mut start, cut + 1)..cut).collect()
    }
}

impl Deref for Tokens {
    type Target = [Token];

    fn deref(&self) -> &[Token] {
        &self.list
    }
}

pub(super) fn has_shebang(text: &str) -> bool {
    text.starts_with("#!")
}
