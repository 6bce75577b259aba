//! One hand's input on one tick, from a hand tracker or a controller.

use glam::{Mat3, Quat};
use godot::classes::xr_hand_tracker::{HandJointFlags, HandTrackingSource};
use godot::classes::{
    XrControllerTracker, XrHandTracker, XrPositionalTracker, XrServer, XrTracker,
};
use godot::prelude::*;
use tangible_hand::controller::ControllerHand;
use tangible_hand::input::repair::{HandRepair, RawJoint};
use tangible_hand::{Finger, HandPose, Joint, Pose, Side};

use super::controller::ControllerReader;
use super::lease::WeakLease;
use super::published::engine_joint;
use super::{PublishedTracker, standard_tracker_name};
use crate::convert::ToGlam;
use tangible_hand::gesture::Buttons;

/// Everything is in raw play space, valid and finite.
#[derive(Clone, Copy, Debug)]
pub struct HandSample {
    pub pose: HandPose,
    /// The fingers, thumb first, whose pose the runtime only guesses.
    pub guessed: [bool; 5],
    /// Present while the pose comes from a controller.
    pub controller: Option<Buttons>,
    /// That controller's pointing ray, along -Z.
    pub aim: Option<Pose>,
}

/// Reads one hand. It runs no user code and allocates nothing.
pub struct HandInput {
    standard_names: [StringName; 2],
    repair: HandRepair,
    controllers: ControllerReader,
    fingers: ControllerHand,
    own_output: WeakLease,
    refused: bool,
}

impl Default for HandInput {
    fn default() -> Self {
        Self {
            standard_names: Side::BOTH.map(|side| standard_tracker_name(side).into()),
            repair: HandRepair::default(),
            controllers: ControllerReader::default(),
            fingers: ControllerHand::default(),
            own_output: WeakLease::default(),
            refused: false,
        }
    }
}

impl HandInput {
    /// From now on, never reads what `output` publishes, under whatever name. Where that has
    /// displaced another tracker, the displaced one is read.
    pub fn refuse(&mut self, output: &PublishedTracker) {
        self.own_output = output.watch();
    }

    /// Whether the last `read` found only the refused output under its tracker's name.
    pub fn found_own_output(&self) -> bool {
        self.refused
    }

    /// The hand as of now, or None while it is not tracked. An empty `tracker_name` means the
    /// standard tracker of that side. `delta` is the seconds since the last call.
    pub fn read(
        &mut self,
        side: Side,
        tracker_name: &StringName,
        controller_fallback: bool,
        delta: f32,
    ) -> Option<HandSample> {
        let named_controller = match self
            .find(side, tracker_name)
            .map(Gd::try_cast::<XrHandTracker>)
        {
            Some(Ok(tracker)) => {
                if let Some(sample) = self.read_hand(side, &tracker) {
                    self.fingers = ControllerHand::default();
                    return Some(sample);
                }
                None
            }
            Some(Err(other)) => other.try_cast::<XrControllerTracker>().ok(),
            None => None,
        };
        let controller = match named_controller {
            _ if !controller_fallback => None,
            Some(named) => Some(named.upcast()),
            None => self.controllers.find(side),
        };
        let sample = controller.and_then(|tracker| self.read_controller(side, &tracker, delta));
        if sample.is_none() {
            self.fingers = ControllerHand::default();
        }
        sample
    }

    fn find(&mut self, side: Side, name: &StringName) -> Option<Gd<XrTracker>> {
        self.refused = false;
        let standard = &self.standard_names[side as usize];
        let name = if name.is_empty() { standard } else { name };
        let tracker = XrServer::singleton().get_tracker(name)?;
        let found = self.own_output.beneath(&tracker).unwrap_or(Some(tracker));
        self.refused = found.is_none();
        found
    }

    /// Not a `Gd`, each use of which checks once more that its object is alive.
    fn read_hand(&mut self, side: Side, tracker: &XrHandTracker) -> Option<HandSample> {
        if !tracker.get_has_tracking_data() {
            return None;
        }
        let raw = Joint::ALL.map(|joint| read_joint(tracker, joint));
        let pose = self.repair.repair(side, &raw)?;
        let held = tracker.get_hand_tracking_source() == HandTrackingSource::CONTROLLER;
        let controller = held.then(|| self.controllers.find(side)).flatten();
        let is_guessed = |finger: Finger| {
            let flags = tracker.get_hand_joint_flags(engine_joint(finger.tip()));
            !flags.is_set(HandJointFlags::POSITION_TRACKED)
        };
        Some(HandSample {
            guessed: Finger::ALL.map(is_guessed),
            ..self.sample(pose, controller.as_ref())
        })
    }

    fn read_controller(
        &mut self,
        side: Side,
        tracker: &Gd<XrPositionalTracker>,
        delta: f32,
    ) -> Option<HandSample> {
        let handle = self.controllers.grip(tracker)?;
        let buttons = self.controllers.buttons(tracker);
        let pressed = [buttons.trigger, buttons.grip];
        Some(HandSample {
            pose: self.fingers.advance(side, &handle, pressed, delta),
            guessed: [false; 5],
            controller: Some(buttons),
            aim: self.controllers.aim(tracker),
        })
    }

    fn sample(&self, pose: HandPose, controller: Option<&Gd<XrPositionalTracker>>) -> HandSample {
        HandSample {
            pose,
            guessed: [false; 5],
            controller: controller.map(|tracker| self.controllers.buttons(tracker)),
            aim: controller.and_then(|tracker| self.controllers.aim(tracker)),
        }
    }
}

fn read_joint(tracker: &XrHandTracker, joint: Joint) -> RawJoint {
    let joint = engine_joint(joint);
    let flags = tracker.get_hand_joint_flags(joint);
    let transform = tracker.get_hand_joint_transform(joint);
    let placed = flags.is_set(HandJointFlags::POSITION_VALID);
    let turned = flags.is_set(HandJointFlags::ORIENTATION_VALID);
    RawJoint {
        position: placed.then(|| transform.origin.glam()),
        rotation: turned.then(|| rotation(transform.basis.glam())).flatten(),
        radius: tracker.get_hand_joint_radius(joint),
    }
}

/// The basis without its scale or shear, keeping the bone's direction. None if it is singular.
fn rotation(basis: Mat3) -> Option<Quat> {
    let y = basis.y_axis.try_normalize()?;
    let x = y.cross(basis.z_axis).try_normalize()?;
    Some(Quat::from_mat3(&Mat3::from_cols(x, y, x.cross(y))).normalize())
}
