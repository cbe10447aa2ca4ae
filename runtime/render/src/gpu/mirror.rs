//! A buffer on the adapter that is sent only what changed.

use std::ops::Range;

use wgpu::{Buffer, BufferUsages, Device, Queue};

use super::buffer;

/// Changes are found and sent in pieces of this many bytes.
const PIECE: usize = 256;

/// Changed pieces nearer each other than this are sent as one, which costs less than two writes.
const GAP: usize = 4 * PIECE;

/// A buffer and a copy of what it holds. Comparing with the copy, instead of trusting a world's
/// record of its changes, means that no other world, restored or new, can ever show through.
pub struct Mirror {
    pub buffer: Buffer,
    copy: Vec<u8>,
}

impl Mirror {
    /// Both start as zeros.
    pub fn new(device: &Device, size: usize) -> Self {
        let size = size.max(1).next_multiple_of(PIECE);
        let usage = BufferUsages::STORAGE | BufferUsages::COPY_DST;
        Self { buffer: buffer(device, size as u64, usage), copy: vec![0; size] }
    }

    /// Makes the buffer equal `bytes` within `needed`, and says how many bytes that took.
    pub fn update(
        &mut self,
        device: &Device,
        queue: &Queue,
        bytes: &[u8],
        needed: Range<usize>,
    ) -> usize {
        if bytes.len() > self.copy.len() {
            *self = Self::new(device, bytes.len().next_power_of_two());
        }
        let mut runs: Vec<Range<usize>> = vec![];
        for start in (needed.start / PIECE * PIECE..needed.end.min(bytes.len())).step_by(PIECE) {
            let piece = start..(start + PIECE).min(bytes.len());
            if self.copy[piece.clone()] == bytes[piece.clone()] {
                continue;
            }
            self.copy[piece.clone()].copy_from_slice(&bytes[piece]);
            match runs.last_mut() {
                Some(run) if start - run.end < GAP => run.end = start + PIECE,
                _ => runs.push(start..start + PIECE),
            }
        }
        for run in &runs {
            queue.write_buffer(&self.buffer, run.start as u64, &self.copy[run.clone()]);
        }
        runs.iter().map(Range::len).sum()
    }
}
