//! Bodies that the caller places itself, and that hands can still move along one axis.
//!
//! A control, or a body in a socket, is not moved by Godot's step: it rides exactly on its carrier,
//! and so feels neither gravity nor that carrier's acceleration. Here it is a dynamic body on a
//! joint. Only what a hand does to it along the axis goes back to the caller.

use glam::{Quat, Vec3};
use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::prelude::*;
use tangible_hand::Pose;
use tangible_interaction::mechanism::{Motion, Motor};

use super::{BodyId, BodyState, Dynamics, Freedom, Linkage, Mobility, ProxyBody, World};
use crate::actor::{joint_softness, limit};
use crate::motion::{angle_about, normalized, turn};
use crate::{Actor, Twist};

/// The solver passes force through a body only in proportion to its mass. So a mounted body has at
/// least this many kilograms: on a loose carrier, along a fixed rail, and where it cannot slide.
const LEAST_MASS: [f32; 3] = [0.08, 0.25, 3.0];
/// Likewise, in kg m²: on a loose carrier, about a fixed hinge, and where it cannot turn.
const LEAST_INERTIA: [f32; 3] = [2e-4, 2e-3, 0.03];
/// A body that is further than this from where its speed took it has jumped, in meters and radians.
const JUMP: [f32; 2] = [0.04, 0.7];
/// Radians. Rapier's limits end at half a turn, and no tick comes near that.
const MOST_ROOM: f32 = 2.5;
/// Force for each unit of speed that the motor lacks. With less, friction would let the body creep.
const DAMPING: f32 = 1e6;
/// Kilograms. Whoever reaches for a lighter thing means that, and not what is stowed in it.
const HANDY: f32 = 8.0;
/// Names the proxy body for the frame of a body that has no carrier. No RID has this bit.
const FRAME_BIT: u64 = 1 << 63;

/// The one way in which a mounted body can move, from where it is now.
#[derive(Clone, Copy, Debug)]
pub struct MountAxis {
    /// Of unit length, in the mount's frame. It passes through the body's origin.
    pub direction: Vec3,
    pub turns: bool,
    /// To the two stops, in meters or radians. The first is not above 0, and the second not below.
    pub room: [f32; 2],
    pub rate: f32,
    pub motor: Motor,
}

#[derive(Clone, Copy, Debug)]
pub struct Mount {
    /// World space. It does not move with the body's own travel.
    pub frame: Pose,
    /// The body that the frame is on, and the frame relative to that.
    pub carrier: Option<(BodyId, Pose)>,
    /// The body's pose in the frame.
    pub offset: Pose,
    pub axis: Option<MountAxis>,
    /// kg; meters and kg m² in the body's frame.
    pub mass: f32,
    pub center_of_mass: Vec3,
    pub inertia: Vec3,
    pub layer: u32,
    pub mask: u32,
    pub is_grabbable: bool,
    /// Whether it is in a socket.
    pub is_stowed: bool,
    pub is_worn: bool,
}

pub(super) struct Mounted {
    mount: Mount,
    /// Its carrier or its frame's proxy body, and its frame on that.
    base: (BodyId, Pose),
    joint: Option<ImpulseJointHandle>,
    /// The joint's other end, on a base that is moved from outside.
    anchor: Option<RigidBodyHandle>,
    result: Option<Motion>,
}

impl Mounted {
    /// On the base and on the body. X is the axis.
    fn joint_frames(&self) -> [Pose; 2] {
        let direction = self.mount.axis.map_or(Vec3::X, |axis| axis.direction);
        let offset = self.mount.offset;
        let frame = Pose::from_parts(
            offset.translation,
            Quat::from_rotation_arc(Vec3::X, direction),
        );
        [self.base.1 * frame, offset.inv_mul(&frame)]
    }

    /// Rapier's index of the axis.
    fn free_axis(&self) -> Option<(usize, MountAxis)> {
        let axis = self.mount.axis?;
        Some((if axis.turns { 3 } else { 0 }, axis))
    }

    fn dynamics(&self, is_on_loose: bool) -> Dynamics {
        let mount = &self.mount;
        let turns = mount.axis.map(|axis| axis.turns);
        let (mut center, mut inertia) = (mount.center_of_mass, mount.inertia);
        let [mass, least] = match (is_on_loose, turns) {
            (true, _) => [LEAST_MASS[0], LEAST_INERTIA[0]],
            (false, Some(false)) => [LEAST_MASS[1], LEAST_INERTIA[2]],
            (false, _) => [LEAST_MASS[2], LEAST_INERTIA[2]],
        };
        let mut least = Vec3::splat(least);
        // With its center on a fixed axis, added mass does not make a hinge harder to turn.
        if let Some(axis) = mount.axis.filter(|axis| axis.turns && !is_on_loose) {
            let lever = center.reject_from_normalized(axis.direction);
            center -= lever;
            inertia += mount.mass * (lever.length_squared() - lever * lever);
            least += axis.direction.abs() * (LEAST_INERTIA[1] - LEAST_INERTIA[2]);
        }
        Dynamics {
            velocity: Twist::default(),
            mass: mount.mass.max(mass),
            center_of_mass: center,
            inertia: inertia.max(least),
            inertia_frame: Quat::IDENTITY,
            gravity: Vec3::ZERO,
            linear_damp: 0.0,
            angular_damp: 0.0,
            locked_axes: 0,
        }
    }
}

impl World {
    /// Call it in each tick, after all bodies are observed, and then [`Self::place_mounted`].
    pub fn mount(&mut self, id: BodyId, mount: Mount, dt: f32) {
        if !self.proxies.contains_key(&id) {
            return;
        }
        let is_root = |body| self.actors.values().any(|actor| actor.root == Some(body));
        let carrier = (mount.carrier)
            .filter(|(carrier, _)| self.proxies.contains_key(carrier) && !is_root(*carrier));
        let own_frame = BodyId(id.0 | FRAME_BIT);
        if carrier.is_none() {
            let state = BodyState {
                pose: mount.frame,
                mobility: Mobility::Placed {
                    surface: Twist::default(),
                },
                layer: 0,
                mask: 0,
                friction: 0.0,
                bounce: 0.0,
            };
            self.observe(own_frame, state, dt);
            self.set_worn(own_frame, mount.is_worn);
        } else if self.proxies.contains_key(&own_frame) {
            self.forget(own_frame);
        }
        let base = carrier.unwrap_or((own_frame, Pose::IDENTITY));
        let mounted = self.mounts.entry(id).or_insert(Mounted {
            mount,
            base,
            joint: None,
            anchor: None,
            result: None,
        });
        (mounted.mount, mounted.base, mounted.result) = (mount, base, None);
    }

    /// Makes ordinary bodies of those that `keeps` refuses. Call it before they are observed.
    pub fn retain_mounts(&mut self, keeps: impl Fn(BodyId) -> bool) {
        let ends = |id: &&BodyId| !self.proxies.contains_key(id) || !keeps(**id);
        for id in self.mounts.keys().filter(ends).copied().collect::<Vec<_>>() {
            let Some(mounted) = self.mounts.remove(&id) else {
                continue;
            };
            // A welded body's joint is on the wrist, and would outlast its colliders.
            if let Some(joint) = mounted.joint {
                self.rapier.remove_impulse_joint(joint);
            }
            if let Some(anchor) = mounted.anchor {
                self.rapier.remove_body(anchor);
            }
            self.forget(BodyId(id.0 | FRAME_BIT));
            if let Some(body) = self.proxies.get_mut(&id) {
                body.remove(&mut self.rapier);
                body.linkages.clear();
                body.exceptions.clear();
                (body.expected, body.at_limit) = (None, false);
            }
        }
    }

    /// How far a hand moved the body along its axis in the last step, and its rate after that.
    /// None if nothing touched it.
    pub fn mount_result(&self, id: BodyId) -> Option<Motion> {
        self.mounts.get(&id)?.result
    }

    /// Whether it is a slider or a hinge.
    pub(crate) fn is_control(&self, id: BodyId) -> bool {
        let mount = self.mounts.get(&id).map(|mounted| &mounted.mount);
        mount.is_some_and(|mount| mount.axis.is_some() && !mount.is_stowed)
    }

    /// Whether no joint ties the body to something that cannot be moved.
    pub fn is_loose(&self, id: BodyId) -> bool {
        self.anchors(&self.assembly(id)).next().is_none()
    }

    /// The body and those below it, down to the first that is not mounted.
    fn stack(&self, id: BodyId) -> impl Iterator<Item = BodyId> {
        let below = |id: &BodyId| Some(self.mounts.get(id)?.base.0);
        std::iter::successors(Some(id), below).take(self.mounts.len() + 1)
    }

    /// The loose body that it is or is mounted on. None for all that is fixed.
    fn foundation(&self, id: BodyId) -> Option<BodyId> {
        let is_loose = |id: &BodyId| self.proxies.get(id).is_some_and(ProxyBody::is_dynamic);
        self.stack(id).last().filter(is_loose)
    }

    /// Puts each mounted body on its base, as that begins the step.
    pub fn place_mounted(&mut self, dt: f32) {
        for id in self.mounted() {
            self.place(id, dt);
        }
    }

    /// The mounted bodies, each after the one that carries it.
    pub fn mounted(&self) -> Vec<BodyId> {
        let mut order: Vec<_> = self.mounts.keys().copied().collect();
        order.sort_by_cached_key(|id| self.stack(*id).count());
        order
    }

    fn place(&mut self, id: BodyId, dt: f32) -> Option<()> {
        let mounted = self.mounts.get(&id)?;
        let (mount, base) = (mounted.mount, self.proxies.get(&mounted.base.0)?);
        let foundation = self.foundation(id);
        let mut dynamics = mounted.dynamics(foundation.is_some());
        let frame = base.pose * mounted.base.1;
        let pose = normalized(frame * mount.offset);
        let center = pose * dynamics.center_of_mass;
        let mut velocity = Twist {
            linear: base.velocity_at(center),
            angular: base.velocity.angular,
        };
        let mut axes = [Freedom::Locked; 6];
        if let Some((index, axis)) = mounted.free_axis() {
            axes[index] = Freedom::Limited(axis.room);
            let own = frame.rotation * axis.direction * axis.rate;
            if axis.turns {
                velocity.angular += own;
                velocity.linear += own.cross(center - pose.translation);
            } else {
                velocity.linear += own;
            }
        }
        dynamics.velocity = velocity;
        let [other_frame, frame] = mounted.joint_frames();
        let linkage = Linkage {
            other: base.is_dynamic().then_some(mounted.base.0),
            base: (!base.is_dynamic()).then_some(mounted.base.0),
            other_frame,
            frame,
            axes,
            drives: [None; 6],
        };

        let is_out_of_hand = foundation.is_some_and(|foundation| {
            let dynamics = self.proxies[&foundation].dynamics();
            !self.is_held(foundation) && dynamics.is_some_and(|it| it.mass < HANDY)
        });
        let is_on_stowed = (self.stack(id).skip(1))
            .any(|below| self.mounts.get(&below).is_some_and(|it| it.mount.is_stowed));
        let is_grabbable =
            mount.is_grabbable && !is_on_stowed && !(mount.is_stowed && is_out_of_hand);

        let body = self.proxies.get_mut(&id)?;
        let has_jumped = pose.translation.distance(body.pose.translation)
            > JUMP[0] + 2.0 * velocity.linear.length() * dt
            || turn(body.pose.rotation, pose.rotation).length() > JUMP[1];
        let is_alike = body.dynamics().is_some_and(|old| {
            (old.mass, old.center_of_mass, old.inertia)
                == (dynamics.mass, dynamics.center_of_mass, dynamics.inertia)
        });
        if has_jumped || !is_alike {
            body.remove(&mut self.rapier);
        }
        body.fresh |= has_jumped;
        (body.pose, body.state.pose, body.velocity) = (pose, pose, velocity);
        body.state.mobility = Mobility::Dynamic(dynamics);
        (body.state.layer, body.state.mask) = (mount.layer, mount.mask);
        (body.was_landed, body.teleported, body.overruled) = (false, false, false);
        body.grabbable &= is_grabbable;
        body.linkages.clear();
        body.linkages.push(linkage);
        body.measure(dt);

        // Its travel says where it stops, so it passes through all that shares its foundation.
        let around = body.bounds.loosened(JUMP[0]);
        let passes = |(other, proxy): &(&BodyId, &ProxyBody)| {
            let is_root = |actor: &Actor| actor.root == Some(**other);
            around.intersects(&proxy.bounds)
                && (self.foundation(**other) == foundation || self.actors.values().any(is_root))
        };
        let passed = self.proxies.iter().filter(passes).map(|(other, _)| *other);
        let passed: Vec<_> = passed.collect();
        let exceptions = &mut self.proxies.get_mut(&id)?.exceptions;
        exceptions.extend(passed);
        exceptions.sort_unstable();
        exceptions.dedup();
        if mount.is_stowed {
            self.let_hands_pass(id);
        }
        Some(())
    }

    /// A gun's hand must not press on its magazine, and a finger on the door must not stop a key.
    fn let_hands_pass(&mut self, id: BodyId) {
        let below: Vec<_> = self.stack(id).skip(1).collect();
        for actor in self.actors.values_mut() {
            match actor.held() {
                Some(held) if held == id => actor.exceptions.extend(&self.proxies[&id].exceptions),
                Some(held) if below.contains(&held) => actor.exceptions.push(id),
                _ => {}
            }
        }
    }

    /// Gives Rapier the joints. They are kept from tick to tick, and with them their impulses.
    pub(super) fn join_mounted(&mut self) {
        for (id, mounted) in &mut self.mounts {
            let (Some(body), Some(base)) =
                (self.proxies.get(id), self.proxies.get(&mounted.base.0))
            else {
                continue;
            };
            let [on_base, on_body] = mounted.joint_frames();
            let is_driven = !base.is_dynamic() && base.pose != base.state.pose;
            let (other, local_frame1) = match base.handle {
                Some(handle) if base.is_dynamic() => (handle, base.offset() * on_base),
                _ if is_driven && body.handle.is_some() => {
                    let anchor = *mounted.anchor.get_or_insert_with(|| {
                        (self.rapier).insert_body(RigidBodyBuilder::kinematic_position_based())
                    });
                    let [from, to] = [base.pose, base.state.pose].map(|pose| pose * on_base);
                    self.rapier.bodies[anchor].set_position(from, true);
                    self.rapier.bodies[anchor].set_next_kinematic_position(to);
                    (anchor, Pose::IDENTITY)
                }
                _ => (self.ground, base.pose * on_base),
            };
            let mut data = GenericJoint {
                locked_axes: JointAxesMask::LOCKED_FIXED_AXES,
                local_frame1,
                local_frame2: body.offset() * on_body,
                softness: joint_softness(),
                ..GenericJoint::default()
            };
            let mut at_limit = true;
            if let Some((index, axis)) = mounted.free_axis() {
                let bit = JointAxesMask::from_bits_truncate(1 << index);
                data.locked_axes -= bit;
                limit(
                    &mut data,
                    index,
                    axis.room.map(|room| room.clamp(-MOST_ROOM, MOST_ROOM)),
                );
                data.motor_axes |= bit;
                data.motors[index] = JointMotor {
                    target_vel: axis.motor.rate,
                    damping: DAMPING,
                    max_force: axis.motor.force,
                    model: MotorModel::ForceBased,
                    ..JointMotor::default()
                };
                at_limit = axis.room[1].min(-axis.room[0]) < 0.2 * (axis.room[1] - axis.room[0]);
            }

            let ends = (body.handle).filter(|handle| *handle != other);
            let known =
                (mounted.joint).and_then(|it| self.rapier.impulse_joints.get_mut(it, false));
            match known {
                Some(joint) if (joint.body1(), Some(joint.body2())) == (other, ends) => {
                    joint.data = data;
                }
                _ => {
                    if let Some(stale) = mounted.joint.take() {
                        self.rapier.remove_impulse_joint(stale);
                    }
                    mounted.joint =
                        ends.map(|own| self.rapier.insert_impulse_joint(other, own, data));
                }
            }
            if let Some(body) = self.proxies.get_mut(id) {
                body.at_limit = at_limit;
            }
        }
    }

    /// Call it once the bodies have taken the step's result.
    pub(super) fn read_mounted(&mut self, dt: f32) {
        if self.mounts.is_empty() {
            return;
        }
        (self.write_backs).retain(|write_back| !self.mounts.contains_key(&write_back.body));
        let is_touched = |id: &&BodyId| {
            let bears = |actor: &Actor| {
                let mut contacts = actor.contacts.iter();
                actor.held() == Some(**id)
                    || contacts.any(|it| it.is_with(**id) && it.impulse > 0.0)
            };
            let body = self.proxies.get(id).filter(|body| body.loaded);
            body.is_some_and(|body| body.pressed || self.actors.values().any(bears))
        };
        let touched = self.mounts.keys().filter(is_touched);
        for id in touched.flat_map(|id| self.stack(*id)).collect::<Vec<_>>() {
            let result = self.travel_of(id, dt);
            if let Some(mounted) = self.mounts.get_mut(&id) {
                mounted.result = result;
            }
        }
    }

    fn travel_of(&self, id: BodyId, dt: f32) -> Option<Motion> {
        let mounted = self.mounts.get(&id)?;
        let (body, base) = (self.proxies.get(&id)?, self.proxies.get(&mounted.base.0)?);
        let (axis, [on_base, on_body]) = (mounted.mount.axis?, mounted.joint_frames());
        let moved = (base.pose * on_base).inv_mul(&(body.pose * on_body));
        let position = match axis.turns {
            true => angle_about(moved.rotation, 0),
            false => moved.translation.x,
        };
        let position = position.clamp(axis.room[0], axis.room[1]);
        let is_stopped = axis.room.contains(&position);
        position.is_finite().then_some(Motion {
            position,
            rate: if is_stopped { 0.0 } else { position / dt },
        })
    }
}
