//! Light at the awkward sizes: walls and sources one cell thick, on every alignment.

use tickwright_render::Shot;
use tickwright_sand::{Block, BlockKind, Dir, Material, World};

use crate::Picture;
use crate::worlds::fill;

/// A sealed cave.
fn cave() -> World {
    let mut world = World::flat(0, 64, 64, 0).unwrap();
    fill(&mut world, [2, 2, 61, 61], Material::Air);
    world
}

/// The red in a cell, at two pixels a cell.
fn red(world: &World, (x, y): (usize, usize)) -> u8 {
    Picture::of(world, &Shot::new(128, 128)).pixel(2 * x, 2 * y)[0]
}

#[test]
fn a_wall_one_cell_thick_stops_lamplight_at_any_angle() {
    type Wall = fn(i32, i32) -> (i32, i32);
    let walls: [(Wall, _, _); 4] = [
        (|n, shift| (32 + shift, n), (6, 8), (40, 32)),
        (|n, shift| (n, 32 + shift), (8, 6), (32, 40)),
        (|n, shift| (n + shift, n), (6, 9), (38, 26)),
        (|n, shift| (62 - n + shift, n), (6, 6), (38, 38)),
    ];
    for ((wall, (bx, by), behind), shift) in
        walls.into_iter().flat_map(|wall| [(wall, 0), (wall, 1)])
    {
        let mut world = cave();
        let dark = red(&world, behind);
        world.place_free(bx, by, Block::new(BlockKind::Lamp, Dir::Right)).unwrap();
        assert!(red(&world, behind) > dark + 10, "the lamp should reach {behind:?}");
        for (x, y) in (0..63).map(|n| wall(n, shift)) {
            world.put(x, y, Material::Stone).unwrap();
        }
        assert_eq!(red(&world, behind), dark, "light got to {behind:?} with the wall at +{shift}");
    }
}

#[test]
fn one_cell_of_fire_on_a_floor_gives_light() {
    for floor in [40, 41] {
        let mut world = cave();
        fill(&mut world, [2, floor, 61, 61], Material::Stone);
        let dark = red(&world, (30, 32));
        world.put(30, floor - 1, Material::Fire).unwrap();
        assert!(red(&world, (30, 32)) > dark + 10, "with the floor at row {floor}");
    }
}
