//! Keeps the ground from hindering a ragdoll that stands on it.
//!
//! Animations slide feet along the floor, and press them a little into it. And a root stands on a
//! collider of its own. So feet do not grip, and they neither carry the root nor brake it.

use glam::Vec3;

use crate::Actor;

/// What is less than this above the ghost's lowest joint is underfoot, in meters at life size.
const UNDERFOOT: f32 = 0.2;

/// The height along `up` below which a bone of the ghost is a foot.
pub(super) fn ankles(actor: &Actor, up: Vec3) -> f32 {
    let heights = actor
        .bones
        .iter()
        .map(|bone| bone.target.translation.dot(up));
    heights.fold(f32::MAX, f32::min) + UNDERFOOT * actor.scale
}

/// Sets the bodies' friction, and whether the root gets a reaction.
pub(super) fn adopt(actor: &mut Actor, stands: bool, up: Vec3, friction: f32) {
    let ankles = if stands { ankles(actor, up) } else { f32::MIN };
    for bone in &mut actor.bones {
        let slides = bone.target.translation.dot(up) < ankles;
        bone.def.settings.friction = if slides { 0.0 } else { friction };
    }
    let is_above = |point: Vec3| (point - actor.origin).dot(up) >= ankles;
    let leans = actor
        .body_contacts()
        .any(|(_, contact)| is_above(contact.point));
    actor.climb_strength = if leans { actor.strength } else { 0.0 };
}
