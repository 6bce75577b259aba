//! Draws a ragdoll's colliders and its joints' ranges in the 3D view, on its skeleton's rest pose.

use glam::Quat;
use godot::classes::{EditorNode3DGizmo, EditorNode3DGizmoPlugin, IEditorNode3DGizmoPlugin};
use godot::prelude::*;

use super::GhostRagdoll;
use crate::convert::{self, ToEngine};
use crate::skin::world_transform;
use crate::wire::Wire;

const COLLIDER: &str = "collider";
const RANGE: &str = "range";

#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorNode3DGizmoPlugin)]
pub struct TangibleRagdollGizmos {
    base: Base<EditorNode3DGizmoPlugin>,
}

impl TangibleRagdollGizmos {
    pub fn create() -> Gd<EditorNode3DGizmoPlugin> {
        let mut plugin = Self::new_gd().upcast::<EditorNode3DGizmoPlugin>();
        let colors = [
            Color::from_rgb(0.3, 0.85, 1.0),
            Color::from_rgb(1.0, 0.75, 0.2),
        ];
        for (name, color) in [COLLIDER, RANGE].into_iter().zip(colors) {
            plugin.create_material_ex(name, color).on_top(true).done();
        }
        plugin
    }
}

/// Of the colliders and of the ranges, in the node's space.
fn outlines(node: &Gd<GhostRagdoll>) -> Option<[PackedVector3Array; 2]> {
    let (layout, skeleton) = (node.bind().layout()?, node.bind().skeleton.get()?);
    let (frame, _) = convert::pose_and_stretch(world_transform(&skeleton).godot())?;
    convert::pose(node.get_global_transform())?;
    let mut wire = Wire::default();
    for (start, end, radius) in layout.outline() {
        wire.capsule(frame * start, frame * end, radius);
    }
    let mut ranges = Wire::default();
    for (center, axis, spoke, angles) in layout.range_arcs() {
        let (center, axis, spoke) = (
            frame * center,
            frame.rotation * axis,
            frame.rotation * spoke,
        );
        ranges.arc(center, axis, spoke, angles);
        for angle in angles {
            ranges.line(center, center + Quat::from_axis_angle(axis, angle) * spoke);
        }
    }
    let to_node = node.get_global_transform().affine_inverse();
    Some([wire, ranges].map(|wire| {
        let points = wire.points();
        points
            .as_slice()
            .iter()
            .map(|point| to_node * *point)
            .collect()
    }))
}

#[godot_api]
impl IEditorNode3DGizmoPlugin for TangibleRagdollGizmos {
    fn get_gizmo_name(&self) -> GString {
        "GhostRagdoll".into()
    }

    fn has_gizmo(&self, node: Option<Gd<Node3D>>) -> bool {
        node.is_some_and(|node| node.is_class("GhostRagdoll"))
    }

    fn redraw(&mut self, gizmo: Option<Gd<EditorNode3DGizmo>>) {
        let Some(mut gizmo) = gizmo else { return };
        gizmo.clear();
        let node = gizmo.get_node_3d().and_then(|node| node.try_cast().ok());
        let outlines = node.as_ref().and_then(outlines).into_iter().flatten();
        for (points, name) in outlines
            .zip([COLLIDER, RANGE])
            .filter(|(it, _)| !it.is_empty())
        {
            let material = self.base().get_material_ex(name).gizmo(&gizmo).done();
            gizmo.add_lines(&points, material.as_ref());
        }
    }
}
