//! The `world` and `player` properties.

use tickwright::{Api, Diagnostic, Handle};

use super::{Answer, gravity};
use crate::body::Body;
use crate::world::{World, Xy};

pub fn register(api: &mut Api<World>) {
    api.property("world.gravity", "In m/s², as `x y`.", |world| Xy::from(world.physics.gravity))
        .setter(set_gravity);
    api.property("world.floor", "The body whose top is y = 0, 200 m wide, or nil.", |world| {
        world.floor.map(Handle::<Body>::new)
    });
    api.property("world.awake", "How many bodies are not at rest.", World::awake);
    api.property("world.energy", "Kinetic plus potential energy, in joules.", energy);

    api.property("player.body", "The player's body.", player);
    api.property("player.x", "Its centre, across.", |world| {
        player(world).map(|body| world.rigid(body).translation().x)
    });
    api.property("player.y", "Its centre, up.", |world| {
        player(world).map(|body| world.rigid(body).translation().y)
    });
    api.property("player.grounded", "Whether it stands on something.", |world| {
        player(world).map(|body| world.is_grounded(body))
    });
}

fn set_gravity(world: &mut World, pull: Xy) -> Answer<()> {
    world.physics.gravity = gravity(pull)?;
    world.physics.wake_up_all(true);
    Ok(())
}

fn energy(world: &World) -> f32 {
    let each = world.moving().map(|rigid| {
        rigid.kinetic_energy() - rigid.mass() * world.physics.gravity.dot(rigid.translation())
    });
    each.fold(0.0, |total, energy| total + energy)
}

fn player(world: &World) -> Answer<Handle<Body>> {
    let missing = || Diagnostic::new("there is no player").help("call `add_player(x, y)` first");
    world.player_body().ok_or_else(missing)
}
