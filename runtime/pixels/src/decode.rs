//! Reading PNG, JPEG and WebP files, told apart by their contents.

use std::io::Cursor;
use std::path::Path;

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use image::{DynamicImage, ImageDecoder, ImageReader};
use tickwright_core::{Diagnostic, Error, Image};

use crate::files::{read_whole, refuse_pointer};
use crate::{parallel, plain_png};

/// Loads a PNG, JPEG or WebP file. Colour profiles and gamma are ignored: the stored samples count.
pub fn load_image(path: &Path) -> Result<Image, Diagnostic> {
    decode_file((path, &read_whole(path)?))
}

/// Loads two files at once.
pub fn load_both(a: &Path, b: &Path) -> Result<(Image, Image), Diagnostic> {
    let (a_bytes, b_bytes) = (read_whole(a)?, read_whole(b)?);
    // Equal files are still decoded, once: two damaged ones do not match.
    if a_bytes == b_bytes {
        return decode_file((a, &a_bytes)).map(|image| (image.clone(), image));
    }
    let both = parallel::map([(a, &a_bytes[..]), (b, &b_bytes[..])].into_iter(), decode_file);
    let [a, b] = both.try_into().expect("there is a result for each path");
    Ok((a?, b?))
}

fn decode_file((path, bytes): (&Path, &[u8])) -> Result<Image, Diagnostic> {
    decode_image(bytes, &format!("`{}`", path.display()))
}

/// Decodes a file's bytes. Errors call the file by this `name`.
pub fn decode_image(bytes: &[u8], name: &str) -> Result<Image, Diagnostic> {
    refuse_pointer(bytes, name)?;
    let decoded = plain_png::decode(bytes).map_or_else(|| decode(bytes), Ok);
    decoded.map_err(|cause| Diagnostic::new(format_args!("cannot load {name}: {cause}")))
}

fn decode(bytes: &[u8]) -> Result<Image, Error> {
    let mut reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format()?;
    if bytes.is_empty() {
        return Err("it is empty".into());
    } else if !reader.format().is_some_and(|format| format.reading_enabled()) {
        return Err("it is not a PNG, JPEG or WebP image".into());
    }
    // The default limit on memory is below what the largest allowed 16-bit image takes.
    let mut limits = image::Limits::default();
    limits.max_alloc = Some(1 << 30);
    reader.limits(limits);
    let mut decoder = reader.into_decoder()?;
    let (width, height) = decoder.dimensions();
    Image::check_size(width, height)?;
    let orientation = decoder.orientation()?;
    let mut image = DynamicImage::from_decoder(decoder)?;
    image.apply_orientation(orientation);
    let (width, height, colours) = (image.width(), image.height(), image.color());
    Ok(if colours.bytes_per_pixel() > colours.channel_count() {
        Image::from_deep(width, height, image.into_rgba16().into_raw())?
    } else {
        Image::new(width, height, image.into_rgba8().into_raw())?
    })
}

/// A PNG file as a `data:` URL.
pub fn data_url(png: &[u8]) -> String {
    format!("data:image/png;base64,{}", BASE64.encode(png))
}

/// The image in a base64 `data:` URL, which may be broken over lines. `None` for any other text.
pub fn decode_data_url(text: &str) -> Option<Result<Image, Diagnostic>> {
    let (_, encoded) = text.trim_start().strip_prefix("data:image/")?.split_once(";base64,")?;
    let encoded: String = encoded.split_ascii_whitespace().collect();
    Some(match BASE64.decode(encoded) {
        Ok(bytes) => decode_image(&bytes, "the embedded image"),
        Err(cause) => Err(Diagnostic::new(format_args!("the embedded image is damaged: {cause}"))),
    })
}
