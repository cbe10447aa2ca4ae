//! What each column of the world needs to be lit: where daylight stops and where the ground is.

use std::ops::Range;

use tickwright_sand::{BLOCK, BlockKind, Material, World};

fn is_rock(cell: u8) -> bool {
    (Material::Clay as u8..=Material::Stone as u8).contains(&(cell & Material::MASK))
}

/// For each of these columns, the first row that holds rock or a wall, or `limit` if that is less.
pub fn skyline(world: &World, columns: &Range<i32>, limit: i32) -> Vec<i32> {
    // Strips of columns go down together, so that a row of open sky is one vector test.
    const STRIP: usize = 64;
    let mut skyline = vec![limit; columns.len()];
    for (strip, left) in skyline.chunks_mut(STRIP).zip(columns.clone().step_by(STRIP)) {
        let mut open = [false; STRIP];
        let open = &mut open[..strip.len()];
        open.fill(true);
        for (y, row) in (0..limit).zip(world.cells().chunks(world.stride())) {
            let cells = &row[left as usize..][..strip.len()];
            if !cells
                .iter()
                .zip(&*open)
                .fold(false, |hit, (&cell, &open)| hit | is_rock(cell) & open)
            {
                continue;
            }
            for ((&cell, open), top) in cells.iter().zip(&mut *open).zip(&mut *strip) {
                if *open && is_rock(cell) {
                    (*open, *top) = (false, y);
                }
            }
            if !open.contains(&true) {
                break;
            }
        }
    }
    let side = BLOCK as i32;
    for ((bx, by), _) in world.blocks().filter(|(_, block)| block.kind == BlockKind::Wall) {
        for x in (bx * side..(bx + 1) * side).filter(|x| columns.contains(x)) {
            let top = &mut skyline[(x - columns.start) as usize];
            *top = (*top).min(by * side);
        }
    }
    skyline
}

/// The row where the ground began in this column when the world was made.
pub fn horizon(world: &World, x: i32) -> i32 {
    world.horizon()[x.clamp(0, world.width() as i32 - 1) as usize]
}

/// The level of the ground across a world.
pub struct Ground {
    /// The mean of its first rows.
    pub mean: i32,
    /// The lowest of them. Everything below this is underground.
    lowest: i32,
}

impl Ground {
    pub fn of(world: &World) -> Self {
        let rows = world.horizon().iter().step_by(world.width().div_ceil(256));
        let mean = rows.clone().map(|&row| i64::from(row)).sum::<i64>() / rows.len() as i64;
        Self { mean: mean as i32, lowest: rows.copied().max().unwrap_or(0) }
    }

    /// The row from which the wall of a cave replaces the sky. It sinks where a hill has been dug
    /// away, but stays behind a shaft.
    pub fn cave_top(&self, world: &World, x: i32) -> i32 {
        let [left, right] = [-8, 8].map(|side| self.hillside(world, x + side));
        let here = horizon(world, x);
        if left.max(right) == 0 { here } else { here + self.hillside(world, x) }
    }

    /// How far below its first level this column's hill now begins.
    fn hillside(&self, world: &World, x: i32) -> i32 {
        let x = x.clamp(0, world.width() as i32 - 1);
        let cell = |y: i32| world.cells().get(y as usize * world.stride() + x as usize);
        let filled = |y| cell(y).is_none_or(|&cell| Material::from_cell(cell) >= Material::Coal);
        let first = horizon(world, x);
        // Something thin that was built there since is not the hill.
        (first..self.lowest).take_while(|&y| !(filled(y) && filled(y + 5))).count() as i32
    }
}
