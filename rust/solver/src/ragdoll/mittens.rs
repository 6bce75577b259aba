//! Gives each hand or foot of a limp ragdoll one collider around its fingers or toes.
//!
//! They no longer move, and their capsules would make most of its contacts.

use rapier3d::prelude::SharedShape;
use tangible_hand::Pose;

use super::layout::Layout;
use crate::{ActorId, Shape, World};

/// Fewer fingers' capsules than this on one body cost no more than a hull does.
const FEWEST: usize = 4;

impl World {
    /// Puts mittens around the fingers in the `frozen` pose of all bones, or takes them off.
    pub(super) fn set_mittens(
        &mut self,
        id: ActorId,
        layout: &Layout,
        frozen: Option<&[Pose]>,
    ) -> Option<()> {
        let actor = self.actors.get_mut(&id)?;
        let has_mittens = &mut actor.ragdoll.as_mut()?.has_mittens;
        if std::mem::replace(has_mittens, frozen.is_some()) == frozen.is_some() {
            return None;
        }
        if let Some(poses) = frozen {
            actor.reshape(&layout.capsules(poses));
        }
        for body in 0..actor.bones.len() {
            let fingers: Vec<usize> = layout.fingers_of(body).collect();
            if fingers.len() < FEWEST {
                continue;
            }
            let capsules = || fingers.iter().map(|it| actor.colliders[*it].capsule);
            let ends: Vec<_> = capsules().flat_map(|it| [it.start, it.end]).collect();
            let radius = capsules().map(|it| it.radius).sum::<f32>() / fingers.len() as f32;
            let hull = frozen.map(|_| SharedShape::round_convex_hull(&ends, radius));
            let hull = hull.flatten().map(Shape::centered);

            actor.remove(&mut self.rapier);
            for finger in &fingers[1..] {
                actor.colliders[*finger].enabled = hull.is_none();
            }
            actor.colliders[fingers[0]].custom = hull;
        }
        Some(())
    }
}
