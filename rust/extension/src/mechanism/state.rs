//! All that sockets and controls keep between ticks.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, VecDeque};

use godot::prelude::*;
use tangible_interaction::haptics::Pulse;

use super::control::Control;
use super::hands::Hands;
use super::mount::Mount;
use super::presence::Parting;
use super::socket::Sockets;
use crate::grab::hand_state::Motor;

#[derive(Clone, Copy)]
pub enum Argument {
    None,
    /// Null if it has been freed by then.
    Body(InstanceId),
    Value(f32),
    Step(u32),
    Switch(bool),
}

pub struct Notice {
    pub node: InstanceId,
    pub signal: &'static str,
    pub argument: Argument,
}

/// Plain data. Nodes write their settings here, so that a tick never binds one.
#[derive(Default)]
pub(super) struct Mechanisms {
    /// By body. The order keeps runs repeatable.
    pub mounts: BTreeMap<InstanceId, Mount>,
    pub controls: BTreeMap<InstanceId, Control>,
    pub sockets: Sockets,
    /// The controls and sockets that the next tick looks at.
    pub awake: BTreeSet<InstanceId>,
    /// The mounted bodies whose nodes are not yet where their mounts say.
    pub moved: BTreeSet<InstanceId>,
    /// The mounted bodies that Godot's queries do not find.
    pub worn: BTreeSet<InstanceId>,
    /// The held bodies that no joint ties down, as of this tick.
    pub loose: Vec<InstanceId>,
    pub partings: Vec<Parting>,
    pub hands: Hands,
    pub notices: VecDeque<Notice>,
    pub pulses: Vec<(Motor, Pulse)>,
}

thread_local! {
    static MECHANISMS: RefCell<Mechanisms> = RefCell::default();
}

/// `work` must not run user code, nor move a node.
pub(super) fn with<R>(work: impl FnOnce(&mut Mechanisms) -> R) -> R {
    MECHANISMS.with_borrow_mut(work)
}

pub fn shut_down() {
    drop(MECHANISMS.take());
}
