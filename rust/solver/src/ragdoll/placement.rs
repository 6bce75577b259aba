//! Puts a ragdoll in a new place: when it appears, is teleported or is stuck.

use glam::Vec3;
use tangible_hand::Pose;

use super::Ragdoll;
use super::calm::Calm;
use super::tree::least;
use crate::{BoneGoal, World};

/// A step of the ghost's first bone that is longer than this is a cut, in meters at life size.
const CUT: f32 = 0.5;
/// The first body's target stays within this many meters at life size, because the world looks for
/// obstacles only near an actor that is near its target.
const LEASH: f32 = 1.5;
/// Seconds that a ragdoll has to come back by itself.
const PATIENCE: f32 = 1.5;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Reset {
    Appear,
    /// The play space jumped by this motion.
    Teleport(Pose),
    /// Only if there is room at the ghost.
    Recover,
}

impl Ragdoll {
    /// Aims the actor. The first goal is in `frame`, and was `last_first` a tick ago. Returns whether
    /// the ghost's step was no motion.
    pub(super) fn steer(
        &mut self,
        world: &mut World,
        goals: &[BoneGoal],
        last_first: Pose,
        dt: f32,
    ) -> bool {
        let is_limp = self.is_limp();
        let Some(actor) = world.actor_mut(self.actor) else {
            return false;
        };
        let mut first = goals[0].local;
        let is_cut = first.translation.distance(last_first.translation) > CUT * actor.scale;
        if !actor.active || (is_cut && !is_limp) {
            self.relocation = Some(Reset::Appear);
        }
        // A body on the floor does not go along with its node.
        if is_limp && self.relocation.is_none() {
            first = self.play_space.inv_mul(&self.frame) * first;
        } else {
            self.play_space = self.frame;
        }
        let jump = actor.aim(&self.play_space, &first, goals, dt);
        self.relocation = self.relocation.or(jump.map(Reset::Teleport));

        let way = actor.bones[0].target.translation - actor.bones[0].pose.translation;
        let excess = way - way.clamp_length_max(LEASH * actor.scale);
        match self.relocation {
            None => actor
                .bones
                .iter_mut()
                .for_each(|bone| bone.target.translation -= excess),
            // The way back may be longer than the leash, and obstacles there are not known in time.
            Some(Reset::Recover) if excess != Vec3::ZERO => self.stuck_for = f32::INFINITY,
            Some(_) => {}
        }
        let jumped =
            std::mem::take(&mut self.interrupted) || self.relocation == Some(Reset::Appear);
        if jumped {
            actor.forget_target_motion();
        }
        jumped
    }

    /// Returns whether it recovered.
    pub(super) fn place(&mut self, world: &mut World) -> bool {
        let Some(reset) = self
            .relocation
            .take_if(|_| world.actor(self.actor).is_some_and(|actor| actor.aimed))
        else {
            return false;
        };
        let placed = match reset {
            Reset::Teleport(motion) => {
                world.relocate(self.actor, &motion);
                self.wake();
                true
            }
            Reset::Appear => self.go_to_ghost(world, true),
            Reset::Recover => self.go_to_ghost(world, self.stuck_for.is_infinite()),
        };
        self.stuck_for = 0.0;
        if placed {
            self.shown.clear();
            world.release_holders_of(self.actor);
        }
        if placed && !matches!(reset, Reset::Teleport(_)) {
            (self.calm, self.rise) = (Calm::on_target(), None);
            self.loosen(world);
        }
        placed && reset == Reset::Recover
    }

    /// To the nearest free spot. Unless it `must`, it goes only if that is on the ghost.
    fn go_to_ghost(&self, world: &mut World, must: bool) -> bool {
        let Some(actor) = world.actor_mut(self.actor) else {
            return false;
        };
        let (before, scale) = (actor.bones.clone(), actor.scale);
        actor.snap();
        let at = actor.pose(0).translation;
        // Each way rises a little, since the feet are often just in the floor.
        let ways = [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z].map(|way| way + 0.3 * Vec3::Y);
        let spots = ways
            .into_iter()
            .filter_map(|way| world.free_spot(self.actor, &Pose::IDENTITY, at + way));
        let spot = least(spots, |spot| spot.translation.length());
        let goes = must || spot.is_some_and(|spot| spot.translation.length() < 0.1 * scale);
        match world.actor_mut(self.actor) {
            Some(actor) if goes => {
                actor.active = true;
                world.relocate(self.actor, &spot.unwrap_or(Pose::IDENTITY));
            }
            Some(actor) => actor.bones = before,
            None => {}
        }
        goes
    }

    pub(super) fn watch_for_stuck(&mut self, scale: f32, dt: f32) {
        let Some(layout) = self.layout() else { return };
        let limit = self.settings.stuck_distance.max(0.01) * scale;
        // A limb that was made weak is meant to hang.
        let is_stuck = layout.bodies.iter().zip(&self.shown).any(|(body, shown)| {
            (body.parent.is_none() || body.strength >= 1.0)
                && shown.offset.translation.length() > limit
        });
        self.stuck_for = if is_stuck && !self.is_limp() && !self.is_held && self.rise.is_none() {
            self.stuck_for + dt
        } else {
            0.0
        };
        if self.stuck_for > PATIENCE {
            self.relocation = self.relocation.or(Some(Reset::Recover));
        }
    }
}
