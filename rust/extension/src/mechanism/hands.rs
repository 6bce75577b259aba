//! What sockets and controls need to know of the players' hands in one tick.

use glam::Vec3;
use godot::prelude::*;
use tangible_hand::{Joint, Pose};

use crate::grab::hand_state::{self, Motor, Role};
use crate::grab::registry;

/// Meters from a control's shapes within which a wrist can be what touches it.
const TOUCH_RANGE: f32 = 0.22;

#[derive(Clone, Copy)]
pub struct Hand {
    pub node: InstanceId,
    /// What it holds, and what it held a tick ago.
    pub held: Option<InstanceId>,
    pub had: Option<InstanceId>,
    /// World space: the solved wrist, and the motion that would take the hand to its ghost.
    wrist: Vec3,
    pub to_ghost: Pose,
    is_touching: bool,
    pub world_scale: f32,
    pub motor: Motor,
}

#[derive(Default)]
pub struct Hands {
    pub all: Vec<Hand>,
    /// What manipulators carry.
    pub carried: Vec<InstanceId>,
    /// Each player's body, and the origin of that player.
    pub roots: Vec<(InstanceId, Option<InstanceId>)>,
}

impl Hands {
    pub fn read() -> Self {
        let mut hands = Self::default();
        hand_state::with_all(|states| {
            for state in states {
                hands
                    .carried
                    .extend(registry::manipulated((state.origin, state.side)));
                let Role::Physical(hand) = &state.role else {
                    continue;
                };
                let root = hand.physics_root.map(|root| (root, state.origin));
                hands
                    .roots
                    .extend(root.filter(|root| !hands.roots.contains(root)));
                let Some(wrist) = hand.solved.as_ref().map(|it| it[Joint::Wrist]) else {
                    continue;
                };
                let ghost = state.tracked.as_ref().map(|it| it[Joint::Wrist]);
                hands.all.push(Hand {
                    node: state.node,
                    held: None,
                    had: None,
                    wrist: wrist.translation,
                    to_ghost: ghost.unwrap_or(wrist) * wrist.inverse(),
                    is_touching: hand.touching,
                    world_scale: state.world_scale,
                    motor: hand.motor,
                });
            }
        });
        // A handler of this tick's signals may have made a hand let go, so each is asked itself.
        for hand in hands.all.iter_mut().filter(|it| registry::is_full(it.node)) {
            hand.held = held_by(hand.node);
        }
        hands
    }

    pub fn update(&mut self, mut next: Self) {
        for hand in &mut next.all {
            hand.had = self
                .all
                .iter()
                .find(|it| it.node == hand.node)
                .and_then(|it| it.held);
        }
        *self = next;
    }

    pub fn forget(&mut self, body: InstanceId) {
        for hand in &mut self.all {
            hand.held.take_if(|held| *held == body);
        }
    }

    pub fn holding(&self, body: InstanceId) -> impl Iterator<Item = &Hand> {
        self.all.iter().filter(move |hand| hand.held == Some(body))
    }

    pub fn held(&self) -> impl Iterator<Item = InstanceId> {
        let physical = self.all.iter().filter_map(|hand| hand.held);
        physical.chain(self.carried.iter().copied())
    }

    pub fn is_held(&self, body: InstanceId) -> bool {
        self.held().any(|held| held == body)
    }

    /// The nearest hand that touches or holds something, within `radius` meters of a world point.
    pub fn working_at(&self, point: Vec3, radius: f32) -> Option<&Hand> {
        let distance = |hand: &Hand| hand.wrist.distance(point);
        let near = self.all.iter().filter(|hand| {
            (hand.is_touching || hand.held.is_some())
                && distance(hand) < radius + TOUCH_RANGE * hand.world_scale
        });
        near.min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }
}

fn held_by(hand: InstanceId) -> Option<InstanceId> {
    let mut hand = Gd::<Object>::try_from_instance_id(hand).ok()?;
    hand.call("get_held_body", &[]).object_id()
}

/// Makes every hand let go of the body. It runs user code.
pub fn release(body: InstanceId) {
    let hands: Vec<_> = hand_state::with_all(|states| {
        let physical = (states.iter()).filter(|state| matches!(state.role, Role::Physical(_)));
        physical.map(|state| state.node).collect()
    });
    for hand in hands {
        if held_by(hand) == Some(body)
            && let Ok(mut hand) = Gd::<Object>::try_from_instance_id(hand)
        {
            hand.call("release", &[]);
        }
    }
}
