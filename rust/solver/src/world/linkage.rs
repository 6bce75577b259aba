//! Godot's own joints, repeated between proxy bodies. Without them a hand would push through a light
//! door at the end of its hinge.

use std::collections::BTreeMap;
use std::f32::consts::{FRAC_PI_2, FRAC_PI_4};

use glam::Vec3;
use rapier3d::prelude::*;
use tangible_hand::Pose;

use super::{BodyId, ProxyBody, World};
use crate::actor::limit;

/// Meters and radians, and the share of a short range that they may take at most.
const LIMIT_MARGINS: [f32; 2] = [5e-4, 5e-3];
const MARGIN_SHARE: f32 = 0.01;
/// A body beyond its limit is brought back by at most this many meters or radians in a tick.
const MOST_RETURN: f32 = 0.01;
/// Of a wider gap than this in a joint, the second many meters close in each tick.
const MOST_SLACK: f32 = 0.01;
const SLACK_RETURN: f32 = 5e-4;
/// Within this share of the range from a limit, Godot's own limit may act.
const NEAR_LIMIT: f32 = 0.05;
/// Force for each unit of speed that a motor lacks. So much leaves only its limit to matter.
const MOTOR_GAIN: f32 = 1e6;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Freedom {
    Locked,
    Free,
    /// Lower and upper, in meters or radians.
    Limited([f32; 2]),
}

impl Freedom {
    /// As in Godot, equal limits lock the axis, and crossed ones free it.
    pub fn between(lower: f32, upper: f32) -> Self {
        match upper - lower {
            0.0 if lower == 0.0 => Self::Locked,
            span if span >= 0.0 && span.is_finite() => Self::Limited([lower, upper]),
            _ => Self::Free,
        }
    }

    /// Where a hinge with these limits really stops under GodotPhysics. That engine takes the
    /// angle within each quadrant for 45° (1 - tan(45° - angle)), which is up to 4° off.
    pub fn as_godot_physics_hinge(self) -> Self {
        let real = |limit: f32| {
            let middle = if limit.abs() > FRAC_PI_2 { 3.0 } else { 1.0 };
            (middle * FRAC_PI_4 - (middle - limit.abs() / FRAC_PI_4).atan()).copysign(limit)
        };
        match self {
            Self::Limited(range) => Self::Limited(range.map(real)),
            other => other,
        }
    }

    /// As seen from the joint's other end.
    pub fn reversed(self) -> Self {
        match self {
            Self::Limited([lower, upper]) => Self::Limited([-upper, -lower]),
            other => other,
        }
    }
}

/// What moves a joint along one axis, in meters and newtons, or radians and newton meters.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum JointDrive {
    Spring {
        stiffness: f32,
        damping: f32,
        rest: f32,
    },
    Motor {
        speed: f32,
        max_force: f32,
    },
}

impl JointDrive {
    /// As seen from the joint's other end.
    pub fn reversed(mut self) -> Self {
        let (Self::Spring { rest: goal, .. } | Self::Motor { speed: goal, .. }) = &mut self;
        *goal = -*goal;
        self
    }

    fn motor(self) -> JointMotor {
        let motor = JointMotor {
            model: MotorModel::ForceBased,
            ..JointMotor::default()
        };
        match self {
            Self::Spring {
                stiffness,
                damping,
                rest,
            } => JointMotor {
                stiffness,
                damping,
                target_pos: rest,
                ..motor
            },
            Self::Motor { speed, max_force } => JointMotor {
                damping: MOTOR_GAIN,
                target_vel: speed,
                max_force,
                ..motor
            },
        }
    }
}

/// Ties a dynamic body to another, or to the world.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Linkage {
    /// None for a body that cannot be moved, or for none.
    pub other: Option<BodyId>,
    /// Without `other`: the body that cannot be moved. It may move by itself, as a vehicle does.
    pub base: Option<BodyId>,
    /// In the frame of the other body or of the base, or in world space if there is neither.
    pub other_frame: Pose,
    /// In this body's frame.
    pub frame: Pose,
    /// How `frame` may move in `other_frame`: along X, Y and Z, then about them.
    pub axes: [Freedom; 6],
    /// On the same axes. Godot's own must be off while [`World::is_driving`] the body.
    pub drives: [Option<JointDrive>; 6],
}

impl Linkage {
    /// Godot lets a long chain sag, and to close its joints at a touch would whip it up. So a gap
    /// that is there while no actor loads the body stays. `known` is that gap, if one does now.
    fn slack(&self, gap: Vec3, known: Option<&Vec3>) -> Vec3 {
        let Some(known) = known else {
            let is_locked = [0, 1, 2].map(|axis| self.axes[axis] == Freedom::Locked);
            return Vec3::select(is_locked.into(), gap, Vec3::ZERO);
        };
        known.move_towards(known.clamp_length_max(MOST_SLACK), SLACK_RETURN)
    }
}

/// Each pair of bodies that a linkage ties together.
pub(super) fn ties(bodies: &BTreeMap<BodyId, ProxyBody>) -> impl Iterator<Item = [BodyId; 2]> {
    bodies.iter().flat_map(|(owner, body)| {
        let linkages = body.linkages.iter();
        linkages.filter_map(|linkage| Some([*owner, linkage.other?]))
    })
}

impl World {
    /// Whether the last step's write-back for the body includes the work of a spring or a motor.
    pub fn is_driving(&self, id: BodyId) -> bool {
        self.proxies.get(&id).is_some_and(|body| {
            let mut drives = body.linkages.iter().flat_map(|linkage| linkage.drives);
            body.expected.is_some() && drives.any(|drive| drive.is_some())
        })
    }

    pub(super) fn link_proxies(&mut self) {
        for handle in self.linkage_joints.drain(..) {
            self.rapier.remove_impulse_joint(handle);
        }
        for handle in self.moving_bases.drain(..) {
            self.rapier.remove_body(handle);
        }
        let mut slacks = Vec::new();
        for (id, proxy) in &self.proxies {
            let Some(body) = proxy.handle.filter(|_| !self.mounts.contains_key(id)) else {
                continue;
            };
            for (index, linkage) in proxy.linkages.iter().enumerate() {
                let known = |id: Option<BodyId>| id.map(|id| self.proxies.get(&id));
                let (other, local_frame1) = match (known(linkage.other), known(linkage.base)) {
                    (Some(None), _) | (_, Some(None)) => continue,
                    (Some(Some(other)), _) => match other.handle {
                        Some(handle) => (handle, other.offset() * linkage.other_frame),
                        None => (self.ground, other.pose * linkage.other_frame),
                    },
                    (None, Some(Some(base))) if base.pose == base.state.pose => {
                        (self.ground, base.pose * linkage.other_frame)
                    }
                    // The base's own body is in Rapier only while something may touch it.
                    (None, Some(Some(base))) => {
                        let body = RigidBodyBuilder::kinematic_position_based();
                        let handle =
                            (self.rapier).insert_body(body.pose(base.pose * linkage.other_frame));
                        self.rapier.bodies[handle]
                            .set_next_kinematic_position(base.state.pose * linkage.other_frame);
                        self.moving_bases.push(handle);
                        (handle, Pose::IDENTITY)
                    }
                    (None, None) => (
                        self.ground,
                        linkage.other_frame.append_translation(-self.origin),
                    ),
                };
                let mut joint = GenericJoint {
                    local_frame1,
                    local_frame2: proxy.offset() * linkage.frame,
                    ..Default::default()
                };
                let now = (*self.rapier.bodies[other].position() * local_frame1)
                    .inv_mul(&(proxy.pose * linkage.frame));
                let known = proxy.slack.get(index).filter(|_| proxy.loaded);
                let slack = linkage.slack(now.translation, known);
                joint.local_frame1 = local_frame1 * Pose::from_translation(slack);
                slacks.push((*id, slack));
                for (axis, freedom) in linkage.axes.into_iter().enumerate() {
                    let at = if axis < 3 {
                        now.translation[axis]
                    } else {
                        crate::motion::angle_about(now.rotation, axis - 3)
                    };
                    if let Freedom::Limited([lower, upper]) = freedom
                        && (at - lower).min(upper - at) < NEAR_LIMIT * (upper - lower)
                    {
                        self.frontier.push(*id);
                    }
                    match freedom {
                        Freedom::Locked => {
                            joint.locked_axes |= JointAxesMask::from_bits_truncate(1 << axis)
                        }
                        // Godot's limits are soft. Pushing a body back inside would jolt it at first touch.
                        Freedom::Limited([lower, upper]) if !proxy.loaded => {
                            limit(&mut joint, axis, [lower.min(at), upper.max(at)])
                        }
                        // Stopping just short keeps Godot's own limit from acting too.
                        Freedom::Limited([lower, upper]) => {
                            let margin =
                                LIMIT_MARGINS[axis / 3].min(MARGIN_SHARE * (upper - lower));
                            let lower = (lower + margin).min(at + MOST_RETURN);
                            let upper = (upper - margin).max(at - MOST_RETURN);
                            limit(&mut joint, axis, [lower, upper]);
                        }
                        Freedom::Free => {}
                    }
                }
                for (axis, drive) in linkage.drives.into_iter().enumerate() {
                    if let Some(drive) = drive {
                        joint.motor_axes |= JointAxesMask::from_bits_truncate(1 << axis);
                        joint.motors[axis] = drive.motor();
                    }
                }
                if other != body {
                    self.linkage_joints
                        .push(self.rapier.insert_impulse_joint(other, body, joint));
                }
            }
        }
        for (id, proxy) in &mut self.proxies {
            proxy.at_limit = self.frontier.contains(id);
            let own = slacks.iter().filter(|(owner, _)| owner == id);
            proxy.slack.clear();
            proxy.slack.extend(own.map(|(_, slack)| slack));
        }
        self.frontier.clear();
    }
}
