//! Decides whether a hand carries the player.
//!
//! A real table stops a real arm, and a virtual one cannot. So a hand that presses on something
//! is no sign that a player who stands on the ground wants to move.

use glam::Vec3;

use super::{BodyId, World};
use crate::Actor;

/// Above this many newtons on loose bodies, a hand is working on them, and not climbing.
const LOOSE_LOAD: f32 = 20.0;
/// Meters from the eyes down to the shoulders, at life size.
const SHOULDER_DROP: f32 = 0.2;
/// The cosine of the widest angle from straight down that is a pull down.
const DOWNWARDS: f32 = 0.7;
/// The same for the normal of a surface that a hand pulls down on, from straight up.
const UPWARDS: f32 = 0.5;
/// The share of its strength with which a hand must pull on something that hangs, which may be slack.
const TAUT: f32 = 0.3;
/// The meters by which it must trail its ghost then. A rope that is jerked about pulls too.
const TRAIL: f32 = 0.003;
/// m/s. A hand that goes up faster is lifting the rope.
const RISING: f32 = 0.05;
/// Seconds for which fingers that have let go must not brake a leap: from a rope, which follows
/// them, and from something fixed.
const ROPE_LEAP: f32 = 0.4;
const FIXED_LEAP: f32 = 0.12;
/// m/s. A slower player who lets go is not leaping, and hooked fingers go on carrying them.
const LEAP_SPEED: f32 = 0.7;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ClimbMode {
    /// A standing player is moved only by a hold, or by pulling down from above the shoulders.
    Holds,
    AnyContact,
}

/// The player whom an actor may carry.
#[derive(Clone, Copy, Debug)]
pub struct Climber {
    pub mode: ClimbMode,
    pub is_standing: bool,
    /// World space.
    pub eyes: Vec3,
    /// Of unit length.
    pub up: Vec3,
    /// While the player hangs by a rigid hold on a jointed body: meters to its nearest pivot.
    pub(crate) lever: Option<f32>,
    /// Seconds for which a hand that has let go takes no support from what it brushes.
    pub(crate) leap: f32,
}

impl Default for Climber {
    fn default() -> Self {
        Self {
            mode: ClimbMode::AnyContact,
            is_standing: false,
            eyes: Vec3::ZERO,
            up: Vec3::Y,
            lever: None,
            leap: 0.0,
        }
    }
}

/// What a body can do for a climber.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Anchoring {
    Fixed,
    /// Jointed to the world, directly or through other bodies.
    Jointed,
    Loose,
    /// It moves with the player.
    Worn,
}

/// What an actor's contacts and its hold came to in a step.
#[derive(Default)]
pub(super) struct Support {
    /// A body by which it carries the player.
    pub body: Option<BodyId>,
    /// Whether it bears on a loose body, or on a jointed one that does not carry the player.
    pub is_busy: bool,
    /// Whether that is much, or is a hold.
    pub is_working: bool,
    /// Whether it holds something that joints keep it from carrying off.
    pub holds_jointed: bool,
    /// Whether it bears on something that must not move the player, even for a moment.
    pub is_refused: bool,
    /// These two are as in [`Climber`].
    pub lever: Option<f32>,
    pub leap: f32,
}

impl World {
    pub(super) fn support_of(&self, actor: &Actor, dt: f32) -> Support {
        let pressed = actor
            .contacts
            .iter()
            .filter(|contact| contact.impulse > 0.0);
        let mut bodies: Vec<_> = pressed.filter_map(|contact| contact.body()).collect();
        bodies.extend(actor.held());
        bodies.sort_unstable();
        bodies.dedup();

        let can_climb = actor.climb_strength > 0.0
            && (actor.root.and_then(|root| self.proxies.get(&root)))
                .is_some_and(|root| root.is_dynamic());
        let (mut support, mut on_loose) = (Support::default(), 0.0);
        for id in bodies {
            let is_held = actor.held() == Some(id);
            let on_it = actor.contacts.iter().filter(|contact| contact.is_with(id));
            let impulse: f32 = on_it.map(|contact| contact.impulse).sum();
            let anchoring = self.anchoring(actor, id);
            let is_meant = || is_held || actor.pulls_down_from_above(id);
            let climber = &actor.climber;
            let is_leaping = actor.hold.is_none() && climber.leap > 0.0;
            let carries = can_climb
                && !is_leaping
                && match anchoring {
                    Anchoring::Fixed => {
                        climber.mode == ClimbMode::AnyContact || !climber.is_standing || is_meant()
                    }
                    Anchoring::Jointed if climber.is_standing => {
                        is_meant()
                            && actor.pull_down() > TAUT * actor.strength
                            && (actor.is_supporting_root() || actor.is_held_up())
                            && self.hangs(id, actor.bones[0].pose.translation, climber.up)
                    }
                    Anchoring::Jointed if is_held => true,
                    Anchoring::Jointed => actor.is_supporting_root() || impulse > LOOSE_LOAD * dt,
                    Anchoring::Loose | Anchoring::Worn => false,
                };
            support.is_refused |=
                is_leaping || !carries && matches!(anchoring, Anchoring::Worn | Anchoring::Jointed);
            support.holds_jointed |= is_held && anchoring == Anchoring::Jointed;
            if carries {
                support.body = support.body.filter(|_| !is_held).or(Some(id));
            } else if self.proxies.get(&id).is_some_and(|body| body.is_dynamic()) {
                support.is_busy |= anchoring != Anchoring::Worn;
                support.is_working |= is_held;
                on_loose += impulse;
            }
        }
        support.is_working |= on_loose >= LOOSE_LOAD * dt;
        support.body = support.body.filter(|_| !support.is_working);
        support.lever = (support.body)
            .filter(|id| support.holds_jointed && actor.is_jointed() && actor.held() == Some(*id))
            .and_then(|id| self.distance_to_pivot(id, actor.bones[0].pose.translation));
        let speed = actor
            .space
            .velocity_at(actor.climber.eyes - self.origin)
            .linear
            .length();
        support.leap = match support.lever {
            Some(_) => ROPE_LEAP,
            None if support.body.is_some()
                && actor.hold.is_some()
                && speed > LEAP_SPEED * actor.scale =>
            {
                FIXED_LEAP
            }
            None => (actor.climber.leap - dt).max(0.0),
        };
        support
    }

    fn anchoring(&self, actor: &Actor, id: BodyId) -> Anchoring {
        let is_worn = |id: &BodyId| {
            actor.root == Some(*id) || self.proxies.get(id).is_some_and(|body| body.is_worn())
        };
        if !self.proxies.get(&id).is_some_and(|body| body.is_dynamic()) {
            return if is_worn(&id) {
                Anchoring::Worn
            } else {
                Anchoring::Fixed
            };
        }
        let assembly = self.assembly(id);
        let bases: Vec<_> = self
            .anchors(&assembly)
            .map(|(_, linkage)| linkage.base)
            .collect();
        if assembly.iter().chain(bases.iter().flatten()).any(is_worn) {
            Anchoring::Worn
        } else if bases.is_empty() {
            Anchoring::Loose
        } else {
            Anchoring::Jointed
        }
    }
}

impl Actor {
    /// The newtons with which its drive pulls down, or 0 if it mostly pulls another way.
    fn pull_down(&self) -> f32 {
        let down = -self.force.dot(self.climber.up);
        if down > DOWNWARDS * self.force.length() {
            down
        } else {
            0.0
        }
    }

    fn is_held_up(&self) -> bool {
        let first = &self.bones[0];
        let rises = first.velocity.linear - self.space.velocity_at(first.pose.translation).linear;
        let trail = (first.pose.translation - first.target.translation).dot(self.climber.up);
        trail > TRAIL * self.scale && rises.dot(self.climber.up) < RISING * self.scale
    }

    fn pulls_down_from_above(&self, body: BodyId) -> bool {
        let Climber { eyes, up, .. } = self.climber;
        let (mut reaction, mut total) = (Vec3::ZERO, 0.0);
        for contact in self.contacts.iter().filter(|contact| contact.is_with(body)) {
            total += contact.impulse;
            if (contact.point - eyes).dot(up) > -SHOULDER_DROP * self.scale {
                reaction += contact.normal * contact.impulse;
            }
        }
        // Fingers that hook an edge also press on its face, so the normals need not agree.
        self.pull_down() > 0.0
            && reaction.dot(up) > UPWARDS * reaction.length().max(UPWARDS * total)
    }
}
