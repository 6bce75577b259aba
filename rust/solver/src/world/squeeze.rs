//! Makes a light body heavier while an actor pins it against another or against a joint's limit, or
//! while the player hangs from it.
//!
//! The solver passes force through a body only in proportion to its mass, so a hand would sink
//! into a pen on a table. A pinned body has nowhere to go, and keeps its weight. A rope would
//! stretch likewise, and the player hardly feels another kilogram in each link.

use glam::Vec3;
use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::prelude::*;

use super::load::impulse_of;
use super::{Dynamics, Part, ProxyBody, World};

/// Newtons for each kilogram of a body, that the solver passes on well.
const BEARABLE: f32 = 200.0;
/// Kilograms: enough for a hand's whole strength, and for the tick in which it slaps.
const HEAVIEST: f32 = 0.5;
const SLAPPED: f32 = 2.0;
/// Meters behind a struck body within which another pins it.
const BACKING: f32 = 0.004;
/// Kilograms for a body that the player hangs from.
const LINK_MASS: f32 = 2.0;
/// The share of a body's mass scale that is left a tick later.
const EASING: f32 = 0.8;

impl World {
    /// Call it after a step, once the loaded bodies are known.
    pub(super) fn scale_pinned_masses(&mut self, dt: f32) {
        for (id, body) in &mut self.proxies {
            let (Some(handle), Some(dynamics), None) = (body.handle, body.dynamics(), &body.weld)
            else {
                continue;
            };
            let is_held = || self.actors.values().any(|actor| actor.held() == Some(*id));
            let mass_scale = if body.carries_player {
                (LINK_MASS / dynamics.mass).max(1.0)
            } else if body.loaded && body.at_limit && !is_held() {
                (HEAVIEST / dynamics.mass).max(1.0)
            } else if body.loaded && body.pressed && body.linkages.is_empty() && !is_held() {
                let needed = (squeeze(handle, &self.rapier) / dt / BEARABLE).min(HEAVIEST);
                (needed / dynamics.mass)
                    .max(body.mass_scale * EASING)
                    .max(1.0)
            } else {
                1.0
            };
            body.scale_mass(mass_scale, &mut self.rapier);
        }
    }

    /// Call it before a step. A slap is over within one, so its force cannot be waited for.
    pub(super) fn scale_struck_masses(&mut self) {
        for actor in self.actors.values().filter(|actor| actor.is_inserted()) {
            for id in &actor.striking {
                let Some(body) = self.proxies.get(id).filter(|body| body.weld.is_none()) else {
                    continue;
                };
                let light = body.dynamics().filter(|dynamics| dynamics.mass < HEAVIEST);
                let blow = actor.bones[0].target.translation - actor.bones[0].pose.translation;
                let way = blow.normalize_or_zero() * BACKING;
                let mut others = self.proxies.iter().filter(|(other, _)| *other != id);
                if let Some(dynamics) = light
                    && others.any(|(_, other)| body.is_backed_by(other, way))
                    && let Some(body) = self.proxies.get_mut(id)
                {
                    body.scale_mass(SLAPPED / dynamics.mass, &mut self.rapier);
                }
            }
        }
    }
}

impl ProxyBody {
    fn scale_mass(&mut self, mass_scale: f32, rapier: &mut PhysicsWorld) {
        if let (Some(handle), Some(dynamics)) = (self.handle, self.dynamics())
            && std::mem::replace(&mut self.mass_scale, mass_scale) != mass_scale
        {
            let scaled = Dynamics {
                mass: dynamics.mass * mass_scale,
                inertia: dynamics.inertia * mass_scale,
                ..dynamics
            };
            rapier.bodies[handle].set_additional_mass_properties(scaled.mass_properties(), true);
        }
    }

    /// Whether a move of `way` meters takes it into something heavier, and not along that.
    fn is_backed_by(&self, other: &Self, way: Vec3) -> bool {
        let is_heavy = other.dynamics().is_none_or(|other| other.mass > HEAVIEST);
        let gap = |by: Vec3| {
            let pose = self.pose.append_translation(by);
            let gap_of =
                |part: &Part| other.distance_to(&(pose * part.pose), &*part.shape.0, BACKING);
            self.parts.iter().filter_map(gap_of).reduce(f32::min)
        };
        is_heavy
            && self.state.mask & other.state.layer != 0
            && self.bounds.intersects(&other.bounds)
            && gap(Vec3::ZERO)
                .zip(gap(way))
                .is_some_and(|(now, then)| then < now - BACKING / 2.0)
    }
}

/// N s that went through the body in the last step: the part of its contacts' that cancels out.
fn squeeze(body: RigidBodyHandle, rapier: &PhysicsWorld) -> f32 {
    let (mut total, mut net) = (0.0, Vec3::ZERO);
    for collider in rapier.bodies[body].colliders() {
        for pair in rapier.contact_pairs_with(*collider) {
            let outwards = if pair.collider1 == *collider {
                1.0
            } else {
                -1.0
            };
            for manifold in pair.solver_manifolds() {
                let impulse = impulse_of(manifold);
                total += impulse;
                net += manifold.data.normal * (outwards * impulse);
            }
        }
    }
    (total - net.length()) / 2.0
}
