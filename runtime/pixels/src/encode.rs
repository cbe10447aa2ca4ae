//! Writing PNG files: quickly for shots and frames, or small for files that are kept in git.
//!
//! The quick writer compresses bands of rows apart from each other, on all cores. The bands depend
//! on the picture's size alone, so the same pixels give the same bytes on any machine.

use std::path::Path;

use adler32furious::Adler32;
use png::{BitDepth, ColorType, Filter};
use sirocco::Format;
use sirocco::deflate::{self, Encoder, Flush, Level};
use tickwright_core::{Diagnostic, Image};

use crate::files::write_whole;
use crate::parallel;

/// Small enough to stay in a core's cache between filtering and compressing.
const BAND_BYTES: usize = 1 << 19;
pub(crate) const SIGNATURE: &[u8] = b"\x89PNG\r\n\x1a\n";

/// Saves an image as a PNG file, quickly.
pub fn save_png(image: &Image, path: &Path) -> Result<(), Diagnostic> {
    write_whole(path, &quick_png(image))
}

/// An image as a PNG file, made quickly.
pub fn quick_png(image: &Image) -> Vec<u8> {
    if image.deep().is_some() {
        return small_png(image);
    }
    let mut file = start_file(image.width(), image.height(), ColorType::Rgba);
    push_chunk(&mut file, b"IDAT", &[&compress_image(image)]);
    push_chunk(&mut file, b"IEND", &[]);
    file
}

/// The signature and header of a file with 8 bits a sample.
pub(crate) fn start_file(width: u32, height: u32, colours: ColorType) -> Vec<u8> {
    let mut file = SIGNATURE.to_vec();
    let format = [8, colours as u8, 0, 0, 0];
    push_chunk(&mut file, b"IHDR", &[&width.to_be_bytes(), &height.to_be_bytes(), &format]);
    file
}

/// Appends a chunk whose data is the `parts`, joined.
pub(crate) fn push_chunk(file: &mut Vec<u8>, kind: &[u8; 4], parts: &[&[u8]]) {
    let length: usize = parts.iter().map(|part| part.len()).sum();
    file.reserve(length + 32);
    file.extend((length as u32).to_be_bytes());
    let start = file.len();
    file.extend(kind);
    parts.iter().for_each(|part| file.extend_from_slice(part));
    file.extend(crc32fast::hash(&file[start..]).to_be_bytes());
}

/// The zlib stream of an image's RGBA rows, each stored as its difference from the one above.
pub(crate) fn compress_image(image: &Image) -> Vec<u8> {
    const UP: u8 = 2;
    let stride = image.width() as usize * 4;
    let row = |y: usize| &image.rgba()[y * stride..][..stride];
    compress_rows(image.height() as usize, stride, |y, out| {
        if y == 0 {
            out.copy_from_slice(row(0));
        } else {
            for ((out, byte), above) in out.iter_mut().zip(row(y)).zip(row(y - 1)) {
                *out = byte.wrapping_sub(*above);
            }
        }
        UP
    })
}

/// The zlib stream of the rows that `fill` writes. It returns the PNG filter that it used.
pub(crate) fn compress_rows(
    height: usize,
    stride: usize,
    fill: impl Fn(usize, &mut [u8]) -> u8 + Sync,
) -> Vec<u8> {
    let line = stride + 1;
    let band_rows = (BAND_BYTES / line).min(height);
    let scratch = || {
        // A sync flush adds an empty block, which the bound does not allow for.
        let room = deflate::compress_bound(Format::Deflate, band_rows * line) + 16;
        (Encoder::new(Format::Deflate, Level::FASTEST), vec![0; band_rows * line], vec![0; room])
    };
    let tops = (0..height).step_by(band_rows);
    let bands = parallel::map_with(tops, scratch, |(encoder, rows, out), top| {
        let bottom = (top + band_rows).min(height);
        let rows = &mut rows[..(bottom - top) * line];
        for (y, row) in (top..).zip(rows.chunks_exact_mut(line)) {
            row[0] = fill(y, &mut row[1..]);
        }
        let mut checksum = Adler32::new();
        checksum.update(rows);
        encoder.reset();
        let flush = if bottom == height { Flush::Finish } else { Flush::Sync };
        let progress = encoder.compress(rows, out, flush);
        assert!(!progress.full, "the buffer holds the most that a band compresses to");
        (progress.output.to_vec(), checksum, rows.len())
    });
    let mut stream = Vec::with_capacity(bands.iter().map(|band| band.0.len()).sum::<usize>() + 6);
    stream.extend([0x78, 0x01]);
    let mut whole = Adler32::new();
    for (compressed, checksum, length) in bands {
        stream.extend(compressed);
        whole.combine(checksum, length as u64);
    }
    stream.extend(whole.checksum().to_be_bytes());
    stream
}

/// An image as a small PNG file: in its narrowest layout, with whichever filter suits it best.
pub fn small_png(image: &Image) -> Vec<u8> {
    let layout = Layout::of(image);
    let filters = [Filter::NoFilter, Filter::Sub, Filter::Up, Filter::Adaptive];
    let tries = parallel::map(filters.into_iter(), |filter| layout.encode(image, filter));
    let smallest = tries.into_iter().flatten().min_by_key(Vec::len);
    smallest.expect("an image of a valid size can be encoded into memory")
}

struct Layout {
    colours: ColorType,
    depth: BitDepth,
    palette: Vec<[u8; 4]>,
    samples: Vec<u8>,
}

impl Layout {
    fn of(image: &Image) -> Self {
        let plain = |colours, depth, samples| Self { colours, depth, palette: Vec::new(), samples };
        let pixels: &[[u8; 4]] = image.rgba().as_chunks().0;
        if let Some(deep) = image.deep() {
            let samples = deep.iter().flat_map(|sample| sample.to_be_bytes()).collect();
            plain(ColorType::Rgba, BitDepth::Sixteen, samples)
        } else if let Some(palette) = palette_of(pixels) {
            let index = |pixel| palette.partition_point(|colour| colour < pixel) as u8;
            let samples = pixels.iter().map(index).collect();
            Self { colours: ColorType::Indexed, depth: BitDepth::Eight, palette, samples }
        } else if pixels.iter().all(|pixel| pixel[3] == u8::MAX) {
            let samples = pixels.iter().flat_map(|&[r, g, b, _]| [r, g, b]).collect();
            plain(ColorType::Rgb, BitDepth::Eight, samples)
        } else {
            plain(ColorType::Rgba, BitDepth::Eight, image.rgba().to_vec())
        }
    }

    fn encode(&self, image: &Image, filter: Filter) -> Result<Vec<u8>, png::EncodingError> {
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, image.width(), image.height());
        encoder.set_color(self.colours);
        encoder.set_depth(self.depth);
        encoder.set_compression(png::Compression::High);
        encoder.set_filter(filter);
        if !self.palette.is_empty() {
            let colours = self.palette.iter().flat_map(|&[r, g, b, _]| [r, g, b]);
            encoder.set_palette(colours.collect::<Vec<_>>());
        }
        if self.palette.iter().any(|colour| colour[3] != u8::MAX) {
            encoder.set_trns(self.palette.iter().map(|colour| colour[3]).collect::<Vec<_>>());
        }
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&self.samples)?;
        writer.finish()?;
        Ok(file)
    }
}

/// The colours in order, if a PNG palette can hold them all.
fn palette_of(pixels: &[[u8; 4]]) -> Option<Vec<[u8; 4]>> {
    let mut palette = Vec::new();
    for pixel in pixels {
        if let Err(place) = palette.binary_search(pixel) {
            if palette.len() == 256 {
                return None;
            }
            palette.insert(place, *pixel);
        }
    }
    Some(palette)
}
