//! What a hand's node does as it enters and leaves the tree, and what the inspector shows of it.

use godot::classes::notify::Node3DNotification;
use godot::prelude::*;
use godot::register::info::{PropertyInfo, PropertyUsageFlags};

use super::{PhysicsHandSkeleton, member, warnings};
use crate::inspector::refresh_editor;
use crate::simulation;

impl PhysicsHandSkeleton {
    pub(super) fn appearance_changed(&mut self) {
        self.configure_display();
        refresh_editor(&mut self.base_mut(), true);
    }

    fn entered_tree(&mut self) {
        self.refresh_bones();
        self.configure_display();
        self.begin_editing();
    }

    fn exiting_tree(&mut self) {
        self.end_editing();
        self.clear_display();
        self.bone_table.invalidate();
    }

    fn exiting_world(&mut self) {
        // The next world's hand is a new one, which has no bones yet.
        self.bone_table.invalidate();
        // The guard lets a tracker's handlers call back.
        let node = self.base_mut();
        simulation::leave(node.instance_id());
    }
}

#[godot_api]
impl INode3D for PhysicsHandSkeleton {
    // A script's `_enter_tree` would replace the virtual method, but not this.
    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            Node3DNotification::ENTER_TREE => self.entered_tree(),
            Node3DNotification::EXIT_TREE => self.exiting_tree(),
            Node3DNotification::ENTER_WORLD => {
                simulation::join(self.base().instance_id(), member::new_hand);
            }
            Node3DNotification::EXIT_WORLD => self.exiting_world(),
            Node3DNotification::INTERNAL_PROCESS => self.update_editor(),
            _ => {}
        }
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        let root = || self.physics_root.get();
        let hidden = match property.property_name.to_string().as_str() {
            "tracker" | "controller_fallback" => self.ghost.get().is_some(),
            "root_mass" => !root().is_some_and(|root| root.is_class("CharacterBody3D")),
            "climb_strength" | "climb_mode" => root().is_none(),
            "bone_overrides" => self.skeleton.get().is_none(),
            "show_mesh" => self.skeleton.get().is_some(),
            "material" => self.skeleton.get().is_some() || !self.show_mesh,
            _ => false,
        };
        if hidden {
            property.usage = PropertyUsageFlags::NO_EDITOR;
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        warnings::of_hand(self)
    }
}
