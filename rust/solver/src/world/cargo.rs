//! Finds what rests on or in a held body, so that locomotion can take it along.

use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::parry::query;

use super::{BodyId, ProxyBody, World};
use crate::{ActorId, Twist};

/// The meters above a surface at which a body that rattles about still belongs to it.
const HEADROOM: f32 = 0.1;
/// Gaps that differ by fewer meters than this are the same.
const SAME_GAP: f32 = 0.002;
/// The least upward share of a contact's normal, if it is to bear weight.
const BEARING: f32 = 0.3;
/// A smaller change of velocity, in m/s or rad/s, is left to friction.
const LEAST_CHANGE: f32 = 0.005;

impl ProxyBody {
    /// The meters down to another body, if that is near and below.
    fn gap_above(&self, other: &Self) -> Option<f32> {
        let up = -self.dynamics()?.gravity.try_normalize()?;
        let around = self.bounds.loosened(HEADROOM);
        let gaps = other.parts_in(&around).flat_map(|below| {
            self.parts.iter().filter_map(move |part| {
                let (low, high) = (other.pose * below.pose, self.pose * part.pose);
                let contact =
                    query::contact(&low, &*below.shape.0, &high, &*part.shape.0, HEADROOM);
                let contact = contact.ok()??;
                (contact.normal1.dot(up) > BEARING).then_some(contact.dist.max(0.0))
            })
        });
        gaps.reduce(f32::min)
    }
}

impl World {
    /// The loose bodies that `load` bears, directly or through each other.
    pub(super) fn cargo_of(&self, load: &[BodyId]) -> Vec<BodyId> {
        let mut all = load.to_vec();
        while let Some(found) = self.next_cargo(&all) {
            all.extend(found);
        }
        all.split_off(load.len())
    }

    /// A body that `load` bears, with all that is jointed to it.
    fn next_cargo(&self, load: &[BodyId]) -> Option<Vec<BodyId>> {
        let bounds = load.iter().filter_map(|id| self.proxies.get(id));
        let around = bounds.map(|body| body.bounds).reduce(|a, b| a.merged(&b))?;
        let is_free = |id: &BodyId| {
            self.proxies
                .get(id)
                .is_some_and(|body| body.is_portable(f32::MAX))
                && !self.is_held(*id)
                && self.actors.values().all(|actor| actor.root != Some(*id))
        };
        self.proxies
            .iter()
            .filter(|(id, body)| {
                !load.contains(id)
                    && around.loosened(HEADROOM).intersects(&body.bounds)
                    && is_free(id)
                    && self.is_borne_by(**id, body, load)
            })
            .map(|(id, _)| self.assembly(*id))
            .find(|assembly| assembly.iter().all(is_free))
    }

    /// Whether nothing is nearer below the body than `load` is, and nothing fixed is as near.
    fn is_borne_by(&self, id: BodyId, body: &ProxyBody, load: &[BodyId]) -> bool {
        let around = body.bounds.loosened(HEADROOM);
        let (mut to_load, mut to_others) = (f32::MAX, f32::MAX);
        for (other_id, other) in &self.proxies {
            let stops = *other_id != id && body.state.mask & other.state.layer != 0;
            if !stops || !around.intersects(&other.bounds) {
                continue;
            }
            match body.gap_above(other) {
                Some(gap) if load.contains(other_id) => to_load = to_load.min(gap),
                Some(gap) if other.is_dynamic() => to_others = to_others.min(gap + SAME_GAP),
                Some(gap) => to_others = to_others.min(gap - SAME_GAP),
                None => {}
            }
        }
        to_load < to_others
    }

    /// [`Self::ride_along`], which also gives cargo the velocity that it gives a held body. A stick
    /// starts and stops the player faster than friction could take a cup along.
    pub(super) fn ride_along_with_cargo(&mut self, dt: f32) {
        let mut before: Vec<(ActorId, BodyId, Twist)> = Vec::new();
        for (actor, id) in self
            .actors
            .iter()
            .filter_map(|(id, actor)| Some((*id, actor.held()?)))
        {
            if let Some(held) = self.proxies.get(&id)
                && before.iter().all(|(_, known, _)| *known != id)
            {
                before.push((actor, id, held.velocity));
            }
        }
        self.ride_along(dt);
        for (actor, id, before) in before {
            let held = &self.proxies[&id];
            let center = held.pose * held.center();
            let change = Twist {
                linear: held.velocity.linear - before.linear,
                angular: held.velocity.angular - before.angular,
            };
            if change.linear.length().max(change.angular.length()) < LEAST_CHANGE {
                continue;
            }
            for cargo in self.cargo_of(&self.load_of(actor)) {
                if let Some(body) = self.proxies.get_mut(&cargo) {
                    body.velocity.linear += change.at(body.pose * body.center() - center);
                    body.velocity.angular += change.angular;
                    body.measure(dt);
                }
            }
        }
    }
}
