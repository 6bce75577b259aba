//! Keeps a grasp by friction alone from creeping.
//!
//! Rapier forgets where a contact stuck after each step, so its residual adds up. Slip that is too
//! slow to be sliding is taken back. Velocities are kept, so a real slide still gathers speed.

use glam::Vec3;
use tangible_hand::Pose;

use super::hold::Attachment;
use crate::motion::normalized;
use crate::{Twist, World};

/// Slower slip than this, in m/s and rad/s, is the solver's and not the body's.
const CREEP_SPEED: f32 = 0.01;
const CREEP_TURN: f32 = 0.5;

/// Where the body and the bones have stuck, in the first bone's frame.
#[derive(Default)]
pub(crate) struct FrictionAnchor {
    body: Pose,
    bones: Vec<Pose>,
}

impl World {
    pub(crate) fn stop_creep(&mut self, dt: f32) {
        for actor in self.actors.values_mut() {
            let id = actor.held();
            let attachment = actor.hold.as_mut().map(|hold| &mut hold.attachment);
            let (Some(id), Some(Attachment::Friction(anchor))) = (id, attachment) else {
                continue;
            };
            let held = self
                .proxies
                .get(&id)
                .filter(|body| body.is_dynamic() && body.weld.is_none());
            let (Some(frame), Some(handle)) = (
                actor.bones.first().map(|first| first.pose),
                held.and_then(|body| body.handle),
            ) else {
                continue;
            };
            let stick = |stuck_at: &mut Pose, pose: &Pose, allowed: bool| {
                let now = frame.inv_mul(pose);
                let slip = Twist::between(stuck_at, &now, Vec3::ZERO, dt);
                let stuck = allowed
                    && slip.linear.length() < CREEP_SPEED * actor.scale
                    && slip.angular.length() < CREEP_TURN;
                if !stuck {
                    *stuck_at = now;
                }
                stuck.then(|| normalized(frame * *stuck_at))
            };

            let body = &mut self.rapier.bodies[handle];
            let anchored = stick(&mut anchor.body, body.position(), true);
            if let Some(pose) = anchored {
                body.set_position(pose, true);
            }
            anchor.bones.resize(actor.bones.len(), Pose::IDENTITY);
            for (bone, stuck_at) in actor.bones.iter_mut().zip(&mut anchor.bones).skip(1) {
                let pose = stick(
                    stuck_at,
                    &bone.pose,
                    anchored.is_some() && bone.is_free_body(),
                );
                if let Some((pose, handles)) = pose.zip(bone.handles) {
                    bone.pose = pose;
                    self.rapier.bodies[handles.body].set_position(pose, true);
                }
            }
        }
    }
}
