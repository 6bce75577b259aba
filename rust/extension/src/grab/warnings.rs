//! What the scene dock says about a grabbable or a grip that is set up wrongly, and what to do.

use godot::classes::CollisionShape3D;
use godot::prelude::*;

use super::catalog::body_above;

/// In a manipulator's `interaction_modes`.
const NEAR: i64 = 1;

/// The nodes of a class that belong to this body, and to no other below it.
fn parts_of(body: &Gd<Node3D>, class: &str) -> Vec<Gd<Node>> {
    let found = body.find_children_ex("*").type_(class).owned(false).done();
    let is_ours = |node: &Gd<Node>| body_above(node).as_ref() == Some(body);
    found.iter_shared().filter(is_ours).collect()
}

fn has_shape(body: &Gd<Node3D>) -> bool {
    let gives_shape = |child: Gd<Node>| match child.try_cast::<CollisionShape3D>() {
        Ok(collider) => collider.get_shape().is_some(),
        Err(other) => other.is_class("CollisionPolygon3D"),
    };
    match body.is_class("CSGShape3D") {
        true => body.get("use_collision").booleanize(),
        false => body.get_children().iter_shared().any(gives_shape),
    }
}

/// The body, if there is one. The root of a scene gets its parents where the scene is used.
fn check_body(node: &Gd<Node>, warnings: &mut Vec<&'static str>) -> Option<Gd<Node3D>> {
    let is_scene_root =
        node.is_inside_tree() && node.get_tree().get_edited_scene_root().as_ref() == Some(node);
    let body = body_above(node);
    match &body {
        None if is_scene_root => {}
        None => warnings.push(
            "There is no body to take. Move this node below a RigidBody3D, or another physics body.",
        ),
        Some(body) if !has_shape(body) => warnings.push(
            "The body has no shape, so hands cannot find it. Give it a CollisionShape3D with a shape.",
        ),
        Some(body) if body.is_in_group("tangible_no_grab") => warnings.push(
            "The body is in the group tangible_no_grab, so only a script can take it. Remove it \
             from the group to let hands do so.",
        ),
        Some(_) => {}
    }
    body
}

pub fn of_grabbable(node: &Gd<Node>, grab_anywhere: bool, pullable: bool) -> PackedStringArray {
    let mut warnings = Vec::new();
    if let Some(body) = check_body(node, &mut warnings) {
        if parts_of(&body, "HandGrabbable").first() != Some(node) {
            warnings.push(
                "The body has another HandGrabbable, and only the first is used. Delete one.",
            );
        }
        if !grab_anywhere && parts_of(&body, "HandGrip3D").is_empty() {
            warnings.push(
                "Grab Anywhere is off and the body has no grip, so nothing can take it. Add a \
                 HandGrip3D below the body, or turn Grab Anywhere on.",
            );
        }
        if pullable && !body.is_class("RigidBody3D") {
            warnings.push(
                "Only a RigidBody3D can be pulled. Change the body's type, or turn Pullable off.",
            );
        }
        let takes_near = |manipulator: &Gd<Node>| {
            manipulator
                .get("interaction_modes")
                .try_to::<i64>()
                .is_ok_and(|modes| modes & NEAR != 0)
        };
        if parts_of(&body, "GenericManipulator").iter().any(takes_near) {
            warnings.push(
                "A GenericManipulator takes this body in the hands' place. Delete one of the two, \
                 or untick Near in its Interaction Modes.",
            );
        }
    }
    warnings.into_iter().map(GString::from).collect()
}

pub fn of_grip(node: &Gd<Node3D>, serves_a_hand: bool) -> PackedStringArray {
    let mut warnings = Vec::new();
    let body = check_body(&node.clone().upcast(), &mut warnings);
    let mut chain = std::iter::successors(Some(node.clone()), |node| node.get_parent_node_3d());
    if body.is_some_and(|body| !chain.any(|node| node == body)) {
        warnings.push(
            "This grip does not move with its body. Turn Top Level off, and have only Node3Ds \
             between the two.",
        );
    }
    if !serves_a_hand {
        warnings.push("This grip serves no hand. Tick Left or Right under Hands.");
    }
    warnings.into_iter().map(GString::from).collect()
}
