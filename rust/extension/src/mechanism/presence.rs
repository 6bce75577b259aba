//! Keeps a mounted body from shoving what carries it.
//!
//! Nothing moves it in Godot, and so it would push anything that it overlaps out of its way: the gun that a
//! magazine is in, or the player who wears a holster.

use godot::classes::{PhysicsBody3D, PhysicsServer3D, RigidBody3D};
use godot::prelude::*;

/// Ticks after its removal in which a body passes the player anyway. By then its hand sees to that.
pub const HANDOVER_TICKS: u32 = 4;

/// A collision exception. Dropping it removes it.
pub struct Exception {
    body: Rid,
    pub other: Rid,
    /// The one of the two that keeps it.
    keeper: InstanceId,
    /// A player keeps its own, apart from the one that a held body has for it.
    pub is_with_root: bool,
}

impl Exception {
    fn ends(&self) -> (Rid, Rid) {
        match self.is_with_root {
            true => (self.other, self.body),
            false => (self.body, self.other),
        }
    }

    pub fn new(body: &Gd<RigidBody3D>, other: &Gd<PhysicsBody3D>, is_with_root: bool) -> Self {
        let exception = Self {
            body: body.get_rid(),
            other: other.get_rid(),
            keeper: match is_with_root {
                true => other.instance_id(),
                false => body.instance_id(),
            },
            is_with_root,
        };
        let (keeper, kept) = exception.ends();
        PhysicsServer3D::singleton().body_add_collision_exception(keeper, kept);
        exception
    }
}

impl Drop for Exception {
    fn drop(&mut self) {
        if self.keeper.lookup_validity() {
            let (keeper, kept) = self.ends();
            PhysicsServer3D::singleton().body_remove_collision_exception(keeper, kept);
        }
    }
}

#[derive(Default)]
pub struct Presence {
    /// The nearest body that it rides on. It may have been freed.
    pub carrier: Option<Gd<PhysicsBody3D>>,
    /// Whether it rides on a player. It is on no layer then, so that it blocks none of their queries.
    pub is_worn: bool,
    /// Whether its socket has moved. A script may be keeping that at the player.
    pub has_roamed: bool,
    pub exceptions: Vec<Exception>,
}

/// A body that has left its socket, and still passes through what it was inside.
pub struct Parting {
    pub body: Gd<RigidBody3D>,
    pub socket: InstanceId,
    pub ticks: u32,
    pub exceptions: Vec<Exception>,
}
