//! Turns what a tracker reports into a whole, plausible hand, or into none.

use std::ops::RangeInclusive;
use std::sync::LazyLock;

use glam::{Quat, Vec3};

use crate::{HandPose, JOINT_COUNT, Joint, Pose, Side, anatomy};

/// Hand sizes that are believed, relative to the average hand.
const SIZES: RangeInclusive<f32> = 0.25..=4.0;

/// A bone's believable length, relative to the same bone in an average hand of this size.
const STRETCH: RangeInclusive<f32> = 0.25..=2.5;

/// In meters, for a hand of size 1.
const RADII: RangeInclusive<f32> = 0.001..=0.05;

/// Meters from the origin of play space. Beyond it, f32 steps exceed a millimeter.
pub const MAX_DISTANCE: f32 = 10_000.0;

/// With more joints than this misplaced, the hand would be more guess than measurement.
const MAX_REPAIRS: usize = JOINT_COUNT / 2;

/// Each joint's distance from its parent in the average hand.
static LENGTHS: LazyLock<[f32; JOINT_COUNT]> = LazyLock::new(|| {
    let hand = anatomy::open_hand(Side::Right);
    Joint::ALL.map(|joint| {
        let parent = joint.parent().unwrap_or(joint);
        hand.position(joint).distance(hand.position(parent))
    })
});

/// One joint as reported. A part is None if it is flagged invalid; any value may be garbage.
#[derive(Clone, Copy, Debug, Default)]
pub struct RawJoint {
    pub position: Option<Vec3>,
    /// Of unit length, unless it is not finite.
    pub rotation: Option<Quat>,
    pub radius: f32,
}

pub type RawHand = [RawJoint; JOINT_COUNT];

/// Remembers the last good hand, to fill gaps in the next.
#[derive(Clone, Debug, Default)]
pub struct HandRepair {
    last: Option<Reference>,
}

#[derive(Clone, Debug)]
struct Reference {
    pose: HandPose,
    side: Side,
    size: f32,
}

impl HandRepair {
    /// Good values pass through unchanged. A bad one keeps the place beside its parent that it had
    /// in the last good hand, or has in the average hand. None if the wrist is unusable, or the hand
    /// as a whole is missing, collapsed or absurd.
    pub fn repair(&mut self, side: Side, raw: &RawHand) -> Option<HandPose> {
        let wrist = raw[Joint::Wrist.index()];
        let wrist = Pose::from_parts(wrist.position?, wrist.rotation?);
        if !wrist.is_finite() || wrist.translation.length() > MAX_DISTANCE {
            return None;
        }
        let size = size_of(raw)?;
        let reference = self.reference(side, size);
        let mut hand = reference.pose;
        hand[Joint::Wrist] = wrist;

        let mut repairs = 0;
        for joint in Joint::ALL {
            let reported = raw[joint.index()];
            if RADII.contains(&(reported.radius / size)) {
                hand.radii[joint.index()] = reported.radius;
            }
            let Some(parent) = joint.parent() else {
                continue;
            };
            let from = hand.position(parent);
            let position = reported.position.filter(|at| fits(joint, *at - from, size));
            let rotation = reported.rotation.filter(|rotation| rotation.is_finite());
            if let (Some(position), Some(rotation)) = (position, rotation) {
                hand[joint] = Pose::from_parts(position, rotation);
                continue;
            }

            repairs += usize::from(position.is_none());
            let guess = hand[parent] * reference.pose[parent].inv_mul(&reference.pose[joint]);
            let position = position.unwrap_or(guess.translation);
            let rotation = rotation.unwrap_or_else(|| {
                let guess = Pose::from_parts(position, guess.rotation.normalize());
                aimed_at_child(joint, guess, raw, size)
            });
            hand[joint] = Pose::from_parts(position, rotation);
        }

        (repairs <= MAX_REPAIRS).then(|| {
            reference.pose = hand;
            hand
        })
    }

    fn reference(&mut self, side: Side, size: f32) -> &mut Reference {
        // The estimate of size jitters; filled-in radii must not, or colliders would be rebuilt.
        self.last
            .take_if(|last| last.side != side || (size / last.size - 1.0).abs() > 0.1);
        self.last.get_or_insert_with(|| Reference {
            pose: anatomy::open_hand(side).transformed(&Pose::IDENTITY, size),
            side,
            size,
        })
    }
}

/// The median over the fingers' bones, which a few wild joints do not move.
fn size_of(raw: &RawHand) -> Option<f32> {
    let mut sizes = [0.0; JOINT_COUNT];
    let mut count = 0;
    for joint in Joint::ALL {
        if let Some(child) = joint.child()
            && let (Some(from), Some(to)) =
                (raw[joint.index()].position, raw[child.index()].position)
        {
            sizes[count] = from.distance(to) / LENGTHS[child.index()];
            count += usize::from(sizes[count].is_finite() && sizes[count] > 0.0);
        }
    }
    if count == 0 {
        return None;
    }
    let (_, median, _) = sizes[..count].select_nth_unstable_by(count / 2, f32::total_cmp);
    SIZES.contains(median).then_some(*median)
}

/// Whether `joint` can be this far from its parent. False for NaN.
fn fits(joint: Joint, offset: Vec3, size: f32) -> bool {
    let stretch = offset.length() / (LENGTHS[joint.index()] * size);
    // Runtimes disagree on where the metacarpals begin; some start them at the wrist.
    STRETCH.contains(&stretch) || (joint.parent() == Some(Joint::Wrist) && stretch < 1.0)
}

/// `guess`'s rotation, turned so that +Y points at the next joint if that one was measured.
fn aimed_at_child(joint: Joint, guess: Pose, raw: &RawHand, size: f32) -> Quat {
    let to_child = joint.child().and_then(|child| {
        let offset = raw[child.index()].position? - guess.translation;
        fits(child, offset, size).then(|| offset.normalize())
    });
    to_child.map_or(guess.rotation, |along| {
        (Quat::from_rotation_arc(guess.rotation * Vec3::Y, along) * guess.rotation).normalize()
    })
}
