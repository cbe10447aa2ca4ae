//! Where Rhai code is. The engine keeps a call stack only for a debugger, at the price of copying
//! every argument of every call, so the rewritten code keeps one itself.

use std::ops::Range;
use std::sync::Arc;

use rhai::Position;

use super::RhaiVm;
use crate::Language;
use crate::session::Frame;
use crate::syntax::{Chunk, Kind};

/// A call that is being made.
#[derive(Clone, Copy)]
pub(super) struct Site {
    pub position: Position,
    /// The function's name, if the position is not at it.
    pub token: Option<usize>,
    /// The engine's call depth.
    pub level: usize,
}

pub(crate) fn pack_position(position: Position) -> u32 {
    (position.line().unwrap_or(0) << 16 | position.position().unwrap_or(0)) as u32
}

pub(crate) fn unpack_position(packed: u32) -> Position {
    match (packed >> 16) as u16 {
        0 => Position::NONE,
        line => Position::new(line, packed as u16),
    }
}

/// The call, or else the token, at a position.
pub(crate) fn frame_at(
    chunks: &[Arc<Chunk>],
    position: Position,
    token: Option<usize>,
) -> Option<Frame> {
    // Rhai counts lines in 16 bits, and stays on the last.
    let line = position.line().filter(|&line| line < u16::MAX.into())?;
    let chunk =
        chunks.iter().rfind(|it| it.language == Language::Rhai && it.lines_before < line)?;
    let line = line - chunk.lines_before;
    let whole_line = || Some(Frame::of_bytes(chunk, chunk.code_on(line)));
    let Some(column) = position.position() else { return whole_line() };
    let offset = chunk.offset_of(line, column);
    let after = chunk.tokens.starting_within(0..offset + 1).end;
    let holds = |&at: &usize| chunk.tokens[at].bytes().end > offset;
    // A position between tokens is where something is missing, before the next one.
    let next = chunk.tokens_on(line).contains(&after).then_some(after);
    let holder = after.checked_sub(1).filter(holds).or(next);
    let Some(token) = token.or(holder).filter(|&at| at < chunk.tokens.len()) else {
        return whole_line();
    };
    // The position of a property or a method is sometimes its dot.
    let token = token
        + usize::from(chunk.tokens.kind(token) == Kind::Dot && token + 1 < chunk.tokens.len());
    Some(match chunk.call_at(token) {
        Some(call) => Frame::of_call(chunk, call),
        None => Frame::of_bytes(chunk, chunk.tokens[token].bytes()),
    })
}

impl RhaiVm {
    /// The frames of one entry into Rhai, innermost first.
    pub fn frames(&self, chunks: &[Arc<Chunk>], sites: Range<usize>) -> Vec<Frame> {
        let calls = self.calls.borrow();
        let sites = calls.iter().take(sites.end).skip(sites.start).rev();
        // A site at the level of a later one is a call whose arguments are still being worked
        // out, and one deeper than that was left behind by an error that the script caught.
        let mut level = usize::MAX;
        let callers = sites.filter(|site| {
            let is_caller = site.level < level;
            level = level.min(site.level);
            is_caller
        });
        callers.filter_map(|site| frame_at(chunks, site.position, site.token)).collect()
    }
}
