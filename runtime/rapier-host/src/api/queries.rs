//! Looking at bodies.

use rapier2d::prelude::Ray;
use serde::{Deserialize, Serialize};
use tickwright::{Api, Diagnostic, Handle};

use super::{Answer, place, vector};
use crate::body::Body;
use crate::world::{EDGE, World, Xy};

/// Where a ray first meets a body.
#[derive(Serialize, Deserialize)]
struct Hit {
    body: Handle<Body>,
    x: f32,
    y: f32,
    distance: f32,
}

pub fn register(api: &mut Api<World>) {
    api.result_type::<Xy>();
    api.result_type::<Hit>();
    api.function("position(body)", "A body's centre, as `x y`.", |world: &World, body| {
        Xy::from(world.rigid(body).translation())
    });
    api.function("velocity(body)", "A body's velocity, as `x y`.", |world: &World, body| {
        Xy::from(world.rigid(body).linvel())
    });
    api.function("angle(body)", "How far it is turned, from -π to π.", |world: &World, body| {
        world.rigid(body).rotation().angle()
    });
    api.function("spin(body)", "Radians a second, anticlockwise.", |world: &World, body| {
        world.rigid(body).angvel()
    });
    api.function("mass(body)", "A body's area times its density.", |world: &World, body| {
        world.rigid(body).mass()
    });
    api.function("asleep(body)", "Whether a body has come to rest.", |world: &World, body| {
        world.rigid(body).is_sleeping()
    });
    api.function("touching(a, b)", "Whether two bodies touched in the last tick.", touching);
    api.function("bodies()", "Every body, oldest first, the floor too.", |world: &World| {
        world.each_body().map(|(body, ..)| body).collect::<Vec<_>>()
    });
    api.function("body_at(x, y)", "The oldest body that covers a place, or nil.", body_at);
    api.function("raycast(from, to)", "The first `body x y distance` on a line, or nil.", raycast);
}

fn touching(world: &World, a: Handle<Body>, b: Handle<Body>) -> bool {
    let pair = world.physics.contact_pair(world.body(a).collider, world.body(b).collider);
    pair.is_some_and(|pair| pair.has_any_active_contact())
}

// These two ask each shape, because the engine's own tree knows only the bodies of the last tick.

fn body_at(world: &World, x: f32, y: f32) -> Answer<Option<Handle<Body>>> {
    let at = place(x, y)?;
    let found = (world.each_body())
        .find(|(_, body, rigid)| world.geometry(body).contains_point(rigid.position(), at));
    Ok(found.map(|(body, ..)| body))
}

fn raycast(world: &World, from: Xy, to: Xy) -> Answer<Option<Hit>> {
    let (from, to) = (vector("from", from, -EDGE..=EDGE)?, vector("to", to, -EDGE..=EDGE)?);
    let no_length = || Diagnostic::new("a ray cannot end where it starts").blame("to");
    let ray = Ray::new(from, (to - from).try_normalize().ok_or_else(no_length)?);
    let hits = world.each_body().filter_map(|(handle, body, rigid)| {
        let distance =
            world.geometry(body).cast_ray(rigid.position(), &ray, from.distance(to), true)?;
        let at = ray.point_at(distance);
        Some(Hit { body: handle, x: at.x, y: at.y, distance })
    });
    Ok(hits.min_by(|a, b| a.distance.total_cmp(&b.distance)))
}
