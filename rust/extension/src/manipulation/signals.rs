//! Runs user code for a manipulator: in order, and with no borrow held.

use godot::prelude::*;

use super::constraint::script;
use super::events::Event;
use super::manipulator::GenericManipulator;
use crate::tree::alive;

impl GenericManipulator {
    /// Sends what is queued, and returns whether the manipulator survived that.
    pub(super) fn flush(this: &mut Gd<Self>) -> bool {
        while this.is_instance_valid() {
            let Some(event) = this.bind_mut().events.pop_front() else {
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
            this.emit_signal(signal, pointer.as_slice());
        }
        false
    }

    /// For callers that cannot let go of their borrow.
    pub(super) fn flush_later(&self) {
        if !self.events.is_empty() {
            let id = self.base().instance_id();
            let send = Callable::from_fn("flush_manipulator_events", move |_| {
                if let Some(mut this) = alive(id) {
                    Self::flush(&mut this);
                }
            });
            send.call_deferred(&[]);
        }
    }
}
