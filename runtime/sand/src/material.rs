//! The material table: every rule reads what it needs to know about a material from here.

use serde::{Deserialize, Serialize};

/// What a cell is made of. The numbers rise with density, so "heavier" is a plain comparison.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[repr(u8)]
#[allow(missing_docs)]
pub enum Material {
    Fire,
    Steam,
    Air,
    Oil,
    Water,
    Magma,
    Coal,
    Sand,
    Ore,
    Metal,
    Ice,
    Wood,
    Clay,
    Basalt,
    Stone,
    /// A cell that a [`Block`](crate::Block) covers. Only building puts it there.
    Block,
}

impl Material {
    /// Every material, at the index of its number.
    pub const ALL: [Material; 16] = {
        use Material::*;
        [
            Fire, Steam, Air, Oil, Water, Magma, Coal, Sand, Ore, Metal, Ice, Wood, Clay, Basalt,
            Stone, Block,
        ]
    };

    /// The bits of a cell's byte that hold its material.
    pub const MASK: u8 = 0x0f;

    /// The material of a byte from [`World::cells`](crate::World::cells).
    pub const fn from_cell(cell: u8) -> Material {
        Self::ALL[(cell & Self::MASK) as usize]
    }
}
