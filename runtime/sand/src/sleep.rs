//! Which chunks a tick has to visit.
//!
//! A visit reports a chunk as busy if anything in it *could* have happened, whatever the coins
//! said. Busy or written cells keep their chunks awake for [`VIGIL`] more ticks, in which both
//! pairings of columns and of rows come up and liquids are levelled once. A chunk that stays idle
//! through all that has no rule left to apply until one of its cells changes, and that wakes it.
//! So skipping it changes no outcome.

use crate::grid::{Area, BAND, LANES};
use crate::level;

/// The ticks that a chunk stays awake, counting the one in which it was woken.
const VIGIL: u8 = level::PERIOD as u8 + 1;

/// The ticks that each chunk has left to stay awake, band by band.
#[derive(Clone)]
pub(crate) struct Sleep {
    pub columns: usize,
    pub bands: usize,
    timers: Vec<u8>,
    /// False only if every timer is zero.
    stirring: bool,
}

impl Sleep {
    pub fn new(columns: usize, bands: usize) -> Sleep {
        Sleep { columns, bands, timers: vec![0; columns * bands], stirring: false }
    }

    /// Wakes each chunk that reads one of these cells. A chunk reads a row of the band below it,
    /// and on every other tick a column of the chunk to its right.
    #[inline]
    pub fn wake(&mut self, area: Area) {
        let [x0, y0, x1, y1] = area.corners().map(|side| side as usize);
        self.wake_chunks(x0 / LANES, y0 / BAND, (x1 + 1) / LANES, (y1 + 1) / BAND);
    }

    /// Wakes a rectangle of chunks, which may reach past the right and bottom edges.
    #[inline]
    pub fn wake_chunks(&mut self, left: usize, top: usize, right: usize, bottom: usize) {
        let right = right.min(self.columns - 1);
        for band in top..bottom.min(self.bands - 1) + 1 {
            // Mostly one or two chunks, for which a call to `memset` would cost more.
            let timers = &mut self.timers[band * self.columns..][left..=right];
            timers[0] = VIGIL;
            timers[right - left] = VIGIL;
            if timers.len() > 2 {
                timers.fill(VIGIL);
            }
        }
        self.stirring = true;
    }

    pub fn end_tick(&mut self) {
        if self.stirring {
            let longest = self.timers.iter_mut().fold(0, |longest, timer| {
                *timer = timer.saturating_sub(1);
                longest | *timer
            });
            self.stirring = longest != 0;
        }
    }

    pub fn is_stirring(&self) -> bool {
        self.stirring
    }

    /// One band's timers: zero is asleep.
    #[inline]
    pub fn band(&self, band: usize) -> &[u8] {
        &self.timers[band * self.columns..][..self.columns]
    }

    pub fn awake(&self) -> usize {
        self.timers.iter().map(|&timer| u32::from(timer != 0)).sum::<u32>() as usize
    }

    pub fn timers(&self) -> &[u8] {
        &self.timers
    }

    /// Takes over the timers of a snapshot, if they fit.
    pub fn restore(&mut self, timers: &[u8]) -> bool {
        let fits = timers.len() == self.timers.len() && timers.iter().all(|&timer| timer <= VIGIL);
        if fits {
            self.timers.copy_from_slice(timers);
            self.stirring = true;
        }
        fits
    }
}
