//! The rigid body that a player rides.
//!
//! Hands push on it from inside, which moves nothing, so the solver is given it as a placed body.
//! It and the ghosts then arrive in a step where Godot's bodies already are when that begins. So
//! the bodies aboard are shown to the solver where they were a tick before.

use std::collections::BTreeMap;

use glam::Vec3;
use godot::classes::{PhysicsServer3D, RigidBody3D};
use godot::prelude::*;
use tangible_hand::Pose;
use tangible_solver::{BodyId, Mobility, Twist, World};

use super::body::{Body, id_of};
use super::owner::Class;
use super::rig::{HEAVY, Rig};
use crate::convert::{self, ToGlam};

/// A body is aboard within this many meters of the player's eyes.
const CABIN: f32 = 10.0;
/// That is, unless it is this many m/s nearer to standing still than to keeping up.
const LEFT_BEHIND: f32 = 3.0;
/// A vehicle shows that a script keeps the origin on it once it moves this many meters in a tick.
const LEAST_STEP: f32 = 1e-3;
/// The share of its step by which the origin may miss that: at first, and from then on.
const MISS: [f32; 2] = [0.01, 0.5];

pub struct Vehicle {
    pub rid: Rid,
    /// It may have been freed.
    pub node: Gd<RigidBody3D>,
    /// Its motion over the last tick, in world space.
    step: Pose,
    /// World space: the velocity at `center`, and the player's eyes.
    velocity: Twist,
    center: Vec3,
    eyes: Vec3,
}

impl Vehicle {
    /// `last` is the one that was found in the tick before.
    pub fn find(
        rigs: &[Rig],
        last: Option<&Self>,
        bodies: &BTreeMap<BodyId, Body>,
        world: &World,
        dt: f32,
    ) -> Option<Self> {
        // A ragdoll has a root too, but no play space.
        rigs.iter()
            .filter(|rig| rig.key.0.is_some())
            .find_map(|rig| {
                let node = match rig.is_explained() {
                    true => rig.vehicle()?,
                    false => bodies.values().find_map(|body| {
                        let is_known = last.is_some_and(|last| last.rid == body.rid);
                        let is_free = !body.is_root && !world.is_held(id_of(body.rid));
                        is_free.then(|| followed(rig, body, is_known))?
                    })?,
                };
                // To a hand that has no root, the other hand's looks like a vehicle.
                let is_root = rigs.iter().any(|rig| rig.key.1 == Some(node.instance_id()));
                Self::read(node, rig.eyes, dt).filter(|_| !is_root)
            })
    }

    fn read(node: Gd<RigidBody3D>, eyes: Vec3, dt: f32) -> Option<Self> {
        if !node.is_inside_tree() || node.is_freeze_enabled() {
            return None;
        }
        let rid = node.get_rid();
        let live = PhysicsServer3D::singleton().body_get_direct_state(rid)?;
        let pose = convert::pose(node.get_global_transform())?;
        let center = live.get_center_of_mass_local().glam();
        let velocity = Twist {
            linear: live.get_linear_velocity().glam(),
            angular: live.get_angular_velocity().glam(),
        };
        (velocity.is_finite() && center.is_finite()).then(|| Self {
            rid,
            node,
            step: pose * velocity.advance(&pose, center, -dt).inverse(),
            velocity,
            center: pose * center,
            eyes,
        })
    }

    /// The vehicle's last step, if a body at this place and with this velocity is aboard.
    pub fn step_of(&self, place: Vec3, velocity: Vec3) -> Option<Pose> {
        let aboard = velocity.distance(self.velocity.at(place - self.center));
        let is_moving = self.velocity != Twist::default();
        (is_moving && place.distance(self.eyes) < CABIN && aboard < velocity.length() + LEFT_BEHIND)
            .then_some(self.step)
    }
}

/// The body, if it is heavy and play space moves as one with it: by a `RemoteTransform3D` or a script.
fn followed(rig: &Rig, body: &Body, is_known: bool) -> Option<Gd<RigidBody3D>> {
    let (Class::Rigid(node), Some(state)) = (&body.class, body.state) else {
        return None;
    };
    let is_heavy = matches!(state.mobility, Mobility::Dynamic(dynamics) if dynamics.mass >= HEAVY);
    if !(is_heavy || is_known) || !body.is_alive() {
        return None;
    }
    let seat = rig.last_space?.translation;
    let motion = convert::pose(node.get_global_transform())? * state.pose.inverse();
    let step = (motion * seat).distance(seat);
    let miss = (motion * seat).distance(rig.space.translation);
    let follows = match step > LEAST_STEP {
        true => miss < MISS[usize::from(is_known)] * step,
        false => is_known && miss < LEAST_STEP,
    };
    follows.then(|| node.clone())
}
