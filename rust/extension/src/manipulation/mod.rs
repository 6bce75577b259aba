//! `GenericManipulator` and its constraints.

mod body;
mod constraint;
mod events;
mod flags;
mod hands;
mod highlight;
mod manipulator;
mod node_list;
mod picker;
mod resize;
mod sensor;
mod session;
mod system;
mod target;
mod warnings;

use godot::prelude::*;

pub use highlight::{Highlight, new_highlight_material};
pub use picker::constraint_picker;
pub use warnings::recheck_after_edits;

/// The node with this id, unless it was freed or is of another class.
fn alive<T: GodotClass>(id: InstanceId) -> Option<Gd<T>> {
    Gd::try_from_instance_id(id).ok()
}

/// `root` and the nodes below it in tree order, without the branches that `enter` refuses.
fn subtree(root: &Gd<Node>, enter: impl Fn(&Gd<Node>) -> bool) -> Vec<Gd<Node>> {
    let (mut found, mut open) = (Vec::new(), vec![root.clone()]);
    while let Some(node) = open.pop() {
        let first_child = open.len();
        open.extend(node.get_children().iter_shared().filter(&enter));
        open[first_child..].reverse();
        found.push(node);
    }
    found
}
