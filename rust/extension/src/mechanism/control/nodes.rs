//! The nodes of the three controls: their properties and signals.

use std::f32::consts::{FRAC_PI_2, TAU};

use godot::classes::notify::Node3DNotification;
use godot::classes::{IRigidBody3D, RigidBody3D};
use godot::prelude::*;
use tangible_interaction::mechanism::Travel;

use super::class::{control_class, range_class};
use super::{BUTTON_AXIS, HINGE_AXIS, Kind, SLIDER_AXIS, Settings, State};
use crate::inspector::{is_in_editor, recheck_after_edits};
use crate::mechanism::mount::Axis;
use crate::mechanism::state::with;
use crate::mechanism::{notices, warnings};
use crate::validate::{self, between};

/// Radians. Beyond a hundred turns, `f32` no longer resolves a slow hand.
const MOST_ANGLE: f32 = 100.0 * TAU;

control_class! {
    /// A button that hands, and the things that they hold, press along its -Z.
    ///
    /// Give it a [CollisionShape3D] and a mesh. It rides on the nearest body above it, or stays in
    /// the world, and needs no joint. It is never taken, and it feels neither gravity nor its
    /// carrier's motion.
    HandButton3D weighs 0.05 {
        /// How far it goes in.
        #[export(range = (0.001, 0.1, 0.001, or_greater, suffix = "m"))]
        #[var(set)]
        travel: f32 = 0.01, set_travel(between(0.001, 100.0));
        /// The force of its spring.
        #[export(range = (0.1, 100.0, 0.1, or_greater, suffix = "N"))]
        #[var(set)]
        press_force: f32 = 2.0, set_press_force(between(0.0, 1e6));
        /// Whether each press switches [member button_pressed] on or off.
        #[export]
        #[var(set)]
        toggle_mode: bool = false, set_toggle_mode(validate::any);
    }
    derived {
        /// With [member toggle_mode], whether it is on; setting that emits [signal toggled] at the
        /// end of the frame. Otherwise whether it is down, and it cannot be set.
        #[export]
        #[var(get, set)]
        button_pressed: bool;
    }

    /// It has gone down by 85% of its [member travel].
    #[signal]
    fn button_down();

    /// It has come back up to 20%, was disabled, or is leaving the tree. One follows each
    /// [signal button_down].
    #[signal]
    fn button_up();

    /// It was pressed. This comes as it goes down, after [signal button_down] and [signal toggled].
    #[signal]
    fn pressed();

    /// With [member toggle_mode], [member button_pressed] has changed.
    #[signal]
    fn toggled(toggled_on: bool);

    #[func]
    fn get_button_pressed(&self) -> bool {
        let state = self.state();
        if self.toggle_mode { state.is_on } else { state.is_down }
    }

    #[func]
    fn set_button_pressed(&mut self, is_on: bool) {
        if self.toggle_mode {
            self.state.is_on = is_on;
            if self.is_connected {
                super::toggle(self.base().instance_id(), is_on);
            }
        }
    }
}

impl HandButton3D {
    pub fn settings(&self) -> Settings {
        Settings {
            axis: BUTTON_AXIS,
            travel: Travel {
                ends: [0.0, self.travel],
                resistance: self.press_force,
                steps: 0,
                rest: Some(0.0),
            },
            disabled: self.disabled,
            kind: Kind::Button {
                toggles: self.toggle_mode,
            },
        }
    }
}

range_class! {
    /// A drawer, bolt or fader, which hands push and pull along its +X.
    ///
    /// Give it a [CollisionShape3D] and a mesh, and place it where its [member value] is 0. It rides
    /// on the nearest body above it, or stays in the world, and needs no joint. It feels neither
    /// gravity nor its carrier's motion.
    HandSlider3D {
        /// How far it slides.
        #[export(range = (0.0, 2.0, 0.001, or_greater, suffix = "m"))]
        #[var(set)]
        length: f32 = 0.2, set_length(between(0.001, 1000.0));
    }
    derived {
        /// Where it is, from 0 to 1 of its [member length]. Setting it moves it at once.
        #[export(range = (0.0, 1.0, 0.001))]
        #[var(get, set)]
        value: f32;
    }
}

impl HandSlider3D {
    pub fn settings(&self) -> Settings {
        self.range_settings(SLIDER_AXIS, [0.0, self.length])
    }
}

range_class! {
    /// A lever, dial, valve or door, which hands turn about its Z.
    ///
    /// Give it a [CollisionShape3D] and a mesh, and place it where its [member angle] is 0. It rides
    /// on the nearest body above it, or stays in the world, and needs no joint. It feels neither
    /// gravity nor its carrier's motion. A key in a [HandSocket3D] below it turns it too.
    HandHinge3D {
        /// The [member angle] at which [member value] is 0.
        #[export(range = (-1080.0, 1080.0, 0.1, or_greater, or_less, radians_as_degrees))]
        #[var(set)]
        min_angle: f32 = 0.0, set_min_angle(between(-MOST_ANGLE, MOST_ANGLE));
        /// The [member angle] at which [member value] is 1. It may be several turns from
        /// [member min_angle], and below that for a dial that rises clockwise.
        #[export(range = (-1080.0, 1080.0, 0.1, or_greater, or_less, radians_as_degrees))]
        #[var(set)]
        max_angle: f32 = FRAC_PI_2, set_max_angle(between(-MOST_ANGLE, MOST_ANGLE));
    }
    derived {
        /// How far it is turned from where it was placed, counterclockwise as seen from +Z. Setting
        /// it moves it at once.
        #[export(range = (-1080.0, 1080.0, 0.1, or_greater, or_less, radians_as_degrees))]
        #[var(get, set)]
        angle: f32;
        /// Its [member angle], from 0 at [member min_angle] to 1 at [member max_angle]. Setting it
        /// moves it at once.
        #[var(get, set, hint = RANGE, hint_string = "0,1,0.001", usage_flags = [EDITOR])]
        value: f32;
    }

    #[func]
    fn get_angle(&self) -> f32 {
        self.settings().travel.clamp(self.state().position)
    }

    #[func]
    fn set_angle(&mut self, angle: f32) {
        match between(-MOST_ANGLE, MOST_ANGLE)(angle) {
            Ok(angle) => {
                self.wanted_value = None;
                self.place(Some(angle));
            }
            Err(rule) => godot_warn!("{}", validate::refusal("HandHinge3D.angle", rule)),
        }
    }
}

impl HandHinge3D {
    pub fn settings(&self) -> Settings {
        self.range_settings(HINGE_AXIS, [self.min_angle, self.max_angle])
    }
}
