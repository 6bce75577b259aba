//! Pulling from afar: which body a hand points at, and how that flies to it.

use glam::Vec3;
use tangible_hand::Pose;

use crate::pointing::Aim;

/// A body is pointed at within this many radians, or this many meters, of the ray.
const CONE: f32 = 0.16;
const NEAR_MISS: f32 = 0.12;
/// The body that is pointed at already counts as this share as far off, so that tremor does not
/// flick between two.
const LOYALTY: f32 = 0.8;
/// A flight takes the first many seconds, and the second more for each meter.
const FLIGHT_TIME: [f32; 2] = [0.18, 0.03];
/// Seconds after that for which a body that is held up may still arrive.
const OVERTIME: f32 = 0.3;
/// A late body covers this share of what is left in each tick.
const LATE_SHARE: f32 = 0.4;
/// Meters from its place in the hand within which a body has arrived.
const ARRIVED: f32 = 0.08;
/// rad/s. Physics engines limit it to somewhat more.
const FASTEST_TURN: f32 = 30.0;

/// The radians by which the ray misses a point. None if that is too many, or beyond `range` meters.
pub fn miss(aim: &Aim, point: Vec3, range: f32, is_current: bool) -> Option<f32> {
    let (way, distance) = (point - aim.origin).normalize_and_length();
    let angle = way
        .cross(aim.direction)
        .length()
        .atan2(way.dot(aim.direction));
    let angle = angle * if is_current { LOYALTY } else { 1.0 };
    (distance <= range && angle < CONE.max(NEAR_MISS.atan2(distance))).then_some(angle)
}

/// The indices of the `count` points that a ray misses by the least angle, of those within `width`
/// meters of its first `length`.
pub fn nearest(aim: &Aim, points: &[Vec3], length: f32, width: f32, count: usize) -> Vec<usize> {
    let mut near = Vec::new();
    for (index, point) in points.iter().enumerate() {
        let way = *point - aim.origin;
        let along = way.dot(aim.direction);
        let off_squared = way.length_squared() - along * along;
        if (off_squared < width * width) & (along > 0.0) & (along < length) {
            near.push((off_squared / (along * along), index));
        }
    }
    near.sort_by(|a, b| a.0.total_cmp(&b.0));
    near.into_iter()
        .take(count)
        .map(|(_, index)| index)
        .collect()
}

/// What a flying body is to do in one tick.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Leg {
    /// By these meters at its center of mass, and these radians about an axis.
    Move {
        by: Vec3,
        turn: Vec3,
    },
    Land,
    /// Something is in its way.
    GiveUp,
}

/// A straight line to the hand, from rest to rest.
#[derive(Clone, Copy, Debug, Default)]
pub struct Flight {
    /// Seconds. The duration is known from the first leg on.
    elapsed: f32,
    duration: Option<f32>,
}

impl Flight {
    /// `pose` and `goal` have their origins at the body's center of mass. `scale` is the hand's.
    pub fn advance(&mut self, pose: &Pose, goal: &Pose, scale: f32, dt: f32) -> Leg {
        let way = goal.translation - pose.translation;
        let distance = way.length() / scale;
        let duration = *(self.duration).get_or_insert(FLIGHT_TIME[0] + FLIGHT_TIME[1] * distance);
        let eased = |time: f32| {
            let share = (time / duration).min(1.0);
            share * share * (3.0 - 2.0 * share)
        };
        let (before, after) = (eased(self.elapsed), eased(self.elapsed + dt));
        self.elapsed += dt;
        if before >= 1.0 && distance < ARRIVED {
            return Leg::Land;
        }
        if self.elapsed > duration + OVERTIME {
            return Leg::GiveUp;
        }
        let share = |before: f32, after: f32| match before < 1.0 {
            true => (after - before) / (1.0 - before),
            false => LATE_SHARE,
        };
        let turn = goal.rotation * pose.rotation.inverse();
        let turn = if turn.w < 0.0 { -turn } else { turn };
        Leg::Move {
            by: way * share(before, after),
            // It turns late, when it is clear of what it lay on.
            turn: (turn.to_scaled_axis() * share(before * before, after * after))
                .clamp_length_max(FASTEST_TURN * dt),
        }
    }

    /// Whether it is near its end, where it must keep up with a hand that moves.
    pub fn is_closing_in(&self) -> bool {
        self.duration
            .is_some_and(|duration| self.elapsed > duration / 2.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The last leg and its time, for a body 4 m off that cannot come nearer than `wall`.
    fn fly(wall: f32) -> (Leg, f32) {
        let (mut flight, mut pose) = (Flight::default(), Pose::translation(4.0, 0.0, 0.0));
        loop {
            match flight.advance(&pose, &Pose::IDENTITY, 1.0, 0.01) {
                Leg::Move { by, .. } => pose.translation.x = (pose.translation.x + by.x).max(wall),
                last => return (last, flight.elapsed),
            }
        }
    }

    #[test]
    fn a_body_lands_in_a_third_of_a_second_unless_it_is_held_up() {
        assert!(matches!(fly(-1.0), (Leg::Land, 0.25..0.35)));
        assert!(matches!(fly(1.0), (Leg::GiveUp, ..0.7)));
    }
}
