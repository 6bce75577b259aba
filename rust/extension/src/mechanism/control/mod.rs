//! Moves buttons, sliders and hinges that nothing touches, and decides on their signals.

mod class;
mod impacts;
mod nodes;
mod state;

use glam::Vec3;
use godot::classes::RigidBody3D;
use godot::prelude::*;
use tangible_interaction::haptics::Pulse;
use tangible_interaction::mechanism::{Motion, Switch};

pub use nodes::{HandButton3D, HandHinge3D, HandSlider3D};
use state::Impacts;
pub use state::{Control, Kind, Settings, State};

use super::mount::{self, Axis, Holder, Mount};
use super::mounted;
use super::notices;
use super::state::{Argument, Mechanisms, with};
use crate::tree::is_running;

pub const BUTTON_AXIS: Axis = Axis {
    direction: Vec3::NEG_Z,
    turns: false,
};
pub const SLIDER_AXIS: Axis = Axis {
    direction: Vec3::X,
    turns: false,
};
pub const HINGE_AXIS: Axis = Axis {
    direction: Vec3::Z,
    turns: true,
};

/// A smaller change of value is the solver's rounding, unless the control has come to rest by it.
const LEAST_CHANGE: f32 = 1e-4;
const CLICK: Pulse = Pulse::new(0.45, 0.012);

fn enter(body: Gd<RigidBody3D>, settings: Settings, state: State) {
    let (id, transform) = (body.instance_id(), body.get_transform());
    impacts::listen(&body);
    let holder = Holder::Parent {
        rest: (settings.axis).displace(transform, -state.shown, mount::unit_of(&body)),
        shown: (transform, state.shown),
    };
    let position = settings.travel.clamp(state.position);
    with(|all| {
        (all.mounts).insert(id, Mount::new(body, holder, settings.axis, position));
        let control = Control {
            settings,
            impacts: Impacts::default(),
            switch: Switch::default(),
            is_on: state.is_on,
            value: settings.travel.value_at(position),
            step: settings.travel.step_at(position, None),
        };
        all.controls.insert(id, control);
        all.review_presence(id);
    });
    configure(id, settings, None);
}

/// Every press has its end.
fn leave(id: InstanceId) {
    with(|all| all.lift_button(id));
    notices::emit_of(id);
}

fn exit(id: InstanceId) {
    with(|all| {
        all.unmount(id);
        all.controls.remove(&id);
    });
}

/// None outside the tree, and in the editor.
fn state_of(id: InstanceId) -> Option<State> {
    with(|all| {
        let (mount, control) = (all.mounts.get(&id)?, all.controls.get(&id)?);
        let Holder::Parent { shown, .. } = mount.holder else {
            return None;
        };
        Some(State {
            position: mount.motion.position,
            shown: shown.1,
            is_on: control.is_on,
            is_down: control.switch.is_down,
            step: control.step,
        })
    })
}

/// With a `position`, the control is put there. It can run user code.
fn configure(id: InstanceId, settings: Settings, position: Option<f32>) -> Option<()> {
    let has_news = with(|all| {
        let (mount, control) = (all.mounts.get_mut(&id)?, all.controls.get_mut(&id)?);
        control.settings = settings;
        let is_stuck = settings.disabled || settings.travel.ends[0] == settings.travel.ends[1];
        mount.travel = Some(settings.travel).filter(|_| !is_stuck);
        mount.is_grabbable = settings.kind == Kind::Range;
        mount.is_push_only = !mount.is_grabbable;
        let position = settings
            .travel
            .clamp(position.unwrap_or(mount.motion.position));
        if position != mount.motion.position || is_stuck {
            mount.motion = Motion {
                position,
                rate: 0.0,
            };
        }
        let before = all.notices.len();
        all.report(id, true);
        all.wake(id);
        Some(all.notices.len() > before)
    })?;
    if has_news {
        notices::emit_later(id);
    }
    mounted::show(id);
    Some(())
}

fn toggle(id: InstanceId, is_on: bool) {
    with(|all| {
        let control = all.controls.get_mut(&id).filter(|it| it.is_on != is_on)?;
        control.is_on = is_on;
        all.notify(id, "toggled", Argument::Switch(is_on));
        Some(())
    });
    notices::emit_later(id);
}

impl Mechanisms {
    /// Returns whether the node is a control that must be looked at again.
    pub(super) fn advance_control(&mut self, id: InstanceId, dt: f32) -> bool {
        let (Some(control), Some(mount)) = (self.controls.get_mut(&id), self.mounts.get_mut(&id))
        else {
            return false;
        };
        if !is_running(&mount.body) {
            return true;
        }
        let Settings {
            travel,
            disabled,
            kind,
            ..
        } = control.settings;
        let is_driven = std::mem::take(&mut mount.is_driven);
        let before = mount.motion.position;
        let impulse = std::mem::take(&mut control.impacts.impulse);
        let bodies = std::mem::take(&mut control.impacts.bodies);
        let goes_on = is_driven || {
            let mut bulk = mount.bulk();
            if !disabled {
                mount.motion.rate += impulse / bulk.inertia;
                bodies
                    .iter()
                    .for_each(|body| body.strike(&mut mount.motion, &mut bulk));
            }
            !(disabled && kind == Kind::Range) && travel.coast(&mut mount.motion, bulk, dt)
        };
        if mount.motion.position != before {
            self.moved.insert(id);
        }
        control.impacts.set_going(mount, goes_on);
        if !goes_on && bodies.is_empty() {
            mount.extent = None;
        }
        if self.report(id, !goes_on) == Some(true) && is_driven {
            self.click(id);
        }
        goes_on
    }

    /// Queues the signals for where the control is now. Returns whether a hand would feel a click.
    fn report(&mut self, id: InstanceId, is_at_rest: bool) -> Option<bool> {
        let (control, mount) = (self.controls.get_mut(&id)?, self.mounts.get(&id)?);
        let (travel, position) = (control.settings.travel, mount.motion.position);
        let value = travel.value_at(position);
        let Kind::Button { toggles } = control.settings.kind else {
            let is_at_end = value == 0.0 || value == 1.0;
            let least = LEAST_CHANGE * f32::from(!is_at_rest && !is_at_end);
            let has_changed = (value - control.value).abs() > least;
            let step = travel.step_at(position, Some(control.step).filter(|_| !is_at_rest));
            let has_stepped = std::mem::replace(&mut control.step, step) != step;
            if has_changed {
                control.value = value;
                self.notify(id, "value_changed", Argument::Value(value));
            }
            if has_stepped {
                self.notify(id, "step_changed", Argument::Step(step));
            }
            return Some(has_stepped);
        };
        // One that was saved while it was down is on its way up.
        let may_close = control.switch.is_down || mount.motion.rate >= 0.0 && !is_at_rest;
        let depth = value * f32::from(may_close && !control.settings.disabled);
        if !control.switch.update(depth) {
            return Some(false);
        }
        if !control.switch.is_down {
            self.notify(id, "button_up", Argument::None);
            return Some(false);
        }
        control.is_on ^= toggles;
        let is_on = control.is_on;
        self.notify(id, "button_down", Argument::None);
        if toggles {
            self.notify(id, "toggled", Argument::Switch(is_on));
        }
        self.notify(id, "pressed", Argument::None);
        Some(true)
    }

    fn lift_button(&mut self, id: InstanceId) {
        if (self.controls.get_mut(&id)).is_some_and(|control| control.switch.update(0.0)) {
            self.notify(id, "button_up", Argument::None);
        }
    }

    /// For the hands that hold the control, or else for the one that is at it.
    fn click(&mut self, id: InstanceId) -> Option<()> {
        let mut hands: Vec<_> = self.hands.holding(id).collect();
        if hands.is_empty() {
            let mount = self.mounts.get_mut(&id)?;
            let extent = mount.extent();
            let center = mount::pose_of(&mount.body)? * extent.center;
            hands.extend(self.hands.working_at(center, extent.size.length() / 2.0));
        }
        self.pulses
            .extend(hands.iter().map(|hand| (hand.motor, CLICK)));
        Some(())
    }
}
