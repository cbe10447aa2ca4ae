//! A bug that needs three particular actions, in order, with any others between them.

use serde::{Deserialize, Serialize};
use tickwright::Api;

use crate::World;

const COMBINATION: [u32; 3] = [7, 19, 12];

#[derive(Default, Serialize, Deserialize)]
pub struct Lock {
    /// Every action leaves a mark, so none can be dropped for changing nothing.
    turns: u64,
    matched: usize,
}

pub fn register(api: &mut Api<World>) {
    api.function("turn(to)", "Turns the dial.", |world: &mut World, to: u32| {
        world.lock.turns += 1;
        world.lock.matched += usize::from(COMBINATION.get(world.lock.matched) == Some(&to));
    });
    api.function("is_locked()", "Whether the bug has not yet shown.", |world: &World| {
        world.lock.matched < COMBINATION.len()
    });
    api.function("force()", "Panics once the bug has shown.", |world: &mut World| {
        assert!(world.lock.matched < COMBINATION.len(), "the lock fell apart");
    });
}
