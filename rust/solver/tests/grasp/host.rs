//! A second Rapier world that plays Godot: it reports its bodies, and is handed their velocities.

use glam::{Mat3, Quat, Vec3};
use rapier3d::prelude::{ColliderBuilder, PhysicsWorld, RigidBodyBuilder, RigidBodyHandle};
use tangible_hand::gesture::Reading;
use tangible_hand::{HandPose, Pose, Side};
use tangible_solver::*;

pub const DT: f32 = 1.0 / 90.0;
const GRAVITY: Vec3 = Vec3::new(0.0, -9.8, 0.0);

pub struct Host {
    engine: PhysicsWorld,
    /// With half the size of each box. A body's id is its index.
    bodies: Vec<(RigidBodyHandle, Vec3)>,
    /// How many of them the solver has been given the shapes of.
    reported: usize,
    world: World,
    pub hand: PhysicsHand,
}

impl Host {
    /// A right hand, and a table whose top is at height 0.
    pub fn new() -> Self {
        let mut world = World::default();
        let mut hand = PhysicsHand::new(&mut world, Side::Right);
        let bones = Preset::Articulated.bones();
        let bones = bones.map(|(joint, settings)| HandBone {
            joint,
            settings,
            shape: None,
        });
        hand.set_bones(bones.collect());
        let mut engine = PhysicsWorld::new();
        engine.gravity = GRAVITY;
        engine.integration_parameters.dt = DT;
        // Godot moves a body by its velocity at the end of the step.
        engine.integration_parameters.num_solver_iterations = 1;
        let mut host = Self {
            engine,
            bodies: Vec::new(),
            reported: 0,
            world,
            hand,
        };
        host.add_box(Vec3::ONE, Vec3::NEG_Y / 2.0, None);
        host
    }

    /// Without a mass it is fixed.
    pub fn add_box(&mut self, size: Vec3, center: Vec3, mass: Option<f32>) -> BodyId {
        let half = size / 2.0;
        let body = mass.map_or(RigidBodyBuilder::fixed(), |_| RigidBodyBuilder::dynamic());
        let handle = self.engine.insert_body(body.translation(center));
        let collider = ColliderBuilder::cuboid(half.x, half.y, half.z).friction(1.0);
        (self.engine).insert_collider(collider.mass(mass.unwrap_or(1.0)), Some(handle));
        self.bodies.push((handle, half));
        BodyId(self.bodies.len() as u64 - 1)
    }

    pub fn position(&self, body: BodyId) -> Vec3 {
        self.engine.bodies[self.bodies[body.0 as usize].0].translation()
    }

    pub fn velocity(&self, body: BodyId) -> Vec3 {
        self.engine.bodies[self.bodies[body.0 as usize].0].linvel()
    }

    /// Without a ghost, tracking is lost.
    pub fn tick(&mut self, ghost: Option<&HandPose>) {
        let tracking = Tracking {
            reading: ghost.map(|hand| Reading {
                hand,
                guessed: [false; 5],
                buttons: None,
            }),
            play_space: Pose::IDENTITY,
            world_scale: 1.0,
        };
        self.hand.aim(&mut self.world, &tracking, DT);
        self.report_bodies();
        self.hand.prepare(&mut self.world, || Vec3::Y, DT);
        self.world.step(DT);
        for write_back in self.world.write_backs() {
            let body = &mut self.engine.bodies[self.bodies[write_back.body.0 as usize].0];
            if let Some(start) = write_back.start {
                body.set_position(start, true);
            }
            body.set_linvel(write_back.velocity.linear, true);
            body.set_angvel(write_back.velocity.angular, true);
        }
        self.hand.finish(&mut self.world, DT);
        self.engine.step();
    }

    fn report_bodies(&mut self) {
        for (index, (handle, half)) in self.bodies.iter().enumerate() {
            let (id, body) = (BodyId(index as u64), &self.engine.bodies[*handle]);
            let mobility = match body.is_dynamic() {
                false => Mobility::Placed {
                    surface: Twist::default(),
                },
                true => Mobility::Dynamic(Dynamics {
                    velocity: Twist {
                        linear: body.linvel(),
                        angular: body.angvel(),
                    },
                    mass: body.mass(),
                    center_of_mass: Vec3::ZERO,
                    inertia: (half.length_squared() - half * half) * body.mass() / 3.0,
                    inertia_frame: Quat::IDENTITY,
                    gravity: GRAVITY,
                    linear_damp: 0.0,
                    angular_damp: 0.0,
                    locked_axes: 0,
                }),
            };
            let state = BodyState {
                pose: *body.position(),
                mobility,
                layer: 1,
                mask: 1,
                friction: 1.0,
                bounce: 0.0,
            };
            self.world.observe(id, state, DT);
            if index >= self.reported {
                let shape = Shape::cuboid(*half, Mat3::IDENTITY).into_iter();
                let parts = shape.map(|shape| Part::new(shape, Pose::IDENTITY));
                self.world.set_parts(id, parts.collect());
            }
        }
        self.reported = self.bodies.len();
    }
}
