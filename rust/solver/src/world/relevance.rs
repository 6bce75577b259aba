//! Chooses what Rapier gets to see: only actors that are near something, and what they can affect.

use glam::Vec3;
use rapier3d::parry::bounding_volume::{Aabb, BoundingVolume};

use super::{ActorId, BodyId, ProxyBody, World};
use crate::Actor;

/// How far a joint's jump can take a bone, in meters.
const FINGER_REACH: f32 = 0.08;
/// A limb is solved while a body is this many meters beyond its reach.
const LIMB_MARGIN: f32 = 0.008;

impl World {
    /// Adds bodies to Rapier and removes them.
    pub(super) fn choose_bodies(&mut self, dt: f32) {
        self.meetings.clear();
        let mut sweeps = self.sweep_actors(dt);
        self.update_ignored_pairs(&sweeps, dt);
        self.choose_resting(&mut sweeps, dt);
        self.sweeps = sweeps;
        for proxy in self.proxies.values_mut() {
            (proxy.is_needed, proxy.fresh, proxy.push) = (false, false, 0.0);
        }

        let mut all_reached = Vec::new();
        for &(id, bounds) in &self.sweeps {
            let actor = &self.actors[&id];
            let (mut striking, mut reached) = (Vec::new(), Vec::new());
            let met = self.sweeps.iter().filter(|(other, other_bounds)| {
                *other != id
                    && bounds.intersects(other_bounds)
                    && actor.reaches_actor(&self.actors[other])
            });
            let before = self.meetings.len();
            self.meetings.extend(met.map(|(other, _)| [id, *other]));
            let mut near = self.meetings.len() > before;
            let mut close = near;
            for (body, proxy) in &self.proxies {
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
                    reached.push(*body);
                }
            }
            if !reached.is_empty() {
                all_reached.push((id, reached));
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
            if near || !actor.is_in_free_space() {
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
                    actor.choose_limbs(id, needed, &mut self.rapier);
                }
            }
        }

        self.involve(all_reached, dt);
        self.choose_welds();
        for proxy in self.proxies.values_mut() {
            if !proxy.is_needed {
                proxy.remove(&mut self.rapier);
                continue;
            }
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
            .filter(|body| body.handle.is_some() && body.is_dynamic() && !body.is_obstacle());
        self.zones.clear();
        self.zones.extend(
            inserted
                .map(|(_, bounds)| *bounds)
                .chain(loose.map(|body| body.bounds.loosened(2.0 * body.travel(dt)))),
        );
        for (id, proxy) in self
            .proxies
            .iter_mut()
            .filter(|(_, body)| body.handle.is_some())
        {
            proxy.add_parts(*id, &self.zones, &mut self.rapier);
        }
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
                let is_wrapped = actor.is_jointed() && actor.held() == Some(**id);
                !(actor.spared.contains(id) || is_wrapped)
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
