//! The members of one Godot world, and the order of their tick.

use std::collections::BTreeMap;

use godot::classes::Engine;
use godot::prelude::*;
use tangible_solver::{ActorId, World};

use super::member::{Member, Needs, Recruit, Report, Surroundings};
use super::mirror::{Mirror, Visitor};
use super::monitors::Counts;
use super::twins::Twins;
use crate::convert::ToGlam;

/// The node of each actor.
pub type Cast = BTreeMap<ActorId, InstanceId>;

pub struct Stage {
    world: World,
    mirror: Mirror,
    seats: Vec<Seat>,
    cast: Cast,
    /// Godot's number of the last tick that ran here.
    last_tick: u64,
}

struct Seat {
    /// It may have been freed.
    node: Gd<Node3D>,
    member: Box<dyn Member>,
    twins: Twins,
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

impl Seat {
    fn lend<'a>(
        &'a mut self,
        mirror: &'a Mirror,
        cast: &'a Cast,
    ) -> (&'a mut dyn Member, Surroundings<'a>) {
        (
            &mut *self.member,
            Surroundings {
                mirror,
                cast,
                twins: self.twins.bodies(),
            },
        )
    }

    fn is_for(&self, node: InstanceId) -> bool {
        self.node.instance_id_unchecked() == node
    }

    fn running_node(&self) -> Option<&Node3D> {
        in_tree(&self.node).filter(|node| node.can_process())
    }
}

impl Stage {
    pub fn new(space: Rid) -> Self {
        Self {
            world: World::default(),
            mirror: Mirror::new(space),
            seats: Vec::new(),
            cast: Cast::new(),
            last_tick: 0,
        }
    }

    pub fn space(&self) -> Rid {
        self.mirror.space()
    }

    pub fn is_empty(&self) -> bool {
        self.seats.is_empty()
    }

    pub fn add_counts(&self, to: &mut Counts) {
        to.bodies += self.mirror.len();
        to.bone_substeps += self.world.bone_substeps();
    }

    pub fn admit(&mut self, node: Gd<Node3D>, recruit: Recruit) {
        let id = node.instance_id();
        if let Some(seat) = self.seats.iter_mut().find(|seat| seat.is_for(id)) {
            return seat.member.interrupt();
        }
        let member = recruit(id, &mut self.world);
        self.cast.insert(member.actor(), id);
        self.seats.push(Seat {
            node,
            member,
            twins: Twins::new(id),
            needs: None,
            is_on: false,
        });
    }

    pub fn hide(&mut self, node: InstanceId) -> Option<Report> {
        let seat = self.seats.iter_mut().find(|seat| seat.is_for(node))?;
        seat.twins.clear();
        Some(seat.member.hide())
    }

    pub fn lend(
        &mut self,
        node: InstanceId,
    ) -> Option<(&mut dyn Member, &mut World, Surroundings<'_>)> {
        let seat = self.seats.iter_mut().find(|seat| seat.is_for(node))?;
        let (member, surroundings) = seat.lend(&self.mirror, &self.cast);
        Some((member, &mut self.world, surroundings))
    }

    pub fn dismiss_absent(&mut self, reports: &mut Vec<Report>) {
        let space = Some(self.space());
        for mut seat in self
            .seats
            .extract_if(.., |seat| space_of(&seat.node) != space)
        {
            let (member, surroundings) = seat.lend(&self.mirror, &self.cast);
            reports.push(member.switch_off(&mut self.world, &surroundings));
            reports.push(member.hide());
            let actor = member.actor();
            self.world.remove_actor(actor);
            self.cast.remove(&actor);
        }
    }

    pub fn tick(&mut self, dt: f32, reports: &mut Vec<Report>) {
        // In a pause everything keeps its state, and hands keep what they hold.
        let Some(first) = self.seats.iter().find_map(Seat::running_node) else {
            return;
        };
        let (player, paused) = (
            first.get_global_position().glam(),
            first.get_tree().is_paused(),
        );
        let tick = Engine::singleton().get_physics_frames();
        if std::mem::replace(&mut self.last_tick, tick) + 1 != tick {
            self.seats
                .iter_mut()
                .for_each(|seat| seat.member.interrupt());
        }
        if player.is_finite() {
            self.world.recenter(player);
        }
        self.aim(paused, dt, reports);

        let visitors: Vec<Visitor> = self
            .seats
            .iter()
            .filter_map(|seat| {
                Some(Visitor {
                    actor: seat.member.actor(),
                    needs: seat.needs.as_ref()?,
                    twins: seat.twins.bodies(),
                })
            })
            .collect();
        self.mirror.refresh(&mut self.world, &visitors, paused, dt);
        for seat in self.seats.iter_mut().filter(|seat| seat.needs.is_some()) {
            seat.member.prepare(&mut self.world, dt);
        }
        self.world.step(dt);
        self.mirror.hand_back(&mut self.world);

        for seat in &mut self.seats {
            let Some(needs) = &seat.needs else { continue };
            if let Some(actor) = self.world.actor(seat.member.actor()) {
                seat.twins
                    .follow(actor, needs.collision_layer, &self.mirror);
            }
            let (member, surroundings) = seat.lend(&self.mirror, &self.cast);
            reports.push(member.finish(&mut self.world, &surroundings, dt));
        }
    }

    fn aim(&mut self, paused: bool, dt: f32, reports: &mut Vec<Report>) {
        for seat in &mut self.seats {
            if seat.running_node().is_some() {
                seat.needs = Some(seat.member.aim(&mut self.world, dt));
                seat.is_on = true;
            } else if paused {
                // It waits, with what it holds, while another hand works a pause menu.
                seat.needs = None;
                seat.member.interrupt();
                if let Some(actor) = self.world.actor_mut(seat.member.actor()) {
                    actor.rest();
                }
            } else if std::mem::take(&mut seat.is_on) {
                seat.needs = None;
                seat.twins.clear();
                let (member, surroundings) = seat.lend(&self.mirror, &self.cast);
                reports.push(member.switch_off(&mut self.world, &surroundings));
            }
        }
    }
}
