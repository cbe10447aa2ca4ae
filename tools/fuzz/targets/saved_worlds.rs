//! A saved world's container, and the sand world inside it.

#![no_main]

use sha2::{Digest, Sha256};
use tickwright_sand::World;
use tickwright_script::Snapshot;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let _ = Snapshot::from_file(bytes);
    // With a right checksum, the body is read too.
    let length = (bytes.len() as u64).to_le_bytes();
    let file =
        [b"tickwright world\n\x01\0\0\0", &length[..], &Sha256::digest(bytes), bytes].concat();
    let _ = Snapshot::from_file(&file);

    // Random bytes are never a world, so they are also laid over a real one, as place and value.
    let mut damaged = World::flat(1, 12, 9, 6).unwrap().snapshot();
    for [high, low, value] in bytes.as_chunks().0 {
        let place = usize::from(u16::from_be_bytes([*high, *low])) % damaged.len();
        damaged[place] = *value;
    }
    for mut world in [bytes, &damaged].into_iter().flat_map(World::restore) {
        (0..4).for_each(|_| world.tick());
        assert!(World::restore(&world.snapshot()).is_ok());
    }
});
