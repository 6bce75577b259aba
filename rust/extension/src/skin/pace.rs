//! Decides whether a hand must be interpolated although Godot does not do it.
//!
//! Interpolation costs a tick of delay, so it is used only while frames outpace ticks. The hand would
//! then stand still on some of them.

use godot::classes::Engine;
use godot::prelude::*;
use tangible_hand::Pose;

use crate::convert;

/// The frames a tick above which smoothing starts, and below which it ends. At equal rates, a stray
/// frame without a tick stays below the first.
const START: f32 = 1.09;
const END: f32 = 1.03;
/// The weight of one tick in the running mean.
const WEIGHT: f32 = 1.0 / 16.0;

/// How one tick leads on from the one before.
pub struct Step {
    pub number: u64,
    /// The hand did not travel to its pose.
    pub jumped: bool,
    /// While smoothing: how the hand's parent has moved since the last tick, in world space. The
    /// camera makes that move at once, so the hand must too.
    pub smoothing: Option<Pose>,
    /// Godot interpolates only the motion of the hand's parent.
    pub is_lockstep: bool,
}

#[derive(Default)]
pub struct Pace {
    owner: Option<InstanceId>,
    /// The numbers of the last tick and of its frame.
    last: Option<(u64, u64)>,
    /// The running mean of the frames a tick, less one.
    surplus: f32,
    is_outpaced: bool,
    parent: Option<Pose>,
}

impl Pace {
    pub fn set_owner(&mut self, owner: &Gd<Node3D>) {
        self.owner = Some(owner.instance_id());
    }

    pub fn owner(&self) -> Option<InstanceId> {
        self.owner
    }

    pub fn advance(&mut self, jumped: bool) -> Step {
        let engine = Engine::singleton();
        let (number, frame) = (engine.get_physics_frames(), engine.get_process_frames());
        if let Some((last_number, last_frame)) = self.last.replace((number, frame))
            && let ticks @ 1..=2 = number.wrapping_sub(last_number)
        {
            let frames = (frame - last_frame) as f32 / ticks as f32;
            self.surplus += WEIGHT * (frames - 1.0 - self.surplus);
            self.is_outpaced = 1.0 + self.surplus > if self.is_outpaced { END } else { START };
        }
        let now = self.is_outpaced.then(|| self.plain_parent()).flatten();
        let before = std::mem::replace(&mut self.parent, now);
        Step {
            number,
            jumped,
            smoothing: now.zip(before).map(|(now, before)| now * before.inverse()),
            is_lockstep: false,
        }
    }

    /// Where the owner's parent is. None if Godot interpolates the owner.
    fn plain_parent(&self) -> Option<Pose> {
        let owner = Gd::<Node3D>::try_from_instance_id(self.owner?).ok()?;
        if !owner.is_inside_tree() || owner.is_physics_interpolated_and_enabled() {
            return None;
        }
        match owner.get_parent_node_3d() {
            Some(parent) => convert::pose(parent.get_global_transform()),
            None => Some(Pose::IDENTITY),
        }
    }
}
