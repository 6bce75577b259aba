//! A skeleton whose right mapping is known, and ways to disguise it.

use glam::{Affine3A, EulerRot, Quat, Vec3};
use tangible_hand::anatomy::posed;
use tangible_hand::rig::{Armature, Bone, Bones, Override, Rig, RigError};
use tangible_hand::{Finger, HandPose, JOINT_COUNT, Joint, Pose, Side};

#[derive(Clone)]
pub struct Model {
    pub label: String,
    /// The `rest` of each is its present pose, once the model has been posed.
    pub bones: Vec<Bone>,
    pub to_world: Affine3A,
    pub side: Side,
    pub expected: [Option<usize>; JOINT_COUNT],
}

/// An arbitrary but repeatable rotation.
pub fn any_turn(seed: usize) -> Quat {
    let angle = |step: f32| (seed + 1) as f32 * step;
    Quat::from_euler(EulerRot::XYZ, angle(1.3), angle(2.9), angle(0.7))
}

impl Model {
    pub fn empty(label: &str, side: Side) -> Self {
        Self {
            label: format!("{label} ({})", side.name()),
            bones: Vec::new(),
            to_world: Affine3A::IDENTITY,
            side,
            expected: [None; JOINT_COUNT],
        }
    }

    /// Adds a bone at a point of the skeleton's space, with axes that mean nothing.
    pub fn add(&mut self, name: &str, parent: Option<usize>, at: Vec3) -> usize {
        let global = Affine3A::from_rotation_translation(any_turn(self.bones.len()), at);
        let above = parent.map_or(Affine3A::IDENTITY, |parent| self.global_pose(parent));
        self.bones.push(Bone {
            name: name.into(),
            parent,
            rest: above.inverse() * global,
        });
        self.bones.len() - 1
    }

    pub fn world(&self, bone: usize) -> Affine3A {
        self.to_world * self.global_pose(bone)
    }

    pub fn detect(&self, overrides: &[Override]) -> Result<Rig, RigError> {
        let mirrored = self.to_world.matrix3.determinant() < 0.0;
        Rig::detect(
            Armature::new(self.bones.clone(), mirrored)?,
            self.side,
            overrides,
        )
    }

    pub fn assert_maps(&self) -> Rig {
        let rig = self
            .detect(&[])
            .unwrap_or_else(|error| panic!("{}: {error}", self.label));
        let name = |bone: Option<usize>| bone.map(|bone| &self.bones[bone].name);
        for &joint in &Joint::ALL[1..] {
            let (found, expected) = (rig.bone(joint), self.expected[joint.index()]);
            assert_eq!(name(found), name(expected), "{}: {joint:?}", self.label);
        }
        assert!(!rig.looks_like_other_side(), "{}", self.label);
        rig
    }

    fn variant(&self, change: &str) -> Self {
        Self {
            label: format!("{}, {change}", self.label),
            ..self.clone()
        }
    }

    pub fn nameless(&self) -> Self {
        let mut model = self.variant("nameless");
        for (index, bone) in model.bones.iter_mut().enumerate() {
            bone.name = format!("zq{}", (index * 7919 + 13) % 1009);
        }
        model
    }

    /// In centimeters, turned, and far from the origin.
    pub fn moved(&self) -> Self {
        let mut model = self.variant("moved");
        let by =
            Affine3A::from_scale_rotation_translation(Vec3::splat(100.0), any_turn(5), Vec3::ONE);
        for root in model.bones.iter_mut().filter(|bone| bone.parent.is_none()) {
            root.rest = by * root.rest;
        }
        model.to_world *=
            Affine3A::from_scale_rotation_translation(Vec3::splat(0.013), any_turn(9), Vec3::X);
        model
    }

    pub fn mirrored(&self) -> Self {
        let mut model = self.variant("mirrored");
        model.to_world *= Affine3A::from_scale(Vec3::new(1.0, -1.0, 1.0));
        model.side = self.side.other();
        model
    }

    pub fn reversed(&self) -> Self {
        self.rebuilt("reversed", (0..self.bones.len()).rev().collect())
    }

    pub fn flattened(&self) -> Self {
        let mut model = self.variant("flattened");
        for (index, bone) in model.bones.iter_mut().enumerate() {
            (bone.parent, bone.rest) = (None, self.global_pose(index));
        }
        model
    }

    /// Without the bones of `joints`, and all that hang below them.
    pub fn without(&self, joints: &[Joint]) -> Self {
        let removed: Vec<_> = joints
            .iter()
            .filter_map(|j| self.expected[j.index()])
            .collect();
        let stays = |&bone: &usize| {
            let mut lineage = std::iter::successors(Some(bone), |&b| self.bones[b].parent);
            !lineage.any(|bone| removed.contains(&bone))
        };
        self.rebuilt(
            &format!("without {joints:?}"),
            (0..self.bones.len()).filter(stays).collect(),
        )
    }

    fn rebuilt(&self, change: &str, order: Vec<usize>) -> Self {
        let mut model = self.variant(change);
        let new_index = |old: Option<usize>| order.iter().position(|&bone| Some(bone) == old);
        let bones = order.iter().map(|&old| self.bones[old].clone());
        model.bones = bones
            .map(|bone| Bone {
                parent: new_index(bone.parent),
                ..bone
            })
            .collect();
        model.expected = self.expected.map(new_index);
        model
    }

    pub fn posed_as(&self, rig: &Rig, hand: &HandPose) -> Self {
        let mut model = self.clone();
        rig.pose_bones(hand, self.to_world, &mut Default::default(), &mut model);
        model
    }

    /// Checks fingertips, twist and the rest of the body, for one pose.
    pub fn assert_follows(&self, rig: &Rig, hand: &HandPose) {
        let posed = self.posed_as(rig, hand);
        let label = &self.label;
        for finger in Finger::ALL {
            let joints = finger.joints().iter();
            let chain: Vec<_> = joints
                .filter_map(|&j| Some((j, self.expected[j.index()]?)))
                .collect();
            for &(joint, bone) in chain
                .iter()
                .filter(|(joint, _)| *joint != finger.joints()[0])
            {
                let error = hand
                    .position(joint)
                    .distance(posed.world(bone).translation.into());
                assert!(error < 1e-4, "{label}: {joint:?} is {error} m off");
            }
            let mut parent = self.expected[Joint::Wrist.index()].unwrap();
            for link in chain.windows(2) {
                let [(joint, bone), (next, next_bone)] = [link[0], link[1]];
                let along = self
                    .world(bone)
                    .inverse()
                    .transform_point3(self.world(next_bone).translation.into());
                if next.is_tip() {
                    // The skin goes with the last bone, not with the tip bone.
                    let error = posed
                        .world(bone)
                        .transform_point3(along)
                        .distance(hand.position(next));
                    assert!(
                        error < 1e-4,
                        "{label}: the skin of {next:?} is {error} m off"
                    );
                }
                let change =
                    self.relative_turn(parent, bone).inverse() * posed.relative_turn(parent, bone);
                let twist = 2.0
                    * (change.xyz().dot(along.normalize()) / change.w)
                        .atan()
                        .abs();
                let limit = if finger == Finger::Thumb { 25.0 } else { 20.0 };
                assert!(
                    twist.to_degrees() < limit,
                    "{label}: {joint:?} twists {}°",
                    twist.to_degrees()
                );
                parent = bone;
            }
        }
        if !rig.is_lone_hand() {
            for (index, bone) in self.bones.iter().enumerate() {
                let is_hand = Joint::ALL
                    .iter()
                    .any(|&joint| rig.bone(joint) == Some(index));
                assert!(
                    is_hand || *bone == posed.bones[index],
                    "{label}: {} moved",
                    bone.name
                );
            }
        }
    }

    fn relative_turn(&self, parent: usize, bone: usize) -> Quat {
        let relative = self.world(parent).inverse() * self.world(bone);
        relative.to_scale_rotation_translation().1.normalize()
    }

    pub fn assert_maps_and_follows(&self) {
        let rig = self.assert_maps();
        let place = Pose::from_parts(Vec3::new(0.3, 1.1, -0.4), any_turn(3));
        for (curl, size) in [(0.0, 0.8), (0.5, 1.0), (1.0, 1.15)] {
            self.assert_follows(
                &rig,
                &posed(self.side, [curl; 5], 0.0).transformed(&place, size),
            );
        }
    }
}

impl Bones for Model {
    fn local_pose(&self, bone: usize) -> Affine3A {
        self.bones[bone].rest
    }

    fn global_pose(&self, bone: usize) -> Affine3A {
        let Bone { parent, rest, .. } = self.bones[bone];
        parent.map_or(rest, |parent| self.global_pose(parent) * rest)
    }

    fn set_local_pose(&mut self, bone: usize, pose: Affine3A) {
        self.bones[bone].rest = pose;
    }
}
