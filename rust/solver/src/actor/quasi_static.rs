//! Sees when an actor leans on something fixed, so steadily that its inertia plays no part.
//!
//! Such a tick can be solved in slow motion. With substeps k times as long and bones k² times as
//! heavy, every stiffness, and so every depth, stays the same.

use glam::Vec3;

use super::{Actor, Bone};
use crate::Twist;

/// The factor k. It makes two substeps at 90 Hz.
pub(crate) const SLOWNESS: f32 = 2.5;
/// Its bones must be slower than this, in m/s and rad/s.
pub(super) const QUASI_STATIC_SPEED: f32 = 0.15;
pub(super) const QUASI_STATIC_TURN: f32 = 1.5;
/// Their ghosts, which tremble, may be this many times as fast.
const GHOST_LEEWAY: f32 = 2.0;
/// The share of the cone of friction that its drive may use. It would start a slide sluggishly.
const CONE_SHARE: f32 = 0.8;
/// The drive can always push sideways with this share of its force.
const LEAST_SLANT: f32 = 0.4;
/// Seconds for which all that must have been so.
const PATIENCE: f32 = 0.05;

impl Actor {
    pub(crate) fn is_quasi_static(&self) -> bool {
        self.steady > PATIENCE
    }

    /// Call it once a tick, after aiming. `friction` is the least of the bodies that it touches,
    /// if it presses with all its strength and they all stand still.
    pub(crate) fn update_quasi_static(&mut self, friction: Option<f32>, dt: f32) {
        let is_slow = |velocity: Twist, leeway: f32| {
            velocity.linear.length() < leeway * QUASI_STATIC_SPEED * self.scale
                && velocity.angular.length() < leeway * QUASI_STATIC_TURN
        };
        let is_calm = |bone: &Bone| {
            let ghost = Twist::between(&bone.last_target, &bone.target, bone.center(), dt);
            bone.is_free_body() && is_slow(bone.velocity, 1.0) && is_slow(ghost, GHOST_LEEWAY)
        };
        let is_steady = friction.is_some_and(|friction| self.sticks(friction))
            && self.hold.is_none()
            && !self.has_actor_contact()
            && !self.is_supporting_root()
            && self.bones.iter().all(is_calm);
        self.steady = if is_steady { self.steady + dt } else { 0.0 };
    }

    /// Whether friction holds it against the pull towards its ghost.
    fn sticks(&self, mut friction: f32) -> bool {
        let mut reaction = Vec3::ZERO;
        for contact in self.contacts.iter().filter(|contact| contact.impulse > 0.0) {
            let bone = &self.bones[self.colliders[contact.capsule].capsule.bone];
            friction = friction.min(bone.def.settings.friction);
            reaction += contact.normal * contact.impulse;
        }
        let (first, normal) = (&self.bones[0], reaction.normalize_or_zero());
        let pull = first.target * first.center() - first.pose * first.center();
        let (inwards, sideways) = (-pull.dot(normal), pull.cross(normal).length());
        sideways.max(LEAST_SLANT * inwards.abs()) < CONE_SHARE * friction * inwards
    }
}
