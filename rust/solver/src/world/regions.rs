//! Where the caller should look for bodies.

use glam::Vec3;
use rapier3d::parry::bounding_volume::{Aabb, BoundingVolume};
use tangible_hand::Pose;

use super::{ActorId, BodyId, ProxyBody, World};
use crate::Actor;

/// How far around an actor, in meters.
const LOOKOUT: f32 = 0.2;
/// m/s. It looks as far as this goes in a tick too, since a faster body can be found too late.
const FASTEST_BODY: f32 = 23.0;
/// A ghost that is more meters away than this has jumped. What lies around the old place then
/// matters no more.
const LONG_JUMP: f32 = 2.0;

/// A box that is turned to fit, in world space.
#[derive(Clone, Copy, Debug)]
pub struct Region {
    /// Its center is in the open.
    pub pose: Pose,
    pub half_extents: Vec3,
}

impl Actor {
    /// Around its colliders, with each bone where `place` says, in the frame of `frame`.
    fn bounds_in(&self, frame: &Pose, place: impl Fn(usize) -> Pose) -> Aabb {
        let mut bounds = Aabb::new_invalid();
        for collider in &self.colliders {
            let bone = frame.inv_mul(&place(collider.capsule.bone));
            bounds.merge(&collider.with_shape(&bone, |pose, shape| shape.compute_aabb(pose)));
        }
        bounds
    }

    fn has_stayed(&self) -> bool {
        self.active && self.lag() < LONG_JUMP * self.scale
    }

    /// Around the actor, its ghost and all between, in the solver's space.
    pub(super) fn way_to_ghost(&self, dt: f32) -> Option<Aabb> {
        let first = self.bones.first().filter(|_| !self.colliders.is_empty())?;
        let mut way = self.bounds_in(&Pose::IDENTITY, |bone| self.bones[bone].target);
        if self.has_stayed() {
            way.merge(&self.bounds_in(&Pose::IDENTITY, |bone| self.bones[bone].pose));
        }
        Some(way.loosened(0.01 * self.scale + first.velocity.linear.length() * dt))
    }
}

impl World {
    /// The dynamic bodies that an actor touches, holds or carries.
    fn moved_by<'a>(&'a self, actor: &'a Actor) -> impl Iterator<Item = &'a ProxyBody> {
        let root = actor.root.filter(|_| actor.is_supporting_root());
        let touched = actor.contacts.iter().filter_map(|contact| contact.body());
        (touched.chain(actor.held()).chain(root))
            .filter_map(|id| self.proxies.get(&id))
            .filter(|body| body.is_dynamic())
    }

    /// A point of the actor, and the box in which bodies can matter to it, in world space. Call it
    /// after aiming.
    pub fn region(&self, id: ActorId, dt: f32) -> Option<(Vec3, Aabb)> {
        let actor = self.actors.get(&id).filter(|actor| actor.aimed)?;
        let first = actor.bones.first()?;
        let at = if actor.has_stayed() {
            first.pose
        } else {
            first.target
        };
        let region = actor.known_bounds().unwrap_or_else(|| {
            let mut region =
                Aabb::from_points(actor.bones.iter().map(|bone| bone.target.translation));
            if actor.has_stayed() {
                region.merge(&region.translated(first.pose.translation - first.target.translation));
                self.moved_by(actor)
                    .for_each(|body| region.merge(&body.bounds));
            }
            region
        });
        let margin =
            LOOKOUT.max(FASTEST_BODY * dt) * actor.scale + first.velocity.linear.length() * dt;
        Some((
            at * first.center() + self.origin,
            region.loosened(margin).translated(self.origin),
        ))
    }

    /// For an actor among so many bodies that [`Self::region`] holds too many: boxes around what it
    /// can reach in this tick and what it may move, with a `share` of the usual margin.
    pub fn close_regions(&self, id: ActorId, share: f32, dt: f32) -> Vec<Region> {
        let actor = self.actors.get(&id).filter(|actor| actor.aimed);
        let Some(actor) = actor.filter(|actor| !actor.colliders.is_empty()) else {
            return Vec::new();
        };
        let (first, lookout) = (&actor.bones[0], LOOKOUT * actor.scale);
        let region = |frame: &Pose, bounds: Aabb| Region {
            pose: (*frame * Pose::from_translation(bounds.center()))
                .append_translation(self.origin),
            half_extents: bounds.half_extents() + share * lookout,
        };
        let mut regions = Vec::new();
        // It may be put there at any moment.
        if !actor.active || actor.lag() > 1.5 * lookout {
            let ghost = actor.bounds_in(&first.target, |bone| actor.bones[bone].target);
            regions.push(region(&first.target, ghost));
        }
        if !actor.has_stayed() {
            return regions;
        }
        let frame = first.pose;
        let mut bounds = actor.bounds_in(&frame, |bone| actor.bones[bone].pose);
        let reach = first
            .target
            .translation
            .distance(first.last_target.translation);
        let way = first.target.translation - frame.translation;
        let way = way.clamp_length_max(reach + actor.catch_up()[0] * dt);
        bounds.merge(&bounds.translated(frame.rotation.inverse() * way));
        let size = bounds.half_extents().max_element();
        let involved = self.involved.iter().filter(|(actor, _)| *actor == id);
        let solved = involved.filter_map(|(_, body)| self.proxies.get(body));
        for body in solved.filter(|body| body.is_dynamic() && !body.is_obstacle()) {
            let own = (body.local_bounds).loosened(body.velocity.linear.length() * dt);
            let seen = own.transform_by(&frame.inv_mul(&body.pose));
            if body.radius() < size && bounds.loosened(size).contains(&seen) {
                bounds.merge(&seen);
            } else {
                regions.push(region(&body.pose, own));
            }
        }
        regions.push(region(&frame, bounds));
        regions
    }

    /// Whether the body may lie in a region.
    pub fn is_within(&self, id: BodyId, region: &Region) -> bool {
        self.proxies.get(&id).is_some_and(|body| {
            let pose = body.pose.append_translation(self.origin);
            let seen = body.local_bounds.transform_by(&region.pose.inv_mul(&pose));
            Aabb::from_half_extents(Vec3::ZERO, region.half_extents + 0.004).intersects(&seen)
        })
    }
}
