//! `paint`: what it accepts can be ticked, and what it refuses changes nothing.

#![no_main]

use tickwright_sand::World;

libfuzzer_sys::fuzz_target!(|input: (i32, i32, bool, &str)| {
    let (x, y, is_near, text) = input;
    let (x, y) = if is_near { (x % 24, y % 16) } else { (x, y) };
    let mut world = World::flat(1, 20, 12, 9).unwrap();
    let before = world.snapshot();
    match world.paint(x, y, text) {
        Ok(()) => world.tick(),
        Err(_) => assert!(world.snapshot() == before),
    }
});
