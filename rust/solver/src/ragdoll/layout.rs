//! Decides which bones become bodies, and gives them colliders and masses.

use glam::{Mat3, Quat, Vec3};
use tangible_hand::Pose;

use super::capsule_fit::{self, Rod};
use super::figure::{BoneOverride, Figure};
use super::human;
use super::limbs::Limbs;
use super::names::Role;
use super::range::Range;
use super::tree::Tree;
use crate::motion::normalized;
use crate::{Capsule, Limit};

/// Shares of the figure's size. A shorter bone rides on its parent, unless that would leave the second
/// without a joint.
const SHORT: f32 = 0.05;
const STIFF_SPAN: f32 = 0.12;
/// More details on one body are taken for its surface, as on a face.
const MOST_TWIGS: usize = 6;
/// A thinner collider is a finger, as a share of the figure's size.
const FINGER: f32 = 0.009;
/// The least share of the mass in one body. The solver cannot pass a load through a light link.
const LEAST_MASS: f32 = 0.015;
/// Radians.
const TRUNK_BEND: f32 = 0.5;
const LIMB_BEND: f32 = 1.5;
/// The radius with which a range is drawn, as a share of the figure's size.
const ARC: f32 = 0.07;

#[derive(Clone, Debug)]
pub(super) struct Body {
    pub bone: usize,
    /// An earlier body.
    pub parent: Option<usize>,
    /// kg.
    pub mass: f32,
    /// kg m², about its center.
    pub inertia: f32,
    /// In the bone's frame.
    pub center: Vec3,
    /// A factor on its force limits.
    pub strength: f32,
    /// Without one, the joint can be forced `max_bend` radians from the ghost's pose.
    pub range: Option<Range>,
    pub max_bend: f32,
    /// The rotation on its parent at which its angles are zero. None if that is the ghost's.
    pub bind: Option<Quat>,
    /// Whether several limbs hang on it.
    pub is_trunk: bool,
    pub collides: bool,
}

/// A ragdoll's bodies. Lengths are in meters, in the skeleton's axes.
#[derive(Clone, Debug)]
pub struct Layout {
    pub(super) bodies: Vec<Body>,
    /// For each bone, the body that carries it.
    pub(super) owners: Vec<Option<usize>>,
    pub(super) rests: Vec<Pose>,
    pub(super) size: f32,
    /// Whether it is a whole body, with legs.
    pub(super) stands: bool,
    /// With its body, and with each end in the frame of its bone. They are in the bodies' order.
    rods: Vec<(usize, Rod)>,
    main_bones: Vec<usize>,
    bending_rods: Vec<usize>,
    /// For each bone, whether it or a child of it is carried by another body than its parent.
    borders: Vec<bool>,
}

/// What a layout is made from, besides the figure.
#[derive(Clone, Debug, PartialEq)]
pub struct Build {
    /// The skeleton's scale and shear.
    pub stretch: Mat3,
    /// The world's up, in the skeleton's axes.
    pub up: Vec3,
    /// kg, of all bodies that have no mass of their own.
    pub mass: f32,
    /// Whether a human gets a human's ranges.
    pub joint_limits: bool,
    pub overrides: Vec<(usize, BoneOverride)>,
}

impl Layout {
    /// None if the figure has no size, or no bone of it may be simulated.
    pub fn new(figure: &Figure, build: &Build) -> Option<Self> {
        let mut overrides = vec![BoneOverride::default(); figure.bones.len()];
        for (bone, changes) in &build.overrides {
            *overrides.get_mut(*bone)? = *changes;
        }
        let tree = Tree::new(figure, build.stretch, &overrides)?;
        let limbs = Limbs::find(&tree, &overrides);
        let is_finger = |&bone: &usize| {
            limbs.is_limb[bone]
                && tree.nodes[bone].role == Role::Digit
                && overrides[bone].simulated.is_none()
        };
        let mut layout = Self {
            stands: limbs.ends[tree.order[0]] > 2 && !tree.order.iter().any(is_finger),
            bodies: Vec::new(),
            owners: vec![None; tree.nodes.len()],
            rests: tree.nodes.iter().map(|node| node.rest).collect(),
            size: tree.size,
            rods: Vec::new(),
            main_bones: Vec::new(),
            bending_rods: Vec::new(),
            borders: vec![false; tree.nodes.len()],
        };
        layout.choose_bodies(&tree, &limbs, &overrides);
        layout.bodies.first()?;
        for &bone in &figure.order {
            if let Some(parent) = figure.bones[bone]
                .parent
                .filter(|_| !tree.nodes[bone].member)
            {
                layout.owners[bone] = layout.owners[parent];
            }
        }
        for (bone, parent) in figure.bones.iter().map(|bone| bone.parent).enumerate() {
            if layout.owners[bone] != parent.and_then(|parent| layout.owners[parent]) {
                parent
                    .into_iter()
                    .chain([bone])
                    .for_each(|it| layout.borders[it] = true);
            }
        }
        layout.add_ranges(&tree, &limbs, &overrides, build);
        layout.add_rods(&tree, &limbs, &overrides);
        if !tree.has_vertices && layout.stands {
            layout.keep_above_soles(&tree, build.up);
        }
        layout.weigh(build.mass, &overrides);
        for (bone, point) in layout.rods.iter_mut().flat_map(|(_, rod)| &mut rod.ends) {
            *point = layout.rests[*bone].inverse_transform_point(*point);
        }
        layout
            .rods
            .retain(|(body, _)| layout.bodies[*body].collides);
        layout.rods.sort_by_key(|(body, _)| *body);
        layout.main_bones = layout.find_main_bones();
        layout.bending_rods = layout.find_bending_rods();
        Some(layout)
    }

    /// The bones that are bodies, parents first.
    pub fn simulated_bones(&self) -> impl Iterator<Item = usize> {
        self.bodies.iter().map(|body| body.bone)
    }

    /// The bodies, and the other bones that shape their colliders, except fingers.
    pub fn main_bones(&self) -> impl Iterator<Item = usize> {
        self.main_bones.iter().copied()
    }

    /// Whether the bone's pose is needed to draw the bodies on a skeleton that is its own ghost.
    pub fn is_border(&self, bone: usize) -> bool {
        self.borders.get(bone) == Some(&true)
    }

    fn is_finger(&self, rod: &Rod) -> bool {
        rod.radius <= FINGER * self.size
    }

    fn find_main_bones(&self) -> Vec<usize> {
        let rods = (self.rods.iter()).filter(|(_, rod)| !self.is_finger(rod));
        let ends = rods.flat_map(|(_, rod)| rod.ends.map(|(bone, _)| bone));
        let mut bones: Vec<_> = self.simulated_bones().chain(ends).collect();
        bones.sort_unstable();
        bones.dedup();
        bones
    }

    /// The bones that are no bodies, and that a body hangs on in the skeleton.
    pub fn bones_between(&self, figure: &Figure) -> Vec<usize> {
        let parent = |bone: &usize| figure.bones[*bone].parent;
        let is_no_body = |bone: &usize| self.simulated_bones().all(|body| body != *bone);
        let above = self.simulated_bones().flat_map(|body| {
            let ancestors = std::iter::successors(parent(&body), parent);
            ancestors.take(figure.bones.len()).take_while(is_no_body)
        });
        above.collect()
    }

    /// Of the thickest capsule on the body that carries the bone. Zero if there is none.
    pub fn radius(&self, bone: usize) -> f32 {
        let owner = self.owners.get(bone).copied().flatten();
        let rods = self.rods.iter().filter(|(body, _)| Some(*body) == owner);
        rods.map(|(_, rod)| rod.radius).fold(0.0, f32::max)
    }

    /// Both ends and the radius of each collider, at rest.
    pub fn outline(&self) -> impl Iterator<Item = (Vec3, Vec3, f32)> {
        self.rods.iter().map(|(_, rod)| {
            let [start, end] = rod.ends.map(|(bone, point)| self.rests[bone] * point);
            (start, end, rod.radius)
        })
    }

    /// The range of each joint that has one, at rest: the center, axis, spoke and angles of an arc.
    pub fn range_arcs(&self) -> impl Iterator<Item = (Vec3, Vec3, Vec3, Limit)> {
        self.bodies.iter().skip(1).flat_map(move |body| {
            let rest = self.rests[body.bone];
            let along = rest.rotation * body.center.normalize_or(Vec3::Y);
            let arcs = body.range.into_iter().flat_map(move |it| it.arcs(along));
            arcs.map(move |(axis, spoke, angles)| {
                (rest.translation, axis, spoke * ARC * self.size, angles)
            })
        })
    }

    /// Each body's pose relative to its parent's. That of the first stays as it is.
    pub(super) fn on_parents(&self, poses: &[Pose]) -> impl Iterator<Item = Pose> {
        self.bodies.iter().zip(poses).map(|(body, pose)| {
            (body.parent).map_or(*pose, |parent| normalized(poses[parent].inv_mul(pose)))
        })
    }

    /// The joint's frame on the bone.
    pub(super) fn pivot(&self, body: &Body) -> Quat {
        let range = body.range.filter(|_| body.parent.is_some());
        range.map_or(Quat::IDENTITY, |range| {
            self.rests[body.bone].rotation.inverse() * range.on_bone
        })
    }

    fn bind(&self, body: &Body) -> Option<Quat> {
        let parent = self.rests[self.bodies[body.parent?].bone].rotation;
        Some(parent.inverse() * body.range?.on_parent * self.pivot(body).inverse())
    }

    /// The body, then its parent, and so on.
    pub(super) fn lineage(&self, body: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(body), |&body| self.bodies[body].parent)
    }

    /// The colliders for these poses of all bones.
    pub(super) fn capsules(&self, poses: &[Pose]) -> Vec<Capsule> {
        self.rods.iter().map(|it| self.capsule(it, poses)).collect()
    }

    /// The indices of a body's colliders that are fingers.
    pub(super) fn fingers_of(&self, body: usize) -> impl Iterator<Item = usize> {
        let is_finger = move |(of, rod): &(usize, Rod)| *of == body && self.is_finger(rod);
        (0..self.rods.len()).filter(move |index| is_finger(&self.rods[*index]))
    }

    /// Those that a main bone other than their body moves, each with its index.
    pub(super) fn bending_capsules(
        &self,
        poses: &[Pose],
    ) -> impl Iterator<Item = (usize, Capsule)> {
        let rods = self.bending_rods.iter();
        rods.map(|&index| (index, self.capsule(&self.rods[index], poses)))
    }

    fn find_bending_rods(&self) -> Vec<usize> {
        let bends = |(body, rod): &(usize, Rod)| {
            let is_foreign = |(bone, _): &(usize, Vec3)| *bone != self.bodies[*body].bone;
            !self.is_finger(rod) && rod.ends.iter().any(is_foreign)
        };
        (0..self.rods.len())
            .filter(|index| bends(&self.rods[*index]))
            .collect()
    }

    fn capsule(&self, (body, rod): &(usize, Rod), poses: &[Pose]) -> Capsule {
        let own = self.bodies[*body].bone;
        let place = |(bone, point): (usize, Vec3)| match bone == own {
            true => point,
            false => poses[own].inverse_transform_point(poses[bone] * point),
        };
        Capsule {
            bone: *body,
            start: place(rod.ends[0]),
            end: place(rod.ends[1]),
            radius: rod.radius,
        }
    }

    fn choose_bodies(&mut self, tree: &Tree, limbs: &Limbs, overrides: &[BoneOverride]) {
        // Strength and collision are handed down through bones that are no bodies, too.
        let mut inherited = vec![(1.0, true); tree.nodes.len()];
        for &bone in &tree.order {
            let (node, changes) = (&tree.nodes[bone], &overrides[bone]);
            let (strength, collides) = node.parent.map_or((1.0, true), |parent| inherited[parent]);
            inherited[bone] = (
                changes.strength.unwrap_or(strength),
                changes.collides.unwrap_or(collides),
            );
            let parent = node.parent.and_then(|parent| self.owners[parent]);
            let suits = match parent {
                None => self.bodies.is_empty(),
                Some(_) if !limbs.is_limb[bone] => false,
                Some(parent) => {
                    let span =
                        |other: usize| node.at().distance(tree.nodes[other].at()) / tree.size;
                    limbs
                        .next(tree, bone)
                        .is_none_or(|next| span(next) >= SHORT)
                        || span(self.bodies[parent].bone) >= STIFF_SPAN
                }
            };
            if !changes.simulated.unwrap_or(suits) {
                self.owners[bone] = parent;
                continue;
            }
            let usual_bend = if limbs.ends[bone] > 1 {
                TRUNK_BEND
            } else {
                LIMB_BEND
            };
            self.owners[bone] = Some(self.bodies.len());
            self.bodies.push(Body {
                bone,
                parent: parent.or((!self.bodies.is_empty()).then_some(0)),
                mass: 0.0,
                inertia: 0.0,
                center: Vec3::ZERO,
                strength: inherited[bone].0,
                range: None,
                bind: None,
                is_trunk: limbs.ends[bone] > 1,
                max_bend: changes.max_bend.unwrap_or(usual_bend),
                collides: inherited[bone].1,
            });
        }
    }

    fn add_ranges(
        &mut self,
        tree: &Tree,
        limbs: &Limbs,
        overrides: &[BoneOverride],
        build: &Build,
    ) {
        let is_body = |bone| self.simulated_bones().any(|body| body == bone);
        let human = match build.joint_limits {
            true => human::ranges(tree, limbs, is_body, build.stretch * Vec3::Z),
            false => Vec::new(),
        };
        for body in &mut self.bodies {
            let (changes, rest) = (&overrides[body.bone], self.rests[body.bone].rotation);
            let found = human.iter().find(|(bone, _)| *bone == body.bone);
            let found = found.filter(|_| changes.max_bend.is_none());
            let given = changes.limits().map(|it| Range::about_own_axes(rest, it));
            body.range = given.or(found.map(|(_, range)| range.less_give()));
        }
        for body in 0..self.bodies.len() {
            self.bodies[body].bind = self.bind(&self.bodies[body]);
        }
    }

    fn add_rods(&mut self, tree: &Tree, limbs: &Limbs, overrides: &[BoneOverride]) {
        for &bone in tree.order.iter().filter(|&&bone| limbs.is_limb[bone]) {
            let (Some(body), node) = (self.owners[bone], &tree.nodes[bone]) else {
                continue;
            };
            let next = limbs.next(tree, bone);
            let is_detail =
                |child: &usize| !limbs.is_limb[*child] && tree.nodes[*child].role != Role::Loose;
            let details: Vec<usize> = node.children.iter().copied().filter(is_detail).collect();
            let has_twigs =
                next.is_none() && details.len() <= MOST_TWIGS && node.role != Role::Head;
            let twigs = if has_twigs { &details[..] } else { &[] };
            let end = match (next, twigs.len()) {
                (Some(next), _) => tree.nodes[next].at(),
                (None, 0) => node.tip.1,
                (None, count) => {
                    twigs
                        .iter()
                        .map(|&twig| tree.nodes[twig].at())
                        .sum::<Vec3>()
                        / count as f32
                }
            };

            let mut points = node.vertices.clone();
            for &detail in details.iter().filter(|_| !has_twigs) {
                points.extend(
                    tree.branch(detail)
                        .iter()
                        .flat_map(|&bone| &tree.nodes[bone].vertices),
                );
            }
            let mut rods = capsule_fit::fit(tree, bone, &points, end);
            if rods.is_empty() {
                rods.push(capsule_fit::guess(
                    tree,
                    bone,
                    end,
                    limbs.ends[bone] > 1,
                    next.is_none(),
                ));
            }
            if let Some(radius) = overrides[bone].radius {
                rods.iter_mut().for_each(|rod| rod.radius = radius);
            }
            rods.extend(twigs.iter().flat_map(|&twig| capsule_fit::twig(tree, twig)));
            self.rods.extend(rods.into_iter().map(|rod| (body, rod)));
        }
    }

    /// A figure with legs stands on its lowest joints, so guessed capsules must not reach below them.
    fn keep_above_soles(&mut self, tree: &Tree, up: Vec3) {
        let heights = tree.order.iter().map(|&bone| tree.nodes[bone].at().dot(up));
        let soles = heights.fold(f32::MAX, f32::min);
        for (_, rod) in &mut self.rods {
            for (_, point) in &mut rod.ends {
                *point += up * (soles + rod.radius - point.dot(up)).max(0.0);
            }
        }
    }

    fn weigh(&mut self, mass: f32, overrides: &[BoneOverride]) {
        let whole: f32 = self.rods.iter().map(|(_, rod)| rod.volume()).sum();
        for (index, body) in self.bodies.iter_mut().enumerate() {
            let rods = || {
                self.rods
                    .iter()
                    .filter(|(of, _)| *of == index)
                    .map(|(_, rod)| rod)
            };
            let volume: f32 = rods().map(Rod::volume).sum();
            let center = rods()
                .map(|rod| rod.center() * (rod.volume() / volume))
                .sum::<Vec3>();
            let spread = |rod: &Rod| {
                rod.center().distance_squared(center)
                    + rod.length().powi(2) / 12.0
                    + rod.radius.powi(2) / 2.0
            };
            body.center = self.rests[body.bone].inverse_transform_point(center);
            body.mass = (volume / whole).max(LEAST_MASS);
            body.inertia = rods().map(|rod| spread(rod) * rod.volume() / volume).sum();
        }
        let shares: f32 = self.bodies.iter().map(|body| body.mass).sum();
        for body in &mut self.bodies {
            let mass = overrides[body.bone]
                .mass
                .unwrap_or(mass * body.mass / shares);
            body.mass = mass.clamp(1e-3, 1e4);
            body.inertia *= body.mass;
        }
    }
}
