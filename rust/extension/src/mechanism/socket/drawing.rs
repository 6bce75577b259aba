//! Takes a body out of its socket for a hand that is not at it: one that pulls, or that a script
//! hands it to.

use godot::prelude::*;

use super::Settings;
use crate::mechanism::state::{Mechanisms, with};

impl Mechanisms {
    fn settings_around(&self, body: InstanceId) -> Option<&Settings> {
        let socket = self.mounts.get(&body)?.socket()?.instance_id_unchecked();
        Some(&self.sockets.all.get(&socket)?.settings)
    }
}

/// Whether the body is in a socket that would give it up.
pub fn can_draw(body: InstanceId) -> bool {
    with(|all| all.settings_around(body).is_some_and(|it| !it.locked))
}

/// Whether the body is loose, or lies in a socket as on a shelf. A gun's magazine does not, nor
/// what the player wears.
pub fn lies_open(body: InstanceId) -> bool {
    with(|all| {
        let is_open = |it: &Settings| !it.locked && it.guide_length == 0.0;
        !all.mounts.contains_key(&body)
            || (all.settings_around(body).is_some_and(is_open) && !all.worn.contains(&body))
    })
}

/// It runs no user code. The socket's signal follows in its own phase of the tick.
pub fn draw(body: InstanceId) {
    with(|all| all.draw(body));
}
