//! Sorts a diagnostic's labels into lines of source, for the terminal and for HTML alike.

use std::collections::BTreeMap;
use std::ops::Range;

use tickwright_core::{Label, Span};

use super::text;

/// Of a long stretch of lines with nothing to say, this many stay at each end.
const KEPT_LINES: usize = 3;

/// Neighbouring lines of one file.
pub struct Excerpt<'a> {
    /// The span of its first label.
    pub place: &'a Span,
    /// By number.
    pub lines: BTreeMap<u64, Line>,
}

/// A line that is safe to show, with no tab or control code in it.
pub struct Line {
    pub text: String,
    /// From left to right.
    pub marks: Vec<Mark>,
}

/// The part of a label that lies on one line.
#[derive(PartialEq)]
pub struct Mark {
    /// Bytes of the line's text; never empty.
    pub range: Range<usize>,
    /// Empty for a plain underline.
    pub message: String,
}

/// The excerpts, in the order of their first labels.
pub fn excerpts(labels: &[Label]) -> Vec<Excerpt<'_>> {
    let mut excerpts: Vec<Excerpt> = Vec::new();
    for label in labels {
        let lines = lines_of(label);
        match excerpts.last_mut().filter(|last| last.adjoins(&label.span, &lines)) {
            Some(last) => last.add(lines),
            None => excerpts.push(Excerpt { place: &label.span, lines }),
        }
    }
    excerpts.iter_mut().for_each(Excerpt::tidy);
    excerpts
}

impl Excerpt<'_> {
    fn adjoins(&self, span: &Span, lines: &BTreeMap<u64, Line>) -> bool {
        let is_near =
            |new: &u64| self.lines.range(new.saturating_sub(1)..=new + 1).next().is_some();
        // Two pieces of run-time code have the same name, and a long line has several excerpts.
        let agrees = |(number, new): (&u64, &Line)| {
            self.lines.get(number).is_none_or(|old| old.text.trim_end() == new.text.trim_end())
        };
        self.place.path == span.path && lines.keys().any(is_near) && lines.iter().all(agrees)
    }

    fn add(&mut self, lines: BTreeMap<u64, Line>) {
        for (number, mut line) in lines {
            if let Some(mut old) = self.lines.remove(&number) {
                line.marks.retain(|mark| !old.marks.contains(mark));
                old.marks.append(&mut line.marks);
                line = Line { text: line.text.max(old.text), marks: old.marks };
            }
            self.lines.insert(number, line);
        }
    }

    fn tidy(&mut self) {
        for line in self.lines.values_mut() {
            // An underline of the whole condition would hide where each operand ends.
            let spoken: Vec<_> = line.spoken().map(|mark| mark.range.clone()).collect();
            let overlaps =
                |a: &Range<usize>| spoken.iter().any(|b| a.start < b.end && b.start < a.end);
            line.marks.retain(|mark| !mark.message.is_empty() || !overlaps(&mark.range));
            line.marks.sort_by_key(|mark| (mark.range.start, mark.range.end));
        }
        let is_quiet = |line: &Line| line.spoken().next().is_none();
        let lines: Vec<_> =
            self.lines.iter().map(|(&number, line)| (number, is_quiet(line))).collect();
        for quiet in lines.chunk_by(|a, b| a.1 && b.1).filter(|run| run.len() > 2 * KEPT_LINES + 1)
        {
            for (number, _) in &quiet[KEPT_LINES..quiet.len() - KEPT_LINES] {
                self.lines.remove(number);
            }
        }
    }
}

impl Line {
    /// The marks that have a message.
    pub fn spoken(&self) -> impl DoubleEndedIterator<Item = &Mark> {
        self.marks.iter().filter(|mark| !mark.message.is_empty())
    }

    /// The text in pieces, each with the index of the shortest mark that covers it.
    pub fn pieces(&self) -> Vec<(&str, Option<usize>)> {
        let ends = self.marks.iter().flat_map(|mark| [mark.range.start, mark.range.end]);
        let mut cuts: Vec<_> = ends.chain([0, self.text.len()]).collect();
        cuts.sort_unstable();
        cuts.dedup();
        let piece = |cut: &[usize]| {
            let over = self.marks.iter().enumerate().filter(|(_, it)| it.range.contains(&cut[0]));
            let shortest = over.min_by_key(|(_, mark)| mark.range.len());
            (&self.text[cut[0]..cut[1]], shortest.map(|(index, _)| index))
        };
        cuts.windows(2).map(piece).collect()
    }
}

/// A label's lines. Each has its share of the underline, and the last has the message.
fn lines_of(Label { span, message }: &Label) -> BTreeMap<u64, Line> {
    let source = span.excerpt.as_str();
    let mut lines = BTreeMap::new();
    if source.is_empty() {
        return lines;
    }
    // A span read from a file may be out of range, so nothing is taken on trust.
    let start = source.floor_char_boundary(span.range.start);
    let end = source.ceil_char_boundary(span.range.end).max(start);
    let end = start + source[start..end].trim_end().len();
    let is_clipped = source[..start].chars().count() + 1 < span.column as usize;
    let mut at = 0;
    for (number, raw) in (u64::from(span.line)..).zip(source.split('\n')) {
        let (line_start, line_end) = (at, at + raw.len());
        at = line_end + 1;
        if line_start > end || line_end < start {
            continue;
        }
        let indent = raw.len() - raw.trim_start().len();
        let from = start.checked_sub(line_start).unwrap_or(indent);
        let to = (end.min(line_end) - line_start).max(from);
        let mut text = String::from(if is_clipped && lines.is_empty() { "…" } else { "" });
        let [mark_start, mark_end, _] = [&raw[..from], &raw[from..to], &raw[to..]].map(|part| {
            text.push_str(&text::line(&part.replace('\t', "    ")));
            text.len()
        });
        let is_last = line_end >= end;
        let mut marks = Vec::new();
        if mark_start < mark_end || is_last {
            // An empty span points at the character after it, or just past the line's end.
            if mark_start == text.len() {
                text.push(' ');
            }
            let range = mark_start..text.ceil_char_boundary(mark_end.max(mark_start + 1));
            let message = if is_last { text::line(message).into_owned() } else { String::new() };
            marks.push(Mark { range, message });
        }
        lines.insert(number, Line { text, marks });
    }
    lines
}
