//! What a host is asked to draw.

use std::any::Any;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::str::FromStr;
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::{Diagnostic, Result, Value};

/// A place in world units. Scripts write it `{x = 1, y = 2}`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Point {
    /// Across.
    pub x: f64,
    /// Up or down, as the host has it.
    pub y: f64,
}

/// What to draw with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Gpu {
    /// Hardware if there is some, else the CPU.
    #[default]
    Auto,
    /// A hardware adapter, or an error.
    Real,
    /// A software adapter, or an error.
    Soft,
    /// No driver at all.
    Cpu,
}

impl FromStr for Gpu {
    type Err = Diagnostic;

    fn from_str(name: &str) -> Result<Self, Diagnostic> {
        Value::from(name).parse()
    }
}

/// What does the drawing, as a profile names it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Adapter {
    /// Its name.
    pub name: String,
    /// Whether it runs on the CPU, so that its times say little about graphics hardware.
    pub software: bool,
}

impl Adapter {
    /// Drawing code that uses no graphics driver.
    pub fn cpu() -> Self {
        Self { name: "CPU".to_owned(), software: true }
    }
}

/// One picture to draw.
///
/// ```
/// # use tickwright_core as tickwright;
/// use tickwright::{Image, Result, View};
///
/// fn draw_beacon(view: &View) -> Result<Image> {
///     let red = if view.frame % 60 < 30 { 255 } else { 0 };
///     let pixels = view.width as usize * view.height as usize;
///     Ok(Image::new(view.width, view.height, [red, 0, 0, 255].repeat(pixels))?)
/// }
/// assert_eq!(draw_beacon(&View::new(4, 3))?.pixel(0, 0), Some([255, 0, 0, 255]));
/// # Ok::<(), tickwright::Error>(())
/// ```
#[derive(Clone)]
pub struct View {
    /// The picture's width in pixels, within the limit.
    pub width: u32,
    /// Its height.
    pub height: u32,
    /// Pixels per world unit, finite and above zero. Without it, fit the whole world.
    pub zoom: Option<f64>,
    /// The place at the picture's centre, finite. Without it, the host chooses.
    pub camera: Option<Point>,
    /// The animation clock in frames: the tick count, or the frame that `freeze` pins.
    pub frame: u64,
    /// The animation clock as time: `frame` times the step.
    pub time: Duration,
    /// What the user asked to draw with.
    pub gpu: Gpu,
    /// How many threads drawing may use.
    pub threads: usize,
    /// Every [shot option](crate::Api::shot_option) of the host, given or default.
    pub options: BTreeMap<&'static str, Value>,
    /// Listens to [`stage`](Self::stage) while frames are being timed.
    pub on_stage: Option<Rc<dyn Fn(&'static str)>>,
}

impl View {
    /// A view of the whole world at frame 0, with no host options.
    pub fn new(width: u32, height: u32) -> Self {
        Self {
            width,
            height,
            zoom: None,
            camera: None,
            frame: 0,
            time: Duration::ZERO,
            gpu: Gpu::Auto,
            threads: 1,
            options: BTreeMap::new(),
            on_stage: None,
        }
    }

    /// The value of one of the host's shot options.
    pub fn option<T: DeserializeOwned>(&self, name: &str) -> Result<T, Diagnostic> {
        let unknown = || Diagnostic::unknown("shot option", name, self.options.keys());
        self.options.get(name).ok_or_else(unknown)?.parse()
    }

    /// Says that a stage of drawing starts now, such as `"upload"`, so that it can be timed.
    pub fn stage(&self, name: &'static str) {
        if let Some(listener) = &self.on_stage {
            listener(name);
        }
    }
}

/// Drawing resources that outlive worlds and suites: one value of each type, made on first use.
/// What it holds must never show in a picture of another world.
///
/// ```
/// # use tickwright_core as tickwright;
/// let mut cache = tickwright::Cache::default();
/// cache.get_or_make(|| Ok(Vec::<u8>::new()))?.push(1);
/// assert_eq!(cache.get_or_make(|| Ok(Vec::<u8>::new()))?, &[1]);
/// # Ok::<(), tickwright_core::Error>(())
/// ```
#[derive(Default)]
pub struct Cache(Vec<Box<dyn Any>>);

impl Cache {
    /// The value of this type, made now if there is none.
    pub fn get_or_make<T: Any>(&mut self, make: impl FnOnce() -> Result<T>) -> Result<&mut T> {
        if !self.0.iter().any(|entry| entry.is::<T>()) {
            self.0.push(Box::new(make()?));
        }
        Ok(self.0.iter_mut().find_map(|entry| entry.downcast_mut()).expect("it was just added"))
    }
}
