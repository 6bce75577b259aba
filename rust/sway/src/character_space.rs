//! Takes a character's size out of the world, so that it sways alike at any scale.

use glam::{DAffine2, DMat2, DVec2};

use crate::Link;

/// World space, resized so that the character's root has a scale of 1. Its axes stay those of the
/// world, where gravity and wind are given, and a mirrored character stays mirrored.
#[derive(Clone, Copy, Debug, Default)]
pub struct CharacterSpace {
    world: Link,
    /// Where the root was in the last frame, in world space.
    position: DVec2,
    was_flat: bool,
}

impl CharacterSpace {
    /// Starts a frame, given the root's world transform. Returns true if the constraints must be
    /// reset: a root without area, as when it pops in, shows no pose to measure movement from.
    pub fn follow(&mut self, root: DAffine2) -> bool {
        let (before, unscale) = (self.world.world(), stretch(root.matrix2).inverse());
        // A root that only grows must not seem to move.
        let position = std::mem::replace(&mut self.position, root.translation);
        let offset = before.transform_point2(position) - unscale * position;
        let now = DAffine2::from_mat2_translation(unscale, offset);
        let is_flat = !now.is_finite();
        if !is_flat && !unscale.abs_diff_eq(before.matrix2, ROUNDING) {
            self.world.place(None, now, 0.0);
        }
        std::mem::replace(&mut self.was_flat, is_flat) || is_flat
    }

    /// The parent of every link that is placed by its world transform.
    pub fn world(&self) -> &Link {
        &self.world
    }
}

/// A few times the error of a single-precision rotation.
const ROUNDING: f64 = 1e-6;

/// The symmetric factor S in the polar decomposition M = S Q: the square root of M Mᵀ.
fn stretch(matrix: DMat2) -> DMat2 {
    let (square, area) = (matrix * matrix.transpose(), matrix.determinant().abs());
    let trace = square.x_axis.x + square.y_axis.y;
    (square + DMat2::from_diagonal(DVec2::splat(area))) / (trace + 2.0 * area).sqrt()
}
