//! The blocks that take cells in and hand them on: screws, pumps and pipes. Every transfer is an
//! exchange with air, heat included.

use super::{Factory, Machine, cells_of, face, outlet};
use crate::grid::{Grid, Pos};
use crate::{BLOCK, BlockKind, Dir, Material, Phase};

/// The cell of a block whose temperature is that of one cell of its load.
pub(super) fn slot_cell(at: Pos, slot: usize) -> Pos {
    (cells_of(at).x0 + slot as i32, cells_of(at).y0 + 1)
}

/// Exchanges the temperatures of two cells.
fn swap_temps(grid: &mut Grid, a: Pos, b: Pos) {
    let temp = grid.temp(a);
    grid.set(a, grid.material(a), grid.temp(b));
    grid.set(b, grid.material(b), temp);
}

impl Factory {
    /// Gives each of these blocks one turn. Loads move on only into blocks that were empty when
    /// the tick began, so they travel a block a tick whichever way the line runs.
    pub(super) fn run_conduits(&mut self, grid: &mut Grid, conduits: &[Pos]) {
        let (mut handovers, mut outflows, mut intakes) = (Vec::new(), Vec::new(), Vec::new());
        for &at in conduits {
            let machine = &self.machines[&at];
            if !machine.is_loaded() {
                intakes.push(at);
            } else if let Some((dir, next)) = self.next_in_line(at, machine) {
                handovers.extend((!next.is_loaded()).then_some((at, dir)));
            } else {
                outflows.push(at);
            }
        }
        handovers.into_iter().for_each(|(at, dir)| self.hand_over(grid, at, dir));
        outflows.into_iter().for_each(|at| self.let_out(grid, at));
        intakes.into_iter().for_each(|at| self.take_in(grid, at));
    }

    /// A screw feeds the screw that it faces. A pump or pipe feeds the pipe or pump that it faces,
    /// or else any pipe beside it, but never the block that fed it.
    fn next_in_line(&self, at: Pos, machine: &Machine) -> Option<(Dir, &Machine)> {
        let facing = machine.block.dir;
        let mut ways =
            [facing].into_iter().chain(Dir::ALL).filter(|&dir| Some(dir) != machine.inlet);
        ways.find_map(|dir| {
            let next = self.machines.get(&dir.step(at))?;
            let ahead = dir == facing && next.block.dir != dir.opposite();
            let accepts = match (machine.block.kind, next.block.kind) {
                (BlockKind::Screw, kind) => kind == BlockKind::Screw && ahead,
                (_, kind) => kind == BlockKind::Pipe || kind == BlockKind::Pump && ahead,
            };
            accepts.then_some((dir, next))
        })
    }

    fn hand_over(&mut self, grid: &mut Grid, from: Pos, dir: Dir) {
        let (to, load) = (dir.step(from), self.machines[&from].load);
        let Some(next) = self.machines.get_mut(&to).filter(|next| !next.is_loaded()) else {
            return;
        };
        (next.load, next.inlet) = (load, Some(dir.opposite()));
        self.machines.entry(from).and_modify(|machine| machine.load = [Material::Air; BLOCK]);
        (0..BLOCK).for_each(|slot| swap_temps(grid, slot_cell(from, slot), slot_cell(to, slot)));
    }

    fn let_out(&mut self, grid: &mut Grid, at: Pos) {
        let Some(machine) = self.machines.get_mut(&at) else { return };
        let facing = machine.block.dir;
        let dir = if machine.inlet == Some(facing) { facing.opposite() } else { facing };
        let mouth = face(at, dir);
        for slot in 0..BLOCK {
            // Any part of the mouth will do when the slot's own is blocked.
            let mut exits = (0..BLOCK).filter_map(|i| outlet(grid, mouth[(slot + i) % BLOCK], dir));
            if machine.load[slot] != Material::Air
                && let Some(exit) = exits.find(|&exit| grid.material(exit) == Material::Air)
            {
                exchange(grid, exit, &mut machine.load[slot], slot_cell(at, slot));
            }
        }
    }

    /// Fills a pump, or the first screw of a line, from every side but its front.
    fn take_in(&mut self, grid: &mut Grid, at: Pos) {
        let block = self.machines[&at].block;
        let wanted = if block.kind == BlockKind::Screw { Phase::Powder } else { Phase::Liquid };
        let sides = Dir::ALL.into_iter().filter(|&side| side != block.dir);
        // Along the sides in turn and from the bottom up, so that no side is favoured.
        let around =
            (0..BLOCK).rev().flat_map(|i| sides.clone().map(move |side| face(at, side)[i]));
        let found: Vec<_> =
            around.filter(|&cell| grid.material(cell).phase() == wanted).take(BLOCK).collect();
        let feeds_it = |side: Dir| {
            let feeder = self.machines.get(&side.step(at)).map(|machine| machine.block);
            feeder
                .is_some_and(|other| other.kind == BlockKind::Screw && other.dir == side.opposite())
        };
        if found.is_empty() || block.kind == BlockKind::Screw && sides.clone().any(feeds_it) {
            return;
        }
        if let Some(machine) = self.machines.get_mut(&at).filter(|machine| !machine.is_loaded()) {
            machine.inlet = None;
            for (slot, cell) in found.into_iter().enumerate() {
                exchange(grid, cell, &mut machine.load[slot], slot_cell(at, slot));
            }
        }
    }
}

/// Exchanges a cell of the world with one of a load.
pub(super) fn exchange(grid: &mut Grid, cell: Pos, load: &mut Material, slot: Pos) {
    swap_temps(grid, cell, slot);
    let taken = grid.material(cell);
    grid.set(cell, *load, grid.temp(cell));
    *load = taken;
}
