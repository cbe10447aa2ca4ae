//! What the runtime knows of a script's text: where its calls and their arguments are, and the
//! small rewrite that lets a failed check show its operands.
//!
//! Everything here works on a flat list of tokens. A parser would be slower, would have to be
//! written twice, and could reject or overflow on code that the engines accept.

mod calls;
mod conditions;
mod literal;
mod lua_lexer;
mod rewrite;
mod rhai_lexer;
mod tokens;
mod typing;

use std::ops::Range;
use std::path::PathBuf;

pub(crate) use calls::Call;
pub(crate) use conditions::Probe;
pub(crate) use rewrite::Rewrite;
use tickwright_core::Source;
pub(crate) use tokens::{Kind, Tokens};
pub use typing::{OpenCall, Tint};

use crate::Language;

/// In a file's first line, this keeps the file out of diagnostics, which then point at its caller.
const HIDE_FRAMES: &str = "tickwright: hide-frames";

/// What a piece of code is for, which decides what it can see.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// A suite, or a file run from the command line.
    Script,
    /// Code from the command line: like a script, but it may be a bare expression.
    Snippet,
    /// A scene: it sees the API and its own variables.
    Scene,
    /// The argument of `run`: it sees the API and may not make globals.
    Run,
    /// Loaded by `require` or `import`.
    Module,
}

/// A piece of loaded code.
pub(crate) struct Chunk {
    /// Unique within a session.
    pub id: u32,
    pub source: Source,
    pub language: Language,
    pub role: Role,
    /// Where it is on disk, if it is.
    pub file: Option<PathBuf>,
    pub tokens: Tokens,
    /// Set once the engine has accepted the rewritten code.
    pub rewrite: Rewrite,
    /// Rhai positions name no file, so each chunk is given lines of its own, after these many.
    pub lines_before: usize,
    /// Whether the rewrite has each Rhai statement note its variables, for a debugger.
    pub notes_scopes: bool,
}

impl Chunk {
    pub fn new(id: u32, source: Source, language: Language, role: Role) -> Self {
        let tokens = Tokens::scan(source.text(), language);
        let rewrite = Rewrite::default();
        Self {
            id,
            source,
            language,
            role,
            file: None,
            tokens,
            rewrite,
            lines_before: 0,
            notes_scopes: false,
        }
    }

    pub fn text(&self, token: usize) -> &str {
        self.tokens.get(token).map_or("", |token| &self.source.text()[token.bytes()])
    }

    pub fn hides_its_frames(&self) -> bool {
        self.source.text().lines().next().is_some_and(|line| line.contains(HIDE_FRAMES))
    }

    /// The tokens that start on a line.
    pub fn tokens_on(&self, line: usize) -> Range<usize> {
        self.tokens.starting_within(self.source.line_range(line))
    }

    /// The bytes of a line's code, without indentation or a trailing comment.
    pub fn code_on(&self, line: usize) -> Range<usize> {
        let (whole, tokens) = (self.source.line_range(line), self.tokens_on(line));
        if tokens.is_empty() {
            return whole;
        }
        let code = self.tokens.bytes(tokens);
        code.start..code.end.min(whole.end)
    }

    /// The tokens among these that are this name.
    pub fn find_name(&self, name: &str, among: Range<usize>) -> impl Iterator<Item = usize> {
        among.filter(move |&at| self.tokens.kind(at) == Kind::Name && self.text(at) == name)
    }

    /// Every name that the code mentions, as candidates for "did you mean".
    pub fn names(&self) -> impl Iterator<Item = &str> {
        let is_bare = |at: usize| self.tokens.kind(at) == Kind::Name && !self.is_member(at);
        (0..self.tokens.len()).filter(move |&at| is_bare(at)).map(|at| self.text(at))
    }

    /// Whether a name follows a dot or a colon.
    pub fn is_member(&self, token: usize) -> bool {
        matches!(self.tokens.kind(token.wrapping_sub(1)), Kind::Dot | Kind::Colon | Kind::Path)
    }

    /// The last place before a byte where `local`, `let` or `const` declares this name.
    pub fn declaration(&self, name: &str, before: usize) -> Option<Range<usize>> {
        let is_declared = |&at: &usize| {
            let in_list = |at: &usize| matches!(self.tokens.kind(*at), Kind::Name | Kind::Comma);
            let keyword = (0..at).rev().take(32).find(|at| !in_list(at));
            keyword.is_some_and(|keyword| self.tokens.kind(keyword) == Kind::Declare)
        };
        let earlier = self.tokens.starting_within(0..before);
        self.find_name(name, earlier).filter(is_declared).last().map(|at| self.tokens[at].bytes())
    }
}
