//! What a manipulator sees of any constraint node.

use godot::prelude::*;
use tangible_interaction::manipulation::Constraint;

use crate::report::WarnOnce;

/// What a constraint node has to say for itself. `constraint_node!` implements it.
pub trait ConstraintNode {
    /// None unless it is enabled for these hand and interaction flags.
    fn applicable(&self, hands: i64, interactions: i64) -> Option<Constraint>;

    /// What it measures from in place of the head.
    fn reference_node(&self) -> Option<Gd<Node3D>>;

    fn fault(&mut self) -> &mut WarnOnce;
}

pub type AnyConstraint = DynGd<Node, dyn ConstraintNode>;
