//! The methods of `PhysicsHandSkeleton` that read fingers and buttons, and that answer through them.

use godot::prelude::*;
use tangible_hand::gesture::Amounts;
use tangible_interaction::haptics::Pulse;

use super::Hand;
use crate::hand::PhysicsHandSkeleton;
use crate::simulation::with_member;
use crate::validate::between;

/// Seconds.
const LONGEST_PULSE: f32 = 60.0;

#[godot_api(secondary)]
impl PhysicsHandSkeleton {
    /// How far the player has curled [param finger], from 0 (straight) to 1 (as in a fist),
    /// whatever holds the solved finger back. The thumb is 0, and the little finger 4. On a
    /// controller the trigger curls the index, and the grip button the others.
    #[func]
    fn get_curl(&self, finger: i64) -> f32 {
        let curls = self.amounts().curls;
        let curl = usize::try_from(finger).ok().and_then(|at| curls.get(at));
        if curl.is_none() {
            godot_error!(
                "PhysicsHandSkeleton.get_curl: finger must be from 0 (thumb) to 4 (little), not {finger}."
            );
        }
        curl.copied().unwrap_or(0.0)
    }

    /// How near the tips of thumb and index are, from 0 (relaxed) to 1 (touching). On a controller,
    /// the trigger pinches while the grip button is up.
    #[func]
    fn get_pinch(&self) -> f32 {
        self.amounts().pinch
    }

    /// The controller's trigger, or the curl of a bare index finger, from 0 (relaxed) to 1.
    #[func]
    fn get_trigger(&self) -> f32 {
        self.amounts().trigger
    }

    /// The controller's grip button, or the curl of a bare middle, ring and little finger, from 0
    /// (relaxed) to 1.
    #[func]
    fn get_squeeze(&self) -> f32 {
        self.amounts().squeeze
    }

    /// Whether the player held a controller when this hand was last tracked.
    #[func]
    fn is_using_controller(&self) -> bool {
        self.ask(|hand, _, _| hand.hand.intent().buttons().is_some())
            .unwrap_or(false)
    }

    /// The newtons with which the fingers squeeze the held body, or 0. It grows as the player closes
    /// them beyond its surface, or presses the buttons harder, up to half of [member strength].
    #[func]
    fn get_grip_force(&self) -> f32 {
        self.ask(|hand, _, _| hand.hand.grip_force()).unwrap_or(0.0)
    }

    /// Vibrates the controller with an [param amplitude] from 0 to 1, for [param duration] seconds.
    /// It replaces any running pulse. Nothing happens to a bare hand.
    #[func(gd_self)]
    fn pulse(this: Gd<Self>, amplitude: f32, duration: f32) {
        let (Ok(amplitude), Ok(duration)) = (
            between(0.0, 1.0)(amplitude),
            between(0.0, LONGEST_PULSE)(duration),
        ) else {
            return godot_error!(
                "PhysicsHandSkeleton.pulse: amplitude and duration must be numbers, not NaN."
            );
        };
        let pulse = Pulse::new(amplitude, duration);
        let order = with_member(this.instance_id(), |hand: &mut Hand, _, _| hand.play(pulse));
        if let Some(order) = order.flatten() {
            order.send();
        }
    }
}

impl PhysicsHandSkeleton {
    fn amounts(&self) -> Amounts {
        self.ask(|hand, _, _| hand.hand.amounts())
            .unwrap_or_default()
    }
}
