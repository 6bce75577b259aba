//! A Godot body as the solver knows it, and its body in Rapier.

use glam::{Quat, Vec3};
use rapier3d::parry::bounding_volume::{Aabb, BoundingVolume};
use rapier3d::prelude::*;
use tangible_hand::Pose;

use super::patches::Pending;
use super::worn::Wear;
use super::{BodyId, BodyState, Dynamics, Linkage, Mobility, Part, Tag};
use crate::grab::{GrabRules, Weld};
use crate::motion::Twist;
use crate::ragdoll::BoneProxy;

pub(crate) struct ProxyBody {
    /// Its pose is relative to the solver's origin.
    pub state: BodyState,
    /// Where the step starts it.
    pub pose: Pose,
    /// At the center of mass.
    pub velocity: Twist,
    pub parts: Vec<Part>,
    pub(super) pending: Vec<Pending>,
    /// Around the parts, in the body's frame.
    pub(super) local_bounds: Aabb,
    /// Around wherever it can be in this tick.
    pub bounds: Aabb,
    pub exceptions: Vec<BodyId>,
    pub linkages: Vec<Linkage>,
    /// For each linkage, the meters by which Godot had let it come apart, in its other frame.
    pub(super) slack: Vec<Vec3>,
    pub grabbable: bool,
    pub rules: GrabRules,
    /// That of the bone, while it is welded to one.
    pub handle: Option<RigidBodyHandle>,
    pub weld: Option<Weld>,
    /// Set if it stands for a ragdoll's bone.
    pub bone: Option<BoneProxy>,
    /// Whether it was pressed against another body in the last step.
    pub pressed: bool,
    /// How many times its mass its body in Rapier has.
    pub(super) mass_scale: f32,
    /// Whether the player hung from it, or from a body that is jointed to it, in the last step.
    pub(super) carries_player: bool,
    /// Whether it is the body of a player who hung so.
    pub(super) swings: bool,
    /// Whether its script sped it up in the last tick, if it is a character.
    pub(super) was_shoved: bool,
    pub(super) wear: Wear,
    /// How far Godot moved it between its last two observations.
    pub(super) last_step: Vec3,
    /// Whether one of its linkages was near the end of its range.
    pub at_limit: bool,
    /// Whether Godot's result for it was set aside, so that it must be put back.
    pub(super) overruled: bool,
    /// It appeared, jumped or changed shape, so it may overlap an actor.
    pub fresh: bool,
    pub teleported: bool,
    /// Whether an actor may affect it in this tick, or it may stop a body that one does.
    pub is_needed: bool,
    /// The meters by which an actor may push it in this tick.
    pub(super) push: f32,
    /// Whether it is beyond the budget, so that Rapier does not move it.
    pub(super) is_left_to_godot: bool,
    /// The newtons with which it was pushed along, for each kilogram, if it was in a pile in the last step.
    pub(super) strain: f32,
    /// The m/s that a push may give it in a tick, while it is an obstacle.
    pub(super) nudge: f32,
    /// Whether an actor moves it, directly or through other bodies.
    pub loaded: bool,
    /// The velocity that Godot should report next, if it was handed a write-back.
    pub(super) expected: Option<Twist>,
    pub(super) was_landed: bool,
    /// Over the last tick. Under a firm grip the step's final velocity is mostly the solver's residual.
    pub mean_velocity: Twist,
}

impl ProxyBody {
    pub fn new(state: BodyState) -> Self {
        Self {
            state,
            pose: state.pose,
            velocity: Twist::default(),
            parts: Vec::new(),
            pending: Vec::new(),
            local_bounds: Aabb::new(Vec3::ZERO, Vec3::ZERO),
            bounds: Aabb::new(state.pose.translation, state.pose.translation),
            exceptions: Vec::new(),
            linkages: Vec::new(),
            slack: Vec::new(),
            grabbable: true,
            rules: GrabRules::default(),
            handle: None,
            weld: None,
            bone: None,
            pressed: false,
            mass_scale: 1.0,
            carries_player: false,
            swings: false,
            was_shoved: false,
            wear: Wear::default(),
            last_step: Vec3::ZERO,
            at_limit: false,
            overruled: false,
            fresh: true,
            teleported: false,
            is_needed: false,
            is_left_to_godot: false,
            strain: 0.0,
            nudge: 0.0,
            push: 0.0,
            loaded: false,
            expected: None,
            was_landed: false,
            mean_velocity: Twist::default(),
        }
    }

    pub fn set_parts(&mut self, mut parts: Vec<Part>) {
        let bounds = parts
            .iter()
            .map(|part| part.bounds)
            .reduce(|a, b| a.merged(&b));
        self.local_bounds = bounds.unwrap_or(Aabb::new(Vec3::ZERO, Vec3::ZERO));
        self.pending = parts.iter().filter_map(Pending::of).collect();
        parts.retain(|part| part.shape.2.is_none());
        self.parts = parts;
        if self.is_dynamic() {
            self.build_parts(&[], &[]);
        }
        self.fresh = true;
        self.measure(0.0);
    }

    /// None for a body that no force moves.
    pub fn dynamics(&self) -> Option<Dynamics> {
        match self.state.mobility {
            Mobility::Placed { .. } => None,
            Mobility::Dynamic(dynamics) => Some(dynamics),
            Mobility::Character {
                mass,
                gravity,
                on_floor,
            } => Some(Dynamics {
                velocity: self.velocity,
                mass,
                center_of_mass: Vec3::ZERO,
                inertia: Vec3::ZERO,
                inertia_frame: Quat::IDENTITY,
                // In the air, its script has applied gravity already.
                gravity: if on_floor { gravity } else { Vec3::ZERO },
                linear_damp: 0.0,
                angular_damp: 0.0,
                locked_axes: 0b111_000,
            }),
        }
    }

    pub fn is_dynamic(&self) -> bool {
        !matches!(self.state.mobility, Mobility::Placed { .. })
    }

    pub fn is_obstacle(&self) -> bool {
        self.is_left_to_godot && self.handle.is_some() && self.is_dynamic()
    }

    pub fn center(&self) -> Vec3 {
        self.dynamics()
            .map_or(Vec3::ZERO, |dynamics| dynamics.center_of_mass)
    }

    /// The distance from its center of mass to its furthest point, at most.
    pub fn radius(&self) -> f32 {
        self.local_bounds.center().distance(self.center())
            + self.local_bounds.half_extents().length()
    }

    /// Whether a drive of `strength` newtons can carry it off.
    pub fn is_portable(&self, strength: f32) -> bool {
        self.linkages.iter().all(|linkage| linkage.other.is_some())
            && self.dynamics().is_some_and(|d| {
                d.locked_axes & 0b111 == 0 && d.mass * d.gravity.length().max(1.0) < strength
            })
    }

    pub fn velocity_at(&self, point: Vec3) -> Vec3 {
        self.velocity.at(point - self.pose * self.center())
    }

    pub fn measure(&mut self, dt: f32) {
        let bounds = self.local_bounds.transform_by(&self.pose);
        let spin = self.velocity.angular.length() * self.radius().min(10.0);
        self.bounds = bounds
            .merged(&bounds.translated(self.velocity.linear * dt))
            .loosened(spin * dt + 0.004);
    }

    pub fn insert(&mut self, rapier: &mut PhysicsWorld) {
        if self.bone.is_some() {
            return;
        }
        let builder = match self.dynamics() {
            None => RigidBodyBuilder::fixed(),
            Some(d) => RigidBodyBuilder::dynamic()
                .additional_mass_properties(d.mass_properties())
                .locked_axes(LockedAxes::from_bits_truncate(d.locked_axes))
                .gyroscopic_forces_enabled(false)
                .can_sleep(false),
        };
        self.handle = Some(rapier.insert_body(builder.pose(self.pose)));
        self.mass_scale = 1.0;
        self.parts
            .iter_mut()
            .for_each(|part| part.in_rapier = false);
    }

    /// Gives Rapier the parts within `zones`. One body can be a whole level.
    pub fn add_parts(&mut self, id: BodyId, zones: &[Aabb], rapier: &mut PhysicsWorld) {
        let whole = self.parts.len() == 1 || self.is_dynamic() || self.velocity != Twist::default();
        let to_body = self.pose.inverse();
        for zone in zones.iter().map(|zone| zone.transform_by(&to_body)) {
            for part in self
                .parts
                .iter_mut()
                .filter(|part| !part.in_rapier && (whole || part.bounds.intersects(&zone)))
            {
                let pose = self
                    .weld
                    .as_ref()
                    .map_or(part.pose, |weld| weld.offset * part.pose);
                let collider = rapier.insert_collider(
                    Tag::Body(id).collider(part.shape.0.clone()).position(pose),
                    self.handle,
                );
                if let Some(weld) = &mut self.weld {
                    weld.colliders.push(collider);
                }
                part.in_rapier = true;
            }
        }
    }

    /// The parts that may lie within `bounds`.
    pub fn parts_in(&self, bounds: &Aabb) -> impl Iterator<Item = &Part> {
        let bounds = bounds.transform_by(&self.pose.inverse());
        self.parts
            .iter()
            .filter(move |part| part.bounds.intersects(&bounds))
    }

    pub fn weld_to(&mut self, host: RigidBodyHandle, offset: Pose) {
        (self.handle, self.weld) = (
            Some(host),
            Some(Weld {
                offset,
                colliders: Vec::new(),
            }),
        );
        self.parts
            .iter_mut()
            .for_each(|part| part.in_rapier = false);
    }

    pub fn remove(&mut self, rapier: &mut PhysicsWorld) {
        match (self.handle.take(), self.weld.take()) {
            (_, Some(weld)) => weld
                .colliders
                .into_iter()
                .for_each(|collider| drop(rapier.remove_collider(collider))),
            (Some(handle), None) => drop(rapier.remove_body(handle)),
            (None, None) => {}
        }
    }

    /// Where its frame is on its body in Rapier.
    pub fn offset(&self) -> Pose {
        self.weld
            .as_ref()
            .map_or(Pose::IDENTITY, |weld| weld.offset)
    }

    pub fn start_step(&self, rapier: &mut PhysicsWorld, dt: f32) {
        let Some(handle) = self.handle.filter(|_| self.weld.is_none()) else {
            return;
        };
        if let Some(dynamics) = self.dynamics() {
            let body = &mut rapier.bodies[handle];
            let kind = match self.is_left_to_godot {
                true => RigidBodyType::KinematicVelocityBased,
                false => RigidBodyType::Dynamic,
            };
            body.set_body_type(kind, true);
            body.set_position(self.pose, true);
            body.set_linvel(self.velocity.linear, true);
            body.set_angvel(self.velocity.angular, true);
            body.set_linear_damping(dynamics.linear_damp);
            body.set_angular_damping(dynamics.angular_damp);
            body.reset_forces(true);
            body.add_force(dynamics.gravity * dynamics.mass, true);
        } else if let Mobility::Placed { surface } = self.state.mobility {
            let body = &mut rapier.bodies[handle];
            if body.is_fixed() && (self.pose != self.state.pose || surface != Twist::default()) {
                body.set_body_type(RigidBodyType::KinematicPositionBased, true);
            }
            // A conveyor moves in every step, and is put back before the next.
            if body.is_kinematic() {
                body.set_position(self.pose, true);
                body.set_next_kinematic_position(match surface == Twist::default() {
                    true => self.state.pose,
                    false => surface.advance(&self.state.pose, Vec3::ZERO, dt),
                });
            }
        }
    }
}
