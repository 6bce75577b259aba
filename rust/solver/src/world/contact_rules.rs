//! Decides which colliders meet, and with which material, from inside Rapier's step.

use std::collections::BTreeMap;

use glam::Vec3;
use rapier3d::parry::query::{self, ShapeCastOptions};
use rapier3d::prelude::*;

use super::{ActorId, BodyId, ProxyBody};
use crate::Actor;

/// Contacts closer than this always reach the solver, in meters.
const NEAR: f32 = 0.003;
/// The same for a held body, which the hand can swing in any direction.
const HELD_NEAR: f32 = 0.01;
/// The meters of an overlap that the solver is told of. It parts them at 2 m/s.
const FELT_DEPTH: f32 = 0.03;
/// m/s, along the normal.
const STRIKE_SPEED: f32 = 1.0;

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
        let options = ShapeCastOptions::with_max_time_of_impact(2.0);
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
                                let at = body.pose * part.pose;
                                let hit = query::cast_shapes(
                                    &at,
                                    Vec3::ZERO,
                                    &*part.shape.0,
                                    pose,
                                    motion,
                                    shape,
                                    options,
                                );
                                hit.ok().flatten().is_some_and(|hit| {
                                    (at.rotation * hit.normal1).dot(motion) < -hard
                                })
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
                self.actors.get(&a)?.own_allowance(i, k).is_some()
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
                // Whatever a hand pushes can move as suddenly as the hand.
                let pushed = |actor: &Actor| {
                    actor
                        .colliders
                        .first()
                        .map_or(0.0, |collider| collider.travel)
                };
                let push = if body.is_dynamic() {
                    self.actors
                        .values()
                        .filter(|a| a.is_inserted())
                        .map(pushed)
                        .fold(0.0, f32::max)
                } else {
                    0.0
                };
                Surface {
                    friction: body.state.friction,
                    bounce: body.state.bounce,
                    motion: [motion; 2],
                    travel: motion.length().max(push),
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
        let dynamic = [context.rigid_body1, context.rigid_body2]
            .into_iter()
            .flatten()
            .any(|body| context.bodies[body].is_dynamic());
        self.meet(a, b)?.then_some(if dynamic {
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

        let near = NEAR * a.scale.max(b.scale);
        let reach = near + 1.5 * (a.travel + b.travel);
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
        if nearest.dist > reach
            || (nearest.dist > near && !slow && !bound && !will_meet(colliders, &a, &b, near))
        {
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
        *manifold.user_data = tolerated.to_bits() + 1;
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
fn will_meet([first, second]: [&Collider; 2], a: &Surface, b: &Surface, near: f32) -> bool {
    let options = ShapeCastOptions {
        max_time_of_impact: 2.0,
        target_distance: near,
        stop_at_penetration: true,
        compute_impact_geometry_on_penetration: false,
    };
    (0..2).any(|i| {
        query::cast_shapes(
            first.position(),
            a.motion[i],
            first.shape(),
            second.position(),
            b.motion[i],
            second.shape(),
            options,
        )
        .map_or(true, |hit| hit.is_some())
    })
}
