//! Draws a control's travel and a socket's rail in the 3D view.

use std::f32::consts::TAU;

use glam::{Quat, Vec3};
use godot::classes::{EditorNode3DGizmo, EditorNode3DGizmoPlugin, IEditorNode3DGizmoPlugin};
use godot::prelude::*;

use super::control::{HandButton3D, HandHinge3D, HandSlider3D, Settings};
use super::shapes::Extent;
use super::socket::HandSocket3D;
use crate::wire::Wire;

const TRAVEL: &str = "travel";
const VALUE: &str = "value";
/// More detents than this would be one smear.
const MOST_MARKS: u32 = 100;
/// Each turn of a hinge is drawn this share further out.
const SPIRAL: f32 = 0.08;
/// Meters. Nothing is drawn smaller.
const LEAST_SIZE: f32 = 0.015;

#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorNode3DGizmoPlugin)]
pub struct TangibleMechanismGizmos {
    base: Base<EditorNode3DGizmoPlugin>,
}

impl TangibleMechanismGizmos {
    pub fn create() -> Gd<EditorNode3DGizmoPlugin> {
        let mut plugin = Self::new_gd().upcast::<EditorNode3DGizmoPlugin>();
        for (name, color) in [
            (TRAVEL, Color::from_rgb(0.3, 0.85, 1.0)),
            (VALUE, Color::from_rgb(1.0, 0.75, 0.2)),
        ] {
            plugin.create_material_ex(name, color).on_top(true).done();
        }
        plugin
    }
}

/// A control's settings and value.
fn control(node: &Gd<Node3D>) -> Option<(Settings, f32)> {
    macro_rules! read {
        ($class:ty) => {
            (node.clone().try_cast::<$class>().ok())
                .map(|it| (it.bind().settings(), it.bind().value_now()))
        };
    }
    read!(HandButton3D)
        .or_else(|| read!(HandSlider3D))
        .or_else(|| read!(HandHinge3D))
}

fn ring(wire: &mut Wire, center: Vec3, axis: Vec3, radius: f32) {
    wire.arc(
        center,
        axis,
        axis.any_orthonormal_vector() * radius,
        [0.0, TAU],
    );
}

/// The travel with its ends and detents, and a mark at the value. In meters.
fn travel_wires(settings: &Settings, value: f32, extent: Extent) -> [Wire; 2] {
    let (travel, axis) = (settings.travel, settings.axis.direction);
    let [mut way, mut mark] = [Wire::default(), Wire::default()];
    let gaps = travel.steps.saturating_sub(1).min(MOST_MARKS);
    let detents = (1..gaps).map(|step| step as f32 / gaps as f32);
    if !settings.axis.turns {
        let across = extent.size.reject_from_normalized(axis).max_element();
        let radius = (0.6 * across).clamp(LEAST_SIZE, 0.1);
        let at = |value| extent.center + axis * travel.position_of(value);
        way.line(at(0.0), at(1.0));
        [0.0, 1.0]
            .into_iter()
            .for_each(|end| ring(&mut way, at(end), axis, radius));
        detents.for_each(|detent| ring(&mut way, at(detent), axis, 0.4 * radius));
        ring(&mut mark, at(value), axis, 0.8 * radius);
        return [way, mark];
    }
    // The spoke goes through the shapes, so that it shows where a lever will point.
    let (hub, rim) = (axis * extent.center.z, (1.1 * extent.rim()).max(LEAST_SIZE));
    let spoke = extent.center.with_z(0.0);
    let spoke = if spoke.length() > 0.1 * rim {
        spoke.normalize()
    } else {
        Vec3::Y
    } * rim;
    let turns = (travel.ends[1] - travel.ends[0]).abs() / TAU;
    let at = |value: f32, share: f32| {
        let growth = 1.0 + SPIRAL * value * turns * f32::from(turns > 0.95);
        hub + Quat::from_axis_angle(axis, travel.position_of(value)) * spoke * growth * share
    };
    let pieces = (turns * 48.0).ceil().clamp(1.0, 2000.0);
    for piece in 0..pieces as usize {
        way.line(
            at(piece as f32 / pieces, 1.0),
            at((piece + 1) as f32 / pieces, 1.0),
        );
    }
    way.line(hub - axis * 0.5 * rim, hub + axis * 0.5 * rim);
    [0.0, 1.0]
        .into_iter()
        .for_each(|end| way.line(hub, at(end, 1.0)));
    detents.for_each(|detent| way.line(at(detent, 0.88), at(detent, 1.0)));
    mark.line(hub, at(value, 1.15));
    [way, mark]
}

/// The rail with its mouth, and an arrow for the way in.
fn rail_wires(length: f32) -> [Wire; 2] {
    let [mut way, mut mark] = [Wire::default(), Wire::default()];
    ring(&mut mark, Vec3::ZERO, Vec3::Z, 0.5 * LEAST_SIZE);
    if length > 0.0 {
        way.line(Vec3::ZERO, Vec3::Z * length);
        ring(&mut way, Vec3::Z * length, Vec3::Z, LEAST_SIZE);
        let head = LEAST_SIZE.min(length / 2.0);
        for side in [Vec3::X, Vec3::Y, Vec3::NEG_X, Vec3::NEG_Y] {
            way.line(Vec3::ZERO, (Vec3::Z + 0.4 * side) * head);
        }
    }
    [way, mark]
}

#[godot_api]
impl IEditorNode3DGizmoPlugin for TangibleMechanismGizmos {
    fn get_gizmo_name(&self) -> GString {
        "Hand controls and sockets".into()
    }

    fn has_gizmo(&self, node: Option<Gd<Node3D>>) -> bool {
        let classes = [
            "HandButton3D",
            "HandSlider3D",
            "HandHinge3D",
            "HandSocket3D",
        ];
        node.is_some_and(|node| classes.iter().any(|class| node.is_class(*class)))
    }

    fn redraw(&mut self, gizmo: Option<Gd<EditorNode3DGizmo>>) {
        let Some(mut gizmo) = gizmo else { return };
        gizmo.clear();
        let Some(node) = gizmo.get_node_3d().filter(|node| node.is_inside_tree()) else {
            return;
        };
        let wires = match (control(&node), node.clone().try_cast::<HandSocket3D>()) {
            (Some((settings, value)), _) => {
                travel_wires(&settings, value, Extent::of(&node.clone().cast()))
            }
            (_, Ok(socket)) => rail_wires(socket.bind().settings().guide_length),
            _ => return,
        };
        let scale = node
            .get_global_basis()
            .get_scale()
            .abs()
            .coord_max(Vector3::splat(1e-6));
        for (wire, material) in wires.iter().zip([TRAVEL, VALUE]) {
            let points: PackedVector3Array = wire
                .points()
                .as_slice()
                .iter()
                .map(|point| *point / scale)
                .collect();
            if !points.is_empty() {
                let material = self.base().get_material_ex(material).gizmo(&gizmo).done();
                gizmo.add_lines(&points, material.as_ref());
                gizmo.add_collision_segments(&points);
            }
        }
    }
}
