//! Hands the springs and motors of Godot's joints to the solver, while an actor moves their bodies.
//!
//! Godot's step knows of no hand. Its spring would push a pressed button back up in every tick, and
//! the hand would meet only the share of the force that the button's own mass takes up.

use godot::builtin::Vector3Axis;
use godot::classes::physics_server_3d::{
    G6dofJointAxisFlag, HingeJointFlag, JointType, SpaceParameter,
};
use godot::classes::{
    Generic6DofJoint3D, HingeJoint3D, Joint3D, PhysicsServer3D, generic6_dof_joint_3d as six,
    hinge_joint_3d as hinge,
};
use godot::prelude::*;
use tangible_solver::JointDrive;

use super::conditions::Conditions;

/// The flags of springs and motors, as the node and the server name them.
const FLAGS: [(six::Flag, G6dofJointAxisFlag); 4] = [
    (
        six::Flag::ENABLE_LINEAR_SPRING,
        G6dofJointAxisFlag::ENABLE_LINEAR_SPRING,
    ),
    (
        six::Flag::ENABLE_ANGULAR_SPRING,
        G6dofJointAxisFlag::ENABLE_ANGULAR_SPRING,
    ),
    (
        six::Flag::ENABLE_LINEAR_MOTOR,
        G6dofJointAxisFlag::ENABLE_LINEAR_MOTOR,
    ),
    (six::Flag::ENABLE_MOTOR, G6dofJointAxisFlag::ENABLE_MOTOR),
];

pub fn flags(joint: &Generic6DofJoint3D, flag: six::Flag) -> [bool; 3] {
    [
        joint.get_flag_x(flag),
        joint.get_flag_y(flag),
        joint.get_flag_z(flag),
    ]
}

pub fn values(joint: &Generic6DofJoint3D, name: six::Param) -> [f32; 3] {
    [
        joint.get_param_x(name),
        joint.get_param_y(name),
        joint.get_param_z(name),
    ]
}

/// What moves body B in the frame on body A, as far as the engine in use would move it.
pub fn read(joint: &Gd<Joint3D>, conditions: &Conditions) -> [Option<JointDrive>; 6] {
    // GodotPhysics gives a motor its whole allowance in every pass of its solver.
    let passes = || match conditions.is_jolt {
        true => 1.0,
        false => PhysicsServer3D::singleton()
            .space_get_param(conditions.space, SpaceParameter::SOLVER_ITERATIONS),
    };
    let mut drives = [None; 6];
    if let Ok(joint) = joint.clone().try_cast::<HingeJoint3D>() {
        if joint.get_flag(hinge::Flag::ENABLE_MOTOR) {
            let impulse = joint.get_param(hinge::Param::MOTOR_MAX_IMPULSE);
            drives[5] = motor(
                joint.get_param(hinge::Param::MOTOR_TARGET_VELOCITY),
                impulse * passes() / conditions.dt,
            );
        }
    } else if let Ok(joint) = joint.clone().try_cast::<Generic6DofJoint3D>() {
        use six::{Flag, Param};
        // It has no springs at all, and no linear motors.
        if conditions.is_jolt {
            let linear = [
                Param::LINEAR_SPRING_STIFFNESS,
                Param::LINEAR_SPRING_DAMPING,
                Param::LINEAR_SPRING_EQUILIBRIUM_POINT,
            ];
            let angular = [
                Param::ANGULAR_SPRING_STIFFNESS,
                Param::ANGULAR_SPRING_DAMPING,
                Param::ANGULAR_SPRING_EQUILIBRIUM_POINT,
            ];
            let motors = [
                Param::LINEAR_MOTOR_TARGET_VELOCITY,
                Param::LINEAR_MOTOR_FORCE_LIMIT,
            ];
            let (along, about) = drives.split_at_mut(3);
            fill(along, &joint, Flag::ENABLE_LINEAR_SPRING, linear, spring);
            fill(about, &joint, Flag::ENABLE_ANGULAR_SPRING, angular, spring);
            let linear_motor = |[speed, most]: [f32; 2]| motor(speed, most);
            fill(
                along,
                &joint,
                Flag::ENABLE_LINEAR_MOTOR,
                motors,
                linear_motor,
            );
        }
        let motors = [
            Param::ANGULAR_MOTOR_TARGET_VELOCITY,
            Param::ANGULAR_MOTOR_FORCE_LIMIT,
        ];
        let angular_motor = |[speed, most]: [f32; 2]| motor(speed, most * passes());
        let about = &mut drives[3..];
        fill(about, &joint, Flag::ENABLE_MOTOR, motors, angular_motor);
    }
    // Godot measures its angles clockwise.
    for drive in drives[3..].iter_mut().flatten() {
        *drive = drive.reversed();
    }
    drives
}

/// Replaces the drive of each axis that has the flag on.
fn fill<const N: usize>(
    drives: &mut [Option<JointDrive>],
    joint: &Generic6DofJoint3D,
    flag: six::Flag,
    names: [six::Param; N],
    make: impl Fn([f32; N]) -> Option<JointDrive>,
) {
    let is_on = flags(joint, flag);
    for axis in (0..3).filter(|axis| is_on[*axis]) {
        drives[axis] = make(names.map(|name| values(joint, name)[axis]));
    }
}

fn spring([stiffness, damping, rest]: [f32; 3]) -> Option<JointDrive> {
    (stiffness > 0.0 && (stiffness + damping + rest).is_finite()).then_some(JointDrive::Spring {
        stiffness,
        damping: damping.max(0.0),
        rest,
    })
}

fn motor(speed: f32, max_force: f32) -> Option<JointDrive> {
    (max_force > 0.0 && speed.is_finite()).then_some(JointDrive::Motor {
        speed,
        max_force: max_force.min(f32::MAX),
    })
}

/// The joints whose drives are off on the server. Their nodes keep the user's settings.
#[derive(Default)]
pub struct TakenOver(Vec<InstanceId>);

impl TakenOver {
    /// Call it in every tick, since a script may switch a drive on at any time.
    pub fn set(&mut self, joints: Vec<InstanceId>) {
        for joint in self.0.iter().filter(|joint| !joints.contains(joint)) {
            allow_drives(*joint, true);
        }
        for joint in &joints {
            allow_drives(*joint, false);
        }
        self.0 = joints;
    }
}

impl Drop for TakenOver {
    fn drop(&mut self) {
        self.set(Vec::new());
    }
}

fn allow_drives(joint: InstanceId, is_allowed: bool) -> Option<()> {
    let joint = Gd::<Joint3D>::try_from_instance_id(joint).ok()?;
    let (rid, mut server) = (joint.get_rid(), PhysicsServer3D::singleton());
    // A joint that has lost a body has no type.
    match server.joint_get_type(rid) {
        JointType::HINGE => {
            let joint = joint.try_cast::<HingeJoint3D>().ok()?;
            if joint.get_flag(hinge::Flag::ENABLE_MOTOR) {
                server.hinge_joint_set_flag(rid, HingeJointFlag::ENABLE_MOTOR, is_allowed);
            }
        }
        JointType::TYPE_6DOF => {
            let joint = joint.try_cast::<Generic6DofJoint3D>().ok()?;
            let axes = [Vector3Axis::X, Vector3Axis::Y, Vector3Axis::Z];
            for (on_node, on_server) in FLAGS {
                let is_on = flags(&joint, on_node);
                for axis in axes.into_iter().filter(|axis| is_on[*axis as usize]) {
                    server.generic_6dof_joint_set_flag(rid, axis, on_server, is_allowed);
                }
            }
        }
        _ => {}
    }
    Some(())
}
