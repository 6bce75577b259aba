//! Ties a body to an actor's first bone.

use glam::Vec3;
use rapier3d::prelude::*;
use tangible_hand::Pose;

use super::friction_anchor::FrictionAnchor;
use super::grip::GripLink;
use crate::actor::joint_softness;
use crate::motion::turn;
use crate::{Actor, ActorId, BodyId, Other, Twist, World};

/// The time constant of the mean velocity, in seconds.
const THROW_SMOOTHING: f32 = 0.025;
/// How much opening fingers can shake a held body, in m/s and rad/s.
const WOBBLE_SPEED: f32 = 0.3;
const WOBBLE_TURN: f32 = 3.0;
/// Seconds for which a hand passes through what it let go of, at the least.
const PARTING_TIME: f32 = 0.2;
/// The meters by which a jump may move a body in the hand, at the wrist or a hand's length from it.
const TORN: f32 = 0.01;
const HAND_LENGTH: f32 = 0.18;

pub(crate) enum Attachment {
    Friction(FrictionAnchor),
    /// `offset` is the body's pose in the first bone's frame.
    Fixed {
        offset: Pose,
    },
}

pub(crate) struct Hold {
    pub target: Other,
    pub attachment: Attachment,
    pub link: GripLink,
    joint: Option<ImpulseJointHandle>,
    /// The body's velocity if it rode on the ghost, in the last tick and over the last few.
    intended: Twist,
    mean_intended: Twist,
    mean_velocity: Twist,
}

impl Hold {
    /// The body's pose in the first bone's frame. None if only friction holds it.
    pub fn offset(&self) -> Option<Pose> {
        match self.attachment {
            Attachment::Friction(_) => None,
            Attachment::Fixed { offset } => Some(offset),
        }
    }

    /// Moves the body in a rigid hold.
    pub fn set_offset(&mut self, to: Pose) {
        if let Attachment::Fixed { offset } = &mut self.attachment {
            *offset = to;
        }
    }

    /// Opening fingers shake the wrist, which is no part of the throw. So a body that keeps up with
    /// the ghost leaves with the ghost's velocity.
    fn parting_velocity(&self, own: Twist, jerky: bool, scale: f32) -> Twist {
        let still = self.mean_intended.linear.length() < WOBBLE_SPEED * scale;
        let own = if jerky { self.mean_velocity } else { own };
        let intended = if jerky || still {
            self.mean_intended
        } else {
            self.intended
        };
        let near = |a: Vec3, b: Vec3, wobble: f32| a.distance(b) < wobble + 0.15 * b.length();
        let keeps_up = near(own.linear, intended.linear, WOBBLE_SPEED * scale)
            && near(own.angular, intended.angular, WOBBLE_TURN);
        if keeps_up { intended } else { own }
    }
}

impl World {
    /// Without `joint` the body only counts as held, and comes along on teleports.
    pub fn hold(&mut self, id: ActorId, body: BodyId, joint: bool) {
        self.release(id, false, false);
        if let (Some(actor), Some(proxy)) = (self.actors.get_mut(&id), self.proxies.get(&body)) {
            let offset = actor
                .bones
                .first()
                .filter(|_| joint)
                .map(|first| first.pose.inv_mul(&proxy.pose));
            actor.ignored_bodies.retain(|ignored| *ignored != body);
            actor.parting.take_if(|(parting, _)| *parting == body);
            actor.hold = Some(Hold {
                target: Other::Body(body),
                attachment: match offset {
                    Some(offset) => Attachment::Fixed { offset },
                    None => Attachment::Friction(FrictionAnchor::default()),
                },
                link: GripLink::default(),
                joint: None,
                intended: proxy.velocity,
                mean_intended: proxy.velocity,
                mean_velocity: proxy.velocity,
            });
        }
    }

    /// With `pass`, the actor ignores the body until it is clear of it, so that fingers which are
    /// still closed, or in its way, do not change its flight.
    ///
    /// A tracker that is slower than physics moves the hand in jerks. With `jerky`, the body leaves
    /// with its mean velocity over the last ticks.
    pub fn release(&mut self, id: ActorId, pass: bool, jerky: bool) {
        let Some(actor) = self.actors.get_mut(&id) else {
            return;
        };
        let (Some(held), Some(hold)) = (actor.held(), actor.hold.take()) else {
            return;
        };
        if let Some(joint) = hold.joint {
            self.rapier.remove_impulse_joint(joint);
        }
        if let Some(body) = self
            .proxies
            .get_mut(&held)
            .filter(|_| hold.offset().is_some())
        {
            body.velocity = hold.parting_velocity(body.mean_velocity, jerky, actor.scale);
        }
        if pass
            && self
                .proxies
                .get(&held)
                .is_some_and(|body| body.is_portable(2.0 * actor.strength) || body.bone.is_some())
        {
            actor.ignored_bodies.push(held);
            actor.parting = Some((held, PARTING_TIME));
            actor.contacts.retain(|contact| !contact.is_with(held));
        }
    }

    /// Ends the holds on a body that another actor has jumped with. Their joints would snap shut.
    pub(crate) fn release_torn_holds(&mut self) {
        let is_torn = |actor: &Actor| {
            let hold = actor.hold.as_ref()?;
            let body = self
                .proxies
                .get(&actor.held()?)
                .filter(|body| body.teleported)?;
            let wrist = actor.bones.first()?.pose;
            let placed = body.pose * hold.offset()?.inverse();
            let lever = HAND_LENGTH * turn(placed.rotation, wrist.rotation).length();
            let error = placed.translation.distance(wrist.translation) / actor.scale;
            Some(error.max(lever) > TORN)
        };
        let torn = self
            .actors
            .iter()
            .filter(|(_, actor)| is_torn(actor) == Some(true));
        for id in torn.map(|(id, _)| *id).collect::<Vec<_>>() {
            self.release(id, true, false);
        }
    }

    pub(crate) fn attach_holds(&mut self, dt: f32) {
        for actor in self.actors.values_mut() {
            let (Some(id), Some(hold)) = (actor.held(), &mut actor.hold) else {
                continue;
            };
            if let (Some(body), Some(offset), Some(first)) =
                (self.proxies.get(&id), hold.offset(), actor.bones.first())
            {
                let weight = 1.0 - (-dt / THROW_SMOOTHING).exp();
                hold.intended = Twist::between(
                    &first.last_target,
                    &first.target,
                    offset * body.center(),
                    dt,
                );
                hold.mean_intended = hold.mean_intended.lerp(&hold.intended, weight);
                hold.mean_velocity = hold.mean_velocity.lerp(&body.mean_velocity, weight);
            }
            let first = actor.bones.first().and_then(|bone| bone.handles);
            let body = self.proxies.get(&id);
            let held = body
                .and_then(|body| {
                    body.handle
                        .or(body.bone.as_ref().and_then(|bone| bone.handle))
                })
                .filter(|held| first.is_some_and(|first| first.body != *held));
            let data = hold.offset().zip(body).map(|(offset, body)| {
                let mut data = GenericJoint {
                    locked_axes: JointAxesMask::LOCKED_FIXED_AXES,
                    local_frame2: body.offset() * offset.inverse(),
                    softness: joint_softness(),
                    ..GenericJoint::default()
                };
                hold.link.loosen(&mut data, body.offset());
                data
            });
            let joint = hold
                .joint
                .and_then(|joint| self.rapier.impulse_joints.get_mut(joint, false));
            if let Some((joint, data)) = joint.filter(|joint| Some(joint.body2()) == held).zip(data)
            {
                joint.data = data;
                continue;
            }
            if let Some(stale) = hold.joint.take() {
                self.rapier.remove_impulse_joint(stale);
            }
            if let (Some(data), Some(first), Some(held)) = (data, first, held) {
                hold.joint = Some(self.rapier.insert_impulse_joint(first.body, held, data));
            }
        }
    }

    /// Lets locomotion take each actor along, with what it holds.
    pub(crate) fn ride_along(&mut self, dt: f32) {
        for actor in self.actors.values_mut().filter(|actor| actor.active) {
            let given = actor.ride_along(dt);
            // Two hands on one body must not give it the velocity twice.
            let Some(held) = actor
                .held()
                .filter(|held| given > 0.0 && !self.frontier.contains(held))
            else {
                continue;
            };
            self.frontier.push(held);
            if let Some(body) = self
                .proxies
                .get_mut(&held)
                .filter(|body| body.is_portable(2.0 * actor.strength))
            {
                let change = actor.space.change_at(body.pose * body.center());
                body.velocity.linear += change.linear * given;
                body.velocity.angular += change.angular * given;
                body.measure(dt);
            }
        }
        self.frontier.clear();
    }
}
