//! Carries a moving hand on through the ticks that have no new sample.
//!
//! Without it, a tracker that is slower than physics moves the hand in jerks, and one lost sample
//! stops a throw.

use glam::{Quat, Vec3};

use crate::{HandPose, Joint, Pose};

/// Slower motion than this, in m/s, is mostly noise.
const LEAST_SPEED: f32 = 0.3;
/// Seconds. Samples that are further apart say nothing of the speed between them.
const LONGEST_SPAN: f32 = 0.12;

#[derive(Clone, Copy, Debug)]
pub(super) struct Prediction {
    /// The last sample that differed from the one before, and its age in seconds.
    sample: HandPose,
    age: f32,
    /// Of the wrist, in m/s and rad/s.
    linear: Vec3,
    angular: Vec3,
    /// The seconds between the last three samples that differed.
    spans: [f32; 2],
}

impl Prediction {
    pub fn at_rest(sample: &HandPose) -> Self {
        Self {
            sample: *sample,
            age: 0.0,
            linear: Vec3::ZERO,
            angular: Vec3::ZERO,
            spans: [0.0; 2],
        }
    }

    /// Call it first in each tick.
    pub fn wait(&mut self, dt: f32) {
        self.age += dt;
    }

    pub fn age(&self) -> f32 {
        self.age
    }

    pub fn is_moving(&self) -> bool {
        self.linear != Vec3::ZERO
    }

    /// The hand to follow: the sample, moved on if it only repeats a slow tracker's last.
    pub fn observe(&mut self, sample: &HandPose, dt: f32) -> HandPose {
        let (from, to) = (self.sample[Joint::Wrist], sample[Joint::Wrist]);
        self.sample = *sample;
        if from.translation == to.translation {
            let is_overdue = self.age + dt / 2.0 > self.spans[0].min(self.spans[1]);
            if is_overdue {
                (self.linear, self.angular) = (Vec3::ZERO, Vec3::ZERO);
            }
            return self.coasted();
        }
        let span = std::mem::take(&mut self.age);
        let linear = (to.translation - from.translation) / span;
        let turn = to.rotation * from.rotation.inverse();
        let is_moving = span < LONGEST_SPAN && linear.length() > LEAST_SPEED;
        (self.linear, self.angular) = match is_moving {
            true => (linear, (turn * turn.w.signum()).to_scaled_axis() / span),
            false => (Vec3::ZERO, Vec3::ZERO),
        };
        self.spans = [span, self.spans[0]];
        *sample
    }

    /// Where the hand is by now, if it has kept its velocity.
    pub fn coasted(&self) -> HandPose {
        if !self.is_moving() {
            return self.sample;
        }
        let wrist = self.sample.position(Joint::Wrist);
        let turn = Quat::from_scaled_axis(self.angular * self.age);
        let motion = Pose::from_parts(wrist + self.linear * self.age - turn * wrist, turn);
        self.sample.transformed(&motion, 1.0)
    }

    /// Whether the last span between samples was a few ticks long.
    pub fn is_sparse(&self, dt: f32) -> bool {
        (1.5 * dt..LONGEST_SPAN).contains(&self.spans[0])
    }
}
