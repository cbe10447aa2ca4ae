//! Value noise in integers, a row at a time.

use crate::chance::hash;

/// Noise values lie in `-AMPLITUDE..AMPLITUDE`.
pub(super) const AMPLITUDE: i32 = 1 << 11;
/// The weights of a blend add up to this.
const WHOLE: i32 = 256;

/// Random values on a lattice, blended smoothly in between.
pub(super) struct Noise {
    key: u64,
    /// The weight of the next lattice point, for each cell from one point to the next.
    across: Vec<i32>,
    down: Vec<i32>,
}

impl Noise {
    /// Noise with features about `width` by `height` cells large.
    pub fn new(key: u64, width: i32, height: i32) -> Noise {
        let weights = |period: i32| (0..period).map(|step| ease(step, period, WHOLE)).collect();
        Noise { key, across: weights(width), down: weights(height) }
    }

    /// Adds row `y` of the noise, divided by `2^fade`, to `sums`.
    pub fn add_row(&self, y: usize, fade: u32, sums: &mut [i32]) {
        let (row, weight) = (y / self.down.len(), self.down[y % self.down.len()]);
        let point = |column: usize, row: usize| {
            (hash(self.key, (row as u64) << 32 | column as u64) as i32).rem_euclid(2 * AMPLITUDE)
                - AMPLITUDE
        };
        let post = |column| blend(point(column, row), point(column, row + 1), weight) >> fade;
        let mut left = post(0);
        for (column, sums) in sums.chunks_mut(self.across.len()).enumerate() {
            let right = post(column + 1);
            sums.iter_mut()
                .zip(&self.across)
                .for_each(|(sum, &weight)| *sum += blend(left, right, weight));
            left = right;
        }
    }
}

fn blend(from: i32, to: i32, weight: i32) -> i32 {
    from + (((to - from) * weight) >> WHOLE.ilog2())
}

/// Goes from 0 to `scale` as `step` goes to `steps`, level at both ends.
pub(super) fn ease(step: i32, steps: i32, scale: i32) -> i32 {
    let [step, steps, scale] = [step, steps, scale].map(i64::from);
    (scale * step * step * (3 * steps - 2 * step) / steps.pow(3)) as i32
}
