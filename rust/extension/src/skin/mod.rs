//! Shows a solved hand, on the built-in mesh or on the user's skeleton.
//!
//! Everything here may be called while the owner is bound: changes that could notify the owner, or
//! run user code, are deferred.

mod built_in;
mod fingertips;
mod ghost_reader;
mod helper;
mod lockstep;
mod loose_vertices;
mod mapping;
mod motion;
mod pace;
mod riders;
mod segments;
mod user_skin;

use godot::classes::{Engine, Material, Skeleton3D};
use godot::prelude::*;
use tangible_hand::rig::Override;
use tangible_hand::{HandPose, Side};

pub use fingertips::{collect_vertices, skinned_meshes};
pub use ghost_reader::GhostReader;
pub use helper::Helper;
pub use lockstep::{Lockstep, note_moved_body, skip_interpolation};
pub use mapping::{SkeletonMapping, map_skeleton, world_transform};
pub use pace::Pace;

use built_in::{BuiltInHand, GhostHand};
use pace::Step;
use riders::Riders;
use user_skin::UserSkin;

pub struct VisualSettings {
    pub side: Side,
    pub skeleton: Option<Gd<Skeleton3D>>,
    /// Joints and the names of their bones in `skeleton`. An empty name means no bone.
    pub bone_overrides: Vec<Override>,
    pub material: Option<Gd<Material>>,
    pub show_mesh: bool,
    pub show_ghost: bool,
    pub arm_ik: bool,
}

/// All that is drawn of one hand.
#[derive(Default)]
pub struct HandVisuals {
    user_skin: Option<UserSkin>,
    /// With a user's skeleton, it stands in while that skeleton is gone or holds no hand.
    built_in: Option<BuiltInHand>,
    ghost: Option<GhostHand>,
    pace: Pace,
    /// Only while frames are smoothed without Godot's help.
    riders: Option<Riders>,
}

impl HandVisuals {
    /// Keeps whatever the new settings do not change. `owner` sits at the solved wrist.
    pub fn configure(&mut self, owner: &Gd<Node3D>, settings: VisualSettings) {
        let side = settings.side;
        let is_running = !Engine::singleton().is_editor_hint();
        let skeleton = settings.skeleton.filter(Gd::is_instance_valid);

        self.built_in = settings.show_mesh.then(|| {
            let kept = self.built_in.take().filter(|hand| hand.side() == side);
            let mut hand = kept.unwrap_or_else(|| BuiltInHand::new(owner, side, "HandMesh"));
            hand.set_material(settings.material);
            hand.prepare(skeleton.is_none());
            hand
        });
        self.ghost = (settings.show_ghost && is_running).then(|| {
            let kept = self.ghost.take().filter(|ghost| ghost.side() == side);
            kept.unwrap_or_else(|| GhostHand::new(owner, side))
        });
        self.pace.set_owner(owner);
        self.riders = None;
        let overrides = settings.bone_overrides;
        self.user_skin = skeleton.filter(|_| is_running).map(|skeleton| {
            let kept = self.user_skin.take();
            kept.filter(|skin| skin.is_for(&skeleton, side, &overrides))
                .unwrap_or_else(|| UserSkin::new(owner, &skeleton, side, overrides))
        });
        if let Some(skin) = &mut self.user_skin {
            skin.arm_ik = settings.arm_ik;
        }
    }

    /// Call it once a tick, with poses in world space. Without `solved`, the built-in mesh and a
    /// user's lone hand are hidden, and a whole body goes back to its own pose.
    pub fn show(
        &mut self,
        solved: Option<&HandPose>,
        ghost: Option<&HandPose>,
        jumped: bool,
        is_lockstep: bool,
    ) {
        let step = Step {
            is_lockstep,
            ..self.pace.advance(jumped)
        };
        let is_shown = self
            .user_skin
            .as_mut()
            .is_some_and(|skin| skin.show(solved, &step));
        if let Some(hand) = &mut self.built_in {
            hand.show(solved.filter(|_| !is_shown), &step);
        }
        if let Some(hand) = &mut self.ghost {
            hand.show(solved, ghost, &step);
        }
        let owner = self.pace.owner().filter(|_| step.smoothing.is_some());
        match solved.zip(owner) {
            Some((solved, owner)) => {
                let skeleton = self.user_skin.as_ref().map(UserSkin::skeleton);
                let riders = self
                    .riders
                    .get_or_insert_with(|| Riders::new(owner, skeleton));
                riders.show(solved, &step);
            }
            None => self.riders = None,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.user_skin.is_none() && self.built_in.is_none() && self.ghost.is_none()
    }

    pub fn has_user_skin(&self) -> bool {
        self.user_skin.is_some()
    }
}
