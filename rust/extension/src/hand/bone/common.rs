//! What the four bone classes share.

use std::f32::consts::FRAC_PI_2;

use godot::classes::Shape3D;
use godot::prelude::*;
use tangible_hand::Joint;
use tangible_solver::BoneSettings;

pub const QUARTER_TURNS: Vector2 = Vector2::new(-FRAC_PI_2, FRAC_PI_2);

pub const LIMIT_HINT: &str = "-180,180,0.1,radians_as_degrees";

/// What all bone nodes have in common, since a Rust class cannot extend another.
pub trait PhysicsHandBone {
    fn joint(&self) -> Joint;

    fn settings(&self) -> BoneSettings;

    fn shape(&self) -> Option<Gd<Shape3D>>;
}

pub type Bone = DynGd<Node3D, dyn PhysicsHandBone>;

/// The joints' names as a property's enum hint.
pub fn joint_hint() -> String {
    Joint::ALL.map(joint_label).join(",")
}

/// "Index Proximal".
pub fn joint_label(joint: Joint) -> String {
    GString::from(&format!("{joint:?}"))
        .capitalize()
        .to_string()
}

pub fn automatic_if_negative(value: f32) -> Option<f32> {
    (value >= 0.0).then_some(value)
}

/// The two ends in either order, so that they can be edited one after the other.
pub fn limit(enabled: bool, ends: Vector2) -> Option<tangible_solver::Limit> {
    enabled.then_some([ends.x.min(ends.y), ends.x.max(ends.y)])
}
