//! Leaves out of Rapier the fingers that it has nothing to decide for.
//!
//! A step costs nearly in proportion to its joints. A finger that can meet nothing in this tick
//! follows its goal exactly. On a body in a rigid hold, that goal lies on the surface already.

use std::ops::Range;

use glam::Quat;
use rapier3d::prelude::PhysicsWorld;

use super::bone::Channel;
use super::{Actor, Bone, Collider};
use crate::ActorId;
use crate::motion::{Twist, normalized};

/// A child of the first bone, with all that hangs on it.
pub(crate) struct Limb {
    pub bones: Range<usize>,
    /// Whether its joints alone move it, and it is known where they take it.
    is_plain: bool,
    /// Whether its goal lies on the held body.
    pub is_wrapped: bool,
}

impl Limb {
    /// The bones of each limb must follow one another.
    pub(super) fn all_of(bones: &[Bone]) -> Vec<Self> {
        let starts = (1..bones.len()).filter(|index| bones[*index].def.parent == Some(0));
        let ends = starts.clone().skip(1).chain([bones.len()]);
        let is_plain = |bone: &Bone| {
            bone.jointed
                && bone.follows_exactly
                && bone.angular == Channel::FromParent
                && bone.linear != Channel::FromRoot
        };
        starts
            .zip(ends)
            .map(|(start, end)| Self {
                bones: start..end,
                is_plain: bones[start..end].iter().all(is_plain),
                is_wrapped: false,
            })
            .collect()
    }
}

impl Actor {
    /// Whether a bone belongs to a limb that lies on the held body.
    pub(crate) fn is_wrapped(&self, bone: usize) -> bool {
        self.limbs
            .iter()
            .any(|limb| limb.is_wrapped && limb.bones.contains(&bone))
    }

    /// Takes a bone's solved pose for the goal that it had in the last tick. Parents come first.
    pub(crate) fn restart_goal(&mut self, index: usize) {
        let (parent, solved) = (self.parent_of(index).last_target, self.local_pose(index));
        let bone = &mut self.bones[index];
        bone.last_local.rotation = bone.nearest_allowed(solved.rotation);
        bone.last_target = normalized(parent * bone.last_local);
    }

    /// Changes this tick's goal. Parents come first.
    pub(crate) fn set_goal_rotation(&mut self, index: usize, rotation: Quat) {
        let parent = self.parent_of(index).target;
        let bone = &mut self.bones[index];
        bone.local.rotation = rotation;
        bone.target = normalized(parent * bone.local);
    }

    /// One bit for each limb that Rapier must solve in this tick. `is_crowded` tells whether a
    /// collider may meet anything.
    pub(crate) fn needed_limbs(&self, is_crowded: impl Fn(&Collider) -> bool) -> u32 {
        // After a blow, any part can be thrown at anything.
        let calm = self.striking.is_empty() && !self.is_supporting_root();
        let is_needed = |limb: &Limb| {
            let predictable = limb.bones.clone().all(|index| self.is_in_shape(index));
            let mut colliders = self
                .colliders
                .iter()
                .filter(|collider| collider.enabled && limb.bones.contains(&collider.capsule.bone));
            !(calm && limb.is_plain && predictable) || colliders.any(&is_crowded)
        };
        let limbs = self.limbs.iter().enumerate();
        limbs.fold(0, |bits, (index, limb)| {
            bits | u32::from(is_needed(limb)) << index
        })
    }

    /// Adds the `needed` limbs to Rapier, and removes the others.
    pub(crate) fn choose_limbs(&mut self, id: ActorId, needed: u32, rapier: &mut PhysicsWorld) {
        for index in 0..self.limbs.len() {
            let limb = &self.limbs[index];
            let wanted = needed >> index & 1 == 1 && !(self.is_posed && limb.is_plain);
            let bones = limb.bones.clone();
            match (wanted, self.bones[bones.start].handles.is_some()) {
                (true, false) => self.insert_bones(id, bones, rapier),
                (false, true) => self.remove_bones(bones, rapier),
                _ => {}
            }
        }
    }

    /// After the step: takes along the limbs that were left out.
    pub(crate) fn carry_limbs(&mut self, dt: f32) {
        for limb in 0..self.limbs.len() {
            let bones = self.limbs[limb].bones.clone();
            if self.bones[bones.start].handles.is_none() {
                bones.for_each(|index| self.carry(index, dt));
            }
        }
    }

    fn carry(&mut self, index: usize, dt: f32) {
        let parent = self.parent_of(index);
        let (frame, center, velocity) = (parent.pose, parent.center(), parent.velocity);
        let bone = &mut self.bones[index];
        let (from, to) = (bone.last_local, bone.local);
        let own = Twist::between(&from, &to, bone.center(), dt).rotated(frame.rotation);
        bone.pose = normalized(frame * to);
        bone.velocity = Twist {
            linear: velocity.at(bone.pose * bone.center() - frame * center) + own.linear,
            angular: velocity.angular + own.angular,
        };
    }
}
