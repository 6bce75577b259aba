//! One ragdoll on a floor, and the hands that a test adds.

use std::rc::Rc;

use glam::{Affine3A, Mat3, Quat, Vec3};
use tangible_hand::Pose;
use tangible_solver::*;

use crate::figures::Model;

pub const DT: f32 = 1.0 / 90.0;
pub const FLOOR: BodyId = BodyId(1);

/// SplitMix64.
pub struct Random(pub u64);

impl Random {
    /// From -1 to 1.
    pub fn signed(&mut self) -> f32 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
        (mixed >> 40) as f32 / (1 << 23) as f32 - 1.0
    }

    pub fn vector(&mut self) -> Vec3 {
        Vec3::new(self.signed(), self.signed(), self.signed())
    }
}

pub struct Scene {
    pub world: World,
    pub ragdoll: Ragdoll,
    pub model: Model,
    pub layout: Rc<Layout>,
    /// How the ghost turns each bone from its rest, in the axes of a figure that faces +Z.
    pub turns: Vec<Quat>,
    pub place: Vec3,
    pub recoveries: usize,
}

impl Scene {
    pub fn new(model: Model) -> Self {
        Self::with(model, 70.0, Vec::new())
    }

    pub fn with(model: Model, mass: f32, overrides: Vec<(usize, BoneOverride)>) -> Self {
        let build = Build {
            stretch: Mat3::IDENTITY,
            up: model.style.turn * Vec3::Y,
            mass,
            joint_limits: true,
            overrides,
        };
        let mut world = World::default();
        let mut scene = Self {
            ragdoll: Ragdoll::new(&mut world),
            world,
            layout: Rc::new(Layout::new(&model.figure(), &build).expect("it has bodies")),
            turns: vec![Quat::IDENTITY; model.bones.len()],
            model,
            place: Vec3::ZERO,
            recoveries: 0,
        };
        scene.add_box(FLOOR, Vec3::new(40.0, 1.0, 40.0), Vec3::Y * -0.5);
        scene
    }

    pub fn add_box(&mut self, id: BodyId, size: Vec3, center: Vec3) {
        let state = BodyState {
            pose: Pose::from_translation(center),
            mobility: Mobility::Placed {
                surface: Twist::default(),
            },
            layer: 1,
            mask: 1,
            friction: 1.0,
            bounce: 0.0,
        };
        self.world.observe(id, state, DT);
        let shapes = Shape::cuboid(size / 2.0, Mat3::IDENTITY).into_iter();
        let parts = shapes.map(|shape| Part::new(shape, Pose::IDENTITY));
        self.world.set_parts(id, parts.collect());
    }

    /// Ten steps that go down towards +Z, with the ghost on the highest.
    pub fn add_stairs(&mut self) {
        for step in 0..10 {
            let (height, depth) = (1.8 - 0.18 * step as f32, 2.0 + 0.28 * step as f32);
            let center = Vec3::new(0.0, height / 2.0, depth / 2.0 - 1.75);
            self.add_box(BodyId(10 + step), Vec3::new(6.0, height, depth), center);
        }
        self.place.y = 1.8;
    }

    fn ghost(&self) -> GhostPose {
        let (bones, turn) = (&self.model.bones, self.model.style.turn);
        let mut poses: Vec<Affine3A> = Vec::new();
        for (bone, own) in bones.iter().zip(&self.turns) {
            let at = Affine3A::from_translation(bone.rest.translation.into());
            let turned =
                at * Affine3A::from_quat(turn * *own * turn.inverse()) * at.inverse() * bone.rest;
            let carried = bone
                .parent
                .map(|parent| poses[parent] * bones[parent].rest.inverse());
            poses.push(carried.unwrap_or_default() * turned);
        }
        let to_world = Affine3A::from_rotation_translation(turn.inverse(), self.place);
        GhostPose::own(to_world, &poses).expect("it is finite")
    }

    pub fn begin_tick(&mut self) {
        let ghost = self.ghost();
        self.ragdoll.aim(&mut self.world, &self.layout, &ghost, DT);
        self.recoveries += usize::from(self.ragdoll.prepare(&mut self.world, DT));
    }

    pub fn end_tick(&mut self) {
        self.world.step(DT);
        self.ragdoll.finish(&mut self.world, &[], DT);
        assert!(!self.actor().diverged());
    }

    pub fn tick(&mut self) {
        self.begin_tick();
        self.end_tick();
    }

    pub fn run(&mut self, seconds: f32, mut watch: impl FnMut(&mut Self)) {
        for _ in 0..(seconds / DT).round() as usize {
            self.tick();
            watch(self);
        }
    }

    pub fn wait(&mut self, seconds: f32) {
        self.run(seconds, |_| ());
    }

    /// Goes limp in a random pose, with a random shove that has `bias` added, in N s.
    pub fn collapse(&mut self, random: &mut Random, bias: Vec3) {
        for bone in self.layout.clone().simulated_bones() {
            self.turns[bone] = Quat::from_scaled_axis(random.vector() * 0.3);
        }
        self.wait(0.1);
        self.ragdoll.settings.strength = 0.0;
        let point = self.place + Vec3::Y * (1.1 + 0.4 * random.signed());
        self.ragdoll
            .shove(random.vector() * 90.0 + bias, Some(point));
    }

    pub fn actor(&self) -> &Actor {
        self.world
            .actor(self.ragdoll.actor())
            .expect("it is in the world")
    }

    pub fn pose(&self, name: &str) -> Pose {
        self.ragdoll
            .pose(self.model.bone(name))
            .expect("it is simulated")
    }

    pub fn at(&self, name: &str) -> Vec3 {
        self.pose(name).translation
    }

    pub fn places(&self) -> Vec<Vec3> {
        let poses = self
            .layout
            .simulated_bones()
            .filter_map(|bone| self.ragdoll.pose(bone));
        poses.map(|pose| pose.translation).collect()
    }

    /// The furthest that a body is from its ghost.
    pub fn error(&self) -> f32 {
        let ghosts = self
            .layout
            .simulated_bones()
            .filter_map(|bone| self.ragdoll.ghost_pose(bone));
        farthest(
            &self.places(),
            &ghosts.map(|pose| pose.translation).collect::<Vec<_>>(),
        )
    }

    pub fn is_solved(&self) -> bool {
        let mut work = Work::default();
        self.world.add_work(&mut work);
        work.bone_substeps > 0
    }
}

pub fn farthest(a: &[Vec3], b: &[Vec3]) -> f32 {
    a.iter()
        .zip(b)
        .map(|(a, b)| a.distance(*b))
        .fold(0.0, f32::max)
}
