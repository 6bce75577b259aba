//! Sees that fingers have closed on a body, or around it.

use glam::Vec3;
use tangible_hand::gesture::{FINGER_LEVER, Intent};
use tangible_hand::{Finger, HandPose, Joint};

use super::gap::PosedBody;
use crate::hand::rank;
use crate::{Actor, BodyId};

/// Two normals oppose each other below this cosine.
const OPPOSED: f32 = -0.3;
/// The meters by which a finger must lately have closed, for a grasp that presses.
const PRESSING_TRAVEL: f32 = 0.005;
/// A finger that is still closing, and has by this many meters, need not press: one that holds a
/// real thing stops a little short of it. Two such may be the second off the body, together.
const CLOSING_TRAVEL: f32 = 0.012;
const NEAR: f32 = 0.016;
/// A finger that is bent by more radians than this, and has closed by the second, makes a loop.
const LOOPED: f32 = 2.4;
const LOOPING: f32 = 0.6;
/// A body passes through a loop if it meets a spoke of this radius, in meters.
const SPOKE_RADIUS: f32 = 0.003;

/// Where the inner side of the hand is on a body, or near it.
#[derive(Clone, Copy, Debug)]
struct Pad {
    joint: Joint,
    point: Vec3,
    /// Out of the body.
    normal: Vec3,
    /// Meters.
    distance: f32,
    touches: bool,
    presses: bool,
}

/// The solved hand and the player's intent, in one tick.
pub(super) struct Witness<'a> {
    pub actor: &'a Actor,
    /// The joint of each capsule.
    pub segments: &'a [Joint],
    /// World space.
    pub solved: &'a HandPose,
    pub intent: &'a Intent,
}

impl Witness<'_> {
    /// The fingers that grasp the body, thumb first. With `assisted`, fingers that are still closing
    /// count from a little further off, and on a body that they pass through.
    pub fn grasping_fingers(
        &self,
        id: BodyId,
        body: PosedBody,
        assisted: bool,
    ) -> Option<[bool; 5]> {
        let pads = self.pads(id, body, assisted);
        let mut fingers = [false; 5];
        for (pad, other) in pads
            .iter()
            .flat_map(|pad| pads.iter().map(move |other| (pad, other)))
        {
            let Some(finger) = pad.joint.finger().filter(|finger| *finger != Finger::Thumb) else {
                continue;
            };
            let against_thumb =
                other.joint.finger() == Some(Finger::Thumb) && rank(other.joint) > 0;
            if rank(pad.joint) <= 0 || !(against_thumb || rank(other.joint) <= 0) {
                continue;
            }
            // A hand wedged in a gap has opposed normals too, but the body is not between them.
            let is_between = (other.point - pad.point).dot(other.normal - pad.normal) > 0.0;
            // Two that both press hold by friction up to a right angle.
            let is_opposed = pad.normal.dot(other.normal)
                < if pad.presses && other.presses {
                    0.0
                } else {
                    OPPOSED
                };
            let has_closed = match assisted {
                true => {
                    pad.distance + other.distance < NEAR * self.actor.scale
                        && self.intent.closing_by(finger, against_thumb) > CLOSING_TRAVEL
                }
                false => {
                    (pad.touches || other.touches)
                        && self.intent.closed_by(finger, against_thumb) > PRESSING_TRAVEL
                }
            };
            if is_between && is_opposed && has_closed {
                fingers[finger as usize] = true;
                fingers[0] |= against_thumb;
            }
        }
        Some(fingers)
            .filter(|fingers| fingers.contains(&true))
            .or_else(|| self.loops(body).filter(|_| !pads.is_empty()))
    }

    fn pads(&self, id: BodyId, body: PosedBody, assisted: bool) -> Vec<Pad> {
        let mut pads = Vec::new();
        if assisted {
            let colliders = self.actor.colliders.iter().zip(self.segments);
            for (collider, joint) in colliders.filter(|(collider, _)| collider.enabled) {
                let bone = &self.actor.bones[collider.capsule.bone].pose;
                body.visit_collider(collider, bone, NEAR * self.actor.scale, |gap| {
                    pads.push(Pad {
                        joint: *joint,
                        point: gap.to,
                        normal: gap.normal,
                        distance: gap.distance.max(0.0),
                        touches: false,
                        presses: false,
                    });
                });
            }
        } else {
            let contacts = self
                .actor
                .contacts
                .iter()
                .filter(|contact| contact.is_with(id));
            pads.extend(contacts.map(|contact| Pad {
                joint: self.segments[contact.capsule],
                point: contact.point,
                normal: contact.normal,
                distance: contact.distance,
                touches: contact.is_touching(),
                presses: contact.impulse > 0.0,
            }));
        }
        // The back of a finger holds nothing.
        pads.retain(|pad| (self.solved[pad.joint].rotation * Vec3::Z).dot(pad.normal) < 0.75);
        pads
    }

    /// The fingers, if there are two, that have closed around a body too thin to fill the fist.
    fn loops(&self, body: PosedBody) -> Option<[bool; 5]> {
        let at = |joint: &Joint| self.solved.position(*joint) - self.actor.origin;
        let fingers = Finger::ALL.map(|finger| {
            let joints = &finger.joints()[1..];
            let is_looped = finger != Finger::Thumb
                && self.intent.closure().bend[finger as usize] > LOOPED
                && self.intent.closed_by(finger, false) > LOOPING * FINGER_LEVER;
            is_looped && {
                let middle = joints.iter().map(at).sum::<Vec3>() / joints.len() as f32;
                let in_palm = at(&joints[0]).lerp(at(&finger.joints()[0]), 0.3);
                let radius = SPOKE_RADIUS * self.actor.scale;
                let mut rim = joints.iter().map(at).chain([in_palm]);
                rim.any(|end| body.gap_to_capsule([middle, end], radius, 0.0).is_some())
            }
        });
        (fingers.iter().filter(|loops| **loops).count() >= 2).then_some(fingers)
    }
}
