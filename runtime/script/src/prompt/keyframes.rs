//! Snapshots from which a world's history is replayed: dense in the near past, sparse in the far.

use std::rc::Rc;
use std::time::{Duration, Instant};

use tickwright_core::value::Object;

use super::Moment;
use crate::{Session, Snapshot};

const MOST_BYTES: usize = 128 << 20;
const MOST: usize = 256;
/// While ticks run, one is taken this often, or less often if that would take over 5% of the time.
const INTERVAL: Duration = Duration::from_millis(50);
const WORK_PER_COST: u32 = 20;

pub(super) struct Keyframes {
    /// In order.
    all: Vec<(Moment, Rc<Snapshot>)>,
    next_due: Instant,
}

impl Default for Keyframes {
    fn default() -> Self {
        Self { all: Vec::new(), next_due: Instant::now() + INTERVAL }
    }
}

impl Keyframes {
    pub fn is_due(&self) -> bool {
        Instant::now() >= self.next_due
    }

    /// Keeps the world as it is, if the host can. Thinning spares the keyframe at `spared`.
    pub fn take(&mut self, session: &Session, now: Moment, spared: Moment) {
        let started = Instant::now();
        let is_new = self.all.last().is_none_or(|(at, _)| *at < now);
        if is_new
            && session.tick_count().is_some()
            && let Ok(snapshot) = session.snapshot()
        {
            self.all.push((now, snapshot.into()));
            self.thin(spared);
        }
        self.next_due = Instant::now() + INTERVAL.max(started.elapsed() * WORK_PER_COST);
    }

    fn thin(&mut self, spared: Moment) {
        let bytes =
            |all: &[(Moment, Rc<Snapshot>)]| all.iter().map(|it| it.1.bytes()).sum::<usize>();
        while self.all.len() > MOST || bytes(&self.all) > MOST_BYTES {
            let moments: Vec<_> = self.all.iter().map(|(at, _)| *at).collect();
            let Some(index) = least_missed(&moments, spared) else { return };
            self.all.remove(index);
        }
    }

    /// The last one that is not after a moment.
    pub fn before(&self, moment: Moment) -> Option<(Moment, Rc<Snapshot>)> {
        self.all.iter().rfind(|(at, _)| *at <= moment).cloned()
    }

    pub fn truncate(&mut self, now: Moment) {
        self.all.retain(|(at, _)| *at <= now);
    }
}

/// The one whose loss leaves the smallest gap for its age. It is never the newest.
fn least_missed(moments: &[Moment], spared: Moment) -> Option<usize> {
    let (newest, older) = moments.split_last()?;
    let loss = |index: usize| {
        let previous = index.checked_sub(1).map_or(0, |previous| moments[previous]);
        (moments[index + 1] - previous) as f64 / (newest - moments[index]) as f64
    };
    (0..older.len())
        .filter(|&it| moments[it] != spared)
        .min_by(|&a, &b| loss(a).total_cmp(&loss(b)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn going_back_never_replays_much_more_than_the_distance_gone() {
        let mut moments = Vec::new();
        for now in 1..=20_000 {
            moments.push(now);
            if moments.len() > 64 {
                moments.remove(least_missed(&moments, 7).unwrap());
            }
        }
        assert!(moments.contains(&7));
        for pair in moments.windows(2) {
            let (gap, distance) = (pair[1] - pair[0], 20_000 - pair[1]);
            assert!(gap <= distance + 1, "{moments:?}");
        }
    }
}
