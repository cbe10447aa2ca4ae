//! Making worlds, and the `world` properties.

use serde::{Deserialize, Serialize};
use tickwright::{Api, Setup};
use tickwright_sand::{Camera, World};

use super::{Answer, explain};
use crate::simulation::Sand;

/// The bounds of a lake's water.
#[derive(Serialize, Deserialize)]
struct Lake {
    x0: i32,
    y0: i32,
    x1: i32,
    y1: i32,
}

pub fn register(api: &mut Api<Sand>) {
    api.result_type::<Lake>();
    api.result_type::<Camera>();
    api.function(
        "flat_world(w, h, ground)",
        "Starts a new world on the current seed: air above row `ground`, stone from it down.",
        |setup: &Setup, w: usize, h: usize, ground: usize| -> Answer<Sand> {
            Ok(Sand::around(World::flat(setup.seed, w, h, ground).map_err(explain)?, setup))
        },
    );
    api.function(
        "generate_world(seed, w, h)",
        "Starts a new world of hills, lakes, caves, ore and trees, from that seed alone.",
        |setup: &Setup, seed: u64, w: usize, h: usize| -> Answer<Sand> {
            Ok(Sand::around(World::generate(seed, w, h).map_err(explain)?, setup))
        },
    );
    api.function("lakes()", "The bounds `x0 y0 x1 y1` of each generated lake's water.", lakes);
    api.function(
        "surface(x)",
        "The first row of a column that is not air, or the world's height if all are.",
        |sand: &Sand, x: i32| sand.world.surface(x).map_err(explain),
    );
    api.function(
        "wake_all()",
        "Has the next tick visit every cell, which changes no outcome.",
        |sand: &mut Sand| sand.world.wake_all(),
    );

    api.property("world.width", "Cells across.", |sand| sand.world.width());
    api.property("world.height", "Cells down.", |sand| sand.world.height());
    api.property("world.awake_chunks", "The chunks of 64×16 cells not yet at rest.", |sand| {
        sand.world.awake_chunks()
    });
    api.property("world.money", "What building is paid from.", |sand| sand.world.money)
        .setter(|sand, money: i64| sand.world.money = money);
    api.property("world.paused", "Whether ticks leave the world as it is.", |sand| {
        sand.world.paused
    })
    .setter(|sand, paused: bool| sand.world.paused = paused);
    api.property("world.camera", "The cell `x y` at the centre of shots; nil resets it.", camera)
        .setter(set_camera);
}

fn lakes(sand: &Sand) -> Vec<Lake> {
    let corners = sand.world.lakes().iter().map(|lake| lake.corners());
    corners.map(|[x0, y0, x1, y1]| Lake { x0, y0, x1, y1 }).collect()
}

fn camera(Sand { world, .. }: &Sand) -> Camera {
    world.camera.unwrap_or(Camera { x: world.width() as i32 / 2, y: world.height() as i32 / 2 })
}

fn set_camera(sand: &mut Sand, camera: Option<Camera>) -> Answer {
    if let Some(Camera { x, y }) = camera {
        sand.world.material(x, y).map_err(explain)?;
    }
    sand.world.camera = camera;
    Ok(())
}
