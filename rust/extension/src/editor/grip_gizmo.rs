//! Draws a grip in the 3D view: its axes and range, and a hand that is closed on the body's shapes.

use std::f32::consts::TAU;

use glam::Vec3;
use godot::classes::mesh::{ArrayType, PrimitiveType};
use godot::classes::object::ConnectFlags;
use godot::classes::{
    ArrayMesh, CollisionShape3D, EditorInterface, EditorNode3DGizmo, EditorNode3DGizmoPlugin,
    IEditorNode3DGizmoPlugin, StandardMaterial3D,
};
use godot::obj::IndexEnum;
use godot::prelude::*;
use tangible_hand::{HandPose, Side, mesh};
use tangible_solver::{Grip, Part, closed_hand};

use crate::convert::{self, ToEngine};
use crate::grab::HandGrip3D;
use crate::grab::catalog::body_above;
use crate::simulation::convert_stretched_shape;
use crate::wire::Wire;

const LINES: &str = "grip";
/// Meters: the half of a handle that a hand covers, and the line that stands for a barrel.
const HANDLE: f32 = 0.06;
const BARREL: f32 = 0.12;

#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorNode3DGizmoPlugin)]
pub struct TangibleGripGizmos {
    base: Base<EditorNode3DGizmoPlugin>,
}

impl TangibleGripGizmos {
    pub fn create() -> Gd<EditorNode3DGizmoPlugin> {
        let mut plugin = Self::new_gd().upcast::<EditorNode3DGizmoPlugin>();
        let color = Color::from_rgb(1.0, 0.7, 0.2);
        plugin.create_material_ex(LINES, color).on_top(true).done();
        plugin
    }
}

#[godot_api]
impl IEditorNode3DGizmoPlugin for TangibleGripGizmos {
    fn get_gizmo_name(&self) -> GString {
        "HandGrip3D".into()
    }

    fn has_gizmo(&self, node: Option<Gd<Node3D>>) -> bool {
        node.is_some_and(|node| node.is_class("HandGrip3D"))
    }

    fn redraw(&mut self, gizmo: Option<Gd<EditorNode3DGizmo>>) {
        let Some(mut gizmo) = gizmo else { return };
        gizmo.clear();
        let Some(Ok(node)) = gizmo.get_node_3d().map(Gd::try_cast::<HandGrip3D>) else {
            return;
        };
        let (grip, side) = (node.bind().settings(), node.bind().previewed_side());
        let node = node.upcast::<Node3D>();
        redraw_after_edits(&node);
        // A hand keeps its size, however the grip is scaled.
        let Some(pose) = convert::pose(node.get_global_transform()) else {
            return;
        };
        let unscaled = node.get_global_transform().affine_inverse() * pose.godot();
        let is_selected = (EditorInterface::singleton().get_selection()).is_some_and(|all| {
            all.get_selected_nodes()
                .contains(&node.clone().upcast::<Node>())
        });

        let points = outline(&grip, is_selected).points();
        let points: PackedVector3Array =
            points.as_slice().iter().map(|at| unscaled * *at).collect();
        let material = self.base().get_material_ex(LINES).gizmo(&gizmo).done();
        gizmo.add_lines(&points, material.as_ref());
        gizmo.add_collision_segments(&points);
        let hand = side.and_then(|side| {
            let hand = closed_hand(side, parts_around(&node, pose.godot()), grip)?;
            skinned(&hand, side)
        });
        if let Some(hand) = hand {
            gizmo.add_mesh_ex(&hand).transform(unscaled).done();
        }
    }
}

/// The shapes that the hand closes on are other nodes', and tell nobody when they change.
fn redraw_after_edits(node: &Gd<Node3D>) {
    if let Some(mut history) = EditorInterface::singleton().get_editor_undo_redo() {
        let redraw = node.callable("update_gizmos");
        for signal in ["history_changed", "version_changed"] {
            if !history.is_connected(signal, &redraw) {
                history.connect_flags(signal, &redraw, ConnectFlags::DEFERRED);
            }
        }
    }
}

/// An arrow up the handle, a line along the barrel or a ring for a free roll, and the range.
fn outline(grip: &Grip, shows_range: bool) -> Wire {
    let (mut wire, reach) = (Wire::default(), Vec3::Z * grip.slide_length / 2.0);
    let top = -reach - Vec3::Z * HANDLE;
    wire.line(-top, top);
    for barb in [Vec3::Y, Vec3::NEG_Y] {
        wire.line(top, top + (Vec3::Z * 2.0 + barb) * HANDLE / 8.0);
    }
    match grip.free_roll {
        true => wire.arc(Vec3::ZERO, Vec3::Z, Vec3::Y * HANDLE / 2.0, [0.0, TAU]),
        false => wire.line(Vec3::ZERO, Vec3::NEG_Y * BARREL),
    }
    if shows_range {
        wire.capsule(-reach, reach, grip.radius);
    }
    wire
}

/// The body's shapes, in the frame of a grip whose global transform, without scale, is `frame`.
fn parts_around(grip: &Gd<Node3D>, frame: Transform3D) -> Vec<Part> {
    let children = body_above(&grip.clone().upcast()).map(|body| body.get_children());
    let part = |child: Gd<Node>| {
        let collider = child.try_cast::<CollisionShape3D>().ok()?;
        let shape = collider.get_shape().filter(|_| !collider.is_disabled())?;
        let place = frame.affine_inverse() * collider.get_global_transform();
        let (pose, stretch) = convert::pose_and_stretch(place)?;
        Some(Part::new(convert_stretched_shape(&shape, stretch)?, pose))
    };
    children
        .unwrap_or_default()
        .iter_shared()
        .filter_map(part)
        .collect()
}

/// The built-in mesh in this pose. A gizmo has no skeleton to skin it.
fn skinned(hand: &HandPose, side: Side) -> Option<Gd<ArrayMesh>> {
    let (positions, normals) = mesh::skin(hand, side)?;
    let packed = |all: Vec<Vec3>| {
        all.into_iter()
            .map(Vec3::godot)
            .collect::<PackedVector3Array>()
    };
    // Godot's front faces are clockwise.
    let corners = mesh::hand_mesh(side)
        .triangles
        .iter()
        .flat_map(|&[a, b, c]| [a, c, b]);
    let indices: PackedInt32Array = corners.map(|corner| corner as i32).collect();
    let mut arrays = VarArray::new();
    arrays.resize(ArrayType::ENUMERATOR_COUNT, &Variant::nil());
    arrays.set(
        ArrayType::VERTEX.to_index(),
        &packed(positions).to_variant(),
    );
    arrays.set(ArrayType::NORMAL.to_index(), &packed(normals).to_variant());
    arrays.set(ArrayType::INDEX.to_index(), &indices.to_variant());
    let mut material = StandardMaterial3D::new_gd();
    material.set_albedo(Color::from_rgb(0.36, 0.5, 0.68));
    let mut mesh = ArrayMesh::new_gd();
    mesh.add_surface_from_arrays(PrimitiveType::TRIANGLES, &arrays);
    mesh.surface_set_material(0, &material);
    Some(mesh)
}
