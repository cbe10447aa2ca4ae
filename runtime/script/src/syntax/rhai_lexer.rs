//! Rhai's tokens.

use std::ops::Range;

use logos::{Lexer, Logos};

use super::Kind;
use super::literal::quoted_length;

#[derive(Logos)]
#[logos(skip r"[ \t\n\x0B\x0C]+")]
enum Lexeme {
    #[token("//", line_comment)]
    #[token("/*", block_comment)]
    Comment,

    #[token("`")]
    Backtick,

    #[regex(r"[A-Za-z_][A-Za-z0-9_]*", |lexer| word(lexer.slice()))]
    #[regex(r"[0-9][0-9A-Za-z_]*(\.[0-9][0-9A-Za-z_]*)?", |_| Kind::Literal)]
    #[regex(r#"["']"#, quoted)]
    #[regex(r##"#+""##, raw_string)]
    #[regex(r"[(\[{]|#\{|\?\[", |_| Kind::Open)]
    #[regex(r"[)\]}]", |_| Kind::Close)]
    #[token(",", |_| Kind::Comma)]
    #[regex(r"\??\.", |_| Kind::Dot)]
    #[token("::", |_| Kind::Path)]
    #[token("||", |_| Kind::Or)]
    #[token("&&", |_| Kind::And)]
    #[token("!", |_| Kind::Not)]
    #[regex(r"==|!=|<=|>=|<|>", |_| Kind::Compare)]
    #[regex(r"\.\.=?|<<|>>|\?\?|[-+*/%]", |_| Kind::Operator)]
    #[regex(r"=>|[=;:|&^]", |_| Kind::Other)]
    Token(Kind),
}

pub(super) fn scan(text: &str, add: &mut impl FnMut(Kind, Range<usize>)) {
    let mut lexer = Lexeme::lexer(text);
    // A string with `${...}` in it is a bracket: its text pieces open, separate and close the code
    // between them. For each open bracket, whether it is such a string.
    let mut brackets: Vec<bool> = Vec::new();
    while let Some(lexeme) = lexer.next() {
        let kind = match lexeme {
            Ok(Lexeme::Comment) => continue,
            Ok(Lexeme::Backtick) if text_until_code(&mut lexer) => {
                brackets.push(true);
                Kind::Open
            }
            Ok(Lexeme::Backtick) => Kind::Text,
            Ok(Lexeme::Token(Kind::Open)) => {
                brackets.push(false);
                Kind::Open
            }
            Ok(Lexeme::Token(Kind::Close)) => {
                let in_string = brackets.pop() == Some(true);
                if in_string && text_until_code(&mut lexer) {
                    brackets.push(true);
                    Kind::Other
                } else {
                    Kind::Close
                }
            }
            Ok(Lexeme::Token(Kind::Not)) if starts_with_word(lexer.remainder(), "in") => {
                lexer.bump(2);
                Kind::Within
            }
            Ok(Lexeme::Token(kind)) => kind,
            Err(()) => Kind::Other,
        };
        add(kind, lexer.span());
    }
}

fn starts_with_word(text: &str, word: &str) -> bool {
    let continues = |letter: char| letter.is_alphanumeric() || letter == '_';
    text.strip_prefix(word).is_some_and(|rest| !rest.starts_with(continues))
}

fn word(word: &str) -> Kind {
    match word {
        "in" => Kind::Within,
        "let" | "const" => Kind::Declare,
        "true" | "false" => Kind::Literal,
        "if" | "else" | "switch" | "loop" | "while" | "for" | "do" | "until" | "fn" | "return"
        | "throw" | "try" | "catch" | "break" | "continue" | "import" | "export" | "as" => {
            Kind::Other
        }
        _ => Kind::Name,
    }
}

/// Takes in the text of a backtick string. True if code follows, false if the string is over.
fn text_until_code(lexer: &mut Lexer<'_, Lexeme>) -> bool {
    let rest = lexer.remainder().as_bytes();
    let mut at = 0;
    let (length, code_follows) = loop {
        match rest[at..] {
            [] => break (at, false),
            [b'`', b'`', ..] => at += 2,
            [b'`', ..] => break (at + 1, false),
            [b'\\', b'$', b'{', ..] => at += 3,
            [b'$', b'{', ..] => break (at + 2, true),
            _ => at += 1,
        }
    };
    lexer.bump(length);
    code_follows
}

fn quoted(lexer: &mut Lexer<'_, Lexeme>) -> Kind {
    let quote = lexer.slice().as_bytes()[0];
    lexer.bump(quoted_length(lexer.remainder(), quote));
    // Two quotes in a row stand for one, inside the string.
    while quote == b'"' && lexer.remainder().starts_with('"') {
        lexer.bump(1 + quoted_length(&lexer.remainder()[1..], quote));
    }
    Kind::Text
}

fn raw_string(lexer: &mut Lexer<'_, Lexeme>) -> Kind {
    let (rest, closer) = (lexer.remainder(), lexer.slice().chars().rev().collect::<String>());
    lexer.bump(rest.find(&closer).map_or(rest.len(), |at| at + closer.len()));
    Kind::Text
}

fn line_comment(lexer: &mut Lexer<'_, Lexeme>) {
    let rest = lexer.remainder();
    lexer.bump(rest.find('\n').unwrap_or(rest.len()));
}

fn block_comment(lexer: &mut Lexer<'_, Lexeme>) {
    let rest = lexer.remainder().as_bytes();
    let (mut at, mut depth) = (0, 1);
    while depth > 0 && at < rest.len() {
        match rest[at..] {
            [b'/', b'*', ..] => (at, depth) = (at + 2, depth + 1),
            [b'*', b'/', ..] => (at, depth) = (at + 2, depth - 1),
            _ => at += 1,
        }
    }
    lexer.bump(at);
}
