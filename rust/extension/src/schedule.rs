//! Orders Tangible's work within a physics tick.
//!
//! The tick runs deferred from `SceneTree.physics_frame`. That puts it after every
//! `_physics_process`, where space queries still work, even with physics on its own thread.

use std::cell::RefCell;

use godot::classes::{Engine, Window};
use godot::prelude::*;

/// The parts of a tick, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Phase {
    /// Not deferred: it sees the result of Godot's step before any `_physics_process` does.
    Review,
    Simulate,
    Operate,
    Point,
    Manipulate,
}

const PHASES: usize = Phase::Manipulate as usize + 1;

/// One phase's work, given the tick's length in seconds. No borrow is held, so it may run user
/// code. It keeps its own list of members, skips those that cannot process, and returns whether
/// any member is left.
pub type System = fn(f32) -> bool;

#[derive(Default)]
struct Schedule {
    systems: [Option<System>; PHASES],
    /// Phases woken since their system began to run, which its answer must not put to sleep.
    woken: [bool; PHASES],
    connection: Option<(InstanceId, Callable)>,
    root: Option<Gd<Window>>,
    /// The tick in which the connection is made can be queued twice.
    last_tick: Option<u64>,
}

thread_local! {
    static SCHEDULE: RefCell<Schedule> = RefCell::default();
}

/// Runs `system` on every tick until it returns false. Does nothing in the editor.
pub fn wake(phase: Phase, system: System) {
    let engine = Engine::singleton();
    let Some(mut tree) = engine.get_main_loop().filter(|_| !engine.is_editor_hint()) else {
        return;
    };
    SCHEDULE.with_borrow_mut(|schedule| {
        schedule.systems[phase as usize] = Some(system);
        schedule.woken[phase as usize] = true;
        if schedule.connection.is_none() {
            let run = Callable::from_fn("tangible_tick", |_| run());
            if engine.is_in_physics_frame() {
                run.call_deferred(&[]);
            }
            let defer = Callable::from_fn("tangible_defer_tick", move |_| {
                tick_length().inspect(|delta| run_phase(Phase::Review as usize, *delta));
                run.call_deferred(&[]);
            });
            tree.connect("physics_frame", &defer);
            schedule.connection = Some((tree.instance_id(), defer));
            let tree = tree.try_cast::<SceneTree>().ok();
            schedule.root = tree.and_then(|tree| tree.get_root());
        }
    });
}

pub fn shut_down() {
    disconnect(SCHEDULE.take().connection);
}

fn disconnect(connection: Option<(InstanceId, Callable)>) {
    if let Some((tree, callable)) = connection
        && let Ok(mut tree) = Gd::<Object>::try_from_instance_id(tree)
    {
        tree.disconnect("physics_frame", &callable);
    }
}

fn run() {
    let tick = Some(Engine::singleton().get_physics_frames());
    let done = SCHEDULE
        .with_borrow_mut(|schedule| std::mem::replace(&mut schedule.last_tick, tick))
        == tick;
    let Some(delta) = tick_length().filter(|_| !done) else {
        return;
    };
    (Phase::Simulate as usize..PHASES).for_each(|phase| run_phase(phase, delta));
    disconnect(SCHEDULE.with_borrow_mut(|schedule| {
        let is_idle = schedule.systems.iter().all(Option::is_none);
        schedule.connection.take_if(|_| is_idle)
    }));
}

fn run_phase(phase: usize, delta: f32) {
    let system = SCHEDULE.with_borrow_mut(|schedule| {
        schedule.woken[phase] = false;
        schedule.systems[phase]
    });
    if system.is_some_and(|system| !system(delta)) {
        SCHEDULE.with_borrow_mut(|schedule| {
            if !schedule.woken[phase] {
                schedule.systems[phase] = None;
            }
        });
    }
}

/// Seconds, with `Engine.time_scale` applied. None while time stands still.
fn tick_length() -> Option<f32> {
    // The engine's settings may have changed since this frame began.
    let delta = SCHEDULE.with_borrow(|schedule| {
        let root = schedule
            .root
            .as_ref()
            .filter(|root| root.is_instance_valid());
        root.map(|root| root.get_physics_process_delta_time())
    })?;
    (delta > 1e-6 && delta.is_finite()).then_some(delta as f32)
}
