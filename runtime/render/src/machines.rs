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
fn scrolled(name: &str, shift: impl Fn(usize) -> usize) -> Sprite {
    Sprite::load(name, &[]).warped(|x, y| ((x + SIDE - shift(y) % SIDE) % SIDE, y))
}

fn pipe(joins: u8) -> Sprite {
    let straight = Sprite::load("pipe", &[]);
    match joins {
        0b0001..=0b0011 => return straight,
        0b0100 | 0b1000 | 0b1100 => return facing(&straight, Dir::Down),
        _ => {}
    }
    let arm = Sprite::from_fn(SIDE, SIDE, |x, y| if x > 9 { straight.dot(x, y) } else { 0 });
    let mut pipe = Sprite::from_fn(SIDE, SIDE, |_, _| 0);
    for (bit, (dir, _)) in WAYS.into_iter().enumerate() {
        if joins & 1 << bit != 0 {
            pipe.overlay(&facing(&arm, dir), 0, 0);
        }
    }
    pipe.overlay(&Sprite::load("joint", &[]), 0, 0);
    pipe
}

fn sprite(block: Block, joins: u8, phase: usize) -> Sprite {
    let turned = |sprite| facing(&sprite, block.dir);
    match block.kind {
        BlockKind::Wall => Sprite::load("wall", &[]),
        BlockKind::Lamp => Sprite::load("lamp", &[]),
        BlockKind::Pipe => pipe(joins),
        // The belt's underside runs back the other way.
        BlockKind::Belt => turned(scrolled("belt", |y| if y < 14 { phase } else { SIDE - phase })),
        BlockKind::Screw => turned(scrolled("screw", |_| phase)),
        BlockKind::Pump => turned(Sprite::load("pump", &[]).warped(|x, y| {
            let window = (4..12).contains(&x) && (5..11).contains(&y);
            (if window { 4 + (x + 12 - phase / 2) % 8 } else { x }, y)
        })),
        BlockKind::Filter => {
            let shade = |n| art::shade(block.material.unwrap_or(Material::Metal), n);
            turned(Sprite::load("filter", &[(b'm', shade(12)), (b'M', shade(9))]))
        }
        BlockKind::Furnace => Sprite::load("furnace", &[]).warped(|x, y| {
            let flames = (3..13).contains(&x) && (5..13).contains(&y);
            (if flames && phase >= SIDE / 2 { SIDE - 1 - x } else { x }, y)
        }),
    }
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
    let near: Vec<_> = world.blocks().filter(|&(at, _)| place(at).is_some()).collect();
    if near.is_empty() {
        return BlockTable { origin, stride };
    }
    tables.resize(tables.len() + columns.len() * rows.len(), 0);

    // Until a block's entry is final, this bit says that pipes join it.
    const PLUMBING: i32 = 1;
    let entries = near.iter().map(|&(at, block)| (place(at).unwrap_or_default(), block));
    for (entry, block) in entries.clone() {
        tables[entry] =
            PLUMBING * i32::from(matches!(block.kind, BlockKind::Pipe | BlockKind::Pump));
    }
    let joins = near.iter().map(|&((x, y), block)| {
        let joined = |(dx, dy)| place((x + dx, y + dy)).is_some_and(|n| tables[n] == PLUMBING);
        let ways = (0..4).filter(|&bit| block.kind == BlockKind::Pipe && joined(WAYS[bit].1));
        ways.fold(0, |joins, bit| joins | 1 << bit)
    });
    let joins: Vec<u8> = joins.collect();

    let mut drawn = BTreeMap::new();
    for ((entry, block), joins) in entries.zip(joins) {
        let key = (block.kind as u8, block.dir as u8, block.material, joins);
        let sprite = *drawn.entry(key).or_insert_with(|| {
            let start = tables.len() as i32;
            let sprite = sprite(block, joins, clock as usize % SIDE).scaled(zoom as usize, look);
            tables.extend(sprite.dots.iter().map(|&dot| dot as i32));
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
