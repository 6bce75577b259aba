//! What a hand or a ragdoll must do to take part in a tick.

use std::any::Any;
use std::collections::BTreeMap;
use std::rc::Rc;

use godot::prelude::*;
use tangible_solver::{ActorId, BodyId, Other, World};

use super::mirror::{Mirror, Needs};
use crate::tree::lineage;

/// Whose each actor is.
#[derive(Default)]
pub struct Roster {
    /// Each actor's node, then that one's parent, and so on.
    lineages: BTreeMap<ActorId, Vec<InstanceId>>,
    /// It changes when one of them comes, goes, or moves in the tree.
    version: u64,
}

impl Roster {
    /// Call it whenever the node has entered the tree.
    pub(super) fn enter(&mut self, actor: ActorId, node: InstanceId) {
        self.lineages.insert(actor, lineage(node).collect());
        self.version += 1;
    }

    pub(super) fn remove(&mut self, actor: ActorId) {
        self.lineages.remove(&actor);
        self.version += 1;
    }

    pub fn version(&self) -> u64 {
        self.version
    }

    /// The actors whose nodes are among `nodes`, or below one of them.
    pub fn at_or_below(&self, nodes: &[InstanceId]) -> impl Iterator<Item = ActorId> {
        let all = self.lineages.iter();
        all.filter(|(_, lineage)| lineage.iter().any(|node| nodes.contains(node)))
            .map(|(actor, _)| *actor)
    }
}

/// Work that runs user code: it moves nodes, writes trackers and emits signals. It is called once
/// no borrow is held, and its node may have been freed by then.
pub type Report = Box<dyn FnOnce()>;

/// Makes the member for a node.
pub type Factory = fn(InstanceId, &mut World) -> Box<dyn Member>;

/// Each tick calls `aim`, `prepare` and `finish`, in this order. None may run user code.
pub trait Member: Any {
    fn actor(&self) -> ActorId;

    /// Reads the node and its ghost, and sets the actor's targets.
    fn aim(&mut self, world: &mut World, dt: f32) -> Needs;

    /// The bodies around the targets are known now, so the actor can be placed among them.
    fn prepare(&mut self, world: &mut World, dt: f32);

    /// After the step, and after the user's bodies have been given its result.
    fn finish(&mut self, world: &mut World, surroundings: &Surroundings, dt: f32) -> Report;

    /// Ticks were missed, or the node moved in the tree: the ghost's next step is no motion.
    fn interrupt(&mut self);

    /// Takes the actor out of the world until the next `aim`.
    fn switch_off(&mut self, world: &mut World, surroundings: &Surroundings) -> Report;

    /// A hand has just taken the member, or let go of it.
    fn report_holds(&mut self, _world: &World, _surroundings: &Surroundings) -> Option<Report> {
        None
    }

    /// The node is leaving the tree.
    fn hide(&mut self) -> Report;
}

/// Translates the solver's names to nodes, and back.
pub struct Surroundings<'a> {
    pub(super) mirror: &'a Mirror,
    pub roster: &'a Roster,
    /// The bodies by which Godot's queries see the member.
    pub query_proxies: Rc<[Rid]>,
}

impl Surroundings<'_> {
    pub fn space(&self) -> Rid {
        self.mirror.space()
    }

    /// None for a body that was made on the physics server, without a node.
    pub fn node(&self, other: Other) -> Option<InstanceId> {
        match other.body().map_or(other, BodyId::as_other) {
            Other::Body(body) => self.mirror.node(body),
            Other::Bone(actor, _) => self.roster.lineages.get(&actor)?.first().copied(),
        }
    }

    /// A `GridMap` has several.
    pub fn bodies_of(&self, node: InstanceId) -> impl Iterator<Item = BodyId> {
        self.mirror.bodies_of(node)
    }
}
