//! A node-valued property that reads as null once its node is freed.

use std::marker::PhantomData;

use godot::meta::shape::GodotShape;
use godot::prelude::*;

pub struct NodeRef<T> {
    id: Option<InstanceId>,
    class: PhantomData<T>,
}

impl<T: Inherits<Node>> NodeRef<T> {
    pub fn get(&self) -> Option<Gd<T>> {
        Gd::try_from_instance_id(self.id?).ok()
    }

    pub fn set(&mut self, node: Option<Gd<T>>) {
        self.id = node
            .filter(Gd::is_instance_valid)
            .map(|node| node.instance_id());
    }
}

impl<T> Default for NodeRef<T> {
    fn default() -> Self {
        Self {
            id: None,
            class: PhantomData,
        }
    }
}

impl<T: Inherits<Node>> GodotConvert for NodeRef<T> {
    type Via = Option<Gd<T>>;

    fn godot_shape() -> GodotShape {
        Option::<Gd<T>>::godot_shape()
    }
}

impl<T: Inherits<Node>> Var for NodeRef<T> {
    type PubType = Option<Gd<T>>;

    fn var_get(field: &Self) -> Self::Via {
        field.get()
    }

    fn var_set(field: &mut Self, value: Self::Via) {
        field.set(value);
    }

    fn var_pub_get(field: &Self) -> Self::PubType {
        field.get()
    }

    fn var_pub_set(field: &mut Self, value: Self::PubType) {
        field.set(value);
    }
}

impl<T: Inherits<Node>> Export for NodeRef<T> {}
