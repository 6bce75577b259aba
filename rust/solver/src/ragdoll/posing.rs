//! Reads what a ghost asks of each bone, and poses the skeleton as the solved bodies.

use glam::Affine3A;
use tangible_hand::Pose;

use super::figure::{Figure, affine, rigid};
use super::layout::Layout;
use crate::motion::normalized;

/// Where the bones are wanted.
pub struct GhostPose {
    /// The followed skeleton's place in the world, without its scale. Locomotion moves it.
    pub(super) frame: Pose,
    /// In `frame`, as is `skeleton`.
    pub(super) bones: Vec<Affine3A>,
    skeleton: Affine3A,
    /// Which bones differ from the skeleton's own pose.
    copied: Vec<bool>,
}

/// How one body is drawn.
#[derive(Clone, Copy, Debug)]
pub struct Shown {
    /// World space: after the tick before the last, and after the last.
    pub(super) poses: [Pose; 2],
    /// The solved pose in the frame of its target.
    pub(super) offset: Pose,
    /// From 1, on its ghost, to 0, held back from it.
    pub(super) freedom: f32,
}

impl GhostPose {
    /// `poses` are the skeleton's own, in its space. None if `to_world` is singular or not finite.
    pub fn own(to_world: Affine3A, poses: &[Affine3A]) -> Option<Self> {
        Self::in_frame_of(to_world, to_world, poses)
    }

    /// `theirs` has the pose, in the ghost's space, of each bone that the ghost has too. Those bones
    /// keep their own scale, and the others their pose on their parents.
    pub fn copied(
        figure: &Figure,
        [to_world, ghost_to_world]: [Affine3A; 2],
        poses: &[Affine3A],
        theirs: &[Option<Affine3A>],
    ) -> Option<Self> {
        let mut ghost = Self::in_frame_of(ghost_to_world, to_world, poses)?;
        let to_frame = relative(&ghost.frame, ghost_to_world);
        let mut carried = vec![Affine3A::IDENTITY; poses.len()];
        for &bone in &figure.order {
            let wanted = theirs[bone].and_then(|theirs| rigid(&(to_frame * theirs)));
            ghost.copied[bone] = theirs[bone].is_some();
            carried[bone] = match wanted.zip(rigid(&ghost.bones[bone])) {
                Some((wanted, own)) => affine(&(wanted * own.inverse())),
                None if ghost.copied[bone] => Affine3A::NAN,
                None => figure.bones[bone]
                    .parent
                    .map_or(carried[bone], |parent| carried[parent]),
            };
            ghost.bones[bone] = carried[bone] * ghost.bones[bone];
        }
        Some(ghost)
    }

    fn in_frame_of(followed: Affine3A, to_world: Affine3A, poses: &[Affine3A]) -> Option<Self> {
        let turn = rigid(&Affine3A::from_mat3(followed.matrix3.into()))?.rotation;
        let frame = Pose::from_parts(followed.translation.into(), turn);
        let skeleton = relative(&frame, to_world);
        rigid(&skeleton).filter(|_| frame.translation.length() < 1e7)?;
        Some(Self {
            frame,
            bones: poses.iter().map(|pose| skeleton * *pose).collect(),
            skeleton,
            copied: vec![false; poses.len()],
        })
    }

    /// The bones that must change, each with its pose on its parent. `fraction` of the time from the
    /// last tick to the next has passed.
    ///
    /// A body on its ghost is drawn where the ghost is by now, so that an undisturbed animation is
    /// neither late nor tied to the tick rate.
    pub fn local_poses(
        &self,
        figure: &Figure,
        layout: &Layout,
        shown: &[Shown],
        fraction: f32,
    ) -> Vec<(usize, Affine3A)> {
        let corrections = layout.bodies.iter().zip(shown).map(|(body, shown)| {
            let wanted = rigid(&self.bones[body.bone])?;
            let solved = self
                .frame
                .inv_mul(&blend(&shown.poses[0], &shown.poses[1], fraction));
            let drawn = blend(&solved, &(wanted * shown.offset), shown.freedom);
            Some(affine(&(drawn * wanted.inverse())))
        });
        let corrections: Vec<_> = corrections.collect();
        let global = |bone: usize| match layout.owners[bone] {
            Some(body) => Some(corrections[body]? * self.bones[bone]),
            None => Some(self.bones[bone]),
        };
        let local = |(bone, parent): (usize, Option<usize>)| {
            let moves = self.copied[bone]
                || layout.owners[bone] != parent.and_then(|parent| layout.owners[parent]);
            let above = parent
                .map_or(Some(self.skeleton), global)
                .filter(|_| moves)?;
            let local = above.inverse() * global(bone)?;
            (local.is_finite() && local.matrix3.determinant().is_normal()).then_some((bone, local))
        };
        figure
            .bones
            .iter()
            .map(|bone| bone.parent)
            .enumerate()
            .filter_map(local)
            .collect()
    }
}

/// Subtracts positions first, which stays exact far from the world's origin.
fn relative(frame: &Pose, mut transform: Affine3A) -> Affine3A {
    transform.translation -= glam::Vec3A::from(frame.translation);
    Affine3A::from_quat(frame.rotation.inverse()) * transform
}

pub(super) fn blend(from: &Pose, to: &Pose, weight: f32) -> Pose {
    normalized(Pose::from_parts(
        from.translation.lerp(to.translation, weight),
        from.rotation.lerp(to.rotation, weight),
    ))
}
