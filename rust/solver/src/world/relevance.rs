//! Chooses what Rapier gets to see: only actors that are near something, and what they can affect.

use glam::Vec3;
use rapier3d::parry::bounding_volume::{Aabb, BoundingVolume};

use super::linkage::ties;
use super::{ActorId, BodyId, ProxyBody, World};
use crate::Actor;

/// Seconds for which a body stays in Rapier after it was last needed. Adding one is not free.
const LINGER: f32 = 0.05;
/// How far around an actor the caller should look for bodies, in meters. A body that covers more
/// in a tick is found too late.
const LOOKOUT: f32 = 0.2;
/// How far a joint's jump can take a bone, in meters.
const FINGER_REACH: f32 = 0.08;
/// A limb is solved while a body is this many meters beyond its reach.
const LIMB_MARGIN: f32 = 0.008;

impl World {
    /// A point of the actor, and the box in which bodies can matter to it, in world space. Call it
    /// after aiming.
    pub fn region(&self, id: ActorId, dt: f32) -> Option<(Vec3, Aabb)> {
        let actor = self.actors.get(&id).filter(|actor| actor.aimed)?;
        let first = actor.bones.first()?;
        let mut region = Aabb::from_points(actor.bones.iter().map(|bone| bone.target.translation));
        let mut at = first.target;
        // After a long jump, what lies around the old place matters no more.
        if actor.active && actor.lag() < 2.0 * actor.scale {
            at = first.pose;
            region.merge(&region.translated(first.pose.translation - first.target.translation));
            let root = actor.root.filter(|_| actor.is_supporting_root());
            let moved = actor
                .contacts
                .iter()
                .filter_map(|contact| contact.body())
                .chain(actor.held())
                .chain(root);
            for proxy in moved
                .filter_map(|id| self.proxies.get(&id))
                .filter(|body| body.is_dynamic())
            {
                region.merge(&proxy.bounds);
            }
        }
        let margin = LOOKOUT * actor.scale + first.velocity.linear.length() * dt;
        Some((
            at * first.center() + self.origin,
            region.loosened(margin).translated(self.origin),
        ))
    }

    /// Adds bodies to Rapier and removes them. Returns the furthest that one moves, in meters.
    pub(super) fn choose_bodies(&mut self, dt: f32) -> f32 {
        self.sweeps.clear();
        let active = self
            .actors
            .iter_mut()
            .filter(|(_, actor)| actor.active && !actor.bones.is_empty());
        for (id, actor) in active {
            actor.update_quasi_static(actor.footing_friction(&self.proxies, dt), dt);
            self.sweeps.push((*id, actor.sweep(dt)));
        }
        self.update_ignored_pairs(dt);
        let mut sweeps = std::mem::take(&mut self.sweeps);
        self.choose_resting(&mut sweeps, dt);
        self.sweeps = sweeps;
        for proxy in self.proxies.values_mut() {
            proxy.idle += dt;
        }

        let mut travel: f32 = 0.0;
        for &(id, bounds) in &self.sweeps {
            let actor = &self.actors[&id];
            let mut striking = Vec::new();
            let mut near = self.sweeps.iter().any(|(other, other_bounds)| {
                *other != id
                    && bounds.intersects(other_bounds)
                    && actor.reaches_actor(&self.actors[other])
            });
            let mut close = near;
            for (body, proxy) in &mut self.proxies {
                let tied = actor.held() == Some(*body)
                    || (actor.root == Some(*body) && actor.is_supporting_root());
                if tied
                    || (bounds.intersects(&proxy.bounds)
                        && actor.meets(*body, proxy)
                        && actor.reaches(proxy, dt))
                {
                    (near, close) = (true, close || !tied);
                    if !tied && (actor.is_striking(proxy, dt) || actor.is_reeling_from(*body)) {
                        striking.push(*body);
                    }
                    proxy.idle = 0.0;
                    self.frontier.push(*body);
                }
            }
            let Some(actor) = self.actors.get_mut(&id) else {
                continue;
            };
            let around = bounds.loosened(FINGER_REACH * actor.scale);
            let mut loose = self
                .proxies
                .iter()
                .filter(|(_, body)| body.is_dynamic() && around.intersects(&body.bounds));
            actor.watchful =
                loose.any(|(id, body)| actor.meets(*id, body) && actor.held() != Some(*id));
            (actor.striking, actor.close) = (striking, close);
            actor.alone = if near { 0.0 } else { actor.alone + dt };
            let stays = actor.is_inserted() && actor.alone < LINGER;
            if near || stays || !actor.is_in_free_space() {
                travel = actor
                    .colliders
                    .iter()
                    .map(|collider| collider.travel)
                    .fold(travel, f32::max);
                if !actor.is_inserted() {
                    actor.insert(id, &mut self.rapier);
                }
            } else {
                actor.remove(&mut self.rapier);
            }
        }

        for &(id, bounds) in &self.sweeps {
            if self.actors[&id].is_inserted() {
                let needed = self.needed_limbs(id, &bounds, dt);
                if let Some(actor) = self.actors.get_mut(&id) {
                    actor.choose_limbs(id, needed, &mut self.rapier, dt);
                }
            }
        }

        self.spread_to_neighbors(travel);
        self.choose_welds();
        for proxy in self.proxies.values_mut() {
            if proxy.idle > LINGER {
                proxy.remove(&mut self.rapier);
                continue;
            }
            let spin = proxy.velocity.angular.length() * proxy.radius().min(2.0);
            travel = travel.max((proxy.velocity.linear.length() + spin) * dt);
            if proxy.handle.is_none() {
                proxy.insert(&mut self.rapier);
            }
        }
        let inserted = self
            .sweeps
            .iter()
            .filter(|(id, _)| self.actors[id].is_inserted());
        let loose = self
            .proxies
            .values()
            .filter(|body| body.handle.is_some() && body.is_dynamic());
        self.zones.clear();
        self.zones.extend(
            inserted
                .map(|(_, bounds)| *bounds)
                .chain(loose.map(|body| body.bounds.loosened(travel))),
        );
        for (id, proxy) in self
            .proxies
            .iter_mut()
            .filter(|(_, body)| body.handle.is_some())
        {
            proxy.add_parts(*id, &self.zones, &mut self.rapier);
        }
        travel
    }

    /// One bit for each limb of an actor that may meet something. `bounds` is the actor's sweep.
    fn needed_limbs(&self, id: ActorId, bounds: &Aabb, dt: f32) -> u32 {
        let actor = &self.actors[&id];
        let around = bounds.loosened(FINGER_REACH * actor.scale);
        let bodies: Vec<_> = self
            .proxies
            .iter()
            .filter(|(id, body)| around.intersects(&body.bounds) && actor.meets(**id, body))
            .filter(|(id, _)| {
                !actor.spared.contains(id) && !(actor.is_jointed() && actor.held() == Some(**id))
            })
            .collect();
        let others = self
            .sweeps
            .iter()
            .filter(|(other, bounds)| *other != id && around.intersects(bounds));
        actor.needed_limbs(|collider| {
            // The rest of the actor can be stopped or turned, and push a body this way.
            let margin = LIMB_MARGIN * actor.scale + 0.5 * collider.travel;
            let (center, radius) = collider.reach;
            let ball = Aabb::from_half_extents(center, Vec3::splat(radius + margin));
            let meets = |(_, body): &(&BodyId, &ProxyBody)| {
                ball.intersects(&body.bounds) && {
                    let range = margin + collider.travel + body.velocity_at(center).length() * dt;
                    let bone = &actor.bones[collider.capsule.bone].pose;
                    collider.with_shape(bone, |pose, shape| body.is_near(pose, shape, range))
                }
            };
            bodies.iter().any(meets)
                || others
                    .clone()
                    .any(|(other, _)| self.actors[other].reaches_ball(center, radius + margin))
        })
    }

    /// A body that may be pushed needs whatever it rests on, is tied to, or may be pushed into.
    fn spread_to_neighbors(&mut self, push: f32) {
        while let Some(id) = self.frontier.pop() {
            let Some(body) = self.proxies.get(&id).filter(|body| body.is_dynamic()) else {
                continue;
            };
            let bounds = body.bounds.loosened(push);
            for (other, proxy) in &mut self.proxies {
                let is_root = || self.actors.values().any(|actor| actor.root == Some(*other));
                if proxy.idle > 0.0 && bounds.intersects(&proxy.bounds) && !is_root() {
                    proxy.idle = 0.0;
                    self.frontier.push(*other);
                }
            }
            let pairs = ties(&self.proxies).filter(|pair| pair.contains(&id));
            let tied: Vec<_> = pairs.flatten().collect();
            for other in tied {
                if let Some(proxy) = self.proxies.get_mut(&other).filter(|body| body.idle > 0.0) {
                    proxy.idle = 0.0;
                    self.frontier.push(other);
                }
            }
        }
    }
}

impl Actor {
    fn reaches_actor(&self, other: &Self) -> bool {
        self.reaches_of()
            .any(|(center, radius)| other.reaches_ball(center, radius))
    }

    fn reaches_ball(&self, center: Vec3, radius: f32) -> bool {
        self.reaches_of()
            .any(|(c, r)| center.distance_squared(c) < (radius + r).powi(2))
    }

    fn reaches_of(&self) -> impl Iterator<Item = (Vec3, f32)> {
        self.colliders
            .iter()
            .filter(|collider| collider.enabled)
            .map(|collider| collider.reach)
    }

    fn reaches(&self, body: &ProxyBody, dt: f32) -> bool {
        self.reaches_of().any(|(center, radius)| {
            let radius = radius + body.velocity_at(center).length() * dt;
            let ball = Aabb::from_half_extents(center, Vec3::splat(radius));
            ball.intersects(&body.bounds)
                && body.parts_in(&ball).any(|part| {
                    let local = (body.pose * part.pose).inverse_transform_point(center);
                    part.shape
                        .0
                        .project_local_point_with_max_dist(local, true, radius)
                        .is_some()
                })
        })
    }
}
