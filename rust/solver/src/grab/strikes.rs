//! Sees a held body strike something.

use glam::Vec3;
use rapier3d::parry::bounding_volume::BoundingVolume;
use tangible_hand::Pose;

use crate::world::{ProxyBody, Tag, impulse_of};
use crate::{ActorId, BodyId, Other, Twist, World};

/// The least closing speed, in m/s, of a strike: on something new, and on what the body already
/// lies against, as a hammer's head comes down on the bench that its handle rests on.
const LEAST_SPEEDS: [f32; 2] = [0.08, 0.5];
/// Seconds for which a contact is remembered, and for which a strike is not followed by another.
/// A blow chatters for some ticks.
const MEMORY: f32 = 0.1;
/// Meters. No blow travels further in a tick.
const LOOKOUT: f32 = 0.3;
/// The kilograms that the hand adds behind a blow.
const HAND_MASS: f32 = 0.5;

#[derive(Clone, Copy, Debug)]
pub struct Strike {
    /// The held body.
    pub body: BodyId,
    /// A body, or a ragdoll's bone.
    pub other: Other,
    /// World space.
    pub point: Vec3,
    /// Out of the other.
    pub normal: Vec3,
    /// N s.
    pub impulse: f32,
    /// m/s at which the two approached.
    pub speed: f32,
    /// Whether another hand on the same body reports it too, and this is only the echo.
    pub is_echo: bool,
}

struct Known {
    other: Other,
    /// Seconds.
    since_contact: f32,
    since_strike: f32,
}

#[derive(Default)]
pub(super) struct StrikeWatch {
    /// Of the held body and of what is near it, before the step: the center of mass and its velocity.
    motions: Vec<(Other, Vec3, Twist)>,
    known: Vec<Known>,
}

impl StrikeWatch {
    /// Call it before the step, which replaces the velocities.
    pub fn note_motions(&mut self, world: &World, id: BodyId) {
        self.motions.clear();
        let Some(held) = world.proxies.get(&id) else {
            return;
        };
        let around = held.bounds.loosened(LOOKOUT);
        let bodies = world.proxies.iter();
        self.motions.extend(
            bodies
                .filter(|(_, body)| around.intersects(&body.bounds))
                .map(|(id, body)| (Other::Body(*id), body.pose * body.center(), body.velocity)),
        );
        let ragdolls = world
            .actors
            .iter()
            .filter(|(_, actor)| actor.ragdoll.is_some());
        for (id, actor) in ragdolls {
            let bones = actor.bones.iter().enumerate();
            self.motions.extend(bones.map(|(index, bone)| {
                let center = bone.pose * bone.center();
                (Other::Bone(*id, index), center, bone.velocity)
            }));
        }
    }

    /// After the step: the hardest strike on each other thing.
    pub fn strikes(&mut self, world: &World, actor: ActorId, id: BodyId, dt: f32) -> Vec<Strike> {
        self.known.retain_mut(|known| {
            known.since_contact += dt;
            known.since_strike += dt;
            known.since_contact < MEMORY
        });
        let mut strikes = self.contacts(world, actor, id).unwrap_or_default();
        strikes.sort_by(|a, b| b.speed.total_cmp(&a.speed));
        strikes.retain(|strike| {
            let other = strike.other.whole();
            let index = self.known.iter().position(|known| known.other == other);
            let least = LEAST_SPEEDS[usize::from(index.is_some())] * world.actors[&actor].scale;
            let index = index.unwrap_or_else(|| {
                self.known.push(Known {
                    other,
                    since_contact: 0.0,
                    since_strike: MEMORY,
                });
                self.known.len() - 1
            });
            let known = &mut self.known[index];
            let counts = strike.speed > least && known.since_strike >= MEMORY;
            known.since_contact = 0.0;
            known.since_strike *= f32::from(!counts);
            counts
        });
        strikes
    }

    fn velocity_at(&self, of: Other, point: Vec3) -> Option<Vec3> {
        let (_, center, velocity) = self.motions.iter().find(|(other, ..)| *other == of)?;
        Some(velocity.at(point - *center))
    }

    /// Every contact that bore a load in the step, but for those with hands.
    fn contacts(&self, world: &World, actor: ActorId, id: BodyId) -> Option<Vec<Strike>> {
        let (held, rapier) = (world.proxies.get(&id)?, &world.rapier);
        let colliders = rapier.bodies.get(held.handle?)?.colliders().iter();
        let own = colliders.filter(|handle| Tag::of(&rapier.colliders[**handle]) == Tag::Body(id));
        let mut earlier = world.actors.range(..actor);
        let is_echo = earlier.any(|(_, other)| other.held() == Some(id));
        let mut found = Vec::new();
        for handle in own {
            for pair in rapier.contact_pairs_with(*handle) {
                let side = usize::from(pair.collider2 == *handle);
                let theirs = &rapier.colliders[[pair.collider2, pair.collider1][side]];
                let other = match Tag::of(theirs) {
                    Tag::Body(body) => Other::Body(body),
                    Tag::Actor(actor, capsule) => {
                        let collider = world.actors.get(&actor)?.colliders.get(capsule)?;
                        Other::Bone(actor, collider.capsule.bone)
                    }
                };
                for manifold in pair.solver_manifolds() {
                    let impulse = impulse_of(manifold);
                    let nearest = (manifold.points.iter()).min_by(|a, b| a.dist.total_cmp(&b.dist));
                    let Some(nearest) = nearest.filter(|_| impulse > 0.0) else {
                        continue;
                    };
                    let place = *rapier.colliders[*handle].position();
                    let point = place * [nearest.local_p1, nearest.local_p2][side];
                    let normal = manifold.data.normal * [-1.0, 1.0][side];
                    let Some(velocity) = self.velocity_at(other, point) else {
                        continue;
                    };
                    let own_velocity = self.velocity_at(Other::Body(id), point)?;
                    let speed = (velocity - own_velocity).dot(normal).max(0.0);
                    // A tick may hold only the start of an impact, so the rest is worked out.
                    let give = give_at(held, HAND_MASS, point, normal)
                        + give_of(world, other, point, normal);
                    found.push(Strike {
                        body: id,
                        other,
                        point: point + world.actors.get(&actor)?.origin,
                        normal,
                        impulse: impulse.max(speed / give.max(1e-4)),
                        speed,
                        is_echo,
                    });
                }
            }
        }
        Some(found)
    }
}

/// The m/s that a point gains along `normal` for each N s there: 1/m + (r × n) · I⁻¹ (r × n).
fn give_at(body: &ProxyBody, added_mass: f32, point: Vec3, normal: Vec3) -> f32 {
    body.dynamics().map_or(0.0, |dynamics| {
        let to_body: Pose = body.pose.inverse();
        let arm = (to_body * point - dynamics.center_of_mass).cross(to_body.rotation * normal);
        let inverse_inertia = (dynamics.mass_properties()).reconstruct_inverse_inertia_matrix();
        let turning = arm.dot(inverse_inertia * arm) * dynamics.mass;
        (1.0 + turning) / (dynamics.mass + added_mass)
    })
}

fn give_of(world: &World, other: Other, point: Vec3, normal: Vec3) -> f32 {
    let give = match other {
        Other::Body(id) => (world.proxies.get(&id)).map(|body| give_at(body, 0.0, point, normal)),
        Other::Bone(actor, bone) => {
            (world.actors.get(&actor)).map(|actor| actor.bones[bone].bare_mass().recip())
        }
    };
    give.unwrap_or(0.0)
}
