//! Reads `bone_overrides`.

use std::f32::consts::PI;

use glam::Vec3;
use godot::prelude::*;
use tangible_solver::{BoneOverride, Figure};

use crate::convert::ToGlam;

/// The entries that can be used, and a message for each of the others.
pub fn parse(
    overrides: &VarDictionary,
    figure: &Figure,
) -> (Vec<(usize, BoneOverride)>, Vec<String>) {
    let (mut parsed, mut faults) = (Vec::new(), Vec::new());
    for (name, entry) in overrides.iter_shared() {
        let name = name.to_string();
        let Some(bone) = figure.find(&name) else {
            faults.push(format!(
                "Bone Overrides names \"{name}\", which is no bone of the skeleton."
            ));
            continue;
        };
        let Ok(entry) = entry.try_to::<AnyDictionary>() else {
            faults.push(format!(
                "The override of \"{name}\" must be a dictionary, such as {{\"strength\": 0.5}}."
            ));
            continue;
        };
        let mut changes = BoneOverride::default();
        for (key, value) in entry.iter_shared() {
            if let Err(rule) = set(&mut changes, &key.to_string(), &value) {
                faults.push(format!("In the override of \"{name}\", \"{key}\" {rule}."));
            }
        }
        parsed.push((bone, changes));
    }
    (parsed, faults)
}

fn set(changes: &mut BoneOverride, key: &str, value: &Variant) -> Result<(), &'static str> {
    let switch = || {
        value
            .try_to::<bool>()
            .map(Some)
            .or(Err("must be true or false"))
    };
    let number = |least: f32, most: f32| {
        let whole = || value.try_to::<i64>().map(|whole| whole as f64);
        let number = value
            .try_to::<f64>()
            .or_else(|_| whole())
            .ok()
            .filter(|number| !number.is_nan());
        number
            .map(|number| Some((number as f32).clamp(least, most)))
            .ok_or("must be a number")
    };
    let angles = || {
        let angles = value.try_to::<Vector3>().ok().map(ToGlam::glam);
        let angles = angles.filter(|angles| !angles.is_nan());
        angles
            .map(|angles| Some(angles.clamp(Vec3::splat(-PI), Vec3::splat(PI))))
            .ok_or("must be a Vector3 of radians")
    };
    match key {
        "simulated" => changes.simulated = switch()?,
        "collides" => changes.collides = switch()?,
        "strength" => changes.strength = number(0.0, 1e3)?,
        "mass" => changes.mass = number(1e-3, 1e4)?,
        "radius" => changes.radius = number(1e-3, 100.0)?,
        "max_bend" => changes.max_bend = number(0.0, PI)?,
        "min_angles" => changes.min_angles = angles()?,
        "max_angles" => changes.max_angles = angles()?,
        _ => {
            return Err(
                "is none of simulated, strength, collides, mass, radius, min_angles, max_angles \
                 and max_bend",
            );
        }
    }
    Ok(())
}
