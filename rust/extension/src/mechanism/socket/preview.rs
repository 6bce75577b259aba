//! Shows a held body's outline in the socket that would take it.

use godot::classes::geometry_instance_3d::ShadowCastingSetting;
use godot::classes::node::InternalMode;
use godot::classes::{CsgShape3D, Mesh, MeshInstance3D, Shader, ShaderMaterial};
use godot::prelude::*;

use super::state::Preview;
use crate::convert::ToEngine;
use crate::mechanism::mount::pose_of;
use crate::mechanism::state::with;
use crate::tree::is_in_tree;

/// It can run user code.
pub fn update() {
    let (stale, missing): (Vec<_>, Vec<_>) = with(|all| {
        let sockets = &mut all.sockets;
        let wanted = sockets.hovering.iter().filter_map(|id| {
            let socket = sockets.all.get(id).filter(|it| it.settings.show_preview)?;
            Some((*id, socket.hovered?))
        });
        let mut wanted: Vec<_> = wanted.collect();
        let stale = (sockets.previews).extract_if(.., |it| !wanted.contains(&(it.socket, it.body)));
        let stale = stale.collect();
        wanted.retain(|pair| {
            sockets
                .previews
                .iter()
                .all(|it| (it.socket, it.body) != *pair)
        });
        (stale, wanted)
    });
    for Preview { mut node, .. } in stale {
        if node.is_instance_valid() {
            node.queue_free();
            node.hide();
        }
    }
    for (socket, body) in missing {
        if let Some(node) = add(socket, body) {
            with(|all| all.sockets.previews.push(Preview { socket, body, node }));
        }
    }
}

fn add(socket: InstanceId, body: InstanceId) -> Option<Gd<Node3D>> {
    let node = |id| {
        Gd::<Node3D>::try_from_instance_id(id)
            .ok()
            .filter(is_in_tree)
    };
    let (mut socket, body) = (node(socket)?, node(body)?);
    let to_seat = (pose_of(&socket)? * pose_of(&body)?.inverse()).godot();
    let to_socket = socket.get_global_transform().affine_inverse() * to_seat;
    let material = material();
    let mut preview = Node3D::new_alloc();
    let mut open = vec![body];
    while let Some(part) = open.pop() {
        let children = part.get_children();
        let children = children
            .iter_shared()
            .filter_map(|it| it.try_cast::<Node3D>().ok());
        open.extend(children.filter(|child| child.is_visible() && !child.is_set_as_top_level()));
        if let Some(mesh) = mesh_of(&part) {
            let mut copy = MeshInstance3D::new_alloc();
            copy.set_mesh(&mesh);
            copy.set_material_override(&material);
            copy.set_cast_shadows_setting(ShadowCastingSetting::OFF);
            copy.set_transform(to_socket * part.get_global_transform());
            preview.add_child(&copy);
        }
    }
    socket
        .add_child_ex(&preview)
        .internal(InternalMode::BACK)
        .done();
    Some(preview)
}

fn mesh_of(node: &Gd<Node3D>) -> Option<Gd<Mesh>> {
    match node.clone().try_cast::<MeshInstance3D>() {
        Ok(instance) => instance.get_mesh(),
        Err(node) => node
            .try_cast::<CsgShape3D>()
            .ok()?
            .get_meshes()
            .get(1)?
            .try_to()
            .ok(),
    }
}

/// It is made once, since a shader is compiled when it is first drawn.
fn material() -> Gd<ShaderMaterial> {
    let create = || {
        let mut shader = Shader::new_gd();
        shader.set_code(include_str!("preview.gdshader"));
        let mut material = ShaderMaterial::new_gd();
        material.set_shader(&shader);
        material
    };
    with(|all| all.sockets.material.get_or_insert_with(create).clone())
}
