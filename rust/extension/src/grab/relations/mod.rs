//! What each hand is doing to each `HandGrabbable`, and the signals that tell of it.
//!
//! Hands record what is so, and [`flush`] signals how that differs from what has been told. So every
//! start has its end, whatever a handler frees, drops or takes.

mod ledger;

use godot::prelude::*;
use tangible_interaction::grab::Trigger;
use tangible_solver::Strike;

pub(super) use ledger::Relations;
use ledger::{Kind, Relation};

use super::registry::{owners, with_catalog, with_relations};
use crate::convert::ToEngine;

/// One hand, in one tick.
#[derive(Clone, Copy, Default)]
pub struct State {
    /// The body that it holds, or would take.
    pub target: Option<InstanceId>,
    pub holds: bool,
    pub trigger: Trigger,
}

/// Replaces what is known of a hand. It runs no user code.
pub fn record(hand: InstanceId, state: State, touched: impl Iterator<Item = InstanceId>) {
    with_relations(|relations, catalog| {
        relations.actual.retain(|relation| relation.hand != hand);
        relations.uses.retain(|(user, _)| *user != hand);
        if catalog.is_empty() {
            return;
        }
        let kinds: &[Kind] = match (state.holds, state.trigger.is_pulled()) {
            (false, _) => &[Kind::Hover],
            (true, false) => &[Kind::Hold],
            (true, true) => &[Kind::Hold, Kind::Use],
        };
        let targeted = kinds.iter().filter_map(|kind| Some((state.target?, *kind)));
        for (body, kind) in touched.map(|body| (body, Kind::Touch)).chain(targeted) {
            let Some((grabbable, options)) = catalog.grabbable_of(body) else {
                continue;
            };
            let relation = Relation {
                hand,
                grabbable,
                body,
                kind,
            };
            if kind == Kind::Hold {
                relations.uses.push((hand, state.trigger.amount()));
                // The hand that was taken over from may hear of that only in the next tick.
                if options.max_hands == 1 && !relations.told.contains(&relation) {
                    (relations.actual).retain(|other| other.body != body || other.kind < kind);
                }
            }
            relations.actual.push(relation);
        }
    });
}

/// Emits all that is due. Call it with no borrow held.
pub fn flush() {
    while let Some((relation, starts)) = with_relations(|relations, _| relations.tell_next()) {
        if relation.kind == Kind::Hover {
            refresh_highlights();
        }
        let hand = Gd::<Node>::try_from_instance_id(relation.hand).ok();
        let signal = relation.kind.signals()[usize::from(starts)];
        emit(relation.grabbable, signal, &[hand.to_variant()]);
    }
}

fn emit(grabbable: InstanceId, signal: &str, arguments: &[Variant]) {
    if let Ok(mut grabbable) = Gd::<Node>::try_from_instance_id(grabbable) {
        with_relations(|relations, _| relations.depth += 1);
        grabbable.emit_signal(signal, arguments);
        with_relations(|relations, _| relations.depth -= 1);
    }
}

pub fn report_strike(body: InstanceId, other: InstanceId, strike: &Strike) {
    let grabbable = with_catalog(|catalog| catalog.grabbable_of(body));
    if let (Some((grabbable, _)), Ok(other)) = (grabbable, Gd::<Node>::try_from_instance_id(other))
    {
        let (point, normal) = (strike.point.godot(), strike.normal.godot());
        let arguments = vslice![other, point, normal, strike.impulse, strike.speed];
        emit(grabbable, "struck", arguments);
    }
}

pub fn refresh_highlights() {
    let (mut highlights, bodies) = with_relations(|relations, catalog| {
        let hovered = (relations.told.iter()).filter(|relation| relation.kind == Kind::Hover);
        let shows =
            |body: &InstanceId| catalog.grabbable_of(*body).is_some_and(|it| it.1.highlight);
        let bodies: Vec<_> = hovered.map(|it| it.body).filter(shows).collect();
        (std::mem::take(&mut relations.highlights), bodies)
    });
    highlights.show_only(&bodies, owners);
    with_relations(|relations, _| relations.highlights = highlights);
}

/// Ends what a hand or a grabbable takes part in, while it can still be named.
pub fn end_all_of(node: InstanceId) {
    let was_involved = with_relations(|relations, _| {
        let involves = |relation: &Relation| relation.hand == node || relation.grabbable == node;
        relations.actual.retain(|relation| !involves(relation));
        relations.told.iter().any(involves)
    });
    if was_involved {
        flush();
    }
}

fn is_doomed(node: InstanceId) -> bool {
    let node = Gd::<Node>::try_from_instance_id(node).ok();
    std::iter::successors(node, |node| node.get_parent()).any(|node| node.is_queued_for_deletion())
}

/// For a hand that leaves the tree. One that only moves within it keeps what it holds.
pub fn end_if_doomed(hand: InstanceId) {
    if is_doomed(hand) {
        end_all_of(hand);
    }
}

/// For a grabbable that leaves the tree. A handler that moves its body to another parent would
/// otherwise be called again for that, and again.
pub fn note_exit(grabbable: InstanceId) {
    if with_relations(|relations, _| relations.depth == 0) || is_doomed(grabbable) {
        end_all_of(grabbable);
    }
}

/// As far as its signals have told, oldest first.
pub fn hands_on(grabbable: InstanceId) -> Vec<InstanceId> {
    with_relations(|relations, _| {
        let holds = |it: &&Relation| it.grabbable == grabbable && it.kind == Kind::Hold;
        let hands = relations.told.iter().filter(holds).map(|it| it.hand);
        hands.filter(|hand| hand.lookup_validity()).collect()
    })
}

pub fn use_by(hand: InstanceId) -> f32 {
    with_relations(|relations, _| {
        let found = relations.uses.iter().find(|(user, _)| *user == hand);
        found.map_or(0.0, |(_, amount)| *amount)
    })
}
