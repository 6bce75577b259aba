//! Reads hands from `XRServer` trackers, and publishes hands to it.

mod controller;
mod focus;
mod followers;
mod head;
mod input;
mod lease;
mod published;
mod space;

use godot::classes::XrServer;
use godot::prelude::*;
use tangible_hand::Side;

pub use followers::follower_above;
pub use head::{PublishedHead, read_head};
pub use input::{HandInput, HandSample};
pub use lease::Lease;
pub use published::PublishedTracker;
pub use space::{PlaySpace, find_origin};

/// The name under which XR interfaces offer that hand.
pub fn standard_tracker_name(side: Side) -> &'static str {
    match side {
        Side::Left => "/user/hand_tracker/left",
        Side::Right => "/user/hand_tracker/right",
    }
}

/// The side that a script means by `HAND_LEFT` (0) or `HAND_RIGHT` (1). Reports any other number.
pub fn side_argument(hand: i64, method: &str) -> Option<Side> {
    let side = usize::try_from(hand).ok().and_then(|at| Side::BOTH.get(at));
    if side.is_none() {
        godot_error!("{method}: hand must be 0 (left) or 1 (right), not {hand}.");
    }
    side.copied()
}

pub fn openxr_is_running() -> bool {
    let server = XrServer::singleton();
    (0..server.get_interface_count())
        .filter_map(|index| server.get_interface(index))
        .any(|interface| interface.is_initialized() && interface.get_name() == "OpenXR")
}
