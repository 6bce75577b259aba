//! Decides what one hand, and its ray, do to manipulators.

use tangible_hand::gesture::Intent;

use super::{GrabState, Route};

/// Seconds after closing in which a hand still takes what it meets. A fist takes nothing.
const CATCH_TIME: f32 = 0.15;
/// Meters per second. A faster body is being caught, and the palm must stop it.
const RESTING_SPEED: f32 = 0.5;
/// Seconds that it may take to see that the fingers are closing. They can touch sooner.
const REACTION_TIME: f32 = 0.08;
/// Seconds after a gap in tracking that it takes to see that the fingers are still closed.
const REGAINING_TIME: f32 = 0.08;

/// A manipulator at the hand.
#[derive(Clone, Copy, Debug)]
pub struct Target<Id> {
    pub id: Id,
    /// In m/s, if it moves a body that physical fingers could knock away.
    pub speed: Option<f32>,
}

/// What a hand knows in one tick.
#[derive(Clone, Copy, Debug)]
pub struct Senses<'a> {
    /// None while tracking is lost.
    pub intent: Option<&'a Intent>,
    /// Seconds for which a lost hand keeps what it holds.
    pub tracking_grace: f32,
    /// Whether its ray presses an object.
    pub is_pressing: bool,
    /// Whether its physics hand holds a body, and whether that touches any.
    pub is_full: bool,
    pub is_touching: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Command<Id> {
    Grab(Id, Route),
    /// Physical fingers struck the body before they were seen to close.
    Steady(Id),
}

pub struct ManipulatorGrabber<Id> {
    state: GrabState<Id>,
    is_near: bool,
    /// What is left of [`CATCH_TIME`].
    catch_time: f32,
    was_pressing: bool,
    presses: bool,
    is_struck: bool,
    /// The target that lay free, and how many seconds ago.
    seen_free: Option<(Id, f32)>,
    /// Seconds since tracking was lost, and since it returned, if this hold has had a gap.
    lost_for: f32,
    regained_for: Option<f32>,
}

impl<Id> Default for ManipulatorGrabber<Id> {
    fn default() -> Self {
        Self {
            state: GrabState::Idle,
            is_near: false,
            catch_time: CATCH_TIME,
            was_pressing: false,
            presses: false,
            is_struck: false,
            seen_free: None,
            lost_for: 0.0,
            regained_for: None,
        }
    }
}

impl<Id: Copy + PartialEq> ManipulatorGrabber<Id> {
    pub fn state(&self) -> GrabState<Id> {
        self.state
    }

    /// Whether the state's target is at the hand, and not along its ray.
    pub fn is_near(&self) -> bool {
        self.is_near
    }

    /// Call it first in each tick. Returns whether the hand goes on holding.
    pub fn keeps_hold(&mut self, senses: &Senses, dt: f32) -> bool {
        self.presses = senses.is_pressing && !self.was_pressing;
        self.was_pressing = senses.is_pressing;
        if !senses.intent.is_some_and(Intent::is_closed) {
            self.catch_time = CATCH_TIME;
        }
        let GrabState::Holding(_, route) = self.state else {
            return false;
        };
        let Some(intent) = senses.intent else {
            (self.lost_for, self.regained_for) = (self.lost_for + dt, Some(0.0));
            return self.lost_for <= senses.tracking_grace;
        };
        self.lost_for = 0.0;
        self.regained_for = self.regained_for.map(|time| time + dt);
        match (route, self.regained_for) {
            (_, Some(time)) if time < REGAINING_TIME => true,
            // A gap ends the ray's press, so the fingers decide from then on.
            (Route::Far, Some(_)) => intent.is_selecting(),
            (Route::Far, None) => senses.is_pressing,
            _ => intent.is_closed(),
        }
    }

    /// Whether the hand could take something at hand. One that closed elsewhere is busy, perhaps
    /// with a ray that must not stand down.
    pub fn is_free(&self, senses: &Senses) -> bool {
        senses.intent.is_some() && !senses.is_full && self.catch_time > 0.0
    }

    /// For a hand that holds nothing, or no longer does.
    pub fn seek(
        &mut self,
        senses: &Senses,
        near: Option<Target<Id>>,
        far: Option<Id>,
        dt: f32,
    ) -> Option<Command<Id>> {
        let is_closed = senses.intent.is_some_and(Intent::is_closed);
        self.is_near = near.is_some();
        let Some(Target { id, speed }) = near else {
            (self.state, self.seen_free) = (GrabState::seeking(far, false), None);
            self.catch_time -= dt * f32::from(is_closed);
            return far
                .filter(|_| self.presses)
                .map(|id| Command::Grab(id, Route::Far));
        };

        // A body that already lies in the hand is never approached, since it would fall through.
        let is_free = !senses.is_touching && speed.is_some_and(|speed| speed < RESTING_SPEED);
        let earlier = self.seen_free.map(|(seen, age)| (seen, age + dt));
        let earlier = earlier.filter(|&(seen, age)| seen == id && age < REACTION_TIME);
        self.seen_free = is_free.then_some((id, 0.0)).or(earlier);
        let continues = self.state == GrabState::Approaching(id);
        let approaches = senses.intent.is_some_and(|intent| intent.closing() > 0.0)
            && (continues || self.seen_free.is_some());
        self.state = GrabState::seeking(Some(id), approaches);
        // A refused hand keeps trying, and so takes over when the other lets go.
        if is_closed {
            return Some(Command::Grab(id, Route::Near));
        }
        // The solver hands the last of a blow's momentum over a tick later.
        let was_struck =
            std::mem::replace(&mut self.is_struck, approaches && !continues && !is_free);
        (self.is_struck || (was_struck && continues)).then_some(Command::Steady(id))
    }

    /// The manipulator has accepted a [`Command::Grab`].
    pub fn hold(&mut self, id: Id, route: Route) {
        *self = Self {
            state: GrabState::Holding(id, route),
            catch_time: 0.0,
            is_near: self.is_near,
            was_pressing: self.was_pressing,
            ..Self::default()
        };
    }
}
