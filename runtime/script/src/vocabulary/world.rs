//! Making, stepping and reading any host's world.

use tickwright_core::value::Key;
use tickwright_core::{Diagnostic, State, Value};

use super::{Data, Effect, Vocabulary};
use crate::{Outcome, Session};

pub(super) fn declare(words: &mut Vocabulary) {
    words
        .add(
            "new_world(options?)",
            "Replaces the world. The options are `seed` and the host's own.",
            new_world,
        )
        .effect = Effect::Writes;
    words
        .add("ticks(n)", "Runs exactly `n` fixed steps.", |session: &Session, n: u64| {
            session.tick(n)
        })
        .effect = Effect::Plays;
    words.add("tick_count()", "The steps run since the world was made.", |session: &Session| {
        Ok(session.tick_count().unwrap_or(0) as i64)
    });
    words.add("dump()", "The world's state as text.", |session: &Session| {
        session.with_world(|world| Ok(State::of(world, None)?.dump()))
    });
    words.add(
        "state_hash(fields?)",
        "SHA-256 in hex, of the whole state or of a list of named fields.",
        state_hash,
    );
    words.add(
        "random(lo, hi)",
        "A whole number from `lo` to `hi`, both included. It follows the seed, and is apart from \
         the world's own randomness.",
        random,
    );
}

fn new_world(session: &Session, options: Option<Value>) -> Outcome<()> {
    let mut options = options.unwrap_or_else(|| Value::record([]));
    let seed = match &mut options {
        Value::Map(entries) => entries.remove(&Key::from("seed")),
        _ => None,
    };
    let seed = seed
        .map(|seed| seed.parse::<u64>())
        .transpose()
        .map_err(|error| error.about("in `seed`").blame("0"))?;
    let host = session.runtime().host();
    session.replace_world(seed, |setup| {
        (host.new_world)(setup, &options).map_err(|error| {
            // The host's options type knows nothing of `seed`, so it cannot suggest it.
            match error.message.strip_prefix("unknown option `").and_then(|it| it.strip_suffix('`'))
            {
                Some(typed) => {
                    let known = (host.options_type)().keys().chain(["seed"]);
                    Diagnostic::unknown("option", typed, known).blame("0")
                }
                None => error,
            }
        })
    })
}

fn state_hash(session: &Session, fields: Option<Data<Vec<String>>>) -> Outcome<String> {
    let fields = fields.map(|Data(fields)| fields);
    if fields.as_ref().is_some_and(Vec::is_empty) {
        return Err(Diagnostic::new("a hash of no fields is the same for every world")
            .blame("fields")
            .into());
    }
    session.with_world(|world| {
        Ok(State::of(world, fields.as_deref()).map_err(|error| error.blame("fields"))?.hash())
    })
}

fn random(session: &Session, lo: i64, hi: i64) -> Outcome<i64> {
    if lo > hi {
        let error = Diagnostic::new(format_args!("no number is from {lo} up to {hi}"));
        return Err(error.blame("hi").into());
    }
    let explored = session.exploration().and_then(|it| it.draw(session, lo, hi));
    explored.unwrap_or_else(|| Ok(session.draw_between(lo, hi)))
}
