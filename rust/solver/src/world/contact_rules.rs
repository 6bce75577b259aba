//! Decides which colliders meet, and with which material, from inside Rapier's step.

use std::collections::BTreeMap;

use glam::Vec3;
use rapier3d::parry::query::{self, ShapeCastOptions};
use rapier3d::prelude::*;
use tangible_hand::Pose;

use super::dispatcher::COOL;
use super::foresight::LEEWAY;
use super::{ActorId, BodyId, ProxyBody};
use crate::Actor;
use crate::shape::Mesh;

/// Contacts closer than this always reach the solver, in meters.
const NEAR: f32 = 0.003;
/// The same for a held body, which the hand can swing in any direction.
const HELD_NEAR: f32 = 0.01;
/// The meters of an overlap that the solver is told of. It parts them at 2 m/s.
const FELT_DEPTH: f32 = 0.03;
/// m/s, along the normal.
const STRIKE_SPEED: f32 = 1.0;
/// The least upward share of the normal under a body that lies on another.
pub(super) const ON_TOP: f32 = 0.7;

/// What a Rapier collider stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tag {
    /// With the index of the capsule.
    Actor(ActorId, usize),
    Body(BodyId),
}

impl Tag {
    pub fn of(collider: &Collider) -> Self {
        let (high, low) = (
            (collider.user_data >> 64) as usize,
            collider.user_data as u64,
        );
        match high.checked_sub(1) {
            Some(capsule) => Self::Actor(ActorId(low), capsule),
            None => Self::Body(BodyId(low)),
        }
    }

    pub fn collider(self, shape: SharedShape) -> ColliderBuilder {
        let (user_data, groups) = match self {
            // The broad phase drops an actor's own pairs by group. There are too few groups for
            // every actor, so the hook drops them too.
            Self::Actor(ActorId(id), capsule) => {
                let own = Group::from_bits_truncate(if id < 32 { 1 << id } else { 0 });
                let groups = match own.is_empty() {
                    true => InteractionGroups::all(),
                    false => InteractionGroups::new(own, !own, InteractionTestMode::And),
                };
                ((capsule as u128 + 1) << 64 | u128::from(id), groups)
            }
            Self::Body(BodyId(id)) => (u128::from(id), InteractionGroups::all()),
        };
        let types = match self {
            // A kinematic bone cannot be stopped, but it reports what it touches.
            Self::Actor(..) => ActiveCollisionTypes::all(),
            Self::Body(_) => ActiveCollisionTypes::default(),
        };
        ColliderBuilder::new(shape)
            .density(0.0)
            .user_data(user_data)
            .collision_groups(groups)
            .active_collision_types(types)
            .active_hooks(ActiveHooks::FILTER_CONTACT_PAIRS | ActiveHooks::MODIFY_SOLVER_CONTACTS)
    }
}

pub(super) struct Rules<'a> {
    pub actors: &'a BTreeMap<ActorId, Actor>,
    pub proxies: &'a BTreeMap<BodyId, ProxyBody>,
    pub dt: f32,
}

/// One side of a contact.
struct Surface {
    friction: f32,
    bounce: f32,
    /// The two likely motions in this tick, and the furthest that any point goes, in meters.
    motion: [Vec3; 2],
    travel: f32,
    scale: f32,
}

impl Actor {
    pub(crate) fn meets(&self, id: BodyId, body: &ProxyBody) -> bool {
        let shunned = self.harmless && body.is_dynamic() && self.held() != Some(id);
        self.scans(body) && !self.ignores(id) && !shunned
    }
}

impl Actor {
    /// Whether it hit the body hard in the last step, so that its bones are still flying about.
    pub(super) fn is_reeling_from(&self, body: BodyId) -> bool {
        self.contacts.iter().any(|contact| {
            contact.is_with(body)
                && contact.impulse > 0.0
                && contact.speed > STRIKE_SPEED * self.scale
        })
    }

    /// Whether any collider is about to hit the body hard, which will throw the others off course.
    pub(super) fn is_striking(&self, body: &ProxyBody, dt: f32) -> bool {
        self.colliders
            .iter()
            .filter(|collider| collider.enabled)
            .any(|collider| {
                let (center, radius) = collider.reach;
                let motion = collider.motion[1] - body.velocity_at(center) * dt;
                let hard = STRIKE_SPEED * self.scale * dt;
                let bounds = Aabb::from_half_extents(center, Vec3::splat(radius + motion.length()));
                motion.length() > hard
                    && collider.with_shape(
                        &self.bones[collider.capsule.bone].pose,
                        |pose, shape| {
                            body.parts_in(&bounds).any(|part| {
                                let part = (&(body.pose * part.pose), &*part.shape.0);
                                cast(part, (pose, shape), 2.0 * motion, 0.0)
                                    .is_some_and(|normal| normal.dot(motion) < -hard)
                            })
                        },
                    )
            })
    }
}

impl Rules<'_> {
    fn meet(&self, a: Tag, b: Tag) -> Option<bool> {
        Some(match (a, b) {
            (Tag::Actor(a, i), Tag::Actor(b, k)) if a == b => {
                let actor = self.actors.get(&a)?;
                actor.own_allowance(i, k)?;
                let (ours, theirs) = (&actor.colliders[i], &actor.colliders[k]);
                let leeway = (LEEWAY - 1.0) * (ours.travel + theirs.travel);
                let reach = ours.reach.1 + theirs.reach.1 + leeway;
                ours.reach.0.distance_squared(theirs.reach.0) < reach * reach
            }
            (Tag::Actor(a, i), Tag::Actor(b, k)) => {
                let (first, second) = (self.actors.get(&a)?, self.actors.get(&b)?);
                let passes = |actor: &Actor, other| {
                    actor.ignored_actors.contains(other) || actor.excepted_actors.contains(other)
                };
                !passes(first, &b)
                    && !passes(second, &a)
                    && !first.passes_bone(i, b, second, k)
                    && !second.passes_bone(k, a, first, i)
            }
            (Tag::Actor(actor, capsule), Tag::Body(body))
            | (Tag::Body(body), Tag::Actor(actor, capsule)) => {
                let actor = self.actors.get(&actor)?;
                let is_spared =
                    actor.spared.contains(&body) && actor.colliders.get(capsule)?.capsule.bone > 0;
                !is_spared && actor.meets(body, self.proxies.get(&body)?)
            }
            (Tag::Body(a), Tag::Body(b)) => {
                let (first, second) = (self.proxies.get(&a)?, self.proxies.get(&b)?);
                let stops = |body: &ProxyBody, by: &ProxyBody| {
                    body.is_dynamic() && body.state.mask & by.state.layer != 0
                };
                let carried = |actor: &Actor| {
                    [(a, b), (b, a)]
                        .iter()
                        .any(|&(root, held)| actor.root == Some(root) && actor.held() == Some(held))
                };
                (stops(first, second) || stops(second, first))
                    && !first.exceptions.contains(&b)
                    && !second.exceptions.contains(&a)
                    && !(first.is_dynamic()
                        && second.is_dynamic()
                        && self.actors.values().any(carried))
            }
        })
    }

    /// Whether one is an obstacle that lies on the other, a body. It would pin that down, and Godot
    /// carries it well enough. `normal` points out of the first.
    fn lies_on(&self, tags: [Tag; 2], normal: Vec3) -> bool {
        let [Tag::Body(first), Tag::Body(second)] = tags else {
            return false;
        };
        [(first, -normal), (second, normal)].iter().any(|(id, up)| {
            let obstacle = self.proxies.get(id).filter(|body| body.is_obstacle());
            let gravity = obstacle.and_then(|body| body.dynamics()?.gravity.try_normalize());
            gravity.is_some_and(|down| down.dot(*up) < -ON_TOP)
        })
    }

    fn surface(&self, tag: Tag, point: Vec3) -> Option<Surface> {
        Some(match tag {
            Tag::Actor(id, capsule) => {
                let actor = self.actors.get(&id)?;
                let collider = actor.colliders.get(capsule)?;
                let settings = &actor.bones[collider.capsule.bone].def.settings;
                Surface {
                    friction: settings.friction * f32::from(!actor.slides),
                    bounce: settings.bounce,

                    motion: collider.motion,
                    travel: collider.travel,
                    scale: actor.scale,
                }
            }
            Tag::Body(id) => {
                let body = self.proxies.get(&id)?;
                let motion = body.velocity_at(point) * self.dt;
                Surface {
                    friction: body.state.friction,
                    bounce: body.state.bounce,
                    motion: [motion; 2],
                    travel: motion.length().max(body.push),
                    scale: 1.0,
                }
            }
        })
    }
}

impl PhysicsHooks for Rules<'_> {
    fn filter_contact_pair(&self, context: &PairFilterContext) -> Option<SolverFlags> {
        let [a, b] = [context.collider1, context.collider2]
            .map(|handle| Tag::of(&context.colliders[handle]));
        if !self.meet(a, b)? {
            return None;
        }
        let dynamic = [context.rigid_body1, context.rigid_body2]
            .into_iter()
            .flatten()
            .any(|body| context.bodies[body].is_dynamic());
        Some(if dynamic {
            SolverFlags::COMPUTE_RIGID_IMPULSES
        } else {
            SolverFlags::empty()
        })
    }

    fn modify_solver_contacts(&self, context: &mut ContactModificationContext) {
        let colliders =
            [context.collider1, context.collider2].map(|handle| &context.colliders[handle]);
        let tags = colliders.map(Tag::of);
        let Some(manifold) = context.rigid_mut() else {
            return;
        };
        let skins = colliders[0].contact_skin() + colliders[1].contact_skin();
        for contact in manifold.solver_contacts.iter_mut() {
            contact.dist += skins;
        }
        let Some(nearest) = manifold
            .solver_contacts
            .iter()
            .min_by(|a, b| a.dist.total_cmp(&b.dist))
            .copied()
        else {
            return;
        };
        let [Some(a), Some(b)] = tags.map(|tag| self.surface(tag, nearest.anchor1)) else {
            return;
        };

        if self.lies_on(tags, *manifold.normal) {
            return manifold.solver_contacts.clear();
        }

        let near = NEAR * a.scale.max(b.scale);
        let reach = near + LEEWAY * (a.travel + b.travel);
        let slow = (0..2).all(|i| a.motion[i].distance(b.motion[i]) < 2.0 * near);
        // Where the two can be stopped or turned at any moment, no cast foresees their paths.
        let bound = match tags {
            [Tag::Actor(actor, _), Tag::Body(body)] | [Tag::Body(body), Tag::Actor(actor, _)] => {
                self.actors.get(&actor).is_some_and(|actor| {
                    actor.held() == Some(body) || actor.striking.contains(&body)
                })
            }
            [Tag::Actor(..), Tag::Actor(..)] => true,
            [Tag::Body(a), Tag::Body(b)] => {
                self.actors
                    .values()
                    .any(|actor| actor.held() == Some(a) || actor.held() == Some(b))
                    && nearest.dist < HELD_NEAR
            }
        };
        let closing = (*manifold.normal, &nearest);
        let will_meet = || will_meet(colliders, [&a, &b], closing, near);
        if nearest.dist > reach || (nearest.dist > near && !slow && !bound && !will_meet()) {
            manifold.solver_contacts.clear();
            return;
        }

        // Godot's rules for combining materials.
        *manifold.friction = a.friction.min(b.friction).abs();
        *manifold.restitution = (a.bounce + b.bounce).clamp(0.0, 1.0);
        // An overlap that is there at first sight may stay, but not grow. Jolt lets bodies rest
        // 20 mm deep, and undoing that would make them hop when touched.
        let (is_innocent, slack) = match tags {
            [Tag::Body(_), Tag::Body(_)] => (true, 0.001),
            [Tag::Actor(actor, _), Tag::Body(body)] | [Tag::Body(body), Tag::Actor(actor, _)] => {
                let is_eased = |actor: &Actor| actor.eased.contains(&body);
                (self.actors.get(&actor).is_some_and(is_eased), 0.0)
            }
            [Tag::Actor(..), Tag::Actor(..)] => (false, 0.0),
        };
        let depth = (-nearest.dist - slack).max(0.0);
        let known = manifold.user_data.checked_sub(1).map(f32::from_bits);
        let tolerated = depth.min(known.unwrap_or(if is_innocent { depth } else { 0.0 }));
        let is_too_warm = |tag: &Tag| match tag {
            Tag::Actor(id, _) => self.actors.get(id).is_some_and(|actor| actor.is_too_warm),
            Tag::Body(_) => false,
        };
        let cooling = if tags.iter().any(is_too_warm) {
            COOL
        } else {
            0
        };
        *manifold.user_data = (tolerated.abs().to_bits() + 1) | cooling;
        let tolerated = match tags {
            [Tag::Actor(a, i), Tag::Actor(b, k)] if a == b => self.actors[&a].own_allowance(i, k),
            _ => None,
        }
        .unwrap_or(tolerated);
        for contact in manifold.solver_contacts.iter_mut() {
            contact.dist = (contact.dist + tolerated).max(-FELT_DEPTH);
        }
    }
}

/// A speculative contact is a plane, which also blocks a fast collider that would clear the edge
/// behind it. A cast over two ticks tells the cases apart.
fn will_meet(
    colliders: [&Collider; 2],
    surfaces: [&Surface; 2],
    (normal, contact): (Vec3, &SolverContact),
    near: f32,
) -> bool {
    let placed = colliders.map(|collider| (collider.position(), collider.shape()));
    let is_swapped = Mesh::of(placed[1].1).is_some() || placed[0].1.as_capsule().is_some();
    let (obstacle, mover, normal, point) = match is_swapped {
        true => (1, 0, -normal, contact.anchor1),
        false => (0, 1, normal, contact.anchor2),
    };
    (0..2).any(|i| {
        let way = 2.0 * (surfaces[mover].motion[i] - surfaces[obstacle].motion[i]);
        let (closing, (at, shape)) = (-way.dot(normal), placed[obstacle]);
        // Most contacts are settled without a cast: by their plane, or by where they land on it.
        let lands = || {
            let landing = point + way * ((contact.dist - near / 2.0) / closing).min(1.0);
            (shape.project_point_with_max_dist(at, landing, true, near)).is_some()
        };
        closing >= contact.dist - near
            && (lands() || cast(placed[obstacle], placed[mover], way, near).is_some())
    })
}

type Placed<'a> = (&'a Pose, &'a dyn Shape);

/// The normal of `obstacle` where a shape that moves by `way` first comes within `near` of it.
fn cast((at, obstacle): Placed, (pose, shape): Placed, way: Vec3, near: f32) -> Option<Vec3> {
    let unknown = -way.normalize_or_zero();
    if let Some(mesh) = Mesh::of(obstacle) {
        let (pose, way) = (at.inv_mul(pose), at.rotation.inverse() * way);
        let ball = shape.compute_bounding_sphere(&pose);
        let around = Capsule::new(ball.center(), ball.center() + way, ball.radius() + near);
        if let Some(capsule) = shape.as_capsule() {
            let mut capsule = capsule.transform_by(&pose);
            capsule.radius += near;
            return Some(at.rotation * mesh.cast(&capsule, way)?);
        } else if mesh.is_fine_in(&around) {
            return Some(unknown);
        }
    }
    let options = ShapeCastOptions {
        target_distance: near,
        compute_impact_geometry_on_penetration: near == 0.0,
        ..ShapeCastOptions::with_max_time_of_impact(1.0)
    };
    match query::cast_shapes(at, Vec3::ZERO, obstacle, pose, way, shape, options) {
        Ok(hit) => Some(at.rotation * hit?.normal1),
        Err(_) => Some(unknown),
    }
}
