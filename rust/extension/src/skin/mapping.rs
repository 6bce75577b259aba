//! Finds the hand in a `Skeleton3D`, and notices when it must be found again.

use std::rc::Rc;

use glam::Affine3A;
use godot::classes::Skeleton3D;
use godot::prelude::*;
use tangible_hand::rig::{Armature, Bone, Override, Rig, RigError};
use tangible_hand::{HandPose, Joint, Side};

use super::{fingertips, segments};
use crate::convert::ToGlam;
use crate::report::describe;

pub struct SkeletonMapping {
    rig: Rig,
    /// The skeleton's hand at rest, in world space. Joints without a bone are estimated.
    pub rest: HandPose,
    /// What the user should put right, though the hand can be used.
    pub warning: Option<String>,
}

impl SkeletonMapping {
    /// The index of the joint's bone.
    pub fn bone(&self, joint: Joint) -> Option<i32> {
        self.rig.bone(joint).map(|bone| bone as i32)
    }
}

/// The error is a message for the user, which names the skeleton and what it lacks.
pub fn map_skeleton(
    skeleton: &Gd<Skeleton3D>,
    side: Side,
    overrides: &[Override],
) -> Result<SkeletonMapping, String> {
    let rig = detect(skeleton, read_bones(skeleton), side, overrides)?;
    let to_world = world_transform(skeleton);
    let rest = rig.read_hand(|bone| to_world * skeleton.get_bone_global_rest(bone as i32).glam());
    Ok(SkeletonMapping {
        rest: rest.ok_or_else(|| unusable(skeleton, &RigError::Collapsed))?,
        warning: side_warning(skeleton, &rig),
        rig,
    })
}

/// A skeleton's rig, found again whenever the skeleton's bones or mirroring change.
pub struct WatchedRig {
    pub rig: Result<Rc<Rig>, String>,
    version: u64,
    mirrored: bool,
    rests: Vec<Affine3A>,
    next_to_check: usize,
}

impl WatchedRig {
    pub fn new(skeleton: &Gd<Skeleton3D>, side: Side, overrides: &[Override]) -> Self {
        let bones = read_bones(skeleton);
        Self {
            rests: bones.iter().map(|bone| bone.rest).collect(),
            rig: detect(skeleton, bones, side, overrides).map(|mut rig| {
                fingertips::fit(&mut rig, skeleton);
                rig.set_segmented(segments::is_segmented(&rig, skeleton));
                Rc::new(rig)
            }),
            version: skeleton.get_version(),
            mirrored: is_mirrored(skeleton),
            next_to_check: 0,
        }
    }

    pub fn is_current(&mut self, skeleton: &Gd<Skeleton3D>) -> bool {
        if self.version != skeleton.get_version() || self.mirrored != is_mirrored(skeleton) {
            return false;
        }
        // A new rest does not change the version. Checking one bone a tick finds it soon enough.
        self.next_to_check = (self.next_to_check + 1) % self.rests.len().max(1);
        self.rests.get(self.next_to_check).is_none_or(|known| {
            let rest = skeleton.get_bone_rest(self.next_to_check as i32).glam();
            rest == *known || !rest.is_finite() && !known.is_finite()
        })
    }
}

pub fn side_warning(skeleton: &Gd<Skeleton3D>, rig: &Rig) -> Option<String> {
    rig.looks_like_other_side().then(|| {
        format!(
            "{} looks like a {} hand, so its fingers will bend backwards. Change \"hand\", or \
             mirror the model with a scale of -1 on one axis.",
            describe(&skeleton.clone().upcast()),
            rig.side().other().name(),
        )
    })
}

pub fn unusable(skeleton: &Gd<Skeleton3D>, cause: &dyn std::fmt::Display) -> String {
    let name = describe(&skeleton.clone().upcast());
    format!("{name} cannot be used as a hand: {cause}.")
}

fn detect(
    skeleton: &Gd<Skeleton3D>,
    bones: Vec<Bone>,
    side: Side,
    overrides: &[Override],
) -> Result<Rig, String> {
    Armature::new(bones, is_mirrored(skeleton))
        .and_then(|armature| Rig::detect(armature, side, overrides))
        .map_err(|error| unusable(skeleton, &error))
}

fn read_bones(skeleton: &Gd<Skeleton3D>) -> Vec<Bone> {
    let bones = (0..skeleton.get_bone_count()).map(|bone| Bone {
        name: skeleton.get_bone_name(bone).to_string(),
        parent: usize::try_from(skeleton.get_bone_parent(bone)).ok(),
        rest: skeleton.get_bone_rest(bone).glam(),
    });
    bones.collect()
}

fn is_mirrored(skeleton: &Gd<Skeleton3D>) -> bool {
    world_transform(skeleton).matrix3.determinant() < 0.0
}

/// The global transform, also outside the tree, where Godot has none.
pub fn world_transform(skeleton: &Gd<Skeleton3D>) -> Affine3A {
    if skeleton.is_inside_tree() {
        return skeleton.get_global_transform().glam();
    }
    let parent = |node: &Gd<Node3D>| node.get_parent()?.try_cast().ok();
    let lineage = std::iter::successors(Some(skeleton.clone().upcast()), parent);
    lineage.fold(Affine3A::IDENTITY, |below, node| {
        node.get_transform().glam() * below
    })
}
