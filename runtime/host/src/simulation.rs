//! The sand world as a [`Simulation`].

use std::time::Duration;

use serde::Deserialize;
use tickwright::{
    Adapter, Api, Cache, Gpu, Grid, Image, Input, Point, Result, Setup, Simulation, State, View,
};
use tickwright_sand::{Controls, PHASES, World};

use crate::api::{self, explain};
use crate::{caps, controls, draw, perf, variants};

/// A sand world, and the player's input for its next tick.
pub struct Sand {
    pub(crate) world: World,
    controls: Controls,
}

/// What `new_world` takes besides `seed`.
#[derive(Deserialize)]
pub struct Options {
    width: Option<usize>,
    height: Option<usize>,
    ground: Option<usize>,
}

impl Sand {
    /// Runs a world in the way that the command line asked for.
    pub(crate) fn around(mut world: World, setup: &Setup) -> Sand {
        world.tuning = variants::tuning(setup);
        Sand { world, controls: Controls::default() }
    }
}

impl Simulation for Sand {
    type Options = Options;

    fn new(setup: &Setup, options: Options) -> Result<Self> {
        let (width, height) = (options.width.unwrap_or(240), options.height.unwrap_or(160));
        let ground = options.ground.unwrap_or(height.saturating_mul(5) / 8);
        Ok(Sand::around(World::flat(setup.seed, width, height, ground)?, setup))
    }

    fn tick(&mut self) {
        self.tick_in_phases(&mut |_| ());
    }

    fn step(&self) -> Duration {
        Duration::from_millis(16)
    }

    fn register(api: &mut Api<Self>) {
        api.name("sand");
        api.phases(&PHASES);
        perf::register(api);
        api::register(api);
        controls::register(api);
        draw::register(api);
        variants::register(api);
        for (file_name, source) in tickwright_stdlib::SAND {
            api.module(file_name, source);
        }
        api.starter("suites/t_first.lua", include_str!("../starter/t_first.lua"));
        api.starter("suites/t_first.rhai", include_str!("../starter/t_first.rhai"));
        api.starter("scenes/basin.lua", include_str!("../starter/basin.lua"));
        api.starter("scenes/basin.rhai", include_str!("../starter/basin.rhai"));
    }

    // Which chunks are asleep is left out, since it decides nothing.
    fn state<'a>(&'a self, state: &mut State<'a>) {
        let world = &self.world;
        let (width, height, stride) = (world.width(), world.height(), world.stride());
        let revision = world.revision();
        state.revised_grid("material", revision, || Grid::new(width, height, world.materials()));
        state.revised_grid("temp", revision, || {
            Grid::new(width, height, world.temps()).stride(stride)
        });
        state.revised_grid("falling", revision, || {
            Grid::new(width.div_ceil(8), height, world.falling())
        });
        state.grid("blocks", || table(world.block_table()));
        state.grid("history", || table(world.history_table()));
        state.value("bot", world.player());
        state.value("money", &world.money);
        state.value("paused", &world.paused);
        state.value("camera", &world.camera);
        state.value("clock", world.clock());
    }

    fn draw(&self, view: &View, cache: &mut Cache) -> Result<Image> {
        draw::draw(&self.world, view, cache)
    }

    fn adapter(gpu: Gpu) -> Option<Adapter> {
        perf::adapter(gpu)
    }

    fn caps(gpu: Gpu) -> Result<String> {
        Ok(caps::caps(gpu))
    }

    fn input(&mut self, input: &Input) -> Result<()> {
        self.controls = controls::read(input);
        Ok(())
    }

    fn snapshot(&self) -> Result<Vec<u8>> {
        Ok(self.world.snapshot())
    }

    fn restore(setup: &Setup, snapshot: &[u8]) -> Result<Self> {
        Ok(Sand::around(World::restore(snapshot).map_err(explain)?, setup))
    }

    fn extent(&self) -> Option<[Point; 2]> {
        let (width, height) = (self.world.width() as f64, self.world.height() as f64);
        Some([Point::default(), Point { x: width, y: height }])
    }

    fn player(&self) -> Option<Point> {
        let (x, y) = self.world.player().position();
        let in_cells = |fine| f64::from(fine) / f64::from(Controls::FULL);
        Some(Point { x: in_cells(x), y: in_cells(y) })
    }

    fn tick_in_phases(&mut self, enter: &mut dyn FnMut(&'static str)) {
        self.world.play(std::mem::take(&mut self.controls), enter);
    }

    fn gauges(&self) -> Vec<(&'static str, f64)> {
        vec![("awake chunks", self.world.awake_chunks() as f64)]
    }

    fn threads_used(&self) -> usize {
        self.world.threads_used()
    }
}

/// A grid is far quicker to hash than a list of structs.
fn table<const COLUMNS: usize>(rows: Vec<[i32; COLUMNS]>) -> Grid<'static> {
    Grid::new(COLUMNS, rows.len(), rows.into_flattened())
}
