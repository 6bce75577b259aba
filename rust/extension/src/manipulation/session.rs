//! What a manipulator keeps while it is held.

use godot::prelude::*;
use tangible_hand::Pose;
use tangible_interaction::manipulation::Manipulation;

use super::constraint::Bindings;
use super::target::HeldTarget;

pub struct Session {
    pub target: HeldTarget,
    pub manipulation: Manipulation,
    pub bindings: Bindings,
    /// Whether `manipulation_started` awaits its `manipulation_ended`.
    pub started: bool,
    /// The origin of the first hand that took hold, and where its play space last was.
    pub player: Option<(Option<InstanceId>, Pose)>,
}
