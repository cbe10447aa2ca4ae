//! Conduction. Every cell holds as much heat per degree as any other, and what one cell of a
//! contact gains the other loses, so the sum of all temperatures never changes.

use fearless_simd::{i16x32, mask16x32, prelude::*};

use super::lanes::{Cells, Row, Temps, look_up, partner_temps, partners, widen};
use crate::Material;
use crate::material::column;

const CONDUCTIVITY: [u8; 16] = column!(traits => {
    assert!(traits.conductivity < 128, "a contact passes on less than half of a difference");
    traits.conductivity
});

/// A flow of at most this many 256ths of a step does not happen, which lets warm places sleep.
const TRICKLE: i16 = 15;

/// Conducts between each cell and its partner. Returns the lanes in which heat can flow.
#[inline(always)]
pub(super) fn conduct_across<S: Simd>(row: &mut Row<S>, rounding: u8) -> u64 {
    let own = look_up(CONDUCTIVITY, row.cells);
    // Partners round in opposite ways, so that they arrive at the same amount.
    let rounding = u32::from(rounding) | u32::from(!rounding) << 16;
    let rounding = row.cells.simd.splat_u32x16(rounding).bitcast();
    let (gains, busy) =
        gains(row.temps, partner_temps(row.temps), own.min(partners(own)), rounding);
    row.temps = [row.temps[0] + gains[0], row.temps[1] + gains[1]];
    busy
}

/// Conducts between two rows. Returns the lanes in which heat can flow.
#[inline(always)]
pub(super) fn conduct_down<S: Simd>(upper: &mut Row<S>, lower: &mut Row<S>, rounding: u8) -> u64 {
    let contact = look_up(CONDUCTIVITY, upper.cells).min(look_up(CONDUCTIVITY, lower.cells));
    let rounding = i16x32::splat(contact.simd, rounding.into());
    let (gains, busy) = gains(upper.temps, lower.temps, contact, rounding);
    upper.temps = [upper.temps[0] + gains[0], upper.temps[1] + gains[1]];
    lower.temps = [lower.temps[0] - gains[0], lower.temps[1] - gains[1]];
    busy
}

#[inline(always)]
fn gains<S: Simd>(
    own: Temps<S>,
    other: Temps<S>,
    conductivity: Cells<S>,
    rounding: i16x32<S>,
) -> (Temps<S>, u64) {
    let conductivity = widen(conductivity);
    let (left, left_flows) = gain(other[0] - own[0], conductivity[0], rounding);
    let (right, right_flows) = gain(other[1] - own[1], conductivity[1], rounding);
    ([left, right], left_flows.narrow(right_flows).to_bitmask())
}

/// `(difference * conductivity + rounding) / 256`, a byte at a time so that 16 bits suffice. The
/// rounding is random, so a flow of a fraction of a step is right on average.
#[inline(always)]
fn gain<S: Simd>(
    difference: i16x32<S>,
    conductivity: i16x32<S>,
    rounding: i16x32<S>,
) -> (i16x32<S>, mask16x32<S>) {
    let whole = (difference >> 8) * conductivity;
    let part = ((difference & 255) * conductivity + rounding) >> 8;
    // A difference of one step could only change sides for ever.
    let flows = ((difference.abs().min(256) - 1) * conductivity).simd_gt(TRICKLE);
    (flows.select(whole + part, i16x32::splat(difference.simd, 0)), flows)
}
