//! Finds a hand's ghost, in a tracker or in a skeleton, and the play space that it moves with.

use glam::Vec3;
use godot::classes::{Engine, Skeleton3D, XrOrigin3D};
use godot::prelude::*;
use tangible_hand::input::retime::Retimer;
use tangible_hand::{HandPose, Pose, Side};

use crate::hand::{HandConfig, PhysicsHandSkeleton};
use crate::report::{WarnOnce, describe};
use crate::skin::GhostReader;
use crate::tracking::{HandInput, PlaySpace, PublishedTracker, find_origin, read_head};
use tangible_hand::gesture::Buttons;

/// Where the head is taken to be while none is tracked, in meters above the origin.
const STANDING_HEIGHT: f32 = 1.6;

pub struct GhostSource {
    /// That of the hand's own origin.
    pub play_space: PlaySpace,
    pub buttons: Option<Buttons>,
    /// The controller's pointing ray, along -Z in play space.
    pub aim: Option<Pose>,
    /// The fingers, thumb first, whose pose the runtime only guesses.
    pub guessed: [bool; 5],
    /// None until it has been looked for.
    origin: Option<Option<Gd<XrOrigin3D>>>,
    input: HandInput,
    retimer: Retimer,
    /// Godot's number of the frame in which the last tick ran.
    frame: u64,
    ghost: GhostReader,
    fault: WarnOnce,
}

pub fn in_play_space(hand: &HandPose, space: &PlaySpace) -> HandPose {
    HandPose {
        joints: hand.joints.map(|joint| space.in_play_space(&joint)),
        radii: hand.radii.map(|radius| radius / space.world_scale),
    }
}

impl GhostSource {
    pub fn new(output: &PublishedTracker) -> Self {
        let mut input = HandInput::default();
        input.refuse(output);
        Self {
            play_space: PlaySpace {
                pose: Pose::IDENTITY,
                world_scale: 1.0,
            },
            buttons: None,
            aim: None,
            guessed: [false; 5],
            origin: None,
            input,
            retimer: Retimer::default(),
            frame: 0,
            ghost: GhostReader::default(),
            fault: WarnOnce::default(),
        }
    }

    pub fn origin(&self) -> Option<InstanceId> {
        self.origin
            .as_ref()?
            .as_ref()
            .map(Gd::instance_id_unchecked)
    }

    /// None while the hand holds no controller.
    pub fn controller_name(&self, side: Side, tracker: &StringName) -> Option<StringName> {
        self.buttons?;
        self.input.controller_name(side, tracker)
    }

    pub fn forget_origin(&mut self) {
        self.origin = None;
    }

    pub fn locate_play_space(&mut self) {
        self.play_space = PlaySpace::of(self.origin.as_ref().and_then(Option::as_ref));
    }

    /// World space.
    pub fn head(&self) -> Vec3 {
        let head = read_head().unwrap_or(Pose::translation(0.0, STANDING_HEIGHT, 0.0));
        self.play_space.in_world(&head).translation
    }

    /// The ghost, and the play space that it is given in.
    pub fn read(
        &mut self,
        node: &Gd<PhysicsHandSkeleton>,
        config: &HandConfig,
        dt: f32,
    ) -> (Option<HandPose>, PlaySpace) {
        // A cast costs several calls into Godot, so most ticks make none.
        let as_node = || node.clone().upcast();
        self.origin.get_or_insert_with(|| find_origin(&as_node()));
        self.locate_play_space();
        (self.buttons, self.aim, self.guessed) = (None, None, [false; 5]);
        if let Some(ghost) = &config.ghost {
            return self.read_skeleton(&as_node(), ghost, config.side);
        }
        self.input.grace = config.settings.tracking_grace;
        let sample = self
            .input
            .read(config.side, &config.tracker, config.controller_fallback, dt);
        if self.input.found_own_output() {
            self.fault.warn(|| {
                format!("{} cannot follow its own output. Give tracker and published_tracker different names.", describe(&as_node()))
            });
        } else if sample.is_some() {
            self.fault.rearm();
        }
        self.buttons = sample.and_then(|sample| sample.controller);
        self.aim = sample.and_then(|sample| sample.aim);
        self.guessed = sample.map_or([false; 5], |sample| sample.guessed);
        let frame = Engine::singleton().get_process_frames();
        let frames = frame.saturating_sub(std::mem::replace(&mut self.frame, frame));
        let frame_time = frames as f32 * node.get_process_delta_time() as f32;
        let pose = self
            .retimer
            .retime(sample.map(|sample| sample.pose), frame_time, dt);
        (pose, self.play_space)
    }

    fn read_skeleton(
        &mut self,
        node: &Gd<Node>,
        ghost: &Gd<Skeleton3D>,
        side: Side,
    ) -> (Option<HandPose>, PlaySpace) {
        // A ghost outside the player's rig does not come along when the player moves.
        let space = PlaySpace::of(find_origin(&ghost.clone().upcast()).as_ref());
        match self.ghost.read(ghost, side) {
            Ok(hand) => {
                self.fault.rearm();
                (Some(in_play_space(&hand, &space)), space)
            }
            Err(cause) => {
                self.fault
                    .warn(|| format!("{} cannot follow its ghost. {cause}", describe(node)));
                (None, space)
            }
        }
    }
}
