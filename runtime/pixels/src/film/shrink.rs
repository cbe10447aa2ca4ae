//! Small copies of frames.

use std::ops::Range;

use tickwright_core::Image;

/// What shows through a transparent frame, and between the cells of a strip.
pub const BACKGROUND: [u8; 4] = [24, 24, 28, 255];
/// The unit of a fixed-point weight.
const ONE: u32 = 1 << 24;

/// An opaque copy of this size, each pixel the mean of those that it covers.
pub fn shrink(image: &Image, width: u32, height: u32) -> Image {
    let stride = image.width() as usize * 4;
    let columns: Vec<_> = shares(image.width(), width).collect();
    let mut sums = vec![0_u32; stride];
    let widest = columns.iter().map(Range::len).max().unwrap_or(1);
    let mut pixels = vec![[0; 4]; width as usize * height as usize];
    for (rows, out) in shares(image.height(), height).zip(pixels.chunks_exact_mut(width as usize)) {
        sums.fill(0);
        for row in image.rgba()[rows.start * stride..rows.end * stride].chunks_exact(stride) {
            sums.iter_mut().zip(row).for_each(|(sum, &byte)| *sum += u32::from(byte));
        }
        // A division for each pixel would take longer than all the rest.
        let weights: Vec<_> = (1..=widest).map(|wide| ONE / (wide * rows.len()) as u32).collect();
        for (covered, out) in columns.iter().zip(out) {
            let add = |all: [u32; 4], one: &[u32; 4]| std::array::from_fn(|i| all[i] + one[i]);
            let total = sums.as_chunks::<4>().0[covered.clone()].iter().fold([0; 4], add);
            let weight = weights[covered.len() - 1];
            let mean = total.map(|sum| ((sum * weight + ONE / 2) / ONE) as u8);
            *out = if mean[3] == u8::MAX { mean } else { over_background(mean) };
        }
    }
    Image::new(width, height, pixels.into_flattened()).expect("a small copy has a valid size")
}

/// The pixels along a side that each of `parts` covers: at least one.
fn shares(side: u32, parts: u32) -> impl Iterator<Item = Range<usize>> {
    let edge = move |part: u32| (part * side / parts) as usize;
    (0..parts).map(move |part| edge(part)..edge(part + 1).max(edge(part) + 1))
}

fn over_background([red, green, blue, alpha]: [u8; 4]) -> [u8; 4] {
    let (above, alpha) = ([red, green, blue, u8::MAX], u16::from(alpha));
    let mix = |i| (u16::from(above[i]) * alpha + u16::from(BACKGROUND[i]) * (255 - alpha)) / 255;
    std::array::from_fn(|i| mix(i) as u8)
}
