//! The seven ready-made constraints.

use glam::{BVec3, Vec3};
use godot::prelude::*;
use tangible_interaction::manipulation::Constraint;

use super::{ConstraintNode, Kind, constraint_node};
use crate::manipulation::flags;
use crate::node_ref::NodeRef;
use crate::report::WarnOnce;
use crate::validate::{choice, store};

constraint_node! {
    /// Keeps a manipulated object looking the same size, however far it is from the head.
    ///
    /// It scales the object with its distance to [member GenericManipulator.head]. That replaces
    /// scaling by two hands, and is not bound by the manipulator's scale limits.
    struct MaintainApparentSizeConstraint {}
}

impl Kind for MaintainApparentSizeConstraint {
    fn constraint(&self) -> Constraint {
        Constraint::MaintainApparentSize
    }
}

constraint_node! {
    /// Keeps a manipulated object from turning.
    ///
    /// Add it below or beside a [GenericManipulator]. The object keeps the global rotation that it
    /// had when it was grabbed.
    struct FixedRotationToWorldConstraint {}
}

impl Kind for FixedRotationToWorldConstraint {
    fn constraint(&self) -> Constraint {
        Constraint::FixedRotationToWorld
    }
}

constraint_node! {
    /// Turns a manipulated object with the head, and not with the hands.
    ///
    /// The object keeps the rotation that it had relative to [member GenericManipulator.head]
    /// when it was grabbed.
    struct FixedRotationToUserConstraint {
        /// Ignores the head's sideways tilt, so that a level object stays level.
        #[export]
        #[init(val = true)]
        exclude_roll: bool,
    }
}

impl Kind for FixedRotationToUserConstraint {
    fn constraint(&self) -> Constraint {
        Constraint::FixedRotationToUser {
            exclude_roll: self.exclude_roll,
        }
    }
}

constraint_node! {
    /// Lets a manipulated object turn about one axis only.
    ///
    /// Add it below or beside a [GenericManipulator]. Of the hands' rotation it keeps the twist
    /// about that axis.
    struct RotationAxisConstraint {
        /// The axis about which the object may turn: one of the `AXIS_` constants.
        #[export]
        #[var(set, hint = ENUM, hint_string = "X,Y,Z,None")]
        #[init(val = Self::AXIS_Y)]
        allowed_axis: i64,
        /// Takes the axis from the object as it was when grabbed, and not from the world.
        #[export]
        local_space: bool,
    }

    /// The object may turn about X.
    #[constant]
    const AXIS_X: i64 = 0;
    /// The object may turn about Y.
    #[constant]
    const AXIS_Y: i64 = 1;
    /// The object may turn about Z.
    #[constant]
    const AXIS_Z: i64 = 2;
    /// The object may not turn at all.
    #[constant]
    const AXIS_NONE: i64 = 3;

    /// Sets [member allowed_axis].
    #[func]
    fn set_allowed_axis(&mut self, value: i64) {
        store(&mut self.allowed_axis, choice(4)(value), "allowed_axis");
    }
}

impl Kind for RotationAxisConstraint {
    fn constraint(&self) -> Constraint {
        let axis = Vec3::AXES.get(self.allowed_axis as usize);
        Constraint::RotationAxis {
            axis: axis.copied().unwrap_or(Vec3::ZERO),
            local: self.local_space,
        }
    }
}

constraint_node! {
    /// Keeps a manipulated object on a plane, on a line or in place.
    ///
    /// Add it below or beside a [GenericManipulator]. Along each locked axis, the object's origin
    /// stays where it was when grabbed.
    struct MoveAxisConstraint {
        /// The axes along which the object cannot move: any of the `LOCK_` flags.
        #[export]
        #[var(set, hint = FLAGS, hint_string = "X:1,Y:2,Z:4")]
        locked_axes: i64,
        /// Takes the axes from the object as it was when grabbed, and not from the world.
        #[export]
        local_space: bool,
    }

    /// The object cannot move along X.
    #[constant]
    const LOCK_X: i64 = 1;
    /// The object cannot move along Y.
    #[constant]
    const LOCK_Y: i64 = 2;
    /// The object cannot move along Z.
    #[constant]
    const LOCK_Z: i64 = 4;

    /// Sets [member locked_axes].
    #[func]
    fn set_locked_axes(&mut self, value: i64) {
        self.locked_axes = value & 7;
        self.base_mut().update_configuration_warnings();
    }
}

impl Kind for MoveAxisConstraint {
    fn constraint(&self) -> Constraint {
        let locks = [Self::LOCK_X, Self::LOCK_Y, Self::LOCK_Z];
        Constraint::MoveAxis {
            locked: BVec3::from_array(locks.map(|lock| self.locked_axes & lock != 0)),
            local: self.local_space,
        }
    }

    fn advice(&self) -> Option<&'static str> {
        (self.locked_axes == 0).then_some("This locks nothing yet. Tick an axis in Locked Axes.")
    }
}

constraint_node! {
    /// Keeps a manipulated object at one distance from the head, or from another node.
    ///
    /// Add it below or beside a [GenericManipulator]. The object's origin stays on the sphere on
    /// which it was when grabbed.
    struct FixedDistanceConstraint {
        /// The center of the sphere. Empty means [member GenericManipulator.head].
        #[export]
        reference: NodeRef<Node3D>,
    }
}

impl Kind for FixedDistanceConstraint {
    fn constraint(&self) -> Constraint {
        Constraint::FixedDistance
    }

    fn own_reference(&self) -> Option<Gd<Node3D>> {
        self.reference.get()
    }
}

constraint_node! {
    /// Turns a manipulated object's front to the head, and keeps it upright.
    ///
    /// The front is +Z, as on a [HandPanel3D], a [Label3D] and an imported model. The head is
    /// [member GenericManipulator.head].
    struct FaceUserConstraint {
        /// Turns +Z away from the head, and so -Z towards it.
        #[export]
        face_away: bool,
    }
}

impl Kind for FaceUserConstraint {
    fn constraint(&self) -> Constraint {
        Constraint::FaceUser {
            away: self.face_away,
        }
    }
}
