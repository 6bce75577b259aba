//! A ragdoll: an actor that is fitted to any skeleton.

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

pub(crate) use articulation::Articulation;
use articulation::{Rest, goal};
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

/// What a ragdoll must be shown of its ghost.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GhostNeed {
    /// It is limp: [`Ragdoll::aim_limp`].
    Nothing,
    /// It touches only the ground, so fingers and other details matter little:
    /// [`Ragdoll::aim_main_bones`].
    MainBones,
    All,
}

/// Each tick: [`Self::aim`], let the world observe, [`Self::prepare`], step it, [`Self::finish`].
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
    /// Whether it was not aimed in this tick, or in the last until it is.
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

    /// Returns false if the ghost gave a body no sound pose. That body keeps its last target.
    pub fn aim(
        &mut self,
        world: &mut World,
        layout: &Rc<Layout>,
        ghost: &GhostPose,
        dt: f32,
    ) -> bool {
        if !self
            .built
            .as_ref()
            .is_some_and(|(built, _)| Rc::ptr_eq(built, layout))
        {
            self.build(world, layout);
        }
        if std::mem::replace(&mut self.last_settings, self.settings) != self.settings {
            self.wake();
        }
        let is_sound = self.see(ghost);
        if !self.is_out_cold() {
            self.follow(world, layout, dt);
            if let Some(actor) = world
                .actor_mut(self.actor)
                .filter(|_| self.frozen.is_none())
            {
                let capsules = layout.capsules(&self.wanted);
                actor.reshape(&capsules);
                if let Some(ragdoll) = &mut actor.ragdoll {
                    ragdoll.balls = Ball::all(layout.bodies.len(), &capsules);
                }
            }
        }
        is_sound
    }

    /// How much of its ghost it needs in this tick.
    pub fn need(&self) -> GhostNeed {
        match self.rest {
            _ if self.relocation.is_some() || self.settings != self.last_settings => GhostNeed::All,
            _ if self.frozen.is_some() => GhostNeed::Nothing,
            Some(Rest::Posed) => GhostNeed::MainBones,
            _ => GhostNeed::All,
        }
    }

    /// As [`Self::aim`], with a `ghost` of the layout's main bones alone.
    pub fn aim_main_bones(&mut self, world: &mut World, ghost: &GhostPose, dt: f32) -> bool {
        let Some(layout) = self.built.as_ref().map(|(layout, _)| layout.clone()) else {
            return true;
        };
        let is_sound = self.see_bones(layout.main_bones(), ghost);
        self.follow(world, &layout, dt);
        if let Some(actor) = world.actor_mut(self.actor)
            && let Some(ragdoll) = &mut actor.ragdoll
        {
            for (index, capsule) in layout.bending_capsules(&self.wanted) {
                actor.colliders[index].capsule = capsule;
                ragdoll.balls[capsule.bone].hold(&capsule);
            }
        }
        is_sound
    }

    /// As [`Self::aim`], for one that needs nothing of its ghost.
    pub fn aim_limp(&mut self, world: &mut World) {
        if let Some(actor) = world.actor_mut(self.actor).filter(|_| !self.is_out_cold()) {
            actor.aim_at_itself();
        }
    }

    /// Brings up to date what [`Self::aim_main_bones`] left out. The ghost may have moved on since, so
    /// each detail is taken relative to its body.
    pub fn see_details(&mut self, ghost: &GhostPose) -> Option<()> {
        let (layout, _) = self.built.as_ref()?;
        for (bone, (owner, pose)) in layout.owners.iter().zip(&ghost.bones).enumerate() {
            let body = owner.map(|body| layout.bodies[body].bone);
            let carried = match body {
                Some(body) if body == bone => None,
                Some(body) => {
                    figure::rigid(&ghost.bones[body]).map(|now| self.wanted[body] * now.inverse())
                }
                None => Some(Pose::IDENTITY),
            };
            if let Some((carried, pose)) = carried.zip(figure::rigid(pose)) {
                self.wanted[bone] = carried * pose;
            }
        }
        Some(())
    }

    /// Notes the ghost's pose, without following it. Returns whether each body has a sound one.
    pub fn see(&mut self, ghost: &GhostPose) -> bool {
        self.see_bones(0..self.wanted.len(), ghost)
    }

    /// `ghost` has a pose for each of `bones`, in their order.
    fn see_bones(&mut self, bones: impl Iterator<Item = usize>, ghost: &GhostPose) -> bool {
        let is_body = |bone| {
            self.built
                .iter()
                .any(|(it, _)| it.simulated_bones().any(|body| body == bone))
        };
        let mut is_sound = true;
        for (bone, pose) in bones.zip(&ghost.bones) {
            match figure::rigid(pose) {
                Some(pose) => self.wanted[bone] = pose,
                None => is_sound &= !is_body(bone),
            }
        }
        self.frame = ghost.frame;
        is_sound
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

    /// Gives the actor this tick's targets.
    fn follow(&mut self, world: &mut World, layout: &Layout, dt: f32) -> Option<()> {
        let actor = world.actor_mut(self.actor)?;
        let is_placed = actor.active && self.relocation.is_none();
        let is_slack = |body: &layout::Body| self.settings.strength * body.strength == 0.0;
        if !(is_placed && layout.bodies.iter().all(is_slack)) {
            self.frozen = None;
        } else if self.frozen.is_none() {
            self.frozen = Some(self.wanted.clone());
        }
        world.set_mittens(self.actor, layout, self.frozen.as_deref());
        let actor = world.actor_mut(self.actor)?;
        let posture = self.frozen.as_ref().unwrap_or(&self.wanted);
        let mut now: Vec<Pose> = layout.simulated_bones().map(|bone| posture[bone]).collect();
        self.end_coasting(actor, &now);
        self.is_coasting = false;

        let (is_limp, up) = (self.is_limp(), self.frame.rotation.inverse() * self.up());
        if std::mem::replace(&mut self.was_limp, is_limp) && !is_limp && is_placed {
            let lying = (0..now.len()).map(|body| self.frame.inv_mul(&actor.pose(body)));
            self.targets = lying.collect();
            self.rise = Rise::new(layout, &self.targets, &now, up, actor.scale);
            self.relocation = self.rise.is_none().then_some(Reset::Appear);
            // The node may have moved meanwhile, and that is no teleport.
            actor.rest();
            self.interrupted = true;
        }
        if let Some(rise) = self.rise.take_if(|rise| is_limp || rise.is_over()) {
            actor.displaced |= rise.is_caught && !is_limp;
        }
        if let Some(rise) = &mut self.rise {
            now = rise.advance(layout, &now, up, dt);
        }
        let is_caught = self.rise.as_ref().is_some_and(|rise| rise.is_caught);
        actor.mask = if is_caught {
            0
        } else {
            self.settings.collision_mask
        };

        // Most of a crowd is posed, and needs no goals for its joints until that ends.
        let mut count = now.len();
        if self.rest == Some(Rest::Posed) {
            let frame = self.frame.append_translation(-actor.origin);
            for (bone, pose) in actor.bones.iter_mut().zip(&now).skip(1) {
                (bone.last_target, bone.target) = (bone.target, frame * *pose);
            }
            count = 1;
        }
        let goals = layout
            .bodies
            .iter()
            .zip(layout.on_parents(&now))
            .take(count);
        let goals: Vec<_> = goals.map(|(body, local)| goal(body.bind, local)).collect();
        let last_first = self.targets.first().copied().unwrap_or(now[0]);
        let jumped = self.steer(world, &goals, last_first, dt);
        let actor = world.actor_mut(self.actor)?;
        let (_, muscles) = self.built.as_mut()?;
        if self.frozen.is_some() {
            actor.aim_at_itself();
        }
        match self.rest.is_some() || self.frozen.is_some() {
            true => muscles.idle(),
            false => {
                muscles.anticipate(layout, if jumped { &now } else { &self.targets }, &now, dt)
            }
        }
        self.targets = now;
        Some(())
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
