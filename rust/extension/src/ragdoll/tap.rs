//! Reads a skeleton's poses, as its animation and the user's modifiers left them.

use std::cell::{Cell, Ref, RefCell};
use std::rc::Rc;

use glam::Affine3A;
use godot::classes::{Engine, Skeleton3D, SkeletonModifier3D};
use godot::prelude::*;

use super::warnings::can_be_root;
use crate::convert::ToGlam;
use crate::tree::{alive, lineage};

/// Notes a signal until it is dropped. It starts as if that had been emitted.
struct Listener {
    signal: Signal,
    heard: Rc<Cell<bool>>,
    note: Callable,
}

impl Listener {
    fn new(skeleton: &Gd<Skeleton3D>, name: &str) -> Self {
        let heard = Rc::new(Cell::new(true));
        let flag = heard.clone();
        let note = Callable::from_fn("tangible_note_change", move |_| flag.set(true));
        let signal = Signal::from_object_signal(skeleton, name);
        signal.connect(&note);
        Self {
            signal,
            heard,
            note,
        }
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        if self.signal.object().is_some() {
            self.signal.disconnect(&self.note);
        }
    }
}

pub struct Tap {
    /// It may have been freed.
    node: Gd<Skeleton3D>,
    /// The poses that the user's modifiers left at its last update. Godot undoes them once drawn.
    modified: RefCell<Vec<Affine3A>>,
    children: RefCell<Children>,
    character: Cell<InstanceId>,
    /// Emitted for poses that are set on it, but not for those of its modifiers.
    posed: Listener,
    reordered: Listener,
    entered: Listener,
}

#[derive(Default)]
struct Children {
    /// The user's.
    modifiers: Vec<Gd<SkeletonModifier3D>>,
    /// How many can pose the skeleton, with the internal ones.
    posers: usize,
}

impl Children {
    fn of(skeleton: &Skeleton3D) -> Self {
        // Every skeleton has an internal simulator, which is idle without physical bones.
        let poses = |child: &Gd<Node>| match child.is_class("PhysicalBoneSimulator3D") {
            true => child.get_child_count() > 0,
            false => child.is_class("SkeletonModifier3D") || child.is_class("PhysicalBone3D"),
        };
        let all = skeleton.get_children_ex().include_internal(true).done();
        let own = skeleton.get_children();
        Self {
            modifiers: own.iter_shared().flat_map(Gd::try_cast).collect(),
            posers: all.iter_shared().filter(poses).count(),
        }
    }
}

impl Tap {
    pub fn new(skeleton: &Gd<Skeleton3D>) -> Self {
        Self {
            node: skeleton.clone(),
            modified: RefCell::default(),
            children: RefCell::default(),
            character: Cell::new(skeleton.instance_id()),
            posed: Listener::new(skeleton, "pose_updated"),
            reordered: Listener::new(skeleton, "child_order_changed"),
            entered: Listener::new(skeleton, "tree_entered"),
        }
    }

    pub fn id(&self) -> InstanceId {
        self.node.instance_id_unchecked()
    }

    /// None unless it is in the tree. Not a `Gd`, each use of which checks once more that it is alive.
    pub fn skeleton(&self) -> Option<&Skeleton3D> {
        let skeleton = self.node.is_instance_valid().then(|| &*self.node);
        skeleton.filter(|skeleton| skeleton.is_inside_tree())
    }

    /// Whether a pose has been set on it since this was last asked.
    pub fn was_posed(&self) -> bool {
        self.posed.heard.take()
    }

    /// The moving body that the skeleton belongs to, or else the skeleton. What is below that is part
    /// of the character: its own capsule, hit boxes, a sword.
    pub fn character(&self) -> InstanceId {
        if self.entered.heard.take() {
            let is_body = |id: &InstanceId| alive::<Node>(*id).is_some_and(|it| can_be_root(&it));
            let body = lineage(self.id()).find(is_body);
            self.character.set(body.unwrap_or(self.id()));
        }
        self.character.get()
    }

    fn children(&self, skeleton: &Skeleton3D) -> Ref<'_, Children> {
        if self.reordered.heard.take() {
            self.children.replace(Children::of(skeleton));
        }
        self.children.borrow()
    }

    /// Whether no modifier but the ragdoll's can pose it.
    pub fn has_one_modifier(&self, skeleton: &Skeleton3D) -> bool {
        self.children(skeleton).posers == 1
    }

    fn is_modified(&self, skeleton: &Skeleton3D) -> bool {
        let is_active = |it: &Gd<SkeletonModifier3D>| it.is_instance_valid() && it.is_active();
        self.children(skeleton).modifiers.iter().any(is_active)
    }

    /// Call it in the skeleton's update, after the user's modifiers.
    pub fn note_modified(&self, skeleton: &Skeleton3D) {
        let count = match self.is_modified(skeleton) {
            true => skeleton.get_bone_count(),
            false => 0,
        };
        let poses = (0..count).map(|bone| skeleton.get_bone_global_pose(bone).glam());
        self.modified.replace(poses.collect());
    }

    /// Where it is drawn in a frame, and where it is in a tick.
    pub fn to_world(&self) -> Affine3A {
        match Engine::singleton().is_in_physics_frame() {
            true => self.node.get_global_transform().glam(),
            false => self.node.clone().get_global_transform_interpolated().glam(),
        }
    }

    /// In the skeleton's space.
    pub fn poses(&self, skeleton: &Skeleton3D) -> impl Fn(usize) -> Affine3A {
        let modified = self.modified.borrow();
        let is_modified = !modified.is_empty() && self.is_modified(skeleton);
        move |bone| match modified.get(bone).filter(|_| is_modified) {
            Some(pose) => *pose,
            None => skeleton.get_bone_global_pose(bone as i32).glam(),
        }
    }

    /// The transform in the world, and a pose for each bone. Those that are not `wanted` are not read.
    pub fn read(&self, wanted: impl Fn(usize) -> bool) -> Option<(Affine3A, Vec<Affine3A>)> {
        let skeleton = self.skeleton()?;
        let bones = 0..skeleton.get_bone_count() as usize;
        let pose = self.poses(skeleton);
        let poses = bones.map(|bone| {
            if wanted(bone) {
                pose(bone)
            } else {
                Affine3A::IDENTITY
            }
        });
        Some((self.to_world(), poses.collect()))
    }
}
