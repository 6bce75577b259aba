//! A ragdoll: an actor that is fitted to any skeleton.

mod capsule_fit;
mod figure;
mod layout;
mod muscles;
mod names;
mod placement;
mod posing;
mod shove;
mod stance;
mod tree;

use std::rc::Rc;

use glam::Vec3;
use tangible_hand::Pose;

pub use figure::{BoneOverride, Figure, FigureBone};
pub use layout::{Build, Layout};
use muscles::Muscles;
use placement::Reset;
pub use posing::{GhostPose, Shown};

use crate::motion::normalized;
use crate::{ActorId, BoneGoal, Contact, World};

/// The height at which an actor's thresholds of length and speed hold as they are, in meters.
const LIFE_SIZE: f32 = 1.75;
/// A body this far from its ghost, in meters at life size, is drawn wholly where it was solved.
const HELD_BACK: f32 = 0.03;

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
}

impl Default for RagdollSettings {
    fn default() -> Self {
        Self {
            collision_mask: 0b111,
            strength: 250.0,
            friction: 0.5,
            stuck_distance: 1.0,
            gravity: Vec3::NEG_Y * 9.8,
        }
    }
}

/// Each tick: [`Self::aim`], let the world observe, [`Self::prepare`], step it, [`Self::finish`].
pub struct Ragdoll {
    pub settings: RagdollSettings,
    actor: ActorId,
    built: Option<(Rc<Layout>, Muscles)>,
    /// The last sound pose that the ghost gave each bone, in `frame`.
    wanted: Vec<Pose>,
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
}

impl Ragdoll {
    pub fn new(world: &mut World) -> Self {
        Self {
            settings: RagdollSettings::default(),
            actor: world.add_actor(),
            built: None,
            wanted: Vec::new(),
            frame: Pose::IDENTITY,
            play_space: Pose::IDENTITY,
            shown: Vec::new(),
            relocation: None,
            interrupted: false,
            stuck_for: 0.0,
            shoves: Vec::new(),
        }
    }

    pub fn actor(&self) -> ActorId {
        self.actor
    }

    /// Takes it out of the world. Aimed again, it appears on its ghost.
    pub fn switch_off(&mut self, world: &mut World) {
        world.despawn(self.actor);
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
        let targets = |wanted: &[Pose]| -> Vec<Pose> {
            layout.simulated_bones().map(|bone| wanted[bone]).collect()
        };
        let before = targets(&self.wanted);
        for (wanted, bone) in self.wanted.iter_mut().zip(&ghost.bones) {
            *wanted = figure::rigid(bone).unwrap_or(*wanted);
        }
        let now = targets(&self.wanted);
        self.frame = ghost.frame;

        let goal = |(body, target): (&layout::Body, &Pose)| {
            let local = body
                .parent
                .map_or(*target, |parent| normalized(now[parent].inv_mul(target)));
            // Stops are measured from the ghost, since nothing tells an unknown joint's range.
            BoneGoal {
                anchor: None,
                local,
                bind: local.rotation,
            }
        };
        let goals: Vec<_> = layout.bodies.iter().zip(&now).map(goal).collect();
        let jumped = self.steer(world, &goals, before[0], dt);
        if let (Some(actor), Some((_, muscles))) = (world.actor_mut(self.actor), &mut self.built) {
            actor.mask = self.settings.collision_mask;
            actor.reshape(&layout.capsules(&self.wanted));
            muscles.anticipate(layout, if jumped { &now } else { &before }, &now, dt);
        }
        layout
            .simulated_bones()
            .all(|bone| figure::rigid(&ghost.bones[bone]).is_some())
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
        }
        let kept = world
            .actor(self.actor)
            .filter(|_| alike)
            .map(|actor| actor.bones.clone());
        let muscles = Muscles::new(layout);
        world.build_actor(
            self.actor,
            muscles.bone_defs(layout),
            &layout.capsules(&self.wanted),
        );
        if let Some(actor) = world.actor_mut(self.actor) {
            actor.scale = (layout.size / LIFE_SIZE).max(0.25);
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

    /// Returns whether it was stuck, and has been put back on its ghost.
    pub fn prepare(&mut self, world: &mut World, dt: f32) -> bool {
        let (recovered, is_limp) = (self.place(world), self.is_limp());
        let actor = world.actor_mut(self.actor).filter(|actor| actor.active);
        if let (Some(actor), Some((layout, muscles))) = (actor, &mut self.built) {
            let RagdollSettings {
                strength,
                friction,
                gravity,
                ..
            } = self.settings;
            for (index, bone) in actor.bones.iter_mut().enumerate() {
                let weakest = layout
                    .lineage(index)
                    .map(|body| layout.bodies[body].strength)
                    .fold(f32::MAX, f32::min);
                bone.velocity.linear += gravity * muscles.sag(strength * weakest, gravity) * dt;
            }
            for (impulse, point) in self.shoves.drain(..) {
                shove::apply(actor, impulse, point);
            }
            muscles.tense(layout, actor, strength, dt);
            let stands = layout.stands && !is_limp;
            stance::adopt(actor, stands, (-gravity).normalize_or(Vec3::Y), friction);
        }
        recovered
    }

    /// `passes` tells the other actors that it goes through. It always does those with its own root.
    pub fn finish(&mut self, world: &mut World, passes: impl Fn(ActorId) -> bool, dt: f32) {
        let actor = world.actor(self.actor).filter(|actor| actor.active);
        let (Some(actor), Some((layout, _))) = (actor, &self.built) else {
            return;
        };
        let shown = layout.bodies.iter().enumerate().map(|(index, body)| {
            let pose = actor.pose(index);
            let last = self.shown.get(index).filter(|_| !actor.diverged());
            let offset = (self.frame * self.wanted[body.bone]).inv_mul(&pose);
            let tip = 2.0 * body.center;
            let error = offset.translation.length().max(tip.distance(offset * tip));
            Shown {
                poses: [last.map_or(pose, |last| last.poses[1]), pose],
                offset,
                freedom: (1.5 - 1.5 * error / (HELD_BACK * actor.scale)).clamp(0.0, 1.0),
            }
        });
        self.shown = shown.collect();
        self.watch_for_stuck(actor.scale, dt);

        let others = world.actors.iter().filter(|(id, other)| {
            passes(**id) || (actor.root.is_some() && other.root == actor.root)
        });
        let others = others.map(|(id, _)| *id).collect();
        if let Some(actor) = world.actor_mut(self.actor) {
            actor.excepted_actors = others;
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
        let Some(body) = *layout.owners.get(bone)? else {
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
