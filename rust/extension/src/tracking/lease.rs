//! Holds a tracker's name in `XRServer` for a while, and gives it back to whoever had it.
//!
//! `XRServer` adds and removes by name alone, and its signals run user code that may come back
//! here. So state is settled, and every borrow ended, before each call to it.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use godot::classes::xr_server::TrackerType;
use godot::classes::{XrServer, XrTracker};
use godot::prelude::*;

/// Clones are handles to one lease, which ends when the last is dropped.
#[derive(Clone, Default)]
pub struct Lease(Rc<Shared>);

/// Looks at a lease without keeping it alive.
#[derive(Clone, Default)]
pub struct WeakLease(Weak<Shared>);

#[derive(Default)]
struct Shared(RefCell<Option<Held>>);

struct Held {
    tracker: Gd<XrTracker>,
    name: StringName,
    displaced: Option<Gd<XrTracker>>,
}

thread_local! {
    /// Weak, so that nothing of Godot's is dropped here after the engine has gone.
    static HELD: RefCell<Vec<Weak<Shared>>> = RefCell::default();
}

impl Lease {
    /// Puts `tracker` under its name, in place of any other. If the lease already holds it, this
    /// only takes the name again when that has fallen vacant: the later of two rivals keeps it.
    pub fn hold(&self, tracker: &Gd<XrTracker>) {
        if !self.holds(tracker) {
            // A handler of one release may have begun another lease.
            while self.0.release() {}
            return self.take(tracker);
        }
        // Looking a name up emits no signal, so it may be done within the borrow.
        let is_vacant = |held: &Held| XrServer::singleton().get_tracker(&held.name).is_none();
        if self.0.0.borrow().as_ref().is_some_and(is_vacant) {
            self.take(tracker);
        }
    }

    pub fn holds(&self, tracker: &Gd<XrTracker>) -> bool {
        let held = self.0.0.borrow();
        held.as_ref().is_some_and(|held| held.tracker == *tracker)
    }

    /// Restores the displaced tracker or removes the name, if the name is still this lease's.
    pub fn release(&self) {
        self.0.release();
    }

    pub fn downgrade(&self) -> WeakLease {
        WeakLease(Rc::downgrade(&self.0))
    }

    fn take(&self, tracker: &Gd<XrTracker>) {
        let name = tracker.get_tracker_name();
        let current = XrServer::singleton().get_tracker(&name);
        let displaced = current.filter(|current| current != tracker);
        let renewed = self.0.0.replace(Some(Held {
            tracker: tracker.clone(),
            name,
            displaced: displaced.clone(),
        }));
        if renewed.is_none() {
            HELD.with_borrow_mut(|all| all.push(Rc::downgrade(&self.0)));
        }
        if let Some(displaced) = displaced {
            make_way(&displaced);
        }
        if self.holds(tracker) {
            XrServer::singleton().add_tracker(tracker);
        }
    }
}

impl WeakLease {
    /// If `tracker` is the one that the lease holds: the tracker that it displaced, if any.
    pub fn beneath(&self, tracker: &Gd<XrTracker>) -> Option<Option<Gd<XrTracker>>> {
        let shared = self.0.upgrade()?;
        let held = shared.0.borrow();
        let held = held.as_ref().filter(|held| held.tracker == *tracker)?;
        Some(held.displaced.clone())
    }
}

impl Shared {
    /// Returns whether anything was held.
    fn release(&self) -> bool {
        let Some(held) = self.0.take() else {
            return false;
        };
        // Leases end in any order: one that displaced this tracker inherits what lay beneath it.
        HELD.with_borrow_mut(|all| {
            all.retain(|other| !std::ptr::eq(other.as_ptr(), self));
            for other in all.iter().filter_map(Weak::upgrade) {
                if let Some(other) = other.0.borrow_mut().as_mut()
                    && other.displaced.as_ref() == Some(&held.tracker)
                {
                    other.displaced.clone_from(&held.displaced);
                }
            }
        });

        let mut server = XrServer::singleton();
        if server.get_tracker(&held.name).as_ref() == Some(&held.tracker) {
            match &held.displaced {
                Some(displaced) => {
                    make_way(&held.tracker);
                    server.add_tracker(displaced);
                }
                None => server.remove_tracker(&held.tracker),
            }
        }
        true
    }
}

impl Drop for Shared {
    fn drop(&mut self) {
        self.release();
    }
}

/// `XRCamera3D` stays connected to a head that is replaced; it lets go only of one that is removed.
fn make_way(tracker: &Gd<XrTracker>) {
    if tracker.get_tracker_type() == TrackerType::HEAD {
        XrServer::singleton().remove_tracker(tracker);
    }
}
