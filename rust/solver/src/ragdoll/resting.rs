//! Leaves out of a step the ragdolls that ask for it, unless something may disturb them.

use glam::Vec3;
use rapier3d::parry::bounding_volume::{Aabb, BoundingVolume};
use rapier3d::parry::query;
use rapier3d::parry::shape::{Capsule, Segment};
use tangible_hand::Pose;

use super::articulation::Rest;
use super::bone_proxies::REACH;
use super::posing::blend;
use crate::actor::Collider;
use crate::motion::turn;
use crate::shape::nearest_points;
use crate::world::ProxyBody;
use crate::{Actor, ActorId, BodyId, Contact, Mobility, Other, Twist, World};

/// The meters, at life size, by which an animation may press a foot into the ground.
const SINK: f32 = 0.03;
/// Anything that can come within this many meters in a tick may disturb it.
const MARGIN: f32 = 0.01;
/// A sleeper wakes when something near has moved by this many meters or radians, or has this speed.
const SHIFT: f32 = 0.002;
const SPEED: f32 = 0.03;
/// The time constant with which a posed body loses the last of its error, in seconds.
const SETTLING: f32 = 0.04;

/// A ragdoll that may rest, with the other actors that it may meet, and what it rests on.
struct Candidate {
    id: ActorId,
    neighbors: Vec<ActorId>,
    support: Support,
}

enum Support {
    /// With whether nothing is about to touch it.
    Ground(Vec<Contact>, bool),
    Bed(Vec<(Other, Pose, usize)>),
    Unchanged,
}

impl World {
    /// Each active actor, with the box that it stays within in this tick.
    pub(crate) fn sweep_actors(&mut self, dt: f32) -> Vec<(ActorId, Aabb)> {
        let mut sweeps = Vec::with_capacity(self.actors.len());
        let is_present = |actor: &Actor| actor.active && !actor.bones.is_empty();
        let mut rough = Vec::with_capacity(self.actors.len());
        for (id, actor) in self.actors.iter_mut().filter(|(_, it)| is_present(it)) {
            let at_rest = actor.sweep_at_rest();
            rough.push(at_rest.is_some());
            sweeps.push((*id, at_rest.unwrap_or_else(|| actor.sweep(dt))));
        }
        // A hand is shown the bones within its reach.
        let actors = self.actors.values().filter(|it| is_present(it));
        let margins = actors.map(|it| {
            if it.is_ragdoll() {
                0.0
            } else {
                REACH * it.scale
            }
        });
        let zones = sweeps.iter().zip(margins);
        let zones: Vec<_> = zones
            .map(|((id, it), margin)| (*id, it.loosened(margin)))
            .collect();
        let actors = self.actors.values_mut().filter(|it| is_present(it));
        for ((actor, (id, bounds)), is_rough) in actors.zip(&mut sweeps).zip(rough) {
            let is_near = |(other, zone): &(ActorId, Aabb)| zone.intersects(bounds) && other != id;
            let is_alone = is_rough && !zones.iter().any(is_near);
            if is_rough && !is_alone && !actor.is_asleep() {
                *bounds = actor.sweep(dt);
            }
            if let Some(ragdoll) = &mut actor.ragdoll {
                (ragdoll.bounds, ragdoll.is_alone) = (Some(*bounds), is_alone);
            }
        }
        sweeps
    }

    /// Takes those that rest out of `sweeps`, and of Rapier.
    pub(crate) fn choose_resting(&mut self, sweeps: &mut Vec<(ActorId, Aabb)>, dt: f32) {
        let candidates = sweeps
            .iter()
            .filter_map(|it| self.candidate(it, sweeps, dt));
        let mut resting = Vec::with_capacity(sweeps.len());
        resting.extend(candidates);
        // A heap sleeps and wakes as one.
        while let Some(woken) = resting.iter().position(|candidate| {
            (candidate.neighbors.iter()).any(|other| resting.iter().all(|it| it.id != *other))
        }) {
            resting.remove(woken);
        }

        let mut resting = resting.into_iter().peekable();
        sweeps.retain_mut(|(id, bounds)| {
            let Some(actor) = self.actors.get_mut(id) else {
                return false;
            };
            let Some(candidate) = resting.next_if(|it| it.id == *id) else {
                *bounds = actor.rouse(dt).unwrap_or(*bounds);
                return true;
            };
            if !actor.is_resting() {
                actor.remove(&mut self.rapier);
            }
            actor.rest_on(candidate.support);
            false
        });
    }

    fn candidate(
        &self,
        (id, bounds): &(ActorId, Aabb),
        sweeps: &[(ActorId, Aabb)],
        dt: f32,
    ) -> Option<Candidate> {
        let actor = &self.actors[id];
        let ragdoll = actor.ragdoll.as_ref()?;
        let rest = ragdoll.may_rest?;
        let others = sweeps.iter().take_while(|_| !ragdoll.is_alone);
        let near = others.filter(|(other, around)| {
            other != id && bounds.intersects(around) && self.may_meet(*id, *other)
        });
        let neighbors: Vec<ActorId> = near.map(|(other, _)| *other).collect();
        let support = match rest {
            Rest::Posed if !neighbors.is_empty() => return None,
            Rest::Posed if ragdoll.is_coasting && self.is_still_around(actor, bounds) => {
                Support::Unchanged
            }
            Rest::Posed => self.ground(actor, bounds, dt)?,
            Rest::Asleep => Support::Bed(self.quiet_bed(actor, bounds, &neighbors, dt)?),
        };
        Some(Candidate {
            id: *id,
            neighbors,
            support,
        })
    }

    fn may_meet(&self, id: ActorId, other_id: ActorId) -> bool {
        let (actor, other) = (&self.actors[&id], &self.actors[&other_id]);
        let passes = |actor: &Actor, id| actor.excepted_actors.contains(id);
        let segment = |actor: &Actor, collider: &Collider| {
            let crate::Capsule {
                bone, start, end, ..
            } = collider.capsule;
            Segment::new(start, end).transformed(&actor.bones[bone].pose)
        };
        let are_near = |ours: &Collider, theirs: &Collider| {
            let margin = MARGIN * actor.scale;
            ours.reach.0.distance(theirs.reach.0) < ours.reach.1 + theirs.reach.1 + margin
                && (theirs.custom.is_some() || {
                    let [from, to] = nearest_points(&segment(actor, ours), &segment(other, theirs));
                    let radii = ours.capsule.radius + theirs.capsule.radius;
                    from.distance(to) < radii + ours.travel + theirs.travel + margin
                })
        };
        !passes(actor, &other_id)
            && !passes(other, &id)
            && (actor.colliders.iter())
                .any(|ours| other.colliders.iter().any(|theirs| are_near(ours, theirs)))
    }

    fn bodies_around<'a>(
        &'a self,
        actor: &'a Actor,
        bounds: &'a Aabb,
    ) -> impl Iterator<Item = (BodyId, &'a ProxyBody)> {
        let all = self.proxies.iter().map(|(id, body)| (*id, body));
        all.filter(|(id, body)| bounds.intersects(&body.bounds) && actor.meets(*id, body))
    }

    fn is_still_around(&self, actor: &Actor, bounds: &Aabb) -> bool {
        let mut around = self.bodies_around(actor, bounds);
        around.all(|(_, body)| !body.fresh && body.velocity == Twist::default())
    }

    /// Where the ghost's feet are on the ground. None if anything else is near.
    fn ground(&self, actor: &Actor, bounds: &Aabb, dt: f32) -> Option<Support> {
        let ragdoll = actor.ragdoll.as_ref()?;
        let (mut contacts, mut is_clear) = (Vec::new(), self.is_still_around(actor, bounds));
        for (body_id, body) in self.bodies_around(actor, bounds) {
            let mut touches = None;
            let near = (ragdoll.balls.iter()).filter(|ball| body.may_enter(ball.reach, dt));
            for index in near.flat_map(|ball| ball.colliders.clone()) {
                let collider = &actor.colliders[index];
                let bone = &actor.bones[collider.capsule.bone];
                let crate::Capsule {
                    start, end, radius, ..
                } = collider.capsule;
                let capsule = Capsule::new(bone.target * start, bone.target * end, radius);
                let is_foot = bone.target.translation.dot(ragdoll.up) < ragdoll.ankles;
                let (lift, margin) = match is_foot && !body.is_dynamic() {
                    true => (ragdoll.up * SINK * actor.scale, 0.0),
                    false => {
                        let Segment { a, b } = capsule.segment;
                        let theirs = body.velocity_at(a.midpoint(b)).length() * dt;
                        let travel = a
                            .distance(bone.pose * start)
                            .max(b.distance(bone.pose * end));
                        // What is fixed matters only where the bone ends up, or passes through.
                        let spared = if body.is_dynamic() { 0.0 } else { radius };
                        let own = (travel - spared).max(0.0);
                        (Vec3::ZERO, MARGIN * actor.scale + own + theirs)
                    }
                };
                if body.is_within(&capsule, lift, margin) {
                    return None;
                }
                let ahead = capsule.center() - bone.pose * start.midpoint(end);
                is_clear = is_clear && (is_foot || !body.is_within(&capsule, ahead, 0.0));
                if is_foot && touches.is_none() {
                    touches = body.bears(&capsule).map(|(point, normal)| {
                        let speed = (body.velocity_at(point) - bone.velocity.linear).dot(normal);
                        Contact {
                            other: Other::Body(body_id),
                            capsule: index,
                            point: point + actor.origin,
                            normal,
                            distance: 0.0,
                            impulse: bone.mass() * speed.max(0.0),
                            speed: speed.max(0.0),
                        }
                    });
                }
            }
            contacts.extend(touches);
        }
        Some(Support::Ground(contacts, is_clear))
    }

    /// What lies around a sleeper. None if any of that moves, has changed, or needs to be held up.
    fn quiet_bed(
        &self,
        actor: &Actor,
        bounds: &Aabb,
        neighbors: &[ActorId],
        dt: f32,
    ) -> Option<Vec<(Other, Pose, usize)>> {
        let ragdoll = actor.ragdoll.as_ref()?;
        let mut bed: Vec<_> = neighbors
            .iter()
            .map(|other| (Other::Bone(*other, 0), self.actors[other].bones[0].pose, 0))
            .collect();
        for (id, body) in self.bodies_around(actor, bounds) {
            let is_bed = ragdoll.bed.iter().any(|it| it.0 == Other::Body(id));
            if !is_bed
                && !actor
                    .colliders
                    .iter()
                    .any(|it| body.may_enter(it.reach, dt))
            {
                continue;
            }
            let lies_on_it = |contact: &Contact| {
                contact.is_with(id)
                    && contact.impulse > 0.0
                    && contact.normal.dot(ragdoll.up) < -0.3
            };
            let is_quiet = match body.state.mobility {
                Mobility::Placed { surface } => surface == Twist::default(),
                _ => !self.is_held(id) && !actor.contacts.iter().any(lies_on_it),
            };
            if !is_quiet || body.velocity.linear.length() > SPEED * actor.scale {
                return None;
            }
            bed.push((Other::Body(id), body.state.pose, body.parts.len()));
        }
        let is_as_before = |(now, before): (&(Other, Pose, usize), &(Other, Pose, usize))| {
            (now.0, now.2) == (before.0, before.2)
                && now.1.translation.distance(before.1.translation) < SHIFT * actor.scale
                && turn(now.1.rotation, before.1.rotation).length() < SHIFT
        };
        let is_unchanged =
            bed.len() == ragdoll.bed.len() && bed.iter().zip(&ragdoll.bed).all(is_as_before);
        (is_unchanged || ragdoll.rest != Some(Rest::Asleep)).then_some(bed)
    }
}

impl ProxyBody {
    /// Whether it may get into a ball in this tick.
    fn may_enter(&self, (center, radius): (Vec3, f32), dt: f32) -> bool {
        // Its box holds its own motion already.
        Aabb::from_half_extents(center, Vec3::splat(radius)).intersects(&self.bounds) && {
            let radius = radius + self.velocity_at(center).length() * dt;
            self.nearest_point(center, radius).is_some()
        }
    }

    /// A point of the body within `range` meters of `point`: that itself, if it is inside.
    fn nearest_point(&self, point: Vec3, range: f32) -> Option<Vec3> {
        let around = Aabb::from_half_extents(point, Vec3::splat(range));
        self.parts_in(&around).find_map(|part| {
            let at = self.pose * part.pose;
            let found = (part.shape.0).project_point_with_max_dist(&at, point, true, range);
            found.map(|found| found.point)
        })
    }

    /// Whether the capsule, moved by `shift`, comes within `margin` meters.
    fn is_within(&self, capsule: &Capsule, shift: Vec3, margin: f32) -> bool {
        let (at, radius) = (Pose::from_translation(shift), capsule.radius + margin);
        let swollen = Capsule { radius, ..*capsule };
        self.parts_in(&swollen.aabb(&at)).any(|part| {
            query::intersection_test(&(self.pose * part.pose), &*part.shape.0, &at, &swollen)
                .map_or(true, |found| found.intersecting)
        })
    }

    /// The point and the normal at which an end of the capsule is on the body.
    fn bears(&self, capsule: &Capsule) -> Option<(Vec3, Vec3)> {
        let ends = [capsule.segment.a, capsule.segment.b];
        ends.into_iter().find_map(|end| {
            let point = self.nearest_point(end, capsule.radius + 5e-4)?;
            Some((point, (end - point).normalize_or(Vec3::Y)))
        })
    }
}

impl Actor {
    fn rest_on(&mut self, support: Support) -> Option<()> {
        let ragdoll = self.ragdoll.as_mut()?;
        match support {
            Support::Ground(contacts, is_clear) => {
                ragdoll.is_clear = is_clear;
                (ragdoll.rest, self.contacts) = (Some(Rest::Posed), contacts);
                ragdoll.bed.clear();
            }
            Support::Bed(bed) if ragdoll.rest != Some(Rest::Asleep) => {
                (ragdoll.rest, ragdoll.bed) = (Some(Rest::Asleep), bed);
                (self.bones.iter_mut()).for_each(|bone| bone.velocity = Twist::default());
            }
            Support::Bed(_) | Support::Unchanged => {}
        }
        Some(())
    }

    /// Readies it for the solver, and returns its sweep. None if it did not rest.
    fn rouse(&mut self, dt: f32) -> Option<Aabb> {
        self.guess_targets(dt);
        self.derive_goals();
        let ragdoll = self.ragdoll.as_mut()?;
        ragdoll.rest.take()?;
        ragdoll.bed.clear();
        ragdoll.is_alone = false;
        Some(self.sweep(dt))
    }

    /// Takes the place of a step.
    pub(crate) fn step_at_rest(&mut self, dt: f32) {
        self.untouched += dt;
        if self.is_asleep() || self.is_coasting() {
            return;
        }
        let (kept, negligible) = ((-dt / SETTLING).exp(), 1e-4 * self.scale);
        for bone in &mut self.bones {
            let mut pose = bone.target;
            if bone.pose != bone.last_target && bone.distance_from(&bone.last_target) > negligible {
                pose = blend(&pose, &(pose * bone.last_target.inv_mul(&bone.pose)), kept);
            }
            bone.velocity = Twist::between(&bone.last_target, &bone.target, bone.center(), dt);
            bone.pose = pose;
        }
    }
}
