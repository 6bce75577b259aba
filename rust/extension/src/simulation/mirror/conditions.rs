//! What holds for a body in one tick, besides its own state.

use godot::prelude::*;

use super::rig::Rig;
use super::vehicle::Vehicle;

pub struct Conditions<'a> {
    pub no_grab_group: &'a StringName,
    pub space: Rid,
    pub is_jolt: bool,
    pub paused: bool,
    pub is_crowded: bool,
    /// Present if the body is a player's. It applies only to a `CharacterBody3D`.
    pub root_mass: Option<f32>,
    pub rigs: &'a [Rig],
    pub vehicle: Option<&'a Vehicle>,
    pub tick: u64,
    pub dt: f32,
}

impl Conditions<'_> {
    pub fn is_vehicle(&self, body: Rid) -> bool {
        self.vehicle.is_some_and(|vehicle| vehicle.rid == body)
    }
}
