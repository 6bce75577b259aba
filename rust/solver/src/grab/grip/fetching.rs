//! Gives a hand a body that it has not reached for: one that a script hands it, or that it pulls.

use glam::Vec3;
use tangible_hand::Pose;
use tangible_interaction::grab::{Style, Taken};

use super::{Fit, Placement, palm};
use crate::grab::gap::PosedBody;
use crate::grab::reach::{closing_point, grown_from};
use crate::grab::settling::seat;
use crate::motion::turn;
use crate::{BodyId, PhysicsHand, World};

/// Seconds. A body that has flown to its grip is all but seated.
const LANDING_SNAP: f32 = 0.08;

/// Where a pulled body is, and where it belongs in the hand. Both are in world space, with their
/// origins at its center of mass.
#[derive(Clone, Copy, Debug)]
pub struct Landing {
    pub pose: Pose,
    pub goal: Pose,
    /// Of the goal, in m/s.
    pub velocity: Vec3,
}

impl PhysicsHand {
    /// The grip that the hand is on, or on its way to.
    pub fn held_grip(&self) -> Option<u64> {
        Some(self.grabber.holding.as_ref()?.gripping.as_ref()?.grip.id)
    }

    /// Takes a body at a grip from any distance, and lets go of any other. What cannot come to the
    /// hand must be within its `stuck_distance`. `is_stowed` says that the caller will set it free.
    pub fn grab_at(&mut self, world: &mut World, id: BodyId, grip: u64, is_stowed: bool) -> bool {
        let fit = (world.fits(self.actor, self.side(), id)).find(|fit| fit.grip.id == grip);
        let actor = world.actor(self.actor).filter(|actor| actor.active);
        let (Some(mut fit), Some(actor), Some(body)) = (fit, actor, world.proxies.get(&id)) else {
            return false;
        };
        if self.held_grip() == Some(grip) {
            return true;
        }
        let strength = self.settings.strength * body.rules.strength_scale;
        let is_portable = |id: &BodyId| {
            world
                .proxies
                .get(id)
                .is_some_and(|it| it.is_portable(strength))
        };
        let stays_with = |other: &_| Some(*other) != fit.occupant && body.rules.max_hands > 1;
        let comes = (is_stowed || body.rules.thaws || world.assembly(id).iter().all(is_portable))
            && !world.partners(self.actor, id).iter().any(stays_with);
        let is_near = fit.distance <= self.settings.stuck_distance * actor.scale;
        if !(body.rules.enabled && (comes || is_near)) {
            return false;
        }
        if fit.distance > fit.grip.radius && comes {
            fit.placement = Placement::default();
        }
        if self.held() != Some(id) {
            self.let_go(world, true);
            self.take_by_script(world, id);
        } else if world
            .actor(self.actor)
            .is_some_and(|actor| actor.holds_by_friction())
        {
            world.hold(self.actor, id, true);
        }
        self.take_grip(world, &fit, Taken::ByScript).is_some()
    }

    /// Whether the hand is empty and has nothing within reach.
    pub fn is_free_to_pull(&self) -> bool {
        self.is_assisted() && self.is_tracked() && self.grab_state().target().is_none()
    }

    /// The main grip: not a supporting one, of the highest priority, and then turned the least.
    fn landing_fit(&self, world: &World, id: BodyId) -> Option<Fit> {
        let fits = world.fits(self.actor, self.side(), id);
        let rank = |fit: &Fit| (!fit.grip.supporting, fit.grip.priority);
        let angle = |fit: &Fit| fit.misfit - fit.distance;
        let mut fit =
            fits.min_by(|a, b| rank(b).cmp(&rank(a)).then(angle(a).total_cmp(&angle(b))))?;
        fit.placement.slide = 0.0;
        Some(fit)
    }

    /// None for a body that is unknown, or that this hand could not hold.
    pub fn landing(&self, world: &World, id: BodyId) -> Option<Landing> {
        let actor = world.actor(self.actor).filter(|actor| actor.active)?;
        let body = world.proxies.get(&id).filter(|body| body.rules.enabled)?;
        let wrist = actor.bones.first()?;
        let offset = match self.landing_fit(world, id) {
            Some(fit) => palm(self.side(), actor.scale) * fit.grip.frame(fit.placement).inverse(),
            None if body.rules.anywhere => {
                let hand = grown_from(
                    &Pose::IDENTITY,
                    self.continuity.ghost.as_ref()?,
                    actor.scale,
                );
                let style = if self.intent.is_pinching() {
                    Style::Pinch
                } else {
                    Style::WholeHand
                };
                let point = closing_point(&hand, style);
                // From just in front of the palm, so that it does not come to lie behind that.
                let rotation = wrist.pose.rotation.inverse() * body.pose.rotation;
                let front = Vec3::Z * body.radius().min(0.1 * actor.scale);
                let pose = Pose::from_parts(point + front - rotation * body.center(), rotation);
                seat(PosedBody { body, pose }, actor, Some(point))
            }
            None => return None,
        };
        let at_center =
            |pose: Pose| Pose::from_parts(pose * body.center() + actor.origin, pose.rotation);
        Some(Landing {
            pose: at_center(body.pose),
            goal: at_center(wrist.pose * offset),
            velocity: wrist.velocity.linear,
        })
    }

    /// Takes a body that has flown to its [`Self::landing`]. Call it before [`Self::prepare`].
    pub fn catch(&mut self, world: &mut World, id: BodyId) -> Option<()> {
        let (landing, fit) = (self.landing(world, id)?, self.landing_fit(world, id));
        let (actor, body) = (world.actors.get(&self.actor)?, world.proxies.get_mut(&id)?);
        let wrist = &actor.bones[0];
        body.velocity.angular = wrist.velocity.angular;
        body.velocity.linear =
            (wrist.velocity).at(body.pose * body.center() - wrist.pose * wrist.center());
        body.mean_velocity = body.velocity;
        let rest = landing.goal.translation - landing.pose.translation;
        let seat = wrist.pose.inv_mul(&body.pose.append_translation(rest));
        let is_aligned = turn(landing.pose.rotation, landing.goal.rotation).length() < 0.5;

        let by_palm = !self.intent.is_pinching();
        self.take_as_it_lies(world, id, [true, true, by_palm, by_palm, by_palm]);
        let Some(fit) = fit else {
            self.grabber.holding.as_mut()?.seat = Some(seat);
            return Some(());
        };
        self.take_grip(
            world,
            &fit,
            if by_palm {
                Taken::ByPalm
            } else {
                Taken::ByPinch
            },
        );
        if is_aligned {
            self.grabber
                .holding
                .as_mut()?
                .gripping
                .as_mut()?
                .longest_snap = LANDING_SNAP;
        }
        Some(())
    }
}
