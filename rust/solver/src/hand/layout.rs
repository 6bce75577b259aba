//! Fits a tree of bones to a tracked hand, and reads all 26 joints back from it.
//!
//! Tracked bones change length, and tracked joints are no pure hinges. Copying their rotations to a
//! rigid chain leaves the fingertips millimeters off, enough to keep a pinch open. So each hinge
//! takes the part of the rotation that it can, and the rest goes into the offset of the next joint.

use glam::{Quat, Vec3};
use tangible_hand::{Finger, HandPose, JOINT_COUNT, Joint, Pose, Side, anatomy};

use crate::motion::{normalized, turn_towards, twist_about};
use crate::{
    Actor, BoneDef, BoneGoal, BoneSettings, Capsule, HandSettings, Link, Move, Shape, Tuning,
};

/// The most that the offset after a hinge may swing out of its plane, in radians.
const FINGER_SLACK: f32 = 0.35;
const THUMB_SLACK: f32 = 0.7;
/// While the hand touches something, its proportions follow this slowly, in m/s and rad/s: a
/// collider that grows into a body pushes with no force limit.
const CAREFUL_SPEED: f32 = 0.01;
const CAREFUL_TURN: f32 = 0.2;
/// A metacarpal's tracked radius is half the wrist's thickness. The palm is thinner, at most this
/// many times as thick as the knuckle, or flat fingers would never reach a table.
const PALM_THICKNESS: f32 = 1.25;
/// The wrist's torque for each newton of its force, in meters.
const WRIST_LEVERAGE: f32 = 0.1;

/// One of a hand's bones, as the user set it.
#[derive(Clone, Debug)]
pub struct HandBone {
    pub joint: Joint,
    pub settings: BoneSettings,
    pub shape: Option<Shape>,
}

pub(crate) struct Layout {
    /// Parents first.
    bones: Vec<Fitting>,
    /// For each joint, the bone that is there or that it rides on.
    owner: [usize; JOINT_COUNT],
    /// Each joint relative to the one before it.
    steps: [Pose; JOINT_COUNT],
    /// Each joint relative to its owner; a bone's own joint relative to the parent bone.
    locals: [Pose; JOINT_COUNT],
    radii: [f32; JOINT_COUNT],
    fitted: bool,
    /// The joint at the start of each capsule.
    pub segments: Vec<Joint>,
    pub capsules: Vec<Capsule>,
    pub goals: Vec<BoneGoal>,
}

/// What a bone's settings mean for its fit. Lengths are at life size.
struct Fitting {
    joint: Joint,
    /// The rotation at rest: the user's, relative to the parent bone, or else `straight`, relative
    /// to the joint before.
    bind: Option<Quat>,
    straight: Quat,
    /// Relative to the parent bone, if the bone does not follow the tracked joint's position.
    position: Option<Vec3>,
    anchor: Option<Vec3>,
    /// For a hinge that curls a finger, the radians that it may leave to the next joint.
    slack: Option<f32>,
    radius: Option<f32>,
}

impl Fitting {
    /// `parent` is the parent bone's joint.
    fn new(joint: Joint, parent: Joint, settings: &BoneSettings, rest: &HandPose) -> Self {
        let at_rest = |from: Joint| rest[from].inv_mul(&rest[joint]);
        let idle = settings.linear_move == Move::None && settings.link != Link::Free;
        let curls = matches!(settings.link, Link::Hinge(hinge) if hinge.axis == 0);
        Self {
            joint,
            bind: settings.bind_pose.map(|pose| pose.rotation),
            straight: match joint.parent() {
                Some(Joint::Wrist) => at_rest(Joint::Wrist).rotation,
                _ => Quat::IDENTITY,
            },
            position: idle.then(|| settings.bind_pose.unwrap_or(at_rest(parent)).translation),
            // A hinge moves its anchor. Other joints stay where the user's bind pose has them.
            anchor: settings
                .bind_pose
                .filter(|_| matches!(settings.link, Link::Configurable(_)))
                .map(|pose| pose.translation),
            slack: (curls && rank(joint) > 0).then_some(match joint.finger() {
                Some(Finger::Thumb) => THUMB_SLACK,
                _ => FINGER_SLACK,
            }),
            radius: settings.radius,
        }
    }
}

/// Parents before children.
const IN_ORDER: [Joint; JOINT_COUNT] = {
    let mut joints = Joint::ALL;
    joints.swap(Joint::Wrist as usize, Joint::Palm as usize);
    joints
};

/// How many joints beyond its finger's knuckle a joint lies. Negative in the palm.
pub(crate) fn rank(joint: Joint) -> i32 {
    joint.finger().map_or(-1, |finger| {
        joint.index() as i32 - finger.knuckle().index() as i32
    })
}

impl Layout {
    pub fn new(side: Side, bones: &[HandBone], scale: f32) -> (Self, Vec<BoneDef>) {
        let rest = anatomy::open_hand(side);
        let mut layout = Self {
            bones: Vec::new(),
            owner: [0; JOINT_COUNT],
            steps: [Pose::IDENTITY; JOINT_COUNT],
            locals: [Pose::IDENTITY; JOINT_COUNT],
            radii: [0.0; JOINT_COUNT],
            fitted: false,
            segments: Vec::new(),
            capsules: Vec::new(),
            goals: Vec::new(),
        };
        let mut defs = Vec::new();
        for joint in IN_ORDER {
            let parent = joint.parent().map(|parent| layout.owner[parent.index()]);
            let bone = bones
                .iter()
                .find(|bone| bone.joint == joint && bone.settings.enabled);
            let settings = match (bone, parent) {
                (Some(bone), _) => bone.settings,
                // The others need something to hang on.
                (None, None) => BoneSettings {
                    kinematic: true,
                    collider_enabled: false,
                    ..BoneSettings::new(Link::Free)
                },
                (None, Some(parent)) => {
                    layout.owner[joint.index()] = parent;
                    if joint.finger().is_some() && rank(joint) < 0 {
                        layout.segments.push(joint);
                    }
                    continue;
                }
            };
            layout.owner[joint.index()] = defs.len();
            layout.segments.push(joint);
            let before = parent.map_or(joint, |parent| layout.bones[parent].joint);
            layout
                .bones
                .push(Fitting::new(joint, before, &settings, &rest));
            let shape = bone.and_then(|bone| bone.shape.clone());
            defs.push(BoneDef {
                parent,
                settings,
                tuning: tuning(joint, scale),
                shape,
            });
        }
        layout.goals = vec![BoneGoal::default(); defs.len()];
        layout.capsules = layout
            .segments
            .iter()
            .map(|joint| Capsule {
                bone: layout.owner[joint.index()],
                ..Capsule::default()
            })
            .collect();
        (layout, defs)
    }

    pub fn bone_joints(&self) -> impl Iterator<Item = Joint> {
        self.bones.iter().map(|bone| bone.joint)
    }

    fn is_bone(&self, joint: Joint) -> bool {
        self.bones[self.owner[joint.index()]].joint == joint
    }

    /// The joint in the frame of the bone that it rides on, or is.
    fn in_owner(&self, joint: Joint) -> Pose {
        if self.is_bone(joint) {
            Pose::IDENTITY
        } else {
            self.locals[joint.index()]
        }
    }

    /// Updates the goals and capsules. `ghost` is at life size. `careful` holds the seconds in
    /// which proportions may change, if they must do so slowly. Those of a finger that is wrapped
    /// around a body stay, since nothing would keep it from growing into that.
    pub fn fit(&mut self, ghost: &HandPose, actor: &Actor, careful: Option<f32>) {
        let scale = actor.scale;
        let careful = careful.filter(|_| self.fitted);
        let mut slack = [Quat::IDENTITY; JOINT_COUNT];
        for joint in IN_ORDER {
            let index = joint.index();
            let Some(parent) = joint.parent() else {
                continue;
            };
            let back = slack[parent.index()] * ghost[parent].rotation.inverse();
            let mut step = Pose::from_parts(
                back * (ghost.position(joint) - ghost.position(parent)) * scale,
                back * ghost[joint].rotation,
            );
            let is_bone = self.is_bone(joint);
            if let Some(dt) = careful {
                let last = self.steps[index];
                let dt = if actor.is_wrapped(self.owner[index]) {
                    0.0
                } else {
                    dt
                };
                step.translation = last
                    .translation
                    .move_towards(step.translation, CAREFUL_SPEED * scale * dt);
                if !is_bone && rank(joint) < 0 {
                    let rotation = turn_towards(last.rotation, step.rotation, CAREFUL_TURN * dt);
                    slack[index] = rotation.inverse() * step.rotation;
                    step.rotation = rotation;
                }
            }
            self.steps[index] = step;
            let before = (!self.is_bone(parent)).then(|| self.locals[parent.index()]);
            let local = &mut self.locals[index];
            *local = before.map_or(step, |before| before * step);
            if !is_bone {
                continue;
            }

            let bone = &self.bones[self.owner[index]];
            let straight = before.map_or(bone.straight, |before| before.rotation * bone.straight);
            let bind = bone.bind.unwrap_or(straight);
            if let Some(position) = bone.position {
                local.translation = position * scale;
            }
            if let Some(most) = bone.slack {
                let bent = (bind.inverse() * local.rotation).normalize();
                let swing = twist_about(bent, 0).inverse() * bent;
                slack[index] = turn_towards(Quat::IDENTITY, swing, most);
            }
            self.goals[self.owner[index]] = BoneGoal {
                local: normalized(*local),
                bind,
                anchor: bone.anchor.map(|anchor| anchor * scale),
            };
        }
        self.fit_capsules(ghost, scale, careful);
        self.fitted = true;
    }

    fn fit_capsules(&mut self, ghost: &HandPose, scale: f32, careful: Option<f32>) {
        for (index, joint) in self.segments.iter().copied().enumerate() {
            let (start, end, tracked) = if joint == Joint::Wrist {
                // The heel of the hand, from the base of the index finger to that of the little one.
                let [a, b] = [Joint::IndexMetacarpal, Joint::LittleMetacarpal]
                    .map(|j| self.steps[j.index()].translation);
                (
                    a * 0.5,
                    b * 0.5,
                    ghost
                        .radius(joint)
                        .min(PALM_THICKNESS * 1.3 * ghost.radius(Joint::MiddleProximal)),
                )
            } else {
                let at = self.in_owner(joint);
                let end = joint
                    .child()
                    .map_or(Vec3::ZERO, |child| self.steps[child.index()].translation);
                let most = joint
                    .child()
                    .map_or(f32::MAX, |child| PALM_THICKNESS * ghost.radius(child));
                (at.translation, at * end, ghost.radius(joint).min(most))
            };
            let bone = self.owner[joint.index()];
            let wanted = self.bones[bone].radius.unwrap_or(tracked).clamp(1e-3, 1.0) * scale;
            let last = self.capsules[index].radius;
            let radius = careful.map_or(wanted, |dt| {
                last + (wanted - last).clamp(-CAREFUL_SPEED * dt, CAREFUL_SPEED * dt)
            });
            self.capsules[index] = Capsule {
                bone,
                start,
                end,
                radius,
            };
            self.radii[joint.index()] = radius;
            if let Some(tip) = joint.child().filter(|child| child.is_tip()) {
                self.radii[tip.index()] = radius;
            }
        }
        if !self.is_bone(Joint::Palm) {
            self.radii[Joint::Palm.index()] = self.radii[Joint::MiddleMetacarpal.index()];
        }
    }

    /// Of the collider about the joint. Zero if there is none.
    pub fn radius(&self, joint: Joint) -> f32 {
        self.radii[joint.index()]
    }

    /// The solved hand in world space. Where a joint has no collider, the radius is the ghost's.
    pub fn read(&self, actor: &Actor, ghost: &HandPose) -> HandPose {
        HandPose {
            joints: Joint::ALL.map(|joint| {
                let owner = actor.pose(self.owner[joint.index()]);
                if self.is_bone(joint) {
                    owner
                } else {
                    owner * self.locals[joint.index()]
                }
            }),
            radii: Joint::ALL.map(|joint| match self.radius(joint) {
                0.0 => ghost.radius(joint) * actor.scale,
                radius => radius,
            }),
        }
    }
}

/// A torque that the user chose grows with the force all the same, while the hand climbs or holds a
/// body that scales its strength.
pub(super) fn wrist_leverage(settings: &HandSettings, scale: f32) -> f32 {
    let chosen = |torque: f32| torque / settings.strength.max(1e-3);
    settings.wrist_torque.map_or(WRIST_LEVERAGE * scale, chosen)
}

/// Masses and inertias are far above life's: an iterative solver cannot pass a 150 N load through
/// bones of a few grams.
fn tuning(joint: Joint, scale: f32) -> Tuning {
    let finger = |leverage: f32, stops| Tuning {
        mass: 0.05,
        inertia: 1e-4,
        center_of_mass: Vec3::Y * 0.012,
        leverage,
        damping: 1.0,
        stops,
    };
    let sideways = Some([-0.6, 0.6]);
    let life = match (joint, rank(joint)) {
        (Joint::Wrist, _) => Tuning {
            mass: 0.6,
            inertia: 3e-3,
            center_of_mass: Vec3::Y * 0.05,
            leverage: WRIST_LEVERAGE,
            damping: 20.0,
            stops: [None; 3],
        },
        (Joint::ThumbMetacarpal, _) => finger(0.015, [Some([-0.9, 0.9]); 3]),
        (Joint::ThumbProximal, _) => finger(0.009, [Some([-0.5, 1.3]), sideways, sideways]),
        (_, ..0) => finger(0.02, [Some([-0.2, 0.3]); 3]),
        (_, 0) => finger(0.01, [Some([-0.9, 1.8]), sideways, sideways]),
        (_, 1) => finger(0.006, [Some([-0.2, 2.0]), sideways, sideways]),
        _ => finger(0.0035, [Some([-0.5, 1.6]), sideways, sideways]),
    };
    Tuning {
        inertia: life.inertia * scale * scale,
        center_of_mass: life.center_of_mass * scale,
        leverage: life.leverage * scale,
        damping: life.damping * scale * scale,
        ..life
    }
}
