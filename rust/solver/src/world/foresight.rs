//! Tells each collider how far ahead to look for contacts: as far as it can move itself.
//!
//! Rapier has one such distance for all, with which a fast hand would give every cube of a pile a
//! contact with a hundred others. A collider's *skin* adds to it, and the contact rules take that
//! off the gaps again.

use rapier3d::prelude::*;

use super::{LENGTH_UNIT, ProxyBody, World};

/// Meters that every pair looks ahead, at life size, and the most that one collider adds.
const LEAST: f32 = 0.008;
const MOST: f32 = 0.4;
/// How many times its travel in a tick a collider looks ahead.
pub(super) const LEEWAY: f32 = 1.5;

impl ProxyBody {
    /// The furthest that a point of it moves in this tick, in meters.
    pub(super) fn travel(&self, dt: f32) -> f32 {
        let spin = self.velocity.angular.length() * self.radius().min(2.0);
        ((self.velocity.linear.length() + spin) * dt).max(self.push)
    }
}

fn set_skin(collider: &mut Collider, skin: f32) {
    // Rapier fits a collider's bounds anew only after it has moved.
    if skin > collider.contact_skin() + LEAST / 4.0 {
        collider.set_position(*collider.position());
    }
    collider.set_contact_skin(skin);
}

impl World {
    pub(super) fn look_ahead(&mut self, dt: f32) {
        let actors = self.actors.values().filter(|actor| actor.is_inserted());
        let scale = actors
            .clone()
            .fold(0.0, |most, actor| actor.scale.max(most));
        self.rapier
            .integration_parameters
            .normalized_prediction_distance = LEAST * scale / LENGTH_UNIT;
        let skin = |travel: f32| (LEEWAY * travel).min(MOST * scale);
        for collider in actors.flat_map(|actor| &actor.colliders) {
            if let Some((handle, _)) = collider.handle {
                set_skin(&mut self.rapier.colliders[handle], skin(collider.travel));
            }
        }
        for body in self.proxies.values() {
            let handles = match (&body.weld, body.handle) {
                (Some(weld), _) => &weld.colliders[..],
                (None, Some(handle)) => self.rapier.bodies[handle].colliders(),
                (None, None) => continue,
            };
            let skin = skin(body.travel(dt));
            for handle in handles {
                let has_changed = |collider: &Collider| collider.contact_skin() != skin;
                if self.rapier.colliders.get(*handle).is_some_and(has_changed) {
                    set_skin(&mut self.rapier.colliders[*handle], skin);
                }
            }
        }
    }
}
