//! A skeleton and its meshes, as a ragdoll is built from them.

use glam::{Affine3A, Mat3, Quat, Vec3};
use tangible_hand::Pose;

use crate::Limit;

/// More points on one bone do not improve its colliders.
const MOST_POINTS: usize = 400;

#[derive(Clone, Debug)]
pub struct FigureBone {
    pub name: String,
    pub parent: Option<usize>,
    /// In the skeleton's space.
    pub rest: Affine3A,
    /// The mesh vertices that it carries, in its own space.
    pub vertices: Vec<Vec3>,
}

#[derive(Clone, Debug)]
pub struct Figure {
    pub(super) bones: Vec<FigureBone>,
    /// Parents before their children.
    pub(super) order: Vec<usize>,
}

impl Figure {
    /// Bones may come in any order.
    pub fn new(mut bones: Vec<FigureBone>) -> Self {
        let count = bones.len();
        for bone in &mut bones {
            bone.parent = bone.parent.filter(|parent| *parent < count);
            let stride = bone.vertices.len().div_ceil(MOST_POINTS).max(1);
            let kept = bone.vertices.iter().step_by(stride).copied();
            bone.vertices = kept.filter(|point| point.is_finite()).collect();
        }
        let mut order: Vec<usize> = (0..count).collect();
        order.sort_by_cached_key(|&bone| {
            let lineage = std::iter::successors(Some(bone), |&bone| bones[bone].parent);
            lineage.take(count).count()
        });
        Self { bones, order }
    }

    pub fn find(&self, name: &str) -> Option<usize> {
        self.bones.iter().position(|bone| bone.name == name)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.bones.iter().map(|bone| bone.name.as_str())
    }
}

/// What a user changes about one bone. `None` keeps what was detected.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct BoneOverride {
    /// Whether it is a body of its own.
    pub simulated: Option<bool>,
    /// Multiplies the force limits of this bone and of all beyond it.
    pub strength: Option<f32>,
    /// kg.
    pub mass: Option<f32>,
    /// Meters.
    pub radius: Option<f32>,
    /// Whether this bone, and all beyond it, touch things.
    pub collides: Option<bool>,
    /// How far the joint can be forced from the ghost's pose about each axis, in radians.
    pub max_bend: Option<f32>,
    /// The joint's range about the bone's own axes, in radians from its rest. One that is missing
    /// mirrors the other.
    pub min_angles: Option<Vec3>,
    pub max_angles: Option<Vec3>,
}

impl BoneOverride {
    pub(super) fn limits(&self) -> Option<[Limit; 3]> {
        let a = self.min_angles.or(self.max_angles.map(|max| -max))?;
        let b = self.max_angles.unwrap_or(-a);
        Some([0, 1, 2].map(|axis| [a[axis].min(b[axis]), a[axis].max(b[axis])]))
    }
}

/// The transform without its scale and shear. None if it is singular, or too far out to simulate.
pub(super) fn rigid(transform: &Affine3A) -> Option<Pose> {
    let basis = Mat3::from(transform.matrix3);
    let y = basis.y_axis.try_normalize()?;
    let z = basis.z_axis.reject_from_normalized(y).try_normalize()?;
    let rotation = Quat::from_mat3(&Mat3::from_cols(y.cross(z), y, z)).normalize();
    let position = Vec3::from(transform.translation);
    (position.length() < 1e4 && basis.determinant().is_normal() && rotation.is_finite())
        .then(|| Pose::from_parts(position, rotation))
}

pub(super) fn affine(pose: &Pose) -> Affine3A {
    Affine3A::from_rotation_translation(pose.rotation, pose.translation)
}
