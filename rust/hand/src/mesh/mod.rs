//! The built-in hand mesh, generated from the average hand.
//!
//! A coarse cage of quads gives the surface its edge loops and keeps the fingers apart. It is
//! subdivided twice and shrunk onto a distance field, which gives it its shape.

mod cage;
mod distance_field;
mod skinning;

use std::sync::LazyLock;

use glam::{Quat, Vec2, Vec3};

pub use skinning::{BONE_COUNT, INFLUENCES, bone_name, bone_poses};

use crate::anatomy::open_hand;
use crate::rig::frames;
use crate::{Finger, HandPose, Joint, Pose, Side};

/// A closed surface around [`bind_pose`], skinned to the bones of [`bone_poses`].
#[derive(Clone, Debug)]
pub struct HandMesh {
    pub vertices: Vec<Vertex>,
    /// Counter-clockwise, seen from outside.
    pub triangles: Vec<[u32; 3]>,
}

#[derive(Clone, Copy, Debug)]
pub struct Vertex {
    pub position: Vec3,
    pub normal: Vec3,
    /// The hand seen flat from the palm's side, the same on both hands.
    pub uv: Vec2,
    /// Bones and their weights, which add up to 1.
    pub influences: [(u8, f32); INFLUENCES],
}

/// Generated on first use.
pub fn hand_mesh(side: Side) -> &'static HandMesh {
    static RIGHT: LazyLock<HandMesh> = LazyLock::new(generate_right);
    static LEFT: LazyLock<HandMesh> = LazyLock::new(|| mirrored(&RIGHT));
    match side {
        Side::Left => &LEFT,
        Side::Right => &RIGHT,
    }
}

/// The positions and normals of [`hand_mesh`] in this pose. None if the hand is collapsed or not finite.
pub fn skin(hand: &HandPose, side: Side) -> Option<(Vec<Vec3>, Vec<Vec3>)> {
    let (mut bones, rests) = (bone_poses(hand, side)?, bone_poses(bind_pose(side), side)?);
    for (bone, rest) in bones.iter_mut().zip(rests) {
        *bone *= rest.inverse();
    }
    let skinned = hand_mesh(side).vertices.iter().map(|vertex| {
        let (mut position, mut normal) = (Vec3::ZERO, Vec3::ZERO);
        for (bone, weight) in vertex.influences {
            position += bones[usize::from(bone)].transform_point3(vertex.position) * weight;
            normal += bones[usize::from(bone)].transform_vector3(vertex.normal) * weight;
        }
        (position, normal.normalize_or_zero())
    });
    Some(skinned.unzip())
}

/// The open hand, with its fingers spread further so that there is skin between them.
pub fn bind_pose(side: Side) -> &'static HandPose {
    static POSES: LazyLock<[HandPose; 2]> = LazyLock::new(|| Side::BOTH.map(spread_hand));
    &POSES[side as usize]
}

/// How plainly to draw the ghost, from 0 to 1. It stays unseen through the lag of a free hand and
/// the give of a light touch, and is fully there once a joint is held back by some five centimeters.
pub fn ghost_opacity(solved: &HandPose, ghost: &HandPose) -> f32 {
    const UNSEEN: f32 = 0.015;
    const PLAIN: f32 = 0.05;
    let size = frames::size_ratio(ghost, bind_pose(Side::Right), |_| true);
    let gaps = Joint::ALL.map(|joint| solved.position(joint).distance(ghost.position(joint)));
    let ramp = (gaps.into_iter().fold(0.0, f32::max) / size - UNSEEN) / (PLAIN - UNSEEN);
    if ramp > 0.0 { ramp.min(1.0) } else { 0.0 }
}

fn spread_hand(side: Side) -> HandPose {
    let mut hand = open_hand(side);
    for (finger, degrees) in [
        (Finger::Index, 5.0),
        (Finger::Ring, -5.0),
        (Finger::Little, -10.0),
    ] {
        let turn = Quat::from_rotation_z(-f32::to_radians(degrees) * frames::thumb_sign(side));
        let knuckle = hand.position(finger.knuckle());
        let about_knuckle = Pose::from_parts(knuckle - turn * knuckle, turn);
        for &joint in &finger.joints()[1..] {
            hand[joint] = about_knuckle * hand[joint];
        }
    }
    hand
}

fn generate_right() -> HandMesh {
    const UV_CORNER: Vec2 = Vec2::new(-0.11, 0.21);
    const UV_SIZE: Vec2 = Vec2::new(0.24, -0.24);

    let hand = bind_pose(Side::Right);
    let field = distance_field::DistanceField::new(hand);
    let mut surface = cage::Cage::around(hand);
    for _ in 0..2 {
        surface = surface.subdivided();
        for point in &mut surface.points {
            point.position = field.nearest_skin(point.position);
        }
    }
    // Evens out the quads where shrinking has bunched them up.
    for _ in 0..2 {
        surface.relax(|_| 0.5);
        for point in &mut surface.points {
            point.position = field.nearest_skin(point.position);
        }
    }

    // Softens the seams between the lumps of the palm. Fingers would only get thinner.
    for _ in 0..4 {
        surface.relax(|position| {
            // It reaches the roots of the fingers on the palm, and spares the knuckles on the back.
            let knuckles = hand.position(Joint::MiddleProximal).y + 0.4 * position.x.min(0.0);
            let to_knuckles = knuckles + (3.0 * position.z).clamp(0.0, 0.03) - position.y;
            let to_thumb = hand.position(Joint::ThumbProximal).x - position.x;
            (to_knuckles.min(to_thumb) / 0.04).clamp(0.0, 0.5)
        });
    }

    // Rounds the webs between the fingers.
    let webs = Finger::ALL[1..].windows(2).map(|pair| {
        let root = |finger: Finger| hand[finger.knuckle()].transform_point(Vec3::Y * 0.017);
        root(pair[0]).midpoint(root(pair[1]))
    });
    for _ in 0..6 {
        surface.relax(|position| {
            let distances = webs.clone().map(|web| web.distance(position));
            0.6 * (1.0 - distances.fold(f32::INFINITY, f32::min) / 0.023).max(0.0)
        });
    }

    let at = |index: usize| surface.points[index].position;
    let mut normals = vec![Vec3::ZERO; surface.points.len()];
    let mut triangles = Vec::with_capacity(2 * surface.quads.len());
    for &[a, b, c, d] in &surface.quads {
        let normal = (at(c) - at(a)).cross(at(d) - at(b));
        [a, b, c, d]
            .iter()
            .for_each(|&corner| normals[corner] += normal);
        let halves = match at(a).distance(at(c)) < at(b).distance(at(d)) {
            true => [[a, b, c], [a, c, d]],
            false => [[a, b, d], [b, c, d]],
        };
        triangles.extend(halves.map(|corners| corners.map(|corner| corner as u32)));
    }
    let vertices = surface
        .points
        .iter()
        .zip(normals)
        .map(|(point, normal)| Vertex {
            position: point.position,
            normal: normal.normalize(),
            uv: (point.position.truncate() - UV_CORNER) / UV_SIZE,
            influences: skinning::influences(hand, point),
        });
    HandMesh {
        vertices: vertices.collect(),
        triangles,
    }
}

fn mirrored(mesh: &HandMesh) -> HandMesh {
    const FLIP: Vec3 = Vec3::new(-1.0, 1.0, 1.0);
    let vertices = mesh.vertices.iter().map(|vertex| Vertex {
        position: vertex.position * FLIP,
        normal: vertex.normal * FLIP,
        ..*vertex
    });
    HandMesh {
        vertices: vertices.collect(),
        triangles: mesh.triangles.iter().map(|&[a, b, c]| [a, c, b]).collect(),
    }
}
