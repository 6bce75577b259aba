//! What the simulation and the skin ask and tell of mounted bodies, by their ids.

use godot::prelude::*;
use tangible_interaction::mechanism::Motion;

use super::state::with;
use crate::tree::{is_in_tree, is_running};

/// Puts a mounted body's node where its mount says. Returns whether it moved. It can run user code.
pub fn show(body: InstanceId) -> bool {
    let wanted = with(|all| {
        let mount = all
            .mounts
            .get_mut(&body)
            .filter(|it| is_in_tree(&it.body))?;
        Some((mount.wanted_transform()?, mount.body.clone()))
    });
    let Some(((transform, is_global), mut node)) = wanted else {
        return false;
    };
    if !is_global {
        node.set_transform(transform);
        return true;
    }
    node.set_global_transform(transform);
    // Godot may be sending transform notifications just now, and would leave this one until later.
    if is_in_tree(&node) {
        node.force_update_transform();
    }
    true
}

pub(super) fn show_moved() {
    for body in with(|all| std::mem::take(&mut all.moved)) {
        show(body);
    }
}

/// Whether any body is mounted.
pub fn any() -> bool {
    with(|all| !all.mounts.is_empty())
}

/// One that cannot process stays where it is, whatever pushes it.
pub fn is_mounted(body: InstanceId) -> bool {
    with(|all| all.mounts.get(&body).is_some_and(|it| is_running(&it.body)))
}

/// `needed` gets the body that carries it.
pub fn describe(
    body: InstanceId,
    needed: &mut Vec<(Rid, InstanceId)>,
    dt: f32,
) -> Option<tangible_solver::Mount> {
    with(|all| {
        let mount = all
            .mounts
            .get_mut(&body)
            .filter(|it| is_running(&it.body))?;
        let carrier = mount.presence.carrier.as_ref().filter(|it| is_in_tree(it));
        needed.extend(carrier.map(|it| (it.get_rid(), it.instance_id())));
        let is_on_control = carrier.is_some_and(|it| all.controls.contains_key(&it.instance_id()));
        mount.describe(is_on_control, dt)
    })
}

/// Adds the bodies that no search would find.
pub fn find_worn(needed: &mut Vec<(Rid, InstanceId)>) {
    with(|all| {
        let worn = all.worn.iter().filter_map(|id| all.mounts.get(id));
        let present = worn
            .map(|mount| &mount.body)
            .filter(|body| is_in_tree(body));
        needed.extend(present.map(|body| (body.get_rid(), body.instance_id())));
    });
}

/// Takes what a hand did to the body in this tick. `moved` is relative to where it was.
pub fn drive(body: InstanceId, moved: Motion) {
    with(|all| {
        let Some(mount) = all.mounts.get_mut(&body) else {
            return;
        };
        let position = mount.motion.position + moved.position;
        mount.motion = Motion {
            position: mount
                .travel
                .map_or(position, |travel| travel.clamp(position)),
            rate: moved.rate,
        };
        mount.is_driven = true;
        let holder = mount.socket().map_or(body, Gd::instance_id_unchecked);
        all.wake(holder);
    });
}

/// Says that a socket may take this held body.
pub fn note_loose(body: InstanceId) {
    with(|all| {
        if !all.sockets.is_empty() {
            all.loose.push(body);
        }
    });
}

/// The body that a node has, if that is a socket.
pub fn body_in(node: InstanceId) -> Option<Gd<Node3D>> {
    let body = Gd::try_from_instance_id(with(|all| all.body_in(node))?);
    body.ok().filter(is_in_tree)
}
