//! Closes a hand on a grip outside any game, so that an editor can show how it will sit.

use glam::Vec3;
use tangible_hand::gesture::Reading;
use tangible_hand::{HandPose, Pose, Side, anatomy};

use super::Grip;
use crate::{
    BodyId, BodyState, GrabMode, GrabRules, HandBone, Mobility, Part, PhysicsHand, Preset,
    Tracking, Twist, World,
};

const DT: f32 = 1.0 / 90.0;
/// The fingers are at rest well before that.
const TICKS: usize = 24;

/// The average hand on a grip, in the body's frame. It is simulated just as in a game.
pub fn closed_hand(side: Side, parts: Vec<Part>, grip: Grip) -> Option<HandPose> {
    let (mut world, id) = (World::default(), BodyId(0));
    let mut hand = PhysicsHand::new(&mut world, side);
    hand.settings.grab_mode = GrabMode::Manual;
    let bones = Preset::Articulated
        .bones()
        .map(|(joint, settings)| HandBone {
            joint,
            settings,
            shape: None,
        });
    hand.set_bones(bones.collect());

    // The grip is at the origin. On no layer, the body leaves the hand room to appear there.
    let state = BodyState {
        pose: grip.pose.inverse(),
        mobility: Mobility::Placed {
            surface: Twist::default(),
        },
        layer: 0,
        mask: 0,
        friction: 1.0,
        bounce: 0.0,
    };
    world.observe(id, state, DT);
    world.set_parts(id, parts);
    let rules = GrabRules {
        grips: vec![Grip {
            sides: [true; 2],
            snap_time: 0.0,
            ..grip
        }],
        ..GrabRules::default()
    };
    world.set_grab_rules(id, rules);

    let ghost = anatomy::open_hand(side).transformed(&anatomy::wrist_in_grip(side), 1.0);
    let tracking = Tracking {
        reading: Some(Reading {
            hand: &ghost,
            guessed: [false; 5],
            buttons: None,
        }),
        play_space: Pose::IDENTITY,
        world_scale: 1.0,
    };
    for _ in 0..TICKS {
        hand.aim(&mut world, &tracking, DT);
        hand.prepare(&mut world, || Vec3::Y, DT);
        world.step(DT);
        hand.finish(&mut world, DT);
        hand.grab_at(&mut world, id, grip.id, false);
    }
    Some(hand.solved()?.transformed(&grip.pose, 1.0))
}

#[cfg(test)]
mod tests {
    use glam::{Mat3, Quat};
    use tangible_hand::{Finger, Joint};

    use super::*;
    use crate::Shape;

    #[test]
    fn every_finger_of_either_hand_lies_on_a_handle() {
        const RADIUS: f32 = 0.016;
        let pose = Pose::from_parts(
            Vec3::Y * 0.3,
            Quat::from_rotation_x(std::f32::consts::FRAC_PI_2),
        );
        let grip = Grip {
            id: 1,
            pose,
            sides: [true; 2],
            radius: 0.1,
            priority: 0,
            snap_time: 0.15,
            slide_length: 0.0,
            free_roll: false,
            trigger_finger: false,
            supporting: false,
            curl_limits: [1.0; 5],
        };
        for side in Side::BOTH {
            let handle = Shape::capsule(RADIUS, 1.0, Mat3::IDENTITY).unwrap();
            let hand = closed_hand(side, vec![Part::new(handle, Pose::IDENTITY)], grip).unwrap();
            let gap = |joint: &Joint| {
                let ends = [*joint, joint.child().unwrap()].map(|end| hand.position(end));
                let points = (0..=8).map(|step| ends[0].lerp(ends[1], step as f32 / 8.0));
                let nearest = points
                    .map(|point| point.with_y(0.0).length())
                    .fold(1.0, f32::min);
                nearest - RADIUS - hand.radius(*joint)
            };
            for finger in &Finger::ALL[1..] {
                let least = finger.joints()[1..4].iter().map(gap).fold(1.0, f32::min);
                assert!(least.abs() < 0.001, "{side:?} {finger:?}: {least}");
            }
        }
    }
}
