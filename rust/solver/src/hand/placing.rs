//! Decides when a hand is put somewhere new, in place of travelling there.

use glam::Vec3;
use tangible_hand::Pose;

use super::{HandEvent, PhysicsHand};
use crate::World;

/// A hand that trails a jump by less than this has arrived, in meters.
const ARRIVED: f32 = 0.01;
/// Seconds for which it may chase a jump without striking anything loose.
const HARMLESS_TIME: f32 = 0.4;
/// Seconds between a stuck hand's searches for a free spot.
const SEARCH_INTERVAL: f32 = 0.1;

/// Why the hand must be put somewhere new before the next step.
#[derive(Clone, Copy, Debug)]
pub(super) enum Relocation {
    Appear,
    /// The play space jumped by this motion.
    Teleport(Pose),
    /// The ghost jumped within the play space.
    Follow,
    /// Asked for by a script.
    Snap,
}

impl PhysicsHand {
    /// `refuge` is a world point with room around it, such as the player's head. It is asked for
    /// only when the hand needs a free spot.
    pub fn prepare(&mut self, world: &mut World, refuge: impl Fn() -> Vec3, dt: f32) {
        self.jumped = self.place(world, &refuge) || self.recover(world, &refuge, dt);
        if let Some(actor) = world.actor_mut(self.actor) {
            let arrived = actor.lag() < ARRIVED * actor.scale;
            self.harmless_for = if arrived {
                0.0
            } else {
                (self.harmless_for - dt).max(0.0)
            };
            actor.displaced |= actor.harmless;
            actor.harmless = self.harmless_for > 0.0;
        }
        self.hold_on(world, dt);
    }

    fn place(&mut self, world: &mut World, refuge: &impl Fn() -> Vec3) -> bool {
        let (Some(relocation), Some(actor)) = (self.relocation.take(), world.actor(self.actor))
        else {
            return false;
        };
        let way = actor.way_to_last_target();
        match relocation {
            Relocation::Appear => world.spawn(self.actor, refuge()),
            Relocation::Teleport(motion) => {
                // A snap turn must not drop a climber, nor take a door out of the hand.
                let wrist = actor
                    .bones
                    .first()
                    .map_or(Vec3::ZERO, |wrist| wrist.pose.translation);
                let short =
                    (motion * wrist).distance(wrist) < self.settings.stuck_distance * actor.scale;
                if short && actor.held().is_some() && world.load_of(self.actor).is_empty() {
                    return false;
                }
                let free = world.free_spot(self.actor, &motion, refuge());
                world.relocate(self.actor, &free.unwrap_or(motion));
            }
            Relocation::Snap => {
                let free = world.free_spot(self.actor, &way, refuge());
                world.relocate_to_rest(self.actor, &free.unwrap_or(way));
            }
            Relocation::Follow => {
                // A short way is simply travelled, and a climber keeps hold.
                let held = actor.held().and_then(|held| world.proxies.get(&held));
                if actor.is_supporting_root()
                    || held.is_some_and(|held| !held.is_portable(actor.strength))
                {
                    return false;
                }
                if !world.is_open_way(self.actor, &way)
                    || actor.held().is_some_and(|held| world.holders(held) > 1)
                {
                    self.harmless_for = HARMLESS_TIME;
                    return false;
                }
                if actor.lag() < 0.03 * actor.scale && actor.body_contacts().next().is_some() {
                    return false;
                }
                world.relocate_to_rest(self.actor, &way);
            }
        }
        true
    }

    fn recover(&mut self, world: &mut World, refuge: &impl Fn() -> Vec3, dt: f32) -> bool {
        self.next_search -= dt;
        let Some(actor) = world.actor(self.actor).filter(|actor| actor.active) else {
            return false;
        };
        let limit = self.settings.stuck_distance * actor.scale;
        let way = actor.way_to_last_target();
        let wrist = actor.bones[0].pose.translation;
        let lag = (way * wrist).distance(wrist);
        if lag <= limit.max(ARRIVED) || self.next_search > 0.0 || !actor.bones[0].is_driven() {
            return false;
        }
        self.next_search = SEARCH_INTERVAL;
        let hold = world
            .actor_mut(self.actor)
            .and_then(|actor| actor.hold.take());
        let spot = world.free_spot(self.actor, &way, refuge());
        if let Some(actor) = world.actor_mut(self.actor) {
            actor.hold = hold;
        }
        // With the ghost deep inside a wall, the hand is best off where it is.
        let Some(spot) =
            spot.filter(|spot| (*spot * wrist).distance(way * wrist) < limit.min(lag) / 2.0)
        else {
            return false;
        };
        self.let_go(world, false);
        world.relocate_to_rest(self.actor, &spot);
        self.events.push(HandEvent::Recovered);
        true
    }
}
