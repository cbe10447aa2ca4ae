//! The landscape behind a world, worked out a column and a row at a time for the shader to cross.
//!
//! It is fixed to the world, with no parallax and no drift: a picture is then a plain crop of any
//! wider one, and changes only where the world does.

use crate::colour::gradient;
use crate::noise::{wave, white};
use crate::shader::{self, index};

/// Heights in column records count in these parts of a cell.
const FINE: i32 = 16;

/// The sky from the horizon up, by thousandths of the scenery's size.
const SKY: &[(i32, u32)] =
    &[(0, 0xffe2bc), (200, 0xe4e2dc), (420, 0xa6d2f0), (720, 0x6aaaea), (1200, 0x3c74d0)];

/// For each range, nearest first: its colour in the sun and in the shade, the mist at its foot,
/// and the hundredths at which that mist begins and ends.
const RANGES: [(u32, u32, u32, i32, i32); index(shader::RANGES)] = [
    (0x548e8c, 0x467a80, 0x447078, -20, -6),
    (0x68a4a0, 0x568e94, 0x7cb0a8, -3, 9),
    (0x7caebc, 0x7caebc, 0xb8d4cc, 2, 22),
    (0x9cacd8, 0x788cc4, 0xc0d0e4, 6, 30),
    (0xb8c4e8, 0x98ace0, 0xd4daec, 10, 38),
    (0xfff4ea, 0xfff4ea, 0xf0e0dc, 14, 40),
];

/// The landscape of one world.
pub struct Scenery {
    /// The row that it stands on.
    base: i32,
    /// The height that it is designed to fill, in cells.
    size: i32,
    width: i32,
}

impl Scenery {
    /// Scenery to fill the sky above a world's mean ground level.
    pub fn new(width: i32, base: i32) -> Self {
        Self { base, size: base.clamp(48, 800), width }
    }

    /// Hundredths of the scenery's size, in cells.
    fn cells(&self, hundredths: i32) -> i32 {
        (self.size * hundredths / 100).max(1)
    }

    /// The sun's column, row and radius.
    pub fn sun(&self) -> (i32, i32, i32) {
        (self.width / 4, self.base - self.cells(76), self.cells(7))
    }

    /// Fills in the scenery's part of a column's record.
    pub fn column(&self, x: i32, record: &mut [i32]) {
        let rolling = |seed, period, height| {
            (wave(seed, x, self.cells(period)) >> 6) * self.cells(height) * FINE / 1024
        };
        let (pine, trunk) = self.pines(1, x, 13);
        let (near_pine, near_trunk) = self.pines(10, x, 17);
        let forest = self.cells(1) * FINE + rolling(2, 55, 7) + pine;
        let hills = self.cells(8) * FINE + rolling(3, 38, 16) + rolling(4, 13, 3);
        let bank = self.cells(22) * FINE + rolling(7, 70, 14) + self.puffs(8, x, 9);
        let ranges = [
            (rolling(11, 65, 5) + near_pine - self.cells(17) * FINE, near_trunk),
            (forest, trunk),
            (hills, x),
            self.mountain(5, x + self.cells(30), 46, -self.cells(30)),
            self.mountain(6, x + self.cells(85), 56, -self.cells(85)),
            (bank, x),
        ];
        let snow = (rolling(12, 3, 8) + rolling(13, 11, 6)) / FINE;
        record[index(shader::COLUMN_SNOW)] = self.base - self.cells(30) - snow;
        let tops = ranges.map(|(height, crest)| [self.base * FINE - height, crest]);
        record[index(shader::COLUMN_SUMMIT)] = tops.iter().fold(i32::MAX, |a, top| a.min(top[0]));
        let clouds = (0..shader::CLOUD_BANDS.0).flat_map(|band| self.cloud(band as u32, x));
        let words = tops.into_iter().flatten().chain(clouds);
        record[index(shader::COLUMN_RANGES)..].iter_mut().zip(words).for_each(|(to, w)| *to = w);
    }

    /// Fills in the scenery's part of a row's record.
    pub fn row(&self, y: i32, record: &mut [i32]) {
        let above = self.base - y;
        // In thousandths, so that the gradients of a tall sky have no bands.
        let altitude = above.clamp(-self.size, 2 * self.size) * 1000 / self.size;
        record[index(shader::ROW_SKY)] = gradient(SKY, altitude) as i32;

        let (band_height, lowest) = (self.cells(19), self.cells(48));
        let band = (above - lowest).div_euclid(band_height);
        let rise = (above - lowest).rem_euclid(band_height) * FINE;
        record[index(shader::ROW_CLOUD_BAND)] = 3 * band.rem_euclid(shader::CLOUD_BANDS.0);
        record[index(shader::ROW_CLOUD_RISE)] = if band < 0 { i32::MAX / 2 } else { rise };

        let zigzag = wave(9, y, self.cells(5)) - 0x8000;
        record[index(shader::ROW_CREST)] = zigzag * self.cells(7) / 0x10000;
        let colours = record[index(shader::ROW_RANGES)..].as_chunks_mut().0;
        for (pair, (sunny, shaded, mist, low, high)) in colours.iter_mut().zip(RANGES) {
            let misted = |colour| gradient(&[(low * 10, mist), (high * 10, colour)], altitude);
            *pair = [misted(sunny) as i32, misted(shaded) as i32];
        }
    }

    /// The height of a line of conifers, and the column of the nearest trunk.
    fn pines(&self, seed: u32, x: i32, hundredths: i32) -> (i32, i32) {
        let tallest = self.cells(hundredths).clamp(4, 2 * hundredths);
        let spacing = (tallest / 2).max(3);
        let trees = (x / spacing - 1..=x / spacing + 1).map(|tree| {
            let trunk = tree * spacing + white(seed, tree, 1) * spacing / 256;
            let stand = wave(seed, trunk, tallest * 4) >> 8;
            let height = tallest * FINE * (white(seed, tree, 2) + stand + 60) / 570;
            (height - (x - trunk).abs() * FINE * 2, trunk)
        });
        trees.fold((0, i32::MAX / 2), Ord::max)
    }

    /// The height of a row of separate peaks, and the column of this one's summit plus `shift`.
    fn mountain(&self, seed: u32, x: i32, hundredths: i32, shift: i32) -> (i32, i32) {
        let spacing = self.cells(110);
        let peak = x / spacing;
        let summit = peak * spacing + spacing / 2 + (white(seed, peak, 0) - 128) * spacing / 1400;
        let height = self.cells(hundredths) * FINE * (560 + white(seed, peak, 1)) / 815;
        let rough = |period, height| {
            ((wave(seed + 20, x, self.cells(period)) >> 8) - 128) * self.cells(height) * FINE / 256
        };
        let slope = (x - summit).abs() * FINE * 9 / 10;
        (height - slope + rough(9, 5) + rough(3, 2), summit + shift)
    }

    /// The height of a row of overlapping domes.
    fn puffs(&self, seed: u32, x: i32, hundredths: i32) -> i32 {
        let spacing = self.cells(hundredths).max(3);
        let domes = (x / spacing - 1..=x / spacing + 1).map(|dome| {
            let centre = dome * spacing * FINE + white(seed, dome, 0) * spacing * FINE / 256;
            let radius = spacing * FINE * (150 + white(seed, dome, 1) * 2 / 5) / 256;
            (radius.pow(2) - (x * FINE - centre).pow(2)).max(0).isqrt()
        });
        domes.fold(0, Ord::max)
    }

    /// A band's cloud in this column: its underside, the end of its shade, and its top.
    fn cloud(&self, band: u32, x: i32) -> [i32; 3] {
        let (seed, spacing) = (30 + band, self.cells(120));
        let x = x + spacing * (band as i32 * 5 + 1) / 8;
        let draw = |what| white(seed, x / spacing, what);
        let half = self.cells(11) + self.cells(16) * draw(0) / 256;
        let from_centre = x % spacing - half - (spacing - 2 * half) * draw(1) / 256;
        let inside = (half - from_centre.abs()) * FINE;
        if inside <= 0 {
            return [0; 3];
        }
        // A low heap whose outline is scalloped by puffs and rounded at both ends.
        let tip = (inside * self.cells(5) * FINE).isqrt();
        let top = (inside / 4 + self.cells(1) * FINE + self.puffs(seed, x, 6) * 2 / 3).min(tip);
        let shade = (inside / 12 + self.puffs(seed + 10, x, 5) / 3).min(top / 2);
        let floor = self.cells(6) * draw(2) / 256 * FINE;
        [
            floor + (FINE * 3 / 2 - inside / 2).max(0),
            floor + shade + FINE / 2,
            floor + top + FINE / 2,
        ]
    }
}
