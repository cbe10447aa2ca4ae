//! What a line editor asks about code that is still being typed.

use std::ops::Range;

use super::{Chunk, Kind, Tokens};
use crate::Language;

/// How a stretch of code is shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tint {
    /// A word of the language.
    Keyword,
    /// Any other word, unless it follows a dot.
    Name,
    /// A number, `true`, `false` or `nil`.
    Literal,
    /// A string.
    Text,
    /// A comment.
    Comment,
}

/// The call whose arguments are being typed.
#[derive(Debug, PartialEq, Eq)]
pub struct OpenCall<'a> {
    /// The function's name.
    pub name: &'a str,
    /// Whether it is called on something that stands before its name.
    pub is_method: bool,
    /// The argument that the code ends in, from 0.
    pub argument: usize,
    /// Whether the code ends inside a table in that argument.
    pub in_table: bool,
}

impl Language {
    /// The stretches of code that have a colour, in order.
    pub fn tints(self, code: &str) -> Vec<(Range<usize>, Tint)> {
        let tokens = Tokens::scan(code, self);
        let mut tints = Vec::new();
        let mut passed = 0;
        let gap = |bytes: Range<usize>| {
            (!code[bytes.clone()].trim().is_empty()).then_some((bytes, Tint::Comment))
        };
        for (index, token) in tokens.iter().enumerate() {
            let bytes = token.bytes();
            tints.extend(gap(std::mem::replace(&mut passed, bytes.end)..bytes.start));
            let text = &code[bytes.clone()];
            let is_member = matches!(tokens.kind(index.wrapping_sub(1)), Kind::Dot | Kind::Colon);
            let tint = match token.kind {
                Kind::Name if is_member => continue,
                Kind::Name => Tint::Name,
                Kind::Literal => Tint::Literal,
                Kind::Text => Tint::Text,
                // A piece of a string that has code in it.
                _ if self == Self::Rhai && (text.contains('`') || text.ends_with("${")) => {
                    Tint::Text
                }
                _ if text.ends_with(|letter: char| letter.is_ascii_alphabetic()) => Tint::Keyword,
                _ => continue,
            };
            tints.push((bytes, tint));
        }
        tints.extend(gap(passed..code.len()));
        tints
    }

    /// How many brackets and blocks are open in `code`, given how many were before its last line.
    pub fn depth(self, code: &str, before: isize) -> isize {
        let line = code.rsplit('\n').next().unwrap_or(code);
        // A line can be read by itself unless a string or comment runs into or out of it.
        let fences: &[_] = match self {
            Self::Lua => &["[[", "[=", "]]", "=]", "\\"],
            Self::Rhai => &["`", "/*", "*/", "#\"", "\"#", "\\"],
        };
        let is_alone = !fences.iter().any(|fence| line.contains(fence));
        let (before, text) = if is_alone { (before, line) } else { (0, code) };
        let change = |kind| isize::from(kind == Kind::Open) - isize::from(kind == Kind::Close);
        before + Tokens::scan(text, self).iter().map(|token| change(token.kind)).sum::<isize>()
    }

    /// The innermost call that this code leaves open.
    pub fn open_call(self, code: &str) -> Option<OpenCall<'_>> {
        let tokens = Tokens::scan(code, self);
        let text = |at: usize| tokens.get(at).map_or("", |token| &code[token.bytes()]);
        let is_open = |&at: &usize| tokens.kind(at) == Kind::Open && tokens[at].partner() == at;
        let mut unclosed = (0..tokens.len()).rev().filter(is_open);
        let mut open = unclosed.next()?;
        let in_table = text(open) == if self == Self::Lua { "{" } else { "#{" };
        let follows_name = |at: usize| tokens.kind(at.wrapping_sub(1)) == Kind::Name;
        let mut end = tokens.len();
        if in_table && !follows_name(open) {
            (end, open) = (open, unclosed.next()?);
        }
        if !follows_name(open) || !matches!(text(open), "(" | "{") {
            return None;
        }
        let is_bare_table = text(open) == "{";
        let receiver = if self == Self::Lua { Kind::Colon } else { Kind::Dot };
        (!is_bare_table || in_table).then(|| OpenCall {
            name: text(open - 1),
            is_method: tokens.kind(open.wrapping_sub(2)) == receiver,
            argument: if is_bare_table {
                0
            } else {
                tokens.split(open + 1..end, Kind::Comma).len() - 1
            },
            in_table,
        })
    }
}

impl Chunk {
    /// The names that Lua's `local` declares outside any block, and whether each is a constant.
    pub fn top_level_locals(&self) -> Vec<(&str, bool)> {
        let tokens = &self.tokens;
        let mut locals = Vec::new();
        let declarations = tokens.outermost(0..tokens.len());
        for keyword in declarations.filter(|&at| tokens.kind(at) == Kind::Declare) {
            if self.text(keyword + 1) == "function" {
                locals.push((self.text(keyword + 2), false));
                continue;
            }
            let mut name = keyword + 1;
            while tokens.kind(name) == Kind::Name {
                let has_attribute = self.text(name + 1) == "<";
                locals.retain(|(earlier, _)| *earlier != self.text(name));
                locals.push((self.text(name), has_attribute));
                let after = name + if has_attribute { 4 } else { 1 };
                name = if tokens.kind(after) == Kind::Comma { after + 1 } else { usize::MAX };
            }
        }
        locals
    }

    /// Where Rhai's statements start, and whether each calls a function that `may_stop`.
    pub(super) fn rhai_statements(&self, may_stop: impl Fn(&str) -> bool) -> Vec<(usize, bool)> {
        let tokens = &self.tokens;
        let mut starts = Vec::new();
        // For each open bracket, whether it holds statements; and the depth of each open `switch`.
        let (mut blocks, mut switches) = (vec![true], Vec::new());
        for at in 0..tokens.len() {
            let is_word = matches!(tokens.kind(at), Kind::Name | Kind::Declare);
            let starts_here = match self.text(at.wrapping_sub(1)) {
                "" | ";" | "{" => tokens.kind(at) != Kind::Close,
                "}" => is_word && self.text(tokens[at - 1].partner()) == "{",
                _ => false,
            };
            if starts_here && blocks.last() == Some(&true) {
                let own = (at..tokens.len()).take(256).take_while(|&at| self.text(at) != ";");
                starts.push((tokens[at].bytes().start, own.map(|at| self.text(at)).any(&may_stop)));
            }
            match (tokens.kind(at), self.text(at)) {
                (_, "switch") => switches.push(blocks.len()),
                (Kind::Open, "{") => {
                    let is_switch = switches.pop_if(|depth| *depth == blocks.len()).is_some();
                    blocks.push(!is_switch);
                }
                (Kind::Open, _) => blocks.push(false),
                (Kind::Close, _) => drop(blocks.pop()),
                _ => {}
            }
        }
        starts
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    #[test]
    fn the_open_call_is_the_innermost() {
        let found = |language: Language, code| {
            language.open_call(code).map(|it| (it.name, it.is_method, it.argument, it.in_table))
        };
        assert_eq!(found(Language::Lua, "a(b(1, 2), 'x,y', "), Some(("a", false, 2, false)));
        assert_eq!(found(Language::Lua, "a(1, img:crop(1, "), Some(("crop", true, 1, false)));
        assert_eq!(found(Language::Lua, "shot { zoom = 1, "), Some(("shot", false, 0, true)));
        assert_eq!(found(Language::Rhai, "a(1, #{ b: 1, "), Some(("a", false, 1, true)));
        assert_eq!(found(Language::Rhai, "if a { "), None);
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(0), failure_persistence: None, ..Config::default() })]

        #[test]
        fn half_typed_code_is_cut_only_between_characters(code in r##"([a1 é😀\n\\"'`#$=(){}\[\],.:;/*-]|end|local |switch ){0,24}"##) {
            for language in Language::ALL {
                let mut passed = 0;
                for (bytes, _) in language.tints(&code) {
                    prop_assert!(passed <= bytes.start && code.get(bytes.clone()).is_some());
                    passed = bytes.end;
                }
                let _ = language.open_call(&code);
            }
        }
    }
}
