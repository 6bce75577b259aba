//! What the replayer and the simulator share: standing in for a headset's trackers.

use godot::obj::Bounds;
use godot::obj::bounds::DeclUser;
use godot::prelude::*;
use tangible_hand::{HandPose, Pose, Side};

use crate::tracking::{PublishedHead, PublishedTracker, standard_tracker_name};

/// Sources run before other nodes' `_physics_process`, as a headset's trackers change before it.
pub const PRIORITY: i32 = -100;

/// What a source has to say about one tracker.
pub enum Offer<T> {
    /// The name is left to others.
    Nothing,
    /// In raw play space. None is a tracker that has lost tracking.
    Tracker(Option<T>),
}

#[derive(Default)]
pub struct Trackers {
    hands: [PublishedTracker; 2],
    head: PublishedHead,
    /// False from `exit_tree` on, where `is_inside_tree` is still true.
    pub in_tree: bool,
}

pub trait TrackerSource: GodotClass + Bounds<Declarer = DeclUser> {
    fn trackers(&self) -> &Trackers;

    fn hand(&self, side: Side) -> Offer<HandPose>;

    fn head(&self) -> Offer<Pose>;

    /// Empty means the standard name.
    fn tracker_name(&self, _side: Side) -> StringName {
        StringName::default()
    }
}

/// Brings the trackers up to date. Each step runs user code, which may stop or free the source,
/// so each asks it anew. The source may be gone when this returns.
pub fn refresh<S: TrackerSource>(this: &Gd<S>) {
    for side in Side::BOTH {
        if this.is_instance_valid() {
            refresh_hand(this, side);
        }
    }
    if !this.is_instance_valid() {
        return;
    }
    let source = this.bind();
    let (head, offer) = (source.trackers().head.clone(), source.head());
    let live = is_live(&*source);
    drop(source);
    match offer {
        Offer::Tracker(pose) if live => head.publish(pose),
        _ => head.withdraw(),
    }
}

pub fn refresh_hand<S: TrackerSource>(this: &Gd<S>, side: Side) {
    let source = this.bind();
    let (hand, offer) = (
        source.trackers().hands[side as usize].clone(),
        source.hand(side),
    );
    let (live, name) = (is_live(&*source), source.tracker_name(side));
    drop(source);
    match offer {
        Offer::Tracker(pose) if live && name.is_empty() => {
            hand.publish(&standard_tracker_name(side).into(), side, pose.as_ref());
        }
        Offer::Tracker(pose) if live => hand.publish(&name, side, pose.as_ref()),
        _ => hand.withdraw(),
    }
}

fn is_live(source: &impl TrackerSource) -> bool {
    source.trackers().in_tree && !super::in_editor()
}
