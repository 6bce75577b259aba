//! Turns one pose a tick into one pose a rendered frame.

use std::cell::RefCell;
use std::rc::Rc;

use godot::classes::Engine;
use godot::prelude::*;
use tangible_hand::{HandPose, Joint, Pose};

use super::pace::Step;
use crate::convert;

/// Clones share their poses: the tick writes to one, and the node that draws reads another.
#[derive(Clone, Default)]
pub struct Motion {
    owner: Option<InstanceId>,
    ticks: Rc<RefCell<Option<Ticks>>>,
}

struct Ticks {
    previous: HandPose,
    current: HandPose,
    /// Where the owner is, unless something has moved it since the tick.
    owner: Pose,
    number: u64,
    /// Whether to interpolate although Godot does not.
    smoothed: bool,
    is_lockstep: bool,
}

impl Motion {
    pub fn new(owner: InstanceId) -> Self {
        Self {
            owner: Some(owner),
            ticks: Rc::default(),
        }
    }

    /// Records this tick's `pose`. The owner sits at the wrist of `solved`.
    pub fn push(&self, pose: &HandPose, solved: &HandPose, step: &Step) {
        let mut ticks = self.ticks.borrow_mut();
        let last = ticks.as_ref().filter(|_| !step.jumped);
        let previous = last.map_or(*pose, |last| match step.smoothing {
            Some(carried) => last.current.transformed(&carried, 1.0),
            None => last.current,
        });
        *ticks = Some(Ticks {
            previous,
            current: *pose,
            owner: solved[Joint::Wrist],
            number: step.number,
            smoothed: step.smoothing.is_some(),
            is_lockstep: step.is_lockstep,
        });
    }

    pub fn stop(&self) {
        self.ticks.take();
    }

    /// The hand to draw now, in world space.
    pub fn sample(&self) -> Option<HandPose> {
        let ticks = self.ticks.borrow();
        let ticks = ticks.as_ref()?;
        let owner = Gd::<Node3D>::try_from_instance_id(self.owner?).ok();
        let mut owner = owner.filter(|owner| owner.is_inside_tree())?;
        let engine = Engine::singleton();
        let mut hand = ticks.current;
        if (ticks.smoothed || owner.is_physics_interpolated_and_enabled())
            && !ticks.is_lockstep
            && !engine.is_in_physics_frame()
            && ticks.number == engine.get_physics_frames()
        {
            let fraction = engine.get_physics_interpolation_fraction() as f32;
            hand = ticks.previous.lerp(&hand, fraction.clamp(0.0, 1.0));
            if !ticks.smoothed {
                return Some(hand);
            }
        }
        // A script may move the origin between ticks. The hand goes along, as the camera does.
        let moved = convert::pose(match ticks.is_lockstep {
            true => owner.get_global_transform_interpolated(),
            false => owner.get_global_transform(),
        })?;
        let to_wrist = ticks.owner.inverse();
        Some(hand.transformed(&to_wrist, 1.0).transformed(&moved, 1.0))
    }
}
