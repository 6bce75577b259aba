//! Finds a hand's bones, and supplies those that it lacks.

use std::rc::Rc;

use godot::classes::Engine;
use godot::classes::node::InternalMode;
use godot::prelude::*;
use tangible_hand::Joint;
use tangible_solver::Preset;

use super::PhysicsHandSkeleton;
use super::bone::{self, Bone, warnings};
use super::bone_table::{BoneRow, BoneSpec, Supplied, Supply};
use crate::convert::ToEngine;
use crate::report::describe;

impl Supply {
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
    /// In tree order. It does not bind the hand, which may be what asks a bone for its warnings.
    pub(super) fn first_bone_at(this: Gd<Self>, joint: Joint) -> Option<Bone> {
        let mut bones = bone::below(&this.upcast()).into_iter();
        bones.find(|bone| bone.dyn_bind().joint() == joint)
    }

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
