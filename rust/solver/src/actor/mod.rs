//! A tree of bodies that chases a ghost: a hand, or a ragdoll.
//!
//! Its poses and velocities live here. It has bodies in Rapier only while something is near.

mod body;
mod bone;
mod drive;
mod free_space;
mod limbs;
mod mass_scale;
mod motors;
mod play_space;

use glam::Vec3;
use rapier3d::parry::bounding_volume::Aabb;
use tangible_hand::Pose;

pub(crate) use body::Collider;
pub(crate) use bone::Bone;
pub use bone::{BoneDef, BoneGoal, Capsule, Tuning};
pub(crate) use drive::Footing;
use limbs::Limb;
pub(crate) use motors::{joint_softness, limit};
use play_space::PlaySpace;

use crate::grab::Hold;
use crate::motion::{Twist, normalized, turn};
use crate::ragdoll::Articulation;
use crate::world::Stepping;
use crate::{ActorId, BodyId, Climber, Contact};

/// rad/s. Tracked fingers can jump further in one frame, which would flick loose bodies away.
const FASTEST_JOINT: f32 = 20.0;
/// Meters from a knuckle to the middle of its finger.
const FINGER_LEVER: f32 = 0.05;

pub struct Actor {
    /// The Godot layers that it touches.
    pub mask: u32,
    /// Newtons.
    pub strength: f32,
    /// Newtons, while it carries its root. Zero sends the root no reaction.
    pub climb_strength: f32,
    /// The player's body.
    pub root: Option<BodyId>,
    pub climber: Climber,
    /// Bodies that it passes through, besides its root.
    pub exceptions: Vec<BodyId>,
    /// Other actors that it passes through.
    pub excepted_actors: Vec<ActorId>,
    /// Its size relative to life, which scales every threshold of length or speed.
    pub scale: f32,

    /// Off, it is not simulated and touches nothing.
    pub(crate) active: bool,
    /// Whether it has targets, around which it may appear.
    pub(crate) aimed: bool,
    pub(crate) origin: Vec3,
    pub(crate) bones: Vec<Bone>,
    pub(crate) colliders: Vec<Collider>,
    pub(crate) build_count: u32,
    /// Set before it is built. A ragdoll's limbs are too heavy to leave out of a step.
    pub(crate) sheds_limbs: bool,
    /// Empty unless it sheds them.
    pub(crate) limbs: Vec<Limb>,
    pub(crate) space: PlaySpace,
    /// Bodies and actors that it overlaps through no motion of its own, and so passes through.
    pub(crate) ignored_bodies: Vec<BodyId>,
    pub(crate) ignored_actors: Vec<ActorId>,
    /// Bodies that it stops passing in this tick, and may still overlap a little.
    pub(crate) eased: Vec<BodyId>,
    /// Bodies that all but its first bone pass through, while its fingers close.
    pub(crate) spared: Vec<BodyId>,
    /// Whether its fingers meet no friction, so that they slide shut on a table.
    pub(crate) slides: bool,
    /// Whether its limbs are put on their goals, which are known to have room.
    pub(crate) is_posed: bool,
    /// Set when it appears or jumps, so that it looks for such overlaps.
    pub(crate) displaced: bool,
    /// While set it strikes nothing loose, because its motion is not the player's.
    pub(crate) harmless: bool,
    /// Bodies that it will hit hard within two ticks.
    pub(crate) striking: Vec<BodyId>,
    pub(crate) hold: Option<Hold>,
    pub(crate) contacts: Vec<Contact>,
    /// Seconds for which it still counts as carrying its root.
    pub(crate) support: f32,
    /// Whether its load is all on things that cannot move, so that it may use `climb_strength`.
    pub(crate) anchored: bool,
    /// The force of the first bone's drive in the last step.
    pub(crate) force: Vec3,
    /// Newtons that its masses are scaled for.
    pub(crate) load: f32,
    /// Seconds since it touched or held anything.
    pub(crate) untouched: f32,
    /// Whether a loose body is within reach of its joints.
    pub(crate) watchful: bool,
    /// A body that it let go of, and the seconds for which it still passes through that.
    pub(crate) parting: Option<(BodyId, f32)>,
    /// Seconds for which it has pressed on something with all its strength.
    pub(crate) pressing: f32,
    /// Whether it can reach anything in this tick that it does not hold.
    pub(crate) close: bool,
    /// How finely it called to be solved in the last step, and the substeps that its island got.
    pub(crate) need: Stepping,
    pub(crate) substeps: usize,
    /// Whether another island has set a warm start that would make it ring.
    pub(crate) is_too_warm: bool,
    pub(crate) diverged: bool,
    /// None for a hand.
    pub(crate) ragdoll: Option<Articulation>,
    /// The proxies of the ragdolls' bones that it may take.
    pub(crate) bones_in_reach: Vec<BodyId>,
    /// Whether it holds one of those, and that is limp.
    pub(crate) holds_limp: bool,
}

impl Default for Actor {
    fn default() -> Self {
        Self {
            mask: u32::MAX,
            strength: 150.0,
            climb_strength: 0.0,
            root: None,
            climber: Climber::default(),
            exceptions: Vec::new(),
            excepted_actors: Vec::new(),
            scale: 1.0,
            active: false,
            aimed: false,
            origin: Vec3::ZERO,
            bones: Vec::new(),
            colliders: Vec::new(),
            build_count: 0,
            sheds_limbs: false,
            limbs: Vec::new(),
            space: PlaySpace::default(),
            ignored_bodies: Vec::new(),
            ignored_actors: Vec::new(),
            eased: Vec::new(),
            spared: Vec::new(),
            slides: false,
            is_posed: false,
            displaced: false,
            harmless: false,
            striking: Vec::new(),
            hold: None,
            contacts: Vec::new(),
            support: 0.0,
            anchored: false,
            force: Vec3::ZERO,
            load: 0.0,
            untouched: f32::MAX,
            watchful: false,
            parting: None,
            pressing: 0.0,
            close: false,
            need: Stepping::Fine,
            substeps: 0,
            is_too_warm: false,
            diverged: false,
            ragdoll: None,
            bones_in_reach: Vec::new(),
            holds_limp: false,
        }
    }
}

impl Actor {
    /// Sets this tick's targets. `play_space` is the frame that locomotion moves, in world space.
    /// `first` is the first bone's pose in it, and `goals` has an entry for each bone, from the
    /// first on. Those without one keep their targets.
    ///
    /// If the play space jumped, returns the motion that takes the actor along, for
    /// [`crate::World::relocate`].
    pub fn aim(
        &mut self,
        play_space: &Pose,
        first: &Pose,
        goals: &[BoneGoal],
        dt: f32,
    ) -> Option<Pose> {
        self.aimed = true;
        // Where the play space was while the actor was away says nothing about its speed.
        if !self.active {
            self.space = PlaySpace::default();
        }
        let most_turn = self.watchful.then_some(FASTEST_JOINT * dt);
        let frame = play_space.append_translation(-self.origin);
        for (index, goal) in goals.iter().enumerate().take(self.bones.len()) {
            let parent = self.bones[index]
                .def
                .parent
                .map(|parent| self.bones[parent].target);
            let bone = &mut self.bones[index];
            bone.last_target = bone.target;
            bone.target = match parent {
                Some(parent) => {
                    bone.set_goal(goal, self.scale, most_turn);
                    normalized(parent * bone.local)
                }
                None => normalized(frame * *first),
            };
        }
        self.skip_joint_jumps(dt);
        let at = self.bones.first()?.last_target.translation;
        let jump = self.space.advance(frame, at, self.scale, dt)?;
        for bone in &mut self.bones {
            bone.last_target = jump * bone.last_target;
        }
        Some(jump)
    }

    /// Replaces the capsules' sizes. Their number and their bones stay as they were built.
    pub fn reshape(&mut self, capsules: &[Capsule]) {
        for (collider, capsule) in self.colliders.iter_mut().zip(capsules) {
            collider.capsule = Capsule {
                bone: collider.capsule.bone,
                ..*capsule
            };
        }
    }

    pub fn is_active(&self) -> bool {
        self.active
    }

    /// World space.
    pub fn pose(&self, bone: usize) -> Pose {
        self.bones[bone].pose.append_translation(self.origin)
    }

    /// How far the first bone is from its target, in meters.
    pub fn lag(&self) -> f32 {
        self.bones.first().map_or(0.0, |bone| {
            bone.pose.translation.distance(bone.target.translation)
        })
    }

    /// The motion that would put the first bone where it should be as this tick starts, for
    /// [`crate::World::relocate`].
    pub fn way_to_last_target(&self) -> Pose {
        self.bones.first().map_or(Pose::IDENTITY, |bone| {
            normalized(bone.last_target * bone.pose.inverse())
        })
    }

    pub fn contacts(&self) -> &[Contact] {
        &self.contacts
    }

    /// The body of each contact that has one, and that contact.
    pub(crate) fn body_contacts(&self) -> impl Iterator<Item = (BodyId, &Contact)> + Clone {
        let contacts = self.contacts.iter();
        contacts.filter_map(|contact| Some((contact.body()?, contact)))
    }

    pub(crate) fn has_contact_with(&self, body: BodyId) -> bool {
        self.contacts.iter().any(|contact| contact.is_with(body))
    }

    pub(crate) fn has_actor_contact(&self) -> bool {
        self.contacts.iter().any(|contact| contact.body().is_none())
    }

    pub fn is_supporting_root(&self) -> bool {
        self.support > 0.0
    }

    /// Whether the solver lost control of it in the last step, and put it back on its ghost.
    pub fn diverged(&self) -> bool {
        self.diverged
    }

    /// World space: both ends and the radius of each solid capsule.
    pub fn capsules(&self) -> impl Iterator<Item = (Vec3, Vec3, f32)> {
        self.solid_capsules().map(|capsule| {
            let pose = self.pose(capsule.bone);
            (pose * capsule.start, pose * capsule.end, capsule.radius)
        })
    }

    /// A ragdoll's colliders are off only where a mitten stands in for them.
    fn solid_capsules(&self) -> impl Iterator<Item = Capsule> {
        let solid = (self.colliders.iter()).filter(|it| it.enabled || self.is_ragdoll());
        solid.map(|collider| collider.capsule)
    }

    pub fn bone_count(&self) -> usize {
        self.bones.len()
    }

    /// It changes when the actor gets new bones.
    pub fn build_count(&self) -> u32 {
        self.build_count
    }

    /// A bone's solid capsules.
    pub fn capsules_of(&self, bone: usize) -> impl Iterator<Item = Capsule> {
        self.solid_capsules()
            .filter(move |capsule| capsule.bone == bone)
    }

    /// Whether the bone ends a limb, as a fingertip does.
    pub fn is_extremity(&self, bone: usize) -> bool {
        self.bones.iter().all(|it| it.def.parent != Some(bone))
    }

    /// Forgets how the targets moved, so that a jump of theirs is not taken for speed.
    pub fn forget_target_motion(&mut self) {
        for bone in &mut self.bones {
            bone.last_target = self.space.motion.inverse() * bone.target;
            bone.last_local = bone.local;
        }
    }

    /// Holds the targets still until it is aimed again.
    pub fn rest(&mut self) {
        self.space = PlaySpace::default();
        self.forget_target_motion();
    }

    /// Puts every bone on its target, moving only with the play space.
    pub(crate) fn snap(&mut self) {
        self.forget_target_motion();
        for bone in &mut self.bones {
            bone.pose = bone.last_target;
            bone.velocity = self.space.velocity_at(bone.pose * bone.center());
        }
        self.space.change = Twist::default();
    }

    pub(crate) fn is_inserted(&self) -> bool {
        self.bones
            .first()
            .is_some_and(|bone| bone.handles.is_some())
    }

    /// The first bone counts as its own parent.
    pub(crate) fn parent_of(&self, bone: usize) -> &Bone {
        &self.bones[self.bones[bone].def.parent.unwrap_or(0)]
    }

    /// The solved pose, relative to the parent's.
    pub(crate) fn local_pose(&self, bone: usize) -> Pose {
        self.parent_of(bone).pose.inv_mul(&self.bones[bone].pose)
    }

    pub(crate) fn mass(&self) -> f32 {
        self.bones.iter().map(Bone::mass).sum()
    }

    pub(crate) fn ignores(&self, body: BodyId) -> bool {
        self.root == Some(body)
            || self.ignored_bodies.contains(&body)
            || self.exceptions.contains(&body)
    }

    pub fn held(&self) -> Option<BodyId> {
        self.hold.as_ref()?.target.body()
    }

    /// Gives each collider a ball that holds it now and wherever this tick can take it, and
    /// returns the box around them all.
    pub(crate) fn sweep(&mut self, dt: f32) -> Aabb {
        let mut bounds = Aabb::new_invalid();
        let [mut catch_up, turning] = self.catch_up().map(|speed| speed * dt);
        let is_braced = self.pressing > 0.0 && self.sheds_limbs && !self.is_supporting_root();
        // While it presses it is too heavy to gain much speed in a tick, except in its fingers.
        if let Some(first) = self.bones.first().filter(|_| is_braced) {
            let speed = first.velocity.linear.length() + self.strength * dt / self.mass();
            catch_up = catch_up.min(speed * dt + turning * FINGER_LEVER * self.scale);
        }
        // The turns of a finger's joints add up.
        let most_spin = 3.0 * turning;
        let spin_of = |bone: &Bone| {
            let spin = turn(bone.pose.rotation, bone.target.rotation).length();
            let asked = turn(bone.last_target.rotation, bone.target.rotation).length();
            spin.min(most_spin + asked).min(0.5)
        };
        // A bone's colliders mostly follow one another.
        let (mut last_bone, mut spin, mut middle) = (None, 0.0, Vec3::ZERO);
        let (is_ragdoll, mut mitten) = (self.is_ragdoll(), (Vec3::ZERO, 0.0));
        for collider in &mut self.colliders {
            // A mitten comes before the fingers that it stands in for.
            if is_ragdoll && !collider.enabled {
                collider.reach = mitten;
                continue;
            }
            let bone = &self.bones[collider.capsule.bone];
            let (center, radius) = collider.bounding_ball();
            if last_bone.replace(collider.capsule.bone) != Some(collider.capsule.bone) {
                (spin, middle) = (spin_of(bone), bone.pose * bone.center());
            }
            let (now, target) = (bone.pose * center, bone.target * center);
            let reach = if bone.kinematic {
                f32::MAX
            } else {
                target.distance(bone.last_target * center) + catch_up
            };
            let intended = (target - now).clamp_length_max(reach);
            let coasting = bone.velocity.at(now - middle) * dt;
            collider.motion = [intended, coasting];
            collider.travel = intended.length().max(coasting.length()) + spin * radius;
            collider.reach = (now, radius + collider.travel + 0.004 * self.scale);
            if collider.custom.is_some() {
                mitten = collider.reach;
            }
            bounds.take_point(now + collider.reach.1);
            bounds.take_point(now - collider.reach.1);
        }
        bounds
    }

    /// Moves the solver's origin by `shift`.
    pub(crate) fn rebase(&mut self, shift: Vec3) {
        self.origin += shift;
        self.space.rebase(shift);
        if let Some(ragdoll) = &mut self.ragdoll {
            ragdoll.bounds = None;
        }
        for bone in &mut self.bones {
            for pose in [&mut bone.pose, &mut bone.target, &mut bone.last_target] {
                pose.translation -= shift;
            }
        }
    }
}
