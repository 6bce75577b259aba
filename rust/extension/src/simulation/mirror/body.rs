//! Reads one Godot body for the solver.

use glam::{Mat3, Vec3};
use godot::classes::physics_server_3d::{
    BodyAxis, BodyMode, BodyParameter, BodyState as ServerState,
};
use godot::classes::{
    AnimatableBody3D, CharacterBody3D, CollisionObject3D, CsgShape3D, Engine, PhysicsBody3D,
    PhysicsDirectBodyState3D, PhysicsServer3D, RigidBody3D, StaticBody3D,
};
use godot::prelude::*;
use tangible_hand::Pose;
use tangible_solver::{BodyId, BodyState, Dynamics, Mobility, Twist, World};

use super::joints::Tie;
use super::parts::Parts;
use super::rig::Rig;
use super::vehicle::Vehicle;
use super::{id_of, inertia, joints};
use crate::convert::{self, ToGlam};
use crate::grab::catalog;
use crate::grab::registry::{self, Reach};
use crate::tree::moving_parents;

/// What seldom changes is read in every tick while a body is in play, and otherwise this often.
pub const REVIEW_TICKS: u64 = 4;
/// In a crowd, that is how often for all loose bodies. Those that are out of play and slower than
/// this many m/s are observed at all only every [`REVIEW_TICKS`].
const CROWD_REVIEW_TICKS: u64 = 8;
const RESTING_SPEED: f32 = 0.1;
/// Gravity and inertia read as zero until Godot has stepped a body.
const YOUTH_TICKS: u64 = 2;
pub const NO_GRAB_GROUP: &str = "tangible_no_grab";

pub struct Conditions<'a> {
    pub no_grab_group: &'a StringName,
    pub space: Rid,
    pub is_jolt: bool,
    pub paused: bool,
    pub is_crowded: bool,
    /// Present if the body is a player's. It applies only to a `CharacterBody3D`.
    pub root_mass: Option<f32>,
    pub rigs: &'a [Rig],
    pub vehicle: Option<&'a Vehicle>,
    pub tick: u64,
    pub dt: f32,
}

impl Conditions<'_> {
    pub fn is_vehicle(&self, body: Rid) -> bool {
        self.vehicle.is_some_and(|vehicle| vehicle.rid == body)
    }
}

/// What answers for a body. Using the RID of a freed body prints an error, so it must be known
/// to be alive first.
pub enum Owner {
    Object(Gd<CollisionObject3D>),
    Csg(Gd<CsgShape3D>),
    /// A `GridMap`, or a script that uses the server. The body is alive if a query just found it.
    Unknown,
}

/// The node, if it is of a class that the mirror treats apart. It may have been freed.
pub enum Class {
    Rigid(Gd<RigidBody3D>),
    Character(Gd<CharacterBody3D>),
    Animatable(Gd<AnimatableBody3D>),
    Static(Gd<StaticBody3D>),
    Other,
}

pub struct Body {
    pub rid: Rid,
    pub node: Option<InstanceId>,
    pub owner: Owner,
    /// Found once, since a cast is slow.
    pub class: Class,
    pub last_found: u64,
    pub is_root: bool,
    pub state: Option<BodyState>,
    /// The part of its transform that is no pose.
    pub stretch: Mat3,
    /// Takes the pose that the solver is shown to the one in Godot, for a body aboard a vehicle.
    pub lead: Option<Pose>,
    pub ties: Vec<Tie>,
    is_vehicle: bool,
    is_worn: bool,
    exceptions: Vec<BodyId>,
    parts: Parts,
    gravity: Gravity,
    last_pose: Option<Pose>,
    age: u64,
    was_in_play: bool,
}

/// Godot reports the gravity of its last step, but scripts often change its scale on a grab.
#[derive(Default)]
struct Gravity {
    scale: Option<f32>,
    unscaled: Option<Vec3>,
}

impl Gravity {
    fn foresee(&mut self, reported: Vec3, scale: f32) -> Vec3 {
        let before = self.scale.replace(scale).unwrap_or(scale);
        if before != 0.0 {
            self.unscaled = Some(reported / before);
        }
        self.unscaled
            .filter(|_| before != scale)
            .map_or(reported, |unscaled| unscaled * scale)
    }
}

impl Owner {
    fn of(rid: Rid, node: Option<InstanceId>) -> Self {
        let Some(node) = node else {
            return Self::Unknown;
        };
        let object = Gd::<CollisionObject3D>::try_from_instance_id(node).ok();
        let csg = || Gd::try_from_instance_id(node).ok().map(Self::Csg);
        let owner = object
            .filter(|node| node.get_rid() == rid)
            .map(Self::Object)
            .or_else(csg);
        owner
            .filter(|owner| owner.has(rid))
            .unwrap_or(Self::Unknown)
    }

    fn class(&self) -> Class {
        let Self::Object(node) = self else {
            return Class::Other;
        };
        (node.clone().try_cast().map(Class::Rigid))
            .or_else(|node| node.try_cast().map(Class::Character))
            .or_else(|node| node.try_cast().map(Class::Animatable))
            .or_else(|node| node.try_cast().map(Class::Static))
            .unwrap_or(Class::Other)
    }

    fn has(&self, rid: Rid) -> bool {
        match self {
            // It keeps one body for life, which `of` has compared.
            Self::Object(node) => node.is_instance_valid() && node.is_inside_tree(),
            Self::Csg(node) => {
                let body = || {
                    node.clone()
                        .try_call("_get_root_collision_instance", &[])
                        .ok()
                };
                node.is_instance_valid()
                    && node.is_inside_tree()
                    && body() == Some(rid.to_variant())
            }
            Self::Unknown => false,
        }
    }
}

impl Body {
    pub fn new(rid: Rid, node: Option<InstanceId>) -> Self {
        let owner = Owner::of(rid, node);
        Self {
            rid,
            node,
            class: owner.class(),
            owner,
            last_found: 0,
            is_root: false,
            state: None,
            stretch: Mat3::IDENTITY,
            lead: None,
            ties: Vec::new(),
            is_vehicle: false,
            is_worn: false,
            exceptions: Vec::new(),
            parts: Parts::default(),
            gravity: Gravity::default(),
            last_pose: None,
            age: 0,
            was_in_play: false,
        }
    }

    /// Whether its end can be seen without a query.
    pub fn is_verifiable(&self) -> bool {
        !matches!(self.owner, Owner::Unknown)
    }

    pub fn is_alive(&self) -> bool {
        !self.is_verifiable() || self.owner.has(self.rid)
    }

    pub fn mask(&self) -> u32 {
        self.state.map_or(0, |state| state.mask)
    }

    pub fn is_dynamic(&self) -> bool {
        self.state
            .is_some_and(|state| !matches!(state.mobility, Mobility::Placed { .. }))
    }

    pub fn is_at_or_below(&self, ancestor: InstanceId) -> bool {
        let node = |id| Gd::<Node>::try_from_instance_id(id).ok();
        self.node == Some(ancestor)
            || node(ancestor)
                .zip(self.node.and_then(node))
                .is_some_and(|(ancestor, node)| ancestor.is_ancestor_of(&node))
    }

    /// Returns false if the body is gone.
    pub fn observe(&mut self, world: &mut World, conditions: &Conditions) -> bool {
        let found = if self.is_verifiable() {
            self.owner.has(self.rid)
        } else {
            self.last_found == conditions.tick
        };
        let (id, server) = (id_of(self.rid), PhysicsServer3D::singleton());
        let in_play = world.is_in_play(id);
        let crowd_speed = self.speed_in_crowd(world, conditions);
        if !in_play
            && crowd_speed.is_some_and(|speed| speed < RESTING_SPEED)
            && !conditions
                .tick
                .wrapping_add(id.0)
                .is_multiple_of(REVIEW_TICKS)
        {
            return found;
        }
        if !found || server.body_get_space(self.rid) != conditions.space {
            return false;
        }
        let transform = self.transform(&server);
        let Some((pose, stretch)) = convert::pose_and_stretch(transform) else {
            return false;
        };
        let is_due = match crowd_speed {
            Some(_) => self.age.is_multiple_of(CROWD_REVIEW_TICKS),
            None => in_play || self.age.is_multiple_of(REVIEW_TICKS),
        };
        let review = is_due
            || self.age < YOUTH_TICKS
            || self.is_root != conditions.root_mass.is_some()
            || self.is_vehicle != conditions.is_vehicle(self.rid);
        self.is_root = conditions.root_mass.is_some();
        self.is_vehicle = conditions.is_vehicle(self.rid);

        let mut state = match self.state.filter(|_| !review) {
            Some(state) => state,
            None => self.describe(&server, &pose, conditions),
        };
        if let (true, Mobility::Dynamic(dynamics)) = (review, &mut state.mobility) {
            let scale = server
                .body_get_param(self.rid, BodyParameter::GRAVITY_SCALE)
                .try_to()
                .unwrap_or(1.0);
            dynamics.gravity = self.gravity.foresee(dynamics.gravity, scale);
        }
        state.pose = self.foresee(pose, &state);
        if let (Mobility::Dynamic(dynamics), Some(live)) =
            (&mut state.mobility, self.live_state(review))
        {
            dynamics.velocity = velocity(&live, self.is_root);
        }
        if !is_sound(&state) {
            return false;
        }
        self.state = Some(state);
        self.lead = match (state.mobility, conditions.vehicle) {
            (Mobility::Dynamic(dynamics), Some(vehicle)) if !self.is_root => {
                vehicle.step_of(pose.translation, dynamics.velocity.linear)
            }
            _ => None,
        };
        state.pose = self
            .lead
            .map_or(state.pose, |lead| lead.inv_mul(&state.pose));
        world.observe(id, state, conditions.dt);
        if self.age.is_multiple_of(REVIEW_TICKS) {
            self.is_worn = !self.is_dynamic() && self.is_part_of(conditions.rigs);
        }
        world.set_worn(id, self.is_worn);

        if review {
            let resized = !stretch.abs_diff_eq(self.stretch, 1e-3);
            if resized {
                self.stretch = stretch;
            }
            if let Some(parts) = self.parts.review(
                self.rid,
                &self.owner,
                self.stretch,
                resized,
                self.node.is_some(),
            ) {
                world.set_parts(id, parts);
            }
            if self.age == 0
                || (in_play && (!self.was_in_play || self.age.is_multiple_of(REVIEW_TICKS)))
            {
                self.exceptions = self.read_exceptions();
            }
            self.ties.clear();
            let linkages = match self.node.filter(|_| self.is_dynamic()) {
                Some(node) => joints::linkages(node, conditions, &mut self.ties),
                None => Vec::new(),
            };
            world.set_ties(
                id,
                self.exceptions.clone(),
                linkages,
                self.is_grabbable(conditions),
            );
            world.set_grab_rules(id, self.node.map(catalog::rules_of).unwrap_or_default());
        }
        (self.age, self.was_in_play) = (self.age + 1, in_play);
        true
    }

    /// Its m/s, if it is just one of a crowd.
    fn speed_in_crowd(&self, world: &World, conditions: &Conditions) -> Option<f32> {
        let is_one = conditions.is_crowded && !conditions.paused && !self.is_root;
        let Mobility::Dynamic(dynamics) = self.state.as_ref().filter(|_| is_one)?.mobility else {
            return None;
        };
        (self.ties.is_empty() && !world.is_held(id_of(self.rid)))
            .then(|| dynamics.velocity.linear.length())
    }

    /// Whether it is below the origin or the root of one of these, and moves with that.
    fn is_part_of(&self, rigs: &[Rig]) -> bool {
        let node = self
            .node
            .and_then(|id| Gd::<Node3D>::try_from_instance_id(id).ok());
        node.iter().flat_map(moving_parents).any(|parent| {
            let id = Some(parent.instance_id());
            rigs.iter().any(|rig| rig.key.0 == id || rig.key.1 == id)
        })
    }

    /// The server hears of a script's move only after this tick.
    fn transform(&self, server: &PhysicsServer3D) -> Transform3D {
        match &self.owner {
            Owner::Object(node) => node.get_global_transform(),
            Owner::Csg(node) => node.get_global_transform(),
            Owner::Unknown => server
                .body_get_state(self.rid, ServerState::TRANSFORM)
                .try_to()
                .unwrap_or_default(),
        }
    }

    /// A body that is synced to physics shows each move a tick late, on its node too.
    fn foresee(&mut self, pose: Pose, state: &BodyState) -> Pose {
        let last = self
            .last_pose
            .replace(pose)
            .filter(|last| *last != pose && matches!(state.mobility, Mobility::Placed { .. }));
        match (last, &self.class) {
            (Some(last), Class::Animatable(body)) if body.is_sync_to_physics_enabled() => {
                tangible_solver::extrapolate(&last, &pose)
            }
            _ => pose,
        }
    }

    fn live_state(&self, reviewed: bool) -> Option<Gd<PhysicsDirectBodyState3D>> {
        (!reviewed && self.is_dynamic())
            .then(|| PhysicsServer3D::singleton().body_get_direct_state(self.rid))?
    }

    fn describe(
        &self,
        server: &PhysicsServer3D,
        pose: &Pose,
        conditions: &Conditions,
    ) -> BodyState {
        let parameter = |name| {
            server
                .body_get_param(self.rid, name)
                .try_to::<f32>()
                .unwrap_or(0.0)
        };
        let mode = server.body_get_mode(self.rid);
        let mobility = match (&self.class, conditions.root_mass) {
            _ if conditions.paused || self.is_vehicle => None,
            (Class::Character(body), Some(mass)) => Some(Mobility::Character {
                mass,
                gravity: body.get_gravity().glam(),
                on_floor: body.is_on_floor(),
            }),
            _ if mode == BodyMode::RIGID || mode == BodyMode::RIGID_LINEAR => self
                .dynamics(server, mode, conditions.is_jolt)
                .map(Mobility::Dynamic),
            _ => None,
        };
        let of_static = |body: &StaticBody3D| Twist {
            linear: body.get_constant_linear_velocity().glam(),
            angular: body.get_constant_angular_velocity().glam(),
        };
        let surface = || match &self.class {
            Class::Static(body) => of_static(body),
            Class::Animatable(body) => of_static(body),
            _ => Twist::default(),
        };
        BodyState {
            pose: *pose,
            mobility: mobility.unwrap_or_else(|| Mobility::Placed { surface: surface() }),
            layer: server.body_get_collision_layer(self.rid),
            mask: server.body_get_collision_mask(self.rid),
            friction: parameter(BodyParameter::FRICTION),
            bounce: parameter(BodyParameter::BOUNCE),
        }
    }

    fn dynamics(
        &self,
        server: &PhysicsServer3D,
        mode: BodyMode,
        is_jolt: bool,
    ) -> Option<Dynamics> {
        const AXES: [BodyAxis; 6] = [
            BodyAxis::LINEAR_X,
            BodyAxis::LINEAR_Y,
            BodyAxis::LINEAR_Z,
            BodyAxis::ANGULAR_X,
            BodyAxis::ANGULAR_Y,
            BodyAxis::ANGULAR_Z,
        ];
        let live = &*PhysicsServer3D::singleton().body_get_direct_state(self.rid)?;
        let mut locked_axes = (0..6)
            .filter(|i| server.body_is_axis_locked(self.rid, AXES[*i]))
            .fold(0, |bits, i| bits | 1 << i);
        // Hands never rotate the player.
        if mode == BodyMode::RIGID_LINEAR || self.is_root {
            locked_axes |= 0b111_000;
        }
        let is_locked = locked_axes & 0b111_000 != 0;
        let (inertia, inertia_frame) = inertia::principal(live, is_jolt, is_locked);
        Some(Dynamics {
            velocity: velocity(live, self.is_root),
            mass: server
                .body_get_param(self.rid, BodyParameter::MASS)
                .try_to()
                .ok()
                .filter(|mass| *mass > 0.0)?,
            center_of_mass: live.get_center_of_mass_local().glam(),
            inertia,
            inertia_frame,
            gravity: live.get_total_gravity().glam(),
            linear_damp: live.get_total_linear_damp(),
            angular_damp: live.get_total_angular_damp(),
            locked_axes,
        })
    }

    pub fn read_exceptions(&self) -> Vec<BodyId> {
        let body = match &self.owner {
            Owner::Object(node) if node.is_instance_valid() => node,
            _ => return Vec::new(),
        };
        // Godot prints an error for each excepted body that has since been freed, which is no fault.
        let mut engine = Engine::singleton();
        let printing = engine.is_printing_error_messages();
        engine.set_print_error_messages(false);
        let others = body
            .clone()
            .try_call("get_collision_exceptions", &[])
            .unwrap_or_default();
        engine.set_print_error_messages(printing);
        let others = others
            .try_to::<Array<Option<Gd<PhysicsBody3D>>>>()
            .unwrap_or_default();
        others
            .iter_shared()
            .flatten()
            .map(|other| id_of(other.get_rid()))
            .collect()
    }

    fn is_grabbable(&self, conditions: &Conditions) -> bool {
        let node = match &self.owner {
            Owner::Object(node) => Some(node.clone().upcast()),
            _ => self
                .node
                .and_then(|node| Gd::<Node>::try_from_instance_id(node).ok()),
        };
        node.is_some_and(|node| {
            !node.is_in_group(conditions.no_grab_group)
                && registry::owner(&node, Reach::Near).is_none()
        })
    }
}

fn velocity(live: &PhysicsDirectBodyState3D, is_root: bool) -> Twist {
    Twist {
        linear: live.get_linear_velocity().glam(),
        angular: if is_root {
            Vec3::ZERO
        } else {
            live.get_angular_velocity().glam()
        },
    }
}

fn is_sound(state: &BodyState) -> bool {
    (state.friction + state.bounce).is_finite()
        && match state.mobility {
            Mobility::Placed { surface } => surface.is_finite(),
            Mobility::Character { gravity, .. } => gravity.is_finite(),
            Mobility::Dynamic(d) => {
                d.velocity.is_finite()
                    && (d.center_of_mass + d.inertia + d.gravity).is_finite()
                    && (d.mass + d.linear_damp + d.angular_damp).is_finite()
            }
        }
}
