//! A bone's ties to the skeleton above it.

use std::cell::Cell;
use std::rc::Rc;

use godot::classes::{Engine, Shape3D};
use godot::prelude::*;
use tangible_hand::{Joint, Pose};

use crate::convert::ToEngine;
use crate::hand::PhysicsHandSkeleton;

/// The nearest skeleton above `node`.
pub fn hand_of(node: &Gd<Node>) -> Option<Gd<PhysicsHandSkeleton>> {
    std::iter::successors(node.get_parent(), |node| node.get_parent())
        .find_map(|node| node.try_cast().ok())
}

/// Tells a bone's skeleton about changes, without binding it.
#[derive(Default)]
pub struct Notifier {
    /// The skeleton's flag, while the bone is in the tree below one.
    stale: Option<Rc<Cell<bool>>>,
    /// Present while the bone is in the tree.
    on_shape_change: Option<Callable>,
    watched_shape: Option<Gd<Shape3D>>,
}

impl Notifier {
    pub fn notify(&self) {
        if let Some(stale) = &self.stale {
            stale.set(true);
        }
    }

    pub fn enter(&mut self, bone: &Gd<Node>, shape: Option<Gd<Shape3D>>) {
        self.stale = hand_of(bone).map(|hand| hand.bind().bone_table.stale_flag());
        // If a closure was ever connected in the editor, gdext prints a warning when it quits.
        self.on_shape_change = if Engine::singleton().is_editor_hint() {
            Some(bone.callable("update_gizmos"))
        } else {
            let stale = self.stale.clone();
            stale.map(|stale| Callable::from_fn("tangible_shape_changed", move |_| stale.set(true)))
        };
        self.watch(shape);
        self.notify();
    }

    pub fn exit(&mut self) {
        self.notify();
        self.watch(None);
        *self = Self::default();
    }

    pub fn watch(&mut self, shape: Option<Gd<Shape3D>>) {
        let Some(callable) = &self.on_shape_change else {
            return;
        };
        if let Some(mut old) = std::mem::replace(&mut self.watched_shape, shape) {
            old.disconnect("changed", callable);
        }
        if let Some(new) = &mut self.watched_shape {
            new.connect("changed", callable);
        }
    }
}

/// Does nothing in a game.
pub fn move_to_its_joint(bone: Gd<Node3D>, joint: Joint) {
    if Engine::singleton().is_editor_hint()
        && bone.is_inside_tree()
        && let Some(hand) = hand_of(&bone.clone().upcast())
    {
        let rest = hand.bind().rest_pose();
        rest_bone(bone, &hand, rest[joint]);
    }
}

/// `pose` is in the hand's space.
pub fn rest_bone(mut bone: Gd<Node3D>, hand: &Gd<PhysicsHandSkeleton>, pose: Pose) {
    if bone.get_parent() == Some(hand.clone().upcast()) {
        bone.set_transform(pose.godot());
    } else {
        bone.set_global_transform(hand.get_global_transform() * pose.godot());
    }
}
