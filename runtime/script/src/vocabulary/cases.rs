//! Grouping checks into tests.

use super::Vocabulary;
use crate::session::Callback;
use crate::{Outcome, Session, Stop};

pub(super) fn declare(words: &mut Vocabulary) {
    words.add(
        "test(name, body)",
        "Runs the function as one case, in a fresh default world. An error ends that test alone.",
        |session: &Session, name: String, body: Callback| {
            session.case(name, || session.in_fresh_world(|| body.run(session)))
        },
    );
    words.add(
        "before_each(setup)",
        "Has the function run at the start of each test that follows, in that test's world.",
        |session: &Session, setup: Callback| session.add_setup(setup),
    );
    words.add(
        "skip(reason)",
        "Leaves the current test as skipped, or outside any test the rest of the file.",
        |_: &Session, reason: String| -> Outcome<()> { Err(Stop::Skip(reason)) },
    );
}
