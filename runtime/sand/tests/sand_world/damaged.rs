//! No bytes make `restore`, or the world that it gives, panic.

use proptest::prelude::*;
use proptest::sample::Index;
use tickwright_sand::{Error, Material, World};

use crate::random_world::{Mix, config, story};

#[test]
fn a_newer_snapshot_is_named_as_one() {
    let mut bytes = World::flat(0, 8, 8, 4).unwrap().snapshot();
    bytes[0] += 1;
    assert!(matches!(World::restore(&bytes), Err(Error::Version { .. })));
}

#[test]
fn every_cut_off_snapshot_is_refused() {
    let mut world = World::flat(0, 9, 7, 4).unwrap();
    world.put(3, 3, Material::Magma).unwrap();
    let bytes = world.snapshot();
    for length in 0..bytes.len() {
        assert!(matches!(World::restore(&bytes[..length]), Err(Error::Damaged(_))), "at {length}");
    }
}

proptest! {
    #![proptest_config(config(48))]

    #[test]
    fn a_changed_snapshot_is_refused_or_works(
        story in story(Mix::Anything),
        changes in prop::collection::vec((any::<Index>(), any::<u8>()), 40),
    ) {
        let mut world = story.begin();
        story.deeds.iter().for_each(|deed| deed.apply(&mut world, |_| ()));
        let bytes = world.snapshot();
        let header = bytes.len().saturating_sub(world.width() * world.height() * 3).max(200);
        for (place, byte) in changes {
            let mut changed = bytes.clone();
            changed[place.index(header.min(bytes.len()))] = byte;
            if let Ok(mut world) = World::restore(&changed) {
                (0..5).for_each(|_| world.tick());
                while world.undo() == Ok(true) {}
                prop_assert!(World::restore(&world.snapshot()).is_ok());
            }
        }
    }
}
