//! Describes Godot's joints to the solver, so that a hand feels a door's hinge and its limits.

use std::cell::RefCell;
use std::collections::HashMap;

use godot::classes::physics_server_3d::BodyMode;
use godot::classes::{
    ConeTwistJoint3D, Generic6DofJoint3D, HingeJoint3D, Joint3D, PhysicsBody3D, PhysicsServer3D,
    ProjectSettings, SliderJoint3D, cone_twist_joint_3d as cone, generic6_dof_joint_3d as six,
    hinge_joint_3d as hinge, slider_joint_3d as slider,
};
use godot::prelude::*;
use tangible_hand::Pose;
use tangible_solver::{Freedom, JointDrive, Linkage};

use super::body::{Tie, id_of};
use super::conditions::Conditions;
use super::joint_drives::{self, flags, values};
use crate::convert;

/// This many joints are checked in each tick for having been freed, or tied to other bodies.
const CHECKS: usize = 4;

/// One end of a joint: its body, and the joint's frame on it. Without a body, that is in the world.
type End = (Option<InstanceId>, Pose);

#[derive(Default)]
struct Registry {
    ends: HashMap<InstanceId, [End; 2]>,
    order: Vec<InstanceId>,
    by_body: HashMap<InstanceId, Vec<InstanceId>>,
    cursor: usize,
}

thread_local! {
    static REGISTRY: RefCell<Registry> = RefCell::default();
}

fn in_tree<T: Inherits<Node>>(id: InstanceId) -> Option<Gd<T>> {
    Gd::<T>::try_from_instance_id(id)
        .ok()
        .filter(|node| node.upcast_ref::<Node>().is_inside_tree())
}

fn bodies(joint: &Gd<Joint3D>) -> [Option<Gd<PhysicsBody3D>>; 2] {
    [joint.get_node_a(), joint.get_node_b()]
        .map(|path| joint.get_node_or_null(&path)?.try_cast().ok())
}

fn pose_of(node: &Node3D) -> Pose {
    convert::pose(node.get_global_transform()).unwrap_or(Pose::IDENTITY)
}

impl Registry {
    fn remove(&mut self, joint: InstanceId) {
        let Some(ends) = self.ends.remove(&joint) else {
            return;
        };
        self.order.retain(|other| *other != joint);
        for body in ends.into_iter().filter_map(|(body, _)| body) {
            if let Some(joints) = self.by_body.get_mut(&body) {
                joints.retain(|other| *other != joint);
                if joints.is_empty() {
                    self.by_body.remove(&body);
                }
            }
        }
    }

    fn add(&mut self, joint: &Gd<Joint3D>) {
        let id = joint.instance_id();
        self.remove(id);
        let frame = pose_of(joint);
        let ends = bodies(joint).map(|body| match body.filter(|body| body.is_inside_tree()) {
            Some(body) => (Some(body.instance_id()), pose_of(&body).inv_mul(&frame)),
            None => (None, frame),
        });
        for body in ends.iter().filter_map(|(body, _)| *body) {
            self.by_body.entry(body).or_default().push(id);
        }
        self.ends.insert(id, ends);
        self.order.push(id);
    }

    fn check(&mut self, id: InstanceId) {
        let Some(joint) = in_tree::<Joint3D>(id) else {
            return self.remove(id);
        };
        let known = self.ends.get(&id).map(|ends| ends.map(|(body, _)| body));
        let now = bodies(&joint).map(|body| body.map(|body| body.instance_id()));
        // Godot undoes a joint when one of its bodies leaves. It does not tie the other to the world.
        let lost = [joint.get_node_a(), joint.get_node_b()]
            .iter()
            .zip(now)
            .any(|(path, body)| !path.is_empty() && body.is_none());
        if lost {
            self.remove(id);
        } else if known != Some(now) {
            self.add(&joint);
        }
    }
}

pub fn add(joint: &Gd<Joint3D>) {
    if joint.is_inside_tree() {
        REGISTRY.with_borrow_mut(|registry| registry.add(joint));
    }
}

/// Call it once a tick.
pub fn tidy() {
    REGISTRY.with_borrow_mut(|registry| {
        for _ in 0..CHECKS.min(registry.order.len()) {
            registry.cursor = (registry.cursor + 1) % registry.order.len().max(1);
            if let Some(id) = registry.order.get(registry.cursor).copied() {
                registry.check(id);
            }
        }
    });
}

pub fn shut_down() {
    drop(REGISTRY.take());
}

/// The joints that have the body at one end.
pub fn at(body: InstanceId) -> Vec<InstanceId> {
    REGISTRY.with_borrow(|registry| registry.by_body.get(&body).cloned().unwrap_or_default())
}

/// The linkages that a dynamic body owns. `ties` gets the body at the other end of each joint.
pub fn linkages(body: InstanceId, conditions: &Conditions, ties: &mut Vec<Tie>) -> Vec<Linkage> {
    REGISTRY.with_borrow(|registry| {
        let joints = registry.by_body.get(&body).into_iter().flatten();
        let linkages = joints.filter_map(|id| {
            let (joint, ends) = (in_tree::<Joint3D>(*id)?, registry.ends.get(id)?);
            let own = usize::from(ends[1].0 == Some(body));
            let ((other, other_frame), frame) = (ends[1 - own], ends[own].1);
            let as_b = Linkage {
                other: None,
                base: None,
                other_frame,
                frame,
                drives: joint_drives::read(&joint, conditions),
                axes: freedoms(joint, conditions.is_jolt),
            };
            let as_a = Linkage {
                axes: as_b.axes.map(Freedom::reversed),
                drives: as_b.drives.map(|drive| drive.map(JointDrive::reversed)),
                ..as_b
            };
            let Some(other) = other else {
                let world_is_a = conditions.is_jolt
                    && ProjectSettings::singleton()
                        .get_setting("physics/jolt_physics_3d/joints/world_node")
                        != 1.to_variant();
                return Some(if world_is_a { as_b } else { as_a });
            };
            let other = in_tree::<PhysicsBody3D>(other)?;
            let (rid, node) = (other.get_rid(), other.instance_id());
            let is_dynamic = [BodyMode::RIGID, BodyMode::RIGID_LINEAR]
                .contains(&PhysicsServer3D::singleton().body_get_mode(rid))
                && !conditions.is_vehicle(rid);
            ties.push(Tie {
                rid,
                node,
                is_dynamic,
            });
            if is_dynamic {
                return (own == 1).then_some(Linkage {
                    other: Some(id_of(rid)),
                    ..as_b
                });
            }
            Some(Linkage {
                base: Some(id_of(rid)),
                ..if own == 1 { as_b } else { as_a }
            })
        });
        linkages.collect()
    })
}

/// How body B may move in the frame on body A. Godot measures its angles clockwise.
fn freedoms(joint: Gd<Joint3D>, is_jolt: bool) -> [Freedom; 6] {
    use Freedom::{Free, Locked};
    let range = |enabled: bool, lower: f32, upper: f32| {
        if enabled {
            Freedom::between(lower, upper)
        } else {
            Free
        }
    };
    if let Ok(joint) = joint.clone().try_cast::<HingeJoint3D>() {
        let swing = range(
            joint.get_flag(hinge::Flag::USE_LIMIT),
            joint.get_param(hinge::Param::LIMIT_LOWER),
            joint.get_param(hinge::Param::LIMIT_UPPER),
        );
        let swing = if is_jolt {
            swing
        } else {
            swing.as_godot_physics_hinge()
        };
        [Locked, Locked, Locked, Locked, Locked, swing.reversed()]
    } else if let Ok(joint) = joint.clone().try_cast::<SliderJoint3D>() {
        let slide = range(
            true,
            joint.get_param(slider::Param::LINEAR_LIMIT_LOWER),
            joint.get_param(slider::Param::LINEAR_LIMIT_UPPER),
        );
        let twist = range(
            true,
            joint.get_param(slider::Param::ANGULAR_LIMIT_LOWER),
            joint.get_param(slider::Param::ANGULAR_LIMIT_UPPER),
        );
        [
            slide,
            Locked,
            Locked,
            if is_jolt { Locked } else { twist },
            Locked,
            Locked,
        ]
    } else if let Ok(joint) = joint.clone().try_cast::<ConeTwistJoint3D>() {
        let [twist, swing] = [cone::Param::TWIST_SPAN, cone::Param::SWING_SPAN].map(|span| {
            let span = joint.get_param(span);
            range(span < std::f32::consts::PI, -span, span)
        });
        [Locked, Locked, Locked, twist, swing, swing]
    } else if let Ok(joint) = joint.try_cast::<Generic6DofJoint3D>() {
        let ranges = |flag, lower, upper| {
            let (enabled, lower, upper) = (
                flags(&joint, flag),
                values(&joint, lower),
                values(&joint, upper),
            );
            [0, 1, 2].map(|axis| range(enabled[axis], lower[axis], upper[axis]))
        };
        let [x, y, z] = ranges(
            six::Flag::ENABLE_LINEAR_LIMIT,
            six::Param::LINEAR_LOWER_LIMIT,
            six::Param::LINEAR_UPPER_LIMIT,
        );
        let [a, b, c] = ranges(
            six::Flag::ENABLE_ANGULAR_LIMIT,
            six::Param::ANGULAR_LOWER_LIMIT,
            six::Param::ANGULAR_UPPER_LIMIT,
        )
        .map(Freedom::reversed);
        [x, y, z, a, b, c]
    } else {
        [Locked, Locked, Locked, Free, Free, Free]
    }
}
