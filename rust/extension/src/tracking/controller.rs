//! Reads a controller's poses and buttons, by the names in Godot's default action map.

use godot::classes::xr_pose::TrackingConfidence;
use godot::classes::{XrPose, XrPositionalTracker, XrServer};
use godot::prelude::*;
use tangible_hand::controller::grip_from_aim;
use tangible_hand::gesture::Buttons;
use tangible_hand::input::device::{ControllerState, Profile};
use tangible_hand::input::repair::MAX_DISTANCE;
use tangible_hand::{Pose, Side};

use crate::convert;

type Tracker = Gd<XrPositionalTracker>;

/// Keeps its names, since making one takes a lock and an allocation.
pub struct ControllerReader {
    trackers: [StringName; 2],
    grip: StringName,
    trigger: StringName,
    aim: StringName,
    default_pose: StringName,
    /// The last profile's path, and what it means.
    profile: (GString, Profile),
}

impl Default for ControllerReader {
    fn default() -> Self {
        Self {
            trackers: ["left_hand".into(), "right_hand".into()],
            grip: "grip".into(),
            trigger: "trigger".into(),
            aim: "aim".into(),
            default_pose: "default".into(),
            profile: (GString::new(), Profile::Unnamed),
        }
    }
}

impl ControllerReader {
    pub fn find(&self, side: Side) -> Option<Tracker> {
        let tracker = XrServer::singleton().get_tracker(&self.trackers[side as usize])?;
        tracker.try_cast().ok()
    }

    pub fn is_standard_name(&self, name: &StringName) -> bool {
        self.trackers.contains(name)
    }

    pub fn state(&mut self, tracker: &Tracker) -> ControllerState {
        let path = tracker.get_tracker_profile();
        if path != self.profile.0 {
            let profile = Profile::from_path(&path.to_string());
            self.profile = (path, profile);
        }
        let grip = self.first_offered(tracker, &self.grip, |aim| grip_from_aim(&aim));
        ControllerState {
            profile: self.profile.1,
            grip: grip.map(|(pose, _)| pose),
            is_confident: grip.is_some_and(|(_, level)| level == TrackingConfidence::HIGH),
            buttons: Buttons {
                trigger: amount(&tracker.get_input(&self.trigger)),
                grip: amount(&tracker.get_input(&self.grip)),
            },
        }
    }

    /// Of the tracker whose state was read last.
    pub fn aim(&self, tracker: &Tracker) -> Option<Pose> {
        let (aim, _) = self.first_offered(tracker, &self.aim, |pose| pose)?;
        Some(aim)
    }

    /// The named pose. An action map without it still has the default pose, which is the aim.
    fn first_offered(
        &self,
        tracker: &Tracker,
        name: &StringName,
        from_aim: fn(Pose) -> Pose,
    ) -> Option<(Pose, TrackingConfidence)> {
        let named = tracker.get_pose(name);
        let is_named = named.is_some();
        let offered = named.or_else(|| tracker.get_pose(&self.default_pose))?;
        let pose = usable(&offered).filter(|pose| self.profile.1.has_position(pose))?;
        let pose = if is_named { pose } else { from_aim(pose) };
        Some((pose, offered.get_tracking_confidence()))
    }
}

/// In raw play space. None unless it is tracked and usable.
pub fn tracked_pose(tracker: &Tracker, name: &StringName) -> Option<Pose> {
    usable(&*tracker.get_pose(name)?)
}

fn usable(pose: &XrPose) -> Option<Pose> {
    let tracked =
        pose.get_has_tracking_data() && pose.get_tracking_confidence() != TrackingConfidence::NONE;
    convert::pose(tracked.then(|| pose.get_transform())?)
        .filter(|pose| pose.translation.length() <= MAX_DISTANCE)
}

/// From 0 to 1, whether the action is analog or a switch.
fn amount(input: &Variant) -> f32 {
    let value = match input.get_type() {
        VariantType::FLOAT => input.to::<f64>() as f32,
        _ => f32::from(input.booleanize()),
    };
    if value > 0.0 { value.min(1.0) } else { 0.0 }
}
