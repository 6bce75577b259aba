//! How the caller describes a body, and what it is given back for one.

use glam::{Quat, Vec3};
use rapier3d::parry::bounding_volume::Aabb;
use rapier3d::prelude::MassProperties;
use tangible_hand::Pose;

use super::BodyId;
use crate::{Shape, Twist};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Dynamics {
    /// At the center of mass.
    pub velocity: Twist,
    /// kg.
    pub mass: f32,
    /// In the body's frame.
    pub center_of_mass: Vec3,
    /// kg m², about the axes of `inertia_frame`. Zero means infinite.
    pub inertia: Vec3,
    pub inertia_frame: Quat,
    /// m/s².
    pub gravity: Vec3,
    /// 1/s.
    pub linear_damp: f32,
    /// 1/s.
    pub angular_damp: f32,
    /// One bit for each locked world axis: linear X, Y, Z, then angular X, Y, Z.
    pub locked_axes: u8,
}

impl Dynamics {
    pub(crate) fn mass_properties(&self) -> MassProperties {
        MassProperties::with_principal_inertia_frame(
            self.center_of_mass,
            self.mass,
            self.inertia,
            self.inertia_frame,
        )
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mobility {
    /// It goes where it is put, whatever is in the way. `surface` is the velocity of a conveyor or
    /// a turntable, at its origin.
    Placed {
        surface: Twist,
    },
    Dynamic(Dynamics),
    /// A player whose script has already moved it in this tick.
    Character {
        mass: f32,
        gravity: Vec3,
        on_floor: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BodyState {
    /// World space.
    pub pose: Pose,
    pub mobility: Mobility,
    pub layer: u32,
    pub mask: u32,
    /// Negative for a rough material, as in Godot's physics server.
    pub friction: f32,
    /// Negative for an absorbent material.
    pub bounce: f32,
}

/// One shape of a body.
#[derive(Clone, Debug)]
pub struct Part {
    pub(crate) shape: Shape,
    /// In the body's frame, as are `bounds`.
    pub(crate) pose: Pose,
    pub(crate) bounds: Aabb,
    pub(super) in_rapier: bool,
}

impl Part {
    /// `pose` is in the body's frame.
    pub fn new(shape: Shape, pose: Pose) -> Self {
        let pose = pose * Pose::from_translation(shape.1);
        // A half-space has no bounds, and rotating infinite ones gives NaN.
        let most = Vec3::splat(1e6);
        let bounds = match (&shape.2, shape.0.as_halfspace()) {
            (Some(deferred), _) => deferred.bounds().transform_by(&pose),
            (None, Some(_)) => Aabb::new(-most, most),
            (None, None) => shape.0.compute_aabb(&pose),
        };
        Self {
            shape,
            pose,
            bounds,
            in_rapier: false,
        }
    }
}

/// Where the step left a body that an actor moved.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WriteBack {
    pub body: BodyId,
    /// World space. Set if the body must be put here first.
    pub start: Option<Pose>,
    /// Whether it went along on a teleport, so that it must not be drawn on the way.
    pub teleported: bool,
    /// World space.
    pub end: Pose,
    /// For a rigid body, the velocity with which Godot's own step, after damping and gravity, ends
    /// there too. Handing over impulses or the final velocity makes pinches creep and stacks burst.
    pub velocity: Twist,
}
