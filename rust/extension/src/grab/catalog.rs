//! The bodies that have a `HandGrabbable`, with its settings as plain data.
//!
//! Nothing is done for each of them in a tick, so that any number can lie about. The simulation asks
//! about those near a hand.

use std::collections::BTreeMap;

use glam::Vec3;
use godot::classes::{CollisionObject3D, RigidBody3D};
use godot::prelude::*;
use tangible_solver::GrabRules;

use super::registry::with_catalog;
use crate::convert::ToGlam;

/// The hands' own default layer, which the search for bodies leaves out.
const HAND_LAYER: u32 = 1 << 17;
/// A body that no search finds is mirrored once its origin is within this many meters of a wrist.
const UNSEEN_RANGE: f32 = 1.5;
/// So many of those are looked at for a hand in one tick.
const UNSEEN_LOOKS: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Options {
    pub enabled: bool,
    pub grab_anywhere: bool,
    pub max_hands: usize,
    pub strength_scale: f32,
    pub highlight: bool,
}

struct Entry {
    /// It may have been freed.
    body: Gd<Node3D>,
    object: Option<Gd<CollisionObject3D>>,
    rigid: Option<Gd<RigidBody3D>>,
    /// Only the first counts.
    grabbables: Vec<(InstanceId, Options)>,
}

#[derive(Default)]
pub(super) struct Catalog {
    /// By body. The order keeps runs repeatable.
    entries: BTreeMap<InstanceId, Entry>,
    /// Godot does not tell when a body's layer changes, so they are reviewed in turn, new ones first.
    unreviewed: Vec<InstanceId>,
    reviewed_last: Option<InstanceId>,
    /// Those that are on no layer on which hands search, in the order in which they are looked at.
    unseen: Vec<InstanceId>,
}

/// The nearest body above a node.
pub(super) fn body_above(node: &Gd<Node>) -> Option<Gd<Node3D>> {
    let is_body = |node: &Gd<Node>| {
        let is_csg = |node: &Gd<Node>| node.is_class("CSGShape3D");
        node.is_class("PhysicsBody3D")
            || (is_csg(node) && !node.get_parent().as_ref().is_some_and(is_csg))
    };
    let mut ancestors = std::iter::successors(node.get_parent(), |node| node.get_parent());
    ancestors.find(is_body)?.try_cast().ok()
}

impl Entry {
    fn is_unseen(&self) -> bool {
        let object = self.object.as_ref().filter(|it| it.is_instance_valid());
        object.is_some_and(|object| object.get_collision_layer() & !HAND_LAYER == 0)
    }

    fn frozen(&self) -> Option<&Gd<RigidBody3D>> {
        let rigid = self.rigid.as_ref().filter(|_| !self.grabbables.is_empty());
        rigid.filter(|rigid| rigid.is_instance_valid() && rigid.is_freeze_enabled())
    }
}

impl Catalog {
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    fn entry(&mut self, body: &Gd<Node3D>) -> &mut Entry {
        self.entries.entry(body.instance_id()).or_insert_with(|| {
            self.unreviewed.push(body.instance_id());
            Entry {
                body: body.clone(),
                object: body.clone().try_cast().ok(),
                rigid: body.clone().try_cast().ok(),
                grabbables: Vec::new(),
            }
        })
    }

    /// Adds the grabbable, or brings it up to date.
    pub fn set_grabbable(&mut self, body: &Gd<Node3D>, node: InstanceId, options: Options) {
        let grabbables = &mut self.entry(body).grabbables;
        match grabbables.iter_mut().find(|(known, _)| *known == node) {
            Some((_, known)) => *known = options,
            None => grabbables.push((node, options)),
        }
    }

    pub fn remove(&mut self, body: InstanceId, node: InstanceId) {
        let Some(entry) = self.entries.get_mut(&body) else {
            return;
        };
        entry.grabbables.retain(|(known, _)| *known != node);
        if entry.grabbables.is_empty() {
            self.entries.remove(&body);
            self.unseen.retain(|id| *id != body);
        }
        if self.is_empty() {
            *self = Self::default();
        }
    }

    pub fn grabbable_of(&self, body: InstanceId) -> Option<(InstanceId, Options)> {
        self.entries.get(&body)?.grabbables.first().copied()
    }

    fn review_next(&mut self) {
        let later = self.reviewed_last.and_then(|last| {
            let after = (std::ops::Bound::Excluded(last), std::ops::Bound::Unbounded);
            self.entries.range(after).next()
        });
        let next = later.or_else(|| self.entries.first_key_value());
        self.reviewed_last = next.map(|(id, _)| *id);
        self.unreviewed.extend(self.reviewed_last);
        for id in self.unreviewed.drain(..) {
            let is_unseen = self.entries.get(&id).is_some_and(Entry::is_unseen);
            match (is_unseen, self.unseen.iter().position(|known| *known == id)) {
                (true, None) => self.unseen.push(id),
                (false, Some(at)) => drop(self.unseen.remove(at)),
                _ => {}
            }
        }
    }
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
            };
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
