//! Makes a hand's controller vibrate.

use godot::classes::{XrInterface, XrServer};
use godot::prelude::*;
use tangible_hand::Side;
use tangible_interaction::haptics::{Pulse, Vibration};
use tangible_solver::HandEvent;

use super::Hand;
use crate::grab::hand_state::{self, Role};
use crate::hand::HandConfig;
use crate::simulation::with_member;

/// As in Godot's default action map.
const ACTION: &str = "haptic";

#[derive(Default)]
pub(super) struct Haptics {
    vibration: Vibration,
    scale: f32,
    /// The hand's side and the name of its tracker. None until its first tick.
    device: Option<(Side, StringName)>,
}

/// A pulse that is still to be sent. That can run user code, since a script can be an `XRInterface`.
pub struct Order {
    controller: StringName,
    pulse: Pulse,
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

impl Hand {
    /// None for a bare hand: its controller lies somewhere, and would only rattle.
    fn order(&self, pulse: Pulse) -> Option<Order> {
        let (side, tracker) = self.haptics.device.as_ref()?;
        let controller = self.source.controller_name(*side, tracker)?;
        Some(Order { controller, pulse })
    }

    /// A script's pulse, which replaces any other.
    pub(super) fn play(&mut self, pulse: Pulse) -> Option<Order> {
        let pulse = self.haptics.vibration.play(pulse);
        self.order(pulse)
    }

    fn offer(&mut self, pulse: Pulse) -> Option<Order> {
        let pulse = self.haptics.vibration.offer(pulse, self.haptics.scale)?;
        self.order(pulse)
    }

    /// The strongest pulse that the waiting events call for.
    pub(super) fn feel(&mut self) -> Option<Order> {
        let scale = self.source.play_space.world_scale;
        let pulses = self.hand.events.iter().filter_map(|event| match event {
            HandEvent::ContactStarted { contact, .. } => Pulse::of_impact(contact.speed / scale),
            HandEvent::Struck(strike) => Pulse::of_impact(strike.speed / scale),
            HandEvent::Grabbed(_) => Some(Pulse::GRAB),
            _ => None,
        });
        self.offer(pulses.max_by(|a, b| a.amplitude.total_cmp(&b.amplitude))?)
    }
}

/// Gives a `PhysicsHandSkeleton` a built-in pulse, which its `haptics` scales. Call it with no
/// borrow held, and not from within a stage's tick.
pub fn pulse(hand: InstanceId, pulse: Pulse) {
    if let Some(order) = with_member(hand, |hand: &mut Hand, _, _| hand.offer(pulse)).flatten() {
        order.send();
    }
}

/// As [`pulse`], for the physics hand that a raycaster belongs to.
pub fn pulse_beside(raycaster: InstanceId, given: Pulse) {
    let hand = hand_state::with_all(|all| {
        let ray = all.iter().find(|entry| entry.node == raycaster)?;
        let mut hands = (all.iter()).filter(|entry| matches!(entry.role, Role::Physical(_)));
        let hand = hands.find(|hand| (hand.origin, hand.side) == (ray.origin, ray.side))?;
        Some(hand.node)
    });
    if let Some(hand) = hand {
        pulse(hand, given);
    }
}
