//! Carries poses between a hand and a rig's bones.
//!
//! A bone's pose is a *motion* from rest space to the world, applied to the bone's rest transform.
//! Motions are found from joint frames alone, so a rig's axes, units and mirroring drop out.

use glam::{Affine3A, Mat3, Quat, Vec3};

use super::{ArmState, Armature, BoneMap, Rig, finger_bones, frames};
use crate::{Finger, HandPose, JOINT_COUNT, Joint, Pose};

/// A skeleton that can be posed.
pub trait Bones {
    /// The bone's present pose, relative to its parent.
    fn local_pose(&self, bone: usize) -> Affine3A;
    /// The bone's present pose, relative to the skeleton.
    fn global_pose(&self, bone: usize) -> Affine3A;
    /// `pose` is relative to the parent, and has no shear.
    fn set_local_pose(&mut self, bone: usize, pose: Affine3A);
}

#[derive(Clone, Copy, Debug)]
pub struct Step {
    bone: usize,
    /// The step of the bone's parent.
    parent: Option<usize>,
    /// The joint whose motion the bone takes. None for a bone that only lies on the way to others.
    joint: Option<Joint>,
}

/// A lone hand's other roots move with the wrist, so that a cuff or a forearm stays attached.
pub fn plan(armature: &Armature, bones: &BoneMap, lone: bool) -> Vec<Step> {
    let mut steps: Vec<Step> = Vec::new();
    for &bone in armature.parents_first() {
        let carried = (lone && armature.parent(bone).is_none()).then_some(Joint::Wrist);
        let joint = Joint::ALL
            .into_iter()
            .find(|joint| bones[joint.index()] == Some(bone));
        let joint = joint.or(carried);
        let parent = steps
            .iter()
            .position(|step| Some(step.bone) == armature.parent(bone));
        let leads_on = || bones.iter().flatten().any(|&b| armature.is_within(b, bone));
        if joint.is_some() || parent.is_some() && leads_on() {
            steps.push(Step {
                bone,
                parent,
                joint,
            });
        }
    }
    steps
}

impl Rig {
    /// Poses the hand's bones as `hand`, at its size, and an avatar's arm to suit. `skeleton` is the
    /// skeleton's transform in the space of `hand`. Bones that would get no finite pose are left as
    /// they are.
    pub fn pose_bones(
        &self,
        hand: &HandPose,
        skeleton: Affine3A,
        state: &mut ArmState,
        bones: &mut impl Bones,
    ) {
        // Work about the wrist, where floats are fine however far away the world's origin is.
        let centre = hand.position(Joint::Wrist);
        let hand = hand.transformed(&Pose::from_translation(-centre), 1.0);
        let skeleton = Affine3A::from_translation(-centre) * skeleton;
        let motions = self.motions(&hand);
        if let Some(arm) = &self.arm {
            let wrist = motions[Joint::Wrist.index()];
            arm.pose(&self.armature, skeleton, wrist, state, bones);
        }

        let mut posed: Vec<Affine3A> = Vec::with_capacity(self.steps.len());
        for step in &self.steps {
            let parent = match (step.parent, self.armature.parent(step.bone)) {
                (Some(parent), _) => posed[parent],
                (None, Some(parent)) => skeleton * bones.global_pose(parent),
                (None, None) => skeleton,
            };
            let wanted = step.joint.and_then(|joint| {
                let pose = motions[joint.index()] * self.armature.rest(step.bone);
                let exact = parent.inverse() * pose;
                Some(self.keep_far_end(joint, step.bone, exact, without_shear(exact)?))
            });
            if let Some(pose) = wanted {
                bones.set_local_pose(step.bone, pose);
            }
            posed.push(parent * wanted.unwrap_or_else(|| bones.local_pose(step.bone)));
        }
    }

    /// A rigid part must end where the next begins, although a stretched parent has sheared it.
    /// `exact` is the pose that it should have, and `held` the nearest that a bone can.
    fn keep_far_end(&self, joint: Joint, bone: usize, exact: Affine3A, held: Affine3A) -> Affine3A {
        let Some(finger) = joint
            .finger()
            .filter(|_| self.is_segmented && !joint.is_tip())
        else {
            return held;
        };
        let next = finger_bones(&self.bones, finger).find(|(next, _)| *next > joint);
        let end = next.map_or(self.tips[finger as usize], |(next, _)| {
            self.rest.position(next)
        });
        let end = self.armature.rest(bone).inverse().transform_point3(end);
        let start = held.translation.into();
        carry(
            start,
            held.transform_vector3(end),
            exact.transform_vector3(end),
        ) * held
    }

    /// How many times larger the palm of `hand` is than the rig's.
    fn palm_ratio(&self, hand: &HandPose) -> Option<f32> {
        let span = |hand: &HandPose| -> f32 {
            let fingers = Finger::ALL[1..].iter().filter(|&&it| self.has_finger(it));
            let knuckles = fingers.map(|finger| hand.position(finger.knuckle()));
            knuckles
                .map(|at| at.distance(hand.position(Joint::Wrist)))
                .sum()
        };
        Some(span(hand) / span(&self.rest)).filter(|ratio| ratio.is_normal())
    }

    fn motions(&self, hand: &HandPose) -> [Affine3A; JOINT_COUNT] {
        let present = |finger| self.has_finger(finger);
        let size = (self.is_segmented.then(|| self.palm_ratio(hand)).flatten())
            .unwrap_or_else(|| frames::size_ratio(hand, &self.rest, present));
        let has_row = Finger::ALL[1..].iter().filter(|&&f| present(f)).count() > 1;
        let frame_of = |hand| frames::palm(hand, self.side, present).filter(|_| has_row);
        let turn = match frame_of(hand).zip(frame_of(&self.rest)) {
            Some((now, rest)) => now * rest.inverse(),
            None => hand[Joint::Wrist].rotation * self.rest[Joint::Wrist].rotation.inverse(),
        };
        let wrist = self.rest.position(Joint::Wrist);
        let palm = motion(wrist, hand.position(Joint::Wrist), turn, size);

        let mut motions = [palm; JOINT_COUNT];
        for finger in Finger::ALL.into_iter().filter(|&finger| present(finger)) {
            let mut turn = turn;
            // The metacarpals of a rigid palm go with it.
            let is_palm =
                |joint| self.is_segmented && finger != Finger::Thumb && joint < finger.knuckle();
            let turning = finger_bones(&self.bones, finger).filter(|(joint, _)| !is_palm(*joint));
            let (mut turning, mut is_on_palm) = (turning.peekable(), self.is_segmented);
            while let Some((joint, bone)) = turning.next() {
                let next = turning.peek().map(|&(next, _)| next);
                let (end, to_end) = match next {
                    Some(next) => (self.rest.position(next), hand.position(next)),
                    None => (self.tips[finger as usize], hand.position(finger.tip())),
                };
                let start = self.rest.position(joint);
                // No two hands agree on where a metacarpal starts, so it stays in the rig's palm.
                let to_start = match std::mem::take(&mut is_on_palm) || joint == finger.joints()[0]
                {
                    true => palm.transform_point3(start),
                    false => hand.position(joint),
                };
                let rest = frames::aim(self.rest[joint].rotation, end - start);
                let untwisted = frames::aim(turn * rest, to_end - to_start);
                let rolled = frames::aim(hand[joint].rotation, to_end - to_start);
                turn = untwisted.rotate_towards(rolled, most_twist(finger, joint)) * rest.inverse();
                turn = turn.normalize();
                motions[joint.index()] = motion(start, to_start, turn, size);
                if next.is_none() {
                    let overhang = |hand: &HandPose| {
                        self.overhangs[finger as usize] * hand.radius(finger.tip())
                    };
                    let length = (to_start.distance(to_end) + overhang(hand))
                        / (size * (start.distance(end) + overhang(&self.rest)));
                    motions[joint.index()] *= self.stretch(bone, end, length);
                    let tip = self.rest.position(finger.tip());
                    motions[finger.tip().index()] = motion(tip, to_end, turn, size);
                } else if self.is_segmented {
                    let length = to_start.distance(to_end) / (size * start.distance(end));
                    motions[joint.index()] *= self.stretch(bone, end, length);
                }
            }
        }
        motions
    }

    /// Lengthens a bone by `factor` towards `end`, in rest space. Skin grows as the next joint moves,
    /// but no joint pulls on a fingertip or on a rigid part. A bone can be scaled only along its own
    /// axes, so each takes its share, and a small turn corrects what is left.
    fn stretch(&self, bone: usize, end: Vec3, factor: f32) -> Affine3A {
        let rest = self.armature.rest(bone);
        let start = self.armature.position(bone);
        let local = rest.inverse().transform_point3(end).normalize();
        let scale = Vec3::ONE + (factor - 1.0) * local * local;
        let scaled = rest * Affine3A::from_scale(scale) * rest.inverse();
        carry(
            start,
            scaled.transform_vector3(end - start),
            (end - start) * factor,
        ) * scaled
    }

    /// The hand that the bones make. `pose_of` gives a bone's transform in the wanted space.
    /// None if a bone is collapsed or not finite.
    pub fn read_hand(&self, pose_of: impl Fn(usize) -> Affine3A) -> Option<HandPose> {
        let mut hand = self.rest;
        let mut carriers = [(Affine3A::IDENTITY, Affine3A::IDENTITY); JOINT_COUNT];
        let order = Joint::ALL[1..].iter().chain(&Joint::ALL[..1]);
        for &joint in order {
            // Rigs put a palm bone anywhere, so the palm rides on the wrist.
            let (pose, from_rest) = match self.bone(joint).filter(|_| joint != Joint::Palm) {
                Some(bone) => (pose_of(bone), self.armature.rest(bone).inverse()),
                None => carriers[joint.parent()?.index()],
            };
            carriers[joint.index()] = (pose, from_rest);
            let rest = self.rest[joint];
            let axis =
                |axis| pose.transform_vector3(from_rest.transform_vector3(rest.rotation * axis));
            hand[joint] = Pose::from_parts(
                pose.transform_point3(from_rest.transform_point3(rest.translation)),
                frames::from_y_and_x(axis(Vec3::Y), axis(Vec3::X))?,
            );
        }
        let size = frames::size_ratio(&hand, &self.rest, |finger| self.has_finger(finger));
        hand.radii = self.rest.radii.map(|radius| radius * size);
        self.curl_missing_fingers(&mut hand, size);
        hand.is_finite().then_some(hand)
    }

    /// A finger that the rig lacks bends as its nearest neighbour does, as in a mitten.
    fn curl_missing_fingers(&self, hand: &mut HandPose, size: f32) {
        let fingers = || Finger::ALL[1..].iter().copied();
        for finger in fingers().filter(|&finger| !self.has_finger(finger)) {
            let leaders = fingers().filter(|&other| self.has_finger(other));
            let Some(leader) =
                leaders.min_by_key(|&other| (other as usize).abs_diff(finger as usize))
            else {
                continue;
            };
            for (link, &led) in finger.joints().windows(2).zip(&leader.joints()[1..]) {
                let length = self
                    .rest
                    .position(link[0])
                    .distance(self.rest.position(link[1]));
                let position = hand[link[0]].transform_point(Vec3::Y * length * size);
                hand[link[1]] = Pose::from_parts(position, hand[led].rotation);
            }
        }
    }
}

/// How far a bone may roll against its parent, in radians. Skin wrings beyond that, so whatever more
/// the hand asks for is passed on to the next joint.
fn most_twist(finger: Finger, joint: Joint) -> f32 {
    let degrees: f32 = match finger {
        Finger::Thumb if joint != Joint::ThumbDistal => 24.0,
        _ if joint < finger.knuckle() => 0.0,
        _ if joint == finger.knuckle() => 18.0,
        _ => 8.0,
    };
    degrees.to_radians()
}

/// Turns and resizes about `from`, then moves that point to `to`.
fn motion(from: Vec3, to: Vec3, turn: Quat, size: f32) -> Affine3A {
    Affine3A::from_scale_rotation_translation(Vec3::splat(size), turn, to)
        * Affine3A::from_translation(-from)
}

/// Turns and resizes about `start`, so that the offset `got` becomes `wanted`.
fn carry(start: Vec3, got: Vec3, wanted: Vec3) -> Affine3A {
    let both = got.try_normalize().zip(wanted.try_normalize());
    both.map_or(Affine3A::IDENTITY, |(from, to)| {
        let turn = Quat::from_rotation_arc(from, to);
        motion(start, start, turn, wanted.length() / got.length())
    })
}

/// The nearest pose that a bone can hold. Children are placed from this one, so they lose nothing.
pub(super) fn without_shear(pose: Affine3A) -> Option<Affine3A> {
    let basis = Mat3::from(pose.matrix3);
    let rotation = frames::from_y_and_x(basis.y_axis, basis.x_axis)?;
    let lengths = [basis.x_axis, basis.y_axis, basis.z_axis].map(Vec3::length);
    let scale = Vec3::from(lengths) * Vec3::new(1.0, 1.0, basis.determinant().signum());
    let pose = Affine3A::from_scale_rotation_translation(scale, rotation, pose.translation.into());
    (pose.is_finite() && scale.z != 0.0).then_some(pose)
}
