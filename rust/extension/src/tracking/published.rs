//! Offers a hand to the rest of the game as an `XRHandTracker`.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use godot::classes::xr_hand_tracker::{HandJoint, HandJointFlags};
use godot::classes::xr_pose::TrackingConfidence;
use godot::classes::xr_positional_tracker::TrackerHand;
use godot::classes::{XrHandTracker, XrServer, XrTracker};
use godot::prelude::*;
use tangible_hand::{HandPose, JOINT_COUNT, Joint, Side};

use super::lease::{Lease, WeakLease};
use crate::convert::ToEngine;

const DESCRIPTION: &str = "A hand from Tangible";

/// Whether a tracker is one of ours: a solved hand, a replayed one or a simulated one.
pub(super) fn is_published(tracker: &Gd<XrTracker>) -> bool {
    tracker.get_tracker_desc() == DESCRIPTION
}

/// A handle to one published hand, which is withdrawn when the last clone is dropped.
///
/// Publishing and withdrawing run user code. Clone the handle out of its node, end the node's
/// borrow, and then call them.
#[derive(Clone, Default)]
pub struct PublishedTracker {
    lease: Lease,
    output: Rc<RefCell<Option<Output>>>,
}

struct Output {
    tracker: Gd<XrHandTracker>,
    handles: Rc<Handles>,
    /// As asked for, so possibly empty.
    requested: StringName,
    name: StringName,
    side: Side,
    /// What the tracker already holds, which saves most calls on most ticks.
    tracked: bool,
    radii: [f32; JOINT_COUNT],
}

/// For the calls that run user code, which may drop the [`Output`]. Cloning each of these on each
/// tick would cost calls into Godot.
struct Handles {
    leased: Gd<XrTracker>,
    /// Taken while its pose is set.
    posed: Cell<Option<Gd<XrHandTracker>>>,
    pose_name: StringName,
}

impl PublishedTracker {
    /// Shows `pose`, in raw play space, under `name`; None shows a hand that is not tracked.
    /// A given name displaces any tracker that has it. An empty one means
    /// `/tangible/hand/left` or `/right`, and only while that is free.
    pub fn publish(&self, name: &StringName, side: Side, pose: Option<&HandPose>) {
        let outdated = |output: &Output| output.requested != *name || output.side != side;
        if self.output.borrow().as_ref().is_some_and(outdated) {
            self.withdraw();
        }
        let pose = pose.filter(|pose| pose.is_finite());

        let mut slot = self.output.borrow_mut();
        let output = slot.get_or_insert_with(|| Output::new(name, side));
        let handles = output.handles.clone();
        let Handles {
            leased,
            posed,
            pose_name,
        } = &*handles;
        if !self.lease.holds(leased)
            && name.is_empty()
            && XrServer::singleton().get_tracker(&output.name).is_some()
        {
            return;
        }
        let was_tracked = output.tracked;
        let mut tracker = posed.take().unwrap_or_else(|| output.tracker.clone());
        output.write(pose);
        drop(slot);

        self.lease.hold(leased);
        match pose {
            // A handler has withdrawn it.
            _ if !self.lease.holds(leased) => {}
            // As in OpenXR, the default pose is the palm, which `XRHandModifier3D` poses bones from.
            Some(pose) => tracker.set_pose(
                pose_name,
                pose[Joint::Palm].godot(),
                Vector3::ZERO,
                Vector3::ZERO,
                TrackingConfidence::HIGH,
            ),
            None if was_tracked => tracker.invalidate_pose(pose_name),
            None => {}
        }
        posed.set(Some(tracker));
    }

    /// Gives the name back. A later `publish` takes it again.
    pub fn withdraw(&self) {
        drop(self.output.take());
        self.lease.release();
    }

    pub(super) fn watch(&self) -> WeakLease {
        self.lease.downgrade()
    }
}

impl Output {
    fn new(requested: &StringName, side: Side) -> Self {
        let name = if requested.is_empty() {
            StringName::from(&format!("/tangible/hand/{}", side.name()))
        } else {
            requested.clone()
        };
        let mut tracker = XrHandTracker::new_gd();
        tracker.set_tracker_name(&name);
        tracker.set_tracker_desc(DESCRIPTION);
        tracker.set_tracker_hand(match side {
            Side::Left => TrackerHand::LEFT,
            Side::Right => TrackerHand::RIGHT,
        });
        Self {
            handles: Rc::new(Handles {
                leased: tracker.clone().upcast(),
                posed: Cell::new(None),
                pose_name: "default".into(),
            }),
            tracker,
            requested: requested.clone(),
            name,
            side,
            tracked: false,
            radii: [0.0; JOINT_COUNT],
        }
    }

    /// None of these setters emits a signal.
    fn write(&mut self, pose: Option<&HandPose>) {
        if self.tracked != pose.is_some() {
            self.set_tracked(pose.is_some());
        }
        let Some(pose) = pose else { return };
        let tracker = &mut *self.tracker;
        for joint in Joint::ALL {
            let id = engine_joint(joint);
            tracker.set_hand_joint_transform(id, pose[joint].godot());
            if self.radii[joint.index()] != pose.radius(joint) {
                tracker.set_hand_joint_radius(id, pose.radius(joint));
            }
        }
        self.radii = pose.radii;
    }

    fn set_tracked(&mut self, tracked: bool) {
        self.tracked = tracked;
        self.tracker.set_has_tracking_data(tracked);
        let flags = if tracked {
            HandJointFlags::ORIENTATION_VALID
                | HandJointFlags::ORIENTATION_TRACKED
                | HandJointFlags::POSITION_VALID
                | HandJointFlags::POSITION_TRACKED
        } else {
            HandJointFlags::from_ord(0)
        };
        for joint in Joint::ALL {
            self.tracker
                .set_hand_joint_flags(engine_joint(joint), flags);
        }
    }
}

impl Drop for Output {
    /// A script may have kept the tracker, and must not take its last pose for a live one.
    fn drop(&mut self) {
        self.tracker.set_has_tracking_data(false);
    }
}

pub(super) fn engine_joint(joint: Joint) -> HandJoint {
    HandJoint::from_ord(joint.index() as i32)
}
