//! Adds Tangible's tools to the editor. Godot starts it with the extension.

use godot::classes::{
    EditorInspectorPlugin, EditorInterface, EditorNode3DGizmoPlugin, EditorPlugin, IEditorPlugin,
};
use godot::prelude::*;

use super::bone_map::TangibleBoneMapInspector;
use super::gizmo::TangibleHandGizmos;
use super::grip_gizmo::TangibleGripGizmos;
use crate::mechanism::TangibleMechanismGizmos;
use crate::project_settings;
use crate::ragdoll::TangibleRagdollGizmos;

#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorPlugin)]
struct TangibleEditorPlugin {
    inspectors: Vec<Gd<EditorInspectorPlugin>>,
    gizmos: Vec<Gd<EditorNode3DGizmoPlugin>>,
    base: Base<EditorPlugin>,
}

fn inspector_plugins() -> Vec<Gd<EditorInspectorPlugin>> {
    vec![
        TangibleBoneMapInspector::new_gd().upcast(),
        crate::manipulation::constraint_picker(),
    ]
}

#[godot_api]
impl IEditorPlugin for TangibleEditorPlugin {
    fn enter_tree(&mut self) {
        super::first_import::wait_for_help();
        for inspector in inspector_plugins() {
            self.base_mut().add_inspector_plugin(&inspector);
            self.inspectors.push(inspector);
        }
        for gizmos in [
            TangibleHandGizmos::create(),
            TangibleMechanismGizmos::create(),
            TangibleGripGizmos::create(),
            TangibleRagdollGizmos::create(),
        ] {
            self.base_mut().add_node_3d_gizmo_plugin(&gizmos);
            self.gizmos.push(gizmos);
        }
        let apply = Callable::from_fn("apply_recommended_settings", |_| apply_settings());
        self.base_mut()
            .add_tool_menu_item(project_settings::MENU_ITEM, &apply);
    }

    fn exit_tree(&mut self) {
        for inspector in std::mem::take(&mut self.inspectors) {
            self.base_mut().remove_inspector_plugin(&inspector);
        }
        for gizmos in std::mem::take(&mut self.gizmos) {
            self.base_mut().remove_node_3d_gizmo_plugin(&gizmos);
        }
        self.base_mut()
            .remove_tool_menu_item(project_settings::MENU_ITEM);
    }

    fn get_plugin_name(&self) -> GString {
        "Tangible".into()
    }
}

fn apply_settings() {
    let editor = EditorInterface::singleton();
    if let (Some(mut history), Some(mut toaster)) =
        (editor.get_editor_undo_redo(), editor.get_editor_toaster())
    {
        toaster.push_toast(&project_settings::apply(&mut history));
    }
}
