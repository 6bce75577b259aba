//! Bends an arm to its hand, and spreads the wrist's roll along it.
//!
//! All is in rest space as the chest carries it now, so the rig's units and mirroring drop out.

use std::f32::consts::{PI, TAU};

use glam::{Affine3A, Mat3, Quat, Vec3};

use super::Arm;
use crate::rig::retarget::without_shear;
use crate::rig::{Armature, Bones};

/// Shares of the arm's length. An arm that misses the hand by less than the first keeps its own elbow,
/// and one that misses it by the second gets a natural one.
const MISS: [f32; 2] = [0.04, 0.25];
/// Over the last share of its reach an arm stretches a little, or its elbow would snap straight.
const SOFTNESS: f32 = 0.02;
/// The share of the way to a far hand that the collarbone turns, and the most radians.
const SHRUG: f32 = 0.2;
const MOST_SHRUG: f32 = 0.3;
/// Radians from straight down by which the elbow of an arm that reaches ahead points outwards.
const SPLAY: f32 = 0.7;
/// The elbow rises by the first many radians for a thumb that points down, and sinks by the second
/// for a palm that faces up.
const ELBOW_RISE: f32 = 0.9;
const ELBOW_TUCK: f32 = 0.35;
/// The most radians of roll that are left to the wrist. Blended skin keeps cos(roll / 2) of its width.
const MOST_WRIST_ROLL: f32 = 0.7;
/// Radians of pronation, from a handshake, in the middle of what an arm can do.
const MIDDLE_ROLL: f32 = 0.5;
/// The radians beyond a half turn from there that a roll goes on before it counts the other way round.
const OVERROLL: f32 = 1.2;

/// What posing an arm is told, and remembers from frame to frame.
#[derive(Clone, Copy, Debug, Default)]
pub struct ArmState {
    /// Whether the arm is bent to reach the hand.
    pub reaches: bool,
    /// Radians.
    roll: f32,
}

/// Reads and writes bones in the carried rest space.
struct Carried<'a, B> {
    armature: &'a Armature,
    bones: &'a mut B,
    from_skeleton: Affine3A,
}

impl<B: Bones> Carried<'_, B> {
    fn pose(&self, bone: usize) -> Affine3A {
        self.from_skeleton * self.bones.global_pose(bone)
    }

    /// What has happened to the bone since its rest.
    fn motion(&self, bone: usize) -> Affine3A {
        self.pose(bone) * self.armature.rest(bone).inverse()
    }

    fn set(&mut self, bone: usize, pose: Affine3A) {
        let parent = self.armature.parent(bone);
        let parent = parent.map_or(self.from_skeleton, |parent| self.pose(parent));
        if let Some(local) = without_shear(parent.inverse() * pose) {
            self.bones.set_local_pose(bone, local);
        }
    }
}

fn rotation(motion: Affine3A) -> Quat {
    motion.to_scale_rotation_translation().1.normalize()
}

fn arc(from: Vec3, to: Vec3) -> Quat {
    let both = from.try_normalize().zip(to.try_normalize());
    both.map_or(Quat::IDENTITY, |(from, to)| {
        Quat::from_rotation_arc(from, to)
    })
}

/// Turns about `from`, and moves that point to `to`.
fn moved(from: Vec3, to: Vec3, turn: Quat) -> Affine3A {
    Affine3A::from_rotation_translation(turn, to - turn * from)
}

fn smoothstep([from, to]: [f32; 2], value: f32) -> f32 {
    let share = ((value - from) / (to - from)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

/// The turn of `rotation` about a unit axis, and from 0 to 1 how well that is defined.
fn roll_about(rotation: Quat, axis: Vec3) -> (f32, f32) {
    let (sine, cosine) = (rotation.xyz().dot(axis), rotation.w);
    (2.0 * sine.atan2(cosine), sine * sine + cosine * cosine)
}

/// The shoulder, the elbow and the wrist.
type Points = [Vec3; 3];

impl Arm {
    /// `skeleton` is the skeleton's transform, and `hand` the wrist's motion from rest space, to one
    /// and the same space.
    pub fn pose(
        &self,
        armature: &Armature,
        skeleton: Affine3A,
        hand: Affine3A,
        state: &mut ArmState,
        bones: &mut impl Bones,
    ) {
        let flip = Vec3::new(if armature.is_mirrored() { -1.0 } else { 1.0 }, 1.0, 1.0);
        let from_skeleton = self.chest.map_or(Affine3A::from_scale(flip), |chest| {
            armature.rest(chest) * bones.global_pose(chest).inverse()
        });
        let hand = from_skeleton * skeleton.inverse() * hand;
        let mut arm = Carried {
            armature,
            bones,
            from_skeleton,
        };
        let target = hand.transform_point3(armature.position(self.wrist));
        let points = self.points(&arm);
        let [shoulder, elbow, wrist] = points;
        let length = shoulder.distance(elbow) + elbow.distance(wrist);
        let nearest = shoulder + (target - shoulder).clamp_length_max(length);
        let miss = smoothstep(MISS, wrist.distance(nearest) / length);
        if !(miss.is_finite() && hand.is_finite()) {
            return;
        }
        let turn = rotation(hand);
        if state.reaches && wrist.distance(target) > 1e-4 * length {
            self.shrug(&mut arm, target, length, miss);
            self.reach(&mut arm, target, turn, miss);
        }
        self.spread_roll(
            &mut arm,
            turn,
            if state.reaches { 1.0 } else { 1.0 - miss },
            state,
        );
    }

    fn points(&self, arm: &Carried<impl Bones>) -> Points {
        let wrist = match arm.armature.is_within(self.wrist, self.lower) {
            true => arm.pose(self.wrist).translation.into(),
            false => (arm.motion(self.lower)).transform_point3(arm.armature.position(self.wrist)),
        };
        let [shoulder, elbow] =
            [self.upper, self.lower].map(|bone| arm.pose(bone).translation.into());
        [shoulder, elbow, wrist]
    }

    /// Takes the shoulder a little towards a hand that is far ahead, or high.
    fn shrug(&self, arm: &mut Carried<impl Bones>, target: Vec3, length: f32, weight: f32) {
        let Some(collar) = self.collar else { return };
        let (pose, shoulder) = (
            arm.pose(collar),
            Vec3::from(arm.pose(self.upper).translation),
        );
        let (pivot, way) = (Vec3::from(pose.translation), target - shoulder);
        let pull = self.forward * way.dot(self.forward) + self.up * way.dot(self.up).max(0.0);
        let effort = weight * smoothstep([0.6, 1.1], way.length() / length);
        let turn = (shoulder - pivot).normalize_or_zero().cross(pull) * (SHRUG * effort / length);
        let turn = Quat::from_scaled_axis(turn.clamp_length_max(MOST_SHRUG));
        arm.set(collar, moved(pivot, pivot, turn) * pose);
    }

    /// `natural` goes from 0, which changes the arm as little as can be, to 1, which poses it anew.
    fn reach(
        &self,
        arm: &mut Carried<impl Bones>,
        target: Vec3,
        hand: Quat,
        natural: f32,
    ) -> Option<()> {
        let [shoulder, elbow, wrist] = self.points(arm);
        let way = (target - shoulder).try_normalize()?;
        let lengths = [shoulder.distance(elbow), elbow.distance(wrist)];
        let offset = elbow_offset(lengths, shoulder.distance(target), natural * SOFTNESS);
        let place = |pole: Vec3| {
            [
                shoulder,
                shoulder + way * offset[0] + pole * offset[1],
                target,
            ]
        };

        let bones = [self.upper, self.lower];
        let (poses, turns) = (
            bones.map(|bone| arm.pose(bone)),
            bones.map(|bone| rotation(arm.motion(bone))),
        );
        // A straight arm has only its hinge to tell where its elbow points.
        let by_hinge = (elbow - shoulder).cross(turns[0] * self.hinge) * 0.02;
        let own = (elbow - shoulder).reject_from(wrist - shoulder) + by_hinge;
        let own = (arc(wrist - shoulder, way) * own).reject_from_normalized(way);
        let pole = self.natural_pole(way);
        let first_try = self.turns(arm.armature, place(pole), pole.cross(way));
        let pole = Quat::from_axis_angle(way, self.swivel(hand, first_try[1], place(pole))) * pole;
        let back = pole.cross(own).dot(way).atan2(pole.dot(own));
        let pole = Quat::from_axis_angle(way, back * (1.0 - natural)) * pole;

        let (from, to) = ([shoulder, elbow, wrist], place(pole));
        let anew = self.turns(arm.armature, to, pole.cross(way));
        for index in 0..2 {
            let (old, new) = (from[index + 1] - from[index], to[index + 1] - to[index]);
            let turn = arc(old, new).slerp(anew[index] * turns[index].inverse(), natural);
            let turn = arc(turn * old, new) * turn;
            arm.set(
                bones[index],
                moved(from[index], to[index], turn) * poses[index],
            );
        }
        Some(())
    }

    /// Where the elbow points for a hand in the direction `way`.
    ///
    /// No such rule is smooth in all directions. This one is carried along great circles from where
    /// hands mostly are, so its one bad direction is the opposite: through the avatar's own back.
    fn natural_pole(&self, way: Vec3) -> Vec3 {
        let (home, aside) = (self.outwards + self.forward, self.outwards - self.forward);
        arc(home, way) * (aside.normalize() * SPLAY.sin() - self.up * SPLAY.cos())
    }

    /// The radians by which the elbow goes along with the hand's roll, about the way to the hand.
    fn swivel(&self, hand: Quat, forearm: Quat, [_, elbow, wrist]: Points) -> f32 {
        let (roll, sureness) = roll_about(
            hand * forearm.inverse(),
            (wrist - elbow).normalize_or_zero(),
        );
        let near = |angle: f32| (0.5 + 0.5 * (roll * self.pronation - angle).cos()).powi(3);
        (ELBOW_RISE * near(PI) - ELBOW_TUCK * near(-PI / 2.0)) * sureness * self.pronation
    }

    /// How the upper arm and the forearm turn from their rests, to lie so with the elbow's axis at `hinge`.
    fn turns(&self, armature: &Armature, points: Points, hinge: Vec3) -> [Quat; 2] {
        let rests = [self.upper, self.lower, self.wrist].map(|bone| armature.position(bone));
        let frame = |along: Vec3, hinge: Vec3| {
            let y = along.normalize_or(Vec3::Y);
            let z = hinge.cross(y).normalize_or(y.any_orthonormal_vector());
            Quat::from_mat3(&Mat3::from_cols(y.cross(z), y, z))
        };
        [0, 1].map(|index| {
            let along = |points: Points| points[index + 1] - points[index];
            (frame(along(points), hinge) * frame(along(rests), self.hinge).inverse()).normalize()
        })
    }

    /// Gives the elbow, each twist bone and the wrist an equal part of the roll. The wrist, which the
    /// player looks at, gets less if that is much.
    fn spread_roll(
        &self,
        arm: &mut Carried<impl Bones>,
        hand: Quat,
        weight: f32,
        state: &mut ArmState,
    ) {
        let (forearm, elbow) = (arm.motion(self.lower), arm.armature.position(self.lower));
        let axis = (arm.armature.position(self.wrist) - elbow).normalize_or_zero();
        let (roll, sureness) = roll_about(rotation(forearm).inverse() * hand, axis);
        let nearest_to = |near: f32| near + (roll - near + PI).rem_euclid(TAU) - PI;
        let middle = MIDDLE_ROLL * self.pronation;
        state.roll = Some(nearest_to(state.roll))
            .filter(|roll| (roll - middle).abs() < PI + OVERROLL)
            .unwrap_or_else(|| nearest_to(middle));
        if weight == 0.0 {
            return;
        }
        let roll = state.roll * weight * smoothstep([0.0, 0.2], sureness);
        let steps = self.twists.len() as f32 + 1.0;
        let at_wrist = (roll / (steps + 1.0)).clamp(-MOST_WRIST_ROLL, MOST_WRIST_ROLL);
        for (index, &bone) in [self.lower].iter().chain(&self.twists).enumerate() {
            let turn = Quat::from_axis_angle(axis, (roll - at_wrist) * (index + 1) as f32 / steps);
            arm.set(
                bone,
                forearm * moved(elbow, elbow, turn) * arm.armature.rest(bone),
            );
        }
    }
}

/// Where the elbow is: along the way from the shoulder to a wrist at `distance`, and off that.
fn elbow_offset([upper, lower]: [f32; 2], distance: f32, softness: f32) -> [f32; 2] {
    let (length, soft) = (upper + lower, (softness * (upper + lower)).max(1e-9));
    let excess = (distance - (length - soft)).max(0.0);
    let reached = distance - excess + soft * (1.0 - (-excess / soft).exp());
    let along = ((upper * upper - lower * lower + reached * reached) / (2.0 * reached))
        .clamp(-upper, upper);
    [along, (upper * upper - along * along).sqrt()].map(|part| part * distance / reached)
}
