//! Reports the tick's cost in the debugger's Monitors tab.

use std::cell::Cell;
use std::time::Duration;

use godot::classes::Performance;
use godot::prelude::*;

/// The weight of one tick in the running mean, which so covers about 30 ticks.
const SMOOTHING: f64 = 1.0 / 30.0;

/// The work of one tick.
#[derive(Clone, Copy, Default)]
pub struct Counts {
    pub bodies: usize,
    pub bone_substeps: usize,
}

type Monitor = (&'static str, fn() -> f64);

const MONITORS: [Monitor; 3] = [
    ("tangible/physics_ms", || MILLISECONDS.get()),
    ("tangible/nearby_bodies", || COUNTS.get().bodies as f64),
    ("tangible/bone_substeps", || {
        COUNTS.get().bone_substeps as f64
    }),
];

thread_local! {
    static MILLISECONDS: Cell<f64> = const { Cell::new(0.0) };
    static COUNTS: Cell<Counts> = Cell::default();
    static REGISTERED: Cell<bool> = const { Cell::new(false) };
}

pub fn register() {
    if !REGISTERED.replace(true) {
        for (name, read) in MONITORS {
            Performance::singleton()
                .add_custom_monitor(name, &Callable::from_fn(name, move |_| read()));
        }
    }
}

pub fn unregister() {
    if REGISTERED.replace(false) {
        let mut performance = Performance::singleton();
        for (name, _) in MONITORS {
            if performance.has_custom_monitor(name) {
                performance.remove_custom_monitor(name);
            }
        }
    }
}

pub fn record(cost: Duration, counts: Counts) {
    MILLISECONDS
        .set(MILLISECONDS.get() + (cost.as_secs_f64() * 1e3 - MILLISECONDS.get()) * SMOOTHING);
    COUNTS.set(counts);
}
