//! Finds the hand in a user's skeleton, and poses that skeleton.
//!
//! [`Rig::detect`] looks for fingers by their names, then by their shape, and works out the rig's
//! own axes from its rest pose. The [`Rig`] then carries poses both ways: [`Rig::pose_bones`] from
//! a hand to the bones, and [`Rig::read_hand`] from the bones to a hand.

mod arm;
mod armature;
mod by_name;
mod by_shape;
mod detect;
mod digit;
mod fingertip;
pub(crate) mod frames;
mod names;
mod rest;
mod retarget;
mod segments;

use glam::Vec3;

use arm::Arm;
pub use arm::ArmState;
pub use armature::{Armature, Bone};
pub use retarget::Bones;
pub use segments::Corner;

use crate::{Finger, HandPose, JOINT_COUNT, Joint, Side};

/// The bone that stands for each joint.
type BoneMap = [Option<usize>; JOINT_COUNT];

/// A user's correction: the name of the bone for a joint, or an empty name for no bone.
pub type Override = (Joint, String);

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RigError {
    #[error("it has no bones")]
    Empty,
    #[error("bone \"{0}\" has a rest transform that is not finite, or is its own ancestor")]
    BrokenBone(String),
    #[error("it has no bone named \"{name}\", which the bone overrides give for {joint:?}")]
    UnknownBone { joint: Joint, name: String },
    #[error(
        "no {} hand was found in it: missing are the {}. A hand needs a wrist and two fingers",
        side.name(),
        missing.join(", ")
    )]
    NoHand {
        side: Side,
        missing: Vec<&'static str>,
    },
    #[error("the bones of its hand have no length or no width at rest")]
    Collapsed,
}

/// One hand of an armature.
#[derive(Clone, Debug)]
pub struct Rig {
    armature: Armature,
    side: Side,
    bones: BoneMap,
    /// In the armature's rest space and units. Joints without a bone are estimated.
    rest: HandPose,
    /// The point of each fingertip, in rest space, that is laid on the hand's tip joint.
    tips: [Vec3; 5],
    /// How far the skin ends beyond those points, in radii of the tip. 0 if it was not measured.
    overhangs: [f32; 5],
    lone: bool,
    /// Whether its fingers are made of parts, with no skin to bridge a joint that is moved.
    is_segmented: bool,
    arm: Option<Arm>,
    /// The bones that posing visits, parents first.
    steps: Vec<retarget::Step>,
}

impl Rig {
    /// Finds the hand that appears as the `side` one. A lone hand is taken whatever its side.
    pub fn detect(
        armature: Armature,
        side: Side,
        overrides: &[Override],
    ) -> Result<Self, RigError> {
        let found = detect::find_hand(&armature, side, overrides)?;
        let rest = rest::joints(&armature, &found.bones, side).ok_or(RigError::Collapsed)?;
        let lone = !found.has_other_hand && detect::is_alone(&armature, &found.bones, &rest);
        let wrist = found.bones[Joint::Wrist.index()].filter(|_| !lone);
        Ok(Self {
            arm: wrist.and_then(|wrist| Arm::find(&armature, wrist, &rest, side)),
            is_segmented: false,
            steps: retarget::plan(&armature, &found.bones, lone),
            tips: Finger::ALL.map(|finger| rest.position(finger.tip())),
            overhangs: [0.0; 5],
            bones: found.bones,
            armature,
            side,
            rest,
            lone,
        })
    }

    pub fn armature(&self) -> &Armature {
        &self.armature
    }

    pub fn side(&self) -> Side {
        self.side
    }

    pub fn bone(&self, joint: Joint) -> Option<usize> {
        self.bones[joint.index()]
    }

    /// Whether the armature is just this hand, with at most a forearm, and not a body.
    pub fn is_lone_hand(&self) -> bool {
        self.lone
    }

    /// Whether the rest pose is plainly that of the other hand, so that fingers bend backwards.
    pub fn looks_like_other_side(&self) -> bool {
        detect::palm_side_evidence(&self.rest) < -0.25
    }

    fn has_finger(&self, finger: Finger) -> bool {
        has_finger(&self.bones, finger)
    }
}

/// The finger's joints that turn a bone, with those bones, from the wrist outwards.
fn finger_bones(bones: &BoneMap, finger: Finger) -> impl Iterator<Item = (Joint, usize)> + '_ {
    let joints = finger.joints().iter().filter(|joint| !joint.is_tip());
    joints.filter_map(|&joint| Some((joint, bones[joint.index()]?)))
}

/// A finger counts when a bone beyond the palm moves it.
fn has_finger(bones: &BoneMap, finger: Finger) -> bool {
    finger_bones(bones, finger).any(|(joint, _)| joint >= finger.knuckle())
}
