//! Makes a held body and the bone that holds it one body in Rapier.
//!
//! A joint between the two would have to pass every blow from a sword's tip, or 150 N through a
//! 20 g pen, and an iterative solver lets such a joint open by centimeters.

use rapier3d::prelude::*;
use tangible_hand::Pose;

use crate::motion::normalized;
use crate::world::ProxyBody;
use crate::{Actor, BodyId, Other, World};

pub(crate) struct Weld {
    /// The body's pose in the bone's frame.
    pub offset: Pose,
    pub colliders: Vec<ColliderHandle>,
}

impl Weld {
    /// The colliders stay, so that their contacts with other bodies keep their history.
    fn shift(&mut self, offset: Pose, rapier: &mut PhysicsWorld) {
        if offset == self.offset {
            return;
        }
        let motion = offset * std::mem::replace(&mut self.offset, offset).inverse();
        for handle in &self.colliders {
            if let Some(collider) = rapier.colliders.get_mut(*handle) {
                let place = collider.position_wrt_parent().copied().unwrap_or_default();
                collider.set_position_wrt_parent(normalized(motion * place));
            }
        }
    }
}

impl Actor {
    /// The bone that can take `body` in, and the offset.
    fn host_for(&self, id: BodyId, body: &ProxyBody) -> Option<(RigidBodyHandle, Pose)> {
        let offset = self
            .hold
            .as_ref()
            .filter(|hold| hold.target == Other::Body(id) && !hold.link.is_sliding())?
            .offset()?;
        let first = self.bones.first().filter(|first| first.is_free_body())?;
        let dynamics = body.dynamics()?;
        let free = dynamics.locked_axes == 0 && dynamics.inertia.min_element() > 0.0;
        free.then_some((first.handles?.body, offset))
    }
}

impl World {
    /// Call it once the actors have their bodies, and before the proxy bodies get theirs.
    pub(crate) fn choose_welds(&mut self) {
        for (id, body) in &mut self.proxies {
            let host = self
                .actors
                .values()
                .find_map(|actor| actor.host_for(*id, body));
            match (host, &mut body.weld) {
                (None, None) => {}
                (Some((host, offset)), Some(weld)) if body.handle == Some(host) => {
                    weld.shift(offset, &mut self.rapier)
                }
                _ => {
                    body.remove(&mut self.rapier);
                    if let Some((host, offset)) = host {
                        body.weld_to(host, offset);
                    }
                }
            }
        }
    }

    /// Gives each bone the mass and weight of what is welded to it, and whatever momentum that has
    /// gained by itself: in Godot's step, or before it was caught.
    pub(crate) fn load_welds(&mut self, dt: f32) {
        for actor in self.actors.values_mut() {
            let held = actor.held().and_then(|held| self.proxies.get(&held));
            let Some((bone, handles)) = actor
                .bones
                .first_mut()
                .and_then(|bone| bone.handles.map(|handles| (bone, handles)))
            else {
                continue;
            };
            let welded = held.filter(|body| body.handle == Some(handles.body));
            let cargo =
                welded.and_then(|body| Some((body, body.weld.as_ref()?.offset, body.dynamics()?)));
            let payload =
                cargo.map(|(_, offset, dynamics)| dynamics.mass_properties().transform_by(&offset));
            let body = &mut self.rapier.bodies[handles.body];
            if std::mem::replace(&mut bone.payload, payload) != payload {
                body.set_additional_mass_properties(bone.mass_properties(), true);
            }
            body.reset_forces(true);
            body.reset_torques(true);
            let (Some((held, _, dynamics)), Some(payload)) = (cargo, payload) else {
                continue;
            };

            let (total, rotation) = (bone.mass_properties(), bone.pose.rotation);
            let lever = rotation * (payload.local_com - total.local_com);
            let weight = dynamics.gravity * dynamics.mass;
            body.add_force(weight, true);
            body.add_torque(lever.cross(weight), true);

            let kept = |damp: f32| (1.0 - damp * dt).max(0.0);
            let carried = bone
                .velocity
                .at(rotation * (payload.local_com - bone.center()));
            let impulse =
                (held.velocity.linear * kept(dynamics.linear_damp) - carried) * dynamics.mass;
            let spin = held.velocity.angular * kept(dynamics.angular_damp) - bone.velocity.angular;
            let moment = lever.cross(impulse)
                + rotation * (payload.reconstruct_inertia_matrix() * (rotation.inverse() * spin));
            // Spread over the tick, as the force that gave it was. The drive can then meet it.
            body.add_force(impulse / dt, true);
            body.add_torque(moment / dt, true);
        }
    }
}
