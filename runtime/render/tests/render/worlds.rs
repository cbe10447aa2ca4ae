//! Worlds and shots to draw.

use std::fmt;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};
use tickwright_render::{Look, Shot};
use tickwright_sand::{Block, BlockKind, Controls, Dir, Material, World};

const KINDS: [BlockKind; 8] = {
    use BlockKind::*;
    [Wall, Belt, Screw, Pipe, Pump, Filter, Furnace, Lamp]
};

/// The same cases in every run.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(0), failure_persistence: None, ..Config::default() }
}

pub fn fill(world: &mut World, [x0, y0, x1, y1]: [i32; 4], material: Material) {
    world.fill(world.area(x0, y0, x1, y1).unwrap(), material);
}

fn block(kind: BlockKind, dir: Dir) -> Block {
    Block { kind, dir, material: (kind == BlockKind::Filter).then_some(Material::Sand) }
}

/// Hills and caves under a rain of every material, with every block and the bot.
pub fn busy(seed: u64) -> World {
    let mut world = World::generate(seed, 420, 300).unwrap();
    for (n, material) in (0..).zip(&Material::ALL[..15]) {
        world.scatter(world.area(n * 28, 0, n * 28 + 27, 39).unwrap(), *material, 700);
    }
    for (n, kind) in (0..96).zip(KINDS.into_iter().cycle()) {
        let dir = [Dir::Left, Dir::Right][n as usize / 8 % 2];
        world.place_free(4 + n, 12 + n % 3 * 25, block(kind, dir)).unwrap();
    }
    world.move_bot(200, 60).unwrap();
    world
}

/// A world that a failing case can print.
pub struct Sketch(pub World);

impl fmt::Debug for Sketch {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "\n{}", self.0.dump(self.0.bounds(), Default::default()))
    }
}

/// Worlds from 1x1 up, of overlapping patches at any temperature, sprinkled with blocks.
pub fn any_world() -> impl Strategy<Value = Sketch> {
    let place = || (0..1000, 0..1000);
    let patch = (place(), place(), select(&Material::ALL[..15]), -200..2500);
    let dir = select(&[Dir::Left, Dir::Right, Dir::Up, Dir::Down][..]);
    let blocks = prop::collection::vec((place(), select(&KINDS[..]), dir), 0..40);
    let side = || prop_oneof![1 => 1..6usize, 3 => 6..330usize];
    let parts = (side(), side(), 0..=100usize, prop::collection::vec(patch, 0..12), blocks);
    (parts, prop::option::of(place())).prop_map(
        |((width, height, ground, patches, blocks), bot)| {
            let mut world = World::flat(0, width, height, height * ground / 100).unwrap();
            let cell = |(x, y): (i32, i32)| (x * width as i32 / 1000, y * height as i32 / 1000);
            for (a, b, material, celsius) in patches {
                let ((ax, ay), (bx, by)) = (cell(a), cell(b));
                let area = world.area(ax.min(bx), ay.min(by), ax.max(bx), ay.max(by)).unwrap();
                world.scatter(
                    area,
                    material,
                    (ax.abs_diff(bx) * ay.abs_diff(by) * 9 / 10) as usize,
                );
                world.set_temp(area, celsius).unwrap();
            }
            for (at, kind, dir) in blocks {
                // Some are refused, such as those that would stick out of the world.
                let _ = world.place_free(cell(at).0 / 4, cell(at).1 / 4, block(kind, dir));
            }
            if let Some((x, y)) = bot.map(cell) {
                world.move_bot(x, y).unwrap();
                world.play(
                    Controls { use_at: Some((x / 2, y)), ..Controls::default() },
                    &mut |_| (),
                );
            }
            Sketch(world)
        },
    )
}

/// Shots with every option, some of them looking past the world's edge.
pub fn any_shot() -> impl Strategy<Value = Shot> {
    let zoom = prop_oneof![(1..=16).prop_map(f64::from), 0.01..1.0, Just(1e-300)];
    let along = || prop_oneof![12 => -20.0..250.0, 1 => Just(-1e300), 1 => Just(1e300)];
    let frame =
        (1..200u32, 1..150u32, prop::option::of(zoom), prop::option::of((along(), along())));
    let switches = (any::<[bool; 2]>(), prop::bool::weighted(0.8), prop::bool::weighted(0.15));
    (frame, any::<u64>(), switches).prop_map(|(frame, clock, ([smooth, hud], light, thermal))| {
        let (width, height, zoom, camera) = frame;
        let look = if smooth { Look::Smooth } else { Look::Pixel };
        Shot { width, height, zoom, camera, clock, look, light, hud, thermal, threads: 1 }
    })
}
