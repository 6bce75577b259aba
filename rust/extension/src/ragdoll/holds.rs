//! Emits a ragdoll's `grabbed` and `released`.

use godot::prelude::*;
use tangible_solver::{ActorId, Other, World};

use super::GhostRagdoll;
use crate::hand::PhysicsHandSkeleton;
use crate::simulation::Surroundings;

/// A hand, with the skeleton's bone if it took that, and without if it let go.
pub type Change = (InstanceId, Option<usize>);

/// The hands that the signals have told of, each with its bone.
#[derive(Default)]
pub struct Holds(Vec<(InstanceId, usize)>);

impl Holds {
    pub fn update(
        &mut self,
        ragdoll: ActorId,
        world: &World,
        surroundings: &Surroundings,
    ) -> Vec<Change> {
        let now = world.holders_of(ragdoll).filter_map(|(hand, _)| {
            Some((
                surroundings.node(Other::Bone(hand, 0))?,
                world.held_bone(hand)?,
            ))
        });
        let before = std::mem::replace(&mut self.0, now.collect());
        let ended = before.iter().filter(|hold| !self.0.contains(hold));
        let begun = self.0.iter().filter(|hold| !before.contains(hold));
        (ended.map(|(hand, _)| (*hand, None)))
            .chain(begun.map(|(hand, bone)| (*hand, Some(*bone))))
            .collect()
    }
}

/// Each handler may free the ragdoll, or a hand.
pub fn emit(ragdoll: InstanceId, changes: Vec<Change>) {
    for (hand, bone) in changes {
        let Ok(ragdoll) = Gd::<GhostRagdoll>::try_from_instance_id(ragdoll) else {
            return;
        };
        match (
            Gd::<PhysicsHandSkeleton>::try_from_instance_id(hand).ok(),
            bone,
        ) {
            (Some(hand), Some(bone)) => ragdoll.signals().grabbed().emit(&hand, bone as i64),
            (None, Some(_)) => {}
            (hand, None) => ragdoll.signals().released().emit(hand.as_ref()),
        }
    }
}
