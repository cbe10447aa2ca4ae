//! Boiling, freezing, smelting and burning. Vectors find the few cells that are due, and plain
//! code deals with each.

use fearless_simd::prelude::*;

use super::lanes::{Mask, Row, each_lane, look_up, select_temps, widen, with_partners};
use crate::chance::{Luck, hash};
use crate::grid::LANES;
use crate::material::{Heated, column};
use crate::{DEGREE, Material};

/// The temperature at which fuel burns, in steps.
const BURNING: i16 = 800 * DEGREE;
/// The most that a flame cools by itself in a tick, in steps.
const FLICKER: u64 = 32 * DEGREE as u64;

// A threshold fits a byte as a count of 20 °C notches above -300 °C.
const NOTCH: i16 = 20;
const LOWEST: i16 = -300;
const ALWAYS_REACHED: u8 = 0;
const NEVER_REACHED: u8 = 200;

const fn notches(celsius: i16) -> u8 {
    assert!(celsius % NOTCH == 0, "a threshold is a multiple of 20 °C");
    ((celsius - LOWEST) / NOTCH) as u8
}

const DUE_FROM: [u8; 16] = column!(traits => match (traits.material, traits.heated) {
    (Material::Fire, _) => ALWAYS_REACHED,
    (_, Heated::Becomes(celsius, _) | Heated::Burns(celsius, _)) => notches(celsius),
    (_, Heated::Stays) => NEVER_REACHED,
});

const DUE_BELOW: [u8; 16] = column!(traits => match traits.cooled {
    Some((celsius, _)) => notches(celsius),
    None => ALWAYS_REACHED,
});

/// Transforms the cells that are past one of their thresholds, and returns their lanes.
#[inline(always)]
pub(super) fn react<S: Simd>(row: &mut Row<S>, luck: Luck) -> u64 {
    let (from, below) = (widen(look_up(DUE_FROM, row.cells)), widen(look_up(DUE_BELOW, row.cells)));
    let (left, right) = (row.temps[0] - LOWEST * DEGREE, row.temps[1] - LOWEST * DEGREE);
    let notch = NOTCH * DEGREE;
    let left = left.simd_ge(from[0] * notch) | left.simd_lt(below[0] * notch);
    let right = right.simd_ge(from[1] * notch) | right.simd_lt(below[1] * notch);
    let due = left.narrow(right).to_bitmask();
    if due != 0 {
        let mut plain = PlainRow::from(*row);
        plain.transform(due, luck.bits());
        plain.store(row);
    }
    due
}

/// Sets light to the fuel that a flame touches, above, below or beside it. Returns the lanes of
/// the flames and their partners.
#[inline(always)]
pub(super) fn kindle<S: Simd>(upper: &mut Row<S>, lower: &mut Row<S>) -> u64 {
    let above = upper.cells.simd_eq(Material::Fire as u8).to_bitmask();
    let below = lower.cells.simd_eq(Material::Fire as u8).to_bitmask();
    let beside = with_partners(above);
    if above | below != 0 {
        kindle_lanes(upper, below | beside);
        kindle_lanes(lower, above);
    }
    below | beside
}

#[inline(always)]
fn kindle_lanes<S: Simd>(row: &mut Row<S>, touched: u64) {
    const IS_FUEL: [u8; 16] = column!(traits => matches!(traits.heated, Heated::Burns(..)) as u8);
    let touched = Mask::from_bitmask(row.cells.simd, touched);
    let catches = touched & look_up(IS_FUEL, row.cells).simd_ne(0);
    let alight = [row.temps[0].max(BURNING), row.temps[1].max(BURNING)];
    row.temps = select_temps(catches, alight, row.temps);
}

/// A row whose cells can be changed one by one.
struct PlainRow {
    cells: [u8; LANES],
    temps: [[i16; LANES / 2]; 2],
}

impl<S: Simd> From<Row<S>> for PlainRow {
    #[inline(always)]
    fn from(row: Row<S>) -> Self {
        Self { cells: *row.cells, temps: [*row.temps[0], *row.temps[1]] }
    }
}

impl PlainRow {
    #[inline(always)]
    fn store<S: Simd>(&self, row: &mut Row<S>) {
        *row.cells = self.cells;
        *row.temps[0] = self.temps[0];
        *row.temps[1] = self.temps[1];
    }

    fn transform(&mut self, lanes: u64, luck: u64) {
        for lane in each_lane(lanes) {
            let temp = &mut self.temps.as_flattened_mut()[lane];
            let material = Material::from_cell(self.cells[lane]);
            self.cells[lane] = transformed(material, temp, hash(luck, lane as u64)) as u8;
        }
    }
}

/// What a cell turns into. Only fire changes the temperature.
fn transformed(material: Material, temp: &mut i16, luck: u64) -> Material {
    match (material.traits().cooled, material.traits().heated) {
        (Some((below, colder)), _) if *temp < below * DEGREE => colder,
        _ if material == Material::Fire => {
            *temp -= (luck % FLICKER) as i16;
            material
        }
        (_, Heated::Becomes(_, hotter)) => hotter,
        (_, Heated::Burns(_, ticks)) if (luck as u32).is_multiple_of(ticks) => {
            *temp = Material::Fire.fresh_temp().max(*temp);
            Material::Fire
        }
        (_, Heated::Burns(..)) => {
            *temp = BURNING.max(*temp);
            material
        }
        (_, Heated::Stays) => material,
    }
}
