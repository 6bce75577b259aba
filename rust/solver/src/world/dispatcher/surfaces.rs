//! Gathers a capsule's contacts with many triangles into one manifold for each surface.
//!
//! Each manifold costs the solver as much as a joint. One that lasts while the capsule slides from
//! triangle to triangle also keeps its impulses.

use glam::Vec3;
use rapier3d::parry::query::TrackedContact;
use rapier3d::parry::shape::{Capsule, PackedFeatureId};
use tangible_hand::Pose;

use super::Manifold;

/// Triangles whose normals have a greater cosine are one surface.
const COPLANAR: f32 = 0.995;
/// A surface takes over the last tick's manifold if their normals have a greater cosine.
const TURNED: f32 = 0.9;
/// Points within this many meters, along the capsule or in depth, count as the same.
const SAME: f32 = 2e-5;

/// A point of the capsule's axis, with the meters from its middle, and its gap.
#[derive(Clone, Copy)]
struct Point {
    on_axis: Vec3,
    along: f32,
    gap: f32,
}

struct Surface {
    /// That of the deepest point, out of the mesh.
    normal: Vec3,
    ends: [Point; 2],
    deepest: Point,
}

/// All is in the mesh's frame.
pub struct Surfaces {
    capsule: Capsule,
    found: Vec<Surface>,
}

impl Surface {
    fn add(&mut self, normal: Vec3, point: Point) {
        for (end, outwards) in self.ends.iter_mut().zip([-1.0, 1.0]) {
            let beyond = (point.along - end.along) * outwards;
            if beyond > SAME || (beyond > -SAME && point.gap < end.gap) {
                *end = point;
            }
        }
        if point.gap < self.deepest.gap {
            (self.normal, self.deepest) = (normal, point);
        }
    }

    /// The points at either end, and one between them that stands out.
    fn points(&self) -> [Option<Point>; 3] {
        let [first, last] = self.ends;
        let is_one = last.along - first.along <= SAME;
        let stands_out = self.deepest.gap < first.gap.min(last.gap) - SAME;
        [
            (!is_one || first.along < 0.0).then_some(first),
            (!is_one || first.along >= 0.0).then_some(last),
            stands_out.then_some(self.deepest),
        ]
    }
}

impl Surfaces {
    pub fn new(capsule: Capsule) -> Self {
        Self {
            capsule,
            found: Vec::new(),
        }
    }

    pub fn add(&mut self, normal: Vec3, on_axis: Vec3, gap: f32) {
        let axis = self.capsule.segment.scaled_direction().normalize_or_zero();
        let point = Point {
            on_axis,
            along: (on_axis - self.capsule.center()).dot(axis),
            gap,
        };
        let is_its = |surface: &&mut Surface| surface.normal.dot(normal) > COPLANAR;
        match self.found.iter_mut().find(is_its) {
            Some(surface) => surface.add(normal, point),
            None => self.found.push(Surface {
                normal,
                ends: [point; 2],
                deepest: point,
            }),
        }
    }

    /// `pose` is the capsule's, and `flipped` tells that the mesh is the second shape. Rapier knows
    /// the manifolds by their places, so those that are left over stay, without points.
    pub fn write(mut self, manifolds: &mut Vec<Manifold>, pose: &Pose, flipped: bool) {
        (self.found).sort_by(|a, b| a.deepest.gap.total_cmp(&b.deepest.gap));
        let mut places = Vec::with_capacity(self.found.len());
        for surface in &self.found {
            let cosine = |place: &usize| {
                let old = &manifolds[*place];
                let normal = if flipped { old.local_n2 } else { old.local_n1 };
                normal.dot(surface.normal) * f32::from(!old.points.is_empty())
            };
            let free = (0..manifolds.len()).filter(|place| !places.contains(&Some(*place)));
            let best = free.max_by(|a, b| cosine(a).total_cmp(&cosine(b)));
            places.push(best.filter(|place| cosine(place) > TURNED));
        }
        for (place, manifold) in manifolds.iter_mut().enumerate() {
            if !places.contains(&Some(place)) {
                manifold.points.clear();
                manifold.data.user_data = 0;
            }
        }
        for (surface, place) in self.found.iter().zip(places) {
            let unused = || manifolds.iter().position(|old| old.points.is_empty());
            let place = place.or_else(unused).unwrap_or(manifolds.len());
            if place == manifolds.len() {
                manifolds.push(Manifold::new());
            }
            self.fill(surface, &mut manifolds[place], pose, flipped);
        }
    }

    fn fill(&self, surface: &Surface, manifold: &mut Manifold, pose: &Pose, flipped: bool) {
        let normal = surface.normal;
        let mut normals = [normal, pose.rotation.inverse() * -normal];
        if flipped {
            normals.reverse();
        }
        [manifold.local_n1, manifold.local_n2] = normals;
        let old = std::mem::take(&mut manifold.points);
        for (index, point) in surface.points().into_iter().enumerate() {
            if let Some(Point { on_axis, gap, .. }) = point {
                let skin = on_axis - normal * self.capsule.radius;
                let feature = PackedFeatureId::face(index as u32);
                manifold.points.push(TrackedContact::flipped(
                    skin - normal * gap,
                    pose.inverse_transform_point(skin),
                    feature,
                    feature,
                    gap,
                    flipped,
                ));
            }
        }
        manifold.match_contacts(&old);
    }
}
