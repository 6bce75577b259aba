//! Draws a hand, and the bodies that it moves, without interpolation while each frame has its tick.
//!
//! Interpolation then has nothing to smooth. It would only show a pose that is up to a tick old, by
//! a fraction that varies with each frame's work. The player's own motion stays interpolated, as the
//! camera's is.

use std::cell::RefCell;

use godot::classes::Engine;
use godot::classes::notify::Node3DNotification;
use godot::prelude::*;
use tangible_hand::input::cadence::Cadence;

/// Godot's default. It turns this off along with interpolation, and some frames then get no tick.
const JITTER_FIX: f64 = 0.5;
/// Meters from the wrist within which a body that the solver has moved counts as this hand's.
const REACH: f32 = 2.0;

thread_local! {
    static MOVED: RefCell<Moved> = RefCell::default();
}

#[derive(Default)]
struct Moved {
    /// How many hands are in lockstep.
    hands: usize,
    tick: u64,
    /// The bodies that the solver has moved on that tick, and that no hand has drawn yet.
    bodies: Vec<InstanceId>,
}

/// Call it for each body whose node the solver has moved, before the hands are shown.
pub fn note_moved_body(body: InstanceId) {
    MOVED.with_borrow_mut(|moved| {
        if moved.hands > 0 {
            moved.of_this_tick().push(body);
        }
    });
}

impl Moved {
    fn of_this_tick(&mut self) -> &mut Vec<InstanceId> {
        let tick = Engine::singleton().get_physics_frames();
        if std::mem::replace(&mut self.tick, tick) != tick {
            self.bodies.clear();
        }
        &mut self.bodies
    }
}

#[derive(Default)]
pub struct Lockstep {
    cadence: Cadence,
    lock: Option<Lock>,
}

struct Lock {
    /// Whether it was this hand that turned the jitter fix on.
    owns_jitter_fix: bool,
    /// Where the parents of the hand and of its bodies were on the last tick.
    parents: Vec<(InstanceId, Transform3D)>,
}

impl Lockstep {
    /// Call it once a tick. Returns whether the hand is to be drawn without interpolation.
    pub fn advance(&mut self, hand: &Node3D) -> bool {
        let is_interpolating = hand.get_tree().is_physics_interpolation_enabled();
        let mut engine = Engine::singleton();
        let is_locked = is_interpolating && {
            let phase = engine.get_physics_interpolation_fraction() as f32;
            self.cadence.is_lockstep(engine.get_process_frames(), phase)
        };
        if !is_locked {
            self.lock = None;
            return false;
        }
        let lock = self.lock.get_or_insert_with(Lock::new);
        if engine.get_physics_jitter_fix() == 0.0 {
            engine.set_physics_jitter_fix(JITTER_FIX);
            lock.owns_jitter_fix = true;
        }
        true
    }

    /// Makes the next frame show the bodies near `hand` where they are now, as seen from the
    /// hand's parent. It can run user code.
    pub fn draw_bodies(&mut self, hand: &Node3D, jumped: bool) {
        let Some(lock) = &mut self.lock else { return };
        let before = std::mem::take(&mut lock.parents);
        let mut step_back = |node: &Node3D| {
            let parent = node.get_parent_node_3d()?;
            let (id, now) = (parent.instance_id(), parent.get_global_transform());
            lock.parents.push((id, now));
            let (_, then) = before.iter().find(|known| known.0 == id)?;
            let is_gliding = *then != now && !jumped && parent.is_physics_interpolated();
            (is_gliding && now.basis.determinant() != 0.0).then(|| *then * now.affine_inverse())
        };
        let (wrist, player_back) = (hand.get_global_position(), step_back(hand));
        for mut body in take_bodies_near(wrist) {
            if !body.is_instance_valid() || !body.is_inside_tree() {
                continue;
            }
            match (player_back, step_back(&body)) {
                (None, None) => skip_interpolation(&mut body),
                // Godot interpolates local transforms, so the parent's own step is taken out.
                (player_back, parent_back) => {
                    let back = parent_back.unwrap_or_default().affine_inverse()
                        * player_back.unwrap_or_default();
                    interpolate_from(&mut body, back);
                }
            }
        }
    }
}

impl Lock {
    fn new() -> Self {
        MOVED.with_borrow_mut(|moved| moved.hands += 1);
        Self {
            owns_jitter_fix: false,
            parents: Vec::new(),
        }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        MOVED.with_borrow_mut(|moved| moved.hands = moved.hands.saturating_sub(1));
        let mut engine = Engine::singleton();
        if self.owns_jitter_fix && engine.get_physics_jitter_fix() == JITTER_FIX {
            engine.set_physics_jitter_fix(0.0);
        }
    }
}

fn take_bodies_near(wrist: Vector3) -> Vec<Gd<Node3D>> {
    let mut near = Vec::new();
    MOVED.with_borrow_mut(|moved| {
        moved.of_this_tick().retain(|id| {
            let body = Gd::<Node3D>::try_from_instance_id(*id).ok().filter(|body| {
                body.is_inside_tree() && body.get_global_position().distance_to(wrist) < REACH
            });
            body.map(|body| near.push(body)).is_none()
        });
    });
    near
}

/// Unlike `reset_physics_interpolation`, this leaves the node's children to their own motion.
pub fn skip_interpolation(node: &mut Gd<Node3D>) {
    node.notify(Node3DNotification::RESET_PHYSICS_INTERPOLATION);
}

/// Makes Godot interpolate to the node's place from that place moved by `back`, in world space.
fn interpolate_from(node: &mut Gd<Node3D>, back: Transform3D) {
    let (local, start) = (node.get_transform(), back * node.get_global_transform());
    // The physics engine must hear of neither move.
    node.set_ignore_transform_notification(true);
    node.set_global_transform(start);
    if node.is_instance_valid() {
        skip_interpolation(node);
    }
    if node.is_instance_valid() {
        node.set_transform(local);
    }
    if node.is_instance_valid() {
        node.set_ignore_transform_notification(false);
    }
}
