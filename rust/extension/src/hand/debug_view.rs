//! Draws a hand's colliders, contacts and ghost in the running game.

use std::f32::consts::TAU;

use godot::classes::base_material_3d::{Flags, ShadingMode, Transparency};
use godot::classes::geometry_instance_3d::ShadowCastingSetting;
use godot::classes::mesh::{ArrayType, PrimitiveType};
use godot::classes::node::PhysicsInterpolationMode;
use godot::classes::{ArrayMesh, MeshInstance3D, StandardMaterial3D};
use godot::obj::IndexEnum;
use godot::prelude::*;
use tangible_hand::Joint;

use super::HandView;
use crate::skin::Helper;
use crate::wire::Wire;

const COLLIDER_COLOR: Color = Color::from_rgb(0.2, 1.0, 0.4);
const CONTACT_COLOR: Color = Color::from_rgb(1.0, 0.15, 0.1);
const GHOST_COLOR: Color = Color::from_rgb(0.3, 0.6, 1.0);

/// In meters at `world_scale` 1.
const NORMAL_LENGTH: f32 = 0.03;
const CONTACT_RADIUS: f32 = 0.004;

#[derive(Default)]
pub struct DebugView {
    lines: Option<(Helper<MeshInstance3D>, Gd<ArrayMesh>)>,
}

impl DebugView {
    pub fn draw(&mut self, owner: InstanceId, view: &HandView) {
        self.lines.take_if(|(node, _)| node.get().is_none());
        let (_, mesh) = self.lines.get_or_insert_with(|| create(owner));
        mesh.clear_surfaces();

        let mut points = PackedVector3Array::new();
        let mut colors = PackedColorArray::new();
        for (wire, color) in outlines(view) {
            points.extend_array(&wire.points());
            colors.extend(std::iter::repeat_n(color, points.len() - colors.len()));
        }
        if !points.is_empty() {
            let mut arrays = VarArray::new();
            arrays.resize(ArrayType::ENUMERATOR_COUNT, &Variant::nil());
            arrays.set(ArrayType::VERTEX.to_index(), &points.to_variant());
            arrays.set(ArrayType::COLOR.to_index(), &colors.to_variant());
            mesh.add_surface_from_arrays(PrimitiveType::LINES, &arrays);
        }
    }
}

/// In the order of drawing.
fn outlines(view: &HandView) -> [(Wire, Color); 3] {
    let mut ghost = Wire::default();
    if let Some(pose) = view.ghost {
        for joint in Joint::ALL {
            if let (Some(parent), Some(_)) = (joint.parent(), joint.finger()) {
                ghost.line(pose.position(parent), pose.position(joint));
            }
        }
    }
    let mut colliders = Wire::default();
    for &(start, end, radius) in view.colliders {
        colliders.capsule(start, end, radius);
    }
    let mut contacts = Wire::default();
    for &(point, normal) in view.contacts {
        let normal = normal.normalize_or(glam::Vec3::Y);
        let spoke = normal.any_orthonormal_vector() * CONTACT_RADIUS * view.world_scale;
        contacts.line(point, point + normal * NORMAL_LENGTH * view.world_scale);
        contacts.arc(point, normal, spoke, [0.0, TAU]);
    }
    [
        (colliders, COLLIDER_COLOR),
        (ghost, GHOST_COLOR),
        (contacts, CONTACT_COLOR),
    ]
}

fn create(owner: InstanceId) -> (Helper<MeshInstance3D>, Gd<ArrayMesh>) {
    let mut material = StandardMaterial3D::new_gd();
    material.set_shading_mode(ShadingMode::UNSHADED);
    material.set_transparency(Transparency::ALPHA);
    material.set_flag(Flags::ALBEDO_FROM_VERTEX_COLOR, true);
    material.set_flag(Flags::SRGB_VERTEX_COLOR, true);
    material.set_flag(Flags::DISABLE_DEPTH_TEST, true);
    material.set_flag(Flags::DISABLE_FOG, true);

    let mesh = ArrayMesh::new_gd();
    let mut node = MeshInstance3D::new_alloc();
    node.set_name("DebugView");
    node.set_mesh(&mesh);
    node.set_material_override(&material);
    node.set_cast_shadows_setting(ShadowCastingSetting::OFF);
    node.set_physics_interpolation_mode(PhysicsInterpolationMode::OFF);
    // The lines are in world space.
    node.set_as_top_level(true);
    (Helper::attach(node, owner, false), mesh)
}
