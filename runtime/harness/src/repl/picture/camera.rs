//! Panning and zooming on any host.

use tickwright_core::{Image, Point, View};
use tickwright_pixels::film::shrink;
use tickwright_script::{Outcome, Session};

const ZOOMS: std::ops::RangeInclusive<f64> = 0.25..=64.0;
/// A picture this small is drawn larger and averaged, or thin things would vanish from it.
const SMALL: u32 = 400;
/// The longest side that is drawn in order to be cropped.
const LARGEST_CROPPED: f64 = 3000.0;

#[derive(Clone, Copy)]
pub struct Camera {
    /// The world's top left and bottom right corners, if the host tells them.
    extent: Option<[Point; 2]>,
    /// At 1, the whole extent fits.
    pub zoom: f64,
    /// From 0 to 1, across and down the extent.
    centre: [f64; 2],
}

impl Camera {
    /// A camera that sees all of the world as it is now.
    pub fn fit(session: &Session) -> Outcome<Self> {
        let has_area = |[a, b]: &[Point; 2]| ((b.x - a.x) * (b.y - a.y)).is_normal();
        let extent = session.with_world(|world| Ok(world.extent().filter(has_area)))?;
        Ok(Self { extent, zoom: 1.0, centre: [0.5; 2] })
    }

    /// The world's width and height.
    pub fn proportions(&self) -> Option<(f64, f64)> {
        self.extent.map(|[a, b]| ((b.x - a.x).abs(), (b.y - a.y).abs()))
    }

    /// Moves by shares of what is in sight.
    pub fn pan(&mut self, by: [f64; 2]) {
        let reach = if self.extent.is_some() { 10.0 } else { 0.5 - 0.5 / self.zoom };
        let moved = |axis: usize| self.centre[axis] + by[axis] / self.zoom;
        self.centre = [0, 1].map(|axis| moved(axis).clamp(0.5 - reach, 0.5 + reach));
    }

    pub fn zoom_by(&mut self, factor: f64) {
        let least = if self.extent.is_some() { *ZOOMS.start() } else { 1.0 };
        self.zoom = (self.zoom * factor).clamp(least, *ZOOMS.end());
        self.pan([0.0; 2]);
    }

    /// What it sees, at this size.
    pub fn draw(&self, session: &Session, view: View, size: (u32, u32)) -> Outcome<Image> {
        let detail = if size.0 < SMALL { 2.0 } else { 1.0 };
        let image = match self.extent.zip(self.proportions()) {
            Some((extent, proportions)) => {
                self.aim(session, view, size, detail, extent, proportions)?
            }
            None => self.crop(session, view, size, detail)?,
        };
        Ok(shrink(&image, size.0, size.1))
    }

    /// Asks the host for a power of two as the zoom: a grid's cells cannot be drawn at any other.
    fn aim(
        &self,
        session: &Session,
        view: View,
        size: (u32, u32),
        detail: f64,
        [a, b]: [Point; 2],
        (width, height): (f64, f64),
    ) -> Outcome<Image> {
        let wanted = (f64::from(size.0) / width).min(f64::from(size.1) / height) * self.zoom;
        let centre =
            Point { x: a.x + (b.x - a.x) * self.centre[0], y: a.y + (b.y - a.y) * self.centre[1] };
        let at = |zoom: f64| {
            let side = |side: u32| ((f64::from(side) * zoom / wanted).round() as u32).max(1);
            let (width, height) = (side(size.0), side(size.1));
            session.draw(View {
                width,
                height,
                zoom: Some(zoom),
                camera: Some(centre),
                ..view.clone()
            })
        };
        let zoom = (wanted * detail).log2().ceil().exp2();
        // A host may refuse to come so close. Its picture from further off is then enlarged.
        [4.0, 32.0, 256.0]
            .iter()
            .fold(at(zoom), |drawn, by| drawn.or_else(|first| at(zoom / by).or(Err(first))))
    }

    /// With no extent to aim by, a part is cut from a larger picture of the whole.
    fn crop(&self, session: &Session, view: View, size: (u32, u32), detail: f64) -> Outcome<Image> {
        let scale = (self.zoom * detail).min(LARGEST_CROPPED / f64::from(size.0.max(size.1)));
        let whole = [size.0, size.1].map(|side| (f64::from(side) * scale).ceil());
        let image =
            session.draw(View { width: whole[0] as u32, height: whole[1] as u32, ..view })?;
        let part = whole.map(|side| (side / self.zoom).floor().max(1.0));
        let [x, y] = [0, 1].map(|it| {
            (whole[it] * self.centre[it] - part[it] / 2.0).clamp(0.0, whole[it] - part[it])
        });
        Ok(image.crop(x as u32, y as u32, part[0] as u32, part[1] as u32).unwrap_or(image))
    }
}
