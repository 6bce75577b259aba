//! The commonest contact, of a capsule with the face of a box, without Parry's iterative search.

use glam::Vec3;
use rapier3d::parry::query::TrackedContact;
use rapier3d::parry::shape::{Capsule, Cuboid, PackedFeatureId};
use tangible_hand::Pose;

use super::Manifold;

/// The normal of the face that both ends of a capsule's axis are over. `pose` is the capsule's.
pub fn face_under(cuboid: &Cuboid, capsule: &Capsule, pose: &Pose) -> Option<Vec3> {
    let side = |end: Vec3| {
        let end = *pose * end;
        Vec3::select(
            end.abs().cmpgt(cuboid.half_extents),
            end.signum(),
            Vec3::ZERO,
        )
    };
    let normal = side(capsule.segment.a);
    (normal.length_squared() == 1.0 && normal == side(capsule.segment.b)).then_some(normal)
}

/// `flipped` tells that the box is the manifold's second shape.
pub fn face_contacts(
    (cuboid, normal): (&Cuboid, Vec3),
    (capsule, pose): (&Capsule, &Pose),
    prediction: f32,
    flipped: bool,
    manifold: &mut Manifold,
) {
    let inwards = pose.rotation.inverse() * -normal;
    (manifold.local_n1, manifold.local_n2) = match flipped {
        true => (inwards, normal),
        false => (normal, inwards),
    };
    let level = cuboid.half_extents.dot(normal.abs());
    let contact = |index: u32, end: Vec3| {
        let on_capsule = end + inwards * capsule.radius;
        let skin = *pose * on_capsule;
        let (gap, feature) = (skin.dot(normal) - level, PackedFeatureId::face(index));
        let on_box = skin - normal * gap;
        let mut new = TrackedContact::flipped(on_box, on_capsule, feature, feature, gap, flipped);
        // By place, since Parry names its points otherwise, and takes over near an edge.
        let is_same = |old: &&TrackedContact<_>| {
            let old = if flipped { old.local_p1 } else { old.local_p2 };
            // Both ends of a short capsule must not start from the impulse of one.
            old.distance(on_capsule) < capsule.radius.min(capsule.half_height())
        };
        if let Some(old) = manifold.points.iter().find(is_same) {
            new.data = old.data;
        }
        new
    };
    let (first, last) = (contact(0, capsule.segment.a), contact(1, capsule.segment.b));
    manifold.points.clear();
    // The far end too, since a blow on the near one can swing it down at once.
    if first.dist.min(last.dist) <= prediction {
        manifold.points.extend([first, last]);
    }
}
