//! The load-time rewrite. It only inserts calls that hand their argument on, and never a line
//! break, so the script does what it did and its line numbers hold.

use std::cmp::Reverse;
use std::fmt::Write;
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::tokens::has_shebang;
use super::{Call, Chunk, Kind, Probe};
use crate::Language;

/// What was inserted into a chunk.
#[derive(Default)]
pub(crate) struct Rewrite {
    /// In the order of their calls.
    pub probes: Vec<Probe>,
    /// The byte before which each piece went in, and its length.
    insertions: Vec<(usize, usize)>,
}

#[derive(Clone, Copy)]
enum Wrapper {
    /// Notes an operand's value in a numbered slot.
    Probe(usize),
    /// Lua reports only a call's line. Where a line calls one function twice, this goes round the
    /// last argument, and notes under the first call's token which call is being made.
    Mark { first: usize, call: usize, before: &'static str, after: &'static str },
    /// Rhai keeps no call stack. This goes round a call to a script function, by its name token.
    Frame(usize),
    /// Rhai's own interruption loses the position. This starts the body of each loop.
    Loop,
    /// Only a variable's lookup sees Rhai's scope. Under `--debug`, this starts each statement.
    Scope { in_full: bool },
}

impl Rewrite {
    /// The probes of the call with this name token, and the slot of the first.
    pub fn probes_of(&self, call: usize) -> (usize, &[Probe]) {
        let first = self.probes.partition_point(|probe| probe.call < call);
        let end = self.probes.partition_point(|probe| probe.call <= call);
        (first, &self.probes[first..end])
    }
}

impl Chunk {
    /// The code as it is, less a shebang line.
    pub fn plain_code(&self) -> String {
        self.splice(&[]).0
    }

    /// The rewritten code, unless there is no need or the tokens cannot be trusted.
    pub fn rewritten(&self, is_api: impl Fn(&str) -> bool) -> Option<(String, Rewrite)> {
        if !self.tokens.balanced {
            return None;
        }
        let calls: Vec<_> = (0..self.tokens.len()).filter_map(|at| self.call_at(at)).collect();
        let mut probes = Vec::new();
        calls.iter().for_each(|call| self.add_probes(call, &mut probes));
        let mut wrappers = match self.language {
            Language::Lua => self.lua_marks(&calls, is_api),
            Language::Rhai => self.rhai_frames_and_loops(&calls, is_api),
        };
        // A guard is listed after the parts inside it, and must open before them.
        let probed = probes.iter().enumerate().rev();
        wrappers.extend(
            probed.map(|(slot, it)| (self.tokens.bytes(it.tokens.clone()), Wrapper::Probe(slot))),
        );
        if wrappers.is_empty() {
            return None;
        }
        let (code, insertions) = self.splice(&wrappers);
        Some((code, Rewrite { probes, insertions }))
    }

    fn lua_marks(
        &self,
        calls: &[Call],
        is_api: impl Fn(&str) -> bool,
    ) -> Vec<(Range<usize>, Wrapper)> {
        let mut alike: FxHashMap<&str, (usize, &Call, bool)> = FxHashMap::default();
        let mut marks = Vec::new();
        for call in calls.iter().filter(|call| is_api(self.text(call.name))) {
            let line = self.reported_line(call);
            match alike.get_mut(self.text(call.name)) {
                Some((first_line, first, marked)) if *first_line == line => {
                    if !std::mem::replace(marked, true) {
                        marks.push(self.lua_mark(first, first));
                    }
                    marks.push(self.lua_mark(first, call));
                }
                _ => drop(alike.insert(self.text(call.name), (line, call, false))),
            }
        }
        marks
    }

    fn lua_mark(&self, first: &Call, call: &Call) -> (Range<usize>, Wrapper) {
        let (before, after) = if call.has_parentheses { ("", "") } else { ("(", ")") };
        let inside = self.tokens[call.tail.start].bytes().end;
        let last =
            self.arguments(call).pop().map_or(inside..inside, |last| self.tokens.bytes(last));
        (last, Wrapper::Mark { first: first.name, call: call.name, before, after })
    }

    fn rhai_frames_and_loops(
        &self,
        calls: &[Call],
        is_api: impl Fn(&str) -> bool,
    ) -> Vec<(Range<usize>, Wrapper)> {
        let mut defined: FxHashSet<&str> = ["call"].into_iter().collect();
        let mut wrappers = Vec::new();
        for at in (0..self.tokens.len()).filter(|&at| self.tokens.kind(at) == Kind::Other) {
            match self.text(at) {
                "fn" => drop(defined.insert(self.text(at + 1))),
                "loop" | "while" | "for" | "do" => wrappers.extend(self.rhai_loop(at, &is_api)),
                _ => {}
            }
        }
        if self.notes_scopes {
            let stoppers = ["eventually", "always", "golden", "breakpoint"];
            let starts =
                self.rhai_statements(|it| it.starts_with("check") || stoppers.contains(&it));
            wrappers.extend(
                starts.into_iter().map(|(at, in_full)| (at..at, Wrapper::Scope { in_full })),
            );
        }
        for call in calls {
            let is_imported = self.tokens.kind(call.name.wrapping_sub(1)) == Kind::Path;
            if (is_imported || defined.contains(self.text(call.name)))
                && let Some(start) = self.start_of_path(call.name)
            {
                wrappers.push((self.tokens.bytes(start..call.tail.end), Wrapper::Frame(call.name)));
            }
        }
        wrappers
    }

    fn rhai_loop(
        &self,
        keyword: usize,
        is_api: impl Fn(&str) -> bool,
    ) -> Option<(Range<usize>, Wrapper)> {
        let mut header = self.tokens.outermost(keyword + 1..self.tokens.len()).take(256);
        let ends_header = |&at: &usize| {
            self.text(at) == "{" || matches!(self.tokens.kind(at), Kind::Other | Kind::Close)
        };
        let body = header.find(ends_header).filter(|&at| self.text(at) == "{")?;
        let inside = self.tokens[body].bytes().end;
        // An API call notices an interruption by itself, and knows its place.
        let starts_with_api = self.call_at(body + 1).is_some() && is_api(self.text(body + 1));
        (!starts_with_api).then_some((inside..inside, Wrapper::Loop))
    }

    /// Where `a::b::name` or `a.b.name` starts. None if what comes before is more than names.
    fn start_of_path(&self, mut name: usize) -> Option<usize> {
        while self.is_member(name) {
            name = name.checked_sub(2).filter(|&at| self.tokens.kind(at) == Kind::Name)?;
        }
        Some(name)
    }

    fn splice(&self, wrappers: &[(Range<usize>, Wrapper)]) -> (String, Vec<(usize, usize)>) {
        // At one byte: what ends there closes, innermost first; then what starts there opens,
        // outermost first. An empty wrapper is written whole, before any other opens.
        let mut edges = Vec::with_capacity(wrappers.len() * 2);
        for (index, (bytes, _)) in wrappers.iter().enumerate() {
            if bytes.is_empty() {
                edges.push((bytes.start, true, Reverse(usize::MAX), index as isize));
            } else {
                edges.push((bytes.start, true, Reverse(bytes.end), index as isize));
                edges.push((bytes.end, false, Reverse(bytes.start), -(index as isize)));
            }
        }
        edges.sort_unstable();

        let text = self.source.text();
        let mut code = String::with_capacity(text.len() + edges.len() * 8 + 2);
        if has_shebang(text) {
            code.push_str(if self.language == Language::Lua { "--" } else { "//" });
        }
        let mut insertions = Vec::with_capacity(edges.len());
        let mut copied = 0;
        for (at, opens, _, index) in edges {
            code.push_str(&text[std::mem::replace(&mut copied, at)..at]);
            let (bytes, wrapper) = &wrappers[index.unsigned_abs()];
            let length_before = code.len();
            if opens {
                wrapper.open(self.id, bytes.is_empty(), &mut code);
            }
            if !opens || bytes.is_empty() {
                wrapper.close(&mut code);
            }
            insertions.push((at, code.len() - length_before));
        }
        code.push_str(&text[copied..]);
        (code, insertions)
    }

    /// The byte of the source at a line and column (in characters, from 1) of the rewritten code.
    pub fn offset_of(&self, line: usize, column: usize) -> usize {
        let line = self.source.line_range(line);
        let all = &self.rewrite.insertions;
        let mut insertions =
            all[all.partition_point(|(at, _)| *at < line.start)..].iter().peekable();
        let mut passed = 0;
        for (index, _) in self.source.text()[line.clone()].char_indices() {
            while let Some((_, length)) = insertions.next_if(|(at, _)| *at <= line.start + index) {
                passed += length;
            }
            passed += 1;
            if passed >= column {
                return line.start + index;
            }
        }
        line.end
    }
}

impl Wrapper {
    fn open(self, chunk: u32, is_empty: bool, code: &mut String) {
        let _ = match self {
            Self::Probe(slot) => write!(code, " __probe({},", Chunk::slot(chunk, slot)),
            Self::Mark { first, call, before, .. } => {
                let comma = if is_empty { "" } else { "," };
                write!(code, "{before} __mark({},{call}{comma}", Chunk::mark_slot(chunk, first))
            }
            Self::Frame(name) => write!(code, " __leave(__enter({name}),"),
            Self::Loop => write!(code, "__loop();"),
            Self::Scope { in_full: true } => write!(code, "__scope;"),
            Self::Scope { in_full: false } => write!(code, "__scope_briefly;"),
        };
    }

    fn close(self, code: &mut String) {
        match self {
            Self::Probe(_) | Self::Frame(_) => code.push(')'),
            Self::Mark { after, .. } => code.extend([")", after]),
            Self::Loop | Self::Scope { .. } => {}
        }
    }
}

impl Chunk {
    /// The number under which the rewritten code notes a probe's value.
    pub fn slot(chunk: u32, probe: usize) -> i64 {
        i64::from(chunk) << 24 | (probe as i64 + 1)
    }

    /// The number under which it notes which of a line's calls is being made.
    pub fn mark_slot(chunk: u32, first_call: usize) -> i64 {
        -Self::slot(chunk, first_call)
    }
}
