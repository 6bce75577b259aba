//! Parry's triangle mesh, with a [`Tree`] for the queries that are made in every tick.

use glam::{Mat3, Vec3};
use rapier3d::parry::bounding_volume::{Aabb, BoundingSphere};
use rapier3d::parry::mass_properties::MassProperties;
use rapier3d::parry::query::{PointProjection, PointQuery, Ray, RayCast, RayIntersection};
use rapier3d::parry::shape::{
    Capsule, CompositeShape, FeatureId, Segment, Shape as Geometry, ShapeType, TriMesh,
    TriMeshFlags, TypedShape,
};
use tangible_hand::Pose;

use super::tree::{Nearest, Tree};

const MANY: usize = 64;
/// The most steps of a cast. A longer one counts as a hit.
const MOST_STEPS: usize = 32;

#[derive(Clone)]
pub(crate) struct Mesh {
    pub triangles: TriMesh,
    pub tree: Tree,
}

/// Godot's corners of a triangle as Parry's, whose normal points to the front.
pub(super) fn corners_of(face: &[Vec3], stretch: Mat3) -> [Vec3; 3] {
    let order = if stretch.determinant() < 0.0 {
        [0, 1, 2]
    } else {
        [0, 2, 1]
    };
    order.map(|i| stretch * face[i])
}

impl Mesh {
    /// See [`super::Shape::triangles`].
    pub fn new(faces: &[Vec3], stretch: Mat3) -> Option<Self> {
        let vertices: Vec<Vec3> = faces
            .chunks_exact(3)
            .map(|face| corners_of(face, stretch))
            .filter(|[a, b, c]| (*b - *a).cross(*c - *a).try_normalize().is_some())
            .flatten()
            .collect();
        let count = u32::try_from(vertices.len() / 3).ok()?;
        let indices = (0..count).map(|i| [3 * i, 3 * i + 1, 3 * i + 2]).collect();
        let flags = TriMeshFlags::FIX_INTERNAL_EDGES_TWO_SIDED;
        let triangles = TriMesh::with_flags(vertices, indices, flags).ok()?;
        Some(Self {
            tree: Tree::new(&triangles),
            triangles,
        })
    }

    pub fn of(shape: &dyn Geometry) -> Option<&Self> {
        shape.as_shape()
    }

    /// None beyond `range`.
    pub fn nearest(&self, segment: &Segment, range: f32) -> Option<Nearest> {
        self.tree.nearest(&self.triangles, segment, [0.0, range])
    }

    pub fn touches(&self, capsule: &Capsule) -> bool {
        let found = (self.tree).nearest(&self.triangles, &capsule.segment, [capsule.radius; 2]);
        found.is_some()
    }

    /// Whether so many triangles are there that a query of Parry's, which tries each, would be slow.
    pub fn is_fine_in(&self, capsule: &Capsule) -> bool {
        (self.tree.few_near(&capsule.segment, capsule.radius, MANY)).is_none()
    }

    /// The mesh's normal where a capsule that moves by `way` first touches it.
    pub fn cast(&self, capsule: &Capsule, way: Vec3) -> Option<Vec3> {
        let (direction, length) = way.normalize_and_length();
        let mut gone = 0.0;
        for _ in 0..MOST_STEPS {
            let axis = (capsule.segment).transformed(&Pose::from_translation(direction * gone));
            let nearest = self.nearest(&axis, capsule.radius + length - gone)?;
            let gap = nearest.distance - capsule.radius;
            if gap <= 0.0 || gone >= length {
                return Some(nearest.normal.normalize_or(-direction));
            }
            // Steps of the gap alone would creep along a surface. Longer ones can only miss a graze.
            gone = length.min(gone + gap.max(capsule.radius / 2.0));
        }
        Some(-direction)
    }
}

impl PointQuery for Mesh {
    fn project_local_point(&self, point: Vec3, solid: bool) -> PointProjection {
        self.triangles.project_local_point(point, solid)
    }

    fn project_local_point_with_max_dist(
        &self,
        point: Vec3,
        solid: bool,
        range: f32,
    ) -> Option<PointProjection> {
        (self.triangles).project_local_point_with_max_dist(point, solid, range)
    }

    fn project_local_point_and_get_feature(&self, point: Vec3) -> (PointProjection, FeatureId) {
        self.triangles.project_local_point_and_get_feature(point)
    }
}

impl RayCast for Mesh {
    fn cast_local_ray_and_get_normal(
        &self,
        ray: &Ray,
        range: f32,
        solid: bool,
    ) -> Option<RayIntersection> {
        (self.triangles).cast_local_ray_and_get_normal(ray, range, solid)
    }
}

impl Geometry for Mesh {
    fn compute_local_aabb(&self) -> Aabb {
        self.triangles.compute_local_aabb()
    }

    fn compute_local_bounding_sphere(&self) -> BoundingSphere {
        self.triangles.compute_local_bounding_sphere()
    }

    fn clone_dyn(&self) -> Box<dyn Geometry> {
        Box::new(self.clone())
    }

    fn scale_dyn(&self, _: Vec3, _: u32) -> Option<Box<dyn Geometry>> {
        None
    }

    /// Bodies bring their own, and Parry would walk over every triangle.
    fn mass_properties(&self, _: f32) -> MassProperties {
        MassProperties::default()
    }

    fn shape_type(&self) -> ShapeType {
        ShapeType::Custom
    }

    fn as_typed_shape(&self) -> TypedShape<'_> {
        TypedShape::Custom(self)
    }

    fn ccd_thickness(&self) -> f32 {
        self.triangles.ccd_thickness()
    }

    fn ccd_angular_thickness(&self) -> f32 {
        self.triangles.ccd_angular_thickness()
    }

    fn as_composite_shape(&self) -> Option<&(dyn CompositeShape + Sync)> {
        self.triangles.as_composite_shape()
    }
}

#[cfg(test)]
mod tests {
    use glam::Quat;
    use proptest::prelude::*;

    use super::*;

    /// Ripples of 3 mm triangles, on a slant.
    fn ripples() -> Mesh {
        let corner = |x: i32, z: i32| {
            let (x, z) = (0.003 * x as f32, 0.003 * z as f32);
            Vec3::new(x, 0.004 * (90.0 * x).sin() * (70.0 * z).cos(), z)
        };
        let cells = (-15..15).flat_map(|x| (-15..15).map(move |z| (x, z)));
        let square = [(0, 0), (1, 0), (0, 1), (1, 0), (1, 1), (0, 1)];
        let faces: Vec<Vec3> = cells
            .flat_map(|(x, z)| square.map(|(i, k)| corner(x + i, z + k)))
            .collect();
        let slant = Mat3::from_quat(Quat::from_scaled_axis(Vec3::new(0.5, 0.3, 0.4)));
        Mesh::new(&faces, slant).unwrap()
    }

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(40))]
        #[test]
        fn the_nearest_point_is_the_one_that_parry_finds_for_points_along_the_axis(
            ends in [[-0.05_f32..0.05, -0.05..0.05, -0.05..0.05], [-0.05..0.05, -0.05..0.05, -0.05..0.05]],
        ) {
            let (mesh, [a, b]) = (ripples(), ends.map(Vec3::from_array));
            let sampled = (0..=500).map(|step| {
                mesh.triangles.distance_to_local_point(a.lerp(b, step as f32 / 500.0), true)
            });
            let expected = sampled.fold(f32::MAX, f32::min);
            let found = mesh.nearest(&Segment::new(a, b), 1.0).unwrap().distance;
            prop_assert!((found - expected).abs() < 2e-4, "{found} is not {expected}");
        }
    }
}
