//! Leaves out of Rapier the fingers that it has nothing to decide for.
//!
//! A step costs nearly in proportion to its joints. A finger that can meet nothing in this tick
//! either follows its ghost exactly, or lies where it has come to rest on a held body.

use std::ops::Range;

use glam::Vec3;
use rapier3d::prelude::PhysicsWorld;
use tangible_hand::Pose;

use super::bone::Channel;
use super::{Actor, Bone, Collider};
use crate::motion::{Twist, normalized, turn};
use crate::{ActorId, Contact};

/// Seconds for which a limb stays in Rapier after it was last needed. Adding one is not free.
const LINGER: f32 = 0.05;
/// A limb on a held body is wrapped around it once no joint has turned by this many radians in
/// this many seconds.
const REST_TURN: f32 = 0.05;
const REST_TIME: f32 = 0.1;
/// A joint that is held this many radians from its goal presses as hard as it can, however the
/// goal wanders.
const FULL_STRAIN: f32 = 0.2;
/// A change of a joint's strain in radians, or of its anchor in meters, that is more than a
/// tracker's noise.
const STIRRING_TURN: f32 = 0.1;
const STIRRING_SHIFT: f32 = 0.003;

/// A child of the first bone, with all that hangs on it.
pub(crate) struct Limb {
    pub bones: Range<usize>,
    /// Whether its joints alone move it, and it is known where they take it.
    is_plain: bool,
    /// Seconds since anything but a body that it is wrapped around was near.
    alone: f32,
    /// Seconds for which it has kept its shape, on a body that the actor holds by a joint.
    rest: f32,
}

/// How a bone has lain since its limb came to rest, relative to its parent.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Repose {
    pub local: Pose,
    strain: Vec3,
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
                alone: f32::MAX,
                rest: 0.0,
            })
            .collect()
    }

    pub fn is_wrapped(&self) -> bool {
        self.rest >= REST_TIME
    }

    pub(super) fn reset(&mut self) {
        (self.alone, self.rest) = (f32::MAX, 0.0);
    }
}

impl Bone {
    /// How hard its joint is driven about each axis while it lies at `local`, in radians.
    fn strain(&self, local: &Pose) -> Vec3 {
        let most = Vec3::splat(FULL_STRAIN);
        turn(local.rotation, self.local.rotation).clamp(-most, most)
    }

    fn is_stirring(&self, scale: f32) -> bool {
        let Repose { local, strain } = self.repose;
        (self.strain(&local) - strain).abs().max_element() > STIRRING_TURN
            || self.local.translation.distance(local.translation) > STIRRING_SHIFT * scale
    }
}

impl Actor {
    /// Whether a bone lies on the held body, and takes no notice of small changes of its ghost.
    pub(crate) fn is_wrapped(&self, bone: usize) -> bool {
        let lies = |limb: &Limb| limb.bones.contains(&bone) && limb.is_wrapped();
        self.limbs.iter().any(lies) && self.bones[bone].handles.is_none()
    }

    /// Ends the rest of the limbs whose ghost asks for something new, or of all unless the held
    /// body is `unchanged`. Call it before the sweep.
    pub(crate) fn stir_limbs(&mut self, unchanged: bool) {
        let holds = self.is_jointed() && unchanged;
        for limb in self.limbs.iter_mut().filter(|limb| limb.rest > 0.0) {
            let bones = &self.bones[limb.bones.clone()];
            if !holds || bones.iter().any(|bone| bone.is_stirring(self.scale)) {
                limb.rest = 0.0;
            }
        }
        for limb in self.limbs.iter().filter(|limb| limb.is_wrapped()) {
            for index in limb.bones.clone() {
                let parent = self.parent_of(index);
                let (target, last_target) = (parent.target, parent.last_target);
                let bone = &mut self.bones[index];
                bone.target = target * bone.repose.local;
                bone.last_target = last_target * bone.repose.local;
            }
        }
    }

    /// One bit for each limb that Rapier must solve in this tick. `is_crowded` tells whether a
    /// collider may meet anything, leaving out the held body if its second argument is set.
    pub(crate) fn needed_limbs(&self, is_crowded: impl Fn(&Collider, bool) -> bool) -> u32 {
        // After a blow, any part can be thrown at anything.
        let calm = self.striking.is_empty() && !self.is_supporting_root();
        let is_needed = |limb: &Limb| {
            let predictable =
                limb.is_wrapped() || limb.bones.clone().all(|index| self.is_in_shape(index));
            let mut colliders = self
                .colliders
                .iter()
                .filter(|collider| collider.enabled && limb.bones.contains(&collider.capsule.bone));
            !(calm && limb.is_plain && predictable)
                || colliders.any(|collider| is_crowded(collider, limb.is_wrapped()))
        };
        let limbs = self.limbs.iter().enumerate();
        limbs.fold(0, |bits, (index, limb)| {
            bits | u32::from(is_needed(limb)) << index
        })
    }

    /// Adds the `needed` limbs to Rapier, and removes those that have not been for a while.
    pub(crate) fn choose_limbs(
        &mut self,
        id: ActorId,
        needed: u32,
        rapier: &mut PhysicsWorld,
        dt: f32,
    ) {
        for index in 0..self.limbs.len() {
            let limb = &mut self.limbs[index];
            limb.alone = if needed >> index & 1 == 1 {
                0.0
            } else {
                limb.alone + dt
            };
            let (bones, wanted) = (limb.bones.clone(), limb.alone < LINGER);
            match (wanted, self.bones[bones.start].handles.is_some()) {
                (true, false) => self.insert_bones(id, bones, rapier),
                (false, true) => {
                    for index in bones.clone() {
                        self.bones[index].repose.local = self.local_pose(index);
                    }
                    self.remove_bones(bones, rapier);
                }
                _ => {}
            }
        }
    }

    /// Keeps the contacts of the limbs that lie on the held body, which no step reports.
    pub(crate) fn forget_solved_contacts(&mut self) {
        let (held, frame) = (self.held(), self.bones.first().map(|first| first.pose));
        let frame = frame.unwrap_or_default().append_translation(self.origin);
        let motion = frame * std::mem::replace(&mut self.contact_frame, frame).inverse();
        let mut contacts = std::mem::take(&mut self.contacts);
        contacts.retain_mut(|contact| {
            let bone = self.colliders[contact.capsule].capsule.bone;
            let kept = held.is_some_and(|held| contact.is_with(held)) && self.is_wrapped(bone);
            if kept {
                contact.point = motion * contact.point;
                contact.normal = (motion.rotation * contact.normal).normalize_or(contact.normal);
            }
            kept
        });
        self.contacts = contacts;
    }

    /// After the step: takes along the limbs that were left out, and sees which others are at rest.
    pub(crate) fn carry_limbs(&mut self, dt: f32) {
        let holds = self.is_jointed();
        for index in 0..self.limbs.len() {
            let limb = &self.limbs[index];
            let (bones, wrapped, rest) = (limb.bones.clone(), limb.is_wrapped(), limb.rest);
            let solved = self.bones[bones.start].handles.is_some();
            if !solved {
                for index in bones.clone() {
                    self.carry(index, wrapped, dt);
                }
            }
            let rests = |index: usize| {
                let since = self.bones[index].repose.local.rotation;
                turn(since, self.local_pose(index).rotation).length() < REST_TURN
            };
            let presses = |contact: &Contact| {
                contact.is_touching()
                    && self.held().is_some_and(|held| contact.is_with(held))
                    && bones.contains(&self.colliders[contact.capsule].capsule.bone)
            };
            self.limbs[index].rest = if !holds || !self.contacts.iter().any(presses) {
                0.0
            } else if rest > 0.0 && bones.clone().all(rests) {
                rest + dt
            } else {
                for index in bones {
                    let local = self.local_pose(index);
                    let strain = self.bones[index].strain(&local);
                    self.bones[index].repose = Repose { local, strain };
                }
                f32::MIN_POSITIVE
            };
        }
    }

    fn carry(&mut self, index: usize, wrapped: bool, dt: f32) {
        let parent = self.parent_of(index);
        let (frame, center, velocity) = (parent.pose, parent.center(), parent.velocity);
        let bone = &mut self.bones[index];
        let [from, to] = match wrapped {
            true => [bone.repose.local; 2],
            false => [bone.last_local, bone.local],
        };
        let own = Twist::between(&from, &to, bone.center(), dt).rotated(frame.rotation);
        bone.pose = normalized(frame * to);
        bone.velocity = Twist {
            linear: velocity.at(bone.pose * bone.center() - frame * center) + own.linear,
            angular: velocity.angular + own.angular,
        };
    }
}
