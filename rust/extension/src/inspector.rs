//! Keeps what the editor shows of a node up to date.

use godot::classes::object::ConnectFlags;
use godot::classes::{EditorInterface, Engine};
use godot::prelude::*;

/// Brings the inspector up to date after a property of `node` changed.
pub fn refresh_editor(node: &mut Node3D, switches_properties: bool) {
    if Engine::singleton().is_editor_hint() {
        node.update_configuration_warnings();
        node.update_gizmos();
        // Rebuilding the inspector would end the drag of a slider, so numbers never do.
        if switches_properties {
            node.notify_property_list_changed();
        }
    }
}

/// For a node whose warnings depend on other nodes, so that any edit may change them.
pub fn recheck_after_edits(node: &Gd<Node>) {
    if node.is_part_of_edited_scene()
        && let Some(mut history) = EditorInterface::singleton().get_editor_undo_redo()
    {
        let recheck = node.callable("update_configuration_warnings");
        for signal in ["history_changed", "version_changed"] {
            if !history.is_connected(signal, &recheck) {
                history.connect_flags(signal, &recheck, ConnectFlags::DEFERRED);
            }
        }
    }
}

/// The root of a scene gets its parents where the scene is used.
pub fn is_scene_root(node: &Gd<Node>) -> bool {
    node.is_inside_tree() && node.get_tree().get_edited_scene_root().as_ref() == Some(node)
}

pub fn is_in_editor() -> bool {
    Engine::singleton().is_editor_hint()
}
