//! Puts actors in new places without striking anything.

use glam::Vec3;
use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::parry::query::{self, PointQuery, Ray, RayCast};
use rapier3d::parry::shape::{Capsule, Shape as Geometry};
use tangible_hand::Pose;

use super::{ActorId, BodyId, Part, ProxyBody, World};
use crate::Actor;
use crate::motion::normalized;
use crate::shape::Mesh;

/// An overlap deeper than this, in meters, is no ordinary contact.
pub(super) const DEEP: f32 = 0.003;
/// The distance between the places that a search tries, in meters, and how many it tries each way.
const SEARCH_STEP: f32 = 0.02;
const SEARCH_STEPS: usize = 20;

impl ProxyBody {
    /// Meters to the shape; negative in overlap. None beyond `range`.
    pub(crate) fn distance_to(&self, pose: &Pose, shape: &dyn Geometry, range: f32) -> Option<f32> {
        let bounds = shape.compute_aabb(pose).loosened(range);
        let distances = self.parts_in(&bounds).filter_map(|part| {
            let contact =
                query::contact(&(self.pose * part.pose), &*part.shape.0, pose, shape, range);
            Some(contact.ok()??.dist)
        });
        distances.reduce(f32::min)
    }

    /// Whether the shape is within `range` meters.
    pub(super) fn is_near(&self, pose: &Pose, shape: &dyn Geometry, range: f32) -> bool {
        let Some(capsule) = shape.as_capsule() else {
            return self.distance_to(pose, shape, range).is_some();
        };
        let swollen = Capsule {
            radius: capsule.radius + range,
            ..*capsule
        };
        self.parts_in(&swollen.aabb(pose)).any(|part| {
            let at = self.pose * part.pose;
            if let Some(cuboid) = part.shape.0.as_cuboid() {
                let distance = |end| cuboid.distance_to_point(&at, *pose * end, true);
                let (a, b) = (distance(swollen.segment.a), distance(swollen.segment.b));
                if a.min(b) <= swollen.radius || (a + b - swollen.height()) / 2.0 > swollen.radius {
                    return a.min(b) <= swollen.radius;
                }
            }
            match Mesh::of(&*part.shape.0) {
                Some(mesh) => mesh.touches(&swollen.transform_by(&at.inv_mul(pose))),
                None => query::intersection_test(&at, &*part.shape.0, pose, &swollen)
                    .map_or(true, |found| found.intersecting),
            }
        })
    }

    /// A mesh has only a surface, but a player takes a closed one for solid.
    fn encloses(&self, point: Vec3) -> bool {
        let directions = Vec3::AXES.map(|axis| [axis, -axis]);
        let is_around = |part: &Part| {
            let Some(Mesh { triangles, .. }) = Mesh::of(&*part.shape.0) else {
                return false;
            };
            let origin = (self.pose * part.pose).inverse_transform_point(point);
            directions.as_flattened().iter().all(|direction| {
                let ray = Ray::new(origin, *direction);
                let hit = triangles.cast_local_ray_and_get_normal(&ray, f32::MAX, false);
                hit.is_some_and(|hit| triangles.is_backface(hit.feature))
            })
        };
        self.parts.iter().any(is_around) || self.is_pending_around(point, directions.as_flattened())
    }
}

impl Actor {
    /// Whether, moved by `motion`, it comes closer to the body than `distance`.
    pub(super) fn is_within(&self, motion: &Pose, body: &ProxyBody, distance: f32) -> bool {
        let bounds = body.bounds;
        self.colliders
            .iter()
            .filter(|collider| collider.enabled)
            .any(|collider| {
                let bone = *motion * self.bones[collider.capsule.bone].pose;
                let (center, radius) = collider.bounding_ball();
                bounds.loosened(radius).contains_local_point(bone * center)
                    && collider
                        .with_shape(&bone, |pose, shape| {
                            body.distance_to(pose, shape, distance.max(0.0))
                        })
                        .is_some_and(|found| found < distance)
            })
    }
}

impl World {
    /// Puts an aimed actor on its targets, or on the nearest free spot towards `refuge`, a world
    /// point. Loose bodies there are not disturbed.
    pub fn spawn(&mut self, id: ActorId, refuge: Vec3) {
        self.despawn(id);
        if let Some(actor) = self.actors.get_mut(&id) {
            actor.snap();
            actor.active = true;
            let free = self.free_spot(id, &Pose::IDENTITY, refuge);
            self.relocate(id, &free.unwrap_or(Pose::IDENTITY));
        }
    }

    /// `motion`, or the nearest motion towards `refuge`, that leaves the actor and what it holds
    /// clear of everything fixed.
    pub fn free_spot(&self, id: ActorId, motion: &Pose, refuge: Vec3) -> Option<Pose> {
        let actor = self.actors.get(&id)?;
        let at = *motion * actor.bones.first()?.pose.translation;
        let ways = [(refuge - self.origin - at).normalize_or(Vec3::Y), Vec3::Y];
        (0..=SEARCH_STEPS)
            .flat_map(|step| ways.map(|way| way * (step as f32 * SEARCH_STEP * actor.scale)))
            .skip(1)
            .map(|shift| motion.append_translation(shift))
            .find(|motion| self.is_free(actor, motion))
    }

    /// Whether `motion` takes the actor to a free spot without crossing anything fixed.
    pub fn is_open_way(&self, id: ActorId, motion: &Pose) -> bool {
        self.actors.get(&id).is_some_and(|actor| {
            let from = actor
                .bones
                .first()
                .map_or(Vec3::ZERO, |first| first.pose * first.center());
            let ray = Ray::new(from, *motion * from - from);
            let crosses = |body: &ProxyBody| {
                body.parts.iter().any(|part| {
                    part.shape
                        .0
                        .intersects_ray(&(body.pose * part.pose), &ray, 1.0)
                })
            };
            !self.obstacles(actor).any(crosses) && self.is_free(actor, motion)
        })
    }

    fn obstacles<'a>(&'a self, actor: &'a Actor) -> impl Iterator<Item = &'a ProxyBody> {
        self.proxies.iter().filter_map(|(id, body)| {
            let passes = actor.root == Some(*id) || actor.exceptions.contains(id);
            let anchored =
                !body.is_dynamic() || body.linkages.iter().any(|linkage| linkage.other.is_none());
            (anchored && !passes && actor.scans(body)).then_some(body)
        })
    }

    fn is_free(&self, actor: &Actor, motion: &Pose) -> bool {
        let Some(first) = actor.bones.first() else {
            return true;
        };
        // Nothing stops a kinematic actor, so no place is barred to it.
        if first.kinematic {
            return true;
        }
        let depth = -DEEP * actor.scale / 2.0;
        let held = actor
            .held()
            .and_then(|held| self.proxies.get(&held))
            .filter(|held| held.is_portable(2.0 * actor.strength));
        !self.obstacles(actor).any(|body| {
            let hits_held = |held: &ProxyBody| {
                let start = if held.teleported {
                    held.pose
                } else {
                    *motion * held.pose
                };
                held.state.mask & body.state.layer != 0
                    && held.parts.iter().any(|part| {
                        body.distance_to(&(start * part.pose), &*part.shape.0, 0.0)
                            .is_some_and(|d| d < depth)
                    })
            };
            actor.is_within(motion, body, depth)
                || body.encloses(*motion * first.pose.translation)
                || held.is_some_and(hits_held)
        })
    }

    pub(crate) fn holders(&self, body: BodyId) -> usize {
        self.actors
            .values()
            .filter(|actor| actor.held() == Some(body))
            .count()
    }

    /// What an actor holds, and all that is jointed to that. Empty if it cannot carry it off.
    pub(crate) fn load_of(&self, id: ActorId) -> Vec<BodyId> {
        let Some((actor, held)) = self
            .actors
            .get(&id)
            .and_then(|actor| Some((actor, actor.held()?)))
        else {
            return Vec::new();
        };
        let load = self.assembly(held);
        let strength = actor.strength * self.holders(held) as f32;
        let portable = |id| {
            self.proxies
                .get(id)
                .is_some_and(|body| body.is_portable(strength))
        };
        if load.iter().all(portable) {
            load
        } else {
            Vec::new()
        }
    }

    /// Teleports the actor by `motion`, with what it holds if it can carry that, and with what
    /// rests on that. Its velocities turn with it, so that nothing is thrown.
    pub fn relocate(&mut self, id: ActorId, motion: &Pose) {
        let mut load = self.load_of(id);
        match load.first().and_then(|held| self.proxies.get(held)) {
            None => self.release(id, false, false),
            // The other hand has taken it along already, cargo and all.
            Some(held) if held.teleported => {}
            Some(_) => load.extend(self.cargo_of(&load)),
        }
        for (_, body) in self
            .proxies
            .iter_mut()
            .filter(|(id, body)| load.contains(id) && !body.teleported)
        {
            body.remove(&mut self.rapier);
            body.pose = normalized(*motion * body.pose);
            body.state.pose = body.pose;
            body.velocity = body.velocity.rotated(motion.rotation);
            (body.teleported, body.was_landed, body.fresh) = (true, true, true);
            body.measure(0.0);
        }
        for actor in self.actors.values_mut() {
            actor
                .contacts
                .retain(|contact| !load.iter().any(|body| contact.is_with(*body)));
        }
        let Some(actor) = self.actors.get_mut(&id) else {
            return;
        };
        actor.remove(&mut self.rapier);
        for bone in &mut actor.bones {
            bone.pose = normalized(*motion * bone.pose);
            bone.velocity = bone.velocity.rotated(motion.rotation);
        }
        actor.contacts.clear();
        actor.ignored_bodies.clear();
        (actor.support, actor.displaced) = (0.0, true);
    }

    /// As [`Self::relocate`], but the actor arrives without its own speed, and in the ghost's pose
    /// if there is room for that.
    pub fn relocate_to_rest(&mut self, id: ActorId, motion: &Pose) {
        self.relocate(id, motion);
        self.take_ghost_pose(id);
        let Some(actor) = self.actors.get_mut(&id) else {
            return;
        };
        for bone in &mut actor.bones {
            bone.velocity = actor.space.velocity_at(bone.pose * bone.center());
        }
        if let Some(held) = actor.held().and_then(|held| self.proxies.get_mut(&held)) {
            held.velocity = actor.space.velocity_at(held.pose * held.center());
        }
        actor.space.change = Default::default();
    }

    /// Poses the bones as the ghost's, about the first. Fingers stay wrapped around what they hold,
    /// and stay bent where the ghost's would be inside something fixed.
    fn take_ghost_pose(&mut self, id: ActorId) {
        let Some(actor) = self.actors.get(&id).filter(|actor| actor.held().is_none()) else {
            return;
        };
        let Some(first) = actor.bones.first() else {
            return;
        };
        let from_ghost = first.pose * first.last_target.inverse();
        let was_free = self.is_free(actor, &Pose::IDENTITY);
        let mut poses: Vec<_> = actor
            .bones
            .iter()
            .map(|bone| normalized(from_ghost * bone.last_target))
            .collect();
        self.swap_poses(id, &mut poses);
        if was_free && !self.is_free(&self.actors[&id], &Pose::IDENTITY) {
            self.swap_poses(id, &mut poses);
        }
    }

    fn swap_poses(&mut self, id: ActorId, poses: &mut [Pose]) {
        let bones = self.actors.get_mut(&id).into_iter();
        for (bone, pose) in bones.flat_map(|actor| &mut actor.bones).zip(poses) {
            std::mem::swap(&mut bone.pose, pose);
        }
    }

    /// Whether two bodies overlap.
    pub fn overlap(&self, a: BodyId, b: BodyId) -> bool {
        let (Some(a), Some(b)) = (self.proxies.get(&a), self.proxies.get(&b)) else {
            return false;
        };
        a.bounds.intersects(&b.bounds)
            && a.parts.iter().any(|part| {
                b.distance_to(&(a.pose * part.pose), &*part.shape.0, 0.01)
                    .is_some()
            })
    }
}
