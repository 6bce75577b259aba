//! What a control is set to, and what it remembers.

use tangible_interaction::mechanism::{Impact, Switch, Travel};
use tangible_solver::Twist;

use crate::mechanism::mount::Axis;

/// A control's properties.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settings {
    pub axis: Axis,
    pub travel: Travel,
    pub disabled: bool,
    pub kind: Kind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Button { toggles: bool },
    Range,
}

pub struct Control {
    pub settings: Settings,
    pub impacts: Impacts,
    pub switch: Switch,
    /// Whether a button that toggles is on.
    pub is_on: bool,
    /// What its signals last said.
    pub value: f32,
    pub step: u32,
}

/// What a control's node keeps while it is outside the tree.
#[derive(Clone, Copy, Debug, Default)]
pub struct State {
    pub position: f32,
    /// The position that the node's transform shows.
    pub shown: f32,
    pub is_on: bool,
    pub is_down: bool,
    pub step: u32,
}

/// What Godot's last step did to a control.
#[derive(Default)]
pub struct Impacts {
    /// What it was given for that step, in world space.
    pub velocity: Twist,
    /// N s or N m s, from scripts and areas.
    pub impulse: f32,
    /// One for each body.
    pub bodies: Vec<Impact>,
}
