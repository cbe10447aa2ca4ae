//! What a run says of the step at which it stopped.

use std::path::Path;

use serde::{Deserialize, Serialize};
use tickwright_core::{Label, Span, State};
use tickwright_pixels::{save_png, write_whole};

use super::{Audit, Step, sheet};
use crate::syntax::Chunk;
use crate::{Language, Outcome, Session};

/// What differs from run to run in each language's own library, token by token.
const CLOCKS: [(Language, &[&str]); 4] = [
    (Language::Lua, &["os", ".", "clock"]),
    (Language::Lua, &["os", ".", "time"]),
    (Language::Lua, &["os", ".", "date"]),
    (Language::Rhai, &["timestamp", "("]),
];

/// A run at one step.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Witness {
    /// The step's number, from 0.
    pub number: u64,
    /// What the run did.
    pub step: Step,
    /// Whether the trail has that too.
    pub is_on_trail: bool,
    /// What it did, in words that follow "it".
    pub deed: String,
    /// Whether it is a result that only the host decides.
    pub is_hosts_answer: bool,
    /// For a state, when it was taken.
    pub moment: Option<Moment>,
    /// For a state, fields that are not as the trail has them.
    pub fields: Vec<String>,
    /// Where the script was.
    pub labels: Vec<Label>,
    /// The test that was running; empty outside any.
    pub case: String,
    /// The world's tick count, if there was a world.
    pub tick: Option<u64>,
    /// Its seed.
    pub seed: u64,
    /// The number of the step after the last state that was the trail's.
    pub agreed_until: u64,
    /// The tick at which this world last went through a snapshot, and whether that was just now.
    pub restored: Option<(u64, bool)>,
    /// The places where the scripts that were loaded read a clock.
    pub clocks: Vec<Span>,
}

/// When a state is taken.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Moment {
    /// After a tick.
    Ticked,
    /// Before a tick or the world's end, if calls have changed the world since the last state.
    Edited,
    /// After one call, in a close look.
    Called,
    /// After the default world was made, in a close look.
    Made,
}

/// Saves all that the host can tell of its world, if there is one.
pub(super) fn save_world(session: &Session, folder: &Path) -> Outcome<()> {
    if session.tick_count().is_none() {
        return Ok(());
    }
    let text = session.with_world(|world| Ok(sheet::write(&State::of(world, None)?)))?;
    write_whole(&folder.join(Audit::SHEET), text.as_bytes())?;
    // These two are extras, and a world that has gone wrong may well be unable to give them.
    if let Ok(snapshot) = session.guard(|| session.snapshot()) {
        write_whole(&folder.join(Audit::WORLD), &snapshot.to_file())?;
    }
    if let Ok(Some(image)) = session.draw_for_report() {
        save_png(&image, &folder.join(Audit::PICTURE))?;
    }
    Ok(())
}

pub(super) fn clocks(session: &Session) -> Vec<Span> {
    let in_chunk = |chunk: &Chunk| {
        let read_at = |at: usize| {
            let is_here =
                |words: &[&str]| (at..).zip(words).all(|(at, word)| chunk.text(at) == *word);
            let (_, words) = CLOCKS.iter().find(|it| it.0 == chunk.language && is_here(it.1))?;
            let name = at..at + words.len() - usize::from(words.ends_with(&["("]));
            Some(chunk.source.span(chunk.tokens.bytes(name)))
        };
        Vec::from_iter((0..chunk.tokens.len()).filter_map(read_at))
    };
    session.watch.whereabouts().chunks.iter().flat_map(|chunk| in_chunk(chunk)).collect()
}
