//! The built blocks, and what they do in a tick.

mod building;
mod conduits;
mod surfaces;
mod tables;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::grid::{Grid, Pos};
use crate::{Area, BLOCK, Block, BlockKind, Dir, Material};
use building::Edit;

const SIDE: i32 = BLOCK as i32;

/// A block in the world, with what it holds.
///
/// Blocks do not conduct, so the temperatures of their cells are free to stand for those of the
/// cells that they cover, and those of one row for the load's.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Machine {
    /// What was built.
    pub block: Block,
    /// What removing it gives back.
    paid: i64,
    /// The cells that it was built over, in reading order.
    covered: [Material; BLOCK * BLOCK],
    /// The cells on their way through a screw, pump or pipe; air where there is none.
    load: [Material; BLOCK],
    /// The side on which the load came in from another block.
    inlet: Option<Dir>,
}

impl Machine {
    /// The cells on their way through it.
    pub fn load(&self) -> impl Iterator<Item = Material> + use<> {
        self.load.into_iter().filter(|&material| material != Material::Air)
    }

    fn is_loaded(&self) -> bool {
        self.load != [Material::Air; BLOCK]
    }
}

/// Every block by its place, and the edits that can be undone.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Factory {
    machines: BTreeMap<Pos, Machine>,
    history: Vec<Edit>,
}

impl Factory {
    pub fn is_empty(&self) -> bool {
        self.machines.is_empty()
    }

    /// The cells of a material that are inside or under blocks.
    pub fn holds(&self, material: Material) -> usize {
        let held = self.machines.values().flat_map(|machine| machine.load().chain(machine.covered));
        held.filter(|&held| held == material).count()
    }

    pub fn run(&mut self, grid: &mut Grid, tick: u64) {
        let mut conduits = Vec::new();
        let mut rightward = Vec::new();
        let belts_move = tick.is_multiple_of(surfaces::BELT_PERIOD);
        for (&at, machine) in &self.machines {
            let block = machine.block;
            match block.kind {
                BlockKind::Furnace => surfaces::heat(grid, at),
                BlockKind::Filter => surfaces::sieve(grid, at, block.material),
                BlockKind::Screw | BlockKind::Pump => conduits.push(at),
                BlockKind::Pipe if machine.is_loaded() => conduits.push(at),
                _ => {}
            }
            // The front of a line of belts moves first, to make room for what is behind it.
            match (block.kind, block.dir) {
                _ if !belts_move => {}
                (BlockKind::Belt | BlockKind::Filter, Dir::Left) => {
                    surfaces::carry(grid, at, block)
                }
                (BlockKind::Belt | BlockKind::Filter, Dir::Right) => rightward.push((at, block)),
                _ => {}
            }
        }
        rightward.into_iter().rev().for_each(|(at, block)| surfaces::carry(grid, at, block));
        self.run_conduits(grid, &conduits);
    }

    /// Whether building could have led to these blocks, on a grid with this many block cells.
    pub fn is_sound(&self, grid: &Grid, block_cells: usize) -> bool {
        let fits = |at: Pos| building::check_place(grid, at).is_ok();
        let is_sound = |(&at, machine): (&Pos, &Machine)| {
            fits(at)
                && machine.block.check().is_ok()
                && machine.load().all(Material::is_loose)
                && !machine.covered.contains(&Material::Block)
                && cells_of(at).cells().all(|cell| grid.material(cell) == Material::Block)
        };
        block_cells == self.machines.len() * BLOCK * BLOCK
            && self.machines.iter().all(is_sound)
            && self.history.iter().all(|edit| match *edit {
                Edit::Built(at) => fits(at),
                Edit::Removed { at, block, .. } => fits(at) && block.check().is_ok(),
            })
    }
}

/// The cells that a block covers.
fn cells_of((bx, by): Pos) -> Area {
    Area { x0: bx * SIDE, y0: by * SIDE, x1: (bx + 1) * SIDE - 1, y1: (by + 1) * SIDE - 1 }
}

/// The cells that touch one side of a block.
fn face(block: Pos, side: Dir) -> [Pos; BLOCK] {
    let Area { x0, y0, x1, y1 } = cells_of(block);
    [0, 1, 2, 3].map(|along| match side {
        Dir::Left => (x0 - 1, y0 + along),
        Dir::Right => (x1 + 1, y0 + along),
        Dir::Up => (x0 + along, y0 - 1),
        Dir::Down => (x0 + along, y1 + 1),
    })
}

/// Where a cell that leaves a block at `start` ends up: in the first gas, past whatever is loose.
fn outlet(grid: &Grid, start: Pos, dir: Dir) -> Option<Pos> {
    /// How many cells a machine can push ahead of it.
    const PUSH: usize = 16;
    let end = dir.line(start).take(PUSH).find(|&at| !grid.material(at).is_loose())?;
    grid.material(end).is_fluid().then_some(end)
}
