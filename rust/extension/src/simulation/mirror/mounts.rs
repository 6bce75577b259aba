//! Tells the solver of controls and of bodies in sockets, and them of what hands did.

use tangible_solver::World;

use super::Mirror;
use crate::mechanism::mounted;

impl Mirror {
    /// Call it before the bodies are observed.
    pub(super) fn drop_mounts(&self, world: &mut World) {
        world.retain_mounts(|id| self.node(id).is_some_and(mounted::is_mounted));
    }

    /// Call it after they are.
    pub(super) fn describe_mounts(&mut self, world: &mut World, dt: f32) {
        if !mounted::any() {
            return;
        }
        mounted::find_worn(&mut self.needed);
        for (id, body) in &self.bodies {
            let described =
                (body.node).and_then(|node| mounted::describe(node, &mut self.needed, dt));
            if let Some(described) = described {
                world.mount(*id, described, dt);
            }
        }
        world.place_mounted(dt);
    }

    /// Call it once their carriers have been moved.
    pub(super) fn hand_back_mounts(&self, world: &World) {
        let actors = world.actor_ids().filter_map(|id| world.actor(id));
        let held = actors.filter_map(|actor| actor.held());
        let loose = held.filter(|id| world.is_loose(*id));
        loose
            .filter_map(|id| self.node(id))
            .for_each(mounted::note_loose);
        for id in world.mounted() {
            let Some(node) = self.node(id) else { continue };
            if let Some(moved) = world.mount_result(id) {
                mounted::drive(node, moved);
            }
            if mounted::show(node) {
                crate::skin::note_moved_body(node);
            }
        }
    }
}
