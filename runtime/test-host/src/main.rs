//! A host with planted faults, for Tickwright's own tests. Its world is one number.

mod faults;

use std::process::ExitCode;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tickwright::{Api, Cache, Image, Input, Result, Setup, Simulation, State, View};

struct World {
    setup: Setup,
    /// Rises by one each tick.
    level: u32,
    /// What the next tick does wrong.
    fault: Option<faults::Fault>,
}

#[derive(Clone, Copy, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
enum Tint {
    Blue,
    Green,
}

impl Simulation for World {
    type Options = ();

    fn new(setup: &Setup, (): ()) -> Result<Self> {
        Ok(Self { setup: setup.clone(), level: 0, fault: None })
    }

    fn tick(&mut self) {
        if let Some(fault) = self.fault.take() {
            fault.commit();
        }
        self.level += 1;
    }

    fn step(&self) -> Duration {
        Duration::from_millis(20)
    }

    fn register(api: &mut Api<Self>) {
        api.function("level()", "The ticks so far.", |world: &World| world.level);
        api.function("lift(by)", "Raises the level.", |world: &mut World, by: u32| {
            world.level += by
        });
        api.function("seed()", "The world's seed.", |world: &World| world.setup.seed);
        api.function("threads()", "The threads it may use.", |world: &World| world.setup.threads);
        api.shot_option("tint", "The colour of the fill.", Tint::Blue);
        api.shot_option("sky", "Paint what is above the fill.", true);
        api.shot_option("ticks", "Rows to add to the fill.", 0_u32);
        if std::env::var_os("TEST_HOST_INPUT").is_some() {
            api.button("wave", "Changes nothing.");
        }
        faults::register(api);
    }

    fn state<'a>(&'a self, state: &mut State<'a>) {
        state.value("level", &self.level);
    }

    fn input(&mut self, _: &Input) -> Result<()> {
        Ok(())
    }

    /// Fills one row from the bottom for each level.
    fn draw(&self, view: &View, _: &mut Cache) -> Result<Image> {
        let fill = match view.option("tint")? {
            Tint::Blue => [30, 90, 200, 255],
            Tint::Green => [30, 200, 90, 255],
        };
        let sky = if view.option("sky")? { [230, 235, 245, 255] } else { [0; 4] };
        let top = view.height.saturating_sub(self.level + view.option::<u32>("ticks")?);
        let rows =
            (0..view.height).map(|y| if y < top { sky } else { fill }.repeat(view.width as usize));
        Ok(Image::new(view.width, view.height, rows.collect::<Vec<_>>().concat())?)
    }
}

fn main() -> ExitCode {
    if std::env::var_os("TEST_HOST_BANNER").is_some() {
        println!("a banner before all else");
    }
    tickwright::main::<World>()
}
