//! Turns tracker samples, with their gaps and glitches, into a ghost that can be chased.

use super::prediction::Prediction;
use crate::{HandPose, Joint};

/// A wrist that moves further between two samples did not travel there, in meters.
const JUMP_DISTANCE: f32 = 0.18;
/// m/s. At a low frame rate, a hand that was already fast may cover more.
const JUMP_SPEED: f32 = 14.0;
/// Seconds for which a jump must last to be believed.
const JUMP_PATIENCE: f32 = 0.04;
/// Seconds for which a ghost coasts.
const COAST_TIME: f32 = 0.1;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    None,
    Lost,
    TimedOut,
    /// The ghost is somewhere new, and did not travel there.
    Jumped,
    /// After a gap, likewise.
    Regained,
    /// After a gap that the ghost coasted through.
    Bridged,
}

#[derive(Default)]
pub struct Continuity {
    /// In play space, at life size. It stays put while tracking is lost, once it has coasted.
    pub ghost: Option<HandPose>,
    /// Whether a moving ghost goes on through the start of a gap, as one that throws must.
    pub coasts: bool,
    /// Says that ticks were missed, so that the next step is not taken for speed.
    pub interrupted: bool,
    prediction: Option<Prediction>,
    /// Seconds without tracking.
    lost: Option<f32>,
    timed_out: bool,
    /// Seconds for which samples have been too far from the ghost.
    doubt: f32,
    /// Seconds for which the ghost's single steps are no measure of its speed.
    uneven_for: f32,
}

impl Continuity {
    pub fn is_tracked(&self) -> bool {
        self.ghost.is_some() && self.lost.is_none()
    }

    pub fn is_timed_out(&self) -> bool {
        self.timed_out
    }

    /// Whether ticks have lately gone by without a new sample.
    pub fn is_uneven(&self) -> bool {
        self.uneven_for > 0.0
    }

    pub fn update(&mut self, sample: Option<&HandPose>, grace: f32, dt: f32) -> Change {
        self.uneven_for -= dt;
        let (Some(ghost), Some(prediction)) = (&mut self.ghost, &mut self.prediction) else {
            (self.ghost, self.prediction) = (sample.copied(), sample.map(Prediction::at_rest));
            self.interrupted = false;
            return Change::None;
        };
        prediction.wait(dt);
        let is_coasting = self.coasts && prediction.is_moving() && prediction.age() <= COAST_TIME;
        let Some(sample) = sample else {
            if is_coasting {
                *ghost = prediction.coasted();
            }
            return self.miss(grace, dt);
        };
        let off = |from: &HandPose| {
            sample
                .position(Joint::Wrist)
                .distance(from.position(Joint::Wrist))
        };
        // A swing that has gathered speed may cover more than a jump does.
        let step = match self.lost {
            None => off(ghost).min(off(&prediction.coasted())),
            Some(_) => off(ghost),
        };
        let far = step > JUMP_DISTANCE.max(JUMP_SPEED * dt);
        let was_lost = self.lost.take().is_some();
        self.timed_out = false;
        let interrupted = std::mem::take(&mut self.interrupted);
        if far && !was_lost && !interrupted {
            self.doubt += dt;
            if self.doubt < JUMP_PATIENCE {
                return Change::None;
            }
        }
        self.doubt = 0.0;
        if far || interrupted || (was_lost && !is_coasting) {
            (*ghost, *prediction) = (*sample, Prediction::at_rest(sample));
            return if was_lost {
                Change::Regained
            } else {
                Change::Jumped
            };
        }
        *ghost = prediction.observe(sample, dt);
        if prediction.age() == 0.0 && prediction.is_sparse(dt) {
            self.uneven_for = COAST_TIME;
        }
        if was_lost {
            Change::Bridged
        } else {
            Change::None
        }
    }

    fn miss(&mut self, grace: f32, dt: f32) -> Change {
        match &mut self.lost {
            _ if self.timed_out => Change::None,
            None => {
                self.lost = Some(dt);
                Change::Lost
            }
            Some(lost) => {
                *lost += dt;
                self.timed_out = *lost > grace;
                if self.timed_out {
                    Change::TimedOut
                } else {
                    Change::None
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Pose, Side, anatomy};

    /// The changes, and where the ghost ends, for wrists at these X.
    fn follow(samples: impl IntoIterator<Item = Option<f32>>) -> (Vec<Change>, f32) {
        let mut continuity = Continuity::default();
        let at =
            |x| anatomy::open_hand(Side::Left).transformed(&Pose::translation(x, 0.0, 0.0), 1.0);
        let changes = samples
            .into_iter()
            .map(|x| continuity.update(x.map(at).as_ref(), 1.0, 0.01));
        let changes = changes.filter(|change| *change != Change::None).collect();
        (changes, continuity.ghost.unwrap().position(Joint::Wrist).x)
    }

    #[test]
    fn a_one_frame_jump_is_ignored() {
        assert_eq!(follow([0.0, 0.0, 0.3].map(Some)), (vec![], 0.0));
        assert_eq!(follow([0.0, 0.0, 0.3, 0.01].map(Some)), (vec![], 0.01));
    }

    #[test]
    fn a_jump_that_lasts_is_believed_once() {
        assert_eq!(
            follow([0.0].into_iter().chain([0.3; 20]).map(Some)),
            (vec![Change::Jumped], 0.3)
        );
    }

    #[test]
    fn a_ten_meter_a_second_swipe_is_no_jump() {
        assert_eq!(follow([0.0, 0.1, 0.2, 0.3].map(Some)), (vec![], 0.3));
    }

    #[test]
    fn nor_is_a_swing_that_speeds_up_to_twenty_five() {
        let swing = [0.0, 0.05, 0.2, 0.45, 0.7];
        assert_eq!(follow(swing.map(Some)), (vec![], 0.7));
    }

    #[test]
    fn only_a_long_gap_times_out() {
        let gap = |ticks| {
            follow(
                [Some(0.0)]
                    .into_iter()
                    .chain(vec![None; ticks])
                    .chain([Some(0.0)]),
            )
            .0
        };
        assert_eq!(gap(60), [Change::Lost, Change::Regained]);
        assert_eq!(gap(300), [Change::Lost, Change::TimedOut, Change::Regained]);
    }
}
