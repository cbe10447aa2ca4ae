//! The parts of a cell's byte as planes of their own. `verify` reads them after every tick.

use fearless_simd::{dispatch, prelude::*, u8x64};

use crate::grid::{FALLING, LANES};
use crate::{Material, World};

impl World {
    /// A number that stays the same only while every cell and temperature does.
    pub fn revision(&self) -> u64 {
        self.grid.cells.borrows + self.grid.temps.borrows
    }

    /// Each cell's material as a number, row after row with no gap.
    pub fn materials(&self) -> Vec<u8> {
        dispatch!(self.tuning.simd.level, simd => self.materials_with(simd))
    }

    /// Which cells came down in the last tick: for each row, a byte for every eight cells, with
    /// the leftmost in its lowest bit.
    pub fn falling(&self) -> Vec<u8> {
        dispatch!(self.tuning.simd.level, simd => self.falling_with(simd))
    }

    #[inline(always)]
    fn materials_with<S: Simd>(&self, simd: S) -> Vec<u8> {
        self.gather(
            self.width(),
            #[inline(always)]
            |cells| (u8x64::load_array_ref(simd, cells) & Material::MASK).into(),
        )
    }

    #[inline(always)]
    fn falling_with<S: Simd>(&self, simd: S) -> Vec<u8> {
        self.gather(
            self.width().div_ceil(8),
            #[inline(always)]
            |cells| {
                let marks = u8x64::load_array_ref(simd, cells) & FALLING;
                marks.simd_eq(FALLING).to_bitmask().to_le_bytes()
            },
        )
    }

    /// Rows of `length` bytes, made a whole vector at a time. A row's last vector reaches into the
    /// frame, which never falls, and what it writes past the row's end the next row overwrites.
    #[inline(always)]
    fn gather<const N: usize>(
        &self,
        length: usize,
        make: impl Fn(&[u8; LANES]) -> [u8; N],
    ) -> Vec<u8> {
        let (vectors, size) = (self.width().div_ceil(LANES), length * self.height());
        let mut plane = vec![0; size + N];
        for (y, row) in self.grid.rows(self.bounds()).enumerate() {
            let cells = self.grid.cells[row.start..][..vectors * LANES].as_chunks().0;
            for (out, cells) in plane[y * length..].as_chunks_mut().0.iter_mut().zip(cells) {
                *out = make(cells);
            }
        }
        plane.truncate(size);
        plane
    }
}
