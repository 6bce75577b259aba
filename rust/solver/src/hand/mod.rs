//! A physics hand: an actor that is fitted to a tracked hand, and that grasps.

mod layout;
mod placing;

use tangible_hand::gesture::{Intent, Reading};
use tangible_hand::input::continuity::{Change, Continuity};
use tangible_hand::{HandPose, Joint, Pose, Side};

pub use layout::HandBone;
pub(crate) use layout::rank;
use layout::{Layout, wrist_leverage};
use placing::Relocation;

use crate::grab::{Grabber, Strike};
use crate::{ActorId, BodyId, Contact, ContactChange, ContactTracker, HandSettings, Other, World};

/// Seconds without a touch after which a contact has ended.
const CONTACT_LINGER: f32 = 0.03;
/// The kilograms behind a blow: about those of a real hand.
const STRIKING_MASS: f32 = 0.5;

/// One tick's input.
pub struct Tracking<'a> {
    /// In play space, at life size. None while tracking is lost.
    pub reading: Option<Reading<'a>>,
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
        contact: Contact,
    },
    ContactEnded(Other),
    Grabbed(BodyId),
    Released(BodyId),
    Struck(Strike),
    TrackingLost,
    TrackingRegained,
    TrackingTimedOut,
    Recovered,
    /// The solver lost control, and the hand was put back on its ghost.
    Diverged,
}

/// Each tick: [`Self::aim`], let the world observe, [`Self::prepare`], step it, [`Self::finish`].
pub struct PhysicsHand {
    pub settings: HandSettings,
    /// While set, as when the hand carries something by other means, no grasp is seen.
    pub occupied: bool,
    /// What has happened since the caller last drained this.
    pub events: Vec<HandEvent>,
    pub(crate) actor: ActorId,
    side: Side,
    bones: Vec<HandBone>,
    /// None when it must be built anew.
    pub(crate) layout: Option<Layout>,
    pub(crate) continuity: Continuity,
    pub(crate) intent: Intent,
    pub(crate) grabber: Grabber,
    relocation: Option<Relocation>,
    /// World space.
    ghost: Option<HandPose>,
    pub(crate) solved: Option<HandPose>,
    jumped: bool,
    contacts: ContactTracker<Other>,
    /// Timers, in seconds.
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
            relocation: None,
            ghost: None,
            solved: None,
            jumped: false,
            contacts: ContactTracker::new(CONTACT_LINGER),
            intent: Intent::default(),
            grabber: Grabber::default(),
            harmless_for: 0.0,
            next_search: 0.0,
        }
    }

    pub fn actor(&self) -> ActorId {
        self.actor
    }

    pub fn side(&self) -> Side {
        self.side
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
        self.events
            .extend(self.contacts.keys().map(HandEvent::ContactEnded));
        self.contacts.end_all();
        (self.grabber, self.intent) = Default::default();
        (self.solved, self.relocation) = (None, None);
    }

    /// Says that ticks were missed, so that the ghost's next step is not taken for speed.
    pub fn interrupt(&mut self) {
        self.continuity.interrupted = true;
    }

    /// In the next tick the hand goes to its ghost at once, with what it holds.
    pub fn snap_to_ghost(&mut self) {
        self.relocation = self.solved.and(Some(Relocation::Snap));
    }

    pub fn is_tracked(&self) -> bool {
        self.continuity.is_tracked()
    }

    /// What the fingers meant when they were last tracked.
    pub fn intent(&self) -> &Intent {
        &self.intent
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
        self.contacts.keys().any(|other| other.body().is_some())
    }

    /// Of the collider about the joint. Zero if there is none.
    pub fn radius(&self, joint: Joint) -> f32 {
        self.layout
            .as_ref()
            .map_or(0.0, |layout| layout.radius(joint))
    }

    pub fn aim(&mut self, world: &mut World, tracking: &Tracking, dt: f32) {
        self.continuity.coasts = self.held().is_some();
        let sample = tracking.reading.map(|reading| reading.hand);
        let change = self
            .continuity
            .update(sample, self.settings.tracking_grace, dt);
        match change {
            Change::Lost => self.events.push(HandEvent::TrackingLost),
            Change::Regained | Change::Bridged => self.events.push(HandEvent::TrackingRegained),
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
        let switched = tracking.reading.is_some_and(|reading| {
            self.read(
                &Reading {
                    hand: &ghost,
                    ..reading
                },
                dt,
            )
        });

        let strength_scale = self.strength_scale(world);
        let Some(actor) = world.actor_mut(self.actor) else {
            return;
        };
        let rescaled = std::mem::replace(&mut actor.scale, scale) != scale;
        actor.mask = self.settings.collision_mask;
        actor.strength = self.settings.strength * strength_scale;
        actor.climb_strength = self.settings.climb_strength;
        let touching = !actor.contacts.is_empty() || actor.hold.is_some();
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
        actor.bones[0].def.tuning.leverage = wrist_leverage(&self.settings, scale);
        let wrist = Pose::from_parts(
            ghost.position(Joint::Wrist) * scale
                + tracking.play_space.rotation.inverse() * self.grabber.lift.0,
            ghost[Joint::Wrist].rotation,
        ) * self.grabber.bias.0;
        let teleport = actor.aim(&tracking.play_space, &wrist, &layout.goals, dt);
        self.grabber.show_ghost_to_partners(actor, self.side);

        let Some(solved) = self.solved.as_ref().filter(|_| actor.active) else {
            self.relocation = Some(Relocation::Appear);
            self.intent.forget_closing();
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
        self.relocation = match (self.relocation, teleport) {
            _ if rescaled => Some(Relocation::Snap),
            (None, Some(motion)) => Some(Relocation::Teleport(motion)),
            (None, None) if ghost_jumped => Some(Relocation::Follow),
            (asked, _) => asked,
        };
    }

    /// Returns whether the input changed between hand and controller.
    fn read(&mut self, reading: &Reading, dt: f32) -> bool {
        let switched = self.intent.buttons().is_some() != reading.buttons.is_some();
        self.intent.update(reading, dt);
        if switched {
            self.note_new_device();
        }
        switched
    }

    pub fn finish(&mut self, world: &mut World, dt: f32) {
        self.report_wrapped_contacts(world);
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

        let contacts = actor
            .contacts
            .iter()
            .map(|contact| (contact.other.whole(), contact));
        let changes = self
            .contacts
            .update(contacts, actor.held().map(Other::Body), dt);
        self.events
            .extend(changes.into_iter().map(|change| match change {
                ContactChange::Started(other, contact) => HandEvent::ContactStarted {
                    other,
                    joint: layout.segments[contact.capsule],
                    contact: whole_impact(world, contact),
                },
                ContactChange::Ended(other) => HandEvent::ContactEnded(other),
            }));

        if actor.hold.is_none() {
            self.let_go(world, false);
            self.consider_taking(world, dt);
        } else {
            self.work(world, dt);
        }
    }
}

/// A tick may hold only the start of an impact, so the rest is worked out.
fn whole_impact(world: &World, contact: Contact) -> Contact {
    let mass = match contact.other {
        Other::Body(body) => world
            .proxies
            .get(&body)
            .and_then(|body| Some(body.dynamics()?.mass)),
        Other::Bone(..) => Some(STRIKING_MASS),
    };
    let stopping = contact.speed / (1.0 / STRIKING_MASS + mass.map_or(0.0, f32::recip));
    Contact {
        impulse: stopping.max(contact.impulse),
        ..contact
    }
}
