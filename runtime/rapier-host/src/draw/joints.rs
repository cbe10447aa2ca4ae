//! Rods, ropes and springs behind the bodies, and pins in front.

use rapier2d::prelude::{Pose, Vector};
use tickwright::Handle;

use super::canvas::{Canvas, Ink, NIGHT, WHITE};
use crate::joint::{Joint, Link};
use crate::world::World;

const STEEL: Ink = [196, 205, 230, 255];
const HEMP: Ink = [222, 190, 140, 255];
/// How many straight pieces make a rope or a spring.
const PIECES: u8 = 24;

pub fn link(canvas: &mut Canvas, world: &World, joint: &Joint) {
    let [from, to] = joint.bodies.map(|id| world.rigid(Handle::new(id)).translation());
    let along = |offset: &dyn Fn(u8, f32) -> Vector| -> Vec<Vector> {
        let shares = (0..=PIECES).map(|piece| (piece, f32::from(piece) / f32::from(PIECES)));
        shares.map(|(piece, share)| from.lerp(to, share) + offset(piece, share)).collect()
    };
    match joint.link {
        Link::Hinge { .. } => {
            for (id, anchor) in joint.bodies.into_iter().zip(world.anchors(joint)) {
                let centre = world.rigid(Handle::new(id)).translation();
                // A stand goes straight down to the floor, and not to the floor's centre.
                let foot = if Some(id) == world.floor { anchor.with_y(0.0) } else { centre };
                canvas.line(&Pose::IDENTITY, &[foot, anchor], 0.06, STEEL);
            }
        }
        Link::Weld => canvas.line(&Pose::IDENTITY, &[from, to], 0.1, STEEL),
        Link::Rope { length } => {
            let sag = (length * length - from.distance_squared(to)).max(0.0).sqrt() * 0.45;
            let points = along(&|_, share| Vector::Y * -4.0 * sag * share * (1.0 - share));
            canvas.line(&Pose::IDENTITY, &points, 0.045, HEMP);
        }
        Link::Spring { .. } => {
            let side = (to - from).normalize_or_zero().perp() * 0.14;
            let points = along(&|piece, _| match piece {
                _ if !(5..=PIECES - 5).contains(&piece) => Vector::ZERO,
                _ if piece % 2 == 0 => side,
                _ => -side,
            });
            canvas.line(&Pose::IDENTITY, &points, 0.04, STEEL);
        }
    }
}

pub fn pins(canvas: &mut Canvas, world: &World, joint: &Joint) {
    if let Link::Hinge { .. } = joint.link {
        let [at, _] = world.anchors(joint);
        canvas.disc(&Pose::IDENTITY, at, 0.085, NIGHT);
        canvas.disc(&Pose::IDENTITY, at, 0.05, WHITE);
    }
}
