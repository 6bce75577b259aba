//! Reads a ragdoll's ghost from skeletons, and poses its skeleton on each frame.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use glam::Affine3A;
use godot::classes::{Engine, ISkeletonModifier3D, Skeleton3D, SkeletonModifier3D};
use godot::prelude::*;
use tangible_solver::{Figure, GhostPose, Layout, Shown};

use crate::convert::{ToEngine, ToGlam};
use crate::skin::{self, Helper};

/// A skeleton emits it for poses that are set on it, but not for those of its modifiers.
const POSED: &str = "pose_updated";

/// One skeleton, with a modifier of ours on it.
struct Tap {
    skeleton: InstanceId,
    /// It may have been freed.
    node: Gd<Skeleton3D>,
    /// The poses that the user's modifiers left at its last update. Godot undoes them once drawn.
    modified: RefCell<Vec<Affine3A>>,
}

impl Tap {
    fn new(skeleton: &Gd<Skeleton3D>) -> Self {
        Self {
            skeleton: skeleton.instance_id(),
            node: skeleton.clone(),
            modified: RefCell::default(),
        }
    }

    fn skeleton(&self) -> Option<Gd<Skeleton3D>> {
        (self.node.is_instance_valid() && self.node.is_inside_tree()).then(|| self.node.clone())
    }

    fn to_world(skeleton: &mut Gd<Skeleton3D>) -> Affine3A {
        match Engine::singleton().is_in_physics_frame() {
            true => skeleton.get_global_transform().glam(),
            false => skeleton.get_global_transform_interpolated().glam(),
        }
    }

    /// The transform in the world, and the poses in the skeleton's space.
    fn read(&self) -> Option<(Affine3A, Vec<Affine3A>)> {
        let mut skeleton = self.skeleton()?;
        let modified = self.modified.borrow();
        let is_modified =
            modified.len() == skeleton.get_bone_count() as usize && skin::has_modifiers(&skeleton);
        let poses = if is_modified {
            modified.clone()
        } else {
            global_poses(&skeleton)
        };
        Some((Self::to_world(&mut skeleton), poses))
    }
}

/// Not a `Gd`, each use of which checks once more that its object is alive.
fn global_poses(skeleton: &Skeleton3D) -> Vec<Affine3A> {
    (0..skeleton.get_bone_count())
        .map(|bone| skeleton.get_bone_global_pose(bone).glam())
        .collect()
}

/// The result of one tick.
pub struct Solved {
    pub layout: Rc<Layout>,
    /// Empty if they are exactly in the skeleton's own pose.
    pub bodies: Vec<Shown>,
    pub tick: u64,
    /// Whether frames are drawn between ticks.
    pub interpolated: bool,
    /// Whether the bodies are where they were a tick ago.
    pub is_still: bool,
}

/// How a sleeper was last drawn. That holds while its skeleton, and the bones between its bodies,
/// stay as they are.
struct Drawing {
    poses: Vec<(i32, Transform3D)>,
    skeleton: Transform3D,
    between: Vec<(i32, Transform3D)>,
    /// The skeleton's number of children, if no modifier but ours is among them.
    alone_among: Option<i32>,
}

impl Drawing {
    fn is_current(&self, skeleton: &Skeleton3D) -> bool {
        let count = skeleton.get_bone_count();
        let has_stayed =
            |(bone, pose): &(i32, _)| *bone < count && skeleton.get_bone_pose(*bone) == *pose;
        skeleton.get_global_transform() == self.skeleton
            && self.poses.iter().all(|(bone, _)| *bone < count)
            && self.between.iter().all(has_stayed)
    }

    /// Whether Godot goes on showing it, provided that no pose has been set.
    fn lasts(&self, skeleton: &Skeleton3D) -> bool {
        self.alone_among == Some(child_count(skeleton))
            && skeleton.get_global_transform() == self.skeleton
    }
}

fn child_count(skeleton: &Skeleton3D) -> i32 {
    skeleton.get_child_count_ex().include_internal(true).done()
}

/// Every skeleton also has an internal simulator, which is idle without physical bones.
fn has_one_modifier(skeleton: &Skeleton3D) -> bool {
    let poses = |child: &Gd<Node>| match child.is_class("PhysicalBoneSimulator3D") {
        true => child.get_child_count() > 0,
        false => child.is_class("SkeletonModifier3D") || child.is_class("PhysicalBone3D"),
    };
    let children = skeleton.get_children_ex().include_internal(true).done();
    children.iter_shared().filter(poses).count() == 1
}

/// What the tick and the modifiers share.
struct Link {
    figure: Rc<Figure>,
    own: Tap,
    /// With its version, and with its bone for each of the figure's.
    ghost: Option<(Tap, u64, Vec<Option<usize>>)>,
    solved: RefCell<Option<Solved>>,
    drawing: RefCell<Option<Drawing>>,
    /// Whether what was last drawn differs from the skeleton's own pose.
    was_shown: Cell<bool>,
    /// Whether a pose has been set on the skeleton since it was last drawn.
    was_posed: Rc<Cell<bool>>,
}

impl Link {
    fn read(&self) -> Option<GhostPose> {
        let (to_world, poses) = self.own.read()?;
        // Bones may have been added or removed since the last tick.
        if poses.len() != self.figure.names().count() {
            return None;
        }
        let Some((ghost, _, matches)) = &self.ghost else {
            return GhostPose::own(to_world, &poses);
        };
        let (ghost_to_world, theirs) = ghost.read()?;
        let theirs: Vec<_> = matches
            .iter()
            .map(|bone| theirs.get((*bone)?).copied())
            .collect();
        GhostPose::copied(&self.figure, [to_world, ghost_to_world], &poses, &theirs)
    }

    /// Whether the skeleton shows a sleeper as it should already. Posing it again would cost more
    /// than all else that a sleeper needs, and have its mesh skinned anew.
    fn is_drawn(&self) -> bool {
        let lasts = |it: &Drawing| self.own.node.is_instance_valid() && it.lasts(&self.own.node);
        !self.was_posed.take() && self.drawing.borrow().as_ref().is_some_and(lasts)
    }

    fn draw(&self, skeleton: &mut Gd<Skeleton3D>) {
        let solved = self.solved.borrow();
        let Some(solved) = solved.as_ref().filter(|it| !it.bodies.is_empty()) else {
            // Godot draws a skeleton anew, and says so, only if a pose was set.
            let last = skeleton.get_bone_count() - 1;
            if last >= 0 && (solved.is_some() | self.was_shown.take()) {
                let position = skeleton.get_bone_pose_position(last);
                skeleton.set_bone_pose_position(last, position);
            }
            return;
        };
        self.was_shown.set(true);
        let keeps = solved.is_still && self.ghost.is_none();
        let kept = self.drawing.take().filter(|it| it.is_current(skeleton));
        let Some(drawing) = kept.or_else(|| {
            let poses = self.local_poses()?.into_iter();
            let between = keeps.then(|| solved.layout.bones_between(&self.figure));
            let between = between.into_iter().flatten().map(|bone| bone as i32);
            Some(Drawing {
                poses: poses
                    .map(|(bone, pose)| (bone as i32, pose.godot()))
                    .collect(),
                skeleton: skeleton.get_global_transform(),
                between: between
                    .map(|bone| (bone, skeleton.get_bone_pose(bone)))
                    .collect(),
                alone_among: (keeps && has_one_modifier(skeleton)).then(|| child_count(skeleton)),
            })
        }) else {
            return;
        };
        let skeleton = &mut **skeleton;
        for (bone, pose) in &drawing.poses {
            skeleton.set_bone_pose(*bone, *pose);
        }
        self.drawing.replace(keeps.then_some(drawing));
    }

    fn local_poses(&self) -> Option<Vec<(usize, Affine3A)>> {
        let solved = self.solved.borrow();
        let solved = solved.as_ref()?;
        let engine = Engine::singleton();
        let between = solved.interpolated
            && !engine.is_in_physics_frame()
            && solved.tick == engine.get_physics_frames();
        let fraction = if between {
            engine.get_physics_interpolation_fraction() as f32
        } else {
            1.0
        };
        Some(self.read()?.local_poses(
            &self.figure,
            &solved.layout,
            &solved.bodies,
            fraction.clamp(0.0, 1.0),
        ))
    }
}

/// For each bone of the figure, the ghost's bone of the same name.
pub fn match_bones(figure: &Figure, ghost: &Gd<Skeleton3D>) -> Vec<Option<usize>> {
    figure
        .names()
        .map(|name| usize::try_from(ghost.find_bone(name)).ok())
        .collect()
}

/// Ties a ragdoll to its skeleton and its ghost until it is dropped.
pub struct Posing {
    link: Rc<Link>,
    modifiers: Vec<Helper<TangibleRagdollModifier>>,
    on_posed: Callable,
}

impl Posing {
    pub fn new(
        figure: &Rc<Figure>,
        skeleton: &Gd<Skeleton3D>,
        ghost: Option<&Gd<Skeleton3D>>,
    ) -> Self {
        let was_posed = Rc::new(Cell::new(true));
        let flag = was_posed.clone();
        let on_posed = Callable::from_fn("tangible_note_pose", move |_| flag.set(true));
        skeleton.clone().connect(POSED, &on_posed);
        let link = Rc::new(Link {
            figure: figure.clone(),
            own: Tap::new(skeleton),
            ghost: ghost.map(|ghost| {
                (
                    Tap::new(ghost),
                    ghost.get_version(),
                    match_bones(figure, ghost),
                )
            }),
            solved: RefCell::default(),
            drawing: RefCell::default(),
            was_shown: Cell::default(),
            was_posed,
        });
        let attach = |skeleton: &Gd<Skeleton3D>| {
            let mut modifier = TangibleRagdollModifier::new_alloc();
            modifier.bind_mut().link = Some(link.clone());
            // Before the modifier of a physics hand, which has the last word on its own bones.
            Helper::attach(modifier, skeleton.instance_id(), true)
        };
        let modifiers = std::iter::once(skeleton).chain(ghost).map(attach).collect();
        Self {
            link,
            modifiers,
            on_posed,
        }
    }

    pub fn is_for(&self, figure: &Rc<Figure>, ghost: Option<&Gd<Skeleton3D>>) -> bool {
        let known = self
            .link
            .ghost
            .as_ref()
            .map(|(tap, version, _)| (tap.skeleton, *version));
        Rc::ptr_eq(&self.link.figure, figure)
            && known == ghost.map(|ghost| (ghost.instance_id(), ghost.get_version()))
            && self
                .modifiers
                .iter()
                .all(|modifier| modifier.get().is_some())
    }

    /// False if there is a ghost, and it has none of these bones.
    pub fn matches_any(&self, mut bones: impl Iterator<Item = usize>) -> bool {
        self.link
            .ghost
            .as_ref()
            .is_none_or(|(_, _, matches)| bones.any(|bone| matches[bone].is_some()))
    }

    /// None if a skeleton's transform is singular or not finite.
    pub fn read(&self) -> Option<GhostPose> {
        self.link.read()
    }

    /// As [`Self::read`], for these bones alone, in a tick. There must be no separate ghost.
    pub fn read_bones(
        &self,
        skeleton: &Skeleton3D,
        bones: impl Iterator<Item = usize>,
    ) -> Option<GhostPose> {
        let modified = self.link.own.modified.borrow();
        let pose = |bone: usize| match modified.get(bone) {
            Some(pose) => *pose,
            None => skeleton.get_bone_global_pose(bone as i32).glam(),
        };
        let poses: Vec<_> = bones.map(pose).collect();
        GhostPose::own(skeleton.get_global_transform().glam(), &poses)
    }

    /// With `None` the skeleton shows its own pose.
    pub fn show(&self, solved: Option<Solved>) {
        self.link.solved.replace(solved);
        self.link.drawing.take();
    }

    pub fn has_separate_ghost(&self) -> bool {
        self.link.ghost.is_some()
    }
}

impl Drop for Posing {
    fn drop(&mut self) {
        self.show(None);
        if self.link.own.node.is_instance_valid() {
            self.link.own.node.clone().disconnect(POSED, &self.on_posed);
        }
    }
}

/// Notes a skeleton's pose for a [GhostRagdoll], and poses the ragdoll's own skeleton.
#[derive(GodotClass)]
#[class(internal, init, base = SkeletonModifier3D)]
struct TangibleRagdollModifier {
    link: Option<Rc<Link>>,
    base: Base<SkeletonModifier3D>,
}

#[godot_api]
impl ISkeletonModifier3D for TangibleRagdollModifier {
    fn process_modification(&mut self) {
        let Some(link) = self.link.as_ref().filter(|link| !link.is_drawn()) else {
            return;
        };
        let Some(mut skeleton) = self.base().get_skeleton() else {
            return;
        };
        let is_own = link.own.skeleton == skeleton.instance_id();
        let tap = link
            .ghost
            .as_ref()
            .filter(|_| !is_own)
            .map_or(&link.own, |(tap, ..)| tap);
        tap.modified.replace(match skin::has_modifiers(&skeleton) {
            true => global_poses(&skeleton),
            false => Vec::new(),
        });
        if is_own {
            link.draw(&mut skeleton);
        }
    }
}
