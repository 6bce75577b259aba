//! Reads a step's contacts: what each actor touches, and which bodies it therefore moves.

use glam::Vec3;
use rapier3d::prelude::*;

use super::linkage::ties;
use super::{ClimbMode, Climber, Mobility, ProxyBody, Tag, World};
use crate::{Actor, Contact, Other};

/// Surfaces within this many meters are reported, so that a grasp is seen before it squeezes.
pub(super) const CONTACT_RANGE: f32 = 0.004;
/// Seconds for which a hand still carries its root after its last contact, to bridge a bounce.
const SUPPORT_LINGER: f32 = 0.04;
/// Above the first share of its strength, an actor presses as hard as it can. It goes on doing so
/// down to the second, since the force that a step reports wavers.
const FIRM: [f32; 2] = [0.8, 0.6];
/// m/s². A reaction arrives a tick late, and more would make a very light root oscillate.
const MOST_REACTION: f32 = 4.0;

impl World {
    pub(super) fn read_contacts(&mut self) {
        for actor in self.actors.values_mut().filter(|it| !it.is_resting()) {
            actor.contacts.clear();
            actor.forget_own_contacts();
        }
        for pair in self.rapier.narrow_phase.contact_pairs() {
            let colliders =
                [pair.collider1, pair.collider2].map(|handle| &self.rapier.colliders[handle]);
            let tags = colliders.map(Tag::of);
            if let [Tag::Actor(a, _), Tag::Actor(b, _)] = tags
                && a == b
            {
                self.actors
                    .entry(a)
                    .and_modify(|it| it.note_own_contact(pair));
                continue;
            }
            for side in 0..2 {
                let Tag::Actor(id, capsule) = tags[side] else {
                    continue;
                };
                let Some(actor) = self.actors.get(&id) else {
                    continue;
                };
                for manifold in pair.solver_manifolds() {
                    let Some(nearest) = manifold
                        .points
                        .iter()
                        .min_by(|a, b| a.dist.total_cmp(&b.dist))
                    else {
                        continue;
                    };
                    let impulse = impulse_of(manifold);
                    if impulse <= 0.0 && nearest.dist > CONTACT_RANGE * actor.scale {
                        continue;
                    }
                    let point =
                        *colliders[side].position() * [nearest.local_p1, nearest.local_p2][side];
                    let normal = if side == 0 {
                        -manifold.data.normal
                    } else {
                        manifold.data.normal
                    };
                    let (other, theirs) = match tags[1 - side] {
                        Tag::Body(body) => (
                            Other::Body(body),
                            self.proxies.get(&body).map(|body| body.velocity_at(point)),
                        ),
                        Tag::Actor(id, capsule) => {
                            let Some(other) = self.actors.get(&id) else {
                                continue;
                            };
                            (
                                Other::Bone(id, other.colliders[capsule].capsule.bone),
                                Some(other.velocity_at(capsule, point)),
                            )
                        }
                    };
                    let speed = (theirs.unwrap_or_default() - actor.velocity_at(capsule, point))
                        .dot(normal)
                        .max(0.0);
                    let contact = Contact {
                        other,
                        capsule,
                        point: point + self.origin,
                        normal,
                        distance: nearest.dist,
                        impulse,
                        speed,
                    };
                    self.found.push((id, contact));
                }
            }
        }
        for (id, contact) in self.found.drain(..) {
            if let Some(actor) = self.actors.get_mut(&id) {
                actor.contacts.push(contact);
            }
        }
    }

    pub(super) fn share_loads(&mut self, dt: f32) {
        self.find_loaded_bodies();
        let inserted = self.actors.iter().filter(|(_, actor)| actor.is_inserted());
        let supports: Vec<_> = inserted
            .map(|(id, actor)| (*id, self.support_of(actor, dt)))
            .collect();
        let carrying: Vec<_> = supports
            .iter()
            .filter_map(|(id, support)| Some((*id, support.body?)))
            .collect();
        self.find_followers(&carrying, dt);
        let links: Vec<_> = carrying
            .iter()
            .flat_map(|(_, body)| self.assembly(*body))
            .collect();
        let swinging = supports
            .iter()
            .filter(|(_, support)| support.lever.is_some());
        let swinging: Vec<_> = swinging
            .filter_map(|(id, _)| self.actors[id].root)
            .collect();
        for (id, body) in &mut self.proxies {
            body.carries_player = body.is_dynamic() && links.contains(id);
            body.swings = swinging.contains(id);
        }

        for (id, support) in supports {
            let Some(actor) = self.actors.get_mut(&id) else {
                continue;
            };
            let pressed = || {
                actor
                    .contacts
                    .iter()
                    .filter(|contact| contact.impulse > 0.0)
            };
            let held = actor.held().and_then(|held| self.proxies.get(&held));
            let blocked = support.holds_jointed
                || held.is_some_and(|body| !body.is_portable(f32::MAX) || body.pressed);
            let resisted = if blocked {
                f32::MAX
            } else {
                pressed()
                    .filter(|contact| Some(contact.other) != actor.held().map(Other::Body))
                    .map(|contact| contact.impulse)
                    .sum::<f32>()
                    / dt
            };
            // The contacts' force swings about the drive's, and scaling masses in step with it would feed that.
            let resisted = (3.0 * resisted).min(actor.force.length());
            let root = actor
                .root
                .filter(|_| actor.climb_strength > 0.0)
                .and_then(|id| Some((id, self.proxies.get(&id)?)));
            actor.anchored = !support.is_working;
            actor.climber.lever = support.lever;
            actor.climber.leap = support.leap;
            actor.support = match root.filter(|(_, root)| root.is_dynamic()) {
                Some(_) if support.body.is_some() => SUPPORT_LINGER,
                Some(_) if !support.is_refused => (actor.support - dt).max(0.0),
                _ => 0.0,
            };
            actor.note_load(resisted);
            let firm = FIRM[usize::from(actor.pressing > 0.0)];
            actor.pressing = if resisted > firm * actor.strength {
                actor.pressing + dt
            } else {
                0.0
            };
            actor.untouched = if resisted > 0.0 || support.is_busy || actor.hold.is_some() {
                0.0
            } else {
                actor.untouched + dt
            };
            if let Some((id, root)) =
                root.filter(|_| support.is_busy && !actor.is_supporting_root())
                && let Mobility::Dynamic(dynamics) = root.state.mobility
            {
                let Climber { mode, up, .. } = actor.climber;
                let mut force = -actor.force.clamp_length_max(MOST_REACTION * dynamics.mass);
                // Feet that stand do not slip, but they do bear the weight.
                if mode == ClimbMode::Holds && actor.climber.is_standing {
                    force = up * force.dot(up).min(0.0);
                }
                self.reactions.push((id, force * dt));
            }
        }
    }

    /// Those that an actor bears on, and all that they in turn bear on or are tied to.
    fn find_loaded_bodies(&mut self) {
        for proxy in self.proxies.values_mut() {
            proxy.loaded = false;
        }
        for actor in self.actors.values().filter(|actor| actor.is_inserted()) {
            let pressed = actor
                .contacts
                .iter()
                .filter(|contact| contact.impulse > 0.0);
            let before = self.frontier.len();
            self.frontier
                .extend(pressed.filter_map(Contact::body).chain(actor.held()));
            // Off its support, a mass-scaled hand would throw the root back with its own added mass.
            if actor.is_supporting_root() && self.frontier.len() > before {
                self.frontier.extend(actor.root);
            }
        }
        while let Some(id) = self.frontier.pop() {
            let Some(body) = self
                .proxies
                .get_mut(&id)
                .filter(|body| body.is_dynamic() && !body.is_obstacle() && !body.loaded)
            else {
                continue;
            };
            body.loaded = true;
            body.pressed = is_pressed(body, &self.rapier);
            let Some(handle) = body.handle else { continue };
            let pairs = self.rapier.bodies[handle]
                .colliders()
                .iter()
                .flat_map(|collider| self.rapier.contact_pairs_with(*collider));
            for pair in pairs.filter(|pair| {
                pair.solver_manifolds()
                    .iter()
                    .any(|manifold| impulse_of(manifold) > 0.0)
            }) {
                for collider in [pair.collider1, pair.collider2] {
                    if let Tag::Body(other) = Tag::of(&self.rapier.colliders[collider]) {
                        self.frontier.push(other);
                    }
                }
            }
            let tied = ties(&self.proxies).filter(|pair| pair.contains(&id));
            self.frontier.extend(tied.flatten());
        }
    }
}

/// Whether another body bears on it.
fn is_pressed(body: &ProxyBody, rapier: &PhysicsWorld) -> bool {
    let pressed = |collider: &ColliderHandle| {
        rapier.contact_pairs_with(*collider).any(|pair| {
            [pair.collider1, pair.collider2]
                .iter()
                .all(|other| matches!(Tag::of(&rapier.colliders[*other]), Tag::Body(_)))
                && pair
                    .solver_manifolds()
                    .iter()
                    .any(|manifold| impulse_of(manifold) > 0.0)
        })
    };
    body.handle
        .is_some_and(|handle| rapier.bodies[handle].colliders().iter().any(pressed))
}

/// N s along the normal. Points that the solver did not see still hold an old impulse.
pub(crate) fn impulse_of(manifold: &ContactManifold) -> f32 {
    if manifold.data.solver_flags.is_empty() {
        return 0.0;
    }
    let solved = manifold
        .data
        .solver_contacts
        .iter()
        .filter_map(|contact| manifold.points.get(contact.contact_indices()[0] as usize));
    solved.map(|point| point.data.impulse).sum()
}

impl Actor {
    fn velocity_at(&self, capsule: usize, point: Vec3) -> Vec3 {
        let bone = &self.bones[self.colliders[capsule].capsule.bone];
        bone.velocity.at(point - bone.pose * bone.center())
    }
}
