//! Lets an actor pass through what it overlaps by no motion of its own.
//!
//! Such an overlap has no right way out, and pushing it apart would launch the body. It lasts until
//! it is shallow, and the contact rules then leave that depth alone.

use rapier3d::parry::bounding_volume::{Aabb, BoundingVolume};
use rapier3d::parry::query;
use tangible_hand::Pose;

use super::World;
use super::placement::DEEP;
use crate::{Actor, ActorId};

/// Meters. That is less than a finger's radius, so such an overlap still has a clear way out.
const SHALLOW: f32 = 0.006;

impl Actor {
    fn is_within_actor(&self, other: &Self, distance: f32) -> bool {
        self.colliders.iter().any(|ours| {
            other.colliders.iter().any(|theirs| {
                ours.reach.0.distance(theirs.reach.0) < ours.reach.1 + theirs.reach.1
                    && ours.with_shape(&self.bones[ours.capsule.bone].pose, |a, first| {
                        theirs.with_shape(&other.bones[theirs.capsule.bone].pose, |b, second| {
                            query::contact(a, first, b, second, distance.max(0.0))
                                .is_ok_and(|hit| hit.is_some_and(|hit| hit.dist < distance))
                        })
                    })
            })
        })
    }
}

impl World {
    pub(super) fn update_ignored_pairs(&mut self, sweeps: &[(ActorId, Aabb)], dt: f32) {
        for &(id, bounds) in sweeps {
            let Some(actor) = self.actors.get_mut(&id) else {
                continue;
            };
            let (mut ignored_bodies, mut ignored_actors) = (
                std::mem::take(&mut actor.ignored_bodies),
                std::mem::take(&mut actor.ignored_actors),
            );
            actor.parting = actor
                .parting
                .map(|(body, time)| (body, time - dt))
                .filter(|(_, time)| *time > 0.0);
            let parting = actor.parting.map(|(body, _)| body);
            let displaced = std::mem::take(&mut actor.displaced) || actor.harmless;
            let actor = &self.actors[&id];
            let (deep, clear) = (-DEEP * actor.scale, 0.001 * actor.scale);

            // A hand that only rests on the body must be able to take it again.
            let mut eased = Vec::new();
            ignored_bodies.retain(|id| {
                let is_inside =
                    |body| actor.is_within(&Pose::IDENTITY, body, -SHALLOW * actor.scale);
                let goes_on = parting == Some(*id) || self.proxies.get(id).is_some_and(is_inside);
                eased.extend((!goes_on).then_some(*id));
                goes_on
            });
            for (body, proxy) in &self.proxies {
                // So that an exception can end while the two overlap.
                if actor.exceptions.contains(body)
                    && !ignored_bodies.contains(body)
                    && actor.is_within(&Pose::IDENTITY, proxy, clear)
                {
                    ignored_bodies.push(*body);
                }
                // A fixed body takes no harm from pushing the actor out, if the way is short.
                let depth = if proxy.is_dynamic() {
                    deep / 3.0
                } else {
                    8.0 * deep
                };
                if (displaced || proxy.fresh)
                    && actor.held() != Some(*body)
                    && bounds.intersects(&proxy.bounds)
                    && !ignored_bodies.contains(body)
                    && !actor.has_contact_with(*body)
                    && actor.is_within(&Pose::IDENTITY, proxy, depth)
                {
                    ignored_bodies.push(*body);
                }
            }
            ignored_actors.retain(|other| {
                self.actors
                    .get(other)
                    .is_some_and(|other| other.active && actor.is_within_actor(other, clear))
            });
            if displaced {
                let others = sweeps
                    .iter()
                    .filter(|(other, around)| *other != id && bounds.intersects(around))
                    .map(|(other, _)| *other);
                let found: Vec<_> = others
                    .filter(|other| {
                        !ignored_actors.contains(other)
                            && actor.is_within_actor(&self.actors[other], deep)
                    })
                    .collect();
                ignored_actors.extend(found);
            }
            if let Some(actor) = self.actors.get_mut(&id) {
                (actor.ignored_bodies, actor.ignored_actors) = (ignored_bodies, ignored_actors);
                actor.eased = eased;
            }
        }
    }
}
