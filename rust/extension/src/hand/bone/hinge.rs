//! The bone that turns about one axis.

use tangible_solver::{Drive, HingeLink, HingeMotor, Link};

use super::class::{bone_class, prelude::*};
use super::common::{LIMIT_HINT, QUARTER_TURNS, automatic_if_negative, limit};
use crate::validate::AUTOMATIC;

bone_class! {
    /// A hand bone that turns about one axis of its parent, by a motor or a spring.
    ///
    /// It suits the two outer bones of a finger. With [member linear_move] at
    /// [constant MOVE_JOINT], its anchor follows the ghost. Place it anywhere below a
    /// [PhysicsHandSkeleton] and choose its [member hand_joint].
    HingeJointHandBone moves by MOVE_JOINT {
        /// The bone's axis about which it turns: one of the `AXIS_` constants.
        #[export_group(name = "Hinge")]
        #[export]
        #[var(set, hint = ENUM, hint_string = "X,Y,Z")]
        axis: i64 = 0, set_axis(validate::choice(3));
        /// Turns the bone with a motor, which keeps up with the ghost as far as its torque
        /// allows. It goes before the spring. With neither, the hinge swings freely.
        #[export]
        #[var(set)]
        use_motor: bool = true, set_use_motor(validate::any);
        /// The motor's greatest torque, in N·m. -1 is automatic.
        #[export(range = (-1.0, 10.0, 0.001, or_greater, hide_slider, suffix = "N·m"))]
        #[var(set)]
        motor_max_torque: f32 = AUTOMATIC, set_motor_max_torque(validate::gain);
        /// The motor's greatest speed, in radians a second. -1 is automatic.
        #[export(range = (-1.0, 100.0, 0.01, or_greater, hide_slider, suffix = "rad/s"))]
        #[var(set)]
        motor_max_speed: f32 = AUTOMATIC, set_motor_max_speed(validate::gain);
        /// Turns the bone with a damped spring, if [member use_motor] is off.
        #[export]
        #[var(set)]
        use_spring: bool = false, set_use_spring(validate::any);
        /// The torque for each radian from the target, in N·m/rad. -1 is automatic.
        #[export(range = (-1.0, 100.0, 0.001, or_greater, hide_slider, suffix = "N·m/rad"))]
        #[var(set)]
        spring_stiffness: f32 = AUTOMATIC, set_spring_stiffness(validate::gain);
        /// The torque for each rad/s off the target's velocity, in N·m·s/rad. -1 is automatic.
        #[export(range = (-1.0, 10.0, 0.001, or_greater, hide_slider, suffix = "N·m·s/rad"))]
        #[var(set)]
        spring_damping: f32 = AUTOMATIC, set_spring_damping(validate::gain);
        /// The spring's greatest torque, in N·m. -1 is automatic.
        #[export(range = (-1.0, 10.0, 0.001, or_greater, hide_slider, suffix = "N·m"))]
        #[var(set)]
        spring_max_torque: f32 = AUTOMATIC, set_spring_max_torque(validate::gain);
        /// Whether [member limits] applies.
        #[export]
        #[var(set)]
        use_limits: bool = false, set_use_limits(validate::any);
        /// The lower and upper angle, in radians from the bind pose. About X, positive angles
        /// curl a finger.
        #[export]
        #[var(set, hint = RANGE, hint_string = LIMIT_HINT)]
        limits: Vector2 = QUARTER_TURNS, set_limits(validate::angle_limits);
    }

    /// The axis about which a finger curls.
    #[constant]
    const AXIS_X: i64 = 0;
    /// The axis along the bone.
    #[constant]
    const AXIS_Y: i64 = 1;
    /// The axis out of the palm, about which fingers spread.
    #[constant]
    const AXIS_Z: i64 = 2;
}

impl HingeJointHandBone {
    fn link(&self) -> Link {
        Link::Hinge(HingeLink {
            axis: self.axis as usize,
            motor: self.use_motor.then(|| HingeMotor {
                max_torque: automatic_if_negative(self.motor_max_torque),
                max_speed: automatic_if_negative(self.motor_max_speed),
            }),
            spring: self.use_spring.then(|| Drive {
                stiffness: automatic_if_negative(self.spring_stiffness),
                damping: automatic_if_negative(self.spring_damping),
                max_force: automatic_if_negative(self.spring_max_torque),
            }),
            limit: limit(self.use_limits, self.limits),
        })
    }

    fn hides(&self, property: &str) -> bool {
        let driven = !self.kinematic && self.angular_move == Self::MOVE_JOINT;
        match property {
            "use_motor" | "use_spring" => !driven,
            "motor_max_torque" | "motor_max_speed" => !(driven && self.use_motor),
            "spring_stiffness" | "spring_damping" | "spring_max_torque" => {
                !driven || !self.use_spring || self.use_motor
            }
            "limits" => !self.use_limits,
            _ => false,
        }
    }
}
