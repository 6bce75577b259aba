//! Sees when a hand has closed on a body, and when it lets go.
//!
//! A grasp is two contacts that oppose each other, made by fingers that the player has just closed.
//! It ends when the *tracked* fingers leave the body: the solved ones lag, and rest on it.

use glam::Vec3;
use rapier3d::parry::shape::Capsule;
use tangible_hand::{Finger, HandPose, Joint, Pose};

use super::layout::rank;
use crate::motion::angle_about;
use crate::world::ProxyBody;
use crate::{BodyId, Contact};

/// Two normals oppose each other below this cosine.
const OPPOSED: f32 = -0.3;
/// A finger is closing if it is this many radians more bent than it lately was.
const CLOSING: f32 = 0.12;
/// So is a pinch whose tips are this many meters closer.
const NARROWING: f32 = 0.006;
/// The time constant, in seconds, with which a closing motion is forgotten.
const MEMORY: f32 = 1.5;
/// The meters by which the tracked fingers must clear the body to let go.
const CLEARANCE: f32 = 0.007;
/// A hold without opposing fingers ends when they straighten by this many radians.
const STRAIGHTENING: f32 = 0.6;
/// A finger that is off the body has let go once it undoes this many times what counts as closing.
const WIDE_OPEN: f32 = 5.0;
/// A finger that is bent by more radians than this makes a loop.
const LOOPED: f32 = 2.4;
/// A body passes through a loop if it meets a spoke of this radius, in meters.
const SPOKE_RADIUS: f32 = 0.003;

/// How closed a tracked hand is.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Closure {
    /// The sum of each finger's joint angles, in radians.
    bend: [f32; 5],
    /// From the thumb's tip to each finger's, in meters at life size.
    gap: [f32; 5],
}

impl Closure {
    pub fn of(hand: &HandPose) -> Self {
        let bend = |finger: Finger| {
            let joints = finger.joints();
            let angles = joints[..joints.len() - 1].windows(2);
            angles
                .map(|pair| {
                    angle_about(hand[pair[0]].rotation.inverse() * hand[pair[1]].rotation, 0)
                })
                .sum()
        };
        Self {
            bend: Finger::ALL.map(bend),
            gap: Finger::ALL.map(|finger| {
                hand.position(finger.tip())
                    .distance(hand.position(Joint::ThumbTip))
            }),
        }
    }

    /// As a memory of the most open pose: takes any opening at once, and closing slowly.
    pub fn remember(&mut self, now: &Self, dt: f32) {
        let forget = (dt / MEMORY).min(1.0);
        for i in 0..5 {
            self.bend[i] = (self.bend[i] + (now.bend[i] - self.bend[i]) * forget).min(now.bend[i]);
            self.gap[i] = (self.gap[i] + (now.gap[i] - self.gap[i]) * forget).max(now.gap[i]);
        }
    }

    fn mean_bend(&self) -> f32 {
        self.bend[1..].iter().sum::<f32>() / 4.0
    }
}

/// A finger, and what it presses the body against.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Pair {
    finger: Finger,
    /// Otherwise the palm.
    against_thumb: bool,
}

impl Pair {
    /// How far this pair has closed from one pose to the other, where 1 is just enough to count.
    fn closing(self, from: &Closure, to: &Closure) -> f32 {
        let i = self.finger as usize;
        let bending = (to.bend[i] - from.bend[i]) / CLOSING;
        if self.against_thumb {
            bending.max((from.gap[i] - to.gap[i]) / NARROWING)
        } else {
            bending
        }
    }

    fn opened(self, from: &Closure, to: &Closure) -> bool {
        let i = self.finger as usize;
        let straighter = from.bend[i] - to.bend[i];
        if self.against_thumb {
            // Tips that pass each other in a fist also move apart.
            to.gap[i] > from.gap[i] + NARROWING / 2.0 && straighter > -CLOSING
        } else {
            straighter > CLOSING / 2.0
        }
    }
}

/// The solved hand's contacts and the tracked hand's pose, in one tick.
pub(super) struct Evidence<'a> {
    pub contacts: &'a [Contact],
    /// The joint of each capsule.
    pub segments: &'a [Joint],
    /// World space.
    pub solved: &'a HandPose,
    /// The solver's origin in the world.
    pub origin: Vec3,
    pub closure: Closure,
    /// The most open that the hand lately was.
    pub opened: Closure,
}

impl Evidence<'_> {
    fn pairs(&self, body: BodyId) -> impl Iterator<Item = Pair> {
        let on_pads = move || {
            let located = self
                .contacts
                .iter()
                .filter(move |contact| contact.is_with(body))
                .map(|contact| (self.segments[contact.capsule], contact));
            // The back of a finger holds nothing.
            located.filter(|(joint, contact)| {
                (self.solved[*joint].rotation * Vec3::Z).dot(contact.normal) < 0.75
            })
        };
        let fingers = on_pads().filter(|(joint, _)| rank(*joint) > 0);
        fingers.flat_map(move |(joint, contact)| {
            on_pads().filter_map(move |(other_joint, other)| {
                let finger = joint.finger()?;
                let against_thumb =
                    other_joint.finger() == Some(Finger::Thumb) && rank(other_joint) > 0;
                let fits = if against_thumb {
                    finger != Finger::Thumb
                } else {
                    rank(other_joint) <= 0 && finger != Finger::Thumb
                };
                // A hand wedged in a gap has opposed normals too, but the body is not between them.
                let between =
                    (other.point - contact.point).dot(other.normal - contact.normal) > 0.0;
                let pressed = contact.is_touching() || other.is_touching();
                // Two that both press hold by friction up to a right angle.
                let opposed = contact.normal.dot(other.normal)
                    < if contact.impulse.min(other.impulse) > 0.0 {
                        0.0
                    } else {
                        OPPOSED
                    };
                (fits && between && pressed && opposed).then_some(Pair {
                    finger,
                    against_thumb,
                })
            })
        })
    }

    /// Whether the fingers have just closed around a body that is too thin to fill the fist.
    pub fn is_caging(&self, body: &ProxyBody, scale: f32) -> bool {
        let loops = Finger::ALL[1..].iter().filter(|finger| {
            let (i, joints) = (**finger as usize, &finger.joints()[1..]);
            let middle = joints
                .iter()
                .map(|joint| self.solved.position(*joint))
                .sum::<Vec3>()
                / joints.len() as f32;
            let in_palm = self
                .solved
                .position(joints[0])
                .lerp(self.solved.position(finger.joints()[0]), 0.3);
            let rim = joints
                .iter()
                .map(|joint| self.solved.position(*joint))
                .chain([in_palm]);
            let mut spokes = rim.map(|end| {
                Capsule::new(
                    middle - self.origin,
                    end - self.origin,
                    SPOKE_RADIUS * scale,
                )
            });
            self.closure.bend[i] > LOOPED.max(self.opened.bend[i] + STRAIGHTENING)
                && spokes.any(|spoke| body.distance_to(&Pose::IDENTITY, &spoke, 0.0).is_some())
        });
        loops.count() >= 2
    }

    /// Whether the hand has just closed on the body.
    pub fn is_grasping(&self, body: BodyId) -> bool {
        self.pairs(body)
            .any(|pair| pair.closing(&self.opened, &self.closure) >= 1.0)
    }
}

/// What holds a body, so that the end of it can be seen.
#[derive(Clone, Debug)]
pub(super) struct Grip {
    pub body: BodyId,
    /// With the hand's closure when each first pressed.
    pairs: Vec<(Pair, Closure)>,
    /// The most that the fingers were bent while holding.
    tightest: f32,
    /// Each finger at its most closed.
    closest: Closure,
    /// Which solved fingers are on the body.
    touching: [bool; 5],
}

impl Grip {
    pub fn new(body: BodyId, closure: &Closure) -> Self {
        Self {
            body,
            pairs: Vec::new(),
            tightest: closure.mean_bend(),
            closest: *closure,
            touching: [true; 5],
        }
    }

    /// Makes a hand that is wide open count as having let go, though it was never seen closed.
    pub fn expect_closed_hand(&mut self) {
        self.tightest = self.tightest.max(2.0 * STRAIGHTENING);
    }

    /// Counts in the fingers that have closed on the body since.
    pub fn update(&mut self, evidence: &Evidence) {
        self.tightest = self.tightest.max(evidence.closure.mean_bend());
        for i in 0..5 {
            self.closest.bend[i] = self.closest.bend[i].max(evidence.closure.bend[i]);
            self.closest.gap[i] = self.closest.gap[i].min(evidence.closure.gap[i]);
        }
        let on_body = evidence
            .contacts
            .iter()
            .filter(|contact| contact.is_with(self.body))
            .map(|contact| evidence.segments[contact.capsule]);
        self.touching = Finger::ALL.map(|finger| {
            on_body
                .clone()
                .any(|joint| joint.finger() == Some(finger) && rank(joint) > 0)
        });
        for pair in evidence.pairs(self.body) {
            if pair.closing(&evidence.opened, &evidence.closure) >= 1.0
                && !self.pairs.iter().any(|(known, _)| *known == pair)
            {
                self.pairs.push((pair, evidence.closure));
            }
        }
    }

    /// `ghost` is the tracked hand at life size, and `wrist` the solved wrist in the body's space.
    /// The fingers are judged as if that were their wrist, so that pulling on the body is no release.
    pub fn is_open(
        &self,
        ghost: &HandPose,
        closure: &Closure,
        wrist: &Pose,
        scale: f32,
        body: &ProxyBody,
    ) -> bool {
        if self.pairs.is_empty() {
            return closure.mean_bend() < self.tightest - STRAIGHTENING;
        }
        let range = 0.05 * scale;
        let place = |joint: Joint| {
            *wrist * (ghost[Joint::Wrist].inverse_transform_point(ghost.position(joint)) * scale)
        };
        let distance = |finger: Finger| {
            let last = &finger.joints()[finger.joints().len() - 3..];
            let segments = last.windows(2).map(|ends| {
                Capsule::new(
                    place(ends[0]),
                    place(ends[1]),
                    ghost.radius(ends[0]) * scale,
                )
            });
            segments
                .filter_map(|capsule| body.distance_to(&Pose::IDENTITY, &capsule, range))
                .fold(range, f32::min)
        };
        self.pairs.iter().all(|(pair, at_first)| {
            let left = !self.touching[pair.finger as usize]
                && pair.closing(closure, &self.closest) > WIDE_OPEN;
            // Tracked fingers are also clear of a thin body once they have gone right through it.
            left || pair.opened(at_first, closure) && {
                let across = if pair.against_thumb {
                    distance(Finger::Thumb)
                } else {
                    0.0
                };
                distance(pair.finger) + across > CLEARANCE * scale
            }
        })
    }
}
