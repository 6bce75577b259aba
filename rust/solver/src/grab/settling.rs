//! Brings a body that was taken from a distance into the fingers, and makes room for them to close.

use glam::Vec3;
use tangible_hand::Pose;

use super::gap::{Gap, PosedBody, nearest};
use crate::Actor;
use crate::actor::Bone;

/// The fastest that a settling body moves, in m/s, and the most meters in one tick.
const SPEED: f32 = 0.41;
const LONGEST_STEP: f32 = 0.0045;
/// The meters by which the point that the fingers close on is put inside the body, at most.
const BITE: f32 = 0.01;
/// The radians that a finger may bend back for it.
const GIVE: f32 = 0.25;
/// The search for a seat goes in steps of this many meters, and takes at most this many.
const SEARCH_STEP: f32 = 0.004;
const SEARCH_STEPS: usize = 40;
/// Meters. No finger needs more room than this.
const HIGHEST_LIFT: f32 = 0.07;
/// Meters. No finger moves further in a tick.
const LOOKOUT: f32 = 0.04;
/// The meters of tremor that are taken up, and of going too far as a thing is set down.
const BACKLASH: f32 = 0.003;
const OVERSHOOT: f32 = 0.015;
/// The meters that a finger may be inside an obstacle.
const TOLERATED: f32 = 3e-4;

/// The meters that a body may settle in one tick. The hand's own corrections and tremor count
/// towards that, but not motion that the player means.
pub(super) fn allowance(actor: &Actor, dt: f32) -> f32 {
    let (wrist, most) = (
        &actor.bones[0],
        (SPEED * dt).min(LONGEST_STEP) * actor.scale,
    );
    let center = actor
        .hold
        .as_ref()
        .and_then(|hold| hold.offset())
        .unwrap_or_default()
        .translation;
    let moves_from =
        |from: &Pose| (actor.space.motion * *from * center).distance(wrist.target * center);
    match moves_from(&wrist.last_target) > most {
        true => most,
        false => (most - moves_from(&wrist.pose)).max(0.2 * most),
    }
}

/// The nearest pose to the body's in which the open hand has room for it, and which has `point`
/// inside. All is in the wrist's frame. The body is never turned.
pub(super) fn seat(mut body: PosedBody, actor: &Actor, point: Option<Vec3>) -> Pose {
    let step = SEARCH_STEP * actor.scale;
    let gap = point.and_then(|point| body.gap_to_point(point, SEARCH_STEPS as f32 * step));
    let mut way = gap.map_or(Vec3::ZERO, |gap| {
        let at = |eighths: u8| gap.to - gap.normal * BITE * actor.scale * f32::from(eighths) / 8.0;
        let thickness = (1..=16)
            .take_while(|eighths| body.meets([at(*eighths); 2]))
            .last();
        gap.from - gap.to.midpoint(at(thickness.unwrap_or(0)))
    });

    // The palm, and the first bone of each finger, cannot get out of the way.
    let fixed: Vec<_> = actor
        .colliders
        .iter()
        .filter(|collider| collider.enabled)
        .filter_map(|collider| {
            let bone = &actor.bones[collider.capsule.bone];
            match bone.def.parent {
                None => Some((collider, Pose::IDENTITY)),
                Some(0) => Some((
                    collider,
                    Pose::from_parts(bone.local.translation, bone.overstretched(GIVE)),
                )),
                Some(_) => None,
            }
        })
        .collect();
    for _ in 0..SEARCH_STEPS {
        let (before, advance) = (body.pose.translation, way.clamp_length_max(step));
        body.pose.translation += advance;
        way -= advance;
        for _ in 0..3 {
            let overlaps = fixed
                .iter()
                .filter_map(|(collider, bone)| body.gap_to_collider(collider, bone, 0.0));
            let Some(gap) = nearest(overlaps) else { break };
            body.pose.translation += match gap.normal {
                Vec3::ZERO => Vec3::Z * step,
                normal => normal * gap.distance,
            };
        }
        if body.pose.translation.distance(before) < 0.1 * step {
            break;
        }
    }
    body.pose
}

/// How far the wrist's target is moved from the tracked wrist, in world axes.
///
/// A hand that takes a coin off a table has no room to make a fist, and its fingers are far too
/// weak to raise it. One that takes a lever from a distance must go to the lever.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Lift(pub Vec3);

impl Lift {
    /// Moves this tick's targets too. Returns how far it did move.
    pub(super) fn shift(&mut self, actor: &mut Actor, by: Vec3) -> Vec3 {
        let by = (self.0 + by).clamp_length_max(HIGHEST_LIFT * actor.scale) - self.0;
        self.0 += by;
        for bone in &mut actor.bones {
            bone.target.translation += by;
        }
        by
    }

    /// By at most `most` meters.
    pub(super) fn fade(&mut self, actor: &mut Actor, most: f32) {
        if self.0 != Vec3::ZERO {
            self.shift(actor, -self.0.clamp_length_max(most));
        }
    }

    /// Keeps the hand at its height, while the ghost only trembles or presses a little way `down`.
    /// It gives way to any larger motion.
    pub(super) fn keep_height(&mut self, actor: &mut Actor, down: Vec3) {
        let wrist = &actor.bones[0];
        let still = (actor.space.motion * wrist.pose).translation - wrist.target.translation;
        let now = -down.dot(self.0);
        let lowest = now.min(-BACKLASH * actor.scale);
        let highest = now.max((OVERSHOOT + BACKLASH) * actor.scale);
        let wanted = (now - down.dot(still)).clamp(lowest, highest);
        self.shift(actor, down * (now - wanted));
    }

    /// Takes up the ghost's tremor across `down`. It goes by the last target, since a hand
    /// that went by its own pose would follow a stack that begins to lean.
    pub(super) fn keep_plumb(&mut self, actor: &mut Actor, down: Vec3) {
        let wrist = &actor.bones[0];
        let still = (actor.space.motion * wrist.last_target).translation - wrist.target.translation;
        let now = self.0.reject_from_normalized(down);
        let most = (BACKLASH * actor.scale).max(now.length());
        let wanted = (now + still.reject_from_normalized(down)).clamp_length_max(most);
        self.shift(actor, wanted - now);
    }

    /// Keeps the fingers' goals out of the `obstacles`, which are in the solver's space. The hand
    /// rises by up to `most` meters for them, and they close only as far as that makes room.
    pub(super) fn make_room(&mut self, actor: &mut Actor, obstacles: &[PosedBody], most: f32) {
        let limbs = 0..actor.limbs.len();
        let gaps = limbs
            .clone()
            .filter_map(|limb| actor.gap_of_goal(limb, 1.0, obstacles, most));
        let room = nearest(gaps).map_or(most, |gap| gap.distance);
        if room >= 0.0 {
            return self.fade(actor, room);
        }

        let wrist = &actor.bones[0];
        // The new goals may be too deep to show a way out. The old ones lie just outside.
        let outside = limbs
            .clone()
            .filter_map(|limb| actor.gap_of_goal(limb, 0.0, obstacles, LOOKOUT * actor.scale));
        let up = nearest(outside)
            .map_or(Vec3::ZERO, |gap| gap.normal)
            .normalize_or(wrist.target.rotation * Vec3::NEG_Z);
        // Undoing the tracked hand's own descent moves nothing, and so is free.
        let descent = ((actor.space.motion * wrist.last_target).translation
            - wrist.target.translation)
            .dot(up);
        self.shift(actor, up * (-room).min(most + descent.max(0.0)));

        for limb in limbs {
            let depth = |share| {
                actor
                    .gap_of_goal(limb, share, obstacles, 0.0)
                    .map_or(0.0, |gap| -gap.distance)
            };
            let fits = |share| {
                let depth_there = depth(share);
                depth_there < TOLERATED * actor.scale || depth_there < depth(0.0)
            };
            let share = [1.0, 0.7, 0.45, 0.25, 0.1]
                .into_iter()
                .find(|share| fits(*share))
                .unwrap_or(0.0);
            for bone in actor.limbs[limb].bones.clone() {
                actor.set_goal_rotation(bone, actor.bones[bone].on_the_way(share).rotation);
            }
        }
    }
}

impl Bone {
    /// Its goal relative to the parent, a share of the way from the last tick's.
    fn on_the_way(&self, share: f32) -> Pose {
        Pose::from_parts(
            self.local.translation,
            self.last_local.rotation.lerp(self.local.rotation, share),
        )
    }
}

impl Actor {
    /// From a limb that is a `share` of the way to its goal, on the wrist's target.
    fn gap_of_goal(
        &self,
        limb: usize,
        share: f32,
        obstacles: &[PosedBody],
        range: f32,
    ) -> Option<Gap> {
        let mut frame = self.bones[0].target;
        nearest(self.limbs[limb].bones.clone().filter_map(|bone| {
            frame *= self.bones[bone].on_the_way(share);
            let collider = self
                .colliders
                .iter()
                .find(|collider| collider.enabled && collider.capsule.bone == bone)?;
            nearest(
                obstacles
                    .iter()
                    .filter_map(|obstacle| obstacle.gap_to_collider(collider, &frame, range)),
            )
        }))
    }
}
