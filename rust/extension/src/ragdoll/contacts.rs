//! Emits a ragdoll's contact signals.

use godot::prelude::*;
use tangible_solver::ContactChange;

use super::GhostRagdoll;
use crate::convert::ToEngine;

/// Seconds without a touch after which a contact has ended.
pub const LINGER: f32 = 0.1;

/// With the skeleton's bone, for a start.
pub type Change = (ContactChange<InstanceId>, Option<usize>);

/// Each handler may free the ragdoll, or the body of a later signal.
pub fn emit(ragdoll: InstanceId, changes: Vec<Change>) {
    let body = |id| Gd::<Node3D>::try_from_instance_id(id).ok();
    for (change, bone) in changes {
        let Ok(ragdoll) = Gd::<GhostRagdoll>::try_from_instance_id(ragdoll) else {
            return;
        };
        match change {
            ContactChange::Started(other, contact) => {
                if let (Some(other), Some(bone)) = (body(other), bone) {
                    let (point, normal) = (contact.point.godot(), contact.normal.godot());
                    ragdoll.signals().contact_started().emit(
                        &other,
                        bone as i64,
                        point,
                        normal,
                        contact.impulse,
                        contact.speed,
                    );
                }
            }
            ContactChange::Ended(other) => {
                ragdoll.signals().contact_ended().emit(body(other).as_ref())
            }
        }
    }
}
