//! Tells users what keeps a manipulator from working.

use godot::classes::{CollisionObject3D, CsgShape3D, RigidBody3D};
use godot::prelude::*;

use super::constraint;
use super::manipulator::GenericManipulator;
use crate::report::describe;
use crate::tree::{alive, subtree};

pub fn of_manipulator(manipulator: &GenericManipulator) -> PackedStringArray {
    let mut warnings = Vec::new();
    match manipulator.target_node() {
        None => {
            warnings.push("Nothing to move. Put this node below a Node3D, or set Target.".into())
        }
        Some(target) => {
            warnings.extend(missing_collider(&target));
            warnings.extend(loose_body(&target));
        }
    }
    if manipulator.hand_modes == 0 || manipulator.interaction_modes == 0 {
        warnings.push("Nothing can grab. Tick a Hand Mode and an Interaction Mode.".into());
    }
    if manipulator.min_scale > manipulator.max_scale {
        warnings.push("Min Scale is above Max Scale. Exchange them.".into());
    }
    if !manipulator.auto_detect_constraints {
        let selected = manipulator.selected_constraints.nodes();
        let strangers = selected
            .iter()
            .filter(|node| !constraint::is_constraint(node));
        warnings.extend(strangers.map(|node| {
            let name = node.get_name();
            format!("\"{name}\" is not a constraint. Remove it from Selected Constraints.")
        }));
    }
    warnings.iter().map(GString::from).collect()
}

/// For objects that are built at run time, which the editor never sees.
pub fn report_missing_collider(id: InstanceId) -> Option<()> {
    let mut node = alive::<GenericManipulator>(id)?;
    let name = describe(&node.clone().upcast());
    let mut manipulator = node.bind_mut();
    // A script that does the grabbing needs no collider.
    let target = manipulator.target_node();
    let advice = missing_collider(&target.filter(|_| manipulator.session.is_none())?)?;
    manipulator.bad_target.warn(|| format!("{name}: {advice}"));
    Some(())
}

fn missing_collider(target: &Gd<Node3D>) -> Option<String> {
    let nodes = subtree(&target.clone().upcast(), |_| true);
    if nodes.iter().any(is_collider) {
        return None;
    }
    let any = |class: &str| nodes.iter().any(|node| node.is_class(class));
    let advice = if any("CollisionObject3D") {
        "Give its body a CollisionShape3D with a shape, and a collision layer."
    } else if any("CSGShape3D") {
        "Switch on Use Collision on its CSG root."
    } else {
        "Add a StaticBody3D with a CollisionShape3D below it. For a mesh made in code, call \
         create_convex_collision() or create_trimesh_collision()."
    };
    let name = target.get_name();
    Some(format!(
        "Hands cannot find \"{name}\": it has no collider. {advice}"
    ))
}

fn is_collider(node: &Gd<Node>) -> bool {
    if let Ok(body) = node.clone().try_cast::<CollisionObject3D>() {
        let has_shapes = |&owner: &i32| body.shape_owner_get_shape_count(owner as u32) > 0;
        body.get_collision_layer() != 0 && body.get_shape_owners().as_slice().iter().any(has_shapes)
    } else if let Ok(csg) = node.clone().try_cast::<CsgShape3D>() {
        csg.is_root_shape() && csg.is_using_collision()
    } else {
        node.is_class("GridMap")
    }
}

/// Physics places a simulated body in the world, whatever its parent does.
fn loose_body(target: &Gd<Node3D>) -> Option<String> {
    if target.is_class("RigidBody3D") {
        return None;
    }
    let nodes = subtree(&target.clone().upcast(), |_| true).into_iter();
    let mut bodies = nodes.filter_map(|node| node.try_cast::<RigidBody3D>().ok());
    let name = bodies.find(|body| !body.is_freeze_enabled())?.get_name();
    Some(format!(
        "The RigidBody3D \"{name}\" will fall away from the target. Set Target to it, or freeze it."
    ))
}
