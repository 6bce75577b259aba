//! Reads a ragdoll's ghost from skeletons, and poses its skeleton on each frame.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use glam::Affine3A;
use godot::classes::{Engine, Skeleton3D, SkeletonModifier3D};
use godot::prelude::*;
use tangible_solver::{Figure, GhostPose, Layout, Shown};

use super::tap::Tap;
use crate::convert::{ToEngine, ToGlam};
use crate::skin::Helper;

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
}

impl Link {
    /// Without a separate ghost, only the `wanted` bones get their poses.
    fn read(&self, wanted: impl Fn(usize) -> bool) -> Option<GhostPose> {
        let (to_world, poses) = self.own.read(|bone| self.ghost.is_some() || wanted(bone))?;
        // Bones may have been added or removed since the last tick.
        if poses.len() != self.figure.names().count() {
            return None;
        }
        let Some((ghost, _, matches)) = &self.ghost else {
            return GhostPose::own(to_world, &poses);
        };
        let (ghost_to_world, theirs) = ghost.read(|_| true)?;
        let theirs: Vec<_> = matches
            .iter()
            .map(|bone| theirs.get((*bone)?).copied())
            .collect();
        GhostPose::copied(&self.figure, [to_world, ghost_to_world], &poses, &theirs)
    }

    /// Runs in the update of the ragdoll's own skeleton.
    fn modify(&self, skeleton: &mut Skeleton3D) {
        let was_posed = self.own.was_posed();
        if was_posed || !self.is_drawn(skeleton) {
            self.own.note_modified(skeleton);
            self.draw(skeleton, was_posed);
        }
    }

    /// Whether Godot goes on showing a sleeper as it should, provided that no pose has been set.
    /// Posing it again would cost more than all else that it needs, and have its mesh skinned anew.
    fn is_drawn(&self, skeleton: &Skeleton3D) -> bool {
        let has_stayed = |drawing: &Drawing| skeleton.get_global_transform() == drawing.skeleton;
        self.drawing.borrow().as_ref().is_some_and(has_stayed)
            && self.own.has_one_modifier(skeleton)
    }

    fn draw(&self, skeleton: &mut Skeleton3D, was_posed: bool) {
        let solved = self.solved.borrow();
        let Some(solved) = solved.as_ref().filter(|it| !it.bodies.is_empty()) else {
            // Godot draws a skeleton anew, and says so, only if a pose was set.
            if (solved.is_some() | self.was_shown.take())
                && !was_posed
                && let last @ 0.. = skeleton.get_bone_count() - 1
            {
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
            })
        }) else {
            return;
        };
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
        let ghost = self.read(|bone| solved.layout.is_border(bone))?;
        Some(ghost.local_poses(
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
    modifiers: Vec<Helper<SkeletonModifier3D>>,
}

impl Posing {
    pub fn new(
        figure: &Rc<Figure>,
        skeleton: &Gd<Skeleton3D>,
        ghost: Option<&Gd<Skeleton3D>>,
    ) -> Self {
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
        });
        let mut modifiers = vec![attach_modifier(skeleton, &link, Link::modify)];
        modifiers.extend(ghost.map(|ghost| {
            attach_modifier(ghost, &link, |link, ghost| {
                link.ghost
                    .iter()
                    .for_each(|(tap, ..)| tap.note_modified(ghost))
            })
        }));
        Self { link, modifiers }
    }

    pub fn is_for(&self, figure: &Rc<Figure>, ghost: Option<&Gd<Skeleton3D>>) -> bool {
        let known = self
            .link
            .ghost
            .as_ref()
            .map(|(tap, version, _)| (tap.id(), *version));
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
        self.link.read(|_| true)
    }

    /// None unless it is in the tree.
    pub fn skeleton(&self) -> Option<&Skeleton3D> {
        self.link.own.skeleton()
    }

    /// As [`Self::read`], for these bones alone, in a tick. There must be no separate ghost.
    pub fn read_bones(
        &self,
        skeleton: &Skeleton3D,
        bones: impl Iterator<Item = usize>,
    ) -> Option<GhostPose> {
        let poses: Vec<_> = bones.map(self.link.own.poses(skeleton)).collect();
        GhostPose::own(skeleton.get_global_transform().glam(), &poses)
    }

    /// With `None` the skeleton shows its own pose.
    pub fn show(&self, solved: Option<Solved>) {
        self.link.solved.replace(solved);
        self.link.drawing.take();
    }

    pub fn shows(&self, layout: &Rc<Layout>) -> bool {
        let solved = self.link.solved.borrow();
        solved
            .as_ref()
            .is_some_and(|it| Rc::ptr_eq(&it.layout, layout))
    }

    /// Those of the skeleton and of the ghost.
    pub fn characters(&self) -> impl Iterator<Item = InstanceId> {
        let ghost = self.link.ghost.iter().map(|(tap, ..)| tap);
        ghost.chain([&self.link.own]).map(Tap::character)
    }

    pub fn has_separate_ghost(&self) -> bool {
        self.link.ghost.is_some()
    }
}

impl Drop for Posing {
    fn drop(&mut self) {
        self.show(None);
    }
}

/// A plain modifier, whose signal does the work. Each call of a Rust class's method would take a
/// lock, and make a system call to give it back.
fn attach_modifier(
    skeleton: &Gd<Skeleton3D>,
    link: &Rc<Link>,
    work: fn(&Link, &mut Skeleton3D),
) -> Helper<SkeletonModifier3D> {
    let (link, mut parent) = (link.clone(), skeleton.clone());
    let on_processed = Callable::from_fn("tangible_pose_ragdoll", move |_| {
        if parent.is_instance_valid() {
            work(&link, &mut parent);
        }
    });
    let mut modifier = SkeletonModifier3D::new_alloc();
    modifier.connect("modification_processed", &on_processed);
    // Before the modifier of a physics hand, which has the last word on its own bones.
    Helper::attach(modifier, skeleton.instance_id(), true)
}
