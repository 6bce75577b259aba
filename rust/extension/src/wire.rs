//! Outlines made of line segments, for gizmos and the debug view.

use std::f32::consts::{PI, TAU};

use glam::{Quat, Vec3};
use godot::prelude::*;

use crate::convert::ToEngine;

/// The angle that one segment of an arc covers at most.
const ARC_STEP: f32 = TAU / 20.0;

/// Both ends of each segment.
#[derive(Default)]
pub struct Wire(Vec<Vec3>);

impl Wire {
    pub fn line(&mut self, from: Vec3, to: Vec3) {
        self.0.extend([from, to]);
    }

    /// Sweeps `spoke` about the unit vector `axis` through `center`, from one angle to the other.
    pub fn arc(&mut self, center: Vec3, axis: Vec3, spoke: Vec3, [from, to]: [f32; 2]) {
        let steps = ((to - from) / ARC_STEP).ceil().max(1.0);
        let turn = Quat::from_axis_angle(axis, (to - from) / steps);
        let mut spoke = Quat::from_axis_angle(axis, from) * spoke;
        for _ in 0..steps as usize {
            let next = turn * spoke;
            self.line(center + spoke, center + next);
            spoke = next;
        }
    }

    pub fn capsule(&mut self, start: Vec3, end: Vec3, radius: f32) {
        let along = (end - start).normalize_or(Vec3::Y);
        let (across, _) = along.any_orthonormal_pair();
        for center in [start, end] {
            self.arc(center, along, across * radius, [0.0, TAU]);
        }
        for side in [across, along.cross(across)] {
            let spoke = side * radius;
            self.line(start + spoke, end + spoke);
            self.line(start - spoke, end - spoke);
            self.arc(end, side.cross(along), spoke, [0.0, PI]);
            self.arc(start, side.cross(along), spoke, [PI, TAU]);
        }
    }

    pub fn points(&self) -> PackedVector3Array {
        self.0.iter().map(|point| point.godot()).collect()
    }
}
