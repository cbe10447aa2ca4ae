//! Lua's tokens.

use std::ops::Range;

use logos::{Lexer, Logos};

use super::Kind;

#[derive(Logos)]
#[logos(skip r"[ \t\n\x0B\x0C]+")]
enum Lexeme {
    #[token("--", comment)]
    Comment,

    #[regex(r"[A-Za-z_][A-Za-z0-9_]*", |lexer| word(lexer.slice()))]
    #[regex(r"\.?[0-9]([eEpP][+-]|[0-9A-Za-z.])*", |_| Kind::Literal)]
    #[regex(r#"["']"#, quoted)]
    #[regex(r"\[=*\[", long_string)]
    #[regex(r"[(\[{]", |_| Kind::Open)]
    #[regex(r"[)\]}]", |_| Kind::Close)]
    #[token(",", |_| Kind::Comma)]
    #[token(".", |_| Kind::Dot)]
    #[token(":", |_| Kind::Colon)]
    #[regex(r"==|~=|<=|>=|<|>", |_| Kind::Compare)]
    #[regex(r"\.\.\.?|<<|>>|[-+*/%^#&~|]", |_| Kind::Operator)]
    #[regex(r"::|[=;]", |_| Kind::Other)]
    Token(Kind),
}

pub(super) fn scan(text: &str, add: &mut impl FnMut(Kind, Range<usize>)) {
    for (lexeme, bytes) in Lexeme::lexer(text).spanned() {
        match lexeme {
            Ok(Lexeme::Comment) => {}
            Ok(Lexeme::Token(kind)) => add(kind, bytes),
            Err(()) => add(Kind::Other, bytes),
        }
    }
}

fn word(word: &str) -> Kind {
    match word {
        "function" | "do" | "if" | "repeat" => Kind::Open,
        "end" | "until" => Kind::Close,
        "or" => Kind::Or,
        "and" => Kind::And,
        "not" => Kind::Not,
        "local" => Kind::Declare,
        "true" | "false" | "nil" => Kind::Literal,
        "break" | "else" | "elseif" | "for" | "goto" | "in" | "return" | "then" | "while" => {
            Kind::Other
        }
        _ => Kind::Name,
    }
}

fn quoted(lexer: &mut Lexer<'_, Lexeme>) -> Kind {
    lexer.bump(super::literal::quoted_length(lexer.remainder(), lexer.slice().as_bytes()[0]));
    Kind::Text
}

fn long_string(lexer: &mut Lexer<'_, Lexeme>) -> Kind {
    skip_long_bracket(lexer, lexer.slice().len() - 2);
    Kind::Text
}

fn comment(lexer: &mut Lexer<'_, Lexeme>) {
    let rest = lexer.remainder();
    let after_signs = rest.strip_prefix('[').map(|inner| inner.trim_start_matches('='));
    match after_signs.filter(|after| after.starts_with('[')) {
        Some(after) => skip_long_bracket(lexer, rest.len() - after.len() - 1),
        None => lexer.bump(rest.find('\n').unwrap_or(rest.len())),
    }
}

fn skip_long_bracket(lexer: &mut Lexer<'_, Lexeme>, level: usize) {
    let (rest, closer) = (lexer.remainder(), format!("]{}]", "=".repeat(level)));
    lexer.bump(rest.find(&closer).map_or(rest.len(), |at| at + closer.len()));
}
