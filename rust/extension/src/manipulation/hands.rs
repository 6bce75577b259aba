//! Turns the player's hands and rays into hovers and grabs.

use glam::Vec3;
use godot::prelude::*;
use tangible_hand::gesture::{ClosingDetector, GraspDetector, PinchDetector};
use tangible_hand::{HandPose, Joint, Pose};
use tangible_interaction::manipulation::Pointer;

use super::alive;
use super::approach::{Advance, Approach};
use super::manipulator::GenericManipulator;
use super::reach::{GrabPoints, Sensor};
use super::system::running;
use crate::grab::claims::{self, Reach};
use crate::grab::hand_state::{self, HandKey, HandState, Ray, Role};
use tangible_hand::gesture::Buttons;

/// Seconds after closing in which a hand still takes what it meets. A fist takes nothing.
const CATCH_TIME: f32 = 0.15;
/// A trigger or grip closes the hand above the first value, and opens it below the second.
const BUTTON_LEVELS: (f32, f32) = (0.6, 0.4);
/// Ticks until the hands look again for what may have come to them. All look in the same tick,
/// since Godot answers a second query much faster than the first.
const SURVEY_TICKS: u8 = 6;

/// All that the nodes of one hand know in this tick.
#[derive(Default)]
struct View {
    space: Option<Rid>,
    world_scale: f32,
    play_space: Pose,
    /// The tracked wrist, and where that hand takes hold.
    tracked: Option<(Pose, GrabPoints)>,
    solved: Option<GrabPoints>,
    controller: Option<Buttons>,
    /// Whether its physics hand holds a body.
    full: bool,
    touching: bool,
    ray: Option<Ray>,
}

impl View {
    /// Also lends the whole tracked hand, which is too large to copy on every tick.
    fn of(key: HandKey, present: &[HandState]) -> (Self, Option<&HandPose>) {
        let (mut view, mut tracked) = (Self::default(), None);
        for entry in present.iter().filter(|e| (e.origin, e.side) == key) {
            if tracked.is_none() {
                view.space = Some(entry.space);
                view.world_scale = entry.world_scale;
                view.play_space = entry.play_space;
                tracked = entry.tracked.as_ref();
                view.controller = entry.controller;
            }
            match &entry.role {
                Role::Physical(hand) => {
                    view.solved = view.solved.or(hand.solved.as_ref().map(GrabPoints::of));
                    view.full |= hand.held.is_some();
                    view.touching |= hand.touching;
                }
                Role::Ray(ray) if view.ray.as_ref().is_none_or(|r| r.object.is_none()) => {
                    view.ray = Some(ray.clone());
                }
                Role::Ray(_) => {}
            }
        }
        view.tracked = tracked.map(|hand| (hand[Joint::Wrist], GrabPoints::of(hand)));
        (view, tracked)
    }

    /// None once the hand can no longer hold in that way.
    fn pointer(&self, style: Style) -> Option<Pointer> {
        let wrist = self.tracked.map(|(wrist, _)| wrist);
        match style {
            Style::Near { in_wrist } => {
                let grab_point = Pose::from_translation(in_wrist * self.world_scale);
                Some((wrist? * grab_point).into())
            }
            Style::Far { by_wrist } => {
                let ray = self.ray.as_ref().filter(|ray| ray.pressed)?;
                Some(Pointer {
                    pose: ray.pose,
                    wrist: if by_wrist { wrist? } else { ray.pose }.rotation,
                    pivot: Some(ray.pivot),
                })
            }
        }
    }
}

#[derive(Clone, Copy)]
enum Style {
    /// The grab point, in meters, rides on the wrist: fingertips jitter, and part before release.
    Near { in_wrist: Vec3 },
    /// A ray that is aimed by nodes has no wrist.
    Far { by_wrist: bool },
}

#[derive(Default)]
struct Fingers {
    pinch: PinchDetector,
    grasp: GraspDetector,
    motion: ClosingDetector,
    closed: bool,
    closing: bool,
}

impl Fingers {
    fn update(&mut self, view: &View, tracked: Option<&HandPose>, delta: f32) {
        self.closing = tracked.is_some_and(|hand| self.motion.update(hand, delta));
        match (tracked, view.controller) {
            (None, _) => *self = Self::default(),
            (_, Some(buttons)) => {
                let (close, open) = BUTTON_LEVELS;
                let level = if self.closed { open } else { close };
                self.closed = buttons.trigger.max(buttons.grip) > level;
            }
            (Some(hand), None) => {
                let pinching = self.pinch.update(hand, view.world_scale, delta);
                self.closed = self.grasp.update(hand, delta) || pinching;
            }
        }
    }

    fn grab_point(&self, points: GrabPoints, controller: Option<Buttons>) -> Vec3 {
        let pinches = controller.map_or(self.pinch.is_pinching(), |b| b.trigger > b.grip);
        if pinches { points.pinch } else { points.grasp }
    }
}

struct Hand {
    key: HandKey,
    pointer: i64,
    fingers: Fingers,
    /// What is left of [`CATCH_TIME`].
    catch_time: f32,
    was_pressed: bool,
    sensor: Sensor,
    /// The manipulator under the hand or its ray.
    hovered: Option<InstanceId>,
    /// How the hand holds that manipulator.
    hold: Option<Style>,
    approach: Approach,
}

impl Hand {
    fn observe(&mut self, present: &[HandState], delta: f32) -> View {
        let (view, tracked) = View::of(self.key, present);
        let was_closed = self.fingers.closed;
        self.fingers.update(&view, tracked, delta);
        if !self.fingers.closed {
            self.catch_time = CATCH_TIME;
        } else if !was_closed {
            self.sensor.look_again();
        }
        view
    }

    /// Runs user code.
    fn update(&mut self, view: &View, delta: f32) {
        let pressed = view.ray.as_ref().is_some_and(|ray| ray.pressed);
        let presses = !std::mem::replace(&mut self.was_pressed, pressed) && pressed;

        let was_idle = self.hovered.is_none();
        if was_idle || !self.carry(view) {
            self.seek(view, presses, delta);
        }
        if was_idle && self.hovered.is_none() {
            return;
        }
        let holder = self
            .hold
            .and(self.hovered)
            .and_then(alive::<GenericManipulator>);
        let held = holder.and_then(|holder| holder.bind().claimed);
        hand_state::set_carried(self.key, held.or(self.approach.wanted));
    }

    fn anticipate(&mut self, view: &View, near: Option<InstanceId>, delta: f32) {
        let manipulator = near.filter(|_| view.solved.is_some());
        let manipulator = manipulator.and_then(alive::<GenericManipulator>);
        let advance = Advance {
            target: manipulator.and_then(|manipulator| manipulator.bind().claimed),
            closing: self.fingers.closing,
            touching: view.touching,
            world_scale: view.world_scale,
        };
        self.approach.update(&advance, delta);
    }

    /// Moves or ends the hand's grab, and returns whether it lasts.
    fn carry(&mut self, view: &View) -> bool {
        let holder = self.hovered.and_then(alive::<GenericManipulator>);
        let (Some(style), Some(mut holder)) = (self.hold.take(), holder) else {
            return false;
        };
        let opened = matches!(style, Style::Near { .. }) && !self.fingers.closed;
        match view.pointer(style).filter(|_| !opened) {
            Some(pointer) if holder.bind().holds(self.pointer) => {
                let mut holder = holder.bind_mut();
                holder.follow_player(self.key.0, view.play_space);
                holder.move_pointer(self.pointer, pointer);
                self.hold = Some(style);
            }
            _ => GenericManipulator::end_grab(holder, self.pointer),
        }
        self.hold.is_some()
    }

    fn seek(&mut self, view: &View, presses: bool, delta: f32) {
        // A hand that closed elsewhere is busy, perhaps with a ray that must not stand down.
        let free = view.tracked.filter(|_| !view.full && self.catch_time > 0.0);
        let near = free.zip(view.space).and_then(|((_, points), space)| {
            (self.sensor).find(space, view.world_scale, points, view.solved)
        });
        let near = near.filter(|&id| running(id).is_some());
        let aimed_at = view.ray.as_ref().and_then(|ray| ray.object);
        let far = aimed_at.and_then(|(body, _)| claims::owner(&alive(body)?, Reach::Far));

        let over = near.or(far.filter(|&id| running(id).is_some()));
        // A hand that is over nothing, and was not before, has nothing to tell.
        if over.or(self.hovered).is_some() {
            hand_state::set_engaged(self.key, near.is_some());
            self.anticipate(view, near, delta);
            self.hover(over);
        }

        if let (Some((wrist, points)), Some(_)) = (free, near) {
            // A refused hand keeps trying, and so takes over when the other lets go.
            if self.fingers.closed {
                let point = self.fingers.grab_point(points, view.controller);
                let in_wrist = wrist.inverse_transform_point(point) / view.world_scale;
                self.grab(view, Style::Near { in_wrist }, None);
            }
            return;
        }
        if self.fingers.closed {
            self.catch_time -= delta;
        }
        if presses && let Some((_, hit)) = aimed_at {
            let by_wrist = view.tracked.is_some();
            self.grab(view, Style::Far { by_wrist }, Some(hit));
        }
    }

    fn hover(&mut self, over: Option<InstanceId>) {
        let left = std::mem::replace(&mut self.hovered, over).filter(|&id| Some(id) != over);
        for (id, hovers) in [(left, false), (over, true)] {
            if let Some(mut manipulator) = id.and_then(alive) {
                GenericManipulator::set_hovering(&mut manipulator, self.pointer, hovers);
            }
        }
    }

    fn grab(&mut self, view: &View, style: Style, hit: Option<Vec3>) {
        if let Some(mut manipulator) = self.hovered.and_then(running)
            && let Some(pointer) = view.pointer(style)
            && GenericManipulator::grab(&mut manipulator, self.pointer, pointer, hit)
        {
            self.hold = Some(style);
            self.catch_time = 0.0;
            self.approach = Approach::default();
        }
    }
}

impl Drop for Hand {
    fn drop(&mut self) {
        hand_state::set_engaged(self.key, false);
        hand_state::set_carried(self.key, None);
    }
}

#[derive(Default)]
pub struct Hands {
    all: Vec<Hand>,
    ticks_since_survey: u8,
}

impl Hands {
    pub fn update(&mut self, delta: f32) {
        hand_state::with_all(|present| present.iter().for_each(|entry| self.meet(entry)));
        self.ticks_since_survey += 1;
        if self.ticks_since_survey == SURVEY_TICKS {
            self.look_again();
        }
        self.all.retain_mut(|hand| {
            // A hand whose nodes are gone gets one empty view, in which it lets go.
            let view = hand_state::with_all(|present| hand.observe(present, delta));
            hand.update(&view, delta);
            view.space.is_some()
        });
    }

    /// Something new may be within reach.
    pub fn look_again(&mut self) {
        self.ticks_since_survey = 0;
        self.all
            .iter_mut()
            .for_each(|hand| hand.sensor.look_again());
    }

    fn meet(&mut self, entry: &HandState) {
        let key = (entry.origin, entry.side);
        if self.all.iter().any(|hand| hand.key == key) {
            return;
        }
        let mut pointer = -1 - entry.side as i64;
        while self.all.iter().any(|hand| hand.pointer == pointer) {
            pointer -= 2;
        }
        self.all.push(Hand {
            key,
            pointer,
            fingers: Fingers::default(),
            catch_time: CATCH_TIME,
            was_pressed: false,
            sensor: Sensor::default(),
            hovered: None,
            hold: None,
            approach: Approach::default(),
        });
    }
}
