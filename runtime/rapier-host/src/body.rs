//! Bodies: one shape each.

use rapier2d::prelude::{
    CoefficientCombineRule, ColliderBuilder, ColliderHandle, RigidBodyBuilder, RigidBodyHandle,
    SharedShape, Vector,
};
use serde::{Deserialize, Serialize};
use tickwright::{Entity, Handle};

use crate::world::{World, Xy};

/// A body's place in the engine, and its looks.
#[derive(Deserialize, Serialize)]
pub struct Body {
    pub rigid: RigidBodyHandle,
    pub collider: ColliderHandle,
    pub shape: Shape,
    pub colour: Colour,
    pub sleeps: bool,
}

impl Entity for Body {
    const KIND: &'static str = "body";
}

#[derive(Clone, Copy, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Shape {
    Box {
        width: f32,
        height: f32,
    },
    Ball {
        radius: f32,
    },
    /// Upright, and `height` from tip to tip.
    Capsule {
        radius: f32,
        height: f32,
    },
}

#[derive(Clone, Copy, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Colour {
    Amber,
    Coral,
    Violet,
    Sky,
    Mint,
    Slate,
}

/// The options of `add_box` and `add_ball`.
#[derive(Deserialize)]
#[serde(default)]
pub struct Traits {
    pub fixed: bool,
    pub angle: f32,
    pub velocity: Xy,
    pub spin: f32,
    pub density: f32,
    pub friction: f32,
    pub bounce: f32,
    /// Swept against moving bodies too, and not only against fixed ones.
    pub bullet: bool,
    /// Whether the engine may stop it when it has been slow for a while.
    pub sleeps: bool,
    pub colour: Option<Colour>,
}

impl Default for Traits {
    fn default() -> Self {
        Self {
            fixed: false,
            angle: 0.0,
            velocity: Xy::default(),
            spin: 0.0,
            density: 1.0,
            friction: 0.5,
            bounce: 0.0,
            bullet: false,
            sleeps: true,
            colour: None,
        }
    }
}

impl Shape {
    fn geometry(self) -> SharedShape {
        match self {
            Self::Box { width, height } => SharedShape::cuboid(width / 2.0, height / 2.0),
            Self::Ball { radius } => SharedShape::ball(radius),
            Self::Capsule { radius, height } => {
                SharedShape::capsule_y(height / 2.0 - radius, radius)
            }
        }
    }
}

impl Traits {
    fn colour(&self, id: u64) -> Colour {
        const IN_TURN: [Colour; 4] = [Colour::Violet, Colour::Sky, Colour::Amber, Colour::Coral];
        let by_default = if self.fixed { Colour::Slate } else { IN_TURN[id as usize % 4] };
        self.colour.unwrap_or(by_default)
    }
}

impl World {
    pub(crate) fn add_body(&mut self, at: Vector, shape: Shape, traits: &Traits) -> Handle<Body> {
        let id = self.next_id();
        let kind = if traits.fixed { RigidBodyBuilder::fixed } else { RigidBodyBuilder::dynamic };
        let rigid = kind()
            .translation(at)
            .rotation(traits.angle)
            .linvel(Vector::new(traits.velocity.x, traits.velocity.y))
            .angvel(traits.spin)
            .can_sleep(traits.sleeps)
            .ccd_enabled(traits.bullet);
        let collider = ColliderBuilder::new(shape.geometry())
            .density(traits.density)
            .friction(traits.friction)
            .restitution(traits.bounce)
            .restitution_combine_rule(CoefficientCombineRule::Max)
            .user_data(id.into());
        let (rigid, collider) = self.physics.insert(rigid, collider);
        self.bodies.insert(
            id,
            Body { rigid, collider, shape, colour: traits.colour(id), sleeps: traits.sleeps },
        );
        Handle::new(id)
    }

    pub(crate) fn geometry(&self, body: &Body) -> &dyn rapier2d::prelude::Shape {
        self.physics.colliders[body.collider].shape()
    }
}
