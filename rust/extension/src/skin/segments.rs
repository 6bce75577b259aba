//! Reads a model's meshes, to learn whether its fingers are made of rigid parts.

use godot::classes::mesh::ArrayType;
use godot::classes::{BoneAttachment3D, MeshInstance3D, Skeleton3D};
use godot::obj::IndexEnum;
use godot::prelude::*;
use tangible_hand::rig::{Corner, Rig};

use super::fingertips::{bound_bones, skinned_meshes};
use crate::convert::ToGlam;

pub fn is_segmented(rig: &Rig, skeleton: &Gd<Skeleton3D>) -> bool {
    let meshes = skinned_meshes(skeleton);
    let triangles = meshes.iter().filter_map(|it| triangles(it, skeleton));
    rig.is_in_parts(triangles.flatten()).unwrap_or_else(|| {
        let parts: Vec<usize> = rig.finger_parts().collect();
        let children = skeleton.get_children();
        let attachments = children
            .iter_shared()
            .filter_map(|it| it.try_cast::<BoneAttachment3D>().ok());
        // One or two are a ring, or a probe on a fingertip.
        let attached = attachments.filter(|it| parts.contains(&(it.get_bone_idx() as usize)));
        2 * attached.count() > parts.len()
    })
}

fn triangles(instance: &Gd<MeshInstance3D>, skeleton: &Gd<Skeleton3D>) -> Option<Vec<[Corner; 3]>> {
    let (binds, mesh) = (bound_bones(instance, skeleton)?, instance.get_mesh()?);
    let mut triangles = Vec::new();
    for surface in 0..mesh.get_surface_count() {
        let arrays = mesh.surface_get_arrays(surface);
        let array = |slot: ArrayType| arrays.get(slot.to_index()).unwrap_or_default();
        let positions: PackedVector3Array = array(ArrayType::VERTEX).try_to().unwrap_or_default();
        let bones: PackedInt32Array = array(ArrayType::BONES).try_to().unwrap_or_default();
        let weights: PackedFloat32Array = array(ArrayType::WEIGHTS).try_to().unwrap_or_default();
        let indices: PackedInt32Array = array(ArrayType::INDEX).try_to().unwrap_or_default();

        let per_vertex = (bones.len() / positions.len().max(1)).max(1);
        let influences =
            (bones.as_slice().chunks(per_vertex)).zip(weights.as_slice().chunks(per_vertex));
        let corners = positions
            .as_slice()
            .iter()
            .zip(influences)
            .map(|(at, (bones, weights))| {
                let (bind, _) = bones
                    .iter()
                    .zip(weights)
                    .max_by(|a, b| a.1.total_cmp(b.1))?;
                Some((binds.get(*bind as usize)?.0, at.glam()))
            });
        let corners: Vec<Option<Corner>> = corners.collect();
        let order: Vec<usize> = match indices.is_empty() {
            true => (0..corners.len()).collect(),
            false => indices.as_slice().iter().map(|it| *it as usize).collect(),
        };
        let corner = |index: usize| *corners.get(index)?;
        let faces = order.chunks_exact(3);
        triangles
            .extend(faces.filter_map(|it| Some([corner(it[0])?, corner(it[1])?, corner(it[2])?])));
    }
    Some(triangles)
}
