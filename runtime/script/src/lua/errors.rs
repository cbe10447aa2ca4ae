//! Lua's error messages, as diagnostics.

use std::sync::Arc;

use mlua::Value as LuaValue;
use tickwright_core::Diagnostic;

use super::{LuaVm, PRELUDE_CHUNK, chunk_name};
use crate::session::{Focus, Frame};
use crate::syntax::Chunk;
use crate::{Session, Stop};

/// Lua cuts a chunk's name to this many bytes in messages, keeping its end.
const SHORT_NAME_BYTES: usize = 59;

/// Splits `name:12: text` into the line and the text, if `name` is how Lua shortens `chunk`.
fn split_position<'a>(message: &'a str, chunk: &str) -> Option<(usize, &'a str)> {
    let name = &chunk[1..];
    let rest = match name.len().checked_sub(SHORT_NAME_BYTES + 1) {
        None => message.strip_prefix(name)?,
        Some(_) => {
            let end = &name[name.ceil_char_boundary(name.len() + 3 - SHORT_NAME_BYTES)..];
            message.strip_prefix("...")?.trim_start_matches('\u{fffd}').strip_prefix(end)?
        }
    };
    let (line, text) = rest.strip_prefix(':')?.split_once(": ")?;
    Some((line.parse().ok()?, text))
}

impl LuaVm {
    /// Explains an error that no script caught, while the stack still shows where it arose.
    pub(super) fn diagnose(&self, session: &Session, error: LuaValue) -> Stop {
        if let Err(stop) = session.check_stopped() {
            return stop;
        }
        let whole = match &error {
            LuaValue::String(message) => message.to_string_lossy(),
            LuaValue::Error(error) => super::problem((**error).clone()).message,
            _ => self.glimpse(error).to_text(),
        };
        // Each `error` that passes a message on puts its position in front; the last is the origin.
        let chunks = session.watch.whereabouts().chunks.clone();
        let (mut message, mut origin) = (whole.as_str(), None);
        loop {
            if let Some(stop) = session.recognise(message) {
                return stop;
            }
            let in_chunk = |chunk: &Arc<Chunk>| {
                let (line, text) = split_position(message, &chunk_name(chunk))?;
                Some((Some(Frame::of_bytes(chunk, chunk.code_on(line))), text))
            };
            let in_prelude =
                || split_position(message, PRELUDE_CHUNK).map(|(_, text)| (None, text));
            let Some((frame, text)) = chunks.iter().rev().find_map(in_chunk).or_else(in_prelude)
            else {
                break;
            };
            (message, origin) = (text, frame.or(origin));
        }
        let trace =
            origin.into_iter().fold(session.trace(), |trace, frame| trace.starting_at(frame));
        let mut error = Diagnostic::new(message);
        if message.ends_with("stack overflow") {
            error = error.help("look for a function that calls itself without end");
        }
        // As in "attempt to call a nil value (field 'name')".
        let variable =
            message.strip_suffix("')").and_then(|it| it.rsplit_once('(')?.1.split_once(" '"));
        let argument = message
            .strip_prefix("bad argument #")
            .and_then(|it| it.split(' ').next()?.parse::<usize>().ok());
        let focus = match (variable, argument) {
            (_, Some(number)) => Focus::Argument(number.saturating_sub(1), String::new()),
            (Some((_, name)), _) => Focus::Name(name.to_owned()),
            _ => Focus::Call,
        };
        trace.attach(&mut error, focus);
        if let Some(("local" | "upvalue" | "global", name)) = variable {
            session.hint_hidden_name(&trace, name, &mut error);
        }
        error.into()
    }

    /// The place and text of a syntax error.
    pub(super) fn locate_syntax_error(
        &self,
        chunk: &Chunk,
        prefix: &str,
        message: &str,
    ) -> (std::ops::Range<usize>, String) {
        let name = chunk_name(chunk);
        let (line, text) = split_position(message, &name).unwrap_or((1, message));
        let code = chunk.source.text();
        let near = text.rsplit_once(" near '").and_then(|(_, near)| near.strip_suffix('\''));
        let bytes = match near {
            None if text.ends_with("<eof>") => {
                let last = chunk.tokens.last().map_or(0..0, |token| token.bytes());
                last.end.saturating_sub(1)..last.end
            }
            None => chunk.code_on(line),
            // The line may have this token more than once. Lua stops at the first that is wrong,
            // so the code up to that one gives the same error, and up to an earlier one does not.
            Some(near) => {
                let line = chunk.source.line_range(line);
                let places = code[line.clone()].match_indices(near).take(16);
                let mut places =
                    places.map(|(at, _)| line.start + at..line.start + at + near.len());
                let fails_alike = |place: &std::ops::Range<usize>| {
                    let is_whole = chunk.tokens.starting_within(place.clone()).len() == 1;
                    let compiled =
                        self.compile(&name, &format!("{prefix}{}", &code[..place.end]), None);
                    is_whole && compiled.is_err_and(|again| again == message)
                };
                places.clone().find(fails_alike).or_else(|| places.next()).unwrap_or(line)
            }
        };
        (bytes, text.to_owned())
    }
}
