//! Reads a body's inertia, which the two physics engines report differently.

use glam::{Quat, Vec3};
use godot::classes::PhysicsDirectBodyState3D;
use godot::prelude::*;

use crate::convert::{self, ToGlam};

/// The principal moments in kg m², with zero for infinite, and their axes in the body's frame.
/// `is_locked` says whether the body may not turn about some axis.
pub fn principal(live: &PhysicsDirectBodyState3D, is_jolt: bool, is_locked: bool) -> (Vec3, Quat) {
    let moments = |inverse: Vec3| inverse.map(|one| if one > 0.0 { 1.0 / one } else { 0.0 });
    let axes = Transform3D::new(live.get_principal_inertia_axes(), Vector3::ZERO);
    let frames = convert::pose(axes).zip(convert::pose(live.get_transform()));
    // Jolt blanks the locked axes in its tensor, so only the diagonal can be had.
    let Some((axes, body)) = frames.filter(|_| !(is_jolt && is_locked)) else {
        return (moments(live.get_inverse_inertia().glam()), Quat::IDENTITY);
    };
    // Jolt's `inverse_inertia` is along the body's axes, and not along the principal ones.
    let inverse = if is_jolt {
        let tensor = live.get_inverse_inertia_tensor().glam();
        let along = Vec3::AXES.map(|axis| axes.rotation * axis);
        Vec3::from_array(along.map(|axis| axis.dot(tensor * axis)))
    } else {
        live.get_inverse_inertia().glam()
    };
    let frame = body.rotation.inverse() * axes.rotation;
    (moments(inverse), frame.normalize())
}
