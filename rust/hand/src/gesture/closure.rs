//! How closed each finger is.

use crate::{Finger, HandPose, Joint};

/// The meters that a fingertip travels for each radian of its finger's bend.
pub const FINGER_LEVER: f32 = 0.04;
/// From the average hand's wrist to its middle knuckle, in meters.
const PALM_LENGTH: f32 = 0.096;

/// One entry for each finger, thumb first.
#[derive(Clone, Copy, Debug, Default)]
pub struct Closure {
    /// The sum of the finger's joint angles, in radians: 0 when straight, about 4 in a fist.
    pub bend: [f32; 5],
    /// From the thumb's tip to the finger's, in meters on a hand of average size.
    pub gap: [f32; 5],
}

impl Closure {
    pub fn of(hand: &HandPose) -> Self {
        let flexion = |pair: &[Joint]| {
            let turn = hand[pair[0]].rotation.inverse() * hand[pair[1]].rotation;
            2.0 * (turn.x * turn.w.signum()).atan2(turn.w.abs())
        };
        let span = |from, to| hand.position(from).distance(hand.position(to));
        let size = (span(Joint::Wrist, Joint::MiddleProximal) / PALM_LENGTH).max(1e-3);
        Self {
            bend: Finger::ALL.map(|finger| {
                let joints = finger.joints();
                joints[..joints.len() - 1].windows(2).map(flexion).sum()
            }),
            gap: Finger::ALL.map(|finger| span(Joint::ThumbTip, finger.tip()) / size),
        }
    }

    pub(super) fn lerp(&self, other: &Self, weight: f32) -> Self {
        let blend =
            |a: [f32; 5], b: [f32; 5]| std::array::from_fn(|i| a[i] + (b[i] - a[i]) * weight);
        Self {
            bend: blend(self.bend, other.bend),
            gap: blend(self.gap, other.gap),
        }
    }
}
