//! Who may take what, and who has it, so that no object is driven twice.

use std::cell::RefCell;
use std::collections::HashMap;

use godot::prelude::*;
use tangible_hand::Side;
use tangible_interaction::grab::GrabState;

use super::catalog::Catalog;
use super::relations::Relations;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    Near,
    Far,
}

/// A manipulator's right to its target and to the bodies below it.
#[derive(Clone, Copy, Debug)]
pub struct Claim {
    pub manipulator: InstanceId,
    pub near: bool,
    pub far: bool,
}

/// The origin and side that make one of the player's hands.
pub type HandKey = (Option<InstanceId>, Side);

/// The part of a hand that grabs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grabber {
    /// A `PhysicsHandSkeleton`.
    Physical(InstanceId),
    /// Whatever nodes show this hand, as they work manipulators.
    Manipulating(HandKey),
}

#[derive(Clone, Copy)]
struct Grab {
    grabber: Grabber,
    /// Its target is a body, or a manipulator's target. It may have been freed.
    state: GrabState<InstanceId>,
    reach: Reach,
}

#[derive(Default)]
struct Registry {
    /// By target.
    claims: HashMap<InstanceId, Vec<Claim>>,
    /// Of the grabbers that are not idle.
    grabs: Vec<Grab>,
    /// The manipulators that are held, each with its target, oldest first.
    driving: Vec<(InstanceId, InstanceId)>,
    catalog: Catalog,
    relations: Relations,
}

thread_local! {
    static REGISTRY: RefCell<Registry> = RefCell::default();
}

/// `work` must not run user code, nor use the registry.
pub fn with_catalog<R>(work: impl FnOnce(&mut Catalog) -> R) -> R {
    REGISTRY.with_borrow_mut(|registry| work(&mut registry.catalog))
}

/// As [`with_catalog`].
pub(super) fn with_relations<R>(work: impl FnOnce(&mut Relations, &Catalog) -> R) -> R {
    REGISTRY.with_borrow_mut(|registry| work(&mut registry.relations, &registry.catalog))
}

/// Godot's objects must not be left here when the engine shuts down.
pub fn shut_down() {
    drop(REGISTRY.take());
}

/// Adds the claim, or replaces that manipulator's earlier one on `target`.
pub fn stake(target: InstanceId, claim: Claim) {
    withdraw_claim(target, claim.manipulator);
    REGISTRY.with_borrow_mut(|registry| registry.claims.entry(target).or_default().push(claim));
}

pub fn withdraw_claim(target: InstanceId, manipulator: InstanceId) {
    REGISTRY.with_borrow_mut(|Registry { claims, .. }| {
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
    REGISTRY.with_borrow(|Registry { claims, .. }| {
        if claims.is_empty() {
            return None;
        }
        let reaches = |claim: &&Claim| match reach {
            Reach::Near => claim.near,
            Reach::Far => claim.far,
        };
        std::iter::successors(Some(body.clone()), |node| node.get_parent()).find_map(|node| {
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

/// Its [`owner`] from near, and from afar.
pub fn owners(body: &Gd<Node>) -> [Option<InstanceId>; 2] {
    [Reach::Near, Reach::Far].map(|reach| owner(body, reach))
}

/// Returns false if another manipulator is moving `target`.
pub fn begin_driving(manipulator: InstanceId, target: InstanceId) -> bool {
    REGISTRY.with_borrow_mut(|Registry { driving, .. }| {
        let is_free = driving.iter().all(|&(_, other)| other != target);
        driving.extend(is_free.then_some((manipulator, target)));
        is_free
    })
}

pub fn end_driving(manipulator: InstanceId) {
    REGISTRY.with_borrow_mut(|registry| registry.driving.retain(|&(id, _)| id != manipulator));
}

/// The manipulators that are held, oldest first.
pub fn driving() -> Vec<InstanceId> {
    REGISTRY.with_borrow(|registry| registry.driving.iter().map(|(id, _)| *id).collect())
}

pub fn record(grabber: Grabber, state: GrabState<InstanceId>, reach: Reach) {
    REGISTRY.with_borrow_mut(|Registry { grabs, .. }| {
        grabs.retain(|grab| grab.grabber != grabber);
        grabs.extend(state.target().map(|_| Grab {
            grabber,
            state,
            reach,
        }));
    });
}

pub fn forget(grabber: Grabber) {
    record(grabber, GrabState::Idle, Reach::Near);
}

fn grab_of(grabber: Grabber) -> Option<Grab> {
    REGISTRY.with_borrow(|registry| {
        registry
            .grabs
            .iter()
            .find(|grab| grab.grabber == grabber)
            .copied()
    })
}

/// Whether a `PhysicsHandSkeleton` holds a body.
pub fn is_full(hand: InstanceId) -> bool {
    grab_of(Grabber::Physical(hand)).is_some_and(|grab| grab.state.held().is_some())
}

/// What a `PhysicsHandSkeleton` holds. It may have been freed.
pub fn held_by(hand: InstanceId) -> Option<InstanceId> {
    grab_of(Grabber::Physical(hand))?.state.held()
}

/// Whether a `PhysicsHandSkeleton` holds a body, or would take one if it closed.
pub fn has_target(hand: InstanceId) -> bool {
    grab_of(Grabber::Physical(hand)).is_some()
}

/// Whether a hand holds a manipulator's target from near, or is within reach of one.
pub fn is_at_manipulator(hand: HandKey) -> bool {
    grab_of(Grabber::Manipulating(hand)).is_some_and(|grab| grab.reach == Reach::Near)
}

/// The `Node3D` that a hand carries through a manipulator, or is about to. The hand must not
/// collide with it, nor with the bodies below it.
pub fn carried(hand: HandKey) -> Option<InstanceId> {
    let state = grab_of(Grabber::Manipulating(hand))?.state;
    state
        .target()
        .filter(|_| !matches!(state, GrabState::Hovering(_)))
}

/// The manipulator's target that a hand has hold of.
pub fn manipulated(hand: HandKey) -> Option<InstanceId> {
    grab_of(Grabber::Manipulating(hand))?.state.held()
}

/// Whether a physics hand holds the node, or a body below it.
pub fn is_held_physically(node: &Gd<Node3D>) -> bool {
    REGISTRY.with_borrow(|registry| {
        let physical = registry
            .grabs
            .iter()
            .filter(|grab| matches!(grab.grabber, Grabber::Physical(_)));
        let mut held =
            physical.filter_map(|grab| Gd::<Node3D>::try_from_instance_id(grab.state.held()?).ok());
        held.any(|body| body == *node || node.is_ancestor_of(&body))
    })
}
