//! Thumbsticks for the simulator, as controller trackers that have an input and no pose.

use glam::Vec2;
use godot::classes::XrControllerTracker;
use godot::classes::xr_positional_tracker::TrackerHand;
use godot::prelude::*;
use tangible_hand::Side;

use crate::tracking::Lease;

/// Clones are handles to one stick.
#[derive(Clone)]
pub struct PublishedStick {
    lease: Lease,
    tracker: Gd<XrControllerTracker>,
}

impl PublishedStick {
    pub fn new(side: Side) -> Self {
        let mut tracker = XrControllerTracker::new_gd();
        tracker.set_tracker_name(&format!("{}_hand", side.name()));
        tracker.set_tracker_hand(match side {
            Side::Left => TrackerHand::LEFT,
            Side::Right => TrackerHand::RIGHT,
        });
        let lease = Lease::default();
        Self { lease, tracker }
    }

    /// The tracker's name is taken only while the stick is pushed, so that it displaces no other
    /// controller for longer. This runs user code.
    pub fn publish(&self, stick: Vec2) {
        let mut tracker = self.tracker.clone();
        let leased = tracker.clone().upcast();
        if stick != Vec2::ZERO {
            self.lease.hold(&leased);
        }
        if self.lease.holds(&leased) {
            tracker.set_input("primary", &Vector2::new(stick.x, stick.y).to_variant());
        }
        if stick == Vec2::ZERO {
            self.lease.release();
        }
    }
}
