//! The three ways in which terminals take real pixels.

use std::fmt::Write as _;

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use tickwright_core::Image;
use tickwright_pixels::quick_png;

const KITTY_CHUNK: usize = 4096;
/// The live image has an id, so that each frame replaces the last, and it leaves the cursor be.
const KITTY_LIVE: &str = ",i=7471,p=1,C=1";
pub const KITTY_DELETE: &str = "\x1b_Ga=d,d=I,i=7471,q=2\x1b\\";
const SIXEL_COLOURS: usize = 256;

pub fn kitty(image: &Image, is_live: bool) -> String {
    let data = BASE64_STANDARD.encode(quick_png(image));
    let mut keys = format!("a=T,f=100{},", if is_live { KITTY_LIVE } else { "" });
    let chunk = |start: usize| {
        let end = data.len().min(start + KITTY_CHUNK);
        let (keys, more) = (std::mem::take(&mut keys), u8::from(end < data.len()));
        format!("\x1b_G{keys}q=2,m={more};{}\x1b\\", &data[start..end])
    };
    (0..data.len()).step_by(KITTY_CHUNK).map(chunk).collect()
}

pub fn iterm(image: &Image, columns: u32) -> String {
    let png = quick_png(image);
    format!(
        "\x1b]1337;File=inline=1;size={};width={columns}:{}\x07",
        png.len(),
        BASE64_STANDARD.encode(&png)
    )
}

/// An opaque image as sixels: bands of six rows, each drawn once for every colour in it.
pub fn sixel(image: &Image) -> String {
    let (width, height) = (image.width() as usize, image.height());
    let (palette, indices) = quantise(image.rgba().as_chunks().0);
    let mut out = format!("\x1bP0;1q\"1;1;{width};{height}");
    for (index, colour) in palette.iter().enumerate() {
        let [red, green, blue] = colour.map(|level| (level * 100 + 127) / 255);
        let _ = write!(out, "#{index};2;{red};{green};{blue}");
    }
    for (number, band) in indices.chunks(width * 6).enumerate() {
        out.push_str(if number == 0 { "" } else { "-" });
        let mut layers = vec![Vec::new(); palette.len()];
        for (at, &index) in band.iter().enumerate() {
            let layer = &mut layers[usize::from(index)];
            layer.resize(layer.len().max(at % width + 1), 0_u8);
            layer[at % width] |= 1 << (at / width);
        }
        for (index, layer) in layers.iter().enumerate().filter(|(_, layer)| !layer.is_empty()) {
            let _ = write!(out, "#{index}");
            for run in layer.chunk_by(|a, b| a == b) {
                let letter = char::from(b'?' + run[0]);
                match run.len() {
                    length @ 4.. => drop(write!(out, "!{length}{letter}")),
                    length => out.extend(std::iter::repeat_n(letter, length)),
                }
            }
            out.push('$');
        }
    }
    out + "\x1b\\"
}

/// The commonest colours, to four bits a channel, and the nearest of them for each pixel.
fn quantise(pixels: &[[u8; 4]]) -> (Vec<[u32; 3]>, Vec<u8>) {
    let bin = |pixel: &[u8; 4]| {
        pixel[..3].iter().fold(0, |bin, &level| bin << 4 | usize::from(level >> 4))
    };
    let mut bins = vec![(0_u32, [0_u32; 3]); 1 << 12];
    for pixel in pixels {
        let (count, sums) = &mut bins[bin(pixel)];
        *count += 1;
        sums.iter_mut().zip(pixel).for_each(|(sum, &level)| *sum += u32::from(level));
    }
    let mean = |(count, sums): &(u32, [u32; 3])| sums.map(|sum| sum / count);
    let mut common: Vec<_> = bins.iter().filter(|(count, _)| *count > 0).collect();
    common.sort_by_key(|(count, _)| std::cmp::Reverse(*count));
    let palette: Vec<_> = common.into_iter().take(SIXEL_COLOURS).map(mean).collect();
    let nearest = |colour: [u32; 3]| {
        let distance = |&index: &usize| {
            (0..3).map(|it| palette[index][it].abs_diff(colour[it]).pow(2)).sum::<u32>()
        };
        (0..palette.len()).min_by_key(distance).unwrap_or(0) as u8
    };
    let by_bin: Vec<u8> =
        bins.iter().map(|it| if it.0 > 0 { nearest(mean(it)) } else { 0 }).collect();
    let indices = pixels.iter().map(|pixel| by_bin[bin(pixel)]).collect();
    (palette, indices)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sixels_are_bands_of_six_rows_with_runs_counted() {
        let rows = [[255, 0, 0, 255].repeat(5 * 6), [0, 0, 255, 255].repeat(5)];
        let image = Image::new(5, 7, rows.concat()).unwrap();
        assert_eq!(sixel(&image), "\x1bP0;1q\"1;1;5;7#0;2;100;0;0#1;2;0;0;100#0!5~$-#1!5@$\x1b\\");
    }

    #[test]
    fn kitty_gets_the_image_in_chunks_that_join_up_again() {
        let noise = (0..64 * 64 * 4_u32)
            .map(|at| (at.wrapping_mul(at).wrapping_mul(2_654_435_761) >> 24) as u8);
        let image = Image::new(64, 64, noise.collect()).unwrap();
        let sent = kitty(&image, false);
        let chunks: Vec<_> =
            sent.split_terminator("\x1b\\").map(|it| it.split_once(';').unwrap()).collect();
        assert_eq!(
            [chunks[0].0, chunks[chunks.len() - 1].0],
            ["\x1b_Ga=T,f=100,q=2,m=1", "\x1b_Gq=2,m=0"]
        );
        let data: String = chunks.iter().map(|(_, data)| *data).collect();
        assert_eq!(BASE64_STANDARD.decode(data).unwrap(), quick_png(&image));
    }
}
