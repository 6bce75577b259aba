//! The nearest points of segments, boxes and triangles, exact at a finger's size.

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

/// The nearest points of a segment and of a box around the origin. They are equal if the two meet.
///
/// Along the segment, the slope of the squared distance rises, and is linear between the places
/// where it passes a face's plane. Its zero lies between two of those.
pub(crate) fn nearest_on_box(segment: &Segment, half_extents: Vec3) -> [Vec3; 2] {
    let along = segment.scaled_direction();
    let points = |share: f32| {
        let point = segment.a + along * share;
        [point, point.clamp(-half_extents, half_extents)]
    };
    let sample = |share: f32| {
        let [point, on_box] = points(share);
        (share, (point - on_box).dot(along))
    };
    let (mut low, mut high) = (sample(0.0), sample(1.0));
    if low.1 >= 0.0 || high.1 <= 0.0 {
        return points(f32::from(low.1 < 0.0));
    }
    for plane in [half_extents, -half_extents] {
        for share in ((plane - segment.a) / along).to_array() {
            if low.0 < share && share < high.0 {
                let found = sample(share);
                *(if found.1 < 0.0 { &mut low } else { &mut high }) = found;
            }
        }
    }
    points(low.0 + (high.0 - low.0) * low.1 / (low.1 - high.1))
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

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn no_point_of_a_segment_is_nearer_to_a_box_than_the_one_found(
            ends in [[-0.1f32..0.1, -0.1..0.1, -0.1..0.1], [-0.1..0.1, -0.1..0.1, -0.1..0.1]],
            half in [0.001f32..0.06, 0.001..0.06, 0.001..0.06],
            is_level: bool,
        ) {
            let ([a, b], half) = (ends.map(Vec3::from), Vec3::from(half));
            let b = if is_level { b.with_y(a.y) } else { b };
            let distance = |point: Vec3| (point.abs() - half).max(Vec3::ZERO).length();
            let sampled = (0..=2000).map(|step| distance(a.lerp(b, step as f32 / 2000.0)));
            let [from, to] = nearest_on_box(&Segment::new(a, b), half);
            prop_assert!((from.distance(to) - sampled.fold(f32::MAX, f32::min)).abs() < 1e-4);
            prop_assert!(distance(to) == 0.0);
        }
    }
}
