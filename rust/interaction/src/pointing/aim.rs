//! The steady ray. Everything here is in play space, so locomotion carries it along unchanged.

use std::f32::consts::{FRAC_PI_2, PI};

use glam::{Quat, Vec3};
use tangible_hand::{Pose, Side};

/// Meters from the pivot to a ray that has no head to derive one from.
const ARM_LENGTH: f32 = 0.5;
/// The meters to and fro that a hand which is held still may go.
const TREMOR: f32 = 0.01;

#[derive(Clone, Copy, Debug)]
pub struct AimSettings {
    /// Meters from the head down to the pivot.
    pub head_downward_offset: f32,
    /// Meters from the head to the pivot, towards the hand's side.
    pub head_side_offset: f32,
    /// Meters that the knuckle may stray from the stable point.
    pub following_distance: f32,
    /// The knuckle's share, from 0 to 1, in the direction's Y.
    pub vertical_weight: f32,
    /// The knuckle's share in X and Z.
    pub horizon_weight: f32,
}

#[derive(Clone, Copy, Debug)]
pub struct Aim {
    pub origin: Vec3,
    /// Of unit length.
    pub direction: Vec3,
    /// The point that the arm reaches out from.
    pub pivot: Vec3,
}

impl Default for Aim {
    fn default() -> Self {
        Self::along(Vec3::ZERO, Vec3::NEG_Z)
    }
}

impl Aim {
    /// A ray that is taken as it comes, such as a controller's.
    pub fn along(origin: Vec3, direction: Vec3) -> Self {
        let direction = direction.normalize_or(Vec3::NEG_Z);
        Self {
            origin,
            direction,
            pivot: origin - direction * ARM_LENGTH,
        }
    }

    pub fn at(&self, distance: f32) -> Vec3 {
        self.origin + self.direction * distance
    }

    /// Resized by `scale` about the origin of its space, then moved by `by`.
    pub fn transformed(&self, by: &Pose, scale: f32) -> Self {
        Self {
            origin: by.transform_point(self.origin * scale),
            direction: by.rotation * self.direction,
            pivot: by.transform_point(self.pivot * scale),
        }
    }

    /// Looks along -Z, with +Y towards the back of the hand.
    pub fn pose(&self, wrist: Quat) -> Pose {
        let swing = Quat::from_rotation_arc((wrist * Vec3::Y).normalize(), self.direction);
        let ray_in_wrist = Quat::from_rotation_x(FRAC_PI_2) * Quat::from_rotation_z(PI);
        Pose::from_parts(self.origin, (swing * wrist * ray_in_wrist).normalize())
    }
}

/// Holds the stable point, which trails the knuckle as if on a leash.
#[derive(Clone, Copy, Debug, Default)]
pub struct Stabilizer {
    stable_point: Option<Vec3>,
    pivot: Vec3,
    knuckle: Vec3,
    /// Meters that the knuckle has gone back, and must make up before it takes the pivot along.
    backlash: f32,
    /// Set it while the ray holds something. The pivot then follows the head only as far as the
    /// hand goes the same way: walking takes it along, and looking about or leaning does not.
    pub is_holding: bool,
}

impl Stabilizer {
    /// direction = normalize(w * (knuckle - pivot) + (1 - w) * (stable point - pivot)), by axis.
    pub fn aim(&mut self, settings: &AimSettings, side: Side, head: &Pose, knuckle: Vec3) -> Aim {
        let slack = self.stable_point.map_or(Vec3::ZERO, |old| old - knuckle);
        let stable_point = knuckle + slack.clamp_length_max(settings.following_distance);
        let last = self.stable_point.replace(stable_point);

        let forward = heading(head.rotation);
        let outward = match side {
            Side::Left => Vec3::Y.cross(forward),
            Side::Right => forward.cross(Vec3::Y),
        };
        let pivot = head.translation + outward * settings.head_side_offset
            - Vec3::Y * settings.head_downward_offset;
        let step = knuckle - std::mem::replace(&mut self.knuckle, knuckle);
        if self.is_holding && last.is_some() {
            let ahead = step.dot((pivot - self.pivot).normalize_or_zero()) - self.backlash;
            self.backlash = (-ahead).clamp(0.0, TREMOR);
            self.pivot = self.pivot.move_towards(pivot, ahead.max(0.0));
        } else {
            (self.pivot, self.backlash) = (pivot, 0.0);
        }
        let pivot = self.pivot;
        let weights = Vec3::splat(settings.horizon_weight).with_y(settings.vertical_weight);
        let blended = stable_point + weights * (knuckle - stable_point) - pivot;
        Aim {
            origin: knuckle,
            direction: blended.normalize_or(forward),
            pivot,
        }
    }
}

/// Where the head faces, on the level.
fn heading(head: Quat) -> Vec3 {
    let gaze = head * Vec3::NEG_Z;
    // Close to straight down the gaze has no heading left, and the crown of the head has.
    let steepness = ((gaze.y.abs() - 0.95) / 0.05).max(0.0);
    let crown = head * Vec3::Y * -gaze.y * steepness;
    (gaze + crown).with_y(0.0).normalize_or(Vec3::NEG_Z)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_heading_survives_looking_straight_down_and_a_little_beyond() {
        for pitch in [0.0_f32, -60.0, -89.0, -90.0, -100.0, 90.0] {
            let head = Quat::from_rotation_y(FRAC_PI_2) * Quat::from_rotation_x(pitch.to_radians());
            assert!(heading(head).abs_diff_eq(Vec3::NEG_X, 1e-3), "{pitch}");
        }
    }

    #[test]
    fn the_pose_looks_along_the_ray_and_rolls_with_the_hand() {
        let palm_down = Quat::from_rotation_z(PI) * Quat::from_rotation_x(-FRAC_PI_2);
        let rolled = Quat::from_rotation_z(0.5);
        let pose = Aim::default().pose(rolled * palm_down);
        assert!(pose.rotation.angle_between(rolled) < 2e-3);

        let aim = Aim::along(Vec3::ZERO, Vec3::new(1.0, 2.0, -3.0));
        let looks = aim.pose(palm_down).rotation * Vec3::NEG_Z;
        assert!(looks.abs_diff_eq(aim.direction, 1e-5));
    }
}
