//! One body of an actor: how it is built, what it is asked to do, and where it is.

use glam::{Quat, Vec3};
use rapier3d::prelude::{ImpulseJointHandle, MassProperties, RigidBodyHandle};
use tangible_hand::Pose;

use crate::motion::{Twist, angle_about, turn_towards, twist_about};
use crate::{BoneSettings, Drive, Limit, Link, Move, Shape};

/// What suits a bone when its settings leave the choice open.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tuning {
    /// kg.
    pub mass: f32,
    /// kg m², about any axis, at that mass.
    pub inertia: f32,
    /// In the bone's frame.
    pub center_of_mass: Vec3,
    /// The torque limit for each newton of the actor's strength, in meters.
    pub leverage: f32,
    /// Of the angular drive, in N m s/rad.
    pub damping: f32,
    /// How far contacts may bend the joint about each axis where the user sets no limit. The ghost
    /// may go further.
    pub stops: [Option<Limit>; 3],
}

#[derive(Clone, Debug)]
pub struct BoneDef {
    /// An earlier bone. Only the first has none.
    pub parent: Option<usize>,
    pub settings: BoneSettings,
    pub tuning: Tuning,
    /// Takes the place of the bone's first capsule.
    pub shape: Option<Shape>,
}

/// The ghost's pose of a bone, relative to the parent bone.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct BoneGoal {
    pub local: Pose,
    /// The rotation at rest, which limits and hinges are measured from.
    pub bind: Quat,
    /// Where the joint holds the bone, if not at the ghost's position.
    pub anchor: Option<Vec3>,
}

/// A collider, in the frame of its bone.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Capsule {
    pub bone: usize,
    pub start: Vec3,
    pub end: Vec3,
    pub radius: f32,
}

/// How one channel of a bone, its position or its rotation, is moved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Channel {
    Idle,
    /// By a force-limited motor that pushes against the root.
    FromRoot,
    /// By the motors of the joint to its parent.
    FromParent,
    /// Placed, with no force limit.
    Placed,
}

#[derive(Clone, Debug)]
pub(crate) struct Bone {
    pub def: BoneDef,
    pub linear: Channel,
    pub angular: Channel,
    /// Whether a Rapier joint ties it to its parent.
    pub jointed: bool,
    /// Whether its target hangs on the parent's solved pose, not the parent's target.
    pub rides: bool,
    pub kinematic: bool,
    /// Whether, with nothing in its way, it is known to be wherever its target is.
    pub follows_exactly: bool,
    /// The joint's frame on the parent.
    pub frame: Pose,
    /// The nearest pose to the ghost's that the joint allows, relative to the parent.
    pub local: Pose,
    pub last_local: Pose,
    pub target: Pose,
    pub last_target: Pose,
    pub pose: Pose,
    /// At the center of mass.
    pub velocity: Twist,
    /// The rotation in the joint's frame at which friction holds the joint, and that of a tick ago.
    pub stuck_at: Quat,
    pub was_at: Quat,
    pub handles: Option<Handles>,
    /// Multiplies its mass, and its inertia, while it bears a load.
    pub mass_scale: [f32; 2],
    /// Of a body that is welded to it, in its frame.
    pub payload: Option<MassProperties>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Handles {
    pub body: RigidBodyHandle,
    pub to_parent: Option<ImpulseJointHandle>,
    pub to_root: Option<ImpulseJointHandle>,
}

impl Bone {
    pub fn new(mut def: BoneDef) -> Self {
        let settings = def.settings;
        let linked = def.parent.is_some() && settings.link != Link::Free;
        let channel = |mode: Move, driven: bool| match mode {
            Move::None => Channel::Idle,
            _ if settings.kinematic => Channel::Placed,
            Move::Joint if !settings.link.has_drives() => Channel::Idle,
            Move::SetPosition => Channel::Placed,
            Move::SetVelocity => Channel::FromRoot,
            Move::Joint if !driven => Channel::Idle,
            Move::Joint if linked => Channel::FromParent,
            Move::Joint => Channel::FromRoot,
        };
        let mut linear = channel(settings.linear_move, true);
        let mut angular = channel(
            settings.angular_move,
            settings.link.angular_drive(0).is_some(),
        );
        // A joint would pass the unlimited force on to the parent, so the bone rides on it instead.
        let rides = linked && (linear == Channel::Placed || angular == Channel::Placed);
        if rides {
            linear = Channel::Placed;
            if angular == Channel::FromParent {
                angular = Channel::FromRoot;
            }
        }
        let kinematic =
            settings.kinematic || (linear, angular) == (Channel::Placed, Channel::Placed);
        // It is the joint that is placed, so the bone must turn about that.
        if linear == Channel::Placed {
            def.tuning.center_of_mass = Vec3::ZERO;
        }
        let mut bone = Self {
            follows_exactly: false,
            def,
            linear,
            angular,
            jointed: linked && !rides && !kinematic,
            rides,
            kinematic,
            frame: Pose::IDENTITY,
            local: Pose::IDENTITY,
            last_local: Pose::IDENTITY,
            target: Pose::IDENTITY,
            last_target: Pose::IDENTITY,
            pose: Pose::IDENTITY,
            velocity: Twist::default(),
            stuck_at: Quat::IDENTITY,
            was_at: Quat::IDENTITY,
            handles: None,
            mass_scale: [1.0; 2],
            payload: None,
        };
        bone.retune(settings.link);
        bone
    }

    /// `link` must be of the kind that the bone was built with.
    pub fn retune(&mut self, link: Link) {
        self.def.settings.link = link;
        self.follows_exactly = (self.linear != Channel::Idle || self.jointed)
            && self.angular != Channel::Idle
            && (self.kinematic || self.def.is_plain());
    }

    pub fn mass(&self) -> f32 {
        self.bare_mass() * self.mass_scale[0]
    }

    pub fn inertia(&self) -> f32 {
        self.bare_inertia() * self.mass_scale[1]
    }

    pub fn bare_mass(&self) -> f32 {
        self.def
            .settings
            .mass
            .unwrap_or(self.def.tuning.mass)
            .clamp(1e-3, 1e4)
    }

    pub fn bare_inertia(&self) -> f32 {
        self.def.tuning.inertia * self.bare_mass() / self.def.tuning.mass
    }

    pub fn center(&self) -> Vec3 {
        self.def.tuning.center_of_mass
    }

    /// With its payload.
    pub fn mass_properties(&self) -> MassProperties {
        let own = MassProperties::new(self.center(), self.mass(), Vec3::splat(self.inertia()));
        self.payload.map_or(own, |payload| own + payload)
    }

    /// From its own center of mass to the one that it shares with its payload, in world axes.
    pub fn lever(&self) -> Vec3 {
        self.payload.map_or(Vec3::ZERO, |payload| {
            let share = payload.mass() / (payload.mass() + self.mass());
            self.pose.rotation * (payload.local_com - self.center()) * share
        })
    }

    /// Whether forces alone move it.
    pub fn is_free_body(&self) -> bool {
        !self.kinematic && self.linear != Channel::Placed && self.angular != Channel::Placed
    }

    /// Whether anything moves it towards its target's position.
    pub fn is_driven(&self) -> bool {
        self.linear != Channel::Idle
    }

    /// The nearest rotation that its joint allows. Both are relative to the parent.
    pub fn nearest_allowed(&self, rotation: Quat) -> Quat {
        let (link, frame) = (&self.def.settings.link, self.frame.rotation);
        let pivot = link.pivot().rotation;
        (frame * link.allow(frame.inverse() * rotation * pivot) * pivot.inverse()).normalize()
    }

    /// Its rotation in a flat hand, relative to the parent.
    pub fn open_rotation(&self) -> Quat {
        self.nearest_allowed(
            self.frame.rotation * self.def.settings.link.pivot().rotation.inverse(),
        )
    }

    /// The same, bent back from the palm by this many radians.
    pub fn overstretched(&self, angle: f32) -> Quat {
        let open = self.open_rotation();
        let backwards = (open * Vec3::Y).cross(Vec3::NEG_Z).normalize_or_zero();
        self.nearest_allowed(Quat::from_scaled_axis(backwards * angle) * open)
    }

    /// `most_turn` is the radians by which the goal may differ from the last one.
    pub fn set_goal(&mut self, goal: &BoneGoal, scale: f32, most_turn: Option<f32>) {
        let link = &self.def.settings.link;
        let anchor = goal.anchor.unwrap_or(goal.local.translation);
        let rotation = match most_turn.filter(|_| !self.kinematic) {
            Some(most) => turn_towards(self.local.rotation, goal.local.rotation, most),
            None => goal.local.rotation,
        };
        self.last_local = self.local;
        self.frame = Pose::from_parts(anchor, goal.bind);
        let pivot = link.pivot();
        if pivot == Pose::IDENTITY && link.slide() == 0.0 {
            let turned = link.allow(goal.bind.inverse() * rotation);
            self.local = Pose::from_parts(anchor, goal.bind * turned);
            return;
        }
        self.frame *= pivot;
        let to_frame = self.frame.rotation.inverse();
        let slide = Vec3::splat(link.slide() * scale);
        let slid = (to_frame * (goal.local.translation - anchor)).clamp(-slide, slide);
        let turned = link.allow(to_frame * rotation * pivot.rotation);
        self.local = self.frame * Pose::from_parts(slid, turned) * pivot.inverse();
    }
}

impl BoneDef {
    /// Whether its drives, damping and mass are those that suit it.
    fn is_plain(&self) -> bool {
        let settings = &self.settings;
        let plain_drives = match settings.link {
            Link::Free => true,
            Link::Configurable(link) => link
                .drives
                .is_none_or(|drives| drives == Default::default()),
            Link::Hinge(link) => link.motor == Some(Default::default()),
        };
        plain_drives
            && settings.linear_damp == 0.0
            && settings.angular_damp == 0.0
            && (settings.mass.is_none() || self.parent.is_none())
    }
}

impl Link {
    fn has_drives(&self) -> bool {
        match self {
            Self::Free => false,
            Self::Configurable(link) => link.drives.is_some(),
            Self::Hinge(_) => true,
        }
    }

    /// The joint's frame on the bone.
    pub(crate) fn pivot(&self) -> Pose {
        match self {
            Self::Configurable(link) => Pose::from_parts(link.anchor_offset, link.axis_rotation),
            Self::Free | Self::Hinge(_) => Pose::IDENTITY,
        }
    }

    pub(crate) fn limits(&self) -> [Option<Limit>; 3] {
        let limits = match self {
            Self::Free => [None; 3],
            Self::Configurable(link) => link.limits,
            Self::Hinge(link) => {
                std::array::from_fn(|axis| link.limit.filter(|_| axis == link.axis))
            }
        };
        limits.map(|limit| limit.map(|[a, b]| [a.min(b), a.max(b)]))
    }

    /// None where nothing drives the rotation. A hinge's motor goes before its spring.
    pub(crate) fn angular_drive(&self, axis: usize) -> Option<Drive> {
        match self {
            Self::Free => None,
            Self::Configurable(link) => Some(link.drives?.angular[axis]),
            Self::Hinge(link) => match link.motor {
                Some(motor) => Some(Drive {
                    max_force: motor.max_torque,
                    ..Drive::default()
                }),
                None => link.spring,
            },
        }
    }

    pub(crate) fn linear_drive(&self, axis: usize) -> Drive {
        match self {
            Self::Configurable(link) => link.drives.map(|d| d.linear[axis]).unwrap_or_default(),
            Self::Free | Self::Hinge(_) => Drive::default(),
        }
    }

    /// The nearest rotation that the joint allows. Both are in the joint's frame.
    fn allow(&self, rotation: Quat) -> Quat {
        if let Self::Hinge(link) = self
            && link.limit.is_none()
        {
            return twist_about(rotation, link.axis);
        }
        let limits = self.limits();
        let clamped = |axis: usize| {
            let angle = angle_about(rotation, axis);
            limits[axis].map_or(angle, |[lower, upper]| angle.clamp(lower, upper))
        };
        match self {
            Self::Hinge(link) => Quat::from_axis_angle(Vec3::AXES[link.axis], clamped(link.axis)),
            _ if limits == [None; 3] => rotation,
            _ => {
                let tangents = [0, 1, 2].map(|axis| (clamped(axis).clamp(-3.13, 3.13) / 2.0).tan());
                Quat::from_xyzw(tangents[0], tangents[1], tangents[2], 1.0).normalize()
            }
        }
    }
}
