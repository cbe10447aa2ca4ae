//! A whole host: a lander that falls, and an engine that scripts can light.

use std::time::Duration;
use tickwright::{Api, Result, Setup, Simulation, State};

/// A craft above the Moon, in metres and seconds.
pub struct Lander {
    height: f32,
    speed: f32,
    thrust: f32,
}

impl Simulation for Lander {
    type Options = ();

    fn new(_: &Setup, _: ()) -> Result<Self> {
        Ok(Lander { height: 100.0, speed: 0.0, thrust: 0.0 })
    }

    fn tick(&mut self) {
        self.speed += (self.thrust - 1.6) * self.step().as_secs_f32();
        self.height = (self.height + self.speed * self.step().as_secs_f32()).max(0.0);
    }

    fn step(&self) -> Duration {
        Duration::from_millis(20)
    }

    fn register(api: &mut Api<Self>) {
        api.constant("HOVER", "The thrust that cancels gravity.", 1.6);
        api.property("lander.height", "Metres above the ground.", |lander| lander.height);
        api.property("lander.speed", "Metres a second, upwards.", |lander| lander.speed);
        api.function("burn(thrust)", "Sets the engine.", |lander: &mut Self, thrust: f32| {
            lander.thrust = thrust;
        });
    }

    fn state<'a>(&'a self, state: &mut State<'a>) {
        state.value("flight", &[self.height, self.speed, self.thrust]);
    }
}

fn main() -> std::process::ExitCode {
    tickwright::main::<Lander>()
}
