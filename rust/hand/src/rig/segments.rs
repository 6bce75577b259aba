//! Tells a hand of rigid parts, as a robot has, from one with skin across its joints.
//!
//! Weights do not tell: a low-poly glove may have one bone to a vertex, and a mannequin blended ones.

use std::collections::HashMap;

use glam::Vec3;

use super::{Rig, finger_bones};
use crate::Finger;

/// A triangle's corner: the bone that has most of its weight, and its position.
pub type Corner = (usize, Vec3);

/// The connected pieces of a mesh, as a union-find forest.
#[derive(Default)]
struct Shells {
    /// Vertices are split at seams, and so are known by their bone and position.
    vertices: HashMap<(usize, [u32; 3]), usize>,
    parents: Vec<usize>,
}

impl Shells {
    fn root(&mut self, mut vertex: usize) -> usize {
        while self.parents[vertex] != vertex {
            self.parents[vertex] = self.parents[self.parents[vertex]];
            vertex = self.parents[vertex];
        }
        vertex
    }

    fn add(&mut self, triangle: [Corner; 3]) {
        let [first, rest @ ..] = triangle.map(|(bone, at)| {
            let key = (bone, at.to_array().map(f32::to_bits));
            *self.vertices.entry(key).or_insert_with(|| {
                self.parents.push(self.parents.len());
                self.parents.len() - 1
            })
        });
        for vertex in rest {
            let root = self.root(vertex);
            self.parents[root] = self.root(first);
        }
    }

    fn on(&mut self, bone: usize) -> Vec<usize> {
        let own = self.vertices.iter().filter(|((of, _), _)| *of == bone);
        let own: Vec<usize> = own.map(|(_, vertex)| *vertex).collect();
        let mut roots: Vec<usize> = own.into_iter().map(|vertex| self.root(vertex)).collect();
        roots.sort_unstable();
        roots.dedup();
        roots
    }
}

impl Rig {
    /// The bones that turn a part of a finger.
    pub fn finger_parts(&self) -> impl Iterator<Item = usize> {
        let parts = Finger::ALL.map(|finger| finger_bones(&self.bones, finger));
        parts.into_iter().flatten().map(|(_, bone)| bone)
    }

    /// Whether most fingers are made of parts: no one piece of the mesh runs from the first bone of
    /// the finger to its last. None if the mesh has no fingers.
    pub fn is_in_parts(&self, triangles: impl Iterator<Item = [Corner; 3]>) -> Option<bool> {
        let (parts, mut shells): (Vec<_>, _) = (self.finger_parts().collect(), Shells::default());
        let on_fingers = triangles.filter(|it| it.iter().any(|(bone, _)| parts.contains(bone)));
        on_fingers.for_each(|triangle| shells.add(triangle));
        let verdicts = Finger::ALL.into_iter().filter_map(|finger| {
            let bones =
                finger_bones(&self.bones, finger).filter(|(joint, _)| *joint >= finger.knuckle());
            let mut pieces = bones
                .map(|(_, bone)| shells.on(bone))
                .filter(|it| !it.is_empty());
            let (first, last) = (pieces.next()?, pieces.last()?);
            Some(first.iter().all(|piece| !last.contains(piece)))
        });
        let verdicts: Vec<bool> = verdicts.collect();
        let in_parts = verdicts.iter().filter(|it| **it).count();
        (!verdicts.is_empty()).then_some(2 * in_parts > verdicts.len())
    }

    /// Says that the fingers are made of parts. Those are then stretched from joint to joint, and stay
    /// on the model's own knuckles.
    pub fn set_segmented(&mut self, is_segmented: bool) {
        self.is_segmented = is_segmented;
    }
}
