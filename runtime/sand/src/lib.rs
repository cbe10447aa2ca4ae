//! A falling-sand factory world.

mod block;
mod material;

pub use block::{BLOCK, Block, BlockKind, Dir};
pub use material::Material;
use serde::{Deserialize, Serialize};

/// Steps of the temperature plane in one degree Celsius.
pub const DEGREE: i16 = 8;

/// Why a request was refused.
#[derive(Debug)]
pub struct Error;

/// What the bot does at the pointer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs)]
pub enum Tool {
    Vacuum,
    Blow,
    Drill,
    Build,
}

/// Where shots look unless told otherwise.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Camera {
    pub x: i32,
    pub y: i32,
}

/// The player.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub struct Bot {
    at: (i32, i32),
    pub tool: Tool,
}

#[allow(missing_docs)]
impl Bot {
    pub const SIZE: i32 = 5;
    pub fn cell(&self) -> (i32, i32) {
        self.at
    }
    pub fn aim(&self) -> Option<(i32, i32)> {
        None
    }
    pub fn facing(&self) -> Dir {
        Dir::Right
    }
    pub fn bag(&self) -> impl Iterator<Item = (Material, u32)> {
        std::iter::empty()
    }
}

/// The world.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub struct World {
    width: usize,
    height: usize,
    cells: Vec<u8>,
    temps: Vec<i16>,
    blocks: Vec<((i32, i32), Block)>,
    bot: Option<Bot>,
    pub money: i64,
    pub camera: Option<Camera>,
    pub paused: bool,
}

#[allow(missing_docs)]
impl World {
    pub fn flat(_seed: u64, width: usize, height: usize, ground: usize) -> Result<World, Error> {
        let mut cells = vec![Material::Air as u8; width * height];
        cells[ground * width..].fill(Material::Stone as u8);
        let temps = vec![20 * DEGREE; width * height];
        Ok(World {
            width,
            height,
            cells,
            temps,
            blocks: Vec::new(),
            bot: None,
            money: 0,
            camera: None,
            paused: false,
        })
    }
    pub fn width(&self) -> usize {
        self.width
    }
    pub fn height(&self) -> usize {
        self.height
    }
    pub fn stride(&self) -> usize {
        self.width
    }
    pub fn cells(&self) -> &[u8] {
        &self.cells
    }
    pub fn temps(&self) -> &[i16] {
        &self.temps
    }
    pub fn blocks(&self) -> impl Iterator<Item = ((i32, i32), Block)> {
        self.blocks.iter().copied()
    }
    pub fn bot(&self) -> Option<&Bot> {
        self.bot.as_ref()
    }
    pub fn tick(&mut self) {}
    pub fn move_bot(&mut self, x: i32, y: i32) -> Result<(), Error> {
        self.bot = Some(Bot { at: (x, y), tool: Tool::Vacuum });
        Ok(())
    }
    pub fn area(&self, x0: i32, y0: i32, x1: i32, y1: i32) -> Result<Area, Error> {
        Ok(Area([x0, y0, x1, y1].map(|v| v as usize)))
    }
    pub fn fill(&mut self, Area([x0, y0, x1, y1]): Area, material: Material) {
        (y0..=y1).for_each(|y| self.cells[y * self.width..][x0..=x1].fill(material as u8));
    }
    pub fn set_temp(&mut self, Area([x0, y0, x1, y1]): Area, celsius: i32) -> Result<(), Error> {
        (y0..=y1).for_each(|y| self.temps[y * self.width..][x0..=x1].fill(celsius as i16 * DEGREE));
        Ok(())
    }
    pub fn place_free(&mut self, bx: i32, by: i32, block: Block) -> Result<(), Error> {
        self.fill(self.area(bx * 4, by * 4, bx * 4 + 3, by * 4 + 3)?, Material::Block);
        self.blocks.push(((bx, by), block));
        Ok(())
    }
}

/// A rectangle of cells that lies inside the world.
#[derive(Clone, Copy, Debug)]
pub struct Area([usize; 4]);
