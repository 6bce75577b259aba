//! Lays the fingers' goals on the surface of a body.
//!
//! A body in a rigid hold does not move in the hand, so nothing about its fingers needs forces. Each
//! joint turns towards the ghost until a bone meets the body. Fingers that are inside it open first.
//! All is in the wrist's frame.

use glam::{Quat, Vec3};
use tangible_hand::{Joint, Pose, Side, anatomy};

use super::gap::{Gap, PosedBody};
use crate::actor::Bone;
use crate::hand::rank;
use crate::motion::{turn, turn_towards};
use crate::{Actor, BodyId, Capsule, Contact, Other};

/// rad/s. A controller's fingers close about this fast.
const FASTEST: f32 = 27.0;
/// Radians. A fingertip then moves by less than its own thickness, and so jumps over nothing.
const LONGEST_TURN: f32 = 0.1;
/// Meters: how far it looks, which is as far as one such turn goes; the gap that it leaves; the
/// overlap that it tolerates; and the one from which a bone has no better way out than opening.
const LOOKOUT: f32 = 0.01;
const SKIN: f32 = 1e-4;
const TOLERATED: f32 = 4e-4;
const DEEP: f32 = 0.0015;
/// A holding finger that stops within this many meters of the body is drawn onto it, by at most
/// this many radians.
const DRAWING_RANGE: f32 = 0.016;
const MOST_DRAW: f32 = 0.3;
/// The radians that a finger bends back to get out of a body that the flat hand is in.
const OVERSTRETCH: f32 = 0.6;
/// A finger has at most a metacarpal and three phalanges.
const MOST_BONES: usize = 4;
/// The meters by which a grip may push a knuckle back.
const MOST_FLATTENING: f32 = 0.01;
/// The steps in which a finger is opened until it is clear of a grip.
const CURL_STEP: f32 = 0.05;
/// A finger that cannot curl evenly beyond this tries to hook.
const HOOKED: f32 = 0.3;

/// What is asked of one finger on a held body.
#[derive(Clone, Copy, Debug, Default)]
pub(super) enum Wish {
    /// It follows its ghost as far as the body lets it.
    #[default]
    Follow,
    /// The same, and its ghost is this far from the body.
    Cling(Gap),
    /// Its ghost is only a guess.
    Stay,
    /// On a grip: it closes as an average hand's does, by `curl` from 0 to 1. `limit` is the most
    /// that will be asked.
    Curl { side: Side, curl: f32, limit: f32 },
}

pub(super) struct Wrap {
    pub body: BodyId,
    /// The body's pose.
    pub place: Pose,
    is_new: bool,
    /// For each finger, its capsule that is nearest to the body.
    nearest: [Option<(usize, Gap)>; 5],
    /// For each finger that is on its way to a grip, where it will lie.
    arrivals: [Option<[Quat; MOST_BONES]>; 5],
    is_held_back: bool,
    is_jammed: bool,
}

/// One finger's bones, from the palm outwards.
struct Chain<'a> {
    actor: &'a Actor,
    bones: &'a [Bone],
    /// The index of each bone's capsule.
    capsules: [Option<usize>; MOST_BONES],
    joints: [Joint; MOST_BONES],
    body: PosedBody<'a>,
}

#[derive(Clone, Copy)]
struct Posture {
    rotations: [Quat; MOST_BONES],
    gaps: [Option<Gap>; MOST_BONES],
}

impl Wrap {
    pub fn new(body: BodyId, place: Pose) -> Self {
        Self {
            body,
            place,
            is_new: true,
            nearest: [None; 5],
            arrivals: [None; 5],
            is_held_back: false,
            is_jammed: false,
        }
    }

    /// Whether any finger fell short of its ghost in the last tick.
    pub fn is_held_back(&self) -> bool {
        self.is_held_back
    }

    /// Whether a finger's first bone is inside the body, where opening may not free it.
    pub fn is_jammed(&self) -> bool {
        self.is_jammed
    }

    /// Which fingers lie on the body, thumb first. `scale` is the actor's.
    pub fn touching(&self, scale: f32) -> [bool; 5] {
        self.nearest
            .map(|nearest| nearest.is_some_and(|(_, gap)| gap.distance.abs() < DEEP * scale))
    }

    /// Replaces this tick's goals. With no `wishes` the body is not held: it only stops the fingers.
    pub fn apply(
        &mut self,
        actor: &mut Actor,
        segments: &[Joint],
        body: PosedBody,
        wishes: Option<&[Wish; 5]>,
        dt: f32,
    ) {
        let is_new = std::mem::take(&mut self.is_new);
        (self.nearest, self.is_held_back, self.is_jammed) = ([None; 5], false, false);
        for limb in 0..actor.limbs.len() {
            let bones = actor.limbs[limb].bones.clone();
            let capsule_of = |bone| {
                actor
                    .colliders
                    .iter()
                    .position(|collider| collider.capsule.bone == bone)
            };
            let Some(finger) =
                capsule_of(bones.start).and_then(|capsule| segments[capsule].finger())
            else {
                continue;
            };
            let capsules = std::array::from_fn(|i| {
                capsule_of(bones.start + i)
                    .filter(|capsule| i < bones.len() && actor.colliders[*capsule].enabled)
            });
            let joints = std::array::from_fn(|i| {
                capsule_of(bones.start + i).map_or(Joint::Wrist, |capsule| segments[capsule])
            });
            if is_new {
                bones.clone().for_each(|bone| actor.restart_goal(bone));
            }

            let wish = wishes.map_or(Wish::Follow, |wishes| wishes[finger as usize]);
            if let (Wish::Curl { .. }, Some(capsule)) = (wish, capsules[0]) {
                actor.flatten_knuckle(capsule, body);
            }

            let chain = Chain {
                actor,
                bones: &actor.bones[bones.clone()],
                capsules,
                joints,
                body,
            };
            let (wanted, arrival) = (chain.wanted(wish), &mut self.arrivals[finger as usize]);
            match wish {
                Wish::Curl { side, limit, .. } if is_new => {
                    *arrival = Some(chain.around(side, limit, &wanted));
                }
                Wish::Curl { .. } => {}
                _ => *arrival = None,
            }
            let mut posture = chain.last_posture();
            match *arrival {
                Some(goal) => chain.pass_towards(&mut posture, &goal, FASTEST * dt),
                None => chain.advance(&mut posture, &wanted, wishes.is_some(), FASTEST * dt),
            }
            arrival.take_if(|goal| *goal == posture.rotations);
            let gaps = capsules
                .into_iter()
                .zip(posture.gaps)
                .filter_map(|(capsule, gap)| capsule.zip(gap));
            let touching = gaps.min_by(|a, b| a.1.distance.total_cmp(&b.1.distance));
            self.nearest[finger as usize] = touching;
            self.is_jammed |= posture.gaps[0].is_some_and(|gap| gap.distance < -DEEP * actor.scale);
            self.is_held_back |= posture.rotations != wanted;

            actor.limbs[limb].is_wrapped = wishes.is_some()
                && touching.is_some_and(|(_, gap)| gap.distance < DEEP * actor.scale);
            for (index, rotation) in bones.zip(posture.rotations) {
                actor.set_goal_rotation(index, rotation);
            }
        }
    }

    /// Adds the contacts that Rapier was not asked for.
    pub fn report(&self, actor: &mut Actor, range: f32) {
        let wrist = actor.pose(0);
        let near = self
            .nearest
            .iter()
            .flatten()
            .filter(|(_, gap)| gap.distance < range);
        actor.contacts.extend(near.map(|(capsule, gap)| Contact {
            other: Other::Body(self.body),
            capsule: *capsule,
            point: wrist * gap.to,
            normal: wrist.rotation * gap.normal.normalize_or(Vec3::NEG_Z),
            distance: gap.distance,
            impulse: 0.0,
            speed: 0.0,
        }));
    }
}

impl Actor {
    /// Moves the knuckle at which a capsule starts out of the body, for this tick. A grip is placed
    /// for the average hand, and a thick or cupped one must give way to it, as flesh does.
    fn flatten_knuckle(&mut self, capsule: usize, body: PosedBody) {
        let Capsule { bone, radius, .. } = self.colliders[capsule].capsule;
        let (bone, most) = (&mut self.bones[bone], MOST_FLATTENING * self.scale);
        if let Some(gap) = body.gap_to_capsule([bone.local.translation; 2], radius, 0.0) {
            let way = gap.normal.normalize_or(Vec3::NEG_Z) * (-gap.distance).clamp(0.0, most);
            bone.local.translation += way;
            bone.frame.translation += way;
        }
    }
}

impl Chain<'_> {
    fn each<T: Copy>(&self, blank: T, of: impl Fn(&Bone) -> T) -> [T; MOST_BONES] {
        std::array::from_fn(|i| self.bones.get(i).map_or(blank, &of))
    }

    fn wanted(&self, wish: Wish) -> [Quat; MOST_BONES] {
        if let Wish::Curl { side, curl, .. } = wish {
            return self.curled(side, [curl; 2]);
        }
        let mut wanted = self.each(Quat::IDENTITY, |bone| match wish {
            Wish::Stay => bone.last_local.rotation,
            _ => bone.local.rotation,
        });
        let scale = self.actor.scale;
        if let Wish::Cling(gap) = wish
            && (0.0..DRAWING_RANGE * scale).contains(&gap.distance)
        {
            let knuckle = self.bones.len().saturating_sub(3);
            let frame = self.frame(&wanted, knuckle);
            let lever =
                (gap.from - frame * self.bones[knuckle].local.translation).cross(-gap.normal);
            let angle = ((gap.distance + DEEP * scale) / lever.length()).min(MOST_DRAW);
            let drawn = Quat::from_scaled_axis(
                frame.rotation.inverse() * lever.normalize_or_zero() * angle,
            );
            wanted[knuckle] = self.bones[knuckle].nearest_allowed(drawn * wanted[knuckle]);
        }
        wanted
    }

    /// The curls are those of the finger's first joint, and of the others.
    fn curled(&self, side: Side, curls: [f32; 2]) -> [Quat; MOST_BONES] {
        let knuckle = anatomy::posed(side, [curls[0]; 5], 0.0);
        let rest = match curls[0] == curls[1] {
            true => knuckle,
            false => anatomy::posed(side, [curls[1]; 5], 0.0),
        };
        let mut parent = Joint::Wrist;
        std::array::from_fn(|i| {
            let joint = self.joints[i];
            let hand = if rank(joint) > 0 { &rest } else { &knuckle };
            let before = hand[std::mem::replace(&mut parent, joint)].rotation;
            let local = before.inverse() * hand[joint].rotation;
            (self.bones.get(i)).map_or(Quat::IDENTITY, |bone| bone.nearest_allowed(local))
        })
    }

    /// Where the finger comes to lie on a grip. It starts from the most closed posture that is
    /// clear, since closing from open would leave a thumb on the near side of a pistol's slide.
    /// A deep handle leaves the knuckle no room to bend, and the finger must hook around it.
    fn around(&self, side: Side, limit: f32, wanted: &[Quat; MOST_BONES]) -> [Quat; MOST_BONES] {
        let down_from = |most: f32| {
            (0..=(most / CURL_STEP).ceil() as usize).map(move |step| most - CURL_STEP * step as f32)
        };
        let closed = || down_from(limit).filter(|curl| *curl > HOOKED);
        let hooks = closed().flat_map(|rest| down_from(HOOKED).map(move |knuckle| [knuckle, rest]));
        let open = down_from(limit.min(HOOKED)).map(|curl| [curl; 2]);
        let mut posture = self.last_posture();
        for curls in closed().map(|curl| [curl; 2]).chain(hooks).chain(open) {
            posture.rotations = self.curled(side, curls);
            self.measure(&mut posture, 0);
            if (self.clearances(&posture).iter()).all(|clearance| *clearance > -TOLERATED) {
                break;
            }
        }
        self.advance(&mut posture, wanted, true, std::f32::consts::PI);
        posture.rotations
    }

    /// Not yet measured.
    fn last_posture(&self) -> Posture {
        Posture {
            rotations: self.each(Quat::IDENTITY, |bone| bone.last_local.rotation),
            gaps: [None; MOST_BONES],
        }
    }

    /// Through the body, which is not yet where it is supposed to be.
    fn pass_towards(&self, posture: &mut Posture, goal: &[Quat; MOST_BONES], most: f32) {
        for (rotation, goal) in posture.rotations.iter_mut().zip(goal) {
            *rotation = turn_towards(*rotation, *goal, most);
        }
        self.measure(posture, 0);
    }

    /// The pose of the bone before this one.
    fn frame(&self, rotations: &[Quat; MOST_BONES], bone: usize) -> Pose {
        let locals = self.bones[..bone].iter().zip(rotations);
        locals.fold(Pose::IDENTITY, |frame, (bone, rotation)| {
            frame * Pose::from_parts(bone.local.translation, *rotation)
        })
    }

    /// Measures anew from bone `first` on.
    fn measure(&self, posture: &mut Posture, first: usize) {
        let mut frame = self.frame(&posture.rotations, first);
        for (i, bone) in self.bones.iter().enumerate().take(MOST_BONES).skip(first) {
            frame *= Pose::from_parts(bone.local.translation, posture.rotations[i]);
            let collider = self.capsules[i].map(|capsule| &self.actor.colliders[capsule]);
            posture.gaps[i] = collider.and_then(|collider| {
                self.body
                    .gap_to_collider(collider, &frame, LOOKOUT * self.actor.scale)
            });
        }
    }

    /// In meters at life size. A shape with no radius has no depth, and counts as deep once inside.
    fn clearances(&self, posture: &Posture) -> [f32; MOST_BONES] {
        posture.gaps.map(|gap| match gap {
            None => LOOKOUT,
            Some(gap) if gap.normal == Vec3::ZERO => -LOOKOUT,
            Some(gap) => gap.distance / self.actor.scale,
        })
    }

    /// By at most `most` radians at each joint.
    fn advance(
        &self,
        posture: &mut Posture,
        wanted: &[Quat; MOST_BONES],
        backs_out: bool,
        most: f32,
    ) {
        self.measure(posture, 0);
        let rounds = (most / LONGEST_TURN).ceil().max(1.0);
        for _ in 0..rounds as usize {
            let before = posture.rotations;
            let opened = if backs_out {
                self.back_out(posture, most / rounds)
            } else {
                0
            };
            let joints = wanted.iter().enumerate().take(self.bones.len());
            for (joint, wanted) in joints.skip(opened) {
                self.close(posture, joint, *wanted, most / rounds);
            }
            let moved = before
                .iter()
                .zip(posture.rotations)
                .map(|(a, b)| turn(*a, b).length());
            if moved.fold(0.0, f32::max) < 0.9 * most / rounds {
                break;
            }
        }
    }

    /// Opens the joints up to the last bone that is inside the body. Returns how many those are.
    fn back_out(&self, posture: &mut Posture, most: f32) -> usize {
        let before = self.clearances(posture);
        let Some(last) = before.iter().rposition(|clearance| *clearance < -TOLERATED) else {
            return 0;
        };
        let mut opened = *posture;
        for (rotation, bone) in opened.rotations.iter_mut().zip(&self.bones[..=last]) {
            let open = match bone.def.parent {
                Some(0) => bone.overstretched(OVERSTRETCH),
                _ => bone.open_rotation(),
            };
            *rotation = turn_towards(*rotation, open, most);
        }
        self.measure(&mut opened, 0);
        let least = |clearances: [f32; MOST_BONES]| clearances.into_iter().fold(LOOKOUT, f32::min);
        if least(before) > -DEEP && least(self.clearances(&opened)) <= least(before) {
            return 0;
        }
        *posture = opened;
        last + 1
    }

    /// Turns one joint towards `wanted`, as far as no bone enters the body or goes deeper.
    fn close(&self, posture: &mut Posture, joint: usize, wanted: Quat, most: f32) {
        let from = posture.rotations[joint];
        let (before, mut to) = (self.clearances(posture), turn_towards(from, wanted, most));
        for _ in 0..3 {
            if to == from {
                return;
            }
            let mut tried = *posture;
            tried.rotations[joint] = to;
            self.measure(&mut tried, joint);
            let pairs = before.into_iter().zip(self.clearances(&tried));
            let blocked = pairs.filter(|(before, after)| *after < before.min(0.0));
            match blocked
                .map(|(before, after)| (before - SKIN) / (before - after))
                .reduce(f32::min)
            {
                None => return *posture = tried,
                Some(share) if share > 0.02 => to = from.lerp(to, share),
                Some(_) => return,
            }
        }
    }
}
