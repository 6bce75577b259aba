//! A constrained node: reads its pose, and shows the sway on it without losing that pose.

use glam::{DAffine2, DMat2, DVec2};
use std::cell::Cell;

use godot::classes::Bone2D;
use godot::prelude::*;
use tangible_sway::{OwnPose, Phase, Shape, TransformParts};

use super::member::Slot;
use crate::convert::{ToEngine, ToGlam};

thread_local! {
    /// The phase that began last. Asking Godot would cost a call for every animated bone.
    static PHASE: Cell<Phase> = const { Cell::new(Phase::Idle) };
}

pub fn begin_phase(phase: Phase) {
    PHASE.set(phase);
}

pub struct Bone {
    pub node: Gd<Node2D>,
    /// Its constraints, in tree order.
    pub slots: Vec<Slot>,
    pub shape: Shape,
    pub pose: OwnPose,
    /// Whether a skeleton modification holds the bone. See `modified`.
    pub overridden: bool,
    bone_2d: Option<Gd<Bone2D>>,
    length_and_angle: (f32, f32),
    /// The node's transform when it was last read or written.
    on_node: Transform2D,
    /// The parts of `on_node`, unless they are what Godot derives from the matrix.
    parts_on_node: Option<TransformParts>,
    /// The latest write, which `on_node` may miss by rounding.
    asked: Transform2D,
    /// The sway in local terms: a factor on the basis, and a shift.
    offset: Option<(DMat2, DVec2)>,
    /// Whether the node still shows that sway.
    covered: bool,
}

impl Bone {
    pub fn new(node: Gd<Node2D>) -> Self {
        let (on_node, parts) = (node.get_transform(), parts_of(&node));
        let mut bone = Self {
            bone_2d: node.clone().try_cast().ok(),
            node,
            slots: Vec::new(),
            shape: Shape::new(0.0, 0.0),
            pose: OwnPose::new(parts, on_node.glam()),
            overridden: false,
            length_and_angle: (0.0, 0.0),
            on_node,
            parts_on_node: Some(parts),
            asked: on_node,
            offset: None,
            covered: false,
        };
        bone.measure();
        bone
    }

    /// Reads what changes without a signal: the length, the angle and the order of constraints.
    pub fn measure(&mut self) {
        if let Some(bone) = self
            .bone_2d
            .as_ref()
            .filter(|bone| bone.is_instance_valid())
        {
            let (length, angle) = (bone.get_length(), bone.get_bone_angle());
            if (length, angle) != self.length_and_angle {
                self.length_and_angle = (length, angle);
                self.shape = Shape::new(length.into(), angle.into());
            }
        }
        if self.slots.len() > 1 {
            let node = |slot: &Slot| Gd::<Node>::try_from_instance_id(slot.member.id).ok();
            let in_tree = |slot: &Slot| slot.member.bone.get().is_some();
            if self.slots.iter().all(in_tree) {
                self.slots.sort_by(|a, b| match (node(a), node(b)) {
                    (Some(a), Some(b)) if a.is_greater_than(&b) => std::cmp::Ordering::Greater,
                    _ => std::cmp::Ordering::Less,
                });
            }
        }
    }

    /// Takes anyone else's write into the pose.
    pub fn read(&mut self) {
        if !self.node.is_instance_valid() {
            return;
        }
        let found = self.node.get_transform();
        if found == self.on_node {
            return;
        }
        let before = self.parts_on_node.unwrap_or_else(|| {
            TransformParts::from_matrix(self.on_node.glam(), &TransformParts::IDENTITY)
        });
        let after = parts_of(&self.node);
        self.pose.absorb(&before, &after, found.glam(), PHASE.get());
        self.covered = false;
        (self.on_node, self.asked, self.parts_on_node) = (found, found, Some(after));
    }

    /// Shows `displaced`, a local transform, or else the plain pose.
    pub fn show(&mut self, displaced: Option<DAffine2>) {
        let pose = self.pose.matrix();
        self.offset = displaced.map(|shown| {
            let shift = shown.translation - pose.translation;
            (pose.matrix2.inverse() * shown.matrix2, shift)
        });
        self.covered = true;
        self.write(displaced.unwrap_or(pose));
    }

    /// Shows the latest sway on the present pose.
    pub fn cover(&mut self) {
        self.read();
        if std::mem::replace(&mut self.covered, true) {
            return;
        }
        let mut shown = self.pose.matrix();
        if let Some((factor, shift)) = self.offset {
            shown.matrix2 *= factor;
            shown.translation += shift;
        }
        self.write(shown);
    }

    /// Takes the sway off the node if it is being written in the phase that is starting.
    pub fn uncover(&mut self) {
        let phase = PHASE.get();
        if self.pose.is_driven_in(phase) {
            self.read();
            self.covered = false;
            self.write(self.pose.uncovered(phase));
        }
    }

    /// Puts the pose back number for number, so that saving it changes no file.
    pub fn release(&mut self) {
        self.read();
        self.covered = false;
        let (parts, matrix) = (*self.pose.placement(), self.pose.matrix().godot());
        if self.parts_on_node != Some(parts) && matrix.is_finite() {
            self.write_parts(parts);
            self.asked = self.on_node;
            // A pose that was set as a matrix may differ from the product of its parts.
            if parts.survives_matrix() && !self.pose.is_composed() {
                self.write(matrix.glam());
            }
        }
    }

    fn write(&mut self, matrix: DAffine2) {
        let transform = matrix.godot();
        if transform == self.asked || !transform.is_finite() {
            return;
        }
        self.asked = transform;
        if self.pose.placement().survives_matrix() {
            self.edit(|node| node.set_transform(transform));
            (self.on_node, self.parts_on_node) = (transform, None);
        } else {
            // Godot would read scale (-1, 1) back as half a turn and scale (1, -1), and the next
            // key on either would point the bone the wrong way.
            self.write_parts(TransformParts::from_matrix(matrix, self.pose.placement()));
        }
    }

    fn write_parts(&mut self, parts: TransformParts) {
        self.edit(|node| node.set_position(parts.position.godot()));
        self.edit(|node| node.set_rotation(parts.rotation as f32));
        self.edit(|node| node.set_scale(parts.scale.godot()));
        self.edit(|node| node.set_skew(parts.skew as f32));
        if self.node.is_instance_valid() {
            self.on_node = self.node.get_transform();
            self.parts_on_node = Some(parts_of(&self.node));
        }
    }

    /// Any write can run a script's notification handler, which may have freed this node.
    fn edit(&mut self, edit: impl FnOnce(&mut Gd<Node2D>)) {
        if !self.node.is_instance_valid() {
            return;
        }
        if self.overridden {
            self.node.set_notify_local_transform(false);
            edit(&mut self.node);
            self.node.set_notify_local_transform(true);
        } else {
            edit(&mut self.node);
        }
    }
}

pub fn parts_of(node: &Gd<Node2D>) -> TransformParts {
    TransformParts {
        position: node.get_position().glam(),
        rotation: node.get_rotation().into(),
        scale: node.get_scale().glam(),
        skew: node.get_skew().into(),
    }
}
