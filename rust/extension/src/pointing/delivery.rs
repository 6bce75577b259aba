//! Hands a pointer's events to its target, then to the raycaster's signals. Both run user code.

use std::collections::HashMap;

use godot::classes::{CollisionObject3D, InputEventMouse};
use godot::prelude::*;
use tangible_interaction::haptics::Pulse;
use tangible_interaction::pointing::{Ending, Event, Hit, Mode};

use super::mouse_event;
use super::panel::PanelMouse;
use super::raycaster::HandRaycaster;
use super::target::{Listener, Target};
use crate::convert::ToEngine;
use crate::grab::hand_state;

#[derive(Default)]
pub struct Delivery {
    mice: Vec<PanelMouse>,
    /// How many pointers are on each object: like a mouse, they enter it once and leave it once.
    hovers: HashMap<InstanceId, usize>,
    /// Seconds of game time.
    clock: f64,
}

impl Delivery {
    pub fn deliver(&mut self, raycaster: InstanceId, event: Event, hit: &Hit<Target>) {
        match hit.target.listener {
            _ if event == Event::ModeChanged => {}
            Listener::Panel => {
                let now = self.clock;
                self.mouse(hit.target.id).handle(raycaster, event, hit, now);
            }
            Listener::Object => self.tell_object(raycaster, event, hit),
            Listener::Nothing => {}
        }
        if event == Event::Pressed
            && hit.target.listener == Listener::Panel
            && let Some(motor) = hand_state::motor_beside(raycaster)
        {
            motor.pulse(Pulse::PRESS);
        }
        signal(raycaster, event, hit);
    }

    /// Moves what is being scrolled.
    pub fn advance(&mut self, delta: f32) {
        self.clock += f64::from(delta);
        self.mice.retain_mut(|mouse| mouse.advance(delta));
    }

    pub fn is_busy(&self) -> bool {
        !self.mice.is_empty()
    }

    fn mouse(&mut self, panel: InstanceId) -> &mut PanelMouse {
        let known = self.mice.iter().position(|mouse| mouse.panel == panel);
        let index = known.unwrap_or_else(|| {
            self.mice.push(PanelMouse::new(panel));
            self.mice.len() - 1
        });
        &mut self.mice[index]
    }

    fn tell_object(&mut self, raycaster: InstanceId, event: Event, hit: &Hit<Target>) {
        let id = hit.target.id;
        match event {
            Event::Entered => {
                let count = self.hovers.entry(id).or_default();
                *count += 1;
                if *count == 1 {
                    notify(id, "_mouse_enter", "mouse_entered", &[]);
                }
            }
            Event::Exited => match self.hovers.remove(&id) {
                Some(count @ 2..) => drop(self.hovers.insert(id, count - 1)),
                _ => notify(id, "_mouse_exit", "mouse_exited", &[]),
            },
            _ => send_input(raycaster, event, hit),
        }
    }
}

fn send_input(raycaster: InstanceId, event: Event, hit: &Hit<Target>) {
    let raycaster = Gd::<HandRaycaster>::try_from_instance_id(raycaster).ok();
    let camera = raycaster.and_then(|node| node.bind().camera_for_events());
    let on_screen = |point: glam::Vec3| {
        let camera = camera.as_ref().filter(|camera| camera.is_inside_tree());
        let facing = camera.filter(|camera| !camera.is_position_behind(point.godot()));
        facing.map_or(Vector2::ZERO, |camera| {
            camera.unproject_position(point.godot())
        })
    };
    let position = on_screen(hit.position);
    let input: Gd<InputEventMouse> = match event {
        Event::Moved => mouse_event::motion(position, Vector2::ZERO, false),
        Event::Dragged(by) => {
            mouse_event::motion(position, position - on_screen(hit.position - by), true)
        }
        Event::Pressed => mouse_event::down(position, false),
        Event::Released(ending) => mouse_event::up(position, ending == Ending::Canceled),
        _ => return,
    };
    let arguments = vslice![
        camera,
        input,
        hit.position.godot(),
        hit.normal.godot(),
        hit.shape
    ];
    notify(hit.target.id, "_input_event", "input_event", arguments);
}

/// As Godot's own picking does: the script's callback first, then the signal.
fn notify(id: InstanceId, callback: &str, signal: &str, arguments: &[Variant]) {
    let body = || Gd::<CollisionObject3D>::try_from_instance_id(id).ok();
    if let Some(mut body) = body().filter(|body| body.has_method(callback)) {
        // A script's error is already reported, and must not become a panic.
        drop(body.try_call(callback, arguments));
    }
    if let Some(mut body) = body() {
        body.emit_signal(signal, arguments);
    }
}

fn signal(raycaster: InstanceId, event: Event, hit: &Hit<Target>) {
    let emit = |name: &str, arguments: &[Variant]| {
        if let Ok(mut node) = Gd::<Object>::try_from_instance_id(raycaster) {
            node.emit_signal(name, arguments);
        }
    };
    let target = || hit.target.node();
    let position = hit.position.godot();
    match event {
        Event::ModeChanged => emit("mode_changed", vslice![hit.mode as i64]),
        Event::Entered => emit("hover_entered", vslice![target()]),
        Event::Moved => {}
        Event::Exited => emit("hover_exited", vslice![target()]),
        Event::Pressed => emit("pressed", vslice![target(), position]),
        Event::DragStarted => emit("drag_started", vslice![target()]),
        Event::Dragged(motion) => emit("dragged", vslice![target(), motion.godot()]),
        Event::DragEnded => emit("drag_ended", vslice![target()]),
        Event::Released(ending) => {
            emit("released", vslice![target(), position]);
            if ending == Ending::Clicked && hit.mode != Mode::Teleport {
                emit("clicked", vslice![target(), position]);
            }
        }
    }
}
