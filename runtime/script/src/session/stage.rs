//! The live world: made when first needed, ticked, replaced and restored.

use std::cell::RefMut;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use sha2::{Digest, Sha256};
use tickwright_core::event::FailureKind;
use tickwright_core::{Diagnostic, Input, Setup, Simulation, Value};

use super::Session;
use crate::prompt::Journal;
use crate::{Outcome, Snapshot, Stop};

type Made = Result<Box<dyn Simulation>, Diagnostic>;

/// The place for one world: the top level's, or a test's.
pub(crate) struct Stage {
    live: Option<Live>,
    /// The seed of the world here, and of the next one unless that is given its own.
    seed: u64,
    /// A world with global state was dropped to make way for another, and cannot come back.
    lost: bool,
    /// This is a test's default world, and the top level has built one that the test did not get.
    hides_a_world: bool,
    /// What has been done here, if a prompt may want to know.
    journal: Option<Rc<Journal>>,
}

struct Live {
    world: Box<dyn Simulation>,
    ticks: u64,
    input: Input,
    /// Tells this world's handles from those of the session's other worlds.
    identity: u32,
}

/// What a session remembers of worlds that are gone.
#[derive(Default)]
pub(super) struct History {
    worlds_made: u32,
    /// The identity of each world saved, by the file's digest.
    saved: FxHashMap<[u8; 32], u32>,
}

impl Stage {
    pub(super) fn new(seed: u64) -> Self {
        Self { live: None, seed, lost: false, hides_a_world: false, journal: None }
    }
}

impl Session {
    fn setup(&self, seed: u64) -> Setup {
        Setup { seed, threads: self.settings.threads, variant: self.settings.variant.clone() }
    }

    #[inline]
    fn live(&self) -> Outcome<RefMut<'_, Live>> {
        match RefMut::filter_map(self.stage.borrow_mut(), |stage| stage.live.as_mut()) {
            Ok(live) => Ok(live),
            Err(stage) => {
                drop(stage);
                self.make_default_world()?;
                self.live()
            }
        }
    }

    #[cold]
    fn make_default_world(&self) -> Outcome<()> {
        let Stage { lost, hides_a_world, .. } = *self.stage.borrow();
        if lost {
            let error = Diagnostic::new("the world is gone: this host has only one at a time");
            return Err(error.help("make another with `new_world()`").into());
        }
        let make = |setup: &Setup| (self.runtime.host().new_world)(setup, &Value::record([]));
        // No script asked for this world, so none may catch the error as the one it expected.
        self.replace_world(None, make).map_err(|stop| {
            let error = stop.into_diagnostic().about("the host cannot make its world");
            Stop::Fatal(FailureKind::Error, Box::new(Diagnostic { blamed: None, ..error }))
        })?;
        self.stage.borrow_mut().hides_a_world = hides_a_world;
        self.notify(|observer| observer.after_default_world(self))
    }

    /// Puts a new world in place, on the given seed or the current one. If making it fails, the
    /// old one stays.
    pub(crate) fn replace_world(
        &self,
        seed: Option<u64>,
        make: impl FnOnce(&Setup) -> Made,
    ) -> Outcome<()> {
        let seed = seed.unwrap_or(self.stage.borrow().seed);
        self.make_way();
        let world = make(&self.setup(seed))?;
        let mut history = self.history.borrow_mut();
        history.worlds_made += 1;
        let live = Live { world, ticks: 0, input: Input::default(), identity: history.worlds_made };
        let journal = self.stage.borrow_mut().journal.take();
        self.set_stage(Stage { live: Some(live), journal, ..Stage::new(seed) });
        Ok(())
    }

    pub(super) fn make_way(&self) {
        self.see_world_off();
        if self.runtime.host().keeps_global_state {
            let mut stage = self.stage.borrow_mut();
            stage.lost |= stage.live.take().is_some();
        }
    }

    /// Takes the top level's world off the stage, for the time of a case.
    pub(crate) fn set_stage_aside(&self) -> Stage {
        let hides_a_world = self.stage.borrow().live.is_some();
        self.make_way();
        self.stage.replace(Stage { hides_a_world, ..Stage::new(self.settings.seed) })
    }

    fn see_world_off(&self) {
        if self.tick_count().is_some() {
            self.mention(|observer| observer.before_world_leaves(self));
        }
    }

    pub(crate) fn put_stage_back(&self, stage: Stage) {
        self.see_world_off();
        self.set_stage(stage);
    }

    fn set_stage(&self, stage: Stage) {
        drop(self.stage.replace(stage));
        self.watch.pass_tick(self.tick_count());
    }

    /// Within a case: drops the world, runs the `before_each` functions in a default one, then `body`.
    pub(crate) fn in_fresh_world<T>(&self, body: impl FnOnce() -> Outcome<T>) -> Outcome<T> {
        self.clear_stage();
        self.run_setups()?;
        body()
    }

    /// Within a case: drops the world.
    pub(crate) fn clear_stage(&self) {
        let hides_a_world = self.stage.borrow().hides_a_world;
        self.put_stage_back(Stage { hides_a_world, ..Stage::new(self.settings.seed) });
    }

    /// Drops the world, to replay its journal from the start.
    pub(crate) fn restart_stage(&self) {
        let journal = Some(self.journal());
        self.set_stage(Stage { journal, ..Stage::new(self.settings.seed) });
    }

    pub(crate) fn journal(&self) -> Rc<Journal> {
        Rc::clone(self.stage.borrow_mut().journal.get_or_insert_default())
    }

    /// What tells the present world's handles from those of others.
    pub(crate) fn world_identity(&self) -> Option<u32> {
        self.stage.borrow().live.as_ref().map(|live| live.identity)
    }

    pub(crate) fn set_world_identity(&self, identity: Option<u32>) -> Outcome<()> {
        identity.map_or(Ok(()), |identity| self.live().map(|mut live| live.identity = identity))
    }

    pub(super) fn drop_world(&self) -> Outcome<()> {
        self.put_stage_back(Stage::new(self.settings.seed));
        Ok(())
    }

    pub(super) fn note_on_top_level_world(&self) -> Option<String> {
        let stage = self.stage.borrow();
        (stage.hides_a_world && stage.live.is_some()).then(|| {
            "this test ran in a fresh default world, not in the one that the top level built; \
             build it in `before_each` or in the test"
                .to_owned()
        })
    }

    /// Looks at the world, which is made now if there is none. `look` must not run scripts.
    pub fn with_world<T>(&self, look: impl FnOnce(&dyn Simulation) -> Outcome<T>) -> Outcome<T> {
        look(&*self.live()?.world)
    }

    /// Looks at or sets the player's input for the next tick.
    pub fn with_input<T>(&self, act: impl FnOnce(&mut Input) -> T) -> Outcome<T> {
        Ok(act(&mut self.live()?.input))
    }

    /// Calls a host's function, checking the handles that go in and marking those that come out.
    #[inline]
    pub(super) fn with_entities(
        &self,
        arguments: &mut [Value],
        call: impl FnOnce(&mut dyn Simulation, &[Value]) -> Result<Value, Diagnostic>,
    ) -> Outcome<Value> {
        let live = &mut *self.live()?;
        let kinds = &self.runtime.host().entities;
        if kinds.is_empty() {
            return Ok(call(&mut *live.world, arguments)?);
        }
        for (index, argument) in arguments.iter_mut().enumerate() {
            argument.try_visit(&mut |value| {
                let Value::Entity(entity) = *value else { return Ok(()) };
                let is_gone = || {
                    kinds
                        .iter()
                        .any(|it| it.kind == entity.kind && !(it.is_alive)(&*live.world, entity.id))
                };
                let why = match entity.world == live.identity {
                    false => "it is from another world",
                    true if is_gone() => "it has been removed",
                    true => return Ok(()),
                };
                Err(Diagnostic::new(format_args!("the handle {value} is stale: {why}"))
                    .blame(index.to_string()))
            })?;
        }
        let mut result = call(&mut *live.world, arguments)?;
        result.try_visit(&mut |value| {
            if let Value::Entity(entity) = value {
                entity.world = live.identity;
            }
            Ok::<_, Stop>(())
        })?;
        Ok(result)
    }

    /// Runs `count` ticks.
    pub fn tick(&self, count: u64) -> Outcome<()> {
        self.tick_with(count, |world| world.tick())
    }

    /// Runs `count` ticks, each through `step`, which must tick the world once.
    pub fn tick_with(&self, count: u64, mut step: impl FnMut(&mut dyn Simulation)) -> Outcome<()> {
        let takes_input = self.runtime.host().takes_input();
        drop(self.live()?);
        for _ in 0..count {
            self.check_stopped()?;
            self.notify(|observer| observer.before_tick(self))?;
            let mut live = self.live()?;
            let Live { world, input, ticks, .. } = &mut *live;
            if takes_input {
                // A press that the host refuses is spent too, or every later tick would fail.
                let taken = world.input(input);
                input.end_tick();
                taken?;
            }
            step(&mut **world);
            *ticks += 1;
            self.watch.pass_tick(Some(*ticks));
            drop(live);
            self.notify(|observer| observer.after_tick(self))?;
        }
        Ok(())
    }

    /// The steps since the world was made, if there is one yet.
    pub fn tick_count(&self) -> Option<u64> {
        self.stage.borrow().live.as_ref().map(|live| live.ticks)
    }

    pub(crate) fn world_seed(&self) -> u64 {
        self.stage.borrow().seed
    }

    /// The world as it is now.
    pub fn snapshot(&self) -> Outcome<Snapshot> {
        let seed = self.world_seed();
        let live = self.live()?;
        Ok(Snapshot {
            host: self.runtime.host().name.to_owned(),
            seed,
            ticks: live.ticks,
            input: live.input.clone(),
            identity: Some(live.identity),
            bytes: live.world.snapshot()?,
        })
    }

    /// A copy of the world that lives beside it, if the host can have one.
    pub(crate) fn twin_world(&self) -> Option<Box<dyn Simulation>> {
        let host = Some(self.runtime.host()).filter(|host| !host.keeps_global_state)?;
        let snapshot = self.snapshot().ok()?;
        (host.restore)(&self.setup(snapshot.seed), &snapshot.bytes).ok()
    }

    /// Replaces the world with a snapshot's.
    pub fn restore(&self, snapshot: &Snapshot) -> Outcome<()> {
        self.replace_world(Some(snapshot.seed), |setup| {
            (self.runtime.host().restore)(setup, &snapshot.bytes)
        })?;
        let mut live = self.live()?;
        (live.ticks, live.input) = (snapshot.ticks, snapshot.input.clone());
        self.watch.pass_tick(Some(snapshot.ticks));
        live.identity = snapshot.identity.unwrap_or(live.identity);
        Ok(())
    }

    pub(crate) fn remember_saved(&self, file: &[u8], snapshot: &Snapshot) {
        self.history
            .borrow_mut()
            .saved
            .extend(snapshot.identity.map(|it| (Sha256::digest(file).into(), it)));
    }

    pub(crate) fn saved_identity(&self, file: &[u8]) -> Option<u32> {
        self.history.borrow().saved.get(&Sha256::digest(file)[..]).copied()
    }
}
