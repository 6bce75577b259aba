//! The bodies that have a `HandGrabbable` or grips, with their settings as plain data.
//!
//! Nothing is done for each of them in a tick, so that any number can lie about. The simulation asks
//! about those near a hand.

mod entries;

use glam::Vec3;
use godot::classes::RigidBody3D;
use godot::prelude::*;
use tangible_interaction::grab::pull;
use tangible_interaction::pointing::Aim;
use tangible_solver::GrabRules;

use entries::Entry;
pub use entries::{Catalog, GripEntry, Options};

use super::registry::with_catalog;
use crate::convert::ToGlam;

/// A body that no search finds is mirrored once its origin is within this many meters of a wrist.
const UNSEEN_RANGE: f32 = 1.5;
/// So many of those are looked at for a hand in one tick.
const UNSEEN_LOOKS: usize = 8;
/// So many pullable bodies are located anew each time that a hand looks for one.
const PULLABLE_LOOKS: usize = 12;
/// A part of a pullable body may be this many meters from its origin.
const PULLABLE_SIZE: f32 = 1.2;
/// So many of those along a ray are offered.
const PULLABLE_CHOICE: usize = 5;

/// The nearest body above a node.
pub fn body_above(node: &Gd<Node>) -> Option<Gd<Node3D>> {
    let is_body = |node: &Gd<Node>| {
        let is_csg = |node: &Gd<Node>| node.is_class("CSGShape3D");
        node.is_class("PhysicsBody3D")
            || (is_csg(node) && !node.get_parent().as_ref().is_some_and(is_csg))
    };
    let mut ancestors = std::iter::successors(node.get_parent(), |node| node.get_parent());
    ancestors.find(is_body)?.try_cast().ok()
}

pub fn rules_of(body: InstanceId) -> GrabRules {
    with_catalog(|catalog| {
        let mut rules = GrabRules::default();
        let Some(entry) = catalog.entries.get(&body) else {
            return rules;
        };
        if let Some((_, options)) = entry.grabbables.first() {
            rules = GrabRules {
                enabled: options.enabled,
                is_marked: true,
                thaws: entry.frozen().is_some(),
                anywhere: options.grab_anywhere,
                max_hands: options.max_hands,
                strength_scale: options.strength_scale,
                ..rules
            };
        }
        if !entry.grips.is_empty() && entry.body.is_instance_valid() && entry.body.is_inside_tree()
        {
            let place = entry.body.get_global_transform();
            let serving = entry
                .grips
                .iter()
                .filter(|grip| grip.settings.sides.contains(&true));
            rules
                .grips
                .extend(serving.filter_map(|grip| grip.read(place)));
        }
        rules
    })
}

/// Lets a frozen body that has a grabbable move. It runs no user code.
pub fn thaw(body: InstanceId) {
    if let Some(mut frozen) = with_catalog(|catalog| catalog.entries.get(&body)?.frozen().cloned())
    {
        frozen.set_freeze_enabled(false);
    }
}

/// Adds the grabbable bodies near a wrist, in world space, that no search would find.
pub fn find_unseen(wrist: Vec3, world_scale: f32, found: &mut Vec<(Rid, InstanceId)>) {
    with_catalog(|catalog| {
        if catalog.is_empty() {
            return;
        }
        catalog.review_next();
        let looks = catalog.unseen.len().min(UNSEEN_LOOKS);
        for id in &catalog.unseen[..looks] {
            let entry = &catalog.entries[id];
            if let Some(object) = entry.object.as_ref().filter(|it| it.is_instance_valid())
                && entry.body.is_inside_tree()
                && object.get_global_position().glam().distance(wrist) < UNSEEN_RANGE * world_scale
            {
                found.push((object.get_rid(), *id));
            }
        }
        // By half, so that each of two hands comes to see them all.
        catalog.unseen.rotate_left(looks.div_ceil(2));
    });
}

pub fn has_pullables() -> bool {
    with_catalog(|catalog| !catalog.pullables.is_empty())
}

pub fn is_pullable(body: InstanceId) -> bool {
    with_catalog(|catalog| {
        catalog
            .entries
            .get(&body)
            .and_then(Entry::pullable)
            .is_some()
    })
}

/// The few pullable bodies that were last seen nearest to a ray, within `range` along it.
pub fn pullables_along(aim: &Aim, range: f32, world_scale: f32) -> Vec<Gd<RigidBody3D>> {
    with_catalog(|catalog| {
        let count = catalog.pullables.len();
        for _ in 0..count.min(PULLABLE_LOOKS) {
            catalog.next_pullable = (catalog.next_pullable + 1) % count;
            let id = &catalog.pullables[catalog.next_pullable];
            if let Some(body) = catalog.entries.get(id).and_then(Entry::pullable) {
                catalog.places[catalog.next_pullable] = body.get_global_position().glam();
            }
        }
        let size = PULLABLE_SIZE * world_scale;
        let near = pull::nearest(aim, &catalog.places, range + size, size, PULLABLE_CHOICE);
        let body = |at: usize| catalog.entries.get(&catalog.pullables[at])?.pullable();
        near.into_iter().filter_map(body).cloned().collect()
    })
}
