//! Turns tracker samples, with their gaps and glitches, into a ghost that can be chased.

use crate::{HandPose, Joint};

/// A wrist that moves further between two samples did not travel there, in meters.
const JUMP_DISTANCE: f32 = 0.18;
/// m/s. At a low frame rate, a hand that was already fast may cover more.
const JUMP_SPEED: f32 = 14.0;
/// Seconds for which a jump must last to be believed.
const JUMP_PATIENCE: f32 = 0.04;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    None,
    Lost,
    TimedOut,
    /// The ghost is somewhere new, and did not travel there.
    Jumped,
    Regained,
}

#[derive(Default)]
pub struct Continuity {
    /// In play space, at life size. It stays put while tracking is lost.
    pub ghost: Option<HandPose>,
    /// Seconds without tracking.
    lost: Option<f32>,
    timed_out: bool,
    pub interrupted: bool,
    /// Seconds for which samples have been too far from the ghost.
    doubt: f32,
    /// Seconds since a sample differed from the one before.
    pub age: f32,
    /// Seconds since a sample was seen twice while the hand moved: the tracker is slower than physics.
    pub since_repeat: f32,
}

impl Continuity {
    pub fn is_tracked(&self) -> bool {
        self.ghost.is_some() && self.lost.is_none()
    }

    pub fn is_timed_out(&self) -> bool {
        self.timed_out
    }

    pub fn update(&mut self, sample: Option<&HandPose>, grace: f32, dt: f32) -> Change {
        let Some(sample) = sample else {
            return self.miss(grace, dt);
        };
        let Some(ghost) = &mut self.ghost else {
            self.ghost = Some(*sample);
            (self.since_repeat, self.interrupted) = (f32::MAX, false);
            return Change::None;
        };
        let step = sample
            .position(Joint::Wrist)
            .distance(ghost.position(Joint::Wrist));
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
        self.since_repeat = if step > 0.0 && self.age > 0.0 && self.age < 0.06 {
            0.0
        } else {
            self.since_repeat + dt
        };
        self.age = if step > 0.0 { 0.0 } else { self.age + dt };
        self.doubt = 0.0;
        *ghost = *sample;
        match (was_lost, far || interrupted) {
            (true, _) => Change::Regained,
            (false, true) => Change::Jumped,
            (false, false) => Change::None,
        }
    }

    fn miss(&mut self, grace: f32, dt: f32) -> Change {
        match &mut self.lost {
            _ if self.ghost.is_none() || self.timed_out => Change::None,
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
