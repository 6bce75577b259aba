//! The members of one Godot world, and the order of their tick.

use godot::classes::Engine;
use godot::prelude::*;
use tangible_solver::World;

use super::member::{Factory, Member, Report, Roster, Surroundings};
use super::mirror::{Mirror, Needs, Visitor};
use super::monitors::Counts;
use super::query_proxies::QueryProxies;
use crate::convert::ToGlam;

pub struct Stage {
    world: World,
    mirror: Mirror,
    entries: Vec<Entry>,
    roster: Roster,
    /// Godot's number of the last tick that ran here.
    last_tick: u64,
}

struct Entry {
    /// It may have been freed.
    node: Gd<Node3D>,
    member: Box<dyn Member>,
    query_proxies: QueryProxies,
    /// None while the node cannot process.
    needs: Option<Needs>,
    /// Whether the member has been aimed since it was last switched off. A pause keeps this.
    is_on: bool,
}

fn in_tree(node: &Gd<Node3D>) -> Option<&Node3D> {
    let node = node.is_instance_valid().then(|| &**node);
    node.filter(|node| node.is_inside_tree())
}

pub fn space_of(node: &Gd<Node3D>) -> Option<Rid> {
    Some(in_tree(node)?.get_world_3d()?.get_space())
}

impl Entry {
    fn lend<'a>(
        &'a mut self,
        mirror: &'a Mirror,
        roster: &'a Roster,
    ) -> (&'a mut dyn Member, Surroundings<'a>) {
        (
            &mut *self.member,
            Surroundings {
                mirror,
                roster,
                query_proxies: self.query_proxies.bodies(),
            },
        )
    }

    fn is_for(&self, node: InstanceId) -> bool {
        self.node.instance_id_unchecked() == node
    }

    /// Those that have left the tree are dismissed before a tick.
    fn running_node(&self) -> Option<&Node3D> {
        let node = self.node.is_instance_valid().then(|| &*self.node);
        node.filter(|node| node.can_process())
    }
}

impl Stage {
    pub fn new(space: Rid) -> Self {
        Self {
            world: World::default(),
            mirror: Mirror::new(space),
            entries: Vec::new(),
            roster: Roster::default(),
            last_tick: 0,
        }
    }

    pub fn space(&self) -> Rid {
        self.mirror.space()
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub fn add_counts(&self, to: &mut Counts) {
        to.bodies += self.mirror.len();
        self.world.add_work(&mut to.work);
    }

    pub fn admit(&mut self, node: Gd<Node3D>, factory: Factory) {
        let id = node.instance_id();
        if let Some(entry) = self.entries.iter_mut().find(|entry| entry.is_for(id)) {
            self.roster.enter(entry.member.actor(), id);
            return entry.member.interrupt();
        }
        let member = factory(id, &mut self.world);
        self.roster.enter(member.actor(), id);
        self.entries.push(Entry {
            node,
            member,
            query_proxies: QueryProxies::new(id),
            needs: None,
            is_on: false,
        });
    }

    pub fn hide(&mut self, node: InstanceId) -> Option<Report> {
        let entry = self.entries.iter_mut().find(|entry| entry.is_for(node))?;
        entry.query_proxies.clear();
        Some(entry.member.hide())
    }

    pub fn lend(
        &mut self,
        node: InstanceId,
    ) -> Option<(&mut dyn Member, &mut World, Surroundings<'_>)> {
        let entry = self.entries.iter_mut().find(|entry| entry.is_for(node))?;
        let (member, surroundings) = entry.lend(&self.mirror, &self.roster);
        Some((member, &mut self.world, surroundings))
    }

    /// None unless the node is a member here.
    pub fn lend_mirror(&mut self, node: InstanceId) -> Option<(&mut Mirror, &mut World)> {
        let is_member = self.entries.iter().any(|entry| entry.is_for(node));
        is_member.then_some((&mut self.mirror, &mut self.world))
    }

    pub fn dismiss_absent(&mut self, reports: &mut Vec<Report>) {
        let space = Some(self.space());
        for mut entry in self
            .entries
            .extract_if(.., |entry| space_of(&entry.node) != space)
        {
            let (member, surroundings) = entry.lend(&self.mirror, &self.roster);
            reports.push(member.switch_off(&mut self.world, &surroundings));
            reports.push(member.hide());
            let actor = member.actor();
            self.world.remove_actor(actor);
            self.roster.remove(actor);
        }
    }

    pub fn review(&self, dt: f32) {
        if self.last_tick + 1 == Engine::singleton().get_physics_frames() {
            self.mirror.return_held_bodies(&self.world, dt);
        }
    }

    pub fn tick(&mut self, dt: f32, reports: &mut Vec<Report>) {
        let running = self.entries.iter().find_map(Entry::running_node);
        let Some(first) =
            running.or_else(|| self.entries.iter().find_map(|entry| in_tree(&entry.node)))
        else {
            return;
        };
        let (player, paused) = (
            first.get_global_position().glam(),
            first.get_tree().is_paused(),
        );
        // In a pause everything keeps its state, and hands keep what they hold.
        if paused && running.is_none() {
            return;
        }
        let tick = Engine::singleton().get_physics_frames();
        if std::mem::replace(&mut self.last_tick, tick) + 1 != tick {
            self.entries
                .iter_mut()
                .for_each(|entry| entry.member.interrupt());
        }
        if player.is_finite() {
            self.world.recenter(player);
        }
        self.aim(paused, dt, reports);

        let visitors: Vec<Visitor> = self
            .entries
            .iter()
            .filter_map(|entry| {
                Some(Visitor {
                    actor: entry.member.actor(),
                    needs: entry.needs.as_ref()?,
                    query_proxies: entry.query_proxies.bodies(),
                })
            })
            .collect();
        self.mirror.refresh(&mut self.world, &visitors, paused, dt);
        for entry in self
            .entries
            .iter_mut()
            .filter(|entry| entry.needs.is_some())
        {
            entry.member.prepare(&mut self.world, dt);
        }
        self.world.step(dt);
        self.mirror.hand_back(&mut self.world);

        for entry in &mut self.entries {
            let Some(needs) = &entry.needs else { continue };
            if let Some(actor) = self.world.actor(entry.member.actor()) {
                entry
                    .query_proxies
                    .follow(actor, needs.collision_layer, &self.mirror);
            }
            let (member, surroundings) = entry.lend(&self.mirror, &self.roster);
            reports.push(member.finish(&mut self.world, &surroundings, dt));
        }
    }

    fn aim(&mut self, paused: bool, dt: f32, reports: &mut Vec<Report>) {
        for entry in &mut self.entries {
            if entry.running_node().is_some() {
                entry.needs = Some(entry.member.aim(&mut self.world, dt));
                entry.is_on = true;
            } else if paused {
                // It waits, with what it holds, while another hand works a pause menu.
                entry.needs = None;
                entry.member.interrupt();
                if let Some(actor) = self.world.actor_mut(entry.member.actor()) {
                    actor.rest();
                }
            } else if std::mem::take(&mut entry.is_on) {
                entry.needs = None;
                entry.query_proxies.clear();
                let (member, surroundings) = entry.lend(&self.mirror, &self.roster);
                reports.push(member.switch_off(&mut self.world, &surroundings));
                reports.push(member.hide());
            }
        }
    }
}
