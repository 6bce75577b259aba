//! What the scene dock says about a hand or a bone that is set up wrongly, and what to do.

use godot::prelude::*;
use tangible_hand::Joint;
use tangible_solver::{BoneSettings, Link, Move};

use super::PhysicsHandSkeleton;
use super::bone::{self, PhysicsHandBone};
use super::model::BAD_OVERRIDES;
use crate::project_settings;
use crate::simulation::Mounting;
use crate::skin;
use crate::tracking::find_origin;

pub const NO_WRIST: &str = "No bone is on the wrist, so a default one is used. Press Auto Add \
    Bones, or add a bone whose Hand Joint is Wrist.";

pub fn doubled(joint: Joint) -> String {
    format!(
        "Two bones are on the joint {}, and only the first in the tree is used. Change the Hand \
         Joint of the other, or delete it.",
        bone::joint_label(joint)
    )
}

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

pub fn of_bone(node: &Gd<Node>, bone: &dyn PhysicsHandBone) -> PackedStringArray {
    let mut warnings = ignored_moves(&bone.settings());
    match bone::hand_of(node) {
        Some(hand) => {
            let first = bone::below(&hand.upcast())
                .into_iter()
                .find(|other| other.dyn_bind().joint() == bone.joint());
            if first.is_some_and(|first| first.instance_id() != node.instance_id()) {
                warnings.push(doubled(bone.joint()));
            }
        }
        None if is_scene_root(node) => {}
        None => warnings.push(
            "A bone does nothing on its own. Move it below a PhysicsHandSkeleton.".to_owned(),
        ),
    }
    warnings.iter().map(GString::from).collect()
}

fn ignored_moves(settings: &BoneSettings) -> Vec<String> {
    let usual = BoneSettings::new(settings.link).linear_move;
    let mut warnings = Vec::new();
    for (label, chosen) in [
        ("Linear Move", settings.linear_move),
        ("Angular Move", settings.angular_move),
    ] {
        if chosen == Move::Joint && usual != Move::Joint {
            warnings.push(format!(
                "This bone has no drives, so {label} \"Joint\" acts as \"None\". Choose \"Set \
                 Velocity\", or change the node's type to ConfigurableJointHandBone."
            ));
        } else if chosen == Move::SetVelocity && chosen != usual && settings.kinematic {
            warnings.push(format!(
                "A kinematic bone ignores {label} \"Set Velocity\" and is put at its target. \
                 Choose \"Set Position\", or turn Kinematic off."
            ));
        }
    }
    if let Link::Hinge(hinge) = settings.link
        && (hinge.motor, hinge.spring) == (None, None)
        && settings.angular_move == Move::Joint
        && !settings.kinematic
    {
        warnings.push(
            "Angular Move is \"Joint\", but nothing turns the hinge. Turn on Use Motor or Use \
             Spring, or choose \"None\" to let it swing."
                .to_owned(),
        );
    }
    warnings
}

/// The root of a scene gets its parents where the scene is used.
fn is_scene_root(node: &Gd<Node>) -> bool {
    node.is_inside_tree() && node.get_tree().get_edited_scene_root().as_ref() == Some(node)
}
