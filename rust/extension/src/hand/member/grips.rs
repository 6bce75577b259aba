//! The methods of `PhysicsHandSkeleton` that deal with grips.

use godot::classes::CollisionObject3D;
use godot::prelude::*;

use super::methods::command;
use crate::grab::{HandGrip3D, catalog};
use crate::hand::PhysicsHandSkeleton;
use crate::mechanism::drawing;
use crate::report::describe;
use crate::simulation::mirror_body;

#[godot_api(secondary)]
impl PhysicsHandSkeleton {
    /// Takes a body at [param grip] from any distance, and lets go of any other. An open hand keeps
    /// it until it has closed and opened again.
    ///
    /// Returns false, and changes nothing, if the hand is hidden, if the grip or its body's
    /// [HandGrabbable] is off, if the grip does not serve this hand, or if the body cannot come to the
    /// hand and is further than [member stuck_distance].
    #[func(gd_self)]
    fn grab_at(this: Gd<Self>, grip: Option<Gd<HandGrip3D>>) -> bool {
        let Some(grip) = grip.filter(|grip| grip.is_instance_valid()) else {
            return false;
        };
        let id = grip.bind().settings().id;
        let grip = grip.upcast::<Node>();
        let Some(body) = catalog::body_above(&grip).filter(|_| grip.is_inside_tree()) else {
            godot_error!(
                "PhysicsHandSkeleton.grab_at: {} must be in the tree, below a physics body.",
                describe(&grip)
            );
            return false;
        };
        let (node, dt) = (
            body.instance_id(),
            body.get_physics_process_delta_time() as f32,
        );
        if let Ok(object) = body.try_cast::<CollisionObject3D>() {
            mirror_body(this.instance_id(), object.get_rid(), node, dt.max(1e-3));
        }
        command(&this, |hand, world, surroundings| {
            surroundings.bodies_of(node).any(|body| {
                // The grip may be newer than the last look at its body.
                world.set_grab_rules(body, catalog::rules_of(node));
                let is_stowed = drawing::can_draw(node);
                let is_taken = hand.hand.grab_at(world, body, id, is_stowed);
                if is_taken && is_stowed {
                    drawing::draw(node);
                }
                is_taken
            })
        })
    }

    /// The grip that the hand is on, or on its way to. It is null for a body that is held anywhere
    /// else.
    #[func]
    fn get_held_grip(&self) -> Option<Gd<HandGrip3D>> {
        HandGrip3D::find(self.ask(|hand, _, _| hand.hand.held_grip())??)
    }
}
