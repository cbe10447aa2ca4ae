//! One thread's share of a sweep: some columns of chunks, from the floor to the sky.

use std::ops::Range;

use fearless_simd::{Simd, dispatch};

use super::tile::{Outcome, Site, Tile};
use super::{Busy, Findings};
use crate::Tuning;
use crate::chance::Dice;
use crate::grid::{BAND, Grid, LANES};
use crate::sleep::Sleep;

pub(super) struct Strip<'a> {
    columns: Range<usize>,
    /// The strip's part of each row of the planes, chunk by chunk.
    cells: Vec<&'a mut [[u8; LANES]]>,
    temps: Vec<&'a mut [[i16; LANES]]>,
    sleep: &'a Sleep,
    dice: Dice,
    findings: &'a mut Findings,
}

impl<'a> Strip<'a> {
    /// Cuts the planes into strips, with chunks shifted to fit this tick's pairs of columns.
    pub fn split(
        grid: &'a mut Grid,
        dice: Dice,
        shares: &[Range<usize>],
        findings: &'a mut [Findings],
    ) -> Vec<Strip<'a>> {
        let sleep = &grid.sleep;
        let cells = cut(&mut grid.cells[dice.column_shift..], sleep, shares);
        let temps = cut(&mut grid.temps[dice.column_shift..], sleep, shares);
        let parts = shares.iter().cloned().zip(cells).zip(temps).zip(findings);
        parts
            .map(|(((columns, cells), temps), findings)| Strip {
                columns,
                cells,
                temps,
                sleep,
                dice,
                findings,
            })
            .collect()
    }

    pub fn sweep(mut self, tuning: &Tuning) {
        self.findings.busy.clear();
        self.findings.wet.clear();
        dispatch!(tuning.simd.level, simd => self.sweep_with(simd, tuning.sleep));
    }

    #[inline(always)]
    fn sweep_with<S: Simd>(&mut self, simd: S, may_skip: bool) {
        let mut tile = Tile::new(simd);
        // A chunk whose floor has just moved is due in this very tick, or a tall column of sand
        // would fall in pieces.
        let mut undermined = vec![false; self.columns.len()];
        for band in (0..self.sleep.bands).rev() {
            let timers = &self.sleep.band(band)[self.columns.clone()];
            let mut wet = false;
            for (index, (&timer, undermined)) in timers.iter().zip(&mut undermined).enumerate() {
                if may_skip && timer == 0 && !*undermined {
                    continue;
                }
                let site = Site { column: self.columns.start + index, band, dice: self.dice };
                let rows = band * BAND..band * BAND + BAND + 1;
                let (cells, temps) = (&mut self.cells[rows.clone()], &mut self.temps[rows]);
                let outcome = tile.visit(cells, temps, index, site);
                *undermined = outcome.top;
                wet |= outcome.wet;
                if outcome.busy != 0 {
                    self.report(site, &outcome);
                }
            }
            if wet {
                self.findings.wet.push(band);
            }
        }
    }

    #[inline(always)]
    fn report(&mut self, site: Site, outcome: &Outcome) {
        let Site { column, band, dice } = site;
        // Under the other pairing, the first or else the last column belongs to a neighbour.
        let left = dice.column_shift == 0 && outcome.busy & 1 != 0;
        let right = dice.column_shift == 1 && outcome.busy >> (LANES - 1) != 0;
        self.findings.busy.push(Busy {
            left: column.saturating_sub(left.into()) as u16,
            top: band.saturating_sub(outcome.top.into()) as u16,
            right: (column + usize::from(right)) as u16,
            bottom: (band + usize::from(outcome.bottom)) as u16,
        });
    }
}

/// For each share of the columns, its part of every row.
fn cut<'a, T>(
    plane: &'a mut [T],
    sleep: &Sleep,
    shares: &[Range<usize>],
) -> Vec<Vec<&'a mut [[T; LANES]]>> {
    let height = sleep.bands * BAND + 1;
    let rows = plane.as_chunks_mut().0.chunks_exact_mut(sleep.columns).take(height);
    let mut rest: Vec<_> = rows.collect();
    let mut parts = Vec::with_capacity(shares.len());
    for share in &shares[..shares.len() - 1] {
        let part = rest.iter_mut().map(|row| row.split_off_mut(..share.len()).unwrap_or_default());
        parts.push(part.collect());
    }
    parts.push(rest);
    parts
}
