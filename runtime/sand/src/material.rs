//! The material table: every rule reads what it needs to know about a material from here.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

/// Steps of the temperature plane in one degree Celsius.
pub const DEGREE: i16 = 8;

/// The temperature of a new world, in °C.
pub const AMBIENT: i16 = 20;

/// The temperatures that a cell can have, in °C. Any two differ by less than `i16::MAX` steps.
pub const TEMPERATURES: RangeInclusive<i16> = -273..=3500;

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

/// How a material moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// Rises through what is heavier, and drifts.
    Gas,
    /// Falls, and finds its level.
    Liquid,
    /// Falls, and piles up.
    Powder,
    /// Stays where it is.
    Solid,
}

impl Phase {
    /// The number of the lightest material in this phase. Each phase is one stretch of numbers.
    pub(crate) const fn start(self) -> u8 {
        let mut number = 0;
        while (TABLE[number].phase as u8) < self as u8 {
            number += 1;
        }
        number as u8
    }
}

pub(crate) const FIRST_LIQUID: u8 = Phase::Liquid.start();
pub(crate) const FIRST_POWDER: u8 = Phase::Powder.start();
pub(crate) const FIRST_SOLID: u8 = Phase::Solid.start();

/// What heat does to a material. Thresholds are in °C.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Heated {
    Stays,
    Becomes(i16, Material),
    /// Catches at the threshold, and turns to fire after the given number of ticks, on average.
    Burns(i16, u32),
}

/// One row of the table.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Traits {
    pub material: Material,
    pub name: &'static str,
    pub symbol: u8,
    pub phase: Phase,
    /// The °C at which it is put into the world.
    pub fresh: i16,
    /// The share of a temperature difference that one contact passes on, in 256ths.
    pub conductivity: u8,
    pub heated: Heated,
    /// What it becomes below a threshold.
    pub cooled: Option<(i16, Material)>,
}

#[rustfmt::skip]
const TABLE: [Traits; 16] = {
    use {Heated::*, Material::*, Phase::*};
    macro_rules! table {
        ($($material:ident $name:literal $symbol:literal $phase:ident $fresh:literal
           $conductivity:literal $heated:expr, $cooled:expr;)*) => {
            [$(Traits {
                material: $material, name: $name, symbol: $symbol, phase: $phase, fresh: $fresh,
                conductivity: $conductivity, heated: $heated, cooled: $cooled,
            }),*]
        };
    }
    table! {
        Fire   "fire"   b'^' Gas     900  24 Stays,               Some((400, Air));
        Steam  "steam"  b'"' Gas     150   1 Stays,               Some((80, Water));
        Air    "air"    b'.' Gas      20   1 Stays,               None;
        Oil    "oil"    b'o' Liquid   20  24 Burns(240, 12),      None;
        Water  "water"  b'~' Liquid   20  64 Becomes(100, Steam), Some((0, Ice));
        Magma  "magma"  b'*' Liquid 1400  24 Stays,               Some((800, Basalt));
        Coal   "coal"   b'c' Powder   20  24 Burns(400, 96),      None;
        Sand   "sand"   b's' Powder   20  24 Stays,               None;
        Ore    "ore"    b'r' Powder   20  96 Becomes(900, Metal), None;
        Metal  "metal"  b'm' Powder   20 127 Stays,               None;
        Ice    "ice"    b'i' Solid   -40  12 Becomes(0, Water),   None;
        Wood   "wood"   b'w' Solid    20  16 Burns(300, 48),      None;
        Clay   "clay"   b'y' Solid    20  16 Stays,               None;
        Basalt "basalt" b'b' Solid    20  48 Stays,               None;
        Stone  "stone"  b'#' Solid    20  32 Stays,               None;
        Block  "block"  b'=' Solid    20   0 Stays,               None;
    }
};

/// A column of the table, made at compile time.
macro_rules! column {
    ($traits:ident => $value:expr) => {{
        let mut column = [0; 16];
        let mut index = 0;
        while index < 16 {
            let $traits = Material::from_cell(index as u8).traits();
            column[index] = $value;
            index += 1;
        }
        column
    }};
}
pub(crate) use column;

impl Material {
    /// Every material, at the index of its number.
    pub const ALL: [Material; 16] = {
        let mut all = [Material::Air; 16];
        let mut index = 0;
        while index < 16 {
            all[index] = TABLE[index].material;
            assert!(all[index] as usize == index, "the table is in the enum's order");
            let before = TABLE[index.saturating_sub(1)].phase;
            assert!(before as u8 <= TABLE[index].phase as u8, "the table is in order of phase");
            index += 1;
        }
        all
    };

    /// The bits of a cell's byte that hold its material.
    pub const MASK: u8 = 0x0f;

    /// The material of a byte from [`World::cells`](crate::World::cells).
    #[inline]
    pub const fn from_cell(cell: u8) -> Material {
        Self::ALL[(cell & Self::MASK) as usize]
    }

    #[inline]
    pub(crate) const fn traits(self) -> &'static Traits {
        &TABLE[self as usize]
    }

    /// Its name in lower case.
    pub const fn name(self) -> &'static str {
        self.traits().name
    }

    /// The character that stands for it in a dump.
    pub const fn symbol(self) -> char {
        self.traits().symbol as char
    }

    /// How it moves.
    #[inline]
    pub const fn phase(self) -> Phase {
        self.traits().phase
    }

    /// Whether it is a gas or a liquid, which heavier things push aside.
    #[inline]
    pub(crate) const fn is_fluid(self) -> bool {
        (self as u8) < FIRST_POWDER
    }

    /// Whether it is a liquid or a powder.
    #[inline]
    pub(crate) const fn is_loose(self) -> bool {
        matches!(self as u8, FIRST_LIQUID..FIRST_SOLID)
    }

    /// The temperature at which it is put into the world, in steps.
    pub(crate) const fn fresh_temp(self) -> i16 {
        self.traits().fresh * DEGREE
    }
}
