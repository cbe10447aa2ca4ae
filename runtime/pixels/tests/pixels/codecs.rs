//! Loading and saving.

use std::fs;
use std::io::Cursor;

use image::{DynamicImage, ImageFormat, RgbImage};
use png::Filter;
use proptest::prelude::*;
use tickwright_core::Image;
use tickwright_pixels::*;

use crate::{any_image, painted, plain, seeded};

/// Decodes with the checksum of the zlib stream verified, which decoders skip by default.
fn strictly(file: &[u8]) -> Vec<u8> {
    let mut decoder = png::Decoder::new(Cursor::new(file));
    decoder.ignore_checksums(false);
    let mut reader = decoder.read_info().unwrap();
    let mut samples = vec![0; reader.output_buffer_size().unwrap()];
    reader.next_frame(&mut samples).unwrap();
    reader.finish().unwrap();
    samples
}

fn noise(x: u32, y: u32) -> [u8; 4] {
    let mixed = (x.wrapping_mul(0x9e37_79b9) ^ y.wrapping_mul(0x85eb_ca6b)).rotate_left(13);
    mixed.wrapping_mul(0xc2b2_ae35).to_le_bytes()
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn what_is_saved_loads_again(image in any_image()) {
        prop_assert_eq!(&strictly(&quick_png(&image)), image.rgba());
        prop_assert_eq!(&decode_image(&small_png(&image), "it").unwrap(), &image);
        prop_assert_eq!(decode_data_url(&data_url(&quick_png(&image))).unwrap().unwrap(), image);
    }

    #[test]
    fn every_filter_is_undone(
        image in any_image(),
        zoom in 1..12_u32,
        filter in prop::sample::select(&[Filter::NoFilter, Filter::Sub, Filter::Up, Filter::Avg, Filter::Paeth, Filter::Adaptive]),
        channels in 3..=4_usize,
    ) {
        // Zoomed, it has the flat runs that the Paeth filter takes a short cut through.
        let (width, height) = (image.width() * zoom, image.height() * 2);
        let want = painted(width, height, |x, y| {
            let [r, g, b, a] = image.pixel(x / zoom, y / 2).unwrap();
            [r, g, b, if channels == 4 { a } else { 255 }]
        });
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, width, height);
        encoder.set_color(if channels == 4 { png::ColorType::Rgba } else { png::ColorType::Rgb });
        encoder.set_filter(filter);
        let samples: Vec<_> = want.rgba().chunks(4).map(|pixel| &pixel[..channels]).collect();
        encoder.write_header().unwrap().write_image_data(&samples.concat()).unwrap();
        prop_assert_eq!(decode_image(&file, "it").unwrap(), want);
    }

    #[test]
    fn a_damaged_file_is_an_error_or_the_same_picture(image in any_image(), at: prop::sample::Index, cut: bool) {
        let mut file = quick_png(&image);
        let at = at.index(file.len());
        if cut { file.truncate(at) } else { file[at] ^= 0x10 }
        prop_assert!(decode_image(&file, "it").ok().is_none_or(|loaded| loaded == image));
    }
}

#[test]
fn bands_join_into_one_stream_even_when_nothing_compresses() {
    for (width, height) in [(8192, 47), (700, 900), (1, 8192)] {
        let image = painted(width, height, noise);
        assert!(strictly(&quick_png(&image)) == image.rgba(), "{width}x{height}");
    }
}

#[test]
fn a_large_rgb_file_gains_an_opaque_alpha() {
    let image = painted(1001, 700, |x, y| [x as u8, y as u8, (x ^ y) as u8, 255]);
    let rgb =
        DynamicImage::from(image::RgbaImage::from_vec(1001, 700, image.rgba().into()).unwrap());
    let mut file = Cursor::new(Vec::new());
    rgb.to_rgb8().write_to(&mut file, ImageFormat::Png).unwrap();
    assert_eq!(decode_image(file.get_ref(), "it").unwrap(), image);
}

#[test]
fn a_colour_that_the_file_calls_transparent_is_so() {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, 2, 1);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_trns([0, 1, 0, 2, 0, 3].as_slice());
    encoder.write_header().unwrap().write_image_data(&[1, 2, 3, 1, 2, 4]).unwrap();
    assert_eq!(decode_image(&file, "it").unwrap().rgba(), [1, 2, 3, 0, 1, 2, 4, 255]);
}

#[test]
fn a_golden_of_few_colours_has_a_palette_and_is_smaller_than_a_shot() {
    let image = painted(384, 288, |x, y| [noise(x / 4, y / 4)[3] & 0xf0, 80, 20, 255]);
    let small = small_png(&image);
    assert!(small.len() < quick_png(&image).len());
    let header = png::Decoder::new(Cursor::new(small)).read_info().unwrap();
    assert_eq!(header.info().color_type, png::ColorType::Indexed);
}

#[test]
fn jpeg_and_webp_load_whatever_they_are_called() {
    let folder = tempfile::tempdir().unwrap();
    for (format, channel) in [(ImageFormat::Jpeg, 3), (ImageFormat::WebP, 0)] {
        let path = folder.path().join("référence 1.png");
        RgbImage::from_pixel(20, 10, [200, 100, 50].into())
            .save_with_format(&path, format)
            .unwrap();
        let (got, want) = (load_image(&path).unwrap(), plain(20, 10, [200, 100, 50, 255]));
        assert!(Comparison::new(&got, &want, Tolerance { channel, ..Tolerance::EXACT }).passed());
    }
}

#[test]
fn sixteen_bit_images_that_differ_in_the_last_bit_are_not_equal() {
    let reload = |red| {
        let image = Image::from_deep(2, 1, vec![0, 0, 0, 65535, red, 0, 0, 65535]).unwrap();
        decode_image(&quick_png(&image), "it").unwrap()
    };
    let (a, b) = (reload(30_000), reload(30_001));
    assert_eq!(a.rgba(), b.rgba());
    assert!(!Comparison::new(&a, &b, Tolerance::EXACT).passed());
    assert!(Comparison::new(&a, &reload(30_000), Tolerance::EXACT).passed());
    assert!(Comparison::new(&a, &b, "channel=1".parse().unwrap()).passed());
    assert_ne!(a.crop(1, 0, 1, 1), b.crop(1, 0, 1, 1));
}

#[test]
fn files_that_are_not_images_are_named_for_what_they_are() {
    let message = |bytes: &[u8]| decode_image(bytes, "`a.png`").unwrap_err().message;
    let pointer = b"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 1\n";
    assert_eq!(message(pointer), "`a.png` is a Git LFS pointer, not the file itself");
    assert_eq!(message(b""), "cannot load `a.png`: it is empty");
    assert_eq!(message(b"GIF89a...."), "cannot load `a.png`: it is not a PNG, JPEG or WebP image");
    let mut wide = Cursor::new(Vec::new());
    RgbImage::new(8193, 1).write_to(&mut wide, ImageFormat::Png).unwrap();
    assert!(message(wide.get_ref()).contains("the limit is 1 to 8192 pixels a side"));
}

#[test]
fn a_write_makes_folders_and_leaves_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a/b/c.txt");
    write_whole(&path, b"old").unwrap();
    write_whole(&path, b"new").unwrap();
    assert_eq!(fs::read(&path).unwrap(), b"new");
    assert_eq!(fs::read_dir(path.parent().unwrap()).unwrap().count(), 1);
    let error = write_whole(&path.join("d.txt"), b"").unwrap_err();
    assert!(error.message.starts_with("cannot write `") && error.message.contains("d.txt`: "));
}

#[cfg(unix)]
#[test]
fn a_write_gives_ordinary_permissions_and_goes_through_a_link() {
    let folder = tempfile::tempdir().unwrap();
    let [usual, ours, link] = ["usual", "ours", "link"].map(|name| folder.path().join(name));
    fs::write(&usual, "").unwrap();
    write_whole(&ours, b"").unwrap();
    assert_eq!(ours.metadata().unwrap().permissions(), usual.metadata().unwrap().permissions());
    std::os::unix::fs::symlink(&ours, &link).unwrap();
    write_whole(&link, b"new").unwrap();
    assert!(link.is_symlink() && fs::read(ours).unwrap() == b"new");
}
