//! Gives an actor bodies in Rapier, keeps their colliders to size, and takes them away again.

use std::ops::Range;

use glam::{Quat, Vec3};
use rapier3d::prelude::*;
use tangible_hand::Pose;

use super::bone::{Channel, Handles};
use super::{Actor, Bone, BoneDef, Capsule, Limb};
use crate::motion::{Twist, normalized};
use crate::world::Tag;
use crate::{ActorId, Shape};

/// A change of size below this, in meters, is not worth a new shape.
const RESIZE_TOLERANCE: f32 = 1e-4;
/// No load opens a joint by this many meters.
const OPEN_JOINT: f32 = 0.01;

pub(crate) struct Collider {
    pub capsule: Capsule,
    /// In the bone's frame.
    pub custom: Option<Shape>,
    pub enabled: bool,
    /// Center and radius of a ball that holds it throughout this tick. A resting ragdoll that is
    /// alone does not keep it up to date.
    pub reach: (Vec3, f32),
    /// How its center moves in this tick if the drive has its way, and if it coasts.
    pub motion: [Vec3; 2],
    /// The furthest that any point of it moves in this tick, in meters.
    pub travel: f32,
    /// With the capsule that Rapier has.
    pub handle: Option<(ColliderHandle, Capsule)>,
}

impl Collider {
    /// In the bone's frame.
    pub fn bounding_ball(&self) -> (Vec3, f32) {
        let Capsule {
            start, end, radius, ..
        } = self.capsule;
        match &self.custom {
            Some(shape) => {
                let ball = shape.0.compute_local_bounding_sphere();
                (ball.center(), ball.radius().min(100.0))
            }
            None => (start.midpoint(end), start.distance(end) / 2.0 + radius),
        }
    }

    /// Lends the shape, and its pose for this pose of the bone.
    pub fn with_shape<R>(
        &self,
        bone: &Pose,
        query: impl FnOnce(&Pose, &dyn rapier3d::parry::shape::Shape) -> R,
    ) -> R {
        let Capsule {
            start, end, radius, ..
        } = self.capsule;
        match &self.custom {
            Some(shape) => query(bone, &*shape.0),
            None => query(
                bone,
                &rapier3d::parry::shape::Capsule::new(start, end, radius),
            ),
        }
    }

    fn shape(&self) -> (Pose, SharedShape) {
        let Capsule {
            start, end, radius, ..
        } = self.capsule;
        match &self.custom {
            Some(shape) => (Pose::IDENTITY, shape.0.clone()),
            None if start.distance(end) < 1e-5 => {
                (Pose::from_translation(start), SharedShape::ball(radius))
            }
            None => (Pose::IDENTITY, SharedShape::capsule(start, end, radius)),
        }
    }
}

impl Actor {
    pub(crate) fn build(&mut self, bones: Vec<BoneDef>, capsules: &[Capsule]) {
        let target = self.bones.first().map(|first| first.target);
        self.bones = bones.into_iter().map(Bone::new).collect();
        // The play space's motion is measured there.
        if let Some((first, target)) = self.bones.first_mut().zip(target) {
            first.target = target;
        }
        self.colliders = capsules
            .iter()
            .enumerate()
            .map(|(index, capsule)| {
                let def = &self.bones[capsule.bone].def;
                let first = !capsules[..index]
                    .iter()
                    .any(|other| other.bone == capsule.bone);
                Collider {
                    capsule: *capsule,
                    custom: def.shape.clone().filter(|_| first),
                    enabled: def.settings.collider_enabled && (first || def.shape.is_none()),
                    reach: (Vec3::ZERO, 0.0),
                    motion: [Vec3::ZERO; 2],
                    travel: 0.0,
                    handle: None,
                }
            })
            .collect();
        self.limbs = match self.sheds_limbs {
            true => Limb::all_of(&self.bones),
            false => Vec::new(),
        };
        self.build_count = self.build_count.wrapping_add(1);
        self.watchful = false;
        self.contacts.clear();
    }

    /// A new bind pose or anchor can leave a bone far from its joint, which would snap shut on it.
    pub(crate) fn close_joints(&mut self) {
        for index in 1..self.bones.len() {
            let parent = self.parent_of(index).pose;
            let bone = &mut self.bones[index];
            if bone.jointed
                && bone.gap(&parent, &bone.pose)
                    > OPEN_JOINT * self.scale + bone.def.settings.link.slide()
            {
                bone.pose = normalized(parent * bone.local);
            }
        }
    }

    /// Leaves its limbs to [`Self::choose_limbs`].
    pub(crate) fn insert(&mut self, id: ActorId, rapier: &mut PhysicsWorld) {
        let end = self.limbs.first().map(|limb| limb.bones.start);
        self.insert_bones(id, 0..end.unwrap_or(self.bones.len()), rapier);
    }

    pub(super) fn insert_bones(
        &mut self,
        id: ActorId,
        bones: Range<usize>,
        rapier: &mut PhysicsWorld,
    ) {
        for index in bones.clone() {
            let bone = &self.bones[index];
            let settings = &bone.def.settings;
            let mut locked = LockedAxes::empty();
            locked.set(
                LockedAxes::TRANSLATION_LOCKED,
                bone.linear == Channel::Placed,
            );
            locked.set(LockedAxes::ROTATION_LOCKED, bone.angular == Channel::Placed);
            let builder = if bone.kinematic {
                RigidBodyBuilder::kinematic_position_based()
            } else {
                RigidBodyBuilder::dynamic().locked_axes(locked)
            };

            let body = rapier.insert_body(
                builder
                    .pose(bone.pose)
                    .linvel(bone.velocity.linear)
                    .angvel(bone.velocity.angular)
                    .linear_damping(settings.linear_damp)
                    .angular_damping(settings.angular_damp)
                    .additional_mass_properties(bone.mass_properties())
                    .gyroscopic_forces_enabled(false)
                    .allow_fast_rotation(true)
                    .can_sleep(false),
            );
            let parent = bone
                .def
                .parent
                .filter(|_| bone.jointed)
                .and_then(|p| self.bones[p].handles);
            let to_parent = parent.map(|parent| {
                rapier.insert_impulse_joint(parent.body, body, GenericJoint::default())
            });
            self.bones[index].handles = Some(Handles {
                body,
                to_parent,
                to_root: None,
            });
        }
        for (index, collider) in self
            .colliders
            .iter_mut()
            .enumerate()
            .filter(|(_, c)| c.enabled && bones.contains(&c.capsule.bone))
        {
            let (pose, shape) = collider.shape();
            let mut builder = Tag::Actor(id, index).collider(shape).position(pose);
            if self.ragdoll.is_some() {
                builder = builder.collision_groups(InteractionGroups::all());
            }
            let body = self.bones[collider.capsule.bone]
                .handles
                .map(|handles| handles.body);
            collider.handle = Some((rapier.insert_collider(builder, body), collider.capsule));
        }
    }

    pub(crate) fn remove(&mut self, rapier: &mut PhysicsWorld) {
        if !self.is_inserted() {
            return;
        }
        self.remove_bones(0..self.bones.len(), rapier);
        (self.load, self.pressing, self.force) = (0.0, 0.0, Vec3::ZERO);
    }

    pub(super) fn remove_bones(&mut self, bones: Range<usize>, rapier: &mut PhysicsWorld) {
        for bone in &mut self.bones[bones.clone()] {
            if let Some(handles) = bone.handles.take() {
                rapier.remove_body(handles.body);
            }
            (bone.mass_scale, bone.payload) = ([1.0; 2], None);
        }
        for collider in &mut self.colliders {
            collider
                .handle
                .take_if(|_| bones.contains(&collider.capsule.bone));
        }
    }

    pub(crate) fn resize_colliders(&mut self, rapier: &mut PhysicsWorld) {
        for collider in &mut self.colliders {
            let Some((handle, built)) = collider.handle else {
                continue;
            };
            let now = collider.capsule;
            let change = now.start.distance(built.start) + now.end.distance(built.end);
            if change + (now.radius - built.radius).abs() > RESIZE_TOLERANCE * self.scale {
                let (pose, shape) = collider.shape();
                rapier.colliders[handle].set_shape(shape);
                rapier.colliders[handle].set_position_wrt_parent(pose);
                collider.handle = Some((handle, now));
            }
        }
    }

    /// Takes the step's result. Returns false if that is not to be trusted.
    pub(crate) fn read_step(&mut self, rapier: &mut PhysicsWorld, dt: f32) -> bool {
        let mut sound = true;
        for index in 0..self.bones.len() {
            let parent = self.bones[index]
                .def
                .parent
                .map(|parent| self.bones[parent].pose);
            let bone = &mut self.bones[index];
            let Some(handles) = bone.handles else {
                continue;
            };
            let body = &mut rapier.bodies[handles.body];
            let mut pose = *body.position();
            bone.velocity = Twist {
                linear: body.linvel(),
                angular: body.angvel(),
            };
            sound &= body.is_enabled() && pose.is_finite() && bone.velocity.is_finite();
            if let Some(parent) = parent.filter(|_| bone.jointed) {
                let gap = bone.gap(&parent, &pose);
                sound &= gap < 0.2 * self.scale + 2.0 * bone.def.settings.link.slide();
            }
            // The step could only guess where the parent would end.
            if sound && !bone.kinematic | bone.rides {
                let exact = parent
                    .filter(|_| bone.rides)
                    .map_or(bone.target, |parent| parent * bone.local);
                if let Some(placed) = bone.place(&pose, &exact) {
                    pose = normalized(placed);
                    body.set_position(pose, true);
                }
            }
            if bone.kinematic {
                bone.velocity = Twist::between(&bone.pose, &pose, bone.center(), dt);
            }
            bone.pose = pose;
            bone.velocity.linear = bone.velocity.at(-bone.lever());
            if let Some(joint) = handles
                .to_root
                .filter(|_| index == 0)
                .and_then(|h| rapier.impulse_joints.get(h))
            {
                self.force = -Vec3::from_array([0, 1, 2].map(|i| joint.data.motors[i].impulse))
                    * self.substeps as f32
                    / dt;
            }
        }
        sound
    }
}

impl Bone {
    /// The meters between the two halves of its joint, in these poses.
    fn gap(&self, parent: &Pose, pose: &Pose) -> f32 {
        (*parent * self.frame.translation)
            .distance(*pose * self.def.settings.link.pivot().translation)
    }

    /// `pose` with its placed channels taken from `target`. None if it has none.
    pub(super) fn place(&self, pose: &Pose, target: &Pose) -> Option<Pose> {
        let (linear, angular) = (
            self.linear == Channel::Placed,
            self.angular == Channel::Placed,
        );
        let translation = if linear {
            target.translation
        } else {
            pose.translation
        };
        let rotation: Quat = if angular {
            target.rotation
        } else {
            pose.rotation
        };
        (linear || angular).then(|| Pose::from_parts(translation, rotation))
    }
}
