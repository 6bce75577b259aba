//! Keeps what the editor shows of a hand up to date. Nothing here runs in a game.

use godot::classes::{EditorInterface, ProjectSettings};
use godot::prelude::*;

use super::PhysicsHandSkeleton;
use super::bone;
use crate::inspector::{is_in_editor, refresh_editor};

impl PhysicsHandSkeleton {
    pub(super) fn begin_editing(&mut self) {
        if is_in_editor() {
            self.base_mut().set_process_internal(true);
            ProjectSettings::singleton().connect("settings_changed", &self.recheck());
        }
    }

    pub(super) fn end_editing(&mut self) {
        if is_in_editor() {
            ProjectSettings::singleton().disconnect("settings_changed", &self.recheck());
        }
    }

    fn recheck(&self) -> Callable {
        self.base().callable("update_configuration_warnings")
    }

    /// One bone's change can alter the warnings and the gizmos of all the others.
    pub(super) fn update_editor(&mut self) {
        if is_in_editor() && self.bone_table.is_stale() {
            self.refresh_bones();
            refresh_editor(&mut self.base_mut(), false);
            for mut bone in bone::below(&self.to_gd().upcast()) {
                refresh_editor(&mut bone, false);
            }
        }
    }

    /// The side or the model changed, so the bones belong elsewhere.
    pub(super) fn rest_pose_changed(&mut self) {
        self.appearance_changed();
        if is_in_editor() && self.base().is_inside_tree() {
            self.bone_table.invalidate();
            let (hand, rest) = (self.to_gd(), self.rest_pose());
            let _reentrant = self.base_mut();
            for bone in bone::below(&hand.clone().upcast()) {
                let joint = bone.dyn_bind().joint();
                bone::rest_bone(bone.into_gd(), &hand, rest[joint]);
            }
        }
    }

    pub(super) fn press_auto_add(&mut self) {
        if is_in_editor() {
            // The button holds a borrow, and the new bones bind the hand as they enter the tree.
            self.run_deferred_gd(add_bones_undoably);
        }
    }
}

/// Adds the hand's missing bones to the edited scene, as one undoable action.
fn add_bones_undoably(mut hand: Gd<PhysicsHandSkeleton>) {
    let editor = EditorInterface::singleton();
    let (Some(mut history), Some(scene)) = (
        editor.get_editor_undo_redo(),
        editor.get_edited_scene_root(),
    ) else {
        return;
    };
    let bones = hand.bind_mut().make_missing_bones();
    if bones.is_empty() {
        if let Some(mut toaster) = editor.get_editor_toaster() {
            toaster.push_toast("This hand already has a bone at each of the preset's joints.");
        }
        return;
    }
    history
        .create_action_ex("Auto Add Bones")
        .custom_context(&hand)
        .done();
    for bone in &bones {
        history.add_do_method(&hand, "add_child", vslice![*bone, true]);
        history.add_do_method(bone, "set_owner", vslice![scene]);
        history.add_do_reference(bone);
        history.add_undo_method(&hand, "remove_child", vslice![*bone]);
    }
    history.commit_action();
}
