//! Tests that play with real input, measure the response, and can be filmed.

use super::Vocabulary;
use crate::scenario;

pub(super) fn declare(words: &mut Vocabulary) {
    words.add(
        "scenario(name, body)",
        "A test that `record` can film: set-up, one `action`, then checks on what it did.",
        scenario::run,
    );
    words.add(
        "probe(name, sample)",
        "Has the function's value sampled after each tick of the scenario's action.",
        scenario::add_probe,
    );
    words.add(
        "action(play, options?)",
        "Runs the filmed part of a scenario, in which only input may change the world. Returns \
         `ticks`, `ms`, and by each probe's name its `samples` and its `latency`: the ticks from \
         the first input to its first change, or nil. The options are `shot`'s, for the film; \
         with `zoom` and no `camera` it follows the player.",
        scenario::act,
    );
}
