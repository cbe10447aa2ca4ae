//! The picture of the differences: outliers in red and tolerated ones in amber, over a dimmed image.

use png::ColorType;
use tickwright_core::Image;

use super::Comparison;
use super::errors::{Errors, row};
use crate::encode::{compress_rows, push_chunk, start_file};

// A palette makes the file a quarter of the work, and few greys make it compress well.
const GREYS: u8 = 16;
const AMBER: u8 = GREYS;
const RED: u8 = GREYS + 1;

impl Comparison<'_> {
    /// The differences as a PNG file. If the sizes differ, what only one image covers is red.
    pub fn diff_png(&self) -> Vec<u8> {
        let (got, want) = (self.got, self.want);
        let size = (got.width().max(want.width()), got.height().max(want.height()));
        if let Some((errors, _)) = &self.found {
            return draw(want, errors, self.tolerance.channel, size);
        }
        let (width, height) = (got.width().min(want.width()), got.height().min(want.height()));
        let overlap = |image: &Image| image.crop(0, 0, width, height).expect("both cover it");
        let (got, want) = (overlap(got), overlap(want));
        draw(&want, &Errors::between(&got, &want, 0.0), self.tolerance.channel, size)
    }
}

fn draw(image: &Image, errors: &Errors, channel: u8, (width, height): (u32, u32)) -> Vec<u8> {
    const UNFILTERED: u8 = 0;
    let rows = compress_rows(height as usize, width as usize, |y, out| {
        let Some(found) = errors.rows.get(y) else {
            out.fill(RED);
            return UNFILTERED;
        };
        let (shared, beyond) = out.split_at_mut(errors.width);
        for (out, pixel) in shared.iter_mut().zip(row(image.rgba(), image, y).as_chunks().0) {
            let pixel = u32::from_le_bytes(*pixel);
            let brightness = (pixel & 0xff) + (pixel >> 7 & 0x1fe) + (pixel >> 16 & 0xff);
            *out = (brightness / (1024 / u32::from(GREYS))) as u8;
        }
        for (out, &error) in shared.iter_mut().zip(&found.errors) {
            let tolerated = if error > 0 { AMBER } else { *out };
            *out = if error > channel { RED } else { tolerated };
        }
        beyond.fill(RED);
        UNFILTERED
    });
    let greys: Vec<u8> = (0..GREYS).flat_map(|level| [16 + level * 8; 3]).collect();
    let mut file = start_file(width, height, ColorType::Indexed);
    push_chunk(&mut file, b"PLTE", &[&greys, &[200, 150, 0], &[255, 0, 0]]);
    push_chunk(&mut file, b"IDAT", &[&rows]);
    push_chunk(&mut file, b"IEND", &[]);
    file
}
