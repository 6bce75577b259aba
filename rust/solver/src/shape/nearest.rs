//! The nearest points of segments and triangles, exact at a finger's size.

use glam::Vec3;
use rapier3d::parry::query::details::closest_points_segment_segment_with_locations;
use rapier3d::parry::shape::{Segment, Triangle};
use tangible_hand::Pose;

/// Parry takes two segments for parallel below a fixed threshold, which bones of 25 mm stay under
/// at any angle up to 30 degrees. Lengths are multiplied by this, to lift them over it.
const MAGNIFY: f32 = 256.0;

/// The nearest points of two segments.
pub(crate) fn nearest_points(a: &Segment, b: &Segment) -> [Vec3; 2] {
    let magnified = |segment: &Segment| Segment::new(segment.a * MAGNIFY, segment.b * MAGNIFY);
    let (on_a, on_b) = closest_points_segment_segment_with_locations(
        &Pose::IDENTITY,
        &magnified(a),
        &magnified(b),
    );
    [a.point_at(&on_a), b.point_at(&on_b)]
}

/// The ends of the part of `axis` that lies straight over or under the triangle.
pub(crate) fn part_over(triangle: &Triangle, face: Vec3, axis: &Segment) -> Option<[Vec3; 2]> {
    let (mut from, mut to) = (0.0_f32, 1.0_f32);
    for edge in triangle.edges() {
        let inwards = face.cross(edge.scaled_direction());
        let [a, b] = [axis.a, axis.b].map(|end| (end - edge.a).dot(inwards));
        match (a < 0.0, b < 0.0) {
            (true, true) => return None,
            (true, false) => from = from.max(a / (a - b)),
            (false, true) => to = to.min(a / (a - b)),
            (false, false) => {}
        }
    }
    (from <= to).then(|| [from, to].map(|along| axis.a.lerp(axis.b, along)))
}

/// That of the triangle first.
pub(super) fn nearest_on_triangle(triangle: &Triangle, axis: &Segment) -> [Vec3; 2] {
    let face = triangle.scaled_normal().normalize_or_zero();
    let height = |point: Vec3| (point - triangle.a).dot(face);
    let over = part_over(triangle, face, axis).filter(|_| face != Vec3::ZERO);
    if let Some([a, b]) = over.filter(|[a, b]| height(*a) * height(*b) < 0.0) {
        return [a.lerp(b, height(a) / (height(a) - height(b))); 2];
    }
    let on_face = over.into_iter().flatten();
    let on_edges = triangle.edges().map(|edge| nearest_points(&edge, axis));
    let length = |[p, q]: &[Vec3; 2]| p.distance_squared(*q);
    (on_face.map(|end| [end - face * height(end), end]))
        .chain(on_edges)
        .min_by(|a, b| length(a).total_cmp(&length(b)))
        .unwrap_or(on_edges[0])
}
