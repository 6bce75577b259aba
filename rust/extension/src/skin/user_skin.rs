//! Poses the user's own skeleton.

use std::rc::Rc;

use glam::Affine3A;
use godot::classes::{Engine, ISkeletonModifier3D, Skeleton3D, SkeletonModifier3D};
use godot::prelude::*;
use tangible_hand::rig::{ArmState, Bones, Override, Rig};
use tangible_hand::{HandPose, Joint, Side};

use super::fingertips::skinned_meshes;
use super::helper::Helper;
use super::loose_vertices::{self, Mended};
use super::mapping::{WatchedRig, side_warning};
use super::motion::Motion;
use super::pace::Step;
use crate::convert::{ToEngine, ToGlam};
use crate::report::WarnOnce;

pub struct UserSkin {
    pub arm_ik: bool,
    skeleton: InstanceId,
    side: Side,
    overrides: Vec<Override>,
    motion: Motion,
    /// Found on the first tick, when the whole scene is in the tree.
    rig: Option<WatchedRig>,
    modifier: Option<Helper<TangibleHandModifier>>,
    /// The nodes that were visible until the hand was lost. None while it is shown.
    hidden: Option<Vec<InstanceId>>,
    mended: Vec<Mended>,
    fault: WarnOnce,
}

impl UserSkin {
    pub fn new(
        owner: &Gd<Node3D>,
        skeleton: &Gd<Skeleton3D>,
        side: Side,
        overrides: Vec<Override>,
    ) -> Self {
        Self {
            arm_ik: true,
            skeleton: skeleton.instance_id(),
            side,
            overrides,
            motion: Motion::new(owner.instance_id()),
            rig: None,
            modifier: None,
            hidden: None,
            mended: Vec::new(),
            fault: WarnOnce::default(),
        }
    }

    pub fn skeleton(&self) -> InstanceId {
        self.skeleton
    }

    pub fn is_for(&self, skeleton: &Gd<Skeleton3D>, side: Side, overrides: &[Override]) -> bool {
        self.skeleton == skeleton.instance_id() && self.side == side && self.overrides == overrides
    }

    /// Returns whether the skeleton is there, and holds a hand.
    pub fn show(&mut self, solved: Option<&HandPose>, step: &Step) -> bool {
        let skeleton = Gd::<Skeleton3D>::try_from_instance_id(self.skeleton).ok();
        let skeleton = skeleton.filter(|skeleton| skeleton.is_inside_tree());
        let rig = skeleton
            .as_ref()
            .and_then(|skeleton| self.current_rig(skeleton));
        match solved.filter(|_| rig.is_some()) {
            Some(solved) => self.motion.push(solved, solved, step),
            None => self.motion.stop(),
        }
        let is_lone = rig.as_ref().is_some_and(|rig| rig.is_lone_hand());
        match skeleton.filter(|_| is_lone && solved.is_none()) {
            Some(skeleton) => self.hide(&skeleton),
            None => self.unhide(),
        }
        rig.is_some()
    }

    fn current_rig(&mut self, skeleton: &Gd<Skeleton3D>) -> Option<Rc<Rig>> {
        let is_current = self
            .rig
            .as_mut()
            .is_some_and(|rig| rig.is_current(skeleton));
        if !is_current {
            let found = WatchedRig::new(skeleton, self.side, &self.overrides);
            let fault = match &found.rig {
                Ok(rig) => side_warning(skeleton, rig),
                Err(error) => Some(error.clone()),
            };
            match fault {
                Some(fault) => self.fault.warn(|| fault),
                None => self.fault.rearm(),
            }
            self.mended.clear();
            let lone = found.rig.as_ref().ok().filter(|rig| rig.is_lone_hand());
            if let Some(wrist) = lone.and_then(|rig| rig.bone(Joint::Wrist)) {
                self.mended = loose_vertices::mend(skeleton, wrist);
            }
            self.rig = Some(found);
        }
        let rig = self.rig.as_ref()?.rig.clone().ok()?;
        let mut existing = self.modifier.as_ref().and_then(Helper::get);
        if let Some(modifier) = &mut existing {
            modifier.bind_mut().arm.reaches = self.arm_ik;
        }
        if existing.is_none() || !is_current {
            let mut modifier = existing.unwrap_or_else(|| {
                let modifier = TangibleHandModifier::new_alloc();
                self.modifier = Some(Helper::attach(modifier.clone(), self.skeleton, false));
                modifier
            });
            let mut modifier = modifier.bind_mut();
            modifier.source = Some((rig.clone(), self.motion.clone()));
            modifier.arm.reaches = self.arm_ik;
        }
        Some(rig)
    }

    fn hide(&mut self, skeleton: &Gd<Skeleton3D>) {
        if self
            .hidden
            .as_ref()
            .is_some_and(|hidden| !hidden.is_empty() || !skeleton.is_visible())
        {
            return;
        }
        let meshes = skinned_meshes(skeleton).into_iter();
        let beside = meshes
            .filter(|mesh| !skeleton.is_ancestor_of(mesh))
            .map(Gd::upcast::<Node3D>);
        let visible = beside
            .chain([skeleton.clone().upcast()])
            .filter(|node| node.is_visible());
        let hidden: Vec<_> = visible.map(|node| node.instance_id()).collect();
        set_visible(&hidden, false);
        self.hidden = Some(hidden);
    }

    fn unhide(&mut self) {
        set_visible(&self.hidden.take().unwrap_or_default(), true);
    }
}

impl Drop for UserSkin {
    fn drop(&mut self) {
        self.motion.stop();
        self.unhide();
    }
}

/// Deferred, because a change of visibility runs user code.
fn set_visible(nodes: &[InstanceId], visible: bool) {
    for &node in nodes {
        if let Ok(mut node) = Gd::<Object>::try_from_instance_id(node) {
            node.set_deferred("visible", &visible.to_variant());
        }
    }
}

/// Poses the skeleton of a [PhysicsHandSkeleton] as the solved hand.
#[derive(GodotClass)]
#[class(internal, init, base = SkeletonModifier3D)]
pub struct TangibleHandModifier {
    source: Option<(Rc<Rig>, Motion)>,
    arm: ArmState,
    base: Base<SkeletonModifier3D>,
}

#[godot_api]
impl ISkeletonModifier3D for TangibleHandModifier {
    fn process_modification(&mut self) {
        let Some((rig, motion)) = &self.source else {
            return;
        };
        // Bones may have been removed since the last tick.
        let fits = |skeleton: &Gd<Skeleton3D>| {
            skeleton.is_inside_tree()
                && skeleton.get_bone_count() as usize >= rig.armature().bones().len()
        };
        let Some((hand, mut skeleton)) =
            motion.sample().zip(self.base().get_skeleton().filter(fits))
        else {
            return;
        };
        // The bones make up the difference between the hand and where the skeleton is drawn.
        let drawn_at = match Engine::singleton().is_in_physics_frame() {
            true => skeleton.get_global_transform(),
            false => skeleton.get_global_transform_interpolated(),
        };
        rig.pose_bones(
            &hand,
            drawn_at.glam(),
            &mut self.arm,
            &mut SkeletonBones(skeleton),
        );
    }
}

struct SkeletonBones(Gd<Skeleton3D>);

impl Bones for SkeletonBones {
    fn local_pose(&self, bone: usize) -> Affine3A {
        self.0.get_bone_pose(bone as i32).glam()
    }

    fn global_pose(&self, bone: usize) -> Affine3A {
        self.0.get_bone_global_pose(bone as i32).glam()
    }

    fn set_local_pose(&mut self, bone: usize, pose: Affine3A) {
        self.0.set_bone_pose(bone as i32, pose.godot());
    }
}
