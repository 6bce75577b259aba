//! What a hand does with the body that it holds: it squeezes it, works it and strikes with it.

use tangible_hand::gesture::{Amounts, Closure};
use tangible_hand::{Finger, Joint};
use tangible_interaction::grab::Trigger;

use super::strikes::StrikeWatch;
use crate::{GrabMode, HandEvent, PhysicsHand, World};

/// The share of the hand's strength with which all its fingers squeeze at most.
const SQUEEZING_SHARE: f32 = 0.5;
/// A finger squeezes fully once the body holds it back by this many radians.
const FULL_SQUEEZE: f32 = 2.2;
/// A button begins to squeeze at this amount. Below it, it would have let go.
const LIGHTEST_BUTTON: f32 = 0.3;
/// A controller holds by its grip button, and so has its trigger free, from this amount on.
const HOLDING_BUTTON: f32 = 0.15;
/// The time constant with which the force is smoothed, in seconds.
const SMOOTHING: f32 = 0.03;

/// It lasts for one hold.
#[derive(Default)]
pub(super) struct Working {
    trigger: Trigger,
    /// Newtons.
    force: f32,
    strikes: StrikeWatch,
}

impl PhysicsHand {
    /// As of when it was last tracked. All are 0 while it is hidden.
    pub fn amounts(&self) -> Amounts {
        let ghost = (self.continuity.ghost.as_ref()).filter(|_| self.solved.is_some());
        ghost.map_or_else(Amounts::default, |ghost| {
            Amounts::of(ghost, self.intent.buttons())
        })
    }

    /// How the held body is being worked.
    pub fn trigger(&self) -> Trigger {
        self.grabber.working.trigger
    }

    /// The newtons with which the fingers press on the held body.
    pub fn grip_force(&self) -> f32 {
        self.grabber.working.force
    }

    /// Before the step.
    pub(super) fn watch_for_strikes(&mut self, world: &World) {
        if let Some(held) = self.held() {
            self.grabber.working.strikes.note_motions(world, held);
        }
    }

    /// After the step.
    pub(crate) fn work(&mut self, world: &World, dt: f32) {
        let Some(held) = self.held() else { return };
        let (amounts, is_controller) = (self.amounts(), self.intent.buttons().is_some());
        let is_index_free = self.is_index_free(world, amounts.squeeze) == Some(true);
        let force = self.squeezing_force(world, dt).unwrap_or(0.0);
        let working = &mut self.grabber.working;
        match is_index_free {
            true => working.trigger.update(amounts.trigger, is_controller, dt),
            false => working.trigger = Trigger::default(),
        }
        working.force += (force - working.force) * (1.0 - (-dt / SMOOTHING).exp());
        let strikes = working.strikes.strikes(world, self.actor, held, dt);
        self.events
            .extend(strikes.into_iter().map(HandEvent::Struck));
    }

    /// Whether the index is there to work the held body. If that has grips for a trigger finger, it
    /// is worked only from those.
    fn is_index_free(&self, world: &World, squeeze: f32) -> Option<bool> {
        let holding = self.grabber.holding.as_ref()?;
        let mut grips = world.proxies.get(&self.held()?)?.rules.grips.iter();
        let is_at_trigger = (holding.gripping.as_ref()).is_some_and(|on| on.grip.trigger_finger);
        let others_hold = match (&holding.gripping, self.intent.buttons()) {
            _ if self.settings.grab_mode == GrabMode::Manual => true,
            (Some(gripping), buttons) if is_at_trigger || buttons.is_none() => {
                gripping.clasp.holds()
            }
            (_, Some(_)) => squeeze > HOLDING_BUTTON,
            (_, None) => holding.grasp.fingers()[2..].contains(&true),
        };
        Some(others_hold && (is_at_trigger || !grips.any(|grip| grip.trigger_finger)))
    }

    /// The finger that worked the body says nothing about the button that takes its place.
    pub fn disarm(&mut self) {
        self.grabber.working.trigger = Trigger::default();
    }

    /// A rigid hold passes no force through the fingers. There each counts as a spring, stretched
    /// by as much as the player has closed it beyond the surface.
    fn squeezing_force(&self, world: &World, dt: f32) -> Option<f32> {
        let (held, actor) = (self.held()?, world.actor(self.actor)?);
        let contacts = || (actor.contacts.iter()).filter(|contact| contact.is_with(held));
        if actor.holds_by_friction() {
            return Some(contacts().map(|contact| contact.impulse).sum::<f32>() / (2.0 * dt));
        }
        let most = SQUEEZING_SHARE * self.settings.strength;
        if let Some(buttons) = self.intent.buttons() {
            let share = (buttons.squeeze() - LIGHTEST_BUTTON).max(0.0) / (1.0 - LIGHTEST_BUTTON);
            return Some(most * share * share);
        }
        let segments: &[Joint] = &self.layout.as_ref()?.segments;
        let (tracked, solved) = (self.intent.closure(), Closure::of(self.solved.as_ref()?));
        let shares = Finger::ALL.map(|finger| {
            let touches = contacts().any(|on| segments[on.capsule].finger() == Some(finger));
            let held_back = tracked.bend[finger as usize] - solved.bend[finger as usize];
            (held_back / FULL_SQUEEZE).clamp(0.0, 1.0) * f32::from(touches)
        });
        // The thumb presses against the others, and so adds nothing to them.
        Some(most / 4.0 * shares[1..].iter().sum::<f32>().max(shares[0]))
    }
}
