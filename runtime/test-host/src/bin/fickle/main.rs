//! A host whose worlds can be told to go wrong, for the tests of `verify` and `explore`.
//!
//! `new_world({fault = "clock", at = 37})` has that fault strike in tick 37.

mod faults;
mod lock;

use std::process::ExitCode;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tickwright::{Api, Cache, Grid, Image, Result, Setup, Simulation, State, Value, View};

use self::faults::Fault;

const WIDTH: usize = 16;
const HEIGHT: usize = 8;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Options {
    fault: Option<Fault>,
    at: u64,
}

#[derive(Default, Serialize, Deserialize)]
struct World {
    options: Options,
    ticks: u64,
    cells: Vec<u32>,
    queue: Vec<u32>,
    score: u64,
    lock: lock::Lock,
    /// Whatever a script gave, as text that shows its types.
    notes: Vec<String>,
    /// In the state, and not in snapshots.
    #[serde(skip)]
    streak: u64,
    /// In neither.
    #[serde(skip)]
    fuse: bool,
    #[serde(skip)]
    setup: Setup,
    #[serde(skip)]
    threads_used: usize,
}

impl Simulation for World {
    type Options = Options;

    fn new(setup: &Setup, options: Options) -> Result<Self> {
        let cells = (0..WIDTH * HEIGHT).map(|cell| (cell / WIDTH) as u32).collect();
        let mut world = Self { options, cells, setup: setup.clone(), ..Self::default() };
        world.strike();
        Ok(world)
    }

    fn tick(&mut self) {
        self.ticks += 1;
        self.cells[faults::GLITCHING_CELL] = 3;
        self.score += 1 + u64::from(std::mem::take(&mut self.fuse));
        self.strike();
    }

    fn step(&self) -> Duration {
        Duration::from_millis(20)
    }

    fn register(api: &mut Api<Self>) {
        api.name("fickle");
        api.variant(faults::VARIANT, "Takes a short cut.");
        api.function("add(points)", "Scores.", |world: &mut World, points: u64| {
            world.score += points;
        });
        api.function("note(value)", "Keeps any data.", |world: &mut World, value: Value| {
            world.notes.push(format!("{value:?}"));
        });
        api.property("world.score", "The points.", |world| world.score);
        faults::register(api);
        lock::register(api);
    }

    fn state<'a>(&'a self, state: &mut State<'a>) {
        state.grid("cells", || Grid::new(WIDTH, HEIGHT, &self.cells[..]));
        state.value("queue", &self.queue);
        state.value("score", &self.score);
        state.value("streak", &self.streak);
        state.value("lock", &self.lock);
        state.value("notes", &self.notes);
    }

    /// A bar as long as the score.
    fn draw(&self, view: &View, _: &mut Cache) -> Result<Image> {
        let length = self.score % u64::from(view.width);
        let pixel = |x| if u64::from(x) < length { [60, 160, 90, 255] } else { [20, 20, 30, 255] };
        let row: Vec<u8> = (0..view.width).flat_map(pixel).collect();
        Ok(Image::new(view.width, view.height, row.repeat(view.height as usize))?)
    }

    fn snapshot(&self) -> Result<Vec<u8>> {
        Ok(serde_json::to_vec(self)?)
    }

    fn restore(setup: &Setup, snapshot: &[u8]) -> Result<Self> {
        Ok(Self { setup: setup.clone(), ..serde_json::from_slice(snapshot)? })
    }

    fn threads_used(&self) -> usize {
        self.threads_used.max(1)
    }
}

fn main() -> ExitCode {
    tickwright::main::<World>()
}
