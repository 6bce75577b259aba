//! Lets Godot's own world work a control: a thrown ball, a crate on a plate, a script's impulse.
//!
//! On the server a control is a loose body that scans no layer. So nothing deflects it, not even the
//! panel that it is sunk into. It sleeps until something hits it, and Godot then reports that here.

use glam::Vec3;
use godot::classes::physics_server_3d::{BodyMode, BodyParameter, BodyState};
use godot::classes::{PhysicsDirectBodyState3D, PhysicsServer3D, RigidBody3D};
use godot::prelude::*;
use tangible_interaction::mechanism::Impact;
use tangible_solver::Twist;

use super::state::Impacts;
use crate::convert::{ToEngine, ToGlam};
use crate::mechanism::mount::{Mount, pose_of};
use crate::mechanism::state::{Mechanisms, with};
use crate::tree::is_in_tree;

const MOST_CONTACTS: i32 = 16;
/// m/s or rad/s. A smaller change of velocity is rounding. So is this share of it, which is damping.
const LEAST_CHANGE: f32 = 1e-4;
const DAMPED_SHARE: f32 = 0.02;
/// A contact that moves the control by less than this for each meter only bears on it.
const LEAST_LEVER: f32 = 1e-3;

/// Takes Godot's reports in the node's place, which would be moved to where the step left it.
pub fn listen(body: &Gd<RigidBody3D>) {
    let (mut server, rid, id) = (
        PhysicsServer3D::singleton(),
        body.get_rid(),
        body.instance_id(),
    );
    let hear = move |arguments: &[&Variant]| {
        if let Some(Ok(state)) = arguments.first().map(|state| state.try_to()) {
            with(|all| all.hear(id, state));
        }
    };
    server.body_set_state_sync_callback(rid, &Callable::from_fn("tangible_hear_step", hear));
    server.body_set_max_contacts_reported(rid, MOST_CONTACTS);
    server.body_set_collision_mask(rid, 0);
    server.body_set_state(rid, BodyState::SLEEPING, &true.to_variant());
}

/// The velocity of a control at a rate of 1, about a point in world space.
fn unit_velocity(mount: &Mount, point: Vec3) -> Option<Twist> {
    let pose = pose_of(&mount.body)?;
    let axis = pose.rotation * mount.axis.direction;
    Some(match mount.axis.turns {
        true => Twist {
            linear: axis.cross(point - pose.translation),
            angular: axis,
        },
        false => Twist {
            linear: axis,
            angular: Vec3::ZERO,
        },
    })
}

fn center_of(mount: &mut Mount) -> Option<Vec3> {
    Some(pose_of(&mount.body)? * mount.extent().center)
}

impl Impacts {
    /// Gives the body its velocity for Godot's step, so that it takes along what lies on it.
    pub fn set_going(&mut self, mount: &mut Mount, goes_on: bool) -> Option<()> {
        let (center, rate) = (center_of(mount)?, mount.motion.rate * f32::from(goes_on));
        let velocity = Twist::default().lerp(&unit_velocity(mount, center)?, rate);
        let (mut server, rid) = (PhysicsServer3D::singleton(), mount.body.get_rid());
        if std::mem::replace(&mut self.velocity, velocity) != velocity || rate != 0.0 {
            server.body_set_state(
                rid,
                BodyState::LINEAR_VELOCITY,
                &velocity.linear.godot().to_variant(),
            );
            server.body_set_state(
                rid,
                BodyState::ANGULAR_VELOCITY,
                &velocity.angular.godot().to_variant(),
            );
        }
        // A crate that fell asleep on it would no longer be reported.
        if goes_on {
            server.body_set_state(rid, BodyState::SLEEPING, &false.to_variant());
        }
        Some(())
    }
}

impl Mechanisms {
    fn hear(&mut self, id: InstanceId, mut state: Gd<PhysicsDirectBodyState3D>) -> Option<()> {
        let mount = self.mounts.get_mut(&id).filter(|it| is_in_tree(&it.body))?;
        let impacts = &mut self.controls.get_mut(&id)?.impacts;
        let (mut server, rid) = (PhysicsServer3D::singleton(), mount.body.get_rid());
        // A script has set the node's mask.
        if server.body_get_collision_mask(rid) != 0 {
            server.body_set_collision_mask(rid, 0);
        }
        let given = std::mem::take(&mut impacts.velocity);
        let [linear, angular] =
            [state.get_linear_velocity(), state.get_angular_velocity()].map(ToGlam::glam);
        if (linear, angular) != (Vec3::ZERO, Vec3::ZERO) {
            state.set_transform(mount.body.get_global_transform());
            state.set_linear_velocity(Vector3::ZERO);
            state.set_angular_velocity(Vector3::ZERO);
            let change = |now: Vec3, given: Vec3| {
                let is_real = now.distance(given) > LEAST_CHANGE + DAMPED_SHARE * given.length();
                if is_real { now - given } else { Vec3::ZERO }
            };
            let center = center_of(mount)?;
            let (unit, mass) = (unit_velocity(mount, center)?, mount.body.get_mass());
            let impulse = mass * change(linear, given.linear).dot(unit.linear)
                + mount.extent().inertia(mass).z * change(angular, given.angular).dot(unit.angular);
            impacts.impulse = if impulse.is_finite() { impulse } else { 0.0 };
        }

        let mut bodies: Vec<(Rid, Impact)> = Vec::new();
        for index in 0..state.get_contact_count() {
            let other = state.get_contact_collider_id(index);
            // The hands' solver has what they hold.
            let is_free = |id: &InstanceId| id.lookup_validity() && !self.hands.is_held(*id);
            let Some(impact) = InstanceId::try_from_i64(other as i64)
                .filter(is_free)
                .and_then(|_| impact_of(mount, &state, index))
            else {
                continue;
            };
            let (other, rate) = (state.get_contact_collider(index), mount.motion.rate);
            match bodies.iter_mut().find(|(known, _)| *known == other) {
                Some((_, known)) if known.approach(rate) < impact.approach(rate) => *known = impact,
                Some(_) => {}
                None => bodies.push((other, impact)),
            }
        }
        impacts.bodies = bodies.into_iter().map(|(_, impact)| impact).collect();
        if impacts.impulse != 0.0 || !impacts.bodies.is_empty() {
            self.wake(id);
        }
        Some(())
    }
}

/// None for a body that is not loose. Godot reports velocities from before it solved the contact.
fn impact_of(mount: &Mount, state: &PhysicsDirectBodyState3D, index: i32) -> Option<Impact> {
    let (mut server, other) = (
        PhysicsServer3D::singleton(),
        state.get_contact_collider(index),
    );
    let is_loose = [BodyMode::RIGID, BodyMode::RIGID_LINEAR].contains(&server.body_get_mode(other));
    let (point, normal) = (
        state.get_contact_local_position(index),
        state.get_contact_local_normal(index),
    );
    let lever = unit_velocity(mount, point.glam())?
        .linear
        .dot(normal.glam());
    if !is_loose || lever.abs() < LEAST_LEVER {
        return None;
    }
    let carrier = mount.presence.carrier.as_ref().filter(|it| is_in_tree(it));
    let carried = carrier.and_then(|carrier| {
        let state = server.body_get_direct_state(carrier.get_rid())?;
        Some(state.get_velocity_at_local_position(point - carrier.get_global_position()))
    });
    // A weight shows in Jolt's report, but not in GodotPhysics'.
    let reported = state.get_contact_collider_velocity_at_position(index);
    let body = server.body_get_direct_state(other)?;
    let falling = body.get_velocity_at_local_position(point - body.get_transform().origin)
        + body.get_total_gravity() * state.get_step();
    let speed = reported.dot(normal).max(falling.dot(normal));
    let impact = Impact {
        mass: server
            .body_get_param(other, BodyParameter::MASS)
            .try_to()
            .ok()?,
        lever,
        speed: speed - carried.unwrap_or_default().dot(normal),
    };
    (impact.mass + impact.lever + impact.speed)
        .is_finite()
        .then_some(impact)
}
