//! What the mirror knows of a player: where the head is, what the feet are on, what the play space
//! rides, and how it follows the physics root.

use glam::Vec3;
use godot::classes::{
    Camera3D, CharacterBody3D, KinematicCollision3D, PhysicsBody3D, RigidBody3D, XrOrigin3D,
};
use godot::prelude::*;
use tangible_hand::Pose;
use tangible_solver::{Actor, World};

use super::body::{REVIEW_TICKS, id_of};
use super::mounting::Mounting;
use super::visitor::Visitor;
use crate::convert::{ToEngine, ToGlam};
use crate::report::{WarnOnce, describe};
use crate::tracking::{PlaySpace, read_head};
use crate::tree::moving_parents;

/// Kilograms. A lighter body is no vehicle, unless the origin is below it in the tree.
pub const HEAVY: f32 = 100.0;
/// Where the eyes are taken to be while nothing says, in meters above the origin.
const STANDING_HEIGHT: f32 = 1.6;
/// A player with ground within this many meters below stands.
const GROUND_RANGE: f32 = 0.03;
/// The steepest ground, in radians. It is a character's default, with room for rounding.
const STEEPEST_GROUND: f32 = 0.8;
/// Meters. A root that moves less within its play space only shows rounding.
const LEAST_SLIP: f32 = 2e-4;

/// The origin and the root, which the hands of one player share.
pub type RigKey = (Option<InstanceId>, Option<InstanceId>);

/// Each node may have been freed.
pub struct Rig {
    pub key: RigKey,
    origin: Option<Gd<XrOrigin3D>>,
    root: Option<Gd<PhysicsBody3D>>,
    character: Option<Gd<CharacterBody3D>>,
    camera: Option<Gd<Camera3D>>,
    mounting: Mounting,
    /// The nearest body above the origin, besides the root.
    carrier: Option<Gd<PhysicsBody3D>>,
    /// What the player last stood on, until they are in the air with no hand on anything.
    ground: Option<InstanceId>,
    is_standing: bool,
    /// World space.
    pub eyes: Vec3,
    pub space: Pose,
    /// As the last tick left them: play space, and the root's position.
    pub last_space: Option<Pose>,
    last_root: Option<Vec3>,
    /// How far the origin was moved after the root in the last tick.
    followed: Vec3,
    /// Whether the root's script has shown that it does that too, by doing it again.
    script_follows: bool,
    fault: WarnOnce,
    age: u64,
}

fn live<T: Inherits<Node>>(node: &Option<Gd<T>>) -> Option<&Gd<T>> {
    node.as_ref()
        .filter(|node| node.is_instance_valid() && node.upcast_ref::<Node>().is_inside_tree())
}

pub fn key_of(visitor: &Visitor) -> RigKey {
    let root = visitor.needs.root.as_ref();
    let root = root.map(|(root, _)| root.instance_id_unchecked());
    (visitor.needs.origin, root)
}

impl Rig {
    pub fn new(key: RigKey) -> Self {
        Self {
            key,
            origin: key.0.and_then(|id| Gd::try_from_instance_id(id).ok()),
            root: key.1.and_then(|id| Gd::try_from_instance_id(id).ok()),
            character: key.1.and_then(|id| Gd::try_from_instance_id(id).ok()),
            camera: None,
            mounting: Mounting::Carries,
            carrier: None,
            ground: None,
            is_standing: false,
            eyes: Vec3::ZERO,
            space: Pose::IDENTITY,
            last_space: None,
            last_root: None,
            followed: Vec3::ZERO,
            script_follows: false,
            fault: WarnOnce::default(),
            age: 0,
        }
    }

    /// Call it before the bodies are observed.
    pub fn read(&mut self, world: &mut World, visitors: &[Visitor]) {
        let key = self.key;
        let ids = || {
            visitors
                .iter()
                .filter(move |v| key_of(v) == key)
                .map(|v| v.actor)
        };
        let actors = || ids().filter_map(|id| world.actor(id));
        let is_review = self.age.is_multiple_of(REVIEW_TICKS);
        self.age += 1;
        if is_review {
            self.review();
        }
        // A root elsewhere may be meant only for the hands to pass through, until they pull on it.
        let climbs = |actor: &Actor| match self.mounting {
            Mounting::Apart => actor.is_supporting_root(),
            _ => actor.climb_strength > 0.0,
        };
        match self.mounting.fault().zip(live(&self.root)) {
            Some((fault, root)) if actors().any(climbs) => {
                (self.fault).warn(|| format!("{}: {fault}", describe(&root.clone().upcast())));
            }
            Some(_) => {}
            None => self.fault.rearm(),
        }
        let space = PlaySpace::of(live(&self.origin));
        (self.space, self.eyes) = (space.pose, self.find_eyes(&space));
        let up = space.pose.rotation * Vec3::Y;

        let is_on_floor = live(&self.character).is_some_and(|body| body.is_on_floor());
        if is_review || !is_on_floor && actors().any(|actor| !actor.contacts().is_empty()) {
            let ground = self.find_ground(up, space.world_scale);
            self.is_standing = ground.is_some();
            if self.is_standing || !actors().any(|actor| actor.is_supporting_root()) {
                self.ground = ground.flatten();
            }
        }
        self.is_standing |= is_on_floor;
        for id in ids() {
            if let Some(actor) = world.actor_mut(id) {
                let climber = &mut actor.climber;
                (climber.is_standing, climber.eyes, climber.up) = (self.is_standing, self.eyes, up);
            }
        }
        self.discount_slip(world);
    }

    fn review(&mut self) {
        let Some(origin) = live(&self.origin).cloned() else {
            return;
        };
        self.carrier = moving_parents(&origin)
            .filter(|node| Some(node.instance_id()) != self.key.1)
            .find_map(|node| node.try_cast().ok());
        if live(&self.camera).is_none() {
            let children = origin.get_children();
            self.camera = children
                .iter_shared()
                .find_map(|child| child.try_cast().ok());
        }
        if let Some(root) = live(&self.root).cloned() {
            self.mounting = Mounting::of(&root.upcast(), &origin.upcast());
        }
    }

    fn find_eyes(&self, space: &PlaySpace) -> Vec3 {
        // A camera that lies at its origin has not been tracked or placed.
        let camera = live(&self.camera).filter(|camera| camera.get_position() != Vector3::ZERO);
        let eyes = camera.map(|camera| camera.get_global_position().glam());
        eyes.filter(|eyes| eyes.is_finite()).unwrap_or_else(|| {
            let head = read_head().unwrap_or(Pose::translation(0.0, STANDING_HEIGHT, 0.0));
            space.in_world(&head).translation
        })
    }

    /// None in the air. The ground itself is None if it has no object.
    fn find_ground(&self, up: Vec3, scale: f32) -> Option<Option<InstanceId>> {
        let mut root = live(&self.root)?.clone();
        let (from, hit) = (root.get_global_transform(), KinematicCollision3D::new_gd());
        let down = (up * -GROUND_RANGE * scale).godot();
        let hits = from.is_finite() && root.test_move_ex(from, down).collision(&hit).done();
        (hits && hit.get_normal().glam().angle_between(up) < STEEPEST_GROUND)
            .then(|| InstanceId::try_from_i64(hit.get_collider_id() as i64))
    }

    /// A character also moves to stay below the head, and swings about it in a turn. Only what moves
    /// the head is locomotion, which the hands may take back.
    fn discount_slip(&mut self, world: &mut World) {
        let (Some(root), Some(last_root), Some(last_space)) =
            (live(&self.character), self.last_root, self.last_space)
        else {
            return;
        };
        if self.origin.is_none() || self.mounting.fault().is_some() || self.script_follows {
            return;
        }
        let carried = self.eyes - last_space * self.space.inverse_transform_point(self.eyes);
        let start = root.get_global_position().glam() - carried;
        let least = LEAST_SLIP.max(1e-6 * start.length());
        let followed = std::mem::take(&mut self.followed);
        if followed.length() > least
            && (last_root - start).distance(followed) < 0.1 * followed.length()
        {
            self.follow_root(-followed);
            self.script_follows = true;
        } else if start.distance(last_root) > least {
            world.settle(id_of(root.get_rid()), start);
        }
    }

    /// A character whose script moves the origin after it seldom knows of the hands' doing.
    pub fn follow_root(&mut self, motion: Vec3) {
        if self.mounting == Mounting::Leads
            && !self.script_follows
            && let Some(mut origin) = live(&self.origin).cloned()
        {
            let position = origin.get_global_position();
            origin.set_global_position(position + motion.godot());
            self.followed = motion;
        }
    }

    /// Call it once the bodies have been given the step's result.
    pub fn remember(&mut self) {
        self.last_space = Some(PlaySpace::of(live(&self.origin)).pose);
        self.last_root = live(&self.character).map(|root| root.get_global_position().glam());
    }

    /// Whether the tree or the feet say what the player rides, be it nothing.
    pub fn is_explained(&self) -> bool {
        self.carrier.is_some() || self.ground.is_some()
    }

    /// The rigid body that the play space is mounted on, or else a heavy one that it stands on.
    pub fn vehicle(&self) -> Option<Gd<RigidBody3D>> {
        let carrier = live(&self.carrier).and_then(|body| body.clone().try_cast().ok());
        carrier.or_else(|| {
            let ground = Gd::<RigidBody3D>::try_from_instance_id(self.ground?).ok()?;
            (ground.get_mass() >= HEAVY).then_some(ground)
        })
    }
}
