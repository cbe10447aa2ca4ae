//! Making, moving and removing bodies.

use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;
use rapier2d::prelude::{RigidBody, Vector};
use tickwright::{Api, Diagnostic, Handle};

use super::{Answer, LENGTH, SPEED, place, vector, within};
use crate::body::{Body, Shape, Traits};
use crate::world::{World, Xy};

const MOST_RUBBLE: u16 = 10_000;
/// Each piece of rubble starts in a square of its own, this wide.
const RUBBLE_CELL: f32 = 0.6;

pub fn register(api: &mut Api<World>) {
    api.entity("A rigid body.", |world, body: Handle<Body>| world.bodies.contains_key(&body.id()));
    api.function("add_box(x, y, w, h, options?)", "Adds a box, by its centre and size.", add_box);
    api.function("add_ball(x, y, radius, options?)", "Adds a ball.", add_ball);
    api.function("add_player(x, y)", "Adds the body that input moves, 1.2 m tall.", add_player);
    api.function(
        "add_rubble(x, y, columns, rows)",
        "Adds small boxes and balls, drawn from the seed, in a grid that stands on a place.",
        add_rubble,
    );
    api.function("remove_body(body)", "Removes a body and its joints.", World::remove_body);
    api.function("teleport(body, x, y)", "Puts a body's centre somewhere else.", teleport);
    api.function("set_velocity(body, x, y)", "Sets a body's velocity, in m/s.", set_velocity);
    api.function("kick(body, x, y)", "Gives a body an impulse at its centre, in N·s.", kick);
}

fn checked(options: Option<Traits>) -> Answer<Traits> {
    let traits = options.unwrap_or_default();
    let check = || {
        within("angle", traits.angle, -1000.0..=1000.0)?;
        within("spin", traits.spin, SPEED)?;
        within("density", traits.density, 0.001..=100_000.0)?;
        within("friction", traits.friction, 0.0..=100.0)?;
        within("bounce", traits.bounce, 0.0..=1.0)?;
        let velocity = vector("velocity", traits.velocity, SPEED)?;
        match traits.fixed && (velocity != Vector::ZERO || traits.spin != 0.0) {
            true => Err(Diagnostic::new("a fixed body can have no `velocity` or `spin`")),
            false => Ok(()),
        }
    };
    check().map_err(|error| error.blame("options"))?;
    Ok(traits)
}

fn add_box(
    world: &mut World,
    x: f32,
    y: f32,
    w: f32,
    h: f32,
    options: Option<Traits>,
) -> Answer<Handle<Body>> {
    let shape = Shape::Box { width: within("w", w, LENGTH)?, height: within("h", h, LENGTH)? };
    Ok(world.add_body(place(x, y)?, shape, &checked(options)?))
}

fn add_ball(
    world: &mut World,
    x: f32,
    y: f32,
    radius: f32,
    options: Option<Traits>,
) -> Answer<Handle<Body>> {
    let shape = Shape::Ball { radius: within("radius", radius, LENGTH)? };
    Ok(world.add_body(place(x, y)?, shape, &checked(options)?))
}

fn add_player(world: &mut World, x: f32, y: f32) -> Answer<Handle<Body>> {
    if world.player.is_some() {
        let error = Diagnostic::new("the world has a player already");
        return Err(error.help("move it with `teleport(player.body, x, y)`"));
    }
    Ok(world.add_player(place(x, y)?))
}

fn add_rubble(
    world: &mut World,
    x: f32,
    y: f32,
    columns: u16,
    rows: u16,
) -> Answer<Vec<Handle<Body>>> {
    let foot = place(x, y)?;
    if columns.saturating_mul(rows) > MOST_RUBBLE {
        let message = format!("{columns} by {rows} pieces is past the limit of {MOST_RUBBLE}");
        return Err(Diagnostic::new(message));
    }
    // Each call has a stream of its own, so no generator needs saving.
    let mut generator = Pcg32::new(world.seed, world.last_id);
    let mut share = || f32::from(generator.next_u32() as u16) / f32::from(u16::MAX);
    let cells = (0..rows).flat_map(|row| (0..columns).map(move |column| (column, row)));
    let pieces = cells.map(|(column, row)| {
        let across = f32::from(column) - f32::from(columns - 1) / 2.0 + (share() - 0.5) * 0.2;
        let at = foot + Vector::new(across, f32::from(row) + 0.5) * RUBBLE_CELL;
        let shape = match share() < 0.5 {
            true => Shape::Ball { radius: 0.14 + share() * 0.1 },
            false => Shape::Box { width: 0.25 + share() * 0.2, height: 0.25 + share() * 0.2 },
        };
        world.add_body(at, shape, &Traits::default())
    });
    Ok(pieces.collect())
}

fn movable(world: &mut World, body: Handle<Body>) -> Answer<&mut RigidBody> {
    match world.rigid(body).is_fixed() {
        true => Err(Diagnostic::new("a fixed body cannot move").blame("body")),
        false => Ok(world.rigid_mut(body)),
    }
}

fn teleport(world: &mut World, body: Handle<Body>, x: f32, y: f32) -> Answer<()> {
    let to = place(x, y)?;
    movable(world, body).map(|rigid| rigid.set_translation(to, true))
}

fn set_velocity(world: &mut World, body: Handle<Body>, x: f32, y: f32) -> Answer<()> {
    let velocity = Vector::new(within("x", x, SPEED)?, within("y", y, SPEED)?);
    movable(world, body).map(|rigid| rigid.set_linvel(velocity, true))
}

fn kick(world: &mut World, body: Handle<Body>, x: f32, y: f32) -> Answer<()> {
    let rigid = movable(world, body)?;
    let velocity = rigid.linvel() + Vector::new(x, y) / rigid.mass();
    vector("velocity", Xy::from(velocity), SPEED)
        .map_err(|error| Diagnostic::new(format_args!("the kick is too hard: {error}")))?;
    rigid.set_linvel(velocity, true);
    Ok(())
}
