//! The methods of `PhysicsHandSkeleton` that ask or command its simulation.

use godot::prelude::*;
use tangible_hand::{HandPose, Joint, anatomy};
use tangible_solver::{Actor, Other, World};

use super::{Hand, notices};
use crate::convert::ToEngine;
use crate::hand::PhysicsHandSkeleton;
use crate::simulation::{Member, Surroundings, with_member};

#[godot_api(secondary)]
impl PhysicsHandSkeleton {
    /// The global transform of the solved [param joint], an [enum XRHandTracker.HandJoint], as of
    /// the last tick. +Y points to the fingertip and +Z out of the palm. A hidden hand keeps its
    /// last pose, and one that was never tracked lies open at this node.
    #[func]
    fn get_joint_transform(&self, joint: i64) -> Transform3D {
        self.joint_of(joint, "get_joint_transform", |hand| hand.last_pose.as_ref())
    }

    /// As [method get_joint_transform], for the ghost: where the hand is trying to be.
    #[func]
    fn get_ghost_transform(&self, joint: i64) -> Transform3D {
        self.joint_of(joint, "get_ghost_transform", |hand| {
            hand.hand.ghost().or(hand.last_pose.as_ref())
        })
    }

    /// The radius of the collider about [param joint], in world units. It is 0 until the hand is
    /// first tracked, and where a joint has no collider.
    #[func]
    fn get_joint_radius(&self, joint: i64) -> f32 {
        let joint = joint_argument(joint, "get_joint_radius");
        joint
            .and_then(|joint| self.ask(|hand, _, _| hand.hand.radius(joint)))
            .unwrap_or(0.0)
    }

    /// Whether the tracker, the controller or the [member ghost] gave a pose in the last tick.
    #[func]
    fn is_tracked(&self) -> bool {
        self.ask(|hand, _, _| hand.hand.is_tracked())
            .unwrap_or(false)
    }

    /// Takes hold of [param body], a static one too, whatever the fingers' pose, and lets go of
    /// any other. Returns false, and changes nothing, if the hand does not touch it. A body that was
    /// moved in the same tick is held in its new place, and the fingers close on it anew.
    #[func(gd_self)]
    fn grab(this: Gd<Self>, body: Option<Gd<Node3D>>) -> bool {
        let Some(body) = body.filter(Gd::is_instance_valid) else {
            return false;
        };
        command(&this, |hand, world, surroundings| {
            let is_its =
                |bone: &_| surroundings.node(Other::Body(*bone)) == Some(body.instance_id());
            let bones = world
                .bones_in_reach(hand.actor())
                .into_iter()
                .filter(is_its);
            surroundings
                .bodies_of(body.instance_id())
                .chain(bones)
                .any(|body| hand.hand.grab(world, body))
        })
    }

    /// Lets go of the held body, which keeps its velocity. Fingers that are still closed take
    /// nothing until they close anew.
    #[func(gd_self)]
    pub fn release(this: Gd<Self>) {
        command(&this, |hand, world, _| hand.hand.release(world));
    }

    /// The body or the [GhostRagdoll] that the hand holds, or null.
    #[func]
    fn get_held_body(&self) -> Option<Gd<Node3D>> {
        let held = self.ask(|hand, _, surroundings| hand.held_node(surroundings))??;
        Gd::try_from_instance_id(held).ok()
    }

    /// The bone by which the hand holds a [GhostRagdoll], as an index in its skeleton, or -1.
    #[func]
    fn get_held_bone(&self) -> i64 {
        let bone = self.ask(|hand, world, _| world.held_bone(hand.actor()));
        bone.flatten().map_or(-1, |bone| bone as i64)
    }

    /// The body that the hand would take or pull if it closed now, or null. It is null while the hand holds
    /// one.
    #[func]
    fn get_hovered_body(&self) -> Option<Gd<Node3D>> {
        let hovered = self.ask(|hand, _, surroundings| {
            (hand.target_node(surroundings)).filter(|_| hand.hand.held().is_none())
        })??;
        Gd::try_from_instance_id(hovered).ok()
    }

    /// Whether the hand carries or pushes [member physics_root]: it holds, or presses on,
    /// something that does not move.
    #[func]
    fn is_supporting_root(&self) -> bool {
        self.ask(|hand, world, _| {
            world
                .actor(hand.actor())
                .is_some_and(Actor::is_supporting_root)
        })
        .unwrap_or(false)
    }

    /// In the next tick, puts the hand on its ghost or on the nearest free spot, with what it
    /// holds. It strikes nothing on the way. Teleports do not need this.
    #[func]
    fn snap_to_ghost(&self) {
        self.ask(|hand, _, _| hand.hand.snap_to_ghost());
    }

    /// Lets the hand pass through [param body] and the bodies below it, whatever their layers.
    #[func]
    fn add_collision_exception_with(&mut self, body: Gd<Node>) {
        self.exceptions
            .retain(|id| id.lookup_validity() && *id != body.instance_id());
        self.exceptions.push(body.instance_id());
    }

    /// Undoes [method add_collision_exception_with].
    #[func]
    fn remove_collision_exception_with(&mut self, body: Gd<Node>) {
        self.exceptions.retain(|id| *id != body.instance_id());
    }
}

impl PhysicsHandSkeleton {
    pub(super) fn ask<R>(
        &self,
        work: impl FnOnce(&mut Hand, &mut World, &Surroundings) -> R,
    ) -> Option<R> {
        with_member(self.base().instance_id(), work)
    }

    fn joint_of(
        &self,
        joint: i64,
        method: &str,
        pose: fn(&Hand) -> Option<&HandPose>,
    ) -> Transform3D {
        let Some(joint) = joint_argument(joint, method) else {
            return Transform3D::IDENTITY;
        };
        if let Some(pose) = self.ask(|hand, _, _| Some(pose(hand)?[joint])).flatten() {
            return pose.godot();
        }
        let (node, open) = (self.base(), anatomy::open_hand(self.side()));
        let wrist = if node.is_inside_tree() {
            node.get_global_transform()
        } else {
            node.get_transform()
        };
        wrist * open[Joint::Wrist].inv_mul(&open[joint]).godot()
    }
}

/// Emits the command's signals before it returns.
pub(super) fn command<R: Default>(
    node: &Gd<PhysicsHandSkeleton>,
    work: impl FnOnce(&mut Hand, &mut World, &Surroundings) -> R,
) -> R {
    let id = node.instance_id();
    let done = with_member(id, |hand: &mut Hand, world, surroundings| {
        (
            work(hand, world, surroundings),
            hand.take_notices(surroundings),
        )
    });
    let (result, pending) = done.unwrap_or_default();
    notices::emit(id, pending);
    result
}

fn joint_argument(index: i64, method: &str) -> Option<Joint> {
    let joint = Joint::from_index(index);
    if joint.is_none() {
        godot_error!(
            "PhysicsHandSkeleton.{method}: joint must be an XRHandTracker.HandJoint from 0 to 25, not {index}."
        );
    }
    joint
}
