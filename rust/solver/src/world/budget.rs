//! Chooses the bodies that Rapier moves with an actor, and puts a ceiling on their number.
//!
//! A few loose bodies are all solved. Of a pile, only those are that the actor meets or that pass
//! its force on. Their neighbors are *obstacles*: they keep the motion that Godot gave them, and
//! Godot is told how hard they were pushed. The rest of the pile is left to Godot.

use std::collections::BTreeMap;

use glam::Vec3;
use rapier3d::parry::bounding_volume::{Aabb, BoundingVolume};

use super::contact_rules::ON_TOP;
use super::linkage::ties;
use super::load::impulse_of;
use super::{ActorId, BodyId, ProxyBody, Tag, World};
use crate::Actor;

/// So many loose bodies for each actor are no pile yet. Those with joints do not count.
const FEW: usize = 12;
/// Of a pile, so many are solved at most, and so many even while none is pushed along.
const MOST: usize = 8;
const LEAST: usize = 1;
/// An actor meets what it comes within this many meters of.
const MEETING: f32 = 0.002;
/// A body passes force on if it is pushed along by more newtons than this for each kilogram.
/// What is pushed down lies on something, and is better left to bear that as an obstacle.
const STRAINED: f32 = 30.0;
/// An obstacle could not give way in the step, and so may have taken far more impulse than it takes
/// to move it. It is given no more than makes the first many m/s, and that grows by the second in
/// each tick in which it is not enough, up to the third.
const NUDGE: [f32; 3] = [0.4, 0.2, 3.0];
/// An obstacle that is faster than this many m/s has been given enough.
const YIELDING: f32 = 0.3;

/// Why a body of a pile should be solved. The least comes first.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Claim {
    /// It is held, or jointed to a body that is solved.
    Tied,
    /// With the gap to the actor.
    Met(f32),
    /// With the negative of its strain.
    Strained(f32),
    /// With the distance from where the push goes.
    Next(f32),
}

/// What is needed of every body to find neighbors.
struct Neighbors {
    bounds: Vec<(BodyId, Aabb)>,
    ties: Vec<[BodyId; 2]>,
}

impl Neighbors {
    fn around(&self, body: &ProxyBody, push: f32) -> impl Iterator<Item = BodyId> {
        let bounds = body.bounds.loosened(push);
        let near = self
            .bounds
            .iter()
            .filter(move |(_, b)| bounds.intersects(b));
        near.map(|(id, _)| *id)
    }

    fn tied_to(&self, id: BodyId) -> impl Iterator<Item = BodyId> {
        let pairs = self.ties.iter().filter(move |pair| pair.contains(&id));
        pairs.flatten().copied()
    }

    fn is_loose(&self, id: BodyId, body: &ProxyBody) -> bool {
        body.linkages.is_empty() && self.tied_to(id).next().is_none()
    }
}

impl Actor {
    /// The furthest that any of its colliders moves in this tick, in meters.
    fn travel(&self) -> f32 {
        (self.colliders.iter()).fold(0.0, |most, collider| collider.travel.max(most))
    }

    /// The meters by which it may push a body, which can move as suddenly as it can.
    fn push(&self) -> f32 {
        self.colliders.first().map_or(0.0, |first| first.travel)
    }

    /// The same if it keeps its speed. To allow for more, a pile would have to be given contacts
    /// across all its gaps.
    fn push_in_pile(&self, dt: f32) -> f32 {
        (self.bones.first()).map_or(0.0, |first| first.velocity.linear.length() * dt)
    }

    /// About the least meters between it and a body, now and where its drives would take it.
    fn gap_to(&self, id: BodyId, body: &ProxyBody, dt: f32) -> f32 {
        let touched = self.contacts.iter().filter(|contact| contact.is_with(id));
        let mut gap = touched.fold(f32::MAX, |gap, contact| gap.min(contact.distance));
        for collider in self.colliders.iter().filter(|collider| collider.enabled) {
            let (center, reach) = collider.reach;
            let ball = Aabb::from_half_extents(center, Vec3::splat(reach));
            if gap <= 0.0 || !ball.intersects(&body.bounds) {
                continue;
            }
            let (capsule, bone) = (collider.capsule, self.bones[collider.capsule.bone].pose);
            let way = collider.motion[0] - body.velocity_at(center) * dt;
            let radius = match collider.custom {
                Some(_) => collider.bounding_ball().1,
                None => capsule.radius,
            };
            for part in body.parts_in(&ball) {
                let at = body.pose * part.pose;
                for point in [bone * capsule.start, center, bone * capsule.end] {
                    gap = gap.min(part.shape.0.distance_to_point(&at, point + way, true) - radius);
                }
            }
        }
        gap
    }
}

impl World {
    /// Wakes the bodies that the actors have `reached`, and those that these need.
    pub(super) fn involve(&mut self, reached: Vec<(ActorId, Vec<BodyId>)>, dt: f32) {
        self.involved.clear();
        let (mut neighbors, mut solved, mut is_pile) = (None, Vec::new(), false);
        for (id, mut bodies) in reached {
            let (actor, mut obstacles) = (&self.actors[&id], Vec::new());
            if bodies.iter().any(|id| self.proxies[id].is_dynamic()) {
                let neighbors = neighbors.get_or_insert_with(|| self.neighbors());
                obstacles = self.spread(actor, &mut bodies, neighbors, dt);
                is_pile |= !obstacles.is_empty();
            }
            let pushes = [actor.push(), actor.push_in_pile(dt)];
            for body in bodies {
                self.involved.push((id, body));
                let Some(proxy) = self.proxies.get_mut(&body) else {
                    continue;
                };
                proxy.is_needed = true;
                if proxy.is_dynamic() && !obstacles.contains(&body) {
                    let is_of_pile = !obstacles.is_empty() && actor.held() != Some(body);
                    proxy.push = proxy.push.max(pushes[usize::from(is_of_pile)]);
                    solved.push(body);
                }
            }
        }
        for (id, body) in &mut self.proxies {
            body.is_left_to_godot = is_pile && !solved.contains(id);
        }
    }

    fn neighbors(&self) -> Neighbors {
        let roots: Vec<_> = self.actors.values().filter_map(|a| a.root).collect();
        let bodies = self
            .proxies
            .iter()
            .filter(|(id, body)| !roots.contains(id) && body.bone.is_none());
        Neighbors {
            bounds: bodies.map(|(id, body)| (*id, body.bounds)).collect(),
            ties: ties(&self.proxies).collect(),
        }
    }

    /// A body that may be pushed needs whatever it rests on, is tied to, or may be pushed into.
    /// Adds those to the ones that the actor has `reached`, and returns which of them are obstacles.
    fn spread(
        &self,
        actor: &Actor,
        reached: &mut Vec<BodyId>,
        neighbors: &Neighbors,
        dt: f32,
    ) -> Vec<BodyId> {
        let (first, mut loose, mut next) = (reached.len(), 0, 0);
        let push = actor.travel();
        while let Some(id) = reached.get(next).copied() {
            next += 1;
            let Some(body) = self.proxies.get(&id).filter(|body| body.is_dynamic()) else {
                continue;
            };
            loose += usize::from(neighbors.is_loose(id, body));
            if loose > FEW {
                reached.truncate(first);
                return self.spread_in_pile(actor, reached, neighbors, dt);
            }
            for other in neighbors.around(body, push).chain(neighbors.tied_to(id)) {
                if !reached.contains(&other) {
                    reached.push(other);
                }
            }
        }
        Vec::new()
    }

    fn spread_in_pile(
        &self,
        actor: &Actor,
        reached: &mut Vec<BodyId>,
        neighbors: &Neighbors,
        dt: f32,
    ) -> Vec<BodyId> {
        let dynamic = |id: &BodyId| self.proxies.get(id).filter(|body| body.is_dynamic());
        let unless_strained = |body: &ProxyBody, distance: f32| match body.strain > STRAINED {
            true => Claim::Strained(-body.strain),
            false => Claim::Next(distance),
        };
        let is_tied = |id| actor.held() == Some(id) || actor.root == Some(id);
        let mut claims: Vec<_> = (reached.iter())
            .filter_map(|id| Some((*id, dynamic(id)?)))
            .map(|(id, body)| match actor.gap_to(id, body, dt) {
                _ if is_tied(id) => (id, Claim::Tied),
                gap if gap < MEETING * actor.scale => (id, Claim::Met(gap)),
                gap => (id, unless_strained(body, gap.min(1.0) + body.radius())),
            })
            .collect();
        let way = actor.colliders.first().map(|first| first.motion[0]);
        let (way, mut loose) = (way.unwrap_or_default().normalize_or_zero(), 0);
        let mut is_shoving = false;
        let order = |a: &Claim, b: &Claim| a.partial_cmp(b).unwrap_or(std::cmp::Ordering::Equal);
        while let Some(best) = (0..claims.len()).min_by(|a, b| order(&claims[*a].1, &claims[*b].1))
        {
            match claims[best].1 {
                Claim::Met(_) | Claim::Strained(_) if loose >= MOST => break,
                Claim::Next(_) if loose >= if is_shoving { MOST } else { LEAST } => break,
                _ => {}
            }
            let id = claims.swap_remove(best).0;
            let body = &self.proxies[&id];
            loose += usize::from(neighbors.is_loose(id, body));
            is_shoving |= body.strain > STRAINED;
            let ahead = body.bounds.center() + way * body.radius();
            let tied = neighbors.tied_to(id).map(|other| (other, true));
            let push = if is_tied(id) {
                actor.travel()
            } else {
                actor.push_in_pile(dt)
            };
            let around = neighbors.around(body, push).map(|other| (other, false));
            for (other, is_tied) in tied.chain(around) {
                let is_new = !reached.contains(&other);
                reached.extend(is_new.then_some(other));
                let known = claims.iter_mut().find(|(known, _)| *known == other);
                let Some(body) = dynamic(&other).filter(|_| is_new || known.is_some()) else {
                    continue;
                };
                let claim = match is_tied {
                    true => Claim::Tied,
                    false => unless_strained(body, body.bounds.center().distance(ahead)),
                };
                match known {
                    Some((_, known)) if claim < *known => *known = claim,
                    Some(_) => {}
                    None => claims.push((other, claim)),
                }
            }
        }
        claims.into_iter().map(|(id, _)| id).collect()
    }

    /// After a step: measures what each body of a pile bore, and has Godot push the obstacles.
    pub(super) fn push_obstacles(&mut self, dt: f32) {
        self.proxies.values_mut().for_each(|body| body.strain = 0.0);
        if !self.proxies.values().any(ProxyBody::is_obstacle) {
            return;
        }
        let mut pushes = BTreeMap::<BodyId, Vec3>::new();
        for pair in self.rapier.narrow_phase.contact_pairs() {
            for manifold in pair.solver_manifolds() {
                let impulse = impulse_of(manifold);
                if impulse <= 0.0 {
                    continue;
                }
                let tags = [pair.collider1, pair.collider2].map(|handle| {
                    match Tag::of(&self.rapier.colliders[handle]) {
                        Tag::Body(id) => Some(id),
                        Tag::Actor(..) => None,
                    }
                });
                // Godot works out for itself what a body does that no actor moves.
                let is_loaded = |id| self.proxies.get(&id).is_some_and(|body| body.loaded);
                if !tags.into_iter().any(|tag| tag.is_none_or(is_loaded)) {
                    continue;
                }
                for (tag, sign) in tags.into_iter().zip([-1.0, 1.0]) {
                    if let Some(id) = tag
                        && let Some(body) = self.proxies.get_mut(&id)
                        && let Some(dynamics) = body.dynamics()
                    {
                        let push = manifold.data.normal * sign * impulse;
                        let down = dynamics.gravity.normalize_or_zero();
                        if push.dot(down).abs() < ON_TOP * impulse {
                            body.strain += impulse / (dynamics.mass * dt);
                        }
                        if body.is_obstacle() {
                            *pushes.entry(id).or_default() += push;
                        }
                    }
                }
            }
        }
        let [least, growth, most] = NUDGE;
        for (id, body) in &mut self.proxies {
            let Some((push, dynamics)) = pushes.get(id).zip(body.dynamics()) else {
                body.nudge = (body.nudge - growth).max(0.0);
                continue;
            };
            let (way, limit) = (push.normalize_or_zero(), body.nudge.max(least));
            let needs_more = push.length() > limit * dynamics.mass
                && body.velocity.linear.dot(way) < YIELDING
                && way.dot(dynamics.gravity.normalize_or_zero()) < ON_TOP;
            body.nudge = (limit + if needs_more { growth } else { -growth }).min(most);
            (self.reactions).push((*id, push.clamp_length_max(limit * dynamics.mass)));
        }
    }
}
