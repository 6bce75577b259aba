//! What a manipulator queues for scripts to hear.

use godot::prelude::*;

pub enum Event {
    /// A script's constraint begins to apply, from this transform.
    ConstraintBegan(InstanceId, Transform3D),
    Started,
    Updated,
    Ended,
    HoverEntered(i64),
    HoverExited(i64),
}
