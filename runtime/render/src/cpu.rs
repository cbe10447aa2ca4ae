//! Runs the translated shader on the CPU. `shaders/on_gpu.wgsl` has the same loops for adapters.

use std::num::NonZeroU32;
use std::sync::Mutex;
use std::{iter, thread};

use naga_rust_rt::texture::{Component, Read};
use naga_rust_rt::{Scalar, Texture1d, Vec4};
use tickwright_sand::World;

use crate::art::ART;
use crate::prepare::Prepared;
use crate::shader::{BLOCK_LIGHT, Bindings, Frame, Scanline};

/// A thread takes about this many entries at a time, and none is started for fewer.
const BATCH: usize = 1 << 15;

/// A slice that the shader reads as a texture of `As`.
struct Plane<'a, T, As>(&'a [T], [As; 0]);

impl<T: Copy + Into<As>, As: Component> Read for Plane<'_, T, As> {
    type Coordinates = Scalar<i32>;
    type Component = As;

    #[inline(always)]
    fn read_texel(&self, at: Scalar<i32>, _: i32, _: i32, _: i32) -> Vec4<As> {
        let value = self.0[at.0 as u32 as usize].into();
        Vec4 { x: value, y: value, z: value, w: value }
    }
}

/// All that the shader can read.
#[derive(Clone, Copy)]
struct Memory<'a> {
    frame: Frame,
    cells: &'a [u8],
    temps: &'a [i16],
    art: &'a [u32],
    tables: &'a [i32],
    light: &'a [u32],
    grid: &'a [u32],
}

impl Memory<'_> {
    /// Binds the shader. Its reads become plain indexing only if `pass` is inlined too; left as
    /// virtual calls, they double the time.
    #[inline(always)]
    fn bind(self, pass: impl FnOnce(&Bindings<'_>)) {
        #[inline(always)]
        fn texture<T>(data: T) -> Texture1d<T> {
            // The shader never asks for a size.
            Texture1d { dimensions: Scalar(NonZeroU32::MAX), mip_levels: NonZeroU32::MIN, data }
        }
        pass(&Bindings {
            frame: self.frame,
            cell_bytes: texture(&Plane(self.cells, [])),
            heats: texture(&Plane(self.temps, [])),
            arts: texture(&Plane(self.art, [])),
            tables: texture(&Plane(self.tables, [])),
            lights: texture(&Plane(self.light, [])),
            grids: texture(&Plane(self.grid, [])),
        });
    }

    fn seed_row(self, j: i32, texels: &mut [u32]) {
        self.bind(
            #[inline(always)]
            |shader| {
                for (i, texel) in texels.iter_mut().enumerate() {
                    *texel = shader.seed_light(i as i32, j);
                }
            },
        );
    }

    fn cell_row(self, j: i32, entries: &mut [u32]) {
        self.bind(
            #[inline(always)]
            |shader| {
                let row = shader.grid_row(j);
                for (i, entry) in entries.iter_mut().enumerate() {
                    *entry = shader.shade_cell(i as i32, row);
                }
            },
        );
    }

    fn pixel_rows(self, first: i32, pixels: &mut [[u8; 4]]) {
        let width = self.frame.picture_width as usize;
        self.bind(
            #[inline(always)]
            |shader| {
                let mut repeatable = None;
                for (y, start) in (first..).zip((0..pixels.len()).step_by(width)) {
                    let line = shader.scanline(y);
                    let plain = self.is_plain(&line).then_some(line.cell);
                    if plain.is_some() && plain == repeatable {
                        pixels.copy_within(start - width..start, start);
                        continue;
                    }
                    repeatable = plain;
                    for (x, pixel) in pixels[start..][..width].iter_mut().enumerate() {
                        *pixel = shader.shade_pixel(x as i32, line).to_le_bytes();
                    }
                }
            },
        );
    }

    /// Whether a row of pixels depends on nothing but its row of the grid.
    fn is_plain(self, line: &Scanline) -> bool {
        let crisp = |start: usize| {
            let entries = &self.grid[start..][..self.frame.grid_width as usize];
            let no_blocks =
                || entries.iter().fold(0, |all, entry| all | entry) >> BLOCK_LIGHT.0 == 0;
            self.frame.rounded == 0 && self.frame.zoom > 1 && no_blocks()
        };
        line.stamps_from == line.stamps_to && usize::try_from(line.cell).ok().is_none_or(crisp)
    }

    /// Carries light from each texel of one line into the texel at the same place in another.
    fn carry(self, from: &[u32], to: &mut [u32], losses: u32) {
        self.bind(
            #[inline(always)]
            |shader| {
                for (&neighbour, here) in from.iter().zip(to) {
                    *here = shader.carry(neighbour, *here, losses);
                }
            },
        );
    }

    /// Sweeps down and back up, `lean` texels to the right for each row down.
    fn sweep_down(self, light: &mut [u32], lean: isize) {
        let width = self.frame.light_width as usize;
        let losses = if lean == 0 { self.frame.loss_straight } else { self.frame.loss_diagonal };
        let (upper_start, lower_start) = (usize::from(lean < 0), usize::from(lean > 0));
        let starts = (0..light.len() - width).step_by(width);
        for (start, down) in
            starts.clone().map(|n| (n, true)).chain(starts.rev().map(|n| (n, false)))
        {
            let (upper, lower) = light[start..][..2 * width].split_at_mut(width);
            let (upper, lower) = (&mut upper[upper_start..], &mut lower[lower_start..]);
            if down { self.carry(upper, lower, losses) } else { self.carry(lower, upper, losses) }
        }
    }

    /// Sweeps one row to the right and back.
    fn sweep_across(self, row: &mut [u32]) {
        self.bind(
            #[inline(always)]
            |shader| {
                let step = |neighbour, here: &mut u32| {
                    *here = shader.carry(neighbour, *here, self.frame.loss_straight);
                    *here
                };
                let (first, last) = (row[0], row.len() - 1);
                let end = row[1..].iter_mut().fold(first, step);
                row[..last].iter_mut().rfold(end, step);
            },
        );
    }
}

/// The light map and the grid, kept so that later pictures need no fresh memory.
#[derive(Default)]
pub struct Cpu {
    light: Vec<u32>,
    grid: Vec<u32>,
}

impl Cpu {
    pub fn draw(
        &mut self,
        world: &World,
        prepared: &Prepared,
        threads: usize,
        stage: &dyn Fn(&'static str),
    ) -> Vec<u8> {
        let frame = prepared.frame;
        let (cells, temps, tables) = (world.cells(), world.temps(), &prepared.tables[..]);
        let memory = Memory { frame, cells, temps, art: &ART, tables, light: &[], grid: &[] };
        if frame.lit == 1 {
            stage("light");
            let light = sized(&mut self.light, frame.light_width * frame.light_height);
            each_row(light, frame.light_width, threads, |j, row| {
                memory.seed_row(j, row);
                memory.sweep_across(row);
            });
            [0, 1, -1].into_iter().for_each(|lean| memory.sweep_down(light, lean));
            each_row(light, frame.light_width, threads, |_, row| memory.sweep_across(row));
            memory.sweep_down(light, 0);
        }

        stage("draw");
        let memory = Memory { light: &self.light, ..memory };
        let grid = sized(&mut self.grid, frame.grid_width * frame.grid_height);
        each_row(grid, frame.grid_width, threads, |j, row| memory.cell_row(j, row));
        let memory = Memory { grid, ..memory };
        let mut rgba = vec![0; frame.picture_width as usize * frame.picture_height as usize * 4];
        let pixels = rgba.as_chunks_mut().0;
        each_batch(pixels, frame.picture_width, threads, |y, rows| memory.pixel_rows(y, rows));
        rgba
    }
}

/// The start of a buffer that is at least this long. What it holds is left over from before.
fn sized(buffer: &mut Vec<u32>, length: i32) -> &mut [u32] {
    if buffer.len() < length as usize {
        *buffer = vec![0; length as usize];
    }
    &mut buffer[..length as usize]
}

/// Calls `work` with each row and its number, on up to `threads` threads.
fn each_row(all: &mut [u32], width: i32, threads: usize, work: impl Fn(i32, &mut [u32]) + Sync) {
    each_batch(all, width, threads, |first, rows| {
        (first..).zip(rows.chunks_mut(width as usize)).for_each(|(n, row)| work(n, row));
    });
}

/// Likewise with several rows at a time, and the number of the first.
fn each_batch<T: Send>(
    all: &mut [T],
    width: i32,
    threads: usize,
    work: impl Fn(i32, &mut [T]) + Sync,
) {
    let rows = BATCH.div_ceil(width as usize);
    let helpers = threads.min(all.len() / BATCH).saturating_sub(1);
    let batches = Mutex::new((0..).step_by(rows).zip(all.chunks_mut(rows * width as usize)));
    let next = || batches.lock().ok()?.next();
    let drain = || iter::from_fn(next).for_each(|(first, batch)| work(first, batch));
    thread::scope(|scope| {
        for _ in 0..helpers {
            // A helper that cannot start leaves its share to the others.
            let _ = thread::Builder::new().spawn_scoped(scope, drain);
        }
        drain();
    });
}
