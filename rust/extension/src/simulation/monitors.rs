//! Reports the tick's cost in the debugger's Monitors tab.

use std::cell::Cell;
use std::time::Duration;

use godot::classes::Performance;
use godot::prelude::*;
use tangible_solver::Work;

/// The weight of one tick in the running mean, which so covers about 30 ticks.
const SMOOTHING: f64 = 1.0 / 30.0;

/// The work of one tick.
#[derive(Clone, Copy, Default)]
pub struct Counts {
    pub bodies: usize,
    pub work: Work,
}

type Monitor = (&'static str, fn(Readings) -> f64);

const MONITORS: [Monitor; 7] = [
    ("tangible/physics_ms", |readings| readings.milliseconds),
    ("tangible/last_tick_ms", |readings| readings.last),
    ("tangible/nearby_bodies", |readings| {
        (readings.count)().bodies as f64
    }),
    ("tangible/solved_bodies", |readings| {
        (readings.count)().work.bodies as f64
    }),
    ("tangible/contacts", |readings| {
        (readings.count)().work.contacts as f64
    }),
    ("tangible/bone_substeps", |readings| {
        (readings.count)().work.bone_substeps as f64
    }),
    ("tangible/contact_substeps", |readings| {
        (readings.count)().work.contact_substeps as f64
    }),
];

#[derive(Clone, Copy)]
struct Readings {
    milliseconds: f64,
    last: f64,
    /// Counting takes time, so it is done only for whoever asks.
    count: fn() -> Counts,
}

thread_local! {
    /// None until the monitors are registered.
    static READINGS: Cell<Option<Readings>> = const { Cell::new(None) };
}

pub fn register(count: fn() -> Counts) {
    if READINGS.get().is_none() {
        READINGS.set(Some(Readings {
            milliseconds: 0.0,
            last: 0.0,
            count,
        }));
        for (name, read) in MONITORS {
            let read = Callable::from_fn(name, move |_| READINGS.get().map_or(0.0, read));
            Performance::singleton().add_custom_monitor(name, &read);
        }
    }
}

pub fn unregister() {
    if READINGS.take().is_some() {
        let mut performance = Performance::singleton();
        for (name, _) in MONITORS {
            if performance.has_custom_monitor(name) {
                performance.remove_custom_monitor(name);
            }
        }
    }
}

pub fn record(cost: Duration) {
    let last = cost.as_secs_f64() * 1e3;
    READINGS.set(READINGS.get().map(|before| Readings {
        milliseconds: before.milliseconds + (last - before.milliseconds) * SMOOTHING,
        last,
        ..before
    }));
}
