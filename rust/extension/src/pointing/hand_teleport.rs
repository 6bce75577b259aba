//! `HandTeleport`.

use godot::classes::physics_server_3d::{BodyMode, BodyState};
use godot::classes::{PhysicsBody3D, PhysicsServer3D};
use godot::prelude::*;

use crate::convert;

/// Teleports a player's rig without throwing what it touches.
///
/// Godot takes any move of a [CharacterBody3D] for motion, and Jolt hands that speed to the loose
/// bodies that touch it: over 100 m/s, for a teleport. [HandRaycaster] and [TangiblePlayer] move the
/// player through this class.
#[derive(GodotClass)]
#[class(tool, init, base = RefCounted)]
pub struct HandTeleport {}

#[godot_api]
impl HandTeleport {
    /// Puts [param node] at a global [param transform]. Neither it nor any body below it gains
    /// speed from that, and none is drawn on the way. They keep the velocity that they had.
    #[func]
    pub fn place(node: Option<Gd<Node3D>>, transform: Transform3D) {
        let Some(mut node) = node.filter(|node| node.is_inside_tree()) else {
            return godot_error!("HandTeleport.place: the node must be inside the tree.");
        };
        if convert::pose(transform).is_none() {
            return godot_error!(
                "HandTeleport.place: the transform must be finite, and its scale not zero."
            );
        }
        let mut server = PhysicsServer3D::singleton();
        let below = node
            .find_children_ex("*")
            .type_("PhysicsBody3D")
            .owned(false)
            .done();
        let kinematic: Vec<_> = std::iter::once(node.clone().upcast())
            .chain(below.iter_shared())
            .filter_map(|node| node.try_cast::<PhysicsBody3D>().ok())
            .filter(|body| server.body_get_mode(body.get_rid()) == BodyMode::KINEMATIC)
            .collect();
        node.set_global_transform(transform);

        // Both engines put a static body in its place at once.
        for body in kinematic.iter().filter(|body| body.is_instance_valid()) {
            let (rid, place) = (body.get_rid(), body.get_global_transform().to_variant());
            for mode in [BodyMode::STATIC, BodyMode::KINEMATIC] {
                server.body_set_mode(rid, mode);
                server.body_set_state(rid, BodyState::TRANSFORM, &place);
            }
        }
        if node.is_instance_valid() {
            node.reset_physics_interpolation();
        }
    }
}
