//! Gives way to a script that freezes a body in order to carry it, as other addons' pickups do.
//!
//! Such a body has no mass to the solver. A hand that kept hold of it, or met it, would be dragged
//! wherever the script puts it.

use glam::Vec3;
use godot::classes::RigidBody3D;
use godot::prelude::*;
use tangible_hand::Joint;
use tangible_solver::{PhysicsHand, World};

use crate::convert::ToGlam;
use crate::tracking::follower_above;

/// A body has left the hand once it is this many meters further from the wrist than it was.
const LEFT_BEHIND: f32 = 0.25;
/// Below this squeeze and pinch, the hand is open.
const OPEN: f32 = 0.3;

#[derive(Default)]
pub struct Yielding {
    /// What the hand holds, if that is a loose body. It may have been freed.
    held: Option<Gd<RigidBody3D>>,
    /// What the hand touches, each with its node if that is a rigid body.
    touched: Vec<(InstanceId, Option<Gd<RigidBody3D>>)>,
    given_up: Vec<GivenUp>,
}

/// A body that the hand passes through while a script has it.
struct GivenUp {
    body: Gd<RigidBody3D>,
    /// Its origin in the last tick, in world space.
    position: Option<Vec3>,
    /// From the wrist when it was given up, in world units.
    distance: Option<f32>,
}

fn is_frozen(body: &Gd<RigidBody3D>) -> bool {
    body.is_instance_valid() && body.is_inside_tree() && body.is_freeze_enabled()
}

impl Yielding {
    /// After the step or a command, before any script hears of it.
    pub fn note(&mut self, held: Option<InstanceId>, touched: impl Iterator<Item = InstanceId>) {
        let rigid = |id| Gd::<RigidBody3D>::try_from_instance_id(id).ok();
        if held != self.held.as_ref().map(Gd::instance_id_unchecked) {
            self.held = held.and_then(rigid).filter(|body| !is_frozen(body));
        }
        let mut count = 0;
        for id in touched {
            if self.touched.get(count).is_none_or(|(old, _)| *old != id) {
                self.touched.truncate(count);
                self.touched.push((id, rigid(id)));
            }
            count += 1;
        }
        self.touched.truncate(count);
    }

    /// Before the step. It adds the bodies to pass through to `exceptions`.
    pub fn give_way(
        &mut self,
        hand: &mut PhysicsHand,
        world: &mut World,
        world_scale: f32,
        exceptions: &mut Vec<InstanceId>,
    ) {
        let side = hand.side();
        let rides_on_hand =
            |body: &Gd<RigidBody3D>| follower_above(&body.clone().upcast(), side).is_some();
        let seized = self.held.take_if(|body| is_frozen(body));
        if seized.is_some() {
            hand.release(world);
        }
        let touched = self.touched.iter().filter_map(|(_, body)| body.as_ref());
        let riding = touched.filter(|body| is_frozen(body) && rides_on_hand(body));
        for body in seized.iter().chain(riding) {
            let id = body.instance_id();
            if (self.given_up.iter()).all(|known| known.body.instance_id_unchecked() != id) {
                self.given_up.push(GivenUp {
                    body: body.clone(),
                    position: None,
                    distance: None,
                });
            }
        }

        self.given_up.retain_mut(|given| {
            let Some(ghost) = hand.ghost().filter(|_| is_frozen(&given.body)) else {
                return false;
            };
            let position = given.body.get_global_position().glam();
            let distance = position.distance(ghost.position(Joint::Wrist));
            let has_left =
                distance > *given.distance.get_or_insert(distance) + LEFT_BEHIND * world_scale;
            let is_still = given.position.replace(position) == Some(position);
            let amounts = hand.amounts();
            // The script has put it down, and the player may want it again.
            let is_put_down = is_still && amounts.squeeze.max(amounts.pinch) < OPEN;
            rides_on_hand(&given.body) || !(has_left || is_put_down)
        });
        exceptions.extend(self.given_up.iter().map(|given| given.body.instance_id()));
    }
}
