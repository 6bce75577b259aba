//! Fits capsules to a bone's part of the mesh, or guesses them where there is no mesh.

use std::f32::consts::PI;

use glam::{Mat3, Quat, Vec3};

use super::names::Role;
use super::tree::{Tree, least};

/// This share of the points may lie beyond each face of a box, as buckles and spikes do.
const OUTLIERS: f32 = 0.02;
/// A part that is this much wider than thick gets capsules side by side.
const FLAT: f32 = 1.35;

/// A capsule at rest. Each end moves with a bone of the skeleton.
#[derive(Clone, Copy, Debug)]
pub(super) struct Rod {
    pub ends: [(usize, Vec3); 2],
    pub radius: f32,
}

impl Rod {
    pub fn length(&self) -> f32 {
        self.ends[0].1.distance(self.ends[1].1)
    }

    pub fn center(&self) -> Vec3 {
        self.ends[0].1.midpoint(self.ends[1].1)
    }

    pub fn volume(&self) -> f32 {
        PI * self.radius.powi(2) * (self.length() + 4.0 / 3.0 * self.radius)
    }
}

/// One to three capsules that fill the smallest box around `points`. They stay inside it, so that
/// a foot which stands on the floor in the animation is not pushed up.
pub(super) fn fit(tree: &Tree, bone: usize, points: &[Vec3], towards: Vec3) -> Vec<Rod> {
    let node = &tree.nodes[bone];
    let along = (towards - node.at()).normalize_or(Vec3::Y);
    let aimed = Quat::from_rotation_arc(Vec3::Y, along);
    let rolled = (0..6).map(|step| aimed * Quat::from_rotation_y(step as f32 * PI / 12.0));
    let boxes = [Quat::IDENTITY, node.rest.rotation]
        .into_iter()
        .chain(rolled);
    let boxes: Vec<_> = boxes.filter_map(|turn| bounds(points, turn)).collect();
    let thinnest = 0.004 * tree.size;
    let volume = |(_, sides): (Vec3, [Vec3; 3])| {
        sides
            .map(|side| side.length().max(thinnest))
            .iter()
            .product()
    };
    let Some((center, mut sides)) = least(boxes.into_iter(), volume) else {
        return Vec::new();
    };
    sides.sort_by(|a, b| b.length().total_cmp(&a.length()));
    let [long, wide, thick] = sides.map(|side| side.length().max(thinnest));
    let (radius, lanes): (f32, &[f32]) = match wide / thick {
        ..FLAT => (thick.midpoint(wide), &[0.0]),
        ..2.2 => (thick, &[-1.0, 1.0]),
        _ => (thick.max(wide / 3.5), &[-1.0, 0.0, 1.0]),
    };
    let half = sides[0].normalize_or_zero() * (long - radius);
    let across = sides[1].normalize_or_zero() * (wide - radius);
    let rod = |lane: &f32| Rod {
        ends: [-half, half].map(|end| (bone, center + across * *lane + end)),
        radius,
    };
    lanes.iter().map(rod).collect()
}

/// The center and the three half sides.
fn bounds(points: &[Vec3], turn: Quat) -> Option<(Vec3, [Vec3; 3])> {
    let axes = Mat3::from_quat(turn);
    let skipped = (points.len() as f32 * OUTLIERS) as usize;
    let last = points.len().checked_sub(1 + skipped)?;
    let mut center = Vec3::ZERO;
    let sides = [0, 1, 2].map(|axis| {
        let axis = axes.col(axis);
        let mut spread: Vec<f32> = points.iter().map(|point| point.dot(axis)).collect();
        let [low, high] =
            [skipped, last].map(|n| *spread.select_nth_unstable_by(n, f32::total_cmp).1);
        center += axis * low.midpoint(high);
        axis * (high - low) / 2.0
    });
    Some((center, sides))
}

/// A capsule for each bone of a finger or a toe.
pub(super) fn twig(tree: &Tree, bone: usize) -> Vec<Rod> {
    let node = &tree.nodes[bone];
    let (last, tip) = node.tip;
    let fitted = fit(tree, last, &tree.nodes[last].vertices, tip);
    let radius = fitted.first().map_or(0.005 * tree.size, |rod| rod.radius);
    // The furthest vertex is a corner of the surface, so aim through its middle.
    let middle = match fitted.len() {
        0 => tip,
        count => fitted.iter().map(Rod::center).sum::<Vec3>() / count as f32,
    };
    let Some(way) = (middle - node.at()).try_normalize() else {
        return Vec::new();
    };
    let end = node.at() + way * ((tip - node.at()).dot(way) - radius);
    let lineage = std::iter::successors(Some(last), |&bone| tree.nodes[bone].parent);
    let between = lineage.take_while(|&joint| joint != bone);
    let mut joints = vec![(last, end)];
    // An end marker is no joint.
    joints.extend(
        between
            .map(|joint| (joint, tree.nodes[joint].at()))
            .filter(|(_, at)| (end - *at).dot(way) > 0.0),
    );
    joints.push((bone, node.at() + way * radius));
    let rod = |pair: &[(usize, Vec3)]| Rod {
        ends: [pair[0], pair[1]],
        radius,
    };
    joints.windows(2).map(rod).collect()
}

/// A capsule of human proportions from the bone to `end`.
pub(super) fn guess(tree: &Tree, bone: usize, end: Vec3, is_trunk: bool, is_last: bool) -> Rod {
    let node = &tree.nodes[bone];
    let length = node.at().distance(end);
    let radius = match node.role {
        Role::Head => 0.05 * tree.size,
        _ if is_trunk => 0.06 * tree.size,
        _ => (0.15 * length).clamp(0.018 * tree.size, 0.04 * tree.size),
    };
    let inset = (end - node.at()).normalize_or_zero() * radius.min(length / 2.0);
    let start = if node.role == Role::Head {
        node.at() + inset
    } else {
        node.at()
    };
    Rod {
        ends: [
            (bone, start),
            (bone, if is_last { end - inset } else { end }),
        ],
        radius,
    }
}
