//! The world as a whole, and its tick.

use serde::{Deserialize, Serialize};

use crate::chance::Dice;
use crate::factory::Factory;
use crate::grid::Grid;
use crate::level::{self, Leveller};
use crate::sweep::Sweeper;
use crate::{Area, Bot, Controls, Error, Material, Tuning};

/// The parts of a tick, in order.
pub const PHASES: [&str; 4] = ["bot", "machines", "cells", "liquids"];

/// The money that a new world starts with.
const STARTING_MONEY: i64 = 1000;

/// The cell at the centre of a picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Camera {
    pub x: i32,
    pub y: i32,
}

/// Where a world's randomness has got to.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Clock {
    pub seed: u64,
    /// The ticks that were not paused.
    pub ticks: u64,
    pub scatters: u64,
}

/// What a world was like when it was made.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Landscape {
    pub horizon: Vec<i32>,
    pub lakes: Vec<Area>,
}

/// A falling-sand factory world. Cells count from 0, with y down.
pub struct World {
    /// What building is paid from.
    pub money: i64,
    /// Where pictures look; without one they frame the whole world.
    pub camera: Option<Camera>,
    /// Whether ticks leave everything as it is.
    pub paused: bool,
    /// How ticks are computed.
    pub tuning: Tuning,
    pub(crate) grid: Grid,
    pub(crate) factory: Factory,
    pub(crate) bot: Bot,
    pub(crate) clock: Clock,
    pub(crate) landscape: Landscape,
    sweeper: Sweeper,
    leveller: Leveller,
}

impl World {
    /// A world of air above row `ground`, and of stone from it down.
    pub fn flat(seed: u64, width: usize, height: usize, ground: usize) -> Result<World, Error> {
        let mut grid = Grid::new(width, height)?;
        if ground > height {
            let (value, last) = (ground as i64, height as i64);
            return Err(Error::Outside { name: "ground", value, last });
        }
        for row in grid.rows(grid.bounds()).skip(ground) {
            grid.cells[row].fill(Material::Stone as u8);
        }
        let landscape = Landscape { horizon: vec![ground as i32; width], lakes: Vec::new() };
        Ok(World::new(seed, grid, landscape))
    }

    pub(crate) fn new(seed: u64, grid: Grid, landscape: Landscape) -> World {
        World {
            money: STARTING_MONEY,
            camera: None,
            paused: false,
            tuning: Tuning::default(),
            bot: Bot::above(&grid, &landscape.horizon),
            grid,
            factory: Factory::default(),
            clock: Clock { seed, ticks: 0, scatters: 0 },
            landscape,
            sweeper: Sweeper::default(),
            leveller: Leveller::default(),
        }
    }

    /// Advances the world by one step, with the player's hands off the controls.
    pub fn tick(&mut self) {
        self.play(Controls::default(), &mut |_| ());
    }

    /// Advances the world by one step, calling `enter` as each of the [`PHASES`] that has work
    /// to do begins.
    pub fn play(&mut self, controls: Controls, enter: &mut dyn FnMut(&'static str)) {
        let [bot, machines, cells, liquids] = PHASES;
        enter(bot);
        self.obey(controls);
        if self.paused {
            return;
        }
        if !self.factory.is_empty() {
            enter(machines);
            self.factory.run(&mut self.grid, self.clock.ticks);
        }
        if self.grid.sleep.is_stirring() || !self.tuning.sleep {
            enter(cells);
            let dice = Dice::roll(self.clock.seed, self.clock.ticks);
            self.sweeper.sweep(&mut self.grid, dice, &self.tuning);
            self.leveller.notice(&self.grid, &self.sweeper.findings);
            if level::is_due(self.clock.ticks) {
                enter(liquids);
                self.leveller.level(&mut self.grid, dice, &self.tuning);
            }
            self.grid.sleep.end_tick();
        }
        self.clock.ticks = self.clock.ticks.wrapping_add(1);
    }

    /// Has the next tick visit every cell. This changes no outcome.
    pub fn wake_all(&mut self) {
        self.grid.sleep.wake(self.grid.bounds());
    }

    /// The chunks of 64×16 cells that the next tick will visit.
    pub fn awake_chunks(&self) -> usize {
        self.grid.sleep.awake()
    }

    /// The most threads that have worked on one tick.
    pub fn threads_used(&self) -> usize {
        self.sweeper.threads_used.max(1)
    }

    /// Cells across.
    pub fn width(&self) -> usize {
        self.grid.width
    }

    /// Cells down.
    pub fn height(&self) -> usize {
        self.grid.height
    }

    /// The distance from one row to the next in [`cells`](Self::cells) and [`temps`](Self::temps).
    pub fn stride(&self) -> usize {
        self.grid.stride
    }

    /// Each cell's byte, at `y * stride + x`, from which [`Material::from_cell`] reads its material.
    pub fn cells(&self) -> &[u8] {
        &self.grid.cells[self.grid.index((0, 0))..][..self.height() * self.stride()]
    }

    /// Each cell's temperature in steps of a [`DEGREE`](crate::DEGREE), at `y * stride + x`.
    pub fn temps(&self) -> &[i16] {
        &self.grid.temps[self.grid.index((0, 0))..][..self.height() * self.stride()]
    }

    /// For each column, the row at which the ground began when the world was made.
    pub fn horizon(&self) -> &[i32] {
        &self.landscape.horizon
    }

    /// The bounds of each lake's water, as it was generated.
    pub fn lakes(&self) -> &[Area] {
        &self.landscape.lakes
    }

    /// The seed, and how far its randomness has been used: for hashing and comparing states.
    pub fn clock(&self) -> &impl Serialize {
        &self.clock
    }
}
