//! Errors after a Gaussian blur. A blur is linear, so blurring the images' difference gives what
//! blurring each would, and rows that are equal cost nothing.

use std::collections::VecDeque;
use std::ops::Range;

use tickwright_core::Image;

use super::errors::{Row, differences};

/// The errors of these rows. Beyond its edges an image repeats its last pixel.
pub fn rows(a: &Image, b: &Image, rows: Range<usize>, sigma: f64) -> Vec<Row> {
    let weights = kernel(sigma);
    let (radius, last) = (weights.len() / 2, a.height() as usize - 1);
    let mut below = (rows.start..).map(|y| y.saturating_sub(radius).min(last));
    let mut window = VecDeque::with_capacity(weights.len());
    let mut blurred = Vec::new();
    let next_row = |_| {
        window.pop_front();
        let entering = below.by_ref().take(weights.len() - window.len());
        window.extend(entering.map(|y| across(&differences(a, b, y), &weights)));
        blurred.clear();
        for (row, &weight) in window.iter().zip(&weights).filter(|(row, _)| !row.is_empty()) {
            blurred.resize(row.len(), 0.0);
            add_scaled(&mut blurred, row, weight);
        }
        Row::of(&blurred, |error| error + 0.5)
    };
    rows.map(next_row).collect()
}

/// Weights that add up to 1, out to three sigmas.
fn kernel(sigma: f64) -> Vec<f32> {
    let radius = (sigma * 3.0).ceil() as i32;
    let bell = || (-radius..=radius).map(|x| (-0.5 * (f64::from(x) / sigma).powi(2)).exp());
    let total: f64 = bell().sum();
    bell().map(|weight| (weight / total) as f32).collect()
}

fn across(row: &[f32], weights: &[f32]) -> Vec<f32> {
    let (Some(first), Some(last)) = (row.first_chunk::<4>(), row.last_chunk::<4>()) else {
        return Vec::new();
    };
    let radius = weights.len() / 2;
    let padded = [&first.repeat(radius), row, &last.repeat(radius)].concat();
    let mut blurred = vec![0.0; row.len()];
    for (shift, &weight) in weights.iter().enumerate() {
        add_scaled(&mut blurred, &padded[shift * 4..], weight);
    }
    blurred
}

fn add_scaled(sums: &mut [f32], row: &[f32], weight: f32) {
    sums.iter_mut().zip(row).for_each(|(sum, sample)| *sum += sample * weight);
}
