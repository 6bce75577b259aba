//! Takes Godot's view of a body before a step, and says after it what Godot must do.

use glam::Vec3;
use rapier3d::prelude::PhysicsWorld;
use tangible_hand::Pose;

use super::{BodyId, BodyState, Dynamics, Mobility, ProxyBody, World, WriteBack};
use crate::motion::{Twist, turn};

/// A body that is this much further than its speed explains was placed there, in meters.
const TELEPORT_DISTANCE: f32 = 0.2;
/// Godot's result counts as the one asked for within this many meters and radians.
const AGREEMENT: f32 = 3e-4;
/// The meters by which Godot's joints can move a body in one step. More is a script's doing.
const JOINT_PLAY: f32 = 0.03;
/// The share by which rounding can change a thin body's inertia, as it is read, while it turns.
const INERTIA_NOISE: f32 = 0.01;
/// A character that its script moves slower than this, in m/s, has no input.
const WALKING_SPEED: f32 = 0.05;
/// One that it speeds up by more m/s than this in a tick was shoved.
const SHOVE: f32 = 0.3;

impl World {
    /// The world pose in which the last step left a body, if Godot's step has since taken it to
    /// another `pose` by changing its `velocity`. A script's forces cannot be read beforehand, and
    /// Godot applies them to the body alone. Their momentum reaches the hand in the next step.
    pub fn without_drift(&self, id: BodyId, pose: Pose, velocity: Twist, dt: f32) -> Option<Pose> {
        let body = self.proxies.get(&id)?;
        let [start, end] =
            [body.state.pose, body.pose].map(|at| at.append_translation(self.origin));
        let apart = |other: &Pose| {
            let angle = turn(other.rotation, pose.rotation).length();
            (other.translation.distance(pose.translation)).max(angle * body.radius())
        };
        let stepped = velocity.advance(&start, body.center(), dt);
        let has_drifted = apart(&end) > AGREEMENT && apart(&stepped) < 0.5 * apart(&end);
        body.expected.and(has_drifted.then_some(end))
    }
}

impl ProxyBody {
    /// Returns whether its body in Rapier must be built anew.
    pub fn observe(&mut self, state: BodyState, dt: f32) -> bool {
        let before = std::mem::replace(&mut self.state, state);
        let expected = self.expected.take();
        let distance = state.pose.translation.distance(self.pose.translation);
        let angle = turn(self.pose.rotation, state.pose.rotation).length();
        let explained = 2.0 * self.velocity.linear.length() * dt;
        let mut jumped = distance > TELEPORT_DISTANCE + explained;
        (self.teleported, self.overruled) = (false, false);
        self.was_landed = expected.is_some() && !jumped;
        match state.mobility {
            Mobility::Placed { .. } => {
                // One that is fast when it is first seen has no velocity yet to explain its steps.
                let step = state.pose.translation - before.pose.translation;
                let last_step = std::mem::replace(&mut self.last_step, step);
                jumped = angle > 1.0 || (jumped && step.distance(last_step) > TELEPORT_DISTANCE);
                if jumped {
                    self.pose = state.pose;
                }
                self.velocity = if self.pose == state.pose {
                    Twist::default()
                } else {
                    Twist::between(&self.pose, &state.pose, Vec3::ZERO, dt)
                };
            }
            Mobility::Dynamic(Dynamics { velocity, .. }) => {
                jumped |= distance > 0.02 + explained + velocity.linear.length() * dt;
                // Far from Godot's origin its poses are coarse, and taking them would shake the hand.
                let differs = distance > AGREEMENT || angle > AGREEMENT;
                // Godot's joints do not know of the hand, and would swing a door back into it.
                let by_joint =
                    !self.linkages.is_empty() && distance < JOINT_PLAY && angle < 4.0 * JOINT_PLAY;
                // Nor do they know of the player's weight, and a link that bears it lies askew.
                let is_link = self.carries_player && self.mass_scale > 1.0;
                let by_joint = by_joint || (self.carries_player && distance < TELEPORT_DISTANCE);
                jumped &= !(self.carries_player && by_joint);
                if expected.is_some() && differs && by_joint {
                    (self.state.pose, self.overruled) = (self.pose, true);
                } else if expected.is_none() || differs {
                    self.pose = state.pose;
                }
                // What Godot changed is the work of the user's forces, and of its joints' springs.
                self.velocity = match expected.filter(|_| !jumped) {
                    Some(_) if self.at_limit || is_link => self.velocity,
                    // Godot's contacts can only take back what was handed over, and the solver has
                    // felt them already. Counting them twice would make the body bounce.
                    Some(expected)
                        if self.pressed
                            && velocity.linear.length() < expected.linear.length() + 0.3 =>
                    {
                        self.velocity
                    }
                    // The solver ends a bounce as the two touch, and Godot may resolve it again.
                    Some(expected) if self.pressed => Twist {
                        linear: with_rest(velocity.linear, expected.linear, self.velocity.linear),
                        angular: with_rest(
                            velocity.angular,
                            expected.angular,
                            self.velocity.angular,
                        ),
                    },
                    Some(expected) => Twist {
                        linear: self.velocity.linear + velocity.linear - expected.linear,
                        angular: self.velocity.angular + velocity.angular - expected.angular,
                    },
                    None => velocity,
                };
            }
            Mobility::Character {
                gravity, on_floor, ..
            } => {
                let scripted = (state.pose.translation - self.pose.translation) / dt;
                let down = gravity.normalize_or(Vec3::NEG_Y);
                let split = |velocity: Vec3| {
                    (
                        velocity.project_onto_normalized(down),
                        velocity.reject_from_normalized(down),
                    )
                };
                let ((fall, walk), (own_fall, own_walk)) =
                    (split(scripted), split(self.velocity.linear));
                // A script may set a rope swinging. One that steers in the air would hold it aslant.
                let is_shoved = walk.length() > own_walk.length() + SHOVE;
                let is_new_shove = !std::mem::replace(&mut self.was_shoved, is_shoved) && is_shoved;
                self.velocity.linear = if jumped {
                    self.pose = state.pose;
                    Vec3::ZERO
                } else if expected.is_some() {
                    // Scripts brake a character that has no input, and snap it to the floor.
                    // Either would pin a climber.
                    let walking = (on_floor && walk.length() > WALKING_SPEED)
                        || (self.swings && is_new_shove);
                    (if on_floor { own_fall } else { fall }) + if walking { walk } else { own_walk }
                } else {
                    scripted
                };
                self.pose.rotation = state.pose.rotation;
            }
        }
        self.fresh |= jumped || before.layer != state.layer;
        self.measure(dt);
        jumped || !alike(&before.mobility, &state.mobility)
    }

    fn start(&self, origin: Vec3) -> Option<Pose> {
        (self.teleported || self.overruled).then(|| self.state.pose.append_translation(origin))
    }

    /// Takes the step's result if an actor moved the body. Otherwise Godot's own step decides.
    pub fn finish_step(
        &mut self,
        id: BodyId,
        rapier: &PhysicsWorld,
        origin: Vec3,
        dt: f32,
    ) -> Option<WriteBack> {
        let body = self
            .handle
            .map(|handle| &rapier.bodies[handle])
            .filter(|_| self.loaded);
        // Godot has the mean velocity of the last tick, and must go on with the final one.
        if body.is_none() && self.was_landed && matches!(self.state.mobility, Mobility::Dynamic(_))
        {
            let stepped = self
                .handle
                .map(|handle| *rapier.bodies[handle].position())
                .filter(Pose::is_finite);
            let end =
                stepped.unwrap_or_else(|| self.velocity.advance(&self.pose, self.center(), dt));
            return Some(WriteBack {
                body: id,
                start: self.start(origin),
                teleported: self.teleported,
                end: end.append_translation(origin),
                velocity: self.velocity,
            });
        }
        let (Some(body), Some(dynamics)) = (body, self.dynamics()) else {
            (self.pose, self.mean_velocity) = (self.state.pose, self.velocity);
            return None;
        };
        let pose = *body.position() * self.offset();
        let reached = Twist {
            linear: body.velocity_at_point(pose * dynamics.center_of_mass),
            angular: body.angvel(),
        };
        if !(body.is_enabled() && body.position().is_finite() && reached.is_finite()) {
            return None;
        }
        (self.pose, self.velocity) = (pose, reached);
        let mean = Twist::between(&self.state.pose, &self.pose, dynamics.center_of_mass, dt);
        (self.expected, self.mean_velocity) = (Some(mean), mean);
        let kept = |damp: f32| (1.0 - damp * dt).max(0.1);
        let velocity = match self.state.mobility {
            Mobility::Character { .. } => reached,
            _ => Twist {
                linear: (mean.linear - dynamics.gravity * dt) / kept(dynamics.linear_damp),
                angular: mean.angular / kept(dynamics.angular_damp),
            },
        };
        let (start, teleported) = (self.start(origin), self.teleported);
        Some(WriteBack {
            body: id,
            start,
            teleported,
            end: self.pose.append_translation(origin),
            velocity,
        })
    }
}

/// `reported`, with as much of the way from the `mean` velocity to the `last` as it still lacks.
fn with_rest(reported: Vec3, mean: Vec3, last: Vec3) -> Vec3 {
    let (direction, owed) = (last - mean).normalize_and_length();
    reported + direction * (owed - (reported - mean).dot(direction).clamp(0.0, owed))
}

/// Whether one body in Rapier can serve for both.
fn alike(a: &Mobility, b: &Mobility) -> bool {
    match (a, b) {
        (Mobility::Placed { .. }, Mobility::Placed { .. }) => true,
        (Mobility::Character { mass: a, .. }, Mobility::Character { mass: b, .. }) => a == b,
        (Mobility::Dynamic(a), Mobility::Dynamic(b)) => {
            a.mass == b.mass
                && a.locked_axes == b.locked_axes
                && a.center_of_mass.abs_diff_eq(b.center_of_mass, 1e-3)
                && a.inertia
                    .abs_diff_eq(b.inertia, INERTIA_NOISE * a.inertia.max_element())
        }
        _ => false,
    }
}
