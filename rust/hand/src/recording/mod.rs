//! Recorded hand motion, and its file format.

mod error;
mod limits;
mod read;
mod stored;
mod write;

use std::f32::consts::FRAC_1_SQRT_2;

use glam::Quat;

use crate::{HandPose, Pose, Side};

pub use error::{Fault, RecordingError};
pub use limits::{MAX_BYTES, MAX_DEPTH, MAX_FRAMES};

/// The newest format that can be read, and the one that is written.
pub const VERSION: u32 = 1;

/// Files hold OpenXR's joint axes (-Z to the fingertip, +Y out of the back of the hand). This half
/// turn takes them to Godot's, and back.
const OPENXR_TO_GODOT: Quat = Quat::from_xyzw(0.0, -FRAC_1_SQRT_2, FRAC_1_SQRT_2, 0.0);

/// A playhead that is a sum of ticks may fall short of a frame's time by rounding. Within this
/// many seconds it has reached the frame.
pub const TIME_TOLERANCE: f64 = 1e-6;

/// One instant, in play space. What was not tracked is None.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Frame {
    /// In seconds.
    pub time: f64,
    /// Looks along -Z.
    pub head: Option<Pose>,
    /// Left, then right, in Godot's joint axes.
    pub hands: [Option<Box<HandPose>>; 2],
}

impl Frame {
    pub fn hand(&self, side: Side) -> Option<&HandPose> {
        self.hands[side as usize].as_deref()
    }

    fn is_storable(&self) -> bool {
        let in_range = |value: &f32| value.abs() <= limits::MAX_COORDINATE;
        let hands = || self.hands.iter().flatten();
        let mut poses = hands().flat_map(|hand| &hand.joints).chain(&self.head);
        hands().flat_map(|hand| &hand.radii).all(in_range)
            && poses.all(|pose| {
                pose.rotation.is_normalized() && pose.translation.to_array().iter().all(in_range)
            })
    }
}

/// Frames in order of time. The times that its methods take count from the first frame.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Recording {
    frames: Vec<Frame>,
    has_hand: [bool; 2],
    has_head: bool,
}

impl Recording {
    /// Appends a frame, unless the file format could not hold it.
    pub fn push(&mut self, frame: Frame) -> Result<(), Fault> {
        let index = self.frames.len();
        if index >= MAX_FRAMES {
            return Err(Fault::TooManyFrames);
        }
        let refuse = |cause| Err(Fault::BadFrame { index, cause });
        let start = self.frames.first().map_or(frame.time, |first| first.time);
        if !(frame.time - start).is_finite() {
            return refuse("its time is out of range".into());
        }
        if let Some(last) = self.frames.last().filter(|last| frame.time < last.time) {
            let (from, to) = (last.time, frame.time);
            return refuse(format!("time runs backwards, from {from} s to {to} s"));
        }
        if !frame.is_storable() {
            return refuse("a pose is out of range".into());
        }

        self.has_head |= frame.head.is_some();
        for side in Side::BOTH {
            self.has_hand[side as usize] |= frame.hand(side).is_some();
        }
        self.frames.push(frame);
        Ok(())
    }

    pub fn frames(&self) -> &[Frame] {
        &self.frames
    }

    /// Seconds from the first frame to the last.
    pub fn duration(&self) -> f64 {
        match self.frames.as_slice() {
            [first, .., last] => last.time - first.time,
            _ => 0.0,
        }
    }

    /// Whether any frame holds that hand.
    pub fn has_hand(&self, side: Side) -> bool {
        self.has_hand[side as usize]
    }

    pub fn has_head(&self) -> bool {
        self.has_head
    }

    /// The hand at `time`, which is clamped to the recording. A hand keeps its last pose up to the
    /// first frame without it, and is None from there up to the next frame with it.
    pub fn sample(&self, side: Side, time: f64) -> Option<HandPose> {
        self.interpolate(time, |frame| frame.hand(side), HandPose::lerp)
    }

    /// The head at `time`, by the rules of [`Self::sample`].
    pub fn head(&self, time: f64) -> Option<Pose> {
        self.interpolate(time, |frame| frame.head.as_ref(), Pose::lerp)
    }

    fn interpolate<T: Copy>(
        &self,
        time: f64,
        part: impl Fn(&Frame) -> Option<&T>,
        lerp: impl Fn(&T, &T, f32) -> T,
    ) -> Option<T> {
        let time = self.frames.first()?.time + time.max(0.0);
        let reached = |frame: &Frame| frame.time <= time + TIME_TOLERANCE;
        let next = self.frames.partition_point(reached);
        let before = self.frames.get(next.checked_sub(1)?)?;
        let from = part(before)?;
        let blended = self.frames.get(next).and_then(|after| {
            let weight = (time - before.time) / (after.time - before.time);
            let to = part(after).filter(|_| weight > 0.0)?;
            Some(lerp(from, to, weight as f32))
        });
        Some(blended.unwrap_or(*from))
    }
}
