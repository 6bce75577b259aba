//! Decides which pulses a hand feels.

use godot::prelude::*;
use tangible_interaction::haptics::Pulse;
use tangible_solver::HandEvent;

use super::Hand;
use super::haptics::Order;
use crate::simulation::with_member;

impl Hand {
    /// What [`Motor`](crate::grab::hand_state::Motor) calls.
    pub(super) fn pulse(node: InstanceId, pulse: Pulse) {
        if let Some(order) = with_member(node, |hand: &mut Self, _, _| hand.offer(pulse)).flatten()
        {
            order.send();
        }
    }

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
