//! Finds the loose bodies within a hand's reach, which it may take without having touched them.

use glam::Vec3;
use rapier3d::parry::bounding_volume::{Aabb, BoundingVolume};
use tangible_hand::gesture::{Intent, grasp_point, pinch_point};
use tangible_hand::{Finger, HandPose, Joint, Pose};
use tangible_interaction::grab::{Attempt, ROLLED_IN, Style};

use super::gap::{Gap, PosedBody, nearest};
use crate::world::ProxyBody;
use crate::{Actor, BodyId, World};

/// The meters that a controller reaches beyond `grab_reach`, from its grip pose.
const CONTROLLER_REACH: f32 = 0.05;
/// That pose's position in the wrist's frame, in meters, for either side.
const GRIP_POINT: Vec3 = Vec3::new(0.0, 0.075, 0.032);
/// The meters that open fingers will travel beyond the point that they close on.
const OPEN_REACH: f32 = 0.02;
/// Nothing further than this from the wrist, and `grab_reach`, is looked at, in meters.
const HAND_LENGTH: f32 = 0.26;
/// A body lies behind a finger if its normal and the finger's pad agree by more than this cosine.
const BEHIND: f32 = 0.5;
/// Meters. Godot's engines let a body rest this deep in another, which can bury a coin in a table.
const SUNK: f32 = 0.02;
/// Normals that agree by more than this cosine are on one side of a body.
const SAME_SIDE: f32 = 0.7;

/// The tracked hand, grown from a wrist at `wrist`. `ghost` is at life size.
pub(super) fn grown_from(wrist: &Pose, ghost: &HandPose, scale: f32) -> HandPose {
    let tracked = ghost[Joint::Wrist];
    let scaled = Pose::from_parts(tracked.translation * scale, tracked.rotation);
    ghost.transformed(&(*wrist * scaled.inverse()), scale)
}

/// The point that the fingers close on.
pub(super) fn closing_point(hand: &HandPose, style: Style) -> Vec3 {
    match style {
        Style::Pinch => pinch_point(hand),
        Style::WholeHand => grasp_point(hand),
    }
}

impl Actor {
    /// The box about the hand, and `margin` meters more at life size.
    pub(super) fn surroundings(&self, margin: f32) -> Aabb {
        let half = Vec3::splat((HAND_LENGTH + margin) * self.scale);
        Aabb::from_half_extents(self.bones[0].pose.translation, half)
    }

    /// Whether the body is on its layers, and is not one that it always passes through.
    pub(super) fn may_touch(&self, id: BodyId, body: &ProxyBody) -> bool {
        let is_offered = self.scans(body) || self.bones_in_reach.contains(&id);
        is_offered && self.root != Some(id) && !self.exceptions.contains(&id)
    }

    pub(super) fn can_lift(&self, body: &ProxyBody) -> bool {
        let strength = self.strength * body.rules.strength_scale;
        body.dynamics().map_or(body.rules.thaws, |d| {
            d.mass * d.gravity.length().max(1.0) < strength
        })
    }
}

/// One hand's reach in one tick, in the solver's space.
pub(super) struct Reach<'a> {
    pub actor: &'a Actor,
    /// The tracked fingers on the solved wrist. The solved ones may be held back by a table.
    pub hand: HandPose,
    pub attempt: Option<Attempt>,
    pub intent: &'a Intent,
    /// From the solved wrist to the tracked one.
    pub lag: Vec3,
    /// The body that the hand was at a tick ago.
    pub approached: Option<BodyId>,
    /// `grab_reach`, in meters at life size.
    pub range: f32,
}

impl Reach<'_> {
    pub fn is_controller(&self) -> bool {
        self.intent.buttons().is_some()
    }

    /// Whether the hand was a fist already when it came to the body, and so means to push it.
    pub fn arrives_closed(&self, id: BodyId) -> bool {
        let bend = self.intent.closure().bend;
        !self.is_controller() && self.approached != Some(id) && bend[1].min(bend[2]) > ROLLED_IN
    }

    /// The gap to the part of the hand that would take the body, if it is within reach.
    pub fn gap(&self, body: PosedBody) -> Option<Gap> {
        let range = |beyond: f32| (self.range + beyond) * self.actor.scale;
        if self.is_controller() {
            return body.gap_to_point(self.grip_point(), range(CONTROLLER_REACH));
        }
        let Some(attempt) = self.attempt else {
            let points =
                [Style::Pinch, Style::WholeHand].map(|style| closing_point(&self.hand, style));
            return nearest(
                points
                    .into_iter()
                    .filter_map(|point| body.gap_to_point(point, range(OPEN_REACH))),
            );
        };
        let fingers = Finger::ALL
            .into_iter()
            .filter(|finger| attempt.fingers[*finger as usize]);
        nearest(fingers.filter_map(|finger| {
            let joints = finger.joints();
            let gap_to =
                |joint: &Joint| Some((*joint, body.gap_to_bone(&self.hand, *joint, range(0.0))?));
            match attempt.style {
                Style::Pinch => Some(gap_to(&joints[joints.len() - 2])?.1),
                Style::WholeHand if finger == Finger::Thumb => None,
                // What lies before the knuckles of a closing fist is about to be pushed.
                Style::WholeHand => {
                    let gaps = joints[1..].iter().filter_map(gap_to);
                    let (joint, gap) = gaps.min_by(|a, b| a.1.distance.total_cmp(&b.1.distance))?;
                    ((self.hand[joint].rotation * Vec3::Z).dot(gap.normal) < BEHIND).then_some(gap)
                }
            }
        }))
    }

    /// Whether the attempt has gone far enough to take a body that is within reach.
    pub fn is_complete_for(&self, body: PosedBody) -> bool {
        let side_at = |joint| {
            let gap = body.gap_to_bone(&self.hand, joint, self.range * self.actor.scale)?;
            gap.normal.try_normalize()
        };
        let straddles = || {
            let mut fingers = [Joint::IndexDistal, Joint::MiddleDistal, Joint::RingDistal]
                .into_iter()
                .filter_map(side_at);
            side_at(Joint::ThumbDistal)
                .is_some_and(|thumb| fingers.any(|finger| finger.dot(thumb) < SAME_SIDE))
        };
        self.attempt
            .is_some_and(|attempt| attempt.is_complete || (attempt.spans && straddles()))
    }

    /// The hand's speed, and the part of that which is towards a body, in m/s at life size. It is
    /// measured against the body if it `is_relative`, and otherwise against play space.
    pub fn motion(&self, body: &ProxyBody, is_relative: bool) -> (f32, f32) {
        let (wrist, at) = (
            &self.actor.bones[0],
            self.hand.position(Joint::MiddleProximal),
        );
        let gap = PosedBody::as_it_lies(body).gap_to_point(at, HAND_LENGTH * self.actor.scale);
        let to_center = (body.pose * body.center() - at).normalize_or_zero();
        let towards = gap.map_or(to_center, |gap| (-gap.normal).normalize_or(to_center));
        let reference = match is_relative {
            true => body.velocity_at(at),
            false => self.actor.space.velocity_at(at).linear,
        };
        let velocity =
            (wrist.velocity.at(at - wrist.pose * wrist.center()) - reference) / self.actor.scale;
        (velocity.length(), velocity.dot(towards))
    }

    fn grip_point(&self) -> Vec3 {
        self.actor.bones[0].pose * (GRIP_POINT * self.actor.scale)
    }

    /// Meters from the point that the player aims with. Of several bodies, the nearest is meant.
    pub fn aiming_error(&self, body: PosedBody) -> f32 {
        let to = |point: Vec3| {
            body.gap_to_point(point + self.lag, HAND_LENGTH * self.actor.scale)
                .map_or(f32::MAX, |gap| gap.distance)
        };
        let by = |style| to(closing_point(&self.hand, style));
        match self.attempt {
            _ if self.is_controller() => to(self.grip_point()),
            Some(attempt) => by(attempt.style_for(body.body.radius() / self.actor.scale)),
            None => by(Style::Pinch).min(by(Style::WholeHand)),
        }
    }

    /// Whether nothing, such as a pane of glass, lies between the solved hand and the body.
    /// That may be `beyond` meters further than the hand reaches.
    pub fn is_open_to(&self, world: &World, id: BodyId, body: PosedBody, beyond: f32) -> bool {
        let actor = self.actor;
        let range = (self.range + CONTROLLER_REACH) * actor.scale + beyond;
        let colliders = actor.colliders.iter();
        let gaps = colliders.filter_map(|collider| {
            body.gap_to_collider(collider, &actor.bones[collider.capsule.bone].pose, range)
        });
        let Some(gap) = nearest(gaps) else {
            return false;
        };
        let way = Aabb::from_points([gap.from, gap.to]);
        let mut others = world.proxies.iter().filter(|(other, proxy)| {
            **other != id
                && way.intersects(&proxy.bounds)
                && actor.may_touch(**other, proxy)
                && !actor.spared.contains(other)
        });
        gap.distance <= 0.0
            || others.all(|(_, other)| {
                let other = PosedBody::as_it_lies(other);
                let end = match other.meets([gap.to; 2]) {
                    true => gap.to.move_towards(gap.from, SUNK),
                    false => gap.from.lerp(gap.to, 0.98),
                };
                !other.meets([gap.from, end])
            })
    }
}
