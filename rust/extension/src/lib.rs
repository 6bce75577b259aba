//! The Godot nodes of Tangible. They only translate; the engine-free crates decide.

use godot::prelude::*;

mod convert;
mod editor;
mod grab;
mod grabbable;
mod hand;
mod inspector;
mod manipulation;
mod mechanism;
mod node_ref;
mod pointing;
mod project_settings;
mod queries;
mod ragdoll;
mod replay;
mod report;
mod schedule;
mod simulation;
mod skin;
mod sway;
mod tracking;
mod tree;
mod validate;
mod wire;

struct Tangible;

#[gdextension]
unsafe impl ExtensionLibrary for Tangible {
    fn on_stage_init(stage: InitStage) {
        match stage {
            InitStage::Scene => simulation::watch_from_the_start(),
            InitStage::Editor => editor::correct_help(),
            _ => {}
        }
    }

    fn on_stage_deinit(stage: InitStage) {
        // A callable that outlives the library would call into unloaded code.
        if stage == InitStage::Scene {
            schedule::shut_down();
            simulation::shut_down();
            grab::registry::shut_down();
            mechanism::shut_down();
            pointing::shut_down();
            sway::shut_down();
        }
    }
}
