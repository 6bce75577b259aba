//! What the scene dock says about a hand or a bone that is set up wrongly, and what to do.

use godot::prelude::*;
use tangible_hand::Joint;

use super::PhysicsHandSkeleton;
use super::bone;
use super::bone::warnings::{NO_WRIST, doubled};
use super::model::BAD_OVERRIDES;
use crate::inspector::is_scene_root;
use crate::project_settings;
use crate::simulation::Mounting;
use crate::skin;
use crate::tracking::find_origin;

pub fn of_hand(hand: &PhysicsHandSkeleton) -> PackedStringArray {
    let node = hand.to_gd().upcast::<Node>();
    let config = hand.config();
    let mut warnings = Vec::new();

    let tracked = config.ghost.is_none();
    if tracked && !is_scene_root(&node) && find_origin(&node).is_none() {
        warnings.push(
            "This hand is not below an XROrigin3D, so it will not move with the player. Move it \
             below one, or assign a Ghost skeleton."
                .to_owned(),
        );
    }
    warnings.extend(project_settings::warnings(tracked));
    if tracked && !config.tracker.is_empty() && config.tracker == config.published_tracker {
        warnings.push(
            "Tracker and Published Tracker have the same name, and a hand cannot follow itself. \
             Change one of them."
                .to_owned(),
        );
    }
    if let Some(root) = &config.physics_root
        && !root.is_class("RigidBody3D")
        && !root.is_class("CharacterBody3D")
    {
        warnings.push(
            "Physics Root must be a RigidBody3D or a CharacterBody3D. Assign the player's body, \
             or clear it."
                .to_owned(),
        );
    } else if let Some((root, origin)) = config.physics_root.as_ref().zip(find_origin(&node))
        && config.settings.climb_strength > 0.0
    {
        let mounting = Mounting::of(root, &origin.upcast());
        // XR Tools' body becomes top-level only when the game runs, and then a fault is reported.
        if mounting != Mounting::Below || root.get_script().is_none() {
            warnings.extend(mounting.fault().map(str::to_owned));
        }
    }

    match hand.mapping() {
        Some(Ok(mapping)) => warnings.extend(mapping.warning),
        Some(Err(fault)) => warnings.push(format!(
            "{fault} Assign another Skeleton, or choose its bones under Bone Map."
        )),
        None => {}
    }
    if let Some(ghost) = &config.ghost {
        let mapping = skin::map_skeleton(ghost, config.side, &[]);
        warnings.extend(mapping.map_or_else(Some, |mapping| mapping.warning));
    }
    if hand.has_bad_overrides() {
        warnings.push(BAD_OVERRIDES.to_owned());
    }

    warnings.extend(super::rivals::of(hand));

    let joints = bone::joints_below(&node);
    if !joints.is_empty() && !joints.contains(&Joint::Wrist) {
        warnings.push(NO_WRIST.to_owned());
    }
    let shared = joints.chunk_by(|a, b| a == b).filter(|run| run.len() > 1);
    warnings.extend(shared.map(|run| doubled(run[0])));
    warnings.iter().map(GString::from).collect()
}
