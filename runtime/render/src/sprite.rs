//! Small images: reading them from `art/sprites.txt`, and scaling them to a zoom.

use crate::Look;
use crate::colour::OPAQUE;

/// Sprites are drawn with this many dots to a cell.
const DOTS: usize = 4;

/// The colour of each letter in the art. Any other letter is clear.
const INKS: &[(u8, u32)] = &[
    (b'k', 0x14161f),
    (b'1', 0x2a2e3f),
    (b'2', 0x474e68),
    (b'3', 0x6a7490),
    (b'4', 0x9aa5bc),
    (b'5', 0xd0d8e6),
    (b'w', 0xffffff),
    (b'Y', 0xfff6c9),
    (b'y', 0xffd23f),
    (b'o', 0xf58a1f),
    (b'r', 0xd0401e),
    (b'a', 0x6cb8f8),
    (b'b', 0x2f7fd1),
    (b'B', 0x1d4f94),
    (b'c', 0x6ff3ff),
    (b'g', 0x52d08c),
    (b'G', 0x23805a),
    (b'v', 0xf8c090),
    (b'u', 0xd9824a),
    (b'U', 0x9a4f2e),
    (b'n', 0xa05040),
    (b'N', 0x552a28),
    (b'p', 0xc08cf0),
    (b'P', 0x6e44a8),
];

/// Rows of `0xAARRGGBB`.
#[derive(Clone)]
pub struct Sprite {
    pub width: usize,
    pub dots: Vec<u32>,
}

impl Sprite {
    /// A sprite with each dot given by its column and row.
    pub fn from_fn(width: usize, height: usize, dot: impl Fn(usize, usize) -> u32) -> Self {
        let rows = (0..height).flat_map(|y| (0..width).map(move |x| (x, y)));
        Self { width, dots: rows.map(|(x, y)| dot(x, y)).collect() }
    }

    /// The sprite of this name, with more inks for the letters that vary.
    pub fn load(name: &str, inks: &[(u8, u32)]) -> Self {
        let lines = include_str!("../art/sprites.txt").lines().skip_while(|line| *line != name);
        let rows: Vec<_> = lines.skip(1).take_while(|line| !line.is_empty()).collect();
        Self::from_fn(rows[0].len(), rows.len(), |x, y| {
            let ink = inks.iter().chain(INKS).find(|ink| ink.0 == rows[y].as_bytes()[x]);
            ink.map_or(0, |ink| OPAQUE | ink.1)
        })
    }

    pub fn height(&self) -> usize {
        self.dots.len() / self.width
    }

    pub fn dot(&self, x: usize, y: usize) -> u32 {
        self.dots[y * self.width + x]
    }

    /// The same size, with each dot taken from the place that `source` gives.
    pub fn warped(&self, source: impl Fn(usize, usize) -> (usize, usize)) -> Self {
        Self::from_fn(self.width, self.height(), |x, y| {
            let (x, y) = source(x, y);
            self.dot(x, y)
        })
    }

    /// Lays the dots of `other` that are not clear over this, with its corner at a place.
    pub fn overlay(&mut self, other: &Self, left: usize, top: usize) {
        for (n, &dot) in other.dots.iter().enumerate().filter(|(_, dot)| **dot != 0) {
            self.dots[(top + n / other.width) * self.width + left + n % other.width] = dot;
        }
    }

    /// At `zoom` pixels a cell.
    pub fn scaled(&self, zoom: usize, look: Look) -> Self {
        let (width, height) = (self.width * zoom / DOTS, self.height() * zoom / DOTS);
        match look {
            _ if zoom < DOTS => self.resampled(width, height, 4),
            Look::Pixel => self.resampled(width, height, 1),
            Look::Smooth => self.doubled().doubled().resampled(width, height, 3),
        }
    }

    /// Twice the size with staircases turned into slopes, by the Scale2x rule.
    fn doubled(&self) -> Self {
        let toward = |at: usize, length: usize, way: usize| {
            (at / 2 + 2 * ((at + way) % 2)).saturating_sub(1).min(length - 1)
        };
        Self::from_fn(self.width * 2, self.height() * 2, |x, y| {
            let beside = |way| self.dot(toward(x, self.width, way), y / 2);
            let over = |way| self.dot(x / 2, toward(y, self.height(), way));
            let corner = beside(0) == over(0) && beside(0) != beside(1) && over(0) != over(1);
            if corner { beside(0) } else { self.dot(x / 2, y / 2) }
        })
    }

    /// At another size, each dot the mean of `samples` by `samples` points.
    fn resampled(&self, width: usize, height: usize, samples: usize) -> Self {
        let points = |to: usize, from: usize| -> Vec<_> {
            (0..to * samples).map(|n| (2 * n + 1) * from / (2 * to * samples)).collect()
        };
        let (columns, rows) = (points(width, self.width), points(height, self.height()));
        Self::from_fn(width, height, |x, y| {
            let mut sum = [0; 4];
            for &row in &rows[y * samples..][..samples] {
                for &column in &columns[x * samples..][..samples] {
                    let dot = self.dot(column, row).to_be_bytes();
                    sum = [0, 1, 2, 3].map(|c| sum[c] + usize::from(dot[c]));
                }
            }
            // Clear dots are 0, so the colours are already weighted by their opacity.
            let [red, green, blue] = [1, 2, 3].map(|c| sum[c] * 255 / sum[0].max(1));
            u32::from_be_bytes([sum[0] / (samples * samples), red, green, blue].map(|c| c as u8))
        })
    }
}
