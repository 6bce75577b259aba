//! Runs all raycasters in the tick's pointing phase.

use std::cell::RefCell;

use godot::classes::Engine;
use godot::prelude::*;

use super::delivery::Delivery;
use super::panel::{self, PanelFace};
use super::pointer::Pointer;
use super::raycaster::HandRaycaster;
use super::teleport::Jump;
use super::visuals::Visuals;
use crate::convert::ToEngine;
use crate::grab::hand_state;
use crate::schedule::{self, Phase};

struct RayEntry {
    id: InstanceId,
    pointer: Pointer,
    visuals: Visuals,
    /// It left the tree, and stays only to end what it had begun.
    gone: bool,
}

impl RayEntry {
    fn node(&self) -> Option<Gd<HandRaycaster>> {
        Gd::try_from_instance_id(self.id).ok()
    }
}

#[derive(Default)]
struct System {
    members: Vec<RayEntry>,
    faces: Vec<PanelFace>,
    delivery: Delivery,
}

thread_local! {
    /// Empty during a tick, which owns it while it runs user code.
    static SYSTEM: RefCell<Option<System>> = RefCell::default();
    /// The raycasters that entered (true) or left the tree since the last tick, in order.
    static CHANGES: RefCell<Vec<(InstanceId, bool)>> = RefCell::default();
}

pub fn enlist(raycaster: InstanceId) {
    note(raycaster, true);
}

pub fn dismiss(raycaster: InstanceId) {
    hand_state::withdraw(raycaster);
    note(raycaster, false);
}

fn note(raycaster: InstanceId, entered: bool) {
    if !Engine::singleton().is_editor_hint() {
        CHANGES.with_borrow_mut(|changes| changes.push((raycaster, entered)));
        schedule::wake(Phase::Point, tick);
    }
}

/// Drops the engine's objects while there still is an engine.
pub fn shut_down() {
    drop(SYSTEM.take());
}

fn tick(delta: f32) -> bool {
    let mut system = SYSTEM.take().unwrap_or_default();
    system.admit();
    // All hands see the same world: none acts before the others have looked.
    system.sense(delta);
    system.act(delta);
    system.members.retain(|member| !member.gone);
    let needed = !system.members.is_empty() || system.delivery.is_busy();
    SYSTEM.set(needed.then_some(system));
    needed
}

impl System {
    fn admit(&mut self) {
        for (id, entered) in CHANGES.take() {
            match self.members.iter_mut().find(|member| member.id == id) {
                Some(member) => {
                    member.pointer.stop();
                    member.gone = !entered;
                }
                None => self.members.push(RayEntry {
                    id,
                    pointer: Pointer::default(),
                    visuals: Visuals::default(),
                    gone: !entered,
                }),
            }
        }
    }

    fn sense(&mut self, delta: f32) {
        panel::collect_faces(&mut self.faces);
        for member in &mut self.members {
            let Some(mut node) = member.node() else {
                continue;
            };
            if !member.gone {
                member.pointer.sense(&node, &self.faces, delta);
            }
            node.bind_mut().status.clone_from(&member.pointer.status);
        }
    }

    fn act(&mut self, delta: f32) {
        for member in &mut self.members {
            for (event, hit) in member.pointer.focus.drain() {
                self.delivery.deliver(member.id, event, &hit);
            }
            match member.node().filter(|node| node.is_inside_tree()) {
                Some(node) if !member.gone => {
                    let (pointer, look) = (&member.pointer, node.bind().look());
                    member
                        .visuals
                        .show(&node.upcast(), &look, &pointer.status, pointer.cue);
                }
                _ => member.visuals.clear(),
            }
        }
        self.delivery.advance(delta);
        self.teleport();
    }

    /// Comes last, so that all events of a tick agree on where the player is.
    fn teleport(&mut self) {
        let mut moved = None;
        for member in &mut self.members {
            // Of two hands that confirm at once, the second aimed from a place that is left.
            let jump = member.pointer.jump.take();
            let is_first = |jump: &Jump| jump.player().is_none() || jump.player() != moved;
            let Some(jump) = jump.filter(is_first) else {
                continue;
            };
            jump.perform();
            moved = jump.player().or(moved);
            if let Some(mut node) = member.node() {
                node.emit_signal("teleported", vslice![jump.destination.godot()]);
            }
        }
        if moved.is_some() {
            for member in &mut self.members {
                member.pointer.forget_touches();
            }
        }
    }
}
