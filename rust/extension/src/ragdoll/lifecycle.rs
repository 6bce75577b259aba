//! How a ragdoll's node joins the simulation, and asks it for results.

use godot::classes::Skeleton3D;
use godot::classes::notify::Node3DNotification;
use godot::prelude::*;
use godot::register::info::{PropertyInfo, PropertyUsageFlags};
use tangible_hand::Pose;
use tangible_solver::Ragdoll;

use super::member::{self, RagdollMember};
use super::model::Model;
use super::{GhostRagdoll, warnings};
use crate::convert::{self, ToEngine, ToGlam};
use crate::simulation;

impl GhostRagdoll {
    pub(super) fn ask<R>(&self, work: impl FnOnce(&mut RagdollMember) -> R) -> Option<R> {
        simulation::with_member(self.base().instance_id(), |member, _, _| work(member))
    }

    /// Worked out on the spot where the simulation has none, as in the editor.
    pub(super) fn layout(&self) -> Option<std::rc::Rc<tangible_solver::Layout>> {
        let skeleton = self.skeleton.get()?;
        let fit = |model: &mut Model| model.fit(&skeleton, self);
        self.ask(|member| fit(member.model_of(&skeleton)))
            .unwrap_or_else(|| fit(&mut Model::new(&skeleton)))
    }

    pub(super) fn bone_pose(
        &self,
        bone: i64,
        method: &str,
        read: fn(&Ragdoll, usize) -> Option<Pose>,
    ) -> Transform3D {
        let has_bone =
            |skeleton: &Gd<Skeleton3D>| (0..skeleton.get_bone_count().into()).contains(&bone);
        let Some(skeleton) = self.skeleton.get().filter(has_bone) else {
            godot_error!("GhostRagdoll.{method}: its skeleton has no bone {bone}.");
            return Transform3D::IDENTITY;
        };
        let own = || {
            let to_world = crate::skin::world_transform(&skeleton).godot();
            convert::pose(to_world * skeleton.get_bone_global_pose(bone as i32))
        };
        let solved = self.ask(|member| {
            member.refresh_ghost();
            read(&member.ragdoll, bone as usize)
        });
        solved
            .flatten()
            .or_else(own)
            .map_or(Transform3D::IDENTITY, ToEngine::godot)
    }

    pub(super) fn shove(&self, impulse: Vector3, point: Option<Vector3>) {
        if !impulse.is_finite() || point.is_some_and(|point| !point.is_finite()) {
            return godot_error!("GhostRagdoll: an impulse and its point must be finite.");
        }
        self.ask(|member| {
            member
                .ragdoll
                .shove(impulse.glam(), point.map(ToGlam::glam))
        });
    }
}

#[godot_api]
impl INode3D for GhostRagdoll {
    // A script's `_enter_tree` would replace the virtual method, but not this.
    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            Node3DNotification::ENTER_WORLD => {
                simulation::join(self.base().instance_id(), member::factory)
            }
            Node3DNotification::EXIT_WORLD => simulation::leave(self.base().instance_id()),
            _ => {}
        }
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        let is_character = |root: Gd<Node3D>| root.is_class("CharacterBody3D");
        if property.property_name == "root_mass"
            && !self.physics_root.get().is_some_and(is_character)
        {
            property.usage = PropertyUsageFlags::NO_EDITOR;
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        warnings::of(self).iter().map(GString::from).collect()
    }
}
