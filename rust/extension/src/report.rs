//! Tells users about bad settings, once and by name.

use godot::prelude::*;

/// How messages name a node: its class and its path, or its name while outside the tree.
pub fn describe(node: &Gd<Node>) -> String {
    if node.is_inside_tree() {
        format!("{} \"{}\"", node.get_class(), node.get_path())
    } else {
        format!("{} \"{}\"", node.get_class(), node.get_name())
    }
}

/// The warning for a hand or ragdoll whose solver step had to be thrown away.
pub fn instability(node: &Gd<Node>) -> String {
    format!(
        "{} became unstable and was reset to its ghost. Look for extreme masses or forces on it, or on what it touched.",
        describe(node)
    )
}

/// Keeps a fault that lasts for many ticks from being reported on each.
#[derive(Default)]
pub struct WarnOnce {
    warned: bool,
}

impl WarnOnce {
    pub fn warn(&mut self, message: impl FnOnce() -> String) {
        if !std::mem::replace(&mut self.warned, true) {
            godot_warn!("{}", message());
        }
    }

    /// The fault is gone, so its return is news again.
    pub fn rearm(&mut self) {
        self.warned = false;
    }
}
