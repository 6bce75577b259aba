//! The bones that advance together: those of one rig or, without a rig, of one skeleton.

use std::collections::HashMap;
use std::rc::Rc;

use godot::classes::{Bone2D, CanvasItem, Skeleton2D};
use godot::prelude::*;
use tangible_sway::CharacterSpace;

use super::bone::Bone;
use super::chains::{self, Entry, LinkFrame};
use super::member::{Rig, RigConfig, Slot, UpdateMode};
use super::modified::Skeleton;
use super::preview_state::Preview;
use crate::convert::ToGlam;

/// How time passes for a group's constraints.
#[derive(Clone, Copy)]
pub enum Time {
    /// Seconds, for those that can process.
    Frame(f64),
    /// Seconds, for all of them.
    Forced(f64),
    Held,
}

#[derive(Default)]
pub struct Group {
    pub rig: Option<Rc<Rig>>,
    /// The node whose scale is the character's size: the rig's root, or the skeleton.
    pub root: Option<InstanceId>,
    pub space: CharacterSpace,
    pub bones: Vec<Bone>,
    pub entries: Vec<Entry>,
    pub skeletons: Vec<Skeleton>,
    pub preview: Preview,
    index_of: HashMap<InstanceId, usize>,
    /// The rig's settings that the slots were tuned for.
    tuned_for: Option<RigConfig>,
    /// Off only if no bone is being written by something else. That spares the passes over them
    /// between updates, each of which misses the cache in a large scene.
    maybe_driven: bool,
}

impl Group {
    /// Call `rebuild` after the last change to the bones.
    pub fn insert(&mut self, id: InstanceId, bone: Bone) {
        for slot in &bone.slots {
            slot.member.rig.set(self.rig.as_ref().map(|rig| rig.id));
            slot.member.changed.set(true);
        }
        self.index_of.insert(id, self.bones.len());
        self.bones.push(bone);
    }

    pub fn remove(&mut self, id: InstanceId) -> Option<Bone> {
        let index = self.index_of.remove(&id)?;
        let bone = self.bones.swap_remove(index);
        if let Some(moved) = self.bones.get(index) {
            self.index_of
                .insert(moved.node.instance_id_unchecked(), index);
        }
        Some(bone)
    }

    pub fn bone_mut(&mut self, id: InstanceId) -> Option<&mut Bone> {
        self.maybe_driven = true;
        self.bones.get_mut(*self.index_of.get(&id)?)
    }

    /// Takes others' writes into the bones' poses.
    pub fn read(&mut self) {
        self.maybe_driven = true;
        self.bones.iter_mut().for_each(Bone::read);
    }

    /// Call it once a physics tick.
    pub fn tick(&mut self) {
        if self.maybe_driven {
            self.bones.iter_mut().for_each(|bone| bone.pose.tick());
            self.maybe_driven =
                self.has_driven_bones() || self.skeletons.iter().any(|s| s.is_modified);
        }
    }

    pub fn slots(&mut self) -> impl Iterator<Item = &mut Slot> {
        self.bones.iter_mut().flat_map(|bone| &mut bone.slots)
    }

    pub fn rebuild(&mut self) {
        self.entries = chains::flatten(&self.bones, &self.index_of, &self.entries);
        self.maybe_driven = true;
        self.skeletons.clear();
        self.preview.invalidate();
        let mut skeleton_at: HashMap<InstanceId, Option<usize>> = HashMap::new();
        for (index, bone) in self.bones.iter().enumerate() {
            if bone.node.is_instance_valid()
                && let Some(at) = find_skeleton(&bone.node, &mut skeleton_at, &mut self.skeletons)
            {
                self.skeletons[at].bones.push(index);
            }
        }
        self.inspect_skeletons();
    }

    pub fn update_mode(&self) -> UpdateMode {
        let rig = self.rig.as_ref();
        rig.map_or(UpdateMode::Idle, |rig| rig.config.get().update_mode)
    }

    /// Polls what Godot changes without a signal.
    pub fn measure(&mut self) {
        self.bones.iter_mut().for_each(Bone::measure);
    }

    /// Follows a change of any node's `top_level`, which has no signal either.
    pub fn check_links(&mut self) {
        let is_stale = |entry: &Entry| {
            let item = match &entry.source {
                LinkFrame::Anchor(_) => return false,
                LinkFrame::Between(item) => item.is_instance_valid().then(|| item.clone()),
                LinkFrame::Bone(index) => {
                    let node = &self.bones[*index].node;
                    node.is_instance_valid().then(|| node.clone().upcast())
                }
            };
            item.is_some_and(|item| match entry.parent {
                Some(_) => item.is_set_as_top_level(),
                None => chains::parent_item(&item).is_some(),
            })
        };
        if self.entries.iter().any(is_stale) {
            self.rebuild();
        }
    }

    pub fn advance(&mut self, time: Time) {
        self.inspect_skeletons();
        self.simulate(time);
        self.show();
    }

    /// Reads the poses and works out the sway, without showing it.
    pub fn simulate(&mut self, time: Time) {
        let config = self.rig.as_ref().map(|rig| rig.config.get());
        let rig_changed = std::mem::replace(&mut self.tuned_for, config) != config;
        let root = self
            .root
            .and_then(|id| Gd::<CanvasItem>::try_from_instance_id(id).ok());
        let was_flat = root
            .filter(|root| root.is_inside_tree())
            .is_some_and(|root| self.space.follow(root.get_global_transform().glam()));
        let reset_all = self.rig.as_ref().is_some_and(|rig| rig.reset.take()) || was_flat;
        let teleport_distance = config.map_or(0.0, |rig| rig.environment.teleport_distance);

        for at in 0..self.entries.len() {
            let (earlier, rest) = self.entries.split_at_mut(at);
            let entry = &mut rest[0];
            let parent = entry.parent_link(earlier, &self.space);
            let local = match &entry.source {
                LinkFrame::Anchor(item) if item.is_instance_valid() => {
                    item.get_global_transform().glam()
                }
                LinkFrame::Between(item) if item.is_instance_valid() => item.get_transform().glam(),
                LinkFrame::Anchor(_) | LinkFrame::Between(_) => continue,
                LinkFrame::Bone(index) => {
                    let bone = &mut self.bones[*index];
                    bone.read();
                    self.maybe_driven |= bone.pose.is_driven();
                    bone.pose.matrix()
                }
            };
            entry.link.place(Some(parent), local, teleport_distance);

            let LinkFrame::Bone(index) = entry.source else {
                continue;
            };
            let bone = &mut self.bones[index];
            for slot in &mut bone.slots {
                if slot.member.changed.take() || rig_changed {
                    slot.retune(config.as_ref());
                }
                if reset_all {
                    slot.state.reset();
                }
                let delta = match time {
                    Time::Frame(delta) if !slot.member.paused.get() => Some(delta),
                    Time::Forced(delta) => Some(delta),
                    Time::Frame(_) | Time::Held => None,
                };
                slot.constrain(&mut entry.link, bone.shape, delta);
            }
        }
    }

    /// Puts the latest simulation on the nodes.
    pub fn show(&mut self) {
        for entry in &self.entries {
            if let LinkFrame::Bone(index) = entry.source {
                let parent = entry.parent_link(&self.entries, &self.space);
                self.bones[index].show(entry.link.displaced_local(Some(parent)));
            }
        }
        self.redraw_skeletons();
    }

    /// Takes the sway off the bones that something else is writing.
    pub fn uncover(&mut self) {
        self.for_each_driven(Bone::uncover);
    }

    /// Puts it back on.
    pub fn cover(&mut self) {
        if !self.maybe_driven && self.update_mode() != UpdateMode::Manual {
            return;
        }
        self.inspect_skeletons();
        self.for_each_driven(Bone::cover);
        self.redraw_skeletons();
    }

    pub fn has_driven_bones(&self) -> bool {
        self.maybe_driven && self.bones.iter().any(|bone| bone.pose.is_driven())
    }

    pub fn release(&mut self) {
        self.inspect_skeletons();
        self.maybe_driven = true;
        self.bones.iter_mut().for_each(Bone::release);
    }

    pub fn reset(&mut self) {
        self.slots().for_each(|slot| slot.state.reset());
    }

    pub fn inspect_skeletons(&mut self) {
        for skeleton in &mut self.skeletons {
            skeleton.inspect(&mut self.bones);
            self.maybe_driven |= skeleton.is_modified;
        }
    }

    fn redraw_skeletons(&self) {
        for skeleton in &self.skeletons {
            skeleton.redraw(&self.bones);
        }
    }

    fn for_each_driven(&mut self, act: fn(&mut Bone)) {
        if !self.maybe_driven {
            return;
        }
        for skeleton in self
            .skeletons
            .iter()
            .filter(|skeleton| skeleton.is_modified)
        {
            for &index in &skeleton.bones {
                self.bones[index].pose.expect_writes();
            }
        }
        let driven = self.bones.iter_mut().filter(|bone| bone.pose.is_driven());
        driven.for_each(act);
    }
}

/// The index in `skeletons` of the one that `bone` belongs to, which is added if it is new.
/// `known` has the answer for each node that an earlier search passed.
fn find_skeleton(
    bone: &Gd<Node2D>,
    known: &mut HashMap<InstanceId, Option<usize>>,
    skeletons: &mut Vec<Skeleton>,
) -> Option<usize> {
    let mut passed = Vec::new();
    let mut node: Gd<Node> = bone.clone().try_cast::<Bone2D>().ok()?.upcast();
    let found = loop {
        if let Some(&found) = known.get(&node.instance_id()) {
            break found;
        }
        passed.push(node.instance_id());
        if let Ok(skeleton) = node.clone().try_cast::<Skeleton2D>() {
            skeletons.push(Skeleton::new(skeleton));
            break Some(skeletons.len() - 1);
        }
        match node
            .try_cast::<Bone2D>()
            .ok()
            .and_then(|bone| bone.get_parent())
        {
            Some(parent) => node = parent,
            None => break None,
        }
    };
    known.extend(passed.into_iter().map(|id| (id, found)));
    found
}
