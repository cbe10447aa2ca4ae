//! Each pixel's error: the most that one of its channels differs by.

use tickwright_core::Image;

use super::blur;
use crate::parallel;

/// The pixels that one thread takes at a time.
const BAND_PIXELS: usize = 1 << 18;

/// The errors of two images of one size.
pub struct Errors {
    pub width: usize,
    pub rows: Vec<Row>,
}

/// The errors of one row.
#[derive(Default)]
pub struct Row {
    /// One for each pixel, or none if the rows are equal.
    pub errors: Vec<u8>,
    /// The absolute errors of red, green and blue, added up.
    pub sum: f64,
}

impl Errors {
    pub fn between(a: &Image, b: &Image, sigma: f64) -> Self {
        let (width, height) = (a.width() as usize, a.height() as usize);
        let band_rows = BAND_PIXELS / width;
        let bands = parallel::map((0..height).step_by(band_rows), |top| {
            let rows = top..(top + band_rows).min(height);
            if sigma > 0.0 {
                blur::rows(a, b, rows, sigma)
            } else if a.deep().or(b.deep()).is_some() {
                // Rounded up, so that no difference is too fine to count.
                rows.map(|y| Row::of(&differences(a, b, y), f32::ceil)).collect()
            } else {
                rows.map(|y| Row::of_bytes(row(a.rgba(), a, y), row(b.rgba(), b, y))).collect()
            }
        });
        Self { width, rows: bands.into_iter().flatten().collect() }
    }
}

impl Row {
    fn of_bytes(a: &[u8], b: &[u8]) -> Self {
        const RUN: usize = 16;
        if a == b {
            return Self::default();
        }
        let (mut errors, mut sum) = (vec![0; a.len() / 4], 0);
        let ((a_runs, a_rest), (b_runs, b_rest)) = (a.as_chunks::<{ RUN * 4 }>(), b.as_chunks());
        let (runs, rest) = errors.as_chunks_mut::<RUN>();
        for ((a, b), errors) in a_runs.iter().zip(b_runs).zip(runs) {
            if a.iter().zip::<&[u8; RUN * 4]>(b).fold(0, |any, (a, b)| any | (a ^ b)) != 0 {
                sum += largest_of_each(a, b, errors);
            }
        }
        sum += largest_of_each(a_rest, b_rest, rest);
        Self { errors, sum: f64::from(sum) }
    }

    /// From signed differences, which `whole` makes whole numbers of.
    pub fn of(differences: &[f32], whole: impl Fn(f32) -> f32) -> Self {
        let pixels = || differences.as_chunks::<4>().0.iter().map(|pixel| pixel.map(f32::abs));
        let errors = pixels().map(|[r, g, b, a]| whole(r.max(g).max(b).max(a)) as u8).collect();
        Self { errors, sum: pixels().map(|[r, g, b, _]| f64::from(r + g + b)).sum() }
    }
}

/// Writes each pixel's error, and returns the sum of the colours' errors.
#[inline(always)]
fn largest_of_each(a: &[u8], b: &[u8], errors: &mut [u8]) -> u32 {
    let mut sum = 0;
    for ((a, b), error) in a.as_chunks::<4>().0.iter().zip(b.as_chunks::<4>().0).zip(errors) {
        let [red, green, blue, alpha] = std::array::from_fn(|i| a[i].abs_diff(b[i]));
        *error = red.max(green).max(blue.max(alpha));
        sum += u32::from(red) + u32::from(green) + u32::from(blue);
    }
    sum
}

/// One row of an image's samples.
pub fn row<'a, T>(samples: &'a [T], image: &Image, y: usize) -> &'a [T] {
    let stride = image.width() as usize * 4;
    &samples[y * stride..][..stride]
}

/// A row's signed differences on the scale of 8 bits, or none if there are none.
pub fn differences(a: &Image, b: &Image, y: usize) -> Vec<f32> {
    fn subtract<T: Copy + PartialEq + Into<f32>>(a: &[T], b: &[T], unit: f32) -> Vec<f32> {
        let each = a.iter().zip(b).map(|(&a, &b)| (a.into() - b.into()) / unit);
        if a == b { Vec::new() } else { each.collect() }
    }
    if a.deep().or(b.deep()).is_none() {
        return subtract(row(a.rgba(), a, y), row(b.rgba(), b, y), 1.0);
    }
    let deep_row = |image: &Image| match image.deep() {
        Some(deep) => row(deep, image, y).to_vec(),
        None => row(image.rgba(), image, y).iter().map(|&byte| u16::from(byte) * 257).collect(),
    };
    subtract(&deep_row(a), &deep_row(b), 257.0)
}
