//! Sees when a hand means to let go.
//!
//! What is held follows the hand, so the hand cannot be seen to leave it. Only the opening of the
//! tracked fingers tells. Each holding finger has an *opening*, which is 1 when it has let go:
//! either it is about halfway from its tightest to open, or it has opened a little and is off the
//! body. The first serves players, who close right through a thing that is not there. The second
//! serves fingers that stop at the surface, as they do on a real thing.

use tangible_hand::Finger;
use tangible_hand::gesture::{Closure, FINGER_LEVER, Intent};

use super::attempt::{PINCH_GAP, ROLLED_IN};

/// The share of the way from the tightest to open that lets go. It leaves time to be sure by half.
const SHARE: f32 = 0.45;
/// The bend of a hand that a player would call open, in radians.
const OPEN_BEND: f32 = 0.6;
/// The radians by which a curled finger must open at least. People who shift their grasp on a real
/// thing open by up to 1.
const LEAST_UNCURLING: f32 = 1.3;
/// The same for a finger that closed right through the body, or for a hand that has none on it.
const LEAST_PLAIN_UNCURLING: f32 = 0.6;
/// A finger that the body holds back by this many radians has closed right through it.
const THROUGH: f32 = 1.2;
/// One that is held back by this many is not off the body, however far its tip is past it.
const HELD_BACK: f32 = 0.3;
/// A finger that is bent by more radians than this holds without the thumb.
const CURLED: f32 = 2.6;
/// The meters by which thumb and finger must part: from a closed pinch, and from around a body.
const PINCH_PARTING: f32 = 0.028;
const SPAN_PARTING: f32 = 0.035;
/// A finger has let go once it is this many meters off the body, and has opened by the second.
const CLEAR: f32 = 0.014;
const LEAST_OPENING: f32 = 0.02;
/// The time constant, in seconds, with which a finger that stays on the body forgets its tightest.
const FORGETTING: f32 = 2.0;
/// The meters by which a finger must have closed on the body to count as holding it.
const JOINING: f32 = 0.015;
/// A script may hand over a body at any squeeze. Releasing the buttons below this ends the hold.
const LEAST_SQUEEZE: f32 = 0.15;
/// Seconds for which a slow hand must stay open, since tracked fingers jump for single frames.
const PATIENCE: f32 = 0.035;

/// One tracked finger, judged as if it grew from the solved wrist: pulling hard is no release.
#[derive(Clone, Copy, Debug)]
pub struct FingerOnBody {
    /// Meters from its last two bones to the body; negative inside.
    pub clearance: f32,
    /// Whether the solved finger lies on the body.
    pub is_touching: bool,
    /// Radians by which the solved finger is less bent.
    pub held_back: f32,
}

/// What else would keep the body from falling.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Support {
    None,
    /// The surface that it has not yet left. People loosen their grasp there, and then lift.
    Unlifted,
    /// A surface that it was put down on, or another hand.
    Borne,
    /// Another hand, from which this one is drawing away.
    HandedOver,
}

impl Support {
    /// The shares of the usual opening that let go: for a finger in any place, and for one that is
    /// off the body.
    fn reluctance(self) -> [f32; 2] {
        match self {
            Self::None => [1.0, 1.0],
            Self::Unlifted => [1.0, 0.5],
            Self::Borne => [0.75, 0.5],
            Self::HandedOver => [0.45, 0.3],
        }
    }
}

#[derive(Clone, Copy, Debug, Default)]
struct HoldingFinger {
    tightest_bend: f32,
    narrowest_gap: f32,
    has_touched: bool,
    went_through: bool,
}

/// The fingers that hold a body, and how tightly they have.
#[derive(Clone, Debug)]
pub struct Grasp {
    /// Thumb first.
    fingers: [Option<HoldingFinger>; 5],
    tightest_mean_bend: f32,
    tightest_squeeze: f32,
    /// Seconds.
    open_for: f32,
}

fn mean_bend(closure: &Closure) -> f32 {
    closure.bend[1..].iter().sum::<f32>() / 4.0
}

/// The radians by which a finger must open from `tightest`.
fn uncurling(tightest: f32, least: f32) -> f32 {
    (SHARE * (tightest - OPEN_BEND)).max(least)
}

impl Grasp {
    /// `fingers` are those that took the body, thumb first.
    pub fn new(intent: &Intent, fingers: [bool; 5]) -> Self {
        let closure = intent.smoothed();
        Self {
            fingers: std::array::from_fn(|i| fingers[i].then(|| HoldingFinger::new(&closure, i))),
            tightest_mean_bend: mean_bend(&closure),
            tightest_squeeze: 0.0,
            open_for: 0.0,
        }
    }

    /// For a hand that changed to or from a controller. If it is wide open it has let go, though it
    /// was never seen closed.
    pub fn unseen(intent: &Intent) -> Self {
        let mut grasp = Self::new(intent, [false; 5]);
        grasp.tightest_mean_bend = grasp.tightest_mean_bend.max(2.0 * LEAST_PLAIN_UNCURLING);
        grasp
    }

    /// Thumb first.
    pub fn fingers(&self) -> [bool; 5] {
        self.fingers.map(|finger| finger.is_some())
    }

    /// Counts in the fingers that have closed on the body since, and notes the tightest of each.
    pub fn update(&mut self, intent: &Intent, on_body: &[FingerOnBody; 5], dt: f32) {
        let closure = intent.smoothed();
        let squeeze = intent.buttons().map_or(0.0, |buttons| buttons.squeeze());
        self.tightest_squeeze = self.tightest_squeeze.max(squeeze);
        if Finger::ALL.iter().all(|finger| !intent.is_guessed(*finger)) {
            self.tightest_mean_bend = self.tightest_mean_bend.max(mean_bend(&closure));
        }
        let has_fingers = self.fingers[1..].iter().any(Option::is_some);
        for finger in Finger::ALL
            .into_iter()
            .filter(|finger| !intent.is_guessed(*finger))
        {
            let (i, on_body) = (finger as usize, on_body[finger as usize]);
            let has_closed = match finger {
                Finger::Thumb => has_fingers,
                _ => intent.closed_by(finger, false) > JOINING,
            };
            if on_body.is_touching && has_closed {
                self.fingers[i].get_or_insert(HoldingFinger::new(&closure, i));
            }
            let Some(holding) = &mut self.fingers[i] else {
                continue;
            };
            holding.has_touched |= on_body.is_touching;
            holding.went_through |= on_body.is_touching && on_body.held_back > THROUGH;
            if on_body.clearance <= 0.0 && !holding.went_through {
                let forgotten = (dt / FORGETTING).min(1.0);
                holding.tightest_bend += (closure.bend[i] - holding.tightest_bend) * forgotten;
                holding.narrowest_gap += (closure.gap[i] - holding.narrowest_gap) * forgotten;
            }
            holding.tightest_bend = holding.tightest_bend.max(closure.bend[i]);
            if !intent.is_guessed(Finger::Thumb) {
                holding.narrowest_gap = holding.narrowest_gap.min(closure.gap[i]);
            }
        }
    }

    /// Whether the hand lets go in this tick. A throw `is_urgent`, and is not waited for.
    /// `support` is asked only of a hand that has begun to open.
    pub fn ends(
        &mut self,
        intent: &Intent,
        on_body: &[FingerOnBody; 5],
        support: impl FnOnce() -> Support,
        is_urgent: bool,
        dt: f32,
    ) -> bool {
        let is_open = |support| self.is_open(intent, on_body, support);
        let open = is_open(Support::HandedOver) && is_open(support());
        self.open_for = if open { self.open_for + dt } else { 0.0 };
        open && (is_urgent || self.open_for > PATIENCE)
    }

    fn is_open(&self, intent: &Intent, on_body: &[FingerOnBody; 5], support: Support) -> bool {
        if let Some(buttons) = intent.buttons() {
            return buttons.squeeze() < ((1.0 - SHARE) * self.tightest_squeeze).max(LEAST_SQUEEZE);
        }
        if self.fingers[1..].iter().all(Option::is_none) {
            let uncurled = self.tightest_mean_bend - mean_bend(&intent.closure());
            return uncurled > uncurling(self.tightest_mean_bend, LEAST_PLAIN_UNCURLING)
                && !Finger::ALL[1..]
                    .iter()
                    .all(|finger| intent.is_guessed(*finger));
        }
        let openings = Finger::ALL[1..]
            .iter()
            .filter_map(|finger| self.opening(*finger, intent, on_body, support));
        // One finger that lifts right off, or one that is slow to, does not decide for the others.
        let (count, sum, least) =
            openings.fold((0.0, 0.0, f32::MAX), |(count, sum, least), opening| {
                (count + 1.0, sum + opening.min(1.5), least.min(opening))
            });
        count > 0.0 && sum >= count && least >= 0.5
    }

    /// None for a finger that does not hold, or that cannot be judged.
    fn opening(
        &self,
        finger: Finger,
        intent: &Intent,
        on_body: &[FingerOnBody; 5],
        support: Support,
    ) -> Option<f32> {
        let (i, closure) = (finger as usize, intent.closure());
        let holding = self.fingers[i].filter(|_| !intent.is_guessed(finger))?;
        let uncurled = holding.tightest_bend - closure.bend[i];
        let parted = closure.gap[i] - holding.narrowest_gap;
        let clearance = |i: usize| match on_body[i].held_back > HELD_BACK && on_body[i].is_touching
        {
            true => on_body[i].clearance.min(0.0),
            false => on_body[i].clearance,
        };

        let pinches = holding.narrowest_gap < PINCH_GAP && holding.tightest_bend < ROLLED_IN;
        let spans = holding.tightest_bend < CURLED && !holding.went_through;
        let (anywhere, opened, clearance) = if self.fingers[0].is_some() && (pinches || spans) {
            if intent.is_guessed(Finger::Thumb) {
                return None;
            }
            let parting = if pinches { PINCH_PARTING } else { SPAN_PARTING };
            (
                parted / parting,
                parted.max(uncurled * FINGER_LEVER),
                clearance(i) + clearance(0),
            )
        } else {
            let least = if holding.went_through {
                LEAST_PLAIN_UNCURLING
            } else {
                LEAST_UNCURLING
            };
            (
                uncurled / uncurling(holding.tightest_bend, least),
                uncurled * FINGER_LEVER,
                clearance(i),
            )
        };
        let off_body =
            (opened / LEAST_OPENING).min(clearance / CLEAR) * f32::from(holding.has_touched);
        let reluctance = support.reluctance();
        Some((anywhere / reluctance[0]).max(off_body / reluctance[1]))
    }
}

impl HoldingFinger {
    fn new(closure: &Closure, finger: usize) -> Self {
        Self {
            tightest_bend: closure.bend[finger],
            narrowest_gap: closure.gap[finger],
            ..Self::default()
        }
    }
}
