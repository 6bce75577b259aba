//! A body that a control or a socket places, and what the simulation is told of it.
//!
//! Godot's step never decides where it is, so it stays exactly on its carrier. Only its state on the
//! server is changed, not its node's properties, and so a scene that is saved meanwhile is unharmed.

use glam::{Quat, Vec3};
use godot::classes::RigidBody3D;
use godot::prelude::*;
use tangible_hand::Pose;
use tangible_interaction::mechanism::{Bulk, Motion, Travel};
use tangible_solver::{BodyId, MountAxis};

use super::presence::Presence;
use super::shapes::Extent;
use crate::convert::{self, ToEngine, ToGlam};
use crate::tree::is_in_tree;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Axis {
    pub direction: Vec3,
    pub turns: bool,
}

impl Axis {
    /// The pose at a position, relative to that at zero.
    pub fn pose(self, position: f32) -> Pose {
        match self.turns {
            true => Pose::from_rotation(Quat::from_axis_angle(self.direction, position)),
            false => Pose::from_translation(self.direction * position),
        }
    }

    /// Moves a node's transform. `unit` is the meters in one unit of its parent.
    pub fn displace(self, transform: Transform3D, by: f32, unit: f32) -> Transform3D {
        let Some((pose, stretch)) = convert::pose_and_stretch(transform).filter(|_| by != 0.0)
        else {
            return transform;
        };
        let motion = self.pose(if self.turns { by } else { by / unit });
        (pose * motion).godot() * Transform3D::new(stretch.godot(), Vector3::ZERO)
    }
}

/// What the body rides on.
pub(super) enum Holder {
    /// A control's parent. All is in that node's space.
    Parent {
        /// At position zero.
        rest: Transform3D,
        /// What the node was last given, and the position that this shows.
        shown: (Transform3D, f32),
    },
    Socket {
        /// It may have been freed.
        node: Gd<Node3D>,
        /// How far the body is off its rail, while it snaps in.
        misfit: Pose,
        /// Whether a hand works through it on a control that carries the socket.
        is_engaged: bool,
    },
}

pub(super) struct Mount {
    /// It may have been freed.
    pub body: Gd<RigidBody3D>,
    pub holder: Holder,
    pub axis: Axis,
    pub motion: Motion,
    /// None while hands cannot move it.
    pub travel: Option<Travel>,
    pub is_grabbable: bool,
    /// Whether it is a button, which no finger drags up faster than its spring would.
    pub is_push_only: bool,
    /// Whether the solver has moved it in this tick.
    pub is_driven: bool,
    pub presence: Presence,
    /// Measured when it is needed, and forgotten when the body comes to rest.
    pub extent: Option<Extent>,
}

impl Mount {
    pub fn new(body: Gd<RigidBody3D>, holder: Holder, axis: Axis, position: f32) -> Self {
        Self {
            presence: Presence::default(),
            body,
            holder,
            axis,
            motion: Motion {
                position,
                rate: 0.0,
            },
            travel: None,
            is_grabbable: true,
            is_push_only: false,
            is_driven: false,
            extent: None,
        }
    }

    pub fn extent(&mut self) -> Extent {
        *(self.extent).get_or_insert_with(|| Extent::of(&self.body.clone().upcast()))
    }

    pub fn bulk(&mut self) -> Bulk {
        self.extent().bulk(self.body.get_mass(), self.axis.turns)
    }

    pub fn socket(&self) -> Option<&Gd<Node3D>> {
        match &self.holder {
            Holder::Socket { node, .. } => Some(node),
            Holder::Parent { .. } => None,
        }
    }

    /// The body's pose in its frame.
    fn offset(&self) -> Pose {
        let travelled = self.axis.pose(self.motion.position);
        match &self.holder {
            Holder::Socket { misfit, .. } => travelled * *misfit,
            Holder::Parent { .. } => travelled,
        }
    }

    /// Where the body would be at position zero, in world space.
    fn frame(&self) -> Option<Pose> {
        match &self.holder {
            Holder::Socket { node, .. } => is_in_tree(node).then(|| pose_of(node))?,
            // Unlike the node's own transform, this does not change by rounding as the body moves.
            Holder::Parent { rest, shown } if self.body.get_transform() == shown.0 => {
                let parent = self.body.get_parent_node_3d();
                let parent = parent.map_or(Transform3D::IDENTITY, |it| it.get_global_transform());
                convert::pose_and_stretch(parent * *rest).map(|(pose, _)| pose)
            }
            Holder::Parent { shown, .. } => Some(pose_of(&self.body)? * self.axis.pose(-shown.1)),
        }
    }

    /// The transform that the node must be given, if it lacks that, and whether it is global.
    pub fn wanted_transform(&mut self) -> Option<(Transform3D, bool)> {
        let position = self.motion.position;
        let Holder::Parent { rest, shown } = &mut self.holder else {
            let now = self.body.get_global_transform();
            let (_, stretch) = convert::pose_and_stretch(now)?;
            let pose = (self.frame()? * self.offset()).godot();
            let wanted = pose * Transform3D::new(stretch.godot(), Vector3::ZERO);
            let is_there = wanted.origin.distance_to(now.origin) < 1e-6
                && wanted.basis.glam().abs_diff_eq(now.basis.glam(), 1e-5);
            return (!is_there).then_some((wanted, true));
        };
        if shown.1 == position {
            return None;
        }
        let (now, unit) = (self.body.get_transform(), unit_of(&self.body));
        // A script has moved the control.
        if now != shown.0 {
            *rest = self.axis.displace(now, -shown.1, unit);
        }
        *shown = (self.axis.displace(*rest, position, unit), position);
        Some((shown.0, false))
    }

    pub fn describe(&mut self, is_on_control: bool, dt: f32) -> Option<tangible_solver::Mount> {
        let frame = self.frame()?;
        // Half way in, a key must not turn its lock.
        let is_idle = matches!(self.holder, Holder::Socket { is_engaged, .. } if !is_engaged);
        let carrier = (self.presence.carrier.as_ref())
            .filter(|carrier| is_in_tree(carrier) && !(is_on_control && is_idle))
            .and_then(|it| Some((BodyId(it.get_rid().to_u64()), pose_of(it)?.inv_mul(&frame))));
        let (extent, mass, bulk) = (self.extent(), self.body.get_mass(), self.bulk());
        let position = self.motion.position;
        Some(tangible_solver::Mount {
            frame,
            carrier,
            offset: self.offset(),
            axis: self.travel.map(|travel| {
                let [mut lower, upper] = travel.range();
                if self.is_push_only {
                    lower = lower.max(position - travel.top_speed() * dt);
                }
                MountAxis {
                    direction: self.axis.direction,
                    turns: self.axis.turns,
                    room: [(lower - position).min(0.0), (upper - position).max(0.0)],
                    rate: self.motion.rate,
                    motor: travel.motor(position, bulk, dt),
                }
            }),
            mass,
            center_of_mass: extent.center,
            inertia: extent.inertia(mass),
            layer: self.body.get_collision_layer(),
            mask: self.body.get_collision_mask(),
            is_grabbable: self.is_grabbable,
            is_stowed: self.socket().is_some(),
            is_worn: self.presence.is_worn,
        })
    }
}

pub(super) fn pose_of<T: Inherits<Node3D>>(node: &Gd<T>) -> Option<Pose> {
    let transform = node.upcast_ref::<Node3D>().get_global_transform();
    convert::pose_and_stretch(transform).map(|(pose, _)| pose)
}

/// The meters in one unit of the node's parent.
pub(super) fn unit_of<T: Inherits<Node3D>>(node: &Gd<T>) -> f32 {
    let parent = node.upcast_ref::<Node3D>().get_parent_node_3d();
    let unit = parent.map_or(1.0, |parent| parent.get_global_basis().col_a().length());
    if unit.is_normal() { unit } else { 1.0 }
}
