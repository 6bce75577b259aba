//! Says, for the debug view, why a hand does not take the thing that it is at.

use godot::classes::base_material_3d::BillboardMode;
use godot::classes::label_3d::DrawFlags;
use godot::classes::{
    CollisionObject3D, Label3D, PhysicsShapeQueryParameters3D, RigidBody3D, SphereShape3D,
};
use godot::prelude::*;
use tangible_hand::gesture::{grasp_point, pinch_point};
use tangible_solver::{GrabMode, HandSettings};

use super::HandView;
use crate::convert::ToEngine;
use crate::grab::catalog;
use crate::grab::hand_state::{self, Role};
use crate::grab::registry::{self, Reach};
use crate::queries::await_shape;
use crate::simulation::NO_GRAB_GROUP;
use crate::skin::Helper;

/// Meters from between the fingers. The nearest body is found to within these steps.
const RANGES: [f32; 6] = [0.02, 0.04, 0.07, 0.11, 0.16, 0.25];
/// The most bodies that are looked at in each range.
const MOST_BODIES: usize = 12;
/// Meters.
const LABEL_HEIGHT: f32 = 0.12;
const PIXEL_SIZE: f32 = 0.0004;

/// The hand that does not take.
pub struct Taker<'a> {
    pub node: Gd<Node3D>,
    pub settings: HandSettings,
    pub physics_root: Option<Gd<Node3D>>,
    pub exceptions: &'a [InstanceId],
}

#[derive(Default)]
pub struct Refusal {
    label: Option<Helper<Label3D>>,
    /// One for each range, and the world scale that they were made for.
    spheres: (Vec<Gd<SphereShape3D>>, f32),
}

impl Refusal {
    /// The label is empty while the hand has a target, or nothing is near.
    pub fn draw(&mut self, hand: &Taker, view: &HandView) {
        let owner = hand.node.instance_id();
        let nearest = (!registry::has_target(owner)).then(|| self.nearest(hand, view));
        let text = nearest.flatten().map_or_else(String::new, |(body, range)| {
            format!("{}: {}", body.get_name(), reason(hand, &body, range))
        });
        self.label.take_if(|label| label.get().is_none());
        let Some(mut label) = self.label.get_or_insert_with(|| create(owner)).get() else {
            return;
        };
        label.set_text(&text);
        label.set_pixel_size(PIXEL_SIZE * view.world_scale);
        if let Some(solved) = view.solved {
            let above = Vector3::UP * LABEL_HEIGHT * view.world_scale;
            label.set_position(grasp_point(solved).godot() + above);
        }
    }

    /// With the range that it is in. A table counts only if nothing on it is near.
    fn nearest(&mut self, hand: &Taker, view: &HandView) -> Option<(Gd<Node3D>, f32)> {
        let (solved, node) = (view.solved?, &hand.node);
        let mut space = node.get_world_3d()?.get_direct_space_state()?;
        if self.spheres.1 != view.world_scale {
            let sphere = |range: &f32| {
                let mut sphere = SphereShape3D::new_gd();
                sphere.set_radius(range * view.world_scale);
                await_shape(sphere.get_rid());
                sphere
            };
            self.spheres = (RANGES.iter().map(sphere).collect(), view.world_scale);
        }
        let mut query = PhysicsShapeQueryParameters3D::new_gd();
        let point = grasp_point(solved).midpoint(pinch_point(solved));
        query.set_transform(Transform3D::new(Basis::IDENTITY, point.godot()));
        let mut seen: Array<Rid> = hand_state::with_all(|states| {
            let proxies = states.iter().filter_map(|state| match &state.role {
                Role::Physical(hand) => Some(hand.query_proxies.iter().copied()),
                Role::Ray(_) => None,
            });
            proxies.flatten().collect()
        });
        let mut fixed = None;
        for (sphere, range) in self.spheres.0.iter().zip(RANGES) {
            query.set_shape_rid(sphere.get_rid());
            // One at a time, since Jolt gives a result for each triangle.
            for _ in 0..MOST_BODIES {
                query.set_exclude(&seen);
                let hits = space.intersect_shape_ex(&query).max_results(1).done();
                let Some(hit) = hits.get(0) else { break };
                seen.push(hit.get("rid")?.try_to::<Rid>().ok()?);
                let body = hit.get_or_nil("collider").try_to::<Gd<Node3D>>().ok();
                let Some(body) = body.filter(|body| hand.physics_root.as_ref() != Some(body))
                else {
                    continue;
                };
                if body.is_class("RigidBody3D") || catalog::rules_of(body.instance_id()).is_marked {
                    return Some((body, range));
                }
                fixed.get_or_insert((body, range));
            }
        }
        fixed.filter(|(_, range)| *range <= RANGES[2])
    }
}

/// The first of the rules of taking that the body fails. It is within `range` meters.
fn reason(hand: &Taker, body: &Gd<Node3D>, range: f32) -> String {
    let (settings, rules) = (hand.settings, catalog::rules_of(body.instance_id()));
    let node = body.clone().upcast::<Node>();
    let object = body.clone().try_cast::<CollisionObject3D>().ok();
    let layer = object.map_or(u32::MAX, |object| object.get_collision_layer());
    let rigid = body.clone().try_cast::<RigidBody3D>().ok();
    let is_excepted = hand.exceptions.iter().any(|id| {
        Gd::<Node>::try_from_instance_id(*id).is_ok_and(|it| it == node || it.is_ancestor_of(&node))
    });
    let is_plain = !rules.is_marked && rules.grips.is_empty();

    let reason = if node.is_in_group(NO_GRAB_GROUP) {
        &format!("opted out, by the group {NO_GRAB_GROUP}")
    } else if !rules.enabled {
        "opted out, since its HandGrabbable is off"
    } else if is_excepted {
        "opted out, by a collision exception"
    } else if registry::owner(&node, Reach::Near).is_some() {
        "left to its GenericManipulator"
    } else if !rules.is_marked && layer & settings.collision_mask == 0 {
        let layers = (0..32).filter(|bit| layer >> bit & 1 == 1);
        let layers: Vec<_> = layers.map(|bit| (bit + 1).to_string()).collect();
        let frozen = rigid.is_some_and(|rigid| rigid.is_freeze_enabled());
        &format!(
            "on layer {}, which is not in collision_mask{}",
            layers.join(", "),
            if frozen { ", and frozen" } else { "" }
        )
    } else if settings.grab_mode == GrabMode::Manual {
        "grab_mode is Manual"
    } else if is_plain && rigid.as_ref().is_some_and(|it| it.is_freeze_enabled()) {
        "frozen, and has no HandGrabbable"
    } else if is_plain && rigid.is_none() {
        match hand.physics_root {
            Some(_) => "fixed, so the fingers must close on it",
            None => "fixed, and the hand has no physics_root",
        }
    } else if !rules.anywhere {
        "taken only at its grips, which are too far"
    } else if range > settings.grab_reach + RANGES[1] {
        "too far"
    } else if is_plain
        && rigid.is_some_and(|it| it.get_mass() * it.get_gravity().length() >= settings.strength)
    {
        "too heavy to lift, so the fingers must close on it"
    } else if settings.grab_mode == GrabMode::Friction || settings.grab_reach == 0.0 {
        "the fingers must close on it"
    } else {
        "too far from open fingers, or behind something"
    };
    reason.to_owned()
}

fn create(owner: InstanceId) -> Helper<Label3D> {
    let mut label = Label3D::new_alloc();
    label.set_name("DebugLabel");
    label.set_billboard_mode(BillboardMode::ENABLED);
    label.set_draw_flag(DrawFlags::DISABLE_DEPTH_TEST, true);
    label.set_as_top_level(true);
    Helper::attach(label, owner, false)
}
