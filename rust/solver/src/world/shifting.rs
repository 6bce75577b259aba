//! Moves held bodies within the hand, without giving them speed.

use tangible_hand::Pose;

use super::{BodyId, World};
use crate::motion::normalized;

impl World {
    /// Puts bodies elsewhere by a rigid `motion`, here and in Godot. They go on turning about the
    /// same axis as before. If they `jump`, they are not drawn on the way.
    pub(crate) fn shift_load(&mut self, load: &[BodyId], motion: &Pose, jump: bool) {
        let wrist = load.first().and_then(|held| {
            let holder = self
                .actors
                .values()
                .find(|actor| actor.held() == Some(*held))?;
            let wrist = holder.bones.first()?;
            Some((wrist.pose * wrist.center(), wrist.velocity))
        });
        for (_, body) in self.proxies.iter_mut().filter(|(id, _)| load.contains(id)) {
            let before = body.pose * body.center();
            body.pose = normalized(*motion * body.pose);
            body.state.pose = body.pose;
            let center = body.pose * body.center();
            match wrist.filter(|_| jump) {
                Some((at, velocity)) => {
                    body.velocity.linear = velocity.at(center - at);
                    body.velocity.angular = velocity.angular;
                    body.remove(&mut self.rapier);
                }
                None => body.velocity.linear = body.velocity.at(center - before),
            }
            (body.overruled, body.was_landed) = (true, true);
            body.teleported |= jump;
            body.fresh |= jump;
            body.measure(0.0);
        }
    }
}
