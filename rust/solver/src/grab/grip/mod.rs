//! Places on a body where a hand sits, and the choice among them.
//!
//! A *palm* is OpenXR's grip pose of a hand. A hand on a grip has its palm on that grip's frame.

mod fetching;
mod preview;
mod snapping;
mod steering;

use glam::{Quat, Vec3};
use rapier3d::prelude::*;
use tangible_hand::{Pose, Side, anatomy};

pub use fetching::Landing;
pub use preview::closed_hand;
pub(super) use snapping::Gripping;
pub(crate) use steering::Bias;

use crate::actor::limit;
use crate::motion::{angle_about, turn};
use crate::{ActorId, BodyId, World};

/// The meters of distance that a radian of turning counts as, when grips are compared.
const TURNING_COST: f32 = 0.05;
/// Two hands fit on a grip that slides along this many meters.
const TWO_HANDS_LONG: f32 = 0.15;
/// The damping of a sliding grasp for each newton of its friction, in s/m. It grips fully from 1 cm/s on.
const SLIDING_DAMPING: f32 = 100.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Grip {
    /// The caller's name for it.
    pub id: u64,
    /// In the body's frame.
    pub pose: Pose,
    /// Whether it serves a left hand, and a right one.
    pub sides: [bool; 2],
    /// Meters from it within which a palm gets it.
    pub radius: f32,
    pub priority: i64,
    /// Seconds.
    pub snap_time: f32,
    /// Meters along Z, half on either side of its origin.
    pub slide_length: f32,
    pub free_roll: bool,
    pub trigger_finger: bool,
    pub supporting: bool,
    /// Thumb first, from 0 to 1.
    pub curl_limits: [f32; 5],
}

/// Where a hand is on a grip: meters along its Z, and radians about that.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Placement {
    slide: f32,
    roll: f32,
}

/// How one hand would get one grip.
#[derive(Clone, Copy, Debug)]
pub(super) struct Fit {
    pub grip: Grip,
    placement: Placement,
    /// Meters from the palm.
    distance: f32,
    misfit: f32,
    /// The hand that has it, and leaves no room.
    pub occupant: Option<ActorId>,
}

/// What a hold on a grip shows to other hands, and to the joint.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct GripLink {
    grip: Option<u64>,
    supports: bool,
    /// Whether another hand had the body first, and still has.
    is_later: bool,
    /// The wrist's target before any [`Bias`], and the palm in the wrist's frame.
    ghost: Pose,
    palm: Pose,
    /// Present while the grasp is loose.
    slide: Option<Slide>,
}

#[derive(Clone, Copy, Debug)]
struct Slide {
    /// The grip's middle at the hand's roll, in the body's frame.
    rail: Pose,
    /// Meters to either side.
    reach: f32,
    /// Newtons.
    friction: f32,
}

/// In the wrist's frame.
pub(super) fn palm(side: Side, scale: f32) -> Pose {
    let palm = anatomy::wrist_in_grip(side).inverse();
    Pose::from_parts(palm.translation * scale, palm.rotation)
}

impl Grip {
    /// In the body's frame.
    fn frame(&self, Placement { slide, roll }: Placement) -> Pose {
        self.pose * Pose::from_parts(Vec3::Z * slide, Quat::from_rotation_z(roll))
    }

    /// The nearest to a palm, which is in the body's frame.
    fn placement(&self, palm: &Pose) -> Placement {
        let (local, reach) = (self.pose.inv_mul(palm), self.slide_length / 2.0);
        Placement {
            slide: local.translation.z.clamp(-reach, reach),
            roll: angle_about(local.rotation, 2) * f32::from(self.free_roll),
        }
    }
}

impl GripLink {
    pub fn is_sliding(&self) -> bool {
        self.slide.is_some()
    }

    /// Frees a rigid hold's joint along the grip, while the grasp is loose. `body_frame` is the
    /// body's on its body in Rapier.
    pub fn loosen(&self, joint: &mut GenericJoint, body_frame: Pose) {
        let Some(slide) = self.slide else { return };
        (joint.local_frame1, joint.local_frame2) = (self.palm, body_frame * slide.rail);
        joint.locked_axes -= JointAxesMask::LIN_Z;
        limit(joint, 2, [-slide.reach, slide.reach]);
        joint.motor_axes |= JointAxesMask::LIN_Z;
        joint.motors[2] = JointMotor {
            damping: SLIDING_DAMPING * slide.friction,
            max_force: slide.friction,
            model: MotorModel::ForceBased,
            ..JointMotor::default()
        };
    }
}

impl World {
    /// How a hand fits each of a body's grips that serves its side, at any distance.
    fn fits(&self, hand: ActorId, side: Side, id: BodyId) -> impl Iterator<Item = Fit> {
        let both = self.actors.get(&hand).zip(self.proxies.get(&id));
        let both =
            both.filter(|(actor, body)| !actor.bones.is_empty() && !body.rules.grips.is_empty());
        both.into_iter().flat_map(move |(actor, body)| {
            let palm = body
                .pose
                .inv_mul(&(actor.bones[0].pose * palm(side, actor.scale)));
            let grips = body.rules.grips.iter();
            grips
                .filter(move |grip| grip.sides[side as usize])
                .map(move |grip| {
                    let placement = grip.placement(&palm);
                    let frame = grip.frame(placement);
                    let distance = frame.translation.distance(palm.translation);
                    let angle = turn(frame.rotation, palm.rotation).length();
                    let mut others = self.actors.iter().filter(|(other, _)| **other != hand);
                    let occupant = others.find(|(_, other)| {
                        (other.hold.as_ref()).is_some_and(|hold| hold.link.grip == Some(grip.id))
                    });
                    Fit {
                        grip: *grip,
                        placement,
                        distance,
                        misfit: distance + TURNING_COST * actor.scale * angle,
                        occupant: occupant
                            .filter(|_| grip.slide_length < TWO_HANDS_LONG * actor.scale)
                            .map(|(other, _)| *other),
                    }
                })
        })
    }

    /// The grip that a hand would get if it closed where it is. A free one goes first.
    pub(super) fn best_fit(&self, hand: ActorId, side: Side, id: BodyId) -> Option<Fit> {
        let near = (self.fits(hand, side, id)).filter(|fit| fit.distance <= fit.grip.radius);
        let rank = |fit: &Fit| (fit.occupant.is_none(), fit.grip.priority);
        near.min_by(|a, b| rank(b).cmp(&rank(a)).then(a.misfit.total_cmp(&b.misfit)))
    }

    /// The other hands on a body, or on what is jointed to it.
    pub(super) fn partners(&self, hand: ActorId, id: BodyId) -> Vec<ActorId> {
        let holding = self.actors.iter().filter(|(other, _)| **other != hand);
        let mut holding: Vec<_> = holding
            .filter_map(|(other, actor)| Some((*other, actor.held()?)))
            .collect();
        if holding.iter().any(|(_, held)| *held != id) {
            let assembly = self.assembly(id);
            holding.retain(|(_, held)| assembly.contains(held));
        }
        holding.into_iter().map(|(other, _)| other).collect()
    }

    /// The bodies that go wherever this hand takes them. Empty if they are fixed, too heavy or in
    /// another hand too.
    fn own_load(&self, hand: ActorId) -> Vec<BodyId> {
        let load = self.load_of(hand);
        match load.first() {
            Some(held) if self.partners(hand, *held).is_empty() => load,
            _ => Vec::new(),
        }
    }
}
