//! Makes a hand's controller vibrate.

use godot::classes::{XrInterface, XrServer};
use godot::prelude::*;
use tangible_hand::Side;
use tangible_interaction::haptics::{Pulse, Vibration};

use crate::hand::HandConfig;

/// As in Godot's default action map.
const ACTION: &str = "haptic";

#[derive(Default)]
pub(super) struct Haptics {
    pub vibration: Vibration,
    pub scale: f32,
    /// The hand's side and the name of its tracker. None until its first tick.
    pub device: Option<(Side, StringName)>,
}

/// A pulse that is still to be sent. That can run user code, since a script can be an `XRInterface`.
pub struct Order {
    pub controller: StringName,
    pub pulse: Pulse,
}

impl Haptics {
    pub fn advance(&mut self, config: &HandConfig, dt: f32) {
        self.vibration.advance(dt);
        self.scale = config.haptics;
        self.device = Some((config.side, config.tracker.clone()));
    }
}

impl Order {
    pub fn send(self) {
        let server = XrServer::singleton();
        let running = || {
            let mut all = (0..server.get_interface_count()).filter_map(|i| server.get_interface(i));
            all.find(|interface: &Gd<XrInterface>| interface.is_initialized())
        };
        if let Some(mut interface) = server.get_primary_interface().or_else(running) {
            let [amplitude, duration] = [self.pulse.amplitude, self.pulse.duration].map(f64::from);
            interface.trigger_haptic_pulse(ACTION, &self.controller, 0.0, amplitude, duration, 0.0);
        }
    }
}
