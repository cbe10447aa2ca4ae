//! From "where the script is" to the labels of a diagnostic.

use std::ops::Range;
use std::sync::Arc;

use tickwright_core::{Diagnostic, Span};

use super::{Activation, Session};
use crate::lua;
use crate::syntax::{Call, Chunk, Kind, Role};

/// Callers shown. A deeper stack keeps its innermost ones and its outermost.
const CALLERS_SHOWN: usize = 4;

/// A place that a script is at, or has made a call from.
#[derive(Clone)]
pub(crate) struct Frame {
    pub chunk: Arc<Chunk>,
    /// The call if it is known, or else a token or a whole line.
    pub bytes: Range<usize>,
    pub call: Option<Call>,
}

/// The frames of both languages, innermost first.
pub(crate) struct Trace {
    frames: Vec<Frame>,
}

/// What to underline in the innermost frame. If it cannot be found, the whole frame is.
pub(crate) enum Focus {
    Call,
    /// An argument by position, and what to say of it.
    Argument(usize, String),
    /// A name on the frame's line.
    Name(String),
    /// Stretches of the frame's chunk, and what to say of each.
    Parts(Vec<(Range<usize>, String)>),
}

impl Frame {
    pub fn of_call(chunk: &Arc<Chunk>, call: Call) -> Self {
        Self { chunk: Arc::clone(chunk), bytes: chunk.call_bytes(&call), call: Some(call) }
    }

    pub fn of_bytes(chunk: &Arc<Chunk>, bytes: Range<usize>) -> Self {
        Self { chunk: Arc::clone(chunk), bytes, call: None }
    }

    /// The tokens of the argument for a parameter.
    pub fn argument(&self, parameter: usize) -> Option<Range<usize>> {
        self.chunk.argument(self.call.as_ref()?, parameter)
    }

    /// These bytes, cut at the end of their first line.
    pub fn first_line(&self, bytes: Range<usize>) -> Range<usize> {
        let line = self.chunk.source.line_of(bytes.start);
        bytes.start..bytes.end.min(self.chunk.code_on(line).end.max(bytes.start))
    }

    fn find_name(&self, name: &str) -> Option<Range<usize>> {
        let chunk = &self.chunk;
        let on_line = chunk.tokens_on(chunk.source.line_of(self.bytes.start));
        let found: Vec<_> =
            chunk.find_name(name, on_line).map(|at| chunk.tokens[at].bytes()).collect();
        found.iter().find(|bytes| bytes.start >= self.bytes.start).or(found.last()).cloned()
    }

    /// An argument, or the key in it that the message quotes.
    fn culprit(&self, parameter: usize, message: &str) -> Option<Range<usize>> {
        let (chunk, argument) = (&self.chunk, self.argument(parameter)?);
        let is_key = |&at: &usize| matches!(chunk.text(at + 1), "=" | ":");
        let quoted_keys = ["option `", "in `"].into_iter().filter_map(|before| {
            let key = message.rsplit_once(before)?.1.split('`').next()?;
            chunk.find_name(key, argument.clone()).find(is_key)
        });
        let tokens = quoted_keys.map(|key| key..key + 1).next().unwrap_or(argument.clone());
        Some(self.first_line(chunk.tokens.bytes(tokens)))
    }
}

impl Trace {
    pub fn new(mut frames: Vec<Frame>) -> Self {
        // A stopped script did not call what is typed at its prompt.
        if let Some(entry) = frames.iter().rposition(|frame| crate::prompt::is_entry(&frame.chunk))
        {
            frames.truncate(entry + 1);
        }
        if !frames.iter().all(|frame| frame.chunk.hides_its_frames()) {
            frames.retain(|frame| !frame.chunk.hides_its_frames());
        }
        Self { frames }
    }

    /// The trace of something that happened at a further place, inside this one.
    pub fn with_innermost(mut self, frame: Frame) -> Self {
        self.frames.insert(0, frame);
        Self::new(self.frames)
    }

    /// The trace from a line outwards, for an error that says which line it is about.
    pub fn starting_at(mut self, frame: Frame) -> Self {
        let line_of =
            |frame: &Frame| (frame.chunk.id, frame.chunk.source.line_of(frame.bytes.start));
        match self.frames.iter().position(|other| line_of(other) == line_of(&frame)) {
            Some(index) => {
                self.frames.drain(..index);
                self
            }
            None => self.with_innermost(frame),
        }
    }

    pub fn innermost(&self) -> Option<&Frame> {
        self.frames.first()
    }

    /// Adds the labels: the focus first, then the callers.
    pub fn attach(&self, error: &mut Diagnostic, focus: Focus) {
        error.blamed = None;
        let Some(frame) = self.innermost() else { return };
        let parts = match focus {
            Focus::Call => Vec::new(),
            Focus::Argument(index, says) => {
                Vec::from_iter(frame.culprit(index, &error.message).map(|it| (it, says)))
            }
            Focus::Name(name) => {
                Vec::from_iter(frame.find_name(&name).map(|it| (it, String::new())))
            }
            Focus::Parts(parts) => parts,
        };
        let whole =
            parts.is_empty().then(|| (frame.first_line(frame.bytes.clone()), String::new()));
        for (bytes, message) in parts.into_iter().chain(whole) {
            *error = std::mem::take(error).label(self.span(0, bytes), message);
        }
        let mut callers = self.callers();
        if callers.len() > CALLERS_SHOWN {
            callers.drain(CALLERS_SHOWN - 1..callers.len() - 1);
        }
        for index in callers {
            let caller = &self.frames[index];
            let span = self.span(index, caller.first_line(caller.bytes.clone()));
            *error = std::mem::take(error).label(span, "called from here");
        }
    }

    /// The frames that add something: not a call that the code within is written inside of, such
    /// as `test(...)` or `run("...")`, and not the same place again.
    fn callers(&self) -> Vec<usize> {
        let mut seen: Vec<(u32, Range<usize>)> = Vec::new();
        let mut callers = Vec::new();
        for (index, frame) in self.frames.iter().enumerate() {
            let (home, bytes) = self.origin(index, frame.bytes.clone());
            let chunk = self.frames[home].chunk.id;
            let encloses = |(other, inner): &(u32, Range<usize>)| {
                *other == chunk && bytes.start < inner.end && inner.start < bytes.end
            };
            if index > 0 && !seen.iter().any(encloses) {
                callers.push(index);
            }
            seen.push((chunk, bytes));
        }
        callers
    }

    /// The span of some bytes of a frame's chunk.
    pub fn span(&self, frame: usize, bytes: Range<usize>) -> Span {
        let (home, bytes) = self.origin(frame, bytes);
        self.frames[home].chunk.source.span(bytes)
    }

    /// Follows code that was given to `run` back into the string that it was written as.
    fn origin(&self, frame: usize, bytes: Range<usize>) -> (usize, Range<usize>) {
        let chunk = &self.frames[frame].chunk;
        let caller = (frame..self.frames.len()).find(|&at| self.frames[at].chunk.id != chunk.id);
        let Some(caller) = caller.filter(|_| chunk.role == Role::Run) else {
            return (frame, bytes);
        };
        let outer = &self.frames[caller];
        let inside = |token| outer.chunk.inside_literal(token, chunk.source.text(), bytes.clone());
        let found = match outer.argument(0).filter(|argument| argument.len() == 1) {
            // A variable may hold a literal too: the nearest one above that spells this code.
            Some(variable) if outer.chunk.tokens.kind(variable.start) == Kind::Name => {
                (0..variable.start).rev().find_map(inside)
            }
            Some(literal) => inside(literal.start),
            None => None,
        };
        found.map_or((frame, bytes.clone()), |found| self.origin(caller, found))
    }
}

impl Session {
    /// Where the running scripts are.
    pub(crate) fn trace(&self) -> Trace {
        let whereabouts = self.watch.whereabouts();
        let mut frames = Vec::new();
        let (mut main_level, mut rhai_end) = (0, usize::MAX);
        let mark = |slot| self.lua.get()?.mark(slot);
        for activation in whereabouts.activations.iter().rev() {
            frames.extend(match *activation {
                Activation::Lua(main) => lua::frames(&whereabouts, main, &mut main_level, &mark),
                Activation::Coroutine(thread) => lua::frames(&whereabouts, thread, &mut 0, &mark),
                Activation::Rhai(start) => self
                    .rhai()
                    .frames(&whereabouts.chunks, start..std::mem::replace(&mut rhai_end, start)),
            });
        }
        Trace::new(frames)
    }

    /// The place of the call that is running, followed by its callers.
    pub fn here(&self, message: impl std::fmt::Display) -> Diagnostic {
        let mut diagnostic = Diagnostic::new(message);
        self.trace().attach(&mut diagnostic, Focus::Call);
        diagnostic
    }

    /// Points out a variable that hides the API name which an error is about.
    pub(crate) fn hint_hidden_name(&self, trace: &Trace, name: &str, error: &mut Diagnostic) {
        let Some(frame) = trace.innermost() else { return };
        if self.runtime.global_names().any(|global| global == name) {
            error.help = Some(format!("a variable hides the API's `{name}` here; rename it"));
            if let Some(declared) = frame.chunk.declaration(name, frame.bytes.end) {
                *error = std::mem::take(error).label(trace.span(0, declared), "the variable");
            }
        }
    }

    /// The error for a name that nothing defines.
    pub(crate) fn undefined(
        &self,
        trace: &Trace,
        kind: &str,
        name: &str,
        others: &[String],
    ) -> Diagnostic {
        let frame = trace.innermost();
        let mut error = Diagnostic::new(format_args!("undefined {kind} `{name}`"));
        if frame.is_some_and(|frame| matches!(frame.chunk.role, Role::Run | Role::Scene)) {
            error =
                error.help("this code sees only the API and `vars`; pass values through `vars`");
        }
        let nearby = frame.into_iter().flat_map(|frame| frame.chunk.names());
        let known = self.runtime.global_names().chain(others.iter().map(String::as_str));
        error = error.suggest(name, known.chain(nearby));
        trace.attach(&mut error, Focus::Name(name.to_owned()));
        error
    }
}
