//! What a hand does from when it takes a body until it has let go.

use glam::Vec3;
use rapier3d::parry::bounding_volume::BoundingVolume;
use tangible_hand::{Finger, HandPose, Pose};
use tangible_interaction::grab::{Attempt, Clasp, GrabState, Grasp, Route, Taken};

use super::gap::{Gap, PosedBody, nearest};
use super::grip::Gripping;
use super::reach::{closing_point, grown_from};
use super::settling::{allowance, seat};
use super::wrap::{Wish, Wrap};
use crate::world::ProxyBody;
use crate::{Actor, BodyId, GrabMode, HandEvent, PhysicsHand, World};

/// Seconds for which a body counts as held by friction after the last touch.
const SLIP_PATIENCE: f32 = 0.1;
/// Seconds for which a change between hand and controller drops nothing.
const SWITCHING_TIME: f32 = 0.75;
/// A body that is this many meters out of the hand was moved by a script.
const TORN: f32 = 0.15;
/// Meters: how far from the body a tracked finger is measured, and within which a solved one is on it.
pub(super) const CLEARANCE_RANGE: f32 = 0.05;
const TOUCHING: f32 = 0.004;
/// A body has left the place where it was taken after this many meters.
const LIFTED: f32 = 0.04;
/// Seconds after a take in which the fingers are taken to be still closing.
const SEATING_TIME: f32 = 0.4;
/// Seconds for which a hand is steadied after what it holds has borne on a loose body.
const STEADYING_TIME: f32 = 0.6;
/// The meters that a released body may move in the hand before the fingers close through its place.
const PARTED: f32 = 0.02;

pub(super) struct Holding {
    pub grasp: Grasp,
    pub gripping: Option<Gripping>,
    /// Present if it closed at a grip that another hand had. It gets that when the other lets go.
    pub awaits_grip: Option<Taken>,
    /// Where a rigid hold is taking the body, in the wrist's frame.
    pub seat: Option<Pose>,
    /// Whether it was taken from a distance.
    pub settles: bool,
    /// Whether a script chose its pose in the hand, and whether that is still to be read: the
    /// script may have moved the body since it was last observed.
    keeps_pose: bool,
    is_unread: bool,
    /// In the solver's space. None once the body has left that place.
    pub taken_at: Option<Vec3>,
    /// Seconds.
    pub seating_for: f32,
    untouched_for: f32,
    pub switching_for: f32,
}

impl PhysicsHand {
    pub fn held(&self) -> Option<BodyId> {
        self.grabber.state.held()
    }

    pub fn grab_state(&self) -> GrabState<BodyId> {
        self.grabber.state
    }

    pub fn release(&mut self, world: &mut World) {
        self.let_go(world, true);
    }

    /// If it `settles`, the body moves into the fingers. Otherwise it stays where they are on it.
    pub(super) fn take(
        &mut self,
        world: &mut World,
        body: BodyId,
        fingers: [bool; 5],
        settles: bool,
    ) {
        let is_rigid = self.settings.grab_mode != GrabMode::Friction;
        self.begin_hold(world, body, is_rigid, Grasp::new(&self.intent, fingers));
        let is_free = is_rigid && is_free(world, self.actor, body);
        if let (Some(holding), Some(actor)) =
            (&mut self.grabber.holding, world.actor_mut(self.actor))
        {
            holding.settles = settles;
            // A hand that its fingers held up must not drop as they leave the solver.
            if is_free && actor.body_contacts().next().is_some() {
                let lag = actor.bones[0].pose.translation - actor.bones[0].target.translation;
                self.grabber.lift.shift(actor, lag);
            }
        }
        if is_rigid {
            let by_palm = fingers[2..].contains(&true);
            self.seek_grip(
                world,
                if by_palm {
                    Taken::ByPalm
                } else {
                    Taken::ByPinch
                },
            );
        }
    }

    pub(super) fn take_as_it_lies(&mut self, world: &mut World, body: BodyId, fingers: [bool; 5]) {
        self.begin_hold(world, body, true, Grasp::new(&self.intent, fingers));
    }

    pub(super) fn take_by_script(&mut self, world: &mut World, body: BodyId) {
        self.begin_hold(world, body, true, Grasp::new(&self.intent, [false; 5]));
        if let Some(holding) = &mut self.grabber.holding {
            (holding.keeps_pose, holding.is_unread) = (true, true);
        }
    }

    fn begin_hold(&mut self, world: &mut World, body: BodyId, is_rigid: bool, grasp: Grasp) {
        world.make_way_for_hand(body);
        world.hold(self.actor, body, is_rigid);
        let both = world.actor(self.actor).zip(world.proxies.get(&body));
        let is_liftable = both.is_some_and(|(actor, body)| actor.can_lift(body));
        self.grabber.state = GrabState::Holding(body, Route::Physical);
        self.grabber.holding = Some(Holding {
            grasp,
            gripping: None,
            awaits_grip: None,
            seat: None,
            settles: false,
            keeps_pose: false,
            is_unread: false,
            taken_at: world.proxies.get(&body).map(|body| body.pose.translation),
            seating_for: if is_rigid && is_liftable {
                SEATING_TIME
            } else {
                0.0
            },
            untouched_for: 0.0,
            switching_for: 0.0,
        });
        self.events.push(HandEvent::Grabbed(body));
    }

    /// With `pass`, the hand passes through the body until it is clear of it.
    pub(crate) fn let_go(&mut self, world: &mut World, pass: bool) {
        if let Some(body) = self.held() {
            self.grabber.state = GrabState::Idle;
            world.release(self.actor, pass, self.continuity.is_uneven());
            (self.grabber.holding, self.grabber.left) = (None, Some((body, 0.0)));
            self.grabber.working = Default::default();
            self.intent.forget_closing();
            self.events.push(HandEvent::Released(body));
        }
    }

    /// The fingers take a new pose, which says nothing about the old grasp.
    pub(crate) fn note_new_device(&mut self) {
        self.disarm();
        if let Some(holding) = &mut self.grabber.holding {
            (holding.grasp, holding.switching_for) = (Grasp::unseen(&self.intent), SWITCHING_TIME);
            if let Some(gripping) = &mut holding.gripping {
                gripping.clasp = Clasp::new(Taken::ByPalm);
            }
        }
    }

    /// Whether the body is still on its way into the fingers, or they are still closing on it.
    pub(super) fn is_settling(&self) -> bool {
        self.grabber
            .holding
            .as_ref()
            .is_some_and(|holding| holding.seat.is_some() || holding.seating_for > 0.0)
    }

    /// Before the step, so that a throw leaves in the tick in which the fingers open.
    pub(crate) fn hold_on(&mut self, world: &mut World, dt: f32) {
        self.grabber.steadying_for -= dt;
        self.spare_bodies(world);
        if self.held().is_some() && self.carry(world, dt).is_none() {
            self.let_go(world, false);
        }
        if self.held().is_none() {
            self.stop_fingers(world, dt);
        }
        self.steer(world, dt);
        self.watch_for_strikes(world);
    }

    /// None if the hold is broken.
    fn carry(&mut self, world: &mut World, dt: f32) -> Option<()> {
        self.review_grip(world)?;
        let (id, holding) = (self.held()?, self.grabber.holding.as_mut()?);
        let actor = world.actors.get_mut(&self.actor)?;
        let (body, wrist) = (world.proxies.get(&id)?, actor.bones.first()?.pose);
        let lies_at = wrist.inv_mul(&body.pose);
        holding.untouched_for = if actor.has_contact_with(id) {
            0.0
        } else {
            holding.untouched_for + dt
        };
        let hold = actor.hold.as_mut()?;
        if std::mem::take(&mut holding.is_unread) {
            hold.set_offset(lies_at);
        }
        let is_broken = match hold.offset() {
            Some(offset) => offset.translation.distance(lies_at.translation) > TORN * actor.scale,
            None => holding.untouched_for > SLIP_PATIENCE,
        };
        if is_broken {
            return None;
        }
        holding.seating_for -= dt;
        holding.switching_for -= dt;
        holding
            .taken_at
            .take_if(|at| at.distance(body.pose.translation) > LIFTED * actor.scale);

        let hand = grown_from(
            &Pose::IDENTITY,
            self.continuity.ghost.as_ref()?,
            actor.scale,
        );
        let mut allowance = allowance(actor, dt);
        let place = (self.follow_grip(world, dt))
            .or_else(|| self.settle(world, &hand, &mut allowance))
            .unwrap_or(lies_at);
        let (actor, body) = (world.actors.get_mut(&self.actor)?, world.proxies.get(&id)?);
        let body = PosedBody { body, pose: place };
        let gaps =
            Finger::ALL.map(|finger| {
                let last_two = finger.joints().iter().rev().skip(1).take(2);
                nearest(last_two.filter_map(|joint| {
                    body.gap_to_bone(&hand, *joint, CLEARANCE_RANGE * actor.scale)
                }))
            });
        if actor.is_jointed() {
            self.wrap_fingers(actor, id, body, &gaps, dt);
        }
        if is_free(world, self.actor, id) {
            self.make_room(world, allowance);
        }
        self.consider_release(world, &gaps, dt)
    }

    /// Moves a rigid hold on towards its seat, out of this tick's `allowance` of meters. Returns the seat.
    fn settle(&mut self, world: &mut World, hand: &HandPose, allowance: &mut f32) -> Option<Pose> {
        let (id, holding) = (self.held()?, self.grabber.holding.as_mut()?);
        let is_free = is_free(world, self.actor, id);
        let (actor, body) = (world.actors.get_mut(&self.actor)?, world.proxies.get(&id)?);
        let mut offset = actor.hold.as_ref()?.offset()?;
        // It waits for room on its grip, and would only be pushed into what it lies on.
        if holding.gripping.is_some() {
            holding.seat = None;
            return Some(offset);
        }
        // A body that is between the tips of a pinch stays there, wherever the ghost's go on to.
        let wrap = self
            .grabber
            .wrap
            .as_ref()
            .filter(|wrap| holding.seat.is_some() && wrap.place == offset);
        let is_pinched = wrap
            .is_some_and(|wrap| wrap.touching(actor.scale) == [true, true, false, false, false]);
        holding.settles &= !(is_pinched && holding.grasp.fingers()[2..] == [false; 3]);
        let attempt =
            Attempt::of(&self.intent).filter(|_| holding.settles && holding.seating_for > 0.0);
        let is_jammed = holding.seating_for > 0.0
            && !holding.keeps_pose
            && self.grabber.wrap.as_ref().is_some_and(Wrap::is_jammed);
        if attempt.is_some() || is_jammed {
            let pose = holding.seat.unwrap_or(offset);
            let point = attempt
                .map(|attempt| closing_point(hand, attempt.style_for(body.radius() / actor.scale)));
            holding.seat = Some(seat(PosedBody { body, pose }, actor, point));
        }

        let place = holding.seat.unwrap_or(offset);
        let step = (place.translation - offset.translation).clamp_length_max(*allowance);
        offset.translation += step;
        actor.hold.as_mut()?.set_offset(offset);
        holding
            .seat
            .take_if(|_| step.length() < 0.99 * *allowance && attempt.is_none());
        *allowance -= step.length();
        if !is_free {
            self.grabber
                .lift
                .shift(actor, actor.bones[0].pose.rotation * -step);
        }
        Some(place)
    }

    /// Raises a hand whose fingers would close into a table, and lowers it again as it can.
    fn make_room(&mut self, world: &mut World, allowance: f32) -> Option<()> {
        let is_over_loose_body = world.actor(self.actor)?.holds_above_loose_body(world);
        let actor = world.actors.get_mut(&self.actor)?;
        // Through the hand's whole strength, a tracker's tremor would rock a stack.
        let id = actor.held()?;
        let body = world.proxies.get(&id)?;
        let is_beside = |(other, proxy): (&BodyId, &ProxyBody)| {
            *other != id
                && proxy.is_portable(actor.strength)
                && proxy.bounds.intersects(&body.bounds)
        };
        if body.pressed && world.proxies.iter().any(is_beside) {
            self.grabber.steadying_for = STEADYING_TIME;
        }
        let is_steadied = self.grabber.steadying_for > 0.0;
        if !actor.is_posed && (is_steadied || is_over_loose_body) {
            let down = body.dynamics()?.gravity.normalize_or(Vec3::NEG_Y);
            self.grabber.lift.keep_plumb(actor, down);
            if is_steadied {
                self.grabber.lift.keep_height(actor, down);
            }
            return Some(());
        }
        if !actor.is_posed {
            let others = actor
                .body_contacts()
                .filter(|(id, _)| Some(*id) != actor.held());
            let room = others.fold(allowance, |room, (_, contact)| {
                room.min(contact.distance.max(0.0))
            });
            self.grabber.lift.fade(actor, room);
            return Some(());
        }
        let surroundings = actor.surroundings(0.0);
        let obstacles = world.proxies.iter().filter(|(id, body)| {
            surroundings.intersects(&body.bounds)
                && actor.meets(**id, body)
                && !actor.spared.contains(id)
        });
        let obstacles: Vec<_> = obstacles
            .map(|(_, body)| PosedBody::as_it_lies(body))
            .collect();
        self.grabber.lift.make_room(actor, &obstacles, allowance);
        Some(())
    }

    fn wrap_fingers(
        &mut self,
        actor: &mut Actor,
        id: BodyId,
        body: PosedBody,
        gaps: &[Option<Gap>; 5],
        dt: f32,
    ) -> Option<()> {
        let holding = self.grabber.holding.as_ref()?;
        let (holds, gripping) = (holding.grasp.fingers(), holding.gripping.as_ref());
        let curls = gripping.and_then(|gripping| {
            Some((
                gripping.curls(self.amounts().trigger)?,
                gripping.grip.curl_limits,
            ))
        });
        let wishes = Finger::ALL.map(|finger| match (curls, gaps[finger as usize]) {
            (Some((curls, limits)), _) => Wish::Curl {
                side: self.side(),
                curl: curls[finger as usize],
                limit: limits[finger as usize],
            },
            _ if !holds[finger as usize] => Wish::Follow,
            _ if self.intent.is_guessed(finger) => Wish::Stay,
            (_, Some(gap)) => Wish::Cling(gap),
            (_, None) => Wish::Follow,
        });
        self.grabber.wrap.take_if(|wrap| wrap.body != id);
        let wrap = self
            .grabber
            .wrap
            .get_or_insert_with(|| Wrap::new(id, body.pose));
        wrap.place = body.pose;
        wrap.apply(
            actor,
            &self.layout.as_ref()?.segments,
            body,
            Some(&wishes),
            dt,
        );
        Some(())
    }

    /// Keeps the fingers of an empty hand out of a body that they pass through: one that they are
    /// closing on, or one that they have let go of while the ghost's are still inside it.
    fn stop_fingers(&mut self, world: &mut World, dt: f32) -> Option<()> {
        let actor = world
            .actors
            .get_mut(&self.actor)
            .filter(|actor| actor.active)?;
        if self.grabber.steadying_for <= 0.0 {
            self.grabber.lift.fade(actor, allowance(actor, dt));
        } else if let Some((_, time)) = &mut actor.parting {
            // A trembling palm would nudge what it has just set on a stack.
            *time = time.max(2.0 * dt);
        }
        let wrist = actor.bones.first()?.pose;
        let lies_at = |id| Some(wrist.inv_mul(&world.proxies.get(&id)?.pose));
        let approached = match self.grabber.state {
            GrabState::Approaching(id) if actor.spared.contains(&id) => {
                lies_at(id).map(|place| (id, place))
            }
            _ => None,
        };
        let is_beside = |wrap: &Wrap| {
            lies_at(wrap.body).is_some_and(|place| {
                place.translation.distance(wrap.place.translation) < PARTED * actor.scale
            })
        };
        self.grabber.wrap.take_if(|wrap| match approached {
            Some((id, _)) => wrap.body != id,
            None => !(wrap.is_held_back() && is_beside(wrap) && actor.ignores(wrap.body)),
        });
        if let Some((id, place)) = approached {
            self.grabber
                .wrap
                .get_or_insert_with(|| Wrap::new(id, place))
                .place = place;
        }
        let Some(wrap) = &mut self.grabber.wrap else {
            actor
                .limbs
                .iter_mut()
                .for_each(|limb| limb.is_wrapped = false);
            return None;
        };
        if let Some((_, time)) = actor.parting.as_mut().filter(|(id, _)| *id == wrap.body) {
            *time = time.max(2.0 * dt);
        }
        let body = PosedBody {
            body: world.proxies.get(&wrap.body)?,
            pose: wrap.place,
        };
        wrap.apply(actor, &self.layout.as_ref()?.segments, body, None, dt);
        Some(())
    }

    /// After the step.
    pub(crate) fn report_wrapped_contacts(&self, world: &mut World) {
        if let (Some(wrap), Some(actor)) = (&self.grabber.wrap, world.actor_mut(self.actor))
            && actor.held() == Some(wrap.body)
        {
            wrap.report(actor, TOUCHING * actor.scale);
        }
    }
}

/// Whether the body goes wherever this hand takes it.
fn is_free(world: &World, actor: crate::ActorId, body: BodyId) -> bool {
    let both = world.actor(actor).zip(world.proxies.get(&body));
    both.is_some_and(|(actor, proxy)| proxy.is_portable(actor.strength)) && world.holders(body) == 1
}
