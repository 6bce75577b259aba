//! Decides which of a ragdoll's bodies stop each other.
//!
//! Neighbors never do. Nor do two that the ghost has put into each other, or its animation would not
//! play. When they meet again, the overlap that they have then is undone gently.

use glam::Vec3;
use rapier3d::parry::shape::Segment;
use tangible_hand::Pose;

use super::layout::Layout;
use crate::shape::nearest_points;
use crate::{Actor, BoneId, Capsule};

/// Meters at life size. Two bodies that are nearer in the ghost's pose count as overlapping there.
const GRAZING: f32 = 0.005;
/// Two that are this much deeper in each other have no clear way out, and go on passing.
const CROSSED: f32 = 0.04;
/// The m/s at which an overlap is undone, at life size.
const PARTING_SPEED: f32 = 0.1;
/// A body that is longer than this share of the figure is a limb. Two thighs may touch at rest, and
/// still must not cross.
const LONG: f32 = 0.2;

#[derive(Clone, Copy, Debug)]
struct Pair {
    bodies: [BoneId; 2],
    /// The meters by which they overlap at rest, and may always.
    at_rest: f32,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct SelfCollision {
    count: usize,
    pairs: Vec<Pair>,
    /// For each two bodies, the meters by which they may overlap. Infinite if they pass.
    allowed: Vec<f32>,
}

/// One body's capsules at a pose.
#[derive(Default)]
struct Part {
    capsules: Vec<(Segment, f32)>,
    /// A ball around them.
    center: Vec3,
    radius: f32,
}

impl Part {
    fn all(
        count: usize,
        capsules: impl Iterator<Item = Capsule>,
        pose: impl Fn(BoneId) -> Pose,
    ) -> Vec<Self> {
        let mut parts: Vec<_> = (0..count).map(|_| Self::default()).collect();
        for capsule in capsules {
            let segment = Segment::new(capsule.start, capsule.end).transformed(&pose(capsule.bone));
            parts[capsule.bone].capsules.push((segment, capsule.radius));
        }
        for part in &mut parts {
            let ends =
                || (part.capsules.iter()).flat_map(|(s, radius)| [(s.a, radius), (s.b, radius)]);
            let center = ends().map(|(end, _)| end).sum::<Vec3>() / ends().count().max(1) as f32;
            let reaches = ends().map(|(end, radius)| end.distance(center) + radius);
            (part.center, part.radius) = (center, reaches.fold(0.0, f32::max));
        }
        parts
    }

    /// Meters; negative if they are apart, and then exact only within `range`.
    fn depth_in(&self, other: &Self, range: f32) -> f32 {
        if self.center.distance(other.center) > self.radius + other.radius + range {
            return f32::MIN;
        }
        let depths = self.capsules.iter().flat_map(|(ours, radius)| {
            other.capsules.iter().map(move |(theirs, other_radius)| {
                let [from, to] = nearest_points(ours, theirs);
                radius + other_radius - from.distance(to)
            })
        });
        depths.fold(f32::MIN, f32::max)
    }
}

impl SelfCollision {
    pub(super) fn new(layout: &Layout) -> Self {
        let (bodies, count) = (&layout.bodies, layout.bodies.len());
        let capsules = layout.capsules(&layout.rests).into_iter();
        let parts = Part::all(count, capsules, |body| layout.rests[bodies[body].bone]);
        let is_long = |body: usize| 2.0 * parts[body].radius > LONG * layout.size;
        let is_limb = |body: usize| is_long(body) && !bodies[body].is_trunk;
        let all = (0..count).flat_map(|later| (0..later).map(move |earlier| [earlier, later]));
        let pairs = all.filter_map(|[a, b]| {
            let depth = parts[a].depth_in(&parts[b], 0.0);
            let is_kin = bodies[b].parent == Some(a) || depth > 0.0 && !(is_limb(a) && is_limb(b));
            (!is_kin).then_some(Pair {
                bodies: [a, b],
                at_rest: depth.max(0.0),
            })
        });
        Self {
            count,
            pairs: pairs.collect(),
            allowed: vec![f32::INFINITY; count * count],
        }
    }

    /// The meters by which two bodies may overlap. None if they pass through each other.
    pub fn allowance(&self, a: BoneId, b: BoneId) -> Option<f32> {
        let allowed = self.allowed.get(a.min(b) * self.count + a.max(b));
        allowed.copied().filter(|allowed| allowed.is_finite())
    }

    /// Until the next update.
    pub(super) fn suspend(&mut self) {
        self.allowed.fill(f32::INFINITY);
    }

    /// `is_driven` tells the bodies that follow the ghost.
    pub(super) fn update(&mut self, actor: &Actor, is_driven: &[bool], dt: f32) {
        let parts = |pose: fn(&crate::actor::Bone) -> Pose| {
            let capsules = actor.colliders.iter().map(|collider| collider.capsule);
            Part::all(self.count, capsules, |body| pose(&actor.bones[body]))
        };
        let (mut ghost, mut solved) = (None, None);
        let grazing = GRAZING * actor.scale;
        for &Pair {
            bodies: [a, b],
            at_rest,
        } in &self.pairs
        {
            let allowed = &mut self.allowed[a * self.count + b];
            let overlaps_in_ghost = is_driven[a] && is_driven[b] && {
                let ghost: &Vec<Part> = ghost.get_or_insert_with(|| parts(|bone| bone.target));
                ghost[a].depth_in(&ghost[b], grazing) > -grazing
            };
            if overlaps_in_ghost {
                *allowed = f32::INFINITY;
            } else if *allowed > at_rest {
                let solved: &Vec<Part> = solved.get_or_insert_with(|| parts(|bone| bone.pose));
                let depth = allowed.min(solved[a].depth_in(&solved[b], 0.0));
                if allowed.is_finite() || depth < at_rest + CROSSED * actor.scale {
                    *allowed = at_rest.max(depth - PARTING_SPEED * actor.scale * dt);
                }
            }
        }
    }
}
