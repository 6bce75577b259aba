//! Finds where the arc lands, and takes the player there.

use glam::Vec3;
use godot::classes::{Area3D, CharacterBody3D, PhysicsServer3D, RigidBody3D};
use godot::prelude::*;
use tangible_interaction::pointing::{Aim, Arc, ArcSettings, Stance};

use super::casts::{Casts, Contact, Filter};
use super::hand_teleport::HandTeleport;
use crate::convert::ToEngine;
use crate::tree::moving_parents;

pub struct TeleportSettings {
    pub valid_mask: u32,
    /// Invalid terrain and blockers: both end the arc where the player may not go.
    pub forbidden_mask: u32,
    pub obstacle_mask: u32,
    /// Radians.
    pub max_slope: f32,
    pub moves_player: bool,
    pub arc: ArcSettings,
}

/// An arc, cut off where it first hit something.
#[derive(Clone)]
pub struct Landing {
    arc: Arc,
    length: usize,
    pub contact: Option<Contact>,
    pub valid: bool,
}

impl Landing {
    /// None when the ray is too high for an arc, or when no layer could stop one. Nothing below the
    /// nodes of `rig` stops it.
    pub fn trace(
        settings: &TeleportSettings,
        aim: &Aim,
        stance: &Stance,
        rig: [Option<&Gd<Node3D>>; 2],
        casts: &mut Casts,
    ) -> Option<Self> {
        let mask = settings.valid_mask | settings.forbidden_mask;
        if mask == 0 {
            return None;
        }
        let mut landing = Self {
            arc: Arc::new(&settings.arc, aim, stance)?,
            length: Arc::POINT_COUNT,
            contact: None,
            valid: false,
        };
        let passes = |hit: &Contact| {
            let is_worn =
                |body: &Gd<Node3D>| moving_parents(body).any(|parent| rig.contains(&Some(&parent)));
            // An area can forbid a zone, but nobody can stand on one.
            area_layer(hit).is_some_and(|layer| layer & settings.forbidden_mask == 0)
                || hit.body.as_ref().is_some_and(is_worn)
        };
        let first_hit = |casts: &mut Casts, from: Vec3, to: Vec3| {
            casts.skipping(
                |casts| casts.ray(from, to, Filter { mask, areas: true }),
                passes,
            )
        };
        let points = &mut landing.arc.points;
        // A tracked hand passes through walls, and the player must not go after it.
        if let Some(wall) = first_hit(casts, stance.feet + stance.up * stance.height, aim.origin) {
            points[1] = wall.position;
            (landing.length, landing.contact) = (2, Some(wall));
            return Some(landing);
        }
        for end in 1..points.len() {
            // Each ray overlaps the next: a surface that lies just at a joint could slip between.
            let step = points[end] - points[end - 1];
            if let Some(contact) = first_hit(casts, points[end - 1], points[end] + step * 0.01) {
                points[end] = contact.position;
                landing.length = end + 1;
                landing.valid = is_standable(settings, &contact, stance, casts);
                landing.contact = Some(contact);
                break;
            }
        }
        Some(landing)
    }

    pub fn points(&self) -> &[Vec3] {
        &self.arc.points[..self.length]
    }

    pub fn destination(&self) -> Option<Vec3> {
        let contact = self.contact.as_ref().filter(|_| self.valid);
        contact.map(|contact| contact.position)
    }
}

fn area_layer(contact: &Contact) -> Option<u32> {
    let area = contact.body.clone()?.try_cast::<Area3D>().ok()?;
    Some(area.get_collision_layer())
}

fn is_standable(
    settings: &TeleportSettings,
    ground: &Contact,
    stance: &Stance,
    casts: &mut Casts,
) -> bool {
    // The server also knows the layers of CSG shapes and grid maps.
    let layer = area_layer(ground)
        .unwrap_or_else(|| PhysicsServer3D::singleton().body_get_collision_layer(ground.rid));
    let room = stance.capsule_at(ground.position, ground.normal);
    let obstacles = Filter::bodies(settings.obstacle_mask);
    layer & settings.forbidden_mask == 0
        && ground.normal.angle_between(stance.up) <= settings.max_slope + 1e-3
        && (obstacles.mask == 0 || !casts.capsule_overlaps(room, stance.up, obstacles))
}

/// A confirmed teleport.
pub struct Jump {
    pub destination: Vec3,
    pub feet: Vec3,
    /// Both None leaves the moving to the game.
    pub origin: Option<InstanceId>,
    pub physics_root: Option<InstanceId>,
}

impl Jump {
    /// The node that stands for the player who is moved.
    pub fn player(&self) -> Option<InstanceId> {
        self.physics_root.or(self.origin)
    }

    pub fn perform(&self) {
        let root = in_scene(self.physics_root);
        // A rig may also keep its body below the origin or beside it. Then both must move.
        let rides = |origin: &Gd<Node3D>| root.iter().any(|root| root.is_ancestor_of(origin));
        let origin = in_scene(self.origin).filter(|origin| !rides(origin));
        let offset = (self.destination - self.feet).godot();
        let goals = [origin, root]
            .map(|node| node.map(|node| (node.instance_id(), node.get_global_position() + offset)));
        for (id, position) in goals.into_iter().flatten() {
            if let Some(node) = in_scene(Some(id)) {
                put_at_rest(node, position);
            }
        }
    }
}

fn in_scene(id: Option<InstanceId>) -> Option<Gd<Node3D>> {
    let node = Gd::<Node3D>::try_from_instance_id(id?).ok();
    node.filter(|node| node.is_inside_tree())
}

fn put_at_rest(node: Gd<Node3D>, position: Vector3) {
    if let Ok(mut body) = node.clone().try_cast::<CharacterBody3D>() {
        body.set_velocity(Vector3::ZERO);
    } else if let Ok(mut body) = node.clone().try_cast::<RigidBody3D>() {
        body.set_linear_velocity(Vector3::ZERO);
    }
    let transform = Transform3D::new(node.get_global_basis(), position);
    HandTeleport::place(Some(node), transform);
}
