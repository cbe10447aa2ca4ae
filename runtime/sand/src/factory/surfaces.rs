//! The blocks that work on what touches them: belts, filters and furnaces.

use super::{face, outlet};
use crate::grid::{Grid, Pos};
use crate::{Block, DEGREE, Dir, Material, Phase};

/// The ticks that a belt takes to move its load by one cell.
pub(super) const BELT_PERIOD: u64 = 2;
/// How high a stack a belt carries.
const BELT_GRIP: usize = 8;
/// How far up into a stack a filter reaches.
const FILTER_REACH: usize = 16;
/// The temperature that a furnace heats to, and by how much in a tick.
const FURNACE_TEMP: i16 = 1200 * DEGREE;
const FURNACE_RATE: i16 = 40 * DEGREE;

/// Moves the powder on a belt or a filter one cell along. A filter keeps back any stack that it
/// has not finished with, so nothing that it should take gets past.
pub(super) fn carry(grid: &mut Grid, at: Pos, block: Block) {
    let mut top = face(at, Dir::Up);
    if block.dir == Dir::Right {
        top.reverse();
    }
    for base in top {
        let is_powder = |&cell: &Pos| grid.material(cell).phase() == Phase::Powder;
        let height = Dir::Up.line(base).take(BELT_GRIP).take_while(is_powder).count();
        let stack = || Dir::Up.line(base).take(height);
        if block.material.is_some_and(|wanted| stack().any(|cell| grid.material(cell) == wanted)) {
            continue;
        }
        for cell in stack() {
            if grid.material(block.dir.step(cell)).is_fluid() {
                grid.swap(cell, block.dir.step(cell));
            }
        }
    }
}

/// Drops the lowest wanted cell of each stack on a filter out of its underside.
pub(super) fn sieve(grid: &mut Grid, at: Pos, wanted: Option<Material>) {
    for (above, below) in face(at, Dir::Up).into_iter().zip(face(at, Dir::Down)) {
        let stack = Dir::Up.line(above).take(FILTER_REACH);
        let mut stack = stack.take_while(|&cell| grid.material(cell).is_loose());
        if let Some(found) = stack.find(|&cell| Some(grid.material(cell)) == wanted)
            && let Some(exit) = outlet(grid, below, Dir::Down)
        {
            grid.swap(found, exit);
        }
    }
}

/// Heats the cells around a furnace.
pub(super) fn heat(grid: &mut Grid, at: Pos) {
    for cell in Dir::ALL.into_iter().flat_map(|side| face(at, side)) {
        let (material, temp) = (grid.material(cell), grid.temp(cell));
        if material != Material::Block && temp < FURNACE_TEMP {
            grid.set(cell, material, FURNACE_TEMP.min(temp + FURNACE_RATE));
        }
    }
}
