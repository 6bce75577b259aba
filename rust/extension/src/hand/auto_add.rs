//! Makes the preset's bones as nodes of the user's scene.

use godot::prelude::*;
use tangible_hand::Joint;
use tangible_solver::BoneSettings;

use super::{PhysicsHandSkeleton, bone};
use crate::convert::ToEngine;

impl PhysicsHandSkeleton {
    /// The preset's bones at whose joints the user has none.
    fn missing_bones(&self) -> Vec<(Joint, BoneSettings)> {
        let taken: Vec<Joint> = bone::below(&self.to_gd().upcast())
            .iter()
            .filter(|bone| !self.bone_table.is_supplied(bone))
            .map(|bone| bone.dyn_bind().joint())
            .collect();
        self.preset()
            .bones()
            .filter(|(joint, _)| !taken.contains(joint))
            .collect()
    }

    /// Nodes for the missing bones, posed at rest, for the caller to make children of this node.
    /// Bones that the hand supplied at run time are handed over, so they keep their edits.
    pub fn make_missing_bones(&mut self) -> Vec<Gd<Node3D>> {
        let (rest, preset) = (self.rest_pose(), self.preset());
        self.missing_bones()
            .into_iter()
            .map(|(joint, settings)| {
                self.bone_table
                    .take_supplied(joint, preset)
                    .unwrap_or_else(|| {
                        let mut node = bone::create(joint, &settings);
                        node.set_transform(rest[joint].godot());
                        node
                    })
            })
            .collect()
    }

    /// The node that must own new bones for them to be saved with this one.
    pub fn owner_of_bones(this: &Gd<Self>) -> Gd<Node> {
        this.get_owner().unwrap_or_else(|| this.clone().upcast())
    }

    pub(super) fn add_missing_bones(mut this: Gd<Self>) -> i64 {
        let bones = this.bind_mut().make_missing_bones();
        let mut added = 0;
        for mut bone in bones {
            // Adding the one before may have run code that freed either.
            if !this.is_instance_valid() || !bone.is_instance_valid() {
                continue;
            }
            if let Some(mut holder) = bone.get_parent() {
                holder.remove_child(&bone);
            }
            this.add_child_ex(&bone).force_readable_name(true).done();
            if this.is_instance_valid() && bone.is_instance_valid() {
                bone.set_owner(&Self::owner_of_bones(&this));
            }
            added += 1;
        }
        added
    }
}
