//! What the world must know of a ragdoll, beyond what every actor has.

use glam::{Quat, Vec3};
use rapier3d::parry::bounding_volume::Aabb;
use rapier3d::prelude::{JointAxesMask, PhysicsWorld};
use tangible_hand::Pose;

use super::envelope::Ball;
use super::range::Stops;
use super::self_collision::SelfCollision;
use super::tumbling::Tumble;
use crate::actor::limit;
use crate::{Actor, BoneGoal, Other};

/// The share of its torque that a wrist uses on a limp part.
const LIMP_TORQUE: f32 = 0.12;

/// What a ragdoll does in place of a solver step, if nothing disturbs it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Rest {
    /// It takes its ghost's pose.
    Posed,
    Asleep,
}

#[derive(Default)]
pub(crate) struct Articulation {
    /// These five have an entry for each body. Gravity is in m/s².
    pub(super) skeleton_bones: Vec<usize>,
    pub(super) binds: Vec<Option<Quat>>,
    pub(super) balls: Vec<Ball>,
    pub(super) stops: Vec<Stops>,
    pub(super) gravity: Vec<Vec3>,
    pub self_collision: SelfCollision,
    pub grabbable: bool,
    pub(super) has_mittens: bool,
    pub(super) tumble: Option<Tumble>,
    /// Of unit length.
    pub up: Vec3,
    /// The height along `up`, in the solver's space, below which a bone is a foot.
    pub ankles: f32,
    /// What it asks for in this tick, and what it was granted in the last step.
    pub may_rest: Option<Rest>,
    pub rest: Option<Rest>,
    /// The box of its last sweep. None once that may be out of date.
    pub bounds: Option<Aabb>,
    /// Whether it rests so far from all other actors that its colliders were not swept.
    pub is_alone: bool,
    /// Whether it is posed, and nothing is about to end that.
    pub(super) is_clear: bool,
    pub(super) is_coasting: bool,
    /// What lay around it as it fell asleep, with the pose and the number of parts of each.
    pub bed: Vec<(Other, Pose, usize)>,
}

/// A body without a `bind` has no range, and its angles are measured from the ghost's pose.
pub(super) fn goal(bind: Option<Quat>, local: Pose) -> BoneGoal {
    BoneGoal {
        anchor: None,
        local,
        bind: bind.unwrap_or(local.rotation),
    }
}

impl Actor {
    /// Whether the last step left it out.
    pub fn is_resting(&self) -> bool {
        self.ragdoll.as_ref().is_some_and(|it| it.rest.is_some())
    }

    /// Whether it has not moved at all since the step before.
    pub fn is_asleep(&self) -> bool {
        self.ragdoll
            .as_ref()
            .is_some_and(|it| it.rest == Some(Rest::Asleep))
    }

    pub fn is_ragdoll(&self) -> bool {
        self.ragdoll.is_some()
    }

    /// The meters by which two of its own colliders may overlap. None if they never meet.
    pub(crate) fn own_allowance(&self, a: usize, b: usize) -> Option<f32> {
        let bone = |collider: usize| Some(self.colliders.get(collider)?.capsule.bone);
        (self.ragdoll.as_ref()?.self_collision).allowance(bone(a)?, bone(b)?)
    }

    /// A posed ragdoll is given only its targets. This works out what they ask of its joints.
    pub(super) fn derive_goals(&mut self) {
        let Some(ragdoll) = (self.ragdoll.as_ref()).filter(|it| it.rest == Some(Rest::Posed))
        else {
            return;
        };
        for (index, bind) in ragdoll.binds.iter().enumerate().skip(1) {
            let (parent, bone) = (self.parent_of(index), &self.bones[index]);
            let locals = [
                parent.last_target.inv_mul(&bone.last_target),
                parent.target.inv_mul(&bone.target),
            ];
            for local in locals {
                self.bones[index].set_goal(&goal(*bind, local), self.scale, None);
            }
        }
    }

    /// So that the world looks around a limp body, and not where it would stand.
    pub(super) fn aim_at_itself(&mut self) {
        (self.bones.iter_mut()).for_each(|bone| bone.target = bone.pose);
        self.rest();
    }

    /// A hand goes along with the turn of a limp part. Held stiffly, a head could only be lifted
    /// together with the chest.
    fn ease_wrist(&self, rapier: &mut PhysicsWorld) {
        let wrist = self.bones.first().filter(|_| self.holds_limp);
        let joint = wrist.and_then(|wrist| wrist.handles?.to_root);
        if let Some(joint) = joint.and_then(|it| rapier.impulse_joints.get_mut(it, false)) {
            let motors = &mut joint.data.motors[3..];
            motors
                .iter_mut()
                .for_each(|motor| motor.max_force *= LIMP_TORQUE);
        }
    }

    /// Adds a ragdoll's weight and its stops to what [`Self::drive`] has given Rapier.
    pub(crate) fn articulate(&self, rapier: &mut PhysicsWorld, dt: f32) {
        let Some(ragdoll) = &self.ragdoll else {
            return self.ease_wrist(rapier);
        };
        for ((bone, gravity), stops) in self.bones.iter().zip(&ragdoll.gravity).zip(&ragdoll.stops)
        {
            let Some(handles) = bone.handles else {
                continue;
            };
            let body = &mut rapier.bodies[handles.body];
            body.reset_forces(false);
            body.add_force(*gravity * bone.mass(), false);
            if ragdoll.tumble.is_some() {
                self.rub(bone, rapier, dt);
            }
            let joint = handles.to_parent;
            let Some(joint) = joint.and_then(|it| rapier.impulse_joints.get_mut(it, false)) else {
                continue;
            };
            let given = stops.foreseen.unwrap_or(stops.limits.map(Some));
            for (axis, range) in given.into_iter().enumerate() {
                if stops.limits[axis] == [0.0; 2] {
                    joint.data.locked_axes |= JointAxesMask::from_bits_truncate(8 << axis);
                } else if let Some([lower, upper]) = range.filter(|it| it[1] - it[0] < 6.0) {
                    limit(&mut joint.data, 3 + axis, [lower, upper]);
                }
            }
        }
    }
}
