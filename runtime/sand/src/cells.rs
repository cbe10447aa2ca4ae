//! Reading and writing cells from outside. Writes go round the cells that blocks cover.

use fearless_simd::{dispatch, prelude::*, u8x64};

use crate::chance::{Purpose, Stream};
use crate::grid::LANES;
use crate::{Area, DEGREE, Error, Material, TEMPERATURES, World};

const COVERED: u8 = Material::Block as u8;

impl World {
    /// A rectangle with both corners included, if it lies inside the world.
    pub fn area(&self, x0: i32, y0: i32, x1: i32, y1: i32) -> Result<Area, Error> {
        Error::unless_within("x0", x0, self.width())?;
        Error::unless_within("y0", y0, self.height())?;
        Error::unless_within("x1", x1, self.width())?;
        Error::unless_within("y1", y1, self.height())?;
        match (x1 < x0, y1 < y0) {
            (true, _) => Err(Error::Backwards { name: "x1", value: x1, first: x0 }),
            (_, true) => Err(Error::Backwards { name: "y1", value: y1, first: y0 }),
            _ => Ok(Area { x0, y0, x1, y1 }),
        }
    }

    /// The whole world.
    pub fn bounds(&self) -> Area {
        self.grid.bounds()
    }

    #[inline]
    pub(crate) fn cell(&self, x: i32, y: i32) -> Result<(i32, i32), Error> {
        Error::unless_within("x", x, self.width())?;
        Error::unless_within("y", y, self.height())?;
        Ok((x, y))
    }

    /// What a cell is made of.
    pub fn material(&self, x: i32, y: i32) -> Result<Material, Error> {
        Ok(self.grid.material(self.cell(x, y)?))
    }

    /// Puts a material in one cell, at that material's own temperature.
    pub fn put(&mut self, x: i32, y: i32, material: Material) -> Result<(), Error> {
        match (self.material(x, y)?, material) {
            (_, Material::Block) => return Err(Error::Unbuilt),
            (Material::Block, _) => return Err(Error::Covered { x, y }),
            _ => self.grid.set((x, y), material, material.fresh_temp()),
        }
        Ok(())
    }

    /// Fills an area with a material, at that material's own temperature.
    ///
    /// # Panics
    /// If the material is [`Material::Block`].
    pub fn fill(&mut self, area: Area, material: Material) {
        assert_ne!(material, Material::Block, "{}", Error::Unbuilt);
        let (grid, fresh) = (&mut self.grid, material.fresh_temp());
        for row in grid.rows(area) {
            let (cells, temps) = (&mut grid.cells[row.clone()], &mut grid.temps[row]);
            if self.factory.is_empty() || !cells.contains(&COVERED) {
                cells.fill(material as u8);
                temps.fill(fresh);
            } else {
                let open = cells.iter_mut().zip(temps).filter(|(cell, _)| **cell != COVERED);
                open.for_each(|(cell, temp)| (*cell, *temp) = (material as u8, fresh));
            }
        }
        grid.sleep.wake(area);
    }

    /// Like [`fill`](Self::fill), for exactly `count` of the area's cells, chosen at random.
    pub fn scatter(&mut self, area: Area, material: Material, mut count: usize) {
        assert_ne!(material, Material::Block, "{}", Error::Unbuilt);
        let mut random = Stream::new(self.clock.seed, Purpose::Scatter, self.clock.scatters);
        self.clock.scatters = self.clock.scatters.wrapping_add(1);
        let (grid, fresh) = (&mut self.grid, material.fresh_temp());
        let mut left = area.width() * area.height();
        for row in grid.rows(area) {
            for (cell, temp) in grid.cells[row.clone()].iter_mut().zip(&mut grid.temps[row]) {
                let chosen = random.below(left) < count;
                (left, count) = (left - 1, count - usize::from(chosen));
                let written = chosen & (*cell != COVERED);
                (*cell, *temp) = std::hint::select_unpredictable(
                    written,
                    (material as u8, fresh),
                    (*cell, *temp),
                );
            }
        }
        grid.sleep.wake(area);
    }

    /// The cells of a material in an area.
    pub fn count(&self, area: Area, material: Material) -> usize {
        dispatch!(self.tuning.simd.level, simd => self.count_with(simd, area, material))
    }

    #[inline(always)]
    fn count_with<S: Simd>(&self, simd: S, area: Area, material: Material) -> usize {
        let mut count = 0;
        for row in self.grid.rows(area) {
            let (whole, rest) = self.grid.cells[row].as_chunks::<LANES>();
            for cells in whole {
                let matches =
                    (u8x64::load_array_ref(simd, cells) & Material::MASK).simd_eq(material as u8);
                count += matches.to_bitmask().count_ones() as usize;
            }
            count += rest.iter().filter(|&&cell| cell & Material::MASK == material as u8).count();
        }
        count
    }

    /// The cells of a material everywhere: in the open, in the bag, in machines and under blocks.
    pub fn total(&self, material: Material) -> usize {
        let held = self.factory.holds(material) + self.bot.bag.holds(material) as usize;
        self.count(self.bounds(), material) + held
    }

    /// The first row of a column that is not air, or the height if all are.
    pub fn surface(&self, x: i32) -> Result<i32, Error> {
        Error::unless_within("x", x, self.width())?;
        Ok((0..).find(|&y| self.grid.material((x, y)) != Material::Air).unwrap_or_default())
    }

    /// A cell's temperature in °C, rounded down.
    pub fn temp(&self, x: i32, y: i32) -> Result<i16, Error> {
        Ok(self.grid.temp(self.cell(x, y)?).div_euclid(DEGREE))
    }

    /// The highest temperature in an area in °C, rounded down.
    pub fn max_temp(&self, area: Area) -> i16 {
        let rows = self.grid.rows(area).map(|row| &self.grid.temps[row]);
        rows.flatten().copied().fold(i16::MIN, i16::max).div_euclid(DEGREE)
    }

    /// Sets the temperature of an area, blocks included, in °C.
    pub fn set_temp(&mut self, area: Area, celsius: i32) -> Result<(), Error> {
        let valid = i16::try_from(celsius).ok().filter(|celsius| TEMPERATURES.contains(celsius));
        let temp = valid.ok_or(Error::Temperature(celsius))? * DEGREE;
        self.grid.rows(area).for_each(|row| self.grid.temps[row].fill(temp));
        self.grid.sleep.wake(area);
        Ok(())
    }

    /// All thermal energy: the sum of every cell's temperature in steps of a [`DEGREE`], and what
    /// the bag has taken in. Only fire and furnaces change it.
    pub fn heat(&self) -> i64 {
        // A row is short enough for 32 bits, which add up twice as fast.
        let sum = |row: &[i16]| row.iter().map(|&temp| i32::from(temp)).sum::<i32>();
        let rows = self.grid.rows(self.bounds()).map(|row| i64::from(sum(&self.grid.temps[row])));
        rows.sum::<i64>() + self.bot.bag.heat_taken()
    }
}
