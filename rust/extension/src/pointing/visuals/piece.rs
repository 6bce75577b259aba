//! One visual: the default mesh or the user's scene, made when it is first shown.

use std::f32::consts::FRAC_PI_2;

use godot::classes::geometry_instance_3d::ShadowCastingSetting;
use godot::classes::multi_mesh::TransformFormat;
use godot::classes::node::{InternalMode, PhysicsInterpolationMode};
use godot::classes::{
    CylinderMesh, GeometryInstance3D, MeshInstance3D, MultiMesh, MultiMeshInstance3D, QuadMesh,
    ShaderMaterial,
};
use godot::prelude::*;
use tangible_interaction::pointing::Arc;

use crate::pointing::shader;
use crate::report;

/// The shape of a default visual. Sizes are in meters.
#[derive(Clone, Copy)]
pub enum Form {
    /// 1 m long, along -Z.
    Beam,
    /// Facing +Z.
    Ring { diameter: f32 },
    /// Cylinders of unit height and radius, placed through [`Piece::segments`].
    Segments,
}

/// How a piece appears in one tick.
pub struct Appearance {
    pub transform: Transform3D,
    pub color: Color,
    /// The shader's `amount`.
    pub amount: f32,
}

pub struct Piece {
    name: &'static str,
    form: Form,
    built: Option<Built>,
}

struct Built {
    source: Option<Gd<PackedScene>>,
    root: Gd<Node3D>,
    /// None for a user's scene.
    material: Option<Gd<ShaderMaterial>>,
    segments: Option<Gd<MultiMesh>>,
    painted: Option<(Color, f32)>,
    shown: bool,
}

impl Piece {
    pub fn new(name: &'static str, form: Form) -> Self {
        Self {
            name,
            form,
            built: None,
        }
    }

    /// A user's scene runs its scripts from here, which may free anything.
    pub fn update(
        &mut self,
        parent: &Gd<Node3D>,
        source: Option<&Gd<PackedScene>>,
        placement: Option<Appearance>,
    ) {
        let outdated =
            |built: &Built| built.source.as_ref() != source || !built.root.is_instance_valid();
        if self.built.as_ref().is_some_and(outdated) {
            self.clear();
        }
        if self.built.is_none() && placement.is_some() && parent.is_instance_valid() {
            self.built = Some(self.build(parent.clone(), source));
        }
        let present =
            |built: &&mut Built| built.root.is_instance_valid() && built.root.is_inside_tree();
        let Some(built) = self.built.as_mut().filter(present) else {
            return;
        };
        if let Some(placement) = &placement {
            built.place(placement);
        }
        if built.shown != placement.is_some() {
            built.shown = placement.is_some();
            built.root.reset_physics_interpolation();
            built.root.set_visible(built.shown);
        }
    }

    pub fn segments(&mut self) -> Option<&mut Gd<MultiMesh>> {
        self.built.as_mut()?.segments.as_mut()
    }

    pub fn clear(&mut self) {
        if let Some(mut built) = self
            .built
            .take()
            .filter(|built| built.root.is_instance_valid())
        {
            // Its successor takes the name before the frame ends.
            built.root.set_name("Discarded");
            built.root.queue_free();
        }
    }

    fn build(&self, mut parent: Gd<Node3D>, source: Option<&Gd<PackedScene>>) -> Built {
        let custom = source.and_then(|scene| self.instantiate(scene, &parent));
        let mut built = Built {
            source: source.cloned(),
            root: custom.clone().unwrap_or_else(Node3D::new_alloc),
            material: None,
            segments: None,
            painted: None,
            shown: false,
        };
        if custom.is_none() {
            built.add_default(self.form);
        }
        built.root.set_name(self.name);
        built.root.set_visible(false);
        if parent.is_instance_valid() {
            let adding = parent.add_child_ex(&built.root);
            adding.internal(InternalMode::BACK).done();
        } else {
            built.root.queue_free();
        }
        built
    }

    fn instantiate(&self, scene: &Gd<PackedScene>, parent: &Gd<Node3D>) -> Option<Gd<Node3D>> {
        let owner = report::describe(&parent.clone().upcast());
        let instance = scene
            .can_instantiate()
            .then(|| scene.instantiate())
            .flatten();
        let spatial = instance.and_then(|node| node.try_cast().map_err(Gd::<Node>::free).ok());
        if spatial.is_none() {
            let piece = self.name;
            godot_warn!(
                "{owner}: the scene for its {piece} needs a Node3D root; the default is used."
            );
        }
        spatial
    }
}

impl Built {
    fn add_default(&mut self, form: Form) {
        let mut code = include_str!("line.gdshader");
        let mut geometry: Gd<GeometryInstance3D> = match form {
            Form::Beam => {
                let mut mesh = MeshInstance3D::new_alloc();
                mesh.set_mesh(&cylinder(0.0018));
                mesh.set_position(Vector3::FORWARD * 0.5);
                mesh.set_rotation(Vector3::LEFT * FRAC_PI_2);
                mesh.upcast()
            }
            Form::Ring { diameter } => {
                let mut quad = QuadMesh::new_gd();
                quad.set_size(Vector2::splat(diameter));
                let mut mesh = MeshInstance3D::new_alloc();
                mesh.set_mesh(&quad);
                code = include_str!("ring.gdshader");
                mesh.upcast()
            }
            Form::Segments => {
                let mut segments = MultiMesh::new_gd();
                segments.set_transform_format(TransformFormat::TRANSFORM_3D);
                segments.set_mesh(&cylinder(1.0));
                segments.set_instance_count(Arc::POINT_COUNT as i32 - 1);
                let mut instance = MultiMeshInstance3D::new_alloc();
                instance.set_multimesh(&segments);
                // The number of segments changes from tick to tick, so they cannot be blended.
                instance.set_physics_interpolation_mode(PhysicsInterpolationMode::OFF);
                self.segments = Some(segments);
                instance.upcast()
            }
        };
        let mut material = ShaderMaterial::new_gd();
        material.set_shader(&shader::shared("", code));
        // After transparent panels, which would otherwise cover what lies on them.
        material.set_render_priority(1);
        geometry.set_material_override(&material);
        geometry.set_cast_shadows_setting(ShadowCastingSetting::OFF);
        self.root.add_child(&geometry);
        self.material = Some(material);
    }

    fn place(&mut self, placement: &Appearance) {
        self.root.set_global_transform(placement.transform);
        let paint = (placement.color, placement.amount);
        if let Some(material) = &mut self.material
            && self.painted.replace(paint) != Some(paint)
        {
            material.set_shader_parameter("color", &placement.color.to_variant());
            material.set_shader_parameter("amount", &placement.amount.to_variant());
        }
    }
}

fn cylinder(radius: f32) -> Gd<CylinderMesh> {
    let mut mesh = CylinderMesh::new_gd();
    mesh.set_top_radius(radius);
    mesh.set_bottom_radius(radius);
    mesh.set_height(1.0);
    mesh.set_radial_segments(8);
    mesh.set_rings(0);
    mesh.set_cap_top(false);
    mesh.set_cap_bottom(false);
    mesh
}
