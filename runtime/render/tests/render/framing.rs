//! Zooms, cameras and sizes.

use proptest::prelude::*;
use tickwright_render::{Device, Error, Look, Renderer, Shot};
use tickwright_sand::{Camera, Material, World};

use crate::Picture;
use crate::worlds::{Sketch, any_shot, any_world, busy, fill, seeded};

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn a_small_view_is_a_crop_of_a_wide_one(
        Sketch(world) in any_world(),
        shot in any_shot(),
        zoom in 1..=4usize,
        (x, y) in (20..300usize, 20..300usize),
    ) {
        let shot = Shot { zoom: Some(zoom as f64), hud: false, ..shot };
        let view = |side, x, y| {
            let side = (side * zoom) as u32;
            let camera = Some((x as f64, y as f64));
            Picture::of(&world, &Shot { width: side, height: side, camera, ..shot })
        };
        let (wide, small) = (view(320, 160, 160), view(40, x, y));
        for (u, v) in (0..40 * zoom).flat_map(|v| (0..40 * zoom).map(move |u| (u, v))) {
            let in_wide = wide.pixel((x - 20) * zoom + u, (y - 20) * zoom + v);
            prop_assert_eq!(small.pixel(u, v), in_wide, "at {}, {}", u, v);
        }
    }
}

#[test]
fn threads_and_earlier_pictures_change_nothing() {
    let (world, mut renderer) = (busy(1), Renderer::default());
    for (threads, look, zoom) in
        [(2, Look::Pixel, 3.0), (8, Look::Smooth, 2.0), (3, Look::Pixel, 0.7)]
    {
        let shot = Shot { look, zoom: Some(zoom), hud: true, ..Shot::new(900, 700) };
        let threaded = Picture::by(&mut renderer, Device::Cpu, &world, &Shot { threads, ..shot });
        assert_eq!(threaded.difference(&Picture::of(&world, &shot)), None);
    }
}

/// The first and last pixel that show magma, which is the only thing so red.
fn magma_bounds(world: &World, shot: Shot) -> [(usize, usize); 2] {
    let picture = Picture::of(world, &Shot { light: false, ..shot });
    let pixels = picture.rgba.as_chunks::<4>().0.iter();
    let is_magma = |[red, _, blue, _]: &[u8; 4]| red.saturating_sub(*blue) > 60;
    let ends = [pixels.clone().position(is_magma), pixels.clone().rposition(is_magma)];
    ends.map(|end| end.map(|n| (n % picture.width, n / picture.width)).unwrap())
}

fn all_magma(width: i32, height: i32) -> World {
    let mut world = World::flat(0, width as usize, height as usize, 0).unwrap();
    fill(&mut world, [0, 0, width - 1, height - 1], Material::Magma);
    world
}

#[test]
fn by_default_the_whole_world_is_framed_as_large_as_fits() {
    let shot = Shot::new(400, 300);
    assert_eq!(magma_bounds(&all_magma(120, 80), shot), [(20, 30), (379, 269)]);
    assert_eq!(magma_bounds(&all_magma(1, 1), shot), [(192, 142), (207, 157)]);
    assert_eq!(magma_bounds(&all_magma(1000, 500), shot), [(0, 50), (399, 249)]);
}

#[test]
fn the_camera_is_at_the_centre_at_every_whole_zoom() {
    let mut world = World::flat(0, 100, 100, 0).unwrap();
    world.put(30, 70, Material::Magma).unwrap();
    for zoom in 1..=16 {
        let shot =
            Shot { zoom: Some(zoom as f64), camera: Some((30.0, 70.0)), ..Shot::new(80, 60) };
        assert_eq!(magma_bounds(&world, shot), [(40, 30), (39 + zoom, 29 + zoom)]);
    }
    world.camera = Some(Camera { x: 29, y: 70 });
    assert_eq!(magma_bounds(&world, Shot::new(80, 60)), [(44, 30), (47, 33)]);
}

#[test]
fn impossible_zooms_and_sizes_are_refused() {
    let world = all_magma(4, 4);
    let refusal = |shot| Renderer::default().draw(&world, &shot, Device::Cpu, &|_| ()).unwrap_err();
    for zoom in [0.0, -1.0, 1.5, 17.0, f64::INFINITY] {
        assert_eq!(refusal(Shot { zoom: Some(zoom), ..Shot::new(8, 8) }), Error::Zoom(zoom));
    }
    assert_eq!(refusal(Shot::new(0, 8)), Error::Size(0, 8));
    assert_eq!(refusal(Shot::new(8, 8193)), Error::Size(8, 8193));
}
