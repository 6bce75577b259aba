//! Finds nodes, any of which may have been freed.

use godot::prelude::*;

/// The node with this id, unless it was freed or is of another class.
pub fn alive<T: GodotClass>(id: InstanceId) -> Option<Gd<T>> {
    Gd::try_from_instance_id(id).ok()
}

pub fn is_in_tree<T: Inherits<Node>>(node: &Gd<T>) -> bool {
    node.is_instance_valid() && node.upcast_ref::<Node>().is_inside_tree()
}

pub fn is_running<T: Inherits<Node>>(node: &Gd<T>) -> bool {
    is_in_tree(node) && node.upcast_ref::<Node>().can_process()
}

/// The node, then its parent, and so on.
pub fn lineage(node: InstanceId) -> impl Iterator<Item = InstanceId> {
    let nodes = std::iter::successors(alive::<Node>(node), |node| node.get_parent());
    nodes.map(|node| node.instance_id_unchecked())
}

/// `root` and the nodes below it in tree order, without the branches that `enter` refuses.
pub fn subtree(root: &Gd<Node>, enter: impl Fn(&Gd<Node>) -> bool) -> Vec<Gd<Node>> {
    let (mut found, mut open) = (Vec::new(), vec![root.clone()]);
    while let Some(node) = open.pop() {
        let first_child = open.len();
        open.extend(node.get_children().iter_shared().filter(&enter));
        open[first_child..].reverse();
        found.push(node);
    }
    found
}

/// The nodes that take this one along when they move, nearest first.
pub fn moving_parents<T: Inherits<Node3D>>(
    node: &Gd<T>,
) -> impl Iterator<Item = Gd<Node3D>> + use<T> {
    let first = node.upcast_ref::<Node3D>().get_parent_node_3d();
    std::iter::successors(first, |node| node.get_parent_node_3d())
}
