//! Who hovers over a manipulator's target, and how that is shown.

use std::cell::RefCell;

use godot::classes::Material;
use godot::prelude::*;

use super::events::Event;
use super::manipulator::GenericManipulator;
use crate::grab::highlight::new_highlight_material;
use crate::grab::registry;
use crate::tree::alive;

thread_local! {
    static DEFAULT_MATERIAL: RefCell<Option<Gd<Material>>> = RefCell::default();
}

pub fn forget_default_material() {
    DEFAULT_MATERIAL.take();
}

fn default_material() -> Gd<Material> {
    DEFAULT_MATERIAL
        .with_borrow_mut(|material| material.get_or_insert_with(new_highlight_material).clone())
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
        Self::flush(this);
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
            (self.glow).show(
                &target,
                &material.unwrap_or_else(default_material),
                registry::owners,
            );
        }
    }
}
