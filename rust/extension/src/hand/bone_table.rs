//! Which node stands for each joint, and the bones that a hand supplies itself.

use std::cell::Cell;
use std::rc::Rc;

use godot::classes::Shape3D;
use godot::prelude::*;
use tangible_hand::{JOINT_COUNT, Joint};
use tangible_solver::{BoneSettings, Preset};

use super::bone::Bone;
use crate::report::WarnOnce;

/// One bone, as the simulation sees it.
#[derive(Clone, Debug)]
pub struct BoneSpec {
    pub joint: Joint,
    pub settings: BoneSettings,
    pub shape: Option<Gd<Shape3D>>,
}

#[derive(Clone)]
pub struct BoneRow {
    pub bone: Bone,
    pub joint: Joint,
    /// Whether the parent's frame is the hand's own, so that a local transform can place it.
    pub in_hand_frame: bool,
}

pub struct BoneTable {
    /// Raised by the bones and by their shapes.
    pub stale: Rc<Cell<bool>>,
    /// Whether the simulation has yet to see `members`.
    pub unseen: bool,
    /// One for each joint, in tree order. Shared, so that they can be moved with no borrow held.
    pub members: Rc<[BoneRow]>,
    /// By joint.
    asked_for: [bool; JOINT_COUNT],
    pub supply: Supply,
    pub supplying: bool,
    pub doubled: WarnOnce,
    pub no_wrist: WarnOnce,
}

impl Default for BoneTable {
    fn default() -> Self {
        Self {
            stale: Rc::new(Cell::new(true)),
            unseen: true,
            members: Rc::new([]),
            asked_for: [false; JOINT_COUNT],
            supply: Supply::default(),
            supplying: false,
            doubled: WarnOnce::default(),
            no_wrist: WarnOnce::default(),
        }
    }
}

impl BoneTable {
    pub fn stale_flag(&self) -> Rc<Cell<bool>> {
        self.stale.clone()
    }

    pub fn invalidate(&self) {
        self.stale.set(true);
    }

    pub fn is_stale(&self) -> bool {
        self.stale.get()
    }

    /// As of the last refresh.
    pub fn members(&self) -> Rc<[BoneRow]> {
        self.members.clone()
    }

    /// The members that each tick moves. Supplied bones join them when a script asks for them:
    /// until then nothing can ride on them or read them.
    pub fn moving(&self) -> Rc<[BoneRow]> {
        let moving = self.members.iter().filter(|member| self.moves(member));
        moving.cloned().collect()
    }

    /// Notes that a script has these joints' bones, and returns those that were not yet moving.
    pub fn ask_for(&mut self, joints: &[Joint]) -> Vec<BoneRow> {
        let is_new = |member: &&BoneRow| joints.contains(&member.joint) && !self.moves(member);
        let new: Vec<_> = self.members.iter().filter(is_new).cloned().collect();
        for member in &new {
            self.asked_for[member.joint.index()] = true;
        }
        new
    }

    fn moves(&self, member: &BoneRow) -> bool {
        self.asked_for[member.joint.index()] || !self.is_supplied(&member.bone)
    }

    /// Gives up the supplied bone at `joint`, for the user to keep, if it is of this preset.
    pub fn take_supplied(&mut self, joint: Joint, preset: Preset) -> Option<Gd<Node3D>> {
        let (Supplied::All(made_for) | Supplied::Wrist(made_for)) = self.supply.kind?;
        if made_for != preset {
            return None;
        }
        let supplied = &mut self.supply.bones;
        let index = supplied
            .iter()
            .position(|bone| bone.is_instance_valid() && bone.dyn_bind().joint() == joint)?;
        Some(supplied.remove(index).into_gd())
    }

    pub fn is_supplied(&self, bone: &Bone) -> bool {
        self.supply.contains(bone)
    }
}

/// The unsaved bones of a hand that has none of its own, or none at the wrist.
#[derive(Clone, Default)]
pub struct Supply {
    /// Their parent. The hand itself cannot take children while its own become ready.
    pub holder: Option<Gd<Node3D>>,
    pub bones: Vec<Bone>,
    pub kind: Option<Supplied>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Supplied {
    All(Preset),
    Wrist(Preset),
}

impl Supply {
    pub fn contains(&self, bone: &Bone) -> bool {
        let id = bone.instance_id();
        self.bones
            .iter()
            .any(|other| other.instance_id_unchecked() == id)
    }

    /// A freed node cannot even be cloned.
    pub fn forget_freed(&mut self) {
        self.bones.retain(|bone| bone.is_instance_valid());
        self.holder.take_if(|holder| !holder.is_instance_valid());
    }
}
