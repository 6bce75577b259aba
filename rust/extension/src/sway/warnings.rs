//! The configuration warnings of both nodes.

use godot::classes::{Bone2D, CanvasItem};
use godot::prelude::*;

use super::guard::TOO_STIFF;
use super::member::{ConstraintConfig, Rig, RigConfig};
use super::playback;
use super::stage;

pub fn of_constraint(
    node: &Gd<Node>,
    bone: Option<Gd<Node2D>>,
    config: &ConstraintConfig,
    rig: Option<RigConfig>,
) -> PackedStringArray {
    let mut warnings = PackedStringArray::new();
    let channels = config.settings.channels;
    match bone {
        None => {
            warnings.push("There is no bone to move. Put this node below a Node2D, or set Bone.")
        }
        Some(bone) => {
            let own_length = bone
                .clone()
                .try_cast::<Bone2D>()
                .map(|bone| bone.get_length());
            if channels.need_length()
                && config.bone_length == 0.0
                && own_length.unwrap_or(0.0) <= 0.0
            {
                warnings.push(
                    "Rotation, Shear X and Scale X do nothing on a bone of zero length. Set Bone \
                     Length, or give the Bone2D a length.",
                );
            }
            if let Some(warning) = apart_from_bone(node, &bone, config.enabled) {
                warnings.push(warning);
            }
        }
    }
    if !channels.any() {
        warnings.push(
            "Nothing is active. Raise Translate X, Translate Y, Rotation, Shear X or Scale X above 0.",
        );
    }
    if config
        .resolve(rig.map(|rig| rig.globals))
        .step_is_too_long()
    {
        warnings.push(TOO_STIFF);
    }
    if rig.is_none() && config.global.contains(&true) {
        warnings.push(
            "A Global flag is set, but no PhysicsRig2D governs this constraint, so it uses its own \
             value. Add a PhysicsRig2D to the character.",
        );
    }
    warnings
}

/// Godot's counterpart of a constraint that is missing from its bone's skin.
fn apart_from_bone(node: &Gd<Node>, bone: &Gd<Node2D>, enabled: bool) -> Option<&'static str> {
    if !node.is_inside_tree() || !bone.is_inside_tree() || !bone.is_visible_in_tree() {
        return None;
    }
    if !enabled || (!node.can_process() && bone.can_process()) {
        return Some(
            "This constraint is switched off while its bone is shown, so the bone does not sway. \
             Check Enabled and the process mode, or hide the bone too.",
        );
    }
    let holder = std::iter::successors(node.get_parent(), |node| node.get_parent())
        .find_map(|node| node.try_cast::<CanvasItem>().ok())?;
    (!holder.is_visible_in_tree()).then_some(
        "This constraint is hidden apart from its bone, and still moves it. Put it below the bone, \
         so that they are shown and removed together, or clear Enabled.",
    )
}

pub fn of_rig(rig: &Rig) -> PackedStringArray {
    let mut warnings = PackedStringArray::new();
    let standing = stage::with(|stage| (stage.is_shadowed(rig), stage.group_of(rig.id).is_some()));
    match standing {
        Some((true, _)) => warnings.push(
            "Another PhysicsRig2D has the same root and governs its constraints. Remove one, or \
             change Root.",
        ),
        Some((_, false)) => warnings.push(
            "There is no PhysicsConstraint2D below the root. Add one below a bone, or change Root.",
        ),
        _ => {}
    }
    let config = rig.config.get();
    let needs_timeline = !config.simulate || config.deterministic || config.warm_up > 0;
    if needs_timeline && playback::player_of(rig).is_none() {
        warnings.push(
            "Deterministic, Warm Up and the preview without Simulate need a timeline. Set \
             Animation Player.",
        );
    }
    warnings
}
