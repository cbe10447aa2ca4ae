//! What to draw, and why it could not be drawn.

use std::fmt;

/// How cells are enlarged.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Look {
    /// Each cell is a crisp square.
    #[default]
    Pixel,
    /// Outlines are rounded and colours blend.
    Smooth,
}

/// What to draw with. All give the same bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Device {
    /// Hardware if there is some, else [`Cpu`](Self::Cpu).
    #[default]
    Auto,
    /// A hardware adapter, or an error.
    Real,
    /// A software adapter, or an error.
    Soft,
    /// The shader translated to Rust, which needs no driver.
    Cpu,
}

/// One picture of a world.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shot {
    /// In pixels, from 1 to [`MAX_SIDE`](Self::MAX_SIDE).
    pub width: u32,
    /// Likewise.
    pub height: u32,
    /// Pixels a cell: a whole number up to [`MAX_ZOOM`](Self::MAX_ZOOM), or a fraction below 1.
    /// Without it the whole world fits, unless there is a camera.
    pub zoom: Option<f64>,
    /// The place at the picture's centre, in cells. Without it, the world's own camera if it has
    /// one, else the world's centre.
    pub camera: Option<(f64, f64)>,
    /// The animation clock, in frames.
    pub clock: u64,
    /// How cells are enlarged.
    pub look: Look,
    /// Whether rock casts shade and lamps give light.
    pub light: bool,
    /// Whether money, tool and bag are shown.
    pub hud: bool,
    /// Whether colours show temperature instead of material.
    pub thermal: bool,
    /// How many threads the CPU may use.
    pub threads: usize,
}

impl Shot {
    /// The longest side of a picture, which is the longest that every adapter allows a texture.
    pub const MAX_SIDE: u32 = 8192;

    /// The most pixels a cell.
    pub const MAX_ZOOM: u32 = 16;

    /// The whole world, lit, in the pixel look.
    pub fn new(width: u32, height: u32) -> Self {
        Self {
            width,
            height,
            zoom: None,
            camera: None,
            clock: 0,
            look: Look::Pixel,
            light: true,
            hud: false,
            thermal: false,
            threads: 1,
        }
    }
}

/// Why there is no picture.
#[derive(Clone, Debug, PartialEq)]
pub enum Error {
    /// The picture is empty or too large.
    Size(u32, u32),
    /// The zoom is neither whole and in range nor a fraction below 1.
    Zoom(f64),
    /// There is no adapter of the kind that was asked for.
    NoAdapter(Device),
    /// The adapter failed, and failed again when started afresh.
    Adapter(String),
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Size(width, height) => write!(
                out,
                "a picture cannot be {width}x{height}: the limit is 1 to {} pixels a side",
                Shot::MAX_SIDE
            ),
            Self::Zoom(zoom) => write!(
                out,
                "`zoom` must be a whole number from 1 to {}, or between 0 and 1 to zoom out, \
                 not {zoom}",
                Shot::MAX_ZOOM
            ),
            Self::NoAdapter(Device::Soft) => write!(out, "no software graphics adapter was found"),
            Self::NoAdapter(_) => write!(out, "no hardware graphics adapter was found"),
            Self::Adapter(cause) => write!(out, "the graphics adapter failed: {cause}"),
        }
    }
}

impl std::error::Error for Error {}
