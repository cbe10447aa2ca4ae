//! How cells move. Every move exchanges two cells, so nothing is made or lost.
//!
//! No branch here hands on a mask: without AVX-512, LLVM takes such a mask apart lane by lane.

use fearless_simd::prelude::*;

use super::lanes::{
    Cells, FIRST_OF_PAIR, HELD, Mask, Row, partner_temps, partners, select_temps, with_partners,
};
use crate::Material;
use crate::chance::Luck;
use crate::material::{FIRST_POWDER, FIRST_SOLID};

const AIR: u8 = Material::Air as u8;

/// What happened between two rows.
pub(super) struct Moves<S: Simd> {
    /// The lanes in which something moved, or would have with other luck.
    pub busy: u64,
    /// The cells of the lower row that have just come down.
    pub arrived: Mask<S>,
}

/// Lets each upper cell fall into a lighter fluid below it, or else slide into one below its
/// partner. Only `WARM` rows have temperatures, or any gas but air.
#[inline(always)]
pub(super) fn sink<S: Simd, const WARM: bool>(
    upper: &mut Row<S>,
    lower: &mut Row<S>,
    at_rest: Mask<S>,
    luck: Luck,
) -> Moves<S> {
    let simd = upper.cells.simd;
    // Powders weigh alike, so that they do not sink into each other. Solids weigh nothing.
    let movable = upper.cells.simd_lt(FIRST_SOLID);
    let weight = movable.select(upper.cells.min(FIRST_POWDER), Cells::splat(simd, 0));
    let could_fall = weight.simd_gt(lower.cells);
    // Anything but air is slow to give way one time in four, which breaks it into bubbles.
    let (mut resistance, drags) = (lower.cells, could_fall & lower.cells.simd_ne(AIR));
    if WARM || drags.any_true() {
        let slow = drags & Mask::from_bitmask(simd, !luck.all_but_one_in::<4>());
        resistance = slow.select(Cells::splat(simd, HELD), resistance);
    }
    let falls = weight.simd_gt(resistance);
    let (above, below) = (*upper, *lower);
    upper.cells = falls.select(pushed_up(below.cells, Mask::splat(simd, false)), above.cells);
    lower.cells = falls.select(above.cells, below.cells);
    if WARM {
        upper.temps = select_temps(falls, below.temps, above.temps);
        lower.temps = select_temps(falls, above.temps, below.temps);
    }

    // The way leads past the partner, so a diagonal wall holds. Only the heavier cell of a pair
    // can pass the other, so two never cross.
    let in_the_way = partners(upper.cells.max(lower.cells));
    let slides = weight.simd_gt(in_the_way) & !could_fall;
    if slides.any_true() {
        // The gap left by a grain that was at rest is mostly held open, so that the grain above
        // slides too. If the column dropped into every gap, as a landing stream does, a cliff
        // would crumble by one grain a tick however tall it was.
        let held_open = at_rest & Mask::from_bitmask(simd, luck.all_but_one_in::<64>());
        slide::<S, WARM>(upper, lower, slides, held_open);
    }
    let arrived = lower.cells.simd_ne(below.cells);
    Moves { busy: (could_fall | slides | arrived).to_bitmask(), arrived }
}

/// Exchanges these upper cells with the cells below their partners.
#[inline(always)]
fn slide<S: Simd, const WARM: bool>(
    upper: &mut Row<S>,
    lower: &mut Row<S>,
    slides: Mask<S>,
    held_open: Mask<S>,
) {
    const NOTHING: u8 = u8::MAX;
    let (above, below, simd) = (*upper, *lower, upper.cells.simd);
    let incoming = partners(slides.select(above.cells, Cells::splat(simd, NOTHING)));
    let arrives = incoming.simd_ne(NOTHING);
    upper.cells = slides.select(pushed_up(partners(below.cells), held_open), above.cells);
    lower.cells = arrives.select(incoming, below.cells);
    if WARM {
        upper.temps = select_temps(slides, partner_temps(below.temps), above.temps);
        lower.temps = select_temps(arrives, partner_temps(above.temps), below.temps);
    }
}

/// Air gives way to a whole falling column at once, unless it is `held_open`. Anything else rises
/// one cell a tick.
#[inline(always)]
fn pushed_up<S: Simd>(cells: Cells<S>, held_open: Mask<S>) -> Cells<S> {
    (cells.simd_ne(AIR) | held_open).select(cells | HELD, cells)
}

/// Mixes unlike gases sideways, in half of the pairs. Returns the lanes that could mix.
#[inline(always)]
pub(super) fn drift<S: Simd>(row: &mut Row<S>, luck: Luck) -> u64 {
    let beside = partners(row.cells);
    let unlike_gases = row.cells.max(beside).simd_le(AIR) & row.cells.simd_ne(beside);
    if unlike_gases.any_true() {
        let heads = luck.bits().swap_bytes() & FIRST_OF_PAIR;
        let mixes = unlike_gases & Mask::from_bitmask(row.cells.simd, with_partners(heads));
        row.cells = mixes.select(beside, row.cells);
        row.temps = select_temps(mixes, partner_temps(row.temps), row.temps);
    }
    unlike_gases.to_bitmask()
}
