//! Nothing about how a world is computed changes it, and nothing in it is lost.

use proptest::prelude::*;
use tickwright_sand::{Material, SimdLevel, Tuning, World};

use crate::random_world::{Mix, Story, config, story};

/// Everything about a world but which chunks are awake.
fn state(world: &World) -> Vec<u8> {
    let mut copy = World::restore(&world.snapshot()).unwrap();
    copy.wake_all();
    copy.snapshot()
}

/// Tells a story twice, plainly and with a twist, and compares the worlds after each deed.
fn compare(story: &Story, tuning: Tuning, twist: fn(&mut World)) -> Result<World, TestCaseError> {
    let (mut plain, mut twisted) = (story.begin(), story.begin());
    twisted.tuning = tuning;
    for (index, deed) in story.deeds.iter().enumerate() {
        deed.apply(&mut plain, |_| ());
        deed.apply(&mut twisted, twist);
        prop_assert!(state(&plain) == state(&twisted), "the worlds differ after deed {index}");
    }
    Ok(twisted)
}

fn any_story() -> impl Strategy<Value = Story> {
    prop_oneof![story(Mix::Anything), story(Mix::Inert)]
}

/// Checks that only miracles change a measure.
fn conserves<T: PartialEq + std::fmt::Debug>(
    story: &Story,
    measure: fn(&World) -> T,
) -> Result<(), TestCaseError> {
    let mut world = story.begin();
    for deed in &story.deeds {
        let before = measure(&world);
        deed.apply(&mut world, |_| ());
        if !deed.is_miracle() {
            prop_assert_eq!(before, measure(&world), "after {:?}", deed);
        }
    }
    Ok(())
}

proptest! {
    #![proptest_config(config(64))]

    #[test]
    fn waking_everything_changes_nothing(story in any_story()) {
        compare(&story, Tuning::default(), World::wake_all)?;
    }

    #[test]
    fn visiting_sleepers_finds_nothing_to_wake(story in any_story()) {
        let visited = compare(&story, Tuning { sleep: false, ..Tuning::default() }, |_| ())?;
        let mut plain = story.begin();
        story.deeds.iter().for_each(|deed| deed.apply(&mut plain, |_| ()));
        prop_assert!(visited.snapshot() == plain.snapshot());
    }

    #[test]
    fn threads_change_nothing(story in any_story(), threads in prop_oneof![Just(2), Just(8)]) {
        let tuning = Tuning { threads, threads_from: 0, ..Tuning::default() };
        let mut world = compare(&story, tuning, |_| ())?;
        world.wake_all();
        world.tick();
        prop_assert_eq!(world.threads_used(), threads.min(world.width() / 64 + 1));
    }

    #[test]
    fn simd_levels_change_nothing(story in any_story()) {
        for &simd in &SimdLevel::available()[1..] {
            compare(&story, Tuning { simd, ..Tuning::default() }, |_| ())?;
        }
    }

    #[test]
    fn restoring_before_every_tick_changes_nothing(story in any_story()) {
        compare(&story, Tuning::default(), |world| *world = World::restore(&world.snapshot()).unwrap())?;
    }

    #[test]
    fn only_reactions_change_totals(story in story(Mix::Inert)) {
        let matter = |world: &World| {
            let kinds = Material::ALL.into_iter().filter(|&m| m != Material::Air && m != Material::Block);
            kinds.map(|material| world.total(material)).collect::<Vec<_>>()
        };
        conserves(&story, matter)?;
    }

    #[test]
    fn heat_is_conserved_and_so_is_water_in_all_its_forms(story in story(Mix::Fireless)) {
        conserves(&story, |world| {
            let water = [Material::Ice, Material::Water, Material::Steam].map(|form| world.total(form));
            (world.heat(), water.iter().sum::<usize>())
        })?;
    }
}
