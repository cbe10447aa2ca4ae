//! Which cell each pixel shows.

use std::ops::Range;

use tickwright_sand::World;

use crate::{Error, Shot};

/// The zoom of a shot that has a camera, unless the whole world fits at a greater one.
const CAMERA_ZOOM: i64 = 4;

/// A scale of so many `pixels` to so many `cells`.
#[derive(Clone, Copy)]
struct Scale {
    pixels: i64,
    cells: i64,
}

impl Scale {
    fn whole(zoom: i64) -> Self {
        Self { pixels: zoom, cells: 1 }
    }

    fn given(zoom: f64) -> Result<Self, Error> {
        const FRACTION: i64 = 1 << 24;
        if zoom > 0.0 && zoom < 1.0 {
            Ok(Self { pixels: (zoom * FRACTION as f64).ceil() as i64, cells: FRACTION })
        } else if zoom.fract() == 0.0 && (1.0..=f64::from(Shot::MAX_ZOOM)).contains(&zoom) {
            Ok(Self::whole(zoom as i64))
        } else {
            Err(Error::Zoom(zoom))
        }
    }

    /// The greatest whole zoom that shows the whole world, or failing that the exact fraction.
    fn fitting(pixels: [i64; 2], cells: [i64; 2], least: i64) -> Self {
        let tighter = usize::from(pixels[1] * cells[0] < pixels[0] * cells[1]);
        match (pixels[tighter] / cells[tighter]).clamp(least, Shot::MAX_ZOOM.into()) {
            0 => Self { pixels: pixels[tighter], cells: cells[tighter] },
            zoom => Self::whole(zoom),
        }
    }
}

/// How one side of the picture lies over the world.
pub struct Axis {
    scale: Scale,
    /// The picture's first pixel, counted from the world's edge.
    origin: i64,
    /// The pixels that show the world.
    pub inside: Range<i32>,
    /// The cells that the grid holds. The first and last are a border for the smooth look.
    pub cells: Vec<i32>,
    /// The world's length.
    pub length: i32,
}

/// What one pixel shows along an axis.
pub struct Sample {
    /// The cell.
    pub cell: i32,
    /// Its place in [`Axis::cells`].
    pub place: i32,
    /// Pixels from the cell's edge.
    pub offset: i32,
}

impl Axis {
    /// The horizontal and vertical axes of a shot.
    pub fn both(world: &World, shot: &Shot) -> Result<[Self; 2], Error> {
        if [shot.width, shot.height].iter().any(|side| !(1..=Shot::MAX_SIDE).contains(side)) {
            return Err(Error::Size(shot.width, shot.height));
        }
        let pixels = [shot.width, shot.height].map(i64::from);
        let cells = [world.width(), world.height()].map(|side| side as i64);
        let camera = shot.camera.or(world.camera.map(|at| (at.x.into(), at.y.into())));
        let scale = match shot.zoom {
            Some(zoom) => Scale::given(zoom)?,
            None => Scale::fitting(pixels, cells, camera.map_or(0, |_| CAMERA_ZOOM)),
        };
        let centre = camera.map_or(cells.map(|side| side as f64 / 2.0), Into::into);
        Ok([0, 1].map(|n| Self::new(scale, centre[n], pixels[n], cells[n])))
    }

    fn new(scale: Scale, centre: f64, pixels: i64, length: i64) -> Self {
        // Further off than this, every camera sees the same: nothing.
        let centre = centre.clamp(-1e9, 1e9);
        let origin =
            (centre * scale.pixels as f64 / scale.cells as f64).floor() as i64 - pixels / 2;
        let mut axis = Self { scale, origin, inside: 0..0, cells: vec![], length: length as i32 };
        let before =
            |cell| (0..pixels as i32).filter(|&p| axis.cell_under(p) < cell).count() as i32;
        axis.inside = before(0)..before(length);

        let zoom = axis.zoom();
        let shown = axis.inside.start - zoom..axis.inside.end + zoom;
        let mut cells: Vec<_> = shown.map(|pixel| axis.cell_under(pixel)).collect();
        cells.dedup();
        axis.cells = cells.into_iter().map(|cell| cell.clamp(0, length - 1) as i32).collect();
        axis
    }

    /// Pixels a cell; 1 when zoomed out.
    pub fn zoom(&self) -> i32 {
        (self.scale.pixels / self.scale.cells).max(1) as i32
    }

    /// Cells a pixel, rounded up.
    pub fn cells_a_pixel(&self) -> i32 {
        ((self.scale.cells - 1) / self.scale.pixels + 1) as i32
    }

    fn cell_under(&self, pixel: i32) -> i64 {
        let centre = 2 * (self.origin + i64::from(pixel)) + 1;
        (centre * self.scale.cells).div_euclid(2 * self.scale.pixels)
    }

    /// What a pixel shows, unless it is beyond the world.
    pub fn sample(&self, pixel: i32) -> Option<Sample> {
        self.inside.contains(&pixel).then(|| {
            let step = |pixel| (self.origin + i64::from(pixel)).div_euclid(self.zoom().into());
            Sample {
                cell: self.cell_under(pixel) as i32,
                place: (1 + step(pixel) - step(self.inside.start)) as i32,
                offset: (self.origin + i64::from(pixel)).rem_euclid(self.zoom().into()) as i32,
            }
        })
    }

    /// The pixel at a place given in 16ths of a cell. Far outside the picture it is only roughly so.
    pub fn pixel_at(&self, sixteenths: i64) -> i32 {
        let pixel = (sixteenths * self.scale.pixels).div_euclid(16 * self.scale.cells);
        (pixel - self.origin).clamp(-1 << 20, 1 << 20) as i32
    }

    /// The cells in view and `margin` more each way, widened to multiples of `step`.
    pub fn window(&self, margin: i32, step: i32) -> Range<i32> {
        let start = (self.cells[0] - margin).max(0) / step * step;
        start..((self.cells[self.cells.len() - 1] + margin) / step * step + step).min(self.length)
    }
}
