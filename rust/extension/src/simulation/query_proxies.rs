//! Copies of an actor's capsules in Godot's space, so that areas and casts find it. They push nothing.

use std::rc::Rc;

use glam::{Quat, Vec3};
use godot::classes::PhysicsServer3D;
use godot::classes::physics_server_3d::{BodyMode, BodyState};
use godot::prelude::*;
use tangible_hand::Pose;
use tangible_solver::Actor;

use super::mirror::Mirror;
use crate::convert::ToEngine;

/// A proxy is moved once an end is off by this share of its radius.
const MOVE_TOLERANCE: f32 = 0.03;
/// Moving proxies is a quarter of a free hand's cost, so all but the fingertips may be off by this
/// share for this many ticks.
const BRIEF_TOLERANCE: f32 = 1.0;
const BRIEF_TICKS: usize = 4;
/// The same for the fingers of a ragdoll, which has thirty parts of them.
const TWIG_TOLERANCE: f32 = 10.0;
/// It gets a new shape, which costs far more, once its size is off by this share of its radius.
const SIZE_TOLERANCE: f32 = 0.25;

pub struct QueryProxies {
    node: InstanceId,
    proxies: Vec<QueryProxy>,
    bodies: Rc<[Rid]>,
    layer: u32,
    ticks: usize,
    asleep_for: usize,
    /// Bodies whose own mask would make them collide with the proxies.
    spared: Vec<Rid>,
}

struct QueryProxy {
    body: Rid,
    shape: Rid,
    ends: [Vec3; 2],
    length: f32,
    radius: f32,
    is_extremity: bool,
}

impl QueryProxies {
    pub fn new(node: InstanceId) -> Self {
        Self {
            node,
            proxies: Vec::new(),
            bodies: Rc::default(),
            layer: 0,
            ticks: 0,
            asleep_for: 0,
            spared: Vec::new(),
        }
    }

    pub fn bodies(&self) -> Rc<[Rid]> {
        self.bodies.clone()
    }

    pub fn clear(&mut self) {
        if !self.proxies.is_empty() {
            self.proxies.clear();
            self.spared.clear();
            self.bodies = Rc::default();
        }
    }

    pub fn follow(&mut self, actor: &Actor, layer: u32, mirror: &Mirror) {
        if layer == 0 || !actor.is_active() {
            return self.clear();
        }
        let mut server = PhysicsServer3D::singleton();
        if self.layer != layer || self.proxies.len() != actor.capsules().count() {
            self.clear();
            self.layer = layer;
            self.proxies = actor
                .capsules()
                .map(|capsule| QueryProxy::new(capsule, self.node, layer, mirror))
                .collect();
            for (proxy, is_extremity) in self.proxies.iter_mut().zip(actor.extremities()) {
                proxy.is_extremity = is_extremity;
            }
            self.bodies = self.proxies.iter().map(|proxy| proxy.body).collect();
        }
        self.ticks += 1;
        let server = &mut *server;
        self.asleep_for = if actor.is_asleep() {
            self.asleep_for + 1
        } else {
            0
        };
        let capsules = actor
            .capsules()
            .take_while(|_| self.asleep_for <= BRIEF_TICKS);
        for (index, (proxy, capsule)) in self.proxies.iter_mut().zip(capsules).enumerate() {
            let is_twig = actor.is_twig(capsule.2);
            let is_urgent = proxy.is_extremity && !is_twig;
            let tolerance = match is_urgent || (self.ticks + index).is_multiple_of(BRIEF_TICKS) {
                true if is_twig => BRIEF_TOLERANCE,
                true => MOVE_TOLERANCE,
                false if is_twig => TWIG_TOLERANCE,
                false => BRIEF_TOLERANCE,
            };
            proxy.follow(capsule, tolerance, server);
        }

        for gone in self.spared.extract_if(.., |body| !mirror.contains(*body)) {
            self.bodies
                .iter()
                .for_each(|proxy| server.body_remove_collision_exception(*proxy, gone));
        }
        for body in mirror.bodies_that_scan(layer) {
            if !self.spared.contains(&body) {
                self.spared.push(body);
                self.bodies
                    .iter()
                    .for_each(|proxy| server.body_add_collision_exception(*proxy, body));
            }
        }
    }
}

impl QueryProxy {
    fn new(capsule: (Vec3, Vec3, f32), node: InstanceId, layer: u32, mirror: &Mirror) -> Self {
        let mut server = PhysicsServer3D::singleton();
        let (body, shape) = (server.body_create(), server.capsule_shape_create());
        let mut proxy = Self {
            body,
            shape,
            ends: [Vec3::INFINITY; 2],
            length: 0.0,
            radius: 0.0,
            is_extremity: false,
        };
        server.body_set_mode(body, BodyMode::STATIC);
        proxy.follow(capsule, MOVE_TOLERANCE, &mut server);
        // Static bodies cost a fifth as much, but only Jolt's areas notice them.
        if !mirror.is_jolt() {
            server.body_set_mode(body, BodyMode::KINEMATIC);
        }
        server.body_add_shape(body, shape);
        server.body_attach_object_instance_id(body, node.to_i64() as u64);
        server.body_set_collision_layer(body, layer);
        server.body_set_collision_mask(body, 0);
        // The mouse picks what is behind the hand.
        server.body_set_ray_pickable(body, false);
        server.body_set_space(body, mirror.space());
        proxy
    }

    fn follow(
        &mut self,
        (start, end, radius): (Vec3, Vec3, f32),
        tolerance: f32,
        server: &mut PhysicsServer3D,
    ) {
        let length = start.distance(end);
        if (length - self.length).abs() / 2.0 + (radius - self.radius).abs()
            > SIZE_TOLERANCE * radius
        {
            (self.length, self.radius) = (length, radius);
            let data = vdict! { "radius" => radius, "height" => length + 2.01 * radius };
            server.shape_set_data(self.shape, &data.to_variant());
        }
        if start.distance(self.ends[0]).max(end.distance(self.ends[1])) > tolerance * radius {
            self.ends = [start, end];
            let rotation = Quat::from_rotation_arc(Vec3::Y, (end - start).normalize_or(Vec3::Y));
            let pose = Pose::from_parts(start.midpoint(end), rotation.normalize());
            server.body_set_state(self.body, BodyState::TRANSFORM, &pose.godot().to_variant());
        }
    }
}

impl Drop for QueryProxy {
    fn drop(&mut self) {
        let mut server = PhysicsServer3D::singleton();
        server.free_rid(self.body);
        server.free_rid(self.shape);
    }
}
