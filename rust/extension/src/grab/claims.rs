//! Which objects belong to a manipulator, so that no object is driven twice.

use std::cell::RefCell;
use std::collections::HashMap;

use godot::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    Near,
    Far,
}

/// A manipulator's hold on its target and on the bodies below it.
#[derive(Clone, Copy, Debug)]
pub struct Claim {
    pub manipulator: InstanceId,
    pub near: bool,
    pub far: bool,
}

thread_local! {
    /// By target.
    static CLAIMS: RefCell<HashMap<InstanceId, Vec<Claim>>> = RefCell::default();
}

/// Adds the claim, or replaces that manipulator's earlier one on `target`.
pub fn stake(target: InstanceId, claim: Claim) {
    withdraw(target, claim.manipulator);
    CLAIMS.with_borrow_mut(|claims| claims.entry(target).or_default().push(claim));
}

pub fn withdraw(target: InstanceId, manipulator: InstanceId) {
    CLAIMS.with_borrow_mut(|claims| {
        if let Some(on_target) = claims.get_mut(&target) {
            on_target.retain(|claim| claim.manipulator != manipulator);
            if on_target.is_empty() {
                claims.remove(&target);
            }
        }
    });
}

/// The manipulator that takes `body` at this reach: that of its nearest claimed ancestor, itself
/// included.
pub fn owner(body: &Gd<Node>, reach: Reach) -> Option<InstanceId> {
    CLAIMS.with_borrow(|claims| {
        if claims.is_empty() {
            return None;
        }
        std::iter::successors(Some(body.clone()), |node| node.get_parent()).find_map(|node| {
            let reaches = |claim: &&Claim| {
                if reach == Reach::Near {
                    claim.near
                } else {
                    claim.far
                }
            };
            Some(
                claims
                    .get(&node.instance_id())?
                    .iter()
                    .find(reaches)?
                    .manipulator,
            )
        })
    })
}
