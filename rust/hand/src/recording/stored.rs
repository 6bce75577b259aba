//! The file's JSON as serde reads it, and its way from there to a [`Recording`].

use glam::{Quat, Vec3, Vec4};
use serde::{Deserialize, Deserializer};

use super::limits::{List, Listed, MAX_COORDINATE};
use super::{Fault, Frame, MAX_FRAMES, OPENXR_TO_GODOT, Recording, VERSION};
use crate::{HandPose, JOINT_COUNT, Pose, Side};

/// The part that every version shares.
#[derive(Deserialize)]
pub(super) struct Header {
    version: Option<f64>,
}

impl Header {
    pub fn check(self) -> Result<(), Fault> {
        match self.version {
            Some(version) if version > f64::from(VERSION) => Err(Fault::NewerVersion(version)),
            Some(version) if version != f64::from(VERSION) => {
                Err(Fault::Foreign(format!("there is no version {version}")))
            }
            _ => Ok(()),
        }
    }
}

#[derive(Deserialize)]
#[serde(expecting = "an object with a \"frames\" key")]
pub(super) struct Document {
    version: Option<f64>,
    frames: Option<List<ReadFrame, MAX_FRAMES>>,
}

impl Document {
    pub fn into_recording(self) -> Result<Recording, Fault> {
        let Self { version, frames } = self;
        Header { version }.check()?;
        let frames = frames.ok_or_else(|| Fault::Foreign("it has no \"frames\" key".into()))?;
        let (mut recording, mut has_hand_key) = (Recording::default(), false);
        for (index, read) in frames.items.into_iter().enumerate() {
            has_hand_key |= read.has_hand_key;
            recording.push(
                read.frame
                    .map_err(|cause| Fault::BadFrame { index, cause })?,
            )?;
        }
        match frames.count {
            0 => Err(Fault::NoFrames),
            count if count > MAX_FRAMES => Err(Fault::TooManyFrames),
            _ if has_hand_key || recording.has_head => Ok(recording),
            _ => Err(Fault::Foreign(
                "no frame has a \"left\", \"right\" or \"head\" key".into(),
            )),
        }
    }
}

/// Each frame is converted as soon as it is read, since the stored form is three times as large.
#[derive(Deserialize)]
#[serde(from = "StoredFrame")]
struct ReadFrame {
    frame: Result<Frame, String>,
    has_hand_key: bool,
}

impl Listed for ReadFrame {
    const PLURAL: &str = "frames";
}

impl Listed for StoredJoint {
    const PLURAL: &str = "joints";
}

impl Listed for f64 {
    const PLURAL: &str = "numbers";
}

impl From<StoredFrame> for ReadFrame {
    fn from(stored: StoredFrame) -> Self {
        Self {
            has_hand_key: stored.left.is_some() || stored.right.is_some(),
            frame: stored.into_frame(),
        }
    }
}

/// A hand's outer `Option` tells an absent key from a null.
#[derive(Deserialize)]
#[serde(expecting = "a frame: an object with a \"t\" key")]
struct StoredFrame {
    t: f64,
    head: Option<List<f64, 7>>,
    #[serde(default, deserialize_with = "present")]
    left: Option<Option<StoredHand>>,
    #[serde(default, deserialize_with = "present")]
    right: Option<Option<StoredHand>>,
}

fn present<'de, D: Deserializer<'de>, T: Deserialize<'de>>(from: D) -> Result<Option<T>, D::Error> {
    T::deserialize(from).map(Some)
}

impl StoredFrame {
    fn into_frame(self) -> Result<Frame, String> {
        let head = self.head.map(|head| stored_pose(head.exactly()?));
        let hand = |side: Side, stored: Option<Option<StoredHand>>| {
            let pose = stored.flatten().map(|hand| hand.pose().map(Box::new));
            pose.transpose()
                .map_err(|cause| format!("the {} hand {cause}", side.name()))
        };
        Ok(Frame {
            time: self.t,
            head: head
                .transpose()
                .map_err(|cause| format!("the head {cause}"))?,
            hands: [hand(Side::Left, self.left)?, hand(Side::Right, self.right)?],
        })
    }
}

#[derive(Deserialize)]
#[serde(expecting = "a hand: null, or an object with a \"joints\" key")]
struct StoredHand {
    joints: List<StoredJoint, JOINT_COUNT>,
}

impl StoredHand {
    fn pose(&self) -> Result<HandPose, String> {
        let mut hand = HandPose {
            joints: [Pose::IDENTITY; JOINT_COUNT],
            radii: [0.0; JOINT_COUNT],
        };
        for (index, joint) in self.joints.exactly()?.iter().enumerate() {
            let at_joint = |cause| format!("{cause}, at joint {index}");
            let [pose @ .., radius] = joint.exactly().map_err(at_joint)?;
            hand.joints[index] = stored_pose(pose).map_err(at_joint)?;
            hand.joints[index].rotation *= OPENXR_TO_GODOT;
            hand.radii[index] = in_range(*radius).map_err(at_joint)?;
        }
        Ok(hand)
    }
}

/// From a position and a quaternion, x first.
fn stored_pose(numbers: &[f64; 7]) -> Result<Pose, String> {
    let mut values = [0.0; 7];
    for (value, number) in values.iter_mut().zip(numbers) {
        *value = in_range(*number)?;
    }
    let rotation = Vec4::from_slice(&values[3..]);
    if rotation.length() < 1e-3 {
        return Err("has a rotation of length zero".into());
    }
    let rotation = Quat::from_vec4(rotation.normalize());
    Ok(Pose::from_parts(Vec3::from_slice(&values), rotation))
}

type StoredJoint = List<f64, 8>;

fn in_range(number: f64) -> Result<f32, String> {
    if number.abs() <= f64::from(MAX_COORDINATE) {
        Ok(number as f32)
    } else {
        Err(format!("has the value {number:e}, which is out of range"))
    }
}
