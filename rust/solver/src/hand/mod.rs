//! A physics hand: an actor that is fitted to a tracked hand, and that grasps.

mod continuity;
mod grasp;
mod holding;
mod layout;
mod placing;

use tangible_hand::{HandPose, Joint, Pose, Side};

use continuity::{Change, Continuity};
use grasp::{Closure, Grip};
pub use layout::HandBone;
use layout::Layout;
use placing::Placement;

use crate::{ActorId, BodyId, HandSettings, Touch, World};

/// Seconds for which a change between hand and controller drops nothing.
const SETTLING: f32 = 0.75;
/// Seconds without a touch after which a contact has ended.
const CONTACT_LINGER: f32 = 0.03;
/// The kilograms behind a blow: about those of a real hand.
const STRIKING_MASS: f32 = 0.5;

/// One tick's input.
pub struct Tracking<'a> {
    /// In play space, at life size. None while tracking is lost.
    pub hand: Option<&'a HandPose>,
    /// The harder-pressed of grip and trigger, from 0 to 1, while a controller poses the hand.
    pub squeeze: Option<f32>,
    /// World space.
    pub play_space: Pose,
    pub world_scale: f32,
}

#[derive(Clone, Copy, Debug)]
pub enum HandEvent {
    /// The other is a body, or another actor.
    ContactStarted {
        other: Other,
        joint: Joint,
        touch: Touch,
    },
    ContactEnded(Other),
    Grabbed(BodyId),
    Released(BodyId),
    TrackingLost,
    TrackingRegained,
    TrackingTimedOut,
    Recovered,
    /// The solver lost control, and the hand was put back on its ghost.
    Diverged,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Other {
    Body(BodyId),
    Actor(ActorId),
}

/// Each tick: [`Self::aim`], let the world observe, [`Self::prepare`], step it, [`Self::finish`].
pub struct PhysicsHand {
    pub settings: HandSettings,
    /// While set, as when the hand carries something by other means, no grasp is seen.
    pub occupied: bool,
    /// What has happened since the caller last drained this.
    pub events: Vec<HandEvent>,
    actor: ActorId,
    side: Side,
    bones: Vec<HandBone>,
    /// None when it must be built anew.
    layout: Option<Layout>,
    continuity: Continuity,
    placement: Option<Placement>,
    /// World space.
    ghost: Option<HandPose>,
    solved: Option<HandPose>,
    jumped: bool,
    /// With the seconds since each was touched.
    contacts: Vec<(Other, f32)>,
    grip: Option<Grip>,
    closure: Closure,
    opened: Closure,
    squeeze: Option<f32>,
    /// Timers, in seconds.
    settling: f32,
    open_for: f32,
    untouched_for: f32,
    harmless_for: f32,
    next_search: f32,
}

impl PhysicsHand {
    pub fn new(world: &mut World, side: Side) -> Self {
        let actor = world.add_actor();
        if let Some(actor) = world.actor_mut(actor) {
            actor.sheds_limbs = true;
        }
        Self {
            settings: HandSettings::default(),
            occupied: false,
            events: Vec::new(),
            actor,
            side,
            bones: Vec::new(),
            layout: None,
            continuity: Continuity::default(),
            placement: None,
            ghost: None,
            solved: None,
            jumped: false,
            contacts: Vec::new(),
            grip: None,
            closure: Closure::default(),
            opened: Closure::default(),
            squeeze: None,
            settling: 0.0,
            open_for: 0.0,
            untouched_for: 0.0,
            harmless_for: 0.0,
            next_search: 0.0,
        }
    }

    pub fn actor(&self) -> ActorId {
        self.actor
    }

    /// The hand keeps its pose, and what it holds.
    pub fn set_bones(&mut self, bones: Vec<HandBone>) {
        (self.bones, self.layout) = (bones, None);
    }

    pub fn set_side(&mut self, world: &mut World, side: Side) {
        if std::mem::replace(&mut self.side, side) != side {
            self.switch_off(world);
            self.layout = None;
        }
    }

    /// Takes the hand out of the world. Aimed again, it appears on its ghost.
    pub fn switch_off(&mut self, world: &mut World) {
        self.vanish(world);
        self.continuity = Continuity::default();
        self.ghost = None;
    }

    fn vanish(&mut self, world: &mut World) {
        self.let_go(world, false);
        world.despawn(self.actor);
        self.events.extend(
            self.contacts
                .drain(..)
                .map(|(other, _)| HandEvent::ContactEnded(other)),
        );
        (self.solved, self.placement) = (None, None);
    }

    /// Says that ticks were missed, so that the ghost's next step is not taken for speed.
    pub fn interrupt(&mut self) {
        self.continuity.interrupted = true;
    }

    /// In the next tick the hand goes to its ghost at once, with what it holds.
    pub fn snap_to_ghost(&mut self) {
        self.placement = self.solved.and(Some(Placement::Snap));
    }

    pub fn is_tracked(&self) -> bool {
        self.continuity.is_tracked()
    }

    /// World space. None until the hand is tracked, and while it is hidden.
    pub fn solved(&self) -> Option<&HandPose> {
        self.solved.as_ref()
    }

    /// World space.
    pub fn ghost(&self) -> Option<&HandPose> {
        self.ghost.as_ref()
    }

    /// Whether the hand was placed in this tick, so that nothing should be drawn on the way.
    pub fn jumped(&self) -> bool {
        self.jumped
    }

    pub fn is_touching(&self) -> bool {
        self.contacts
            .iter()
            .any(|(other, _)| matches!(other, Other::Body(_)))
    }

    /// Of the collider about the joint. Zero if there is none.
    pub fn radius(&self, joint: Joint) -> f32 {
        self.layout
            .as_ref()
            .map_or(0.0, |layout| layout.radius(joint))
    }

    pub fn aim(&mut self, world: &mut World, tracking: &Tracking, dt: f32) {
        let change = self
            .continuity
            .update(tracking.hand, self.settings.tracking_grace, dt);
        match change {
            Change::Lost => self.events.push(HandEvent::TrackingLost),
            Change::Regained => self.events.push(HandEvent::TrackingRegained),
            Change::TimedOut => {
                self.vanish(world);
                self.events.push(HandEvent::TrackingTimedOut);
            }
            Change::None | Change::Jumped => {}
        }
        let Some(ghost) = self
            .continuity
            .ghost
            .filter(|_| !self.continuity.is_timed_out())
        else {
            return;
        };
        // A scaled origin's scale wavers in its last digits as it turns.
        let known = world.actor(self.actor).map(|actor| actor.scale);
        let scale = known
            .filter(|known| (known / tracking.world_scale - 1.0).abs() < 1e-4)
            .unwrap_or(tracking.world_scale);
        self.ghost = Some(ghost.transformed(&tracking.play_space, scale));
        let switched = tracking.hand.is_some() && self.note_input(tracking, &ghost, dt);

        let Some(actor) = world.actor_mut(self.actor) else {
            return;
        };
        let rescaled = std::mem::replace(&mut actor.scale, scale) != scale;
        actor.mask = self.settings.collision_mask;
        (actor.strength, actor.climb_strength) =
            (self.settings.strength, self.settings.climb_strength);
        let touching =
            !actor.touches.is_empty() || !actor.meetings.is_empty() || actor.hold.is_some();
        let wrist_velocity = actor
            .bones
            .first()
            .map(|wrist| wrist.velocity)
            .unwrap_or_default();

        let rebuilt = self.layout.is_none() || rescaled;
        if rebuilt {
            let (layout, defs) = Layout::new(self.side, &self.bones, scale);
            world.build_actor(self.actor, defs, &layout.capsules);
            self.layout = Some(layout);
        }
        let (Some(layout), Some(actor)) = (&mut self.layout, world.actor_mut(self.actor)) else {
            return;
        };
        layout.fit(&ghost, actor, touching.then_some(dt));
        actor.reshape(&layout.capsules);
        let wrist = Pose::from_parts(
            ghost.position(Joint::Wrist) * scale,
            ghost[Joint::Wrist].rotation,
        );
        let teleport = actor.aim(&tracking.play_space, &wrist, &layout.goals, dt);

        let Some(solved) = self.solved.as_ref().filter(|_| actor.active) else {
            self.placement = Some(Placement::Appear);
            self.opened = self.closure;
            return;
        };
        if rebuilt {
            for (bone, joint) in actor.bones.iter_mut().zip(layout.bone_joints()) {
                bone.pose = solved[joint].append_translation(-actor.origin);
                bone.velocity = wrist_velocity;
            }
            actor.close_joints();
        }
        let ghost_jumped = matches!(change, Change::Jumped | Change::Regained) || switched;
        if rebuilt || ghost_jumped {
            actor.forget_target_motion();
        }
        self.placement = match (self.placement, teleport) {
            _ if rescaled => Some(Placement::Snap),
            (None, Some(motion)) => Some(Placement::Teleport(motion)),
            (None, None) if ghost_jumped => Some(Placement::Follow),
            (asked, _) => asked,
        };
    }

    /// Returns whether the input changed between hand and controller.
    fn note_input(&mut self, tracking: &Tracking, ghost: &HandPose, dt: f32) -> bool {
        self.closure = Closure::of(ghost);
        self.opened.remember(&self.closure, dt);
        let switched = std::mem::replace(&mut self.squeeze, tracking.squeeze).is_some()
            != tracking.squeeze.is_some();
        self.settling = if switched {
            SETTLING
        } else {
            (self.settling - dt).max(0.0)
        };
        // The fingers take a new pose, which says nothing about the old grasp.
        if let Some(grip) = self.grip.as_mut().filter(|_| switched) {
            *grip = Grip::new(grip.body, &self.closure);
            grip.expect_closed_hand();
        }
        switched
    }

    pub fn finish(&mut self, world: &mut World, dt: f32) {
        let actor = world.actor(self.actor).filter(|actor| actor.active);
        let (Some(actor), Some(layout), Some(ghost)) =
            (actor, &self.layout, &self.continuity.ghost)
        else {
            return;
        };
        self.solved = Some(layout.read(actor, ghost));
        if actor.diverged() {
            self.jumped = true;
            self.events.push(HandEvent::Diverged);
        }

        for (_, idle) in &mut self.contacts {
            *idle += dt;
        }
        let on_bodies = || {
            actor
                .touches
                .iter()
                .map(|touch| (Other::Body(touch.body), touch))
        };
        let all = || {
            on_bodies().chain(
                actor
                    .meetings
                    .iter()
                    .map(|(other, touch)| (Other::Actor(*other), touch)),
            )
        };
        for (other, touch) in all() {
            if let Some((_, idle)) = self.contacts.iter_mut().find(|(known, _)| *known == other) {
                *idle = 0.0;
            } else if touch.is_contact() {
                let on_it = || all().filter(|(o, _)| *o == other).map(|(_, touch)| touch);
                let hardest = on_it().max_by(|a, b| {
                    (a.impulse, -a.distance)
                        .partial_cmp(&(b.impulse, -b.distance))
                        .unwrap_or(std::cmp::Ordering::Equal)
                });
                let hardest = *hardest.unwrap_or(touch);
                // A tick may hold only the start of an impact, so the rest is worked out.
                let mass = match other {
                    Other::Body(body) => world
                        .stand_ins
                        .get(&body)
                        .and_then(|body| body.dynamics())
                        .map(|d| d.mass),
                    Other::Actor(_) => Some(STRIKING_MASS),
                };
                let stopping = hardest.speed / (1.0 / STRIKING_MASS + mass.map_or(0.0, f32::recip));
                let touch = Touch {
                    impulse: stopping.max(on_it().map(|touch| touch.impulse).sum()),
                    ..hardest
                };
                self.contacts.push((other, 0.0));
                self.events.push(HandEvent::ContactStarted {
                    other,
                    joint: layout.segments[touch.capsule],
                    touch,
                });
            }
        }
        let held = self.grip.as_ref().map(|grip| Other::Body(grip.body));
        let ended = self.contacts.extract_if(.., |(other, idle)| {
            *idle > CONTACT_LINGER && Some(*other) != held
        });
        self.events
            .extend(ended.map(|(other, _)| HandEvent::ContactEnded(other)));

        if actor.hold.is_none() {
            self.let_go(world, false);
        }
        self.consider_grasp(world);
    }
}
