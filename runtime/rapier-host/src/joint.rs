//! Joints between two bodies.

use rapier2d::prelude::{
    FixedJointBuilder, GenericJoint, ImpulseJointHandle, Pose, RevoluteJointBuilder,
    RopeJointBuilder, SpringJointBuilder, Vector,
};
use serde::{Deserialize, Serialize};
use tickwright::{Entity, Handle};

use crate::body::Body;
use crate::world::{Removal, World};

/// How briskly a motor makes up the speed that it lacks.
const MOTOR_GAIN: f32 = 200.0;

/// A joint's place in the engine, and what it was made from.
#[derive(Deserialize, Serialize)]
pub struct Joint {
    /// Empty until the next tick.
    pub impulse: Option<ImpulseJointHandle>,
    pub data: GenericJoint,
    pub bodies: [u64; 2],
    pub link: Link,
}

impl Entity for Joint {
    const KIND: &'static str = "joint";
}

/// How two bodies are joined. Ropes and springs run between their centres.
#[derive(Clone, Copy, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Link {
    Hinge { x: f32, y: f32, motor: Option<f32> },
    Rope { length: f32 },
    Spring { length: f32, stiffness: f32, damping: f32 },
    Weld,
}

impl Link {
    fn between(self, first: &Pose, second: &Pose) -> GenericJoint {
        match self {
            Self::Hinge { x, y, motor } => {
                let hinge = RevoluteJointBuilder::new()
                    .local_anchor1(first.inverse_transform_point(Vector::new(x, y)))
                    .local_anchor2(second.inverse_transform_point(Vector::new(x, y)))
                    .contacts_enabled(false);
                motor.map_or(hinge, |speed| hinge.motor_velocity(speed, MOTOR_GAIN)).into()
            }
            Self::Rope { length } => RopeJointBuilder::new(length).into(),
            Self::Spring { length, stiffness, damping } => {
                SpringJointBuilder::new(length, stiffness, damping).into()
            }
            Self::Weld => FixedJointBuilder::new()
                .local_frame1(first.inv_mul(second))
                .contacts_enabled(false)
                .into(),
        }
    }
}

impl World {
    pub(crate) fn join(&mut self, [a, b]: [Handle<Body>; 2], link: Link) -> Handle<Joint> {
        let data = link.between(self.rigid(a).position(), self.rigid(b).position());
        let id = self.next_id();
        self.joints.insert(id, Joint { impulse: None, data, bodies: [a.id(), b.id()], link });
        Handle::new(id)
    }

    pub(crate) fn remove_joint(&mut self, joint: Handle<Joint>) {
        let impulse = self.joints.remove(&joint.id()).and_then(|removed| removed.impulse);
        self.removals.extend(impulse.map(Removal::Joint));
    }

    /// Where the joint is fixed to each of its bodies.
    pub(crate) fn anchors(&self, joint: &Joint) -> [Vector; 2] {
        let [first, second] = joint.bodies.map(|id| self.rigid(Handle::new(id)).position());
        [
            first.transform_point(joint.data.local_anchor1()),
            second.transform_point(joint.data.local_anchor2()),
        ]
    }
}
