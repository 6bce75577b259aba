//! One hand's input on one tick, from a hand tracker or a controller.

use glam::{Mat3, Quat};
use godot::classes::xr_hand_tracker::{HandJointFlags, HandTrackingSource};
use godot::classes::{XrControllerTracker, XrHandTracker, XrServer, XrTracker};
use godot::prelude::*;
use tangible_hand::controller::ControllerHand;
use tangible_hand::input::device::{Device, DeviceSelector, JointSource};
use tangible_hand::input::emulated::EmulatedButtons;
use tangible_hand::input::repair::{HandRepair, RawJoint};
use tangible_hand::input::standby::Standby;
use tangible_hand::{Finger, HandPose, JOINT_COUNT, Joint, Pose, Side};
use tangible_solver::HandSettings;

use super::controller::ControllerReader;
use super::focus::Focus;
use super::lease::WeakLease;
use super::published::{engine_joint, is_published};
use super::{PublishedTracker, standard_tracker_name};
use crate::convert::ToGlam;
use tangible_hand::gesture::{Buttons, Reading};

/// Everything is in raw play space, valid and finite.
#[derive(Clone, Copy, Debug)]
pub struct HandSample {
    pub pose: HandPose,
    /// The fingers, thumb first, whose pose the runtime only guesses.
    pub guessed: [bool; 5],
    /// Present while the hand holds a controller.
    pub controller: Option<Buttons>,
    /// That controller's pointing ray, along -Z.
    pub aim: Option<Pose>,
}

impl AsMut<HandPose> for HandSample {
    fn as_mut(&mut self) -> &mut HandPose {
        &mut self.pose
    }
}

impl HandSample {
    pub fn reading(&self) -> Reading<'_> {
        Reading {
            hand: &self.pose,
            guessed: self.guessed,
            buttons: self.controller,
        }
    }
}

/// Reads one hand. It runs no user code.
pub struct HandInput {
    /// Seconds for which a gap is better than a controller that may be in no one's hand.
    pub grace: f32,
    standard_names: [StringName; 2],
    repair: HandRepair,
    radii: Radii,
    controllers: ControllerReader,
    selector: DeviceSelector,
    fingers: ControllerHand,
    emulated: EmulatedButtons,
    focus: Focus,
    standby: Standby<HandSample>,
    own_output: WeakLease,
    refused: bool,
}

impl Default for HandInput {
    fn default() -> Self {
        Self {
            grace: HandSettings::default().tracking_grace,
            standard_names: Side::BOTH.map(|side| standard_tracker_name(side).into()),
            repair: HandRepair::default(),
            radii: Radii::default(),
            controllers: ControllerReader::default(),
            selector: DeviceSelector::default(),
            fingers: ControllerHand::default(),
            emulated: EmulatedButtons::default(),
            focus: Focus::default(),
            standby: Standby::default(),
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

    /// The name of the controller that [`Self::read`] takes the buttons from.
    pub fn controller_name(&self, side: Side, tracker_name: &StringName) -> Option<StringName> {
        let named = (!tracker_name.is_empty())
            .then(|| XrServer::singleton().get_tracker(tracker_name))
            .flatten()
            .filter(|tracker| tracker.is_class("XRControllerTracker"));
        let tracker = named.or_else(|| Some(self.controllers.find(side)?.upcast()))?;
        Some(tracker.get_tracker_name())
    }

    /// The hand as of now, or None while it is not tracked. An empty `tracker_name` means the
    /// standard tracker of that side. `delta` is the seconds since the last call.
    ///
    /// While the XR session has no focus, the runtime's hand stays as it last was.
    pub fn read(
        &mut self,
        side: Side,
        tracker_name: &StringName,
        controller_fallback: bool,
        delta: f32,
    ) -> Option<HandSample> {
        let tracker = self.find(side, tracker_name);
        if self.focus.take_loss() {
            if !self.is_runtimes(side, tracker_name, tracker.as_ref()) {
                self.standby = Standby::default();
            }
            return self
                .standby
                .wait()
                .or_else(|| self.read_live(side, tracker, controller_fallback, delta));
        }
        let live = self.read_live(side, tracker, controller_fallback, delta);
        self.standby.pass(live, self.grace, delta)
    }

    /// A replay, or another player's hand, goes on under the system menu.
    fn is_runtimes(&self, side: Side, name: &StringName, tracker: Option<&Gd<XrTracker>>) -> bool {
        let is_standard = name.is_empty()
            || *name == self.standard_names[side as usize]
            || self.controllers.is_standard_name(name);
        is_standard && !tracker.is_some_and(is_published)
    }

    fn read_live(
        &mut self,
        side: Side,
        tracker: Option<Gd<XrTracker>>,
        controller_fallback: bool,
        delta: f32,
    ) -> Option<HandSample> {
        let (joints, named) = match tracker.map(Gd::try_cast::<XrHandTracker>) {
            Some(Ok(tracker)) => (self.read_joints(side, &tracker), None),
            Some(Err(other)) => (None, other.try_cast::<XrControllerTracker>().ok()),
            None => (None, None),
        };
        let controller = (controller_fallback || joints.is_some())
            .then(|| {
                named
                    .map(Gd::upcast)
                    .or_else(|| self.controllers.find(side))
            })
            .flatten();
        let state = controller.as_ref().map(|it| self.controllers.state(it));
        let palm = joints.map(|(bare, source)| (bare.pose.position(Joint::Palm), source));
        let device = self
            .selector
            .select(palm, state.as_ref(), self.grace, delta);
        if device != Some(Device::Controller) {
            self.fingers = ControllerHand::default();
        }

        let mut sample = match device? {
            Device::BareHand => return joints.map(|(bare, _)| bare),
            Device::JointsAndController => {
                let ((mut sample, source), real) = (joints?, state?.buttons);
                sample.controller = Some(match source {
                    JointSource::Unknown => self.emulated.update(real, &sample.pose, delta),
                    _ => real,
                });
                sample
            }
            Device::Controller => {
                let (handle, buttons) = (state?.grip?, state?.buttons);
                let pressed = [buttons.trigger, buttons.grip];
                HandSample {
                    pose: self.fingers.advance(side, &handle, pressed, delta),
                    guessed: [false; 5],
                    controller: Some(buttons),
                    aim: None,
                }
            }
        };
        sample.aim = controller.and_then(|tracker| self.controllers.aim(&tracker));
        Some(sample)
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
    fn read_joints(
        &mut self,
        side: Side,
        tracker: &XrHandTracker,
    ) -> Option<(HandSample, JointSource)> {
        if !tracker.get_has_tracking_data() {
            return None;
        }
        let flags = Joint::ALL.map(|joint| tracker.get_hand_joint_flags(engine_joint(joint)));
        let radii = self.radii.read(tracker);
        let raw = Joint::ALL
            .map(|joint| read_joint(tracker, joint, flags[joint.index()], radii[joint.index()]));
        let is_guessed =
            |finger: Finger| !flags[finger.tip().index()].is_set(HandJointFlags::POSITION_TRACKED);
        let bare = HandSample {
            pose: self.repair.repair(side, &raw)?,
            guessed: Finger::ALL.map(is_guessed),
            controller: None,
            aim: None,
        };
        let source = match tracker.get_hand_tracking_source() {
            HandTrackingSource::CONTROLLER => JointSource::Controller,
            HandTrackingSource::UNOBSTRUCTED => JointSource::BareHand,
            _ => JointSource::Unknown,
        };
        Some((bare, source))
    }
}

/// Radii seldom change, and each costs a call into Godot.
#[derive(Default)]
struct Radii {
    known: [f32; JOINT_COUNT],
    next_to_check: usize,
}

impl Radii {
    /// A hand that changes size shows it in any joint. One joint's change is found within 26 ticks.
    fn read(&mut self, tracker: &XrHandTracker) -> [f32; JOINT_COUNT] {
        let read = |joint| tracker.get_hand_joint_radius(engine_joint(joint));
        self.next_to_check = (self.next_to_check + 1) % JOINT_COUNT;
        if read(Joint::ALL[self.next_to_check]) != self.known[self.next_to_check] {
            self.known = Joint::ALL.map(read);
        }
        self.known
    }
}

fn read_joint(
    tracker: &XrHandTracker,
    joint: Joint,
    flags: HandJointFlags,
    radius: f32,
) -> RawJoint {
    let transform = tracker.get_hand_joint_transform(engine_joint(joint));
    let placed = flags.is_set(HandJointFlags::POSITION_VALID);
    let turned = flags.is_set(HandJointFlags::ORIENTATION_VALID);
    RawJoint {
        position: placed.then(|| transform.origin.glam()),
        rotation: turned.then(|| rotation(transform.basis.glam())).flatten(),
        radius,
    }
}

/// The basis without its scale or shear, keeping the bone's direction. None if it is singular.
fn rotation(basis: Mat3) -> Option<Quat> {
    let y = basis.y_axis.try_normalize()?;
    let x = y.cross(basis.z_axis).try_normalize()?;
    Some(Quat::from_mat3(&Mat3::from_cols(x, y, x.cross(y))).normalize())
}
