//! Recognises a human by the shape of its rest pose, and gives its joints human ranges.
//!
//! A human has two pairs of like limbs, of which one points away from the other, along the spine.
//! Neither names nor the bones' own axes are needed, so any convention will do.

use glam::{Mat3, Quat, Vec3};

use super::limbs::Limbs;
use super::names::Role;
use super::range::Range;
use super::tree::{Tree, least};
use crate::Limit;

/// In degrees: bending forwards, twisting, and bending outwards. They are a little inside the usual
/// clinical figures, since a pose can be at the end of all three at once.
type Degrees = [Limit; 3];

/// Of all joints of the back together, and of all of the neck.
const BACK: Degrees = [[-25.0, 70.0], [-35.0, 35.0], [-30.0, 30.0]];
const NECK: Degrees = [[-45.0, 60.0], [-60.0, 60.0], [-35.0, 35.0]];
const COLLARBONE: Degrees = [[-12.0, 12.0], [-5.0, 5.0], [-12.0, 12.0]];
/// From an arm that is held out to the side. Its outwards is up.
const SHOULDER: Degrees = [[-40.0, 110.0], [-65.0, 65.0], [-110.0, 60.0]];
const WRIST: Degrees = [[-25.0, 25.0], [-50.0, 50.0], [-60.0, 60.0]];
const HIP: Degrees = [[-15.0, 115.0], [-30.0, 30.0], [-20.0, 40.0]];
const ANKLE: Degrees = [[-40.0, 20.0], [-15.0, 15.0], [-15.0, 15.0]];
/// Of a bone that only divides a limb, or ties a leg to the pelvis.
const RIGID: Degrees = [[0.0; 2]; 3];
/// From straight.
const MOST_FLEXION: f32 = 140.0;

/// Shares of the figure's size: the shortest arm or leg, and how much two of a pair may differ.
const SHORTEST_LIMB: f32 = 0.12;
const ASYMMETRY: f32 = 0.04;
/// The cosine of the widest angle between the legs and the spine. On four legs it is a right angle.
const UPRIGHT: f32 = 0.8;
/// The cosine of the widest angle between the spine and the axis that the figure stands along.
const PLUMB: f32 = 0.95;
/// The sine of the least bend at rest that shows which way an elbow turns.
const PLAINLY_BENT: f32 = 0.25;

/// An arm or a leg.
#[derive(Clone)]
struct Limb {
    /// From the trunk outwards.
    bones: Vec<usize>,
    /// Where each starts, and where the last ends.
    points: Vec<Vec3>,
    /// The index of the elbow or knee.
    hinge: usize,
    is_named: bool,
}

impl Limb {
    fn starting_at(first: usize, tree: &Tree, limbs: &Limbs) -> Option<Self> {
        let mut bones: Vec<_> =
            std::iter::successors(Some(first), |&bone| limbs.next(tree, bone)).collect();
        let is_extremity = |&bone: &usize| tree.nodes[bone].role == Role::Extremity;
        let named = bones.iter().position(is_extremity);
        bones.truncate(named.map_or(usize::MAX, |last| last + 1));
        let mut points: Vec<_> = bones.iter().map(|&bone| tree.nodes[bone].at()).collect();
        points.push(tree.nodes[*bones.last()?].tip.1);
        // A trunk has a limb on each side, and a limb has at most fingers.
        let is_trunk = |&bone: &usize| {
            let children = tree.nodes[bone].children.iter();
            let long = children.filter(|&&child| tree.nodes[child].reach() > 0.2 * tree.size);
            long.count() > 1
        };
        if bones.iter().any(is_trunk) {
            return None;
        }
        let hinges = 1..(bones.len() - 1).max(2).min(bones.len());
        let shorter_side = |at: usize| {
            let length = |from: usize| points[from].distance(points[from + 1]);
            length(at - 1).min(length(at))
        };
        let limb = Self {
            hinge: least(hinges, |at| -shorter_side(at))?,
            is_named: named.is_some(),
            bones,
            points,
        };
        (limb.length() > SHORTEST_LIMB * tree.size).then_some(limb)
    }

    /// The shoulder or hip.
    fn top(&self) -> Vec3 {
        self.points[self.hinge - 1]
    }

    fn upper(&self) -> Vec3 {
        self.points[self.hinge] - self.top()
    }

    fn lower(&self) -> Vec3 {
        self.points[self.hinge + 1] - self.points[self.hinge]
    }

    fn length(&self) -> f32 {
        self.upper().length() + self.lower().length()
    }

    fn is_like(&self, other: &Self, size: f32) -> bool {
        let differs = |a: Vec3, b: Vec3| (a.length() - b.length()).abs() > ASYMMETRY * size;
        self.hinge == other.hinge
            && self.bones.iter().all(|bone| !other.bones.contains(bone))
            && self.points[0].distance(other.points[0]) < 0.5 * size
            && !differs(self.upper(), other.upper())
            && !differs(self.lower(), other.lower())
    }
}

struct Human<'a> {
    tree: &'a Tree,
    legs: [&'a Limb; 2],
    arms: [&'a Limb; 2],
    up: Vec3,
    forward: Vec3,
}

/// The bones that have a human range, with that. Empty if the figure is no human. `facing` is used if
/// its feet do not tell its front.
pub(super) fn ranges(
    tree: &Tree,
    limbs: &Limbs,
    is_body: impl Fn(usize) -> bool,
    facing: Vec3,
) -> Vec<(usize, Range)> {
    let starts = tree.order.iter().copied().filter(|&bone| {
        let parent = tree.nodes[bone].parent;
        limbs.is_limb[bone] && parent.is_some_and(|parent| limbs.ends[parent] > limbs.ends[bone])
    });
    let found: Vec<_> = starts
        .filter_map(|bone| Limb::starting_at(bone, tree, limbs))
        .collect();
    let Some(human) = Human::among(&found, tree, facing) else {
        return Vec::new();
    };
    let mut ranges = human.trunk(limbs, is_body);
    for side in 0..2 {
        ranges.extend(human.leg(side));
        ranges.extend(human.arm(side));
    }
    ranges.retain(|(_, range)| range.on_parent.is_finite() && range.on_bone.is_finite());
    ranges
}

fn middle([a, b]: [&Limb; 2]) -> Vec3 {
    a.top().midpoint(b.top())
}

impl<'a> Human<'a> {
    fn among(limbs: &'a [Limb], tree: &'a Tree, facing: Vec3) -> Option<Self> {
        let pairs: Vec<[&Limb; 2]> = (0..limbs.len())
            .flat_map(|a| (0..a).map(move |b| [&limbs[a], &limbs[b]]))
            .filter(|[a, b]| a.is_like(b, tree.size))
            .collect();
        let across = |[a, b]: [&Limb; 2]| (a.top() - b.top()).normalize_or_zero();
        let stands = |&(legs, arms): &([&Limb; 2], [&Limb; 2])| {
            let spine = middle(arms) - middle(legs);
            let up = spine.normalize_or_zero();
            let down = legs.map(|leg| leg.upper() + leg.lower());
            spine.length() > 0.1 * tree.size
                && (down[0] + down[1]).normalize_or_zero().dot(-up) > UPRIGHT
                && across(legs).dot(across(arms)).abs() > 0.9
                && across(legs).dot(up).abs() < 0.2
        };
        let both = pairs
            .iter()
            .flat_map(|legs| pairs.iter().map(move |arms| (*legs, *arms)));
        // Wings and long ears come in pairs too.
        let worth = |[limb, _]: [&Limb; 2]| limb.length() + f32::from(limb.is_named) * tree.size;
        let (legs, arms) = least(both.filter(stands), |(legs, arms)| {
            -worth(legs) - worth(arms)
        })?;

        // Shoulders lie a little behind the hips, but a figure is modelled along an axis.
        let spine = (middle(arms) - middle(legs)).normalize();
        let axis = Vec3::AXES[spine.abs().max_position()];
        let up = match spine.dot(axis) {
            along if along.abs() > PLUMB => axis * along.signum(),
            _ => spine,
        };
        let normal = across(legs).cross(up).try_normalize()?;
        let foot = |leg: &Limb| leg.points[leg.points.len() - 1] - leg.points[leg.hinge + 1];
        let toes = (foot(legs[0]) + foot(legs[1])).dot(normal);
        let ahead = match toes.abs() > 0.06 * tree.size {
            true => toes,
            false => facing.dot(normal),
        };
        Some(Self {
            tree,
            legs,
            arms,
            up,
            forward: normal * ahead.signum(),
        })
    }

    fn outwards(&self, pair: [&Limb; 2], side: usize) -> Vec3 {
        let sideways = self.up.cross(self.forward);
        sideways * (pair[side].top() - middle(pair)).dot(sideways).signum()
    }

    /// The back and the neck. Those of their bones that are bodies share the range.
    fn trunk(&self, limbs: &Limbs, is_body: impl Fn(usize) -> bool) -> Vec<(usize, Range)> {
        let nodes = &self.tree.nodes;
        let above = |limb: &Limb| -> Vec<usize> {
            std::iter::successors(nodes[limb.bones[0]].parent, |&bone| nodes[bone].parent).collect()
        };
        let (to_chest, to_pelvis) = (above(self.arms[0]), above(self.legs[0]));
        // A rig may start at the waist, with the pelvis hanging from that.
        let rising = to_chest.iter().filter(|bone| !to_pelvis.contains(bone));
        let hanging = to_pelvis.iter().filter(|bone| !to_chest.contains(bone));
        let back =
            (rising.map(|&bone| (bone, self.up))).chain(hanging.map(|&bone| (bone, -self.up)));

        let is_arm = |bone: usize| self.arms.iter().any(|arm| arm.bones[0] == bone);
        let on_chest = to_chest
            .iter()
            .take(1)
            .flat_map(|&chest| &nodes[chest].children);
        let necks = on_chest.filter(|&&bone| limbs.is_limb[bone] && !is_arm(bone));
        let off_center = |&bone: &usize| {
            let way = (nodes[bone].tip.1 - middle(self.arms)).normalize_or_zero();
            -way.dot(self.up)
        };
        let first = least(necks, off_center).filter(|bone| off_center(bone) < 0.0);
        let neck = std::iter::successors(first.copied(), |&bone| {
            (limbs.next(self.tree, bone)).filter(|_| nodes[bone].role != Role::Head)
        });

        let share = |joints: Vec<(usize, Vec3)>, whole: Degrees| {
            let joints: Vec<_> = joints.into_iter().filter(|(b, _)| is_body(*b)).collect();
            let each = whole.map(|limit| limit.map(|angle| angle / joints.len() as f32));
            joints.into_iter().map(move |(bone, along)| {
                let frame = frame(along, self.forward);
                (bone, ball(frame, frame, each, Vec3::ZERO))
            })
        };
        let neck = neck.map(|bone| (bone, self.up)).collect();
        share(back.collect(), BACK)
            .chain(share(neck, NECK))
            .collect()
    }

    fn leg(&self, side: usize) -> Vec<(usize, Range)> {
        let (leg, outwards) = (self.legs[side], self.outwards(self.legs, side));
        let (standing, thigh) = (
            frame(-self.up, self.forward),
            frame(leg.upper(), self.forward),
        );
        let shin = frame(leg.lower(), self.forward);
        leg.with_ranges([
            ball(standing, standing, RIGID, outwards),
            ball(standing, thigh, HIP, outwards),
            hinge(leg, -self.forward),
            ball(shin, shin, ANKLE, outwards),
        ])
    }

    fn arm(&self, side: usize) -> Vec<(usize, Range)> {
        let (arm, outwards) = (self.arms[side], self.outwards(self.arms, side));
        let upper = arm.upper().normalize_or(outwards);
        // Where the elbow's crease faces if the arm was only swung from the side to its rest.
        let front = Quat::from_rotation_arc(outwards, upper) * self.forward;
        let bend = arm
            .lower()
            .normalize_or_zero()
            .reject_from_normalized(upper);
        let is_bent = bend.length() > PLAINLY_BENT && bend.dot(front) > 0.5 * bend.length();
        let crease = if is_bent { bend } else { front };
        let (held_out, upper_arm) = (frame(outwards, self.forward), frame(upper, crease));
        let forearm = Quat::from_rotation_arc(upper, arm.lower().normalize_or(upper)) * upper_arm;
        arm.with_ranges([
            ball(held_out, held_out, COLLARBONE, self.up),
            ball(held_out, upper_arm, SHOULDER, self.up),
            hinge(arm, crease),
            ball(forearm, forearm, WRIST, self.up),
        ])
    }
}

impl Limb {
    /// `ranges` are for the bones before the top, and for the three joints from there on.
    fn with_ranges(&self, ranges: [Range; 4]) -> Vec<(usize, Range)> {
        let bones = self.bones.iter().take(self.hinge + 2).enumerate();
        bones
            .map(|(index, &bone)| (bone, ranges[(index + 2).saturating_sub(self.hinge)]))
            .collect()
    }
}

/// Y is along the bone, and a turn about X bends it towards Z.
fn frame(along: Vec3, bends_to: Vec3) -> Quat {
    let y = along.normalize_or(Vec3::Y);
    let x = y.cross(bends_to).normalize_or(y.any_orthonormal_vector());
    Quat::from_mat3(&Mat3::from_cols(x, y, x.cross(y))).normalize()
}

fn ball(neutral: Quat, at_rest: Quat, degrees: Degrees, outwards: Vec3) -> Range {
    let mut limits = degrees.map(|limit| limit.map(f32::to_radians));
    // A turn about Z takes the bone towards -X.
    if (neutral * Vec3::X).dot(outwards) > 0.0 {
        limits[2] = [-limits[2][1], -limits[2][0]];
    }
    Range::centered(neutral, at_rest, limits).including_rest()
}

/// From straight, or from the rest pose if that is bent the other way.
fn hinge(limb: &Limb, bends_to: Vec3) -> Range {
    let frame = frame(limb.upper(), bends_to);
    let lower = frame.inverse() * limb.lower();
    let bent = lower.z.atan2(lower.y);
    let flexion = [
        (-bent).min(0.0),
        (MOST_FLEXION.to_radians() - bent).max(0.0),
    ];
    Range::centered(frame, frame, [flexion, [0.0; 2], [0.0; 2]])
}
