//! Pressure: what makes a liquid level out, in connected vessels too.
//!
//! Falling and sliding alone would leave water in a heap. Every few ticks, each connected body of
//! liquid therefore gives up its highest surface cells to the lowest openings next to it. Each
//! such move takes a cell down, so levelling ends, and no surface moves faster than things
//! fall, so it looks like flow. Cells that are falling belong to no body, or a thin stream would
//! join a tank to the pool below it.

mod bodies;
mod openings;

use std::ops::Range;

use fearless_simd::dispatch;

use crate::Tuning;
use crate::chance::{Dice, hash};
use crate::grid::{BAND, Grid};
use crate::sweep::Findings;
use bodies::Bodies;
use openings::Openings;

/// The ticks from one levelling to the next.
pub(crate) const PERIOD: u64 = 4;

pub(crate) fn is_due(tick: u64) -> bool {
    tick.is_multiple_of(PERIOD)
}

/// The buffers of levelling. They are no part of a world's state.
#[derive(Default)]
pub(crate) struct Leveller {
    /// For each band, whether it is known to hold no liquid.
    dry: Vec<bool>,
    bodies: Bodies,
    openings: Openings,
}

impl Leveller {
    /// Takes note of where a sweep met liquid.
    pub fn notice(&mut self, grid: &Grid, findings: &[Findings]) {
        self.dry.resize(grid.sleep.bands, false);
        for &band in findings.iter().flat_map(|findings| &findings.wet) {
            self.dry[band] = false;
        }
    }

    pub fn level(&mut self, grid: &mut Grid, dice: Dice, tuning: &Tuning) {
        // Which side is served first when there is not enough for both.
        let leftwards = hash(dice.key, u64::MAX) & 1 == 0;
        for bands in self.stirred_stretches(grid, tuning) {
            self.bodies.clear();
            for band in bands {
                let rows = band * BAND..grid.height.min((band + 1) * BAND);
                let bodies = &mut self.bodies;
                self.dry[band] =
                    !dispatch!(tuning.simd.level, simd => bodies.scan(simd, grid, rows));
            }
            for body in self.bodies.finish() {
                self.openings.level(grid, body, leftwards);
            }
        }
    }

    /// The unbroken stretches of wet bands in or next to which something is awake. The bodies of
    /// any other stretch were level last time, and nothing around them has changed since.
    fn stirred_stretches(&self, grid: &Grid, tuning: &Tuning) -> Vec<Range<usize>> {
        let is_awake = |band| grid.sleep.band(band).iter().any(|&timer| timer != 0);
        let (mut stretches, mut start) = (Vec::new(), 0_usize);
        for alike in self.dry.chunk_by(|a, b| a == b) {
            let end = start + alike.len();
            let mut nearby = start.saturating_sub(1)..self.dry.len().min(end + 1);
            if !alike[0] && (!tuning.sleep || nearby.any(is_awake)) {
                stretches.push(start..end);
            }
            start = end;
        }
        stretches
    }
}
