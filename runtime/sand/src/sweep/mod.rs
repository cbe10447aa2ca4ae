//! The pass that moves, heats and transforms cells.
//!
//! Rows are visited from the bottom up, so a whole column falls in one tick. Each tick pairs every
//! column with its left or its right neighbour, and cells meet sideways only within their pair.
//! Pairs therefore know nothing of each other: 64 columns fit a vector with no neighbour to load,
//! and threads take strips of columns with no border to agree on. The pairing changes from tick to
//! tick and is the same everywhere, so no edge of a chunk or strip is a special place.

mod heat;
mod lanes;
mod motion;
mod reaction;
mod strip;
mod tile;

use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon_core::{ThreadPool, ThreadPoolBuilder};

use crate::Tuning;
use crate::chance::Dice;
use crate::grid::{Grid, LANES};
use crate::sleep::Sleep;
pub(crate) use lanes::each_lane;
use strip::Strip;

/// How often a thread that has done its share looks at the others before it sleeps.
const PATIENCE: usize = 2000;

/// What one strip's sweep found. Each has cache lines of its own, since threads write to them.
#[derive(Default)]
#[repr(align(128))]
pub(crate) struct Findings {
    /// The chunks in which something happened, or could have.
    pub busy: Vec<Busy>,
    /// The bands that may hold liquid.
    pub wet: Vec<usize>,
}

/// A busy chunk, with those around it that read its busy cells.
pub(crate) struct Busy {
    left: u16,
    top: u16,
    right: u16,
    bottom: u16,
}

/// The threads and buffers of the sweep. They are no part of a world's state.
#[derive(Default)]
pub(crate) struct Sweeper {
    helpers: Option<ThreadPool>,
    pub findings: Vec<Findings>,
    pub threads_used: usize,
}

impl Sweeper {
    pub fn sweep(&mut self, grid: &mut Grid, dice: Dice, tuning: &Tuning) {
        let helpers = self.helpers_for(&grid.sleep, tuning);
        let shares = share_columns(&grid.sleep, helpers + 1);
        self.findings.resize_with(shares.len(), Findings::default);
        let mut strips = Strip::split(grid, dice, &shares, &mut self.findings);
        let first = strips.remove(0);
        let worked = AtomicUsize::new(1);
        match &self.helpers {
            Some(pool) if !strips.is_empty() => {
                let others: Vec<_> = strips.into_iter().map(Some).map(Mutex::new).collect();
                pool.in_place_scope(|scope| {
                    scope.spawn_broadcast(|_, helper| {
                        let own = others.get(helper.index());
                        if let Some(strip) = own.and_then(|strip| strip.lock().ok()?.take()) {
                            strip.sweep(tuning);
                            worked.fetch_add(1, Ordering::Relaxed);
                        }
                    });
                    first.sweep(tuning);
                    // The others are about to finish, sooner than a sleeping thread would wake.
                    for _ in 0..PATIENCE {
                        if worked.load(Ordering::Relaxed) == shares.len() {
                            break;
                        }
                        std::thread::yield_now();
                    }
                });
            }
            _ => first.sweep(tuning),
        }
        self.threads_used = self.threads_used.max(worked.into_inner());
        for busy in self.findings.iter().flat_map(|findings| &findings.busy) {
            let [left, top, right, bottom] =
                [busy.left, busy.top, busy.right, busy.bottom].map(usize::from);
            grid.sleep.wake_chunks(left, top, right, bottom);
        }
    }

    /// How many threads will help with this tick. They start when first needed, and a system
    /// that cannot start them gets the same result from one thread.
    fn helpers_for(&mut self, sleep: &Sleep, tuning: &Tuning) -> usize {
        let wanted = tuning.threads.clamp(1, sleep.columns) - 1;
        if wanted == 0 || sleep.awake() < tuning.threads_from {
            return 0;
        }
        if self.helpers.as_ref().is_none_or(|pool| pool.current_num_threads() != wanted) {
            self.helpers = ThreadPoolBuilder::new().num_threads(wanted).build().ok();
        }
        self.helpers.as_ref().map_or(0, ThreadPool::current_num_threads)
    }
}

/// Cuts the columns of chunks into `count` ranges with about as many awake chunks in each.
fn share_columns(sleep: &Sleep, count: usize) -> Vec<Range<usize>> {
    let mut shares = Vec::with_capacity(count);
    let mut start = 0;
    if count > 1 {
        let mut loads = vec![0; sleep.columns];
        for band in 0..sleep.bands {
            let timers = sleep.band(band);
            loads.iter_mut().zip(timers).for_each(|(load, &timer)| *load += u32::from(timer != 0));
        }
        let (total, mut taken) = (loads.iter().sum::<u32>() as usize, 0);
        for (column, &load) in loads.iter().enumerate() {
            taken += load as usize;
            let still_to_cut = count - 1 - shares.len();
            let must_cut = sleep.columns - 1 - column == still_to_cut;
            if still_to_cut > 0 && (must_cut || taken * count >= total * (shares.len() + 1)) {
                shares.push(start..column + 1);
                start = column + 1;
            }
        }
    }
    shares.push(start..sleep.columns);
    shares
}

const _: () = assert!(LANES == u64::BITS as usize, "a row of a chunk is one bit mask");
