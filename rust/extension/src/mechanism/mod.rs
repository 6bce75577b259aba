//! Sockets and controls, and the bodies that they hold on an axis.
//!
//! Only what is held, moving or newly changed is looked at in a tick, so any number can stand idle.

mod control;
mod gizmo;
mod hands;
pub mod mount;
mod notices;
mod presence;
mod shapes;
mod socket;
mod warnings;

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, VecDeque};

use godot::prelude::*;
use tangible_interaction::haptics::Pulse;

use control::Control;
pub use gizmo::TangibleMechanismGizmos;
use hands::Hands;
use mount::Mount;
use notices::Notice;
use presence::Parting;
use socket::Sockets;
pub use socket::drawing;

use crate::grab::hand_state::Motor;
use crate::schedule::{self, Phase};
use crate::tree::is_in_tree;

/// Plain data. Nodes write their settings here, so that a tick never binds one.
#[derive(Default)]
struct Mechanisms {
    /// By body. The order keeps runs repeatable.
    mounts: BTreeMap<InstanceId, Mount>,
    controls: BTreeMap<InstanceId, Control>,
    sockets: Sockets,
    /// The controls and sockets that the next tick looks at.
    awake: BTreeSet<InstanceId>,
    /// The mounted bodies whose nodes are not yet where their mounts say.
    moved: BTreeSet<InstanceId>,
    /// The mounted bodies that Godot's queries do not find.
    worn: BTreeSet<InstanceId>,
    /// The held bodies that no joint ties down, as of this tick.
    loose: Vec<InstanceId>,
    partings: Vec<Parting>,
    hands: Hands,
    notices: VecDeque<Notice>,
    pulses: Vec<(Motor, Pulse)>,
}

thread_local! {
    static MECHANISMS: RefCell<Mechanisms> = RefCell::default();
}

/// `work` must not run user code, nor move a node.
fn with<R>(work: impl FnOnce(&mut Mechanisms) -> R) -> R {
    MECHANISMS.with_borrow_mut(work)
}

pub fn shut_down() {
    drop(MECHANISMS.take());
}

/// The body that a node has, if that is a socket.
pub fn body_in(node: InstanceId) -> Option<Gd<Node3D>> {
    let body = Gd::try_from_instance_id(with(|all| all.body_in(node))?);
    body.ok().filter(is_in_tree)
}

fn is_in_editor() -> bool {
    godot::classes::Engine::singleton().is_editor_hint()
}

impl Mechanisms {
    fn wake(&mut self, node: InstanceId) {
        if self.awake.insert(node) && self.awake.len() == 1 {
            schedule::wake(Phase::Operate, tick);
        }
    }

    fn is_busy(&self) -> bool {
        !(self.mounts.is_empty()
            && self.sockets.is_empty()
            && self.partings.is_empty()
            && self.notices.is_empty()
            && self.awake.is_empty())
    }
}

fn tick(dt: f32) -> bool {
    let hands = Hands::read();
    with(|all| {
        let has_new_roots = all.hands.roots != hands.roots;
        all.hands.update(hands);
        if has_new_roots {
            for body in all.mounts.keys().copied().collect::<Vec<_>>() {
                all.review_presence(body);
            }
        }
        all.offer_held_bodies();
        for node in std::mem::take(&mut all.awake) {
            if all.advance_control(node, dt) || all.advance_socket(node, dt) {
                all.awake.insert(node);
            }
        }
        all.loose.clear();
    });
    settle();
    socket::preview::update();
    with(Mechanisms::end_partings);
    for (motor, pulse) in with(|all| std::mem::take(&mut all.pulses)) {
        motor.pulse(pulse);
    }
    notices::emit_all();
    with(|all| all.is_busy())
}

/// Brings the nodes up to date with what was decided. It can run user code.
fn settle() {
    socket::free_removed_bodies();
    mount::show_moved();
}
