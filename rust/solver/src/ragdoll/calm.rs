//! Sees when a ragdoll needs no solver step for its own sake.

use tangible_hand::Pose;

use super::articulation::Rest;
use crate::Actor;
use crate::actor::Bone;

/// A limp body sleeps once no part has moved by this many meters at life size, for this many seconds.
const STILL: f32 = 0.004;
const STILL_TIME: f32 = 0.4;
/// Seconds after it was last stirred. From the first to the second, it comes to count as still with
/// up to this many times as much motion, so that a rocking limb does not keep it awake.
const DROWSY: [f32; 2] = [2.0, 5.0];
const MOST_LEEWAY: f32 = 5.0;
/// A living one is posed once no part has been this many meters off its target, for this many seconds.
const ON_TARGET: f32 = 0.04;
const ON_TARGET_TIME: f32 = 0.2;

#[derive(Default)]
pub(super) struct Calm {
    /// Where each body was when the stillness began.
    anchors: Vec<Pose>,
    /// Seconds.
    unstirred_for: f32,
    still_for: f32,
    on_target_for: f32,
}

impl Bone {
    /// The meters between its pose and another, at its joint or at its far end.
    pub(super) fn distance_from(&self, other: &Pose) -> f32 {
        let tip = 2.0 * self.center();
        let at_joint = self.pose.translation.distance(other.translation);
        at_joint.max((self.pose * tip).distance(*other * tip))
    }
}

impl Calm {
    /// For a body that has just been put on its ghost.
    pub fn on_target() -> Self {
        Self {
            on_target_for: f32::INFINITY,
            ..Self::default()
        }
    }

    /// Keeps it from sleeping for a while.
    pub fn stir(&mut self) {
        (self.still_for, self.unstirred_for) = (0.0, 0.0);
    }

    /// Keeps it from any rest for a while.
    pub fn disturb(&mut self) {
        self.stir();
        self.on_target_for = 0.0;
    }

    /// From 0 to 1.
    pub fn drowsiness(&self) -> f32 {
        ((self.unstirred_for - DROWSY[0]) / (DROWSY[1] - DROWSY[0])).clamp(0.0, 1.0)
    }

    pub fn allows(&self, rest: Rest) -> bool {
        match rest {
            Rest::Posed => self.on_target_for > ON_TARGET_TIME,
            Rest::Asleep => self.still_for > STILL_TIME,
        }
    }

    /// After a solver step. `error` is the most that a body trails its target, at life size.
    pub fn observe(&mut self, actor: &Actor, error: f32, dt: f32) {
        self.on_target_for = if error < ON_TARGET {
            self.on_target_for + dt
        } else {
            0.0
        };
        self.unstirred_for += dt;
        let still = STILL * actor.scale * (1.0 + (MOST_LEEWAY - 1.0) * self.drowsiness());
        let has_stayed = |(bone, anchor): (&Bone, _)| bone.distance_from(anchor) < still;
        if self.anchors.len() == actor.bones.len()
            && actor.bones.iter().zip(&self.anchors).all(has_stayed)
        {
            self.still_for += dt;
        } else {
            self.still_for = 0.0;
            self.anchors.clear();
            self.anchors
                .extend(actor.bones.iter().map(|bone| bone.pose));
        }
    }
}
