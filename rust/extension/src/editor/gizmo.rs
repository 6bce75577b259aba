//! Draws the bones' colliders in the 3D view, and the axes and limits of those selected.

use std::f32::consts::TAU;

use glam::{Quat, Vec3};
use godot::classes::{
    EditorInterface, EditorNode3DGizmo, EditorNode3DGizmoPlugin, IEditorNode3DGizmoPlugin,
};
use godot::prelude::*;
use tangible_hand::{HandPose, Joint, Pose};
use tangible_solver::{BoneSettings, Limit, Link};

use crate::hand::PhysicsHandSkeleton;
use crate::hand::bone::{self, Bone};
use crate::wire::Wire;

/// A limit is drawn as a fan, to stand out from the rings of the transform gizmo.
const FAN_STEPS: usize = 12;

const COLLIDER: &str = "collider";
const AXES: [&str; 3] = ["axis_x", "axis_y", "axis_z"];
const AXIS_COLORS: [Color; 3] = [
    Color::from_rgb(0.96, 0.2, 0.32),
    Color::from_rgb(0.53, 0.84, 0.01),
    Color::from_rgb(0.16, 0.55, 0.96),
];

#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorNode3DGizmoPlugin)]
pub struct TangibleHandGizmos {
    base: Base<EditorNode3DGizmoPlugin>,
}

impl TangibleHandGizmos {
    pub fn create() -> Gd<EditorNode3DGizmoPlugin> {
        let mut plugin = Self::new_gd().upcast::<EditorNode3DGizmoPlugin>();
        let axes = AXES.into_iter().zip(AXIS_COLORS);
        for (name, color) in axes.chain([(COLLIDER, Color::from_rgb(0.3, 0.85, 1.0))]) {
            plugin.create_material_ex(name, color).on_top(true).done();
        }
        plugin
    }

    fn add(&self, gizmo: &mut Gd<EditorNode3DGizmo>, points: &PackedVector3Array, material: &str) {
        if !points.is_empty() {
            let material = self.base().get_material_ex(material).gizmo(&*gizmo).done();
            gizmo.add_lines(points, material.as_ref());
            gizmo.add_collision_segments(points);
        }
    }

    fn draw_bone(&self, gizmo: &mut Gd<EditorNode3DGizmo>, node: &Bone) {
        let (joint, settings, shape) = {
            let bone = node.dyn_bind();
            (bone.joint(), bone.settings(), bone.shape())
        };
        let node = node.clone().into_gd().upcast::<Node>();
        let Some(hand) = bone::hand_of(&node) else {
            return;
        };
        let rest = hand.bind().rest_pose();
        let taken = bone::joints_below(&hand.upcast());

        if settings.enabled && settings.collider_enabled {
            let points = match shape.and_then(|shape| shape.get_debug_mesh()) {
                Some(mesh) if mesh.get_surface_count() > 0 => {
                    let vertices = mesh.surface_get_arrays(0).at(0);
                    vertices.try_to().unwrap_or_default()
                }
                Some(_) => PackedVector3Array::new(),
                None => {
                    let mut wire = Wire::default();
                    let local = rest.transformed(&rest[joint].inverse(), 1.0);
                    outline(&mut wire, &local, joint, &taken, settings.radius);
                    wire.points()
                }
            };
            self.add(gizmo, &points, COLLIDER);
        }
        if is_selected(&node) {
            let zero = zero_pose(&rest, joint, &taken, &settings);
            let wires = joint_wires(&settings.link, zero, rest.radius(joint));
            for (wire, material) in wires.iter().zip(AXES) {
                self.add(gizmo, &wire.points(), material);
            }
        }
    }

    /// Draws the bones that the hand will supply when it runs.
    fn draw_hand(&self, gizmo: &mut Gd<EditorNode3DGizmo>, hand: &Gd<PhysicsHandSkeleton>) {
        let rest = hand.bind().rest_pose();
        let mut taken = bone::joints_below(&hand.clone().upcast());
        let mut supplied = Vec::new();
        if taken.is_empty() {
            supplied.extend(hand.bind().preset().bones().map(|(joint, _)| joint));
        } else if !taken.contains(&Joint::Wrist) {
            supplied.push(Joint::Wrist);
        }
        taken.extend(&supplied);
        let mut wire = Wire::default();
        for joint in supplied {
            outline(&mut wire, &rest, joint, &taken, None);
        }
        self.add(gizmo, &wire.points(), COLLIDER);
    }
}

#[godot_api]
impl IEditorNode3DGizmoPlugin for TangibleHandGizmos {
    fn get_gizmo_name(&self) -> GString {
        "PhysicsHandSkeleton".into()
    }

    fn has_gizmo(&self, node: Option<Gd<Node3D>>) -> bool {
        node.is_some_and(|node| {
            node.is_class("PhysicsHandSkeleton") || bone::of(&node.upcast()).is_some()
        })
    }

    fn redraw(&mut self, gizmo: Option<Gd<EditorNode3DGizmo>>) {
        let Some(mut gizmo) = gizmo else { return };
        gizmo.clear();
        let Some(node) = gizmo.get_node_3d() else {
            return;
        };
        if let Some(bone) = bone::of(&node.clone().upcast()) {
            self.draw_bone(&mut gizmo, &bone);
        } else if let Ok(hand) = node.try_cast() {
            self.draw_hand(&mut gizmo, &hand);
        }
    }
}

fn is_selected(node: &Gd<Node>) -> bool {
    EditorInterface::singleton()
        .get_selection()
        .is_some_and(|selection| selection.get_selected_nodes().contains(node))
}

/// The joint of the bone that carries `joint`: itself, or its nearest ancestor with a bone.
fn carrier(joint: Joint, taken: &[Joint]) -> Joint {
    std::iter::successors(Some(joint), |joint| joint.parent())
        .find(|joint| taken.contains(joint))
        .unwrap_or(Joint::Wrist)
}

/// A capsule for each part of a finger that the bone at `bone` carries.
fn outline(wire: &mut Wire, pose: &HandPose, bone: Joint, taken: &[Joint], radius: Option<f32>) {
    for joint in Joint::ALL {
        let end = joint.child();
        let is_sphere = joint == bone && end.is_none() && joint != Joint::Wrist;
        if carrier(joint, taken) == bone && (end.is_some() || is_sphere) {
            let end = end.unwrap_or(joint);
            let radius = radius.unwrap_or(pose.radius(end));
            wire.capsule(pose.position(joint), pose.position(end), radius);
        }
    }
}

/// Where the bone's angles are zero, in the frame of the bone at rest.
fn zero_pose(rest: &HandPose, joint: Joint, taken: &[Joint], settings: &BoneSettings) -> Pose {
    match (settings.bind_pose, joint.parent()) {
        (Some(bind), Some(parent)) => rest[joint].inverse() * rest[carrier(parent, taken)] * bind,
        _ => Pose::IDENTITY,
    }
}

/// For X, Y and Z: the axis if the bone can turn about it, and the arc through which it can.
fn joint_wires(link: &Link, zero: Pose, joint_radius: f32) -> [Wire; 3] {
    let mut frame = zero;
    let mut ranges: [Option<Option<Limit>>; 3] = [Some(None); 3];
    match link {
        Link::Free => {}
        Link::Configurable(link) => {
            frame *= Pose::from_parts(link.anchor_offset, link.axis_rotation);
            ranges = link.limits.map(Some);
        }
        Link::Hinge(hinge) => {
            ranges = std::array::from_fn(|axis| (axis == hinge.axis).then_some(hinge.limit));
        }
    }
    let size = 5.0 * joint_radius;
    let center = frame.translation;
    std::array::from_fn(|index| {
        let mut wire = Wire::default();
        let Some(limit) = ranges[index] else {
            return wire;
        };
        let axis = frame.rotation * Vec3::AXES[index];
        // The spoke is the bone itself, but for a twist about it, which swings the palm's normal.
        let spoke = frame.rotation * if index == 1 { Vec3::Z } else { Vec3::Y } * size;
        wire.line(center, center + axis * size);
        if let Some(ends) = limit {
            wire.arc(center, axis, spoke, ends);
            for step in 0..=FAN_STEPS {
                let angle = ends[0] + (ends[1] - ends[0]) * step as f32 / FAN_STEPS as f32;
                wire.line(center, center + Quat::from_axis_angle(axis, angle) * spoke);
            }
        } else if matches!(link, Link::Hinge(_)) {
            wire.arc(center, axis, spoke, [0.0, TAU]);
        }
        wire
    })
}
