//! Writing PNG files.

use std::path::Path;

use image::ImageEncoder;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use tickwright_core::{Diagnostic, Image};

use crate::files::{cannot, write_whole};

/// Saves an image as a PNG file, quickly.
pub fn save_png(image: &Image, path: &Path) -> Result<(), Diagnostic> {
    let mut bytes = Vec::new();
    PngEncoder::new_with_quality(&mut bytes, CompressionType::Fast, FilterType::Up)
        .write_image(image.rgba(), image.width(), image.height(), image::ExtendedColorType::Rgba8)
        .map_err(|cause| cannot("encode", path, cause))?;
    write_whole(path, &bytes)
}
