//! The rail of a socket, along which a magazine or a key goes in.
//!
//! Poses are the body's, in the socket's frame. It is home at the origin, and enters from +Z.

use glam::{Quat, Vec3};
use tangible_hand::Pose;

/// How far off the rail a body is caught, in meters and radians. Nobody feels for a virtual slot.
const CATCH_DISTANCE: f32 = 0.03;
const CATCH_ANGLE: f32 = 0.7;
/// Meters before the mouth at which it is caught, and at which it is free again.
const CATCH_LEAD: f32 = 0.02;
const EXIT_LEAD: f32 = 0.028;
/// The share of the rail from home within which it latches, kept within these many meters.
const LATCH_SHARE: f32 = 0.25;
const LATCH_RANGE: [f32; 2] = [0.004, 0.015];
/// The share of the rail beyond which it unlatches, and the least meters from there to latching.
const UNLATCH_SHARE: f32 = 0.7;
const LEAST_PLAY: f32 = 0.008;
/// Meters. A hand that strays this far to the side only passed by.
const STRAYING: f32 = 0.07;

#[derive(Clone, Copy, Debug)]
pub struct Guide {
    /// Meters.
    pub length: f32,
    /// World units for each meter of the player's.
    pub scale: f32,
}

impl Guide {
    /// The furthest from home that a body is caught.
    pub fn reach(&self) -> f32 {
        2.0 * self.length + (CATCH_LEAD + 2.0 * CATCH_DISTANCE) * self.scale
    }

    /// Whether the body is the right way round.
    pub fn fits(&self, body: &Pose) -> bool {
        body.rotation.angle_between(Quat::IDENTITY) < CATCH_ANGLE
    }

    /// A player aims with the tip, so either that or the origin may be on the rail.
    pub fn catches(&self, body: &Pose) -> bool {
        let is_on_rail = |point: Vec3| point.truncate().length() < CATCH_DISTANCE * self.scale;
        let along = -LEAST_PLAY * self.scale..self.length + CATCH_LEAD * self.scale;
        self.fits(body)
            && along.contains(&body.translation.z)
            && (is_on_rail(body.translation) || is_on_rail(*body * (Vec3::NEG_Z * self.length)))
    }

    pub fn is_latched(&self, position: f32, was_latched: bool) -> bool {
        let [least, most] = LATCH_RANGE.map(|meters| meters * self.scale);
        let latch = (LATCH_SHARE * self.length).clamp(least, most);
        let unlatch = (UNLATCH_SHARE * self.length).max(latch + LEAST_PLAY * self.scale);
        position < if was_latched { unlatch } else { latch }
    }

    /// Whether an unlatched body has left. `pull` is to where its hand's ghost would have it.
    pub fn lets_go(&self, position: f32, pull: Vec3) -> bool {
        position > self.length + EXIT_LEAD * self.scale
            || pull.truncate().length() > STRAYING * self.scale
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const WELL: Guide = Guide {
        length: 0.08,
        scale: 1.0,
    };

    #[test]
    fn a_tip_near_the_mouth_is_caught_however_the_body_leans() {
        for lean in [-0.35, 0.0, 0.35] {
            let rotation = Quat::from_rotation_y(lean);
            let origin = Vec3::X * 0.015 + rotation * Vec3::Z * 0.08;
            assert!(WELL.catches(&Pose::from_parts(origin, rotation)), "{lean}");
        }
        assert!(!WELL.catches(&Pose::translation(0.05, 0.0, 0.08)));
        assert!(!WELL.catches(&Pose::new(Vec3::Z * 0.08, Vec3::Z * 3.0)));
    }

    #[test]
    fn a_body_that_has_slid_out_is_not_caught_again() {
        let mut positions = (0..200).map(|step| step as f32 * 1e-3);
        let exit = positions.find(|at| WELL.lets_go(*at, Vec3::ZERO));
        let exit = exit.expect("it can leave");
        assert!(!WELL.catches(&Pose::translation(0.0, 0.0, exit - 0.005)));
    }
}
