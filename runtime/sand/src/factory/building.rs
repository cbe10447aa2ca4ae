//! Placing and removing blocks, and undoing either.

use serde::{Deserialize, Serialize};

use super::conduits::{exchange, slot_cell};
use super::{Machine, SIDE, cells_of};
use crate::grid::{Grid, Pos};
use crate::{Area, BLOCK, Block, Bot, Error, Material, Refusal, World};

/// Something that can be undone.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) enum Edit {
    Built(Pos),
    Removed { at: Pos, block: Block, paid: i64 },
}

/// Refuses a place that is not wholly inside the world.
pub(super) fn check_place(grid: &Grid, (bx, by): Pos) -> Result<Pos, Error> {
    if grid.width.min(grid.height) < BLOCK {
        return Err(Error::TooSmall);
    }
    Error::unless_within("bx", bx, grid.width / BLOCK)?;
    Error::unless_within("by", by, grid.height / BLOCK)?;
    Ok((bx, by))
}

impl World {
    /// Every block with its place, column by column.
    pub fn blocks(&self) -> impl Iterator<Item = ((i32, i32), Block)> {
        self.factory.machines.iter().map(|(&at, machine)| (at, machine.block))
    }

    /// The block at a place, if there is one.
    pub fn machine(&self, bx: i32, by: i32) -> Result<Option<&Machine>, Error> {
        Ok(self.factory.machines.get(&check_place(&self.grid, (bx, by))?))
    }

    /// Builds a block as the player would: for its price, and within the bot's reach.
    pub fn place(&mut self, bx: i32, by: i32, block: Block) -> Result<(), Error> {
        let Area { x0, y0, x1, y1 } = cells_of(check_place(&self.grid, (bx, by))?);
        let (x, y) = self.bot.cell();
        let nearest = (x.clamp(x0, x1), y.clamp(y0, y1));
        let distance = self.bot.distance_to(nearest);
        if distance > Bot::REACH {
            return Err(Error::Build { bx, by, why: Refusal::Reach { distance } });
        }
        let touching = (nearest.0 - x).abs().max((nearest.1 - y).abs()) <= Bot::SIZE / 2;
        if touching && self.bot().is_some() {
            return Err(Error::Build { bx, by, why: Refusal::Bot });
        }
        self.build((bx, by), block, block.kind.cost())?;
        self.factory.history.push(Edit::Built((bx, by)));
        Ok(())
    }

    /// Builds a block anywhere, for nothing.
    pub fn place_free(&mut self, bx: i32, by: i32, block: Block) -> Result<(), Error> {
        self.build(check_place(&self.grid, (bx, by))?, block, 0)?;
        self.factory.history.push(Edit::Built((bx, by)));
        Ok(())
    }

    /// Removes a block. What was paid comes back, as do the cells that it covered, and its load
    /// spills into the nearest air.
    pub fn remove(&mut self, bx: i32, by: i32) -> Result<(), Error> {
        let at = check_place(&self.grid, (bx, by))?;
        let Machine { block, paid, .. } = self.demolish(at)?;
        self.factory.history.push(Edit::Removed { at, block, paid });
        Ok(())
    }

    /// Takes back the last placing or removal. Returns whether there was one.
    pub fn undo(&mut self) -> Result<bool, Error> {
        match self.factory.history.last().copied() {
            None => return Ok(false),
            Some(Edit::Built(at)) => self.demolish(at).map(drop)?,
            Some(Edit::Removed { at, block, paid }) => self.build(at, block, paid)?,
        }
        self.factory.history.pop();
        Ok(true)
    }

    fn build(&mut self, at: Pos, block: Block, cost: i64) -> Result<(), Error> {
        let refuse = |why| Error::Build { bx: at.0, by: at.1, why };
        block.check().map_err(refuse)?;
        if self.factory.machines.contains_key(&at) {
            return Err(refuse(Refusal::Occupied));
        }
        if cost > self.money.max(0) {
            return Err(refuse(Refusal::Money { cost, money: self.money }));
        }
        self.money = self.money.saturating_sub(cost);
        let mut covered = [Material::Air; BLOCK * BLOCK];
        for (kept, cell) in covered.iter_mut().zip(cells_of(at).cells()) {
            *kept = self.grid.material(cell);
            self.grid.set(cell, Material::Block, self.grid.temp(cell));
        }
        let load = [Material::Air; BLOCK];
        self.factory.machines.insert(at, Machine { block, paid: cost, covered, load, inlet: None });
        Ok(())
    }

    fn demolish(&mut self, at: Pos) -> Result<Machine, Error> {
        let refuse = |why| Error::Remove { bx: at.0, by: at.1, why };
        let mut machine = *self.factory.machines.get(&at).ok_or(refuse(Refusal::Vacant))?;
        let is_air = |cell: Pos| match self.grid.material(cell) {
            Material::Block if (cell.0 / SIDE, cell.1 / SIDE) == at => {
                machine.covered[(cell.1 % SIDE * SIDE + cell.0 % SIDE) as usize] == Material::Air
            }
            material => material == Material::Air,
        };
        let loaded: Vec<_> =
            (0..BLOCK).filter(|&slot| machine.load[slot] != Material::Air).collect();
        let room = outwards(&self.grid, cells_of(at)).filter(|&cell| is_air(cell));
        let room: Vec<_> = room.take(loaded.len()).collect();
        if room.len() < loaded.len() {
            return Err(refuse(Refusal::NoRoom));
        }
        self.factory.machines.remove(&at);
        self.money = self.money.saturating_add(machine.paid);
        for (material, cell) in machine.covered.into_iter().zip(cells_of(at).cells()) {
            self.grid.set(cell, material, self.grid.temp(cell));
        }
        for (slot, cell) in loaded.into_iter().zip(room) {
            exchange(&mut self.grid, cell, &mut machine.load[slot], slot_cell(at, slot));
        }
        Ok(machine)
    }
}

/// The cells of an area, and then those of the world in ever wider rings around it.
fn outwards(grid: &Grid, area: Area) -> impl Iterator<Item = Pos> {
    let bounds = grid.bounds();
    let rings = (1..grid.width.max(grid.height) as i32).flat_map(move |gap| {
        let (x0, y0, x1, y1) = (area.x0 - gap, area.y0 - gap, area.x1 + gap, area.y1 + gap);
        let sides = [
            [x0, y0, x1, y0],
            [x0, y0 + 1, x0, y1 - 1],
            [x1, y0 + 1, x1, y1 - 1],
            [x0, y1, x1, y1],
        ];
        sides.into_iter().filter_map(move |[x0, y0, x1, y1]| {
            let (x0, y0, x1, y1) = (x0.max(0), y0.max(0), x1.min(bounds.x1), y1.min(bounds.y1));
            (x0 <= x1 && y0 <= y1).then_some(Area { x0, y0, x1, y1 })
        })
    });
    [area].into_iter().chain(rings).flat_map(Area::cells)
}
