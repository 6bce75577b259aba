//! Which node stands for each joint, and the bones that a hand supplies itself.

use std::cell::Cell;
use std::rc::Rc;

use godot::classes::node::InternalMode;
use godot::classes::{Engine, Shape3D};
use godot::prelude::*;
use tangible_hand::{JOINT_COUNT, Joint};
use tangible_solver::{BoneSettings, Preset};

use super::bone::{self, Bone};
use super::{PhysicsHandSkeleton, warnings};
use crate::convert::ToEngine;
use crate::report::{WarnOnce, describe};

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
    stale: Rc<Cell<bool>>,
    /// Whether the simulation has yet to see `members`.
    unseen: bool,
    /// One for each joint, in tree order. Shared, so that they can be moved with no borrow held.
    members: Rc<[BoneRow]>,
    /// By joint.
    asked_for: [bool; JOINT_COUNT],
    supply: Supply,
    supplying: bool,
    doubled: WarnOnce,
    no_wrist: WarnOnce,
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
struct Supply {
    /// Their parent. The hand itself cannot take children while its own become ready.
    holder: Option<Gd<Node3D>>,
    bones: Vec<Bone>,
    kind: Option<Supplied>,
}

#[derive(Clone, Copy, PartialEq)]
enum Supplied {
    All(Preset),
    Wrist(Preset),
}

impl Supply {
    fn contains(&self, bone: &Bone) -> bool {
        let id = bone.instance_id();
        self.bones
            .iter()
            .any(|other| other.instance_id_unchecked() == id)
    }

    /// A freed node cannot even be cloned.
    fn forget_freed(&mut self) {
        self.bones.retain(|bone| bone.is_instance_valid());
        self.holder.take_if(|holder| !holder.is_instance_valid());
    }

    /// Adds and removes nodes, which runs user code.
    fn update(&mut self, hand: &mut Gd<Node3D>, preset: Preset, side: tangible_hand::Side) {
        let mut holder = self.holder(hand);
        let (supplied, own): (Vec<_>, Vec<_>) = bone::below(&hand.clone().upcast())
            .into_iter()
            .partition(|bone| self.contains(bone));
        self.bones = supplied;

        let at_wrist = |bone: &Bone| bone.dyn_bind().joint() == Joint::Wrist;
        let kind = if own.is_empty() {
            Some(Supplied::All(preset))
        } else {
            (!own.iter().any(at_wrist)).then_some(Supplied::Wrist(preset))
        };
        let renew = kind != self.kind || self.bones.is_empty();
        let retired = if renew {
            std::mem::take(&mut self.bones)
        } else {
            Vec::new()
        };
        for old in &retired {
            // Frees the name for its successor.
            old.clone().set_name("Retired");
        }

        let lacks_wrist = !own.iter().chain(&self.bones).any(at_wrist);
        let whole_hand = renew && own.is_empty();
        let rest = tangible_hand::anatomy::open_hand(side);
        for (joint, settings) in preset.bones() {
            if whole_hand || (lacks_wrist && joint == Joint::Wrist) {
                let mut node = bone::create(joint, &settings);
                node.set_transform(rest[joint].godot());
                self.bones.extend(bone::of(&node.clone().upcast()));
                holder.add_child(&node);
            }
        }
        self.kind = kind;

        for old in retired {
            if old.is_instance_valid() {
                retire(old, hand);
            }
        }
    }

    fn holder(&mut self, hand: &mut Gd<Node3D>) -> Gd<Node3D> {
        if let Some(holder) = &self.holder {
            return holder.clone();
        }
        let mut holder = Node3D::new_alloc();
        holder.set_name("PresetBones");
        hand.add_child_ex(&holder)
            .internal(InternalMode::FRONT)
            .done();
        self.holder.insert(holder).clone()
    }
}

/// Frees a supplied bone. What the user attached to it goes to the joint's new bone, or the hand.
fn retire(old: Bone, hand: &Gd<Node3D>) {
    let joint = old.dyn_bind().joint();
    let mut old = old.into_gd();
    let heir = bone::below(&hand.clone().upcast())
        .into_iter()
        .map(|bone| (bone.dyn_bind().joint(), bone.clone().into_gd()))
        .find(|(at, bone)| *at == joint && *bone != old && !old.is_ancestor_of(bone))
        .map(|(_, bone)| bone);
    for mut child in old.get_children().iter_shared() {
        child
            .reparent_ex(heir.as_ref().unwrap_or(hand))
            .keep_global_transform(heir.is_none() && hand.is_inside_tree())
            .done();
    }
    if let Some(mut parent) = old.get_parent() {
        parent.remove_child(&old);
    }
    old.queue_free();
}

impl PhysicsHandSkeleton {
    /// Whether [`Self::take_changed_bones`] has any.
    pub fn has_changed_bones(&self) -> bool {
        self.bone_table.is_stale() || self.bone_table.unseen
    }

    /// The bones sorted by joint, at first and after any change. The wrist is always among them.
    pub fn take_changed_bones(&mut self) -> Option<Vec<BoneSpec>> {
        if self.bone_table.is_stale() {
            self.refresh_bones();
        }
        std::mem::take(&mut self.bone_table.unseen).then(|| {
            self.warn_of_no_wrist();
            self.sorted_bones()
                .iter()
                .map(|bone| {
                    let bone = bone.dyn_bind();
                    BoneSpec {
                        joint: bone.joint(),
                        settings: bone.settings(),
                        shape: bone.shape(),
                    }
                })
                .collect()
        })
    }

    /// Not before the simulation uses the bones, since a script may still be adding them.
    fn warn_of_no_wrist(&mut self) {
        if matches!(self.bone_table.supply.kind, Some(Supplied::Wrist(_))) {
            let name = describe(&self.to_gd().upcast());
            let message = || format!("{name}: {}", warnings::NO_WRIST);
            self.bone_table.no_wrist.warn(message);
        } else {
            self.bone_table.no_wrist.rearm();
        }
    }

    /// The bones in use right now, sorted by joint.
    pub(super) fn sorted_bones(&mut self) -> Vec<Bone> {
        let mut members = self.current_members().to_vec();
        members.sort_by_key(|member| member.joint);
        members.into_iter().map(|member| member.bone).collect()
    }

    pub(super) fn current_members(&mut self) -> Rc<[BoneRow]> {
        let members = &self.bone_table.members;
        // Outside the tree, bones cannot report their changes.
        if self.bone_table.is_stale()
            || !self.base().is_inside_tree()
            || !members.iter().all(|member| member.bone.is_instance_valid())
        {
            self.refresh_bones();
        }
        self.bone_table.members()
    }

    pub(super) fn refresh_bones(&mut self) {
        let mut hand = self.to_gd().upcast::<Node3D>();
        let in_editor = Engine::singleton().is_editor_hint();
        // A handler of `node_added` may ask for the bones while they are being supplied.
        if !in_editor && !self.bone_table.supplying {
            let (preset, side) = (self.preset(), self.side());
            self.bone_table.supply.forget_freed();
            let mut supply = self.bone_table.supply.clone();
            self.bone_table.supplying = true;
            {
                let _reentrant = self.base_mut();
                supply.update(&mut hand, preset, side);
            }
            self.bone_table.supplying = false;
            self.bone_table.supply = supply;
        }

        let frames = [Some(&hand), self.bone_table.supply.holder.as_ref()]
            .map(|frame| frame.map(Gd::instance_id_unchecked));
        let mut members: Vec<BoneRow> = Vec::new();
        let mut doubled = None;
        for bone in bone::below(&hand.clone().upcast()) {
            let joint = bone.dyn_bind().joint();
            if members.iter().any(|member| member.joint == joint) {
                doubled = Some(joint);
                continue;
            }
            let parent = bone.get_parent().map(|parent| parent.instance_id());
            members.push(BoneRow {
                in_hand_frame: frames.contains(&parent) && !bone.is_set_as_top_level(),
                bone,
                joint,
            });
        }
        match doubled.filter(|_| !in_editor) {
            Some(joint) => self.bone_table.doubled.warn(|| {
                let name = describe(&hand.clone().upcast());
                format!("{name}: {}", warnings::doubled(joint))
            }),
            None => self.bone_table.doubled.rearm(),
        }
        self.bone_table.members = members.into();
        self.presenter.set_moving(self.bone_table.moving());
        self.bone_table.stale.set(false);
        self.bone_table.unseen = true;
    }
}
