//! Leaving out the calls that shrinking could not take away.
//!
//! No choice of draws shortens `for i = 1, 200`: the rounds that do not matter become copies of
//! the simplest round. Those calls are left out, unknown to the script, if the failure then stays
//! exactly what it was.

use rustc_hash::FxHashSet;

use super::Replay;
use super::attempt::Attempt;

/// Sets `replay.left_out`. It holds what has been proved so far even if `try_out` gives up.
pub(super) fn leave_out<E>(
    replay: &mut Replay,
    try_out: &mut impl FnMut(&Replay) -> Result<Option<Attempt>, E>,
) -> Result<(), E> {
    let Some(Attempt { calls, caught: Some(caught), .. }) = try_out(replay)? else { return Ok(()) };
    let simplest = try_out(&Replay { choices: Some(Vec::new()), ..replay.clone() })?;
    let simplest: FxHashSet<u64> =
        simplest.iter().flat_map(|it| &it.calls).map(|it| it.0).collect();
    let mut fillers: Vec<usize> =
        (1..).zip(&calls).filter(|(_, call)| simplest.contains(&call.0)).map(|it| it.0).collect();
    if fillers.is_empty() {
        return Ok(());
    }
    // A script that keeps its own account of the world fails whenever a call is left out, and the
    // calls that remained would be no cause of anything.
    let idle = try_out(&Replay { left_out: vec![1..=usize::MAX], ..replay.clone() })?;
    if idle.and_then(|it| it.caught).is_some_and(|it| it.is_like(&caught)) {
        return Ok(());
    }
    let (mut gone, mut size) = (Vec::new(), fillers.len());
    while size > 0 {
        let mut kept = Vec::new();
        for batch in fillers.chunks(size) {
            let mut numbers = [&gone, batch].concat();
            numbers.sort_unstable();
            let runs = numbers.chunk_by(|a, b| a + 1 == *b).map(|run| run[0]..=run[run.len() - 1]);
            let trial = Replay { left_out: runs.collect(), ..replay.clone() };
            match try_out(&trial)?.and_then(|it| it.caught).is_some_and(|it| it == caught) {
                true => (gone, *replay) = (numbers, trial),
                false => kept.extend(batch),
            }
        }
        (fillers, size) = (kept, size / 2);
    }
    Ok(())
}
