//! Spares the solver work on a limp ragdoll that falls or rolls. Its bones are all heavy, no drive
//! makes them ring, and nobody can see it creep.

use glam::Vec3;
use rapier3d::prelude::{ContactPair, PhysicsWorld};

use super::Articulation;
use crate::Actor;
use crate::actor::Bone;
use crate::world::Stepping;

/// It tumbles while a bone has this many m/s, at life size.
const SPEED: f32 = 1.0;
/// It is fast with the first of these as it strikes something, and otherwise with the second.
const FAST: [f32; 2] = [3.0, 5.0];
/// It is strained once a joint is this many radians beyond its stop, or one part this many meters in
/// another at life size.
const OVERRUN: f32 = 0.03;
const OVERLAP: f32 = 0.002;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Tumble {
    /// The radians by which a joint is beyond its stop.
    pub overrun: f32,
    /// The meters by which one part was too deep in another, in the last step.
    overlap: f32,
}

impl Articulation {
    /// Call it once the weights are set.
    pub(super) fn watch_for_tumbling(&mut self, actor: &Actor) {
        let tumbles = actor.strength == 0.0
            && self.gravity.iter().all(|it| *it != Vec3::ZERO)
            && actor.is_faster_than(SPEED);
        self.tumble = tumbles.then(|| self.tumble.unwrap_or_default());
    }
}

impl Actor {
    pub fn is_tumbling(&self) -> bool {
        self.ragdoll.as_ref().is_some_and(|it| it.tumble.is_some())
    }

    /// None unless it tumbles.
    pub(crate) fn stepping_for_tumble(&self) -> Option<Stepping> {
        let tumble = self.ragdoll.as_ref()?.tumble?;
        let fast = FAST[usize::from(self.striking.is_empty())];
        Some(
            if tumble.overrun > OVERRUN || tumble.overlap > OVERLAP * self.scale {
                Stepping::Fine
            } else if self.is_faster_than(fast) {
                Stepping::Falling
            } else {
                Stepping::Rolling
            },
        )
    }

    /// `speed` is in m/s at life size, of any bone.
    fn is_faster_than(&self, speed: f32) -> bool {
        (self.bones.iter()).any(|bone| bone.velocity.linear.length() > speed * self.scale)
    }

    pub(crate) fn forget_own_contacts(&mut self) {
        if let Some(tumble) = self.ragdoll.as_mut().and_then(|it| it.tumble.as_mut()) {
            tumble.overlap = 0.0;
        }
    }

    /// `pair` is of two of its own colliders.
    pub(crate) fn note_own_contact(&mut self, pair: &ContactPair) {
        if let Some(tumble) = self.ragdoll.as_mut().and_then(|it| it.tumble.as_mut()) {
            let contacts = pair
                .solver_manifolds()
                .iter()
                .flat_map(|it| &it.data.solver_contacts);
            tumble.overlap = contacts.fold(tumble.overlap, |most, it| most.max(-it.dist));
        }
    }

    /// Gives a joint the friction of a whole tick at once, in place of its motors. They are a third of
    /// the solver's work, and only a joint that should come to a stop needs them.
    pub(super) fn rub(&self, bone: &Bone, rapier: &mut PhysicsWorld, dt: f32) -> Option<()> {
        let (own, parent) = (bone.handles?, &self.bones[bone.def.parent?]);
        let torque = bone.def.settings.link.angular_drive(0)?.max_force?;
        let sides = [
            (parent.handles?.body, parent.inertia()),
            (own.body, -bone.inertia()),
        ];
        let [above, below] = sides.map(|(body, _)| rapier.bodies[body].angvel());
        let inertia = (parent.inertia().recip() + bone.inertia().recip()).recip();
        let impulse = ((below - above) * inertia).clamp_length_max(torque * dt);
        for ((body, inertia), spin) in sides.into_iter().zip([above, below]) {
            rapier.bodies[body].set_angvel(spin + impulse / inertia, false);
        }
        Some(())
    }
}
