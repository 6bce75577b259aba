//! The rig's Bake Animation button.

use godot::classes::{Animation, AnimationPlayer, EditorInterface};
use godot::prelude::*;

/// The button holds the rig borrowed, and baking sets its keyed properties.
pub fn press(rig: Gd<Node>, player: Option<Gd<AnimationPlayer>>) {
    let bake = move |_: &[&Variant]| {
        let player = player.as_ref().filter(|player| player.is_instance_valid());
        let message = match player.and_then(|player| add_baked(&rig, player)) {
            Some(name) => format!("Added \"{name}\". Play it with the constraints disabled."),
            None => "Nothing was baked. Open an animation in the Animation panel first.".into(),
        };
        if let Some(mut toaster) = EditorInterface::singleton().get_editor_toaster() {
            toaster.push_toast(&message);
        }
    };
    Callable::from_fn("tangible_bake", bake).call_deferred(&[]);
}

/// Puts a baked copy of the assigned animation beside it under a free name, as one undoable action.
fn add_baked(rig: &Gd<Node>, player: &Gd<AnimationPlayer>) -> Option<String> {
    let mut history = EditorInterface::singleton().get_editor_undo_redo()?;
    let assigned = player.get("assigned_animation").to_string();
    if assigned.is_empty() || !rig.is_instance_valid() {
        return None;
    }
    let baked = rig
        .clone()
        .call("bake", vslice![StringName::from(&assigned)]);
    let mut baked: Gd<Animation> = baked.try_to().ok()?;
    let (library, original) = assigned.split_once('/').unwrap_or(("", &assigned));
    let library = player.get_animation_library(library)?;
    let name = std::iter::once(format!("{original}_baked"))
        .chain((2..).map(|number| format!("{original}_baked_{number}")))
        .find(|name| !library.has_animation(name))?;
    baked.set_name(&name);

    history
        .create_action_ex("Bake Animation")
        .custom_context(player)
        .done();
    history.add_do_method(&library, "add_animation", vslice![name, baked]);
    history.add_undo_method(&library, "remove_animation", vslice![name]);
    history.commit_action();
    Some(name)
}
