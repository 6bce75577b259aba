//! How a physics root is related to its `XROrigin3D` in the tree.

use godot::classes::RemoteTransform3D;
use godot::prelude::*;

use crate::tree::moving_parents;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mounting {
    /// Godot moves the origin with the root.
    Carries,
    /// The root is a top-level node below the origin, and its script moves the origin after it.
    Leads,
    /// The root is below the origin, and moves with it.
    Below,
    Apart,
}

impl Mounting {
    pub fn of(root: &Gd<Node3D>, origin: &Gd<Node3D>) -> Self {
        let moves_origin = |node: &Gd<Node3D>| {
            node == origin || moving_parents(origin).any(|other| other == *node)
        };
        let pushes_origin = |node: Gd<Node>| {
            let remote = node.try_cast::<RemoteTransform3D>().ok()?;
            let target = remote.get_node_or_null(&remote.get_remote_node())?;
            target.try_cast().ok().filter(moves_origin)
        };
        let remotes = || {
            root.find_children_ex("*")
                .type_("RemoteTransform3D")
                .owned(false)
                .done()
        };
        if moves_origin(root) {
            Self::Carries
        } else if moving_parents(root).any(|node| node == *origin) {
            Self::Below
        } else if remotes()
            .iter_shared()
            .any(|node| pushes_origin(node).is_some())
        {
            Self::Carries
        } else if origin.is_ancestor_of(root) {
            Self::Leads
        } else {
            Self::Apart
        }
    }

    /// What keeps hands from moving the player, and what to do about it.
    pub fn fault(self) -> Option<&'static str> {
        match self {
            Self::Carries | Self::Leads => None,
            Self::Below => Some(
                "The Physics Root moves with the XROrigin3D, so it cannot carry that, and hands \
                 cannot climb. Turn on its Top Level, or put the origin below it.",
            ),
            Self::Apart => Some(
                "The Physics Root does not carry the XROrigin3D, so hands cannot climb. Put the \
                 origin below it, or make it a top-level child of the origin.",
            ),
        }
    }
}
