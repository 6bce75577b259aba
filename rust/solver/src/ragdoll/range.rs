//! How far a joint can be forced, and the stops that keep it there in each tick.
//!
//! Angles are those that Rapier limits: `2 atan2(q_i, w)` about each axis of the joint's frame. Such a
//! range holds the shortest turn between any two of its poses, so a limb never has to go round a stop.

use std::f32::consts::PI;

use glam::{Quat, Vec3};

use crate::Limit;
use crate::motion::angle_about;

/// The radians by which a stop keeps clear of a ghost that is at it, or beyond it.
const CLEARANCE: f32 = 0.04;
/// The rad/s at which a joint that went limp beyond its range returns.
const RETURN_SPEED: f32 = 3.0;
/// Radians. Nearer to a half turn, the three angles say little.
const WIDEST: f32 = 2.7;
/// The radians by which a hard blow drives a joint beyond its stop.
const GIVE: f32 = 0.08;
/// A joint that is this many radians from a stop, after a tick's turn, is not driven there at once.
const NOTICE: f32 = 0.25;
/// Rapier heeds a stop only in the substep after the joint has passed it. So a stop comes to meet
/// the joint, by this share of a tick's turn.
const LEAD: f32 = 0.5;
const OPEN: [Limit; 3] = [[-PI, PI]; 3];

/// Rotations are in the skeleton's axes, at rest.
#[derive(Clone, Copy, Debug)]
pub(super) struct Range {
    /// The joint's frame as the parent carries it. The angles are zero when the two agree.
    pub on_parent: Quat,
    pub on_bone: Quat,
    pub limits: [Limit; 3],
}

impl Range {
    /// `limits` are measured from `neutral`. The parent's frame is put in the middle of them, where
    /// the three angles disturb each other least.
    pub fn centered(neutral: Quat, on_bone: Quat, limits: [Limit; 3]) -> Self {
        let middle = limits.map(|[lower, upper]| lower.midpoint(upper));
        Self {
            on_parent: neutral * Quat::from_scaled_axis(middle.into()),
            on_bone,
            limits: limits.map(|[lower, upper]| [(lower - upper) / 2.0, (upper - lower) / 2.0]),
        }
    }

    /// A user's limits, about the axes of a bone whose rest is `rest`.
    pub fn about_own_axes(rest: Quat, limits: [Limit; 3]) -> Self {
        if limits.iter().filter(|limit| **limit == [0.0; 2]).count() == 2 {
            return Self::centered(rest, rest, limits);
        }
        Self {
            on_parent: rest,
            on_bone: rest,
            limits,
        }
    }

    /// Widened as far as the rest pose needs.
    pub fn including_rest(mut self) -> Self {
        let rest = angles(self.on_parent.inverse() * self.on_bone);
        for (limit, angle) in self.limits.iter_mut().zip(rest) {
            if *limit != [0.0; 2] {
                *limit = [limit[0].min(angle), limit[1].max(angle)];
            }
        }
        self
    }

    /// With its stops so far in that a blow does not take the joint out of it.
    pub fn less_give(mut self) -> Self {
        for [lower, upper] in &mut self.limits {
            let give = GIVE.min((*upper - *lower) / 8.0);
            (*lower, *upper) = (*lower + give, *upper - give);
        }
        self
    }

    /// For each axis that is not locked: the axis, a spoke of unit length, and the angles that the
    /// spoke sweeps. It lies along the bone, whose direction is `along`, unless that is the axis.
    pub fn arcs(&self, along: Vec3) -> impl Iterator<Item = (Vec3, Vec3, Limit)> + use<> {
        let (frame, along) = (self.on_parent, self.on_bone.inverse() * along);
        let free = (0..3).zip(self.limits);
        free.filter(|(_, limit)| limit[0] < limit[1])
            .map(move |(index, limit)| {
                let axis = Vec3::AXES[index];
                let spoke = match along.dot(axis).abs() < 0.8 {
                    true => along.reject_from_normalized(axis).normalize_or_zero(),
                    false => 0.5 * Vec3::AXES[(index + 1) % 3],
                };
                (frame * axis, frame * spoke, limit)
            })
    }
}

fn angles(rotation: Quat) -> [f32; 3] {
    [0, 1, 2].map(|axis| angle_about(rotation, axis))
}

/// Where a joint is stopped in this tick.
#[derive(Clone, Copy, Debug)]
pub(super) struct Stops {
    pub limits: [Limit; 3],
    /// What the solver is given, if not those: each axis' stops, unless they are too far to matter.
    pub foreseen: Option<[Option<Limit>; 3]>,
}

impl Default for Stops {
    fn default() -> Self {
        Self {
            limits: OPEN,
            foreseen: None,
        }
    }
}

impl Stops {
    /// For a joint that follows its `ghost`, as of the last tick and this one. A stop has no force
    /// limit, so it makes room for the ghost, and never pulls. Rotations are in the joint's frame,
    /// which has itself turned by `drift` radians.
    pub fn follow(&mut self, limits: [Limit; 3], now: Quat, ghost: [Quat; 2], drift: f32) {
        let [from, to] = ghost.map(angles);
        if to.iter().any(|angle| angle.abs() > WIDEST) {
            return *self = Self::default();
        }
        let widened = [0, 1, 2].map(|axis| {
            let [lower, upper] = limits[axis];
            [
                lower.min(from[axis].min(to[axis]) - CLEARANCE),
                upper.max(from[axis].max(to[axis]) + CLEARANCE),
            ]
        });
        self.close_in(widened, now, drift, 0.0);
    }

    /// For a joint that is limp.
    pub fn relax(&mut self, limits: [Limit; 3], now: Quat, drift: f32, dt: f32) {
        self.close_in(limits, now, drift, RETURN_SPEED * dt);
    }

    /// For a joint that is about to make a `turn`, in radians about its frame's axes. Returns the
    /// radians by which it is beyond a stop.
    pub fn foresee(&mut self, now: Quat, turn: Vec3) -> f32 {
        let (angles, mut beyond) = (angles(now), f32::MIN);
        self.foreseen = Some(std::array::from_fn(|axis| {
            let ([lower, upper], angle) = (self.limits[axis], angles[axis]);
            let room = (angle - lower).min(upper - angle);
            beyond = beyond.max(-room);
            let lead = LEAD * turn[axis];
            let stops = [
                (lower - lead).min(angle).max(lower),
                (upper - lead).max(angle).min(upper),
            ];
            (room < NOTICE + turn.length()).then_some(stops)
        }));
        beyond
    }

    /// Each stop that is outside `limits` moves up to the joint, and then `pull` radians on.
    fn close_in(&mut self, limits: [Limit; 3], now: Quat, drift: f32, pull: f32) {
        if self.limits == limits && drift == 0.0 {
            return;
        }
        for ((stop, [lower, upper]), angle) in self.limits.iter_mut().zip(limits).zip(angles(now)) {
            *stop = [
                lower.min((stop[0] - drift).max(angle) + pull),
                upper.max((stop[1] + drift).min(angle) - pull),
            ];
        }
    }
}
