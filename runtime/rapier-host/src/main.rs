//! Tickwright around the rapier2d physics engine.

fn main() {}
