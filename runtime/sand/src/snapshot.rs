//! A world as bytes: a version, a header, and the planes row by row.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use crate::factory::Factory;
use crate::grid::{AMBIENT_TEMP, FALLING, Grid};
use crate::world::{Clock, Landscape};
use crate::{Bot, Camera, DEGREE, Error, Material, TEMPERATURES, World};

/// Goes up whenever the bytes, or what a tick makes of them, change.
const VERSION: u32 = 1;

const CUT_SHORT: Error = Error::Damaged("it ends too soon");

/// Everything but the planes.
#[derive(Serialize, Deserialize)]
struct Header<'a> {
    width: u32,
    height: u32,
    money: i64,
    camera: Option<Camera>,
    paused: bool,
    clock: Clock,
    landscape: Cow<'a, Landscape>,
    factory: Cow<'a, Factory>,
    bot: Cow<'a, Bot>,
    /// Sleep changes no outcome, but scripts can see how much is awake.
    timers: &'a [u8],
    /// The rows that are not all at the ambient temperature. Only theirs are stored.
    warm_rows: Vec<bool>,
}

impl World {
    /// Everything that [`restore`](Self::restore) needs to go on exactly as this world would.
    pub fn snapshot(&self) -> Vec<u8> {
        let grid = &self.grid;
        let is_warm =
            |temps: &[i16]| temps.iter().fold(0, |any, temp| any | (temp ^ AMBIENT_TEMP)) != 0;
        let header = Header {
            width: grid.width as u32,
            height: grid.height as u32,
            money: self.money,
            camera: self.camera,
            paused: self.paused,
            clock: self.clock,
            landscape: Cow::Borrowed(&self.landscape),
            factory: Cow::Borrowed(&self.factory),
            bot: Cow::Borrowed(&self.bot),
            timers: grid.sleep.timers(),
            warm_rows: grid.rows(grid.bounds()).map(|row| is_warm(&grid.temps[row])).collect(),
        };
        let mut bytes = postcard::to_extend(&header, VERSION.to_le_bytes().to_vec())
            .expect("every field has a known length");
        bytes.reserve_exact(header.plane_bytes());
        for (row, warm) in grid.rows(grid.bounds()).zip(header.warm_rows) {
            bytes.extend_from_slice(&grid.cells[row.clone()]);
            if warm {
                bytes.extend(grid.temps[row].iter().flat_map(|temp| temp.to_le_bytes()));
            }
        }
        bytes
    }

    /// Makes a world from a [`snapshot`](Self::snapshot). Any other bytes are refused.
    pub fn restore(bytes: &[u8]) -> Result<World, Error> {
        let (version, bytes) = bytes.split_first_chunk().ok_or(CUT_SHORT)?;
        let found = u32::from_le_bytes(*version);
        if found != VERSION {
            return Err(Error::Version { found, known: VERSION });
        }
        let (header, planes) = postcard::take_from_bytes::<Header>(bytes)
            .map_err(|_| Error::Damaged("its header cannot be read"))?;
        let grid = header.read_grid(planes)?;
        let Header { landscape, .. } = &header;
        let is_inside =
            |[x0, y0, x1, y1]: [i32; 4]| grid.contains((x0, y0)) && grid.contains((x1, y1));
        require(
            landscape.horizon.len() == grid.width
                && landscape.horizon.iter().all(|&row| row as usize <= grid.height)
                && landscape.lakes.iter().all(|lake| is_inside(lake.corners())),
            "its landscape does not fit its size",
        )?;
        require(header.bot.is_sound(&grid), "its bot is in an impossible state")?;

        let mut world = World::new(0, grid, header.landscape.into_owned());
        let block_cells = world.count(world.bounds(), Material::Block);
        require(
            header.factory.is_sound(&world.grid, block_cells),
            "its blocks do not fit its cells",
        )?;
        (world.money, world.camera, world.paused) = (header.money, header.camera, header.paused);
        world.clock = header.clock;
        world.factory = header.factory.into_owned();
        world.bot = header.bot.into_owned();
        Ok(world)
    }
}

impl Header<'_> {
    fn plane_bytes(&self) -> usize {
        let bytes_a_cell = self.warm_rows.iter().map(|&warm| if warm { 3 } else { 1 });
        bytes_a_cell.sum::<usize>() * self.width as usize
    }

    fn read_grid(&self, mut planes: &[u8]) -> Result<Grid, Error> {
        let (width, height) = (self.width as usize, self.height as usize);
        require(Grid::check_size(width, height).is_ok(), "its size is impossible")?;
        // Checked first, so that a few bytes cannot ask for much memory.
        let complete = self.warm_rows.len() == height && planes.len() == self.plane_bytes();
        require(complete, "its cells do not fit its size")?;
        let mut grid = Grid::new(width, height)?;
        let (mut known, mut coldest, mut hottest) = (true, AMBIENT_TEMP, AMBIENT_TEMP);
        for (row, &warm) in grid.rows(grid.bounds()).zip(&self.warm_rows) {
            let cells = planes.split_off(..width).ok_or(CUT_SHORT)?;
            known &= cells.iter().fold(true, |known, &cell| known & is_known(cell));
            grid.cells[row.clone()].copy_from_slice(cells);
            let temps = planes.split_off(..if warm { 2 * width } else { 0 }).ok_or(CUT_SHORT)?;
            for (temp, bytes) in grid.temps[row].iter_mut().zip(temps.as_chunks().0) {
                *temp = i16::from_le_bytes(*bytes);
                (coldest, hottest) = (coldest.min(*temp), hottest.max(*temp));
            }
        }
        require(known, "a cell is of no known material")?;
        let possible =
            coldest >= TEMPERATURES.start() * DEGREE && hottest <= TEMPERATURES.end() * DEGREE;
        require(possible, "a cell's temperature is impossible")?;
        require(grid.sleep.restore(self.timers), "its chunks do not fit its size")?;
        Ok(grid)
    }
}

/// Whether a byte is a material, or a falling one that is no block.
fn is_known(cell: u8) -> bool {
    (cell & !FALLING <= Material::MASK) & (cell != FALLING | Material::Block as u8)
}

fn require(holds: bool, otherwise: &'static str) -> Result<(), Error> {
    if holds { Ok(()) } else { Err(Error::Damaged(otherwise)) }
}
