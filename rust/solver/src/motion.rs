//! Velocities, and the differences between poses.

use glam::{Quat, Vec3};
use tangible_hand::Pose;

/// A linear velocity in m/s, and an angular one in rad/s.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Twist {
    pub linear: Vec3,
    pub angular: Vec3,
}

impl Twist {
    /// Takes the local point `center` from one pose to the other in `dt` seconds.
    pub fn between(from: &Pose, to: &Pose, center: Vec3, dt: f32) -> Self {
        Self {
            linear: (*to * center - *from * center) / dt,
            angular: turn(from.rotation, to.rotation) / dt,
        }
    }

    /// Where `pose` is after `dt` seconds, if this is the velocity of its local point `center`.
    pub fn advance(&self, pose: &Pose, center: Vec3, dt: f32) -> Pose {
        let rotation = (Quat::from_scaled_axis(self.angular * dt) * pose.rotation).normalize();
        Pose::from_parts(
            *pose * center + self.linear * dt - rotation * center,
            rotation,
        )
    }

    /// The linear velocity at `offset` from the point that this one is given for.
    pub fn at(&self, offset: Vec3) -> Vec3 {
        self.linear + self.angular.cross(offset)
    }

    pub fn lerp(&self, other: &Self, weight: f32) -> Self {
        Self {
            linear: self.linear.lerp(other.linear, weight),
            angular: self.angular.lerp(other.angular, weight),
        }
    }

    pub fn rotated(&self, by: Quat) -> Self {
        Self {
            linear: by * self.linear,
            angular: by * self.angular,
        }
    }

    pub fn is_finite(&self) -> bool {
        self.linear.is_finite() && self.angular.is_finite()
    }
}

/// The shortest turn from one rotation to another, as axis times angle, in the frame of both.
pub fn turn(from: Quat, to: Quat) -> Vec3 {
    let q = to * from.inverse();
    let q = if q.w < 0.0 { -q } else { q };
    // The angle is 2 atan(tangent). The series is as exact for small turns, and far cheaper.
    let (sine_squared, cosine_squared) = (q.xyz().length_squared(), q.w * q.w);
    if sine_squared < 0.02 * cosine_squared {
        let t = sine_squared / cosine_squared;
        q.xyz() * (2.0 / q.w * (1.0 - t * (1.0 / 3.0 - t * (1.0 / 5.0 - t / 7.0))))
    } else {
        let sine = sine_squared.sqrt();
        q.xyz() * (2.0 * sine.atan2(q.w) / sine)
    }
}

/// `to`, or the rotation on the way there that is `most` radians from `from`.
pub fn turn_towards(from: Quat, to: Quat, most: f32) -> Quat {
    let way = turn(from, to);
    if way.length_squared() > most * most {
        (Quat::from_scaled_axis(way.clamp_length_max(most)) * from).normalize()
    } else {
        to
    }
}

/// The part of `q` that turns about one coordinate axis, by [`angle_about`].
pub fn twist_about(q: Quat, axis: usize) -> Quat {
    let twist = (q.xyz() * Vec3::AXES[axis]).extend(q.w);
    Quat::from_vec4(twist.normalize_or(glam::Vec4::W))
}

/// The angle of `q` about one coordinate axis, as Rapier's limits measure it.
pub fn angle_about(q: Quat, axis: usize) -> f32 {
    let q = if q.w < 0.0 { -q } else { q };
    2.0 * q.xyz()[axis].atan2(q.w)
}

/// The pose after `now`, if the motion from `before` goes on. A long step was a teleport, and does not.
pub fn extrapolate(before: &Pose, now: &Pose) -> Pose {
    let step = Twist::between(before, now, Vec3::ZERO, 1.0);
    if step.linear.length() > 0.2 || step.angular.length() > 0.5 {
        *now
    } else {
        step.advance(now, Vec3::ZERO, 1.0)
    }
}

pub fn normalized(pose: Pose) -> Pose {
    Pose::from_parts(pose.translation, pose.rotation.normalize())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_twist_lands_on_the_pose_that_it_was_measured_to() {
        let from = Pose::new(Vec3::new(1.0, 2.0, 3.0), Vec3::new(0.3, -0.2, 1.0));
        let to = Pose::new(Vec3::new(1.1, 2.0, 2.8), Vec3::new(0.5, 0.1, 0.7));
        let center = Vec3::new(0.0, 0.4, 0.1);
        let landed = Twist::between(&from, &to, center, 0.01).advance(&from, center, 0.01);
        assert!(landed.translation.abs_diff_eq(to.translation, 1e-5));
        assert!(turn(landed.rotation, to.rotation).length() < 1e-5);
    }

    #[test]
    fn a_turn_is_its_axis_times_its_angle_at_any_size() {
        let (from, axis) = (Quat::from_rotation_z(1.0), Vec3::new(0.6, 0.0, 0.8));
        for angle in [0.01, 0.1, 0.27, 0.29, 1.0, 3.1] {
            let to = Quat::from_axis_angle(axis, angle) * from;
            assert!(turn(from, to).abs_diff_eq(axis * angle, 1e-6), "{angle}");
        }
    }

    #[test]
    fn tiny_turns_are_not_rounded_away() {
        let tiny = turn(Quat::IDENTITY, -Quat::from_rotation_y(1e-5));
        assert!(tiny.abs_diff_eq(Vec3::Y * 1e-5, 1e-8));
    }
}
