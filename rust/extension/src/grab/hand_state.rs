//! What each hand and ray did in this tick, for the phases that come after it.
//!
//! Nodes meet here and never bind one another, so they need no wiring and no order in the tree.

use std::cell::RefCell;

use glam::Vec3;
use godot::prelude::*;
use tangible_hand::gesture::Intent;
use tangible_hand::{HandPose, Pose, Side};
use tangible_interaction::haptics::Pulse;

use super::registry::{self, Grabber, HandKey};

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
    /// As of when it was last tracked.
    pub intent: Intent,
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
    /// Seconds for which it keeps what it holds once it is lost.
    pub tracking_grace: f32,
    pub physics_root: Option<InstanceId>,
    /// The bodies by which Godot's queries see the hand.
    pub query_proxies: std::rc::Rc<[Rid]>,
    pub motor: Motor,
}

/// Vibrates a physics hand's controller, for the layers that do not know its class.
#[derive(Clone, Copy, Debug)]
pub struct Motor {
    hand: InstanceId,
    offer: fn(InstanceId, Pulse),
}

impl Motor {
    pub fn new(hand: InstanceId, offer: fn(InstanceId, Pulse)) -> Self {
        Self { hand, offer }
    }

    /// Gives a built-in pulse, which the hand's `haptics` scales. Call it with no borrow held, and
    /// not from within a stage's tick.
    pub fn pulse(self, pulse: Pulse) {
        (self.offer)(self.hand, pulse);
    }
}

#[derive(Clone, Debug)]
pub struct Ray {
    /// World space. The ray leaves the origin along -Z, and rolls with the hand.
    pub pose: Pose,
    /// The world point that the arm reaches out from.
    pub pivot: Vec3,
    /// The body that object mode hovers over or presses, and the world point where it was hit.
    pub object: Option<(InstanceId, Vec3)>,
    /// What it is on in any mode: a panel, an object or the ground.
    pub target: Option<InstanceId>,
    /// Whether `object` is pressed.
    pub pressed: bool,
    pub is_on_panel: bool,
}

thread_local! {
    static PRESENT: RefCell<Vec<HandState>> = RefCell::default();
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
    registry::forget(Grabber::Physical(node));
    PRESENT.with_borrow_mut(|present| present.retain(|entry| entry.node != node));
}

/// Lends all entries, oldest first. `read` must not run user code.
pub fn with_all<R>(read: impl FnOnce(&[HandState]) -> R) -> R {
    PRESENT.with_borrow(|present| read(present))
}

/// Whether a ray of this hand is on a panel.
pub fn points_at_panel(hand: HandKey) -> bool {
    with_all(|all| {
        let mut own = all
            .iter()
            .filter(|entry| (entry.origin, entry.side) == hand);
        own.any(|entry| matches!(&entry.role, Role::Ray(ray) if ray.is_on_panel))
    })
}

/// That of the physics hand that a raycaster belongs to.
pub fn motor_beside(raycaster: InstanceId) -> Option<Motor> {
    with_all(|all| {
        let ray = all.iter().find(|entry| entry.node == raycaster)?;
        let mut own =
            (all.iter()).filter(|entry| (entry.origin, entry.side) == (ray.origin, ray.side));
        own.find_map(|entry| match &entry.role {
            Role::Physical(hand) => Some(hand.motor),
            Role::Ray(_) => None,
        })
    })
}
