//! Follows one closing motion of a finger, through a tracker's noise.
//!
//! Amounts are the meters that a fingertip travels, and grow as the finger closes.

/// Progress by this much shows that the motion goes on. Noise seldom makes it.
const STEP: f32 = 0.005;
/// Going back by this much ends the motion.
const REOPENING: f32 = 0.012;
/// Seconds without progress after which the finger is no longer closing.
const PATIENCE: f32 = 0.2;
/// The time constant, in seconds, with which a motion that has stopped is forgotten.
const MEMORY: f32 = 1.5;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Stroke {
    start: f32,
    now: f32,
    furthest: f32,
    /// Where progress was last seen, and the seconds for which that still counts.
    mark: f32,
    fresh_for: f32,
}

impl Stroke {
    pub fn at_rest(now: f32) -> Self {
        Self {
            start: now,
            now,
            furthest: now,
            mark: now,
            fresh_for: 0.0,
        }
    }

    pub fn update(&mut self, now: f32, dt: f32) {
        if now < self.start.max(self.furthest - REOPENING) {
            *self = Self::at_rest(now);
            return;
        }
        (self.now, self.furthest) = (now, self.furthest.max(now));
        if now > self.mark + STEP {
            (self.mark, self.fresh_for) = (now, PATIENCE);
        } else if self.fresh_for > 0.0 {
            self.fresh_for -= dt;
            // From here on only a new effort counts, and not the noise about this pose.
            if self.fresh_for <= 0.0 {
                self.mark = self.furthest;
            }
        } else {
            self.start += (now - self.start) * (dt / MEMORY).min(1.0);
        }
    }

    /// How far it has lately closed.
    pub fn closed(&self) -> f32 {
        self.now - self.start
    }

    /// The same while it is still closing, and else zero.
    pub fn closing(&self) -> f32 {
        if self.fresh_for > 0.0 {
            self.closed()
        } else {
            0.0
        }
    }
}
