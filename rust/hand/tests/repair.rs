//! Whatever a tracker reports becomes a whole hand, or none.

use std::path::PathBuf;

use glam::{Quat, Vec3};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tangible_hand::anatomy::{open_hand, posed};
use tangible_hand::input::repair::{HandRepair, RawHand, RawJoint};
use tangible_hand::recording::Recording;
use tangible_hand::{Finger, HandPose, Joint, Pose, Side};

fn raw(hand: &HandPose) -> RawHand {
    Joint::ALL.map(|joint| RawJoint {
        position: Some(hand.position(joint)),
        rotation: Some(hand[joint].rotation),
        radius: hand.radius(joint),
    })
}

fn away(hand: HandPose, size: f32) -> HandPose {
    hand.transformed(&Pose::new(Vec3::new(0.3, 1.2, -0.4), Vec3::ONE), size)
}

fn first_sight(raw: &RawHand) -> Option<HandPose> {
    HandRepair::default().repair(Side::Right, raw)
}

fn assert_close(a: &HandPose, b: &HandPose) {
    for joint in Joint::ALL {
        let difference = a[joint].inv_mul(&b[joint]);
        assert!(difference.translation.length() < 1e-5, "{joint:?}");
        assert!(difference.rotation.xyz().length() < 1e-3, "{joint:?}");
        assert!(
            (a.radius(joint) - b.radius(joint)).abs() < 1e-6,
            "{joint:?}"
        );
    }
}

#[test]
fn a_lost_finger_keeps_its_last_shape_on_the_moving_hand() {
    let fist = posed(Side::Right, [1.0; 5], 0.0);
    let mut repair = HandRepair::default();
    repair.repair(Side::Right, &raw(&fist));
    let mut report = raw(&away(fist, 1.0));
    for joint in Finger::Ring.joints() {
        report[joint.index()] = RawJoint::default();
    }
    assert_close(
        &repair.repair(Side::Right, &report).unwrap(),
        &away(fist, 1.0),
    );
}

#[test]
fn what_was_never_seen_comes_from_the_average_hand_at_this_size() {
    let hand = away(open_hand(Side::Right), 0.7);
    let mut report = raw(&hand).map(|joint| RawJoint {
        radius: 0.0,
        ..joint
    });
    report[Joint::Palm.index()] = RawJoint::default();
    report[Joint::IndexDistal.index()].position = Some(Vec3::ZERO);
    assert_close(&first_sight(&report).unwrap(), &hand);
}

#[test]
fn a_joint_without_a_rotation_points_at_its_child() {
    let hand = away(posed(Side::Right, [0.6; 5], 0.0), 1.0);
    let mut report = raw(&hand);
    report[Joint::MiddleProximal.index()].rotation = None;
    report[Joint::MiddleIntermediate.index()].rotation = Some(Quat::NAN);
    assert_close(&first_sight(&report).unwrap(), &hand);
}

#[test]
fn a_hand_that_cannot_be_real_is_refused() {
    let open = open_hand(Side::Right);
    for size in [0.0, 0.01, 100.0, f32::NAN] {
        assert_eq!(first_sight(&raw(&away(open, size))), None, "{size}");
    }
    for wrist in [None, Some(Vec3::NAN), Some(Vec3::ZERO), Some(Vec3::MAX)] {
        let mut report = raw(&away(open, 1.0));
        report[Joint::Wrist.index()].position = wrist;
        assert_eq!(first_sight(&report), None, "{wrist:?}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn garbage_never_gets_through_and_leaves_no_trace(
        garbage in prop::collection::vec((0..26usize, prop::array::uniform4(prop::num::f32::ANY)), 0..20),
    ) {
        let hand = away(open_hand(Side::Right), 1.0);
        let mut report = raw(&hand);
        for (joint, [x, y, z, radius]) in garbage {
            report[joint] = RawJoint { position: Some(Vec3::new(x, y, z)), rotation: None, radius };
        }
        let mut repair = HandRepair::default();
        if let Some(repaired) = repair.repair(Side::Right, &report) {
            prop_assert!(repaired.is_finite());
            for joint in Joint::ALL {
                prop_assert!(repaired.position(joint).distance(hand.position(Joint::Wrist)) < 0.5);
                prop_assert!(repaired[joint].rotation.is_normalized() && repaired.radius(joint) > 0.0);
            }
        }
        prop_assert_eq!(repair.repair(Side::Right, &raw(&hand)), Some(hand));
    }
}

/// Every tracked hand of every real clip.
fn real_hands() -> Vec<(Side, HandPose)> {
    let beside = || PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../../../shared");
    let shared = std::env::var_os("TANGIBLE_DATA").map_or_else(beside, PathBuf::from);
    let mut hands = Vec::new();
    for clip in shared
        .join("data/recordings")
        .read_dir()
        .expect("the clips")
    {
        let recording = Recording::load(clip.expect("a clip").path()).expect("a real clip loads");
        for frame in recording.frames() {
            hands.extend(
                Side::BOTH
                    .iter()
                    .filter_map(|side| Some((*side, *frame.hand(*side)?))),
            );
        }
    }
    assert!(hands.len() > 1000);
    hands
}

#[test]
#[ignore = "needs the shared data"]
fn real_hands_pass_through_unchanged_at_any_believable_size() {
    let mut repair = HandRepair::default();
    for (side, hand) in real_hands() {
        for size in [0.5, 1.0, 2.0] {
            let hand = hand.transformed(&Pose::IDENTITY, size);
            assert_eq!(repair.repair(side, &raw(&hand)), Some(hand));
        }
    }
}

#[test]
#[ignore = "needs the shared data"]
fn some_real_hand_has_the_generated_hands_proportions() {
    let length = |hand: &HandPose, finger: Finger| -> f32 {
        let bone = |joint: &Joint| {
            Some(
                hand.position(*joint)
                    .distance(hand.position(joint.parent()?)),
            )
        };
        finger.joints().iter().filter_map(bone).sum()
    };
    // The recorded people's hands differ in size, so their mean is no one's hand.
    let generated = open_hand(Side::Right);
    let alike = |hand: &HandPose| {
        let ratio = |finger| length(&generated, finger) / length(hand, finger);
        Finger::ALL
            .iter()
            .all(|finger| (0.95..1.05).contains(&ratio(*finger)))
    };
    assert!(real_hands().iter().any(|(_, hand)| alike(hand)));
}
