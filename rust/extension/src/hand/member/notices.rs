//! Turns the solver's events into a hand's signals.

use godot::prelude::*;
use tangible_hand::Joint;
use tangible_solver::{Contact, HandEvent, Other, Strike};

use super::haptics::Order;
use crate::convert::ToEngine;
use crate::grab::{catalog, relations};
use crate::hand::PhysicsHandSkeleton;
use crate::report::instability;
use crate::simulation::{Surroundings, announce_holds};

pub enum Notice {
    ContactStarted(InstanceId, Joint, Contact),
    ContactEnded(InstanceId),
    Grabbed(InstanceId),
    Released(InstanceId),
    /// The held body, and what it struck.
    Struck(InstanceId, InstanceId, Strike),
    Pulse(Order),
    Diverged,
    /// A signal without arguments.
    Plain(&'static str),
}

/// Remembers the nodes of open contacts and holds, which may end after the solver forgot the body.
#[derive(Default)]
pub struct Notices {
    touched: Vec<(Other, InstanceId)>,
    held: Option<InstanceId>,
    diverged: bool,
}

impl Notices {
    pub fn take(
        &mut self,
        events: &mut Vec<HandEvent>,
        surroundings: &Surroundings,
    ) -> Vec<Notice> {
        events
            .drain(..)
            .filter_map(|event| self.translate(event, surroundings))
            .collect()
    }

    fn translate(&mut self, event: HandEvent, surroundings: &Surroundings) -> Option<Notice> {
        match event {
            // A `GridMap` is many bodies, and one contact.
            HandEvent::ContactStarted {
                other,
                joint,
                contact,
            } => {
                let node = surroundings.node(other)?;
                let first = !self.is_touching(node);
                self.touched.push((other, node));
                first.then_some(Notice::ContactStarted(node, joint, contact))
            }
            HandEvent::ContactEnded(other) => {
                let (_, node) = self
                    .touched
                    .extract_if(.., |(known, _)| *known == other)
                    .next()?;
                (!self.is_touching(node)).then_some(Notice::ContactEnded(node))
            }
            HandEvent::Grabbed(body) => {
                self.held = surroundings.node(Other::Body(body));
                catalog::thaw(self.held?);
                self.held.map(Notice::Grabbed)
            }
            HandEvent::Released(_) => self.held.take().map(Notice::Released),
            HandEvent::Struck(strike) => {
                let body = surroundings.node(Other::Body(strike.body))?;
                let other = surroundings.node(strike.other)?;
                (!strike.is_echo).then_some(Notice::Struck(body, other, strike))
            }
            HandEvent::TrackingLost => Some(Notice::Plain("tracking_lost")),
            HandEvent::TrackingRegained => Some(Notice::Plain("tracking_regained")),
            HandEvent::TrackingTimedOut => Some(Notice::Plain("tracking_timed_out")),
            HandEvent::Recovered => Some(Notice::Plain("recovered")),
            HandEvent::Diverged => {
                (!std::mem::replace(&mut self.diverged, true)).then_some(Notice::Diverged)
            }
        }
    }

    pub fn touched(&self) -> impl Iterator<Item = InstanceId> {
        self.touched.iter().map(|(_, node)| *node)
    }

    fn is_touching(&self, node: InstanceId) -> bool {
        self.touched.iter().any(|(_, touched)| *touched == node)
    }
}

/// Each handler may free the hand, or the body of a later signal.
pub fn emit(hand: InstanceId, notices: Vec<Notice>) {
    emit_own(hand, notices);
    relations::flush();
}

fn emit_own(hand: InstanceId, notices: Vec<Notice>) {
    let body = |id| Gd::<Node3D>::try_from_instance_id(id).ok();
    for notice in notices {
        let Ok(mut hand) = Gd::<PhysicsHandSkeleton>::try_from_instance_id(hand) else {
            return;
        };
        if let Notice::Grabbed(other) | Notice::Released(other) = notice {
            announce_holds(other);
            if !hand.is_instance_valid() {
                return;
            }
        }
        match notice {
            Notice::ContactStarted(
                other,
                joint,
                Contact {
                    point,
                    normal,
                    impulse,
                    speed,
                    ..
                },
            ) => {
                if let Some(other) = body(other) {
                    let joint = joint.index() as i64;
                    hand.signals().contact_started().emit(
                        &other,
                        joint,
                        point.godot(),
                        normal.godot(),
                        impulse,
                        speed,
                    );
                }
            }
            Notice::ContactEnded(other) => {
                hand.signals().contact_ended().emit(body(other).as_ref())
            }
            Notice::Grabbed(other) => {
                if let Some(other) = body(other) {
                    hand.signals().grabbed().emit(&other);
                }
            }
            Notice::Released(other) => hand.signals().released().emit(body(other).as_ref()),
            Notice::Struck(held, other, strike) => relations::report_strike(held, other, &strike),
            Notice::Pulse(order) => order.send(),
            Notice::Diverged => godot_warn!("{}", instability(&hand.upcast())),
            Notice::Plain(signal) => drop(hand.emit_signal(signal, &[])),
        }
    }
}
