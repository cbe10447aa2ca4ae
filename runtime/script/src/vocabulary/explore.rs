//! Tests that search for their own failing case.

use super::Vocabulary;
use crate::explore;

pub(super) fn declare(words: &mut Vocabulary) {
    words.add(
        "explore(name, runs, body, options?)",
        "Runs the function `runs` times as one case, each time in a fresh world and with new \
         `random` draws. A failure is shrunk to its simplest form, for at most the option \
         `shrink_seconds` (5), and its world calls are written to a script.",
        explore::run,
    );
}
