//! When a hand takes a body, and when and how it lets go.

use glam::Vec3;
use tangible_hand::Joint;

use super::grasp::{Evidence, Grip};
use super::{HandEvent, PhysicsHand};
use crate::{Actor, BodyId, GrabMode, World};

/// Above this many m/s a release is a throw: it is not waited for, and the fingers keep out of it.
const THROW_SPEED: f32 = 0.7;
/// Seconds for which a slow hand must stay open, since tracked fingers jump for single frames.
const RELEASE_PATIENCE: f32 = 0.035;
/// Seconds for which a body counts as held by friction after the last touch.
const SLIP_PATIENCE: f32 = 0.1;

impl PhysicsHand {
    pub fn held(&self) -> Option<BodyId> {
        self.grip.as_ref().map(|grip| grip.body)
    }

    /// Takes a body that the hand touches, whatever the fingers' pose.
    pub fn grab(&mut self, world: &mut World, body: BodyId) -> bool {
        let touched = world.actor(self.actor).is_some_and(|actor| {
            actor.active && (actor.has_contact_with(body) || world.is_passing_through(actor, body))
        });
        if self.held() != Some(body) {
            if !touched {
                return false;
            }
            self.let_go(world, true);
            self.take(world, body, true);
        } else if world
            .actor(self.actor)
            .is_some_and(Actor::holds_by_friction)
        {
            world.hold(self.actor, body, true);
        }
        true
    }

    pub fn release(&mut self, world: &mut World) {
        self.let_go(world, true);
    }

    fn take(&mut self, world: &mut World, body: BodyId, joint: bool) {
        world.hold(self.actor, body, joint);
        self.grip = Some(Grip::new(body, &self.closure));
        (self.open_for, self.untouched_for) = (0.0, 0.0);
        self.events.push(HandEvent::Grabbed(body));
    }

    pub(super) fn let_go(&mut self, world: &mut World, pass: bool) {
        if let Some(grip) = self.grip.take() {
            world.release(self.actor, pass, self.continuity.since_repeat < 0.1);
            // Fingers that are still closed must close anew to take anything.
            self.opened = self.closure;
            self.events.push(HandEvent::Released(grip.body));
        }
    }

    /// Before the step, so that a throw leaves in the tick in which the fingers open.
    pub(super) fn consider_release(&mut self, world: &mut World, dt: f32) {
        let (Some(grip), Some(actor), Some(ghost)) =
            (&self.grip, world.actor(self.actor), &self.continuity.ghost)
        else {
            return;
        };
        let (Some(hold), Some(body), Some(wrist)) = (
            &actor.hold,
            world.proxies.get(&grip.body),
            actor.bones.first(),
        ) else {
            return self.let_go(world, false);
        };
        let by_friction = hold.offset().is_none();
        let touched = actor.has_contact_with(grip.body);
        self.untouched_for = if touched {
            0.0
        } else {
            self.untouched_for + dt
        };
        // A script moved it, or it left the hand's mask.
        let torn = hold.offset().is_some_and(|offset| {
            (wrist.pose * offset.translation).distance(body.pose.translation) > 0.15 * actor.scale
        });
        if torn || (by_friction && self.untouched_for > SLIP_PATIENCE) {
            return self.let_go(world, false);
        }
        if self.settings.grab_mode == GrabMode::Manual
            || self.settling > 0.0
            || !self.continuity.is_tracked()
        {
            return;
        }
        let open = match self.squeeze {
            Some(squeeze) => {
                squeeze < 0.15 || grip.is_open(ghost, &self.closure, &wrist.pose, actor.scale, body)
            }
            None => grip.is_open(ghost, &self.closure, &wrist.pose, actor.scale, body),
        };
        self.open_for = if open { self.open_for + dt } else { 0.0 };
        let speed = body
            .mean_velocity
            .linear
            .length()
            .max(wrist.velocity.angular.length() * 0.2)
            / actor.scale;
        let thrown = speed > THROW_SPEED || actor.is_supporting_root();
        if open && (thrown || self.open_for > RELEASE_PATIENCE) {
            let up = body
                .dynamics()
                .map_or(Vec3::Y, |dynamics| -dynamics.gravity.normalize_or_zero());
            let rests_on_palm = (wrist.pose.rotation * Vec3::Z).dot(up) > 0.6;
            self.let_go(world, thrown || !(rests_on_palm || by_friction));
        }
    }

    /// After the step, from its contacts.
    pub(super) fn consider_grasp(&mut self, world: &mut World) {
        let (Some(actor), Some(solved), Some(layout)) =
            (world.actor(self.actor), &self.solved, &self.layout)
        else {
            return;
        };
        let evidence = Evidence {
            contacts: actor.contacts(),
            segments: &layout.segments,
            solved,
            origin: actor.origin,
            closure: self.closure,
            opened: self.opened,
        };
        if let Some(grip) = &mut self.grip {
            return grip.update(&evidence);
        }
        if self.settings.grab_mode == GrabMode::Manual || !self.continuity.is_tracked() {
            return;
        }
        if self.occupied {
            self.opened = self.closure;
            return;
        }
        let joint = self.settings.grab_mode == GrabMode::Assisted;
        let takes = |id: &BodyId| {
            world.proxies.get(id).is_some_and(|body| {
                let allowed =
                    body.grabbable && (body.is_dynamic() || (joint && actor.root.is_some()));
                allowed && (evidence.is_grasping(*id) || evidence.is_caging(body, actor.scale))
            })
        };
        // Of a mug and the table under it, the mug is meant.
        let on_fingers = actor
            .contacts()
            .iter()
            .filter(|contact| layout.segments[contact.capsule] != Joint::Wrist);
        let mut bodies: Vec<BodyId> = on_fingers.filter_map(|contact| contact.body()).collect();
        bodies.sort_unstable_by_key(|id| {
            (
                !world.proxies.get(id).is_some_and(|body| body.is_dynamic()),
                *id,
            )
        });
        bodies.dedup();
        if let Some(body) = bodies.into_iter().find(takes) {
            let mut grip = Grip::new(body, &self.closure);
            grip.update(&evidence);
            self.take(world, body, joint);
            self.grip = Some(grip);
        }
    }
}
