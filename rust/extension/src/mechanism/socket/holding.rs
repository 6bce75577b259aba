//! What a socket does with the body that it has: snapping, sliding, latching and letting go.

use glam::{Quat, Vec3};
use godot::classes::physics_server_3d::{BodyMode, BodyState};
use godot::classes::{Engine, PhysicsServer3D, RigidBody3D};
use godot::prelude::*;
use tangible_hand::Pose;
use tangible_interaction::haptics::Pulse;
use tangible_interaction::mechanism::{Guide, Motion, Travel};

use super::state::{Content, Removal};
use crate::convert::ToEngine;
use crate::mechanism::hands::Hand;
use crate::mechanism::mount::{Axis, Holder, Mount, pose_of};
use crate::mechanism::notices;
use crate::mechanism::state::{Argument, Mechanisms, with};
use crate::tree::{is_in_tree, is_running, moving_parents};

const RAIL: Axis = Axis {
    direction: Vec3::Z,
    turns: false,
};
/// Newtons with which a rail draws a held body home.
const RAIL_FORCE: f32 = 3.0;
/// Meters of rail beyond the mouth, at life size. The body has left before it gets to their end.
const OVERRUN: f32 = 0.3;
/// A socket that moves further in a tick, in meters, was teleported.
const JUMP: f32 = 0.15;
const LATCH: Pulse = Pulse::new(0.6, 0.04);
const UNLATCH: Pulse = Pulse::new(0.4, 0.025);

impl Content {
    /// Returns the meters from its last place.
    pub fn note_place(&mut self, place: Vec3) -> f32 {
        let tick = Engine::singleton().get_physics_frames();
        if self.trail[1].0 != tick {
            self.trail[0] = self.trail[1];
        }
        std::mem::replace(&mut self.trail[1], (tick, place))
            .1
            .distance(place)
    }

    fn velocity(&self) -> Vec3 {
        let engine = Engine::singleton();
        let [(_, before), (tick, now)] = self.trail;
        let is_gliding = tick + 1 >= engine.get_physics_frames() && before.distance(now) < JUMP;
        let rate = engine.get_physics_ticks_per_second() as f32;
        (now - before) * rate * f32::from(is_gliding)
    }
}

impl Mechanisms {
    /// The body that `inserted` was emitted for. It may have been freed.
    pub(in crate::mechanism) fn body_in(&self, id: InstanceId) -> Option<InstanceId> {
        let content = self.sockets.all.get(&id)?.content.as_ref()?;
        content.is_latched.then_some(content.body)
    }

    /// Unless it `latches` at once, the body must first come down the rail.
    pub(super) fn take(&mut self, id: InstanceId, body: &Gd<RigidBody3D>, latches: bool) {
        let body_id = body.instance_id();
        let old = self.mounts.get(&body_id).and_then(Mount::socket);
        if let Some(old) = old.map(Gd::instance_id_unchecked) {
            self.remove(old, 0.0);
        }
        self.sockets
            .removals
            .retain(|it| it.body.instance_id_unchecked() != body_id);
        self.partings
            .retain(|it| it.body.instance_id_unchecked() != body_id);
        let Some(socket) = self.sockets.all.get_mut(&id) else {
            return;
        };
        let frame = pose_of(&socket.node).unwrap_or_default();
        let local = frame.inv_mul(&pose_of(body).unwrap_or(frame));
        let position = if latches {
            0.0
        } else {
            local.translation.z.max(0.0)
        };
        let misfit = RAIL.pose(-position) * local;
        socket.content = Some(Content {
            body: body_id,
            is_latched: false,
            misfit,
            snapped: 0.0,
            homing_speed: None,
            trail: [(0, frame.translation); 2],
            watch: notices::on_leaving(body.clone().upcast(), body_leaves),
        });
        PhysicsServer3D::singleton().body_set_mode(body.get_rid(), BodyMode::STATIC);
        let holder = Holder::Socket {
            node: socket.node.clone().upcast(),
            misfit,
            is_engaged: false,
        };
        (self.mounts).insert(body_id, Mount::new(body.clone(), holder, RAIL, position));
        self.review_presence(body_id);
        self.set_latched(id, latches);
        self.wake(id);
    }

    /// Puts the body home without a snap.
    pub(super) fn finish_snap(&mut self, id: InstanceId) -> Option<()> {
        let content = self.sockets.all.get_mut(&id)?.content.as_mut()?;
        content.snapped = 1.0;
        if let Holder::Socket { misfit, .. } = &mut self.mounts.get_mut(&content.body)?.holder {
            *misfit = Pose::IDENTITY;
        }
        self.moved.insert(content.body);
        Some(())
    }

    fn set_latched(&mut self, id: InstanceId, is_latched: bool) -> Option<()> {
        let content = self.sockets.all.get_mut(&id)?.content.as_mut()?;
        let body = content.body;
        if std::mem::replace(&mut content.is_latched, is_latched) == is_latched {
            return None;
        }
        let mount = self.mounts.get_mut(&body)?;
        if let Holder::Socket { is_engaged, .. } = &mut mount.holder {
            *is_engaged = is_latched;
        }
        let carrier = mount
            .presence
            .carrier
            .as_ref()
            .map(Gd::instance_id_unchecked);
        let feels = |hand: &&Hand| {
            hand.held == Some(body)
                || (carrier.is_some() && hand.held == carrier)
                || hand.had == Some(body)
        };
        let pulse = if is_latched { LATCH } else { UNLATCH };
        (self.pulses).extend(
            self.hands
                .all
                .iter()
                .filter(feels)
                .map(|hand| (hand.motor, pulse)),
        );
        if is_latched {
            self.end_hover(id);
        }
        let signal = if is_latched { "inserted" } else { "removed" };
        self.notify(id, signal, Argument::Body(body));
        Some(())
    }

    /// The body leaves at `speed` m/s along +Z, besides the socket's own velocity.
    pub(super) fn remove(&mut self, id: InstanceId, speed: f32) -> Option<()> {
        self.set_latched(id, false);
        let socket = self.sockets.all.get_mut(&id)?;
        let content = socket.content.take()?;
        let is_held = self.hands.is_held(content.body);
        let frame = is_in_tree(&socket.node)
            .then(|| pose_of(&socket.node))
            .flatten();
        let outwards = frame.unwrap_or_default().rotation * RAIL.direction;
        let mut body = self.unmount(content.body)?;
        body.disconnect("tree_exiting", &content.watch);
        self.sockets.removals.push(Removal {
            body,
            velocity: content.velocity() + outwards * speed,
            is_held,
        });
        Some(())
    }

    /// As [`Self::remove`], and a hand that keeps the body must take it away from the rail first.
    pub(super) fn eject(&mut self, id: InstanceId, speed: f32) -> Option<()> {
        let socket = self.sockets.all.get_mut(&id)?;
        let body = socket.content.as_ref()?.body;
        socket.barred = Some(body);
        self.wake(id);
        self.remove(id, speed)
    }

    /// Gives a held body to its hand, unless a rail or a lock keeps it. Returns whether it did.
    pub(super) fn draw(&mut self, body: InstanceId) -> bool {
        let holder = self.mounts.get(&body).and_then(Mount::socket);
        let Some(id) = holder.map(Gd::instance_id_unchecked) else {
            return false;
        };
        self.wake(id);
        let is_physical = self.hands.holding(body).next().is_some();
        let is_free = self.sockets.all.get(&id).is_some_and(|socket| {
            let settings = &socket.settings;
            !settings.locked && (settings.guide_length == 0.0 || !is_physical)
        });
        is_free && self.remove(id, 0.0).is_some()
    }

    /// Returns whether the node is a socket that must be looked at again.
    pub(in crate::mechanism) fn advance_socket(&mut self, id: InstanceId, dt: f32) -> bool {
        let Some(socket) = self.sockets.all.get(&id) else {
            return false;
        };
        if !is_running(&socket.node) {
            return true;
        }
        self.take_initial(id);
        if let Some(socket) = self.sockets.all.get_mut(&id) {
            socket.initial = None;
        }
        let is_busy = self.advance_content(id, dt) == Some(true);
        self.keep_barred(id).is_some() || is_busy
    }

    /// None once nothing is barred.
    fn keep_barred(&mut self, id: InstanceId) -> Option<()> {
        let socket = self.sockets.all.get_mut(&id)?;
        let barred = socket.barred.take()?;
        let guide = Guide {
            length: socket.settings.guide_length,
            scale: self.hands.holding(barred).next()?.world_scale,
        };
        let body = Gd::<Node3D>::try_from_instance_id(barred)
            .ok()
            .filter(is_in_tree)?;
        let local = pose_of(&socket.node)?.inv_mul(&pose_of(&body)?);
        guide.catches(&local).then(|| socket.barred = Some(barred))
    }

    pub(super) fn take_initial(&mut self, id: InstanceId) -> Option<()> {
        let socket = self
            .sockets
            .all
            .get(&id)
            .filter(|it| it.content.is_none())?;
        let body = Gd::<RigidBody3D>::try_from_instance_id(socket.initial?).ok();
        let body = body.filter(|body| is_in_tree(body) && self.can_hold(socket, body))?;
        if self.mounts.contains_key(&body.instance_id()) || self.hands.is_held(body.instance_id()) {
            return None;
        }
        self.sockets.all.get_mut(&id)?.initial = None;
        self.take(id, &body, true);
        self.finish_snap(id)
    }

    fn advance_content(&mut self, id: InstanceId, dt: f32) -> Option<bool> {
        let socket = self.sockets.all.get_mut(&id)?;
        let (settings, content) = (&socket.settings, socket.content.as_mut()?);
        let mount = self.mounts.get_mut(&content.body)?;
        if !is_in_tree(&mount.body) {
            self.remove(id, 0.0);
            return None;
        }
        self.moved.insert(content.body);
        let snap_time = settings.snap_time.max(dt);
        content.snapped = (content.snapped + dt / snap_time).min(1.0);
        if let Holder::Socket { misfit, .. } = &mut mount.holder {
            let left = (1.0 - content.snapped).powi(2);
            *misfit = Pose::from_parts(
                content.misfit.translation * left,
                Quat::IDENTITY.slerp(content.misfit.rotation, left),
            );
        }
        let carrier = mount
            .presence
            .carrier
            .as_ref()
            .map(Gd::instance_id_unchecked);
        let is_locked = settings.locked && content.is_latched;
        // A key that is locked in must still turn.
        mount.is_grabbable =
            !is_locked || carrier.is_some_and(|it| self.controls.contains_key(&it));
        mount.is_driven = false;

        let hand = self.hands.holding(content.body).next().copied();
        let guide = Guide {
            length: settings.guide_length,
            scale: hand.map_or(1.0, |hand| hand.world_scale),
        };
        let position = mount.motion.position;
        let Some(hand) = hand.filter(|_| !is_locked && guide.length > 0.0) else {
            let speed = *content.homing_speed.get_or_insert(position / snap_time);
            let position = (position - speed * dt).max(0.0);
            mount.travel = None;
            mount.motion = Motion {
                position,
                rate: 0.0,
            };
            let is_busy = position > 0.0 || content.snapped < 1.0;
            if guide.is_latched(position, content.is_latched) {
                self.set_latched(id, true);
            }
            return Some(is_busy);
        };
        content.homing_speed = None;
        mount.travel = Some(Travel {
            ends: [0.0, guide.length + OVERRUN * guide.scale],
            resistance: RAIL_FORCE,
            steps: 0,
            rest: Some(0.0),
        });
        let is_latched = guide.is_latched(position, content.is_latched);
        let (frame, at) = (pose_of(&socket.node)?, pose_of(&mount.body)?.translation);
        let pull = frame.rotation.inverse() * (hand.to_ghost * at - at);
        if !is_latched && guide.lets_go(position, pull) {
            self.eject(id, 0.0);
        } else {
            self.set_latched(id, is_latched);
        }
        Some(true)
    }
}

/// A body that is only moved in the tree stays in its socket, which the next tick finds out.
fn body_leaves(body: InstanceId) {
    let left = with(|all| {
        let mount = all.mounts.get(&body)?;
        let (socket, is_doomed) = (
            mount.socket()?.instance_id_unchecked(),
            mount.body.is_queued_for_deletion(),
        );
        all.wake(socket);
        is_doomed.then(|| all.remove(socket, 0.0))?;
        Some(socket)
    });
    if let Some(socket) = left {
        notices::emit_of(socket);
    }
}

/// Sets the bodies going that have left their sockets. It can run user code.
pub fn free_removed_bodies() {
    while let Some(Removal {
        mut body,
        velocity,
        is_held,
    }) = with(|all| all.sockets.removals.pop())
    {
        if !is_in_tree(&body) {
            continue;
        }
        body.set_freeze_enabled(false);
        // Godot would drag it along with the gun or the player that it was authored on.
        let carries = |node: Gd<Node3D>| {
            ["CollisionObject3D", "XROrigin3D"]
                .iter()
                .any(|class| node.is_class(*class))
        };
        if moving_parents(&body).any(carries) {
            body.set_as_top_level(true);
        }
        if !is_in_tree(&body) {
            continue;
        }
        body.force_update_transform();
        body.set_sleeping(false);
        body.set_linear_velocity(velocity.godot());
        body.set_angular_velocity(Vector3::ZERO);
        // The hand has had this tick's step, which Godot has yet to take.
        if is_held {
            let step = velocity.godot() * body.get_physics_process_delta_time() as f32;
            let start = body.get_global_transform().translated(-step).to_variant();
            PhysicsServer3D::singleton().body_set_state(
                body.get_rid(),
                BodyState::TRANSFORM,
                &start,
            );
        }
    }
}
