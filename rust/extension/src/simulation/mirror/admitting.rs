//! Mirrors a body between ticks, wherever it is, because a script has handed it to a hand.

use std::collections::btree_map::Entry;

use godot::prelude::*;
use tangible_solver::{BodyId, World};

use super::Mirror;
use super::body::{Body, id_of};
use super::conditions::Conditions;

impl Mirror {
    /// All that is jointed to it comes along. None if it is not in this world.
    pub fn admit(
        &mut self,
        world: &mut World,
        rid: Rid,
        node: InstanceId,
        dt: f32,
    ) -> Option<BodyId> {
        let conditions = Conditions {
            no_grab_group: &self.no_grab_group,
            space: self.search.space,
            is_jolt: self.search.is_jolt,
            paused: false,
            is_crowded: false,
            root_mass: None,
            rigs: &self.rigs,
            vehicle: self.vehicle.as_ref(),
            tick: self.ticks,
            dt,
        };
        let (mut found, mut next) = (vec![(rid, node)], 0);
        while let Some((rid, node)) = found.get(next).copied() {
            next += 1;
            if let Entry::Vacant(entry) = self.bodies.entry(id_of(rid)) {
                let mut body = Body::new(rid, Some(node));
                if body.observe(world, &conditions) {
                    entry.insert(body);
                }
            }
            for tie in self
                .bodies
                .get(&id_of(rid))
                .iter()
                .flat_map(|body| &body.ties)
            {
                if !found.contains(&(tie.rid, tie.node)) {
                    found.push((tie.rid, tie.node));
                }
            }
        }
        self.needed.extend(found);
        self.contains(rid).then_some(id_of(rid))
    }
}
