//! Making and removing joints.

use tickwright::{Api, Diagnostic, Handle};

use super::{Answer, LENGTH, SPEED, place, within};
use crate::body::Body;
use crate::joint::{Joint, Link};
use crate::world::World;

pub fn register(api: &mut Api<World>) {
    api.entity("A joint between two bodies.", |world, joint: Handle<Joint>| {
        world.joints.contains_key(&joint.id())
    });
    api.function(
        "add_hinge(a, b, x, y, motor?)",
        "Pins two bodies together at a place. A motor turns `b` at that many radians a second.",
        |world: &mut World, a, b, x: f32, y: f32, motor: Option<f32>| {
            place(x, y)?;
            let motor = motor.map(|speed| within("motor", speed, SPEED)).transpose()?;
            join(world, [a, b], Link::Hinge { x, y, motor })
        },
    );
    api.function(
        "add_rope(a, b, length)",
        "Keeps two bodies' centres within a distance.",
        |world: &mut World, a, b, length: f32| {
            join(world, [a, b], Link::Rope { length: within("length", length, LENGTH)? })
        },
    );
    api.function(
        "add_spring(a, b, stiffness, damping?)",
        "Joins two bodies' centres with a spring, in N/m, that rests at their present distance.",
        |world: &mut World, a, b, stiffness: f32, damping: Option<f32>| {
            let link = Link::Spring {
                length: world.rigid(a).translation().distance(world.rigid(b).translation()),
                stiffness: within("stiffness", stiffness, 0.001..=1e6)?,
                damping: within("damping", damping.unwrap_or(0.0), 0.0..=1e6)?,
            };
            join(world, [a, b], link)
        },
    );
    api.function("add_weld(a, b)", "Makes two bodies move as one.", |world: &mut World, a, b| {
        join(world, [a, b], Link::Weld)
    });
    api.function("remove_joint(joint)", "Removes a joint.", World::remove_joint);
}

fn join(world: &mut World, [a, b]: [Handle<Body>; 2], link: Link) -> Answer<Handle<Joint>> {
    if a == b {
        return Err(Diagnostic::new("a body cannot be joined to itself").blame("b"));
    }
    Ok(world.join([a, b], link))
}
