//! A small animated PNG, which browsers play. Each frame holds only what changed.

use std::fs::File;
use std::io::{Seek, SeekFrom, Write};
use std::path::PathBuf;

use png::ColorType;
use tickwright_core::{Diagnostic, Image};

use super::FPS;
use super::shrink::shrink;
use crate::cannot;
use crate::encode::{compress_image, push_chunk, start_file};

/// Frames are reduced by a whole factor until they fit this, since reports embed the file.
const LONGEST_SIDE: u32 = 640;

pub struct Animation {
    path: PathBuf,
    file: File,
    width: u32,
    height: u32,
    shown: Option<Image>,
    frames: u32,
    /// Frame controls and frame data are numbered together.
    sequence: u32,
}

impl Animation {
    /// Starts a file for frames the size of this one.
    pub fn start(path: PathBuf, sample: &Image) -> Result<Self, Diagnostic> {
        let factor = sample.width().max(sample.height()).div_ceil(LONGEST_SIDE);
        let [width, height] = [sample.width(), sample.height()].map(|side| side.div_ceil(factor));
        let file = File::create(&path).map_err(|cause| cannot("write", &path, cause))?;
        let mut animation = Self { path, file, width, height, shown: None, frames: 0, sequence: 0 };
        animation.write(&animation.header())?;
        Ok(animation)
    }

    fn header(&self) -> Vec<u8> {
        const FOR_EVER: u32 = 0;
        let mut header = start_file(self.width, self.height, ColorType::Rgba);
        push_chunk(&mut header, b"acTL", &[&self.frames.to_be_bytes(), &FOR_EVER.to_be_bytes()]);
        header
    }

    pub fn add(&mut self, frame: &Image) -> Result<(), Diagnostic> {
        let next = shrink(frame, self.width, self.height);
        match self.shown.take().map(|shown| changes(&shown, &next)) {
            None => self.add_patch(0, &next)?,
            Some(Some((top, patch))) => self.add_patch(top, &patch)?,
            Some(None) => self.repeat()?,
        }
        self.shown = Some(next);
        Ok(())
    }

    /// Shows the last frame again.
    pub fn repeat(&mut self) -> Result<(), Diagnostic> {
        self.add_patch(0, &Image::new(1, 1, vec![0; 4])?)
    }

    fn add_patch(&mut self, top: u32, patch: &Image) -> Result<(), Diagnostic> {
        const KEEP_AND_BLEND: [u8; 2] = [0, 1];
        let mut chunks = Vec::new();
        let place =
            [self.next_number(), patch.width(), patch.height(), 0, top].map(u32::to_be_bytes);
        let delay = [1, FPS as u16].map(u16::to_be_bytes);
        push_chunk(
            &mut chunks,
            b"fcTL",
            &[place.as_flattened(), delay.as_flattened(), &KEEP_AND_BLEND],
        );
        let rows = compress_image(patch);
        match self.frames {
            0 => push_chunk(&mut chunks, b"IDAT", &[&rows]),
            _ => push_chunk(&mut chunks, b"fdAT", &[&self.next_number().to_be_bytes(), &rows]),
        }
        self.frames += 1;
        self.write(&chunks)
    }

    fn next_number(&mut self) -> u32 {
        self.sequence += 1;
        self.sequence - 1
    }

    pub fn finish(mut self) -> Result<(), Diagnostic> {
        let mut end = Vec::new();
        push_chunk(&mut end, b"IEND", &[]);
        self.write(&end)?;
        // The header counts the frames, which is only now possible.
        self.file.seek(SeekFrom::Start(0)).map_err(|cause| cannot("write", &self.path, cause))?;
        self.write(&self.header())
    }

    fn write(&mut self, bytes: &[u8]) -> Result<(), Diagnostic> {
        self.file.write_all(bytes).map_err(|cause| cannot("write", &self.path, cause))
    }
}

/// The first row that changed, and the rows from there to the last that did. Runs of pixels that
/// stayed are transparent; making single ones so would only add noise to compress.
fn changes(shown: &Image, next: &Image) -> Option<(u32, Image)> {
    const RUN_BYTES: usize = 64;
    let stride = next.width() as usize * 4;
    let rows = || shown.rgba().chunks_exact(stride).zip(next.rgba().chunks_exact(stride));
    let top = rows().position(|(shown, next)| shown != next)?;
    let bottom = rows().rposition(|(shown, next)| shown != next)?;
    let mut patch = next.crop(0, top as u32, next.width(), (bottom + 1 - top) as u32)?;
    for (patch, (shown, _)) in patch.rgba_mut().chunks_exact_mut(stride).zip(rows().skip(top)) {
        let runs = patch.chunks_mut(RUN_BYTES).zip(shown.chunks(RUN_BYTES));
        runs.filter(|(patch, shown)| patch == shown).for_each(|(patch, _)| patch.fill(0));
    }
    Some((top as u32, patch))
}
