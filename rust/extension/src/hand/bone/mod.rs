//! The four bone nodes. They hold settings; their skeleton moves them.

mod class;
mod common;
mod configurable;
mod hinge;
mod notifier;
mod rigid_body;
pub mod warnings;

use godot::obj::{Bounds, bounds};
use godot::prelude::*;
use tangible_hand::Joint;
use tangible_solver::{BoneSettings, Link};

use super::PhysicsHandSkeleton;
pub use common::{Bone, PhysicsHandBone, joint_label};
use configurable::{ConfigurableJointHandBone, RigidBodyConfigurableJointHandBone};
use hinge::HingeJointHandBone;
pub use notifier::{hand_of, rest_bone};
use rigid_body::RigidBodyHandBone;

/// Every bone below `hand` in tree order, but for those of another hand further down.
pub fn below(hand: &Gd<Node>) -> Vec<Bone> {
    fn visit(node: &Gd<Node>, bones: &mut Vec<Bone>) {
        let children = node.get_children_ex().include_internal(true).done();
        for child in children.iter_shared() {
            if child.clone().try_cast::<PhysicsHandSkeleton>().is_err() {
                bones.extend(of(&child));
                visit(&child, bones);
            }
        }
    }
    let mut bones = Vec::new();
    visit(hand, &mut bones);
    bones
}

/// The joints of the bones below `hand`, sorted, with repeats.
pub fn joints_below(hand: &Gd<Node>) -> Vec<Joint> {
    let joint = |bone: Bone| bone.dyn_bind().joint();
    let mut joints: Vec<Joint> = below(hand).into_iter().map(joint).collect();
    joints.sort();
    joints
}

pub fn of(node: &Gd<Node>) -> Option<Bone> {
    fn cast<T>(node: &Gd<Node>) -> Option<Bone>
    where
        T: Inherits<Node> + Inherits<Node3D> + AsDyn<dyn PhysicsHandBone>,
        T: Bounds<Declarer = bounds::DeclUser>,
    {
        Some(node.clone().try_cast::<T>().ok()?.into_dyn().upcast())
    }
    cast::<HingeJointHandBone>(node)
        .or_else(|| cast::<ConfigurableJointHandBone>(node))
        .or_else(|| cast::<RigidBodyHandBone>(node))
        .or_else(|| cast::<RigidBodyConfigurableJointHandBone>(node))
}

/// A new node for one of a preset's bones. Presets differ only in class and in `kinematic`.
pub fn create(joint: Joint, settings: &BoneSettings) -> Gd<Node3D> {
    let mut node: Gd<Node3D> = match settings.link {
        Link::Free => RigidBodyHandBone::new_alloc().upcast(),
        Link::Configurable(link) if link.drives.is_none() => {
            RigidBodyConfigurableJointHandBone::new_alloc().upcast()
        }
        Link::Configurable(_) => ConfigurableJointHandBone::new_alloc().upcast(),
        Link::Hinge(_) => HingeJointHandBone::new_alloc().upcast(),
    };
    node.set_name(&format!("{joint:?}"));
    node.set("hand_joint", &(joint.index() as i64).to_variant());
    node.set("kinematic", &settings.kinematic.to_variant());
    node
}
