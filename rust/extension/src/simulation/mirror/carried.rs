//! Keeps a held body from colliding with the player who holds it, who could otherwise stand on it.
//! That goes for all that is jointed to it too, such as the rest of a rope.

use std::collections::BTreeMap;

use godot::classes::PhysicsServer3D;
use godot::prelude::*;
use tangible_solver::{BodyId, World};

use super::body::{Body, id_of};
use super::visitor::Visitor;

#[derive(Default)]
pub struct Carried {
    exceptions: Vec<Exception>,
}

/// A collision exception that the user did not make. Dropping it removes it.
struct Exception {
    held: BodyId,
    root: BodyId,
    held_node: InstanceId,
}

impl Carried {
    pub fn involves(&self, body: BodyId) -> bool {
        self.exceptions
            .iter()
            .any(|exception| exception.held == body)
    }

    pub fn update(&mut self, world: &World, visitors: &[Visitor], bodies: &BTreeMap<BodyId, Body>) {
        let holds: Vec<_> = visitors
            .iter()
            .filter_map(|visitor| {
                let actor = world.actor(visitor.actor)?;
                let incoming = visitor.needs.incoming.map(|(rid, _)| id_of(rid));
                actor.held().or(incoming).zip(actor.root)
            })
            .flat_map(|(held, root)| world.assembly(held).into_iter().map(move |id| (id, root)))
            .filter(|(held, root)| held != root)
            .collect();
        // A body that is let go inside the player would be flung out.
        self.exceptions
            .retain(|e| holds.contains(&(e.held, e.root)) || world.overlap(e.held, e.root));
        for (held, root) in holds {
            let (Some(a), Some(b)) = (bodies.get(&held), bodies.get(&root)) else {
                continue;
            };
            let known = self
                .exceptions
                .iter()
                .any(|e| (e.held, e.root) == (held, root));
            if let Some(held_node) = a.node
                && !known
                && a.is_dynamic()
                && a.is_verifiable()
                && !a.read_exceptions().contains(&root)
            {
                PhysicsServer3D::singleton().body_add_collision_exception(a.rid, b.rid);
                self.exceptions.push(Exception {
                    held,
                    root,
                    held_node,
                });
            }
        }
    }
}

impl Drop for Exception {
    fn drop(&mut self) {
        if self.held_node.lookup_validity() {
            PhysicsServer3D::singleton()
                .body_remove_collision_exception(Rid::new(self.held.0), Rid::new(self.root.0));
        }
    }
}
