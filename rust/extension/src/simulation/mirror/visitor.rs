//! What the mirror is told of each actor.

use std::rc::Rc;

use godot::prelude::*;
use tangible_solver::ActorId;

/// What a member asks of Godot's world in one tick.
#[derive(Clone, Default)]
pub struct Needs {
    /// The player's body, and its mass in kilograms if it is a `CharacterBody3D`.
    pub root: Option<(Gd<Node3D>, f32)>,
    /// The `XROrigin3D` of the player that it belongs to.
    pub origin: Option<InstanceId>,
    /// Where Godot's queries find the member. Zero saves the cost of that.
    pub collision_layer: u32,
    /// Nodes that it passes through, together with the bodies below them.
    pub exceptions: Vec<InstanceId>,
    /// Bodies that it must know of, though the search around it may not find them.
    pub bodies: Vec<(Rid, InstanceId)>,
    /// One that is flying to it, and must not strike its player.
    pub incoming: Option<(Rid, InstanceId)>,
}

/// An actor, as the mirror needs to know it.
pub struct Visitor<'a> {
    pub actor: ActorId,
    pub needs: &'a Needs,
    pub query_proxies: Rc<[Rid]>,
}
