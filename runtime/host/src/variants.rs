//! The ways of running a world that must change no outcome, for `runtime verify` to try.

use tickwright::{Api, Setup};
use tickwright_sand::{SimdLevel, Tuning};

use crate::simulation::Sand;

const AWAKE: &str = "awake";

pub fn register(api: &mut Api<Sand>) {
    api.variant(AWAKE, "Visits every cell on every tick.");
    // The widest level is what a plain run uses.
    for level in &SimdLevel::available()[1..] {
        api.variant(level.name, "Uses this narrower set of vector instructions.");
    }
}

/// How to compute a world, given the thread count and variant of this run.
pub fn tuning(setup: &Setup) -> Tuning {
    let (usual, variant) = (Tuning::default(), setup.variant.as_deref());
    let simd = SimdLevel::available().into_iter().find(|level| variant == Some(level.name));
    Tuning {
        threads: setup.threads,
        simd: simd.unwrap_or(usual.simd),
        sleep: variant != Some(AWAKE),
        ..usual
    }
}
