//! The host that the cases run on: a water tank that leaks a litre a tick.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tickwright_core::{
    Api, Cache, Diagnostic, Entity, Handle, Image, Input, Point, Result, Setup, Simulation, State,
    View,
};

#[derive(Default, Serialize, Deserialize)]
pub struct Tank {
    seed: u64,
    litres: u32,
    pumped: u32,
    valve: Point,
    ducks: BTreeMap<u64, String>,
    ducks_made: u64,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Options {
    litres: u32,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Speed {
    Slow,
    Fast,
}

#[derive(Deserialize)]
struct Pour {
    speed: Speed,
}

struct Duck;

impl Entity for Duck {
    const KIND: &'static str = "duck";
}

impl Simulation for Tank {
    type Options = Options;

    fn new(setup: &Setup, options: Options) -> Result<Self> {
        Ok(Self { seed: setup.seed, litres: options.litres, ..Self::default() })
    }

    fn tick(&mut self) {
        self.litres = self.litres.saturating_sub(1);
    }

    fn step(&self) -> Duration {
        Duration::from_millis(20)
    }

    fn register(api: &mut Api<Self>) {
        api.constant("CAPACITY", "What fits.", 1000);
        api.function("litres()", "The water.", |tank: &Tank| tank.litres);
        api.function(
            "fill(amount, options?)",
            "Adds water.",
            |tank: &mut Tank, amount: u32, pour: Option<Pour>| {
                let amount = if matches!(pour, Some(Pour { speed: Speed::Fast })) {
                    amount * 2
                } else {
                    amount
                };
                if tank.litres + amount > 1000 {
                    return Err(Diagnostic::new("the tank would overflow").blame("amount"));
                }
                tank.litres += amount;
                Ok(tank.litres)
            },
        );
        api.function("third()", "An f32.", |_: &Tank| 0.3_f32);
        api.function("burst()", "Panics.", |_: &mut Tank| -> () { panic!("the tank burst") });
        api.function("add_duck(name)", "Adds a duck.", |tank: &mut Tank, name: String| {
            tank.ducks_made += 1;
            tank.ducks.insert(tank.ducks_made, name);
            Handle::<Duck>::new(tank.ducks_made)
        });
        api.function(
            "remove_duck(duck)",
            "Takes it out.",
            |tank: &mut Tank, duck: Handle<Duck>| tank.ducks.remove(&duck.id()),
        );
        api.entity("A rubber duck.", |tank, duck: Handle<Duck>| {
            tank.ducks.contains_key(&duck.id())
        });
        api.property("tank.litres", "The water.", |tank| tank.litres)
            .setter(|tank, litres: u32| tank.litres = litres);
        api.property("tank.valve", "Where it is.", |tank| tank.valve)
            .setter(|tank, at: Point| tank.valve = at);
        api.property("tank.seed", "Its seed.", |tank| tank.seed);
        api.property("tank.pumped", "Presses of the pump.", |tank| tank.pumped);
        api.property("tank.stock", "What it holds.", |tank| {
            BTreeMap::from([("ducks", tank.ducks.len())])
        });
        api.button("pump", "Adds three litres a tick.");
        api.axis("slide", "Moves the valve.");
        api.pointer("Sets the valve's height.");
        api.shot_option("dark", "Draws no water.", false);
    }

    fn state<'a>(&'a self, state: &mut State<'a>) {
        state.value("litres", &self.litres);
        state.value("valve", &self.valve);
    }

    /// One colour: red is the animation frame, and blue the water.
    fn draw(&self, view: &View, _: &mut Cache) -> Result<Image> {
        let water = if view.option("dark")? { 0 } else { self.litres as u8 };
        let pixels = [view.frame as u8, 0, water, 255].repeat((view.width * view.height) as usize);
        Ok(Image::new(view.width, view.height, pixels)?)
    }

    fn input(&mut self, input: &Input) -> Result<()> {
        self.litres += 3 * u32::from(input.held("pump"));
        self.pumped += u32::from(input.pressed("pump"));
        self.valve.x += input.axis("slide");
        self.valve.y = input.pointer().map_or(self.valve.y, |at| at.y);
        Ok(())
    }

    fn player(&self) -> Option<Point> {
        Some(self.valve)
    }

    fn snapshot(&self) -> Result<Vec<u8>> {
        Ok(serde_json::to_vec(self)?)
    }

    fn restore(_: &Setup, snapshot: &[u8]) -> Result<Self> {
        Ok(serde_json::from_slice(snapshot)?)
    }
}
