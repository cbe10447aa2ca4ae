//! The one trait that a host implements.

use std::any::Any;
use std::time::Duration;

use serde::de::DeserializeOwned;

use crate::{Adapter, Api, Cache, Gpu, Image, Input, Point, Result, State, Unsupported, View};

/// What a world is made with, apart from the host's own options.
#[derive(Clone, Debug, PartialEq)]
pub struct Setup {
    /// The only source of randomness that the world should have.
    pub seed: u64,
    /// How many threads the world may use. It must not change any outcome.
    pub threads: usize,
    /// The [variant](Api::variant) to run under, when determinism is being verified.
    pub variant: Option<String>,
}

impl Default for Setup {
    fn default() -> Self {
        Self { seed: 0, threads: 1, variant: None }
    }
}

/// A world that scripts can build, step, check and photograph.
///
/// Five methods are required. Each of the others unlocks a group of script functions; a script
/// that uses one which the host lacks is told which method to add. The type need not be `Clone`,
/// `Send` or `Serialize`.
///
/// ```
/// use std::time::Duration;
/// # use tickwright_core as tickwright;
/// use tickwright::{Api, Result, Setup, Simulation, State};
///
/// struct Tank {
///     litres: u32,
/// }
///
/// impl Simulation for Tank {
///     type Options = ();
///
///     fn new(_: &Setup, _: ()) -> Result<Self> {
///         Ok(Tank { litres: 0 })
///     }
///     fn tick(&mut self) {
///         self.litres = self.litres.saturating_sub(1);
///     }
///     fn step(&self) -> Duration {
///         Duration::from_millis(20)
///     }
///     fn register(api: &mut Api<Self>) {
///         api.function("fill(litres)", "Adds water.", |tank: &mut Tank, litres: u32| {
///             tank.litres += litres;
///         });
///     }
///     fn state<'a>(&'a self, state: &mut State<'a>) {
///         state.value("litres", &self.litres);
///     }
/// }
/// ```
pub trait Simulation: Any {
    /// What `new_world` takes besides `seed`: a serde struct, or `()` for nothing. The default
    /// world is made from an empty table, so every field needs a default.
    type Options: DeserializeOwned
    where
        Self: Sized;

    /// Makes a world. An error is shown at the script line that needed the world.
    fn new(setup: &Setup, options: Self::Options) -> Result<Self>
    where
        Self: Sized;

    /// Advances the world by one fixed step.
    fn tick(&mut self);

    /// The simulated time that one tick stands for.
    fn step(&self) -> Duration;

    /// Declares the functions, constants and properties that scripts see.
    fn register(api: &mut Api<Self>)
    where
        Self: Sized;

    /// Shows everything that decides the world's future, as named fields. `state_hash`, the
    /// default `dump` and state differences all come from these.
    fn state<'a>(&'a self, state: &mut State<'a>);

    /// Draws the world at the view's size, for `shot`, failure pictures and recordings.
    /// Whatever is costly to set up, such as a GPU device, belongs in the `cache`.
    fn draw(&self, view: &View, cache: &mut Cache) -> Result<Image> {
        let _ = (view, cache);
        Err(Unsupported::DRAW.into())
    }

    /// Takes the player's input. If the host declares any, this is called before every tick.
    fn input(&mut self, input: &Input) -> Result<()> {
        let _ = input;
        Err(Unsupported::INPUT.into())
    }

    /// Everything that [`restore`](Self::restore) needs to go on exactly as this world would.
    /// These bytes end up in users' saved worlds, so give them a version.
    fn snapshot(&self) -> Result<Vec<u8>> {
        Err(Unsupported::SNAPSHOT.into())
    }

    /// Makes a world from a [`snapshot`](Self::snapshot).
    fn restore(setup: &Setup, snapshot: &[u8]) -> Result<Self>
    where
        Self: Sized,
    {
        let _ = (setup, snapshot);
        Err(Unsupported::SNAPSHOT.into())
    }

    /// The top left and bottom right corners, as they are drawn, of the part of the world that is
    /// worth looking at. With it, the REPL's pictures pan and zoom in world units.
    fn extent(&self) -> Option<[Point; 2]> {
        None
    }

    /// Where the player is, in world units. Recordings follow it and measure its speed.
    fn player(&self) -> Option<Point> {
        None
    }

    /// One [`tick`](Self::tick) that calls `enter` at the start of each of the
    /// [phases](Api::phases), so that they can be timed.
    fn tick_in_phases(&mut self, enter: &mut dyn FnMut(&'static str)) {
        let _ = enter;
        self.tick();
    }

    /// Named measures of how busy the world is, shown beside its timings.
    fn gauges(&self) -> Vec<(&'static str, f64)> {
        Vec::new()
    }

    /// The most threads that have worked on one tick of this world. It tells a proof across
    /// thread counts from a run in which the threads never started.
    fn threads_used(&self) -> usize {
        1
    }

    /// What this choice draws with, to be shown beside the times of frames.
    fn adapter(gpu: Gpu) -> Option<Adapter>
    where
        Self: Sized,
    {
        let _ = gpu;
        None
    }

    /// Describes the graphics adapters, and which one this choice would use.
    fn caps(gpu: Gpu) -> Result<String>
    where
        Self: Sized,
    {
        let _ = gpu;
        Ok("This host lists no graphics adapters.".to_owned())
    }
}
