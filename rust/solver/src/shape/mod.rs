//! Godot's collision shapes as Rapier's, with their scale baked in.

mod deferred;
mod mesh;
mod nearest;
mod tree;

use std::f32::consts::{PI, TAU};
use std::sync::Arc;

use glam::{Mat3, Vec3};
use rapier3d::parry::shape::{HeightField, HeightFieldCellStatus, HeightFieldFlags, SharedShape};
use rapier3d::parry::utils::Array2;

pub(crate) use deferred::Deferred;
pub use deferred::Points;
pub(crate) use mesh::Mesh;
pub(crate) use nearest::{nearest_on_box, nearest_points, part_over};

/// Cheap to clone. Each constructor takes `stretch`, the scale and shear that no pose can carry,
/// and gives `None` for a shape with no extent or with numbers that are not finite.
#[derive(Clone, Debug)]
pub struct Shape(
    pub(crate) SharedShape,
    /// Where Rapier's shape lies in Godot's.
    pub(crate) Vec3,
    /// If this is set, the shape is not built yet, and the first field means nothing.
    pub(crate) Option<Arc<Deferred>>,
);

const SEGMENTS: usize = 24;

impl Shape {
    pub(crate) fn centered(shape: SharedShape) -> Self {
        Self(shape, Vec3::ZERO, None)
    }

    fn deferred(points: Points, is_hull: bool, stretch: Mat3) -> Self {
        let deferred = Arc::new(Deferred::new(points, is_hull, stretch));
        Self(SharedShape::ball(1e-6), Vec3::ZERO, Some(deferred))
    }

    /// [`Self::convex`] for a body. It is built when an actor comes near.
    pub fn deferred_convex(points: Points, stretch: Mat3) -> Self {
        Self::deferred(points, true, stretch)
    }

    /// [`Self::triangles`] likewise. If it [`Self::needs_building`], only the triangles around the
    /// actors are, until the caller has had it built.
    pub fn deferred_triangles(faces: Points, stretch: Mat3) -> Self {
        Self::deferred(faces, false, stretch)
    }

    /// Whether [`Self::build`] is worth another thread.
    pub fn needs_building(&self) -> bool {
        (self.2.as_ref()).is_some_and(|shape| shape.is_large() && !shape.is_built())
    }

    /// Builds a deferred shape, for all its clones.
    pub fn build(&self) {
        self.2.as_ref().map(|shape| shape.whole());
    }

    pub fn cuboid(half_extents: Vec3, stretch: Mat3) -> Option<Self> {
        match diagonal(stretch) {
            Some(scale) => {
                let half = (half_extents * scale).abs().max(Vec3::splat(1e-5));
                half_extents
                    .is_finite()
                    .then(|| Self::centered(SharedShape::cuboid(half.x, half.y, half.z)))
            }
            None => Self::convex(&corners(half_extents), stretch),
        }
    }

    pub fn sphere(radius: f32, stretch: Mat3) -> Option<Self> {
        Self::capsule(radius, 0.0, stretch)
    }

    /// Along Y. `height` includes the caps, as in Godot.
    pub fn capsule(radius: f32, height: f32, stretch: Mat3) -> Option<Self> {
        if !(radius > 0.0 && (radius + height).is_finite()) {
            return None;
        }
        let half = (height / 2.0 - radius).max(0.0);
        match diagonal(stretch).map(Vec3::abs) {
            Some(s) if alike(s.x, s.y) && alike(s.x, s.z) => Some(Self::centered(if half > 0.0 {
                SharedShape::capsule_y(half * s.x, radius * s.x)
            } else {
                SharedShape::ball(radius * s.x)
            })),
            _ => {
                let rings =
                    (0..=SEGMENTS / 4).map(|i| (PI * 2.0 * i as f32 / SEGMENTS as f32).sin_cos());
                let profile = rings.map(|(sin, cos)| (radius * cos.max(0.0), half + radius * sin));
                Self::convex(&lathe(profile), stretch)
            }
        }
    }

    /// Along Y.
    pub fn cylinder(radius: f32, height: f32, stretch: Mat3) -> Option<Self> {
        if !(radius > 0.0 && height > 0.0 && (radius + height).is_finite()) {
            return None;
        }
        match diagonal(stretch).map(Vec3::abs) {
            Some(s) if alike(s.x, s.z) => Some(Self::centered(SharedShape::cylinder(
                height * s.y / 2.0,
                radius * s.x,
            ))),
            _ => Self::convex(&lathe([(radius, height / 2.0)].into_iter()), stretch),
        }
    }

    pub fn convex(points: &[Vec3], stretch: Mat3) -> Option<Self> {
        let points: Vec<Vec3> = points.iter().map(|point| stretch * *point).collect();
        if points.len() < 3 || !points.iter().all(|point| point.is_finite()) {
            return None;
        }
        let hull = SharedShape::convex_hull(&points)
            .filter(|hull| hull.mass_properties(1.0).mass() > 1e-12);
        // Godot accepts a flat hull. Rapier needs some volume.
        hull.or_else(|| {
            let grain = corners(Vec3::splat(2e-4));
            let thick: Vec<Vec3> = points.iter().flat_map(|p| grain.map(|g| *p + g)).collect();
            SharedShape::convex_hull(&thick)
        })
        .map(Self::centered)
    }

    /// Everything behind a plane.
    pub fn half_space(normal: Vec3, distance: f32, stretch: Mat3) -> Option<Self> {
        let point = stretch * normal.try_normalize()? * distance;
        let normal = (stretch.inverse().transpose() * normal).try_normalize()?;
        point
            .is_finite()
            .then(|| Self(SharedShape::halfspace(normal), point, None))
    }

    /// A line from the origin to `end`.
    pub fn ray(end: Vec3, stretch: Mat3) -> Option<Self> {
        let end = stretch * end;
        end.is_finite()
            .then(|| Self::centered(SharedShape::capsule(Vec3::ZERO, end, 1e-3)))
    }

    /// Three vertices a triangle, clockwise from the front, as in Godot. Both faces are solid: a
    /// hand is seen from all sides, and must not sink through the back of a wall.
    pub fn triangles(faces: &[Vec3], stretch: Mat3) -> Option<Self> {
        Mesh::new(faces, stretch).map(|mesh| Self::centered(SharedShape::new(mesh)))
    }

    /// Rows of `width` heights along X, one unit apart and centered, as in Godot. NaN is a hole.
    pub fn height_map(heights: &[f32], width: usize, stretch: Mat3) -> Option<Self> {
        let depth = heights
            .len()
            .checked_div(width)
            .filter(|depth| *depth > 1 && width > 1)?;
        // Jolt takes the largest number for a hole too.
        let at =
            |z: usize, x: usize| Some(heights[z * width + x]).filter(|height| height.abs() < 1e30);
        let scale = Vec3::new(stretch.x_axis.x, stretch.y_axis.y, stretch.z_axis.z);
        let size = scale.abs() * Vec3::new(width as f32 - 1.0, 1.0, depth as f32 - 1.0);
        let column = |x: usize| if scale.x < 0.0 { width - 1 - x } else { x };
        let grid = Array2::from_fn(depth, width, |z, x| at(z, column(x)).unwrap_or(0.0));
        let mut field = HeightField::with_flags(grid, size, HeightFieldFlags::FIX_INTERNAL_EDGES);
        for (z, x) in (0..depth - 1).flat_map(|z| (0..width - 1).map(move |x| (z, x))) {
            if [(z, x), (z + 1, x), (z, x + 1), (z + 1, x + 1)]
                .iter()
                .any(|&(z, x)| at(z, column(x)).is_none())
            {
                field.set_cell_status(z, x, HeightFieldCellStatus::CELL_REMOVED);
            }
        }
        Some(Self::centered(SharedShape::new(field)))
    }
}

fn alike(a: f32, b: f32) -> bool {
    (a - b).abs() <= 1e-3 * a.max(b)
}

/// The scale, if the matrix has no shear.
fn diagonal(stretch: Mat3) -> Option<Vec3> {
    let scale = Vec3::new(stretch.x_axis.x, stretch.y_axis.y, stretch.z_axis.z);
    let tolerance = 1e-4 * scale.abs().max_element();
    stretch
        .abs_diff_eq(Mat3::from_diagonal(scale), tolerance)
        .then_some(scale)
}

fn corners(half: Vec3) -> [Vec3; 8] {
    let sign = |i: usize, bit: usize| if i & bit == 0 { -1.0 } else { 1.0 };
    std::array::from_fn(|i| half * Vec3::new(sign(i, 1), sign(i, 2), sign(i, 4)))
}

/// Rings about Y for each radius and height, and their mirror images below.
fn lathe(profile: impl Iterator<Item = (f32, f32)>) -> Vec<Vec3> {
    profile
        .flat_map(|(radius, y)| {
            (0..SEGMENTS).flat_map(move |i| {
                let (sin, cos) = (TAU * i as f32 / SEGMENTS as f32).sin_cos();
                [y, -y].map(|y| Vec3::new(radius * cos, y, radius * sin))
            })
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stretched_sphere_is_an_ellipsoid() {
        let shape = Shape::sphere(0.5, Mat3::from_diagonal(Vec3::new(1.0, 2.0, 4.0))).unwrap();
        assert!(
            shape
                .0
                .compute_local_aabb()
                .maxs
                .abs_diff_eq(Vec3::new(0.5, 1.0, 2.0), 1e-3)
        );
    }

    #[test]
    fn a_flat_hull_still_collides() {
        let square = [Vec3::ZERO, Vec3::X, Vec3::Z, Vec3::X + Vec3::Z];
        let extents = Shape::convex(&square, Mat3::IDENTITY)
            .unwrap()
            .0
            .compute_local_aabb()
            .extents();
        assert!(extents.abs_diff_eq(Vec3::new(1.0, 0.0, 1.0), 1e-3));
    }

    #[test]
    fn shapes_without_extent_are_refused() {
        assert!(Shape::sphere(f32::NAN, Mat3::IDENTITY).is_none());
        assert!(Shape::convex(&[], Mat3::IDENTITY).is_none());
        assert!(Shape::triangles(&[Vec3::ONE; 3], Mat3::IDENTITY).is_none());
        assert!(Shape::height_map(&[], 0, Mat3::IDENTITY).is_none());
    }
}
