//! Rhai's errors, as diagnostics.

use std::sync::Arc;

use rhai::{EvalAltResult, ParseError, Position};
use tickwright_core::Diagnostic;

use super::frames::{Site, frame_at};
use super::{CALL_DEPTH, RhaiVm, convert};
use crate::session::{Focus, Frame, Trace};
use crate::syntax::{Chunk, Kind};
use crate::{Session, Stop};

pub(super) fn syntax_error(session: &Session, chunk: &Arc<Chunk>, error: &ParseError) -> Stop {
    let is_last = |frame: &Frame| frame.chunk.id == chunk.id && !frame.bytes.is_empty();
    let frame = frame_at(std::slice::from_ref(chunk), error.position(), None).filter(is_last);
    let last_token = || chunk.tokens.last().map_or(0..0, |token| token.bytes());
    // A call that is not closed properly is no call, so only the token counts here.
    let bytes = match frame {
        Some(Frame { call: Some(call), .. }) => chunk.tokens[call.name].bytes(),
        Some(frame) => frame.bytes,
        None => last_token(),
    };
    let mut diagnostic =
        Diagnostic::new(format_args!("syntax error: {}", lowercase_start(error.err_type())));
    session
        .trace()
        .with_innermost(Frame::of_bytes(chunk, bytes))
        .attach(&mut diagnostic, Focus::Call);
    diagnostic.into()
}

fn lowercase_start(message: impl ToString) -> String {
    let mut message = message.to_string();
    if let Some(first) = message.get_mut(..1) {
        first.make_ascii_lowercase();
    }
    message
}

impl RhaiVm {
    /// Explains an error that no script caught. `start` is where this entry's calls begin.
    pub(super) fn diagnose(
        &self,
        session: &Session,
        mut error: EvalAltResult,
        start: usize,
    ) -> Stop {
        let mut positions = vec![error.position()];
        while let EvalAltResult::ErrorInFunctionCall(name, _, inner, _) = error {
            error = *inner;
            // Positions inside `eval` count from the start of its string.
            positions.push(if name == "eval" { Position::NONE } else { error.position() });
        }
        while let EvalAltResult::ErrorInModule(_, inner, _) = error {
            error = *inner;
        }
        let mut calls = self.calls.borrow_mut();
        match error {
            // These two lose their position on the way out, but the calls were never taken back.
            EvalAltResult::ErrorStackOverflow(_) if calls.len() > start => {}
            EvalAltResult::ErrorTerminated(..) => {
                let position = session.watch.last_rhai_position();
                calls.push(Site { position, token: None, level: usize::MAX - 1 });
            }
            _ => {
                calls.truncate(start);
                let site = |(level, position)| Site { position, token: None, level };
                calls.extend(positions.into_iter().enumerate().map(site));
            }
        }
        drop(calls);
        if let Err(stop) = session.check_stopped() {
            return stop;
        }
        if let EvalAltResult::ErrorRuntime(thrown, _) = &error
            && let Some(stop) =
                thrown.as_immutable_string_ref().ok().and_then(|text| session.recognise(&text))
        {
            return stop;
        }
        explain(session, &session.trace(), error).into()
    }
}

fn explain(session: &Session, trace: &Trace, mut error: EvalAltResult) -> Diagnostic {
    let mut diagnostic = match error {
        EvalAltResult::ErrorRuntime(thrown, _) => {
            Diagnostic::new(convert::glimpse(session, thrown).to_text())
        }
        EvalAltResult::ErrorVariableNotFound(name, _) => {
            return undefined_variable(session, trace, &name);
        }
        EvalAltResult::ErrorFunctionNotFound(call, _) => {
            match misnamed_function(session, trace, &call) {
                Some(error) => return error,
                None => Diagnostic::new(format_args!("no function fits {call}")),
            }
        }
        EvalAltResult::ErrorPropertyNotFound(key, _) => {
            let keys = trace.innermost().into_iter().flat_map(|frame| frame.chunk.names());
            Diagnostic::new(format_args!("the map has no key `{key}`"))
                .help(format!("test for it with `\"{key}\" in map`"))
                .suggest(&key, keys)
        }
        EvalAltResult::ErrorStackOverflow(_) => Diagnostic::new(format_args!(
            "stack overflow: calls are nested past the limit of {CALL_DEPTH}"
        ))
        .help("look for a function that calls itself without end"),
        _ => Diagnostic::new(lowercase_start(error.clear_position())),
    };
    trace.attach(&mut diagnostic, Focus::Call);
    // In `world.money`, the error is at `money`, and a variable may be hiding `world`.
    if let Some(frame) = trace.innermost() {
        let at = frame.chunk.tokens.starting_within(frame.bytes.clone()).start;
        let owner = frame.chunk.text(at.wrapping_sub(2));
        if frame.chunk.tokens.kind(at.wrapping_sub(1)) == Kind::Dot
            && frame.chunk.declaration(owner, frame.bytes.start).is_some()
        {
            session.hint_hidden_name(trace, owner, &mut diagnostic);
        }
    }
    diagnostic
}

/// Rhai has one error for a name that it lacks and for arguments that do not fit. This is the first.
fn misnamed_function(session: &Session, trace: &Trace, call: &str) -> Option<Diagnostic> {
    let name = call.split(' ').next().filter(|name| tickwright_core::value::is_identifier(name))?;
    let name_of = |function: rhai::FuncInfo<'_>| Some(function.metadata.name.to_string());
    let built_in = session.rhai().engine.collect_fn_metadata(None, name_of, true);
    let chunk = &trace.innermost()?.chunk;
    let is_defined = chunk
        .find_name(name, 0..chunk.tokens.len())
        .any(|at| chunk.text(at.wrapping_sub(1)) == "fn");
    let is_known = is_defined || built_in.iter().any(|known| known == name);
    (!is_known).then(|| session.undefined(trace, "function", name, &built_in))
}

fn undefined_variable(session: &Session, trace: &Trace, name: &str) -> Diagnostic {
    let error = session.undefined(trace, "variable", name, &[]);
    let declared = trace.innermost().and_then(|frame| frame.chunk.declaration(name, usize::MAX));
    let Some(declared) = declared else { return error };
    error.label(trace.span(0, declared), "declared here, out of reach").help(format!(
        "a `fn` sees only its parameters; for a top-level `const`, write `global::{name}`"
    ))
}
