//! Evens out a tracker that is renewed once a frame, when physics runs at another rate.
//!
//! At 90 frames and 60 ticks a second, ticks see one frame's motion and two in turn, and a hand
//! that follows them judders. Each sample is moved along its own path to the time of its tick.

use glam::Vec3;

use crate::{HandPose, Joint};

/// The share of the offset between the two clocks that is kept for a tick. The rest is drift, and
/// correcting it would add lag.
const KEPT: f32 = 0.95;
/// The weight of one tick in the measures of roughness.
const SMOOTHING: f32 = 0.1;
/// The correction is used while it leaves less than this share of the roughness. A replay or a
/// script that sets the tracker on each tick is smooth already.
const BENEFIT: f32 = 0.4;

#[derive(Default)]
pub struct Retimer {
    /// The last two samples of different frames, and the seconds between them.
    span: Option<(HandPose, HandPose, f32)>,
    /// Seconds by which the newest sample is ahead of the tick.
    offset: f32,
    raw: Roughness,
    retimed: Roughness,
}

/// The running mean of a path's second difference.
#[derive(Default)]
struct Roughness {
    points: Option<[Vec3; 2]>,
    mean: f32,
}

impl Roughness {
    fn add(&mut self, point: Vec3) {
        let [before, last] = self.points.unwrap_or([point; 2]);
        self.mean += ((point - 2.0 * last + before).length() - self.mean) * SMOOTHING;
        self.points = Some([last, point]);
    }
}

impl Retimer {
    /// `frame_time` is the seconds of all frames that began since the last tick.
    pub fn retime(
        &mut self,
        sample: Option<HandPose>,
        frame_time: f32,
        dt: f32,
    ) -> Option<HandPose> {
        self.offset = self.offset * KEPT + frame_time - dt;
        let Some(sample) = sample.filter(|_| self.offset.abs() < 4.0 * dt) else {
            *self = Self::default();
            return sample;
        };
        let (before, last, seconds) = self.span.get_or_insert((sample, sample, dt));
        if frame_time > 0.0 {
            (*before, *seconds) = (*last, frame_time);
        }
        *last = sample;

        let weight = (1.0 - self.offset / *seconds).clamp(0.0, 2.0);
        let [from, to] = [&*before, &*last].map(|hand| hand.position(Joint::Wrist));
        self.raw.add(to);
        self.retimed.add(from.lerp(to, weight));
        let helps = self.retimed.mean < BENEFIT * self.raw.mean;
        Some(if helps {
            before.lerp(last, weight)
        } else {
            sample
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Pose, Side, anatomy};

    /// The most that a step differs from a steady 1 m/s, in meters.
    fn unevenness(frame_rate: u32, tick_rate: u32, renewed_each_frame: bool) -> f32 {
        let (mut retimer, dt) = (Retimer::default(), 1.0 / tick_rate as f32);
        let frames = |tick: u32| (tick * frame_rate).div_ceil(tick_rate) as f32 / frame_rate as f32;
        let path: Vec<f32> = (1..120)
            .map(|tick| {
                let time = if renewed_each_frame {
                    frames(tick)
                } else {
                    tick as f32 * dt
                };
                let hand = anatomy::open_hand(Side::Left)
                    .transformed(&Pose::translation(time, 0.0, 0.0), 1.0);
                let retimed = retimer.retime(Some(hand), frames(tick) - frames(tick - 1), dt);
                retimed.unwrap().position(Joint::Wrist).x
            })
            .collect();
        path[60..]
            .windows(2)
            .map(|pair| (pair[1] - pair[0] - dt).abs())
            .fold(0.0, f32::max)
    }

    #[test]
    fn a_tracker_that_is_renewed_each_frame_moves_evenly_at_any_tick_rate() {
        for (frame_rate, tick_rate) in [(90, 60), (72, 60), (72, 90), (120, 90)] {
            assert!(
                unevenness(frame_rate, tick_rate, true) < 5e-4,
                "{frame_rate} {tick_rate}"
            );
        }
    }

    #[test]
    fn a_tracker_that_is_renewed_each_tick_is_left_alone() {
        assert!(unevenness(90, 60, false) < 1e-6);
        assert!(unevenness(90, 120, false) < 1e-6);
    }
}
