//! Makes a Godot body go where the solver took it.

use glam::Vec3;
use godot::classes::physics_server_3d::BodyState;
use godot::classes::{CharacterBody3D, PhysicsServer3D, RigidBody3D};
use godot::prelude::*;
use tangible_hand::Pose;
use tangible_solver::{Twist, World, WriteBack};

use super::body::{Body, id_of};
use super::owner::Class;
use crate::convert::{self, ToEngine, ToGlam};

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
    let mut server = PhysicsServer3D::singleton();
    let mut set = |state, value: Variant| server.body_set_state(body.rid, state, &value);
    if let Some(start) = write_back.start {
        let start = body.lead.map_or(start, |lead| lead * start);
        set(BodyState::TRANSFORM, transform_of(body, start).to_variant());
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
    show_at(&mut node, transform_of(body, write_back.end))?;
    crate::skin::note_moved_body(node.instance_id());
    if write_back.teleported {
        node.reset_physics_interpolation();
    }
    None
}

/// Puts a body back where its write-back ended, if forces have taken it elsewhere in Godot's step.
pub fn undo_drift(body: &Body, world: &World, dt: f32) -> Option<()> {
    let Class::Rigid(node) = &body.class else {
        return None;
    };
    let mut node = (body.is_alive() && body.lead.is_none()).then(|| node.clone())?;
    let velocity = Twist {
        linear: node.get_linear_velocity().glam(),
        angular: node.get_angular_velocity().glam(),
    };
    let pose = convert::pose(node.get_global_transform())?;
    let transform = transform_of(
        body,
        world.without_drift(id_of(body.rid), pose, velocity, dt)?,
    );
    PhysicsServer3D::singleton().body_set_state(
        body.rid,
        BodyState::TRANSFORM,
        &transform.to_variant(),
    );
    show_at(&mut node, transform)
}

fn transform_of(body: &Body, pose: Pose) -> Transform3D {
    pose.godot() * Transform3D::new(body.stretch.godot(), Vector3::ZERO)
}

/// Moves the node and not its body on the server. None if a script has freed it meanwhile.
fn show_at(node: &mut Gd<RigidBody3D>, transform: Transform3D) -> Option<()> {
    node.set_ignore_transform_notification(true);
    node.set_global_transform(transform);
    node.is_instance_valid()
        .then(|| node.set_ignore_transform_notification(false))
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
