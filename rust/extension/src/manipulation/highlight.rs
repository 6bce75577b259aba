//! Who hovers over a manipulator's target, and how that is shown.

use std::cell::RefCell;

use godot::classes::{GeometryInstance3D, Material, Shader, ShaderMaterial};
use godot::prelude::*;

use super::events::{self, Event};
use super::manipulator::GenericManipulator;
use super::{alive, subtree};
use crate::grab::registry::{self, Reach};

/// Labels, sprites and particles are left out: an overlay would fill their quads.
const SOLID_CLASSES: [&str; 3] = ["MeshInstance3D", "MultiMeshInstance3D", "CSGShape3D"];

thread_local! {
    static DEFAULT_MATERIAL: RefCell<Option<Gd<Material>>> = RefCell::default();
}

pub fn forget_default_material() {
    DEFAULT_MATERIAL.take();
}

pub fn new_highlight_material() -> Gd<Material> {
    let mut shader = Shader::new_gd();
    shader.set_code(include_str!("highlight.gdshader"));
    let mut material = ShaderMaterial::new_gd();
    material.set_shader(&shader);
    material.upcast()
}

fn default_material() -> Gd<Material> {
    DEFAULT_MATERIAL
        .with_borrow_mut(|material| material.get_or_insert_with(new_highlight_material).clone())
}

struct Overlay {
    mesh: InstanceId,
    shown: Gd<Material>,
    replaced: Option<Gd<Material>>,
}

#[derive(Default)]
pub struct Highlight(Vec<Overlay>);

impl Highlight {
    pub fn show(&mut self, target: &Gd<Node>, material: &Gd<Material>) {
        let owners = |node: &Gd<Node>| [Reach::Near, Reach::Far].map(|r| registry::owner(node, r));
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

impl GenericManipulator {
    pub(super) fn set_hovering(this: &mut Gd<Self>, pointer: i64, hovers: bool) {
        let mut manipulator = this.bind_mut();
        let hovers = hovers && manipulator.claimed.is_some();
        if manipulator.hovering.contains(&pointer) == hovers {
            return;
        }
        if hovers {
            manipulator.hovering.push(pointer);
            manipulator.events.push_back(Event::HoverEntered(pointer));
        } else {
            manipulator.hovering.retain(|&other| other != pointer);
            manipulator.events.push_back(Event::HoverExited(pointer));
        }
        manipulator.refresh_highlight();
        drop(manipulator);
        events::flush(this);
    }

    pub(super) fn end_hovers(&mut self) {
        let exits = self.hovering.drain(..).map(Event::HoverExited);
        self.events.extend(exits);
    }

    pub(super) fn refresh_highlight(&mut self) {
        self.glow.hide();
        if self.highlight
            && !self.hovering.is_empty()
            && let Some(target) = self.claimed.and_then(alive)
        {
            let material = self.highlight_material.clone();
            (self.glow).show(&target, &material.unwrap_or_else(default_material));
        }
    }
}
