//! Pictures.

use std::fmt;

use crate::{Diagnostic, limits};

/// Rows of 8-bit RGBA pixels, top row first, alpha not premultiplied.
///
/// ```
/// # use tickwright_core as tickwright;
/// use tickwright::Image;
///
/// let image = Image::new(2, 1, vec![255, 0, 0, 255, 0, 0, 255, 255])?;
/// assert_eq!(image.pixel(1, 0), Some([0, 0, 255, 255]));
/// # Ok::<(), tickwright_core::Diagnostic>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Image {
    width: u32,
    height: u32,
    rgba: Vec<u8>,
    /// What a 16-bit file held, kept so that two such images which differ are never equal.
    deep: Option<Vec<u16>>,
}

impl Image {
    /// Wraps `width * height * 4` bytes.
    pub fn new(width: u32, height: u32, rgba: Vec<u8>) -> Result<Self, Diagnostic> {
        Self::check_size(width, height)?;
        let needed = width as usize * height as usize * 4;
        if rgba.len() != needed {
            return Err(Diagnostic::new(format_args!(
                "a {width}x{height} image needs {needed} bytes of RGBA, not {}",
                rgba.len()
            )));
        }
        Ok(Self { width, height, rgba, deep: None })
    }

    /// Wraps `width * height * 4` samples of 16 bits. The pixels are those rounded to 8 bits.
    pub fn from_deep(width: u32, height: u32, samples: Vec<u16>) -> Result<Self, Diagnostic> {
        let rgba = samples.iter().map(|&sample| ((u32::from(sample) + 128) / 257) as u8).collect();
        let deep = samples.iter().any(|sample| sample % 257 != 0).then_some(samples);
        Ok(Self { deep, ..Self::new(width, height, rgba)? })
    }

    /// The 16-bit samples, if the image has detail that 8 bits do not hold.
    pub fn deep(&self) -> Option<&[u16]> {
        self.deep.as_deref()
    }

    /// Refuses a size that no image may have, before anything is allocated for it.
    pub fn check_size(width: u32, height: u32) -> Result<(), Diagnostic> {
        let side = 1..=limits::IMAGE_SIDE;
        if side.contains(&width) && side.contains(&height) {
            return Ok(());
        }
        Err(Diagnostic::new(format_args!(
            "an image cannot be {width}x{height}: the limit is 1 to {} pixels a side",
            limits::IMAGE_SIDE
        )))
    }

    /// Pixels in a row.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// Rows.
    pub fn height(&self) -> u32 {
        self.height
    }

    /// All the bytes.
    pub fn rgba(&self) -> &[u8] {
        &self.rgba
    }

    /// All the bytes, to draw on.
    pub fn rgba_mut(&mut self) -> &mut [u8] {
        self.deep = None;
        &mut self.rgba
    }

    /// Gives the bytes back.
    pub fn into_rgba(self) -> Vec<u8> {
        self.rgba
    }

    /// The pixel at a place counted from the top left, if that is inside the image.
    pub fn pixel(&self, x: u32, y: u32) -> Option<[u8; 4]> {
        let pixels = self.rgba.as_chunks().0;
        (x < self.width && y < self.height).then(|| pixels[(y * self.width + x) as usize])
    }

    /// A copy of a rectangle, if it is not empty and lies inside the image.
    pub fn crop(&self, x: u32, y: u32, width: u32, height: u32) -> Option<Self> {
        if x.checked_add(width)? > self.width || y.checked_add(height)? > self.height {
            return None;
        }
        let area = [x, y, width, height].map(|number| number as usize);
        match &self.deep {
            Some(deep) => Self::from_deep(width, height, self.cut(deep, area)).ok(),
            None => Self::new(width, height, self.cut(&self.rgba, area)).ok(),
        }
    }

    fn cut<T: Copy>(&self, samples: &[T], [x, y, width, height]: [usize; 4]) -> Vec<T> {
        let rows = samples.chunks_exact(self.width as usize * 4).skip(y).take(height);
        rows.map(|row| &row[x * 4..(x + width) * 4]).collect::<Vec<_>>().concat()
    }
}

impl fmt::Debug for Image {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "<image {}x{}>", self.width, self.height)
    }
}
