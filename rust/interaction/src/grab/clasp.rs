//! Sees how tightly a hand holds a grip, and when it lets go.
//!
//! On a grip the solved fingers are closed for the player, wherever the tracked ones are. So only
//! how far those have opened can tell. The index has no say, since it may be working the tool.

use tangible_hand::Finger;
use tangible_hand::gesture::{FIST_BEND, Intent};

/// Below this level, from 0 to 1, a hand has not closed.
const CLOSED: f32 = 0.4;
/// By this much the other fingers must close after a pinch, to take over from it.
const JOINING: f32 = 0.25;
/// The level of a bare hand that a player would call open.
const OPEN: f32 = 0.14;
/// The share of the way from the tightest to open that lets go, and the same where a looser grasp
/// means sliding. A hand must open by the third at least.
const SHARE: f32 = 0.45;
const SLIDING_SHARE: f32 = 0.62;
const LEAST_OPENING: f32 = 0.22;
/// A grasp is loose once it has opened by the first of these. It is tight again once it has closed
/// by the second, or is within the third of its tightest.
const LOOSENING: f32 = 0.14;
const TIGHTENING: f32 = 0.16;
const TIGHT: f32 = 0.08;
/// Seconds for which a slow hand must stay open, since tracked fingers jump for single frames.
const PATIENCE: f32 = 0.035;

/// How a hand came by a grip.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Taken {
    ByPalm,
    ByPinch,
    /// The hand may be open. It keeps the body until it has closed and opened again.
    ByScript,
}

#[derive(Clone, Copy, Debug)]
pub struct Clasp {
    taken: Taken,
    /// None until a finger can be judged.
    first: Option<f32>,
    level: f32,
    tightest: f32,
    /// The loosest level since it came loose, or else the tightest since it became tight.
    extreme: f32,
    is_loose: bool,
    /// The level at which it lets go.
    release_level: f32,
    open_for: f32,
}

/// From 0 (open) to 1. None while the runtime guesses all the fingers that count.
fn level(intent: &Intent, frees_index: bool) -> Option<f32> {
    if let Some(buttons) = intent.buttons() {
        return Some(if frees_index {
            buttons.grip
        } else {
            buttons.squeeze()
        });
    }
    let seen = Finger::ALL[2..]
        .iter()
        .filter(|finger| !intent.is_guessed(**finger));
    let bends = seen.map(|finger| intent.closure().bend[*finger as usize]);
    let (sum, count) = bends.fold((0.0, 0.0), |(sum, count), bend| (sum + bend, count + 1.0));
    (count > 0.0).then(|| sum / count / FIST_BEND)
}

impl Clasp {
    pub fn new(taken: Taken) -> Self {
        Self {
            taken,
            first: None,
            level: 0.0,
            tightest: 0.0,
            extreme: 0.0,
            is_loose: false,
            release_level: 0.0,
            open_for: 0.0,
        }
    }

    /// With `frees_index`, a controller's trigger does not hold.
    pub fn update(&mut self, intent: &Intent, frees_index: bool, slides: bool) {
        if let Some(level) = level(intent, frees_index) {
            self.follow(
                level,
                if intent.buttons().is_some() {
                    0.0
                } else {
                    OPEN
                },
                slides,
            );
        }
    }

    fn follow(&mut self, level: f32, open: f32, slides: bool) {
        self.first.get_or_insert(level);
        (self.level, self.tightest) = (level, self.tightest.max(level));
        let share = if slides { SLIDING_SHARE } else { SHARE };
        self.release_level = self.tightest - (share * (self.tightest - open)).max(LEAST_OPENING);
        let turns = match self.is_loose {
            true => level > (self.extreme + TIGHTENING).min(self.tightest - TIGHT),
            false => level < self.extreme - LOOSENING,
        };
        self.is_loose ^= turns;
        self.extreme = match self.is_loose {
            _ if turns => level,
            true => self.extreme.min(level),
            false => self.extreme.max(level),
        };
    }

    fn has_closed(&self) -> bool {
        let has_joined = self
            .first
            .is_some_and(|first| self.tightest > first + JOINING);
        self.tightest > CLOSED && (self.taken != Taken::ByPinch || has_joined)
    }

    /// Whether the body stays in the hand without the index.
    pub fn holds(&self) -> bool {
        self.has_closed() || self.taken == Taken::ByScript
    }

    /// None for a tight grasp. Otherwise from 1, where it has just come loose, to 0 as it lets go.
    pub fn slack_friction(&self) -> Option<f32> {
        let span = (self.tightest - self.release_level).max(1e-3);
        let share = ((self.level - self.release_level) / span).clamp(0.0, 1.0);
        (self.is_loose && self.has_closed()).then_some(share)
    }

    /// Whether the hand lets go in this tick. None for a pinch, of which this knows nothing.
    /// A throw `is_urgent`, and is not waited for.
    pub fn ends(&mut self, is_urgent: bool, dt: f32) -> Option<bool> {
        let is_open = self.has_closed() && self.level < self.release_level;
        self.open_for = if is_open { self.open_for + dt } else { 0.0 };
        (self.holds()).then_some(is_open && (is_urgent || self.open_for > PATIENCE))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// For each level in turn: whether it is loose, and whether it lets go.
    fn states(taken: Taken, levels: &[f32]) -> Vec<(bool, Option<bool>)> {
        let mut clasp = Clasp::new(taken);
        let step = |level: &f32| {
            clasp.follow(*level, OPEN, true);
            (clasp.slack_friction().is_some(), clasp.ends(true, 0.01))
        };
        levels.iter().map(step).collect()
    }

    #[test]
    fn a_grasp_locks_again_short_of_its_tightest() {
        let (tight, loose) = ((false, Some(false)), (true, Some(false)));
        assert_eq!(
            states(Taken::ByPalm, &[1.0, 0.9, 0.6, 0.7, 0.8, 0.3]),
            [tight, tight, loose, loose, tight, (true, Some(true))]
        );
    }

    #[test]
    fn an_open_hand_keeps_what_a_script_gave_it_until_it_has_closed() {
        let ends = states(Taken::ByScript, &[0.3, 0.0, 0.9, 0.1]).into_iter();
        assert!(
            ends.map(|(_, ends)| ends)
                .eq([false, false, false, true].map(Some))
        );
    }

    #[test]
    fn a_pinch_is_judged_only_once_the_other_fingers_have_joined() {
        let ends = states(Taken::ByPinch, &[0.5, 0.6, 0.9]).into_iter();
        assert!(ends.map(|(_, ends)| ends).eq([None, None, Some(false)]));
    }
}
