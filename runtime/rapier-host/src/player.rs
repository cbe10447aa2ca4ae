//! The body that input moves: it runs, jumps and fires.

use rapier2d::prelude::{CoefficientCombineRule, Vector};
use serde::{Deserialize, Serialize};
use tickwright::{Api, Handle, Input};

use crate::body::{Body, Colour, Shape, Traits};
use crate::world::World;

const SHAPE: Shape = Shape::Capsule { radius: 0.4, height: 1.2 };
const RUN_SPEED: f32 = 6.0;
const JUMP_SPEED: f32 = 6.5;
const GROUND_ACCELERATION: f32 = 40.0;
const AIR_ACCELERATION: f32 = 15.0;
/// The cosine of the steepest slope that can be stood on, about 45°.
const FOOTING: f32 = 0.7;
const BULLET: Shape = Shape::Ball { radius: 0.08 };
const BULLET_SPEED: f32 = 40.0;
/// How far from the player's centre a bullet starts, which is clear of its body.
const MUZZLE: f32 = 0.75;

#[derive(Clone, Copy, Deserialize, Serialize)]
pub struct Player {
    pub body: u64,
    /// -1 for left, 1 for right.
    pub facing: f32,
}

/// What the player wants of the next tick.
#[derive(Default)]
pub struct Controls {
    run: f32,
    jump: bool,
    fire: bool,
    aim: Option<Vector>,
}

impl Controls {
    pub fn register(api: &mut Api<World>) {
        api.button("left", "Runs left.");
        api.button("right", "Runs right.");
        api.button("jump", "Jumps, from the ground only.");
        api.button("fire", "Fires one bullet at the pointer, or straight ahead.");
        api.axis("move_x", "Runs at this share of full speed; left is negative.");
        api.pointer("Where `fire` aims.");
    }

    pub fn read(input: &Input) -> Self {
        let keys = f32::from(input.held("right")) - f32::from(input.held("left"));
        Self {
            run: (keys + input.axis("move_x") as f32).clamp(-1.0, 1.0),
            jump: input.pressed("jump"),
            fire: input.pressed("fire"),
            aim: input.pointer().map(|at| Vector::new(at.x as f32, at.y as f32)),
        }
    }
}

impl World {
    pub(crate) fn add_player(&mut self, at: Vector) -> Handle<Body> {
        let traits =
            Traits { friction: 0.0, density: 4.0, colour: Some(Colour::Mint), ..Traits::default() };
        let body = self.add_body(at, SHAPE, &traits);
        self.rigid_mut(body).lock_rotations(true, true);
        // With any friction, running at a wall would be a way to hang on it.
        let collider = self.body(body).collider;
        self.physics.colliders[collider].set_friction_combine_rule(CoefficientCombineRule::Min);
        self.player = Some(Player { body: body.id(), facing: 1.0 });
        body
    }

    pub(crate) fn player_body(&self) -> Option<Handle<Body>> {
        self.player.map(|player| Handle::new(player.body))
    }

    pub(crate) fn is_grounded(&self, body: Handle<Body>) -> bool {
        let own = self.body(body).collider;
        // The contact that a jump starts from is still listed for one tick.
        let has_jumped = self.rigid(body).linvel().y > JUMP_SPEED * 0.9;
        let mut pairs = self.physics.contact_pairs_with(own);
        !has_jumped
            && pairs.any(|pair| {
                // A normal points from the first collider to the second.
                let up = if pair.collider1 == own { -1.0 } else { 1.0 };
                pair.solver_manifolds().iter().any(|manifold| {
                    manifold.data.num_active_contacts() > 0 && manifold.data.normal.y * up > FOOTING
                })
            })
    }

    pub(crate) fn steer(&mut self) {
        let Controls { run, jump, fire, aim } = std::mem::take(&mut self.controls);
        let Some(player) = &mut self.player else { return };
        if run != 0.0 {
            player.facing = run.signum();
        }
        let (body, facing) = (Handle::new(player.body), player.facing);
        let is_grounded = self.is_grounded(body);
        let acceleration = if is_grounded { GROUND_ACCELERATION } else { AIR_ACCELERATION };
        let most = acceleration * self.physics.integration_parameters.dt;

        let before = self.rigid(body).linvel();
        let after = Vector::new(
            before.x + (run * RUN_SPEED - before.x).clamp(-most, most),
            if jump && is_grounded { JUMP_SPEED } else { before.y },
        );
        // Setting a velocity wakes the body, and a player at rest should be able to sleep.
        if after != before {
            self.rigid_mut(body).set_linvel(after, run != 0.0 || jump);
        }
        if fire {
            let from = self.rigid(body).translation();
            let direction = aim.and_then(|aim| (aim - from).try_normalize());
            self.fire(from, direction.unwrap_or(Vector::X * facing));
        }
    }

    fn fire(&mut self, from: Vector, direction: Vector) {
        let traits = Traits {
            velocity: (direction * BULLET_SPEED).into(),
            density: 12.0,
            bullet: true,
            colour: Some(Colour::Amber),
            ..Traits::default()
        };
        self.add_body(from + direction * MUZZLE, BULLET, &traits);
    }
}
