//! Takes a hand away from its ghost: onto a grip that cannot come to it, or to aim with two hands.
//!
//! Two hands that each follow their own ghost fight over a rifle, and it turns only as far as the
//! wrists give way. So the rifle's pose is worked out from both ghosts, and each hand is sent to
//! its place on that.

use glam::{Quat, Vec3};
use tangible_hand::{Pose, Side};

use super::palm;
use crate::grab::Grabber;
use crate::motion::{normalized, turn};
use crate::{Actor, ActorId, PhysicsHand, World};

/// The time constant with which a hand returns to its ghost, in seconds.
const RETURN_TIME: f32 = 0.05;
/// Palms that are closer than the first many meters give no direction. From the second, they alone do.
const AIMING_BASE: [f32; 2] = [0.05, 0.12];

/// The wrist's target in the frame of the tracked wrist.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Bias(pub Pose);

impl Bias {
    /// Moves this tick's targets too.
    fn set(&mut self, actor: &mut Actor, to: Pose) {
        let target = actor.bones[0].target;
        let motion = target * self.0.inv_mul(&to) * target.inverse();
        for bone in &mut actor.bones {
            bone.target = normalized(motion * bone.target);
        }
        self.0 = normalized(to);
    }

    fn faded(&self, scale: f32, dt: f32) -> Pose {
        let size = (self.0.translation.length() / scale)
            .max(turn(Quat::IDENTITY, self.0.rotation).length());
        let kept = (-dt / RETURN_TIME).exp();
        match size > 1e-4 {
            true => Pose::from_parts(
                self.0.translation * kept,
                Quat::IDENTITY.slerp(self.0.rotation, kept),
            ),
            false => Pose::IDENTITY,
        }
    }

    /// Puts the hand and its targets elsewhere, by a step in the wrist's frame. It gains no speed,
    /// and so pulls on nothing that it holds.
    pub(super) fn move_hand(&mut self, world: &mut World, hand: ActorId, step: Pose) {
        let Some(actor) = world.actors.get_mut(&hand) else {
            return;
        };
        let motion_of = |pose: Pose| pose * step * pose.inverse();
        let (wrist, last) = (
            motion_of(actor.bones[0].pose),
            motion_of(actor.bones[0].last_target),
        );
        for bone in &mut actor.bones {
            bone.pose = normalized(wrist * bone.pose);
            bone.last_target = normalized(last * bone.last_target);
            if let Some(handles) = bone.handles {
                world.rapier.bodies[handles.body].set_position(bone.pose, true);
            }
        }
        self.set(actor, self.0 * step);
    }
}

impl World {
    /// The hand that holds the rear of what two hands aim, and the supporting one.
    fn aiming_pair(&self, hand: ActorId, partners: &[ActorId]) -> Option<[ActorId; 2]> {
        let link = |id: ActorId| Some(self.actors.get(&id)?.hold.as_ref()?.link);
        let &[other] = partners else { return None };
        let rank = |id| link(id).map(|link| (link.supports, link.supports && link.is_later));
        let (own, theirs) = (rank(hand)?, rank(other)?);
        let pair = if own < theirs {
            [hand, other]
        } else {
            [other, hand]
        };
        (own != theirs && !self.load_of(hand).is_empty()).then_some(pair)
    }

    /// Their wrists' targets. The body turns about the rear palm, by the least that points it at the
    /// supporting one, and so keeps the rear hand's roll.
    fn aiming_targets(&self, pair: [ActorId; 2]) -> Option<[Pose; 2]> {
        let of = |id: ActorId| {
            let actor = self.actors.get(&id)?;
            let (hold, held) = (actor.hold.as_ref()?, actor.held()?);
            Some((hold.link, hold.offset()?, held, actor.scale))
        };
        let ((rear, rear_offset, rear_body, scale), (front, front_offset, front_body, _)) =
            (of(pair[0])?, of(pair[1])?);
        let pose_of = |id| Some(self.proxies.get(&id)?.pose);
        let across = pose_of(rear_body)?.inv_mul(&pose_of(front_body)?);
        let front_in_rear = rear_offset * across * front_offset.inverse();

        let pivot = rear.ghost * rear.palm.translation;
        let span = rear.ghost * front_in_rear * front.palm.translation - pivot;
        let wanted = front.ghost * front.palm.translation - pivot;
        let [least, full] = AIMING_BASE;
        let weight =
            ((span.length().min(wanted.length()) / scale - least) / (full - least)).clamp(0.0, 1.0);
        let swing =
            Quat::from_rotation_arc(span.normalize_or(Vec3::Y), wanted.normalize_or(Vec3::Y));
        let swing = Quat::IDENTITY.slerp(swing, weight);
        let rear_target = Pose::from_parts(pivot - swing * pivot, swing) * rear.ghost;

        // A loose grasp, or a shotgun's pump, lets the hands come together and part.
        let slides = rear.is_sliding() || front.is_sliding() || rear_body != front_body;
        let stretch = (wanted - swing * span) * f32::from(slides);
        Some([
            rear_target,
            (rear_target * front_in_rear).append_translation(stretch),
        ])
    }
}

impl Grabber {
    /// Call it once the actor is aimed, so that the other hand can see where this one wants to be.
    pub(crate) fn show_ghost_to_partners(&self, actor: &mut Actor, side: Side) {
        if let Some(hold) = &mut actor.hold {
            let ghost = actor.bones[0].target * self.bias.0.inverse();
            hold.link.ghost = ghost.append_translation(-self.lift.0);
            hold.link.palm = palm(side, actor.scale);
        }
    }
}

impl PhysicsHand {
    /// Before the step. A supporting hand that has gone right away from its grip lets go.
    pub(in crate::grab) fn steer(&mut self, world: &mut World, dt: f32) -> Option<()> {
        let partners = (self.held()).map_or_else(Vec::new, |id| world.partners(self.actor, id));
        let aimed = world
            .aiming_pair(self.actor, &partners)
            .and_then(|pair| Some(world.aiming_targets(pair)?[usize::from(pair[1] == self.actor)]));
        let is_biased = self.grabber.bias.0 != Pose::IDENTITY;
        let returns =
            is_biased && (self.held().is_none() || !world.own_load(self.actor).is_empty());
        let actor = world.actor_mut(self.actor).filter(|actor| actor.active)?;

        let is_on_grip = actor.hold.as_mut().is_some_and(|hold| {
            hold.link.is_later &= !partners.is_empty();
            hold.link.grip.is_some()
        });
        // Grips may lie so close together that the hands on them overlap.
        let passed = if is_on_grip { partners } else { Vec::new() };
        for other in std::mem::replace(&mut actor.excepted_actors, passed) {
            if !actor.excepted_actors.contains(&other) && !actor.ignored_actors.contains(&other) {
                actor.ignored_actors.push(other);
            }
        }

        let bias = &mut self.grabber.bias;
        if let Some(target) = aimed {
            let lift = self.grabber.lift.0.length();
            self.grabber.lift.fade(actor, lift);
            bias.set(
                actor,
                (actor.bones[0].target * bias.0.inverse()).inv_mul(&target),
            );
            if bias.0.translation.length() > self.settings.stuck_distance * actor.scale {
                self.let_go(world, true);
            }
        } else if returns {
            bias.set(actor, bias.faded(actor.scale, dt));
        }
        Some(())
    }
}
