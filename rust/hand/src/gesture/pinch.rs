//! Tells when the tips of thumb and index finger meet.
//!
//! Gaps are measured from skin to skin and in hand lengths, so a child pinches as an adult does.

use glam::Vec3;

use crate::{Finger, HandPose, Joint};

/// A pinch starts below this gap: about 2 mm on an adult. Relaxed fingers come within 4 mm.
const CLOSED_GAP: f32 = 0.012;
/// A pinch ends above this gap: about 15 mm. Held pinches wander by up to 10 mm.
const OPEN_GAP: f32 = 0.085;
/// The gap at which [`pinch_strength`] reaches 0.
const RELAXED_GAP: f32 = 0.3;
/// Seconds. Longer than one tick at 60 Hz, so that a single bad sample presses nothing.
const CLOSE_TIME: f32 = 0.02;
/// Seconds. Longer than one frame of a tracker that runs at 20 Hz.
const OPEN_TIME: f32 = 0.055;
/// Knuckle-to-tip distance over finger length, below which a finger is rolled into the palm.
const FIST_EXTENSION: f32 = 0.55;

/// Turns a stream of poses into a steady pinched or open state.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct PinchDetector {
    pinching: bool,
    /// For how many seconds the fingers have contradicted `pinching`.
    contradicted: f32,
}

impl PinchDetector {
    /// Advances by `delta` seconds and returns whether the hand pinches. `world_scale` is the
    /// number of `hand`'s units in a meter.
    pub fn update(&mut self, hand: &HandPose, world_scale: f32, delta: f32) -> bool {
        let gap = gap(hand, world_scale);
        let (contradicts, patience) = if self.pinching {
            (gap > OPEN_GAP, OPEN_TIME)
        } else {
            (gap < CLOSED_GAP && !is_fist(hand), CLOSE_TIME)
        };
        self.contradicted = if contradicts {
            // A long tick is still only one sample.
            self.contradicted + delta.max(0.0).min(0.75 * patience)
        } else {
            0.0
        };
        if self.contradicted >= patience {
            self.pinching = !self.pinching;
            self.contradicted = 0.0;
        }
        self.pinching
    }

    pub fn is_pinching(&self) -> bool {
        self.pinching
    }

    /// Whether the fingers have just closed or opened, and the state will follow if they stay so.
    pub fn is_changing(&self) -> bool {
        self.contradicted > 0.0
    }
}

/// Midway between the tips of thumb and index finger.
pub fn pinch_point(hand: &HandPose) -> Vec3 {
    hand.position(Joint::ThumbTip)
        .midpoint(hand.position(Joint::IndexTip))
}

/// From 0 (relaxed) to 1 (touching), with no hysteresis: for feedback, not for decisions.
pub fn pinch_strength(hand: &HandPose, world_scale: f32) -> f32 {
    ((RELAXED_GAP - gap(hand, world_scale)) / (RELAXED_GAP - CLOSED_GAP)).clamp(0.0, 1.0)
}

/// In hand lengths; negative when the tips press into each other.
fn gap(hand: &HandPose, world_scale: f32) -> f32 {
    let palm = span(hand, Joint::Wrist, Joint::MiddleProximal);
    let length = palm + finger_length(hand, Finger::Middle);
    // Some trackers collapse the joints of a hand that they are about to lose.
    if length < 0.02 * world_scale || !length.is_normal() {
        return f32::INFINITY;
    }
    // Some trackers report no radii, or far too generous ones.
    let radii = (hand.radius(Joint::ThumbTip) + hand.radius(Joint::IndexTip)) / length;
    span(hand, Joint::ThumbTip, Joint::IndexTip) / length - radii.clamp(0.085, 0.11)
}

/// In a fist the thumb lies on the index finger, and means nothing by it.
fn is_fist(hand: &HandPose) -> bool {
    [Finger::Index, Finger::Middle].into_iter().all(|finger| {
        span(hand, finger.knuckle(), finger.tip()) < FIST_EXTENSION * finger_length(hand, finger)
    })
}

/// Along the bones, from the knuckle to the tip.
fn finger_length(hand: &HandPose, finger: Finger) -> f32 {
    let bones = finger.joints().windows(2).rev().take(3);
    bones.map(|ends| span(hand, ends[0], ends[1])).sum()
}

fn span(hand: &HandPose, from: Joint, to: Joint) -> f32 {
    hand.position(from).distance(hand.position(to))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{JOINT_COUNT, Pose};

    const TICK: f32 = 1.0 / 90.0;

    /// A straight hand 18 cm long, with `gap` meters between the skins of thumb and index tip.
    fn hand(gap: f32) -> HandPose {
        let mut hand = HandPose {
            joints: [Pose::IDENTITY; JOINT_COUNT],
            radii: [0.008; JOINT_COUNT],
        };
        for finger in [Finger::Index, Finger::Middle] {
            for (&joint, y) in finger.joints().iter().zip([0.02, 0.09, 0.13, 0.16, 0.18]) {
                hand[joint].translation = Vec3::Y * y;
            }
        }
        hand[Joint::ThumbTip].translation = Vec3::new(0.0, 0.18, 0.016 + gap);
        hand
    }

    fn hold(detector: &mut PinchDetector, hand: &HandPose, ticks: usize) -> bool {
        for _ in 0..ticks {
            detector.update(hand, 1.0, TICK);
        }
        detector.is_pinching()
    }

    #[test]
    fn a_small_gap_neither_starts_nor_ends_a_pinch_at_any_hand_size() {
        for size in [0.5, 1.0, 1.3, 10.0] {
            let mut detector = PinchDetector::default();
            let states = [0.008, 0.0, 0.008, 0.025].map(|gap| {
                let resized = hand(gap).transformed(&Pose::IDENTITY, size);
                hold(&mut detector, &resized, 20)
            });
            assert_eq!(states, [false, true, true, false], "size {size}");
        }
    }

    #[test]
    fn one_bad_sample_changes_nothing_however_long_the_tick() {
        for delta in [TICK, 0.2] {
            let mut detector = PinchDetector::default();
            assert!(!detector.update(&hand(0.0), 1.0, delta));
            assert!(hold(&mut detector, &hand(0.0), 5));
            assert!(detector.update(&hand(0.05), 1.0, delta));
        }
    }

    #[test]
    fn the_shortest_pinch_lasts_fifty_milliseconds() {
        let mut detector = PinchDetector::default();
        assert!(hold(&mut detector, &hand(0.0), 2));
        assert!(hold(&mut detector, &hand(0.05), 4));
        assert!(!hold(&mut detector, &hand(0.05), 1));
    }

    #[test]
    fn a_fist_is_no_pinch() {
        let mut fist = hand(0.0);
        for tip in [Joint::ThumbTip, Joint::IndexTip, Joint::MiddleTip] {
            fist[tip].translation = Vec3::new(0.0, 0.08, 0.03);
        }
        assert!(!hold(&mut PinchDetector::default(), &fist, 20));
    }

    #[test]
    fn a_collapsed_hand_is_no_pinch() {
        let point = hand(0.0).transformed(&Pose::IDENTITY, 0.0);
        assert!(!hold(&mut PinchDetector::default(), &point, 20));
        assert_eq!(pinch_strength(&point, 1.0), 0.0);
    }
}
