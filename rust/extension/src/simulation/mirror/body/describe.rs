//! Reads a body's mass, motion and material from the physics server.

use glam::Vec3;
use godot::classes::physics_server_3d::{BodyAxis, BodyMode, BodyParameter};
use godot::classes::{PhysicsDirectBodyState3D, PhysicsServer3D, StaticBody3D};
use godot::prelude::*;
use tangible_hand::Pose;
use tangible_solver::{BodyState, Dynamics, Mobility, Twist};

use super::Body;
use crate::convert::ToGlam;
use crate::simulation::mirror::conditions::Conditions;
use crate::simulation::mirror::inertia;
use crate::simulation::mirror::owner::Class;

impl Body {
    pub(super) fn describe(
        &self,
        server: &PhysicsServer3D,
        pose: &Pose,
        conditions: &Conditions,
    ) -> BodyState {
        let parameter = |name| {
            server
                .body_get_param(self.rid, name)
                .try_to::<f32>()
                .unwrap_or(0.0)
        };
        let mode = server.body_get_mode(self.rid);
        let mobility = match (&self.class, conditions.root_mass) {
            _ if conditions.paused || self.is_vehicle => None,
            (Class::Character(body), Some(mass)) => Some(Mobility::Character {
                mass,
                gravity: body.get_gravity().glam(),
                on_floor: body.is_on_floor(),
            }),
            _ if mode == BodyMode::RIGID || mode == BodyMode::RIGID_LINEAR => self
                .dynamics(server, mode, conditions.is_jolt)
                .map(Mobility::Dynamic),
            _ => None,
        };
        let of_static = |body: &StaticBody3D| Twist {
            linear: body.get_constant_linear_velocity().glam(),
            angular: body.get_constant_angular_velocity().glam(),
        };
        let surface = || match &self.class {
            Class::Static(body) => of_static(body),
            Class::Animatable(body) => of_static(body),
            _ => Twist::default(),
        };
        BodyState {
            pose: *pose,
            mobility: mobility.unwrap_or_else(|| Mobility::Placed { surface: surface() }),
            layer: server.body_get_collision_layer(self.rid),
            mask: server.body_get_collision_mask(self.rid),
            friction: parameter(BodyParameter::FRICTION),
            bounce: parameter(BodyParameter::BOUNCE),
        }
    }

    fn dynamics(
        &self,
        server: &PhysicsServer3D,
        mode: BodyMode,
        is_jolt: bool,
    ) -> Option<Dynamics> {
        const AXES: [BodyAxis; 6] = [
            BodyAxis::LINEAR_X,
            BodyAxis::LINEAR_Y,
            BodyAxis::LINEAR_Z,
            BodyAxis::ANGULAR_X,
            BodyAxis::ANGULAR_Y,
            BodyAxis::ANGULAR_Z,
        ];
        let live = &*PhysicsServer3D::singleton().body_get_direct_state(self.rid)?;
        let mut locked_axes = (0..6)
            .filter(|i| server.body_is_axis_locked(self.rid, AXES[*i]))
            .fold(0, |bits, i| bits | 1 << i);
        // Hands never rotate the player.
        if mode == BodyMode::RIGID_LINEAR || self.is_root {
            locked_axes |= 0b111_000;
        }
        let is_locked = locked_axes & 0b111_000 != 0;
        let (inertia, inertia_frame) = inertia::principal(live, is_jolt, is_locked);
        Some(Dynamics {
            velocity: velocity(live, self.is_root),
            mass: server
                .body_get_param(self.rid, BodyParameter::MASS)
                .try_to()
                .ok()
                .filter(|mass| *mass > 0.0)?,
            center_of_mass: live.get_center_of_mass_local().glam(),
            inertia,
            inertia_frame,
            gravity: live.get_total_gravity().glam(),
            linear_damp: live.get_total_linear_damp(),
            angular_damp: live.get_total_angular_damp(),
            locked_axes,
        })
    }
}

pub(super) fn velocity(live: &PhysicsDirectBodyState3D, is_root: bool) -> Twist {
    Twist {
        linear: live.get_linear_velocity().glam(),
        angular: if is_root {
            Vec3::ZERO
        } else {
            live.get_angular_velocity().glam()
        },
    }
}

pub(super) fn is_sound(state: &BodyState) -> bool {
    (state.friction + state.bounce).is_finite()
        && match state.mobility {
            Mobility::Placed { surface } => surface.is_finite(),
            Mobility::Character { gravity, .. } => gravity.is_finite(),
            Mobility::Dynamic(d) => {
                d.velocity.is_finite()
                    && (d.center_of_mass + d.inertia + d.gravity).is_finite()
                    && (d.mass + d.linear_damp + d.angular_damp).is_finite()
            }
        }
}
