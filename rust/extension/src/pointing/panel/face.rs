//! The panels that are shown, as pointers see them.

use std::cell::RefCell;

use glam::Vec3;
use godot::prelude::*;
use tangible_interaction::pointing::{Hit, Mode, Surface};

use crate::pointing::target::{Listener, Target};

/// Layer 23.
pub const PANEL_LAYER: u32 = 1 << 22;

/// A panel that takes input in this tick. Pointers meet it by geometry, not through the physics
/// server, whose copy of a moving panel is a tick old.
#[derive(Clone, Copy)]
pub struct PanelFace {
    pub id: InstanceId,
    pub space: Rid,
    pub layer: u32,
    pub surface: Surface,
}

impl PanelFace {
    pub fn hit(&self, mode: Mode, position: Vec3) -> Hit<Target> {
        Hit {
            mode,
            target: Target {
                id: self.id,
                listener: Listener::Panel,
            },
            position,
            normal: self.surface.normal(),
            shape: 0,
        }
    }
}

thread_local! {
    /// The panels that are visible in the tree.
    static SHOWN: RefCell<Vec<InstanceId>> = RefCell::default();
}

pub fn set_shown(panel: InstanceId, shown: bool) {
    SHOWN.with_borrow_mut(|panels| {
        panels.retain(|&other| other != panel);
        panels.extend(shown.then_some(panel));
    });
}

/// `read` must not show or hide a panel.
pub fn with_shown(read: impl FnOnce(&[InstanceId])) {
    SHOWN.with_borrow(|panels| read(panels));
}
