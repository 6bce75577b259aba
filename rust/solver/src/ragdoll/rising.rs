//! Takes a body that has its strength back from where it lies to its ghost.
//!
//! Pulled straight there, it would jerk, drive its feet into the floor, and catch on itself. So its
//! targets are blended from the one pose to the other, and kept above the ground.

use glam::{Quat, Vec3, Vec4};
use tangible_hand::Pose;

use super::layout::Layout;

/// Seconds: for a body that lies under its ghost, for each meter that it lies off, and at most.
const TIME: f32 = 0.9;
const TIME_PER_METER: f32 = 0.2;
const LONGEST_TIME: f32 = 1.6;
/// Seconds after that, in which it may catch up.
const AFTERMATH: f32 = 0.3;
/// Meters at life size. A ghost that is further off was put there to begin anew.
const FARTHEST: f32 = 10.0;
/// A body that trails its target by this many meters at life size is caught on something. The second
/// figure holds once the blend is over.
const CAUGHT: [f32; 2] = [0.12, 0.03];

pub(super) struct Rise {
    /// Each body's pose on its parent, and that of the first in the ghost's frame.
    from: Vec<Pose>,
    /// The ghost's rotations in the last tick, so that a blend never changes its way round.
    to: Vec<Quat>,
    /// The height of the lowest joint at the start.
    lowest: f32,
    elapsed: f32,
    duration: f32,
    /// Once it is caught on something, it passes through the world for the rest of the way.
    pub is_caught: bool,
}

fn lowest(poses: &[Pose], up: Vec3) -> f32 {
    let heights = poses.iter().map(|pose| pose.translation.dot(up));
    heights.fold(f32::MAX, f32::min)
}

impl Rise {
    /// All poses, and `up`, are in the ghost's frame. None if the ghost is too far away.
    pub fn new(
        layout: &Layout,
        lying: &[Pose],
        ghost: &[Pose],
        up: Vec3,
        scale: f32,
    ) -> Option<Self> {
        let distance = lying[0].translation.distance(ghost[0].translation) / scale;
        let from: Vec<Pose> = layout.on_parents(lying).collect();
        (distance < FARTHEST).then(|| Self {
            to: from.iter().map(|pose| pose.rotation).collect(),
            from,
            lowest: lowest(lying, up),
            elapsed: 0.0,
            duration: (TIME + TIME_PER_METER * distance).min(LONGEST_TIME),
            is_caught: false,
        })
    }

    /// This tick's targets.
    pub fn advance(&mut self, layout: &Layout, ghost: &[Pose], up: Vec3, dt: f32) -> Vec<Pose> {
        self.elapsed += dt;
        let time = (self.elapsed / self.duration).min(1.0);
        let weight = time * time * (3.0 - 2.0 * time);
        let mut targets: Vec<Pose> = Vec::with_capacity(ghost.len());
        for (index, wanted) in layout.on_parents(ghost).enumerate() {
            let (from, to) = (self.from[index], &mut self.to[index]);
            *to = wanted.rotation * wanted.rotation.dot(*to).signum();
            let rotation = Vec4::from(from.rotation).lerp(Vec4::from(*to), weight);
            let local = Pose::from_parts(
                from.translation.lerp(wanted.translation, weight),
                Quat::from_vec4(rotation.normalize_or(Vec4::from(*to))),
            );
            let parent = layout.bodies[index].parent;
            targets.push(parent.map_or(local, |parent| targets[parent] * local));
        }
        let ground = self.lowest + (lowest(ghost, up) - self.lowest) * weight;
        let lift = up * (ground - lowest(&targets, up)).max(0.0);
        targets
            .iter_mut()
            .for_each(|target| target.translation += lift);
        targets
    }

    /// `error` is the most that a body trails its target, in meters at life size.
    pub fn note_error(&mut self, error: f32) {
        self.is_caught |= error > CAUGHT[usize::from(self.elapsed > self.duration)];
    }

    pub fn is_over(&self) -> bool {
        self.elapsed > self.duration + AFTERMATH
    }
}
