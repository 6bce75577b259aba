//! Reads a controller's poses and buttons, by the names in Godot's default action map.

use godot::classes::xr_pose::TrackingConfidence;
use godot::classes::{XrPositionalTracker, XrServer};
use godot::prelude::*;
use tangible_hand::controller::grip_from_aim;
use tangible_hand::{Pose, Side};

use crate::convert;
use tangible_hand::gesture::Buttons;

type Tracker = Gd<XrPositionalTracker>;

/// Keeps its names, since making one takes a lock and an allocation.
pub struct ControllerReader {
    trackers: [StringName; 2],
    grip: StringName,
    trigger: StringName,
    aim: StringName,
    default_pose: StringName,
}

impl Default for ControllerReader {
    fn default() -> Self {
        Self {
            trackers: ["left_hand".into(), "right_hand".into()],
            grip: "grip".into(),
            trigger: "trigger".into(),
            aim: "aim".into(),
            default_pose: "default".into(),
        }
    }
}

impl ControllerReader {
    pub fn find(&self, side: Side) -> Option<Tracker> {
        let tracker = XrServer::singleton().get_tracker(&self.trackers[side as usize])?;
        tracker.try_cast().ok()
    }

    pub fn buttons(&self, tracker: &Tracker) -> Buttons {
        Buttons {
            trigger: amount(&tracker.get_input(&self.trigger)),
            grip: amount(&tracker.get_input(&self.grip)),
        }
    }

    pub fn aim(&self, tracker: &Tracker) -> Option<Pose> {
        self.first_offered(tracker, &self.aim, |pose| pose)
    }

    pub fn grip(&self, tracker: &Tracker) -> Option<Pose> {
        self.first_offered(tracker, &self.grip, |aim| grip_from_aim(&aim))
    }

    /// The named pose. An action map without it still has the default pose, which is the aim.
    fn first_offered(
        &self,
        tracker: &Tracker,
        name: &StringName,
        from_aim: fn(Pose) -> Pose,
    ) -> Option<Pose> {
        if tracker.has_pose(name) {
            tracked_pose(tracker, name)
        } else {
            tracked_pose(tracker, &self.default_pose).map(from_aim)
        }
    }
}

/// In raw play space. None unless it is tracked and usable.
pub fn tracked_pose(tracker: &Tracker, name: &StringName) -> Option<Pose> {
    let pose = tracker.get_pose(name)?;
    let tracked =
        pose.get_has_tracking_data() && pose.get_tracking_confidence() != TrackingConfidence::NONE;
    convert::pose(tracked.then(|| pose.get_transform())?)
        .filter(|pose| pose.translation.length() <= tangible_hand::input::repair::MAX_DISTANCE)
}

/// From 0 to 1, whether the action is analog or a switch.
fn amount(input: &Variant) -> f32 {
    let value = match input.get_type() {
        VariantType::FLOAT => input.to::<f64>() as f32,
        _ => f32::from(input.booleanize()),
    };
    if value > 0.0 { value.min(1.0) } else { 0.0 }
}
