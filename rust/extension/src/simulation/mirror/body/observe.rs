//! Brings a body's proxy up to date, reading no more than is due.

use godot::classes::physics_server_3d::{BodyParameter, BodyState as ServerState};
use godot::classes::{PhysicsDirectBodyState3D, PhysicsServer3D};
use godot::prelude::*;
use tangible_hand::Pose;
use tangible_solver::{BodyState, Mobility, Twist, World};

use super::describe::{is_sound, velocity};
use super::{Body, REVIEW_TICKS, id_of};
use crate::convert;
use crate::grab::catalog;
use crate::grab::registry::{self, Reach};
use crate::simulation::mirror::conditions::Conditions;
use crate::simulation::mirror::joints;
use crate::simulation::mirror::owner::{Class, Owner};
use crate::simulation::mirror::rig::Rig;
use crate::tree::moving_parents;

/// In a crowd, all loose bodies are reviewed only this often. So are sleeping ones out of play.
const CROWD_REVIEW_TICKS: u64 = 8;
/// m/s. In a crowd, slower bodies that are out of play are observed only every [`REVIEW_TICKS`].
const RESTING_SPEED: f32 = 0.1;
/// Gravity and inertia read as zero until Godot has stepped a body.
const YOUTH_TICKS: u64 = 2;

impl Body {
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
        let has_stayed = self.last_transform.replace(transform) == Some(transform);
        let period = if in_play {
            REVIEW_TICKS
        } else {
            CROWD_REVIEW_TICKS
        };
        if has_stayed
            && in_play == self.was_in_play
            && !self.age.is_multiple_of(period)
            && self.sleeps_on(&server, world, conditions)
        {
            self.age += 1;
            return true;
        }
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

    /// Whether it was at rest when last observed, and Godot has it asleep. An impulse would wake it.
    fn sleeps_on(&self, server: &PhysicsServer3D, world: &World, conditions: &Conditions) -> bool {
        let is_at_rest = |state: &BodyState| matches!(state.mobility, Mobility::Dynamic(it) if it.velocity == Twist::default());
        self.state.as_ref().is_some_and(is_at_rest)
            && self.age >= YOUTH_TICKS
            && !(conditions.paused || self.is_root || conditions.vehicle.is_some())
            && !world.is_held(id_of(self.rid))
            && server
                .body_get_state(self.rid, ServerState::SLEEPING)
                .booleanize()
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
