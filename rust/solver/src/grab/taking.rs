//! When a hand takes a body.

use rapier3d::parry::bounding_volume::BoundingVolume;
use tangible_hand::Joint;
use tangible_interaction::grab::{Attempt, Candidate, Evidence, GrabState, Style, choose};

use super::evidence::Witness;
use super::gap::PosedBody;
use super::grip::Fit;
use super::reach::{Reach, grown_from};
use crate::world::ProxyBody;
use crate::{Actor, BodyId, GrabMode, PhysicsHand, World};

/// Faster than this towards a body, in m/s, the hand has not yet arrived. Away from one that it has
/// just let go of, it is leaving.
const PASSING_SPEED: f32 = 0.12;
/// Seconds for which a hand can be leaving.
const LEAVING_TIME: f32 = 1.0;
/// Seconds after a release in which only a hand that closes fully takes the same body again.
const LETTING_GO: f32 = 0.25;
/// Meters. A hand that is this close to a body has arrived, however fast it is.
const ARRIVED: f32 = 0.004;

/// A body, and the fingers that would hold it.
type Choice = Candidate<(BodyId, [bool; 5])>;

impl PhysicsHand {
    /// Takes a body that the hand touches, whatever the fingers' pose.
    pub fn grab(&mut self, world: &mut World, body: BodyId) -> bool {
        if self.held() == Some(body) {
            if world
                .actor(self.actor)
                .is_some_and(Actor::holds_by_friction)
            {
                world.hold(self.actor, body, true);
            }
            return true;
        }
        let touches = world.actor(self.actor).is_some_and(|actor| {
            let passes = actor.ignored_bodies.contains(&body) || actor.spared.contains(&body);
            let is_on = |proxy| actor.is_nearer_than(ARRIVED, proxy, 0);
            actor.active
                && (actor.has_contact_with(body)
                    || (passes && world.proxies.get(&body).is_some_and(is_on)))
        });
        let is_enabled = (world.proxies.get(&body)).is_some_and(|body| body.rules.enabled);
        let touches = touches && is_enabled;
        if touches {
            self.let_go(world, true);
            self.take_by_script(world, body);
        }
        touches
    }

    /// After the step, for a hand that holds nothing.
    pub(crate) fn consider_taking(&mut self, world: &mut World, dt: f32) {
        self.grabber.left = self
            .grabber
            .left
            .map(|(body, age)| (body, age + dt))
            .filter(|(_, age)| *age < LEAVING_TIME);
        // Fingers that closed for a manipulator must close anew.
        if std::mem::replace(&mut self.grabber.was_occupied, self.occupied) && !self.occupied {
            self.intent.forget_closing();
        }
        let seeks =
            self.settings.grab_mode != GrabMode::Manual && self.is_tracked() && !self.occupied;
        let attempt = Attempt::of(&self.intent).filter(|_| self.is_assisted());
        let choice = seeks.then(|| self.choose_body(world, attempt)).flatten();
        match choice {
            Some(Candidate {
                id: (body, fingers),
                evidence,
                ..
            }) if evidence > Evidence::Near => {
                self.take(world, body, fingers, evidence == Evidence::Reached);
            }
            _ => {
                self.grabber.state =
                    GrabState::seeking(choice.map(|choice| choice.id.0), attempt.is_some())
            }
        }
    }

    pub(super) fn is_assisted(&self) -> bool {
        self.settings.grab_mode == GrabMode::Assisted && self.settings.grab_reach > 0.0
    }

    fn choose_body(&self, world: &World, attempt: Option<Attempt>) -> Option<Choice> {
        let (actor, layout) = (world.actor(self.actor)?, self.layout.as_ref()?);
        let surroundings = actor.surroundings(self.settings.grab_reach);
        let near = world.proxies.iter().filter(|(id, body)| {
            let has_grips = !body.rules.grips.is_empty();
            body.grabbable
                && body.rules.enabled
                && (has_grips
                    || (self.takes_anywhere(actor, **id, body)
                        && surroundings.intersects(&body.bounds)))
                && actor.may_touch(**id, body)
        });
        let mut near = near.peekable();
        near.peek()?;
        let witness = Witness {
            actor,
            segments: &layout.segments,
            solved: self.solved.as_ref()?,
            intent: &self.intent,
        };
        let reach = Reach {
            actor,
            hand: grown_from(
                &actor.bones[0].pose,
                self.continuity.ghost.as_ref()?,
                actor.scale,
            ),
            lag: self.ghost()?.position(Joint::Wrist) - actor.pose(0).translation,
            approached: self.grabber.state.target(),
            intent: &self.intent,
            attempt,

            range: self.settings.grab_reach,
        };
        let mut candidates: Vec<_> = near
            .filter_map(|(id, body)| self.weigh(world, *id, body, &witness, &reach))
            .collect();
        self.prefer_grips(world, &mut candidates);
        loop {
            let best = choose(candidates.iter().copied())?;
            let (id, body) = world.proxies.get_key_value(&best.id.0)?;
            let fit = world.best_fit(self.actor, self.side(), *id);
            let beyond = fit.map_or(0.0, |fit| fit.grip.radius);
            if best.evidence == Evidence::Grasped
                || reach.is_open_to(world, *id, PosedBody::as_it_lies(body), beyond)
            {
                return Some(best);
            }
            candidates.retain(|candidate| candidate.id.0 != *id);
        }
    }

    fn takes_anywhere(&self, actor: &Actor, id: BodyId, body: &ProxyBody) -> bool {
        let takes_fixed = self.settings.grab_mode == GrabMode::Assisted && actor.root.is_some();
        body.rules.anywhere
            && (body.is_dynamic()
                || body.rules.is_marked
                || (takes_fixed && actor.has_contact_with(id)))
    }

    /// Of the parts of one tool, a hand means the one with the better free grip: the pistol, and not
    /// its slide. Once the tool is in another hand, a part with no grip in range is not passed over.
    fn prefer_grips(&self, world: &World, candidates: &mut Vec<Choice>) {
        if candidates.len() < 2 {
            return;
        }
        let fit_of = |id| world.best_fit(self.actor, self.side(), id);
        let fits =
            (candidates.iter()).filter_map(|choice| Some((choice.id.0, fit_of(choice.id.0)?)));
        let free: Vec<_> = fits.filter(|(_, fit)| fit.occupant.is_none()).collect();
        for (id, fit) in free {
            let assembly = world.assembly(id);
            let is_held = !world.partners(self.actor, id).is_empty();
            let keeps_up =
                |own: Fit| own.occupant.is_none() && own.grip.priority >= fit.grip.priority;
            candidates.retain(|choice| {
                !assembly.contains(&choice.id.0) || fit_of(choice.id.0).map_or(is_held, keeps_up)
            });
        }
    }

    fn weigh(
        &self,
        world: &World,
        id: BodyId,
        proxy: &ProxyBody,
        witness: &Witness,
        reach: &Reach,
    ) -> Option<Choice> {
        let (actor, body) = (reach.actor, PosedBody::as_it_lies(proxy));
        let fit = world.best_fit(self.actor, self.side(), id);
        if fit.is_none() && !self.takes_anywhere(actor, id, proxy) {
            return None;
        }
        let is_assisted =
            self.is_assisted() && (actor.can_lift(proxy) || proxy.rules.is_marked || fit.is_some());
        if is_assisted && reach.arrives_closed(id) {
            return None;
        }
        let gap = is_assisted.then(|| reach.gap(body)).flatten();
        let was_held = self.grabber.left.is_some_and(|(left, _)| left == id)
            && proxy.is_portable(actor.strength);
        // A loose body that the fingers have knocked says nothing of where the hand is going.
        let (speed, nearing) = match was_held || reach.attempt.is_some() {
            true => reach.motion(proxy, !was_held || proxy.weld.is_some()),
            false => (0.0, 0.0),
        };
        let is_leaving =
            was_held && !reach.is_controller() && speed > PASSING_SPEED && nearing < speed / 2.0;
        let has_arrived = reach.is_controller()
            || nearing < PASSING_SPEED
            || gap.is_some_and(|gap| gap.distance < ARRIVED * actor.scale);
        let is_in_reach = gap.is_some() || (is_assisted && fit.is_some());
        let attempt = reach.attempt.filter(|_| is_in_reach);

        let pressing = witness.grasping_fingers(id, body, false);
        // Fingers that open do not do so evenly.
        let is_letting_go = self
            .grabber
            .left
            .is_some_and(|(left, age)| left == id && age < LETTING_GO);
        let attempt = attempt.filter(|attempt| attempt.is_complete || !is_letting_go);
        let closing_on = || attempt.and_then(|_| witness.grasping_fingers(id, body, true));
        // In a crowd, fingers come to lie on either side of things that they only pass through.
        let is_crowd =
            actor.spared.len() > 1 && attempt.is_some_and(|attempt| attempt.style == Style::Pinch);
        let grasped = pressing.or_else(|| (!is_crowd).then(closing_on).flatten());
        let is_complete = |attempt: Attempt| {
            reach.is_complete_for(body)
                || (attempt.has_fist_below_index && fit.is_some_and(|fit| fit.grip.trigger_finger))
                || (is_crowd && !attempt.is_moving && closing_on().is_some())
        };
        let (evidence, fingers) = match (grasped, attempt) {
            (Some(fingers), _) if !is_leaving => (Evidence::Grasped, fingers),
            (_, Some(attempt)) if !is_leaving && has_arrived && is_complete(attempt) => {
                (Evidence::Reached, attempt.fingers)
            }
            _ => (is_in_reach.then_some(Evidence::Near)?, [false; 5]),
        };
        Some(Candidate {
            id: (id, fingers),
            evidence,
            is_loose: proxy.is_dynamic() || proxy.rules.thaws,
            distance: reach.aiming_error(body),
        })
    }
}
