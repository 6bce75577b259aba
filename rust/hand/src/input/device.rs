//! Decides which device poses a hand, when a runtime offers joints, a controller, or both.
//!
//! Runtimes seldom say. SteamVR infers joints from a held controller and names no source, Meta
//! shows a bare hand as a controller too, and a controller on a desk looks like one in a hand.

use glam::Vec3;

use crate::Pose;
use crate::gesture::Buttons;

/// Meters from the palm to a controller's grip pose within which the hand can be holding it.
const IN_HAND: f32 = 0.1;
/// Meters beyond which it no longer is. Joints and poses can be of slightly different times.
const OUT_OF_HAND: f32 = 0.2;
/// What shows that someone has a controller in hand: meters moved, radians turned, or a button's
/// level.
const MOVED: f32 = 0.02;
const TURNED: f32 = 0.2;
pub(super) const PRESSED: f32 = 0.2;

/// What a runtime says its joints come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum JointSource {
    Unknown,
    BareHand,
    Controller,
}

/// What kind of thing a controller tracker stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Profile {
    /// Nothing. Godot leaves the last poses and buttons in place, and calls them valid.
    Unbound,
    /// A bare hand, shown as a controller.
    BareHand,
    Physical,
    /// A tracker that a script has made.
    Unnamed,
}

impl Profile {
    /// From the path of an OpenXR interaction profile.
    pub fn from_path(path: &str) -> Self {
        match path {
            "" => Self::Unnamed,
            "/interaction_profiles/none" => Self::Unbound,
            "/interaction_profiles/khr/simple_controller" => Self::BareHand,
            _ if path.contains("/hand_interaction") => Self::BareHand,
            _ => Self::Physical,
        }
    }

    /// Whether a pose has a position. Godot puts a controller that has only an orientation at
    /// exactly the origin, with high confidence. A script may well mean the origin.
    pub fn has_position(self, pose: &Pose) -> bool {
        self == Self::Unnamed || pose.translation != Vec3::ZERO
    }
}

#[derive(Clone, Copy, Debug)]
pub struct ControllerState {
    pub profile: Profile,
    /// OpenXR's grip pose, in play space. None without a position.
    pub grip: Option<Pose>,
    /// The pose is measured, and not predicted from an old one.
    pub is_confident: bool,
    pub buttons: Buttons,
}

impl ControllerState {
    fn is_within(&self, distance: f32, point: Vec3) -> bool {
        self.grip
            .is_some_and(|grip| grip.translation.distance(point) < distance)
    }

    fn is_in_use(&self, since: &Pose) -> bool {
        let has_moved = |grip: Pose| {
            grip.translation.distance(since.translation) > MOVED
                || grip.rotation.angle_between(since.rotation) > TURNED
        };
        self.buttons.trigger.max(self.buttons.grip) > PRESSED
            || (self.is_confident && self.grip.is_some_and(has_moved))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Device {
    /// The joints alone.
    BareHand,
    /// The joints, with the buttons and the aim of the controller that they hold.
    JointsAndController,
    /// A hand that is posed around the controller.
    Controller,
}

/// Where a controller lies that is not known to be in the hand.
#[derive(Clone, Copy, Debug)]
struct Rest {
    pose: Pose,
    /// The bare hand has been seen without it.
    is_certain: bool,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct DeviceSelector {
    /// The last device that posed the hand, however long ago.
    last: Option<Device>,
    /// Seconds since then.
    gap: f32,
    /// The last bare palm, in play space. None until a bare hand has been seen.
    bare_palm: Option<Vec3>,
    /// The last device was a controller with a position.
    was_placed: bool,
    rest: Option<Rest>,
}

impl DeviceSelector {
    /// The device for this tick, or None for a gap. `joints` has the palm's position. For `grace`
    /// seconds, a gap is better than a doubtful device.
    pub fn select(
        &mut self,
        joints: Option<(Vec3, JointSource)>,
        controller: Option<&ControllerState>,
        grace: f32,
        dt: f32,
    ) -> Option<Device> {
        let controller = controller.filter(|controller| controller.profile != Profile::Unbound);
        let is_patient = self.gap <= grace + dt;
        let device = match (joints, controller) {
            (Some((palm, source)), Some(controller)) => {
                self.with_both(palm, source, controller, is_patient)
            }
            (None, Some(controller)) => self
                .may_take_over(controller, is_patient)
                .then_some(Device::Controller),
            (_, None) => {
                self.rest = None;
                joints.map(|_| Device::BareHand)
            }
        };
        match device {
            None => self.gap += dt,
            Some(Device::BareHand) => {
                self.bare_palm = joints.map(|(palm, _)| palm);
                (self.last, self.gap, self.was_placed) = (device, 0.0, false);
            }
            Some(_) => {
                self.was_placed = controller.is_some_and(|controller| controller.grip.is_some());
                (self.last, self.gap, self.rest) = (device, 0.0, None);
            }
        }
        device
    }

    fn with_both(
        &mut self,
        palm: Vec3,
        source: JointSource,
        controller: &ControllerState,
        is_patient: bool,
    ) -> Option<Device> {
        let is_physical = controller.profile != Profile::BareHand;
        let may_be_inferred = is_physical && source != JointSource::BareHand;
        // Joints that are inferred from a controller are lost with its position.
        if may_be_inferred && self.was_placed && controller.grip.is_none() && is_patient {
            return None;
        }
        self.rest.take_if(|rest| controller.is_in_use(&rest.pose));
        let reach = if self.was_placed {
            OUT_OF_HAND
        } else {
            IN_HAND
        };
        let seems_held =
            may_be_inferred && self.rest.is_none() && controller.is_within(reach, palm);
        if source == JointSource::Controller || seems_held {
            return Some(Device::JointsAndController);
        }
        let pose = self.rest.map(|rest| rest.pose).or(controller.grip);
        self.rest = pose.filter(|_| is_physical).map(|pose| Rest {
            pose,
            is_certain: true,
        });
        Some(Device::BareHand)
    }

    fn may_take_over(&mut self, controller: &ControllerState, is_patient: bool) -> bool {
        let Some(pose) = controller.grip else {
            return false;
        };
        let Some(palm) = self.bare_palm else {
            return true;
        };
        // It shows the very hand that was lost, with buttons that say little of its fingers.
        if controller.profile == Profile::BareHand {
            return false;
        }
        if self.last != Some(Device::BareHand) {
            return true;
        }
        let rest = self.rest.get_or_insert(Rest {
            pose,
            is_certain: false,
        });
        let is_plausible = !is_patient
            || controller.profile == Profile::Unnamed
            || controller.is_within(IN_HAND, palm);
        controller.is_in_use(&rest.pose)
            || (!rest.is_certain && controller.is_confident && is_plausible)
    }
}

#[cfg(test)]
mod tests {
    use super::Device::{BareHand, Controller, JointsAndController};
    use super::*;

    const PALM: Vec3 = Vec3::new(0.2, 1.2, -0.4);
    const DESK: Vec3 = Vec3::new(0.8, 0.75, 0.1);

    fn controller(at: Vec3) -> ControllerState {
        ControllerState {
            profile: Profile::from_path("/interaction_profiles/oculus/touch_controller"),
            grip: Some(Pose::from_translation(at)),
            is_confident: true,
            buttons: Buttons::default(),
        }
    }

    impl DeviceSelector {
        /// The device after `seconds` of the same input, with one second of grace.
        fn after(
            &mut self,
            seconds: f32,
            palm: Option<Vec3>,
            controller: Option<ControllerState>,
        ) -> Option<Device> {
            let joints = palm.map(|palm| (palm, JointSource::Unknown));
            (0..=(seconds * 100.0) as usize)
                .map(|_| self.select(joints, controller.as_ref(), 1.0, 0.01))
                .last()?
        }
    }

    fn after_a_bare_hand() -> DeviceSelector {
        let mut selector = DeviceSelector::default();
        assert_eq!(selector.after(0.1, Some(PALM), None), Some(BareHand));
        selector
    }

    #[test]
    fn joints_of_unknown_source_hold_the_controller_in_their_palm_until_they_leave_it() {
        let (mut selector, held) = (DeviceSelector::default(), Some(controller(PALM)));
        let mut with_palm_at = |x| selector.after(0.0, Some(PALM + Vec3::X * x), held);
        assert_eq!(with_palm_at(0.04), Some(JointsAndController));
        assert_eq!(with_palm_at(0.15), Some(JointsAndController));
        assert_eq!(with_palm_at(0.3), Some(BareHand));
    }

    #[test]
    fn a_bare_hand_has_a_resting_controller_only_once_that_moves() {
        let (mut selector, resting) = (DeviceSelector::default(), Some(controller(DESK)));
        selector.after(0.1, Some(PALM), resting);
        assert_eq!(selector.after(2.0, Some(DESK), resting), Some(BareHand));
        let lifted = DESK + Vec3::Y * 0.03;
        let device = selector.after(0.0, Some(lifted), Some(controller(lifted)));
        assert_eq!(device, Some(JointsAndController));
    }

    #[test]
    fn a_runtime_that_names_the_source_is_believed() {
        for (source, at, device) in [
            (JointSource::BareHand, PALM, BareHand),
            (JointSource::Controller, DESK, JointsAndController),
        ] {
            let (mut selector, controller) = (DeviceSelector::default(), controller(at));
            let selected = selector.select(Some((PALM, source)), Some(&controller), 1.0, 0.01);
            assert_eq!(selected, Some(device));
        }
    }

    #[test]
    fn a_controller_that_lay_beside_the_bare_hand_takes_over_only_when_it_is_used() {
        let resting = controller(DESK);
        let mut pressed = resting;
        pressed.buttons.grip = 1.0;
        for used in [pressed, controller(DESK + Vec3::Y * 0.03)] {
            let mut selector = DeviceSelector::default();
            selector.after(0.1, Some(PALM), Some(resting));
            assert_eq!(selector.after(60.0, None, Some(resting)), None);
            assert_eq!(selector.after(0.0, None, Some(used)), Some(Controller));
            assert_eq!(selector.after(1.0, None, Some(resting)), Some(Controller));
        }
    }

    #[test]
    fn a_still_controller_that_turns_up_elsewhere_waits_out_the_grace() {
        let (mut selector, elsewhere) = (after_a_bare_hand(), Some(controller(DESK)));
        assert_eq!(selector.after(1.0, None, elsewhere), None);
        assert_eq!(selector.after(0.05, None, elsewhere), Some(Controller));

        let in_place = after_a_bare_hand().after(0.0, None, Some(controller(PALM)));
        assert_eq!(in_place, Some(Controller));
    }

    #[test]
    fn a_bare_hand_that_is_shown_as_a_controller_never_replaces_its_joints() {
        for path in [
            "khr/simple_controller",
            "ext/hand_interaction_ext",
            "microsoft/hand_interaction",
        ] {
            let shown = Some(ControllerState {
                profile: Profile::from_path(&format!("/interaction_profiles/{path}")),
                ..controller(PALM)
            });
            let mut selector = DeviceSelector::default();
            assert_eq!(selector.after(0.1, None, shown), Some(Controller));
            assert_eq!(selector.after(0.1, Some(PALM), shown), Some(BareHand));
            assert_eq!(selector.after(60.0, None, shown), None);
        }
    }

    #[test]
    fn joints_are_lost_with_the_position_of_the_controller_that_they_hold() {
        let (mut selector, held) = (DeviceSelector::default(), controller(PALM));
        let lost = Some(ControllerState { grip: None, ..held });
        selector.after(0.1, Some(PALM), Some(held));
        assert_eq!(selector.after(0.9, Some(Vec3::ZERO), lost), None);
        assert_eq!(selector.after(0.2, Some(PALM), lost), Some(BareHand));
    }
}
