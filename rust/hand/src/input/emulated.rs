//! Buttons for a controller that may be none.
//!
//! Streaming software can show a bare hand as a controller whose buttons never move, along with
//! joints of unknown source. That looks just like a held controller until a button is pressed.

use super::device::PRESSED;
use crate::HandPose;
use crate::gesture::{Buttons, GraspDetector, PinchDetector};

#[derive(Clone, Copy, Debug, Default)]
pub struct EmulatedButtons {
    has_real_buttons: bool,
    pinch: PinchDetector,
    grasp: GraspDetector,
}

impl EmulatedButtons {
    /// The real buttons, from their first press on. Until then a pinch is the trigger, and a fist
    /// the grip. `hand` is at life size.
    pub fn update(&mut self, real: Buttons, hand: &HandPose, dt: f32) -> Buttons {
        self.has_real_buttons |= real.trigger.max(real.grip) > PRESSED;
        if self.has_real_buttons {
            return real;
        }
        let (pinches, grasps) = (
            self.pinch.update(hand, 1.0, dt),
            self.grasp.update(hand, dt),
        );
        Buttons {
            trigger: f32::from(pinches && !grasps),
            grip: f32::from(grasps),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Side, anatomy};

    #[test]
    fn gestures_press_the_buttons_only_until_a_real_one_is_pressed() {
        let mut emulated = EmulatedButtons::default();
        let mut after = |curl, pinch, trigger| {
            let hand = anatomy::posed(Side::Left, [curl; 5], pinch);
            let real = Buttons { trigger, grip: 0.0 };
            let buttons = [(); 30].map(|()| emulated.update(real, &hand, 0.01))[29];
            [buttons.trigger, buttons.grip]
        };
        assert_eq!(after(0.0, 0.0, 0.0), [0.0, 0.0]);
        assert_eq!(after(0.0, 1.0, 0.0), [1.0, 0.0]);
        assert_eq!(after(1.0, 0.0, 0.0), [0.0, 1.0]);
        assert_eq!(after(1.0, 0.0, 0.5), [0.5, 0.0]);
        assert_eq!(after(1.0, 0.0, 0.0), [0.0, 0.0]);
    }
}
