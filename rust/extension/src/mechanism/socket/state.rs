//! What a socket is set to, and what it has.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec3;
use godot::classes::{Area3D, RigidBody3D, ShaderMaterial};
use godot::prelude::*;
use tangible_hand::Pose;

use crate::mechanism::mount::pose_of;

/// A socket's properties.
#[derive(Clone, Debug)]
pub struct Settings {
    pub enabled: bool,
    /// The node's own array, so that a script may append to it.
    pub groups: Array<StringName>,
    /// Seconds.
    pub snap_time: f32,
    /// Meters.
    pub guide_length: f32,
    pub locked: bool,
    pub show_preview: bool,
}

impl Settings {
    pub fn admits(&self, body: &Gd<RigidBody3D>) -> bool {
        self.groups.is_empty()
            || self
                .groups
                .iter_shared()
                .any(|group| body.is_in_group(&group))
    }
}

pub(super) struct Socket {
    pub node: Gd<Area3D>,
    pub settings: Settings,
    pub content: Option<Content>,
    /// The body that `hover_started` was emitted for.
    pub hovered: Option<InstanceId>,
    /// A held body that has just left the rail. It must go away before it is caught again.
    pub barred: Option<InstanceId>,
    /// What it takes as soon as it can, without a snap.
    pub initial: Option<InstanceId>,
}

pub(super) struct Content {
    pub body: InstanceId,
    /// Whether `inserted` was emitted. Until then the body is only on the rail.
    pub is_latched: bool,
    /// Where the snap began, and the share of it that is done.
    pub misfit: Pose,
    pub snapped: f32,
    /// m/s at which it slides home while no hand holds it.
    pub homing_speed: Option<f32>,
    /// The socket's place in world space, at the end of each of the last two ticks in which it moved.
    pub trail: [(u64, Vec3); 2],
    /// On the body's `tree_exiting`.
    pub watch: Callable,
}

/// A body that has left its socket, and is still to be set going.
pub(super) struct Removal {
    pub body: Gd<RigidBody3D>,
    pub velocity: Vec3,
    pub is_held: bool,
}

pub(super) struct Preview {
    pub socket: InstanceId,
    pub body: InstanceId,
    /// Below the socket. It may have been freed.
    pub node: Gd<Node3D>,
}

#[derive(Default)]
pub struct Sockets {
    pub(super) all: BTreeMap<InstanceId, Socket>,
    /// Each body, and a socket whose area it is in.
    pub(super) overlaps: BTreeSet<(InstanceId, InstanceId)>,
    /// Each socket that has a rail: where it is in the world, and the rail's length.
    pub(super) rails: BTreeMap<InstanceId, (Vec3, f32)>,
    /// Those with a `hovered` body.
    pub(super) hovering: Vec<InstanceId>,
    pub(super) removals: Vec<Removal>,
    pub(super) previews: Vec<Preview>,
    pub(super) material: Option<Gd<ShaderMaterial>>,
}

impl Sockets {
    pub fn is_empty(&self) -> bool {
        self.all.is_empty() && self.previews.is_empty()
    }

    pub(super) fn locate(&mut self, id: InstanceId) {
        match self
            .all
            .get(&id)
            .filter(|it| it.settings.guide_length > 0.0)
        {
            Some(socket) => {
                let place = pose_of(&socket.node).unwrap_or_default().translation;
                self.rails.insert(id, (place, socket.settings.guide_length));
            }
            None => drop(self.rails.remove(&id)),
        }
    }

    pub(super) fn around(&self, body: InstanceId) -> impl Iterator<Item = InstanceId> {
        let first = InstanceId::from_i64(1);
        let from_body = self.overlaps.range((body, first)..);
        from_body.map_while(move |(inside, socket)| (*inside == body).then_some(*socket))
    }
}
