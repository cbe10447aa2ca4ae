//! From each pixel's error to the figures that a tolerance limits.

use std::fmt;

use serde::Serialize;

use super::Measures;
use super::errors::Errors;
use crate::tolerance::WINDOW;

/// A rectangle of pixels, as `crop` takes it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Area {
    /// Its left column.
    pub x: u32,
    /// Its top row.
    pub y: u32,
    /// Its columns.
    pub width: u32,
    /// Its rows.
    pub height: u32,
}

impl fmt::Display for Area {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}x{} at ({}, {})", self.width, self.height, self.x, self.y)
    }
}

pub fn measure(errors: &Errors, channel: u8) -> Measures {
    let pixels = (errors.width * errors.rows.len()) as u64;
    let rows = || errors.rows.iter().map(|row| row.errors.as_slice());
    let counts: Vec<u16> = rows().map(|row| count_above(row, channel)).collect();
    let outliers = counts.iter().copied().map(u64::from).sum();
    Measures {
        pixels,
        differing: rows().map(|row| u64::from(count_above(row, 0))).sum(),
        outliers,
        bounds: bounds(errors, if outliers > 0 { channel } else { 0 }),
        cluster: densest_window(errors, channel, &counts),
        largest: rows().map(largest).max().unwrap_or(0),
        mean: errors.rows.iter().map(|row| row.sum).sum::<f64>() / (pixels * 3) as f64,
    }
}

fn count_above(row: &[u8], channel: u8) -> u16 {
    // Counting in bytes takes the widest vectors; a byte holds the count of this many.
    let count = |run: &[u8]| run.iter().map(|&error| u8::from(error > channel)).sum::<u8>();
    row.chunks(128).map(|run| u16::from(count(run))).sum()
}

fn largest(row: &[u8]) -> u8 {
    row.iter().fold(0, |most, &error| most.max(error))
}

fn bounds(errors: &Errors, channel: u8) -> Option<Area> {
    let mut columns = vec![0; errors.width];
    let mut rows = None;
    for (y, row) in errors.rows.iter().enumerate() {
        if largest(&row.errors) > channel {
            rows.get_or_insert((y, y)).1 = y;
            columns.iter_mut().zip(&row.errors).for_each(|(most, &error)| *most = error.max(*most));
        }
    }
    let (top, bottom) = rows?;
    let left = columns.iter().position(|&error| error > channel)?;
    let right = columns.iter().rposition(|&error| error > channel)?;
    let [x, y, width, height] = [left, top, right + 1 - left, bottom + 1 - top].map(|n| n as u32);
    Some(Area { x, y, width, height })
}

/// The most outliers in a window at any position. `counts` has those of each row.
fn densest_window(errors: &Errors, channel: u8, counts: &[u16]) -> u32 {
    // The outliers of each column within the last rows, with room for a window to overhang.
    let mut columns = vec![0_u8; errors.width + WINDOW];
    let mut sums = [columns.clone(), columns.clone()];
    let mut most = 0;
    for (y, row) in errors.rows.iter().enumerate() {
        if let Some(leaving) = y.checked_sub(WINDOW).map(|y| &errors.rows[y].errors) {
            columns.iter_mut().zip(leaving).for_each(|(n, &error)| *n -= u8::from(error > channel));
        }
        if counts[y] == 0 {
            continue;
        }
        columns.iter_mut().zip(&row.errors).for_each(|(n, &error)| *n += u8::from(error > channel));
        // Sums of 2, 4, 8 and then 16 neighbouring columns.
        let [even, odd] = &mut sums;
        add_shifted(&columns, 1, even);
        add_shifted(even, 2, odd);
        add_shifted(odd, 4, even);
        let halves = even.iter().zip(&even[WINDOW / 2..]);
        most = halves.fold(most, |most: i16, (&a, &b)| most.max(i16::from(a) + i16::from(b)));
    }
    most as u32
}

fn add_shifted(from: &[u8], shift: usize, to: &mut [u8]) {
    to.iter_mut().zip(from.iter().zip(&from[shift..])).for_each(|(sum, (a, b))| *sum = a + b);
}
