//! Worlds come to rest, in good time and in the right shape.

use proptest::prelude::*;
use tickwright_sand::{Material, World};

use crate::random_world::config;

/// The ticks until nothing is awake.
pub fn settle(world: &mut World, limit: u32) -> u32 {
    let asleep = (1..=limit).find(|_| {
        world.tick();
        world.awake_chunks() == 0
    });
    asleep
        .unwrap_or_else(|| panic!("{} chunks are awake after {limit} ticks", world.awake_chunks()))
}

fn unevenness(world: &World) -> i32 {
    let surface = || (0..world.width() as i32).map(|x| world.surface(x).unwrap());
    surface().max().unwrap() - surface().min().unwrap()
}

#[test]
fn a_large_dam_levels_and_sleeps() {
    let mut world = World::flat(0, 2048, 1024, 1020).unwrap();
    world.fill(world.area(0, 0, 681, 1019).unwrap(), Material::Water);
    let ticks = settle(&mut world, 6000);
    assert!(unevenness(&world) <= 1, "after {ticks} ticks");
}

#[test]
fn the_largest_generated_world_keeps_its_lakes() {
    let mut world = World::generate(2, 4096, 1536).unwrap();
    assert!(world.lakes().len() >= 3);
    let before = world.cells().to_vec();
    (0..3000).for_each(|_| world.tick());
    assert!(world.cells() == before);
}

proptest! {
    #![proptest_config(config(48))]

    #[test]
    fn water_levels_in_a_world_of_any_size(seed: u64, width in 1..200_usize, height in 1..60_usize, share in 1..100_usize) {
        let mut world = World::flat(seed, width, height, height).unwrap();
        let left = world.area(0, 0, width as i32 / 3, height as i32 - 1).unwrap();
        world.scatter(left, Material::Water, left.width() * height * share / 100);
        settle(&mut world, 1000);
        prop_assert!(unevenness(&world) <= 1);
    }

    #[test]
    fn a_generated_world_is_at_rest(seed: u64, width in 1..900_usize, height in 1..300_usize) {
        let mut world = World::generate(seed, width, height).unwrap();
        let before = world.cells().to_vec();
        settle(&mut world, 8);
        prop_assert!(world.cells() == before);
        prop_assert_eq!(world.lakes().is_empty(), width < 96 || height < 64);
        for [x0, y0, x1, y1] in world.lakes().iter().map(|lake| lake.corners()) {
            let middle = (x0 + x1) / 2;
            prop_assert!(y1 - y0 >= 11);
            prop_assert!((x0..=x1).all(|x| world.surface(x) == Ok(y0)));
            prop_assert!((y0..=y1).all(|y| world.material(middle, y) == Ok(Material::Water)));
            prop_assert_eq!(world.material(middle, y1 + 1), Ok(Material::Clay));
        }
    }
}
