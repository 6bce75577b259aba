//! What a tick hands over to be drawn.

use glam::Vec3;
use tangible_hand::HandPose;

/// The result of one tick, in world space.
pub struct HandView<'a> {
    /// None hides the hand.
    pub solved: Option<&'a HandPose>,
    pub ghost: Option<&'a HandPose>,
    /// The hand did not travel to this pose, so it must not be interpolated to it.
    pub jumped: bool,
    pub world_scale: f32,
    /// Point and normal.
    pub contacts: &'a [(Vec3, Vec3)],
    /// Capsules: both ends and the radius. Needed only while `debug_view` is on.
    pub colliders: &'a [(Vec3, Vec3, f32)],
}
