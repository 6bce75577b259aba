//! Tells when a script's constraint has raised an error.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use godot::classes::{ClassDb, GDScript, Os};
use godot::prelude::*;

/// Counts script errors while it lives.
///
/// A script function that fails returns the identity, which is also a fair answer from, say, a
/// grid that snaps to the origin. Only a `Logger` can tell the two apart. It is a script because
/// the class is newer than the API that the extension is built for, and is called on any thread.
pub struct ErrorWatch(Option<Gd<RefCounted>>);

thread_local! {
    static WATCH: RefCell<Weak<ErrorWatch>> = RefCell::default();
}

impl ErrorWatch {
    pub fn shared() -> Rc<Self> {
        WATCH.with_borrow(Weak::upgrade).unwrap_or_else(|| {
            let watch = Rc::new(Self(Self::add_logger()));
            WATCH.set(Rc::downgrade(&watch));
            watch
        })
    }

    /// None while nothing watches, or where Godot has no loggers.
    pub fn count() -> Option<i64> {
        let watch = WATCH.with_borrow(Weak::upgrade)?;
        watch.0.as_ref()?.get("count").try_to().ok()
    }

    fn add_logger() -> Option<Gd<RefCounted>> {
        ClassDb::singleton().class_exists("Logger").then_some(())?;
        let mut script = GDScript::new_gd();
        script.set_source_code(include_str!("error_watch.gd"));
        script.reload();
        let logger = script.try_instantiate(&[]).ok()?;
        Os::singleton()
            .try_call("add_logger", std::slice::from_ref(&logger))
            .ok()?;
        logger.try_to().ok()
    }
}

impl Drop for ErrorWatch {
    fn drop(&mut self) {
        if let Some(logger) = &self.0 {
            Os::singleton().call("remove_logger", &[logger.to_variant()]);
        }
    }
}
