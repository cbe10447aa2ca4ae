//! Times the sand world: `cargo run --release -p tickwright-sand --example sand_speed`.
//!
//! Arguments pick the rows whose names contain them. With `SIMD=avx2` (or another level) in the
//! environment it uses that instruction set.

#![allow(clippy::disallowed_types, reason = "a benchmark needs a clock and fractions")]

use std::hint::black_box;
use std::time::Instant;

use tickwright_sand::{Area, Material, SimdLevel, World};

const WIDTH: i32 = 2048;
const HEIGHT: i32 = 1024;
const GROUND: i32 = HEIGHT - 4;
const TICKS: u32 = 200;
const RUNS: usize = 5;

type Call<'a> = &'a dyn Fn(&mut World);

fn flat() -> World {
    World::flat(0, WIDTH as usize, HEIGHT as usize, GROUND as usize).expect("the size is allowed")
}

fn rows(world: &World, top: i32, bottom: i32) -> Area {
    world.area(0, top, WIDTH - 1, bottom - 1).expect("the rows are inside")
}

fn sprinkle(world: &mut World, area: Area, material: Material, percent: usize) {
    world.scatter(area, material, area.width() * area.height() * percent / 100);
}

fn avalanche() -> World {
    let mut world = flat();
    let top_half = rows(&world, 0, HEIGHT / 2);
    sprinkle(&mut world, top_half, Material::Sand, 50);
    world
}

fn dam() -> World {
    let mut world = flat();
    let left_third = world.area(0, 0, WIDTH / 3 - 1, GROUND - 1).expect("it is inside");
    world.fill(left_third, Material::Water);
    world
}

fn heat() -> World {
    let mut world = flat();
    world.fill(rows(&world, HEIGHT * 3 / 4, GROUND), Material::Magma);
    world.fill(rows(&world, HEIGHT / 2, HEIGHT * 3 / 4), Material::Water);
    world
}

fn settled() -> World {
    let mut world = avalanche();
    while world.awake_chunks() > 0 {
        world.tick();
    }
    world
}

/// A tenth each of six materials, all over the world: nothing sleeps, and everything reacts.
fn mixed() -> World {
    use Material::{Magma, Oil, Sand, Stone, Water, Wood};
    let mut world = flat();
    let everywhere = rows(&world, 0, GROUND);
    for material in [Stone, Wood, Sand, Oil, Magma, Water] {
        sprinkle(&mut world, everywhere, material, 10);
    }
    world
}

/// Rain, sand and a little fire over a generated landscape.
fn storm() -> World {
    let mut world =
        World::generate(1, WIDTH as usize, HEIGHT as usize).expect("the size is allowed");
    let sky = rows(&world, 0, HEIGHT / 4);
    for (material, percent) in [(Material::Water, 10), (Material::Sand, 5), (Material::Fire, 1)] {
        sprinkle(&mut world, sky, material, percent);
    }
    world
}

/// The best of several runs, in milliseconds.
fn best<T>(mut prepare: impl FnMut() -> T, mut work: impl FnMut(&mut T)) -> f64 {
    let time = |_| {
        let mut input = prepare();
        let start = Instant::now();
        work(&mut input);
        start.elapsed().as_secs_f64() * 1e3
    };
    (0..RUNS).map(time).fold(f64::MAX, f64::min)
}

fn time_scene(name: &str, scene: fn() -> World, simd: SimdLevel) {
    let start = scene().snapshot();
    print!("{name:10}");
    for threads in [1, 2] {
        let prepare = || {
            let mut world = World::restore(&start).expect("it was just saved");
            (world.tuning.threads, world.tuning.simd) = (threads, simd);
            world
        };
        let per_tick =
            best(prepare, |world| (0..TICKS).for_each(|_| world.tick())) / f64::from(TICKS);
        print!("{per_tick:10.4} ms {:8.4} ns", per_tick * 1e6 / f64::from(WIDTH * HEIGHT));
    }
    println!();
}

fn main() {
    let filters: Vec<_> = std::env::args().skip(1).collect();
    let wanted =
        |name: &str| filters.is_empty() || filters.iter().any(|filter| name.contains(filter));
    let (levels, level) = (SimdLevel::available(), std::env::var("SIMD").unwrap_or_default());
    let simd = *levels.iter().find(|known| known.name == level).unwrap_or(&levels[0]);

    println!("{WIDTH}x{HEIGHT}, {}; per tick and per cell, on one thread and on two", simd.name);
    let scenes = [
        ("avalanche", avalanche as fn() -> World),
        ("dam", dam),
        ("heat", heat),
        ("settled", settled),
        ("storm", storm),
        ("mixed", mixed),
    ];
    for (name, scene) in scenes.into_iter().filter(|(name, _)| wanted(name)) {
        time_scene(name, scene, simd);
    }

    let saved = heat().snapshot();
    let calls: [(&str, Call); 7] = [
        ("generate", &|_| drop(World::generate(1, WIDTH as usize, HEIGHT as usize))),
        ("count", &|world| _ = black_box(world.count(world.bounds(), Material::Water))),
        ("fill", &|world| world.fill(world.bounds(), Material::Sand)),
        ("scatter", &|world| sprinkle(world, world.bounds(), Material::Sand, 50)),
        ("dump", &|world| drop(black_box(world.dump(world.bounds(), Default::default())))),
        ("snapshot", &|world| drop(black_box(world.snapshot()))),
        ("restore", &|_| drop(black_box(World::restore(&saved)))),
    ];
    for (name, call) in calls.into_iter().filter(|(name, _)| wanted(name)) {
        println!("{name:10}{:10.4} ms", best(heat, call));
    }
}
