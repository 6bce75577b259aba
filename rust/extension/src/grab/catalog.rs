//! The bodies that have a `HandGrabbable` or grips, with their settings as plain data.
//!
//! Nothing is done for each of them in a tick, so that any number can lie about. The simulation asks
//! about those near a hand.

use std::collections::BTreeMap;

use glam::Vec3;
use godot::classes::{CollisionObject3D, RigidBody3D};
use godot::prelude::*;
use tangible_interaction::grab::pull;
use tangible_interaction::pointing::Aim;
use tangible_solver::{GrabRules, Grip};

use super::registry::with_catalog;
use crate::convert::{self, ToEngine, ToGlam};

/// The hands' own default layer, which the search for bodies leaves out.
const HAND_LAYER: u32 = 1 << 17;
/// A body that no search finds is mirrored once its origin is within this many meters of a wrist.
const UNSEEN_RANGE: f32 = 1.5;
/// So many of those are looked at for a hand in one tick.
const UNSEEN_LOOKS: usize = 8;
/// The search reaches a grip of this radius, in meters.
const SEARCHED_RADIUS: f32 = 0.15;
/// So many pullable bodies are located anew each time that a hand looks for one.
const PULLABLE_LOOKS: usize = 12;
/// A part of a pullable body may be this many meters from its origin.
const PULLABLE_SIZE: f32 = 1.2;
/// So many of those along a ray are offered.
const PULLABLE_CHOICE: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Options {
    pub enabled: bool,
    pub grab_anywhere: bool,
    pub max_hands: usize,
    pub pullable: bool,
    pub strength_scale: f32,
    pub highlight: bool,
}

pub struct GripEntry {
    node: InstanceId,
    /// From the grip up to the body's child. Any of them may move, or have been freed.
    chain: Vec<Gd<Node3D>>,
    settings: Grip,
}

impl GripEntry {
    pub fn new(node: &Gd<Node3D>, body: &Gd<Node3D>, settings: Grip) -> Self {
        let chain = std::iter::successors(Some(node.clone()), |node| node.get_parent_node_3d());
        Self {
            node: node.instance_id(),
            chain: chain.take_while(|node| node != body).collect(),
            settings,
        }
    }

    /// In the frame that the solver has for the body. Local transforms stay exact far from the origin.
    fn read(&self, body: Transform3D) -> Option<Grip> {
        let (body_pose, stretch) = convert::pose_and_stretch(body)?;
        let top = self.chain.last().filter(|top| top.is_instance_valid())?;
        // Below a plain `Node`, or as a top-level one, it does not move with the body.
        let start = match top.get_parent_node_3d() {
            Some(_) => Transform3D::new(stretch.godot(), Vector3::ZERO),
            None => body_pose.inverse().godot(),
        };
        let place = self.chain.iter().rev().try_fold(start, |place, node| {
            node.is_instance_valid()
                .then(|| place * node.get_transform())
        })?;
        Some(Grip {
            pose: convert::pose_and_stretch(place)?.0,
            ..self.settings
        })
    }
}

struct Entry {
    /// It may have been freed.
    body: Gd<Node3D>,
    object: Option<Gd<CollisionObject3D>>,
    rigid: Option<Gd<RigidBody3D>>,
    /// Only the first counts.
    grabbables: Vec<(InstanceId, Options)>,
    grips: Vec<GripEntry>,
}

#[derive(Default)]
pub struct Catalog {
    /// By body. The order keeps runs repeatable.
    entries: BTreeMap<InstanceId, Entry>,
    /// Godot does not tell when a body's layer changes, so they are reviewed in turn, new ones first.
    unreviewed: Vec<InstanceId>,
    reviewed_last: Option<InstanceId>,
    /// Those that are on no layer on which hands search, or that can be taken from beyond that
    /// search. They are in the order in which they are looked at.
    unseen: Vec<InstanceId>,
    /// With the world positions at which they were last seen, and the one that is looked at next.
    pullables: Vec<InstanceId>,
    places: Vec<Vec3>,
    next_pullable: usize,
}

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

impl Entry {
    fn is_unseen(&self) -> bool {
        let object = self.object.as_ref().filter(|it| it.is_instance_valid());
        object.is_some_and(|object| {
            object.get_collision_layer() & !HAND_LAYER == 0
                || self
                    .grips
                    .iter()
                    .any(|grip| grip.settings.radius > SEARCHED_RADIUS)
        })
    }

    /// The body, if hands may pull it.
    fn pullable(&self) -> Option<&Gd<RigidBody3D>> {
        let (_, options) = self.grabbables.first()?;
        let rigid = self
            .rigid
            .as_ref()
            .filter(|_| options.enabled && options.pullable);
        rigid.filter(|rigid| rigid.is_instance_valid() && rigid.is_inside_tree())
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
                grips: Vec::new(),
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
        self.list_pullable(body.instance_id());
    }

    /// Adds the grip, or brings it up to date.
    pub fn set_grip(&mut self, body: &Gd<Node3D>, grip: GripEntry) {
        let grips = &mut self.entry(body).grips;
        match grips.iter_mut().find(|known| known.node == grip.node) {
            Some(known) => *known = grip,
            None => grips.push(grip),
        }
    }

    fn list_pullable(&mut self, body: InstanceId) {
        if let Some(at) = self.pullables.iter().position(|id| *id == body) {
            self.pullables.swap_remove(at);
            self.places.swap_remove(at);
        }
        if let Some(rigid) = self.entries.get(&body).and_then(Entry::pullable) {
            self.pullables.push(body);
            self.places.push(rigid.get_global_position().glam());
        }
    }

    pub fn remove(&mut self, body: InstanceId, node: InstanceId) {
        let Some(entry) = self.entries.get_mut(&body) else {
            return;
        };
        entry.grabbables.retain(|(known, _)| *known != node);
        entry.grips.retain(|known| known.node != node);
        if entry.grabbables.is_empty() && entry.grips.is_empty() {
            self.entries.remove(&body);
            self.unseen.retain(|id| *id != body);
        }
        self.list_pullable(body);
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
