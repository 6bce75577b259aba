//! Drops the contacts between a capsule and a mesh that others make needless.
//!
//! A finger on a fine mesh meets dozens of triangles, and each costs the solver as much as a joint.

use glam::Vec3;
use rapier3d::parry::shape::Capsule;

use super::Manifold;

/// Triangles whose normals have a greater cosine are one surface.
const COPLANAR: f32 = 0.995;
/// Points within this many meters, along the capsule or in depth, count as the same.
const SAME: f32 = 2e-5;

/// A point of a manifold, with its place along the capsule and its gap, in meters.
#[derive(Clone, Copy)]
struct Point {
    manifold: usize,
    along: f32,
    gap: f32,
}

struct Surface {
    normal: Vec3,
    ends: [Point; 2],
    deepest: Point,
}

impl Surface {
    fn add(&mut self, point: Point) {
        for (end, outwards) in self.ends.iter_mut().zip([-1.0, 1.0]) {
            let beyond = (point.along - end.along) * outwards;
            if beyond > SAME || (beyond > -SAME && point.gap < end.gap) {
                *end = point;
            }
        }
        if point.gap < self.deepest.gap {
            self.deepest = point;
        }
    }

    fn needs(&self, manifold: usize) -> bool {
        let stands_out = self
            .ends
            .iter()
            .all(|end| self.deepest.gap < end.gap - SAME);
        self.ends.iter().any(|end| end.manifold == manifold)
            || (stands_out && self.deepest.manifold == manifold)
    }
}

/// Of each surface, keeps the triangles under the capsule's ends and the nearest one.
pub fn thin_out(manifolds: &mut [Manifold], capsule: &Capsule, is_first: bool) {
    let axis = capsule.segment.scaled_direction().normalize_or_zero();
    let mut surfaces: Vec<Surface> = Vec::new();
    for (index, manifold) in manifolds.iter().enumerate() {
        let normal = if is_first {
            manifold.local_n1
        } else {
            manifold.local_n2
        };
        for contact in &manifold.points {
            let skin = if is_first {
                contact.local_p1
            } else {
                contact.local_p2
            };
            let point = Point {
                manifold: index,
                along: (skin - normal * capsule.radius).dot(axis),
                gap: contact.dist,
            };
            let is_its = |surface: &&mut Surface| surface.normal.dot(normal) > COPLANAR;
            match surfaces.iter_mut().find(is_its) {
                Some(surface) => surface.add(point),
                None => surfaces.push(Surface {
                    normal,
                    ends: [point; 2],
                    deepest: point,
                }),
            }
        }
    }
    for (index, manifold) in manifolds.iter_mut().enumerate() {
        if !surfaces.iter().any(|surface| surface.needs(index)) {
            manifold.points.clear();
        }
    }
}
