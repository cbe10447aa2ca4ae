//! How each block looks.

use std::collections::BTreeMap;
use std::ops::Range;

use tickwright_sand::{BLOCK, Block, BlockKind, Dir, Material, World};

use crate::sprite::Sprite;
use crate::{Look, art, shader};

/// The side of a block's sprite, in dots, and the frames in which its animation repeats.
const SIDE: usize = 16;

/// Each direction with its step. A pipe's joins are bits in this order.
const WAYS: [(Dir, (i32, i32)); 4] =
    [(Dir::Left, (-1, 0)), (Dir::Right, (1, 0)), (Dir::Up, (0, -1)), (Dir::Down, (0, 1))];

/// Turns a sprite that faces right.
fn facing(sprite: &Sprite, dir: Dir) -> Sprite {
    sprite.warped(|x, y| match dir {
        Dir::Right => (x, y),
        Dir::Left => (SIDE - 1 - x, y),
        Dir::Down => (y, x),
        Dir::Up => (SIDE - 1 - y, x),
    })
}

/// Slides each row to the right by what `shift` gives for it, wrapping round.
fn scrolled(sprite: &Sprite, shift: impl Fn(usize) -> usize) -> Sprite {
    sprite.warped(|x, y| ((x + SIDE - shift(y) % SIDE) % SIDE, y))
}

fn pipe(joins: u8, load: impl Fn(&str) -> Sprite) -> Sprite {
    let straight = load("pipe");
    match joins {
        0b0001..=0b0011 => return straight,
        0b0100 | 0b1000 | 0b1100 => return facing(&straight, Dir::Down),
        _ => {}
    }
    let arm = Sprite::from_fn(SIDE, SIDE, |x, y| if x > 12 { straight.dot(x, y) } else { 0 });
    let mut pipe = Sprite::from_fn(SIDE, SIDE, |_, _| 0);
    for (bit, (dir, _)) in WAYS.into_iter().enumerate() {
        if joins & 1 << bit != 0 {
            pipe.overlay(&facing(&arm, dir), 0, 0);
        }
    }
    pipe.overlay(&load("joint"), 0, 0);
    pipe
}

/// `shown` is the material that a block carries or filters.
fn sprite(block: Block, shown: Option<Material>, joins: u8, phase: usize) -> Sprite {
    let shade = |n, empty| shown.map_or(empty, |material| art::shade(material, n));
    let load =
        |name: &str| Sprite::load(name, &[(b'm', shade(11, 0x2a2e3f)), (b'M', shade(8, 0x1e2230))]);
    let turned = |sprite| facing(&sprite, block.dir);
    match block.kind {
        BlockKind::Wall => load("wall"),
        BlockKind::Lamp => load("lamp"),
        BlockKind::Pipe => pipe(joins, load),
        // The belt's underside runs back the other way.
        BlockKind::Belt => {
            turned(scrolled(&load("belt"), |y| if y < 14 { phase } else { SIDE - phase }))
        }
        BlockKind::Screw => turned(scrolled(&load("screw"), |_| phase)),
        BlockKind::Pump => turned(load("pump").warped(|x, y| {
            let window = (4..12).contains(&x) && (5..11).contains(&y);
            (if window { 4 + (x + 12 - phase / 2) % 8 } else { x }, y)
        })),
        // A filter always drops downwards; its direction is that of the grating on top.
        BlockKind::Filter => {
            let grating = match block.dir {
                Dir::Right => phase,
                Dir::Left => SIDE - phase,
                Dir::Up | Dir::Down => 0,
            };
            scrolled(&load("filter"), |y| if y < 2 { grating } else { 0 })
        }
        BlockKind::Furnace => load("furnace").warped(|x, y| {
            let flames = (3..13).contains(&x) && (5..13).contains(&y);
            (if flames && phase >= SIDE / 2 { SIDE - 1 - x } else { x }, y)
        }),
    }
}

/// The sides on which a pipe has an arm. The end of a line also opens the way it faces.
fn joins(block: Block, is_plumbing: impl Fn((i32, i32)) -> bool) -> u8 {
    let bits = |wanted: &dyn Fn(Dir, (i32, i32)) -> bool| {
        (0..).zip(WAYS).map(|(bit, (dir, step))| u8::from(wanted(dir, step)) << bit).sum::<u8>()
    };
    let joined = bits(&|_, step| is_plumbing(step));
    if joined.count_ones() > 1 { joined } else { joined | bits(&|dir, _| dir == block.dir) }
}

/// The blocks near the view, each with the place of its sprite.
pub struct BlockTable {
    /// Where the entry of block (0, 0) would be.
    pub origin: i32,
    /// Entries in a row.
    pub stride: i32,
}

/// Appends to `tables` an entry for each block among these cells, and the sprites they need.
pub fn block_table(
    world: &World,
    [columns, rows]: [&Range<i32>; 2],
    (zoom, look, clock): (i32, Look, i32),
    tables: &mut Vec<i32>,
) -> BlockTable {
    let in_blocks = |cells: &Range<i32>| cells.start / 4..(cells.end - 1) / BLOCK as i32 + 1;
    let (columns, rows) = (in_blocks(columns), in_blocks(rows));
    let stride = columns.len() as i32;
    let origin = tables.len() as i32 - rows.start * stride - columns.start;
    let place = |(x, y)| {
        (columns.contains(&x) && rows.contains(&y)).then(|| (origin + y * stride + x) as usize)
    };
    let near: Vec<_> =
        world.blocks().filter_map(|(at, block)| Some((place(at)?, at, block))).collect();
    if near.is_empty() {
        return BlockTable { origin, stride };
    }
    tables.resize(tables.len() + columns.len() * rows.len(), 0);

    let machine = |(x, y)| world.machine(x, y).ok().flatten();
    let mut drawn = BTreeMap::new();
    for (entry, (x, y), block) in near {
        let is_plumbing = |(dx, dy)| {
            let kind = machine((x + dx, y + dy)).map(|machine| machine.block.kind);
            matches!(kind, Some(BlockKind::Pipe | BlockKind::Pump))
        };
        let load = || machine((x, y))?.load().next();
        let (shown, joins) = match block.kind {
            BlockKind::Pipe => (load(), joins(block, is_plumbing)),
            BlockKind::Screw => (load(), 0),
            _ => (block.material, 0),
        };
        let key = (block.kind as u8, block.dir as u8, shown, joins);
        let sprite = *drawn.entry(key).or_insert_with(|| {
            let start = tables.len() as i32;
            let sprite = sprite(block, shown, joins, clock as usize % SIDE);
            tables.extend(sprite.scaled(zoom as usize, look).dots.iter().map(|&dot| dot as i32));
            start
        });
        let role = match block.kind {
            BlockKind::Wall => shader::WALL_BLOCK,
            BlockKind::Furnace => shader::FURNACE_BLOCK,
            BlockKind::Lamp => shader::LAMP_BLOCK,
            _ => shader::PLAIN_BLOCK,
        };
        tables[entry] = sprite * 4 + role.0;
    }
    BlockTable { origin, stride }
}
