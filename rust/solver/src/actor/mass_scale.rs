//! Makes an actor's bodies heavier while it bears a load.
//!
//! An iterative solver passes force through a body only in proportion to the body's mass: the
//! error is about F h² / m for a substep h. Light bones follow a fast ghost, and heavy ones hold
//! a joint shut under 1400 N. A bone is seldom asked for both at once, and has no weight.

use rapier3d::prelude::*;

use super::{Actor, Footing};

/// The share of a load that the masses are still scaled for a tick later.
const EASING: f32 = 0.8;
/// The most that it grows in a tick, since a bone that is still moving would gain momentum.
const RISE: f32 = 1.3;
/// Newtons for each kilogram of the actor, that the solver passes on well.
const BEARABLE: f32 = 10.0;
const MOST_MASS_SCALE: f32 = 80.0;
/// A bone is at least this share as heavy as a body that is jointed to it.
const HELD_SHARE: f32 = 0.25;
/// Kilograms of an actor that is merged with a rope. Its fingers bear nothing, and it swings along,
/// so more would slow the swing.
const SWINGING_MASS: f32 = 8.0;
/// A contact that is lost for fewer seconds than this was a bounce.
pub(super) const BOUNCE_TIME: f32 = 0.03;

impl Actor {
    /// `resisted` is how much of the drive's force met something that held, in newtons.
    pub(crate) fn note_load(&mut self, resisted: f32) {
        let least = BEARABLE * self.bare_mass();
        let held_back = resisted > 0.0 || self.untouched < BOUNCE_TIME;
        let eased = if held_back { self.load * EASING } else { 0.0 };
        self.load = resisted.clamp(eased, self.load.max(least) * RISE);
    }

    pub(crate) fn is_mass_scaled(&self) -> bool {
        self.load > BEARABLE * self.bare_mass()
    }

    fn bare_mass(&self) -> f32 {
        self.bones.iter().map(|bone| bone.bare_mass()).sum()
    }

    pub(crate) fn scale_masses(&mut self, rapier: &mut PhysicsWorld, footing: &Footing) {
        let climbing = self.is_climbing();
        let load = if climbing && self.climber.lever.is_some() {
            SWINGING_MASS * BEARABLE
        } else if climbing {
            self.load.max(self.climb_strength / 2.0)
        } else {
            self.load
        };
        let bare = self.bare_mass();
        let factor = (load / (BEARABLE * bare)).clamp(1.0, MOST_MASS_SCALE);
        for (index, bone) in self.bones.iter_mut().enumerate() {
            let mut mass_scale = [factor; 2];
            // The drive reaches a held body only through the first bone.
            if index == 0 && !climbing && bone.payload.is_none() {
                mass_scale[0] = factor.max(HELD_SHARE * footing.load / bone.bare_mass());
                mass_scale[1] = factor.max(HELD_SHARE * footing.held_inertia / bone.bare_inertia());
            }
            let changed = (0..2).any(|i| {
                (mass_scale[i] / bone.mass_scale[i] - 1.0).abs() > 0.1
                    || (mass_scale[i] == 1.0) != (bone.mass_scale[i] == 1.0)
            });
            if let Some(handles) = bone.handles.filter(|_| changed) {
                bone.mass_scale = mass_scale;

                rapier.bodies[handles.body]
                    .set_additional_mass_properties(bone.mass_properties(), true);
            }
        }
    }
}
