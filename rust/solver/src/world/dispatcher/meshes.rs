//! Contacts with triangle meshes and height maps, at a cost that their fineness hardly changes.

use glam::Vec3;
use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::parry::query::details::NormalConstraints;
use rapier3d::parry::query::{DefaultQueryDispatcher, PersistentQueryDispatcher};
use rapier3d::parry::shape::{Capsule, Shape, Triangle, TrianglePseudoNormals};
use tangible_hand::Pose;

use super::Manifold;
use super::surfaces::Surfaces;
use super::triangles::{ALIGNED, Contacts, FLAT};
use crate::shape::Mesh;

/// The most pieces of a mesh that a convex shape rests on.
const MOST_PIECES: usize = 20;
/// The most balls that stand for one capsule, and the most triangles that it tries one by one.
const MOST_BALLS: usize = 6;
const FEW: usize = 12;
/// Points within this many meters of a plane lie in it.
const LEVEL: f32 = 5e-5;

/// `pose` is that of `other` in the frame of `ground`, and `flipped` tells that `ground` is the
/// pair's second shape.
pub struct Pair<'a> {
    pub ground: &'a dyn Shape,
    pub other: &'a dyn Shape,
    pub pose: Pose,
    pub flipped: bool,
    pub prediction: f32,
}

fn as_cone(normals: &Option<TrianglePseudoNormals>) -> Option<&dyn NormalConstraints> {
    normals.as_ref().map(|cone| cone as &dyn NormalConstraints)
}

impl Pair<'_> {
    /// Returns false for a pair of other shapes.
    pub fn update(&self, manifolds: &mut Vec<Manifold>) -> bool {
        let (mesh, field) = (Mesh::of(self.ground), self.ground.as_heightfield());
        let ball = |radius| Capsule::new(Vec3::ZERO, Vec3::ZERO, radius);
        let capsule = (self.other.as_capsule().copied())
            .or_else(|| Some(ball(self.other.as_ball()?.radius)))
            .filter(|_| mesh.is_some() || field.is_some());
        let Some(capsule) = capsule.map(|capsule| capsule.transform_by(&self.pose)) else {
            let mesh = mesh.filter(|_| self.other.as_support_map().is_some());
            return mesh.map(|mesh| self.rest_on(mesh, manifolds)).is_some();
        };
        let mut surfaces = Surfaces::new(capsule);
        if let Some(mesh) = mesh {
            self.meet_mesh(&capsule, mesh, &mut surfaces);
        } else if let Some(field) = field {
            let bounds = capsule.local_aabb().loosened(self.prediction);
            field.map_elements_in_local_aabb(&bounds, &mut |index, triangle| {
                let normals = field.triangle_normal_constraints(index);
                self.meet(&capsule, triangle, as_cone(&normals), &mut surfaces)
            });
        }
        surfaces.write(manifolds, &self.pose, self.flipped);
        true
    }

    /// A row of balls along the capsule feels for the mesh. On a plane they tell all. Elsewhere they
    /// stand in for the triangles only if those are too many to try.
    fn meet_mesh(&self, capsule: &Capsule, mesh: &Mesh, surfaces: &mut Surfaces) {
        let (Capsule { segment, radius }, range) = (capsule, capsule.radius + self.prediction);
        let gaps = ((segment.length() / (2.0 * radius)).ceil() as usize).min(MOST_BALLS - 1);
        let reach = range.hypot(segment.length() / (2 * gaps.max(1)) as f32);
        let (mut felt, mut found, mut is_plane) = (Vec::new(), Vec::new(), true);
        for ball in 0..=gaps {
            let center = segment.a.lerp(segment.b, ball as f32 / gaps.max(1) as f32);
            (mesh.tree).around_ball(&mesh.triangles, (center, *radius), reach, &mut found);
            is_plane &= found.len() == 1;
            for near in &found {
                let cone = mesh.triangles.triangle_normal_constraints(near.triangle);
                let allowed = cone.and_then(|cone| cone.project_local_normal(near.normal));
                let normal = allowed.filter(|normal| normal.dot(near.normal) > ALIGNED);
                let normal = normal.unwrap_or(near.normal);
                felt.push((normal, center, near.on_mesh));
                let (first, _, on_first) = felt[0];
                is_plane &= first.dot(normal) > FLAT
                    && (near.on_mesh - on_first).dot(first).abs() < LEVEL
                    && (center - on_first).dot(first) > 0.0;
            }
        }
        if felt.is_empty() {
            return;
        }
        let mut meet = |index| {
            let normals = mesh.triangles.triangle_normal_constraints(index);
            let triangle = mesh.triangles.triangle(index);
            self.meet(capsule, &triangle, as_cone(&normals), surfaces);
        };
        if !is_plane {
            if let Some(all) = mesh.tree.few_near(segment, range, FEW) {
                return all.into_iter().for_each(meet);
            }
            // A ridge can stand between two balls, but matters only once they are near.
            let close = range.min(2.0 * radius);
            if let Some(nearest) = mesh.nearest(segment, close) {
                meet(nearest.triangle);
            }
        }
        for (normal, center, on_mesh) in felt {
            let gap = (center - on_mesh).dot(normal) - radius;
            if gap <= self.prediction && normal != Vec3::ZERO {
                surfaces.add(normal, center, gap);
            }
        }
    }

    /// `capsule` is in the frame of the ground.
    fn meet(
        &self,
        capsule: &Capsule,
        triangle: &Triangle,
        cone: Option<&dyn NormalConstraints>,
        surfaces: &mut Surfaces,
    ) {
        if let Some(contacts) = Contacts::between(triangle, cone, capsule, self.prediction) {
            for (on_axis, gap) in contacts.points.into_iter().flatten() {
                surfaces.add(contacts.normal, on_axis, gap);
            }
            return;
        }
        // The axis goes through the triangle, and Parry finds the shortest way out.
        let mut found = Manifold::new();
        let _ = DefaultQueryDispatcher.contact_manifold_convex_convex(
            &Pose::IDENTITY,
            triangle,
            capsule,
            cone,
            None,
            self.prediction,
            &mut found,
        );
        for point in &found.points {
            let on_axis = point.local_p2 + found.local_n1 * capsule.radius;
            surfaces.add(found.local_n1, on_axis, point.dist);
        }
    }

    /// Each triangle keeps its manifold, whose `subshape1` is its index plus one.
    fn rest_on(&self, mesh: &Mesh, manifolds: &mut Vec<Manifold>) {
        let shape = (&self.pose, self.other);
        let chosen = mesh.tree.around_convex(shape, self.prediction, MOST_PIECES);
        for manifold in manifolds.iter_mut() {
            if !chosen.iter().any(|index| index + 1 == manifold.subshape1) {
                manifold.points.clear();
                (manifold.subshape1, manifold.data.user_data) = (0, 0);
            }
        }
        for index in chosen {
            let place_of = |id| manifolds.iter().position(|old| old.subshape1 == id);
            let place = place_of(index + 1).or_else(|| place_of(0));
            let place = place.unwrap_or(manifolds.len());
            if place == manifolds.len() {
                manifolds.push(Manifold::new());
            }
            manifolds[place].subshape1 = index + 1;
            let triangle = mesh.triangles.triangle(index);
            let normals = mesh.triangles.triangle_normal_constraints(index);
            let mut sides = [
                (&triangle as &dyn Shape, as_cone(&normals)),
                (self.other, None),
            ];
            let mut pose = self.pose;
            if self.flipped {
                sides.reverse();
                pose = pose.inverse();
            }
            let [(first, first_cone), (second, second_cone)] = sides;
            let _ = DefaultQueryDispatcher.contact_manifold_convex_convex(
                &pose,
                first,
                second,
                first_cone,
                second_cone,
                self.prediction,
                &mut manifolds[place],
            );
        }
    }
}
