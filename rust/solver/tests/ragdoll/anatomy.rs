//! Joint limits and self-collision, measured from where the bones are.

use glam::{Quat, Vec3};
use tangible_solver::BoneOverride;

use crate::figures::{Model, Style, styles};
use crate::scene::{Random, Scene};

/// How a bone has turned from its rest, in the axes of a figure that faces +Z.
fn turned(scene: &Scene, name: &str) -> Quat {
    let rest = Quat::from_affine3a(&scene.model.bones[scene.model.bone(name)].rest);
    scene.pose(name).rotation * rest.inverse() * scene.model.style.turn
}

/// In degrees: how far a hinge is bent, and how far its lower bone is out of the hinge's plane.
fn hinge(scene: &Scene, [upper, lower, end]: [String; 3], axis: Vec3) -> (f32, f32) {
    let above = (scene.at(&lower) - scene.at(&upper)).normalize();
    let below = (scene.at(&end) - scene.at(&lower)).normalize();
    let axis = turned(scene, &upper) * axis;
    let bend = above.cross(below).dot(axis).atan2(above.dot(below));
    (bend.to_degrees(), below.dot(axis).asin().abs().to_degrees())
}

fn expect_human(scene: &Scene) {
    for (side, sign) in [("Left", 1.0), ("Right", -1.0)] {
        let names = |bones: [&str; 3]| bones.map(|bone| format!("{side}{bone}"));
        let elbow_axis = Quat::from_rotation_z(-sign * scene.model.style.droop) * Vec3::Y * -sign;
        let knee = hinge(scene, names(["UpperLeg", "LowerLeg", "Foot"]), Vec3::X);
        let elbow = hinge(scene, names(["UpperArm", "LowerArm", "Hand"]), elbow_axis);
        for (bend, aside) in [knee, elbow] {
            assert!(
                (-5.0..145.0).contains(&bend) && aside < 5.0,
                "{knee:?} {elbow:?}"
            );
        }
        let thigh = turned(scene, "Hips").inverse() * turned(scene, &format!("{side}UpperLeg"));
        let backwards = (thigh * Vec3::Y).z.asin().to_degrees();
        assert!(backwards < 35.0, "the hip is stretched by {backwards}");
    }
    let back = turned(scene, "Hips").inverse() * turned(scene, "Chest") * Vec3::Y;
    assert!(back.z > -0.6 && back.y > 0.0, "{back}");
    let head = turned(scene, "Chest").inverse() * turned(scene, "Head") * Vec3::Z;
    assert!(head.z > 0.0, "{head}");
}

/// The deepest overlap of two bones that are apart on any body, by sampling their capsules' axes.
fn deepest(scene: &Scene) -> f32 {
    let capsules: Vec<_> = scene.actor().capsules().collect();
    let bodies: Vec<_> = scene.layout.simulated_bones().collect();
    let nearest_to = |name: &str| {
        let (at, radius) = (
            scene.pose(name),
            scene.layout.radius(scene.model.bone(name)),
        );
        let rest = &scene.model.bones[scene.model.bone(name)].vertices;
        let middle = at * (rest.iter().sum::<Vec3>() / rest.len() as f32);
        let is_own =
            |it: &&(Vec3, Vec3, f32)| it.2 == radius && it.0.midpoint(it.1).distance(middle) < 0.01;
        *capsules
            .iter()
            .find(is_own)
            .expect("each of these has one capsule")
    };
    assert!(bodies.len() > 15);
    let parts = [
        "LeftLowerArm",
        "RightLowerArm",
        "LeftHand",
        "RightHand",
        "LeftLowerLeg",
        "RightLowerLeg",
        "LeftUpperLeg",
        "RightUpperLeg",
        "Head",
    ];
    let are_joined = |a: &str, b: &str| {
        scene.model.bones[scene.model.bone(b)].parent == Some(scene.model.bone(a))
    };
    let mut deepest = f32::MIN;
    for (a, b) in parts.iter().flat_map(|a| parts.iter().map(move |b| (a, b))) {
        if a != b && !are_joined(a, b) && !are_joined(b, a) {
            let (ours, theirs) = (nearest_to(a), nearest_to(b));
            for point in (0..=10).map(|step| ours.0.lerp(ours.1, step as f32 / 10.0)) {
                let axis = theirs.1 - theirs.0;
                let share = ((point - theirs.0).dot(axis) / axis.length_squared().max(1e-9))
                    .clamp(0.0, 1.0);
                deepest = deepest.max(ours.2 + theirs.2 - point.distance(theirs.0 + axis * share));
            }
        }
    }
    deepest
}

#[test]
fn a_falling_human_keeps_its_anatomy_whatever_its_rest_pose() {
    for (seed, style) in (0..30).zip(styles().into_iter().cycle()) {
        let mut scene = Scene::new(Model::human(style));
        if seed % 2 == 1 {
            scene.add_stairs();
        }
        scene.collapse(&mut Random(seed), Vec3::Z * 120.0 * (seed % 2) as f32);
        // The random pose itself is beyond the ranges.
        scene.wait(0.3);
        scene.run(3.0, |scene| expect_human(scene));
        assert!(
            deepest(&scene) < 0.005,
            "{} in fall {seed}",
            deepest(&scene)
        );
    }
}

#[test]
fn limbs_stop_each_other_only_with_self_collision() {
    let depth = |self_collision| {
        let depths = (0..8).map(|seed| {
            let mut scene = Scene::new(Model::human(Style::default()));
            scene.ragdoll.settings.self_collision = self_collision;
            scene.wait(0.1);
            scene.ragdoll.settings.strength = 0.0;
            scene.ragdoll.shove(
                Random(seed).vector() * 150.0,
                Some(scene.at("LeftLowerLeg")),
            );
            let mut most = f32::MIN;
            scene.run(2.0, |scene| most = most.max(deepest(scene)));
            most
        });
        depths.fold(f32::MIN, f32::max)
    };
    assert!(depth(true) < 0.02, "{}", depth(true));
    assert!(depth(false) > 0.04, "{}", depth(false));
}

#[test]
fn an_animation_plays_beyond_the_ranges_and_through_the_body() {
    let mut scene = Scene::new(Model::human(Style::default()));
    let bones =
        ["LeftLowerLeg", "RightUpperArm", "LeftUpperLeg"].map(|name| scene.model.bone(name));
    scene.tick();
    for tick in -5..120 {
        // It is solved for a few ticks before the ghost starts to move.
        let share = (tick as f32 / 90.0).clamp(0.0, 1.0);
        scene.turns[bones[0]] = Quat::from_rotation_x(-1.2 * share);
        scene.turns[bones[1]] = Quat::from_rotation_z(2.2 * share);
        scene.turns[bones[2]] = Quat::from_rotation_z(-0.7 * share);
        // Undisturbed, it would need no solver.
        scene.ragdoll.shove(Vec3::ZERO, None);
        scene.tick();
        assert!(scene.is_solved());
        assert!(scene.error() < 0.02, "{} in tick {tick}", scene.error());
    }
    assert!(scene.error() < 0.002, "{}", scene.error());
}

#[test]
fn a_dog_is_no_human() {
    assert_eq!(Scene::new(Model::dog()).layout.range_arcs().count(), 0);
}

#[test]
fn an_override_makes_a_hinge_about_the_bones_own_axis() {
    for (push, expected) in [(1.0, 0.3), (-1.0, 0.9)] {
        let model = Model::dog();
        let (bone, axes) = (
            model.bone("Head"),
            Quat::from_affine3a(&model.bones[model.bone("Head")].rest),
        );
        let hinge = BoneOverride {
            strength: Some(0.0),
            min_angles: Some(Vec3::X * -0.9),
            max_angles: Some(Vec3::X * 0.3),
            ..BoneOverride::default()
        };
        let mut scene = Scene::with(model, 30.0, vec![(bone, hinge)]);
        scene.ragdoll.settings.gravity = axes * Vec3::new(5.0, 0.0, 9.0 * push);
        scene.wait(2.0);
        let (axis, angle) =
            (turned(&scene, "Chest").inverse() * turned(&scene, "Head")).to_axis_angle();
        assert!(
            (axis * angle).distance(axes * Vec3::X * push * expected) < 0.03,
            "{axis} {angle}"
        );
    }
}

#[test]
fn a_joint_that_whips_round_in_a_fall_does_not_pass_its_stop() {
    let mut most = 0.0f32;
    for blow in 0..12 {
        let model = Model::dog();
        let bone = model.bone("Head");
        let axes = Quat::from_affine3a(&model.bones[bone].rest);
        let hinge = BoneOverride {
            max_angles: Some(Vec3::X * 0.3),
            ..BoneOverride::default()
        };
        let mut scene = Scene::with(model, 30.0, vec![(bone, hinge)]);
        scene.place.y = 20.0;
        scene.wait(0.1);
        scene.ragdoll.settings.strength = 0.0;
        scene.wait(0.3);
        let muzzle = scene.pose("Head") * (Vec3::Y * 0.2);
        let impulse = axes * Vec3::Z * (14.0 + blow as f32);
        scene.ragdoll.shove(impulse, Some(muzzle));
        scene.run(0.4, |scene| {
            most = most.max(turned(scene, "Chest").angle_between(turned(scene, "Head")));
        });
    }
    assert!((0.25..0.301).contains(&most), "{most}");
}
