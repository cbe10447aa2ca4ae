//! A quick reader for the PNG files that screenshots are: 8-bit RGB or RGBA, not interlaced.
//!
//! Inflating is most of the work of comparing two files, and `sirocco` does it in half the time of
//! the general decoder. Whatever is unusual or damaged is left to that one, errors included.

use std::io::Read;

use bytemuck::cast;
use sirocco::Format;
use sirocco::inflate::Reader;
use tickwright_core::Image;
use wide::{i16x8, u8x16};

use crate::encode::SIGNATURE;
use crate::pages;

type Pixel = [u8; 4];
const NOTHING: Pixel = [0; 4];

/// The image, if the file is of the plain sort and sound.
pub fn decode(file: &[u8]) -> Option<Image> {
    let mut rest = file.strip_prefix(SIGNATURE)?;
    let (b"IHDR", header) = next_chunk(&mut rest)? else { return None };
    let ([width, height, [8, colours @ (2 | 6), 0, 0]], [0]) = header.as_chunks() else {
        return None;
    };
    let (width, height) = (u32::from_be_bytes(*width), u32::from_be_bytes(*height));
    Image::check_size(width, height).ok()?;
    let mut parts = Vec::new();
    loop {
        match next_chunk(&mut rest)? {
            (b"IDAT", data) => parts.push(data),
            (b"IEND", _) => break,
            // These change the pixels, as may any unknown chunk with a capital first letter.
            (b"tRNS" | b"eXIf" | [b'A'..=b'Z', ..], _) => return None,
            _ => {}
        }
    }
    let read = if *colours == 2 { read_rows::<3> } else { read_rows::<4> };
    let rgba = match parts[..] {
        [stream] => read(stream, width as usize, height as usize),
        _ => read(&parts.concat(), width as usize, height as usize),
    };
    Image::new(width, height, rgba?).ok()
}

fn next_chunk<'a>(rest: &mut &'a [u8]) -> Option<(&'a [u8; 4], &'a [u8])> {
    let (length, after) = rest.split_first_chunk()?;
    let (body, after) =
        after.split_at_checked((u32::from_be_bytes(*length) as usize).checked_add(4)?)?;
    let (checksum, after) = after.split_first_chunk()?;
    *rest = after;
    body.split_first_chunk().filter(|_| crc32fast::hash(body) == u32::from_be_bytes(*checksum))
}

/// For pixels of `N` bytes. They are widened first, so that the filters are undone on RGBA.
fn read_rows<const N: usize>(stream: &[u8], width: usize, height: usize) -> Option<Vec<u8>> {
    let mut stream = Reader::new(Format::Zlib, stream);
    let mut rgba = pages::zeroed(width * height * 4);
    // With a byte to spare, every RGB pixel can be read as four.
    let (mut line, blank) = (vec![0; width * N + 1], vec![NOTHING; width]);
    let mut above = &blank[..];
    for row in rgba.as_chunks_mut().0.chunks_exact_mut(width) {
        let mut filter = [0];
        stream.read_exact(&mut filter).ok()?;
        if N == 4 {
            stream.read_exact(row.as_flattened_mut()).ok()?;
        } else {
            stream.read_exact(&mut line[..width * N]).ok()?;
            row.iter_mut()
                .zip(line.array_windows().step_by(N))
                .for_each(|(pixel, bytes)| *pixel = *bytes);
        }
        unfilter(filter[0], row, above)?;
        if N == 3 {
            row.iter_mut().for_each(|pixel| {
                *pixel = (u32::from_le_bytes(*pixel) | 0xff00_0000).to_le_bytes()
            });
        }
        above = row;
    }
    // Reading the stream's end is what verifies its checksum.
    (stream.read(&mut line).ok()? == 0).then_some(rgba)
}

fn unfilter(filter: u8, row: &mut [Pixel], above: &[Pixel]) -> Option<()> {
    match filter {
        0 => {}
        1 => add_predicted(row, above, [NOTHING; 2], |left, _, _| left),
        2 => {
            let bytes = row.as_flattened_mut().iter_mut().zip(above.as_flattened());
            bytes.for_each(|(byte, above)| *byte = byte.wrapping_add(*above));
        }
        3 => add_predicted(row, above, [NOTHING; 2], |left, above, _| (left + above) >> 1),
        4 => undo_paeth(row, above),
        _ => return None,
    }
    Some(())
}

/// Adds to each pixel what `predict` makes of those to the left, above, and above to the left.
/// `before` has the pixels to the left of the row and of the one above.
fn add_predicted(
    row: &mut [Pixel],
    above: &[Pixel],
    before: [Pixel; 2],
    predict: impl Fn(i16x8, i16x8, i16x8) -> i16x8,
) {
    let widen = |pixel| i16x8::from_u8x16_low(cast([pixel, NOTHING, NOTHING, NOTHING]));
    let [mut left, mut corner] = before.map(widen);
    for (pixel, above) in row.iter_mut().zip(above.iter().copied().map(widen)) {
        left = (widen(*pixel) + predict(left, above, corner)) & i16x8::splat(0xff);
        (*pixel, corner) = (cast::<_, [Pixel; 4]>(u8x16::narrow_i16x8(left, left))[0], above);
    }
}

/// Each pixel waits for the one before, except in a run that only repeats the row above.
fn undo_paeth(row: &mut [Pixel], above: &[Pixel]) {
    const RUN: usize = 8;
    let mut before = [NOTHING; 2];
    for (run, above) in row.chunks_mut(RUN).zip(above.chunks(RUN)) {
        if before[0] == before[1] && *run == [NOTHING; RUN] {
            run.copy_from_slice(above);
        } else {
            add_predicted(run, above, before, paeth);
        }
        before = [run[run.len() - 1], above[run.len() - 1]];
    }
}

/// Whichever neighbour is nearest to `left + above - corner`. Comparing the outer two with one
/// threshold picks the same as the three distances of the PNG standard, in fewer steps.
fn paeth(left: i16x8, above: i16x8, corner: i16x8) -> i16x8 {
    let threshold = corner + corner + corner - above - left;
    let (low, high) = (left.min(above), left.max(above));
    threshold.simd_gt(low).select(high.simd_gt(threshold).select(corner, low), high)
}
