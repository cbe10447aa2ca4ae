//! The physics world, with what the engine does not keep: ids, looks and the player.

use std::collections::BTreeMap;

use rapier2d::prelude::{
    ContactPair, ImpulseJointHandle, PhysicsWorld, RigidBody, RigidBodyHandle, Vector,
};
use serde::{Deserialize, Serialize};
use tickwright::Handle;

use crate::body::{Body, Shape, Traits};
use crate::joint::Joint;
use crate::player::{Controls, Player};

/// How far from the origin a body may go, along either axis, before it is removed.
pub const EDGE: f32 = 1000.0;
const FLOOR: Shape = Shape::Box { width: 200.0, height: FLOOR_DEPTH };
const FLOOR_DEPTH: f32 = 40.0;

/// A place or a direction, as scripts write it.
#[derive(Clone, Copy, Default, Deserialize, Serialize)]
pub struct Xy {
    pub x: f32,
    pub y: f32,
}

impl From<Vector> for Xy {
    fn from(vector: Vector) -> Self {
        Self { x: vector.x, y: vector.y }
    }
}

/// Something that scripts no longer see, and that the engine has yet to be told of.
#[derive(Deserialize, Serialize)]
pub enum Removal {
    Body(RigidBodyHandle),
    Joint(ImpulseJointHandle),
}

/// Rigid bodies and joints in a plane.
#[derive(Deserialize, Serialize)]
pub struct World {
    pub(crate) physics: PhysicsWorld,
    pub(crate) seed: u64,
    /// Ids are never given out twice, so a handle to something removed stays stale.
    pub(crate) last_id: u64,
    pub(crate) bodies: BTreeMap<u64, Body>,
    pub(crate) joints: BTreeMap<u64, Joint>,
    pub(crate) removals: Vec<Removal>,
    pub(crate) floor: Option<u64>,
    pub(crate) player: Option<Player>,
    /// Given before each tick, and used up by it.
    #[serde(skip)]
    pub(crate) controls: Controls,
    #[serde(skip)]
    pub(crate) drops_scratch: bool,
}

impl World {
    pub(crate) fn empty(seed: u64, gravity: Vector) -> Self {
        Self {
            physics: PhysicsWorld { gravity, ..PhysicsWorld::default() },
            seed,
            last_id: 0,
            bodies: BTreeMap::new(),
            joints: BTreeMap::new(),
            removals: Vec::new(),
            floor: None,
            player: None,
            controls: Controls::default(),
            drops_scratch: false,
        }
    }

    pub(crate) fn lay_floor(&mut self) {
        let centre = Vector::new(0.0, -FLOOR_DEPTH / 2.0);
        let floor = self.add_body(centre, FLOOR, &Traits { fixed: true, ..Traits::default() });
        self.floor = Some(floor.id());
    }

    pub(crate) fn next_id(&mut self) -> u64 {
        self.last_id += 1;
        self.last_id
    }

    pub(crate) fn body(&self, body: Handle<Body>) -> &Body {
        &self.bodies[&body.id()]
    }

    pub(crate) fn rigid(&self, body: Handle<Body>) -> &RigidBody {
        &self.physics.bodies[self.body(body).rigid]
    }

    pub(crate) fn rigid_mut(&mut self, body: Handle<Body>) -> &mut RigidBody {
        let rigid = self.body(body).rigid;
        &mut self.physics.bodies[rigid]
    }

    /// Every body, oldest first.
    pub(crate) fn each_body(&self) -> impl Iterator<Item = (Handle<Body>, &Body, &RigidBody)> {
        (self.bodies.iter())
            .map(|(&id, body)| (Handle::new(id), body, &self.physics.bodies[body.rigid]))
    }

    pub(crate) fn moving(&self) -> impl Iterator<Item = &RigidBody> {
        self.each_body().map(|(.., rigid)| rigid).filter(|rigid| rigid.is_dynamic())
    }

    pub(crate) fn awake(&self) -> usize {
        self.moving().filter(|rigid| !rigid.is_sleeping()).count()
    }

    /// The pairs that touched in the last tick and still exist, with their bodies' ids.
    pub(crate) fn contacts(&self) -> impl Iterator<Item = ([u64; 2], &ContactPair)> {
        let id = |collider| {
            let id = self.physics.colliders.get(collider)?.user_data as u64;
            self.bodies.contains_key(&id).then_some(id)
        };
        (self.physics.contact_pairs().filter(|pair| pair.has_any_active_contact()))
            .filter_map(move |pair| Some(([id(pair.collider1)?, id(pair.collider2)?], pair)))
    }

    pub(crate) fn remove_body(&mut self, body: Handle<Body>) {
        let Some(removed) = self.bodies.remove(&body.id()) else { return };
        self.removals.push(Removal::Body(removed.rigid));
        self.joints.retain(|_, joint| !joint.bodies.contains(&body.id()));
        self.floor.take_if(|floor| *floor == body.id());
        self.player.take_if(|player| player.body == body.id());
    }

    /// The engine queues changes to its joints for the next step, and leaves that queue out when it
    /// is serialised. So that a snapshot is exact at any moment, they wait on this side instead.
    fn apply_edits(&mut self) {
        for removal in self.removals.drain(..) {
            match removal {
                Removal::Body(body) => drop(self.physics.remove_body(body)),
                Removal::Joint(joint) => drop(self.physics.remove_impulse_joint(joint)),
            }
        }
        for joint in self.joints.values_mut().filter(|joint| joint.impulse.is_none()) {
            let [first, second] = joint.bodies.map(|id| self.bodies[&id].rigid);
            joint.impulse = Some(self.physics.insert_impulse_joint(first, second, joint.data));
        }
    }

    pub(crate) fn step_physics(&mut self) {
        self.apply_edits();
        if self.drops_scratch {
            self.physics.physics_pipeline = Default::default();
            self.physics.ccd_solver = Default::default();
        }
        self.physics.step();
    }

    /// Removes what has left the world, or it would fall, awake, for ever.
    pub(crate) fn tidy(&mut self) {
        let is_inside = |at: Vector| at.x.abs() <= EDGE && at.y.abs() <= EDGE;
        let lost = self.each_body().filter(|(.., rigid)| !is_inside(rigid.translation()));
        for body in lost.map(|(body, ..)| body).collect::<Vec<_>>() {
            self.remove_body(body);
        }
    }
}
