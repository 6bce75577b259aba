//! What a raycaster's node does as it enters and leaves the tree, and its warnings.

use godot::classes::Engine;
use godot::classes::notify::Node3DNotification;
use godot::prelude::*;

use super::HandRaycaster;
use crate::pointing::system;
use crate::tracking::find_origin;

#[godot_api]
impl INode3D for HandRaycaster {
    // Unlike `enter_tree`, notifications arrive even if a script overrides the callback.
    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            Node3DNotification::ENTER_TREE => system::enlist(self.base().instance_id()),
            Node3DNotification::EXIT_TREE => system::dismiss(self.base().instance_id()),
            _ => {}
        }
    }

    fn on_set(&mut self, _property: StringName, _value: Variant) -> bool {
        if Engine::singleton().is_editor_hint() {
            self.base_mut()
                .call_deferred("update_configuration_warnings", &[]);
        }
        false
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let teleport = self.teleport_settings();
        let faults = [
            (
                find_origin(&self.to_gd().upcast()).is_none(),
                "Move this node below an XROrigin3D, so that the ray follows the player.",
            ),
            (
                self.side == Self::HAND_NONE,
                "Side is None, so this node does nothing. Choose Left or Right.",
            ),
            (
                teleport.arc.min_angle > teleport.arc.max_angle,
                "Min Angle is above Max Angle, so each is used as the other. Exchange them.",
            ),
            (
                teleport.valid_mask == 0 && teleport.forbidden_mask | teleport.obstacle_mask != 0,
                "There is nowhere to teleport to. Add the ground's layer to Valid Terrain Mask.",
            ),
            (
                teleport.valid_mask & teleport.forbidden_mask != 0,
                "A layer of Valid Terrain Mask is also in Invalid Terrain Mask or Block Mask, \
                 which win. Remove it from one of them.",
            ),
        ];
        let present = faults.into_iter().filter(|(present, _)| *present);
        present.map(|(_, advice)| GString::from(advice)).collect()
    }
}
