//! Shows which bodies the hands would take.

use godot::classes::Material;
use godot::prelude::*;

use crate::manipulation::{Highlight, new_highlight_material};

#[derive(Default)]
pub(super) struct Highlights {
    /// Kept, so that its shader is compiled once.
    material: Option<Gd<Material>>,
    shown: Vec<(InstanceId, Highlight)>,
}

impl Highlights {
    pub fn show_only(&mut self, bodies: &[InstanceId]) {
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
                highlight.show(&body, material);
                self.shown.push((*id, highlight));
            }
        }
    }
}
