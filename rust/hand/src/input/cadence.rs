//! Tells whether physics runs in lockstep with the display: the same number of ticks in each frame.
//!
//! Counting ticks cannot tell. Godot reads its clock before it waits for the headset, so even at
//! equal rates some frames get no tick and some two. But the phase of a frame within its tick only
//! scatters at equal rates, and drifts at others. A missed frame does not change it.

use std::f32::consts::TAU;

use glam::Vec2;

/// The weight of one frame in the running means.
const WEIGHT: f32 = 1.0 / 32.0;
/// The drift, in ticks a frame, below which lockstep begins and above which it ends. The closest
/// rates of common headsets, 72 and 80 Hz, give 0.1.
const BEGIN: f32 = 0.02;
const END: f32 = 0.045;
/// The length of the mean below which the drift is too scattered to be known.
const COHERENCE: f32 = 0.2;
/// Frames a tick above which ticks are too few, whatever the phase.
const MOST_FRAMES: f32 = 1.5;

#[derive(Clone, Copy, Debug, Default)]
pub struct Cadence {
    /// The number and the phase of the last frame that had a tick.
    last: Option<(u64, f32)>,
    /// The running mean of the phase's steps, as points on the unit circle.
    drift: Vec2,
    /// The running mean of the frames from one that has a tick to the next.
    frames: f32,
    is_locked: bool,
}

impl Cadence {
    /// Call it on each tick, with the frame's number and Godot's interpolation fraction.
    pub fn is_lockstep(&mut self, frame: u64, phase: f32) -> bool {
        if let Some((last_frame, last_phase)) = self.last.replace((frame, phase))
            && frame > last_frame
        {
            let step = Vec2::from_angle((phase - last_phase) * TAU);
            self.drift = self.drift.lerp(step, WEIGHT);
            // A pause counts as one long frame, and no more.
            self.frames += ((frame - last_frame).min(4) as f32 - self.frames) * WEIGHT;
            let limit = if self.is_locked { END } else { BEGIN };
            self.is_locked = self.drift.length() > COHERENCE
                && self.drift.to_angle().abs() < limit * TAU
                && self.frames < MOST_FRAMES;
        }
        self.is_locked
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The share of ticks in lockstep, after two seconds. Each frame's clock is read after 3 to 6 ms
    /// of work, and every 40th frame is missed.
    fn share_in_lockstep(frame_rate: f64, tick_rate: f64, start: f64) -> f64 {
        let mut cadence = Cadence::default();
        let (mut ticks, mut counted, mut locked) = (0.0, 0.0, 0.0);
        for frame in 0..2000_u64 {
            let work = 0.003 + 0.003 * ((frame * frame) as f64 * 0.618).fract();
            let seconds = (frame + frame / 40) as f64 / frame_rate + work;
            let clock = start + seconds * tick_rate;
            while ticks + 1.0 <= clock {
                ticks += 1.0;
                let is_lockstep = cadence.is_lockstep(frame, clock.fract() as f32);
                counted += f64::from(seconds > 2.0);
                locked += f64::from(seconds > 2.0 && is_lockstep);
            }
        }
        locked / counted
    }

    #[test]
    fn equal_rates_are_in_lockstep_at_every_phase() {
        for (frame_rate, tick_rate) in [(72.0, 72.0), (89.9, 90.0), (120.0, 120.0), (45.0, 90.0)] {
            for start in 0..20 {
                let share = share_in_lockstep(frame_rate, tick_rate, f64::from(start) / 20.0);
                assert_eq!(share, 1.0, "{frame_rate} {tick_rate} {start}");
            }
        }
    }

    #[test]
    fn other_rates_never_are() {
        for (frame_rate, tick_rate) in [
            (72.0, 90.0),
            (80.0, 72.0),
            (80.0, 90.0),
            (90.0, 60.0),
            (60.0, 90.0),
            (120.0, 90.0),
            (144.0, 72.0),
        ] {
            let share = share_in_lockstep(frame_rate, tick_rate, 0.3);
            assert_eq!(share, 0.0, "{frame_rate} {tick_rate}");
        }
    }
}
