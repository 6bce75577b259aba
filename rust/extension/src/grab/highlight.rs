//! Shows what a hand would take, by an overlay on its meshes.

use godot::classes::{GeometryInstance3D, Material, Shader, ShaderMaterial};
use godot::prelude::*;

use crate::tree::{alive, subtree};

/// Labels, sprites and particles are left out: an overlay would fill their quads.
const SOLID_CLASSES: [&str; 3] = ["MeshInstance3D", "MultiMeshInstance3D", "CSGShape3D"];

pub fn new_highlight_material() -> Gd<Material> {
    let mut shader = Shader::new_gd();
    shader.set_code(include_str!("highlight.gdshader"));
    let mut material = ShaderMaterial::new_gd();
    material.set_shader(&shader);
    material.upcast()
}

struct Overlay {
    mesh: InstanceId,
    shown: Gd<Material>,
    replaced: Option<Gd<Material>>,
}

#[derive(Default)]
pub struct Highlight(Vec<Overlay>);

/// The manipulators that take a node from near and from afar.
pub type Owners = fn(&Gd<Node>) -> [Option<InstanceId>; 2];

impl Highlight {
    /// Branches with other owners than the target's are left out.
    pub fn show(&mut self, target: &Gd<Node>, material: &Gd<Material>, owners: Owners) {
        let ours = owners(target);
        for node in subtree(target, |node| owners(node) == ours) {
            if SOLID_CLASSES.iter().any(|&class| node.is_class(class))
                && let Ok(mut mesh) = node.try_cast::<GeometryInstance3D>()
            {
                let replaced = mesh.get_material_overlay();
                let mut shown = material.clone();
                if let Some(replaced) = &replaced {
                    shown = material.duplicate_resource();
                    shown.set_next_pass(replaced);
                }
                mesh.set_material_overlay(&shown);
                self.0.push(Overlay {
                    mesh: mesh.instance_id(),
                    shown,
                    replaced,
                });
            }
        }
    }

    /// An overlay that a script has set meanwhile stays.
    pub fn hide(&mut self) {
        for overlay in self.0.drain(..) {
            if let Some(mut mesh) = alive::<GeometryInstance3D>(overlay.mesh)
                && mesh.get_material_overlay() == Some(overlay.shown)
            {
                mesh.set_material_overlay(overlay.replaced.as_ref());
            }
        }
    }
}

#[derive(Default)]
pub(super) struct Highlights {
    /// Kept, so that its shader is compiled once.
    material: Option<Gd<Material>>,
    shown: Vec<(InstanceId, Highlight)>,
}

impl Highlights {
    pub fn show_only(&mut self, bodies: &[InstanceId], owners: Owners) {
        // A body may lie below another, so that one overlay is on top of the other.
        for (_, mut highlight) in self.shown.drain(..).rev() {
            highlight.hide();
        }
        for id in bodies {
            if let Ok(body) = Gd::<Node>::try_from_instance_id(*id)
                && self.shown.iter().all(|(shown, _)| shown != id)
            {
                let mut highlight = Highlight::default();
                let material = self.material.get_or_insert_with(new_highlight_material);
                highlight.show(&body, material, owners);
                self.shown.push((*id, highlight));
            }
        }
    }
}
