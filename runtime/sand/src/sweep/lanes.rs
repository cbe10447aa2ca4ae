//! One row of a chunk as vectors, and the few operations that the rules are written in.

use fearless_simd::{i16x32, mask8x64, prelude::*, u8x16, u8x64};

use crate::Material;
use crate::grid::LANES;

pub(super) type Cells<S> = u8x64<S>;
pub(super) type Mask<S> = mask8x64<S>;
/// The left and the right half of a row's temperatures.
pub(super) type Temps<S> = [i16x32<S>; 2];

/// Marks a cell that was pushed up in this tick, and may not move or be moved again. It makes the
/// byte larger than any solid's, and is gone by the end of the sweep.
pub(super) const HELD: u8 = 0x10;

/// A row of a chunk. In a chunk that is all at the ambient temperature, `temps` is left alone.
#[derive(Clone, Copy)]
pub(super) struct Row<S: Simd> {
    pub cells: Cells<S>,
    pub temps: Temps<S>,
}

/// Byte indices that exchange neighbouring lanes of `size` bytes.
const fn exchange(size: usize) -> [u8; LANES] {
    let mut indices = [0; LANES];
    let mut index = 0;
    while index < LANES {
        indices[index] = ((index % 16) ^ size) as u8;
        index += 1;
    }
    indices
}

/// The left lane of each pair.
pub(super) const FIRST_OF_PAIR: u64 = 0x5555_5555_5555_5555;

/// These lanes and those that they are paired with.
#[inline(always)]
pub(super) fn with_partners(lanes: u64) -> u64 {
    ((lanes | lanes >> 1) & FIRST_OF_PAIR) * 3
}

/// In each lane, the cell of the column that it is paired with.
#[inline(always)]
pub(super) fn partners<S: Simd>(cells: Cells<S>) -> Cells<S> {
    cells.swizzle_dyn_within_blocks(const { exchange(1) })
}

/// In each lane, the temperature of the column that it is paired with.
#[inline(always)]
pub(super) fn partner_temps<S: Simd>([left, right]: Temps<S>) -> Temps<S> {
    let indices = const { exchange(2) };
    [left.swizzle_dyn_within_blocks(indices), right.swizzle_dyn_within_blocks(indices)]
}

#[inline(always)]
pub(super) fn select_temps<S: Simd>(mask: Mask<S>, yes: Temps<S>, no: Temps<S>) -> Temps<S> {
    let (left, right) = mask.widen();
    [left.select(yes[0], no[0]), right.select(yes[1], no[1])]
}

/// Each cell's entry in a column of the material table.
#[inline(always)]
pub(super) fn look_up<S: Simd>(column: [u8; 16], cells: Cells<S>) -> Cells<S> {
    let table = Cells::block_splat(u8x16::simd_from(cells.simd, column));
    table.swizzle_dyn_within_blocks(cells & Material::MASK)
}

/// Bytes as 16-bit numbers, lane for lane with [`Temps`].
#[inline(always)]
pub(super) fn widen<S: Simd>(bytes: Cells<S>) -> Temps<S> {
    let (left, right) = bytes.widen();
    [left.bitcast(), right.bitcast()]
}

/// The lanes whose bits are set.
#[inline(always)]
pub(crate) fn each_lane(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (bits != 0).then_some(bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lane
    })
}
