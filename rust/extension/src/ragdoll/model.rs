//! Reads a skeleton and its meshes, and notices when a ragdoll must be fitted to them again.

use std::rc::Rc;

use glam::Vec3;
use godot::classes::{BoneAttachment3D, MeshInstance3D, Skeleton3D};
use godot::prelude::*;
use tangible_solver::{Build, Figure, FigureBone, Layout};

use super::{GhostRagdoll, overrides};
use crate::convert::{self, ToEngine, ToGlam};
use crate::skin;

/// A smaller change of the skeleton's scale, as a share of it, is not worth a new fit.
const RESCALE: f32 = 0.01;
const CHECKED_RESTS: usize = 16;

pub struct Model {
    pub figure: Rc<Figure>,
    /// What is wrong with the overrides, as of the last fit.
    pub faults: Vec<String>,
    identity: Identity,
    rests: Vec<Transform3D>,
    next_to_check: usize,
    fitted: Option<Fit>,
}

struct Fit {
    /// The node's own, which a script can change in place.
    overrides: VarDictionary,
    hash: u32,
    build: Build,
    layout: Option<Rc<Layout>>,
}

/// The skeleton, its version and its number of children, among which its meshes usually are.
type Identity = (InstanceId, u64, i32);

fn identity(skeleton: &Gd<Skeleton3D>) -> Identity {
    (
        skeleton.instance_id(),
        skeleton.get_version(),
        skeleton.get_child_count(),
    )
}

impl Model {
    pub fn new(skeleton: &Gd<Skeleton3D>) -> Self {
        let bones = (0..)
            .zip(read_vertices(skeleton))
            .map(|(bone, vertices)| FigureBone {
                name: skeleton.get_bone_name(bone).to_string(),
                parent: usize::try_from(skeleton.get_bone_parent(bone)).ok(),
                rest: skeleton.get_bone_global_rest(bone).glam(),
                vertices,
            });
        Self {
            figure: Rc::new(Figure::new(bones.collect())),
            faults: Vec::new(),
            identity: identity(skeleton),
            rests: (0..skeleton.get_bone_count())
                .map(|bone| skeleton.get_bone_rest(bone))
                .collect(),
            next_to_check: 0,
            fitted: None,
        }
    }

    pub fn is_current(&mut self, skeleton: &Gd<Skeleton3D>) -> bool {
        // A new rest does not change the version. Checking a few bones each time finds it soon enough.
        let mut checked = (0..CHECKED_RESTS).map(|_| {
            self.next_to_check = (self.next_to_check + 1) % self.rests.len().max(1);
            self.rests.get(self.next_to_check).is_none_or(|known| {
                let rest = skeleton.get_bone_rest(self.next_to_check as i32);
                rest == *known || !rest.is_finite() && !known.is_finite()
            })
        });
        self.identity == identity(skeleton) && checked.all(|is_same| is_same)
    }

    /// Whether `layout` has its bones and the overrides. Other changes can wait a moment.
    pub fn is_intact(&self, skeleton: &Skeleton3D, layout: &Rc<Layout>) -> bool {
        let has_stayed = |fit: &Fit| {
            fit.layout.as_ref().is_some_and(|it| Rc::ptr_eq(it, layout))
                && fit.overrides.hash_u32() == fit.hash
        };
        skeleton.get_version() == self.identity.1 && self.fitted.as_ref().is_some_and(has_stayed)
    }

    /// The same `Rc` for as long as nothing changes. None if no body can be made.
    pub fn fit(&mut self, skeleton: &Gd<Skeleton3D>, node: &GhostRagdoll) -> Option<Rc<Layout>> {
        let (mass, joint_limits, overrides) = (node.mass, node.joint_limits, &node.bone_overrides);
        let (pose, stretch) = convert::pose_and_stretch(skin::world_transform(skeleton).godot())?;
        let hash = overrides.hash_u32();
        let tolerance = RESCALE * stretch.y_axis.length();
        self.fitted.take_if(|fit| {
            fit.hash != hash
                || (fit.build.mass, fit.build.joint_limits) != (mass, joint_limits)
                || !fit.build.stretch.abs_diff_eq(stretch, tolerance)
        });
        let fit = self.fitted.get_or_insert_with(|| {
            let (overrides, faults) = overrides::parse(overrides, &self.figure);
            self.faults = faults;
            let up = pose.rotation.inverse() * Vec3::Y;
            let build = Build {
                stretch,
                up,
                mass,
                joint_limits,
                overrides,
            };
            Fit {
                overrides: VarDictionary::new(),
                hash,
                layout: Layout::new(&self.figure, &build).map(Rc::new),
                build,
            }
        });
        fit.overrides.clone_from(overrides);
        fit.layout.clone()
    }
}

/// For each bone, the vertices that it carries, in its own space.
fn read_vertices(skeleton: &Gd<Skeleton3D>) -> Vec<Vec<Vec3>> {
    let mut vertices = vec![Vec::new(); skeleton.get_bone_count() as usize];
    for mesh in skin::skinned_meshes(skeleton) {
        skin::collect_vertices(&mesh, skeleton, &mut vertices);
    }
    if vertices.iter().any(|points| !points.is_empty()) {
        return vertices;
    }
    for child in skeleton.get_children().iter_shared() {
        if let Ok(attachment) = child.try_cast::<BoneAttachment3D>()
            && let Some(points) = vertices.get_mut(attachment.get_bone_idx() as usize)
        {
            collect_attached(&attachment.upcast(), Transform3D::IDENTITY, points);
        }
    }
    // A mannequin has parts on most of its bones. A few are props, and say nothing of the figure.
    if 2 * vertices.iter().filter(|points| !points.is_empty()).count() <= vertices.len() {
        vertices.iter_mut().for_each(Vec::clear);
    }
    vertices
}

fn collect_attached(node: &Gd<Node3D>, to_bone: Transform3D, points: &mut Vec<Vec3>) {
    let instance = node.clone().try_cast::<MeshInstance3D>().ok();
    if let Some(mesh) = instance.and_then(|instance| instance.get_mesh()) {
        let faces = mesh.get_faces();
        points.extend(
            faces
                .as_slice()
                .iter()
                .map(|vertex| (to_bone * *vertex).glam()),
        );
    }
    for child in node.get_children().iter_shared() {
        if let Ok(child) = child.try_cast::<Node3D>() {
            collect_attached(&child, to_bone * child.get_transform(), points);
        }
    }
}
