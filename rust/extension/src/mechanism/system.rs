//! Runs sockets and controls in the tick's operating phase.

use godot::prelude::*;

use super::hands::Hands;
use super::state::{Mechanisms, with};
use super::{mounted, notices, socket};
use crate::schedule::{self, Phase};

impl Mechanisms {
    pub(super) fn wake(&mut self, node: InstanceId) {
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
pub(super) fn settle() {
    socket::free_removed_bodies();
    mounted::show_moved();
}
