//! Keeps a bone's own pose apart from the sway that is shown on the same node.
//!
//! Whatever differs from what was last put on the node is someone else's write, and becomes the
//! pose. That serves `rotation = x`. For `rotation += x` the sway has to be off the node at the
//! time, so a bone is uncovered during each phase of the frame in which it is being written.

use glam::DAffine2;

use crate::TransformParts;

/// How many physics ticks after its latest write a bone still counts as being written.
const DRIVEN_TICKS: u8 = 10;

/// The two parts of a frame in which scripts and animations run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    Idle,
    Physics,
}

/// The recent writes in one phase.
#[derive(Clone, Copy, Debug, Default)]
struct Writes {
    /// The first write of a run lands on the swayed node, and may have been an assignment or an
    /// increment. It is taken as an assignment; this is the pose if it was an increment.
    if_incremented: Option<TransformParts>,
    driven_ticks: u8,
}

impl Writes {
    const RUNNING: Self = Self {
        if_incremented: None,
        driven_ticks: DRIVEN_TICKS,
    };
}

/// The local pose that a bone would have without its constraints.
#[derive(Clone, Copy, Debug)]
pub struct OwnPose {
    placement: TransformParts,
    matrix: DAffine2,
    /// By phase.
    writes: [Writes; 2],
}

impl OwnPose {
    pub fn new(placement: TransformParts, matrix: DAffine2) -> Self {
        Self {
            placement,
            matrix,
            writes: Default::default(),
        }
    }

    pub fn placement(&self) -> &TransformParts {
        &self.placement
    }

    pub fn matrix(&self) -> DAffine2 {
        self.matrix
    }

    /// Takes in a write that changed the node from `before` to `after`, whose matrix is `matrix`.
    pub fn absorb(
        &mut self,
        before: &TransformParts,
        after: &TransformParts,
        matrix: DAffine2,
        phase: Phase,
    ) {
        let assigned = |own: TransformParts| own.follow(before, after, |_, _, after| after);
        let own = self.placement;
        let first = || Writes {
            if_incremented: Some(own.follow(before, after, |own, old, new| own + new - old)),
            ..Writes::RUNNING
        };
        if self.is_driven() {
            let is_running = self.is_driven_in(phase);
            self.writes[phase as usize] = Writes::RUNNING;
            for writes in &mut self.writes {
                writes.if_incremented = writes.if_incremented.map(assigned);
            }
            if !is_running {
                self.writes[phase as usize] = first();
            }
        } else {
            // A quiet bone is read only once a frame, so the write may be from either phase.
            self.writes = [first(); 2];
        }
        self.placement = assigned(own);
        self.matrix = if self.placement == *after {
            matrix
        } else {
            self.placement.matrix()
        };
    }

    /// Whether the matrix was worked out from the parts, and never was on the node.
    pub fn is_composed(&self) -> bool {
        self.matrix == self.placement.matrix()
    }

    /// Counts the bone as being written in both phases, although no write was seen.
    pub fn expect_writes(&mut self) {
        self.writes = [Writes::RUNNING; 2];
    }

    /// Whether an animation or script has written the bone lately.
    pub fn is_driven(&self) -> bool {
        self.is_driven_in(Phase::Idle) || self.is_driven_in(Phase::Physics)
    }

    pub fn is_driven_in(&self, phase: Phase) -> bool {
        self.writes[phase as usize].driven_ticks > 0
    }

    /// The transform to put on the node during `phase`. After a first write it is the pose that
    /// an increment would have meant: another increment then continues from the right place, an
    /// assignment overwrites it, and without a write it is never taken in.
    pub fn uncovered(&self, phase: Phase) -> DAffine2 {
        let guess = self.writes[phase as usize].if_incremented;
        guess.map_or(self.matrix, |placement| placement.matrix())
    }

    /// Call once per physics tick: the slowest rate at which a script writes all the time.
    pub fn tick(&mut self) {
        for writes in &mut self.writes {
            writes.driven_ticks = writes.driven_ticks.saturating_sub(1);
        }
    }
}
