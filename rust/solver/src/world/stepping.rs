//! Chooses how finely a tick is solved. The cost is nearly in proportion.

use std::collections::BTreeMap;

use rapier3d::prelude::RigidBodyHandle;

use super::World;
use super::load::CONTACT_RANGE;
use crate::{Actor, ActorId};

/// Seconds of pressing after which an actor has its full mass scale.
const SETTLED: f32 = 0.15;
/// Seconds. Below 72 Hz, the drives are too slow to make up for a coarse step.
const LONGEST_COARSE_TICK: f32 = 0.015;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Stepping {
    /// A limp ragdoll tumbles slowly.
    Rolling,
    /// It presses with all its strength on what cannot give way, and its masses are scaled for that.
    Leaning,
    /// A limp ragdoll tumbles fast.
    Falling,
    /// Nothing loads a light bone.
    Coarse,
    Fine,
    /// A mass-scaled actor bears on a light body that cannot give way, and that needs all of its last
    /// impulse to hold it up.
    Crush,
    /// After a hard blow, the impulses of one substep are far too large for the next, and joints
    /// would pass them on as a rebound.
    Blow,
}

impl Stepping {
    /// The substeps of a tick, and the passes of each. Substeps have a fixed length, which keeps a
    /// hand as stiff at any tick rate.
    fn effort(self, dt: f32) -> [usize; 2] {
        let (substeps_a_second, passes) = match self {
            Self::Rolling => (180.0, 3),
            Self::Leaning => (270.0, 3),
            Self::Falling => (360.0, 3),
            Self::Coarse => (450.0, 2),
            Self::Fine => (720.0, 3),
            Self::Crush => (1080.0, 3),
            Self::Blow => (1440.0, 3),
        };
        let substeps = (dt * substeps_a_second).round() as usize;
        [substeps.clamp(2, 32), passes]
    }

    /// The share of a contact's impulse that the next substep starts from. With too much of it for
    /// the number of passes, a column of bones rings like a spring.
    fn warm_start(self) -> f32 {
        match self {
            Self::Rolling | Self::Leaning | Self::Falling | Self::Coarse => 0.7,
            Self::Fine => 0.9,
            Self::Crush => 1.0,
            Self::Blow => 0.0,
        }
    }
}

impl World {
    /// Gives each island of actors the stepping of the one that needs most, and sets Rapier up.
    pub(super) fn choose_stepping(&mut self, dt: f32) {
        let actors = self.actors.iter().filter(|(_, actor)| actor.is_inserted());
        let needs: Vec<_> = actors
            .map(|(id, a)| (*id, self.stepping_for(a, dt)))
            .collect();
        let mut chosen = BTreeMap::new();
        for (id, need) in needs {
            if let Some(actor) = self.actors.get_mut(&id) {
                let was_blow = std::mem::replace(&mut actor.need, need) == Stepping::Blow;
                chosen.insert(id, if was_blow { Stepping::Blow } else { need });
            }
        }
        // Without a warm start, a hand that bears a load needs all the substeps of a blow.
        if chosen.values().any(|stepping| *stepping == Stepping::Blow) {
            let loaded = chosen.values_mut().filter(|it| **it > Stepping::Coarse);
            loaded.for_each(|stepping| *stepping = Stepping::Blow);
        }
        let links = self.links();
        while let Some((link, finer)) = links.iter().find_map(|link| {
            let (a, b) = (chosen.get(&link[0])?, chosen.get(&link[1])?);
            (a != b).then_some((link, *a.max(b)))
        }) {
            chosen.extend(link.map(|id| (id, finer)));
        }

        let (coarsest, finest) = (chosen.values().min(), chosen.values().max());
        let (Some(coarsest), Some(finest)) = (coarsest, finest) else {
            return;
        };
        let least = coarsest.effort(dt);
        let parameters = &mut self.rapier.integration_parameters;
        parameters.num_solver_iterations = least[0];
        parameters.num_internal_pgs_iterations = least[1];
        parameters.warmstart_coefficient = finest.warm_start();

        let mut refine = |handle: RigidBodyHandle, stepping: Stepping| {
            let [substeps, passes] = stepping.effort(dt);
            let body = &mut self.rapier.bodies[handle];
            body.set_additional_solver_iterations(substeps.saturating_sub(least[0]));
            body.set_additional_pgs_iterations(passes.saturating_sub(least[1]));
        };
        let loose = self.proxies.iter().filter(|(_, body)| body.is_dynamic());
        for (id, handle) in loose.filter_map(|(id, body)| Some((id, body.handle?))) {
            let actor = self.involved.iter().find(|(_, body)| body == id);
            let stepping = actor.and_then(|(actor, _)| chosen.get(actor));
            refine(handle, *stepping.unwrap_or(coarsest));
        }
        for (id, stepping) in &chosen {
            let Some(actor) = self.actors.get_mut(id) else {
                continue;
            };
            actor.substeps = stepping.effort(dt)[0];
            actor.is_too_warm = stepping.warm_start() < finest.warm_start();
            for handles in actor.bones.iter().filter_map(|bone| bone.handles) {
                refine(handles.body, *stepping);
            }
        }
    }

    /// Pairs of actors that must be stepped alike: those that may touch each other, or one body
    /// that moves. Rapier takes such a body through the tick with only one of its islands.
    fn links(&self) -> Vec<[ActorId; 2]> {
        let (mut links, mut first_at) = (self.meetings.clone(), BTreeMap::new());
        for (actor, id) in &self.involved {
            links.extend(id.bone().map(|(ragdoll, _)| [ragdoll, *actor]));
            let handle = self.proxies.get(id).and_then(|body| body.handle);
            let moves = handle
                .map(|handle| &self.rapier.bodies[handle])
                .is_some_and(|body| {
                    body.is_dynamic() || body.is_moving() || body.position() != body.next_position()
                });
            if moves && *first_at.entry(*id).or_insert(*actor) != *actor {
                links.push([first_at[id], *actor]);
            }
        }
        links
    }

    fn stepping_for(&self, actor: &Actor, dt: f32) -> Stepping {
        if let Some(stepping) = actor.stepping_for_tumble()
            && !actor.has_actor_contact()
            && dt < LONGEST_COARSE_TICK
        {
            return stepping;
        }
        if !actor.striking.is_empty() {
            return Stepping::Blow;
        }
        let mut others = actor
            .body_contacts()
            .filter(|(id, _)| Some(*id) != actor.held());
        let crushed = |(id, _)| {
            self.proxies.get(&id).is_some_and(|body| {
                body.is_dynamic() && (body.linkages.is_empty() || body.at_limit)
            })
        };
        if actor.is_mass_scaled() && others.clone().any(crushed) {
            return Stepping::Crush;
        }
        let held = actor.held().and_then(|held| self.proxies.get(&held));
        let steady = match held {
            _ if actor.holds_by_friction()
                || actor.is_supporting_root()
                || actor.has_actor_contact() =>
            {
                false
            }
            // It carries something in the open, or too slowly to meet anything unannounced.
            Some(held) => {
                let slow = held.mean_velocity.linear.length() * dt < CONTACT_RANGE * actor.scale;
                held.weld.is_some()
                    && !held.pressed
                    && held.linkages.is_empty()
                    && others.next().is_none()
                    && (slow || !actor.close)
            }
            None => {
                let is_fixed = |(id, _)| self.proxies.get(&id).is_some_and(|b| !b.is_dynamic());
                actor.pressing > SETTLED && others.all(is_fixed)
            }
        };
        match held {
            _ if !steady || dt >= LONGEST_COARSE_TICK => Stepping::Fine,
            Some(_) => Stepping::Coarse,
            None => Stepping::Leaning,
        }
    }
}
