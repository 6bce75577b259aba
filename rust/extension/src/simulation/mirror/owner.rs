//! The node that answers for a body.

use godot::classes::{
    AnimatableBody3D, CharacterBody3D, CollisionObject3D, CsgShape3D, RigidBody3D, StaticBody3D,
};
use godot::prelude::*;

/// What answers for a body. Using the RID of a freed body prints an error, so it must be known
/// to be alive first.
pub enum Owner {
    Object(Gd<CollisionObject3D>),
    Csg(Gd<CsgShape3D>),
    /// A `GridMap`, or a script that uses the server. The body is alive if a query just found it.
    Unknown,
}

/// The node, if it is of a class that the mirror treats apart. It may have been freed.
pub enum Class {
    Rigid(Gd<RigidBody3D>),
    Character(Gd<CharacterBody3D>),
    Animatable(Gd<AnimatableBody3D>),
    Static(Gd<StaticBody3D>),
    Other,
}

impl Owner {
    pub fn of(rid: Rid, node: Option<InstanceId>) -> Self {
        let Some(node) = node else {
            return Self::Unknown;
        };
        let object = Gd::<CollisionObject3D>::try_from_instance_id(node).ok();
        let csg = || Gd::try_from_instance_id(node).ok().map(Self::Csg);
        let owner = object
            .filter(|node| node.get_rid() == rid)
            .map(Self::Object)
            .or_else(csg);
        owner
            .filter(|owner| owner.has(rid))
            .unwrap_or(Self::Unknown)
    }

    pub fn class(&self) -> Class {
        let Self::Object(node) = self else {
            return Class::Other;
        };
        (node.clone().try_cast().map(Class::Rigid))
            .or_else(|node| node.try_cast().map(Class::Character))
            .or_else(|node| node.try_cast().map(Class::Animatable))
            .or_else(|node| node.try_cast().map(Class::Static))
            .unwrap_or(Class::Other)
    }

    pub fn has(&self, rid: Rid) -> bool {
        match self {
            // It keeps one body for life, which `of` has compared.
            Self::Object(node) => node.is_instance_valid() && node.is_inside_tree(),
            Self::Csg(node) => {
                let body = || {
                    node.clone()
                        .try_call("_get_root_collision_instance", &[])
                        .ok()
                };
                node.is_instance_valid()
                    && node.is_inside_tree()
                    && body() == Some(rid.to_variant())
            }
            Self::Unknown => false,
        }
    }
}
