//! An `Array[Node]` property that, like Godot's own, takes untyped arrays and outlives its nodes.

use godot::builtin::AnyArray;
use godot::meta::shape::GodotShape;
use godot::prelude::*;

type Nodes = Array<Option<Gd<Node>>>;

/// Scripts share the array, so that `append` works on the property.
#[derive(Default)]
pub struct NodeList(Nodes);

impl NodeList {
    /// Without empty and freed entries.
    pub fn nodes(&self) -> Vec<Gd<Node>> {
        let entries = Self::var_get(self);
        entries.iter_shared().filter_map(node_in).collect()
    }
}

fn node_in(entry: Variant) -> Option<Gd<Node>> {
    crate::tree::alive(entry.object_id_unchecked()?)
}

impl GodotConvert for NodeList {
    type Via = AnyArray;

    fn godot_shape() -> GodotShape {
        Nodes::godot_shape()
    }
}

impl Var for NodeList {
    type PubType = AnyArray;

    fn var_get(field: &Self) -> AnyArray {
        field.0.clone().upcast_any_array()
    }

    fn var_set(field: &mut Self, value: AnyArray) {
        field.0 = value.iter_shared().map(node_in).collect();
    }

    fn var_pub_get(field: &Self) -> AnyArray {
        Self::var_get(field)
    }

    fn var_pub_set(field: &mut Self, value: AnyArray) {
        Self::var_set(field, value);
    }
}

impl Export for NodeList {}
