//! What each hand and ray did in this tick, for the phases that come after it.
//!
//! Nodes meet here and never bind one another, so they need no wiring and no order in the tree.

use std::cell::RefCell;

use glam::Vec3;
use godot::prelude::*;
use tangible_hand::gesture::Buttons;
use tangible_hand::{HandPose, Pose, Side};

/// A `PhysicsHandSkeleton`'s or a `HandRaycaster`'s view of one of the player's hands.
#[derive(Clone, Debug)]
pub struct HandState {
    pub node: InstanceId,
    pub side: Side,
    /// The `XROrigin3D` above the node. Nodes with the same origin and side are one hand.
    pub origin: Option<InstanceId>,
    pub space: Rid,
    /// World units for each meter of play space.
    pub world_scale: f32,
    /// Play space in the world, without its scale.
    pub play_space: Pose,
    /// The tracked hand in world space. None while tracking is lost.
    pub tracked: Option<HandPose>,
    /// Present while a controller stands in for the hand.
    pub controller: Option<Buttons>,
    pub role: Role,
}

#[derive(Clone, Debug)]
#[expect(
    clippy::large_enum_variant,
    reason = "rewritten in place on each tick; a box would allocate"
)]
pub enum Role {
    Physical(PhysicalHand),
    Ray(Ray),
}

#[derive(Clone, Debug)]
pub struct PhysicalHand {
    /// In world space. None until the hand is first tracked, and while it is hidden.
    pub solved: Option<HandPose>,
    /// Whether it touches any body.
    pub touching: bool,
    pub held: Option<InstanceId>,
    pub physics_root: Option<InstanceId>,
    /// The bodies by which Godot's queries see the hand.
    pub query_proxies: std::rc::Rc<[Rid]>,
}

#[derive(Clone, Debug)]
pub struct Ray {
    /// World space. The ray leaves the origin along -Z, and rolls with the hand.
    pub pose: Pose,
    /// The world point that the arm reaches out from.
    pub pivot: Vec3,
    /// The body that object mode hovers over or presses, and the world point where it was hit.
    pub object: Option<(InstanceId, Vec3)>,
    /// Whether `object` is pressed.
    pub pressed: bool,
}

/// The origin and side that make one of the player's hands.
pub type HandKey = (Option<InstanceId>, Side);

thread_local! {
    static PRESENT: RefCell<Vec<HandState>> = RefCell::default();
    static ENGAGED: RefCell<Vec<HandKey>> = RefCell::default();
    static CARRIED: RefCell<Vec<(HandKey, InstanceId)>> = RefCell::default();
}

/// Adds the node's entry, or replaces it.
pub fn publish(state: HandState) {
    PRESENT.with_borrow_mut(|present| {
        match present.iter_mut().find(|entry| entry.node == state.node) {
            Some(entry) => *entry = state,
            None => present.push(state),
        }
    });
}

pub fn withdraw(node: InstanceId) {
    PRESENT.with_borrow_mut(|present| present.retain(|entry| entry.node != node));
}

/// Lends all entries, oldest first. `read` must not run user code.
pub fn with_all<R>(read: impl FnOnce(&[HandState]) -> R) -> R {
    PRESENT.with_borrow(|present| read(present))
}

/// Records whether a hand holds a manipulator's target from near, or is within reach of one.
pub fn set_engaged(hand: HandKey, engaged: bool) {
    ENGAGED.with_borrow_mut(|hands| {
        hands.retain(|other| *other != hand);
        if engaged {
            hands.push(hand);
        }
    });
}

pub fn is_engaged(hand: HandKey) -> bool {
    ENGAGED.with_borrow(|hands| hands.contains(&hand))
}

/// Records the manipulator's target that a hand or its ray holds or is about to, or that there is
/// none.
pub fn set_carried(hand: HandKey, target: Option<InstanceId>) {
    CARRIED.with_borrow_mut(|carried| {
        carried.retain(|(other, _)| *other != hand);
        carried.extend(target.map(|target| (hand, target)));
    });
}

/// The `Node3D` that the hand carries through a manipulator. It may have been freed since.
/// The hand must not collide with it, nor with the bodies below it.
pub fn carried(hand: HandKey) -> Option<InstanceId> {
    CARRIED.with_borrow(|carried| {
        let entry = carried.iter().find(|(other, _)| *other == hand);
        entry.map(|(_, target)| *target)
    })
}
