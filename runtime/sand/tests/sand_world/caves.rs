//! In a random maze of caves, nothing gets from one cave to another, and each comes to rest.

use proptest::prelude::*;
use tickwright_sand::{Material, Phase, World};

use crate::random_world::config;
use crate::settling::settle;

type Cell = (i32, i32);

fn maze(seed: u64, width: usize, height: usize, contents: &[Material], rock: usize) -> World {
    let mut world = World::flat(seed, width, height, height).unwrap();
    for &material in contents {
        world.scatter(world.bounds(), material, width * height / 4);
    }
    world.scatter(world.bounds(), Material::Stone, width * height * rock / 100);
    world
}

/// Beyond the edges is wall.
fn at(world: &World, (x, y): Cell) -> Material {
    world.material(x, y).unwrap_or(Material::Stone)
}

fn neighbours((x, y): Cell) -> [Cell; 4] {
    [(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)]
}

/// The groups of wanted cells that touch along a side.
fn regions(world: &World, wanted: fn(Material) -> bool) -> Vec<Vec<Cell>> {
    let (width, height) = (world.width() as i32, world.height() as i32);
    let mut seen = vec![false; world.width() * world.height()];
    let mut claim = |cell: Cell| {
        wanted(at(world, cell))
            && !std::mem::replace(&mut seen[(cell.1 * width + cell.0) as usize], true)
    };
    let mut regions = Vec::new();
    for start in (0..height).flat_map(|y| (0..width).map(move |x| (x, y))) {
        let (mut region, mut pending) = (Vec::new(), vec![start]);
        while let Some(cell) = pending.pop() {
            if claim(cell) {
                region.push(cell);
                pending.extend(neighbours(cell));
            }
        }
        regions.extend((!region.is_empty()).then_some(region));
    }
    regions
}

fn contents(world: &World, cave: &[Cell]) -> [usize; 16] {
    let mut counts = [0; 16];
    cave.iter().for_each(|&cell| counts[at(world, cell) as usize] += 1);
    counts
}

proptest! {
    #![proptest_config(config(32))]

    #[test]
    fn each_cave_keeps_what_it_had(seed: u64, width in 1..150_usize, height in 1..50_usize, rock in 10..60_usize) {
        let mut world = maze(seed, width, height, &[Material::Sand, Material::Oil, Material::Water], rock);
        let caves = regions(&world, |material| material.phase() != Phase::Solid);
        let before: Vec<_> = caves.iter().map(|cave| contents(&world, cave)).collect();
        settle(&mut world, 3000);
        for (cave, before) in caves.iter().zip(before) {
            prop_assert_eq!(contents(&world, cave), before, "in the cave at {:?}", cave[0]);
        }
    }

    #[test]
    fn each_pool_ends_up_level(seed: u64, width in 1..150_usize, height in 1..50_usize, rock in 0..40_usize) {
        let mut world = maze(seed, width, height, &[Material::Water; 2], rock);
        settle(&mut world, 3000);
        for pool in regions(&world, |material| material == Material::Water) {
            let is_air = |&cell: &Cell| at(&world, cell) == Material::Air;
            let exposed = pool.iter().filter(|&&cell| neighbours(cell).iter().any(is_air));
            let air = pool.iter().flat_map(|&cell| neighbours(cell)).filter(is_air);
            let (highest_water, lowest_air) = (exposed.map(|cell| cell.1).min(), air.map(|cell| cell.1).max());
            prop_assert!(lowest_air <= highest_water, "the pool at {:?} could flow down", pool[0]);
        }
    }
}
