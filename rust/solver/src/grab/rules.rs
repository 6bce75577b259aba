//! What a body's owner has said about how hands treat it.

use crate::world::ProxyBody;
use crate::{Actor, BodyId, Grip, PhysicsHand, World};

/// The default is a plain body's.
#[derive(Clone, Debug, PartialEq)]
pub struct GrabRules {
    /// Off, not even a script takes it.
    pub enabled: bool,
    /// Whether it is marked as a thing for hands. They touch it whatever its layer, and reach for
    /// it even if it is fixed.
    pub is_marked: bool,
    /// Whether it is frozen, and will be loose once it is taken.
    pub thaws: bool,
    /// Off, it is taken only at its grips.
    pub anywhere: bool,
    /// At least 1. One more hand takes over.
    pub max_hands: usize,
    /// Multiplies the strength of a hand that holds it.
    pub strength_scale: f32,
    pub grips: Vec<Grip>,
}

impl Default for GrabRules {
    fn default() -> Self {
        Self {
            enabled: true,
            is_marked: false,
            thaws: false,
            anywhere: true,
            max_hands: usize::MAX,
            strength_scale: 1.0,
            grips: Vec::new(),
        }
    }
}

impl World {
    pub fn set_grab_rules(&mut self, id: BodyId, rules: GrabRules) {
        if let Some(proxy) = self.proxies.get_mut(&id) {
            proxy.rules = rules;
        }
    }

    /// Ends as many holds on a body as it takes to let one more hand have it.
    pub(super) fn make_way_for_hand(&mut self, id: BodyId) {
        let most = (self.proxies.get(&id)).map_or(usize::MAX, |body| body.rules.max_hands);
        let holders = (self.actors.iter()).filter(|(_, actor)| actor.held() == Some(id));
        let surplus: Vec<_> = holders.map(|(id, _)| *id).skip(most - 1).collect();
        for actor in surplus {
            self.release(actor, true, false);
        }
    }
}

impl Actor {
    /// Whether the body is on its layers, or counts as if it were.
    pub(crate) fn scans(&self, body: &ProxyBody) -> bool {
        self.mask & body.state.layer != 0 || (body.rules.is_marked && self.ragdoll.is_none())
    }
}

impl PhysicsHand {
    /// That of the held body, or else 1.
    pub(crate) fn strength_scale(&self, world: &World) -> f32 {
        let held = self.held().and_then(|held| world.proxies.get(&held));
        held.map_or(1.0, |body| body.rules.strength_scale)
    }
}
