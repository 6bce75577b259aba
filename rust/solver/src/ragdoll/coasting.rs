//! Lets a posed ragdoll that has nothing to fear skip every second tick. Its skeleton shows its own
//! animation anyway, so only casts can tell.

use tangible_hand::Pose;

use super::Ragdoll;
use super::articulation::Rest;
use super::posing::blend;
use crate::{Actor, World};

/// One whose hips go further in a tick, in meters at life size, would be too hard to hit.
const LONGEST_STEP: f32 = 0.03;

impl Ragdoll {
    /// In place of aiming it. Returns false if it needs its ghost in this tick.
    pub fn coast(&mut self, world: &mut World, dt: f32) -> bool {
        let is_idle = self.is_on_ghost() && self.shoves.is_empty() && !self.is_coasting;
        let is_slow = |actor: &&mut Actor| {
            actor.bones[0].velocity.linear.length() * dt < LONGEST_STEP * actor.scale
        };
        let actor = world
            .actor_mut(self.actor)
            .filter(|it| is_idle && is_slow(it));
        let ragdoll = actor.and_then(|it| it.ragdoll.as_mut());
        let Some(ragdoll) = ragdoll.filter(|it| it.is_alone && it.is_clear) else {
            return false;
        };
        (self.is_coasting, ragdoll.is_coasting) = (true, true);
        true
    }

    pub fn is_coasting(&self) -> bool {
        self.is_coasting && self.rest == Some(Rest::Posed)
    }

    /// Makes up for a skipped tick, in which the ghost's bones were half way to where they are `now`.
    pub(super) fn end_coasting(&self, actor: &mut Actor, now: &[Pose]) -> Option<()> {
        std::mem::take(&mut actor.ragdoll.as_mut()?.is_coasting).then_some(())?;
        let frame = actor.space.pass_on()?;
        for (bone, (last, now)) in actor.bones.iter_mut().zip(self.targets.iter().zip(now)) {
            bone.target = frame * blend(last, now, 0.5);
            bone.pose = bone.target;
        }
        Some(())
    }
}

impl Actor {
    /// Whether it is a ragdoll that skipped the last tick.
    pub fn is_coasting(&self) -> bool {
        self.ragdoll.as_ref().is_some_and(|it| it.is_coasting)
    }

    /// For one that is disturbed in a tick that it meant to skip: its ghost has probably gone on.
    pub(super) fn guess_targets(&mut self, dt: f32) -> Option<()> {
        std::mem::take(&mut self.ragdoll.as_mut()?.is_coasting).then_some(())?;
        for bone in &mut self.bones {
            bone.last_target = bone.target;
            bone.target = bone.velocity.advance(&bone.target, bone.center(), dt);
        }
        self.space.pass_on();
        Some(())
    }
}
