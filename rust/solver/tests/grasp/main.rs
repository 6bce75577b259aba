//! Taking, carrying and letting go, without an engine.

mod host;

use glam::{Mat3, Quat, Vec3};
use tangible_hand::gesture::{grasp_point, pinch_point};
use tangible_hand::{HandPose, Pose, Side, anatomy};
use tangible_solver::BodyId;

use host::{DT, Host};

/// Fingers that have closed by a share, from 0 to 1.
type Fingers = fn(f32) -> HandPose;

const PALM_DOWN: Mat3 = Mat3::from_cols(Vec3::NEG_X, Vec3::NEG_Z, Vec3::NEG_Y);
const COIN: Vec3 = Vec3::new(0.026, 0.003, 0.026);
const BLOCK: Vec3 = Vec3::splat(0.06);

fn palm_down(hand: HandPose) -> HandPose {
    hand.transformed(&Pose::from_rotation(Quat::from_mat3(&PALM_DOWN)), 1.0)
}

fn pinch(closed: f32) -> HandPose {
    palm_down(anatomy::posed(
        Side::Right,
        [0.2, 0.2, 0.0, 0.0, 0.0],
        closed,
    ))
}

fn fist(closed: f32) -> HandPose {
    palm_down(anatomy::posed(Side::Right, [closed; 5], 0.0))
}

/// A hand over one loose box.
struct Trial {
    host: Host,
    body: BodyId,
    fingers: Fingers,
    wrist: Vec3,
    closed: f32,
}

impl Trial {
    /// The open hand comes down so that it would close on a point `miss` meters from the box.
    fn reach(fingers: Fingers, point: fn(&HandPose) -> Vec3, size: Vec3, miss: Vec3) -> Self {
        let mut host = Host::new();
        let body = host.add_box(size, Vec3::Y * size.y / 2.0, Some(0.05));
        let above = Vec3::Y * 0.15;
        let mut trial = Self {
            host,
            body,
            fingers,
            wrist: Vec3::Y * size.y + miss - point(&fingers(1.0)) + above,
            closed: 0.0,
        };
        trial.go(0.5, -above, 0.0);
        trial
    }

    /// Moves the wrist from rest to rest, and the fingers to a share.
    fn go(&mut self, seconds: f32, by: Vec3, closed: f32) {
        let (from, was_closed) = (self.wrist, self.closed);
        let ticks = (seconds / DT).round() as u16;
        for tick in 1..=ticks {
            let done = f32::from(tick) / f32::from(ticks);
            let done = done * done * (3.0 - 2.0 * done);
            (self.wrist, self.closed) =
                (from + by * done, was_closed + (closed - was_closed) * done);
            self.tick(true);
        }
    }

    fn tick(&mut self, is_tracked: bool) {
        let hand =
            (self.fingers)(self.closed).transformed(&Pose::from_translation(self.wrist), 1.0);
        self.host.tick(is_tracked.then_some(&hand));
    }

    fn close_and_lift(&mut self) -> bool {
        self.go(0.3, Vec3::ZERO, 1.0);
        self.go(0.2, Vec3::ZERO, 1.0);
        self.go(0.5, Vec3::Y * 0.25, 1.0);
        self.host.position(self.body).y > 0.2
    }
}

/// The corners of a cube, 14 mm from its middle.
fn misses() -> impl Iterator<Item = Vec3> {
    let sign = |corner: u8, bit: u8| f32::from(corner >> bit & 1) * 2.0 - 1.0;
    (0..8).map(move |corner| 0.008 * Vec3::from([0, 1, 2].map(|bit| sign(corner, bit))))
}

#[test]
fn a_badly_aimed_hand_lifts_a_thing_and_drops_it_as_it_opens() {
    for miss in misses() {
        for mut trial in [
            Trial::reach(pinch, pinch_point, COIN, miss),
            Trial::reach(fist, grasp_point, BLOCK, miss),
        ] {
            assert!(trial.close_and_lift(), "{miss}");
            trial.go(0.2, Vec3::ZERO, 0.0);
            trial.go(0.4, Vec3::ZERO, 0.0);
            assert_eq!(trial.host.hand.held(), None);
            assert!(trial.host.position(trial.body).y < 0.05, "{miss}");
        }
    }
}

#[test]
fn a_hand_that_closes_beyond_its_reach_takes_nothing() {
    let mut trial = Trial::reach(pinch, pinch_point, COIN, Vec3::Y * 0.06);
    assert!(!trial.close_and_lift());
}

#[test]
fn glass_keeps_a_thing_from_the_hand() {
    let mut trial = Trial::reach(pinch, pinch_point, COIN, Vec3::Y * 0.1);
    (trial.host).add_box(Vec3::new(1.0, 0.004, 1.0), Vec3::Y * 0.008, None);
    trial.go(0.4, Vec3::Y * -0.1, 0.0);
    assert!(!trial.close_and_lift());
}

#[test]
fn a_throw_keeps_its_speed_through_a_gap_in_tracking() {
    let velocity = Vec3::NEG_Z * 5.0;
    for gap in [0, 1, 5] {
        let mut trial = Trial::reach(fist, grasp_point, BLOCK, Vec3::ZERO);
        assert!(trial.close_and_lift());
        for tick in 0..50_u8 {
            trial.wrist += velocity * (f32::from(tick) / 20.0).min(1.0) * DT;
            trial.closed = 1.0 - (f32::from(tick.saturating_sub(38)) / 8.0).min(1.0);
            trial.tick(!(40 - gap..40).contains(&tick));
        }
        assert_eq!(trial.host.hand.held(), None);
        let thrown = trial.host.velocity(trial.body).with_y(0.0);
        assert!(thrown.distance(velocity) < 0.5, "{gap} ticks: {thrown}");
    }
}
