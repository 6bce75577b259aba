//! What a user can set on a bone and on a hand. All values are finite, and none is negative unless
//! it is an angle or a coordinate. Where a value is optional, `None` picks what suits the joint.

use glam::{Quat, Vec3};
use tangible_hand::{Joint, Pose};

/// How a bone's position, or its rotation, goes to the ghost's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Move {
    None,
    SetVelocity,
    SetPosition,
    /// By the drives of the bone's joint. On a bone without drives it is the same as `None`.
    Joint,
}

/// A spring and damper towards the ghost: N/m, N s/m and N, or N m/rad, N m s/rad and N m.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Drive {
    pub stiffness: Option<f32>,
    pub damping: Option<f32>,
    pub max_force: Option<f32>,
}

/// One drive for each axis of a joint's frame.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Drives {
    pub linear: [Drive; 3],
    pub angular: [Drive; 3],
}

/// Lower and upper angle in radians, measured from the bind pose.
pub type Limit = [f32; 2];

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ConfigurableLink {
    /// About X, Y and Z of the joint's frame.
    pub limits: [Option<Limit>; 3],
    /// Moves the pivot away from the hand joint, in the bone's frame, in meters.
    pub anchor_offset: Vec3,
    /// Turns the joint's frame, and so its limits and drives, relative to the bone.
    pub axis_rotation: Quat,
    /// How far the bone may slide from its anchor, in meters. Zero locks it.
    pub linear_limit: f32,
    /// Absent on a `RigidBodyConfigurableJointHandBone`, whose joint only connects.
    pub drives: Option<Drives>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct HingeLink {
    /// 0, 1 or 2: the bone's X, Y or Z.
    pub axis: usize,
    /// Goes before the spring.
    pub motor: Option<HingeMotor>,
    pub spring: Option<Drive>,
    pub limit: Option<Limit>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct HingeMotor {
    /// N m.
    pub max_torque: Option<f32>,
    /// rad/s.
    pub max_speed: Option<f32>,
}

/// What connects a bone to its parent.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Link {
    Free,
    Configurable(ConfigurableLink),
    Hinge(HingeLink),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BoneSettings {
    /// A bone that is off touches nothing and rides on its parent in the ghost's pose.
    pub enabled: bool,
    pub link: Link,
    pub linear_move: Move,
    pub angular_move: Move,
    pub kinematic: bool,
    /// kg.
    pub mass: Option<f32>,
    /// 1/s.
    pub linear_damp: f32,
    /// 1/s.
    pub angular_damp: f32,
    pub friction: f32,
    pub bounce: f32,
    /// Meters, at `world_scale` 1. `None` takes the tracked radius.
    pub radius: Option<f32>,
    pub collider_enabled: bool,
    /// The rest pose relative to the parent bone: the zero of limits and the frame of a hinge.
    pub bind_pose: Option<Pose>,
}

impl BoneSettings {
    /// A bone with nothing set but its kind of link.
    pub fn new(link: Link) -> Self {
        let driven = matches!(
            link,
            Link::Hinge(_)
                | Link::Configurable(ConfigurableLink {
                    drives: Some(_),
                    ..
                })
        );
        let moves = if driven {
            Move::Joint
        } else {
            Move::SetVelocity
        };
        Self {
            enabled: true,
            link,
            linear_move: moves,
            angular_move: moves,
            kinematic: false,
            mass: None,
            linear_damp: 0.0,
            angular_damp: 0.0,
            friction: 1.0,
            bounce: 0.0,
            radius: None,
            collider_enabled: true,
            bind_pose: None,
        }
    }
}

/// A ready-made set of bones.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Preset {
    #[default]
    Articulated,
    RigidBodies,
    Kinematic,
}

impl Preset {
    /// The wrist, and three bones for each finger. Metacarpals are part of the wrist's body.
    pub fn bones(self) -> impl Iterator<Item = (Joint, BoneSettings)> {
        let phalanges = tangible_hand::Finger::ALL.into_iter().flat_map(|finger| {
            let knuckle = finger.knuckle().index();
            (0..3).map(move |step| (Joint::ALL[knuckle + step], step > 0))
        });
        std::iter::once((Joint::Wrist, false))
            .chain(phalanges)
            .map(move |(joint, beyond_knuckle)| (joint, self.bone(beyond_knuckle)))
    }

    fn bone(self, beyond_knuckle: bool) -> BoneSettings {
        match self {
            Self::Articulated if beyond_knuckle => BoneSettings::new(Link::Hinge(HingeLink {
                motor: Some(HingeMotor::default()),
                ..HingeLink::default()
            })),
            Self::Articulated => BoneSettings::new(Link::Configurable(ConfigurableLink {
                drives: Some(Drives::default()),
                ..ConfigurableLink::default()
            })),
            Self::RigidBodies => BoneSettings::new(Link::Free),
            Self::Kinematic => BoneSettings {
                kinematic: true,
                ..BoneSettings::new(Link::Free)
            },
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum GrabMode {
    #[default]
    Assisted,
    Friction,
    Manual,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct HandSettings {
    /// The Godot layers that the hand touches.
    pub collision_mask: u32,
    /// The wrist's force limit, in newtons.
    pub strength: f32,
    /// Its torque limit, in N m. `None` follows the force limit.
    pub wrist_torque: Option<f32>,
    /// The limit while the hand carries the player. Zero sends no reaction to the root.
    pub climb_strength: f32,
    pub grab_mode: GrabMode,
    /// How far from closing fingers a body is still taken, in meters at `world_scale` 1.
    pub grab_reach: f32,
    /// Seconds for which a lost hand keeps what it holds.
    pub tracking_grace: f32,
    /// How far the hand may trail its ghost before it returns, in meters at `world_scale` 1.
    pub stuck_distance: f32,
}

impl Default for HandSettings {
    fn default() -> Self {
        Self {
            collision_mask: 0b111,
            strength: 150.0,
            wrist_torque: None,
            climb_strength: 1400.0,
            grab_mode: GrabMode::Assisted,
            grab_reach: 0.03,
            tracking_grace: 1.0,
            stuck_distance: 0.5,
        }
    }
}
