//! Lets a hand's fingers pass through the things that they would knock away before they have closed.

use glam::Vec3;
use rapier3d::parry::bounding_volume::BoundingVolume;
use tangible_hand::Finger;
use tangible_interaction::grab::{Attempt, GrabState};

use super::gap::PosedBody;
use crate::world::ProxyBody;
use crate::{Actor, BodyId, Contact, PhysicsHand, World};

/// Closing fingers would knock away a body of fewer kilograms than this, that is slower than the
/// second in m/s. A faster one is being caught, and they must stop it.
const LIGHT: f32 = 2.5;
const RESTING_SPEED: f32 = 0.3;
/// Open fingers that come down on it would topple a body of fewer kilograms than this, that is this
/// many times as tall as it is thick.
const TINY: f32 = 0.1;
const SLENDER: f32 = 1.4;
/// A hand whose middle finger is bent by more radians than this points, and does not reach.
const POINTING: f32 = 2.0;
/// Meters from the fingers within which a body is spared.
const RANGE: f32 = 0.02;
/// Meters by which fingers may reach below what they hold.
const SETTING_DOWN: f32 = 0.04;
/// Fingers are clear of a body while they are less deep in it than this, in meters.
const CLEAR: f32 = 5e-4;

impl PhysicsHand {
    /// Call it before the step. A body stays spared until the fingers are clear of it.
    pub(super) fn spare_bodies(&self, world: &mut World) -> Option<()> {
        let actor = world.actor(self.actor).filter(|actor| actor.active)?;
        // The state is a tick old, and fast fingers strike in the tick in which they begin to close.
        let is_closing = match self.grabber.state {
            GrabState::Hovering(_) => self.is_assisted() && Attempt::of(&self.intent).is_some(),
            GrabState::Approaching(_) => true,
            _ => self.is_settling(),
        };
        // Fingers reach below what they set on a stack, and swing down further as they open.
        let is_careful =
            is_closing || self.grabber.steadying_for > 0.0 || actor.holds_above_loose_body(world);
        let reaches = matches!(self.grabber.state, GrabState::Hovering(_))
            && self.intent.closure().bend[Finger::Middle as usize] < POINTING;
        let surroundings = actor.surroundings(0.0);
        let is_in_danger = |id: BodyId, body: &ProxyBody| {
            // The first finger to arrive would turn a dial off its setting.
            let is_meant = is_closing && self.grabber.state.target() == Some(id);
            surroundings.intersects(&body.bounds)
                && ((is_meant && world.is_control(id))
                    || (is_careful || (reaches && actor.would_topple(body)))
                        && actor.could_knock_away(id, body))
        };
        let mut endangered: Vec<_> = world
            .proxies
            .iter()
            .filter(|(id, body)| is_in_danger(**id, body))
            .collect();
        // One thing that stands alone can be avoided, but there is no room for fingers in a crowd.
        let is_crowd = endangered.len() > 1;
        endangered
            .retain(|(_, body)| (is_careful || is_crowd) && actor.is_nearer_than(RANGE, body, 1));

        let is_inside = |id: &BodyId| {
            world
                .proxies
                .get(id)
                .is_some_and(|body| actor.is_nearer_than(-CLEAR, body, 1))
        };
        let mut spared: Vec<_> = endangered
            .into_iter()
            .map(|(id, _)| *id)
            .filter(|id| Some(*id) != self.held())
            .collect();
        spared.extend(self.held().filter(|_| self.is_settling()));
        let lasting: Vec<_> = actor
            .spared
            .iter()
            .copied()
            .filter(|id| !spared.contains(id) && is_inside(id))
            .collect();
        spared.extend(lasting);
        let actor = world.actor_mut(self.actor)?;
        (actor.spared, actor.slides, actor.is_posed) = (spared, is_closing, self.is_settling());
        Some(())
    }
}

impl Actor {
    /// Whether a collider, of `first_bone` or a later one, is nearer to the body than `distance`
    /// meters at life size.
    pub(super) fn is_nearer_than(
        &self,
        distance: f32,
        body: &ProxyBody,
        first_bone: usize,
    ) -> bool {
        let (body, distance) = (PosedBody::as_it_lies(body), distance * self.scale);
        let mut colliders = self
            .colliders
            .iter()
            .filter(|collider| collider.enabled && collider.capsule.bone >= first_bone);
        colliders.any(|collider| {
            let gap = body.gap_to_collider(
                collider,
                &self.bones[collider.capsule.bone].pose,
                distance.max(0.0),
            );
            gap.is_some_and(|gap| gap.distance < distance || gap.normal == Vec3::ZERO)
        })
    }

    pub(super) fn holds_above_loose_body(&self, world: &World) -> bool {
        let held = self
            .held()
            .and_then(|id| Some((id, world.proxies.get(&id)?)));
        held.is_some_and(|(id, held)| {
            let down = held
                .dynamics()
                .map_or(Vec3::ZERO, |d| d.gravity.normalize_or_zero());
            let below = held.bounds.translated(down * SETTING_DOWN * self.scale);
            world.proxies.iter().any(|(other, body)| {
                *other != id && below.intersects(&body.bounds) && body.is_portable(self.strength)
            })
        })
    }

    /// What lies on the hand would fall through its fingers, and what is jointed stays put.
    fn could_knock_away(&self, id: BodyId, body: &ProxyBody) -> bool {
        let Some(dynamics) = body
            .dynamics()
            .filter(|dynamics| dynamics.mass < LIGHT && body.linkages.is_empty())
        else {
            return false;
        };
        let carried = self.space.velocity_at(body.pose.translation).linear;
        let down = dynamics.gravity.normalize_or_zero();
        let bears =
            |(other, contact): (BodyId, &Contact)| other == id && contact.normal.dot(down) > 0.5;
        body.velocity.linear.distance(carried) < RESTING_SPEED * self.scale
            && !self.body_contacts().any(bears)
    }

    /// A hand that comes from the side means to push.
    fn would_topple(&self, body: &ProxyBody) -> bool {
        body.dynamics().is_some_and(|dynamics| {
            let (down, size) = (dynamics.gravity.normalize_or_zero(), body.bounds.extents());
            let velocity = self.bones[0].velocity.linear - body.velocity.linear;
            let is_from_the_side = velocity.reject_from_normalized(down).length()
                > velocity
                    .dot(down)
                    .abs()
                    .max(RESTING_SPEED * self.scale / 2.0);
            dynamics.mass < TINY
                && size.dot(down.abs()) > SLENDER * size.min_element()
                && !is_from_the_side
        })
    }
}
