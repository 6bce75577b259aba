//! Measures a body by the box about its shapes. Godot knows no inertia for a body that is not loose.

use glam::Vec3;
use godot::classes::{CollisionObject3D, Shape3D};
use godot::prelude::*;
use tangible_interaction::mechanism::Bulk;

use crate::convert::ToGlam;

/// Meters. A body without shapes counts as a cube of this size.
const LEAST_SIZE: f32 = 0.01;

/// The enabled shapes, each with its transform on the body.
pub fn shapes_of(body: &Gd<CollisionObject3D>) -> Vec<(Gd<Shape3D>, Transform3D)> {
    let owners = body.clone().get_shape_owners();
    let owners = owners.as_slice().iter().map(|owner| *owner as u32);
    let enabled = owners.filter(|owner| !body.is_shape_owner_disabled(*owner));
    let shapes = enabled.flat_map(|owner| {
        (0..body.shape_owner_get_shape_count(owner)).filter_map(move |index| {
            let shape = body.shape_owner_get_shape(owner, index)?;
            Some((shape, body.shape_owner_get_transform(owner)))
        })
    });
    shapes.collect()
}

/// In the body's frame, in meters.
#[derive(Clone, Copy, Debug)]
pub struct Extent {
    pub center: Vec3,
    pub size: Vec3,
}

impl Extent {
    pub fn of(body: &Gd<CollisionObject3D>) -> Self {
        let boxes = shapes_of(body)
            .into_iter()
            .filter_map(|(shape, transform)| Some(transform * shape.get_debug_mesh()?.get_aabb()));
        let bounds = boxes.reduce(|a, b| a.merge(b)).unwrap_or_default();
        let scale = match body.is_inside_tree() {
            true => body.get_global_basis().get_scale().abs(),
            false => Vector3::ONE,
        };
        let [center, size] = [bounds.center(), bounds.size].map(|it| (it * scale).glam());
        match (center + size).is_finite() {
            true => Self {
                center,
                size: size.max(Vec3::splat(LEAST_SIZE)),
            },
            false => Self {
                center: Vec3::ZERO,
                size: Vec3::splat(LEAST_SIZE),
            },
        }
    }

    /// kg m² about its center, if it were evenly filled.
    pub fn inertia(&self, mass: f32) -> Vec3 {
        let squares = self.size * self.size;
        (Vec3::splat(squares.element_sum()) - squares) * mass / 12.0
    }

    /// Meters from the Z axis to the furthest side.
    pub fn rim(&self) -> f32 {
        (self.center.abs() + self.size / 2.0)
            .truncate()
            .max_element()
    }

    pub fn bulk(&self, mass: f32, turns: bool) -> Bulk {
        match turns {
            true => Bulk {
                inertia: self.inertia(mass).z + mass * self.center.truncate().length_squared(),
                lever: self.rim(),
            },
            false => Bulk {
                inertia: mass,
                lever: 1.0,
            },
        }
    }
}
