//! Runs user code for a manipulator: in order, and with no borrow held.

use godot::prelude::*;

use super::constraint::script;
use super::manipulator::GenericManipulator;
use crate::tree::alive;

pub enum Event {
    /// A script's constraint begins to apply, from this transform.
    ConstraintBegan(InstanceId, Transform3D),
    Started,
    Updated,
    Ended,
    HoverEntered(i64),
    HoverExited(i64),
}

/// Sends what is queued, and returns whether the manipulator survived that.
pub fn flush(manipulator: &mut Gd<GenericManipulator>) -> bool {
    while manipulator.is_instance_valid() {
        let Some(event) = manipulator.bind_mut().events.pop_front() else {
            return true;
        };
        let (signal, pointer) = match event {
            Event::ConstraintBegan(constraint, start) => {
                script::begin(constraint, start);
                continue;
            }
            Event::Started => ("manipulation_started", None),
            Event::Updated => ("manipulation_updated", None),
            Event::Ended => ("manipulation_ended", None),
            Event::HoverEntered(pointer) => ("hover_entered", Some(pointer.to_variant())),
            Event::HoverExited(pointer) => ("hover_exited", Some(pointer.to_variant())),
        };
        manipulator.emit_signal(signal, pointer.as_slice());
    }
    false
}

/// For callers that cannot let go of their borrow.
pub fn flush_later(manipulator: &GenericManipulator) {
    if !manipulator.events.is_empty() {
        let id = manipulator.base().instance_id();
        let send = Callable::from_fn("flush_manipulator_events", move |_| {
            if let Some(mut manipulator) = alive(id) {
                flush(&mut manipulator);
            }
        });
        send.call_deferred(&[]);
    }
}
