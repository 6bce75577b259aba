//! The catalog's entries, and its lists of those that need a look.

use std::collections::BTreeMap;

use glam::Vec3;
use godot::classes::{CollisionObject3D, RigidBody3D};
use godot::prelude::*;
use tangible_solver::Grip;

use crate::convert::{self, ToEngine, ToGlam};

/// The hands' own default layer, which the search for bodies leaves out.
const HAND_LAYER: u32 = 1 << 17;

/// The search reaches a grip of this radius, in meters.
const SEARCHED_RADIUS: f32 = 0.15;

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
    pub(super) settings: Grip,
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
    pub(super) fn read(&self, body: Transform3D) -> Option<Grip> {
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

pub(super) struct Entry {
    /// It may have been freed.
    pub body: Gd<Node3D>,
    pub object: Option<Gd<CollisionObject3D>>,
    rigid: Option<Gd<RigidBody3D>>,
    /// Only the first counts.
    pub grabbables: Vec<(InstanceId, Options)>,
    pub grips: Vec<GripEntry>,
}

#[derive(Default)]
pub struct Catalog {
    /// By body. The order keeps runs repeatable.
    pub(super) entries: BTreeMap<InstanceId, Entry>,
    /// Godot does not tell when a body's layer changes, so they are reviewed in turn, new ones first.
    unreviewed: Vec<InstanceId>,
    reviewed_last: Option<InstanceId>,
    /// Those that are on no layer on which hands search, or that can be taken from beyond that
    /// search. They are in the order in which they are looked at.
    pub(super) unseen: Vec<InstanceId>,
    /// With the world positions at which they were last seen, and the one that is looked at next.
    pub(super) pullables: Vec<InstanceId>,
    pub(super) places: Vec<Vec3>,
    pub(super) next_pullable: usize,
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
    pub(super) fn pullable(&self) -> Option<&Gd<RigidBody3D>> {
        let (_, options) = self.grabbables.first()?;
        let rigid = self
            .rigid
            .as_ref()
            .filter(|_| options.enabled && options.pullable);
        rigid.filter(|rigid| rigid.is_instance_valid() && rigid.is_inside_tree())
    }

    pub(super) fn frozen(&self) -> Option<&Gd<RigidBody3D>> {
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

    pub(super) fn review_next(&mut self) {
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
