//! Finds the nodes that follow one of the player's hands.

use godot::classes::XrNode3D;
use godot::prelude::*;
use tangible_hand::Side;

/// The nearest `XRNode3D` at or above a node, if its tracker is that of this hand or its controller.
pub fn follower_above(node: &Gd<Node>, side: Side) -> Option<Gd<XrNode3D>> {
    let mut ancestors = std::iter::successors(Some(node.clone()), |node| node.get_parent());
    let follower = ancestors.find_map(|node| node.try_cast::<XrNode3D>().ok())?;
    let tracker = follower.get_tracker().to_string();
    let side = side.name();
    (tracker == format!("{side}_hand") || is_hand_tracker(&tracker, side)).then_some(follower)
}

/// Whether it is the name of the runtime's tracker of a bare hand, or of the solved one.
fn is_hand_tracker(tracker: &str, side: &str) -> bool {
    matches!(
        tracker.strip_suffix(side),
        Some("/user/hand_tracker/" | "/tangible/hand/")
    )
}
