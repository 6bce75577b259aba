//! Emits the signals of sockets and controls: in order, and with no borrow held.

use godot::prelude::*;

use super::state::{Argument, Mechanisms, Notice, with};

impl Mechanisms {
    pub(super) fn notify(&mut self, node: InstanceId, signal: &'static str, argument: Argument) {
        self.notices.push_back(Notice {
            node,
            signal,
            argument,
        });
    }
}

impl Notice {
    fn emit(self) {
        let Ok(mut node) = Gd::<Object>::try_from_instance_id(self.node) else {
            return;
        };
        let argument = match self.argument {
            Argument::None => None,
            Argument::Body(id) => Some(Gd::<Node3D>::try_from_instance_id(id).ok().to_variant()),
            Argument::Value(value) => Some(value.to_variant()),
            Argument::Step(step) => Some(step.to_variant()),
            Argument::Switch(is_on) => Some(is_on.to_variant()),
        };
        node.emit_signal(self.signal, argument.as_slice());
    }
}

/// Those that the handlers cause wait for the next call, so that two handlers cannot hang the game.
pub fn emit_all() {
    for _ in 0..with(|all| all.notices.len()) {
        if let Some(notice) = with(|all| all.notices.pop_front()) {
            notice.emit();
        }
    }
}

/// Emits what waits for one node.
pub fn emit_of(node: InstanceId) {
    let next = |all: &mut Mechanisms| {
        let index = all.notices.iter().position(|notice| notice.node == node)?;
        all.notices.remove(index)
    };
    while let Some(notice) = with(next) {
        notice.emit();
    }
}

/// For a setter, which cannot let go of its node: a handler that freed it would abort Godot.
pub fn emit_later(node: InstanceId) {
    Callable::from_fn("tangible_emit_notices", move |_| emit_of(node)).call_deferred(&[]);
}

/// Calls `leave` whenever the node is about to leave the tree. Unlike a notification, that finds it
/// unbound, so `leave` may emit.
pub fn on_leaving(mut node: Gd<Node>, leave: fn(InstanceId)) -> Callable {
    let id = node.instance_id();
    let callable = Callable::from_fn("tangible_leave", move |_| leave(id));
    node.connect("tree_exiting", &callable);
    callable
}
