//! What the scene dock says about a bone that is set up wrongly, and what to do.

use godot::prelude::*;
use tangible_hand::Joint;
use tangible_solver::{BoneSettings, Link, Move};

use super::common::{PhysicsHandBone, joint_label};
use super::notifier::hand_of;
use crate::hand::PhysicsHandSkeleton;
use crate::inspector::is_scene_root;

pub const NO_WRIST: &str = "No bone is on the wrist, so a default one is used. Press Auto Add \
    Bones, or add a bone whose Hand Joint is Wrist.";

pub fn doubled(joint: Joint) -> String {
    format!(
        "Two bones are on the joint {}, and only the first in the tree is used. Change the Hand \
         Joint of the other, or delete it.",
        joint_label(joint)
    )
}

pub fn of_bone(node: &Gd<Node>, bone: &dyn PhysicsHandBone) -> PackedStringArray {
    let mut warnings = ignored_moves(&bone.settings());
    match hand_of(node) {
        Some(hand) => {
            let first = PhysicsHandSkeleton::first_bone_at(hand, bone.joint());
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
