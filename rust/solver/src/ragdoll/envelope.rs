//! Where a resting ragdoll can be in a tick, by one ball for each body. That is enough to tell that
//! nothing is near, and most of its colliders then need not be looked at.

use std::ops::Range;

use glam::Vec3;
use rapier3d::parry::bounding_volume::Aabb;

use super::articulation::Rest;
use crate::{Actor, Capsule};

#[derive(Clone, Debug, Default)]
pub(crate) struct Ball {
    /// The body's colliders.
    pub colliders: Range<usize>,
    /// Around those, in the body's frame.
    center: Vec3,
    radius: f32,
    /// Center and radius of a ball that holds them throughout this tick, while the ragdoll is posed.
    pub reach: (Vec3, f32),
}

impl Ball {
    /// One for each of `count` bodies, whose `capsules` are in their order.
    pub(super) fn all(count: usize, capsules: &[Capsule]) -> Vec<Self> {
        let first = |body| capsules.partition_point(|capsule| capsule.bone < body);
        let around = |body| {
            let colliders = first(body)..first(body + 1);
            let own = &capsules[colliders.clone()];
            let ends = own.iter().flat_map(|it| [it.start, it.end]);
            let mut ball = Self {
                center: ends.sum::<Vec3>() / (2 * own.len()).max(1) as f32,
                colliders,
                ..Self::default()
            };
            own.iter().for_each(|capsule| ball.hold(capsule));
            ball
        };
        (0..count).map(around).collect()
    }

    /// Grows as far as the capsule needs.
    pub(super) fn hold(&mut self, capsule: &Capsule) {
        let [start, end] = [capsule.start, capsule.end].map(|end| end.distance(self.center));
        self.radius = self.radius.max(start.max(end) + capsule.radius);
    }
}

impl Actor {
    /// The box of one that has not moved since that was found, and whose ghost is not elsewhere.
    pub(crate) fn known_bounds(&self) -> Option<Aabb> {
        let (ragdoll, first) = (self.ragdoll.as_ref()?, self.bones.first()?);
        ragdoll
            .bounds
            .filter(|_| (ragdoll.is_coasting || self.is_asleep()) && first.pose == first.target)
    }

    /// In place of [`Self::sweep`], for a ragdoll that goes on resting unless something disturbs it.
    pub(crate) fn sweep_at_rest(&mut self) -> Option<Aabb> {
        let ragdoll = self.ragdoll.as_mut()?;
        if ragdoll.may_rest? == Rest::Asleep {
            return ragdoll.bounds.filter(|_| ragdoll.rest == ragdoll.may_rest);
        }
        if ragdoll.is_coasting && ragdoll.bounds.is_some() {
            return ragdoll.bounds;
        }
        let mut bounds = Aabb::new_invalid();
        for (bone, ball) in self.bones.iter().zip(&mut ragdoll.balls) {
            let (from, to) = (bone.pose * ball.center, bone.target * ball.center);
            ball.reach = (to, ball.radius + from.distance(to) + 0.004 * self.scale);
            bounds.take_point(to + ball.reach.1);
            bounds.take_point(to - ball.reach.1);
        }
        Some(bounds).filter(|_| ragdoll.rest == ragdoll.may_rest)
    }
}
