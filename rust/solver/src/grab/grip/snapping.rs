//! Brings a hand and its grip together, and keeps them so.

use glam::Vec3;
use rapier3d::parry::bounding_volume::{Aabb, BoundingVolume};
use rapier3d::parry::query;
use tangible_hand::{Finger, Pose};
use tangible_interaction::grab::{Clasp, Taken};

use super::{Fit, Grip, Placement, Slide, palm};
use crate::motion::{normalized, turn};
use crate::world::ProxyBody;
use crate::{BodyId, PhysicsHand, World};

/// A body has room where it is less deep in anything than this, in meters.
const ROOM: f32 = 0.001;
/// On its way, no point of it moves further than this between two checks, in meters, and there are
/// at most so many checks in a tick.
const STRIDE: f32 = 0.008;
const MOST_STRIDES: f32 = 64.0;
/// How often it is pushed out of what is in its way, before that counts as blocked.
const DODGES: usize = 5;
/// A body that a script hands over from further than this, in meters, is put there at once.
const FAR: f32 = 0.25;
/// Seconds for which a body that a script hands over may take to come loose.
const FETCHING_TIME: f32 = 0.05;
/// Seconds that the fingers take to close.
const CLOSING_TIME: f32 = 0.12;
/// The curl of a trigger finger at rest. Straighter, it would leave the trigger.
const RESTING_INDEX: f32 = 0.35;
/// The friction of a loose grasp as a share of the body's weight: about to let go, and nearly tight.
const SLIDING_FRICTION: [f32; 2] = [0.15, 0.6];
/// Kilograms. Something heavier, or fixed, slides through the hand as if it had these.
const HEAVIEST_SLIDING: f32 = 3.0;
const GRAVITY: f32 = 9.8;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Stage {
    /// A script asked for it this many seconds ago.
    Fetching(f32),
    /// There is no room for the body in the hand, which holds it as it lies.
    Waiting,
    /// For this many seconds so far.
    Moving(f32),
    Seated,
}

pub(in crate::grab) struct Gripping {
    pub grip: Grip,
    pub clasp: Clasp,
    placement: Placement,
    stage: Stage,
    /// Seconds that this snap may take at most.
    pub(super) longest_snap: f32,
}

impl Gripping {
    pub fn new(fit: &Fit, taken: Taken) -> Self {
        Self {
            grip: fit.grip,
            clasp: Clasp::new(taken),
            placement: fit.placement,
            stage: match taken {
                Taken::ByScript => Stage::Fetching(0.0),
                _ => Stage::Waiting,
            },
            longest_snap: f32::MAX,
        }
    }

    /// How far each finger closes unless the body stops it. None while they hold it as it lies.
    pub fn curls(&self, trigger: f32) -> Option<[f32; 5]> {
        let mut curls = self.grip.curl_limits;
        if self.grip.trigger_finger {
            let limit = &mut curls[Finger::Index as usize];
            *limit = limit.min(RESTING_INDEX + (1.0 - RESTING_INDEX) * trigger);
        }
        self.is_closed().then_some(curls)
    }

    fn is_closed(&self) -> bool {
        matches!(self.stage, Stage::Moving(_) | Stage::Seated)
    }

    /// The share of what is left of the way that is due in this tick.
    fn advance(&mut self, dt: f32) -> f32 {
        let Stage::Moving(elapsed) = &mut self.stage else {
            return 1.0;
        };
        // The tick of the take and that of seeing the room have passed already.
        let duration = self.grip.snap_time.min(self.longest_snap) - 2.0 * dt;
        let eased = |time: f32| {
            let share = (time / duration).min(1.0);
            share * share * (3.0 - 2.0 * share)
        };
        let before = std::mem::replace(elapsed, *elapsed + dt);
        match *elapsed < duration {
            true => (eased(*elapsed) - eased(before)) / (1.0 - eased(before)),
            false => 1.0,
        }
    }
}

/// A `share` of the way between two poses of a body, with its point `pivot` on a straight line.
fn between(from: &Pose, to: &Pose, pivot: Vec3, share: f32) -> Pose {
    if share >= 1.0 {
        return *to;
    }
    let rotation = from.rotation.slerp(to.rotation, share).normalize();
    Pose::from_parts(
        (*from * pivot).lerp(*to * pivot, share) - rotation * pivot,
        rotation,
    )
}

/// A held body with all that is jointed to it, and the things around it. Poses are the held body's,
/// in the solver's space.
struct Course<'a> {
    /// Each with its pose in the held body's frame.
    load: Vec<(&'a ProxyBody, Pose)>,
    obstacles: Vec<(BodyId, &'a ProxyBody)>,
    /// The grip in the held body's frame, and the meters from there to the load's furthest point.
    pivot: Vec3,
    radius: f32,
}

impl<'a> Course<'a> {
    fn new(world: &'a World, ids: &[BodyId], pivot: Vec3, goal: &Pose) -> Self {
        let held = world.proxies[&ids[0]].pose;
        let bodies = ids.iter().map(|id| &world.proxies[id]);
        let load: Vec<_> = bodies
            .map(|body| (body, held.inv_mul(&body.pose)))
            .collect();
        let furthest = |(body, place): &(&ProxyBody, Pose)| {
            (*place * body.center()).distance(pivot) + body.radius()
        };
        let radius = load.iter().map(furthest).fold(0.0, f32::max);
        let around = Aabb::from_points([held * pivot, *goal * pivot]).loosened(radius);
        let is_in_the_way = |(id, body): &(&BodyId, &ProxyBody)| {
            !ids.contains(id)
                && around.intersects(&body.bounds)
                && world.actors.values().all(|actor| actor.root != Some(**id))
                && !ids.iter().any(|own| body.exceptions.contains(own))
        };
        let obstacles = world.proxies.iter().filter(is_in_the_way);
        Self {
            load,
            obstacles: obstacles.map(|(id, body)| (*id, body)).collect(),
            pivot,
            radius,
        }
    }

    /// The meters of the deepest overlap, and the way out of it.
    fn deepest(&self, pose: &Pose) -> (f32, Vec3) {
        let mut deepest = (0.0, Vec3::ZERO);
        for (body, place) in &self.load {
            let stops = |(id, other): &&(BodyId, &ProxyBody)| {
                body.state.mask & other.state.layer != 0 && !body.exceptions.contains(id)
            };
            for part in &body.parts {
                let at = *pose * *place * part.pose;
                let bounds = part.shape.0.compute_aabb(&at);
                for (_, other) in self.obstacles.iter().filter(stops) {
                    for theirs in other.parts_in(&bounds) {
                        let there = other.pose * theirs.pose;
                        let found =
                            query::contact(&there, &*theirs.shape.0, &at, &*part.shape.0, 0.0);
                        if let Ok(Some(contact)) = found
                            && -contact.dist > deepest.0
                        {
                            deepest = (-contact.dist, contact.normal1);
                        }
                    }
                }
            }
        }
        deepest
    }

    /// Goes a `share` of the way, sliding along what it meets. The error is as far as it got.
    fn travel(&self, mut pose: Pose, goal: &Pose, share: f32, scale: f32) -> Result<Pose, Pose> {
        let way = (pose * self.pivot).distance(*goal * self.pivot)
            + turn(pose.rotation, goal.rotation).length() * self.radius;
        let strides = match self.obstacles.is_empty() {
            true => 1.0,
            false => (share * way / (STRIDE * scale))
                .ceil()
                .clamp(1.0, MOST_STRIDES),
        };
        // Godot lets a resting body lie some way inside a table.
        let allowed = self.deepest(&pose).0.max(ROOM * scale);
        for stride in 0..strides as usize {
            let left = 1.0 - share * stride as f32 / strides;
            let is_last = share >= 1.0 && stride + 1 == strides as usize;
            let part = if is_last { 1.0 } else { share / strides / left };
            let mut next = between(&pose, goal, self.pivot, part);
            let is_clear = (0..DODGES).any(|_| {
                let (depth, out) = self.deepest(&next);
                if depth > allowed {
                    next.translation += out * (depth - allowed / 2.0);
                }
                depth <= allowed
            });
            if !is_clear {
                return Err(pose);
            }
            pose = next;
        }
        Ok(pose)
    }
}

impl PhysicsHand {
    /// For a hand that has just taken hold. Another hand that is on the grip gives way, unless this
    /// one can hold the body beside it.
    pub(in crate::grab) fn seek_grip(&mut self, world: &mut World, taken: Taken) -> Option<()> {
        let id = self.held()?;
        let fit = world.best_fit(self.actor, self.side(), id)?;
        if fit.occupant.is_some() && world.proxies.get(&id)?.rules.anywhere {
            self.grabber.holding.as_mut()?.awaits_grip = Some(taken);
            return None;
        }
        self.take_grip(world, &fit, taken)
    }

    pub(super) fn take_grip(&mut self, world: &mut World, fit: &Fit, taken: Taken) -> Option<()> {
        if let Some(other) = fit.occupant {
            world.release(other, true, false);
        }
        let is_later = !world.partners(self.actor, self.held()?).is_empty();
        let link = &mut world.actor_mut(self.actor)?.hold.as_mut()?.link;
        (link.grip, link.supports, link.is_later) =
            (Some(fit.grip.id), fit.grip.supporting, is_later);
        let holding = self.grabber.holding.as_mut()?;
        (holding.gripping, holding.awaits_grip) = (Some(Gripping::new(fit, taken)), None);
        Some(())
    }

    /// Takes up changes to the grip. A hand that loses it goes on holding, where the body allows
    /// that.
    pub(in crate::grab) fn review_grip(&mut self, world: &mut World) -> Option<()> {
        let (id, side) = (self.held()?, self.side());
        let holding = self.grabber.holding.as_mut()?;
        if holding.awaits_grip.is_some() && world.holders(id) == 1 {
            let taken = holding.awaits_grip.take()?;
            self.seek_grip(world, taken);
            return Some(());
        }
        let Some(gripping) = &mut holding.gripping else {
            return Some(());
        };
        let rules = &world.proxies.get(&id)?.rules;
        let link = &mut world.actors.get_mut(&self.actor)?.hold.as_mut()?.link;
        let is_same = |grip: &&Grip| grip.id == gripping.grip.id && grip.sides[side as usize];
        match rules.grips.iter().find(is_same) {
            Some(grip) => (gripping.grip, link.supports) = (*grip, grip.supporting),
            None if rules.anywhere => {
                (link.grip, link.supports, link.slide) = (None, false, None);
                holding.gripping = None;
            }
            None => self.let_go(world, true),
        }
        Some(())
    }

    /// Takes this tick's step towards the grip. Returns the body's pose in the wrist's frame at the
    /// end of the way, or None while the hand holds it as it lies.
    pub(in crate::grab) fn follow_grip(&mut self, world: &mut World, dt: f32) -> Option<Pose> {
        let (id, side) = (self.held()?, self.side());
        let holding = self.grabber.holding.as_mut()?;
        let gripping = holding.gripping.as_mut()?;
        let grip = gripping.grip;
        if self.continuity.is_tracked() {
            (gripping.clasp).update(&self.intent, grip.trigger_finger, grip.slide_length > 0.0);
        }
        let (load, assembly) = (world.own_load(self.actor), world.assembly(id));
        let (actor, body) = (world.actors.get_mut(&self.actor)?, world.proxies.get(&id)?);
        // The fingers are laid on the body, and the palm is where the grip's author wants it.
        actor.exceptions.extend(assembly);
        let (wrist, scale) = (actor.bones.first()?.pose, actor.scale);
        let (palm, hold) = (palm(side, scale), actor.hold.as_mut()?);
        let mut offset = hold.offset()?;

        let has_slid = hold.link.slide.take().is_some();
        let (reach, placement) = (grip.slide_length / 2.0, &mut gripping.placement);
        if has_slid {
            placement.slide = grip.placement(&body.pose.inv_mul(&(wrist * palm))).slide;
        }
        placement.slide = placement.slide.clamp(-reach, reach);
        let frame = grip.frame(*placement);
        let seat = normalized(palm * frame.inverse());
        if has_slid {
            offset = seat;
            hold.set_offset(seat);
        }

        let distance = (offset * frame.translation).distance(palm.translation) / scale;
        let mut jumps = false;
        if let Stage::Fetching(waited) = gripping.stage {
            let may_come_loose = load.is_empty() && waited < FETCHING_TIME;
            if may_come_loose && (distance > FAR || body.rules.thaws) {
                gripping.stage = Stage::Fetching(waited + dt);
                return None;
            }
            if load.is_empty() && distance > self.settings.stuck_distance {
                world.release(self.actor, false, false);
                return None;
            }
            (gripping.stage, jumps) = (Stage::Waiting, distance > FAR && !load.is_empty());
        }
        if gripping.stage == Stage::Seated {
            let friction = gripping.clasp.slack_friction().filter(|_| reach > 0.0);
            let mass = body.dynamics().map_or(f32::MAX, |dynamics| dynamics.mass);
            let [least, most] = SLIDING_FRICTION;
            hold.link.slide = friction.map(|share| Slide {
                rail: grip.frame(Placement {
                    slide: 0.0,
                    ..gripping.placement
                }),
                reach,
                friction: (least + (most - least) * share) * GRAVITY * mass.min(HEAVIEST_SLIDING),
            });
            let moved = offset.translation.distance(seat.translation) / scale;
            if moved.max(turn(offset.rotation, seat.rotation).length()) < 1e-5 {
                return Some(offset);
            }
        }
        if body.rules.thaws && !body.is_dynamic() {
            return None;
        }

        let goal = wrist * seat;
        let course = (!load.is_empty() && !jumps && gripping.stage != Stage::Seated)
            .then(|| Course::new(world, &load, frame.translation, &goal));
        if gripping.stage == Stage::Waiting {
            if (course.as_ref()).is_some_and(|course| course.deepest(&goal).0 > ROOM * scale) {
                return None;
            }
            gripping.stage = Stage::Moving(0.0);
            (self.grabber.wrap, holding.seat) = (None, None);
        }
        if gripping.stage != Stage::Seated {
            holding.seating_for = CLOSING_TIME;
        }
        let share = if jumps { 1.0 } else { gripping.advance(dt) };
        let travelled = course.map(|course| course.travel(wrist * offset, &goal, share, scale));
        let next = match travelled {
            Some(Ok(pose)) if pose == goal => seat,
            Some(Ok(pose) | Err(pose)) => normalized(wrist.inv_mul(&pose)),
            None => between(&offset, &seat, frame.translation, share),
        };
        if next == seat {
            gripping.stage = Stage::Seated;
        } else if share >= 1.0 {
            gripping.stage = Stage::Waiting;
        }
        let is_closed = gripping.is_closed();

        world.actor_mut(self.actor)?.hold.as_mut()?.set_offset(next);
        if load.is_empty() {
            (self.grabber.bias).move_hand(world, self.actor, offset * next.inverse());
        } else {
            let motion = wrist * next * (wrist * offset).inverse();
            world.shift_load(&load, &motion, jumps);
        }
        is_closed.then_some(seat)
    }
}
