//! Tells the trunk and the limbs from details such as fingers.

use glam::Vec3;

use super::figure::BoneOverride;
use super::names::Role;
use super::tree::{Tree, least};

/// Shares of the figure's size. A branch that reaches less far is a detail, and has no body.
const LIMB: f32 = 0.07;
/// Fingers are limbs only on a figure that is little more than a hand.
const DIGIT_LIMB: f32 = 0.25;

pub(super) struct Limbs {
    pub is_limb: Vec<bool>,
    /// How many limbs end at or beyond each bone.
    pub ends: Vec<usize>,
}

impl Limbs {
    pub fn find(tree: &Tree, overrides: &[BoneOverride]) -> Self {
        let mut is_limb = vec![false; tree.nodes.len()];
        let reach = |bone: usize| tree.nodes[bone].reach() / tree.size;
        for &bone in &tree.order {
            let node = &tree.nodes[bone];
            let Some(parent) = node.parent else {
                is_limb[bone] = true;
                continue;
            };
            let siblings = &tree.nodes[parent].children;
            let in_a_fan =
                siblings.len() >= 4 && siblings.iter().all(|&bone| reach(bone) < 2.0 * LIMB);
            is_limb[bone] = is_limb[parent]
                && match node.role {
                    Role::Loose => false,
                    Role::Head | Role::Extremity => true,
                    Role::Digit | Role::Helper => reach(bone) >= DIGIT_LIMB,
                    _ => reach(bone) >= LIMB && !in_a_fan,
                };
        }
        let mut ends = vec![0; tree.nodes.len()];
        for &bone in tree.order.iter().rev() {
            let beyond: usize = tree.nodes[bone]
                .children
                .iter()
                .map(|&child| ends[child])
                .sum();
            is_limb[bone] |= beyond > 0 || overrides[bone].simulated == Some(true);
            ends[bone] = beyond.max(is_limb[bone].into());
        }
        Self { is_limb, ends }
    }

    /// The child that continues the bone: that with the most limbs, or else the straightest.
    pub fn next(&self, tree: &Tree, bone: usize) -> Option<usize> {
        let node = &tree.nodes[bone];
        let came = node
            .parent
            .map_or(Vec3::ZERO, |parent| node.at() - tree.nodes[parent].at());
        let limbs = node
            .children
            .iter()
            .copied()
            .filter(|&child| self.is_limb[child]);
        least(limbs, |child| {
            let way = (tree.nodes[child].tip.1 - node.at()).normalize_or_zero();
            -(self.ends[child] as f32) - 0.4 * way.dot(came.normalize_or_zero())
        })
    }
}
