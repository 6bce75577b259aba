//! A ragdoll: an actor that is fitted to any skeleton.

mod aiming;
mod articulation;
mod bone_proxies;
mod calm;
mod capsule_fit;
mod coasting;
mod envelope;
mod figure;
mod human;
mod layout;
mod limbs;
mod mittens;
mod muscles;
mod names;
mod placement;
mod posing;
mod range;
mod resting;
mod rising;
mod self_collision;
mod shove;
mod stance;
mod tension;
mod tree;
mod tumbling;

use std::rc::Rc;

use glam::Vec3;
use tangible_hand::Pose;

pub use aiming::GhostNeed;
pub(crate) use articulation::Articulation;
use articulation::Rest;
pub(crate) use bone_proxies::BoneProxy;
use calm::Calm;
use envelope::Ball;
pub use figure::{BoneOverride, Figure, FigureBone};
pub use layout::{Build, Layout};
use muscles::Muscles;
use placement::Reset;
pub use posing::{GhostPose, Shown};
use rising::Rise;
use self_collision::SelfCollision;

use crate::actor::Bone;
use crate::{Actor, ActorId, Contact, World};

/// The height at which an actor's thresholds of length and speed hold as they are, in meters.
const LIFE_SIZE: f32 = 1.75;
/// A body this far from its ghost, in meters at life size, is drawn wholly where it was solved.
const HELD_BACK: f32 = 0.03;
/// One that is nearer than this needs no drawing of its own.
const EXACT: f32 = 2e-4;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RagdollSettings {
    /// The Godot layers that it touches.
    pub collision_mask: u32,
    /// The newtons with which it resists a push on its first body. The joints' limits follow.
    pub strength: f32,
    pub friction: f32,
    /// How far a body may stay from its ghost, in meters at life size.
    pub stuck_distance: f32,
    /// m/s². It acts only on what is too weak to carry itself.
    pub gravity: Vec3,
    pub self_collision: bool,
    pub grabbable: bool,
}

impl Default for RagdollSettings {
    fn default() -> Self {
        Self {
            collision_mask: 0b111,
            strength: 250.0,
            friction: 0.5,
            stuck_distance: 1.0,
            gravity: Vec3::NEG_Y * 9.8,
            self_collision: true,
            grabbable: true,
        }
    }
}

/// Each tick: aim it as [`Self::need`] says or let it [`Self::coast`], let the world observe,
/// [`Self::prepare`], step it, [`Self::finish`].
pub struct Ragdoll {
    pub settings: RagdollSettings,
    actor: ActorId,
    built: Option<(Rc<Layout>, Muscles)>,
    /// The last sound pose that the ghost gave each bone, in `frame`.
    wanted: Vec<Pose>,
    /// What `wanted` was when it lost all strength. An animation that goes on does not stir it.
    frozen: Option<Vec<Pose>>,
    /// Each body's target in the last tick, in `frame`.
    targets: Vec<Pose>,
    frame: Pose,
    /// It follows `frame`, except while the ragdoll is limp.
    play_space: Pose,
    /// Empty until it has been solved.
    shown: Vec<Shown>,
    relocation: Option<Reset>,
    interrupted: bool,
    /// Seconds for which it has been further than `stuck_distance` from its ghost.
    stuck_for: f32,
    /// Impulses for the next step, each with its world point if it has one.
    shoves: Vec<(Vec3, Option<Vec3>)>,
    calm: Calm,
    /// How it spent the last step, and the settings that it had.
    rest: Option<Rest>,
    last_settings: RagdollSettings,
    /// Whether no body was off its ghost then.
    is_exact: bool,
    /// Whether its last tick was skipped. The next aim clears it.
    is_coasting: bool,
    was_limp: bool,
    is_held: bool,
    rise: Option<Rise>,
    /// Seconds for which it has been off its ghost with nothing else in its way.
    tangled_for: f32,
}

impl Ragdoll {
    pub fn new(world: &mut World) -> Self {
        Self {
            settings: RagdollSettings::default(),
            actor: world.add_actor(),
            built: None,
            wanted: Vec::new(),
            frozen: None,
            targets: Vec::new(),
            frame: Pose::IDENTITY,
            play_space: Pose::IDENTITY,
            shown: Vec::new(),
            relocation: None,
            interrupted: false,
            stuck_for: 0.0,
            shoves: Vec::new(),
            calm: Calm::default(),
            rest: None,
            last_settings: RagdollSettings::default(),
            is_exact: false,
            is_coasting: false,
            was_limp: false,
            is_held: false,
            rise: None,
            tangled_for: 0.0,
        }
    }

    pub fn actor(&self) -> ActorId {
        self.actor
    }

    /// Takes it out of the world. Aimed again, it appears on its ghost.
    pub fn switch_off(&mut self, world: &mut World) {
        world.release_holders_of(self.actor);
        world.despawn(self.actor);
        (self.rest, self.rise, self.frozen) = (None, None, None);
        self.shown.clear();
        self.shoves.clear();
    }

    /// Says that ticks were missed, so that the ghost's next step is not taken for speed.
    pub fn interrupt(&mut self) {
        self.interrupted = true;
    }

    /// In the next tick it goes to its ghost at once.
    pub fn snap_to_ghost(&mut self) {
        self.relocation = Some(Reset::Appear);
    }

    /// Whether it sleeps, and nothing that its ghost does can wake it. It need not be aimed then.
    pub fn is_out_cold(&self) -> bool {
        self.rest == Some(Rest::Asleep)
            && self.frozen.is_some()
            && self.relocation.is_none()
            && self.settings == self.last_settings
    }

    /// Whether it is exactly in its ghost's pose.
    pub fn is_on_ghost(&self) -> bool {
        self.rest == Some(Rest::Posed) && self.is_exact
    }

    fn wake(&mut self) {
        if self.rest == Some(Rest::Asleep) {
            self.rest = None;
        }
        self.calm.stir();
    }

    /// If the same bones are bodies as before, they keep their motion.
    fn build(&mut self, world: &mut World, layout: &Rc<Layout>) {
        let alike = self.built.as_ref().is_some_and(|(old, _)| {
            old.rests.len() == layout.rests.len()
                && old.simulated_bones().eq(layout.simulated_bones())
        });
        if !alike {
            self.switch_off(world);
            self.wanted.clone_from(&layout.rests);
            self.targets.clear();
        }
        let kept = world.actor_mut(self.actor).filter(|_| alike).map(|actor| {
            actor.derive_goals();
            actor.bones.clone()
        });
        let muscles = Muscles::new(layout);
        self.rest = None;
        self.calm.stir();
        let capsules = layout.capsules(&self.wanted);
        world.build_actor(self.actor, muscles.bone_defs(layout), &capsules);
        if let Some(actor) = world.actor_mut(self.actor) {
            actor.scale = (layout.size / LIFE_SIZE).max(0.25);
            actor.ragdoll = Some(Articulation {
                skeleton_bones: layout.simulated_bones().collect(),
                binds: layout.bodies.iter().map(|body| body.bind).collect(),
                balls: Ball::all(layout.bodies.len(), &capsules),
                stops: vec![Default::default(); layout.bodies.len()],
                gravity: vec![Vec3::ZERO; layout.bodies.len()],
                self_collision: SelfCollision::new(layout),
                ..Articulation::default()
            });
            for (bone, old) in actor.bones.iter_mut().zip(kept.unwrap_or_default()) {
                (bone.pose, bone.velocity) = (old.pose, old.velocity);
                (bone.target, bone.local) = (old.target, old.local);
            }
        }
        self.built = Some((layout.clone(), muscles));
    }

    /// Whether it is too weak to stand.
    fn is_limp(&self) -> bool {
        self.built.as_ref().is_some_and(|(layout, muscles)| {
            let strength = self.settings.strength * layout.bodies[0].strength;
            muscles.sag(strength, self.settings.gravity) > 0.0
        })
    }

    fn up(&self) -> Vec3 {
        (-self.settings.gravity).normalize_or(Vec3::Y)
    }

    /// Returns whether it was stuck, and has been put back on its ghost.
    pub fn prepare(&mut self, world: &mut World, dt: f32) -> bool {
        let recovered = self.place(world);
        self.tense(world, dt);
        recovered
    }

    /// It goes through the `passed` actors, and through those that have its own root.
    pub fn finish(&mut self, world: &mut World, passed: &[ActorId], dt: f32) {
        let Some(actor) = world.actor(self.actor).filter(|actor| actor.active) else {
            return;
        };
        let rest = actor.ragdoll.as_ref().and_then(|ragdoll| ragdoll.rest);
        let before = std::mem::replace(&mut self.rest, rest);
        if before.is_some() && rest.is_none() {
            self.calm.disturb();
        }
        let sleeps_on = (before, rest) == (Some(Rest::Asleep), Some(Rest::Asleep));
        if !(sleeps_on || self.is_coasting()) || self.shown.is_empty() {
            self.read(actor, dt);
        }
        let is_newly_posed = rest == Some(Rest::Posed) && before != rest;

        let all = world.actors.iter().take_while(|_| actor.root.is_some());
        let kin: Vec<_> = all
            .filter(|(_, other)| other.root == actor.root)
            .map(|(id, _)| *id)
            .collect();
        if let Some(actor) = world.actor_mut(self.actor) {
            actor.excepted_actors.clear();
            actor.excepted_actors.extend(passed.iter().chain(&kin));
            if let Some(ragdoll) = actor.ragdoll.as_mut().filter(|_| is_newly_posed) {
                ragdoll.loosen();
            }
        }
    }

    /// Takes the step's result.
    fn read(&mut self, actor: &Actor, dt: f32) {
        let Some((layout, _)) = &self.built else {
            return;
        };
        let is_on_target = |bone: &Bone| bone.pose == bone.target;
        if self.is_on_ghost() && !self.shown.is_empty() && actor.bones.iter().all(is_on_target) {
            for (index, shown) in self.shown.iter_mut().enumerate() {
                shown.poses = [shown.poses[1], actor.pose(index)];
                (shown.offset, shown.freedom) = (Pose::IDENTITY, 1.0);
            }
            return;
        }
        let mut farthest: f32 = 0.0;
        let shown = layout.bodies.iter().enumerate().map(|(index, body)| {
            let pose = actor.pose(index);
            let last = self.shown.get(index).filter(|_| !actor.diverged());
            let offset = (self.frame * self.wanted[body.bone]).inv_mul(&pose);
            let tip = 2.0 * body.center;
            let error = offset.translation.length().max(tip.distance(offset * tip));
            farthest = farthest.max(error);
            let freedom = (1.5 - 1.5 * error / (HELD_BACK * actor.scale)).clamp(0.0, 1.0);
            Shown {
                poses: [last.map_or(pose, |last| last.poses[1]), pose],
                offset,
                freedom: if self.was_limp { 0.0 } else { freedom },
            }
        });
        self.shown = shown.collect();
        self.is_exact = farthest < EXACT * actor.scale;
        self.watch_for_stuck(actor.scale, dt);
        if self.rest.is_none() {
            let errors = actor
                .bones
                .iter()
                .map(|bone| bone.distance_from(&bone.target));
            let error = errors.fold(0.0, f32::max) / actor.scale;
            self.calm
                .observe(actor, if self.was_limp { f32::MAX } else { error }, dt);
            self.watch_for_tangles(actor, error, dt);
        }
    }

    /// Adds an impulse in N s in the next tick: at a world point, or to all bodies alike.
    pub fn shove(&mut self, impulse: Vec3, point: Option<Vec3>) {
        self.shoves.push((impulse, point));
    }

    /// One for each body. Empty while it is not simulated.
    pub fn shown(&self) -> &[Shown] {
        &self.shown
    }

    fn layout(&self) -> Option<&Layout> {
        self.built
            .as_ref()
            .filter(|_| !self.shown.is_empty())
            .map(|(layout, _)| &**layout)
    }

    /// Where the ghost wants a bone of the skeleton, in world space.
    pub fn ghost_pose(&self, bone: usize) -> Option<Pose> {
        self.layout()
            .and(self.wanted.get(bone))
            .map(|wanted| self.frame * *wanted)
    }

    /// Where a bone of the skeleton is, in world space.
    pub fn pose(&self, bone: usize) -> Option<Pose> {
        let layout = self.layout()?;
        let Some(body) = layout.owners.get(bone)?.filter(|_| !self.is_coasting()) else {
            return self.ghost_pose(bone);
        };
        let on_body = self.wanted[layout.bodies[body].bone].inv_mul(&self.wanted[bone]);
        Some(self.shown[body].poses[1] * on_body)
    }

    /// What it touched in the last step.
    pub fn contacts<'a>(
        &self,
        world: &'a World,
    ) -> impl Iterator<Item = &'a Contact> + Clone + use<'a> {
        let contacts = world
            .actor(self.actor)
            .map_or(&[][..], |actor| actor.contacts());
        contacts.iter().filter(|contact| contact.is_touching())
    }

    /// The bone of the skeleton that made one of its contacts.
    pub fn bone_of(&self, world: &World, contact: &Contact) -> Option<usize> {
        let collider = world.actor(self.actor)?.colliders.get(contact.capsule)?;
        Some(self.layout()?.bodies[collider.capsule.bone].bone)
    }
}
