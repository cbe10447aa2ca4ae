//! Blocks and their history as tables of numbers, which are quick to hash and compare.

use super::building::Edit;
use crate::grid::Pos;
use crate::{Block, Material, World};

impl World {
    /// A row for each block: x, y, kind, direction, filtered material, price paid, inlet, and the
    /// materials that it carries and covers, four bits each. -1 stands for none.
    pub fn block_table(&self) -> Vec<[i32; 10]> {
        let rows = self.factory.machines.iter().map(|(&at, machine)| {
            let [x, y, kind, dir, material, paid] = describe(at, machine.block, machine.paid);
            let inlet = machine.inlet.map_or(-1, |side| side as i32);
            let (upper, lower) = machine.covered.split_at(8);
            [x, y, kind, dir, material, paid, inlet, pack(&machine.load), pack(upper), pack(lower)]
        });
        rows.collect()
    }

    /// A row for each edit that can be undone: x and y, and for a removal the next four columns of
    /// the [`block_table`](Self::block_table).
    pub fn history_table(&self) -> Vec<[i32; 6]> {
        let rows = self.factory.history.iter().map(|edit| match *edit {
            Edit::Built((x, y)) => [x, y, -1, -1, -1, -1],
            Edit::Removed { at, block, paid } => describe(at, block, paid),
        });
        rows.collect()
    }
}

fn describe((x, y): Pos, block: Block, paid: i64) -> [i32; 6] {
    let material = block.material.map_or(-1, |material| material as i32);
    [x, y, block.kind as i32, block.dir as i32, material, paid as i32]
}

fn pack(materials: &[Material]) -> i32 {
    materials.iter().fold(0, |packed, &material| packed << 4 | material as i32)
}
