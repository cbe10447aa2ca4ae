//! One visit to one chunk: load it, apply the rules to each pair of rows, and store it.

use fearless_simd::{i16x32, prelude::*};

use super::lanes::{Cells, Row, Temps, look_up};
use super::{heat, motion, reaction};
use crate::chance::Dice;
use crate::grid::{AMBIENT_TEMP, BAND, FALLING, LANES};
use crate::material::{FIRST_LIQUID, Heated, column};
use crate::{AMBIENT, Material, Phase};

/// The material reacts at the ambient temperature.
const RESTLESS: u8 = 1;
/// The material is a liquid, or can turn into one.
const WET: u8 = 2;

const NATURE: [u8; 16] = column!(traits => {
    let mut nature = if matches!(traits.phase, Phase::Liquid) { WET } else { 0 };
    if let Some((below, colder)) = traits.cooled {
        nature |= if AMBIENT < below { RESTLESS } else { 0 };
        nature |= if matches!(colder.phase(), Phase::Liquid) { WET } else { 0 };
    }
    if let Heated::Becomes(from, hotter) = traits.heated {
        nature |= if AMBIENT >= from { RESTLESS } else { 0 };
        nature |= if matches!(hotter.phase(), Phase::Liquid) { WET } else { 0 };
    }
    nature
});

/// Which chunk is visited, and when.
#[derive(Clone, Copy)]
pub(super) struct Site {
    pub column: usize,
    pub band: usize,
    pub dice: Dice,
}

/// What a visit found.
#[derive(Default)]
pub(super) struct Outcome {
    /// The lanes in which something happened, or could have.
    pub busy: u64,
    /// Whether that includes the row shared with the chunk above.
    pub top: bool,
    /// Whether it includes the row shared with the chunk below.
    pub bottom: bool,
    /// Whether there may be liquid.
    pub wet: bool,
}

/// A working copy of a chunk. Its first row is the last row of the chunk above, which is visited
/// later and finishes it.
pub(super) struct Tile<S: Simd> {
    rows: [Row<S>; BAND + 1],
}

impl<S: Simd> Tile<S> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        let row = Row { cells: Cells::splat(simd, 0), temps: [i16x32::splat(simd, 0); 2] };
        Self { rows: [row; BAND + 1] }
    }

    /// Visits the chunk that is at `index` in these rows.
    #[inline(always)]
    pub fn visit(
        &mut self,
        cells: &mut [&mut [[u8; LANES]]],
        temps: &mut [&mut [[i16; LANES]]],
        index: usize,
        site: Site,
    ) -> Outcome {
        let simd = self.rows[0].cells.simd;
        let (mut nature, mut warmth) = (Cells::splat(simd, 0), i16x32::splat(simd, 0));
        for ((row, cells), temps) in self.rows.iter_mut().zip(&*cells).zip(&*temps) {
            row.cells = Cells::load_array_ref(simd, &cells[index]);
            nature |= look_up(NATURE, row.cells);
            let [left, right] = load_temps(simd, &temps[index]);
            warmth |= (left ^ AMBIENT_TEMP) | (right ^ AMBIENT_TEMP);
        }
        let warm = warmth.simd_ne(0).any_true() || (nature & RESTLESS).simd_ne(0).any_true();
        let outcome =
            if warm { self.step_warm(temps, index, site) } else { self.step::<false>(site) };
        // Even an idle visit takes the marks off cells.
        for (row, cells) in self.rows.iter().zip(cells) {
            row.cells.store_array(&mut cells[index]);
        }
        Outcome { wet: (nature & WET).simd_ne(0).any_true(), ..outcome }
    }

    #[inline(always)]
    fn step_warm(
        &mut self,
        temps: &mut [&mut [[i16; LANES]]],
        index: usize,
        site: Site,
    ) -> Outcome {
        for (row, temps) in self.rows.iter_mut().zip(&*temps) {
            row.temps = load_temps(row.cells.simd, &temps[index]);
        }
        let outcome = self.step::<true>(site);
        if outcome.busy != 0 {
            for (row, temps) in self.rows.iter().zip(temps) {
                let (left, right) = temps[index].split_at_mut(LANES / 2);
                row.temps[0].store_slice(left);
                row.temps[1].store_slice(right);
            }
        }
        outcome
    }

    /// Applies the rules from the bottom up. Without `WARM`, it leaves out those that can do
    /// nothing to stable materials at the ambient temperature.
    #[inline(always)]
    fn step<const WARM: bool>(&mut self, site: Site) -> Outcome {
        let mut outcome = Outcome::default();
        let mut lower = self.rows[BAND];
        lower.cells &= !FALLING;
        for y in (0..BAND).rev() {
            let mut upper = self.rows[y];
            let at_rest = upper.cells.simd_lt(FALLING);
            upper.cells &= Material::MASK;
            let luck = site.dice.luck(site.column, site.band * BAND + y);
            let mut busy = if WARM { reaction::kindle(&mut upper, &mut lower) } else { 0 };
            let moves = motion::sink::<S, WARM>(&mut upper, &mut lower, at_rest, luck);
            busy |= moves.busy;
            lower.cells &= Material::MASK;
            if WARM {
                if y % 2 == site.dice.row_shift {
                    busy |= heat::conduct_down(&mut upper, &mut lower, (luck.bits() >> 8) as u8);
                }
                busy |= heat::conduct_across(&mut lower, luck.bits() as u8);
                busy |= motion::drift(&mut lower, luck);
                busy |= reaction::react(&mut lower, luck);
                self.rows[y + 1].temps = lower.temps;
            }
            let falling = moves.arrived & lower.cells.simd_ge(FIRST_LIQUID);
            self.rows[y + 1].cells = falling.select(lower.cells | FALLING, lower.cells);
            outcome.busy |= busy;
            outcome.top = busy != 0;
            outcome.bottom |= y == BAND - 1 && busy != 0;
            lower = upper;
        }
        self.rows[0].cells = lower.cells;
        if WARM {
            self.rows[0].temps = lower.temps;
        }
        outcome
    }
}

#[inline(always)]
fn load_temps<S: Simd>(simd: S, temps: &[i16; LANES]) -> Temps<S> {
    let (left, right) = temps.split_at(LANES / 2);
    [i16x32::from_slice(simd, left), i16x32::from_slice(simd, right)]
}
