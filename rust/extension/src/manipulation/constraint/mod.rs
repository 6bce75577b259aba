//! The constraint nodes, and which of them a manipulator uses.

mod bindings;
mod built_in;
mod error_watch;
mod node;
pub mod script;

use godot::prelude::*;
use tangible_interaction::manipulation::Constraint;

use super::manipulator::GenericManipulator;

pub use bindings::Bindings;
use node::{AnyConstraint, ConstraintNode};

/// The part of a constraint class that differs from the others.
trait Kind {
    fn constraint(&self) -> Constraint;

    fn own_reference(&self) -> Option<Gd<Node3D>> {
        None
    }

    /// A configuration warning.
    fn advice(&self) -> Option<&'static str> {
        None
    }
}

/// Declares a constraint class with the properties that all have, since one Rust class cannot
/// extend another.
macro_rules! constraint_node {
    ($(#[$($doc:tt)*])* struct $name:ident { $($fields:tt)* } $($api:tt)*) => {
        $(#[$($doc)*])*
        #[derive(GodotClass)]
        #[class(tool, init, base = Node)]
        pub struct $name {
            /// While off, the constraint does nothing. Switched on during a manipulation, it
            /// starts from where the object is.
            #[export]
            #[init(val = true)]
            enabled: bool,
            $($fields)*
            /// With how many hands it applies.
            #[export_group(name = "Applies To")]
            #[export]
            #[var(hint = FLAGS, hint_string = flags::HAND_MODE_NAMES)]
            #[init(val = flags::ONE_HANDED | flags::TWO_HANDED)]
            hand_modes: i64,
            /// To which grabs it applies. With one hand near and one far, either flag is enough.
            #[export]
            #[var(hint = FLAGS, hint_string = flags::INTERACTION_MODE_NAMES)]
            #[init(val = flags::INTERACT_NEAR | flags::INTERACT_FAR)]
            interaction_modes: i64,
            fault: WarnOnce,
            base: Base<Node>,
        }

        #[godot_api]
        impl $name {
            /// In [member hand_modes]: while one hand holds the object.
            #[constant]
            const ONE_HANDED: i64 = flags::ONE_HANDED;
            /// In [member hand_modes]: while two hands hold the object.
            #[constant]
            const TWO_HANDED: i64 = flags::TWO_HANDED;
            /// In [member interaction_modes]: while a hand holds the object by touch.
            #[constant]
            const INTERACT_NEAR: i64 = flags::INTERACT_NEAR;
            /// In [member interaction_modes]: while a ray holds the object.
            #[constant]
            const INTERACT_FAR: i64 = flags::INTERACT_FAR;

            $($api)*
        }

        #[godot_api]
        impl INode for $name {
            fn enter_tree(&mut self) {
                crate::inspector::recheck_after_edits(&self.base());
            }

            fn get_configuration_warnings(&self) -> PackedStringArray {
                let advice = [super::placement_advice(&self.base()), self.advice()];
                advice.into_iter().flatten().map(GString::from).collect()
            }
        }

        #[godot_dyn]
        impl ConstraintNode for $name {
            fn applicable(&self, hands: i64, interactions: i64) -> Option<Constraint> {
                let applies = self.hand_modes & hands != 0
                    && self.interaction_modes & interactions != 0;
                (self.enabled && applies).then(|| self.constraint())
            }

            fn reference_node(&self) -> Option<Gd<Node3D>> {
                self.own_reference()
            }

            fn fault(&mut self) -> &mut WarnOnce {
                &mut self.fault
            }
        }
    };
}
use crate::tree::subtree;
use constraint_node;

pub fn is_constraint(node: &Gd<Node>) -> bool {
    as_constraint(node.clone()).is_some()
}

fn as_constraint(node: Gd<Node>) -> Option<AnyConstraint> {
    node.try_dynify().ok()
}

/// In tree order.
pub fn used_by(manipulator: &GenericManipulator) -> Vec<AnyConstraint> {
    let this: Gd<Node> = manipulator.base().clone();
    let mut nodes = Vec::new();
    if manipulator.auto_detect_constraints {
        let siblings = this.get_parent().map(|parent| parent.get_children());
        for sibling in siblings.unwrap_or_default().iter_shared() {
            if sibling == this {
                nodes.extend(subtree(&this, |node| !node.is_class("GenericManipulator")));
            } else {
                nodes.push(sibling);
            }
        }
    } else {
        nodes = manipulator.selected_constraints.nodes();
        nodes.retain(|node| node.is_inside_tree());
        nodes.sort_by(|a, b| a.is_greater_than(b).cmp(&b.is_greater_than(a)));
        nodes.dedup();
    }
    nodes.into_iter().filter_map(as_constraint).collect()
}

fn placement_advice(constraint: &Gd<Node>) -> Option<&'static str> {
    let uses_it = |node: Gd<Node>| {
        let manipulator = node.try_cast::<GenericManipulator>();
        let used = manipulator.map(|manipulator| used_by(&manipulator.bind()));
        used.is_ok_and(|used| used.iter().any(|node| **node == *constraint))
    };
    // Near by first, which spares most constraints a search of the whole scene.
    let is_used = [constraint.get_parent()?, constraint.get_owner()?]
        .iter()
        .any(|root| subtree(root, |_| true).into_iter().any(uses_it));
    (!is_used).then_some(
        "No GenericManipulator uses this constraint. Put it below or beside one; if that one's \
         Auto Detect Constraints is off, also add it to Selected Constraints.",
    )
}
