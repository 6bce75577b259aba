//! Makes a Godot body go where the solver took it.

use glam::Vec3;
use godot::classes::physics_server_3d::BodyState;
use godot::classes::{CharacterBody3D, PhysicsServer3D};
use godot::prelude::*;
use tangible_hand::Pose;
use tangible_solver::WriteBack;

use super::body::{Body, Class};
use crate::convert::{ToEngine, ToGlam};

/// A character slides along at most this many surfaces in one correction.
const SLIDES: usize = 3;

/// Returns where a character was, and where it really got to, in world space.
pub fn apply(body: &Body, write_back: &WriteBack) -> Option<[Vec3; 2]> {
    if !body.is_alive() {
        return None;
    }
    if let Class::Character(character) = &body.class {
        return move_character(character.clone(), write_back);
    }
    let transform =
        |pose: Pose| pose.godot() * Transform3D::new(body.stretch.godot(), Vector3::ZERO);
    let mut server = PhysicsServer3D::singleton();
    let mut set = |state, value: Variant| server.body_set_state(body.rid, state, &value);
    if let Some(start) = write_back.start {
        let start = body.lead.map_or(start, |lead| lead * start);
        set(BodyState::TRANSFORM, transform(start).to_variant());
    }
    set(
        BodyState::LINEAR_VELOCITY,
        write_back.velocity.linear.godot().to_variant(),
    );
    // The root's node must wait for Godot's step, since the ghosts are read relative to it.
    if body.is_root {
        return None;
    }
    set(
        BodyState::ANGULAR_VELOCITY,
        write_back.velocity.angular.godot().to_variant(),
    );

    // Otherwise the body is drawn a tick behind the hand.
    let Class::Rigid(node) = &body.class else {
        return None;
    };
    let mut node = node.clone();
    node.set_ignore_transform_notification(true);
    node.set_global_transform(transform(write_back.end));
    if node.is_instance_valid() {
        node.set_ignore_transform_notification(false);
        crate::skin::note_moved_body(node.instance_id());
        if write_back.teleported {
            node.reset_physics_interpolation();
        }
    }
    None
}

fn move_character(mut character: Gd<CharacterBody3D>, write_back: &WriteBack) -> Option<[Vec3; 2]> {
    let from = character.get_global_position().glam();
    let mut motion = write_back.end.translation - from;
    let mut velocity = write_back.velocity.linear;
    for _ in 0..SLIDES {
        let collision = character.move_and_collide(motion.godot());
        let Some(collision) = collision.filter(|_| character.is_instance_valid()) else {
            break;
        };
        let normal = collision.get_normal().glam();
        let slide = |along: Vec3| along - normal * along.dot(normal).min(0.0);
        (motion, velocity) = (slide(collision.get_remainder().glam()), slide(velocity));
    }
    character.is_instance_valid().then(|| {
        character.set_velocity(velocity.godot());
        [from, character.get_global_position().glam()]
    })
}

/// `impulse` is in N s.
pub fn push(body: &Body, impulse: Vec3) {
    if body.is_alive() {
        PhysicsServer3D::singleton().body_apply_central_impulse(body.rid, impulse.godot());
    }
}
