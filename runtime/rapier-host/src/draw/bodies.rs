//! Boxes, balls and the player.

use rapier2d::prelude::{Pose, RigidBody, Vector};
use tiny_skia::PathBuilder;

use super::canvas::{Canvas, Ink, NIGHT, WHITE, faded, mix, rounded};
use crate::body::{Colour, Shape};
use crate::world::World;

const CONTACT: Ink = [255, 64, 129, 255];
/// The player blinks for the last `BLINK` of every `BLINK_PERIOD` frames.
const BLINK: u64 = 8;
const BLINK_PERIOD: u64 = 200;
/// A bullet's trail is the way that it came in this many seconds.
const TRAIL: f32 = 0.03;

fn ink(colour: Colour) -> Ink {
    match colour {
        Colour::Amber => [255, 193, 84, 255],
        Colour::Coral => [255, 122, 112, 255],
        Colour::Violet => [176, 142, 255, 255],
        Colour::Sky => [98, 186, 255, 255],
        Colour::Mint => [96, 226, 178, 255],
        Colour::Slate => [124, 136, 176, 255],
    }
}

pub fn all(canvas: &mut Canvas, world: &World, frame: u64) {
    for (handle, body, rigid) in world.each_body() {
        let (pose, ink) = (rigid.position(), ink(body.colour));
        if rigid.is_ccd_enabled() {
            trail(canvas, rigid, body.shape, ink);
        }
        if !canvas.shows(&world.geometry(body).compute_aabb(pose)) {
            continue;
        }
        match body.shape {
            Shape::Box { width, height } if Some(handle.id()) == world.floor => {
                floor(canvas, pose, Vector::new(width, height) / 2.0, ink);
            }
            Shape::Box { width, height } => {
                block(canvas, pose, Vector::new(width, height) / 2.0, ink);
            }
            Shape::Ball { radius } => ball(canvas, pose, radius, ink),
            Shape::Capsule { radius, height } => {
                let facing = world.player.map_or(1.0, |player| player.facing);
                slab(canvas, pose, Vector::new(radius, height / 2.0), radius, ink);
                face(canvas, pose, facing, frame % BLINK_PERIOD >= BLINK_PERIOD - BLINK);
            }
        }
    }
}

/// A shape with a darker rim, which lies inside it so that bodies that touch do not overlap.
fn slab(canvas: &mut Canvas, pose: &Pose, half: Vector, corner: f32, ink: Ink) {
    let rim = 0.035_f32.max(canvas.pixel()).min(half.min_element() * 0.3);
    canvas.fill(pose, rounded(half, corner), mix(ink, NIGHT, 48));
    canvas.fill(pose, rounded(half - rim, corner - rim), ink);
}

fn block(canvas: &mut Canvas, pose: &Pose, half: Vector, ink: Ink) {
    let least = half.min_element();
    let corner = (least * 0.25).min(0.09);
    slab(canvas, pose, half, corner, ink);
    if least > canvas.pixel() * 5.0 {
        let panel = half - (least * 0.45).min(0.16);
        canvas.fill(pose, rounded(panel, corner / 2.0), mix(ink, WHITE, 22));
    }
}

fn ball(canvas: &mut Canvas, pose: &Pose, radius: f32, ink: Ink) {
    slab(canvas, pose, Vector::splat(radius), radius, ink);
    if radius > canvas.pixel() * 4.0 {
        // The light stays where it is, and the spot shows the ball turning.
        let upright = Pose::from_translation(pose.translation);
        canvas.disc(
            &upright,
            Vector::new(-0.15, 0.17) * radius,
            radius * 0.55,
            mix(ink, WHITE, 28),
        );
        canvas.disc(pose, Vector::X * radius * 0.56, radius * 0.14, mix(ink, NIGHT, 48));
    }
}

fn floor(canvas: &mut Canvas, pose: &Pose, half: Vector, ink: Ink) {
    canvas.fill(pose, rounded(half, 0.0), mix(ink, NIGHT, 90));
    for (depth, shade) in [(0.6, 82), (0.25, 68), (0.06_f32.max(canvas.pixel()), 0)] {
        let middle = Pose::from_translation(pose.translation + Vector::Y * (half.y - depth / 2.0));
        canvas.fill(
            &middle,
            rounded(Vector::new(half.x, depth / 2.0), 0.0),
            mix(ink, NIGHT, shade),
        );
    }
}

fn face(canvas: &mut Canvas, pose: &Pose, facing: f32, is_blinking: bool) {
    for across in [-0.04, 0.2] {
        let eye = Vector::new(across * facing, 0.22);
        if is_blinking {
            canvas.line(pose, &[eye - Vector::X * 0.07, eye + Vector::X * 0.07], 0.035, NIGHT);
        } else {
            canvas.disc(pose, eye, 0.11, WHITE);
            canvas.disc(pose, eye + Vector::X * facing * 0.035, 0.055, NIGHT);
        }
    }
    let smile = [(0.0, 0.0), (0.06, -0.04), (0.13, -0.04), (0.19, 0.0)];
    canvas.line(pose, &smile.map(|(x, y)| Vector::new(x * facing, y)), 0.03, NIGHT);
}

fn trail(canvas: &mut Canvas, rigid: &RigidBody, shape: Shape, ink: Ink) {
    let Shape::Ball { radius } = shape else { return };
    let tail = rigid.linvel() * -TRAIL;
    let side = tail.normalize_or_zero().perp() * radius;
    let mut path = PathBuilder::new();
    path.move_to(side.x, side.y);
    path.line_to(tail.x, tail.y);
    path.line_to(-side.x, -side.y);
    canvas.fill(&Pose::from_translation(rigid.translation()), path.finish(), faded(ink, 110));
}

pub fn contacts(canvas: &mut Canvas, world: &World) {
    let radius = canvas.pixel() * 3.0;
    for (_, pair) in world.contacts() {
        let pose = world.physics.colliders[pair.collider1].position();
        let points = pair.manifolds().iter().flat_map(|manifold| &manifold.points);
        for point in points.filter(|point| point.dist < 0.02) {
            canvas.disc(pose, point.local_p1, radius * 1.4, NIGHT);
            canvas.disc(pose, point.local_p1, radius, CONTACT);
        }
    }
}
