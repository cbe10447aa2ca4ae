//! Going back to an earlier world, in memory or from a file.

use std::rc::Rc;

use tickwright_core::Diagnostic;

use super::{Effect, Vocabulary};
use crate::{Outcome, Session, Snapshot};

pub(super) fn declare(words: &mut Vocabulary) {
    words.add(
        "snapshot()",
        "The world as it is now, with its tick count and the player's input.",
        |session: &Session| session.snapshot().map(Rc::new),
    );
    words
        .add(
            "restore(snapshot)",
            "Replaces the world with a snapshot's, which goes on exactly as the original would.",
            |session: &Session, snapshot: Rc<Snapshot>| session.restore(&snapshot),
        )
        .effect = Effect::Writes;
    words.add("save_world(path)", "Writes a snapshot to a file.", save_world);
    words.add("load_world(path)", "Replaces the world with a saved one.", load_world).effect =
        Effect::Writes;
}

fn save_world(session: &Session, path: String) -> Outcome<()> {
    let snapshot = session.snapshot()?;
    let file = snapshot.to_file();
    tickwright_pixels::write_whole(&session.project().root().join(path), &file)
        .map_err(|error| error.blame("path"))?;
    session.remember_saved(&file, &snapshot);
    Ok(())
}

fn load_world(session: &Session, path: String) -> Outcome<()> {
    let path = session.project().root().join(path);
    let shown = session.note_loaded(&path);
    let refuse = |message: String| Diagnostic::new(message).blame("path");
    let file =
        std::fs::read(&path).map_err(|error| refuse(format!("cannot read {shown}: {error}")))?;
    let mut snapshot =
        Snapshot::from_file(&file).map_err(|why| refuse(format!("{shown} {why}")))?;
    let host = session.runtime().host().name;
    if snapshot.host != host {
        let saved = &snapshot.host;
        return Err(refuse(format!("{shown} is a world of `{saved}`, not of `{host}`")).into());
    }
    snapshot.identity = session.saved_identity(&file);
    session.restore(&snapshot)
}
