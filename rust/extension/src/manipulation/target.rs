//! Reads and moves a manipulator's target, whatever kind of node it is.

use std::rc::Rc;

use glam::{Affine3A, Mat3A, Vec3};
use godot::classes::physics_server_3d::BodyState;
use godot::classes::{AnimatableBody3D, PhysicsServer3D, RigidBody3D};
use godot::prelude::*;
use tangible_hand::Pose;
use tangible_interaction::manipulation::{BodyDrive, Placement, Rule, fixed_axes};

use super::{body, resize};
use crate::convert::{self, ToEngine, ToGlam};
use crate::tree::{alive, subtree};

/// A smaller relative change of size is not worth rebuilding a body's shapes for.
const SMALLEST_RESIZE: f32 = 1e-4;

/// None outside the tree, where a node has no global transform.
pub fn pose_of(node: &Gd<Node3D>) -> Option<Pose> {
    convert::pose(node.is_inside_tree().then(|| node.get_global_transform())?)
}

/// What is remembered about a target's size from one manipulation to the next.
pub struct Size {
    target: Option<InstanceId>,
    /// Its own scale at the first grab, and not on entering the tree, when it may be popping in.
    pub initial: Vec3,
    /// By how much a rigid body has been resized.
    resized: f32,
}

impl Default for Size {
    fn default() -> Self {
        Self {
            target: None,
            initial: Vec3::ONE,
            resized: 1.0,
        }
    }
}

impl Size {
    /// The node's scale in its parent's space, or what stands for that on a rigid body.
    pub fn of(&self, node: &Gd<Node3D>) -> Vec3 {
        match (as_body(node), self.target == Some(node.instance_id())) {
            (None, _) => node.get_scale().glam(),
            (Some(_), true) => Vec3::splat(self.resized),
            (Some(_), false) => Vec3::ONE,
        }
    }
}

pub struct HeldTarget {
    pub id: InstanceId,
    /// [`Size::of`] at the first grab of this session.
    pub first_scale: Vec3,
    /// The node's global scale at that time. A rigid body keeps it.
    global_scale: Vec3,
    /// What a parent's uneven scale adds to rotation and scale. Dropping it would be a jump.
    shear: Affine3A,
    /// None once the body is another's to move.
    drive: Option<BodyDrive>,
    stiffened: Option<body::Stiffened>,
    /// The `AnimatableBody3D`s below it.
    platforms: Rc<[InstanceId]>,
    leaps: bool,
}

/// Changes to nodes. They notify scripts, so they are made with no borrow held.
pub struct Write {
    node: InstanceId,
    transform: Option<Transform3D>,
    resize: Option<f32>,
    platforms: Rc<[InstanceId]>,
    leaps: bool,
}

impl HeldTarget {
    pub fn new(node: &Gd<Node3D>, size: &mut Size) -> Option<(Self, Placement)> {
        let transform = node.get_global_transform().glam();
        let placement = Placement::from_affine(transform)?;
        let (id, first_scale) = (node.instance_id(), size.of(node));
        if size.target != Some(id) {
            *size = Size {
                target: Some(id),
                initial: first_scale,
                resized: 1.0,
            };
        }
        let shear = placement.to_affine().matrix3.inverse() * transform.matrix3;
        // Rounding errors would otherwise add up from grab to grab.
        let is_sheared = !shear.abs_diff_eq(Mat3A::IDENTITY, 1e-4);
        let below = subtree(&node.clone().upcast(), |_| true)
            .into_iter()
            .skip(1);
        let platforms = below.filter(|node| node.is_class("AnimatableBody3D"));
        let target = Self {
            id,
            first_scale,
            global_scale: placement.scale,
            shear: Affine3A::from_mat3(if is_sheared { shear } else { Mat3A::IDENTITY }.into()),
            drive: Some(BodyDrive::default()),
            stiffened: None,
            platforms: platforms.map(|node| node.instance_id()).collect(),
            leaps: false,
        };
        let placement = target.placement(size)?;
        Some((target, placement))
    }

    /// None once it is freed or outside the tree.
    pub fn node(&self) -> Option<Gd<Node3D>> {
        alive::<Node3D>(self.id).filter(|node| node.is_inside_tree())
    }

    pub fn placement(&self, size: &Size) -> Option<Placement> {
        let node = self.node()?;
        let mut placement = Placement::from_affine(node.get_global_transform().glam())?;
        if as_body(&node).is_some() {
            placement.scale = self.global_scale * size.resized;
        }
        Some(placement)
    }

    /// Steers a simulated body, and returns what is left to do to the nodes.
    pub fn follow(
        &mut self,
        mut placement: Placement,
        rules: &[Rule],
        size: &mut Size,
        world_scale: f32,
        delta: f32,
    ) -> Option<Write> {
        let (mut resize, mut simulated) = (None, false);
        let leaps = std::mem::take(&mut self.leaps);
        if let Some(mut rigid) = as_body(&self.node()?) {
            // Spheres and capsules can only grow evenly, so an uneven scale keeps just its volume.
            let wanted = (placement.scale / self.global_scale).abs();
            let wanted = wanted.element_product().cbrt();
            resize = Some(wanted / size.resized).filter(|by| (by - 1.0).abs() > SMALLEST_RESIZE);
            size.resized *= resize.unwrap_or(1.0);
            placement.scale = self.global_scale;

            simulated = !rigid.is_freeze_enabled() && !leaps;
            if leaps {
                // Afresh, or the leap would count as the speed of a throw.
                *self.drive.as_mut()? = BodyDrive::default();
            } else if simulated {
                let axes = fixed_axes(rules, placement.rotation);
                self.stiffened.take_if(|stiffened| stiffened.axes != axes);
                if axes.any() && self.stiffened.is_none() {
                    self.stiffened = Some(body::Stiffened::new(&rigid, axes));
                }
                let goal = Pose::from_parts(placement.position, placement.rotation);
                body::steer(
                    &mut rigid,
                    self.drive.as_mut()?,
                    goal,
                    rules,
                    world_scale,
                    delta,
                );
            }
        }
        Some(Write {
            node: self.id,
            transform: (!simulated).then(|| (placement.to_affine() * self.shear).godot()),
            resize,
            platforms: self.platforms.clone(),
            leaps,
        })
    }

    /// Throws a simulated body, with the chosen parts of its velocity.
    pub fn release(&mut self, linear: bool, angular: bool) {
        self.stiffened = None;
        let rigid = alive::<RigidBody3D>(self.id).filter(|rigid| !rigid.is_freeze_enabled());
        if let (Some(mut rigid), Some(drive)) = (rigid, &mut self.drive) {
            let throw = std::mem::take(drive).throw();
            rigid.set_linear_velocity((throw.linear * f32::from(linear)).godot());
            rigid.set_angular_velocity((throw.angular * f32::from(angular)).godot());
        }
    }

    /// Makes the next move a teleport.
    pub fn leap(&mut self) {
        self.leaps = true;
    }

    /// Leaves the body's velocity alone from now on.
    pub fn abandon(&mut self) {
        self.drive = None;
    }
}

impl Write {
    pub fn apply(self) {
        if let (Some(transform), Some(mut node)) = (self.transform, alive::<Node3D>(self.node)) {
            node.set_global_transform(transform);
            if self.leaps && node.is_instance_valid() {
                node.reset_physics_interpolation();
            }
        }
        if let (Some(factor), Some(rigid)) = (self.resize, alive(self.node)) {
            resize::resize_body(rigid, factor);
        }
        if self.transform.is_some() {
            let platforms = self.platforms.iter().copied().filter_map(alive);
            platforms.for_each(bring_along);
        }
    }
}

/// With `sync_to_physics`, Godot tells the physics server of a body's own moves, not its parent's.
fn bring_along(body: Gd<AnimatableBody3D>) {
    if body.is_inside_tree() && body.is_sync_to_physics_enabled() {
        let transform = body.get_global_transform().to_variant();
        PhysicsServer3D::singleton().body_set_state(
            body.get_rid(),
            BodyState::TRANSFORM,
            &transform,
        );
    }
}

fn as_body(node: &Gd<Node3D>) -> Option<Gd<RigidBody3D>> {
    node.clone().try_cast().ok()
}
