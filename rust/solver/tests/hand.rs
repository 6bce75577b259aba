//! The default hand among boxes, without an engine.

use glam::{Mat3, Quat, Vec3};
use tangible_hand::gesture::Reading;
use tangible_hand::{HandPose, Joint, Pose, Side, anatomy};
use tangible_solver::*;

const DT: f32 = 1.0 / 90.0;
const TABLE: BodyId = BodyId(1);
const CRATE: BodyId = BodyId(2);

struct Scene {
    world: World,
    hand: PhysicsHand,
}

fn state(position: Vec3, mobility: Mobility) -> BodyState {
    BodyState {
        pose: Pose::from_translation(position),
        mobility,
        layer: 1,
        mask: 1,
        friction: 1.0,
        bounce: 0.0,
    }
}

/// An open right hand with its fingers along -Z, its palm down, and its wrist at this height.
fn ghost(height: f32) -> HandPose {
    let palm_down = Quat::from_mat3(&Mat3::from_cols(Vec3::NEG_X, Vec3::NEG_Z, Vec3::NEG_Y));
    anatomy::open_hand(Side::Right).transformed(&Pose::from_parts(Vec3::Y * height, palm_down), 1.0)
}

impl Scene {
    /// The table's top is at height 0.
    fn new() -> Self {
        let mut world = World::default();
        let mut hand = PhysicsHand::new(&mut world, Side::Right);
        let bones = Preset::Articulated
            .bones()
            .map(|(joint, settings)| HandBone {
                joint,
                settings,
                shape: None,
            });
        hand.set_bones(bones.collect());
        let mut scene = Self { world, hand };
        scene.add_box(
            TABLE,
            0.5,
            state(
                Vec3::Y * -0.5,
                Mobility::Placed {
                    surface: Twist::default(),
                },
            ),
        );
        scene
    }

    fn add_box(&mut self, id: BodyId, half_size: f32, state: BodyState) {
        self.world.observe(id, state, DT);
        let shape = Shape::cuboid(Vec3::splat(half_size), Mat3::IDENTITY);
        self.world.set_parts(
            id,
            shape
                .into_iter()
                .map(|shape| Part::new(shape, Pose::IDENTITY))
                .collect(),
        );
    }

    fn tick(&mut self, height: f32) -> Option<HandPose> {
        self.follow(&ghost(height))
    }

    fn follow(&mut self, ghost: &HandPose) -> Option<HandPose> {
        let tracking = Tracking {
            reading: Some(Reading {
                hand: ghost,
                guessed: [false; 5],
                buttons: None,
            }),
            play_space: Pose::IDENTITY,
            world_scale: 1.0,
        };
        self.hand.aim(&mut self.world, &tracking, DT);
        self.hand.prepare(&mut self.world, || Vec3::Y, DT);
        self.world.step(DT);
        self.hand.finish(&mut self.world, DT);
        self.hand.solved().copied()
    }

    /// The ghost sinks from 0.1 m above the table to 0.2 m inside it.
    fn press(&mut self) -> Vec<HandPose> {
        (0..120)
            .filter_map(|tick| self.tick((0.1 - 0.005 * tick as f32).max(-0.2)))
            .collect()
    }
}

/// The height of the fingers' skin.
fn lowest(hand: &HandPose) -> f32 {
    let fingers = Joint::ALL
        .into_iter()
        .filter(|joint| joint.finger().is_some());
    fingers
        .map(|joint| hand.position(joint).y - hand.radius(joint))
        .fold(1.0, f32::min)
}

#[test]
fn a_table_stops_the_hand_at_its_skin() {
    let lowest = lowest(Scene::new().press().last().unwrap());
    assert!(lowest.abs() < 1.5e-3, "{lowest}");
}

#[test]
fn a_fine_mesh_stops_the_hand_however_it_is_turned() {
    let corner = |x: i32, z: i32| Vec3::new(0.03 * x as f32, 0.5, 0.03 * z as f32);
    let cells = (-20..20).flat_map(|x| (-20..20).map(move |z| (x, z)));
    let faces: Vec<Vec3> = cells
        .flat_map(|(x, z)| {
            [(0, 0), (1, 0), (0, 1), (1, 0), (1, 1), (0, 1)].map(|(i, k)| corner(x + i, z + k))
        })
        .collect();
    let mesh = Shape::triangles(&faces, Mat3::IDENTITY).unwrap();
    for turn in 0..60 {
        let mut scene = Scene::new();
        scene
            .world
            .set_parts(TABLE, vec![Part::new(mesh.clone(), Pose::IDENTITY)]);
        let about = Quat::from_rotation_y(0.1 * turn as f32);
        let place = Pose::from_parts(Vec3::X * 0.3, about);
        for tick in 0..70 {
            let ghost = ghost((0.06 - 0.006 * tick as f32).max(-0.2)).transformed(&place, 1.0);
            let lowest = lowest(&scene.follow(&ghost).unwrap());
            assert!(lowest > -1e-3, "{lowest} in tick {tick} of turn {turn}");
        }
    }
}

#[test]
fn the_same_input_gives_the_same_poses() {
    assert_eq!(Scene::new().press(), Scene::new().press());
}

#[test]
fn a_step_that_diverges_resets_the_hand_and_reaches_no_body() {
    let mut scene = Scene::new();
    for _ in 0..5 {
        scene.tick(0.3);
    }
    // No engine reports this gravity, with which the step overflows.
    let dynamics = Dynamics {
        velocity: Twist {
            linear: Vec3::Y * 3.0,
            angular: Vec3::ZERO,
        },
        mass: 1.0,
        center_of_mass: Vec3::ZERO,
        inertia: Vec3::splat(0.01),
        inertia_frame: Quat::IDENTITY,
        gravity: Vec3::Y * f32::INFINITY,
        linear_damp: 0.0,
        angular_damp: 0.0,
        locked_axes: 0,
    };
    scene.add_box(
        CRATE,
        0.05,
        state(Vec3::new(0.0, 0.22, -0.08), Mobility::Dynamic(dynamics)),
    );

    let hand = scene.tick(0.3).unwrap();
    let reports = scene
        .hand
        .events
        .iter()
        .filter(|event| matches!(event, HandEvent::Diverged));
    assert_eq!(reports.count(), 1);
    assert_eq!(scene.world.write_backs(), []);
    for joint in Joint::ALL {
        assert!(hand.position(joint).distance(ghost(0.3).position(joint)) < 1e-3);
    }

    scene.world.forget(CRATE);
    let hand = scene.tick(0.31).unwrap();
    assert!((hand.position(Joint::Wrist).y - 0.31).abs() < 1e-3);
}
