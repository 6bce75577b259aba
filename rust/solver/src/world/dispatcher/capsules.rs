//! Contacts between two capsules.
//!
//! Parry takes two segments for parallel below a fixed threshold, which bones of 25 mm stay under
//! at any angle up to 30 degrees. It then misses overlaps of a centimeter. Its general method, which
//! it uses for cylinders, lets a finger sink 4 mm into a thin rod.

use glam::Vec3;
use rapier3d::parry::query::{PointQuery, TrackedContact};
use rapier3d::parry::shape::{Capsule, Cylinder, PackedFeatureId, Segment, Shape};
use tangible_hand::Pose;

use super::Manifold;
use crate::shape::nearest_points;

/// Capsules whose axes have a greater cosine lie on each other, and touch at both ends.
const ALONGSIDE: f32 = 0.95;

/// Both as capsules, if that is exact: away from its ends, a cylinder is one too.
pub fn as_capsules(pos12: &Pose, first: &dyn Shape, second: &dyn Shape) -> Option<[Capsule; 2]> {
    let side_of = |cylinder: &Cylinder, other: Segment| {
        let capsule = Capsule::new_y(cylinder.half_height, cylinder.radius);
        let [on_axis, on_other] = nearest_points(&capsule.segment, &other);
        let beside = on_axis.y.abs() < 0.999 * cylinder.half_height
            && on_axis.distance(on_other) > cylinder.radius;
        beside.then_some(capsule)
    };
    Some(match (first.as_capsule(), second.as_capsule()) {
        (Some(a), Some(b)) => [*a, *b],
        (Some(a), None) => [
            *a,
            side_of(
                second.as_cylinder()?,
                a.segment.transformed(&pos12.inverse()),
            )?,
        ],
        (None, Some(b)) => [
            side_of(first.as_cylinder()?, b.segment.transformed(pos12))?,
            *b,
        ],
        (None, None) => return None,
    })
}

pub fn capsule_contacts(
    pos12: &Pose,
    first: &Capsule,
    second: &Capsule,
    prediction: f32,
    manifold: &mut Manifold,
) {
    let (a, b) = (first.segment, second.segment.transformed(pos12));
    let nearest = nearest_points(&a, &b);
    let normal = (nearest[1] - nearest[0]).normalize_or(manifold.local_n1.normalize_or(Vec3::Y));
    (manifold.local_n1, manifold.local_n2) = (normal, pos12.rotation.inverse() * -normal);
    if (nearest[1] - nearest[0]).dot(normal) - first.radius - second.radius > prediction {
        return manifold.points.clear();
    }
    let cosine = a
        .scaled_direction()
        .normalize_or_zero()
        .dot(b.scaled_direction().normalize_or_zero());
    let ends = [b.a, b.b].map(|end| {
        let on_a = a.project_local_point(end, true).point;
        [on_a, b.project_local_point(on_a, true).point]
    });

    let old = manifold.points.clone();
    manifold.points.clear();
    let count = if cosine.abs() > ALONGSIDE { 3 } else { 1 };
    for (index, [p, q]) in [nearest, ends[0], ends[1]]
        .into_iter()
        .enumerate()
        .take(count)
    {
        let distance = (q - p).dot(normal) - first.radius - second.radius;
        if distance <= prediction && (index == 0 || p.distance(nearest[0]) > 0.2 * first.radius) {
            let (feature, on_second) = (
                PackedFeatureId::face(index as u32),
                q - normal * second.radius,
            );
            let on_second = pos12.inverse_transform_point(on_second);
            manifold.points.push(TrackedContact::new(
                p + normal * first.radius,
                on_second,
                feature,
                feature,
                distance,
            ));
        }
    }
    manifold.match_contacts(&old);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn short_capsules_that_cross_at_a_small_angle_overlap() {
        let bone = Capsule::new(Vec3::ZERO, Vec3::Y * 0.025, 0.008);
        // The far end of the second leans to 12 mm from the first's axis.
        let leaning = Capsule::new(
            Vec3::new(0.02, 0.0, 0.0),
            Vec3::new(0.012, 0.024, 0.0),
            0.008,
        );
        let mut manifold = Manifold::new();
        capsule_contacts(&Pose::IDENTITY, &bone, &leaning, 0.01, &mut manifold);
        let deepest = manifold
            .points
            .iter()
            .map(|point| point.dist)
            .fold(1.0, f32::min);
        assert!((deepest + 0.004).abs() < 1e-5, "{deepest}");
    }
}
