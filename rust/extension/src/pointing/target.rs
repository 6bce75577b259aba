//! What a pointer can be on, and which 3D objects can respond to it.

use godot::classes::CollisionObject3D;
use godot::prelude::*;

use crate::grab::registry::{self, Reach};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Target {
    pub id: InstanceId,
    pub listener: Listener,
}

/// What a target hears of the pointer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Listener {
    /// Mouse events, for the controls on it.
    Panel,
    /// Godot's picking signals.
    Object,
    Nothing,
}

impl Target {
    pub fn node(&self) -> Option<Gd<Node3D>> {
        Gd::try_from_instance_id(self.id).ok()
    }

    /// The node, while it is still part of the scene.
    pub fn live_node(&self) -> Option<Gd<Node3D>> {
        self.node()
            .filter(|node| node.is_inside_tree() && !node.is_queued_for_deletion())
    }
}

/// Keeps its names, since making one takes a lock and an allocation.
pub struct Picking {
    signals: [StringName; 3],
    callbacks: [StringName; 3],
}

impl Default for Picking {
    fn default() -> Self {
        Self {
            signals: ["input_event", "mouse_entered", "mouse_exited"].map(StringName::from),
            callbacks: ["_input_event", "_mouse_enter", "_mouse_exit"].map(StringName::from),
        }
    }
}

impl Picking {
    /// Whether pointing at `body` would have any effect.
    pub fn responds(&self, body: &Gd<Node3D>) -> bool {
        body.is_visible_in_tree()
            && (registry::owner(&body.clone().upcast(), Reach::Far).is_some() || self.listens(body))
    }

    fn listens(&self, body: &Gd<Node3D>) -> bool {
        let Ok(body) = body.clone().try_cast::<CollisionObject3D>() else {
            return false;
        };
        body.is_ray_pickable()
            && (self.signals.iter().any(|name| body.has_connections(name))
                || self.callbacks.iter().any(|name| body.has_method(name)))
    }
}
