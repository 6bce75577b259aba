//! Runs hands and ragdolls: one solver world for each Godot world that has any.

mod member;
mod mirror;
mod monitors;
mod query_proxies;
mod stage;

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::time::Instant;

use godot::prelude::*;
use tangible_solver::World;

pub use member::{Factory, Member, Report, Roster, Surroundings};
pub use mirror::{
    Mounting, NO_GRAB_GROUP, Needs, convert_shape, convert_stretched_shape, watch_from_the_start,
};
use stage::Stage;

use crate::schedule::{self, Phase};

thread_local! {
    static STAGES: RefCell<Vec<Stage>> = RefCell::default();
    /// Apart from the stages, since nodes can enter the tree while those are borrowed.
    static ARRIVALS: RefCell<Vec<(InstanceId, Factory)>> = RefCell::default();
    /// Whether a node has left its world since the last tick.
    static HAS_DEPARTURES: Cell<bool> = const { Cell::new(false) };
}

/// Simulates the node from the next tick on, until it leaves the world that it has entered.
pub fn join(node: InstanceId, factory: Factory) {
    if godot::classes::Engine::singleton().is_editor_hint() {
        return;
    }
    ARRIVALS.with_borrow_mut(|arrivals| arrivals.push((node, factory)));
    mirror::start_watching();
    monitors::register(count_work);
    schedule::wake(Phase::Review, review);
    schedule::wake(Phase::Simulate, tick);
}

/// Hides the node from queries and trackers at once. Its bodies stay until the next tick, so that
/// a player who is only reparented drops nothing. This can run user code.
///
/// Call it as the node leaves its world, which a viewport can free with the node still in the tree.
pub fn leave(node: InstanceId) {
    HAS_DEPARTURES.set(true);
    let report = with_stages(|stages| stages.iter_mut().find_map(|stage| stage.hide(node)));
    if let Some(report) = report.flatten() {
        report();
    }
}

pub fn shut_down() {
    drop(STAGES.take());
    drop(ARRIVALS.take());
    mirror::shut_down();
    monitors::unregister();
}

/// Lends a node's member. None until its first tick. `work` must not run user code.
pub fn with_member<M: Member, R>(
    node: InstanceId,
    work: impl FnOnce(&mut M, &mut World, &Surroundings) -> R,
) -> Option<R> {
    with_stages(|stages| {
        let (member, world, surroundings) = stages.iter_mut().find_map(|stage| stage.lend(node))?;
        let member: &mut dyn Any = member;
        Some(work(member.downcast_mut()?, world, &surroundings))
    })?
}

/// For a node that a hand has just taken or let go of, so that its signal comes with the hand's.
/// This can run user code.
pub fn announce_holds(node: InstanceId) {
    let report = with_stages(|stages| {
        let (member, world, surroundings) = stages.iter_mut().find_map(|stage| stage.lend(node))?;
        member.report_holds(world, &surroundings)
    });
    if let Some(report) = report.flatten() {
        report();
    }
}

/// Mirrors a body at once, wherever it is in the member's world.
pub fn mirror_body(member: InstanceId, body: Rid, node: InstanceId, dt: f32) {
    with_stages(|stages| {
        let (mirror, world) = stages
            .iter_mut()
            .find_map(|stage| stage.lend_mirror(member))?;
        mirror.admit(world, body, node, dt)
    });
}

/// None if a script calls in from the middle of a tick, as a transform notification can.
fn with_stages<R>(work: impl FnOnce(&mut Vec<Stage>) -> R) -> Option<R> {
    STAGES.with(|stages| Some(work(&mut *stages.try_borrow_mut().ok()?)))
}

fn count_work() -> monitors::Counts {
    let mut counts = monitors::Counts::default();
    with_stages(|stages| {
        stages
            .iter()
            .for_each(|stage| stage.add_counts(&mut counts))
    });
    counts
}

fn review(dt: f32) -> bool {
    let busy = with_stages(|stages| {
        stages.iter().for_each(|stage| stage.review(dt));
        !stages.is_empty() || ARRIVALS.with_borrow(|arrivals| !arrivals.is_empty())
    });
    busy.unwrap_or(true)
}

fn tick(dt: f32) -> bool {
    let start = Instant::now();
    let mut reports = Vec::new();
    let busy = with_stages(|stages| {
        let arrivals = ARRIVALS.take();
        if HAS_DEPARTURES.take() {
            for stage in stages.iter_mut() {
                stage.dismiss_absent(&mut reports);
            }
            stages.retain(|stage| !stage.is_empty());
        }
        for (node, factory) in arrivals {
            admit(stages, node, factory);
        }
        mirror::catch_up();
        for stage in stages.iter_mut() {
            stage.tick(dt, &mut reports);
        }
        !stages.is_empty()
    });
    for report in reports {
        report();
    }
    monitors::record(start.elapsed());
    busy.unwrap_or(true)
}

fn admit(stages: &mut Vec<Stage>, node: InstanceId, factory: Factory) {
    let Ok(node) = Gd::<Node3D>::try_from_instance_id(node) else {
        return;
    };
    let Some(space) = stage::space_of(&node) else {
        return;
    };
    if !stages.iter().any(|stage| stage.space() == space) {
        stages.push(Stage::new(space));
    }
    if let Some(stage) = stages.iter_mut().find(|stage| stage.space() == space) {
        stage.admit(node, factory);
    }
}
