//! Leaves out of a step the ragdolls that ask for it, unless something may disturb them.

use glam::Vec3;
use rapier3d::parry::bounding_volume::{Aabb, BoundingVolume};
use rapier3d::parry::query;
use rapier3d::parry::shape::{Capsule, Segment};
use tangible_hand::Pose;

use super::articulation::Rest;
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

impl World {
    /// `sweeps` has each active actor with its box. Those that rest are taken out of it, and of Rapier.
    pub(crate) fn choose_resting(&mut self, sweeps: &mut Vec<(ActorId, Aabb)>, dt: f32) {
        let wish = |id: &ActorId| self.actors[id].ragdoll.as_ref()?.may_rest;
        let mut resting: Vec<_> = sweeps
            .iter()
            .filter_map(|(id, bounds)| {
                let rest = wish(id)?;
                let near = sweeps.iter().filter(|(other, around)| {
                    other != id && bounds.intersects(around) && self.may_meet(*id, *other)
                });
                let neighbors: Vec<ActorId> = near.map(|(other, _)| *other).collect();
                let found = match rest {
                    Rest::Posed if neighbors.is_empty() => {
                        (self.ground_contacts(*id, bounds, dt)?, Vec::new())
                    }
                    Rest::Posed => return None,
                    Rest::Asleep => (Vec::new(), self.quiet_bed(*id, bounds, &neighbors, dt)?),
                };
                Some((*id, rest, neighbors, found))
            })
            .collect();
        // A heap sleeps and wakes as one.
        while let Some(woken) = resting.iter().position(|(_, _, neighbors, _)| {
            (neighbors.iter()).any(|other| resting.iter().all(|(id, ..)| id != other))
        }) {
            resting.swap_remove(woken);
        }

        for ragdoll in self
            .actors
            .values_mut()
            .filter_map(|it| it.ragdoll.as_mut())
        {
            ragdoll.rest = None;
        }
        for (id, rest, _, (contacts, bed)) in resting {
            sweeps.retain(|(other, _)| *other != id);
            let Some(actor) = self.actors.get_mut(&id) else {
                continue;
            };
            actor.remove(&mut self.rapier);
            if rest == Rest::Posed {
                actor.contacts = contacts;
            }
            if let Some(ragdoll) = &mut actor.ragdoll {
                ragdoll.rest = Some(rest);
                if ragdoll.bed.is_empty() {
                    ragdoll.bed = bed;
                }
            }
        }
        for ragdoll in self
            .actors
            .values_mut()
            .filter_map(|it| it.ragdoll.as_mut())
        {
            if ragdoll.rest != Some(Rest::Asleep) {
                ragdoll.bed.clear();
            }
        }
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

    /// Where the ghost's feet are on the ground. None if anything else is near.
    fn ground_contacts(&self, id: ActorId, bounds: &Aabb, dt: f32) -> Option<Vec<Contact>> {
        let actor = &self.actors[&id];
        let ragdoll = actor.ragdoll.as_ref()?;
        let mut contacts = Vec::new();
        for (body_id, body) in self.bodies_around(actor, bounds) {
            let mut touches = None;
            for (index, collider) in actor.colliders.iter().enumerate() {
                if !collider.may_reach(body, dt) {
                    continue;
                }
                let bone = &actor.bones[collider.capsule.bone];
                let crate::Capsule {
                    start, end, radius, ..
                } = collider.capsule;
                let capsule = Capsule::new(bone.target * start, bone.target * end, radius);
                let is_foot = bone.target.translation.dot(ragdoll.up) < ragdoll.ankles;
                let (lift, margin) = match is_foot && !body.is_dynamic() {
                    true => (ragdoll.up * SINK * actor.scale, 0.0),
                    false => {
                        let theirs = body.velocity_at(collider.reach.0).length() * dt;
                        // What is fixed matters only where the bone ends up, or passes through.
                        let spared = if body.is_dynamic() { 0.0 } else { radius };
                        let own = (collider.travel - spared).max(0.0);
                        (Vec3::ZERO, MARGIN * actor.scale + own + theirs)
                    }
                };
                if body.is_within(&capsule, lift, margin) {
                    return None;
                }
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
        Some(contacts)
    }

    /// What lies around a sleeper. None if any of that moves, has changed, or needs to be held up.
    fn quiet_bed(
        &self,
        id: ActorId,
        bounds: &Aabb,
        neighbors: &[ActorId],
        dt: f32,
    ) -> Option<Vec<(Other, Pose, usize)>> {
        let actor = &self.actors[&id];
        let ragdoll = actor.ragdoll.as_ref()?;
        let mut bed: Vec<_> = neighbors
            .iter()
            .map(|other| (Other::Bone(*other, 0), self.actors[other].bones[0].pose, 0))
            .collect();
        for (id, body) in self.bodies_around(actor, bounds) {
            if !actor.colliders.iter().any(|it| it.may_reach(body, dt)) {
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

impl Collider {
    fn may_reach(&self, body: &ProxyBody, dt: f32) -> bool {
        let (center, radius) = self.reach;
        let ball = |radius| Aabb::from_half_extents(center, Vec3::splat(radius));
        // The body's box holds its own motion already.
        ball(radius).intersects(&body.bounds) && {
            let radius = radius + body.velocity_at(center).length() * dt;
            body.nearest_point(center, radius).is_some()
        }
    }
}

impl ProxyBody {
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
    /// The box of a sleeper, whose colliders' balls are as they were. None if they must be worked out.
    pub(crate) fn sweep_at_rest(&self) -> Option<Aabb> {
        let ragdoll = self.ragdoll.as_ref()?;
        let first = self.colliders.first()?;
        // The solver's origin may have moved.
        let is_current =
            || first.reach.0 == self.bones[first.capsule.bone].pose * first.bounding_ball().0;
        (ragdoll.rest == Some(Rest::Asleep) && ragdoll.may_rest == ragdoll.rest && is_current())
            .then(|| {
                let balls = self.colliders.iter().map(|collider| collider.reach);
                let corners = balls.map(|(center, radius)| (center - radius, center + radius));
                let (mins, maxs) =
                    corners.fold((Vec3::MAX, Vec3::MIN), |a, b| (a.0.min(b.0), a.1.max(b.1)));
                Aabb::new(mins, maxs)
            })
    }

    /// Takes the place of a step.
    pub(crate) fn step_at_rest(&mut self, dt: f32) {
        let is_posed = self
            .ragdoll
            .as_ref()
            .is_some_and(|it| it.rest == Some(Rest::Posed));
        let (kept, negligible) = ((-dt / SETTLING).exp(), 1e-4 * self.scale);
        for bone in &mut self.bones {
            if !is_posed {
                bone.velocity = Twist::default();
                continue;
            }
            let mut pose = bone.target;
            if bone.distance_from(&bone.last_target) > negligible {
                pose = blend(&pose, &(pose * bone.last_target.inv_mul(&bone.pose)), kept);
            }
            bone.velocity = Twist::between(&bone.last_target, &bone.target, bone.center(), dt);
            bone.pose = pose;
        }
        self.untouched += dt;
    }
}
