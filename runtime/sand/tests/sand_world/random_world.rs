//! Random worlds: a size, a seed, and things done to it between ticks.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use tickwright_sand::{Area, Block, BlockKind, Controls, Dir, Material, Tool, World};

/// The same few cases on every run.
pub fn config(cases: u32) -> ProptestConfig {
    let rng_seed = RngSeed::Fixed(1);
    ProptestConfig { rng_seed, failure_persistence: None, ..ProptestConfig::with_cases(cases) }
}

/// What may be in a world.
#[derive(Clone, Copy, PartialEq)]
pub enum Mix {
    Anything,
    /// Any heat, but no fuel, fire or furnace.
    Fireless,
    /// Nothing that could react.
    Inert,
}

#[derive(Clone, Debug)]
pub enum Deed {
    Scatter([u16; 4], Material, usize),
    Heat([u16; 4], i32),
    /// A line of blocks that runs the way that they face.
    Build([u16; 4], Block, i32),
    Remove(usize),
    Undo,
    Play([u16; 4], Tool, u8),
    Wait(u8),
}

#[derive(Clone, Debug)]
pub struct Story {
    seed: u64,
    size: (usize, usize),
    pub deeds: Vec<Deed>,
}

pub fn story(mix: Mix) -> impl Strategy<Value = Story> {
    // Widths around a chunk's, where the pairing of columns matters most.
    let width = prop_oneof![1..8_usize, 62..67_usize, 126..130_usize, 8..300_usize, 450..600_usize];
    let height = prop_oneof![1 => 1..4_usize, 1 => 15..18_usize, 4 => 4..70_usize];
    (any::<u64>(), (width, height), prop::collection::vec(deed(mix), 4..24))
        .prop_map(|(seed, size, deeds)| Story { seed, size, deeds })
}

fn deed(mix: Mix) -> impl Strategy<Value = Deed> {
    use {BlockKind::*, Material::*};
    let (materials, heat) = match mix {
        Mix::Anything => (Material::ALL[..15].to_vec(), -273..=3500),
        Mix::Fireless => {
            (vec![Air, Steam, Water, Magma, Sand, Ore, Metal, Ice, Stone], -273..=3500)
        }
        Mix::Inert => (vec![Air, Oil, Water, Coal, Sand, Ore, Wood, Stone], 1..=99),
    };
    let mut kinds = vec![Wall, Belt, Screw, Pipe, Pump, Filter];
    kinds.extend((mix == Mix::Anything).then_some(Furnace));
    let dirs = vec![Dir::Left, Dir::Right, Dir::Up, Dir::Down];
    let block = (select(kinds), select(dirs)).prop_map(|(kind, dir)| tickwright_sand::Block {
        kind,
        dir,
        material: (kind == Filter).then_some(Sand),
    });
    let tools = vec![Tool::Vacuum, Tool::Blow, Tool::Drill, Tool::Build];
    let place = any::<[u16; 4]>;
    prop_oneof![
        6 => (place(), select(materials), select(vec![2, 30, 100, 100]))
            .prop_map(|(at, material, percent)| Deed::Scatter(at, material, percent)),
        1 => (place(), heat).prop_map(|(at, celsius)| Deed::Heat(at, celsius)),
        3 => (place(), block, 1..6).prop_map(|(at, block, length)| Deed::Build(at, block, length)),
        1 => any::<usize>().prop_map(Deed::Remove),
        1 => Just(Deed::Undo),
        1 => (place(), select(tools), 1..12_u8).prop_map(|(at, tool, ticks)| Deed::Play(at, tool, ticks)),
        4 => (1..90_u8).prop_map(Deed::Wait),
    ]
}

impl Story {
    pub fn begin(&self) -> World {
        World::flat(self.seed, self.size.0, self.size.1, self.size.1).unwrap()
    }
}

fn area(world: &World, [a, b, c, d]: [u16; 4]) -> Area {
    let scale = |share: u16, side: usize| ((usize::from(share) * side) >> 16) as i32;
    let ([x0, x1], [y0, y1]) =
        ([a, c].map(|x| scale(x, world.width())), [b, d].map(|y| scale(y, world.height())));
    world.area(x0.min(x1), y0.min(y1), x0.max(x1), y0.max(y1)).unwrap()
}

impl Deed {
    /// Whether it adds matter or heat from outside.
    pub fn is_miracle(&self) -> bool {
        matches!(self, Deed::Scatter(..) | Deed::Heat(..))
    }

    /// Does it, calling `before_tick` before each tick. A refusal is as good as any other outcome.
    pub fn apply(&self, world: &mut World, before_tick: fn(&mut World)) {
        let play = |world: &mut World, controls, ticks| {
            for _ in 0..ticks {
                before_tick(world);
                world.play(controls, &mut |_| ());
            }
        };
        match *self {
            Deed::Scatter(at, material, percent) => {
                let area = area(world, at);
                world.scatter(
                    area,
                    material,
                    (area.width() * area.height() * percent).div_ceil(100),
                );
            }
            Deed::Heat(at, celsius) => world.set_temp(area(world, at), celsius).unwrap(),
            Deed::Build(at, block, length) => build_line(world, area(world, at), block, length),
            Deed::Remove(which) => {
                let count = world.blocks().count().max(1);
                let chosen = world.blocks().nth(which % count);
                let _ = chosen.map(|((bx, by), _)| world.remove(bx, by));
            }
            Deed::Undo => drop(world.undo()),
            Deed::Play(at, tool, ticks) => {
                let [x, y, ..] = area(world, at).corners();
                world.move_bot(x, y).unwrap();
                let steer = (i32::from(at[0] % 513) - 256, i32::from(at[1] % 513) - 256);
                let (use_at, pick) = (Some((x + 3, y + 5)), Some(tool));
                play(world, Controls { steer, use_at, pick, ..Controls::default() }, ticks);
            }
            Deed::Wait(ticks) => play(world, Controls::default(), ticks),
        }
    }
}

fn build_line(world: &mut World, area: Area, block: Block, length: i32) {
    let [x, .., y] = area.corners();
    for step in 0..length {
        let (dx, dy) = match block.dir {
            Dir::Left => (-step, 0),
            Dir::Right => (step, 0),
            Dir::Up => (0, -step),
            Dir::Down => (0, step),
        };
        let kind =
            if block.kind == BlockKind::Pump && step > 0 { BlockKind::Pipe } else { block.kind };
        let _ = world.place_free(x / 4 + dx, y / 4 + dy, Block { kind, ..block });
    }
}
