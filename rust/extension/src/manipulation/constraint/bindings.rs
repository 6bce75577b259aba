//! The constraints that apply to a manipulation now, each with the state that it started from.

use std::collections::VecDeque;
use std::rc::Rc;

use godot::prelude::*;
use tangible_hand::Pose;
use tangible_interaction::manipulation::{Constraint, Manipulation, Rule, Start};

use super::error_watch::ErrorWatch;
use super::node::AnyConstraint;
use crate::convert::ToEngine;
use crate::manipulation::events::Event;
use crate::manipulation::flags;
use crate::manipulation::target::pose_of;
use crate::report::describe;

/// A constraint starts afresh when any of this changes, or it would snap the object back.
#[derive(Clone, Copy, PartialEq)]
struct BindingKey {
    node: InstanceId,
    constraint: Constraint,
    reference: Option<InstanceId>,
}

#[derive(Clone, Default)]
pub struct Bindings {
    pub rules: Vec<Rule>,
    /// One for each rule.
    sources: Vec<BindingKey>,
    /// Kept alive from the first script constraint on.
    watch: Option<Rc<ErrorWatch>>,
}

impl Bindings {
    /// The node behind the rule at `index`.
    pub fn node(&self, index: usize) -> Option<InstanceId> {
        self.sources.get(index).map(|source| source.node)
    }

    pub fn refresh(
        &mut self,
        nodes: &[AnyConstraint],
        manipulation: &Manipulation,
        head: Option<&Gd<Node3D>>,
        events: &mut VecDeque<Event>,
    ) {
        let hands = match manipulation.grabs().len() {
            1 => flags::ONE_HANDED,
            _ => flags::TWO_HANDED,
        };
        let interactions =
            (manipulation.grabs()).fold(0, |all, (_, far)| all | flags::interaction(far));
        let old_rules = std::mem::take(&mut self.rules);
        let old_sources = std::mem::take(&mut self.sources);

        for node in nodes {
            let constraint = node.dyn_bind().applicable(hands, interactions);
            let Some((source, reference)) = constraint.and_then(|c| source(node, c, head)) else {
                continue;
            };
            let kept = old_sources.iter().position(|old| *old == source);
            let fresh = Start {
                object: manipulation.goal(),
                reference,
            };
            if kept.is_none() && matches!(source.constraint, Constraint::Custom(_)) {
                self.watch.get_or_insert_with(ErrorWatch::shared);
                let start = fresh.object.to_affine().godot();
                events.push_back(Event::ConstraintBegan(source.node, start));
            }
            self.sources.push(source);
            self.rules.push(Rule {
                constraint: source.constraint,
                start: kept.map_or(fresh, |index| old_rules[index].start),
                reference,
            });
        }
    }
}

/// With the pose of the reference. None, and a warning, if one is needed and there is none.
fn source(
    node: &AnyConstraint,
    constraint: Constraint,
    head: Option<&Gd<Node3D>>,
) -> Option<(BindingKey, Pose)> {
    let mut source = BindingKey {
        node: node.instance_id(),
        constraint,
        reference: None,
    };
    if !constraint.needs_reference() {
        return Some((source, Pose::IDENTITY));
    }
    let reference = node.dyn_bind().reference_node().or_else(|| head.cloned());
    source.reference = reference.as_ref().map(Gd::instance_id);
    let pose = reference.as_ref().and_then(pose_of);
    if pose.is_none() {
        let name = describe(node);
        node.clone().dyn_bind_mut().fault().warn(|| {
            format!(
                "{name} is skipped: it has no head. Add a camera, or set the manipulator's head."
            )
        });
    }
    Some((source, pose?))
}
