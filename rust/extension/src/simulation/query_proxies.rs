//! Copies of an actor's bones in Godot's space, so that areas and casts find it. They push nothing.

use std::rc::Rc;

use glam::{Quat, Vec3};
use godot::classes::PhysicsServer3D;
use godot::classes::physics_server_3d::{BodyMode, BodyState};
use godot::prelude::*;
use tangible_hand::Pose;
use tangible_solver::{Actor, Capsule};

use super::mirror::Mirror;
use crate::convert::ToEngine;

/// A proxy is moved once it is off by this share of its radius.
const MOVE_TOLERANCE: f32 = 0.03;
/// Moving proxies is a quarter of a free hand's cost, and more of a ragdoll's. So all but a hand's
/// fingertips may be off by their radius, up to this many meters at life size, for some ticks.
const BRIEF_TOLERANCE: f32 = 0.02;
const HAND_TICKS: usize = 4;
const RAGDOLL_TICKS: usize = 16;
/// A ragdoll's are put this share of that ahead of their bones, and so last nearly twice as long.
const LEAD: f32 = 0.9;
/// A step of this many tolerances is a jump.
const JUMP: f32 = 10.0;
/// A capsule is set anew, which costs far more, once it is off by this share of its radius. A
/// ragdoll's may be off by the brief tolerance, or each stir of its fingers would count.
const SHAPE_TOLERANCE: f32 = 0.15;

pub struct QueryProxies {
    node: InstanceId,
    proxies: Vec<QueryProxy>,
    bodies: Rc<[Rid]>,
    layer: u32,
    /// The actor's build that they were made for.
    build: u32,
    ticks: usize,
    asleep_for: usize,
    /// Whether they were left where they were in the last tick.
    waits: bool,
    /// Bodies whose own mask would make them collide with the proxies.
    spared: Vec<Rid>,
}

struct QueryProxy {
    bone: usize,
    body: Rid,
    /// Each with the capsule that it was last given.
    shapes: Vec<(Rid, Capsule)>,
    /// Of the first.
    radius: f32,
    /// Ends of those in the bone's frame, each with where the body has it in the world.
    marks: [(Vec3, Vec3); 3],
    /// Ticks since it was moved.
    age: usize,
    is_fingertip: bool,
}

impl QueryProxies {
    pub fn new(node: InstanceId) -> Self {
        Self {
            node,
            proxies: Vec::new(),
            bodies: Rc::default(),
            layer: 0,
            build: 0,
            // So that a crowd does not do its seldom work in one tick.
            ticks: (node.to_i64() as u64 >> 24) as usize % RAGDOLL_TICKS,
            asleep_for: 0,
            waits: false,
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
        if (self.layer, self.build) != (layer, actor.build_count()) || self.proxies.is_empty() {
            self.clear();
            (self.layer, self.build, self.asleep_for) = (layer, actor.build_count(), 0);
            self.proxies = (0..actor.bone_count())
                .filter(|bone| actor.capsules_of(*bone).next().is_some())
                .map(|bone| QueryProxy::new(actor, bone, self.node, layer, mirror))
                .collect();
            self.bodies = self.proxies.iter().map(|proxy| proxy.body).collect();
        }
        self.asleep_for = usize::from(actor.is_asleep()) * (self.asleep_for + 1);
        // A ragdoll that tumbles is followed as seldom as one that coasts.
        self.waits = actor.is_coasting() || (actor.is_tumbling() && !self.waits);
        if self.asleep_for <= RAGDOLL_TICKS + 1 && !self.waits {
            self.move_proxies(actor);
        }
        self.spare_scanners(mirror);
    }

    fn move_proxies(&mut self, actor: &Actor) {
        let server = &mut *PhysicsServer3D::singleton();
        let (period, brief) = match actor.is_ragdoll() {
            true => (RAGDOLL_TICKS, BRIEF_TOLERANCE * actor.scale),
            false => (HAND_TICKS, 0.0),
        };
        self.ticks += 1;
        for proxy in &mut self.proxies {
            // A ragdoll's capsules are far from the caches, and are best looked at together.
            let turn = self.ticks + proxy.bone * usize::from(!actor.is_ragdoll());
            if proxy.is_fingertip || turn.is_multiple_of(period) {
                proxy.reshape(actor, brief, server);
            }
            proxy.age += 1;
            let pose = actor.pose(proxy.bone);
            if proxy.is_fingertip || proxy.age >= period {
                proxy.follow(pose, MOVE_TOLERANCE * proxy.radius, 0.0, server);
            } else {
                let tolerance = proxy.radius.min(BRIEF_TOLERANCE * actor.scale);
                proxy.follow(pose, tolerance, LEAD * brief.min(tolerance), server);
            }
        }
    }

    fn spare_scanners(&mut self, mirror: &Mirror) {
        for gone in self.spared.extract_if(.., |body| !mirror.contains(*body)) {
            for proxy in self.bodies.iter() {
                PhysicsServer3D::singleton().body_remove_collision_exception(*proxy, gone);
            }
        }
        for body in mirror.bodies_that_scan(self.layer) {
            if !self.spared.contains(&body) {
                self.spared.push(body);
                for proxy in self.bodies.iter() {
                    PhysicsServer3D::singleton().body_add_collision_exception(*proxy, body);
                }
            }
        }
    }
}

/// Gives a shape the capsule's size, and returns its transform in the bone's frame.
fn fit(shape: Rid, capsule: &Capsule, server: &mut PhysicsServer3D) -> Transform3D {
    let (along, radius) = (capsule.end - capsule.start, capsule.radius);
    let data = vdict! { "radius" => radius, "height" => along.length() + 2.01 * radius };
    server.shape_set_data(shape, &data.to_variant());
    let rotation = Quat::from_rotation_arc(Vec3::Y, along.normalize_or(Vec3::Y));
    Pose::from_parts(capsule.start.midpoint(capsule.end), rotation.normalize()).godot()
}

impl QueryProxy {
    fn new(actor: &Actor, bone: usize, node: InstanceId, layer: u32, mirror: &Mirror) -> Self {
        let server = &mut *PhysicsServer3D::singleton();
        let body = server.body_create();
        server.body_set_mode(body, BodyMode::STATIC);
        let add = |capsule: Capsule| {
            let shape = server.capsule_shape_create();
            let place = fit(shape, &capsule, server);
            server
                .body_add_shape_ex(body, shape)
                .transform(place)
                .done();
            (shape, capsule)
        };
        let shapes: Vec<_> = actor.capsules_of(bone).map(add).collect();
        let (first, last) = (shapes[0].1, shapes[shapes.len() - 1].1);
        let mut proxy = Self {
            bone,
            body,
            shapes,
            radius: first.radius,
            marks: [first.start, first.end, last.end].map(|end| (end, end)),
            age: 0,
            is_fingertip: !actor.is_ragdoll() && actor.is_extremity(bone),
        };
        proxy.place(actor.pose(bone), server);
        // Static bodies cost a fifth as much, but only Jolt's areas notice them.
        if !mirror.is_jolt() {
            server.body_set_mode(body, BodyMode::KINEMATIC);
        }
        server.body_attach_object_instance_id(body, node.to_i64() as u64);
        server.body_set_collision_layer(body, layer);
        server.body_set_collision_mask(body, 0);
        // The mouse picks what is behind the hand.
        server.body_set_ray_pickable(body, false);
        server.body_set_space(body, mirror.space());
        proxy
    }

    /// `leeway` is in meters.
    fn reshape(&mut self, actor: &Actor, leeway: f32, server: &mut PhysicsServer3D) {
        let pairs = self.shapes.iter_mut().zip(actor.capsules_of(self.bone));
        for (index, ((shape, was), now)) in (0..).zip(pairs) {
            let moved = (now.start.distance(was.start)).max(now.end.distance(was.end));
            if moved + (now.radius - was.radius).abs() > leeway.max(SHAPE_TOLERANCE * now.radius) {
                *was = now;
                let place = fit(*shape, &now, server);
                server.body_set_shape_transform(self.body, index, place);
            }
        }
    }

    /// Once it is off by `tolerance` meters, it goes `lead` meters beyond the pose.
    fn follow(&mut self, pose: Pose, tolerance: f32, lead: f32, server: &mut PhysicsServer3D) {
        let (mut way, mut farthest) = (Vec3::ZERO, 0.0f32);
        for (mark, was) in self.marks {
            let moved = pose * mark - was;
            (way, farthest) = (way + moved / 3.0, farthest.max(moved.length_squared()));
        }
        if farthest > tolerance * tolerance {
            let ahead = match farthest.sqrt() < JUMP * tolerance && lead > 0.0 {
                // A fast bone has moved for two ticks, and half a tick's lead is the least wrong.
                true => way.clamp_length_max(lead.max(way.length() / 4.0)),
                false => Vec3::ZERO,
            };
            self.place(pose.append_translation(ahead), server);
        }
    }

    fn place(&mut self, pose: Pose, server: &mut PhysicsServer3D) {
        self.age = 0;
        (self.marks.iter_mut()).for_each(|(mark, was)| *was = pose * *mark);
        server.body_set_state(self.body, BodyState::TRANSFORM, &pose.godot().to_variant());
    }
}

impl Drop for QueryProxy {
    fn drop(&mut self) {
        let mut server = PhysicsServer3D::singleton();
        server.free_rid(self.body);
        for (shape, _) in &self.shapes {
            server.free_rid(*shape);
        }
    }
}
