//! Parry's contact generation, with our own for the pairs that it gets wrong at a finger's size.

mod boxes;
mod capsules;
mod meshes;
mod surfaces;
mod triangles;

use glam::Vec3;
use rapier3d::geometry::{ContactData, ContactManifoldData};
use rapier3d::parry::query::details::NormalConstraints;
use rapier3d::parry::query::*;
use rapier3d::parry::shape::Shape;
use tangible_hand::Pose;

use capsules::{as_capsules, capsule_contacts};

type Manifold = ContactManifold<ContactManifoldData, ContactData>;

/// In a manifold's user data, this bit has it start the next step from only a share of its impulses.
/// Rapier has one warm start for all islands, and this is the only place to undo some of it.
pub const COOL: u32 = 1 << 31;
const COOLED_SHARE: f32 = 0.3;

pub struct Dispatcher;

fn cool(manifold: &mut Manifold) {
    if manifold.data.user_data & COOL != 0 {
        manifold.data.user_data &= !COOL;
        for point in &mut manifold.points {
            point.data.warmstart_impulse *= COOLED_SHARE;
            point.data.warmstart_tangent_world *= COOLED_SHARE;
            point.data.warmstart_twist_impulse *= COOLED_SHARE;
        }
    }
}

/// The deepest point, and those furthest from it and from each other. Rapier's own choice would
/// pass over the points that only a collider's skin reaches.
fn keep_four(manifold: &mut Manifold) {
    let points = &mut manifold.points;
    if points.len() <= 4 {
        return;
    }
    for kept in 0..4 {
        let merit = |index: &usize| {
            let point = &points[*index];
            let apart = points[..kept]
                .iter()
                .map(|old| old.local_p1.distance(point.local_p1));
            apart.reduce(f32::min).unwrap_or(-point.dist)
        };
        let best = (kept..points.len()).max_by(|a, b| merit(a).total_cmp(&merit(b)));
        points.swap(kept, best.unwrap_or(kept));
    }
    points.truncate(4);
}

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
        manifolds.iter_mut().for_each(cool);
        if let Some([first, second]) = as_capsules(pos12, g1, g2) {
            manifolds.resize_with(1, Manifold::new);
            capsule_contacts(pos12, &first, &second, prediction, &mut manifolds[0]);
            return Ok(());
        }
        for (ground, other, flipped) in [(g1, g2, false), (g2, g1, true)] {
            let pose = if flipped { pos12.inverse() } else { *pos12 };
            if let Some((cuboid, capsule)) = ground.as_cuboid().zip(other.as_capsule())
                && let Some(normal) = boxes::face_under(cuboid, capsule, &pose)
            {
                manifolds.resize_with(1, Manifold::new);
                let (face, capsule) = ((cuboid, normal), (capsule, &pose));
                boxes::face_contacts(face, capsule, prediction, flipped, &mut manifolds[0]);
                return Ok(());
            }
            let pair = meshes::Pair {
                ground,
                other,
                pose,
                flipped,
                prediction,
            };
            if ground.as_support_map().is_none() && pair.update(manifolds) {
                manifolds.iter_mut().for_each(keep_four);
                return Ok(());
            }
        }
        DefaultQueryDispatcher
            .contact_manifolds(pos12, g1, g2, prediction, manifolds, workspace)?;
        manifolds.iter_mut().for_each(keep_four);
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
