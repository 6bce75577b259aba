//! Connects a `BodyDrive` to a `RigidBody3D`.

use glam::{BVec3, Vec3};
use godot::classes::physics_server_3d::{BodyMode, BodyParameter};
use godot::classes::{
    PhysicsServer3D, PhysicsTestMotionParameters3D, PhysicsTestMotionResult3D, RigidBody3D,
};
use godot::prelude::*;
use tangible_hand::Pose;
use tangible_interaction::manipulation::{BodyDrive, BodyState, Obstacle, Rule, Velocity, freedom};

use crate::convert::{self, ToEngine, ToGlam};
use crate::tree::alive;

/// Sets the velocities with which the coming physics step takes the body towards `goal`.
pub fn steer(
    body: &mut Gd<RigidBody3D>,
    drive: &mut BodyDrive,
    goal: Pose,
    rules: &[Rule],
    world_scale: f32,
    delta: f32,
) -> Option<()> {
    let (rid, transform) = (body.get_rid(), body.get_global_transform());
    let mut server = PhysicsServer3D::singleton();
    // A body that cannot process is in no space, where it has no state.
    body.can_process().then_some(())?;
    let state = server.body_get_direct_state(rid)?;
    let pose = convert::pose(transform)?;
    let now = BodyState {
        pose,
        center_of_mass: pose.inverse_transform_vector(state.get_center_of_mass().glam()),
        velocity: Velocity {
            linear: state.get_linear_velocity().glam(),
            angular: state.get_angular_velocity().glam(),
        },
    };

    let mut query = PhysicsTestMotionParameters3D::new_gd();
    let result = PhysicsTestMotionResult3D::new_gd();
    let sweep = |offset: Vec3, motion: Vec3| {
        query.set_from(transform.translated(offset.godot()));
        query.set_motion(motion.godot());
        let hit = server
            .body_test_motion_ex(rid, &query)
            .result(&result)
            .done();
        hit.then(|| Obstacle {
            fraction: result.get_collision_safe_fraction(),
            normal: result.get_collision_normal().glam(),
            velocity: result.get_collider_velocity().glam(),
            loose: matches!(
                server.body_get_mode(result.get_collider_rid()),
                BodyMode::RIGID | BodyMode::RIGID_LINEAR
            ),
        })
    };
    let mut wanted = drive.steer(
        &now,
        goal,
        freedom(rules, pose.translation),
        world_scale,
        delta,
        sweep,
    );

    if !body.is_using_custom_integrator() {
        // Both engines damp first and add gravity after. Undoing that keeps the body from sagging.
        let kept = |damp: f32| (1.0 - damp * delta).max(0.1);
        let pull = state.get_total_gravity() + body.get_constant_force() / body.get_mass();
        wanted.linear = (wanted.linear - pull.glam() * delta) / kept(state.get_total_linear_damp());
        wanted.angular /= kept(state.get_total_angular_damp());
    }
    if wanted.linear.is_finite() && wanted.angular.is_finite() {
        body.set_linear_velocity(wanted.linear.godot());
        body.set_angular_velocity(wanted.angular.godot());
    }
    Some(())
}

/// Keeps contacts from turning a body about some of its axes, by giving it a vast inertia about
/// them on the server. Its node keeps the user's.
pub struct Stiffened {
    body: InstanceId,
    pub axes: BVec3,
}

impl Stiffened {
    /// Squared radii of gyration, in m².
    const FIXED: f32 = 1e3;
    const FREE: f32 = 0.01;

    pub fn new(body: &Gd<RigidBody3D>, axes: BVec3) -> Self {
        let gyration = Vec3::select(axes, Vec3::splat(Self::FIXED), Vec3::splat(Self::FREE));
        set_inertia(body, (gyration * body.get_mass()).godot());
        Self {
            body: body.instance_id(),
            axes,
        }
    }
}

impl Drop for Stiffened {
    fn drop(&mut self) {
        if let Some(body) = alive::<RigidBody3D>(self.body) {
            set_inertia(&body, body.get_inertia());
        }
    }
}

fn set_inertia(body: &Gd<RigidBody3D>, inertia: Vector3) {
    let (rid, inertia) = (body.get_rid(), inertia.to_variant());
    PhysicsServer3D::singleton().body_set_param(rid, BodyParameter::INERTIA, &inertia);
}
