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
