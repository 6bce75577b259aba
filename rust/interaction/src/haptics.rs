//! The pulses with which a controller answers what its hand does.

/// An impact is felt from the first closing speed, in m/s, and at full strength from the second.
const IMPACT_SPEEDS: [f32; 2] = [0.05, 3.0];

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pulse {
    /// From 0 to 1.
    pub amplitude: f32,
    /// Seconds.
    pub duration: f32,
}

impl Pulse {
    pub const GRAB: Self = Self::new(0.35, 0.03);
    pub const PRESS: Self = Self::new(0.3, 0.015);

    pub const fn new(amplitude: f32, duration: f32) -> Self {
        Self {
            amplitude,
            duration,
        }
    }

    /// For a closing speed in m/s. A motor needs some amplitude to be felt at all, hence the root.
    pub fn of_impact(speed: f32) -> Option<Self> {
        let [least, most] = IMPACT_SPEEDS;
        let share = ((speed - least) / (most - least)).min(1.0);
        (share > 0.0).then(|| Self::new(share.sqrt(), 0.015 + 0.045 * share))
    }
}

/// What a controller is playing. A new pulse replaces the running one, so a faint tick must not
/// cut a gun's recoil short.
#[derive(Clone, Copy, Debug, Default)]
pub struct Vibration(Pulse);

impl Vibration {
    pub fn advance(&mut self, dt: f32) {
        self.0.duration -= dt;
    }

    pub fn play(&mut self, pulse: Pulse) -> Pulse {
        self.0 = pulse;
        pulse
    }

    /// Plays the pulse at `scale` times its amplitude, unless a stronger one is running.
    pub fn offer(&mut self, pulse: Pulse, scale: f32) -> Option<Pulse> {
        let amplitude = (pulse.amplitude * scale).min(1.0);
        let running = self.0.amplitude * f32::from(self.0.duration > 0.0);
        (amplitude > running).then(|| self.play(Pulse { amplitude, ..pulse }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_faint_pulse_is_dropped_only_while_a_stronger_one_runs() {
        let mut vibration = Vibration::default();
        vibration.play(Pulse::new(0.9, 0.1));
        vibration.advance(0.05);
        assert_eq!(vibration.offer(Pulse::GRAB, 1.0), None);
        vibration.advance(0.06);
        assert_eq!(vibration.offer(Pulse::GRAB, 0.0), None);
        assert_eq!(vibration.offer(Pulse::GRAB, 1.0), Some(Pulse::GRAB));
    }
}
