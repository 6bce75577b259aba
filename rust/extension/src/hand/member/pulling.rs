//! Finds the pullable body that a hand points at, and flies it there once the hand closes.
//!
//! The flight is Godot's own, so the body meets whatever it always does.

use glam::Vec3;
use godot::classes::{
    KinematicCollision3D, PhysicsDirectSpaceState3D, PhysicsRayQueryParameters3D, PhysicsServer3D,
    RigidBody3D,
};
use godot::prelude::*;
use tangible_hand::{Joint, Pose, Side};
use tangible_interaction::grab::pull::{self, Flight, Leg};
use tangible_interaction::pointing::{Aim, AimSettings};
use tangible_solver::{BodyId, World};

use super::Hand;
use crate::convert::{self, ToEngine, ToGlam};
use crate::grab::catalog;
use crate::grab::hand_state::{self, Role};
use crate::grab::registry::{self, Reach};
use crate::hand::HandConfig;
use crate::mechanism::drawing;
use crate::simulation::Needs;
use crate::tracking::read_head;

/// A raycaster's defaults.
const AIM: AimSettings = AimSettings {
    head_downward_offset: 0.2,
    head_side_offset: 0.12,
    following_distance: 0.1,
    vertical_weight: 0.6,
    horizon_weight: 0.3,
};
/// A loose body that lies within this many meters of another's center is taken for a part of that,
/// and hides nothing.
const OWN_PART: f32 = 0.12;
/// The meters of travel from which a hand is closing. That sways its aim, so its choice stands.
const CLOSING: f32 = 0.012;
/// Seconds between an open hand's looks for a body.
const LOOK_INTERVAL: f32 = 0.08;

/// What a hand sees from where it is.
struct View {
    state: Gd<PhysicsDirectSpaceState3D>,
    query: Gd<PhysicsRayQueryParameters3D>,
    space: Rid,
    /// World space, and its units.
    eye: Vec3,
    range: f32,
    scale: f32,
    mask: u32,
}

fn center_of(body: &Gd<RigidBody3D>) -> Vec3 {
    let state = PhysicsServer3D::singleton().body_get_direct_state(body.get_rid());
    let center = state.map_or(Vector3::ZERO, |state| state.get_center_of_mass());
    (body.get_global_position() + center).glam()
}

impl View {
    /// What the line meets first, and where.
    fn cast(&mut self, from: Vec3, to: Vec3, mask: u32) -> Option<(Option<Gd<Node>>, Vec3)> {
        self.query.set_from(from.godot());
        self.query.set_to(to.godot());
        self.query.set_collision_mask(mask);
        let hit = self.state.intersect_ray(&self.query);
        let point = hit.get("position")?.try_to::<Vector3>().ok()?.glam();
        Some((hit.get_or_nil("collider").try_to().ok(), point))
    }

    /// Whether the body is free to come, with nothing that would stop it or the hand on the way.
    fn offers(&mut self, body: &Gd<RigidBody3D>) -> bool {
        let (node, center) = (body.clone().upcast::<Node>(), center_of(body));
        let is_free = catalog::is_pullable(body.instance_id())
            && PhysicsServer3D::singleton().body_get_space(body.get_rid()) == self.space
            && center.distance(self.eye) <= self.range
            && drawing::lies_open(body.instance_id())
            && !node.is_in_group("tangible_no_grab")
            && registry::owner(&node, Reach::Near).is_none()
            && !registry::is_held_physically(&body.clone().upcast());
        let (mask, near) = (self.mask | body.get_collision_mask(), OWN_PART * self.scale);
        is_free
            && self
                .cast(self.eye, center, mask)
                .is_none_or(|(hit, point)| {
                    hit.is_some_and(|hit| {
                        hit == node
                            || node.is_ancestor_of(&hit)
                            || (hit.is_class("RigidBody3D") && point.distance(center) < near)
                    })
                })
    }

    /// The body that the ray hits, or else the one whose center it misses the least.
    fn choose(
        &mut self,
        aim: &Aim,
        near: &[Gd<RigidBody3D>],
        current: Option<InstanceId>,
    ) -> Option<Gd<RigidBody3D>> {
        let hit = self.cast(aim.origin, aim.at(self.range), u32::MAX);
        let hit = hit.and_then(|(hit, _)| hit?.try_cast::<RigidBody3D>().ok());
        let miss = |body: &Gd<RigidBody3D>| {
            let is_current = current == Some(body.instance_id());
            Some((
                pull::miss(aim, center_of(body), self.range, is_current)?,
                body.clone(),
            ))
        };
        let mut missed: Vec<_> = near.iter().filter_map(miss).collect();
        missed.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut all = hit
            .into_iter()
            .chain(missed.into_iter().map(|(_, body)| body));
        all.find(|body| self.offers(body))
    }
}

impl Hand {
    /// Call it once the hand is aimed.
    pub(super) fn point_to_pull(&mut self, config: &HandConfig, needs: &mut Needs, dt: f32) {
        let intent = *self.hand.intent();
        let closed =
            [!intent.is_pinching(), intent.is_pinching()].map(|way| way && intent.is_closed());
        let was_closed = std::mem::replace(&mut self.puller.was_closed, closed);
        if self.puller.is_pulling() {
            let goes_on =
                intent.is_closed() && self.hand.solved().is_some() && self.hand.held().is_none();
            if !(goes_on && self.puller.target().is_some_and(catalog::is_pullable)) {
                self.puller.stop();
            }
        } else {
            let is_free = config.pull_distance > 0.0
                && catalog::has_pullables()
                && self.hand.is_free_to_pull()
                && !self.hand.occupied
                && !self.hand.is_touching();
            // A pinch that turns into a fist is still on its way.
            let may_close =
                !was_closed[0] && (!was_closed[1] || closed[0] || intent.closing() > CLOSING);
            let (grasps, pinches) = (closed[0], closed[1] && !was_closed[1]);
            self.puller.unlooked_for += dt;
            if !(is_free && may_close) {
                self.puller.target = None;
            } else if grasps || pinches || self.puller.unlooked_for > LOOK_INTERVAL {
                let found = self.find_pullable(config, intent.closing() > CLOSING);
                let (target, is_ray_taken) = found.unzip();
                (self.puller.target, self.puller.unlooked_for) = (target, 0.0);
                if let Some(target) = self.puller.target()
                    && (grasps || (pinches && is_ray_taken == Some(false)))
                {
                    drawing::draw(target);
                    catalog::thaw(target);
                    self.puller.flight = Some(Flight::default());
                }
            }
        }
        if let Some(body) = self
            .puller
            .live_target()
            .filter(|_| self.puller.is_pulling())
        {
            self.hand.occupied = true;
            needs.incoming = Some((body.get_rid(), body.instance_id()));
            needs.bodies.extend(needs.incoming);
            needs.exceptions.push(body.instance_id());
        }
    }

    /// With whether the hand's ray is on something else, for which a pinch would be meant.
    fn find_pullable(
        &mut self,
        config: &HandConfig,
        is_closing: bool,
    ) -> Option<(Gd<RigidBody3D>, bool)> {
        let key = (self.source.origin(), config.side);
        let (ray, own) = hand_state::with_all(|all| {
            let ray = all.iter().find_map(|entry| match &entry.role {
                Role::Ray(ray) if (entry.origin, entry.side) == key && entry.tracked.is_some() => {
                    Some(ray.clone())
                }
                _ => None,
            });
            let own = all.iter().find_map(|entry| match &entry.role {
                Role::Physical(hand) if entry.node == self.id => {
                    Some((entry.space, hand.query_proxies.clone()))
                }
                _ => None,
            });
            (ray, own)
        });
        let ((space, query_proxies), scale) = (own?, self.source.play_space.world_scale);
        let aim = match &ray {
            Some(ray) => Aim::along(ray.pose.translation, ray.pose.rotation * Vec3::NEG_Z),
            None => self.own_aim(config.side)?,
        };
        let range = config.pull_distance * scale;
        let near = catalog::pullables_along(&aim, range, scale);
        let current = self.puller.live_target().cloned();
        if near.is_empty() && current.is_none() {
            return None;
        }

        let root = config
            .physics_root
            .clone()
            .and_then(|root| root.try_cast::<godot::classes::CollisionObject3D>().ok());
        let mut query = PhysicsRayQueryParameters3D::new_gd();
        query.set_exclude(
            &query_proxies
                .iter()
                .copied()
                .chain(root.map(|root| root.get_rid()))
                .collect(),
        );
        let mut view = View {
            state: PhysicsServer3D::singleton().space_get_direct_state(space)?,
            query,
            space,
            eye: self.hand.solved()?.position(Joint::MiddleProximal),
            range,
            scale,
            mask: config.settings.collision_mask,
        };
        let body = (current.filter(|body| is_closing && view.offers(body)))
            .or_else(|| view.choose(&aim, &near, self.puller.target()))?;
        let on_ray = ray.and_then(|ray| ray.target);
        Some((
            body.clone(),
            on_ray.is_some_and(|target| target != body.instance_id()),
        ))
    }

    /// The ray that a raycaster would have, in world space.
    fn own_aim(&mut self, side: Side) -> Option<Aim> {
        let (space, ghost) = (self.source.play_space, *self.hand.ghost()?);
        let knuckle = space
            .in_play_space(&ghost[Joint::MiddleProximal])
            .translation;
        let camera = || -> Option<Pose> {
            let camera = self.live_node()?.get_viewport()?.get_camera_3d()?;
            let is_players = camera.is_class("XRCamera3D");
            Some(space.in_play_space(
                &convert::pose(camera.get_global_transform()).filter(|_| is_players)?,
            ))
        };
        let aim = match (self.source.aim, read_head().or_else(camera)) {
            (Some(aim), _) => Aim::along(aim.translation, aim.rotation * Vec3::NEG_Z),
            (None, Some(head)) => self.puller.stabilizer.aim(&AIM, side, &head, knuckle),
            (None, None) => Aim::along(
                knuckle,
                space.in_play_space(&ghost[Joint::Wrist]).rotation * Vec3::Y,
            ),
        };
        Some(aim.transformed(&space.pose, space.world_scale))
    }

    /// Call it once the world has observed the body.
    pub(super) fn fly(&mut self, world: &mut World, dt: f32) {
        let (Some(mut body), Some(mut flight)) =
            (self.puller.live_target().cloned(), self.puller.flight)
        else {
            return;
        };
        let id = BodyId(body.get_rid().to_u64());
        let Some(landing) = self.hand.landing(world, id) else {
            return self.puller.stop();
        };
        match flight.advance(
            &landing.pose,
            &landing.goal,
            self.source.play_space.world_scale,
            dt,
        ) {
            Leg::Move { by, turn } => {
                let along = landing.velocity * dt * f32::from(flight.is_closing_in());
                let fall = body.get_gravity().glam() * dt;
                let velocity = clear_motion(&mut body, by + along) / dt - fall;
                body.set_linear_velocity(velocity.godot());
                body.set_angular_velocity((turn / dt).godot());
                self.puller.flight = Some(flight);
            }
            Leg::Land => {
                self.hand.catch(world, id);
                self.puller.stop();
            }
            Leg::GiveUp => self.puller.stop(),
        }
    }
}

/// As much of a motion as meets nothing, and then slides along what it met. At this speed Godot's
/// own step would miss a pane of glass.
fn clear_motion(body: &mut Gd<RigidBody3D>, motion: Vec3) -> Vec3 {
    let (collision, start) = (KinematicCollision3D::new_gd(), body.get_global_transform());
    let (mut travelled, mut left) = (Vec3::ZERO, motion);
    for _ in 0..2 {
        let from = start.translated(travelled.godot());
        if !body
            .test_move_ex(from, left.godot())
            .collision(&collision)
            .done()
        {
            return travelled + left;
        }
        travelled += collision.get_travel().glam();
        let (rest, normal) = (
            collision.get_remainder().glam(),
            collision.get_normal().glam(),
        );
        left = rest - normal * rest.dot(normal).min(0.0);
    }
    travelled
}
