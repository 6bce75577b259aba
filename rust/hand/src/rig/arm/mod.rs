//! An avatar's arm: which bones it has, and how they follow the hand.

mod pose;

use glam::Vec3;

use super::Armature;
use crate::{HandPose, Joint, Side};

pub use pose::ArmState;

/// A forearm's length, as a multiple of the way from the wrist to the middle knuckle.
const FOREARM: f32 = 2.8;
/// The sine of the least bend at rest that shows which way an elbow turns.
const PLAINLY_BENT: f32 = 0.25;

/// Directions are of unit length, in rest space.
#[derive(Clone, Debug)]
pub(super) struct Arm {
    /// The bone that it hangs on, and one between the two that may shrug.
    chest: Option<usize>,
    collar: Option<usize>,
    upper: usize,
    lower: usize,
    wrist: usize,
    /// The bones that spread the wrist's roll, from the elbow on.
    twists: Vec<usize>,
    up: Vec3,
    outwards: Vec3,
    forward: Vec3,
    /// The axis about which the elbow bends.
    hinge: Vec3,
    /// 1 if a positive turn about the forearm takes the palm down, and else -1.
    pronation: f32,
}

fn mentions(armature: &Armature, bone: usize, words: &[&str]) -> bool {
    let name = armature.bones()[bone]
        .name
        .to_lowercase()
        .replace(['_', ' ', '-'], "");
    words.iter().any(|word| name.contains(word))
}

/// By its name. Rigify cuts a bone in two, and numbers the second half.
fn is_twist(armature: &Armature, bone: usize) -> bool {
    let name = |bone: usize| armature.bones()[bone].name.as_str();
    let rest = (armature.parent(bone)).and_then(|parent| name(bone).strip_prefix(name(parent)));
    rest.is_some_and(|rest| rest.starts_with(".0") && name(bone).contains("arm"))
        || (mentions(armature, bone, &["twist", "roll", "捩"])
            && !mentions(armature, bone, &["troll"]))
}

fn is_forearm(armature: &Armature, bone: usize) -> bool {
    mentions(armature, bone, &["forearm", "lowerarm", "elbow", "ひじ"])
}

fn least<T: Copy>(items: impl Iterator<Item = T>, cost: impl Fn(T) -> f32) -> Option<T> {
    items.min_by(|a, b| cost(*a).total_cmp(&cost(*b)))
}

/// The coordinate axis that is nearest to `way`, with its sign.
fn snapped(way: Vec3) -> Vec3 {
    let axis = Vec3::AXES[way.abs().max_position()];
    axis * way.dot(axis).signum()
}

impl Arm {
    /// None if no upper arm and forearm lead to the wrist.
    pub fn find(armature: &Armature, wrist: usize, rest: &HandPose, side: Side) -> Option<Self> {
        let palm = (armature.position(wrist)).distance(rest.position(Joint::MiddleProximal));
        let [upper, lower] =
            in_lineage(armature, wrist, palm).or_else(|| by_name(armature, wrist, palm))?;
        let length = armature.length(&[upper, lower, wrist]);
        let mut above = armature.lineage(upper).skip(1);
        let chest = above.find(|&bone| is_trunk(armature, bone, wrist, 0.3 * length));
        let collar = armature.parent(upper).filter(|&bone| {
            chest.is_some_and(|chest| chest != bone)
                && armature.distance(bone, upper) > 0.05 * length
        });

        let at = |bone: usize| armature.position(bone);
        let below = chest.and_then(|chest| armature.lineage(chest).skip(2).last());
        let up = (chest.zip(below)).map_or(Vec3::Y, |(chest, root)| snapped(at(chest) - at(root)));
        let aside = (at(upper) - chest.map_or(Vec3::ZERO, at)).reject_from_normalized(up);
        // Nearly all rigs have X for their side, and a pair of arms may lie far before its root.
        let outwards = snapped(aside * Vec3::new(3.0, 1.0, 1.0));
        let pronation = if side == Side::Left { 1.0 } else { -1.0 };
        let forward = outwards.cross(up).try_normalize()? * pronation;

        let along = (at(lower) - at(upper)).try_normalize()?;
        let bend = (at(wrist) - at(lower))
            .try_normalize()?
            .reject_from_normalized(along);
        let front = glam::Quat::from_rotation_arc(outwards, along) * forward;
        let crease = if bend.length() > PLAINLY_BENT {
            bend
        } else {
            front
        };
        Some(Self {
            chest,
            collar,
            upper,
            lower,
            wrist,
            twists: twists(armature, lower, wrist),
            up,
            outwards,
            forward,
            hinge: along.cross(crease).try_normalize()?,
            pronation,
        })
    }
}

/// Whether something hangs on the bone that is more than `reach` from it, and is no part of this arm.
fn is_trunk(armature: &Armature, bone: usize, wrist: usize, reach: f32) -> bool {
    let way = armature.position(wrist) - armature.position(bone);
    let branches = armature
        .children(bone)
        .iter()
        .filter(|&&child| !armature.is_within(wrist, child));
    branches.into_iter().any(|&branch| {
        let beyond = (0..armature.bones().len()).filter(|&other| armature.is_within(other, branch));
        // A lone bone is a marker, a muscle or a pole target.
        let mut offsets = beyond
            .skip(1)
            .map(|other| armature.position(other) - armature.position(bone));
        offsets.any(|offset| offset.length() > reach && offset.angle_between(way) > 1.0)
    })
}

/// The upper arm and the forearm: the two ancestors that cut the arm into likely lengths.
fn in_lineage(armature: &Armature, wrist: usize, palm: f32) -> Option<[usize; 2]> {
    let ancestors = armature.lineage(wrist).skip(1);
    let arm = ancestors.take_while(|&bone| !is_trunk(armature, bone, wrist, 2.0 * palm));
    let joints: Vec<_> = arm.filter(|&bone| !is_twist(armature, bone)).collect();
    let pairs = (0..joints.len()).flat_map(|upper| (0..upper).map(move |lower| (upper, lower)));
    let oddness = |[upper, lower]: [usize; 2]| {
        let (above, below) = (
            armature.distance(upper, lower),
            armature.distance(lower, wrist),
        );
        2.0 * (above / (1.1 * below)).ln().abs() + (below / (FOREARM * palm)).ln().abs()
            - f32::from(is_forearm(armature, lower))
            + f32::from(is_forearm(armature, upper))
    };
    let pairs = pairs.map(|(upper, lower)| [joints[upper], joints[lower]]);
    least(pairs.filter(|pair| oddness(*pair) < 2.0), oddness)
}

/// For a hand that hangs on a control, or on nothing.
fn by_name(armature: &Armature, wrist: usize, palm: f32) -> Option<[usize; 2]> {
    let nearest = |to: usize, is_wanted: &dyn Fn(usize) -> bool| {
        let is_control = |bone| {
            mentions(
                armature,
                bone,
                &["ik", "fk", "mch", "org", "pole", "target"],
            )
        };
        let all = (0..armature.bones().len()).filter(|&bone| {
            let is_in_reach = (palm..2.0 * FOREARM * palm).contains(&armature.distance(bone, to));
            is_in_reach && is_wanted(bone) && !is_twist(armature, bone) && !is_control(bone)
        });
        least(all, |bone| armature.distance(bone, to))
    };
    let lower = nearest(wrist, &|bone| is_forearm(armature, bone))?;
    let is_upper = |bone| mentions(armature, bone, &["arm"]) && !is_forearm(armature, bone);
    Some([nearest(lower, &is_upper)?, lower])
}

/// The bones on the way from the forearm to the wrist, and the leaves that lie along it.
fn twists(armature: &Armature, lower: usize, wrist: usize) -> Vec<usize> {
    let (elbow, end) = (armature.position(lower), armature.position(wrist));
    let share =
        |bone| (armature.position(bone) - elbow).dot(end - elbow) / elbow.distance_squared(end);
    let is_on_axis = |bone| {
        armature
            .position(bone)
            .distance(elbow.lerp(end, share(bone)))
            < 0.05 * elbow.distance(end)
    };
    let spreads = |&bone: &usize| {
        let is_likely = (0.1..0.9).contains(&share(bone)) && armature.is_within(wrist, bone);
        bone != lower
            && armature.is_within(bone, lower)
            && !armature.is_within(bone, wrist)
            && is_on_axis(bone)
            && (is_twist(armature, bone) || is_likely)
    };
    let mut twists: Vec<_> = armature
        .parents_first()
        .iter()
        .copied()
        .filter(spreads)
        .collect();
    twists.sort_by(|a, b| share(*a).total_cmp(&share(*b)));
    twists
}
