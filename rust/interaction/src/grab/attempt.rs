//! Sees that a hand is closing to take something, and how.

use tangible_hand::Finger;
use tangible_hand::gesture::{FINGER_LEVER, Intent};

/// Meters of travel from which a hand is closing on purpose.
const LEAST_CLOSING: f32 = 0.01;
/// Tips whose centers are closer than this pinch, in meters.
pub(super) const PINCH_GAP: f32 = 0.03;
/// Tips have arrived once they are closer than the first, or once their smoothed gap trails the
/// real one by less than the second, in meters.
const SHUT: f32 = 0.018;
const SLOWING: f32 = 0.001;
/// A body of a smaller radius than this, in meters, would be lost in the palm.
const SMALL: f32 = 0.025;
/// The meters by which tips must have closed to mean a pinch.
const PINCH_TRAVEL: f32 = 0.015;
/// A finger that is bent by more radians than this is rolled in, and pinches nothing.
pub const ROLLED_IN: f32 = 3.0;
/// A finger grasps once it is bent by the first of these, in radians, and has closed by the second.
/// Relaxed fingers that ripple bend by up to 1.9.
const GRASP_BEND: f32 = 2.1;
const GRASP_TRAVEL: f32 = 0.8;
/// The meters by which flat fingers must close on the thumb.
const SPAN_TRAVEL: f32 = 0.025;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// Between the tips of thumb and index.
    Pinch,
    /// Between the fingers and the palm.
    WholeHand,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Attempt {
    pub style: Style,
    /// The fingers that take part, thumb first.
    pub fingers: [bool; 5],
    /// Whether they have closed so far that the player cannot mean anything else.
    pub is_complete: bool,
    /// Whether thumb and index are still on their way, and so do not show which of two close
    /// things is meant.
    pub is_moving: bool,
    /// Whether they close on the thumb, as flat fingers do on a book. That is complete too, with
    /// the thumb on another side of the same thing.
    pub spans: bool,
    /// Whether the fingers below the index have closed, which is all that a gun asks for.
    pub has_fist_below_index: bool,
    /// Whether thumb and index meet, as they do in many a grasp with all fingers.
    tips_meet: bool,
}

impl Attempt {
    /// None unless the hand is closing, or has only just closed.
    pub fn of(intent: &Intent) -> Option<Self> {
        if intent.closing() < LEAST_CLOSING {
            return None;
        }
        if let Some(buttons) = intent.buttons() {
            return Some(match intent.is_pinching() {
                true => Self::pinch(intent.is_closed()),
                false => Self::whole_hand(
                    [true, buttons.trigger > 0.0, true, true, true],
                    intent.is_closed(),
                ),
            });
        }
        let (closure, index) = (intent.closure(), Finger::Index as usize);
        let travel = |finger| intent.closing_by(finger, false) / FINGER_LEVER;
        let tips_meet = closure.gap[index] < PINCH_GAP && closure.bend[index] < ROLLED_IN;
        let has_arrived = closure.gap[index] < SHUT
            || intent.smoothed().gap[index] - closure.gap[index] < SLOWING;
        let pinches =
            tips_meet && has_arrived && intent.closing_by(Finger::Index, true) > PINCH_TRAVEL;
        let curls = Finger::ALL.map(|finger| travel(finger) > GRASP_TRAVEL / 2.0);
        let grasping = Finger::ALL[1..].iter().filter(|finger| {
            travel(**finger) > GRASP_TRAVEL && closure.bend[**finger as usize] > GRASP_BEND
        });
        // A hand that curls the other three, and leaves its index out, points.
        let has_fist_below_index = grasping.count() >= 2;
        let grasps = has_fist_below_index && closure.bend[index] > GRASP_TRAVEL;
        let spans = Finger::ALL[1..]
            .iter()
            .filter(|finger| intent.narrowing_by(**finger) > SPAN_TRAVEL)
            .count()
            >= 3;
        Some(match curls[Finger::Middle as usize] {
            true => Self {
                spans,
                has_fist_below_index,
                tips_meet,
                ..Self::whole_hand(curls, grasps || pinches)
            },
            false => Self {
                is_moving: !has_arrived,
                ..Self::pinch(pinches)
            },
        })
    }

    /// Where a body of this radius, in meters, belongs.
    pub fn style_for(&self, radius: f32) -> Style {
        if self.tips_meet && radius < SMALL {
            Style::Pinch
        } else {
            self.style
        }
    }

    fn pinch(is_complete: bool) -> Self {
        Self {
            style: Style::Pinch,
            fingers: [true, true, false, false, false],
            is_complete,
            is_moving: false,
            spans: false,
            has_fist_below_index: false,
            tips_meet: true,
        }
    }

    fn whole_hand(fingers: [bool; 5], is_complete: bool) -> Self {
        Self {
            style: Style::WholeHand,
            fingers,
            is_complete,
            is_moving: false,
            spans: false,
            has_fist_below_index: false,
            tips_meet: false,
        }
    }
}
