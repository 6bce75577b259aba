//! Sets the limit and the pace of each of a ragdoll's drives.
//!
//! A drive that is strong enough to play a punch could not be pushed aside. So each has a low limit,
//! and a reserve on which it draws only as far as the ghost's own acceleration calls for.

use glam::{Quat, Vec3};
use tangible_hand::Pose;

use super::layout::Layout;
use crate::motion::turn;
use crate::{Actor, BoneDef, BoneSettings, ConfigurableLink, Drive, Drives, Link, Tuning, Twist};

/// The reserve, as a multiple of a drive's limit.
const RESERVE: f32 = 20.0;
/// How much more than the ghost's acceleration needs is drawn, to catch up with.
const MARGIN: f32 = 2.0;
/// Seconds over which the ghost's velocity is averaged. An animation that advances with the
/// frames moves in jerks, which call for no force.
const SMOOTHING: f32 = 0.02;
/// The time constant with which a draw on the reserve fades, in seconds.
const FADE: f32 = 0.1;
/// A body's least inertia, as a share of all that its joint swings. The solver converges too
/// slowly through a small body that turns a large one.
const LEAST_INERTIA: f32 = 0.15;
/// A drive's damping for each kg or kg m² that it moves, in 1/s.
const DAMPING: f32 = 1000.0;
/// The most of an error that a drive removes in one tick.
const GAIN: f32 = 0.5;
/// The share of its limit that a drive plans to brake with.
const BRAKING: f32 = 0.4;
/// Limp joints rub as if the body had this many newtons of strength for each of its kilograms.
const JOINT_FRICTION: f32 = 0.1;
/// They come to rub this many times as hard, or a propped limb would go on sinking for many seconds.
const DROWSY_FRICTION: f32 = 4.0;
/// The share of the reserve that a body gets up with.
const RISING_DRAW: f32 = 0.25;

#[derive(Clone, Debug, Default)]
struct Muscle {
    /// kg m² about the joint, of the body and all beyond it, at rest.
    swung: f32,
    /// The torque limit for each newton of strength, in meters.
    leverage: f32,
    inertia: f32,
    /// The ghost's, averaged.
    velocity: Twist,
    /// N m drawn from the reserve.
    draw: f32,
}

pub(super) struct Muscles {
    muscles: Vec<Muscle>,
    /// kg.
    mass: f32,
    /// Newtons that the first body draws from the reserve.
    draw: f32,
    /// Whether the averages are out of date.
    is_stale: bool,
    /// The joints' friction, if it had no strength when the drives were last set.
    slack: Option<f32>,
}

impl Muscles {
    pub fn new(layout: &Layout) -> Self {
        let bodies = &layout.bodies;
        let mass: f32 = bodies.iter().map(|body| body.mass).sum();
        let mut carried = vec![(0.0, 0.0); bodies.len()];
        for (index, body) in bodies.iter().enumerate() {
            let center = layout.rests[body.bone] * body.center;
            for joint in layout.lineage(index) {
                let arm = center - layout.rests[bodies[joint].bone].translation;
                carried[joint].0 += body.mass;
                carried[joint].1 += body.inertia + body.mass * arm.length_squared();
            }
        }
        let muscles = bodies
            .iter()
            .zip(carried)
            .map(|(body, (load, swung))| Muscle {
                swung,
                // The radius of gyration, times the root of the share of the mass.
                leverage: (swung / load).sqrt() * (load / mass).sqrt(),
                inertia: body.inertia.max(LEAST_INERTIA * swung),
                ..Muscle::default()
            });
        let mut muscles: Vec<Muscle> = muscles.collect();
        for (index, body) in bodies.iter().enumerate() {
            // A stop could not hold a light hand or foot that the whole body lands on.
            let is_last = bodies.iter().all(|other| other.parent != Some(index));
            let parent = body.parent.filter(|_| is_last);
            let above = parent.map_or(0.0, |parent| muscles[parent].inertia);
            muscles[index].inertia = muscles[index].inertia.max(above);
            let added = muscles[index].inertia - body.inertia;
            layout
                .lineage(index)
                .for_each(|joint| muscles[joint].swung += added);
        }
        Self {
            muscles,
            mass,
            draw: 0.0,
            is_stale: false,
            slack: None,
        }
    }

    pub fn bone_defs(&self, layout: &Layout) -> Vec<BoneDef> {
        let defs = layout
            .bodies
            .iter()
            .zip(&self.muscles)
            .map(|(body, muscle)| BoneDef {
                parent: body.parent,
                settings: BoneSettings::new(link(
                    Drive::default(),
                    Drive::default(),
                    layout.pivot(body),
                )),
                tuning: Tuning {
                    mass: body.mass,
                    inertia: muscle.inertia,
                    center_of_mass: body.center,
                    leverage: muscle.leverage,
                    damping: DAMPING * muscle.swung,
                    stops: [None; 3],
                },
                shape: None,
            });
        defs.collect()
    }

    /// The share of a body's weight that `strength` newtons, with their reserve, do not carry.
    pub fn sag(&self, strength: f32, gravity: Vec3) -> f32 {
        (1.0 - RESERVE * strength / (self.mass * gravity.length().max(1e-3))).max(0.0)
    }

    /// Works out what the ghost's motion calls for, from each body's last and present target in
    /// the play space. Locomotion costs no force.
    pub fn anticipate(&mut self, layout: &Layout, from: &[Pose], to: &[Pose], dt: f32) {
        let (weight, fade) = (1.0 - (-dt / SMOOTHING).exp(), (-dt / FADE).exp());
        let mut torques = vec![Vec3::ZERO; self.muscles.len()];
        let mut total = Vec3::ZERO;
        for (index, (body, muscle)) in layout.bodies.iter().zip(&mut self.muscles).enumerate() {
            let now = Twist::between(&from[index], &to[index], body.center, dt);
            if self.is_stale {
                muscle.velocity = now;
            }
            let linear = (now.linear - muscle.velocity.linear) * weight;
            let angular = (now.angular - muscle.velocity.angular) * weight;
            muscle.velocity.linear += linear;
            muscle.velocity.angular += angular;
            let force = linear * body.mass / dt;
            total += force;
            for joint in layout.lineage(index) {
                let arm = to[index] * body.center - to[joint].translation;
                torques[joint] += angular * muscle.inertia / dt + arm.cross(force);
            }
        }
        self.is_stale = false;
        self.draw = (self.draw * fade).max(MARGIN * total.length());
        for (muscle, torque) in self.muscles.iter_mut().zip(torques) {
            muscle.draw = (muscle.draw * fade).max(MARGIN * torque.length());
        }
    }

    /// In place of [`Self::anticipate`], in a tick that needs no force.
    pub fn idle(&mut self) {
        (self.is_stale, self.draw) = (true, 0.0);
        self.muscles.iter_mut().for_each(|muscle| muscle.draw = 0.0);
    }

    /// Draws on the reserve in this tick, whatever the ghost does. `strength` is in newtons.
    pub fn strain(&mut self, strength: f32) {
        let force = RISING_DRAW * RESERVE * strength;
        self.draw = self.draw.max(force);
        for muscle in &mut self.muscles {
            muscle.draw = muscle.draw.max(force * muscle.leverage);
        }
    }

    /// Leaves the joints that lead to a held body no reserve, which would shake the hand about.
    pub fn yield_at(&mut self, layout: &Layout, body: usize) {
        self.draw = 0.0;
        (layout.lineage(body)).for_each(|joint| self.muscles[joint].draw = 0.0);
    }

    /// `strength` is in newtons, and `drowsiness` from 0 to 1.
    pub fn tense(
        &mut self,
        layout: &Layout,
        actor: &mut Actor,
        strength: f32,
        drowsiness: f32,
        dt: f32,
    ) {
        let friction = JOINT_FRICTION * (1.0 + (DROWSY_FRICTION - 1.0) * drowsiness);
        let force = strength * layout.bodies[0].strength;
        self.draw = self.draw.min(RESERVE * force);
        actor.strength = force + self.draw;
        // Only the friction can change the drives of a body that has no strength.
        let slack = (strength == 0.0).then_some(friction);
        if std::mem::replace(&mut self.slack, slack) == slack && slack.is_some() {
            return;
        }
        for (index, (body, muscle)) in layout.bodies.iter().zip(&mut self.muscles).enumerate() {
            let bone = &actor.bones[index];
            let (now, wanted) = match body.parent {
                Some(parent) => (
                    actor.bones[parent].pose.inv_mul(&bone.pose),
                    bone.last_local,
                ),
                None => (bone.pose, bone.last_target),
            };
            let torque = strength * body.strength * muscle.leverage;
            muscle.draw = muscle.draw.min(RESERVE * torque);
            let angle = turn(now.rotation, wanted.rotation).length();
            let angular = match torque == 0.0 && body.parent.is_some() {
                true => Drive {
                    stiffness: Some(0.0),
                    damping: Some(DAMPING * muscle.swung),
                    max_force: Some(friction * self.mass * muscle.leverage),
                },
                false => drive(torque + muscle.draw, muscle.swung, angle, dt),
            };
            let distance = (now * body.center).distance(wanted * body.center);
            let linear = drive(force + self.draw, self.mass, distance, dt);
            actor.bones[index].retune(link(linear, angular, layout.pivot(body)));
        }
    }
}

/// A drive that closes `error` no faster than it can brake `inertia` again. The hand's pace would
/// make a heavy limb swing about its ghost.
fn drive(limit: f32, inertia: f32, error: f32, dt: f32) -> Drive {
    let rate = (2.0 * BRAKING * limit / (inertia * error.max(1e-6)))
        .sqrt()
        .min(GAIN / dt);
    let damping = DAMPING * inertia;
    Drive {
        stiffness: Some(rate * damping),
        damping: Some(damping * (1.0 - rate * dt)),
        max_force: Some(limit),
    }
}

fn link(linear: Drive, angular: Drive, axis_rotation: Quat) -> Link {
    Link::Configurable(ConfigurableLink {
        axis_rotation,
        drives: Some(Drives {
            linear: [linear; 3],
            angular: [angular; 3],
        }),
        ..ConfigurableLink::default()
    })
}
