//! The two planes of cells, and rectangles in them.

use std::ops::{Deref, DerefMut, Range};

use serde::{Deserialize, Serialize};

use crate::sleep::Sleep;
use crate::{AMBIENT, DEGREE, Error, Material};

/// The most cells in a world.
pub const MAX_CELLS: usize = 16_000_000;
/// The longest side of a world, in cells.
pub const MAX_SIDE: usize = 65_000;

/// A chunk's width: the cells that one vector holds.
pub(crate) const LANES: usize = 64;
/// A chunk's height. A row of chunks is a band.
pub(crate) const BAND: usize = 16;
/// The ambient temperature, in steps.
pub(crate) const AMBIENT_TEMP: i16 = AMBIENT * DEGREE;

/// Marks, in a cell's byte, a powder or liquid that came down in the last tick.
pub(crate) const FALLING: u8 = 0x20;

/// A cell's or a block's x and y.
pub(crate) type Pos = (i32, i32);

/// A rectangle of cells, both corners included. [`World::area`](crate::World::area) makes one
/// that lies inside that world.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Area {
    pub(crate) x0: i32,
    pub(crate) y0: i32,
    pub(crate) x1: i32,
    pub(crate) y1: i32,
}

impl Area {
    pub(crate) const fn cell((x, y): Pos) -> Area {
        Area { x0: x, y0: y, x1: x, y1: y }
    }

    /// Its corners: `[x0, y0, x1, y1]`.
    pub const fn corners(self) -> [i32; 4] {
        [self.x0, self.y0, self.x1, self.y1]
    }

    /// Cells across.
    pub const fn width(self) -> usize {
        (self.x1 - self.x0 + 1) as usize
    }

    /// Cells down.
    pub const fn height(self) -> usize {
        (self.y1 - self.y0 + 1) as usize
    }

    /// Its cells in reading order.
    pub(crate) fn cells(self) -> impl Iterator<Item = Pos> {
        (self.y0..self.y1 + 1).flat_map(move |y| (self.x0..self.x1 + 1).map(move |x| (x, y)))
    }
}

/// A buffer that starts on a cache line.
#[derive(Clone)]
pub(crate) struct Plane<T> {
    buffer: Vec<T>,
    start: usize,
    /// How often it has been borrowed for writing.
    pub borrows: u64,
}

impl<T: Copy> Plane<T> {
    fn new(value: T, len: usize) -> Self {
        let buffer = vec![value; len + LANES];
        Self { start: buffer.as_ptr().align_offset(64).min(LANES), buffer, borrows: 0 }
    }
}

impl<T> Deref for Plane<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.buffer[self.start..]
    }
}

impl<T> DerefMut for Plane<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        self.borrows += 1;
        &mut self.buffer[self.start..]
    }
}

/// Every cell's material and temperature.
///
/// The planes hold the world inside a frame of [`Material::Block`], one cell thick at the top and
/// left and padded to whole chunks at the bottom and right. So every cell has eight neighbours,
/// and a walk that stops at anything solid needs no other bound.
#[derive(Clone)]
pub(crate) struct Grid {
    pub width: usize,
    pub height: usize,
    pub stride: usize,
    pub cells: Plane<u8>,
    pub temps: Plane<i16>,
    /// Whoever writes to a plane wakes the cells written.
    pub sleep: Sleep,
}

impl Grid {
    pub fn check_size(width: usize, height: usize) -> Result<(), Error> {
        if width.saturating_mul(height) > MAX_CELLS {
            return Err(Error::TooLarge { width, height });
        }
        let sides = [("w", width), ("h", height)];
        match sides.into_iter().find(|(_, side)| !(1..=MAX_SIDE).contains(side)) {
            Some((name, value)) => Err(Error::Side { name, value }),
            None => Ok(()),
        }
    }

    /// A grid of air, asleep.
    pub fn new(width: usize, height: usize) -> Result<Grid, Error> {
        Self::check_size(width, height)?;
        let (columns, bands) = ((width + 1).div_ceil(LANES), height.div_ceil(BAND));
        let stride = columns * LANES;
        let len = (bands * BAND + 2) * stride + 1;
        let mut grid = Grid {
            width,
            height,
            stride,
            cells: Plane::new(Material::Block as u8, len),
            temps: Plane::new(AMBIENT_TEMP, len),
            sleep: Sleep::new(columns, bands),
        };
        grid.rows(grid.bounds()).for_each(|row| grid.cells[row].fill(Material::Air as u8));
        Ok(grid)
    }

    pub fn bounds(&self) -> Area {
        Area { x0: 0, y0: 0, x1: self.width as i32 - 1, y1: self.height as i32 - 1 }
    }

    pub fn contains(&self, (x, y): Pos) -> bool {
        (x as usize) < self.width && (y as usize) < self.height
    }

    /// Where a cell of the world, or of the frame next to it, is in the planes.
    #[inline]
    pub fn index(&self, (x, y): Pos) -> usize {
        (y + 1) as usize * self.stride + (x + 1) as usize
    }

    /// Where each row of an area is in the planes.
    pub fn rows(&self, area: Area) -> impl Iterator<Item = Range<usize>> + use<> {
        let (first, stride) = (self.index((area.x0, area.y0)), self.stride);
        (0..area.height()).map(move |y| first + y * stride..first + y * stride + area.width())
    }

    #[inline]
    pub fn material(&self, at: Pos) -> Material {
        Material::from_cell(self.cells[self.index(at)])
    }

    #[inline]
    pub fn temp(&self, at: Pos) -> i16 {
        self.temps[self.index(at)]
    }

    #[inline]
    pub fn set(&mut self, at: Pos, material: Material, temp: i16) {
        let index = self.index(at);
        self.cells[index] = material as u8;
        self.temps[index] = temp;
        self.sleep.wake(Area::cell(at));
    }

    /// Exchanges two cells, heat and all.
    #[inline]
    pub fn swap(&mut self, a: Pos, b: Pos) {
        let (material, temp) = (self.material(a), self.temp(a));
        self.set(a, self.material(b), self.temp(b));
        self.set(b, material, temp);
    }
}
