//! Tells locomotion from teleports, by how the play space moves.

use glam::Vec3;
use tangible_hand::Pose;

use crate::motion::{Twist, normalized};

/// A step is a teleport if it is longer than this, in meters, and also sudden.
const JUMP_DISTANCE: f32 = 0.15;
/// m/s gained within one tick. A vehicle can be fast, but gets there gradually.
const SUDDEN_SPEED: f32 = 8.0;
/// rad/s. The smallest usual snap turn, 15 degrees, makes 16 at 60 Hz.
const SUDDEN_TURN: f32 = 10.0;

#[derive(Clone, Debug, Default)]
pub(crate) struct PlaySpace {
    frame: Option<Pose>,
    /// The smooth motion of this tick. A jump is no part of it.
    pub motion: Pose,
    /// Whether it jumped in this tick.
    pub jumped: bool,
    /// At `point`.
    velocity: Twist,
    /// How `velocity` changed in this tick.
    pub change: Twist,
    point: Vec3,
    /// As `velocity`, with jumps.
    raw: Twist,
}

impl PlaySpace {
    /// Follows the frame at the point `at`. Returns its motion if that was a jump.
    pub fn advance(&mut self, frame: Pose, at: Vec3, scale: f32, dt: f32) -> Option<Pose> {
        let motion = match self.frame.replace(frame) {
            Some(last) if last != frame => normalized(frame * last.inverse()),
            _ => Pose::IDENTITY,
        };
        let raw = Twist::between(&Pose::IDENTITY, &motion, at, dt);
        let last = std::mem::replace(&mut self.raw, raw);
        let sudden =
            |now: Vec3, last: Vec3, limit: f32| now.length() > limit && now.distance(last) > limit;
        let far = raw.linear.length() * dt > JUMP_DISTANCE * scale;
        let jumped = (far && sudden(raw.linear, last.linear, SUDDEN_SPEED * scale))
            || sudden(raw.angular, last.angular, SUDDEN_TURN);

        let (velocity, before) = if jumped {
            (Twist::default(), self.velocity.rotated(motion.rotation))
        } else {
            (raw, self.velocity)
        };
        self.change = Twist {
            linear: velocity.linear - before.linear,
            angular: velocity.angular - before.angular,
        };
        (self.velocity, self.jumped) = (velocity, jumped);
        self.point = if jumped { motion * at } else { at };
        self.motion = if jumped { Pose::IDENTITY } else { motion };
        jumped.then_some(motion)
    }

    /// For a tick in which it was not advanced. Returns where it is if it has gone on as before, so
    /// that a jump in that tick is seen whole in the next.
    pub fn pass_on(&mut self) -> Option<Pose> {
        if self.motion != Pose::IDENTITY {
            self.frame = self.frame.map(|frame| normalized(self.motion * frame));
        }
        self.frame
    }

    pub fn velocity_at(&self, point: Vec3) -> Twist {
        Twist {
            linear: self.velocity.at(point - self.point),
            ..self.velocity
        }
    }

    pub fn change_at(&self, point: Vec3) -> Twist {
        Twist {
            linear: self.change.at(point - self.point),
            ..self.change
        }
    }

    pub fn rebase(&mut self, shift: Vec3) {
        self.point -= shift;
        self.frame = self.frame.map(|frame| frame.append_translation(-shift));
        self.motion = Pose::from_translation(-shift) * self.motion * Pose::from_translation(shift);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn jumps(positions: impl IntoIterator<Item = f32>) -> usize {
        let mut space = PlaySpace::default();
        let mut step =
            |x| space.advance(Pose::translation(x, 0.0, 0.0), Vec3::ZERO, 1.0, 1.0 / 90.0);
        positions.into_iter().filter(|x| step(*x).is_some()).count()
    }

    #[test]
    fn running_from_a_standstill_is_no_teleport() {
        assert_eq!(jumps([0.0, 0.0, 0.055, 0.11, 0.11]), 0);
    }

    #[test]
    fn a_vehicle_that_gathers_speed_is_no_teleport() {
        assert_eq!(
            jumps((0..400).map(|tick| 5.0 * (tick as f32 / 90.0).powi(2))),
            0
        );
    }

    #[test]
    fn one_long_step_is_one_teleport() {
        assert_eq!(jumps([0.0, 0.0, 0.8, 0.8, 0.8]), 1);
    }
}
