//! Bodies that move with the player. Nobody can lift themselves by their own belt.
//!
//! The caller knows those that are part of the rig. One that a script keeps at the player shows
//! only in that it runs away with them.

use glam::Vec3;

use super::{BodyId, ProxyBody, World};
use crate::{Actor, ActorId, Twist};

/// Ticks in a row for which a body must take up the player's motion.
const EVIDENCE: u8 = 3;
/// Seconds for which it then counts as worn, after it was last touched.
const MEMORY: f32 = 1.0;
/// m/s². A body that copies the player's velocity must change its own by this much to show it.
const LEAST_ACCELERATION: f32 = 0.2;
/// The share of that change, and of the hand's speed, within which it must match the player.
const MATCH: f32 = 0.05;
/// m/s². One that trails the player smoothly matches nothing, but speeds up as few lifts do. That
/// is too weak a sign to drop a player who has taken hold.
const RUNAWAY_ACCELERATION: f32 = 2.5;

#[derive(Default)]
pub(crate) struct Wear {
    is_in_rig: bool,
    /// Seconds for which it still counts as following the player.
    follows: f32,
    evidence: u8,
    /// In the last tick, if it carried the player then: its velocity, and where the player's body
    /// began the step, in world space.
    last: Option<(Vec3, Vec3)>,
}

impl ProxyBody {
    pub(super) fn is_worn(&self) -> bool {
        self.wear.is_in_rig || self.wear.follows > 0.0
    }
}

impl Actor {
    /// m/s, of the first bone's target.
    fn speed_in_play_space(&self, dt: f32) -> f32 {
        self.bones.first().map_or(0.0, |first| {
            (self.space.motion * first.last_target.translation).distance(first.target.translation)
                / dt
        })
    }
}

impl World {
    /// Says whether a body is part of a player's rig. Call it in each tick, after observing the body.
    pub fn set_worn(&mut self, id: BodyId, is_in_rig: bool) {
        let Some(body) = self.proxies.get_mut(&id) else {
            return;
        };
        body.wear.is_in_rig = is_in_rig;
        // A snap turn takes it too short a way to look like a jump, and would sweep it through a hand.
        if body.is_worn() && self.actors.values().any(|actor| actor.space.jumped) {
            body.remove(&mut self.rapier);
            (body.pose, body.velocity) = (body.state.pose, Twist::default());
            body.measure(0.0);
        }
    }

    /// Call it after a step, with the body by which each actor carried its root.
    pub(super) fn find_followers(&mut self, supports: &[(ActorId, BodyId)], dt: f32) {
        let mut carrying = Vec::new();
        for (actor, id) in supports {
            let actor = &self.actors[actor];
            let root = actor.root.and_then(|root| self.proxies.get(&root));
            let Some(root) = root.map(|root| root.pose.translation + self.origin) else {
                continue;
            };
            let body = self.proxies.get_mut(id);
            let Some(body) = body.filter(|body| !body.is_dynamic() && !carrying.contains(id))
            else {
                continue;
            };
            carrying.push(*id);
            let velocity = body.velocity.linear;
            let Some((last_velocity, last_root)) = body.wear.last.replace((velocity, root)) else {
                continue;
            };
            // Its script may run before the player's, or after it.
            let players = [
                (root - last_root) / dt,
                actor.space.velocity_at(body.pose.translation).linear,
            ];
            let push = -actor.force.normalize_or_zero();
            let gain = (velocity - last_velocity).dot(push);
            // A lift can match the player too, but then a hand that moves takes the player along it.
            let reach = actor.speed_in_play_space(dt);
            let copies = |player: &Vec3| player.distance(velocity) < MATCH * gain.min(reach);
            let trails = actor.hold.is_none() && (players[0] - velocity).dot(push) > 0.0;
            let follows = (gain > LEAST_ACCELERATION * dt && players.iter().any(copies))
                || (gain > RUNAWAY_ACCELERATION * dt && trails);
            body.wear.evidence = if follows { body.wear.evidence + 1 } else { 0 };
            if body.wear.evidence >= EVIDENCE {
                body.wear.follows = MEMORY;
            }
        }
        for (id, body) in &mut self.proxies {
            if !carrying.contains(id) {
                (body.wear.last, body.wear.evidence) = (None, 0);
            }
            if body.wear.follows > 0.0 {
                let is_near = body.is_needed;
                body.wear.follows = if is_near {
                    MEMORY
                } else {
                    body.wear.follows - dt
                };
            }
        }
    }
}
