//! Gives a ragdoll its forces and its stops for one step, or asks to be left out of that.

use super::Ragdoll;
use super::articulation::{Articulation, Rest};
use super::layout::Layout;
use super::range::Stops;
use super::{shove, stance};
use crate::motion::turn;
use crate::{Actor, World};

/// A living body that nothing outside it keeps from its ghost, by this many meters at life size and
/// for this many seconds, lets its parts pass through each other until it is back.
const TANGLED: f32 = 0.02;
const TANGLED_TIME: f32 = 0.4;
/// A ghost that moves by more m/s or rad/s than this keeps a weak body awake.
const STIRRING: f32 = 0.002;

impl Ragdoll {
    pub(super) fn tense(&mut self, world: &mut World, dt: f32) -> Option<()> {
        if self.is_coasting {
            return None;
        }
        let held: Vec<_> = world.holders_of(self.actor).map(|(_, bone)| bone).collect();
        let actor = world.actor_mut(self.actor).filter(|actor| actor.active)?;
        self.is_held = !held.is_empty();
        if self.is_held
            || !self.shoves.is_empty()
            || self.rise.is_some()
            || actor.is_supporting_root()
        {
            self.calm.disturb();
        }
        if self.is_out_cold() && self.calm.allows(Rest::Asleep) {
            return None;
        }
        let (settings, up, may_rest) = (self.settings, self.up(), self.wish(actor, dt));
        // If the world disturbs it after all, it gets by for one step on what it had.
        let exerts = may_rest.is_none() || may_rest != self.rest;
        if exerts {
            actor.derive_goals();
        }
        let mut ragdoll = actor.ragdoll.take()?;
        (ragdoll.may_rest, ragdoll.grabbable) = (may_rest, settings.grabbable);
        (ragdoll.up, ragdoll.ankles) = (up, stance::ankles(actor, up));
        if exerts {
            self.exert(actor, &mut ragdoll, &held, dt);
        }
        actor.ragdoll = Some(ragdoll);
        Some(())
    }

    fn wish(&mut self, actor: &Actor, dt: f32) -> Option<Rest> {
        let (layout, muscles) = self.built.as_ref()?;
        let weakest = layout.bodies.iter().map(|body| body.strength);
        let strength = self.settings.strength * weakest.fold(f32::MAX, f32::min);
        if strength > 0.0 && muscles.sag(strength, self.settings.gravity) == 0.0 {
            return Some(Rest::Posed).filter(|rest| self.calm.allows(*rest));
        }
        let stirs = |bone: &crate::actor::Bone| {
            turn(bone.last_target.rotation, bone.target.rotation).length() > STIRRING * dt
                || bone
                    .last_target
                    .translation
                    .distance(bone.target.translation)
                    > STIRRING * dt
        };
        if self.frozen.is_none() && actor.bones.iter().any(stirs) {
            self.calm.stir();
        }
        Some(Rest::Asleep).filter(|rest| self.calm.allows(*rest))
    }

    fn exert(&mut self, actor: &mut Actor, ragdoll: &mut Articulation, held: &[usize], dt: f32) {
        let (settings, is_limp) = (self.settings, self.is_limp());
        let Some((layout, muscles)) = &mut self.built else {
            return;
        };
        let mut is_driven = Vec::with_capacity(layout.bodies.len());
        for (index, gravity) in ragdoll.gravity.iter_mut().enumerate() {
            let lineage = layout
                .lineage(index)
                .map(|body| layout.bodies[body].strength);
            let strength = match self.frozen {
                Some(_) => 0.0,
                None => settings.strength * lineage.fold(f32::MAX, f32::min),
            };
            let sag = muscles.sag(strength, settings.gravity);
            *gravity = settings.gravity * sag;
            is_driven.push(sag == 0.0 && strength > 0.0);
        }
        let is_shoved = !self.shoves.is_empty();
        for (impulse, point) in self.shoves.drain(..) {
            shove::apply(actor, impulse, point);
        }
        if self.rise.is_some() {
            muscles.strain(settings.strength);
        }
        held.iter().for_each(|body| muscles.yield_at(layout, *body));
        muscles.tense(layout, actor, settings.strength, self.calm.drowsiness(), dt);
        stance::adopt(
            actor,
            layout.stands && !is_limp,
            ragdoll.up,
            settings.friction,
        );
        ragdoll.watch_for_tumbling(actor);
        // A shove can turn a joint by any angle.
        ragdoll.tumble.take_if(|_| is_shoved);
        set_stops(layout, actor, ragdoll, &is_driven, dt);
        let untangles = self.rise.is_some() || self.tangled_for > TANGLED_TIME;
        match settings.self_collision && !untangles {
            true => ragdoll.self_collision.update(actor, &is_driven, dt),
            false => ragdoll.self_collision.suspend(),
        }
    }

    /// For a body that has been put in a new pose.
    pub(super) fn loosen(&mut self, world: &mut World) {
        self.rest = None;
        if let Some(ragdoll) = world
            .actor_mut(self.actor)
            .and_then(|it| it.ragdoll.as_mut())
        {
            ragdoll.loosen();
        }
    }

    /// `error` is the most that a body trails its target, in meters at life size.
    pub(super) fn watch_for_tangles(&mut self, actor: &Actor, error: f32, dt: f32) {
        if let Some(rise) = self.rise.as_mut().filter(|_| !self.is_held) {
            rise.note_error(error);
        }
        let is_pressed = actor.contacts.iter().any(|contact| {
            let bone = &actor.bones[actor.colliders[contact.capsule].capsule.bone];
            contact.impulse > 0.0 && bone.def.settings.friction > 0.0
        });
        let ragdoll = actor.ragdoll.as_ref();
        let is_whole =
            ragdoll.is_some_and(|it| it.gravity.iter().all(|it| *it == glam::Vec3::ZERO));
        let is_tangled = is_whole && error > TANGLED && !is_pressed && !self.is_held;
        self.tangled_for = if is_tangled {
            self.tangled_for + dt
        } else {
            0.0
        };
    }
}

impl Articulation {
    /// Its stops and its own parts hinder it in nothing, until they are next set.
    pub(super) fn loosen(&mut self) {
        self.stops.fill(Stops::default());
        self.self_collision.suspend();
    }
}

fn set_stops(
    layout: &Layout,
    actor: &Actor,
    ragdoll: &mut Articulation,
    is_driven: &[bool],
    dt: f32,
) {
    let (stops, mut overrun) = (&mut ragdoll.stops, f32::MIN);
    for (index, body) in layout.bodies.iter().enumerate().skip(1) {
        let (bone, pivot) = (&actor.bones[index], layout.pivot(body));
        let parent = actor.parent_of(index);
        let to_frame = (parent.pose.rotation * bone.frame.rotation).inverse();
        let now = to_frame * bone.pose.rotation * pivot;
        let ghost = || {
            [bone.last_local, bone.local]
                .map(|local| bone.frame.rotation.inverse() * local.rotation * pivot)
        };
        let (limits, drift) = match body.range {
            Some(range) => (range.limits, 0.0),
            // Nothing tells this joint's range, so its frame goes along with the ghost.
            None => {
                let [from, to] = ghost();
                (
                    [[-body.max_bend, body.max_bend]; 3],
                    turn(from, to).length(),
                )
            }
        };
        match is_driven[index] {
            true => stops[index].follow(limits, now, ghost(), drift),
            false => stops[index].relax(limits, now, drift, dt),
        }
        stops[index].foreseen = None;
        if let Some(tumble) = &mut ragdoll.tumble {
            let spin = bone.velocity.angular - parent.velocity.angular;
            overrun = overrun.max(stops[index].foresee(now, to_frame * spin * dt));
            tumble.overrun = overrun;
        }
    }
}
