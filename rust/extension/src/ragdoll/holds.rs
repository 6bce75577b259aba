//! Emits a ragdoll's `grabbed` and `released`.

use godot::prelude::*;
use tangible_solver::{ActorId, Other, World};

use super::GhostRagdoll;
use super::member::RagdollMember;
use crate::hand::PhysicsHandSkeleton;
use crate::simulation::{self, Member, Surroundings};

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

/// For a node that a hand has just taken or let go of, so that its signal comes with the hand's.
pub fn announce_holds(node: InstanceId) {
    let changes =
        simulation::with_member(node, |member: &mut RagdollMember, world, surroundings| {
            let actor = member.actor();
            member.holds.update(actor, world, surroundings)
        });
    emit(node, changes.unwrap_or_default());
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
