//! Pictures, with tiny-skia on the CPU.
//!
//! Goldens are compared exactly, so nothing here uses the platform's trigonometry or the
//! rasteriser's gradients, whose last bits differ between processors.

mod backdrop;
mod bodies;
mod canvas;
mod joints;

use rapier2d::prelude::{Aabb, Vector};
use tickwright::{Api, Image, Point, Result, View};

use self::canvas::{Camera, Canvas};
use crate::world::World;

/// The least that a fitted picture shows, in metres.
const LEAST_SHOWN: Vector = Vector::new(8.0, 4.5);
/// The room around the bodies in a fitted picture, as a factor.
const MARGIN: f32 = 1.25;

pub fn register(api: &mut Api<World>) {
    api.shot_option("grid", "Rule the sky in metres, or in tens of them from afar.", true);
    api.shot_option("contacts", "Mark where bodies touch.", false);
}

pub fn draw(world: &World, view: &View) -> Result<Image> {
    let mut canvas = Canvas::new(view.width, view.height, aim(world, view))?;
    view.stage("backdrop");
    backdrop::sky(&mut canvas);
    if view.option("grid")? {
        backdrop::grid(&mut canvas);
    }
    view.stage("bodies");
    world.joints.values().for_each(|joint| joints::link(&mut canvas, world, joint));
    bodies::all(&mut canvas, world, view.frame);
    world.joints.values().for_each(|joint| joints::pins(&mut canvas, world, joint));
    if view.option("contacts")? {
        bodies::contacts(&mut canvas, world);
    }
    // The sky is opaque, so the premultiplied bytes are the plain ones too.
    Ok(Image::new(view.width, view.height, canvas.pixmap.take())?)
}

/// What the view leaves open is chosen so that every body is in the picture.
fn aim(world: &World, view: &View) -> Camera {
    let bounds = bounds(world);
    let shown = shown(&bounds);
    let fit = (view.width as f32 / shown.x).min(view.height as f32 / shown.y);
    let middle = Point { x: bounds.center().x.into(), y: bounds.center().y.into() };
    Camera { centre: view.camera.unwrap_or(middle), zoom: view.zoom.unwrap_or(fit.into()) }
}

/// The top left and bottom right of what a fitted picture has to show.
pub fn extent(world: &World) -> [Point; 2] {
    let bounds = bounds(world);
    let half = shown(&bounds) * Vector::new(0.5, -0.5);
    [bounds.center() - half, bounds.center() + half]
        .map(|at| Point { x: at.x.into(), y: at.y.into() })
}

fn shown(bounds: &Aabb) -> Vector {
    (bounds.extents() * MARGIN).max(LEAST_SHOWN)
}

/// Around the bodies and hinges, and of the floor only the surface below them.
fn bounds(world: &World) -> Aabb {
    let bodies = world.each_body().filter(|(body, ..)| Some(body.id()) != world.floor);
    let boxes = bodies.map(|(_, body, rigid)| world.geometry(body).compute_aabb(rigid.position()));
    let mut corners: Vec<Vector> = boxes.flat_map(|aabb| [aabb.mins, aabb.maxs]).collect();
    corners.extend(world.joints.values().flat_map(|joint| world.anchors(joint)));
    match corners.first() {
        None => corners.push(Vector::Y),
        Some(first) if world.floor.is_some() => corners.push(Vector::new(first.x, -0.3)),
        Some(_) => {}
    }
    Aabb::from_points(corners)
}
