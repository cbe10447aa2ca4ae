//! One row of a chunk as vectors, and the few operations that the rules are written in.

use fearless_simd::{i16x32, mask8x64, prelude::*, u8x16, u8x64, u16x32, u32x16};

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

/// Whether bytes can be shuffled in one instruction. With only SSE2, each is moved by itself.
#[inline(always)]
fn has_shuffles<S: Simd>(simd: S) -> bool {
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    return simd.level().as_sse4_2().is_some();
    #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
    return !simd.level().is_fallback();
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
    if has_shuffles(cells.simd) {
        return cells.swizzle_dyn_within_blocks(const { exchange(1) });
    }
    let pairs: u16x32<S> = cells.bitcast();
    (pairs << 8 | pairs >> 8).bitcast()
}

/// In each lane, the temperature of the column that it is paired with.
#[inline(always)]
pub(super) fn partner_temps<S: Simd>([left, right]: Temps<S>) -> Temps<S> {
    if has_shuffles(left.simd) {
        let indices = const { exchange(2) };
        return [left.swizzle_dyn_within_blocks(indices), right.swizzle_dyn_within_blocks(indices)];
    }
    let (left, right): (u32x16<S>, u32x16<S>) = (left.bitcast(), right.bitcast());
    [(left << 16 | left >> 16).bitcast(), (right << 16 | right >> 16).bitcast()]
}

#[inline(always)]
pub(super) fn select_temps<S: Simd>(mask: Mask<S>, yes: Temps<S>, no: Temps<S>) -> Temps<S> {
    let (left, right) = mask.widen();
    [left.select(yes[0], no[0]), right.select(yes[1], no[1])]
}

/// Each cell's entry in a column of the material table.
#[inline(always)]
pub(super) fn look_up<S: Simd>(column: [u8; 16], cells: Cells<S>) -> Cells<S> {
    let (simd, materials) = (cells.simd, cells & Material::MASK);
    if has_shuffles(simd) {
        return Cells::block_splat(u8x16::simd_from(simd, column))
            .swizzle_dyn_within_blocks(materials);
    }
    let (none, mut entries) = (Cells::splat(simd, 0), Cells::splat(simd, column[0]));
    for material in 1..16 {
        let change = Cells::splat(simd, column[0] ^ column[usize::from(material)]);
        entries ^= materials.simd_eq(material).select(change, none);
    }
    entries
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
