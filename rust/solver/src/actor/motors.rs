//! Builds the Rapier joints of one bone.
//!
//! Every drive is a force-based velocity motor. Its target is the ghost's own velocity, so that
//! there is no lag, plus a share of the error that was left after the last tick.

use glam::Vec3;
use rapier3d::prelude::*;
use tangible_hand::Pose;

use super::Bone;
use super::bone::Channel;
use super::drive::{CATCH_UP_TURN, braking_speed};
use crate::motion::{Twist, angle_about, turn};
use crate::{Drive, Link};

/// The share of an error that a drive removes in one tick.
const GAIN: f32 = 0.7;
/// The damping of a linear drive for each kilogram that it moves, in 1/s.
const LINEAR_DAMPING: f32 = 1500.0;
/// The least damping of an angular drive for each kg m², in 1/s.
const ANGULAR_DAMPING: f32 = 400.0;
/// The strength, in newtons, that [`super::Tuning::damping`] is meant for.
const NOMINAL_STRENGTH: f32 = 150.0;
/// The least share of a force limit that an axis gets, so that it can answer a new load.
const LEAST_SHARE: f32 = 0.3;
/// A spring with nothing set reaches its force limit at this error, in radians.
const SPRING_RANGE: f32 = 0.25;
/// A stop costs solver time, so it exists only within this many radians.
const STOP_NOTICE: f32 = 0.35;
/// A stuck joint resists this many times the torque with which it presses.
const STUCK_STRENGTH: f32 = 3.0;
/// A stuck joint gives way beyond this many radians.
const STICKING_RANGE: f32 = 0.03;
/// A joint sticks below this many rad/s.
const STICKING_SPEED: f32 = 2.0;

pub(crate) fn joint_softness() -> SpringCoefficients<f32> {
    SpringCoefficients::new(500.0, 1.0)
}

/// The velocity that follows a ghost and closes `error` at `rate`. It is capped as a whole, so that
/// it never points away from a distant ghost.
fn approach(ghost: Vec3, error: Vec3, rate: f32, cap: f32) -> Vec3 {
    (ghost + error * rate).clamp_length_max(ghost.length() + cap)
}

/// Rapier limits each axis by itself, which would allow 1.7 times the force on a diagonal.
fn share(demand: Vec3) -> Vec3 {
    demand
        .normalize_or_zero()
        .abs()
        .max(Vec3::splat(LEAST_SHARE))
        .normalize()
}

/// A spring and damper as the velocity motor that is equal to it under implicit integration.
struct Motor {
    damping: f32,
    /// 1/s.
    rate: f32,
    limit: f32,
}

impl Motor {
    fn new(drive: Drive, damping: f32, limit: f32, inertia: f32, dt: f32) -> Self {
        let limit = drive.max_force.unwrap_or(limit);
        match drive.stiffness {
            None => Self {
                damping: drive.damping.unwrap_or(damping),
                rate: GAIN / dt,
                limit,
            },
            Some(stiffness) => {
                let critical = 2.0 * (stiffness * inertia).sqrt();
                let damping = drive.damping.unwrap_or(critical) + stiffness * dt;
                Self {
                    damping,
                    rate: (stiffness / damping.max(1e-9)).min(GAIN / dt),
                    limit,
                }
            }
        }
    }

    fn set(&self, joint: &mut GenericJoint, axis: usize, velocity: f32, share: f32) {
        if self.damping > 1e-9 && self.limit > 0.0 {
            joint.motor_axes |= JointAxesMask::from_bits_truncate(1 << axis);
            joint.motors[axis] = JointMotor {
                target_vel: velocity,
                damping: self.damping,
                max_force: self.limit * share,
                model: MotorModel::ForceBased,
                ..JointMotor::default()
            };
        }
    }
}

/// What the whole actor can do in this tick.
pub(super) struct Effort {
    /// Newtons.
    pub strength: f32,
    /// Kilograms of the actor alone.
    pub mass: f32,
    /// How much faster than its ghost a bone may move and turn, in m/s and rad/s.
    pub catch_up: [f32; 2],
    /// The share of their torque that the joints use.
    pub squeeze: f32,
    /// Whether friction alone holds a body.
    pub by_friction: bool,
    /// Whether its joints only hold together, as those of a tumbling ragdoll do.
    pub is_slack: bool,
    pub scale: f32,
    pub dt: f32,
}

impl Bone {
    fn angular_motor(&self, axis: usize, inertia: f32, effort: &Effort) -> Motor {
        let (settings, tuning) = (&self.def.settings, &self.def.tuning);
        let limit = tuning.leverage * effort.strength;
        let mut drive = Drive::default();
        if settings.angular_move == crate::Move::Joint {
            drive = settings.link.angular_drive(axis).unwrap_or_default();
            if matches!(settings.link, Link::Hinge(hinge) if hinge.motor.is_none()) {
                drive.stiffness = drive.stiffness.or(Some(limit / SPRING_RANGE));
            }
        }
        let damping = tuning.damping * (effort.strength / NOMINAL_STRENGTH).max(1.0);
        Motor::new(
            drive,
            damping.max(inertia * ANGULAR_DAMPING),
            limit,
            inertia,
            effort.dt,
        )
    }

    fn linear_motor(&self, axis: usize, mass: f32, effort: &Effort) -> Motor {
        let settings = &self.def.settings;
        let by_joint = settings.linear_move == crate::Move::Joint;
        let drive = if by_joint {
            settings.link.linear_drive(axis)
        } else {
            Drive::default()
        };
        let damping = LINEAR_DAMPING * mass * (effort.strength / NOMINAL_STRENGTH).max(1.0);
        Motor::new(
            drive,
            damping,
            effort.strength * mass / effort.mass,
            mass,
            effort.dt,
        )
    }

    /// A joint that has nearly stopped sticks, as a real one does.
    pub(super) fn update_sticking(&mut self, parent: &Pose, dt: f32) {
        let now = self
            .frame
            .inv_mul(&(parent.inv_mul(&self.pose) * self.def.settings.link.pivot()))
            .rotation;
        if turn(std::mem::replace(&mut self.was_at, now), now).length() > STICKING_SPEED * dt
            || turn(self.stuck_at, now).length() > STICKING_RANGE
        {
            self.stuck_at = now;
        }
    }

    fn top_speed(&self) -> f32 {
        match self.def.settings.link {
            Link::Hinge(hinge) => hinge.motor.and_then(|motor| motor.max_speed),
            _ => None,
        }
        .unwrap_or(f32::MAX)
    }

    /// Six free axes, with motors along those of the world.
    pub(super) fn joint_to_root(
        &self,
        [from, to]: [Pose; 2],
        carried: Vec3,
        [mass, load, held_inertia]: [f32; 3],
        force: Vec3,
        effort: &Effort,
    ) -> GenericJoint {
        let center = self.center();
        let mut joint = GenericJoint {
            local_frame2: Pose::from_translation(center),
            ..Default::default()
        };
        let ghost = Twist::between(&from, &to, center, effort.dt);
        let error = Twist::between(&self.pose, &from, center, 1.0);
        if self.linear == Channel::FromRoot {
            let motors = [0, 1, 2].map(|axis| self.linear_motor(axis, mass, effort));
            let braking = braking_speed(error.linear.length(), motors[0].limit / (mass + load));
            let cap = braking.min(effort.catch_up[0]);
            let velocity = Vec3::from_array(
                [0, 1, 2].map(|i| approach(ghost.linear, error.linear, motors[i].rate, cap)[i]),
            );
            let demand = (velocity + carried - self.velocity.linear) * motors[0].damping;
            let shares = share(demand + force * 0.5);
            for (axis, motor) in motors.iter().enumerate() {
                motor.set(&mut joint, axis, velocity[axis], shares[axis]);
            }
        }
        if self.angular == Channel::FromRoot {
            let inertia = self.inertia() + held_inertia;
            let motors = [0, 1, 2].map(|axis| self.angular_motor(axis, inertia, effort));
            let cap =
                braking_speed(error.angular.length(), motors[0].limit / inertia).min(CATCH_UP_TURN);
            let velocity = Vec3::from_array(
                [0, 1, 2].map(|i| approach(ghost.angular, error.angular, motors[i].rate, cap)[i]),
            )
            .clamp_length_max(self.top_speed());
            let shares = share(velocity - self.velocity.angular);
            for (axis, motor) in motors.iter().enumerate() {
                motor.set(&mut joint, 3 + axis, velocity[axis], shares[axis]);
            }
        }
        joint
    }

    pub(super) fn joint_to_parent(&self, parent: &Pose, effort: &Effort) -> GenericJoint {
        let link = &self.def.settings.link;
        let pivot = link.pivot();
        let mut joint = GenericJoint {
            local_frame1: self.frame,
            local_frame2: pivot,
            softness: joint_softness(),
            ..Default::default()
        };
        if effort.is_slack {
            joint.locked_axes = JointAxesMask::LIN_AXES;
            return joint;
        }
        let in_frame = |local: Pose| self.frame.inv_mul(&(local * pivot));
        let [now, from, to] =
            [parent.inv_mul(&self.pose), self.last_local, self.local].map(in_frame);

        let slide = link.slide() * effort.scale;
        if slide > 0.0 {
            for axis in 0..3 {
                limit(&mut joint, axis, [-slide, slide]);
                if self.linear == Channel::FromParent {
                    let motor = self.linear_motor(axis, effort.mass / 4.0, effort);
                    let error = to.translation[axis] - now.translation[axis];
                    motor.set(&mut joint, axis, error * motor.rate, 1.0);
                }
            }
        } else {
            joint.locked_axes |= JointAxesMask::LIN_AXES;
        }

        let ghost = turn(from.rotation, to.rotation) / effort.dt;
        let error = turn(now.rotation, from.rotation);
        let limits = link.limits();
        for axis in 0..3 {
            if matches!(link, Link::Hinge(hinge) if hinge.axis != axis) {
                joint.locked_axes |= JointAxesMask::from_bits_truncate(8 << axis);
                continue;
            }
            if let Some(range) = limits[axis].or_else(|| self.stop(axis, &now, &to)) {
                limit(&mut joint, 3 + axis, range);
            }
            if self.angular == Channel::FromParent {
                let motor = self.angular_motor(axis, self.inertia(), effort);
                let velocity = approach(ghost, error, motor.rate, effort.catch_up[1])
                    .clamp_length_max(self.top_speed());
                let (mut velocity, mut share) = (velocity[axis], effort.squeeze);
                // At their force limit the joints have no stiffness, and a pinch would slowly roll apart.
                let most = motor.limit / motor.damping.max(1e-9);
                if effort.by_friction && self.stuck_at != now.rotation && velocity.abs() > most {
                    velocity = most.copysign(velocity)
                        + turn(now.rotation, self.stuck_at)[axis] * motor.rate;
                    share = STUCK_STRENGTH;
                }
                motor.set(&mut joint, 3 + axis, velocity, share);
            }
        }
        joint
    }

    /// The anatomical range, widened to hold the ghost, if the joint is near its end.
    fn stop(&self, axis: usize, now: &Pose, ghost: &Pose) -> Option<[f32; 2]> {
        let [lower, upper] = self.def.tuning.stops[axis]?;
        let (angle, wanted) = (
            angle_about(now.rotation, axis),
            angle_about(ghost.rotation, axis),
        );
        let range = [lower.min(wanted - 0.1), upper.max(wanted + 0.1)];
        let near = angle < range[0] + STOP_NOTICE || angle > range[1] - STOP_NOTICE;
        (near && (angle - wanted).abs() > 0.02).then_some(range)
    }
}

impl Link {
    /// How far the bone may slide from its anchor, in meters.
    pub(super) fn slide(&self) -> f32 {
        match self {
            Self::Configurable(link) => link.linear_limit,
            Self::Free | Self::Hinge(_) => 0.0,
        }
    }
}

/// Axes 0 to 2 are linear, and 3 to 5 angular.
pub(crate) fn limit(joint: &mut GenericJoint, axis: usize, range: [f32; 2]) {
    joint.limit_axes |= JointAxesMask::from_bits_truncate(1 << axis);
    joint.limits[axis] = range.into();
}
