//! Shows the player's hands and rays to the grab logic, and carries out its commands.

use glam::Vec3;
use godot::classes::RigidBody3D;
use godot::prelude::*;
use tangible_hand::gesture::Intent;
use tangible_hand::{Joint, Pose};
use tangible_interaction::grab::{Command, ManipulatorGrabber, Route, Senses, Target};
use tangible_interaction::manipulation::Pointer;
use tangible_solver::HandSettings;

use super::manipulator::{GenericManipulator, running};
use super::sensor::{GrabPoints, Sensor};
use crate::grab::hand_state::{self, HandState, Ray, Role};
use crate::grab::registry::{self, Grabber, HandKey, Reach};
use crate::tree::alive;

/// Ticks until the hands look again for what may have come to them. All look in the same tick,
/// since Godot answers a second query much faster than the first.
const SURVEY_TICKS: u8 = 6;

/// All that the nodes of one hand know in this tick.
#[derive(Default)]
struct View {
    space: Option<Rid>,
    world_scale: f32,
    play_space: Pose,
    /// The tracked wrist, where that hand takes hold, and what it means.
    tracked: Option<(Pose, GrabPoints, Intent)>,
    solved: Option<GrabPoints>,
    /// That of its physics hand.
    tracking_grace: Option<f32>,
    is_full: bool,
    is_touching: bool,
    ray: Option<Ray>,
}

impl View {
    fn of(key: HandKey, present: &[HandState]) -> Self {
        let mut view = Self::default();
        for entry in present.iter().filter(|e| (e.origin, e.side) == key) {
            if view.tracked.is_none() {
                view.space = Some(entry.space);
                view.world_scale = entry.world_scale;
                view.play_space = entry.play_space;
                let tracked = entry.tracked.as_ref();
                view.tracked =
                    tracked.map(|hand| (hand[Joint::Wrist], GrabPoints::of(hand), entry.intent));
            }
            match &entry.role {
                Role::Physical(hand) => {
                    view.solved = view.solved.or(hand.solved.as_ref().map(GrabPoints::of));
                    view.tracking_grace = Some(hand.tracking_grace);
                    view.is_full |= registry::is_full(entry.node);
                    view.is_touching |= hand.touching;
                }
                Role::Ray(ray) if view.ray.as_ref().is_none_or(|r| r.object.is_none()) => {
                    view.ray = Some(ray.clone());
                }
                Role::Ray(_) => {}
            }
        }
        view
    }

    fn senses(&self) -> Senses<'_> {
        let grace = self
            .tracking_grace
            .unwrap_or(HandSettings::default().tracking_grace);
        Senses {
            intent: self.tracked.as_ref().map(|(.., intent)| intent),
            // A hand whose nodes are gone will not come back.
            tracking_grace: self.space.map_or(0.0, |_| grace),
            is_pressing: self.ray.as_ref().is_some_and(|ray| ray.pressed),
            is_full: self.is_full,
            is_touching: self.is_touching,
        }
    }

    /// `grab_point` is in the wrist's frame, in meters. Without one, the ray holds.
    fn pointer(&self, grab_point: Option<Vec3>) -> Option<Pointer> {
        let (wrist, ..) = self.tracked.as_ref()?;
        Some(match grab_point {
            Some(point) => (*wrist * Pose::from_translation(point * self.world_scale)).into(),
            None => {
                let ray = self.ray.as_ref()?;
                Pointer {
                    pose: ray.pose,
                    wrist: wrist.rotation,
                    pivot: Some(ray.pivot),
                }
            }
        })
    }
}

fn moved(pointer: Pointer, by: Pose) -> Pointer {
    Pointer {
        pose: by * pointer.pose,
        wrist: by.rotation * pointer.wrist,
        pivot: pointer.pivot.map(|pivot| by * pivot),
    }
}

/// What a manipulator moves.
fn target_of(manipulator: InstanceId) -> Option<InstanceId> {
    alive::<GenericManipulator>(manipulator)?.bind().claimed
}

fn loose_body_of(manipulator: InstanceId) -> Option<Gd<RigidBody3D>> {
    alive::<RigidBody3D>(target_of(manipulator)?).filter(|body| !body.is_freeze_enabled())
}

struct Hand {
    key: HandKey,
    pointer: i64,
    /// Its targets are manipulators.
    grabber: ManipulatorGrabber<InstanceId>,
    sensor: Sensor,
    was_closed: bool,
    /// Of a near grab. It rides on the wrist: fingertips jitter, and part before release.
    grab_point: Option<Vec3>,
    /// In play space, where it stays through a gap in tracking.
    last_pointer: Option<Pointer>,
}

impl Hand {
    /// Runs user code.
    fn update(&mut self, view: &View, delta: f32) {
        let (senses, before) = (view.senses(), self.grabber.state().target());
        let is_closed = senses.intent.is_some_and(Intent::is_closed);
        if !std::mem::replace(&mut self.was_closed, is_closed) && is_closed {
            self.sensor.look_again();
        }
        let keeps_hold = self.grabber.keeps_hold(&senses, delta);
        if self.carry(view, keeps_hold).is_none() {
            self.seek(view, delta);
        }
        let state = self.grabber.state();
        if before.or(state.target()).is_some() {
            let reach = if self.grabber.is_near() {
                Reach::Near
            } else {
                Reach::Far
            };
            registry::record(
                Grabber::Manipulating(self.key),
                state.renamed(target_of),
                reach,
            );
        }
    }

    /// Moves the hand's grab, or ends it and returns None.
    fn carry(&mut self, view: &View, keeps_hold: bool) -> Option<()> {
        let mut holder = alive::<GenericManipulator>(self.grabber.state().held()?)?;
        let pointer = match view.tracked {
            Some(_) => view.pointer(self.grab_point),
            None => self.last_pointer.map(|last| moved(last, view.play_space)),
        };
        let Some(pointer) = pointer.filter(|_| keeps_hold && holder.bind().holds(self.pointer))
        else {
            GenericManipulator::end_grab(holder, self.pointer);
            return None;
        };
        self.last_pointer = Some(moved(pointer, view.play_space.inverse()));
        let mut holder = holder.bind_mut();
        holder.follow_player(self.key.0, view.play_space);
        holder.move_pointer(self.pointer, pointer);
        Some(())
    }

    fn seek(&mut self, view: &View, delta: f32) {
        let (senses, before) = (view.senses(), self.grabber.state().target());
        let free = view
            .tracked
            .as_ref()
            .filter(|_| self.grabber.is_free(&senses));
        let near = free.zip(view.space).and_then(|((_, points, _), space)| {
            (self.sensor).find(space, view.world_scale, *points, view.solved)
        });
        let near = near.filter(|&id| running(id).is_some()).map(|id| {
            let body = view.solved.and_then(|_| loose_body_of(id));
            let speed = body.map(|body| body.get_linear_velocity().length() / view.world_scale);
            Target { id, speed }
        });
        let aimed_at = view.ray.as_ref().and_then(|ray| ray.object);
        let far = aimed_at.and_then(|(body, _)| registry::owner(&alive(body)?, Reach::Far));
        let command = self.grabber.seek(
            &senses,
            near,
            far.filter(|&id| running(id).is_some()),
            delta,
        );

        let over = self.grabber.state().target();
        for (id, hovers) in [(before.filter(|_| before != over), false), (over, true)] {
            if let Some(mut manipulator) = id.and_then(alive) {
                GenericManipulator::set_hovering(&mut manipulator, self.pointer, hovers);
            }
        }
        match command {
            Some(Command::Grab(id, route)) => {
                self.grab(view, id, route);
            }
            Some(Command::Steady(id)) => {
                if let Some(mut body) = loose_body_of(id) {
                    body.set_linear_velocity(Vector3::ZERO);
                    body.set_angular_velocity(Vector3::ZERO);
                }
            }
            None => {}
        }
    }

    fn grab(&mut self, view: &View, id: InstanceId, route: Route) -> Option<()> {
        let (wrist, points, intent) = view.tracked.as_ref()?;
        let point = if intent.is_pinching() {
            points.pinch
        } else {
            points.grasp
        };
        let (grab_point, hit) = match route {
            Route::Far => (None, Some(view.ray.as_ref()?.object?.1)),
            _ => (
                Some(wrist.inverse_transform_point(point) / view.world_scale),
                None,
            ),
        };
        let pointer = view.pointer(grab_point)?;
        if GenericManipulator::grab(&mut running(id)?, self.pointer, pointer, hit) {
            self.grabber.hold(id, route);
            self.grab_point = grab_point;
            self.last_pointer = Some(moved(pointer, view.play_space.inverse()));
        }
        Some(())
    }
}

impl Drop for Hand {
    fn drop(&mut self) {
        registry::forget(Grabber::Manipulating(self.key));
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
            let view = hand_state::with_all(|present| View::of(hand.key, present));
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
            grabber: ManipulatorGrabber::default(),
            sensor: Sensor::default(),
            was_closed: false,
            grab_point: None,
            last_pointer: None,
        });
    }
}
