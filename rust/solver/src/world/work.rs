//! Counts what a step's cost depends on.

use rapier3d::prelude::ColliderHandle;

use super::World;

#[derive(Clone, Copy, Debug, Default)]
pub struct Work {
    /// The caller's bodies that Rapier moved.
    pub bodies: usize,
    /// The pairs of surfaces that it kept apart.
    pub contacts: usize,
    /// Each bone that it had, and each such pair, times the substeps of its island.
    pub bone_substeps: usize,
    pub contact_substeps: usize,
}

impl World {
    /// Adds that of the last step.
    pub fn add_work(&self, to: &mut Work) {
        let mut actors = self.actors.values().filter(|a| a.is_inserted()).peekable();
        if actors.peek().is_none() {
            return;
        }
        for actor in actors {
            let solved = actor.bones.iter().filter(|bone| bone.handles.is_some());
            to.bone_substeps += solved.count() * actor.substeps;
        }
        let in_play = self.proxies.values().filter(|body| body.handle.is_some());
        to.bodies += (in_play.filter(|body| body.is_dynamic() && !body.is_obstacle())).count();
        let extra = |collider: ColliderHandle| {
            let body = self.rapier.colliders.get(collider)?.parent()?;
            Some(self.rapier.bodies.get(body)?.additional_solver_iterations())
        };
        for pair in self.rapier.narrow_phase.contact_pairs() {
            let manifolds = pair.solver_manifolds().iter();
            let count = (manifolds.filter(|one| !one.data.solver_contacts.is_empty())).count();
            if count > 0 {
                let extra = extra(pair.collider1).max(extra(pair.collider2));
                let least = self.rapier.integration_parameters.num_solver_iterations;
                to.contacts += count;
                to.contact_substeps += count * (least + extra.unwrap_or(0));
            }
        }
    }
}
