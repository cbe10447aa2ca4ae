//! The world as a [`Simulation`].

use std::collections::BTreeMap;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tickwright::{
    Adapter, Api, Cache, Diagnostic, Gpu, Image, Input, Point, Result, Setup, Simulation, State,
    View,
};

use crate::body::{Colour, Shape};
use crate::player::Controls;
use crate::world::{World, Xy};
use crate::{api, draw};

/// The engine's own structures are in a snapshot, so this changes with the engine's version.
const SNAPSHOT_VERSION: u8 = 1;
const NO_SCRATCH: &str = "no_scratch";

/// The options of `new_world`.
#[derive(Deserialize)]
#[serde(default)]
pub struct Options {
    gravity: Xy,
    floor: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self { gravity: Xy { x: 0.0, y: -9.81 }, floor: true }
    }
}

/// What changes of a body as it moves.
#[derive(Serialize)]
struct Motion {
    position: Xy,
    /// The cosine and sine of its angle.
    rotation: [f32; 2],
    velocity: Xy,
    spin: f32,
    asleep: bool,
}

/// What does not.
#[derive(Serialize)]
struct Build {
    shape: Shape,
    colour: Colour,
    fixed: bool,
    bullet: bool,
    sleeps: bool,
    density: f32,
    friction: f32,
    bounce: f32,
}

impl Simulation for World {
    type Options = Options;

    fn new(setup: &Setup, options: Options) -> Result<Self> {
        let mut world = Self::empty(setup.seed, api::gravity(options.gravity)?);
        if options.floor {
            world.lay_floor();
        }
        Ok(world.under(setup))
    }

    fn tick(&mut self) {
        self.tick_in_phases(&mut |_| {});
    }

    fn step(&self) -> Duration {
        Duration::from_nanos(1_000_000_000_u64.div_ceil(60))
    }

    fn register(api: &mut Api<Self>) {
        api.name("rapier");
        api.phases(&["player", "physics", "tidy"]);
        api.variant(NO_SCRATCH, "The engine gets new scratch buffers for every tick.");
        api::register(api);
        Controls::register(api);
        draw::register(api);
    }

    fn state<'a>(&'a self, state: &mut State<'a>) {
        state.value("gravity", &Xy::from(self.physics.gravity));
        state.value("ids", &(self.seed as i64, self.last_id));
        state.value("builds", &self.builds());
        state.value("bodies", &self.motions());
        let joints = self.joints.iter().map(|(id, joint)| (id, (joint.bodies, joint.link)));
        state.value("joints", &joints.collect::<BTreeMap<_, _>>());
        // The solver starts from the last tick's impulses, so they shape the next.
        let impulses = self.contacts().map(|(ids, pair)| (ids, pair.total_impulse_magnitude()));
        state.value("contacts", &impulses.collect::<Vec<_>>());
        state.value("player", &self.player);
    }

    fn draw(&self, view: &View, _: &mut Cache) -> Result<Image> {
        draw::draw(self, view)
    }

    fn input(&mut self, input: &Input) -> Result<()> {
        if self.player.is_none() && input.is_active() {
            let error = Diagnostic::new("there is input, but no player to take it");
            return Err(error.help("call `add_player(x, y)` first").into());
        }
        self.controls = Controls::read(input);
        Ok(())
    }

    fn snapshot(&self) -> Result<Vec<u8>> {
        Ok(postcard::to_extend(self, vec![SNAPSHOT_VERSION])?)
    }

    fn restore(setup: &Setup, snapshot: &[u8]) -> Result<Self> {
        match snapshot {
            [SNAPSHOT_VERSION, world @ ..] => Ok(postcard::from_bytes::<Self>(world)?.under(setup)),
            _ => Err("the world was saved by another version of this host".into()),
        }
    }

    fn extent(&self) -> Option<[Point; 2]> {
        Some(draw::extent(self))
    }

    fn player(&self) -> Option<Point> {
        let at = self.rigid(self.player_body()?).translation();
        Some(Point { x: at.x.into(), y: at.y.into() })
    }

    fn adapter(_: Gpu) -> Option<Adapter> {
        Some(Adapter::cpu())
    }

    fn tick_in_phases(&mut self, enter: &mut dyn FnMut(&'static str)) {
        enter("player");
        self.steer();
        enter("physics");
        self.step_physics();
        enter("tidy");
        self.tidy();
    }

    fn gauges(&self) -> Vec<(&'static str, f64)> {
        let (awake, contacts) = (self.awake(), self.contacts().count());
        vec![("awake bodies", awake as f64), ("contacts", contacts as f64)]
    }
}

impl World {
    fn under(self, setup: &Setup) -> Self {
        Self { drops_scratch: setup.variant.as_deref() == Some(NO_SCRATCH), ..self }
    }

    fn motions(&self) -> BTreeMap<u64, Motion> {
        let motions = self.each_body().map(|(handle, _, rigid)| {
            let motion = Motion {
                position: rigid.translation().into(),
                rotation: [rigid.rotation().re, rigid.rotation().im],
                velocity: rigid.linvel().into(),
                spin: rigid.angvel(),
                asleep: rigid.is_sleeping(),
            };
            (handle.id(), motion)
        });
        motions.collect()
    }

    fn builds(&self) -> BTreeMap<u64, Build> {
        let builds = self.each_body().map(|(handle, body, rigid)| {
            let collider = &self.physics.colliders[body.collider];
            let build = Build {
                shape: body.shape,
                colour: body.colour,
                fixed: rigid.is_fixed(),
                bullet: rigid.is_ccd_enabled(),
                sleeps: body.sleeps,
                density: collider.density(),
                friction: collider.friction(),
                bounce: collider.restitution(),
            };
            (handle.id(), build)
        });
        builds.collect()
    }
}
