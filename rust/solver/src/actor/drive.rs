//! Decides what an actor's bodies are asked to do in a tick, and with how much force.

use glam::Vec3;
use rapier3d::prelude::*;
use tangible_hand::Pose;

use super::bone::Channel;
use super::motors::Effort;
use super::{Actor, Bone};
use crate::motion::Twist;

/// How much faster than its ghost a bone may move, in m/s and rad/s.
pub(super) const CATCH_UP_SPEED: f32 = 3.0;
pub(super) const CATCH_UP_TURN: f32 = 25.0;
/// The same while the actor is held back.
const PRESSING_SPEED: f32 = 1.0;
const PRESSING_TURN: f32 = 4.0;
/// The share of their torque that fingers use on a body that a joint holds.
const HOLDING_SQUEEZE: f32 = 0.25;
/// Meters from a held body's nearest pivot beyond which a stiff wrist would brake a swing.
const LONG_LEVER: f32 = 0.4;
/// The share of its torque with which the wrist then resists that.
const SWINGING_TORQUE: f32 = 0.005;

/// What an actor's drives push against in this tick.
pub(crate) struct Footing {
    pub body: RigidBodyHandle,
    pub rotation: glam::Quat,
    /// Its velocity, if it is the player's body. Otherwise it is the ground.
    pub root_velocity: Option<Vec3>,
    /// Where the step starts the root, relative to where the ghost was read.
    pub shift: Vec3,
    /// Kilograms that the drives move besides the actor.
    pub load: f32,
    /// Of a body that is jointed to the first bone, about that bone, in kg m².
    pub held_inertia: f32,
}

/// The fastest approach from which `acceleration` still stops within `distance`, with a margin.
pub(super) fn braking_speed(distance: f32, acceleration: f32) -> f32 {
    (1.2 * acceleration * distance).sqrt()
}

impl Actor {
    /// How much faster than its ghost a bone may move and turn, in m/s and rad/s. At full speed,
    /// one that loses contact for a tick would hammer on what holds it back.
    pub(crate) fn catch_up(&self) -> [f32; 2] {
        if self.untouched < super::mass_scale::BOUNCE_TIME && !self.is_climbing() {
            [PRESSING_SPEED * self.scale, PRESSING_TURN]
        } else {
            [CATCH_UP_SPEED * self.scale, CATCH_UP_TURN]
        }
    }

    /// Whether it holds a body by friction alone.
    pub(crate) fn holds_by_friction(&self) -> bool {
        self.hold
            .as_ref()
            .is_some_and(|hold| hold.offset().is_none())
    }

    /// Whether it holds a body by a joint.
    pub(crate) fn is_jointed(&self) -> bool {
        self.hold
            .as_ref()
            .is_some_and(|hold| hold.offset().is_some())
    }

    /// Whether it carries its root on things that cannot move, and so may use `climb_strength`.
    pub(crate) fn is_climbing(&self) -> bool {
        self.anchored && self.is_supporting_root()
    }

    pub(crate) fn drive(&mut self, rapier: &mut PhysicsWorld, footing: &Footing, dt: f32) {
        let strength = if self.is_climbing() {
            self.climb_strength
        } else {
            self.strength
        };
        let catch_up = self.catch_up();
        // A joint holds the body, so squeezing it would only strain the solver.
        let squeeze = if self.is_jointed() {
            HOLDING_SQUEEZE * self.strength / strength.max(1e-6)
        } else {
            1.0
        };
        let effort = Effort {
            strength,
            mass: self.mass(),
            catch_up,
            squeeze,
            by_friction: self.holds_by_friction(),
            is_slack: self.is_tumbling(),
            scale: self.scale,
            dt,
        };
        let self_driven: f32 = self
            .bones
            .iter()
            .skip(1)
            .filter(|bone| bone.linear == Channel::FromRoot)
            .map(Bone::mass)
            .sum();

        let free_end = self
            .is_unhindered()
            .then(|| self.take_free_space_velocities(dt));

        for index in 0..self.bones.len() {
            if let Some(parent) = self.bones[index]
                .def
                .parent
                .filter(|_| effort.by_friction)
                .map(|parent| self.bones[parent].pose)
            {
                self.bones[index].update_sticking(&parent, dt);
            }
            let bone = &self.bones[index];
            let Some(mut handles) = bone.handles else {
                continue;
            };
            let parent = bone.def.parent.map(|parent| &self.bones[parent]);
            let [from, to] = match parent.filter(|_| bone.rides) {
                Some(parent) => [
                    parent.pose * bone.last_local,
                    self.foresee(parent, dt) * bone.local,
                ],
                // Locomotion is the root's own motion, and no part of what is asked relative to it.
                None if footing.root_velocity.is_some() => {
                    [self.space.motion * bone.last_target, bone.target]
                        .map(|pose| pose.append_translation(footing.shift))
                }
                None => free_end
                    .filter(|_| index == 0)
                    .map_or([bone.last_target, bone.target], |end| [bone.pose, end]),
            };

            let body = &mut rapier.bodies[handles.body];
            let placed = bone.place(&bone.pose, &to);
            if bone.kinematic {
                body.set_next_kinematic_position(placed.unwrap_or(bone.pose));
            } else {
                let mut velocity = bone.velocity;
                let exact = Twist::between(&bone.pose, &to, bone.center(), dt);
                if bone.linear == Channel::Placed {
                    velocity.linear = exact.linear;
                }
                if bone.angular == Channel::Placed {
                    velocity.angular = exact.angular;
                }
                body.set_linvel(velocity.at(bone.lever()), true);
                body.set_angvel(velocity.angular, true);
            }

            if let Some((joint, parent)) = handles
                .to_parent
                .and_then(|h| rapier.impulse_joints.get_mut(h, false))
                .zip(parent)
            {
                joint.data = bone.joint_to_parent(&parent.pose, &effort);
            }
            if bone.linear == Channel::FromRoot || bone.angular == Channel::FromRoot {
                let (mass, force, load) = match parent {
                    None => (
                        effort.mass - self_driven,
                        self.force,
                        [footing.load, footing.held_inertia],
                    ),
                    Some(_) => (bone.mass(), Vec3::ZERO, [0.0; 2]),
                };
                let carried = footing.root_velocity.unwrap_or_default();
                let mut data = bone.joint_to_root(
                    [from, to],
                    carried,
                    [mass, load[0], load[1]],
                    force,
                    &effort,
                );
                data.local_frame1.rotation = footing.rotation.inverse();
                // The root cannot tilt, so a wrist that did not give would stop a trapeze.
                let lever = self.climber.lever.filter(|_| index == 0);
                if lever.is_some_and(|lever| lever > LONG_LEVER * self.scale) {
                    for (axis, motor) in data.motors[3..].iter_mut().enumerate() {
                        motor.max_force *= self.climber.up[axis].powi(2).max(SWINGING_TORQUE);
                    }
                }
                match handles
                    .to_root
                    .and_then(|h| rapier.impulse_joints.get_mut(h, false))
                {
                    Some(joint) if joint.body1() == footing.body => joint.data = data,
                    _ => {
                        if let Some(stale) = handles.to_root {
                            rapier.remove_impulse_joint(stale);
                        }
                        handles.to_root =
                            Some(rapier.insert_impulse_joint(footing.body, handles.body, data));
                        self.bones[index].handles = Some(handles);
                    }
                }
            }
        }
    }

    /// Where a bone will probably be after this tick.
    fn foresee(&self, bone: &Bone, dt: f32) -> Pose {
        match bone.def.parent.filter(|_| bone.rides) {
            Some(parent) => self.foresee(&self.bones[parent], dt) * bone.local,
            None => {
                let coasted = bone.velocity.advance(&bone.pose, bone.center(), dt);
                bone.place(&coasted, &bone.target).unwrap_or(coasted)
            }
        }
    }

    /// Locomotion takes the actor along at no cost in force. The velocity is given only as far as
    /// the drive wants it, so that a hand held back by a wall does not recoil when the player stops.
    /// Returns the share that was given.
    pub(crate) fn ride_along(&mut self, dt: f32) -> f32 {
        let Some(first) = self.bones.first() else {
            return 0.0;
        };
        if self.space.change == Twist::default() || self.is_supporting_root() {
            return 0.0;
        }
        let change = self.space.change_at(first.pose * first.center()).linear;
        let wanted = Twist::between(&first.pose, &first.target, first.center(), dt).linear
            - first.velocity.linear;
        let given = if self.body_contacts().next().is_none() && self.lag() < 0.2 * self.scale {
            1.0
        } else {
            (wanted.dot(change) / change.length_squared().max(1e-12)).clamp(0.0, 1.0)
        };
        for bone in self
            .bones
            .iter_mut()
            .filter(|bone| bone.linear != Channel::Idle || bone.jointed)
        {
            let change = self.space.change_at(bone.pose * bone.center());
            bone.velocity.linear += change.linear * given;
            bone.velocity.angular += change.angular * given;
        }
        given
    }
}
