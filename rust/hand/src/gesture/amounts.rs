//! A hand's input as analog amounts, from fingers and from buttons alike.

use glam::Vec3;

use super::{Buttons, Closure, pinch_strength};
use crate::{HandPose, Joint};

/// A finger's bend in a fist, in radians.
pub const FIST_BEND: f32 = 4.25;
/// How far the thumb's tip lies to its side of the wrist, in palm lengths: open, and in a fist.
const THUMB_TRAVEL: [f32; 2] = [0.95, 0.09];
/// The curls that count as a button at rest and fully pressed. A relaxed finger is not straight.
const BUTTON_CURLS: [f32; 2] = [0.15, 0.85];

/// Each from 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Amounts {
    /// Thumb first: 0 is straight, and 1 as in a fist.
    pub curls: [f32; 5],
    pub pinch: f32,
    /// The index finger's.
    pub trigger: f32,
    /// That of the three fingers below it.
    pub squeeze: f32,
}

/// NaN, as from a collapsed hand, counts as 0.
fn share(value: f32, [from, to]: [f32; 2]) -> f32 {
    let share = (value - from) / (to - from);
    if share > 0.0 { share.min(1.0) } else { 0.0 }
}

impl Amounts {
    /// `hand` is in meters.
    pub fn of(hand: &HandPose, buttons: Option<Buttons>) -> Self {
        if let Some(Buttons { trigger, grip }) = buttons {
            return Self {
                curls: [grip, trigger, grip, grip, grip],
                pinch: trigger * (1.0 - grip),
                trigger,
                squeeze: grip,
            };
        }
        let mut curls = Closure::of(hand)
            .bend
            .map(|bend| share(bend, [0.0, FIST_BEND]));
        curls[0] = thumb_curl(hand);
        Self {
            curls,
            pinch: pinch_strength(hand, 1.0),
            trigger: share(curls[1], BUTTON_CURLS),
            squeeze: share(curls[2..].iter().sum::<f32>() / 3.0, BUTTON_CURLS),
        }
    }
}

/// A thumb closes mostly by swinging across the palm, which bends none of its hinges.
fn thumb_curl(hand: &HandPose) -> f32 {
    let at = |joint| -> Vec3 { hand[Joint::Wrist].inverse() * hand.position(joint) };
    let side = (at(Joint::IndexProximal) - at(Joint::LittleProximal)).x;
    let across = at(Joint::ThumbTip).x * side.signum() / at(Joint::MiddleProximal).length();
    share(across, THUMB_TRAVEL)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Pose, Side, anatomy};

    #[test]
    fn a_generated_hand_of_any_size_reads_as_it_was_posed() {
        for (side, size) in [(Side::Left, 0.7), (Side::Right, 1.2)] {
            for posed in [[0.0, 1.0, 0.5, 0.25, 0.75], [0.5; 5], [1.0; 5], [0.0; 5]] {
                let hand = anatomy::posed(side, posed, 0.0)
                    .transformed(&Pose::new(Vec3::ONE, Vec3::ONE), size);
                let read = Amounts::of(&hand, None).curls;
                let is_near = |finger: usize| (read[finger] - posed[finger]).abs() < 0.1;
                assert!((0..5).all(is_near), "{read:?} for {posed:?}");
            }
        }
    }
}
