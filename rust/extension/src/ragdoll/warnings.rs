//! What the scene dock says about a ragdoll that is set up wrongly, and what to do.

use godot::classes::{CharacterBody3D, RigidBody3D};
use godot::prelude::*;

use super::GhostRagdoll;
use super::model::Model;
use super::posing::match_bones;

pub const NO_SKELETON: &str =
    "There is nothing to simulate. Assign a Skeleton that is in the scene.";
pub const NO_BODIES: &str = "No body can be made of the Skeleton. It needs bones whose rest poses \
    lie apart, and a scale that is not zero.";
pub const NO_MATCH: &str = "The Ghost has none of the Skeleton's main bones. They are matched by \
    name: rename them, or clear Ghost.";

pub fn can_be_root(node: &Gd<impl Inherits<Node>>) -> bool {
    let node: Gd<Node> = node.clone().upcast();
    (node.try_cast::<RigidBody3D>())
        .map_or_else(|node| node.try_cast::<CharacterBody3D>().is_ok(), |_| true)
}

pub fn of(ragdoll: &GhostRagdoll) -> Vec<String> {
    let Some(skeleton) = ragdoll.skeleton.get() else {
        return vec![NO_SKELETON.to_owned()];
    };
    let mut model = Model::new(&skeleton);
    let layout = model.fit(&skeleton, ragdoll);
    let mut warnings = model.faults;
    match (layout, ragdoll.ghost.get()) {
        (None, _) => warnings.push(NO_BODIES.to_owned()),
        (Some(layout), Some(ghost)) => {
            let matches = match_bones(&model.figure, &ghost);
            if layout.simulated_bones().all(|bone| matches[bone].is_none()) {
                warnings.push(NO_MATCH.to_owned());
            }
        }
        (Some(_), None) => {}
    }
    if ragdoll
        .physics_root
        .get()
        .is_some_and(|root| !can_be_root(&root))
    {
        warnings.push(
            "Physics Root must be a RigidBody3D or a CharacterBody3D. Assign the character's body, \
             or clear it."
                .to_owned(),
        );
    }
    warnings
}
