//! The crate's behaviour, through its public interface.

mod codecs;
mod comparing;
mod filming;
mod storing;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tickwright_core::Image;

fn seeded() -> ProptestConfig {
    ProptestConfig {
        cases: 64,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    }
}

fn painted(width: u32, height: u32, colour: impl Fn(u32, u32) -> [u8; 4]) -> Image {
    let pixels: Vec<_> = (0..width * height).map(|at| colour(at % width, at / width)).collect();
    Image::new(width, height, pixels.into_flattened()).unwrap()
}

fn plain(width: u32, height: u32, colour: [u8; 4]) -> Image {
    Image::new(width, height, colour.repeat((width * height) as usize)).unwrap()
}

/// Images with few colours and with many, opaque and not.
fn any_image() -> impl Strategy<Value = Image> {
    (1..50_u32, 1..40_u32, any::<[u8; 2]>()).prop_flat_map(|(width, height, [mask, alpha])| {
        let pixel = any::<[u8; 4]>().prop_map(move |[r, g, b, a]| {
            [r & mask, g & mask, b & mask, if alpha < 128 { 255 } else { a & mask }]
        });
        prop::collection::vec(pixel, (width * height) as usize)
            .prop_map(move |pixels| Image::new(width, height, pixels.into_flattened()).unwrap())
    })
}
