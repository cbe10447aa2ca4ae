//! Integer noise. The two-dimensional kinds repeat every [`TILE`] cells.

use crate::shader;

/// The side of a tiling texture.
pub const TILE: i32 = shader::TILE.0;

/// A number from 0 to 255 that looks unrelated to its neighbours'.
pub fn white(seed: u32, x: i32, y: i32) -> i32 {
    let mut bits = (x as u32).wrapping_mul(0x9e37_79b1)
        ^ (y as u32).wrapping_mul(0x85eb_ca77)
        ^ seed.wrapping_mul(0xc2b2_ae3d);
    bits = (bits ^ (bits >> 15)).wrapping_mul(0x2c1b_3c6d);
    bits = (bits ^ (bits >> 12)).wrapping_mul(0x297a_2d39);
    (bits >> 24) as i32
}

/// An S-curve from 0 to 256 as `part` goes from 0 to `whole`.
fn eased(part: i32, whole: i32) -> i32 {
    let t = part * 256 / whole;
    (t * t * (768 - 2 * t)) >> 16
}

/// A rolling line from 0 to 65,535, with a turn about every `period` cells.
pub fn wave(seed: u32, x: i32, period: i32) -> i32 {
    let (knot, share) = (x.div_euclid(period), eased(x.rem_euclid(period), period));
    white(seed, knot, 0) * (256 - share) + white(seed, knot + 1, 0) * share
}

/// A square of numbers from 0 to 255 that repeats in both directions.
pub struct Field(Vec<u8>);

impl Field {
    /// Soft blotches about `wide` by `tall` cells. Both must divide [`TILE`].
    pub fn blotches(seed: u32, wide: i32, tall: i32) -> Self {
        let knot_rows = (0..TILE / tall).map(|row| -> Vec<i32> {
            let knot = |x: i32| white(seed, x % TILE / wide, row);
            let across = |x| knot(x) * 256 + (knot(x + wide) - knot(x)) * eased(x % wide, wide);
            (0..TILE).map(across).collect()
        });
        let knot_rows: Vec<_> = knot_rows.collect();
        let mut values = Vec::new();
        for y in 0..TILE {
            let row = |y: i32| &knot_rows[(y % TILE / tall) as usize];
            let share = eased(y % tall, tall);
            let down = |(a, b): (&i32, &i32)| ((a * (256 - share) + b * share) >> 16) as u8;
            values.extend(row(y).iter().zip(row(y + tall)).map(down));
        }
        Self(values)
    }

    /// The value at any place.
    pub fn at(&self, x: i32, y: i32) -> i32 {
        self.0[((y & (TILE - 1)) * TILE + (x & (TILE - 1))) as usize].into()
    }
}

/// Where a cell lies in a paving of irregular stones.
#[derive(Clone, Copy)]
pub struct Stone {
    /// The stone's own number, from 0 to 255.
    pub tone: i32,
    /// How far the nearest joint is, in 16ths of a cell, roughly.
    pub joint: i32,
    /// Whether that joint is above or to the left, where the light comes from.
    pub faces_light: bool,
}

/// A tile of stones about `wide` by `tall` cells, row by row. Both must divide [`TILE`].
pub fn paving(seed: u32, wide: i32, tall: i32) -> Vec<Stone> {
    let mut stones = vec![Stone { tone: 0, joint: 0, faces_light: false }; (TILE * TILE) as usize];
    for (row, column) in (0..TILE / tall).flat_map(|j| (0..TILE / wide).map(move |i| (j, i))) {
        let centres: [_; 9] = std::array::from_fn(|n| {
            let (i, j) = (column + n as i32 % 3 - 1, row + n as i32 / 3 - 1);
            let draw = |what| white(seed + what, i & (TILE / wide - 1), j & (TILE / tall - 1));
            (i * 256 + draw(0), j * 256 + draw(1), draw(2))
        });
        for (y, x) in (0..tall).flat_map(|y| (0..wide).map(move |x| (y, x))) {
            let (at_x, at_y) = (column * 256 + x * 256 / wide, row * 256 + y * 256 / tall);
            // Each key is a squared distance with the centre's number in its low bits.
            let (mut nearest, mut second) = (i32::MAX, i32::MAX);
            for (n, (centre_x, centre_y, _)) in (0..).zip(centres) {
                let key = ((at_x - centre_x).pow(2) + (at_y - centre_y).pow(2)) << 4 | n;
                second = second.min(nearest.max(key));
                nearest = nearest.min(key);
            }
            let (own, other) = (centres[nearest as usize & 15], centres[second as usize & 15]);
            let (dx, dy) = (other.0 - own.0, other.1 - own.1);
            let apart = (dx.abs() * 256 / wide).max(dy.abs() * 256 / tall).max(1);
            stones[((row * tall + y) * TILE + column * wide + x) as usize] = Stone {
                tone: own.2,
                joint: (second - nearest) / (2 * apart),
                faces_light: dx + 2 * dy < 0,
            };
        }
    }
    stones
}
