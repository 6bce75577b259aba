//! Rules that turn whatever a script assigns into a value that the engine-free crates can trust.

use std::f32::consts::{PI, TAU};

use godot::prelude::*;

use crate::convert;

/// The value to store, or what the property must be.
pub type Checked<T> = Result<T, &'static str>;

/// Stands for "what suits the joint" where zero is a value of its own.
pub const AUTOMATIC: f32 = -1.0;

/// Stores a checked value, and tells whether that changed anything. A refusal is one warning.
pub fn store<T: PartialEq>(field: &mut T, value: Checked<T>, property: &str) -> bool {
    match value {
        Ok(value) if value != *field => {
            *field = value;
            true
        }
        Ok(_) => false,
        Err(rule) => {
            godot_warn!("{}", refusal(property, rule));
            false
        }
    }
}

pub fn any<T>(value: T) -> Checked<T> {
    Ok(value)
}

/// One of `count` enum values.
pub fn choice(count: usize) -> impl Fn(i64) -> Checked<i64> {
    move |value| {
        (0..count as i64)
            .contains(&value)
            .then_some(value)
            .ok_or("one of its constants")
    }
}

/// The rule for every number: it is clamped to its range, and NaN is refused.
pub fn between<T: PartialOrd + Copy>(min: T, max: T) -> impl Fn(T) -> Checked<T> {
    move |value| match value {
        _ if value < min => Ok(min),
        _ if value > max => Ok(max),
        _ if value >= min => Ok(value),
        _ => Err("a number, not NaN"),
    }
}

/// The warning for a value that breaks `rule`.
pub fn refusal(property: &str, rule: &str) -> String {
    format!("{property} must be {rule}; it keeps its value.")
}

/// A drive's, motor's or spring's value, where anything negative is automatic.
pub fn gain(value: f32) -> Checked<f32> {
    between(0.0, 1e9)(value).map(|clamped| if value < 0.0 { AUTOMATIC } else { clamped })
}

pub fn gains(value: Vector3) -> Checked<Vector3> {
    each(value, gain)
}

pub fn offset(value: Vector3) -> Checked<Vector3> {
    each(value, between(-1.0, 1.0))
}

pub fn euler_angles(value: Vector3) -> Checked<Vector3> {
    each(value, between(-TAU, TAU))
}

pub fn angle_limits(value: Vector2) -> Checked<Vector2> {
    let angle = between(-PI, PI);
    Ok(Vector2::new(angle(value.x)?, angle(value.y)?))
}

pub fn rest_pose(value: Transform3D) -> Checked<Transform3D> {
    convert::pose(value).ok_or("finite, with a scale that is not zero")?;
    Ok(Transform3D::new(value.basis, offset(value.origin)?))
}

fn each(value: Vector3, rule: impl Fn(f32) -> Checked<f32>) -> Checked<Vector3> {
    Ok(Vector3::new(rule(value.x)?, rule(value.y)?, rule(value.z)?))
}
