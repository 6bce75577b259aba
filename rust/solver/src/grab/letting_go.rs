//! Measures what decides whether a hand lets go.

use glam::Vec3;
use rapier3d::parry::bounding_volume::BoundingVolume;
use tangible_hand::Finger;
use tangible_hand::gesture::Closure;
use tangible_interaction::grab::{FingerOnBody, Support};

use super::gap::Gap;
use super::holding::CLEARANCE_RANGE;
use crate::world::ProxyBody;
use crate::{Actor, BodyId, GrabMode, PhysicsHand, World};

/// Above this many m/s a release is a throw: it is not waited for, and the fingers keep out of it.
const THROW_SPEED: f32 = 0.7;
/// A body rests on a surface within this many meters below it.
const RESTING_GAP: f32 = 0.012;
/// The meters by which a hand trails its ghost when it draws away from what another hand holds.
const DRAWING_AWAY: f32 = 0.03;
/// The meters of travel from which a finger is still closing.
const CLOSING: f32 = 0.012;

impl PhysicsHand {
    pub(super) fn consider_release(
        &mut self,
        world: &mut World,
        gaps: &[Option<Gap>; 5],
        dt: f32,
    ) -> Option<()> {
        let (id, actor) = (self.held()?, world.actor(self.actor)?);
        let (body, segments) = (world.proxies.get(&id)?, &self.layout.as_ref()?.segments);
        let holding = self.grabber.holding.as_mut()?;
        if self.settings.grab_mode == GrabMode::Manual || !self.continuity.is_tracked() {
            return Some(());
        }
        let (tracked, solved) = (self.intent.closure(), Closure::of(self.solved.as_ref()?));
        let on_body = Finger::ALL.map(|finger| {
            let mut contacts = actor.contacts.iter().filter(|contact| contact.is_with(id));
            let i = finger as usize;
            FingerOnBody {
                clearance: match gaps[i] {
                    // A grip has moved the body from under the tracked fingers.
                    _ if holding.gripping.is_some() => f32::MIN_POSITIVE,
                    Some(gap) => gap.distance / actor.scale,
                    None => CLEARANCE_RANGE,
                },
                is_touching: contacts.any(|contact| {
                    segments[contact.capsule].finger() == Some(finger)
                        && crate::hand::rank(segments[contact.capsule]) >= 0
                }),
                held_back: tracked.bend[i] - solved.bend[i],
            }
        });
        holding.grasp.update(&self.intent, &on_body, dt);

        let wrist = &actor.bones[0];
        let speed = body
            .mean_velocity
            .linear
            .length()
            .max(wrist.velocity.angular.length() * 0.2);
        let is_thrown = speed > THROW_SPEED * actor.scale || actor.is_supporting_root();
        let support = || support(world, actor, id, body, holding.taken_at.is_some());
        let is_closing_on_grip =
            holding.gripping.is_some() && self.intent.closing_by(Finger::Middle, false) > CLOSING;
        let clasp = holding
            .gripping
            .as_mut()
            .map(|gripping| &mut gripping.clasp);
        let ends = || {
            (clasp.and_then(|clasp| clasp.ends(is_thrown, dt))).unwrap_or_else(|| {
                (holding.grasp).ends(&self.intent, &on_body, support, is_thrown, dt)
            })
        };
        if holding.switching_for <= 0.0 && ends() && !is_closing_on_grip {
            let up = body
                .dynamics()
                .map_or(Vec3::Y, |dynamics| -dynamics.gravity.normalize_or_zero());
            let rests_on_palm = (wrist.pose.rotation * Vec3::Z).dot(up) > 0.6;
            let pass = is_thrown || !(rests_on_palm || actor.holds_by_friction());
            self.let_go(world, pass);
        }
        Some(())
    }
}

fn support(
    world: &World,
    actor: &Actor,
    id: BodyId,
    body: &ProxyBody,
    is_where_taken: bool,
) -> Support {
    let Some(dynamics) = body.dynamics().filter(|_| body.is_portable(f32::MAX)) else {
        return Support::None;
    };
    if world.holders(id) > 1 {
        let draws_away = actor.lag() > DRAWING_AWAY * actor.scale;
        return if draws_away {
            Support::HandedOver
        } else {
            Support::Borne
        };
    }
    let sink = dynamics.gravity.normalize_or_zero() * RESTING_GAP * actor.scale;
    let (lower, bounds) = (
        body.pose.append_translation(sink),
        body.bounds.translated(sink),
    );
    let bears = |(other, proxy): (&BodyId, &ProxyBody)| {
        let meets =
            *other != id && actor.root != Some(*other) && body.state.mask & proxy.state.layer != 0;
        meets
            && bounds.intersects(&proxy.bounds)
            && body.parts.iter().any(|part| {
                proxy
                    .distance_to(&(lower * part.pose), &*part.shape.0, 0.0)
                    .is_some()
            })
    };
    match world.proxies.iter().any(bears) {
        false => Support::None,
        true if is_where_taken => Support::Unlifted,
        true => Support::Borne,
    }
}
