//! Drawing through wgpu, on the software adapter.

use std::cell::RefCell;
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use proptest::prelude::*;
use tickwright_render::{Device, Look, Renderer, Shot};
use tickwright_sand::{Material, World};

use crate::Picture;
use crate::worlds::{Sketch, any_shot, any_world, busy, seeded};

/// One renderer for most tests, as in a worker: opening a device is slow, and whatever one test
/// leaves on it must not show in another's pictures.
fn lasting() -> MutexGuard<'static, Renderer> {
    static RENDERER: LazyLock<Mutex<Renderer>> = LazyLock::new(Mutex::default);
    RENDERER.lock().unwrap_or_else(PoisonError::into_inner)
}

fn soft(renderer: &mut Renderer, world: &World, shot: &Shot) -> Picture {
    Picture::by(renderer, Device::Soft, world, shot)
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn the_adapter_and_the_cpu_give_the_same_bytes(Sketch(world) in any_world(), shot in any_shot()) {
        let on_adapter = soft(&mut lasting(), &world, &shot);
        prop_assert_eq!(on_adapter.difference(&Picture::of(&world, &shot)), None);
    }
}

#[test]
fn uploading_changes_equals_a_full_upload_after_busy_ticks_with_panning() {
    let (mut world, renderer) = (busy(1), &mut *lasting());
    let shot_at = |tick: u32| Shot {
        zoom: Some(3.0),
        camera: Some((f64::from(tick * 7 % 420), f64::from(tick * 5 % 300))),
        clock: tick.into(),
        ..Shot::new(160, 90)
    };
    for tick in 0..240 {
        world.tick();
        assert!(world.awake_chunks() > 0, "the world should be busy at tick {tick}");
        let picture = soft(renderer, &world, &shot_at(tick));
        assert_eq!(picture.difference(&Picture::of(&world, &shot_at(tick))), None, "tick {tick}");
    }
    let whole = Shot { look: Look::Smooth, ..Shot::new(840, 600) };
    let fresh = soft(&mut Renderer::default(), &world, &whole);
    assert_eq!(soft(renderer, &world, &whole).difference(&fresh), None);
}

#[test]
fn only_what_changed_is_uploaded() {
    let (mut world, shot, renderer) = (busy(2), Shot::new(420, 300), &mut *lasting());
    let before = soft(renderer, &world, &shot);
    soft(renderer, &world, &shot);
    assert_eq!(renderer.uploaded(), Some(0));

    world.put(200, 280, Material::Magma).unwrap();
    assert!(soft(renderer, &world, &shot) != before);
    assert!(matches!(renderer.uploaded(), Some(1..=1024)), "{:?}", renderer.uploaded());
}

#[test]
fn a_replaced_or_restored_world_never_shows_the_one_before() {
    let (first, shot, renderer) = (busy(3), Shot::new(420, 300), &mut *lasting());
    let restored = World::restore(&first.snapshot()).unwrap();
    for world in [first, busy(4), World::flat(0, 420, 300, 300).unwrap(), restored] {
        assert_eq!(soft(renderer, &world, &shot).difference(&Picture::of(&world, &shot)), None);
    }
}

#[test]
fn a_lost_device_is_replaced() {
    let (mut world, shot, renderer) = (busy(5), Shot::new(420, 300), &mut *lasting());
    soft(renderer, &world, &shot);
    renderer.lose_device();
    world.tick();
    assert_eq!(soft(renderer, &world, &shot).difference(&Picture::of(&world, &shot)), None);
    assert!(renderer.uploaded() > Some(420 * 300), "a new device should be sent the whole world");
}

#[test]
fn the_widest_and_tallest_pictures_fit_the_default_limits() {
    for (width, height) in [(65_000, 8), (8, 65_000)] {
        let world = World::flat(0, width, height, height / 2).unwrap();
        let [width, height] = [width, height].map(|side| Shot::MAX_SIDE.min(side as u32));
        let shot = Shot { zoom: Some(1.0), ..Shot::new(width, height) };
        assert!(soft(&mut lasting(), &world, &shot) == Picture::of(&world, &shot));
    }
}

#[test]
fn only_the_stages_that_run_are_reported() {
    let stages = |renderer: &mut Renderer, device, light| {
        let heard = RefCell::new(vec![]);
        let shot = Shot { light, ..Shot::new(64, 64) };
        renderer.draw(&busy(6), &shot, device, &|stage| heard.borrow_mut().push(stage)).unwrap();
        heard.take().join(", ")
    };
    assert_eq!(
        stages(&mut lasting(), Device::Soft, true),
        "prepare, upload, light, draw, read back"
    );
    assert_eq!(stages(&mut Renderer::default(), Device::Cpu, false), "prepare, draw");
}
