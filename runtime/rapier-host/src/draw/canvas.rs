//! A pixmap that is drawn on in metres.

use rapier2d::prelude::{Aabb, Pose, Vector};
use tickwright::{Point, Result};
use tiny_skia::{
    Color, FillRule, LineCap, LineJoin, Paint, Path, PathBuilder, Pixmap, Stroke, Transform,
};

/// Red, green, blue and alpha.
pub type Ink = [u8; 4];

pub const WHITE: Ink = [255, 252, 244, 255];
pub const NIGHT: Ink = [17, 20, 38, 255];

/// `from`, moved `percent` of the way to `to`.
pub fn mix(from: Ink, to: Ink, percent: u16) -> Ink {
    let channel = |at: usize| u16::from(from[at]) * (100 - percent) + u16::from(to[at]) * percent;
    std::array::from_fn(|at| (channel(at) / 100) as u8)
}

pub fn faded([red, green, blue, _]: Ink, alpha: u8) -> Ink {
    [red, green, blue, alpha]
}

#[derive(Clone, Copy)]
pub struct Camera {
    pub centre: Point,
    /// Pixels to a metre.
    pub zoom: f64,
}

pub struct Canvas {
    pub pixmap: Pixmap,
    pub camera: Camera,
}

impl Canvas {
    pub fn new(width: u32, height: u32, camera: Camera) -> Result<Self> {
        let pixmap = Pixmap::new(width, height).ok_or("the viewport is too large to draw")?;
        Ok(Self { pixmap, camera })
    }

    /// The pixel at which a place lies.
    pub fn project(&self, at: Vector) -> (f64, f64) {
        let Camera { centre, zoom } = self.camera;
        (
            f64::from(self.pixmap.width()) / 2.0 + (f64::from(at.x) - centre.x) * zoom,
            f64::from(self.pixmap.height()) / 2.0 - (f64::from(at.y) - centre.y) * zoom,
        )
    }

    /// Whether any of a box, or of what is drawn close around it, is in the picture.
    pub fn shows(&self, bounds: &Aabb) -> bool {
        let (left, bottom) = self.project(bounds.mins - Vector::splat(0.2));
        let (right, top) = self.project(bounds.maxs + Vector::splat(0.2));
        let (width, height) = (self.pixmap.width().into(), self.pixmap.height().into());
        right >= 0.0 && bottom >= 0.0 && left <= width && top <= height
    }

    /// The length of a pixel, in metres.
    pub fn pixel(&self) -> f32 {
        self.camera.zoom.recip() as f32
    }

    /// Fills a path that is given relative to a pose.
    pub fn fill(&mut self, pose: &Pose, path: Option<Path>, ink: Ink) {
        if let Some(path) = path {
            self.pixmap.fill_path(&path, &paint(ink), FillRule::Winding, self.onto(pose), None);
        }
    }

    pub fn disc(&mut self, pose: &Pose, at: Vector, radius: f32, ink: Ink) {
        self.fill(pose, PathBuilder::from_circle(at.x, at.y, radius), ink);
    }

    /// Draws a line through the points, never thinner than a pixel.
    pub fn line(&mut self, pose: &Pose, points: &[Vector], width: f32, ink: Ink) {
        let mut path = PathBuilder::new();
        path.move_to(points[0].x, points[0].y);
        points[1..].iter().for_each(|point| path.line_to(point.x, point.y));
        let stroke = Stroke {
            width: width.max(self.pixel()),
            line_cap: LineCap::Round,
            line_join: LineJoin::Round,
            ..Stroke::default()
        };
        if let Some(path) = path.finish() {
            self.pixmap.stroke_path(&path, &paint(ink), &stroke, self.onto(pose), None);
        }
    }

    fn onto(&self, pose: &Pose) -> Transform {
        let (x, y) = self.project(pose.translation);
        let zoom = self.camera.zoom as f32;
        let (cos, sin) = (pose.rotation.re * zoom, pose.rotation.im * zoom);
        Transform::from_row(cos, -sin, -sin, -cos, x as f32, y as f32)
    }
}

pub fn paint([red, green, blue, alpha]: Ink) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color(Color::from_rgba8(red, green, blue, alpha));
    paint
}

/// A rectangle around the origin, with rounded corners.
pub fn rounded(half: Vector, radius: f32) -> Option<Path> {
    /// A cubic whose handles stop this share of the radius short of the corner is a quarter circle.
    const HANDLE: f32 = 0.4477;
    let radius = radius.clamp(0.0, half.min_element().max(0.0));
    let mut path = PathBuilder::new();
    let mut along = Vector::Y;
    path.move_to(half.x, radius - half.y);
    for _ in 0..4 {
        let next = along.perp();
        let corner = (along - next) * half;
        let [start, first] = [1.0, HANDLE].map(|share| corner - along * radius * share);
        let [second, end] = [HANDLE, 1.0].map(|share| corner + next * radius * share);
        path.line_to(start.x, start.y);
        path.cubic_to(first.x, first.y, second.x, second.y, end.x, end.y);
        along = next;
    }
    path.close();
    path.finish()
}
