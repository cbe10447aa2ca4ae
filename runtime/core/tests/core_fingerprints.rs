//! Fingerprints must tell states apart exactly when their hashes do.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::time::Duration;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use tickwright_core::state::Fingerprints;
use tickwright_core::{Api, Fingerprint, Grid, Result, Setup, Simulation, State};

/// Its planes are two cells by two, and `padded` has a third column that is no part of the state.
#[derive(Clone, Debug, Default)]
struct World {
    padded: [u16; 6],
    floats: [f32; 4],
    table: BTreeMap<u8, Vec<Option<f32>>>,
    revision: u64,
    reads: Cell<u32>,
}

impl Simulation for World {
    type Options = ();

    fn new(_: &Setup, (): ()) -> Result<Self> {
        Ok(Self::default())
    }
    fn tick(&mut self) {}
    fn step(&self) -> Duration {
        Duration::ZERO
    }
    fn register(_: &mut Api<Self>) {}
    fn state<'a>(&'a self, state: &mut State<'a>) {
        state.revised_grid("padded", self.revision, || {
            self.reads.update(|reads| reads + 1);
            Grid::new(2, 2, &self.padded[..]).stride(3)
        });
        state.grid("floats", || Grid::new(2, 2, &self.floats[..]));
        state.value("table", &self.table);
    }
}

fn prints(taker: &mut Fingerprints, world: &World) -> Vec<Fingerprint> {
    taker.take(world).unwrap().iter().map(|(_, print)| *print).collect()
}

/// Few and small, so that two are often alike.
fn worlds() -> impl Strategy<Value = World> {
    let float =
        || prop_oneof![6 => Just(0.0), 6 => Just(-0.0), 1 => Just(f32::NAN), 1 => Just(-f32::NAN)];
    let cell = prop_oneof![6 => Just(0_u16), 1 => Just(256)];
    let entry = prop::collection::vec(prop::option::of(float()), 0..2);
    let table = prop::collection::btree_map(0..2_u8, entry, 0..3);
    (prop::array::uniform(cell), prop::array::uniform(float()), table)
        .prop_map(|(padded, floats, table)| World { padded, floats, table, ..World::default() })
}

proptest! {
    #![proptest_config(Config {
        cases: 1000,
        rng_seed: RngSeed::Fixed(0),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn each_field_agrees_with_its_hash(a in worlds(), b in worlds()) {
        let [ours, theirs] = [&a, &b].map(|world| prints(&mut Fingerprints::default(), world));
        for (index, field) in ["padded", "floats", "table"].into_iter().enumerate() {
            let hash = |world| State::of(world, Some(&[field.to_owned()])).unwrap().hash();
            prop_assert_eq!(ours[index] == theirs[index], hash(&a) == hash(&b));
        }
    }
}

#[test]
fn a_grid_is_read_again_only_when_its_revision_changes() {
    let (mut world, taker) = (World::default(), &mut Fingerprints::default());
    let before = prints(taker, &world);
    assert_eq!((prints(taker, &world), world.reads.get()), (before.clone(), 1));
    (world.padded[4], world.revision) = (1, 1);
    assert_ne!(prints(taker, &world), before);
    taker.forget();
    prints(taker, &world);
    assert_eq!(world.reads.get(), 3);
}
