//! Sleeping, following the ghost without the solver, and getting up.

use glam::{Quat, Vec3};
use tangible_solver::BodyId;

use crate::figures::{Model, Style, styles};
use crate::scene::{FLOOR, Random, Scene, farthest};

fn fallen(seed: u64) -> Scene {
    let mut scene = Scene::new(Model::human(styles()[seed as usize % 3]));
    if seed % 2 == 1 {
        scene.add_stairs();
    }
    scene.collapse(&mut Random(seed), Vec3::Z * 120.0 * (seed % 2) as f32);
    // On stairs it can go on slipping from step to step.
    scene.wait(if seed % 2 == 1 { 7.0 } else { 6.0 });
    scene
}

#[test]
fn a_limp_body_sleeps_while_its_animation_goes_on() {
    for seed in 0..12 {
        let mut scene = fallen(seed);
        let before = scene.places();
        scene.turns.fill(Quat::from_rotation_x(0.4));
        scene.run(0.5, |scene| assert!(!scene.is_solved(), "fall {seed}"));
        assert_eq!(scene.places(), before);
    }
}

#[test]
fn a_sleeper_wakes_for_a_shove_and_when_its_floor_goes() {
    let disturbances: [fn(&mut Scene); 4] = [
        |scene| scene.ragdoll.shove(Vec3::Y * 200.0, None),
        |scene| scene.world.forget(FLOOR),
        |scene| scene.world.set_parts(FLOOR, Vec::new()),
        |scene| scene.ragdoll.settings.collision_mask = 2,
    ];
    for disturb in disturbances {
        let mut scene = fallen(0);
        let before = scene.at("Hips");
        disturb(&mut scene);
        scene.wait(0.3);
        assert!((scene.at("Hips").y - before.y).abs() > 0.3);
    }
}

#[test]
fn an_animation_on_bare_ground_needs_no_solver_until_a_wall_is_near() {
    let mut scene = Scene::new(Model::human(Style::default()));
    scene.add_box(
        BodyId(2),
        Vec3::new(4.0, 3.0, 0.02),
        Vec3::new(0.0, 1.5, 2.01),
    );
    let leg = scene.model.bone("LeftUpperLeg");
    for tick in 0..200 {
        scene.place.z = 0.011 * tick as f32;
        scene.turns[leg] = Quat::from_rotation_x(0.4 * (0.1 * tick as f32).sin());
        scene.tick();
        if scene.place.z < 1.3 {
            assert!(!scene.is_solved() && scene.error() < 1e-4, "tick {tick}");
            assert_eq!(scene.ragdoll.contacts(&scene.world).count(), 1);
        }
    }
    assert!(scene.at("Chest").z < 1.9, "{}", scene.at("Chest"));
    for _ in 0..180 {
        scene.place.z = (scene.place.z - 0.02).max(1.0);
        scene.tick();
    }
    assert!(!scene.is_solved() && scene.error() < 1e-3);
}

#[test]
fn with_its_strength_back_it_rises_smoothly_to_its_ghost() {
    for seed in 0..20 {
        let mut scene = fallen(seed);
        scene.turns.fill(Quat::IDENTITY);
        // Games move the character to where its body lies.
        if seed % 4 == 0 {
            scene.place = scene.at("Hips").with_y(0.0);
            scene.wait(0.1);
        }
        scene.ragdoll.settings.strength = 250.0;
        let mut last = scene.places();
        scene.run(2.0, |scene| {
            let step = farthest(
                &std::mem::replace(&mut last, scene.places()),
                &scene.places(),
            );
            assert!(step < 0.1, "{step} m in a tick of rise {seed}");
        });
        assert!(scene.error() < 0.01, "{} after rise {seed}", scene.error());
        assert_eq!(scene.recoveries, 0);
    }
}

#[test]
fn a_shoved_sleeper_slides_as_far_as_friction_lets_it() {
    let way = |seed: u64| {
        let mut scene = fallen(2 * seed);
        let before = scene.at("Hips");
        scene.ragdoll.shove(Vec3::Z * 70.0 * 3.0, None);
        scene.wait(1.5);
        scene.at("Hips").z - before.z
    };
    let mut ways: Vec<f32> = (0..15).map(way).collect();
    ways.sort_by(f32::total_cmp);
    // Some roll over as they slide.
    let braking = 3.0 * 3.0 / (2.0 * 0.5 * 9.8);
    assert!((ways[7] / braking - 1.0).abs() < 0.1, "{ways:?}");
}
