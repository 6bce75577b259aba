//! What the scene dock says about a socket or a control that is set up wrongly, and what to do.

use godot::classes::{Area3D, CollisionShape3D, Joint3D, RigidBody3D};
use godot::prelude::*;

use super::{control, socket};

const CONTROLS: [&str; 3] = ["HandButton3D", "HandSlider3D", "HandHinge3D"];

fn has_shape(node: &Node) -> bool {
    let gives_shape = |child: Gd<Node>| match child.try_cast::<CollisionShape3D>() {
        Ok(collider) => collider.get_shape().is_some(),
        Err(other) => other.is_class("CollisionPolygon3D"),
    };
    node.get_children().iter_shared().any(gives_shape)
}

fn is_jointed(body: &Gd<RigidBody3D>) -> bool {
    let scene = body.get_owner().unwrap_or_else(|| body.clone().upcast());
    let joints = scene.find_children_ex("*").type_("Joint3D").done();
    let ties_only_it = |joint: Gd<Joint3D>| {
        let ends =
            [joint.get_node_a(), joint.get_node_b()].map(|path| joint.get_node_or_null(&path));
        let is_loose =
            |end: &Gd<Node>| end.is_class("RigidBody3D") && end.instance_id() != body.instance_id();
        ends.contains(&Some(body.clone().upcast())) && !ends.iter().flatten().any(is_loose)
    };
    joints
        .iter_shared()
        .filter_map(|node| node.try_cast().ok())
        .any(ties_only_it)
}

pub fn of_control(body: &Gd<RigidBody3D>, settings: &control::Settings) -> PackedStringArray {
    let travel = &settings.travel;
    let faults = [
        (
            !has_shape(body),
            "The control has no shape, so hands cannot touch it. Add a CollisionShape3D with a shape below it.",
        ),
        (
            body.get_collision_layer() == 0,
            "The control is on no layer, so hands cannot touch it. Tick a Collision Layer that their mask has.",
        ),
        (
            travel.ends[0] == travel.ends[1],
            "The hinge cannot turn. Set Min Angle and Max Angle apart.",
        ),
        (
            travel.steps == 1,
            "With one detent it always goes back to its start. Set Steps to 2 or more, or to 0 for smooth travel.",
        ),
        (
            is_jointed(body),
            "A control holds itself in place, and the joint on it does nothing. Delete the joint, and put the control below the body that carries it.",
        ),
    ];
    collect(&faults)
}

pub fn of_socket(
    area: &Gd<Area3D>,
    settings: &socket::Settings,
    initial: Option<Gd<RigidBody3D>>,
) -> PackedStringArray {
    let groups = &settings.groups;
    let initial =
        |is_wrong: &dyn Fn(&Gd<RigidBody3D>) -> bool| initial.as_ref().is_some_and(is_wrong);
    let is_unguided = settings.guide_length == 0.0;
    let faults = [
        (
            is_unguided && !has_shape(area),
            "The socket has no shape, so nothing can be let go inside it. Add a CollisionShape3D with a shape below it.",
        ),
        (
            is_unguided && (!area.is_monitoring() || area.get_collision_mask() == 0),
            "The socket notices no body. Turn Monitoring on, and tick the bodies' layers in its Collision Mask.",
        ),
        (
            groups.iter_shared().any(|group| group.is_empty()),
            "An entry of Accept Groups is empty. Give it a group's name, or remove it.",
        ),
        (
            initial(&|body| body.is_ancestor_of(area)),
            "The Initial Body carries this socket, so it cannot be in it. Choose another body.",
        ),
        (
            initial(&|body| CONTROLS.iter().any(|class| body.is_class(*class))),
            "The Initial Body is a control, which has a place of its own. Choose a plain RigidBody3D.",
        ),
        (
            initial(&|body| !settings.admits(body)),
            "The Initial Body is in none of the Accept Groups, so it cannot be put back. Add it to one of them.",
        ),
    ];
    collect(&faults)
}

fn collect(faults: &[(bool, &str)]) -> PackedStringArray {
    let found = faults.iter().filter(|(is_found, _)| *is_found);
    found.map(|(_, advice)| GString::from(*advice)).collect()
}
