//! `HandPanel3D`: controls on a rectangle in the world.

mod face;
mod keyboard;
mod mouse;
mod node;
mod parts;
mod redraw;
mod scrolling;

use godot::prelude::*;

pub use face::{PANEL_LAYER, PanelFace};
pub use mouse::PanelMouse;
pub use node::HandPanel3D;

pub fn collect_faces(faces: &mut Vec<PanelFace>) {
    faces.clear();
    face::with_shown(|panels| {
        let face = |&id| {
            Gd::<HandPanel3D>::try_from_instance_id(id)
                .ok()?
                .bind()
                .face()
        };
        faces.extend(panels.iter().filter_map(face));
    });
}
