//! How cells move. Every move exchanges two cells, so nothing is made or lost.

use fearless_simd::prelude::*;

use super::lanes::{Cells, HELD, Mask, Row, partner_temps, partners, select_temps};
use crate::Material;
use crate::material::{FIRST_POWDER, FIRST_SOLID};

const AIR: u8 = Material::Air as u8;

/// What happened between two rows, one bit a lane.
pub(super) struct Moves {
    /// Where something moved, or would have with other coins.
    pub busy: u64,
    /// The cells of the lower row that have just come down.
    pub fallen: u64,
}

/// Lets each upper cell fall into a lighter fluid below it, or else slide into one below its
/// partner. Only `WARM` rows have temperatures, or any gas but air; a gas rises through air where
/// `coins` has a bit.
#[inline(always)]
pub(super) fn sink<S: Simd, const WARM: bool>(
    upper: &mut Row<S>,
    lower: &mut Row<S>,
    coins: u64,
) -> Moves {
    let simd = upper.cells.simd;
    // Powders weigh alike, so that they do not sink into each other. Solids weigh nothing.
    let movable = upper.cells.simd_lt(FIRST_SOLID);
    let weight = movable.select(upper.cells.min(FIRST_POWDER), Cells::splat(simd, 0));
    let could_fall = weight.simd_gt(lower.cells);
    let falls = match WARM {
        true => could_fall & (weight.simd_gt(AIR) | Mask::from_bitmask(simd, coins)),
        false => could_fall,
    };
    let (above, below) = (*upper, *lower);
    upper.cells = falls.select(pushed_up(below.cells), above.cells);
    lower.cells = falls.select(above.cells, below.cells);
    if WARM {
        upper.temps = select_temps(falls, below.temps, above.temps);
        lower.temps = select_temps(falls, above.temps, below.temps);
    }
    let mut moves = Moves { busy: could_fall.to_bitmask(), fallen: falls.to_bitmask() };

    // The way leads past the partner, so a diagonal wall holds. Only the heavier cell of a pair
    // can pass the other, so two never cross.
    let in_the_way = partners(upper.cells.max(lower.cells));
    let slides = weight.simd_gt(in_the_way) & !could_fall;
    if slides.any_true() {
        let arrivals = slide::<S, WARM>(upper, lower, slides);
        moves.busy |= slides.to_bitmask() | arrivals;
        moves.fallen |= arrivals;
    }
    moves
}

/// Exchanges these upper cells with the cells below their partners, and says where they arrive.
#[inline(always)]
fn slide<S: Simd, const WARM: bool>(
    upper: &mut Row<S>,
    lower: &mut Row<S>,
    slides: Mask<S>,
) -> u64 {
    const NOTHING: u8 = u8::MAX;
    let (above, below) = (*upper, *lower);
    let incoming = partners(slides.select(above.cells, Cells::splat(above.cells.simd, NOTHING)));
    let arrives = incoming.simd_ne(NOTHING);
    upper.cells = slides.select(pushed_up(partners(below.cells)), above.cells);
    lower.cells = arrives.select(incoming, below.cells);
    if WARM {
        upper.temps = select_temps(slides, partner_temps(below.temps), above.temps);
        lower.temps = select_temps(arrives, partner_temps(above.temps), below.temps);
    }
    arrives.to_bitmask()
}

/// Air gives way to a whole falling column at once. Anything else rises one cell a tick.
#[inline(always)]
fn pushed_up<S: Simd>(cells: Cells<S>) -> Cells<S> {
    cells.simd_eq(AIR).select(cells, cells | HELD)
}

/// Mixes unlike gases sideways, in the pairs whose first lane has a bit in `coins`. Returns the
/// lanes that could mix.
#[inline(always)]
pub(super) fn drift<S: Simd>(row: &mut Row<S>, coins: u64) -> u64 {
    let beside = partners(row.cells);
    let unlike_gases = row.cells.max(beside).simd_le(AIR) & row.cells.simd_ne(beside);
    if unlike_gases.any_true() {
        let pairs = (coins & 0x5555_5555_5555_5555) * 3;
        let mixes = unlike_gases & Mask::from_bitmask(row.cells.simd, pairs);
        row.cells = mixes.select(beside, row.cells);
        row.temps = select_temps(mixes, partner_temps(row.temps), row.temps);
    }
    unlike_gases.to_bitmask()
}
