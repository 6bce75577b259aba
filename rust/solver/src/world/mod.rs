//! The actors of one Godot world, and proxy bodies for the bodies near them.

mod assembly;
mod budget;
mod cargo;
mod contact_rules;
mod description;
mod dispatcher;
mod exchange;
mod foresight;
mod ignored_pairs;
mod linkage;
mod load;
mod mount;
mod patches;
mod placement;
mod proxy;
mod regions;
mod relevance;
mod shifting;
mod squeeze;
mod stepping;
mod support;
mod work;
mod worn;

use std::collections::BTreeMap;

use glam::Vec3;
use rapier3d::prelude::*;

use contact_rules::Rules;
pub(crate) use contact_rules::Tag;
pub use description::{BodyState, Dynamics, Mobility, Part, WriteBack};
pub use linkage::{Freedom, JointDrive, Linkage};
pub(crate) use load::impulse_of;
pub use mount::{Mount, MountAxis};
pub(crate) use proxy::ProxyBody;
pub use regions::Region;
pub(crate) use stepping::Stepping;
pub use support::{ClimbMode, Climber};
pub use work::Work;

use crate::actor::Footing;
use crate::{Actor, BoneDef, Capsule, Contact, Other};

/// The origin moves in steps of this many meters, which `f32` subtracts without error.
const ORIGIN_GRID: f32 = 16.0;
/// Meters. Rapier pairs up all colliders within 8% of this, which at 1 would be much of a pile.
const LENGTH_UNIT: f32 = 0.125;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ActorId(pub(crate) u64);

/// The caller's name for a body.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BodyId(pub u64);

/// Ordered maps keep every loop, and so every result, the same from run to run.
pub struct World {
    pub(crate) rapier: PhysicsWorld,
    ground: RigidBodyHandle,
    origin: Vec3,
    pub(crate) actors: BTreeMap<ActorId, Actor>,
    pub(crate) proxies: BTreeMap<BodyId, ProxyBody>,
    mounts: BTreeMap<BodyId, mount::Mounted>,
    linkage_joints: Vec<ImpulseJointHandle>,
    /// The ends of those joints that are on a moving platform or a vehicle.
    moving_bases: Vec<RigidBodyHandle>,
    write_backs: Vec<WriteBack>,
    reactions: Vec<(BodyId, Vec3)>,
    /// Each active actor, with the box that it stays within in this tick.
    sweeps: Vec<(ActorId, Aabb)>,
    /// Each actor, with each body that it may affect in this tick, or that may stop one of those.
    involved: Vec<(ActorId, BodyId)>,
    /// The boxes in which anything can touch in this tick.
    zones: Vec<Aabb>,
    /// Actors that may touch each other in this tick.
    meetings: Vec<[ActorId; 2]>,
    /// Scratch space for walks over bodies. It is empty between them.
    pub(crate) frontier: Vec<BodyId>,
    found: Vec<(ActorId, Contact)>,
}

impl Default for World {
    fn default() -> Self {
        let mut rapier = PhysicsWorld::new();
        // Each proxy body brings its own gravity, and actors have none.
        rapier.gravity = Vec3::ZERO;
        rapier.narrow_phase = NarrowPhase::with_query_dispatcher(dispatcher::Dispatcher);
        rapier.integration_parameters = IntegrationParameters {
            friction_in_bias_pass: true,
            contact_recycling: false,
            // Clustering merges the two sides of a thin wall, and can keep only the far one.
            contact_clustering: false,
            // Continuous detection tears joints apart. Speculative contacts do its work.
            max_ccd_substeps: 0,
            length_unit: LENGTH_UNIT,
            normalized_allowed_linear_error: 2e-4 / LENGTH_UNIT,
            normalized_max_linear_velocity: 400.0 / LENGTH_UNIT,
            contact_softness: SpringCoefficients::new(240.0, 10.0),
            static_contact_softness: SpringCoefficients::new(240.0, 10.0),
            // This is also how fast a joint is pushed back inside its limit, in rad/s. With less, a
            // pressed finger creeps through. The contact rules keep overlaps gentle.
            normalized_max_corrective_velocity: 20.0 / LENGTH_UNIT,
            ..IntegrationParameters::default()
        };
        let ground = rapier.insert_body(RigidBodyBuilder::fixed());
        Self {
            rapier,
            ground,
            origin: Vec3::ZERO,
            actors: BTreeMap::new(),
            proxies: BTreeMap::new(),
            mounts: BTreeMap::new(),
            linkage_joints: Vec::new(),
            moving_bases: Vec::new(),
            write_backs: Vec::new(),
            reactions: Vec::new(),
            sweeps: Vec::new(),
            involved: Vec::new(),
            zones: Vec::new(),
            meetings: Vec::new(),
            frontier: Vec::new(),
            found: Vec::new(),
        }
    }
}

impl World {
    /// It has no bones, and is inactive until [`Self::spawn`].
    pub fn add_actor(&mut self) -> ActorId {
        let id = (0..)
            .map(ActorId)
            .find(|id| !self.actors.contains_key(id))
            .unwrap_or(ActorId(0));
        self.actors.insert(
            id,
            Actor {
                origin: self.origin,
                ..Actor::default()
            },
        );
        id
    }

    pub fn remove_actor(&mut self, id: ActorId) {
        self.despawn(id);
        self.actors.remove(&id);
    }

    pub fn actor_ids(&self) -> impl Iterator<Item = ActorId> {
        self.actors.keys().copied()
    }

    pub fn actor(&self, id: ActorId) -> Option<&Actor> {
        self.actors.get(&id)
    }

    pub fn actor_mut(&mut self, id: ActorId) -> Option<&mut Actor> {
        self.actors.get_mut(&id)
    }

    /// Gives the actor new bones. Aim it, then [`Self::spawn`] it or set its poses.
    pub fn build_actor(&mut self, id: ActorId, bones: Vec<BoneDef>, capsules: &[Capsule]) {
        if let Some(actor) = self.actors.get_mut(&id) {
            actor.remove(&mut self.rapier);
            actor.build(bones, capsules);
            actor.displaced = true;
        }
    }

    /// Takes the actor out of the simulation.
    pub fn despawn(&mut self, id: ActorId) {
        self.release(id, false, false);
        if let Some(actor) = self.actors.get_mut(&id) {
            actor.remove(&mut self.rapier);
            (actor.active, actor.aimed, actor.watchful) = (false, false, false);
            actor.support = 0.0;
            actor.contacts.clear();
        }
    }

    /// Adds a proxy body, or brings it up to date. Call it once a tick for each.
    pub fn observe(&mut self, id: BodyId, mut state: BodyState, dt: f32) {
        state.pose.translation -= self.origin;
        let proxy = self
            .proxies
            .entry(id)
            .or_insert_with(|| ProxyBody::new(state));
        // Rapier would take a quaternion's other sign for a whole turn.
        state.pose.rotation *= state.pose.rotation.dot(proxy.pose.rotation).signum();
        if self.mounts.contains_key(&id) {
            (proxy.state.friction, proxy.state.bounce) = (state.friction, state.bounce);
        } else if proxy.observe(state, dt) {
            proxy.remove(&mut self.rapier);
        }
    }

    pub fn set_parts(&mut self, id: BodyId, parts: Vec<Part>) {
        if let Some(proxy) = self.proxies.get_mut(&id) {
            proxy.remove(&mut self.rapier);
            proxy.set_parts(parts);
        }
    }

    /// What a body passes through, what it is tied to, and whether a grasp may take it.
    pub fn set_ties(
        &mut self,
        id: BodyId,
        exceptions: Vec<BodyId>,
        linkages: Vec<Linkage>,
        grabbable: bool,
    ) {
        if let Some(proxy) = self.proxies.get_mut(&id) {
            (proxy.exceptions, proxy.linkages, proxy.grabbable) = (exceptions, linkages, grabbable);
        }
    }

    pub fn forget(&mut self, id: BodyId) {
        if let Some(mut proxy) = self.proxies.remove(&id) {
            proxy.remove(&mut self.rapier);
        }
        for actor in self.actors.values_mut() {
            actor.hold.take_if(|hold| hold.target == Other::Body(id));
            actor.contacts.retain(|contact| !contact.is_with(id));
        }
    }

    /// Whether the body could affect an actor in the last step.
    pub fn is_in_play(&self, id: BodyId) -> bool {
        self.proxies
            .get(&id)
            .is_some_and(|proxy| proxy.handle.is_some())
    }

    pub fn is_held(&self, id: BodyId) -> bool {
        self.holders(id) > 0
    }

    /// Says where a character's write-back really took it, in world space.
    pub fn settle(&mut self, id: BodyId, position: Vec3) {
        if let Some(proxy) = self.proxies.get_mut(&id) {
            proxy.pose.translation = position - self.origin;
        }
    }

    pub fn write_backs(&self) -> &[WriteBack] {
        &self.write_backs
    }

    /// Impulses in N s for bodies that got no write-back: for roots, the weight of what their hands
    /// carry or push, and for the obstacles of a pile, what pushed them.
    pub fn reactions(&self) -> &[(BodyId, Vec3)] {
        &self.reactions
    }

    /// Moves the origin near the player. Call it before any actor is aimed.
    pub fn recenter(&mut self, player: Vec3) {
        if player.distance(self.origin) < 1.5 * ORIGIN_GRID {
            return;
        }
        let shift = (player / ORIGIN_GRID).round() * ORIGIN_GRID - self.origin;
        self.origin += shift;
        for actor in self.actors.values_mut() {
            actor.remove(&mut self.rapier);
            actor.rebase(shift);
        }
        for proxy in self.proxies.values_mut() {
            proxy.remove(&mut self.rapier);
            proxy.pose.translation -= shift;
            proxy.state.pose.translation -= shift;
            proxy.measure(0.0);
        }
    }

    pub fn step(&mut self, dt: f32) {
        self.write_backs.clear();
        self.reactions.clear();
        // A body that is first seen gets its shapes after its velocity, and may already be close.
        for body in self.proxies.values_mut().filter(|body| body.fresh) {
            body.measure(dt);
        }
        self.release_torn_holds();
        self.ride_along_with_cargo(dt);
        self.place_mounted(dt);
        self.choose_bodies(dt);
        let mut simulated = false;
        for actor in self.actors.values_mut().filter(|actor| actor.active) {
            actor.diverged = false;
            if actor.is_inserted() {
                simulated = true;
            } else if actor.is_resting() {
                actor.step_at_rest(dt);
            } else {
                actor.contacts.clear();
                actor.untouched += dt;
                actor.step_in_free_space(dt);
            }
        }
        if simulated {
            self.simulate(dt);
        }
        for (id, proxy) in &mut self.proxies {
            proxy.loaded &= simulated;
            self.write_backs
                .extend(proxy.finish_step(*id, &self.rapier, self.origin, dt));
        }
        self.update_bone_proxies(dt);
        self.read_mounted(dt);
    }

    fn simulate(&mut self, dt: f32) {
        for proxy in self.proxies.values() {
            proxy.start_step(&mut self.rapier, dt);
        }
        self.scale_struck_masses();
        self.link_proxies();
        self.find_held_bones();
        self.join_mounted();
        self.attach_holds(dt);
        self.load_welds(dt);
        self.choose_stepping(dt);
        for actor in self.actors.values_mut().filter(|actor| actor.is_inserted()) {
            let footing = footing(actor, &self.proxies, self.ground);
            actor.resize_colliders(&mut self.rapier);
            actor.scale_masses(&mut self.rapier, &footing);
            actor.drive(&mut self.rapier, &footing, dt);
            actor.articulate(&mut self.rapier, dt);
        }
        self.look_ahead(dt);
        self.rapier.integration_parameters.dt = dt;

        let rules = Rules {
            actors: &self.actors,
            proxies: &self.proxies,
            dt,
        };
        self.rapier.step_with_events(&rules, &());

        self.read_contacts();
        let mut sound = true;
        for actor in self.actors.values_mut().filter(|actor| actor.is_inserted()) {
            actor.diverged = !actor.read_step(&mut self.rapier, dt);
            sound &= !actor.diverged;
            actor.carry_limbs(dt);
        }
        if sound {
            self.stop_creep(dt);
            self.share_loads(dt);
            self.push_obstacles(dt);
            self.scale_pinned_masses(dt);
        } else {
            self.start_afresh();
        }
    }

    /// Throws a failed step away, so that none of it reaches the user's bodies.
    fn start_afresh(&mut self) {
        for proxy in self.proxies.values_mut() {
            proxy.remove(&mut self.rapier);
            proxy.loaded = false;
        }
        for actor in self.actors.values_mut().filter(|actor| actor.diverged) {
            actor.remove(&mut self.rapier);
            actor.snap();
            actor.contacts.clear();
            (actor.hold, actor.support, actor.force, actor.displaced) =
                (None, 0.0, Vec3::ZERO, true);
        }
    }
}

fn footing(
    actor: &Actor,
    proxies: &BTreeMap<BodyId, ProxyBody>,
    ground: RigidBodyHandle,
) -> Footing {
    let mass = |proxy: &ProxyBody| proxy.dynamics().map_or(0.0, |dynamics| dynamics.mass);
    let root = actor
        .root
        .filter(|_| actor.is_supporting_root())
        .and_then(|root| proxies.get(&root));
    let held = actor
        .hold
        .as_ref()
        .and_then(|hold| Some((proxies.get(&hold.target.body()?)?, hold.offset())));
    let inertia = |(body, offset): (&ProxyBody, Option<tangible_hand::Pose>)| {
        let dynamics = body.dynamics()?;
        let lever = offset? * dynamics.center_of_mass - actor.bones.first()?.center();
        Some(dynamics.inertia.max_element() + dynamics.mass * lever.length_squared())
    };
    match root.and_then(|root| Some((root, root.handle?))) {
        Some((root, body)) => Footing {
            body,
            rotation: root.pose.rotation,
            root_velocity: Some(root.velocity.linear),
            shift: root.pose.translation - root.state.pose.translation,
            load: mass(root),
            held_inertia: 0.0,
        },
        None => Footing {
            body: ground,
            rotation: glam::Quat::IDENTITY,
            root_velocity: None,
            shift: Vec3::ZERO,
            load: held.map_or(0.0, |(body, _)| mass(body)),
            held_inertia: held.and_then(inertia).unwrap_or(0.0),
        },
    }
}
