//! Finds the bones that make up the figure itself, and joins them into one tree.
//!
//! A skeleton's own hierarchy is not enough: it holds controls, and can be flat or split.

use glam::{Affine3A, Mat3, Vec3};
use tangible_hand::Pose;

use super::figure::{BoneOverride, Figure, rigid};
use super::names::{Role, role};

/// One for each bone of the skeleton. Lengths are in meters, in the skeleton's axes.
#[derive(Clone, Debug)]
pub(super) struct Node {
    pub rest: Pose,
    pub role: Role,
    /// With that of its helpers.
    pub vertices: Vec<Vec3>,
    /// Whether it is in the tree.
    pub member: bool,
    pub parent: Option<usize>,
    pub children: Vec<usize>,
    /// The furthest point of it and of all beyond it, and the bone that carries that point.
    pub tip: (usize, Vec3),
}

impl Node {
    pub fn at(&self) -> Vec3 {
        self.rest.translation
    }

    pub fn reach(&self) -> f32 {
        self.tip.1.distance(self.at())
    }
}

pub(super) struct Tree {
    pub nodes: Vec<Node>,
    /// The members, parents first.
    pub order: Vec<usize>,
    /// The longest side of the box around the figure.
    pub size: f32,
    pub has_vertices: bool,
}

impl Tree {
    /// None if the figure has no size.
    pub fn new(figure: &Figure, stretch: Mat3, overrides: &[BoneOverride]) -> Option<Self> {
        let mut tree = Self::place(figure, stretch);
        tree.merge_helpers(figure, overrides);
        tree.choose_members(figure, overrides);
        let members = || tree.nodes.iter().filter(|node| node.member);
        let points = || members().flat_map(|node| node.vertices.iter().copied().chain([node.at()]));
        tree.size = (points().reduce(Vec3::max)? - points().reduce(Vec3::min)?).max_element();
        if !(1e-3..1e4).contains(&tree.size) {
            return None;
        }
        tree.connect(figure);
        tree.find_tips();
        Some(tree)
    }

    fn place(figure: &Figure, stretch: Mat3) -> Self {
        let nodes = figure.bones.iter().enumerate().map(|(index, bone)| {
            let transform = Affine3A::from_mat3(stretch) * bone.rest;
            let rest = rigid(&transform);
            let vertices = bone.vertices.iter().filter(|_| rest.is_some());
            let parent_name = bone.parent.map(|parent| &*figure.bones[parent].name);
            Node {
                rest: rest.unwrap_or(Pose::IDENTITY),
                role: role(&bone.name, parent_name),
                vertices: vertices.map(|at| transform.transform_point3(*at)).collect(),
                member: rest.is_some(),
                parent: None,
                children: Vec::new(),
                tip: (index, Vec3::ZERO),
            }
        });
        let nodes: Vec<Node> = nodes.collect();
        Self {
            has_vertices: nodes.iter().any(|node| !node.vertices.is_empty()),
            nodes,
            order: Vec::new(),
            size: 0.0,
        }
    }

    fn merge_helpers(&mut self, figure: &Figure, overrides: &[BoneOverride]) {
        let mut children = vec![Vec::new(); figure.bones.len()];
        for (index, bone) in figure.bones.iter().enumerate() {
            if let Some(parent) = bone.parent {
                children[parent].push(index);
            }
        }
        for &index in figure.order.iter().rev() {
            let Some(parent) = figure.bones[index].parent else {
                continue;
            };
            // A leaf that lies along its parent spreads a twist, whatever it is called.
            let offset = |bone: usize| self.nodes[bone].at() - self.nodes[parent].at();
            let lies_along = |&limb: &usize| {
                let (limb, leaf) = (offset(limb), offset(index));
                let share = leaf.dot(limb) / limb.length_squared();
                (0.05..0.9).contains(&share) && leaf.distance(limb * share) < 0.03 * limb.length()
            };
            let above = figure.bones[parent].parent;
            let in_limb = above.is_some() && children[parent].len() <= 4;
            let twists =
                in_limb && children[index].is_empty() && children[parent].iter().any(lies_along);
            let helps = twists || matches!(self.nodes[index].role, Role::Helper | Role::End);
            // In a flat rig the parent is a control, and no part of the figure.
            let has_host = !matches!(self.nodes[parent].role, Role::Root | Role::Control);
            if helps && has_host && overrides[index].simulated != Some(true) {
                let vertices = std::mem::take(&mut self.nodes[index].vertices);
                self.nodes[parent].vertices.extend(vertices);
                self.nodes[index].member &= self.nodes[index].role == Role::End;
            }
        }
    }

    fn choose_members(&mut self, figure: &Figure, overrides: &[BoneOverride]) {
        let bones = &figure.bones;
        let children =
            |of: usize| (0..bones.len()).filter(move |&bone| bones[bone].parent == Some(of));
        let deforms = |name: &str| name.starts_with("DEF-");
        let marks_deformers = figure.names().any(deforms);
        let is_flat = 2 * bones.iter().filter(|bone| bone.parent.is_none()).count() > bones.len();
        for (index, node) in self.nodes.iter_mut().enumerate() {
            let is_top = bones[index].parent.is_none();
            // Such as a marker to look at, or a bone on the floor that carries the hips.
            let stands_apart = || match children(index).collect::<Vec<_>>()[..] {
                [] => !is_flat,
                [hips] => children(hips).count() == 3 && node.at().length() < 1e-4,
                _ => false,
            };
            let belongs = match node.role {
                _ if self.has_vertices => !node.vertices.is_empty(),
                _ if marks_deformers => deforms(&bones[index].name),
                Role::Control | Role::Loose => false,
                Role::Root => bones.len() <= 6,
                _ => !(is_top && stands_apart()),
            };
            node.member &= belongs || overrides[index].simulated == Some(true);
        }
    }

    fn connect(&mut self, figure: &Figure) {
        let mut orphans = Vec::new();
        for &index in &figure.order {
            let parent = |&bone: &usize| figure.bones[bone].parent;
            let ancestors = std::iter::successors(parent(&index), parent);
            let found = ancestors
                .take(self.nodes.len())
                .find(|&bone| self.nodes[bone].member);
            match found {
                _ if !self.nodes[index].member => {}
                Some(parent) => self.adopt(parent, index),
                None => orphans.push(index),
            }
        }
        let members = || self.nodes.iter().filter(|node| node.member).map(Node::at);
        let middle = members()
            .reduce(Vec3::min)
            .zip(members().reduce(Vec3::max))
            .map_or(Vec3::ZERO, |(low, high)| low.midpoint(high));
        let mut next = least(orphans.iter().copied(), |bone| {
            self.nodes[bone].at().distance(middle)
        });
        // Prim's algorithm: the orphan that is nearest to the tree joins it next.
        let mut offers = vec![(f32::MAX, 0); self.nodes.len()];
        while let Some(joined) = next {
            orphans.retain(|orphan| *orphan != joined);
            let first_new = self.order.len();
            self.order.extend(self.branch(joined));
            for &orphan in &orphans {
                for &host in &self.order[first_new..] {
                    let gap = self.gap(host, orphan, middle.x);
                    if gap < offers[orphan].0 {
                        offers[orphan] = (gap, host);
                    }
                }
            }
            next = least(orphans.iter().copied(), |orphan| offers[orphan].0);
            if let Some(orphan) = next {
                self.adopt(offers[orphan].1, orphan);
            }
        }
    }

    fn adopt(&mut self, parent: usize, child: usize) {
        self.nodes[child].parent = Some(parent);
        self.nodes[parent].children.push(child);
    }

    /// How badly `host` suits as the parent of `orphan`.
    fn gap(&self, host: usize, orphan: usize, middle_x: f32) -> f32 {
        let (host, at) = (&self.nodes[host], self.nodes[orphan].at());
        let way = at - host.at();
        // Bones mostly point along +Y, at their children.
        let aside = 1.0 - way.normalize_or_zero().dot(host.rest.rotation * Vec3::Y);
        let to_mesh = host
            .vertices
            .iter()
            .map(|point| point.distance(at))
            .reduce(f32::min);
        let gap = to_mesh.map_or(way.length() * (1.0 + aside), |gap| {
            gap + 0.05 * way.length()
        });
        let crosses = (at.x - middle_x) * (host.at().x - middle_x) < -(0.02 * self.size).powi(2);
        if crosses { gap + self.size } else { gap }
    }

    /// The bone and all beyond it, parents first.
    pub fn branch(&self, bone: usize) -> Vec<usize> {
        let mut branch = vec![bone];
        let mut next = 0;
        while let Some(&bone) = branch.get(next) {
            branch.extend(&self.nodes[bone].children);
            next += 1;
        }
        branch
    }

    fn find_tips(&mut self) {
        for &index in self.order.iter().rev() {
            let node = &self.nodes[index];
            let own = node.vertices.iter().copied().chain([self.leaf_end(node)]);
            let beyond = node.children.iter().map(|&child| self.nodes[child].tip);
            let tips = own.map(|point| (index, point)).chain(beyond);
            if let Some(tip) = least(tips, |(_, point)| -point.distance(node.at())) {
                self.nodes[index].tip = tip;
            }
        }
    }

    /// Without a mesh nothing says where a leaf ends, so it goes on as its parent came.
    fn leaf_end(&self, node: &Node) -> Vec3 {
        let is_open = !self.has_vertices && node.children.is_empty() && node.role != Role::End;
        let Some(parent) = node.parent.filter(|_| is_open) else {
            return node.at();
        };
        let way = node.at() - self.nodes[parent].at();
        node.at()
            + match node.role {
                Role::Head => way.normalize_or_zero() * 0.12 * self.size,
                _ => way * 0.6,
            }
    }
}

pub(super) fn least<T: Copy>(items: impl Iterator<Item = T>, cost: impl Fn(T) -> f32) -> Option<T> {
    items.min_by(|a, b| cost(*a).total_cmp(&cost(*b)))
}
