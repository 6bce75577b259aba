//! Measures from fingers to a body, wherever that is supposed to be.

use glam::Vec3;
use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::parry::query::details::closest_points_support_map_support_map;
use rapier3d::parry::query::{self, ClosestPoints};
use rapier3d::parry::shape::{Segment, Shape as Geometry, SupportMap, TypedShape};
use tangible_hand::{HandPose, Joint, Pose};

use crate::actor::Collider;
use crate::shape::{nearest_on_box, nearest_points};
use crate::world::ProxyBody;

/// Parry's GJK takes any triangle under 5 cm² for degenerate, and stops there. At a finger's size
/// that leaves errors of millimeters, so it is shown the shapes this many times as large.
const MAGNIFICATION: f32 = 256.0;
/// Points within this many meters of each other are one.
const ROUNDING: f32 = 1e-6;

struct Magnified<'a>(&'a dyn SupportMap);

impl SupportMap for Magnified<'_> {
    fn local_support_point(&self, direction: Vec3) -> Vec3 {
        self.0.local_support_point(direction) * MAGNIFICATION
    }
}

/// The commonest queries need no search. The points are in `b`'s frame.
fn exact_points(segment: &Segment, b: &dyn Geometry) -> Option<[Vec3; 2]> {
    let around = |core: &Segment, radius: f32| {
        let [from, on_core] = nearest_points(segment, core);
        [from, on_core + (from - on_core).clamp_length_max(radius)]
    };
    match b.as_typed_shape() {
        TypedShape::Cuboid(cuboid) => Some(nearest_on_box(segment, cuboid.half_extents)),
        TypedShape::Capsule(capsule) => Some(around(&capsule.segment, capsule.radius)),
        TypedShape::Ball(ball) => Some(around(&Segment::new(Vec3::ZERO, Vec3::ZERO), ball.radius)),
        _ => None,
    }
}

fn closest_points(
    at: &Pose,
    a: &dyn Geometry,
    other_at: &Pose,
    b: &dyn Geometry,
    range: f32,
) -> ClosestPoints {
    let segment = a
        .as_segment()
        .map(|it| it.transformed(&other_at.inv_mul(at)));
    if let Some([from, to]) = segment.and_then(|segment| exact_points(&segment, b)) {
        return match from.distance(to) {
            distance if distance > range.max(ROUNDING) => ClosestPoints::Disjoint,
            distance if distance <= ROUNDING => ClosestPoints::Intersecting,
            _ => ClosestPoints::WithinMargin(*other_at * from, *other_at * to),
        };
    }
    let (Some(first), Some(second)) = (a.as_support_map(), b.as_support_map()) else {
        return query::closest_points(at, a, other_at, b, range).unwrap_or(ClosestPoints::Disjoint);
    };
    let mut between = at.inv_mul(other_at);
    between.translation *= MAGNIFICATION;
    match closest_points_support_map_support_map(
        &between,
        &Magnified(first),
        &Magnified(second),
        range * MAGNIFICATION,
    ) {
        ClosestPoints::WithinMargin(from, to) => ClosestPoints::WithinMargin(
            *at * (from / MAGNIFICATION),
            *other_at * (to / MAGNIFICATION),
        ),
        other => other,
    }
}

/// From the skin of a capsule to a body.
#[derive(Clone, Copy, Debug)]
pub(super) struct Gap {
    /// Meters. It stops at minus the radius, where the capsule's axis enters the body.
    pub distance: f32,
    /// The nearest points of the axis and of the body.
    pub from: Vec3,
    pub to: Vec3,
    /// Out of the body. Zero once the axis is inside.
    pub normal: Vec3,
}

pub(super) fn nearest(gaps: impl IntoIterator<Item = Gap>) -> Option<Gap> {
    gaps.into_iter()
        .min_by(|a, b| a.distance.total_cmp(&b.distance))
}

/// A body's shapes at a pose. Queries are in the space of that pose, and find nothing beyond their
/// `range`, in meters.
#[derive(Clone, Copy)]
pub(super) struct PosedBody<'a> {
    pub body: &'a ProxyBody,
    pub pose: Pose,
}

impl<'a> PosedBody<'a> {
    /// In the solver's space.
    pub fn as_it_lies(body: &'a ProxyBody) -> Self {
        Self {
            body,
            pose: body.pose,
        }
    }

    /// One for each part that is near. A core without its radius spares Parry the search for depth.
    fn visit(
        &self,
        at: &Pose,
        core: &dyn Geometry,
        radius: f32,
        range: f32,
        mut visit: impl FnMut(Gap),
    ) {
        let at = self.pose.inv_mul(at);
        let bounds = core.compute_aabb(&at);
        let around = bounds.loosened(radius + range);
        for part in self
            .body
            .parts
            .iter()
            .filter(|part| part.bounds.intersects(&around))
        {
            let (from, to) =
                match closest_points(&at, core, &part.pose, &*part.shape.0, radius + range) {
                    ClosestPoints::WithinMargin(from, to) => (from, to),
                    ClosestPoints::Intersecting => (bounds.center(), bounds.center()),
                    ClosestPoints::Disjoint => continue,
                };
            let (from, to) = (self.pose * from, self.pose * to);
            visit(Gap {
                distance: from.distance(to) - radius,
                from,
                to,
                normal: (from - to).normalize_or_zero(),
            });
        }
    }

    pub fn visit_collider(
        &self,
        collider: &Collider,
        bone: &Pose,
        range: f32,
        visit: impl FnMut(Gap),
    ) {
        let capsule = collider.capsule;
        match &collider.custom {
            Some(shape) => self.visit(bone, &*shape.0, 0.0, range, visit),
            None => self.visit(
                bone,
                &Segment::new(capsule.start, capsule.end),
                capsule.radius,
                range,
                visit,
            ),
        }
    }

    pub fn gap_to_collider(&self, collider: &Collider, bone: &Pose, range: f32) -> Option<Gap> {
        let mut found = None;
        self.visit_collider(collider, bone, range, |gap| {
            found = nearest(found.into_iter().chain([gap]))
        });
        found
    }

    pub fn gap_to_capsule(&self, [start, end]: [Vec3; 2], radius: f32, range: f32) -> Option<Gap> {
        let mut found = None;
        let keep = |gap| found = nearest(found.into_iter().chain([gap]));
        self.visit(
            &Pose::IDENTITY,
            &Segment::new(start, end),
            radius,
            range,
            keep,
        );
        found
    }

    pub fn gap_to_point(&self, point: Vec3, range: f32) -> Option<Gap> {
        self.gap_to_capsule([point; 2], 0.0, range)
    }

    /// To the bone that starts at `joint`.
    pub fn gap_to_bone(&self, hand: &HandPose, joint: Joint, range: f32) -> Option<Gap> {
        let ends = [joint, joint.child()?].map(|joint| hand.position(joint));
        self.gap_to_capsule(ends, hand.radius(joint), range)
    }

    /// Whether any of the line between two points is inside.
    pub fn meets(&self, line: [Vec3; 2]) -> bool {
        self.gap_to_capsule(line, 0.0, 0.0).is_some()
    }
}
