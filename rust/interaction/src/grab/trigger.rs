//! Sees when the index finger, or a controller's trigger, works a held tool.

/// A controller's trigger is pulled above the first amount, and released below the second.
const BUTTON_LEVELS: [f32; 2] = [0.6, 0.4];
/// A bare finger has no spring to return it, and comes to rest anywhere. So it pulls once it is
/// beyond the first amount and has come by the second, and releases once it has gone back by that.
const LEAST_PULL: f32 = 0.45;
const STROKE: f32 = 0.25;
/// Seconds for which a finger that took the tool while open must stay so. It may only be late.
const ARMING_TIME: f32 = 0.12;
/// Seconds for which a bare finger must stay pulled or released, since it jumps for single frames.
const PATIENCE: f32 = 0.02;

/// It starts unarmed, so that the fist that takes a gun does not fire it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Trigger {
    is_armed: bool,
    is_pulled: bool,
    amount: f32,
    /// The least amount since it was released, or else the greatest since it was pulled or taken.
    extreme: f32,
    /// Seconds for which the finger has contradicted the state.
    doubt: f32,
}

impl Trigger {
    /// `amount` is from 0 to 1.
    pub fn update(&mut self, amount: f32, is_button: bool, dt: f32) {
        self.amount = amount;
        let is_down = self.is_pulled || !self.is_armed;
        self.extreme = match is_down {
            true => self.extreme.max(amount),
            false => self.extreme.min(amount),
        };
        let has_stroked = !is_button && (amount - self.extreme).abs() > STROKE;
        let contradicts = match is_down {
            true => has_stroked || amount < BUTTON_LEVELS[1] && (is_button || !self.is_armed),
            false if is_button => amount > BUTTON_LEVELS[0],
            false => has_stroked && amount > LEAST_PULL,
        };
        self.doubt = if contradicts { self.doubt + dt } else { 0.0 };
        let patience = match (self.is_armed, is_button) {
            (false, _) if self.extreme < BUTTON_LEVELS[0] => ARMING_TIME,
            (_, true) => 0.0,
            (_, false) => PATIENCE,
        };
        if self.doubt > patience {
            (self.is_armed, self.is_pulled) = (true, !is_down);
            (self.extreme, self.doubt) = (amount, 0.0);
        }
    }

    pub fn is_pulled(&self) -> bool {
        self.is_pulled
    }

    /// From 0 to 1. It is 0 until the finger has first been open.
    pub fn amount(&self) -> f32 {
        self.amount * f32::from(self.is_armed)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// How often it is pulled while the finger glides through these amounts, 0.2 s apart.
    fn pulls(amounts: &[f32], is_button: bool) -> usize {
        let (mut trigger, mut count) = (Trigger::default(), 0);
        for pair in amounts.windows(2) {
            for tick in 0..18 {
                let was_pulled = trigger.is_pulled();
                let amount = pair[0] + (pair[1] - pair[0]) * tick as f32 / 17.0;
                trigger.update(amount, is_button, 1.0 / 90.0);
                count += usize::from(trigger.is_pulled() && !was_pulled);
            }
        }
        count
    }

    #[test]
    fn the_finger_that_takes_a_tool_does_not_work_it() {
        for is_button in [false, true] {
            assert_eq!(pulls(&[0.2, 1.0, 1.0], is_button), 0);
            assert_eq!(pulls(&[0.2, 1.0, 0.1, 1.0], is_button), 1);
            assert_eq!(pulls(&[0.0, 0.0, 1.0], is_button), 1);
        }
    }

    #[test]
    fn a_bare_finger_need_not_straighten_between_shots_but_a_waver_is_none() {
        assert_eq!(pulls(&[1.0, 0.6, 1.0, 0.6, 1.0], false), 2);
        assert_eq!(pulls(&[0.0, 0.0, 0.6, 0.42, 0.6, 0.42, 1.0], false), 1);
    }
}
