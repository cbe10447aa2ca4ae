//! What the bot carries.

use serde::{Deserialize, Serialize};

use crate::grid::{AMBIENT_TEMP, Grid, Pos};
use crate::{Bot, DEGREE, Error, Material, TEMPERATURES};

/// The cells of one material in the bag, and the sum of their temperatures.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct Pocket {
    cells: u32,
    heat: i64,
}

/// A bag is always full: it starts with air, and trades cell for cell with the world. So it
/// neither makes nor loses matter or heat.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Bag([Pocket; 16]);

impl Bag {
    const CAPACITY: u32 = Bot::CAPACITY;
    const HEAT_WHEN_NEW: i64 = Self::CAPACITY as i64 * AMBIENT_TEMP as i64;

    pub fn new() -> Bag {
        let mut bag = Bag([Pocket::default(); 16]);
        bag.add(Material::Air, Self::CAPACITY, AMBIENT_TEMP);
        bag
    }

    /// The cells of a material that it holds, not counting its air.
    pub fn holds(&self, material: Material) -> u32 {
        if material == Material::Air { 0 } else { self.0[material as usize].cells }
    }

    pub fn heat_taken(&self) -> i64 {
        self.0.iter().map(|pocket| pocket.heat).sum::<i64>() - Self::HEAT_WHEN_NEW
    }

    /// Takes in the cell at `at` and leaves a cell of `given` there, if the bag has one.
    pub fn trade(&mut self, grid: &mut Grid, at: Pos, given: Material) {
        let pocket = &mut self.0[given as usize];
        if pocket.cells == 0 {
            return;
        }
        let temp = pocket.heat / i64::from(pocket.cells);
        *pocket = Pocket { cells: pocket.cells - 1, heat: pocket.heat - temp };
        self.add(grid.material(at), 1, grid.temp(at));
        grid.set(at, given, temp as i16);
    }

    /// A bag with these cells in it, each at its material's own temperature.
    pub fn with(contents: impl IntoIterator<Item = (Material, u32)>) -> Result<Bag, Error> {
        let mut bag = Bag([Pocket::default(); 16]);
        let mut room = Self::CAPACITY;
        for (material, cells) in contents {
            if !Bot::can_carry(material) {
                return Err(Error::Uncarried(material.name()));
            }
            room = room.checked_sub(cells).ok_or(Error::BagOverfull)?;
            bag.add(material, cells, material.fresh_temp());
        }
        bag.add(Material::Air, room, AMBIENT_TEMP);
        Ok(bag)
    }

    fn add(&mut self, material: Material, cells: u32, temp: i16) {
        let pocket = &mut self.0[material as usize];
        pocket.cells += cells;
        pocket.heat += i64::from(cells) * i64::from(temp);
    }

    /// Whether trading could have led to these contents.
    pub fn is_sound(&self) -> bool {
        let limit =
            |celsius: i16, pocket: &Pocket| i64::from(celsius * DEGREE) * i64::from(pocket.cells);
        let is_temperate = |pocket: &Pocket| {
            (limit(*TEMPERATURES.start(), pocket)..=limit(*TEMPERATURES.end(), pocket))
                .contains(&pocket.heat)
        };
        self.0.iter().map(|pocket| u64::from(pocket.cells)).sum::<u64>() == Self::CAPACITY.into()
            && self.0[Material::Block as usize].cells == 0
            && self.0.iter().all(is_temperate)
    }
}
