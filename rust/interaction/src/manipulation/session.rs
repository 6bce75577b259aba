//! One object, from the first grab to the last release.

use glam::{Quat, Vec3};
use tangible_hand::Pose;

use super::grip::GrabFrame;
use super::placement::turn_between;
use super::pointer::Grab;
use super::{Placement, Pointer, Proposal, Rule, Settings, smoothing_weight};

/// Meters and radians in one tick, beyond which the player has teleported or snap-turned.
const LEAP_DISTANCE: f32 = 0.5;
const LEAP_ANGLE: f32 = 0.25;

#[derive(Clone, Debug)]
pub struct Manipulation {
    grabs: Vec<Grab>,
    grip: Option<GrabFrame>,
    /// Whether a pointer has moved since `goal` was worked out.
    pending: bool,
    first_scale: Vec3,
    goal: Placement,
    smoothed: Placement,
}

impl Manipulation {
    pub fn new(object: Placement) -> Self {
        Self {
            grabs: Vec::with_capacity(2),
            grip: None,
            pending: false,
            first_scale: object.scale,
            goal: object,
            smoothed: object,
        }
    }

    /// Each pointer's id, and whether it holds from afar.
    pub fn grabs(&self) -> impl ExactSizeIterator<Item = (i64, bool)> {
        self.grabs.iter().map(|grab| (grab.id, grab.is_far()))
    }

    /// Whether the settings let this many hands move the object.
    pub fn is_moving(&self) -> bool {
        self.grip.is_some()
    }

    /// Where the object is heading.
    pub fn goal(&self) -> Placement {
        self.goal
    }

    /// Adds a near grab, or a far one that holds the object at `hit`. A pointer that already holds
    /// may change from near to far or back. Returns false if there is no room for the grab.
    pub fn grab(
        &mut self,
        id: i64,
        pointer: Pointer,
        hit: Option<Vec3>,
        settings: &Settings,
        rules: &[Rule],
    ) -> bool {
        let others = self.grabs.iter().filter(|grab| grab.id != id).count();
        let repeated = self.grabs().any(|grab| grab == (id, hit.is_some()));
        if repeated || others >= capacity(settings) {
            return false;
        }
        // The ray hit the object where it is seen, which trails the goal.
        let grab = Grab::new(id, pointer, hit.map(|hit| self.smoothed.to_local(hit)));
        self.regrip(settings, rules, |grabs| {
            grabs.retain(|other| other.id != id);
            grabs.push(grab);
        });
        true
    }

    pub fn move_pointer(&mut self, id: i64, pointer: Pointer) {
        if let Some(grab) = self.grabs.iter_mut().find(|grab| grab.id == id) {
            self.pending |= grab.pointer != pointer;
            grab.pointer = pointer;
        }
    }

    /// Keeps the grabs for which `keep(id, is_far)` is true, as far as `settings` have room, and
    /// takes up any change of modes.
    pub fn retain(
        &mut self,
        settings: &Settings,
        rules: &[Rule],
        keep: impl Fn(i64, bool) -> bool,
    ) {
        let unchanged = self.grip.is_some_and(|grip| grip.modes == settings.modes)
            && self.grabs().all(|(id, far)| keep(id, far));
        if !unchanged {
            self.regrip(settings, rules, |grabs| {
                grabs.retain(|grab| keep(grab.id, grab.is_far()));
                grabs.truncate(capacity(settings));
            });
        }
    }

    /// Takes the object along when the player moves from one pose to another, since smoothing is
    /// for the hands' jitter alone. Call it before moving the pointers. Returns true after a leap,
    /// when a simulated body should be put in place and not sent flying after the player.
    pub fn travel(&mut self, from: Pose, to: Pose, settings: &Settings, rules: &[Rule]) -> bool {
        let moves = self.is_moving() && (self.grabs.len() == 1 || settings.modes.two_hand_move);
        if from == to || !moves || rules.iter().any(|rule| rule.constraint.is_anchoring()) {
            return false;
        }
        let by = to * from.inverse();
        self.smoothed = self.smoothed.moved(by);
        let leaps = from.translation.distance(to.translation)
            > LEAP_DISTANCE * settings.world_scale
            || turn_between(Quat::IDENTITY, by.rotation).length() > LEAP_ANGLE;
        if leaps {
            // Half a turn would otherwise look like hands that cross.
            (self.goal, self.pending) = (self.goal.moved(by), false);
            self.regrip(settings, rules, |grabs| {
                for grab in grabs {
                    grab.pointer = grab.pointer.moved(by);
                }
            });
        }
        leaps
    }

    /// Takes up an object that something else has moved while it was not [`Self::is_moving`].
    pub fn rest_at(&mut self, object: Placement) {
        (self.goal, self.smoothed) = (object, object);
    }

    /// None unless [`Self::is_moving`].
    pub fn propose(&mut self, settings: &Settings) -> Option<Proposal> {
        let grip = self.grip.as_mut()?;
        let grown = (grip.object.scale / self.first_scale).abs();
        let range = &settings.scale_range;
        let limits = range.start() / grown.min_element()..=range.end() / grown.max_element();
        self.pending = false;
        Some(grip.follow(&self.grabs, limits, settings.world_scale, self.goal))
    }

    /// Smooths towards the constrained `goal` for `delta` seconds, and returns where to put the
    /// object. A goal that has overflowed is ignored.
    pub fn advance(&mut self, goal: Placement, settings: &Settings, delta: f32) -> Placement {
        self.aim_at(goal);
        let weight = smoothing_weight(settings.smoothing, delta);
        self.smoothed = self.smoothed.lerp(self.goal, weight);
        self.smoothed
    }

    fn aim_at(&mut self, goal: Placement) {
        if goal.is_usable() {
            self.goal = goal;
        }
    }

    fn regrip(&mut self, settings: &Settings, rules: &[Rule], change: impl FnOnce(&mut Vec<Grab>)) {
        // Otherwise the object would slip by whatever the old hands did since the last tick.
        if self.pending
            && let Some(proposal) = self.propose(settings)
        {
            self.aim_at(proposal.constrain(rules, |_, _| None));
        }
        change(&mut self.grabs);
        for grab in &mut self.grabs {
            grab.reseat(self.goal, settings.world_scale);
        }
        self.grip = GrabFrame::new(&self.grabs, self.goal, settings.modes, settings.world_scale);
        self.pending = false;
    }
}

fn capacity(settings: &Settings) -> usize {
    if settings.modes.two_handed {
        2
    } else {
        usize::from(settings.modes.one_handed)
    }
}
