//! Gives a ragdoll its targets, from as much of its ghost as it needs.

use std::rc::Rc;

use tangible_hand::Pose;

use super::articulation::{Rest, goal};
use super::envelope::Ball;
use super::placement::Reset;
use super::rising::Rise;
use super::{GhostPose, Layout, Ragdoll, figure, layout};
use crate::World;

/// What a ragdoll must be shown of its ghost.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GhostNeed {
    /// It is limp: [`Ragdoll::aim_limp`].
    Nothing,
    /// It touches only the ground, so fingers and other details matter little:
    /// [`Ragdoll::aim_main_bones`].
    MainBones,
    All,
}

impl Ragdoll {
    /// Returns false if the ghost gave a body no sound pose. That body keeps its last target.
    pub fn aim(
        &mut self,
        world: &mut World,
        layout: &Rc<Layout>,
        ghost: &GhostPose,
        dt: f32,
    ) -> bool {
        if !self
            .built
            .as_ref()
            .is_some_and(|(built, _)| Rc::ptr_eq(built, layout))
        {
            self.build(world, layout);
        }
        if std::mem::replace(&mut self.last_settings, self.settings) != self.settings {
            self.wake();
        }
        let is_sound = self.see(ghost);
        if !self.is_out_cold() {
            self.follow(world, layout, dt);
            if let Some(actor) = world
                .actor_mut(self.actor)
                .filter(|_| self.frozen.is_none())
            {
                let capsules = layout.capsules(&self.wanted);
                actor.reshape(&capsules);
                if let Some(ragdoll) = &mut actor.ragdoll {
                    ragdoll.balls = Ball::all(layout.bodies.len(), &capsules);
                }
            }
        }
        is_sound
    }

    /// How much of its ghost it needs in this tick.
    pub fn need(&self) -> GhostNeed {
        match self.rest {
            _ if self.relocation.is_some() || self.settings != self.last_settings => GhostNeed::All,
            _ if self.frozen.is_some() => GhostNeed::Nothing,
            Some(Rest::Posed) => GhostNeed::MainBones,
            _ => GhostNeed::All,
        }
    }

    /// As [`Self::aim`], with a `ghost` of the layout's main bones alone.
    pub fn aim_main_bones(&mut self, world: &mut World, ghost: &GhostPose, dt: f32) -> bool {
        let Some(layout) = self.built.as_ref().map(|(layout, _)| layout.clone()) else {
            return true;
        };
        let is_sound = self.see_bones(layout.main_bones(), ghost);
        self.follow(world, &layout, dt);
        if let Some(actor) = world.actor_mut(self.actor)
            && let Some(ragdoll) = &mut actor.ragdoll
        {
            for (index, capsule) in layout.bending_capsules(&self.wanted) {
                actor.colliders[index].capsule = capsule;
                ragdoll.balls[capsule.bone].hold(&capsule);
            }
        }
        is_sound
    }

    /// As [`Self::aim`], for one that needs nothing of its ghost.
    pub fn aim_limp(&mut self, world: &mut World) {
        if let Some(actor) = world.actor_mut(self.actor).filter(|_| !self.is_out_cold()) {
            actor.aim_at_itself();
        }
    }

    /// Brings up to date what [`Self::aim_main_bones`] left out. The ghost may have moved on since, so
    /// each detail is taken relative to its body.
    pub fn see_details(&mut self, ghost: &GhostPose) -> Option<()> {
        let (layout, _) = self.built.as_ref()?;
        for (bone, (owner, pose)) in layout.owners.iter().zip(&ghost.bones).enumerate() {
            let body = owner.map(|body| layout.bodies[body].bone);
            let carried = match body {
                Some(body) if body == bone => None,
                Some(body) => {
                    figure::rigid(&ghost.bones[body]).map(|now| self.wanted[body] * now.inverse())
                }
                None => Some(Pose::IDENTITY),
            };
            if let Some((carried, pose)) = carried.zip(figure::rigid(pose)) {
                self.wanted[bone] = carried * pose;
            }
        }
        Some(())
    }

    /// Notes the ghost's pose, without following it. Returns whether each body has a sound one.
    pub fn see(&mut self, ghost: &GhostPose) -> bool {
        self.see_bones(0..self.wanted.len(), ghost)
    }

    /// `ghost` has a pose for each of `bones`, in their order.
    fn see_bones(&mut self, bones: impl Iterator<Item = usize>, ghost: &GhostPose) -> bool {
        let is_body = |bone| {
            self.built
                .iter()
                .any(|(it, _)| it.simulated_bones().any(|body| body == bone))
        };
        let mut is_sound = true;
        for (bone, pose) in bones.zip(&ghost.bones) {
            match figure::rigid(pose) {
                Some(pose) => self.wanted[bone] = pose,
                None => is_sound &= !is_body(bone),
            }
        }
        self.frame = ghost.frame;
        is_sound
    }

    /// Gives the actor this tick's targets.
    fn follow(&mut self, world: &mut World, layout: &Layout, dt: f32) -> Option<()> {
        let actor = world.actor_mut(self.actor)?;
        let is_placed = actor.active && self.relocation.is_none();
        let is_slack = |body: &layout::Body| self.settings.strength * body.strength == 0.0;
        if !(is_placed && layout.bodies.iter().all(is_slack)) {
            self.frozen = None;
        } else if self.frozen.is_none() {
            self.frozen = Some(self.wanted.clone());
        }
        world.set_mittens(self.actor, layout, self.frozen.as_deref());
        let actor = world.actor_mut(self.actor)?;
        let posture = self.frozen.as_ref().unwrap_or(&self.wanted);
        let mut now: Vec<Pose> = layout.simulated_bones().map(|bone| posture[bone]).collect();
        self.end_coasting(actor, &now);
        self.is_coasting = false;

        let (is_limp, up) = (self.is_limp(), self.frame.rotation.inverse() * self.up());
        if std::mem::replace(&mut self.was_limp, is_limp) && !is_limp && is_placed {
            let lying = (0..now.len()).map(|body| self.frame.inv_mul(&actor.pose(body)));
            self.targets = lying.collect();
            self.rise = Rise::new(layout, &self.targets, &now, up, actor.scale);
            self.relocation = self.rise.is_none().then_some(Reset::Appear);
            // The node may have moved meanwhile, and that is no teleport.
            actor.rest();
            self.interrupted = true;
        }
        if let Some(rise) = self.rise.take_if(|rise| is_limp || rise.is_over()) {
            actor.displaced |= rise.is_caught && !is_limp;
        }
        if let Some(rise) = &mut self.rise {
            now = rise.advance(layout, &now, up, dt);
        }
        let is_caught = self.rise.as_ref().is_some_and(|rise| rise.is_caught);
        actor.mask = if is_caught {
            0
        } else {
            self.settings.collision_mask
        };

        // Most of a crowd is posed, and needs no goals for its joints until that ends.
        let mut count = now.len();
        if self.rest == Some(Rest::Posed) {
            let frame = self.frame.append_translation(-actor.origin);
            for (bone, pose) in actor.bones.iter_mut().zip(&now).skip(1) {
                (bone.last_target, bone.target) = (bone.target, frame * *pose);
            }
            count = 1;
        }
        let goals = layout
            .bodies
            .iter()
            .zip(layout.on_parents(&now))
            .take(count);
        let goals: Vec<_> = goals.map(|(body, local)| goal(body.bind, local)).collect();
        let last_first = self.targets.first().copied().unwrap_or(now[0]);
        let jumped = self.steer(world, &goals, last_first, dt);
        let actor = world.actor_mut(self.actor)?;
        let (_, muscles) = self.built.as_mut()?;
        if self.frozen.is_some() {
            actor.aim_at_itself();
        }
        match self.rest.is_some() || self.frozen.is_some() {
            true => muscles.idle(),
            false => {
                muscles.anticipate(layout, if jumped { &now } else { &self.targets }, &now, dt)
            }
        }
        self.targets = now;
        Some(())
    }
}
