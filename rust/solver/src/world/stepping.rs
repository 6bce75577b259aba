//! Chooses how finely a tick is solved. The cost is nearly in proportion.

use std::collections::BTreeMap;

use rapier3d::prelude::{IntegrationParameters, SpringCoefficients};

use super::load::CONTACT_RANGE;
use super::{BodyId, ProxyBody, World};
use crate::actor::SLOWNESS;
use crate::{Actor, Twist};

/// Seconds of pressing after which an actor has its full mass scale.
const SETTLED: f32 = 0.15;
/// Seconds. Below 72 Hz, the drives are too slow to make up for a coarse step.
const LONGEST_COARSE_TICK: f32 = 0.015;
/// The fastest that Rapier pushes a joint back inside its limit, in rad/s. With less, a pressed
/// finger creeps through. It applies to overlaps too, which the contact rules keep gentle.
const MOST_CORRECTION: f32 = 20.0;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Stepping {
    /// Every actor is quasi-static, and the step is a coarse one in slow motion.
    QuasiStatic,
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
    /// How many times longer than usual the substeps are.
    fn slowness(self) -> f32 {
        if self == Self::QuasiStatic {
            SLOWNESS
        } else {
            1.0
        }
    }

    /// Substeps have a fixed length, which keeps a hand as stiff at any tick rate.
    ///
    /// The warm start is the share of a contact's impulse that the next substep starts from. With
    /// too much of it for the number of passes, a column of bones rings like a spring.
    fn apply(self, parameters: &mut IntegrationParameters, dt: f32) {
        let (substeps_a_second, passes, warm_start) = match self {
            Self::QuasiStatic | Self::Coarse => (450.0, 2, 0.7),
            Self::Fine => (720.0, 3, 0.9),
            Self::Crush => (1080.0, 3, 1.0),
            Self::Blow => (1440.0, 3, 0.0),
        };
        let slowness = self.slowness();
        let substeps = (dt * substeps_a_second / slowness).round() as usize;
        parameters.num_solver_iterations = substeps.clamp(2, 32);
        parameters.contact_softness = SpringCoefficients::new(240.0 / slowness, 10.0);
        parameters.static_contact_softness = parameters.contact_softness;
        parameters.normalized_max_corrective_velocity = MOST_CORRECTION / slowness;
        parameters.num_internal_pgs_iterations = passes;
        parameters.warmstart_coefficient = warm_start;
    }
}

impl World {
    /// Sets Rapier up for this tick. Returns how many times longer than usual the substeps are.
    pub(super) fn choose_stepping(&mut self, dt: f32) -> f32 {
        let actors = self.actors.values().filter(|actor| actor.is_inserted());
        let needed = actors
            .map(|actor| self.stepping_for(actor, dt))
            .max()
            .unwrap_or(Stepping::Coarse);
        let before = std::mem::replace(&mut self.last_need, needed);
        let stepping = if before == Stepping::Blow {
            before
        } else {
            needed
        };
        let parameters = &mut self.rapier.integration_parameters;
        stepping.apply(parameters, dt);
        // Rapier would start a short substep from the impulse of a long one, and the actor would hop.
        if before.slowness() > stepping.slowness() {
            parameters.warmstart_coefficient /= SLOWNESS;
        }
        stepping.slowness()
    }

    fn stepping_for(&self, actor: &Actor, dt: f32) -> Stepping {
        if !actor.striking.is_empty() {
            return Stepping::Blow;
        }
        if actor.is_quasi_static() {
            return Stepping::QuasiStatic;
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
            None => actor.is_pressing_on(|body| !body.is_dynamic(), &self.proxies),
        };
        if steady && dt < LONGEST_COARSE_TICK {
            Stepping::Coarse
        } else {
            Stepping::Fine
        }
    }
}

impl Actor {
    /// Whether it has long pressed with all its strength, and only on bodies of a kind.
    fn is_pressing_on(
        &self,
        kind: impl Fn(&ProxyBody) -> bool,
        bodies: &BTreeMap<BodyId, ProxyBody>,
    ) -> bool {
        let fits = |(id, _)| bodies.get(&id).is_some_and(&kind);
        self.pressing > SETTLED && self.body_contacts().all(fits)
    }

    /// The least friction of what it presses on, if that suits [`Stepping::QuasiStatic`] otherwise.
    pub(super) fn footing_friction(
        &self,
        bodies: &BTreeMap<BodyId, ProxyBody>,
        dt: f32,
    ) -> Option<f32> {
        let is_still = |body: &ProxyBody| !body.is_dynamic() && body.velocity == Twist::default();
        let touched = self.body_contacts().filter_map(|(id, _)| bodies.get(&id));
        (dt < LONGEST_COARSE_TICK && self.is_pressing_on(is_still, bodies)).then(|| {
            touched
                .map(|body| body.state.friction.abs())
                .reduce(f32::min)
        })?
    }
}
