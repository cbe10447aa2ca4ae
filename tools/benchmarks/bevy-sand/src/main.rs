//! Prints the nanoseconds per cell per tick that `bevy_falling_sand` takes on one scene.
//!
//! usage: bevy-sand avalanche|dam TICKS

use std::time::Instant;

use bevy::prelude::*;
use bevy::state::app::StatesPlugin;
use bevy_falling_sand::prelude::*;

const WIDTH: i32 = 2048;
const HEIGHT: i32 = 1024;
const CHUNK: i32 = 64;
const FLOOR: i32 = 4;

/// Where the grains start and how they move. The map is centred on the origin, with y up.
fn scene(name: &str) -> (Vec<IVec2>, Movement) {
    let cells = (0..HEIGHT - FLOOR).flat_map(|row| (0..WIDTH).map(move |column| (column, row)));
    let place = |(column, row)| IVec2::new(column - WIDTH / 2, HEIGHT / 2 - 1 - row);
    let mut moves = vec![vec![IVec2::NEG_Y], vec![IVec2::NEG_ONE, IVec2::new(1, -1)]];
    let grains = match name {
        "avalanche" => {
            let mut coins = fastrand::Rng::with_seed(0);
            cells.filter(|&(_, row)| row < HEIGHT / 2 && coins.bool()).map(place).collect()
        }
        "dam" => {
            moves.push(vec![IVec2::X, IVec2::NEG_X]);
            cells.filter(|&(column, _)| column < WIDTH / 3).map(place).collect()
        }
        other => panic!("there is no scene `{other}`"),
    };
    (grains, Movement::from(moves))
}

fn fill(app: &mut App, behaviour: impl Bundle, cells: impl IntoIterator<Item = IVec2>) {
    let kind = ParticleType::new();
    let id = kind.id();
    app.world_mut().spawn((kind, behaviour));
    app.update();
    for cell in cells {
        app.world_mut().write_message(SpawnParticleSignal::new(id, cell));
    }
    app.update();
}

/// How many particles there are, and the sum of their heights.
fn census(app: &App) -> (usize, i64) {
    let heights = app.world().resource::<ParticleMap>().iter_occupied().map(|(at, _)| at.y);
    heights.fold((0, 0), |(count, sum), y| (count + 1, sum + i64::from(y)))
}

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [name, ticks] = &arguments[..] else { panic!("usage: bevy-sand avalanche|dam TICKS") };
    let ticks: i32 = ticks.parse().expect("TICKS is a whole number");

    let mut app = App::new();
    let map = FallingSandPlugin::default()
        .with_chunk_size(CHUNK as u32)
        .with_map_width((WIDTH / CHUNK) as u32)
        .with_map_height((HEIGHT / CHUNK) as u32);
    app.add_plugins((MinimalPlugins, StatesPlugin, map));
    // Without a loader there are no chunks, and nothing moves.
    app.world_mut().spawn((ChunkLoader, GlobalTransform::default()));
    app.finish();
    app.cleanup();

    let floor = (0..FLOOR * WIDTH).map(|at| IVec2::new(at % WIDTH, at / WIDTH));
    fill(&mut app, (), floor.map(|cell| cell - IVec2::new(WIDTH, HEIGHT) / 2));
    let (grains, movement) = scene(name);
    let placed = grains.len() + (FLOOR * WIDTH) as usize;
    // One cell a tick is the least work that it can be asked for.
    fill(&mut app, (movement, Density::new(1000), Speed::new(0, 1)), grains);

    let (_, height_before) = census(&app);
    let began = Instant::now();
    (0..ticks).for_each(|_| app.update());
    let nanoseconds = began.elapsed().as_secs_f64() * 1e9;
    let (count, height_after) = census(&app);
    assert_eq!(count, placed, "particles went missing");
    assert!(height_after < height_before, "nothing fell, so the time means nothing");
    println!("{:.4}", nanoseconds / f64::from(WIDTH * HEIGHT) / f64::from(ticks));
}
