//! Carries a simulated body by its velocity, so that it keeps colliding, and throws it.

use std::collections::VecDeque;

use glam::{Mat3, Quat, Vec3};
use tangible_hand::Pose;

use super::placement::turn_between;

/// Meters per second, beyond the goal's own speed, at which a body that was held back catches up.
const CATCH_UP_SPEED: f32 = 8.0;
/// Meters per second.
const TOP_SPEED: f32 = 60.0;
/// Radians per second; just below Jolt's own limit.
const TOP_SPIN: f32 = 45.0;
/// Meters per second squared at which the body leans on what is in its way. The distance to the
/// hand plays no part, so no pull can force it through a wall.
const PUSH_ACCELERATION: f32 = 25.0;
/// The share of that for what cannot give way, where a push only adds friction.
const FIXED_PUSH_SHARE: f32 = 0.1;
/// Radians per second squared, in the open and against an obstacle.
const FREE_SPIN_UP: f32 = 900.0;
const BLOCKED_SPIN_UP: f32 = 90.0;
/// The squared sine of the angle, between an obstacle and the free directions, below which it lies
/// along them.
const LEAST_SLOPE: f32 = 1e-3;
/// Enough for a corner of three planes.
const SLIDES: usize = 3;
/// Seconds over which a throw is averaged. Trackers repeat samples, so single ticks stutter.
const THROW_WINDOW: f32 = 0.05;
/// Seconds for which the hands' speed vouches for the body's. Smoothing makes the body late.
const MEMORY: f32 = 0.3;

/// In world space: of the center of mass, and in radians per second.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Velocity {
    pub linear: Vec3,
    pub angular: Vec3,
}

#[derive(Clone, Copy, Debug)]
pub struct BodyState {
    pub pose: Pose,
    /// In the body's space.
    pub center_of_mass: Vec3,
    pub velocity: Velocity,
}

/// The first thing that a sweep of the body meets.
#[derive(Clone, Copy, Debug)]
pub struct Obstacle {
    /// The share of the motion that is free.
    pub fraction: f32,
    /// Out of the obstacle.
    pub normal: Vec3,
    pub velocity: Vec3,
    /// Whether a push can move it.
    pub loose: bool,
}

#[derive(Clone, Copy, Debug)]
struct Sample {
    delta: f32,
    body: Velocity,
    goal: Velocity,
}

#[derive(Clone, Debug, Default)]
pub struct BodyDrive {
    goal: Option<(Vec3, Quat)>,
    /// Newest first.
    history: VecDeque<Sample>,
}

impl BodyDrive {
    /// The velocity that takes the body to `goal` in `delta` seconds, or as near as it can get.
    /// Obstacles deflect it only in the directions that the projection `freedom` keeps. Without
    /// one, it keeps to the straight way.
    /// `sweep(offset, motion)` casts the body along `motion`, from `offset` beside where it is.
    pub fn steer(
        &mut self,
        body: &BodyState,
        goal: Pose,
        freedom: Option<Mat3>,
        world_scale: f32,
        delta: f32,
        sweep: impl FnMut(Vec3, Vec3) -> Option<Obstacle>,
    ) -> Velocity {
        let (center, goal_center) = (body.pose * body.center_of_mass, goal * body.center_of_mass);
        let before = self.goal.replace((goal_center, goal.rotation));
        let (old_center, old_rotation) = before.unwrap_or((center, body.pose.rotation));
        let pace = Velocity {
            linear: (goal_center - old_center) / delta,
            angular: turn_between(old_rotation, goal.rotation) / delta,
        };
        self.remember(Sample {
            delta,
            // Whatever it did before the grab is no part of a throw.
            body: before.map_or_else(Velocity::default, |_| body.velocity),
            goal: pace,
        });

        let speed =
            (pace.linear.length() + CATCH_UP_SPEED * world_scale).min(TOP_SPEED * world_scale);
        let nudge = PUSH_ACCELERATION * world_scale * delta * delta;
        let way = goal_center - center;
        let along = way.normalize_or_zero();
        let freedom = freedom.unwrap_or(Mat3::from_cols(
            along * along.x,
            along * along.y,
            along * along.z,
        ));
        let (motion, blocked) = slide(way, freedom, speed * delta, nudge, delta, sweep);

        let spin = turn_between(body.pose.rotation, goal.rotation) / delta;
        let spin_up = if blocked {
            BLOCKED_SPIN_UP
        } else {
            FREE_SPIN_UP
        };
        let spinning = body.velocity.angular.dot(spin.normalize_or_zero()).max(0.0);
        Velocity {
            linear: motion / delta,
            angular: spin.clamp_length_max((spinning + spin_up * delta).min(TOP_SPIN)),
        }
    }

    /// How the body has really been moving, but no faster than the hands have: a body that strains
    /// against a wall, or snaps round its edge, is not flung.
    pub fn throw(&self) -> Velocity {
        let part = |of: fn(&Velocity) -> Vec3| {
            let (mut sum, mut time, mut fastest) = (Vec3::ZERO, 0.0, 0.0_f32);
            for sample in &self.history {
                let share = sample.delta.min(THROW_WINDOW - time).max(0.0);
                sum += of(&sample.body) * share;
                time += share;
                fastest = fastest.max(of(&sample.goal).length());
            }
            (sum / time.max(f32::MIN_POSITIVE)).clamp_length_max(fastest)
        };
        Velocity {
            linear: part(|velocity| velocity.linear),
            angular: part(|velocity| velocity.angular),
        }
    }

    fn remember(&mut self, sample: Sample) {
        // The cap is for time that almost stands still.
        let kept = ((MEMORY / sample.delta) as usize).clamp(1, 256);
        self.history.truncate(kept);
        self.history.push_front(sample);
    }
}

/// The part of the way `rest` that fits into the distance `budget`, deflected along obstacles, with
/// a gentle push into each. Also tells if any was met.
fn slide(
    mut rest: Vec3,
    freedom: Mat3,
    budget: f32,
    nudge: f32,
    delta: f32,
    mut sweep: impl FnMut(Vec3, Vec3) -> Option<Obstacle>,
) -> (Vec3, bool) {
    let (mut travel, mut lean, mut blocked) = (Vec3::ZERO, Vec3::ZERO, false);
    let next =
        |rest: Vec3, travel: Vec3| rest.clamp_length_max((budget - travel.length()).max(0.0));
    for _ in 0..SLIDES {
        let motion = next(rest, travel);
        // So short a motion is no more than a push, whatever it meets.
        let is_long = motion.length() > FIXED_PUSH_SHARE * nudge;
        let Some(obstacle) = is_long.then(|| sweep(travel, motion)).flatten() else {
            break;
        };
        blocked = true;
        travel += motion * obstacle.fraction;
        rest -= motion * obstacle.fraction;
        let into = (-rest.dot(obstacle.normal)).max(0.0);
        let retreat = (-obstacle.velocity.dot(obstacle.normal)).max(0.0) * delta;
        let push = if obstacle.loose {
            1.0
        } else {
            FIXED_PUSH_SHARE
        } * nudge;
        let way_out = freedom * obstacle.normal;
        let slope = way_out.dot(obstacle.normal);
        // What lies along the way, as a floor does under a drawer, leaves no way out but the normal.
        let way_out = match slope > LEAST_SLOPE {
            true => way_out / slope,
            false => obstacle.normal,
        };
        rest += way_out * into;
        lean -= way_out * into.min(retreat + push * slope.max(LEAST_SLOPE));
    }
    (
        (travel + next(rest, travel) + lean).clamp_length_max(budget),
        blocked,
    )
}
