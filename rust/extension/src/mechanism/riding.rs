//! Finds what a mounted body rides on, and lets it pass through that until it is clear again.

use godot::classes::physics_server_3d::BodyMode;
use godot::classes::{PhysicsBody3D, PhysicsServer3D, PhysicsShapeQueryParameters3D, RigidBody3D};
use godot::prelude::*;

use super::mount::Mount;
use super::presence::{Exception, HANDOVER_TICKS, Parting};
use super::shapes::shapes_of;
use super::state::Mechanisms;
use crate::tree::is_in_tree;

/// Kilograms. A lighter carrier can be brought up to the player's body.
const PORTABLE: f32 = 100.0;
/// No tree is this deep. A socket that is moved below its own body would make it endless.
const MOST_ANCESTORS: usize = 256;
/// A body is clear of another once this share of its shapes is. One that only rests on it must be.
const CORE: f32 = 0.8;

/// Its layer on the server. The node keeps its own.
fn set_layer(body: &Gd<RigidBody3D>, is_hidden: bool) {
    let layer = body.get_collision_layer() * u32::from(!is_hidden);
    PhysicsServer3D::singleton().body_set_collision_layer(body.get_rid(), layer);
}

impl Mechanisms {
    /// The nodes that take this one along, nearest first. A body in a socket rides on that.
    pub(super) fn ancestors(&self, node: &Gd<Node3D>) -> impl Iterator<Item = Gd<Node3D>> {
        let above = |node: &Gd<Node3D>| match self
            .mounts
            .get(&node.instance_id())
            .and_then(Mount::socket)
        {
            Some(socket) => Some(socket.clone()).filter(is_in_tree),
            None => node.get_parent_node_3d(),
        };
        std::iter::successors(above(node), above).take(MOST_ANCESTORS)
    }

    /// Call it when a mounted body may have come to ride on something else.
    pub(super) fn review_presence(&mut self, id: InstanceId) -> Option<()> {
        let body = self
            .mounts
            .get(&id)
            .map(|it| it.body.clone())
            .filter(is_in_tree)?;
        let roots = &self.hands.roots;
        let (mut carriers, mut is_worn, mut is_portable) = (Vec::new(), false, false);
        for node in self.ancestors(&body.clone().upcast()) {
            let id = node.instance_id();
            is_worn |= roots
                .iter()
                .any(|(root, origin)| *root == id || *origin == Some(id));
            if let Ok(carrier) = node.try_cast::<PhysicsBody3D>() {
                let rigid = carrier.clone().try_cast::<RigidBody3D>();
                is_portable |= !self.controls.contains_key(&id)
                    && rigid.is_ok_and(|it| it.get_mass() < PORTABLE);
                carriers.push(carrier);
            }
        }
        let presence = &mut self.mounts.get_mut(&id)?.presence;
        presence.carrier = carriers.first().cloned();
        let is_root = |body: &Gd<PhysicsBody3D>| roots.iter().any(|it| it.0 == body.instance_id());
        if is_worn || is_portable || presence.has_roamed {
            let players = roots
                .iter()
                .filter_map(|it| Gd::try_from_instance_id(it.0).ok());
            carriers.extend(players);
        }
        let is_for = |exception: &Exception, other: &Gd<PhysicsBody3D>| {
            exception.other == other.get_rid() && exception.is_with_root == is_root(other)
        };
        let exceptions = &mut presence.exceptions;
        exceptions.retain(|exception| carriers.iter().any(|other| is_for(exception, other)));
        for other in carriers.iter().filter(|other| other.instance_id() != id) {
            if !exceptions.iter().any(|exception| is_for(exception, other)) {
                exceptions.push(Exception::new(&body, other, is_root(other)));
            }
        }
        if std::mem::replace(&mut presence.is_worn, is_worn) || is_worn {
            set_layer(&body, is_worn);
        }
        match is_worn {
            true => self.worn.insert(id),
            false => self.worn.remove(&id),
        };
        Some(())
    }

    /// Gives the body back to Godot.
    pub(super) fn unmount(&mut self, id: InstanceId) -> Option<Gd<RigidBody3D>> {
        self.worn.remove(&id);
        let mount = self
            .mounts
            .remove(&id)
            .filter(|it| it.body.is_instance_valid())?;
        let (socket, body) = (mount.socket().map(Gd::instance_id_unchecked), mount.body);
        if mount.presence.is_worn {
            set_layer(&body, false);
        }
        if let Some(socket) = socket {
            let mode = match body.is_lock_rotation_enabled() {
                true => BodyMode::RIGID_LINEAR,
                false => BodyMode::RIGID,
            };
            PhysicsServer3D::singleton().body_set_mode(body.get_rid(), mode);
            self.partings.push(Parting {
                body: body.clone(),
                socket,
                ticks: 0,
                exceptions: mount.presence.exceptions,
            });
        }
        Some(body)
    }

    pub(super) fn end_partings(&mut self) {
        self.partings.retain_mut(|parting| {
            if !is_in_tree(&parting.body) {
                return false;
            }
            parting.ticks += 1;
            let is_new = parting.ticks <= HANDOVER_TICKS;
            if !parting.exceptions.is_empty() {
                let inside = bodies_around(&parting.body);
                (parting.exceptions)
                    .retain(|it| (is_new && it.is_with_root) || inside.contains(&it.other));
            }
            is_new || !parting.exceptions.is_empty()
        });
    }
}

/// Those that reach into the core of one of its shapes.
fn bodies_around(body: &Gd<RigidBody3D>) -> Vec<Rid> {
    let Some(mut space) = body
        .get_world_3d()
        .and_then(|it| it.get_direct_space_state())
    else {
        return Vec::new();
    };
    let mut query = PhysicsShapeQueryParameters3D::new_gd();
    query.set_exclude(&array![body.get_rid()]);
    let mut found = Vec::new();
    for (shape, transform) in shapes_of(&body.clone().upcast()) {
        query.set_shape_rid(shape.get_rid());
        let place = body.get_global_transform() * transform;
        query.set_transform(place.scaled_local(Vector3::splat(CORE)));
        let hits = space.intersect_shape_ex(&query).max_results(64).done();
        found.extend(
            hits.iter_shared()
                .filter_map(|hit| hit.get_or_nil("rid").try_to::<Rid>().ok()),
        );
    }
    found
}
