//! The two bones with a six-axis joint.

use tangible_solver::{ConfigurableLink, Drive, Drives, Link};

use super::class::{bone_class, prelude::*};
use super::common::{LIMIT_HINT, QUARTER_TURNS, automatic_if_negative, limit};
use crate::convert::ToGlam;

const AUTOMATIC: Vector3 = Vector3::splat(validate::AUTOMATIC);

macro_rules! configurable_bone_class {
    ($(#[$($class_attribute:tt)*])* $class:ident moves by $default_move:ident { $($own:tt)* }) => {
        bone_class! {
            $(#[$($class_attribute)*])*
            $class moves by $default_move {
                /// Moves the pivot away from the hand's joint, in meters, in the bone's frame.
                #[export_group(name = "Joint")]
                #[export]
                #[var(set, hint = RANGE, hint_string = "-1,1,0.0001,hide_slider,suffix:m")]
                anchor_offset: Vector3 = Vector3::ZERO, set_anchor_offset(validate::offset);
                /// Turns the joint's axes, and so its limits and drives, relative to the bone.
                /// Euler angles in radians, in the default order of [member Node3D.rotation].
                #[export]
                #[var(set, hint = RANGE, hint_string = "-360,360,0.1,radians_as_degrees")]
                axis_rotation: Vector3 = Vector3::ZERO, set_axis_rotation(validate::euler_angles);
                /// How far the bone may slide from its anchor, in meters. 0 locks it there.
                #[export(range = (0.0, 0.1, 0.0001, or_greater, suffix = "m"))]
                #[var(set)]
                linear_limit: f32 = 0.0, set_linear_limit(validate::between(0.0, 10.0));
                /// Whether [member limit_x] applies.
                #[export_group(name = "Angular Limits")]
                #[export]
                #[var(set)]
                limit_x_enabled: bool = false, set_limit_x_enabled(validate::any);
                /// The lower and upper angle about the joint's X axis, in radians from the bind
                /// pose. Positive angles curl a finger.
                #[export]
                #[var(set, hint = RANGE, hint_string = LIMIT_HINT)]
                limit_x: Vector2 = QUARTER_TURNS, set_limit_x(validate::angle_limits);
                /// Whether [member limit_y] applies.
                #[export]
                #[var(set)]
                limit_y_enabled: bool = false, set_limit_y_enabled(validate::any);
                /// The lower and upper angle about the joint's Y axis, in radians from the bind
                /// pose. It twists a finger.
                #[export]
                #[var(set, hint = RANGE, hint_string = LIMIT_HINT)]
                limit_y: Vector2 = QUARTER_TURNS, set_limit_y(validate::angle_limits);
                /// Whether [member limit_z] applies.
                #[export]
                #[var(set)]
                limit_z_enabled: bool = false, set_limit_z_enabled(validate::any);
                /// The lower and upper angle about the joint's Z axis, in radians from the bind
                /// pose. It spreads a finger sideways.
                #[export]
                #[var(set, hint = RANGE, hint_string = LIMIT_HINT)]
                limit_z: Vector2 = QUARTER_TURNS, set_limit_z(validate::angle_limits);
                $($own)*
            }
        }

        impl $class {
            fn link_with(&self, drives: Option<Drives>) -> Link {
                Link::Configurable(ConfigurableLink {
                    limits: [
                        limit(self.limit_x_enabled, self.limit_x),
                        limit(self.limit_y_enabled, self.limit_y),
                        limit(self.limit_z_enabled, self.limit_z),
                    ],
                    anchor_offset: self.anchor_offset.glam(),
                    axis_rotation: Quaternion::from_euler(self.axis_rotation).glam(),
                    linear_limit: self.linear_limit,
                    drives,
                })
            }

            fn hides_limit(&self, property: &str) -> bool {
                match property {
                    "limit_x" => !self.limit_x_enabled,
                    "limit_y" => !self.limit_y_enabled,
                    "limit_z" => !self.limit_z_enabled,
                    _ => false,
                }
            }
        }
    };
}

configurable_bone_class! {
    /// A hand bone that moves as a [RigidBodyHandBone] does, and is tied to its parent by a joint.
    ///
    /// The joint only connects and limits: it has no drives. Place the bone anywhere below a
    /// [PhysicsHandSkeleton] and choose its [member hand_joint].
    RigidBodyConfigurableJointHandBone moves by MOVE_SET_VELOCITY {}
}

impl RigidBodyConfigurableJointHandBone {
    fn link(&self) -> Link {
        self.link_with(None)
    }

    fn hides(&self, property: &str) -> bool {
        self.hides_limit(property)
    }
}

configurable_bone_class! {
    /// A hand bone that is moved by the drives of a six-axis joint to its parent.
    ///
    /// It suits the wrist and the knuckles, which turn about more than one axis. Each drive has
    /// one value for each axis of the joint, and the bone never overwrites them. Place it anywhere
    /// below a [PhysicsHandSkeleton] and choose its [member hand_joint].
    ConfigurableJointHandBone moves by MOVE_JOINT {
        /// The force for each meter from the target, along X, Y and Z, in N/m. -1 is automatic.
        #[export_group(name = "Linear Drive", prefix = "linear_drive_")]
        #[export]
        #[var(set, hint = RANGE, hint_string = "-1,100000,0.1,or_greater,hide_slider,suffix:N/m")]
        linear_drive_stiffness: Vector3 = AUTOMATIC, set_linear_drive_stiffness(validate::gains);
        /// The force for each m/s off the target's velocity, along X, Y and Z, in N·s/m. -1 is
        /// automatic.
        #[export]
        #[var(set, hint = RANGE, hint_string = "-1,10000,0.1,or_greater,hide_slider,suffix:N·s/m")]
        linear_drive_damping: Vector3 = AUTOMATIC, set_linear_drive_damping(validate::gains);
        /// The most force along X, Y and Z, in newtons. -1 is automatic; at the wrist, that is
        /// [member PhysicsHandSkeleton.strength].
        #[export]
        #[var(set, hint = RANGE, hint_string = "-1,2000,0.1,or_greater,hide_slider,suffix:N")]
        linear_drive_max_force: Vector3 = AUTOMATIC, set_linear_drive_max_force(validate::gains);
        /// The torque for each radian from the target, about X, Y and Z, in N·m/rad. -1 is
        /// automatic.
        #[export_group(name = "Angular Drive", prefix = "angular_drive_")]
        #[export]
        #[var(set, hint = RANGE, hint_string = "-1,1000,0.001,or_greater,hide_slider,suffix:N·m/rad")]
        angular_drive_stiffness: Vector3 = AUTOMATIC, set_angular_drive_stiffness(validate::gains);
        /// The torque for each rad/s off the target's velocity, about X, Y and Z, in N·m·s/rad.
        /// -1 is automatic.
        #[export]
        #[var(set, hint = RANGE, hint_string = "-1,100,0.001,or_greater,hide_slider,suffix:N·m·s/rad")]
        angular_drive_damping: Vector3 = AUTOMATIC, set_angular_drive_damping(validate::gains);
        /// The most torque about X, Y and Z, in N·m. -1 is automatic.
        #[export]
        #[var(set, hint = RANGE, hint_string = "-1,100,0.001,or_greater,hide_slider,suffix:N·m")]
        angular_drive_max_force: Vector3 = AUTOMATIC, set_angular_drive_max_force(validate::gains);
    }
}

impl ConfigurableJointHandBone {
    fn link(&self) -> Link {
        self.link_with(Some(Drives {
            linear: drives(
                self.linear_drive_stiffness,
                self.linear_drive_damping,
                self.linear_drive_max_force,
            ),
            angular: drives(
                self.angular_drive_stiffness,
                self.angular_drive_damping,
                self.angular_drive_max_force,
            ),
        }))
    }

    fn hides(&self, property: &str) -> bool {
        let unused = |moves| self.kinematic || moves != Self::MOVE_JOINT;
        (property.starts_with("linear_drive_") && unused(self.linear_move))
            || (property.starts_with("angular_drive_") && unused(self.angular_move))
            || self.hides_limit(property)
    }
}

fn drives(stiffness: Vector3, damping: Vector3, max_force: Vector3) -> [Drive; 3] {
    std::array::from_fn(|axis| Drive {
        stiffness: automatic_if_negative(stiffness.glam()[axis]),
        damping: automatic_if_negative(damping.glam()[axis]),
        max_force: automatic_if_negative(max_force.glam()[axis]),
    })
}
