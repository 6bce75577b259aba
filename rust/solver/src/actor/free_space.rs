//! Moves an actor without Rapier while nothing is near it.
//!
//! The first bone is a force-limited mass. The others keep their targets relative to it.

use glam::Vec3;
use tangible_hand::Pose;

use super::bone::Channel;
use super::drive::{CATCH_UP_SPEED, CATCH_UP_TURN, braking_speed};
use super::{Actor, Bone};
use crate::motion::{Twist, normalized, turn};

/// Seconds.
const UNHINDERED_AFTER: f32 = 0.1;

impl Actor {
    /// Whether Rapier would only repeat what [`Self::step_in_free_space`] does.
    pub(crate) fn is_in_free_space(&self) -> bool {
        self.hold.is_none()
            && !self.is_supporting_root()
            && self.bones.iter().all(|bone| bone.follows_exactly)
            && (!self.is_inserted() || (1..self.bones.len()).all(|bone| self.is_in_shape(bone)))
    }

    /// Whether a joint has recovered from what bent it, so that leaving Rapier shows no step.
    pub(super) fn is_in_shape(&self, bone: usize) -> bool {
        let (local, wanted) = (self.local_pose(bone), self.bones[bone].last_local);
        local.translation.distance(wanted.translation) < 0.002 * self.scale
            && turn(local.rotation, wanted.rotation).length() < 0.03
    }

    /// Whether it has been free for so long that its next contact would be a new impact.
    pub(super) fn is_unhindered(&self) -> bool {
        self.untouched > UNHINDERED_AFTER && self.is_in_free_space()
    }

    /// In the open, joints whose ghost has jumped jump with it, and so gain no speed from that.
    pub(super) fn skip_joint_jumps(&mut self, dt: f32) {
        let jumped = |bone: &Bone| {
            turn(bone.last_local.rotation, bone.local.rotation).length()
                > 1.01 * super::FASTEST_JOINT * dt
        };
        if self.is_inserted() || !self.is_in_free_space() || !self.bones.iter().any(jumped) {
            return;
        }
        for index in 1..self.bones.len() {
            let parent = self.parent_of(index);
            let (pose, target, center, velocity) = (
                parent.pose,
                parent.last_target,
                parent.pose * parent.center(),
                parent.velocity,
            );
            let bone = &mut self.bones[index];
            (bone.last_local, bone.last_target) = (bone.local, target * bone.local);
            bone.pose = normalized(pose * bone.local);
            bone.velocity = Twist {
                linear: velocity.at(bone.pose * bone.center() - center),
                ..velocity
            };
        }
        self.displaced = true;
    }

    /// Gives the bones the velocities of [`Self::step_in_free_space`], and returns where that takes the first.
    /// So an actor moves the same whether or not something is near.
    pub(super) fn take_free_space_velocities(&mut self, dt: f32) -> Pose {
        let starts: Vec<Pose> = self.bones.iter().map(|bone| bone.pose).collect();
        self.step_in_free_space(dt);
        let end = self
            .bones
            .first()
            .map_or(Pose::IDENTITY, |first| first.pose);
        for (bone, start) in self.bones.iter_mut().zip(starts) {
            bone.pose = start;
        }
        end
    }

    pub(crate) fn step_in_free_space(&mut self, dt: f32) {
        let Some(first) = self.bones.first_mut() else {
            return;
        };
        let center = first.center();
        let ghost = Twist::between(&first.last_target, &first.target, center, dt);
        let exact = Twist::between(&first.pose, &first.target, center, dt);
        let chase = |channel, exact: Vec3, ghost: Vec3, now: Vec3, acceleration: f32, cap: f32| {
            if channel == Channel::Placed {
                return exact;
            }
            let behind = exact - ghost;
            let cap = cap.min(braking_speed(behind.length() * dt, acceleration));
            let wanted = ghost + behind.clamp_length_max(cap);
            now + (wanted - now).clamp_length_max(acceleration * dt)
        };
        let acceleration = self.strength * self.scale / first.mass();
        let spin_up = self.strength * first.def.tuning.leverage / first.inertia();
        let (now, cap) = (first.velocity, CATCH_UP_SPEED * self.scale);
        first.velocity = Twist {
            linear: chase(
                first.linear,
                exact.linear,
                ghost.linear,
                now.linear,
                acceleration,
                cap,
            ),
            angular: chase(
                first.angular,
                exact.angular,
                ghost.angular,
                now.angular,
                spin_up,
                CATCH_UP_TURN,
            ),
        };
        first.pose = first.velocity.advance(&first.pose, center, dt);

        for index in 1..self.bones.len() {
            let parent = self.parent_of(index).pose;
            let bone = &mut self.bones[index];
            let pose = normalized(parent * bone.local);
            bone.velocity = Twist::between(&bone.pose, &pose, bone.center(), dt);
            bone.pose = pose;
        }
    }
}
