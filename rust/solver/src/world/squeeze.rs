//! Makes a light body heavier while an actor pins it against another or a joint's limit, or the player hangs from it.
//!
//! The solver passes force through a body only in proportion to its mass, so a hand would sink
//! into a pen on a table. A pinned body has nowhere to go, and keeps its weight. A rope would
//! stretch likewise, and the player hardly feels another kilogram in each link.

use glam::Vec3;
use rapier3d::prelude::*;

use super::load::impulse_of;
use super::{Dynamics, World};

/// Newtons for each kilogram of a body, that the solver passes on well.
const BEARABLE: f32 = 200.0;
/// Kilograms. That is enough for a slap.
const HEAVIEST: f32 = 0.5;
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
            if std::mem::replace(&mut body.mass_scale, mass_scale) != mass_scale {
                let scaled = Dynamics {
                    mass: dynamics.mass * mass_scale,
                    inertia: dynamics.inertia * mass_scale,
                    ..dynamics
                };
                self.rapier.bodies[handle]
                    .set_additional_mass_properties(scaled.mass_properties(), true);
            }
        }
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
