//! Stamps the members that all bones share onto a class.

use godot::prelude::*;
use tangible_solver::Move;

pub const MOVES: [Move; 4] = [
    Move::None,
    Move::SetVelocity,
    Move::SetPosition,
    Move::Joint,
];

pub const MOVE_HINT: &str = "None,Set Velocity,Set Position,Joint";

/// Whether a property of this type can show or hide others.
pub fn is_switch(value: &impl ToGodot) -> bool {
    matches!(
        value.to_variant().get_type(),
        VariantType::BOOL | VariantType::INT | VariantType::OBJECT | VariantType::NIL
    )
}

/// Declares a class from its properties, each as `name: Type = default, setter(rule)`.
macro_rules! class_with_properties {
    (
        $(#[$($class_attribute:tt)*])*
        $class:ident {
            $(
                $(#[$($attribute:tt)*])*
                $field:ident: $type:ty = $default:expr, $setter:ident($rule:expr);
            )*
        }
        $($constants:tt)*
    ) => {
        $(#[$($class_attribute)*])*
        #[derive(GodotClass)]
        #[class(tool, init, base = Node3D)]
        pub struct $class {
            $(
                $(#[$($attribute)*])*
                #[init(val = $default)]
                $field: $type,
            )*
            notifier: super::notifier::Notifier,
            base: Base<Node3D>,
        }

        #[godot_api]
        impl $class {
            $($constants)*

            $(
                #[func]
                fn $setter(&mut self, value: $type) {
                    let property = concat!(stringify!($class), ".", stringify!($field));
                    let is_switch = super::class::is_switch(&value);
                    if validate::store(&mut self.$field, $rule(value), property) {
                        self.changed(stringify!($field), is_switch);
                    }
                }
            )*
        }
    };
}

/// Declares a bone class. It must also have `fn link(&self) -> Link`, and
/// `fn hides(&self, property: &str) -> bool` for its own properties.
macro_rules! bone_class {
    (
        $(#[$($class_attribute:tt)*])*
        $class:ident moves by $default_move:ident { $($properties:tt)* }
        $($constants:tt)*
    ) => {
        super::class::class_with_properties! {
            $(#[$($class_attribute)*])*
            $class {
                /// The joint where this bone begins, as an [enum XRHandTracker.HandJoint]. The
                /// bone's parent is the bone on the nearest joint towards the wrist, wherever
                /// the two nodes are in the tree.
                #[export]
                #[var(set, hint = ENUM, hint_string = &super::common::joint_hint())]
                hand_joint: i64 = 1, set_hand_joint(validate::choice(tangible_hand::JOINT_COUNT));
                /// While off, the bone touches nothing and rides on its parent in the ghost's
                /// pose. Switching it changes neither its rest pose nor its limits.
                #[export]
                #[var(set)]
                enabled: bool = true, set_enabled(validate::any);
                /// How the bone's position goes to the ghost's: one of the `MOVE_` constants.
                #[export_group(name = "Movement")]
                #[export]
                #[var(set, hint = ENUM, hint_string = super::class::MOVE_HINT)]
                linear_move: i64 = $class::$default_move, set_linear_move(validate::choice(4));
                /// How the bone's rotation goes to the ghost's: one of the `MOVE_` constants.
                #[export]
                #[var(set, hint = ENUM, hint_string = super::class::MOVE_HINT)]
                angular_move: i64 = $class::$default_move, set_angular_move(validate::choice(4));
                /// Nothing can stop a kinematic bone: it is put at its target, whichever move is
                /// chosen, except [constant MOVE_NONE]. If it has a joint, it follows its parent
                /// and never pulls it.
                #[export]
                #[var(set)]
                kinematic: bool = false, set_kinematic(validate::any);
                /// The rest pose relative to the parent bone: the zero of the limits and the
                /// frame of a hinge. The identity takes it from the hand's anatomy.
                #[export]
                #[var(set)]
                bind_pose: Transform3D = Transform3D::IDENTITY, set_bind_pose(validate::rest_pose);
                /// In kilograms. 0 picks a mass that keeps the joint stable, which is more than
                /// that of a real finger. Gravity never acts on a bone.
                #[export_group(name = "Body")]
                #[export(range = (0.0, 2.0, 0.001, or_greater, suffix = "kg"))]
                #[var(set)]
                mass: f32 = 0.0, set_mass(validate::between(0.0, 1000.0));
                /// The rate at which the bone loses linear velocity, per second.
                #[export(range = (0.0, 100.0, 0.01, or_greater, suffix = "/s"))]
                #[var(set)]
                linear_damp: f32 = 0.0, set_linear_damp(validate::between(0.0, 1e4));
                /// The rate at which the bone loses angular velocity, per second.
                #[export(range = (0.0, 100.0, 0.01, or_greater, suffix = "/s"))]
                #[var(set)]
                angular_damp: f32 = 0.0, set_angular_damp(validate::between(0.0, 1e4));
                /// While off, the bone moves as usual and touches nothing.
                #[export_group(name = "Collider")]
                #[export]
                #[var(set)]
                collider_enabled: bool = true, set_collider_enabled(validate::any);
                /// A shape, in the bone's frame, to use in place of its capsule. +Y points to
                /// the fingertip and +Z out of the palm.
                #[export]
                #[var(set)]
                shape: Option<Gd<Shape3D>> = None, set_shape(validate::any);
                /// The capsule's radius in meters. 0 takes the radius that the tracker reports.
                #[export(range = (0.0, 0.05, 0.0001, or_greater, suffix = "m"))]
                #[var(set)]
                radius: f32 = 0.0, set_radius(validate::between(0.0, 0.5));
                /// The skin's coefficient of friction. 0 is slippery.
                #[export(range = (0.0, 2.0, 0.01, or_greater))]
                #[var(set)]
                friction: f32 = 1.0, set_friction(validate::between(0.0, 100.0));
                /// How much of an impact's speed comes back, from 0 (none) to 1 (all).
                #[export(range = (0.0, 1.0, 0.01))]
                #[var(set)]
                bounce: f32 = 0.0, set_bounce(validate::between(0.0, 1.0));
                $($properties)*
            }

            /// The bone is not moved towards the ghost.
            #[constant]
            const MOVE_NONE: i64 = 0;
            /// The bone is given the velocity that takes it to the ghost. Obstacles stop it.
            #[constant]
            const MOVE_SET_VELOCITY: i64 = 1;
            /// The bone is put at its target, with no limit on force.
            #[constant]
            const MOVE_SET_POSITION: i64 = 2;
            /// The joint's drives, motor or spring move the bone. On [RigidBodyHandBone] and
            /// [RigidBodyConfigurableJointHandBone] it acts as [constant MOVE_NONE].
            #[constant]
            const MOVE_JOINT: i64 = 3;
            $($constants)*
        }

        impl $class {
            fn changed(&mut self, property: &str, is_switch: bool) {
                if is_switch {
                    self.notifier.watch(self.shape.clone());
                }
                self.notifier.notify();
                crate::inspector::refresh_editor(&mut self.base_mut(), is_switch);
                if property == "hand_joint" {
                    let node = self.to_gd().upcast();
                    let joint = super::common::PhysicsHandBone::joint(self);
                    let _reentrant = self.base_mut();
                    super::notifier::move_to_its_joint(node, joint);
                }
            }
        }

        #[godot_api]
        impl INode3D for $class {
            // A script's `_enter_tree` would replace the virtual method, but not this.
            fn on_notification(&mut self, what: Node3DNotification) {
                match what {
                    Node3DNotification::ENTER_TREE => {
                        let node = self.to_gd().upcast();
                        self.notifier.enter(&node, self.shape.clone());
                    }
                    Node3DNotification::EXIT_TREE => self.notifier.exit(),
                    _ => {}
                }
            }

            fn on_validate_property(&self, property: &mut PropertyInfo) {
                let hidden = match property.property_name.to_string().as_str() {
                    "mass" | "linear_damp" | "angular_damp" => self.kinematic,
                    "shape" | "friction" | "bounce" => !self.collider_enabled,
                    "radius" => !self.collider_enabled || self.shape.is_some(),
                    own => self.hides(own),
                };
                if hidden {
                    property.usage = PropertyUsageFlags::NO_EDITOR;
                }
            }

            fn get_configuration_warnings(&self) -> PackedStringArray {
                super::warnings::of_bone(&self.to_gd().upcast(), self)
            }
        }

        #[godot_dyn]
        impl super::common::PhysicsHandBone for $class {
            fn joint(&self) -> tangible_hand::Joint {
                tangible_hand::Joint::ALL[self.hand_joint as usize]
            }

            fn settings(&self) -> tangible_solver::BoneSettings {
                tangible_solver::BoneSettings {
                    enabled: self.enabled,
                    link: self.link(),
                    linear_move: super::class::MOVES[self.linear_move as usize],
                    angular_move: super::class::MOVES[self.angular_move as usize],
                    kinematic: self.kinematic,
                    // A gram and half a millimeter are the least that the solver resolves.
                    mass: (self.mass > 0.0).then(|| self.mass.max(1e-3)),
                    radius: (self.radius > 0.0).then(|| self.radius.max(5e-4)),
                    linear_damp: self.linear_damp,
                    angular_damp: self.angular_damp,
                    friction: self.friction,
                    bounce: self.bounce,
                    collider_enabled: self.collider_enabled,
                    bind_pose: Some(self.bind_pose)
                        .filter(|pose| *pose != Transform3D::IDENTITY)
                        .and_then(crate::convert::pose),
                }
            }

            fn shape(&self) -> Option<Gd<Shape3D>> {
                self.shape.clone()
            }
        }
    };
}

pub(super) use {bone_class, class_with_properties};

/// What the macros' output needs in scope.
pub mod prelude {
    pub use godot::classes::Shape3D;
    pub use godot::classes::notify::Node3DNotification;
    pub use godot::prelude::*;
    pub use godot::register::info::{PropertyInfo, PropertyUsageFlags};

    pub(in crate::hand) use crate::validate;
}
