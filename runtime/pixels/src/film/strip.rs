//! Strips: a few labelled frames on one sheet, to take in a recording at a glance.

use std::path::PathBuf;

use font8x8::legacy::BASIC_LEGACY;
use tickwright_core::{Diagnostic, Image};

use super::shrink::{BACKGROUND, shrink};
use crate::{load_image, parallel};

const MOST_CELLS: usize = 24;
/// The cells across a sheet, shared between its strips.
const COLUMNS: usize = 6;
/// The side of the square that a frame is fitted to.
const CELL: usize = 320;
const GAP: usize = 8;
/// The widths of a glyph. Wide ones can still be read when a sheet is shown at half its size.
const NARROW: usize = 8;
const WIDE: usize = 16;
const LINE_HEIGHT: usize = 16 + GAP;
const INK: [u8; 4] = [230, 230, 235, 255];

/// Frames to show together.
pub struct Strip {
    pub title: Option<String>,
    /// Each frame's file, and the words under it.
    pub cells: Vec<(PathBuf, String)>,
}

/// Which of this many frames a strip shows: evenly spaced, from the first to the last.
pub fn picks(frames: usize) -> Vec<usize> {
    if frames <= MOST_CELLS {
        return (0..frames).collect();
    }
    let gaps = MOST_CELLS - 1;
    (0..MOST_CELLS).map(|cell| (cell * (frames - 1) + gaps / 2) / gaps).collect()
}

/// The strips side by side, with their rows level. Every frame keeps its aspect.
pub fn draw(strips: &[Strip]) -> Result<Image, Diagnostic> {
    let load = |strip: &Strip| -> Result<Vec<Image>, Diagnostic> {
        let small = parallel::map(strip.cells.iter(), |(path, _)| load_image(path).map(fit));
        small.into_iter().collect()
    };
    let pictures = strips.iter().map(load).collect::<Result<Vec<_>, _>>()?;
    let cells = pictures.iter().map(Vec::len).max().unwrap_or(0);
    let columns = (COLUMNS / strips.len()).min(cells);
    let tallest = pictures.iter().flatten().map(Image::height).max().unwrap_or(0) as usize;
    let (strip_width, row_height) = (columns * (CELL + GAP) + 3 * GAP, tallest + LINE_HEIGHT + GAP);
    let top = GAP + if strips.iter().any(|strip| strip.title.is_some()) { LINE_HEIGHT } else { 0 };
    let mut sheet = Sheet::new(
        strip_width * strips.len() - 2 * GAP,
        top + cells.div_ceil(columns) * row_height,
    );
    let mut labels = strips.iter().flat_map(|strip| &strip.cells).map(|(_, label)| label);
    let glyph_width = if labels.all(|label| label.len() * WIDE <= CELL) { WIDE } else { NARROW };
    for (index, (strip, pictures)) in strips.iter().zip(&pictures).enumerate() {
        let left = GAP + index * strip_width;
        sheet.write(
            strip.title.as_deref().unwrap_or_default(),
            (left, GAP),
            columns * CELL,
            NARROW,
        );
        for (cell, (picture, (_, label))) in pictures.iter().zip(&strip.cells).enumerate() {
            let (x, y) = (left + cell % columns * (CELL + GAP), top + cell / columns * row_height);
            sheet.paste(picture, x, y);
            sheet.write(label, (x, y + picture.height() as usize + GAP / 2), CELL, glyph_width);
        }
    }
    let height = sheet.pixels.len() / sheet.width;
    Image::new(sheet.width as u32, height as u32, sheet.pixels.into_flattened())
}

fn fit(frame: Image) -> Image {
    let longest = frame.width().max(frame.height());
    let scaled = |side: u32| ((side * CELL as u32 + longest / 2) / longest).max(1);
    shrink(&frame, scaled(frame.width()), scaled(frame.height()))
}

struct Sheet {
    width: usize,
    pixels: Vec<[u8; 4]>,
}

impl Sheet {
    fn new(width: usize, height: usize) -> Self {
        Self { width, pixels: vec![BACKGROUND; width * height] }
    }

    fn paste(&mut self, picture: &Image, x: usize, y: usize) {
        let rows = picture.rgba().as_chunks().0.chunks_exact(picture.width() as usize);
        for (row, y) in rows.zip(y..) {
            self.pixels[y * self.width + x..][..row.len()].copy_from_slice(row);
        }
    }

    /// Writes as much of a line as fits the `room`. The font is ASCII; the rest shows as `?`.
    fn write(&mut self, text: &str, (left, top): (usize, usize), room: usize, glyph_width: usize) {
        let places = (left..).step_by(glyph_width);
        for (character, left) in text.chars().take(room / glyph_width).zip(places) {
            let unknown = &BASIC_LEGACY[usize::from(b'?')];
            let glyph = BASIC_LEGACY.get(character as usize).unwrap_or(unknown);
            for (bits, y) in glyph.iter().flat_map(|&bits| [bits; 2]).zip(top..) {
                for x in (0..glyph_width).filter(|x| bits >> (x * NARROW / glyph_width) & 1 == 1) {
                    self.pixels[y * self.width + left + x] = INK;
                }
            }
        }
    }
}
