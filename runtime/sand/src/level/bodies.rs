//! Finds the connected bodies of liquid, as runs of cells joined row to row.

use std::iter::successors;
use std::ops::Range;

use fearless_simd::{prelude::*, u8x64};

use crate::Material;
use crate::grid::{Grid, LANES};
use crate::material::{FIRST_LIQUID, FIRST_POWDER};
use crate::sweep::each_lane;

/// Cells of one liquid, side by side and none of them falling.
#[derive(Clone, Copy)]
pub(super) struct Run {
    pub y: u16,
    pub start: u16,
    /// One past its last cell.
    pub end: u16,
    pub liquid: Material,
    /// Whether it is the first run of its body, once all rows are scanned.
    is_first: bool,
    /// While scanning, an earlier run of the same body, or itself. Afterwards the body's next run,
    /// or for the last one its first.
    link: u32,
}

/// The runs of some rows, in reading order.
#[derive(Default)]
pub(super) struct Bodies {
    runs: Vec<Run>,
    last_row: Range<usize>,
}

impl Bodies {
    pub fn clear(&mut self) {
        self.runs.clear();
        self.last_row = 0..0;
    }

    /// Adds the rows that follow those scanned so far. Returns whether they hold any liquid.
    #[inline(always)]
    pub fn scan<S: Simd>(&mut self, simd: S, grid: &Grid, rows: Range<usize>) -> bool {
        let mut wet = 0;
        for y in rows {
            let first_run = self.runs.len();
            // A row ends in the frame, which ends every run.
            let row = grid.index((0, y as i32));
            let here = grid.cells[row..][..grid.stride].as_chunks::<LANES>().0;
            let before = grid.cells[row - 1..][..grid.stride].as_chunks::<LANES>().0;
            let mut unended = first_run;
            for (column, (here, before)) in here.iter().zip(before).enumerate() {
                let (cells, before) =
                    (u8x64::load_array_ref(simd, here), u8x64::load_array_ref(simd, before));
                let changes = cells.simd_ne(before).to_bitmask();
                let x = |lane: usize| (column * LANES + lane) as u16;
                for lane in each_lane(changes & still_liquid(cells)) {
                    let (liquid, link) = (Material::from_cell(here[lane]), self.runs.len() as u32);
                    self.runs.push(Run {
                        y: y as u16,
                        start: x(lane),
                        end: 0,
                        liquid,
                        is_first: false,
                        link,
                    });
                }
                for lane in each_lane(changes & still_liquid(before)) {
                    self.runs[unended].end = x(lane);
                    unended += 1;
                }
                wet |= still_liquid(cells & Material::MASK);
            }
            self.join_to_last_row(first_run..self.runs.len());
        }
        wet != 0
    }

    fn join_to_last_row(&mut self, row: Range<usize>) {
        let (mut above, mut below) = (self.last_row.start, row.start);
        while above < self.last_row.end && below < row.end {
            let (upper, lower) = (self.runs[above], self.runs[below]);
            if upper.start < lower.end && lower.start < upper.end && upper.liquid == lower.liquid {
                let (a, b) = (self.first_run(above), self.first_run(below));
                self.runs[a.max(b)].link = a.min(b) as u32;
            }
            above += usize::from(upper.end <= lower.end);
            below += usize::from(lower.end <= upper.end);
        }
        self.last_row = row;
    }

    /// The first run of the body that this one is in, by union-find with path halving.
    fn first_run(&mut self, mut run: usize) -> usize {
        while self.runs[run].link as usize != run {
            self.runs[run].link = self.runs[self.runs[run].link as usize].link;
            run = self.runs[run].link as usize;
        }
        run
    }

    /// Each body as its runs, both in reading order.
    pub fn finish(&mut self) -> impl Iterator<Item = impl Iterator<Item = Run> + Clone> {
        let runs = &mut self.runs[..];
        for index in 0..runs.len() {
            runs[index].link = runs[runs[index].link as usize].link;
            runs[index].is_first = runs[index].link as usize == index;
        }
        for index in (0..runs.len()).rev() {
            if !runs[index].is_first {
                let first = runs[index].link as usize;
                runs[index].link = std::mem::replace(&mut runs[first].link, index as u32);
            }
        }
        let runs = &*runs;
        let next = |run: &Run| Some(runs[run.link as usize]).filter(|next| !next.is_first);
        runs.iter().filter(|run| run.is_first).map(move |&first| successors(Some(first), next))
    }
}

/// The lanes that hold a liquid, without the mark of a falling one.
#[inline(always)]
fn still_liquid<S: Simd>(cells: u8x64<S>) -> u64 {
    (cells.simd_ge(FIRST_LIQUID) & cells.simd_lt(FIRST_POWDER)).to_bitmask()
}
