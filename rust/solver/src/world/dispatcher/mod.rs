//! Parry's contact generation, with our own for the pairs that it gets wrong at a finger's size.

mod capsules;
mod thinning;
mod triangles;

use glam::Vec3;
use rapier3d::geometry::{ContactData, ContactManifoldData};
use rapier3d::parry::query::details::{
    NormalConstraints, contact_manifolds_heightfield_shape_shapes,
    contact_manifolds_trimesh_shape_shapes,
};
use rapier3d::parry::query::*;
use rapier3d::parry::shape::{Shape, ShapeType};
use tangible_hand::Pose;

pub(crate) use capsules::nearest_points;
use capsules::{as_capsules, capsule_contacts};

type Manifold = ContactManifold<ContactManifoldData, ContactData>;

pub struct Dispatcher;

impl PersistentQueryDispatcher<ContactManifoldData, ContactData> for Dispatcher {
    fn contact_manifolds(
        &self,
        pos12: &Pose,
        g1: &dyn Shape,
        g2: &dyn Shape,
        prediction: f32,
        manifolds: &mut Vec<Manifold>,
        workspace: &mut Option<ContactManifoldsWorkspace>,
    ) -> Result<(), Unsupported> {
        if let Some([first, second]) = as_capsules(pos12, g1, g2) {
            manifolds.resize_with(1, Manifold::new);
            capsule_contacts(pos12, &first, &second, prediction, &mut manifolds[0]);
            return Ok(());
        }
        let has = |kind| g1.shape_type() == kind || g2.shape_type() == kind;
        let is_mesh = has(ShapeType::TriMesh) || has(ShapeType::HeightField);
        let Some(capsule) = g1.as_capsule().or(g2.as_capsule()).filter(|_| is_mesh) else {
            return DefaultQueryDispatcher
                .contact_manifolds(pos12, g1, g2, prediction, manifolds, workspace);
        };
        // Parry's walk over the mesh comes back here with each triangle.
        let walk = match has(ShapeType::TriMesh) {
            true => contact_manifolds_trimesh_shape_shapes,
            false => contact_manifolds_heightfield_shape_shapes,
        };
        walk(self, pos12, g1, g2, prediction, manifolds, workspace);
        thinning::thin_out(manifolds, capsule, g1.as_capsule().is_some());
        Ok(())
    }

    fn contact_manifold_convex_convex(
        &self,
        pos12: &Pose,
        g1: &dyn Shape,
        g2: &dyn Shape,
        normals1: Option<&dyn NormalConstraints>,
        normals2: Option<&dyn NormalConstraints>,
        prediction: f32,
        manifold: &mut Manifold,
    ) -> Result<(), Unsupported> {
        let pair = |triangle: &dyn Shape, capsule: &dyn Shape| {
            Some((*triangle.as_triangle()?, *capsule.as_capsule()?))
        };
        let contacts = match (pair(g1, g2), pair(g2, g1)) {
            (Some((triangle, capsule)), _) => {
                triangles::Contacts::between(&triangle, normals1, &capsule, *pos12, prediction)
            }
            (_, Some((triangle, capsule))) => triangles::Contacts::between(
                &triangle,
                normals2,
                &capsule,
                pos12.inverse(),
                prediction,
            ),
            _ => None,
        };
        if let Some(contacts) = contacts {
            contacts.write(manifold, g2.as_triangle().is_some());
            return Ok(());
        }
        DefaultQueryDispatcher
            .contact_manifold_convex_convex(pos12, g1, g2, normals1, normals2, prediction, manifold)
    }
}

macro_rules! delegate {
    ($(fn $name:ident($($argument:ident: $type:ty),*) -> $output:ty;)*) => {$(
        fn $name(&self, $($argument: $type),*) -> Result<$output, Unsupported> {
            DefaultQueryDispatcher.$name($($argument),*)
        }
    )*};
}

impl QueryDispatcher for Dispatcher {
    delegate! {
        fn intersection_test(at: &Pose, a: &dyn Shape, b: &dyn Shape) -> ShapeIntersection;
        fn distance(at: &Pose, a: &dyn Shape, b: &dyn Shape) -> ShapeDistance;
        fn contact(at: &Pose, a: &dyn Shape, b: &dyn Shape, range: f32) -> Option<Contact>;
        fn closest_points(at: &Pose, a: &dyn Shape, b: &dyn Shape, range: f32) -> ClosestPoints;
        fn cast_shapes(
            at: &Pose, velocity: Vec3, a: &dyn Shape, b: &dyn Shape, options: ShapeCastOptions
        ) -> Option<ShapeCastHit>;
        fn cast_shapes_nonlinear(
            first: &NonlinearRigidMotion, a: &dyn Shape, second: &NonlinearRigidMotion,
            b: &dyn Shape, start: f32, end: f32, stop_at_penetration: bool
        ) -> Option<ShapeCastHit>;
    }
}
