//! Contacts between a capsule and one triangle of a mesh.
//!
//! Parry's iterative method fails now and then when the two are nearly parallel. It then loses the
//! contact, or reports one on the far face, which pulls a finger through the mesh.

use std::f32::consts::FRAC_1_SQRT_2;

use glam::Vec3;
use rapier3d::parry::query::details::NormalConstraints;
use rapier3d::parry::shape::{Capsule, Segment, Triangle};

use crate::shape::{nearest_points, part_over};

/// A pair of points shares a contact's normal if the way between them has a greater cosine to it.
pub const ALIGNED: f32 = 0.9;
/// Meters. An axis that is closer to the triangle shows no side.
const TOUCHING: f32 = 1e-5;
/// A triangle backs its neighbor up within this share of the radius from their edge.
const SEAM: f32 = 0.4;
/// The cosine of a bend that is too small to matter within a finger's radius.
pub const FLAT: f32 = 0.9999;

/// In the triangle's frame.
pub struct Contacts {
    /// Out of the triangle.
    pub normal: Vec3,
    /// The nearest point and the two ends: a point of the capsule's axis, and its gap in meters.
    pub points: [Option<(Vec3, f32)>; 3],
}

impl Contacts {
    /// `cone` holds the normals that the triangle's neighbors leave to it. None if the capsule's
    /// axis goes through the triangle.
    pub fn between(
        triangle: &Triangle,
        cone: Option<&dyn NormalConstraints>,
        capsule: &Capsule,
        prediction: f32,
    ) -> Option<Self> {
        let (face, axis) = (triangle.normal()?, capsule.segment);
        let height = |point: Vec3| (point - triangle.a).dot(face);
        let over = part_over(triangle, face, &axis);
        if over.is_some_and(|[a, b]| height(a) * height(b) <= 0.0) {
            return None;
        }
        let mut contacts = Self {
            normal: face,
            points: [None; 3],
        };
        let [a, b] = [axis.a, axis.b].map(height);
        let is_far = a * b > 0.0 && a.abs().min(b.abs()) > capsule.radius + prediction;
        let is_covered =
            |cone| is_over_neighbor(triangle, face, cone, &axis, SEAM * capsule.radius);
        if is_far || (over.is_none() && cone.is_some_and(is_covered)) {
            return Some(contacts);
        }
        let on_face = over.map(|ends| ends.map(|end| [end - face * height(end), end]));
        let on_edges = triangle.edges().map(|edge| nearest_points(&edge, &axis));
        let length = |[p, q]: &[Vec3; 2]| p.distance_squared(*q);
        let [p, q] = (on_face.into_iter().flatten().chain(on_edges))
            .min_by(|a, b| length(a).total_cmp(&length(b)))
            .filter(|nearest| length(nearest) > TOUCHING * TOUCHING)?;

        let mut normal = (q - p).normalize();
        let allowed = cone.is_none_or(|cone| cone.project_local_normal_mut(&mut normal));
        let ends = on_face.unwrap_or_else(|| {
            let edges = triangle.edges();
            let nearest_edge = (0..3).find(|edge| on_edges[*edge] == [p, q]).unwrap_or(0);
            [axis.a, axis.b]
                .map(|end| nearest_points(&edges[nearest_edge], &Segment::new(end, end)))
        });
        contacts.normal = normal;
        contacts.points = [[p, q], ends[0], ends[1]].map(|[p, q]| {
            let distance = p.distance(q);
            let gap = distance - capsule.radius;
            (allowed && gap <= prediction && (q - p).dot(normal) > ALIGNED * distance)
                .then_some((q, gap))
        });
        Some(contacts)
    }
}

/// Whether all of `axis` is more than `margin` meters beyond an edge where the surface goes on flat.
/// That spares most triangles of a fine mesh the search for their nearest point.
fn is_over_neighbor(
    triangle: &Triangle,
    face: Vec3,
    cone: &dyn NormalConstraints,
    axis: &Segment,
    margin: f32,
) -> bool {
    let facing = face * (axis.a.midpoint(axis.b) - triangle.a).dot(face).signum();
    triangle.edges().iter().any(|edge| {
        let outwards = edge.scaled_direction().cross(face).normalize_or_zero();
        let is_beyond = |end: &Vec3| (*end - edge.a).dot(outwards) > margin;
        let is_flat = || {
            let slanted = cone.project_local_normal((facing + outwards) * FRAC_1_SQRT_2);
            slanted.is_some_and(|allowed| allowed.dot(facing) > FLAT)
        };
        [axis.a, axis.b].iter().all(is_beyond) && is_flat()
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use rapier3d::parry::query::PointQuery;

    use super::*;

    const RADIUS: f32 = 0.008;

    fn point(spread: f32) -> impl Strategy<Value = Vec3> {
        [-spread..spread, -spread..spread, -spread..spread].prop_map(Vec3::from_array)
    }

    proptest! {
        /// The axis is above the triangle's plane, and at times parallel to it.
        #[test]
        fn the_gap_is_that_of_the_nearest_of_many_points_on_the_axis(
            ends in [point(0.03), point(0.03)],
            tilt in prop_oneof![Just(0.0_f32), Just(1e-4), Just(0.2)],
        ) {
            let corner = Vec3::new(0.4, 0.4, -0.3);
            let triangle = Triangle::new(corner, corner + Vec3::Z * 0.03, corner + Vec3::X * 0.03);
            let [a, b] = ends.map(|end| corner + end.with_y(RADIUS + end.y * tilt));
            let capsule = Capsule::new(a, b, RADIUS);
            let contacts = Contacts::between(&triangle, None, &capsule, 1.0).unwrap();

            let sampled = (0..=500).map(|step| {
                let at = a.lerp(b, step as f32 / 500.0);
                triangle.project_local_point(at, true).point.distance(at)
            });
            let expected = sampled.fold(f32::MAX, f32::min) - RADIUS;
            let gaps = contacts.points.iter().flatten().map(|(_, gap)| *gap);
            let gap = gaps.fold(f32::MAX, f32::min);
            prop_assert!((gap - expected).abs() < 5e-5, "{gap} is not {expected}");
            prop_assert!(contacts.normal.y > 0.0);
        }
    }
}
