//! A hand's properties, as the simulation reads them on each tick.

use godot::classes::Skeleton3D;
use godot::prelude::*;
use tangible_hand::Side;
use tangible_solver::{ClimbMode, GrabMode, HandSettings, Preset};

use super::PhysicsHandSkeleton;

const PRESETS: [Preset; 3] = [Preset::Articulated, Preset::RigidBodies, Preset::Kinematic];
const CLIMB_MODES: [ClimbMode; 2] = [ClimbMode::Holds, ClimbMode::AnyContact];
const GRAB_MODES: [GrabMode; 3] = [GrabMode::Assisted, GrabMode::Friction, GrabMode::Manual];

pub struct HandConfig {
    pub enabled: bool,
    pub side: Side,
    /// Empty for the standard tracker of that side.
    pub tracker: StringName,
    /// Empty for the standard name of that side.
    pub published_tracker: StringName,
    pub ghost: Option<Gd<Skeleton3D>>,
    pub physics_root: Option<Gd<Node3D>>,
    /// kg.
    pub root_mass: f32,
    pub climb_mode: ClimbMode,
    pub collision_layer: u32,
    pub controller_fallback: bool,
    pub haptics: f32,
    /// Meters.
    pub pull_distance: f32,
    pub debug_view: bool,
    pub settings: HandSettings,
}

impl PhysicsHandSkeleton {
    pub fn config(&self) -> HandConfig {
        HandConfig {
            enabled: self.enabled,
            side: self.side(),
            tracker: self.tracker.clone(),
            published_tracker: self.published_tracker.clone(),
            ghost: self.ghost.get(),
            physics_root: self.physics_root.get(),
            root_mass: self.root_mass,
            climb_mode: CLIMB_MODES[self.climb_mode as usize],
            collision_layer: self.collision_layer as u32,
            controller_fallback: self.controller_fallback,
            haptics: self.haptics,
            pull_distance: self.pull_distance,
            debug_view: self.debug_view,
            settings: HandSettings {
                collision_mask: self.collision_mask as u32,
                strength: self.strength,
                wrist_torque: Some(self.wrist_torque).filter(|torque| *torque >= 0.0),
                climb_strength: self.climb_strength,
                grab_mode: GRAB_MODES[self.grab_mode as usize],
                grab_reach: self.grab_reach,
                tracking_grace: self.tracking_grace,
                stuck_distance: self.stuck_distance,
            },
        }
    }

    pub fn side(&self) -> Side {
        Side::BOTH[self.hand as usize]
    }

    pub fn preset(&self) -> Preset {
        PRESETS[self.bone_preset as usize]
    }
}
