//! Takes the sway out of a copy of a bone.
//!
//! `duplicate()` and `PackedScene.pack()` copy the transform that is on the node. So a constraint
//! stores a hidden note of what its bone shows and of the pose beneath, and its copy undoes the one
//! with the other.

use godot::prelude::*;
use tangible_sway::TransformParts;

use super::bone::{Bone, parts_of};

const PARTS: [&str; 6] = [
    "position:x",
    "position:y",
    "rotation",
    "scale:x",
    "scale:y",
    "skew",
];

/// For each part, the number shown and the bone's own. Empty if the bone shows its pose.
pub fn take(bone: &mut Bone) -> PackedVector2Array {
    bone.read();
    if !bone.node.is_instance_valid() {
        return PackedVector2Array::new();
    }
    let (shown, own) = (
        numbers(&parts_of(&bone.node)),
        numbers(bone.pose.placement()),
    );
    if shown
        .iter()
        .zip(own)
        .all(|(&shown, own)| are_alike(shown, own))
    {
        return PackedVector2Array::new();
    }
    shown
        .into_iter()
        .zip(own)
        .map(|(shown, own)| Vector2::new(shown, own))
        .collect()
}

/// A part that was set after the copy was made keeps its value.
pub fn undo(note: &PackedVector2Array, mut node: Gd<Node2D>) {
    let found = numbers(&parts_of(&node));
    for ((part, found), pair) in PARTS.into_iter().zip(found).zip(note.as_slice()) {
        if are_alike(found, pair.x) && pair.is_finite() && node.is_instance_valid() {
            node.set_indexed(part, &pair.y.to_variant());
        }
    }
}

fn numbers(parts: &TransformParts) -> [f32; 6] {
    let TransformParts {
        position,
        rotation,
        scale,
        skew,
    } = *parts;
    [position.x, position.y, rotation, scale.x, scale.y, skew].map(|number| number as f32)
}

/// A text scene may round what it stores.
fn are_alike(a: f32, b: f32) -> bool {
    (a - b).abs() <= 1e-5 * a.abs().max(1.0)
}
