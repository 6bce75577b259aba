//! What a manipulator's node does as it enters the tree, and what the inspector shows of it.

use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use godot::register::info::{PropertyInfo, PropertyUsageFlags};

use super::manipulator::GenericManipulator;
use super::{flags, system, warnings};
use crate::inspector::recheck_after_edits;

#[godot_api]
impl INode for GenericManipulator {
    // Not `enter_tree`, which a script on this node would replace.
    fn on_notification(&mut self, what: NodeNotification) {
        if what == NodeNotification::ENTER_TREE {
            recheck_after_edits(&self.base());
            system::enroll(self);
        }
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        let two_hands = self.hand_modes & flags::TWO_HANDED != 0;
        let applies = match property.property_name.to_string().as_str() {
            "one_hand_rotation_mode" => self.hand_modes & flags::ONE_HANDED != 0,
            "two_hand_transform_modes" => two_hands,
            "min_scale" | "max_scale" | "relative_to_initial_scale" => {
                two_hands && self.two_hand_transform_modes & Self::TRANSFORM_SCALE != 0
            }
            "release_behavior" => self
                .target_node()
                .is_none_or(|target| target.is_class("RigidBody3D")),
            "selected_constraints" => !self.auto_detect_constraints,
            "highlight_material" => self.highlight,
            _ => true,
        };
        if !applies {
            property.usage = PropertyUsageFlags::NO_EDITOR;
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        warnings::of_manipulator(self)
    }
}
