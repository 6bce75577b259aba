//! What a hand remembers of the body that it points at or pulls.

use godot::classes::RigidBody3D;
use godot::prelude::*;
use tangible_interaction::grab::pull::Flight;
use tangible_interaction::pointing::Stabilizer;

use crate::convert::{ToEngine, ToGlam};

/// The m/s that a body keeps when its flight is broken off.
const DROPPING_SPEED: f32 = 1.0;

#[derive(Default)]
pub(super) struct Puller {
    /// It may have been freed.
    pub target: Option<Gd<RigidBody3D>>,
    pub flight: Option<Flight>,
    /// Whether the hand grasped, and whether it pinched, in the last tick.
    pub was_closed: [bool; 2],
    /// Seconds since it last looked.
    pub unlooked_for: f32,
    pub stabilizer: Stabilizer,
}

impl Puller {
    /// The body that it points at, or that is on its way.
    pub fn target(&self) -> Option<InstanceId> {
        self.live_target().map(Gd::instance_id)
    }

    pub fn is_pulling(&self) -> bool {
        self.flight.is_some()
    }

    pub fn live_target(&self) -> Option<&Gd<RigidBody3D>> {
        (self.target.as_ref()).filter(|body| body.is_instance_valid() && body.is_inside_tree())
    }

    /// A body in flight falls where it is, and does not shoot on.
    pub fn stop(&mut self) {
        if let Some(mut body) = self.live_target().filter(|_| self.is_pulling()).cloned() {
            let velocity = body.get_linear_velocity().glam();
            body.set_linear_velocity(velocity.clamp_length_max(DROPPING_SPEED).godot());
            body.set_angular_velocity(Vector3::ZERO);
        }
        (self.target, self.flight) = (None, None);
    }
}
