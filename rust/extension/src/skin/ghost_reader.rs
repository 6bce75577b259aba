//! Reads the hand that a `Skeleton3D` makes, for a physics hand to follow.

use std::rc::Rc;

use glam::Affine3A;
use godot::classes::{ISkeletonModifier3D, Skeleton3D, SkeletonModifier3D};
use godot::prelude::*;
use tangible_hand::rig::Rig;
use tangible_hand::{HandPose, Joint, Side};

use super::helper::Helper;
use super::mapping::{WatchedRig, unusable, world_transform};
use crate::convert::ToGlam;

#[derive(Default)]
pub struct GhostReader {
    ghost: Option<Ghost>,
}

struct Ghost {
    skeleton: InstanceId,
    side: Side,
    rig: WatchedRig,
    probe: Option<Helper<TangibleGhostProbe>>,
}

impl GhostReader {
    /// The hand in world space, or a message for the user. Bones that scripts and animations pose
    /// are read as they are now; what modifiers add, as of the skeleton's last update.
    pub fn read(&mut self, skeleton: &Gd<Skeleton3D>, side: Side) -> Result<HandPose, String> {
        let id = skeleton.instance_id();
        self.ghost.take_if(|ghost| {
            ghost.skeleton != id || ghost.side != side || !ghost.rig.is_current(skeleton)
        });
        let ghost = self.ghost.get_or_insert_with(|| Ghost {
            skeleton: id,
            side,
            rig: WatchedRig::new(skeleton, side, &[]),
            probe: None,
        });
        let rig = ghost.rig.rig.clone()?;

        if !has_modifiers(skeleton) {
            ghost.probe = None;
        } else if ghost.probe.as_ref().and_then(Helper::get).is_none() {
            let mut probe = TangibleGhostProbe::new_alloc();
            probe.bind_mut().rig = Some(rig.clone());
            // Before the modifier that shows a solved hand, or the hand would follow itself.
            ghost.probe = Some(Helper::attach(probe, id, true));
        }
        let probe = ghost.probe.as_ref().and_then(Helper::get);
        let probe = probe.as_ref().map(Gd::bind);
        let to_world = world_transform(skeleton);
        let hand = rig.read_hand(|bone| {
            let modified = probe
                .as_ref()
                .and_then(|probe| probe.poses.get(bone).copied());
            to_world * modified.unwrap_or_else(|| skeleton.get_bone_global_pose(bone as i32).glam())
        });
        hand.ok_or_else(|| unusable(skeleton, &"its pose has no size, or is not finite"))
    }
}

/// Whether any of the user's own modifiers is at work.
fn has_modifiers(skeleton: &Gd<Skeleton3D>) -> bool {
    let children = (0..skeleton.get_child_count()).filter_map(|index| skeleton.get_child(index));
    let mut modifiers = children.filter_map(|child| child.try_cast::<SkeletonModifier3D>().ok());
    modifiers.any(|modifier| modifier.is_active())
}

/// Notes the ghost's poses after the other modifiers, whose work Godot undoes once it is drawn.
#[derive(GodotClass)]
#[class(internal, init, base = SkeletonModifier3D)]
struct TangibleGhostProbe {
    rig: Option<Rc<Rig>>,
    /// By bone, in the skeleton's space. Empty until the skeleton has been updated.
    poses: Vec<Affine3A>,
    base: Base<SkeletonModifier3D>,
}

#[godot_api]
impl ISkeletonModifier3D for TangibleGhostProbe {
    fn process_modification(&mut self) {
        let Some((rig, skeleton)) = self.rig.as_ref().zip(self.base().get_skeleton()) else {
            return;
        };
        self.poses
            .resize(skeleton.get_bone_count() as usize, Affine3A::IDENTITY);
        for bone in Joint::ALL.into_iter().filter_map(|joint| rig.bone(joint)) {
            if let Some(pose) = self.poses.get_mut(bone) {
                *pose = skeleton.get_bone_global_pose(bone as i32).glam();
            }
        }
    }
}
