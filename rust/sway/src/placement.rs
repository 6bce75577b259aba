//! A local transform in the parts that animations and scripts set one at a time.

use std::f64::consts::{PI, TAU};

use glam::{DAffine2, DVec2};

/// A few times the error of a single-precision round trip through a matrix.
const ROUNDING: f64 = 1e-6;

/// The parts of a `Node2D`'s transform.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TransformParts {
    pub position: DVec2,
    pub rotation: f64,
    pub scale: DVec2,
    pub skew: f64,
}

impl TransformParts {
    pub const IDENTITY: Self = Self {
        position: DVec2::ZERO,
        rotation: 0.0,
        scale: DVec2::ONE,
        skew: 0.0,
    };

    /// Many placements share a matrix. This one mirrors the same axis as `like`, and is within
    /// half a turn of it. Godot's own choice is the one like [`Self::IDENTITY`].
    pub fn from_matrix(matrix: DAffine2, like: &Self) -> Self {
        let x_sign = like.scale.x.signum();
        let y_sign = x_sign * matrix.matrix2.determinant().signum();
        let (x, y) = (matrix.x_axis * x_sign, matrix.y_axis * y_sign);
        Self {
            position: matrix.translation,
            rotation: like.rotation + wrap(x.y.atan2(x.x) - like.rotation),
            scale: DVec2::new(x_sign * x.length(), y_sign * y.length()),
            skew: (-x.dot(y)).atan2(x.perp_dot(y)),
        }
    }

    pub fn matrix(&self) -> DAffine2 {
        DAffine2::from_cols(
            DVec2::from_angle(self.rotation) * self.scale.x,
            DVec2::from_angle(self.rotation + self.skew).perp() * self.scale.y,
            self.position,
        )
    }

    /// Whether Godot would get these parts back from their matrix.
    pub fn survives_matrix(&self) -> bool {
        self.scale.x > 0.0 && self.rotation.abs() <= PI
    }

    /// Replaces each number that went from `before` to `after` by `choose(own, before, after)`.
    pub(crate) fn follow(
        &self,
        before: &Self,
        after: &Self,
        choose: impl Fn(f64, f64, f64) -> f64,
    ) -> Self {
        let part = |of: fn(&Self) -> f64, rounding: f64| {
            if (of(after) - of(before)).abs() <= rounding {
                of(self)
            } else {
                choose(of(self), of(before), of(after))
            }
        };
        // An angle near half a turn may come back from a matrix with either sign.
        let same_heading = wrap(after.rotation - before.rotation).abs() <= ROUNDING;
        Self {
            position: DVec2::new(part(|p| p.position.x, 0.0), part(|p| p.position.y, 0.0)),
            rotation: part(
                |p| p.rotation,
                if same_heading { f64::INFINITY } else { 0.0 },
            ),
            scale: DVec2::new(
                part(|p| p.scale.x, ROUNDING * before.scale.x.abs()),
                part(|p| p.scale.y, ROUNDING * before.scale.y.abs()),
            ),
            // Godot finds the skew with an arc cosine, which loses precision towards a right angle.
            skew: part(|p| p.skew, ROUNDING / before.skew.cos().abs().max(1e-3)),
        }
    }
}

fn wrap(angle: f64) -> f64 {
    angle - TAU * (angle / TAU).round()
}
