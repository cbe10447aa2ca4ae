//! Script text, and places in it.

use std::fmt;
use std::ops::Range;
use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

/// How much of a long line a span keeps on either side of itself, in bytes.
const CONTEXT_BYTES: usize = 160;
/// How much of its own text a span keeps. It bounds a report however large the underlined code is.
const SPAN_BYTES: usize = 2000;

/// A script's text under the name that users know it by. Lines end with `\n` alone.
#[derive(Debug)]
pub struct Source {
    path: String,
    text: String,
    line_starts: OnceLock<Vec<usize>>,
}

/// A place in a script. It carries the lines that it lies on, so that it can be shown after the
/// file has changed, on another machine, or for code that never was in a file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Span {
    /// The file as the user would type it, or a name in angle brackets such as `<run>`.
    pub path: String,
    /// The first line, from 1.
    pub line: u32,
    /// The first column, from 1, in characters.
    pub column: u32,
    /// The lines that the span touches, without the last line end. Long ones are cut short.
    pub excerpt: String,
    /// The span itself, as bytes of `excerpt`. Both ends are character boundaries.
    pub range: Range<usize>,
}

impl Source {
    /// Takes text as editors save it: a byte-order mark is dropped and CRLF or CR becomes LF.
    pub fn new(path: impl Into<String>, text: impl Into<String>) -> Self {
        let mut text: String = text.into();
        if text.starts_with('\u{feff}') {
            text.remove(0);
        }
        if text.contains('\r') {
            text = text.replace("\r\n", "\n").replace('\r', "\n");
        }
        Self { path: path.into(), text, line_starts: OnceLock::new() }
    }

    /// The name that spans show.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// The whole text.
    pub fn text(&self) -> &str {
        &self.text
    }

    fn line_starts(&self) -> &[usize] {
        self.line_starts.get_or_init(|| {
            let after_breaks = self.text.match_indices('\n').map(|(at, _)| at + 1);
            std::iter::once(0).chain(after_breaks).collect()
        })
    }

    /// The line, from 1, that holds this byte.
    pub fn line_of(&self, offset: usize) -> usize {
        self.line_starts().partition_point(|&start| start <= offset)
    }

    /// The bytes of a line, from 1, without its line end. Past the end, the last line.
    pub fn line_range(&self, line: usize) -> Range<usize> {
        let starts = self.line_starts();
        let index = line.clamp(1, starts.len()) - 1;
        starts[index]..starts.get(index + 1).map_or(self.text.len(), |next| next - 1)
    }

    /// The span of these bytes, widened to whole characters.
    pub fn span(&self, bytes: Range<usize>) -> Span {
        let text = &self.text;
        let start = text.floor_char_boundary(bytes.start);
        let end = text.ceil_char_boundary(bytes.end.clamp(start, start + SPAN_BYTES));
        let line = self.line_of(start);
        let line_start = self.line_range(line).start;
        let line_end = self.line_range(self.line_of(end)).end;
        let from = text.ceil_char_boundary(line_start.max(start.saturating_sub(CONTEXT_BYTES)));
        let to = text.floor_char_boundary(line_end.min(end + CONTEXT_BYTES));
        Span {
            path: self.path.clone(),
            line: line as u32,
            column: text[line_start..start].chars().count() as u32 + 1,
            excerpt: text[from..to].to_owned(),
            range: start - from..end - from,
        }
    }
}

impl Span {
    /// The start of a file, for what has no better place.
    pub fn of_file(path: &str) -> Self {
        Self { path: path.to_owned(), line: 1, column: 1, excerpt: String::new(), range: 0..0 }
    }

    /// The underlined text.
    pub fn text(&self) -> &str {
        self.excerpt.get(self.range.clone()).unwrap_or_default()
    }
}

impl fmt::Display for Span {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}:{}:{}", self.path, self.line, self.column)
    }
}
