//! What a hand keeps between the ticks in which it is shown.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use tangible_hand::HandPose;

use super::bone_table::BoneRow;
use super::debug_view::DebugView;
use super::refusal::Refusal;
use crate::report::WarnOnce;
use crate::skin::{HandVisuals, Lockstep};

/// All that is drawn of a hand. Dropping it removes that.
#[derive(Default)]
pub struct Display {
    pub(super) visuals: HandVisuals,
    pub(super) debug: DebugView,
    pub(super) refusal: Refusal,
    /// Scripts can edit `bone_overrides` in place, which calls no setter.
    pub(super) overrides_hash: u32,
    pub(super) bad_overrides: WarnOnce,
}

/// What a tick needs to show a hand. It is shared, since borrowing the node costs a system call.
#[derive(Default)]
pub struct Presenter {
    /// The bones that each tick moves, in tree order.
    pub(super) moving: RefCell<Rc<[BoneRow]>>,
    /// Whether the hand's [`Display`] has anything to update.
    pub(super) draws: Cell<bool>,
    /// The last solved pose, for bones that begin to move between ticks.
    pub(super) solved: Cell<Option<HandPose>>,
    /// Taken while it is used, since that can run user code.
    pub(super) lockstep: Cell<Lockstep>,
    /// For how many ticks the hand has been shown. It stops counting.
    pub(super) age: Cell<u8>,
}
