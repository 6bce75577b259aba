//! What the nodes share with the batched update, so that neither has to borrow the other.

use std::cell::Cell;
use std::rc::Rc;

use godot::prelude::*;
use tangible_sway::{Constraint, Dynamics, Environment, Link, Settings, Shape, Tuning};

use super::guard::{self, Guard};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ConstraintConfig {
    pub enabled: bool,
    /// 0 for the bone's own.
    pub bone_length: f64,
    pub settings: Settings,
    /// Which of the dynamics come from the rig, in the order of their fields.
    pub global: [bool; 7],
}

impl ConstraintConfig {
    /// The settings in effect under a rig whose global values are `rig`.
    pub fn resolve(&self, rig: Option<Dynamics>) -> Settings {
        let own = self.settings.dynamics;
        let rig = rig.unwrap_or(own);
        let from = |index: usize| if self.global[index] { &rig } else { &own };
        let dynamics = Dynamics {
            inertia: from(0).inertia,
            strength: from(1).strength,
            damping: from(2).damping,
            mass: from(3).mass,
            wind: from(4).wind,
            gravity: from(5).gravity,
            mix: if self.enabled { from(6).mix } else { 0.0 },
        };
        Settings {
            dynamics,
            ..self.settings
        }
    }
}

/// A `PhysicsConstraint2D`.
pub struct ConstraintEntry {
    pub id: InstanceId,
    pub config: Cell<ConstraintConfig>,
    /// Whether `config` is newer than the slot's tuning.
    pub changed: Cell<bool>,
    pub in_tree: Cell<bool>,
    /// None while the constraint is outside the tree.
    pub bone: Cell<Option<InstanceId>>,
    /// The rig that governs it.
    pub rig: Cell<Option<InstanceId>>,
    pub paused: Cell<bool>,
    pub reset: Cell<bool>,
    pub guard: Guard,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UpdateMode {
    Idle,
    Physics,
    Manual,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RigConfig {
    pub environment: Environment,
    pub globals: Dynamics,
    pub update_mode: UpdateMode,
    pub simulate: bool,
    pub deterministic: bool,
    pub warm_up: u32,
}

/// A `PhysicsRig2D`.
pub struct Rig {
    pub id: InstanceId,
    pub config: Cell<RigConfig>,
    /// None while the rig is outside the tree.
    pub root: Cell<Option<InstanceId>>,
    pub player: Cell<Option<InstanceId>>,
    pub reset: Cell<bool>,
    pub guard: Guard,
}

/// A constraint at work on its bone.
pub struct Slot {
    pub member: Rc<ConstraintEntry>,
    pub state: Constraint,
    tuning: Tuning,
    bone_length: f64,
}

impl Slot {
    pub fn new(member: Rc<ConstraintEntry>) -> Self {
        member.changed.set(true);
        Self {
            member,
            state: Constraint::default(),
            tuning: Tuning::new(&Settings::DEFAULT, &Environment::DEFAULT),
            bone_length: 0.0,
        }
    }

    pub fn retune(&mut self, rig: Option<&RigConfig>) {
        let member = &self.member;
        let config = member.config.get();
        let settings = config.resolve(rig.map(|rig| rig.globals));
        let environment = rig.map_or(Environment::DEFAULT, |rig| rig.environment);
        self.tuning = Tuning::new(&settings, &environment);
        self.bone_length = config.bone_length;
        if self.tuning.step_is_too_long() {
            let message = || guard::TOO_STIFF.to_owned();
            member.guard.warn(member.id, guard::STIFFNESS, message);
        }
    }

    pub fn constrain(&mut self, link: &mut Link, mut shape: Shape, delta: Option<f64>) {
        if self.member.reset.take() {
            self.state.reset();
        }
        if self.bone_length > 0.0 {
            shape = shape.with_length(self.bone_length);
        }
        link.constrain(&mut self.state, shape, &self.tuning, delta);
    }
}
