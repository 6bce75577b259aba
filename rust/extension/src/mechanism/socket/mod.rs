//! Decides which socket takes which body, and when it gives that up.

pub mod drawing;
mod holding;
mod node;
pub mod preview;
mod state;

use godot::classes::RigidBody3D;
use godot::prelude::*;
use tangible_interaction::mechanism::Guide;

pub use holding::free_removed_bodies;
pub use node::HandSocket3D;
use state::Socket;
pub use state::{Settings, Sockets};

use super::mount::pose_of;
use super::presence::HANDOVER_TICKS;
use super::state::{Argument, Mechanisms};
use crate::tree::{is_in_tree, is_running};

impl Mechanisms {
    /// Whether the body is of a kind that the socket takes.
    fn accepts(&self, id: InstanceId, body: &Gd<RigidBody3D>) -> bool {
        let Some(socket) = self.sockets.all.get(&id) else {
            return false;
        };
        socket.settings.enabled
            && is_in_tree(body)
            && !body.is_queued_for_deletion()
            && socket.settings.admits(body)
            && self.can_hold(socket, body)
    }

    /// A control has a place of its own, and nothing can ride on itself.
    fn can_hold(&self, socket: &Socket, body: &Gd<RigidBody3D>) -> bool {
        let id = body.instance_id();
        !self.controls.contains_key(&id)
            && socket.node.get_world_3d() == body.get_world_3d()
            && (self.ancestors(&socket.node.clone().upcast())).all(|node| node.instance_id() != id)
    }

    /// Whether the socket would take the body if that were let go now.
    fn would_take(&self, id: InstanceId, body: &Gd<RigidBody3D>) -> bool {
        let Some(socket) = self.sockets.all.get(&id).filter(|it| is_running(&it.node)) else {
            return false;
        };
        let guide = Guide {
            length: socket.settings.guide_length,
            scale: 1.0,
        };
        let fits = || {
            let poses = pose_of(&socket.node).zip(pose_of(body));
            poses.is_some_and(|(socket, body)| guide.fits(&socket.inv_mul(&body)))
        };
        socket.content.is_none()
            && socket.barred != Some(body.instance_id())
            && self.accepts(id, body)
            && (guide.length == 0.0 || fits())
    }

    /// The nearest of the sockets that a body is inside and that would take it.
    fn socket_for(&self, body: &Gd<RigidBody3D>) -> Option<InstanceId> {
        let id = body.instance_id();
        // Its area takes a few ticks to notice a body that was on no layer.
        let left = (self.partings.iter())
            .filter(|it| it.body.instance_id_unchecked() == id && it.ticks < HANDOVER_TICKS)
            .map(|parting| parting.socket)
            .filter(|socket| !self.sockets.rails.contains_key(socket));
        let distance = |socket: &InstanceId| {
            let node = &self.sockets.all[socket].node;
            let is_hovered = self.sockets.all[socket].hovered == Some(id);
            // Tremor must not send the preview back and forth between two sockets.
            let favor = if is_hovered { 0.8 } else { 1.0 };
            favor
                * node
                    .get_global_position()
                    .distance_to(body.get_global_position())
        };
        (self.sockets.around(id).chain(left))
            .filter(|socket| self.would_take(*socket, body))
            .min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }

    /// The socket whose rail a hand has brought the body to.
    fn rail_for(&self, body: &Gd<RigidBody3D>) -> Option<InstanceId> {
        let scale = self.hands.holding(body.instance_id()).next()?.world_scale;
        let pose = pose_of(body)?;
        let caught = self
            .sockets
            .rails
            .iter()
            .filter_map(|(id, (place, length))| {
                let guide = Guide {
                    length: *length,
                    scale,
                };
                if place.distance_squared(pose.translation) > guide.reach().powi(2) {
                    return None;
                }
                let local = pose_of(&self.sockets.all.get(id)?.node)?.inv_mul(&pose);
                (guide.catches(&local) && self.would_take(*id, body))
                    .then(|| (*id, local.translation.truncate().length()))
            });
        caught.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(id, _)| id)
    }

    /// Lets the sockets see what hands hold, and what they have let go.
    pub(super) fn offer_held_bodies(&mut self) {
        if self.sockets.all.is_empty() {
            return;
        }
        let rigid = |id| {
            Gd::<RigidBody3D>::try_from_instance_id(id)
                .ok()
                .filter(is_in_tree)
        };
        let mut hovers: Vec<(InstanceId, InstanceId)> = Vec::new();
        for id in self.hands.held().collect::<Vec<_>>() {
            let is_loose =
                self.draw(id) || self.loose.contains(&id) || self.hands.carried.contains(&id);
            let holder = self.mounts.get(&id).and_then(|mount| mount.socket());
            let socket = match (holder.map(Gd::instance_id_unchecked), rigid(id)) {
                (Some(socket), _) => Some(socket).filter(|it| self.body_in(*it).is_none()),
                (None, Some(body)) if is_loose => {
                    let rail = self.rail_for(&body);
                    rail.inspect(|socket| self.take(*socket, &body, false))
                        .or_else(|| self.socket_for(&body))
                }
                _ => None,
            };
            let is_free = |it: &InstanceId| hovers.iter().all(|(other, _)| other != it);
            hovers.extend(socket.filter(is_free).map(|socket| (socket, id)));
        }

        for id in std::mem::take(&mut self.sockets.hovering) {
            let Some(body) = self.sockets.all.get(&id).and_then(|socket| socket.hovered) else {
                continue;
            };
            if hovers.contains(&(id, body)) {
                continue;
            }
            self.end_hover(id);
            if !self.hands.is_held(body)
                && !self.mounts.contains_key(&body)
                && let Some(body) = rigid(body).filter(|body| self.would_take(id, body))
            {
                self.take(id, &body, true);
            }
        }
        for (id, body) in hovers {
            if let Some(socket) = self.sockets.all.get_mut(&id) {
                self.sockets.hovering.push(id);
                if socket.hovered.replace(body).is_none() {
                    self.notify(id, "hover_started", Argument::Body(body));
                }
            }
        }
    }

    fn end_hover(&mut self, id: InstanceId) {
        if let Some(body) = self
            .sockets
            .all
            .get_mut(&id)
            .and_then(|it| it.hovered.take())
        {
            self.notify(id, "hover_ended", Argument::Body(body));
        }
    }
}
