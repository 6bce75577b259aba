//! What passes between a raycaster and its tick: settings in, and a status out.

use godot::prelude::*;
use tangible_hand::Side;
use tangible_interaction::pointing::{Aim, AimSettings, DragSettings, Hit, Priorities};

use super::target::Target;
use super::teleport::{Landing, TeleportSettings};

/// The properties, as one tick reads them.
pub struct Settings {
    pub enabled: bool,
    pub side: Option<Side>,
    pub tracker: StringName,
    pub head: Option<Gd<Node3D>>,
    pub hand: Option<InstanceId>,
    pub notifies_objects: bool,
    pub index_point: Option<Gd<Node3D>>,
    pub knuckle: Option<Gd<Node3D>>,
    pub aim: AimSettings,
    pub priorities: Priorities,
    pub touch_mask: u32,
    pub touch_radius: f32,
    pub focus_distance: f32,
    pub ui_mask: u32,
    pub points_while_holding: bool,
    pub drag: DragSettings,
    pub object_mask: u32,
    pub object_reach: f32,
    pub cast_radius: f32,
    pub teleport: TeleportSettings,
    pub physics_root: Option<Gd<Node3D>>,
}

/// What the last tick found, in world space.
#[derive(Clone, Default)]
pub struct Status {
    pub aim: Aim,
    pub hit: Option<Hit<Target>>,
    pub pressed: bool,
    pub landing: Option<Landing>,
}
