//! Follows whether the XR session has the input focus, which the system menu takes, and so does
//! taking the headset off.

use std::cell::Cell;
use std::rc::Rc;

use godot::classes::{XrInterface, XrServer};
use godot::prelude::*;

/// The signals of `OpenXRInterface`, and whether the session has the focus after each.
const SIGNALS: [(&str, bool); 4] = [
    ("session_focussed", true),
    ("session_visible", false),
    ("session_synchronized", false),
    ("session_stopping", false),
];

#[derive(Default)]
pub struct Focus {
    /// How many interfaces there were when `sessions` was made.
    interface_count: i32,
    sessions: Vec<Session>,
}

struct Session {
    interface: Gd<XrInterface>,
    state: Rc<State>,
    handlers: [Callable; SIGNALS.len()],
    has_run: bool,
}

#[derive(Default)]
struct State {
    is_lost: Cell<bool>,
    /// Until it is asked for, since a game that pauses under the menu runs no tick meanwhile.
    was_lost: Cell<bool>,
}

impl Focus {
    /// Whether the focus is lost, or has been since the last call. It knows of no loss from before
    /// its first call.
    pub fn take_loss(&mut self) -> bool {
        let server = XrServer::singleton();
        let count = server.get_interface_count();
        if std::mem::replace(&mut self.interface_count, count) != count {
            self.sessions = (0..count)
                .filter_map(|index| server.get_interface(index))
                .filter(|interface| SIGNALS.iter().all(|(name, _)| interface.has_signal(*name)))
                .map(Session::new)
                .collect();
        }
        self.sessions.iter_mut().any(Session::take_loss)
    }
}

impl Session {
    fn new(mut interface: Gd<XrInterface>) -> Self {
        let state = Rc::new(State::default());
        let handlers = SIGNALS.map(|(signal, has_focus)| {
            let state = state.clone();
            let handler = Callable::from_fn("tangible_note_focus", move |_| {
                state.is_lost.set(!has_focus);
                state.was_lost.set(state.was_lost.get() || !has_focus);
            });
            interface.connect(signal, &handler);
            handler
        });
        Self {
            has_run: interface.is_initialized(),
            interface,
            state,
            handlers,
        }
    }

    fn take_loss(&mut self) -> bool {
        if self.state.is_lost.get() {
            let is_running = self.interface.is_initialized();
            // A game that has left XR gets no focus back.
            self.state.is_lost.set(is_running || !self.has_run);
            self.has_run |= is_running;
        }
        self.state.was_lost.replace(self.state.is_lost.get())
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        for ((signal, _), handler) in SIGNALS.iter().zip(&self.handlers) {
            self.interface.disconnect(*signal, handler);
        }
    }
}
