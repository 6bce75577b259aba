//! Shows a ragdoll's bones to the hands near them as bodies, so that one grab model serves for both.
//!
//! Such a proxy is on no layer, and never enters Rapier. It gives the fingers a shape to close on.
//! Contacts, and the joint of a hold, are with the bone itself.

use glam::{Quat, Vec3};
use rapier3d::prelude::{RigidBodyHandle, SharedShape};
use tangible_hand::Pose;

use crate::world::ProxyBody;
use crate::{
    Actor, ActorId, BodyId, BodyState, BoneId, Capsule, Dynamics, Mobility, Other, Part, Shape,
    World,
};

/// Marks the id of a bone. Godot's ids never have the highest bit.
const BONE_TAG: u64 = 0xB0 << 56;
/// Meters from a wrist within which a bone has a proxy, at life size.
pub(super) const REACH: f32 = 0.35;
/// Kilograms. A hand may take a part that it could never lift, so none tells it of more.
const HEAVIEST: f32 = 4.0;
/// A proxy gets new shapes once a capsule is off by this many meters.
const RESHAPE: f32 = 0.002;

/// What makes a proxy that of a bone.
#[derive(Default)]
pub(crate) struct BoneProxy {
    /// As its parts have them.
    capsules: Vec<Capsule>,
    /// The bone's body in this step.
    pub handle: Option<RigidBodyHandle>,
}

impl BodyId {
    pub fn of_bone(actor: ActorId, bone: BoneId) -> Self {
        Self(BONE_TAG | actor.0 << 24 | bone as u64)
    }

    /// The ragdoll's bone that it stands for, if it is no body of the caller's.
    pub fn bone(self) -> Option<(ActorId, BoneId)> {
        let (actor, bone) = ((self.0 & !BONE_TAG) >> 24, self.0 & 0xFF_FFFF);
        (self.0 >> 56 == BONE_TAG >> 56).then_some((ActorId(actor), bone as BoneId))
    }

    /// As contacts name it.
    pub fn as_other(self) -> Other {
        (self.bone()).map_or(Other::Body(self), |(actor, bone)| Other::Bone(actor, bone))
    }
}

impl Actor {
    /// Whether one of its colliders passes through one of a ragdoll's, as it would through a body
    /// that it holds, closes on or has let go of.
    pub(crate) fn passes_bone(
        &self,
        own: usize,
        id: ActorId,
        ragdoll: &Self,
        theirs: usize,
    ) -> bool {
        if self.bones_in_reach.is_empty() {
            return false;
        }
        let bone = BodyId::of_bone(id, ragdoll.colliders[theirs].capsule.bone);
        (self.is_jointed() && self.held() == Some(bone))
            || self.ignored_bodies.contains(&bone)
            || (self.spared.contains(&bone) && self.colliders[own].capsule.bone > 0)
    }
}

impl World {
    /// The hands that hold a ragdoll, each with the bone.
    pub fn holders_of(&self, ragdoll: ActorId) -> impl Iterator<Item = (ActorId, BoneId)> {
        // A held bone has a proxy, and so a crowd need not be searched for each of its members.
        let [first, last] = [0, 0xFF_FFFF].map(|bone| BodyId::of_bone(ragdoll, bone));
        let has_proxies = self.proxies.range(first..=last).next().is_some();
        let hands = self.actors.iter().take_while(move |_| has_proxies);
        hands.filter_map(move |(id, hand)| {
            let (held, bone) = hand.held()?.bone()?;
            (held == ragdoll).then_some((*id, bone))
        })
    }

    /// The index in its skeleton of the ragdoll's bone that a hand holds.
    pub fn held_bone(&self, hand: ActorId) -> Option<usize> {
        let (ragdoll, body) = self.actors.get(&hand)?.held()?.bone()?;
        let ragdoll = self.actors.get(&ragdoll)?.ragdoll.as_ref()?;
        ragdoll.skeleton_bones.get(body).copied()
    }

    /// The bones of ragdolls that a hand could take: that which it holds, then the most pressed.
    pub fn bones_in_reach(&self, hand: ActorId) -> Vec<BodyId> {
        let Some(hand) = self.actors.get(&hand) else {
            return Vec::new();
        };
        let gap = |id: &BodyId| {
            let on_it = hand.contacts.iter().filter(|contact| contact.is_with(*id));
            let gap = on_it.map(|contact| contact.distance).fold(1.0, f32::min);
            if hand.held() == Some(*id) {
                f32::MIN
            } else {
                gap
            }
        };
        let mut bones = hand.bones_in_reach.clone();
        bones.sort_by(|a, b| gap(a).total_cmp(&gap(b)));
        bones
    }

    pub(super) fn release_holders_of(&mut self, ragdoll: ActorId) {
        for (hand, _) in self.holders_of(ragdoll).collect::<Vec<_>>() {
            self.release(hand, false, false);
        }
    }

    /// Call it before the holds are attached.
    pub(crate) fn find_held_bones(&mut self) {
        for (id, proxy) in self.proxies.range_mut(BodyId(BONE_TAG)..) {
            if let Some(((actor, bone), proxy)) = id.bone().zip(proxy.bone.as_mut()) {
                let bone = self.actors.get(&actor).and_then(|it| it.bones.get(bone));
                proxy.handle = bone.and_then(|bone| Some(bone.handles?.body));
            }
        }
    }

    /// Call it after a step.
    pub(crate) fn update_bone_proxies(&mut self, dt: f32) {
        let is_grabbable = |actor: &Actor| {
            actor.active && (actor.ragdoll.as_ref()).is_some_and(|it| it.grabbable && !it.is_alone)
        };
        let mut wanted: Vec<(ActorId, BodyId)> = Vec::new();
        let hands = self
            .actors
            .iter()
            .filter(|(_, it)| it.active && it.ragdoll.is_none());
        for (hand_id, hand) in hands {
            let ragdolls = self.actors.iter().filter(|(_, ragdoll)| {
                is_grabbable(ragdoll) && !ragdoll.excepted_actors.contains(hand_id)
            });
            for (id, ragdoll) in ragdolls {
                let Some(wrist) = hand.bones.first().map(|wrist| wrist.pose.translation) else {
                    continue;
                };
                for collider in &ragdoll.colliders {
                    let pair = (*hand_id, BodyId::of_bone(*id, collider.capsule.bone));
                    let is_near =
                        collider.reach.0.distance(wrist) < collider.reach.1 + REACH * hand.scale;
                    if is_near && !wanted.contains(&pair) {
                        wanted.push(pair);
                    }
                }
            }
        }

        let known = self.proxies.range(BodyId(BONE_TAG)..).map(|(id, _)| *id);
        let stale =
            known.filter(|id| id.bone().is_some() && wanted.iter().all(|(_, bone)| bone != id));
        for id in stale.collect::<Vec<_>>() {
            self.forget(id);
        }
        let is_limp = |(actor, bone): (ActorId, BoneId)| {
            let ragdoll = self.actors.get(&actor)?.ragdoll.as_ref()?;
            Some(*ragdoll.gravity.get(bone)? != Vec3::ZERO)
        };
        let holding = self
            .actors
            .iter()
            .filter(|(_, hand)| hand.held().and_then(BodyId::bone).and_then(is_limp) == Some(true));
        let holding: Vec<_> = holding.map(|(id, _)| *id).collect();
        for (id, hand) in &mut self.actors {
            hand.holds_limp = holding.contains(id);
            let own = wanted.iter().filter(|(hand, _)| hand == id);
            hand.bones_in_reach.clear();
            hand.bones_in_reach.extend(own.map(|(_, bone)| *bone));
        }
        for (_, id) in wanted {
            self.observe_bone(id, dt);
        }
    }

    fn observe_bone(&mut self, id: BodyId, dt: f32) -> Option<()> {
        let (actor, index) = id.bone()?;
        let actor = self.actors.get(&actor)?;
        let bone = actor.bones.get(index)?;
        let mass = bone.bare_mass().min(HEAVIEST);
        let state = BodyState {
            pose: bone.pose,
            mobility: Mobility::Dynamic(Dynamics {
                velocity: bone.velocity,
                mass,
                center_of_mass: bone.center(),
                inertia: Vec3::splat(bone.bare_inertia() * mass / bone.bare_mass()),
                inertia_frame: Quat::IDENTITY,
                gravity: Vec3::ZERO,
                linear_damp: 0.0,
                angular_damp: 0.0,
                // Its joints keep it from being carried off, or merged with a hand.
                locked_axes: 0b111_111,
            }),
            layer: 0,
            mask: 0,
            friction: bone.def.settings.friction,
            bounce: 0.0,
        };
        let proxy = self
            .proxies
            .entry(id)
            .or_insert_with(|| ProxyBody::new(state));
        (proxy.state, proxy.pose) = (state, bone.pose);
        (proxy.velocity, proxy.mean_velocity) = (bone.velocity, bone.velocity);

        let all = actor.colliders.iter().map(|collider| collider.capsule);
        let capsules = all.filter(|capsule| capsule.bone == index);
        let is_same = |(now, built): (Capsule, &Capsule)| {
            let moved = now.start.distance(built.start) + now.end.distance(built.end);
            moved + (now.radius - built.radius).abs() < RESHAPE * actor.scale
        };
        let built = &mut proxy.bone.get_or_insert_default().capsules;
        if built.len() != capsules.clone().count() || !capsules.clone().zip(&*built).all(is_same) {
            *built = capsules.clone().collect();
            let shape =
                |it: Capsule| Shape::centered(SharedShape::capsule(it.start, it.end, it.radius));
            proxy.set_parts(
                capsules
                    .map(|it| Part::new(shape(it), Pose::IDENTITY))
                    .collect(),
            );
        }
        proxy.fresh = false;
        proxy.measure(dt);
        Some(())
    }
}
