//! Keeps the solver's proxy bodies equal to the Godot bodies near its actors, and hands results back.

mod admitting;
mod body;
mod builder;
mod carried;
mod conditions;
mod inertia;
mod joint_drives;
mod joints;
mod library;
mod lookout;
mod mounting;
mod mounts;
mod owner;
mod parts;
mod rig;
mod search;
mod shapes;
mod vehicle;
mod visitor;
mod watch;
mod write_back;

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use godot::classes::CollisionObject3D;
use godot::prelude::*;
use tangible_solver::{BodyId, World};

pub use body::NO_GRAB_GROUP;
use body::{Body, id_of};
use carried::Carried;
use conditions::Conditions;
use joint_drives::TakenOver;
use lookout::Lookout;
pub use mounting::Mounting;
use rig::Rig;
use search::Search;
pub use shapes::{convert_shape, convert_stretched_shape};
use vehicle::Vehicle;
pub use visitor::{Needs, Visitor};
pub use watch::{catch_up, shut_down, start_watching, watch_from_the_start};

pub struct Mirror {
    search: Search,
    bodies: BTreeMap<BodyId, Body>,
    carried: Carried,
    taken_over: TakenOver,
    rigs: Vec<Rig>,
    vehicle: Option<Vehicle>,
    /// Roots, the vehicle, and what joints tie other bodies to. They are mirrored at any distance.
    needed: Vec<(Rid, InstanceId)>,
    /// One for each visitor.
    lookouts: Vec<Lookout>,
    ticks: u64,
    no_grab_group: StringName,
}

fn root_of(visitor: &Visitor) -> Option<(Rid, InstanceId)> {
    let (root, _) = visitor
        .needs
        .root
        .as_ref()
        .filter(|(root, _)| root.is_instance_valid())?;
    let root = root.clone().try_cast::<CollisionObject3D>().ok()?;
    Some((root.get_rid(), root.instance_id()))
}

impl Mirror {
    pub fn new(space: Rid) -> Self {
        Self {
            search: Search::new(space),
            bodies: BTreeMap::new(),
            carried: Carried::default(),
            taken_over: TakenOver::default(),
            rigs: Vec::new(),
            vehicle: None,
            needed: Vec::new(),
            lookouts: Vec::new(),
            ticks: 0,
            no_grab_group: body::NO_GRAB_GROUP.into(),
        }
    }

    pub fn space(&self) -> Rid {
        self.search.space
    }

    pub fn is_jolt(&self) -> bool {
        self.search.is_jolt
    }

    pub fn len(&self) -> usize {
        self.bodies.len()
    }

    pub fn contains(&self, body: Rid) -> bool {
        self.bodies.contains_key(&id_of(body))
    }

    pub fn node(&self, body: BodyId) -> Option<InstanceId> {
        self.bodies.get(&body)?.node
    }

    pub fn bodies_of(&self, node: InstanceId) -> impl Iterator<Item = BodyId> {
        self.bodies
            .iter()
            .filter(move |(_, body)| body.node == Some(node))
            .map(|(id, _)| *id)
    }

    /// The bodies that would collide with something on `layer`.
    pub fn bodies_that_scan(&self, layer: u32) -> impl Iterator<Item = Rid> {
        self.bodies
            .values()
            .filter(move |body| body.mask() & layer != 0)
            .map(|body| body.rid)
    }

    /// While `paused`, Godot's physics stands still, and so nothing can be pushed.
    pub fn refresh(&mut self, world: &mut World, visitors: &[Visitor], paused: bool, dt: f32) {
        self.ticks += 1;
        self.read_rigs(world, visitors, dt);
        self.discover(world, visitors, dt);
        self.drop_mounts(world);
        self.observe(world, visitors, paused, dt);
        world.build_parts(dt);

        self.find_exceptions(world, visitors);
        self.describe_mounts(world, dt);
        self.carried.update(world, visitors, &self.bodies);
    }

    fn find_exceptions(&self, world: &mut World, visitors: &[Visitor]) {
        let has_any = visitors.iter().any(|it| !it.needs.exceptions.is_empty());
        let bodies = self.bodies.iter().take_while(|_| has_any);
        let lineages: Vec<_> = bodies
            .flat_map(|(id, body)| body.lineage().map(|node| (*id, node)))
            .collect();
        for visitor in visitors {
            let Some(actor) = world.actor_mut(visitor.actor) else {
                continue;
            };
            let excepted = (lineages.iter()).filter(|it| visitor.needs.exceptions.contains(&it.1));
            actor.exceptions.clear();
            actor.exceptions.extend(excepted.map(|(id, _)| *id));
            actor.exceptions.dedup();
        }
    }

    fn read_rigs(&mut self, world: &mut World, visitors: &[Visitor], dt: f32) {
        let keys = || visitors.iter().map(rig::key_of);
        self.rigs.retain(|rig| keys().any(|key| key == rig.key));
        for key in keys().filter(|key| *key != (None, None)) {
            if self.rigs.iter().all(|rig| rig.key != key) {
                self.rigs.push(Rig::new(key));
            }
        }
        for rig in &mut self.rigs {
            rig.read(world, visitors);
        }
        self.vehicle = Vehicle::find(&self.rigs, self.vehicle.as_ref(), &self.bodies, world, dt);
        let vehicle = self.vehicle.iter();
        (self.needed).extend(vehicle.map(|vehicle| (vehicle.rid, vehicle.node.instance_id())));
    }

    fn observe(&mut self, world: &mut World, visitors: &[Visitor], paused: bool, dt: f32) {
        let (space, is_jolt) = (self.space(), self.is_jolt());
        let is_crowded = self.lookouts.iter().any(Lookout::is_crowded);
        let conditions = |id: BodyId, world: &World| {
            let has_root = |visitor: &&Visitor| {
                (world.actor(visitor.actor)).is_some_and(|actor| actor.root == Some(id))
            };
            let root = visitors
                .iter()
                .find(has_root)
                .and_then(|v| v.needs.root.as_ref());
            Conditions {
                no_grab_group: &self.no_grab_group,
                space,
                is_jolt,
                paused,
                is_crowded,
                root_mass: root.map(|(_, mass)| *mass),
                rigs: &self.rigs,
                vehicle: self.vehicle.as_ref(),
                tick: self.ticks,
                dt,
            }
        };
        let mut ties = Vec::new();
        self.bodies.retain(|id, body| {
            // After a teleport the regions are elsewhere, and what lay on a held body must follow.
            let in_play = world.is_in_play(*id);
            let wanted = |world: &World| {
                in_play
                    || self.carried.involves(*id)
                    || world.is_held(*id)
                    || self.needed.iter().any(|(rid, _)| id_of(*rid) == *id)
                    || self.lookouts.iter().any(|near| near.covers(*id, world))
            };
            let conditions = conditions(*id, world);
            let stays = body.observe(world, &conditions) && wanted(world);
            if stays {
                ties.extend(
                    body.ties
                        .iter()
                        .filter(|tie| in_play || !tie.is_dynamic)
                        .copied(),
                );
            } else {
                world.forget(*id);
            }
            stays
        });

        // All at once, since a rope carries nobody until the joint at its far end is known.
        self.needed.clear();
        while let Some(tie) = ties.pop() {
            self.needed.push((tie.rid, tie.node));
            let id = id_of(tie.rid);
            if let Entry::Vacant(entry) = self.bodies.entry(id) {
                let (mut body, conditions) =
                    (Body::new(tie.rid, Some(tie.node)), conditions(id, world));
                if body.observe(world, &conditions) {
                    ties.extend(&entry.insert(body).ties);
                }
            }
        }
    }

    fn discover(&mut self, world: &mut World, visitors: &[Visitor], dt: f32) {
        let mut wanted_layers = self
            .bodies
            .values()
            .filter(|body| body.is_dynamic())
            .fold(0, |layers, body| layers | body.mask());
        for visitor in visitors {
            let Some(actor) = world.actor_mut(visitor.actor) else {
                continue;
            };
            let root = root_of(visitor);
            actor.root = root.map(|(rid, _)| id_of(rid));
            wanted_layers |= actor.mask;
            self.needed.extend(root);
            self.needed.extend(&visitor.needs.bodies);
        }
        let verifiable = self
            .bodies
            .values()
            .filter(|body| body.is_verifiable())
            .map(|body| body.rid);
        self.search.begin(verifiable, visitors, wanted_layers);

        let mut found: Vec<(Rid, Option<InstanceId>)> = self
            .needed
            .iter()
            .filter(|(_, node)| node.lookup_validity())
            .map(|(rid, node)| (*rid, Some(*node)))
            .collect();
        let actors = || visitors.iter().map(|visitor| visitor.actor);
        if !actors().eq(self.lookouts.iter().map(|lookout| lookout.actor)) {
            self.lookouts = actors().map(Lookout::new).collect();
        }
        for lookout in &mut self.lookouts {
            lookout.adapt(self.bodies.keys().copied(), world);
            lookout.search(&mut self.search, world, dt, &mut found);
        }
        for (rid, node) in found {
            self.bodies
                .entry(id_of(rid))
                .or_insert_with(|| Body::new(rid, node))
                .last_found = self.ticks;
        }
    }

    /// Takes back how far Godot's step has moved held bodies out of their hands.
    pub fn return_held_bodies(&self, world: &World, dt: f32) {
        let moved = world.write_backs().iter().map(|write_back| write_back.body);
        for id in moved.filter(|id| world.is_held(*id)) {
            if let Some(body) = self.bodies.get(&id) {
                write_back::undo_drift(body, world, dt);
            }
        }
    }

    /// Gives the step's result to the bodies that an actor moved.
    pub fn hand_back(&mut self, world: &mut World) {
        for index in 0..world.write_backs().len() {
            let write_back = world.write_backs()[index];
            if let Some(body) = self.bodies.get(&write_back.body)
                && let Some([from, reached]) = write_back::apply(body, &write_back)
            {
                world.settle(write_back.body, reached);
                for rig in self.rigs.iter_mut().filter(|rig| rig.key.1 == body.node) {
                    rig.follow_root(reached - from);
                }
            }
        }
        self.hand_back_mounts(world);
        self.rigs.iter_mut().for_each(Rig::remember);
        let moved = world.write_backs().iter().map(|write_back| write_back.body);
        let driven = moved.filter(|id| world.is_driving(*id));
        let joints = driven.filter_map(|id| self.node(id)).flat_map(joints::at);
        self.taken_over.set(joints.collect());
        for (id, impulse) in world.reactions() {
            if let Some(body) = self.bodies.get(id) {
                write_back::push(body, *impulse);
            }
        }
    }
}
