//! Limits on what the hands may do to an object.

use glam::{BVec3, Mat3, Quat, Vec3, Vec4};
use tangible_hand::Pose;

use super::Placement;

/// Apparent size is kept within this factor of the start. Growing moves an object's origin, which
/// can feed back without end when the head is inside the object.
const LARGEST_APPARENT_GROWTH: f32 = 100.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    Scale,
    Rotation,
    Translation,
    AfterTranslation,
}

impl Stage {
    pub const ALL: [Self; 4] = [
        Self::Scale,
        Self::Rotation,
        Self::Translation,
        Self::AfterTranslation,
    ];
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Constraint {
    MaintainApparentSize,
    FixedRotationToWorld,
    FixedRotationToUser {
        exclude_roll: bool,
    },
    RotationAxis {
        /// A unit vector, or zero to allow no rotation.
        axis: Vec3,
        local: bool,
    },
    MoveAxis {
        locked: BVec3,
        local: bool,
    },
    FixedDistance,
    /// Turns +Z to the head, or away from it.
    FaceUser {
        away: bool,
    },
    /// The caller's own.
    Custom(Stage),
}

impl Constraint {
    pub fn stage(self) -> Stage {
        match self {
            Self::MaintainApparentSize => Stage::Scale,
            Self::FixedRotationToWorld
            | Self::FixedRotationToUser { .. }
            | Self::RotationAxis { .. } => Stage::Rotation,
            Self::MoveAxis { .. } | Self::FixedDistance => Stage::Translation,
            Self::FaceUser { .. } => Stage::AfterTranslation,
            Self::Custom(stage) => stage,
        }
    }

    /// Whether it may tie the object to the world, so that the player cannot walk off with it.
    pub(super) fn is_anchoring(self) -> bool {
        !matches!(
            self,
            Self::MaintainApparentSize | Self::FixedRotationToUser { .. } | Self::FaceUser { .. }
        )
    }

    /// Whether it reads [`Rule::reference`].
    pub fn needs_reference(self) -> bool {
        matches!(
            self,
            Self::MaintainApparentSize
                | Self::FixedRotationToUser { .. }
                | Self::FixedDistance
                | Self::FaceUser { .. }
        )
    }
}

/// How things stood when a constraint began to apply.
#[derive(Clone, Copy, Debug)]
pub struct Start {
    pub object: Placement,
    pub reference: Pose,
}

/// A constraint, with all that it needs on one tick.
#[derive(Clone, Copy, Debug)]
pub struct Rule {
    pub constraint: Constraint,
    pub start: Start,
    /// The head, or whatever a fixed distance is measured from.
    pub reference: Pose,
}

/// The projection onto the directions in which the rules let an object at `position` move. Nothing
/// is known of a script's, so under that an obstacle simply stops the object.
pub fn freedom(rules: &[Rule], position: Vec3) -> Option<Mat3> {
    rules.iter().try_fold(Mat3::IDENTITY, |free, rule| {
        let without = |free: Mat3, direction: Vec3| {
            let locked = Some(free * direction).filter(|locked| locked.length() > 1e-3);
            let locked = locked.map_or(Vec3::ZERO, Vec3::normalize);
            free - Mat3::from_cols(locked * locked.x, locked * locked.y, locked * locked.z)
        };
        match rule.constraint {
            Constraint::MoveAxis { locked, local } => {
                let axes = (0..3).filter(|axis| locked.test(*axis));
                Some(axes.fold(free, |free, axis| match local {
                    true => without(free, rule.start.object.rotation * Vec3::AXES[axis]),
                    false => without(free, Vec3::AXES[axis]),
                }))
            }
            Constraint::FixedDistance => Some(without(
                free,
                (position - rule.reference.translation).normalize_or_zero(),
            )),
            Constraint::Custom(Stage::Translation | Stage::AfterTranslation) => None,
            _ => Some(free),
        }
    })
}

/// The axes of an object with this `rotation` about which the rules leave nothing to the hands, so
/// that no obstacle may turn it either.
pub fn fixed_axes(rules: &[Rule], rotation: Quat) -> BVec3 {
    let fixed = |rule: &Rule| match rule.constraint {
        Constraint::RotationAxis { axis, local } if axis != Vec3::ZERO => {
            let own = if local {
                axis
            } else {
                rotation.inverse() * axis
            };
            own.abs().cmplt(Vec3::splat(0.1))
        }
        Constraint::RotationAxis { .. }
        | Constraint::FixedRotationToWorld
        | Constraint::FixedRotationToUser { .. }
        | Constraint::FaceUser { .. } => BVec3::TRUE,
        _ => BVec3::FALSE,
    };
    rules.iter().map(fixed).fold(BVec3::FALSE, |a, b| a | b)
}

impl Rule {
    /// None where the constraint is undefined. `previous` is the last tick's goal.
    pub(super) fn apply(&self, mut object: Placement, previous: Placement) -> Option<Placement> {
        let start = self.start.object;
        let offset = object.position - self.reference.translation;
        let first_distance = start.position.distance(self.start.reference.translation);

        match self.constraint {
            Constraint::MaintainApparentSize => {
                let growth = Some(offset.length() / first_distance).filter(|g| g.is_finite())?;
                let most = LARGEST_APPARENT_GROWTH;
                object.scale = start.scale * growth.clamp(most.recip(), most);
            }
            Constraint::FixedRotationToWorld => object.rotation = start.rotation,
            Constraint::FixedRotationToUser { exclude_roll } => {
                let [then, now] = [self.start.reference, self.reference].map(|head| {
                    let level =
                        exclude_roll.then(|| upright(head.rotation * Vec3::Z, head.rotation));
                    level.flatten().unwrap_or(head.rotation)
                });
                object.rotation = (now * then.inverse() * start.rotation).normalize();
            }
            Constraint::RotationAxis { axis, local } => {
                let axis = if local { start.rotation * axis } else { axis };
                let turn = object.rotation * start.rotation.inverse();
                object.rotation =
                    twist(turn, axis).map_or(previous.rotation, |twist| twist * start.rotation);
            }
            Constraint::MoveAxis { locked, local } => {
                let frame = if local {
                    start.rotation
                } else {
                    Quat::IDENTITY
                };
                let motion = frame.inverse() * (object.position - start.position);
                object.position = start.position + frame * Vec3::select(locked, Vec3::ZERO, motion);
            }
            Constraint::FixedDistance => {
                let before = previous.position - self.reference.translation;
                let direction = offset.normalize_or(before.normalize_or(Vec3::NEG_Z));
                object.position = self.reference.translation + direction * first_distance;
            }
            Constraint::FaceUser { away } => {
                let front = if away { offset } else { -offset };
                object.rotation = upright(front, previous.rotation).unwrap_or(previous.rotation);
            }
            Constraint::Custom(_) => return None,
        }
        Some(object)
    }
}

/// The rotation with +Z along `front` and a level X axis. Straight up or down, `hint` decides X.
fn upright(front: Vec3, hint: Quat) -> Option<Quat> {
    let z = front.try_normalize()?;
    let level = Some(Vec3::Y.cross(z)).filter(|x| x.length() > 1e-3);
    let x = level.unwrap_or_else(|| (hint * Vec3::X).reject_from_normalized(z));
    let x = x.try_normalize()?;
    Some(Quat::from_mat3(&Mat3::from_cols(x, z.cross(x), z)).normalize())
}

/// The twist of a swing-twist decomposition. None if the swing is half a circle.
fn twist(turn: Quat, axis: Vec3) -> Option<Quat> {
    let twist: Vec4 = (axis * turn.xyz().dot(axis)).extend(turn.w);
    (twist.length() > 1e-3).then(|| Quat::from_vec4(twist.normalize()))
}
