//! The runtime binary: Tickwright around a falling-sand factory world.

fn main() {}
