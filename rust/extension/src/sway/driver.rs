//! The one hidden node that updates every constraint.
//!
//! It is the first node to process, and uncovers the bones that are being written. The update is
//! deferred to the end of the frame, after every animation, skeleton modification, script and
//! call-method key, whatever their place in the tree or their priority.

use std::cell::Cell;

use godot::classes::node::{InternalMode, ProcessMode};
use godot::classes::object::ConnectFlags;
use godot::classes::{DisplayServer, Engine, InputEvent, Window};
use godot::prelude::*;
use tangible_sway::Phase;

use super::group::{Group, Time};
use super::member::UpdateMode;
use super::stage::{self, Change};
use super::{bone, preview};

/// Each group polls its bones' lengths and angles on one in this many updates.
const MEASURE_EVERY: usize = 16;

#[derive(Clone, Copy, PartialEq)]
enum DriverState {
    Absent,
    Coming,
    Running(InstanceId),
    Asleep(InstanceId),
}

thread_local! {
    static DRIVER: Cell<DriverState> = const { Cell::new(DriverState::Absent) };
}

/// Tells the stage of a change, and sees to it that an update follows.
pub fn announce(change: Change) {
    stage::note(change);
    wake();
}

fn wake() {
    match DRIVER.get() {
        DriverState::Coming | DriverState::Running(_) => {}
        DriverState::Asleep(id) => {
            DRIVER.set(DriverState::Running(id));
            if let Ok(mut driver) = Gd::<Node>::try_from_instance_id(id) {
                driver.set_process_mode(ProcessMode::ALWAYS);
            }
        }
        DriverState::Absent => {
            DRIVER.set(DriverState::Coming);
            // The root refuses children while a scene is entering it.
            Callable::from_fn("tangible_add_sway_driver", |_| add()).call_deferred(&[]);
        }
    }
}

fn add() {
    let tree = Engine::singleton().get_main_loop();
    let Some(mut root) = tree.and_then(|tree| tree.try_cast::<SceneTree>().ok()?.get_root()) else {
        return DRIVER.set(DriverState::Absent);
    };
    let mut driver = TangibleSwayDriver::new_alloc();
    DRIVER.set(DriverState::Running(driver.instance_id()));
    driver.set_process_mode(ProcessMode::ALWAYS);
    driver.set_process_priority(i32::MIN);
    driver.set_physics_process_priority(i32::MIN);
    root.add_child_ex(&driver)
        .internal(InternalMode::FRONT)
        .done();
    driver.set_process_input(Engine::singleton().is_editor_hint());
}

#[derive(GodotClass)]
#[class(tool, init, internal, base = Node)]
struct TangibleSwayDriver {
    /// Counts idle and physics updates.
    updates: [usize; 2],
    #[init(val = "_queue_update".into())]
    queue_update: StringName,
    #[init(val = "_update".into())]
    update: StringName,
    base: Base<Node>,
}

#[godot_api]
impl TangibleSwayDriver {
    /// Deferring a second time gets behind the calls that were deferred during the frame.
    #[func]
    fn _queue_update(&mut self, physics: bool, delta: f64) {
        let method = self.update.clone();
        self.base_mut()
            .call_deferred(&method, vslice![physics, delta]);
    }

    #[func(gd_self)]
    fn _update(mut this: Gd<Self>, physics: bool, delta: f64) {
        let turn = {
            let updates = &mut this.bind_mut().updates[usize::from(physics)];
            *updates = updates.wrapping_add(1);
            *updates
        };
        if Engine::singleton().is_editor_hint() {
            watch_windows(&this);
            preview::update(delta);
        } else if update(physics, delta, turn) && !physics && this.is_instance_valid() {
            // Tweens run later still. A timer's deferred call is the only hook behind them.
            if let Some(mut timer) = this.get_tree().create_timer(0.0) {
                timer.connect_flags("timeout", &this.callable("_cover"), ConnectFlags::DEFERRED);
            }
        }
    }

    #[func(gd_self)]
    fn _cover(_this: Gd<Self>) {
        stage::with(|stage| stage.groups().for_each(Group::cover));
    }

    /// Only in the editor. Whatever the user is about to key, drag, make a rest pose of or record
    /// for undo has to be the pose, so the sway comes off until the frame's update.
    #[func(gd_self)]
    fn _release(_this: Gd<Self>) {
        stage::with(|stage| stage.groups().for_each(Group::release));
    }

    fn begin(mut this: Gd<Self>, physics: bool, delta: f64) {
        let id = this.instance_id();
        if DRIVER.get() != DriverState::Running(id) {
            // Left over from before a hot reload.
            return this.queue_free();
        }
        bone::begin_phase(if physics { Phase::Physics } else { Phase::Idle });
        let in_editor = Engine::singleton().is_editor_hint();
        let is_needed = stage::with(|stage| {
            for group in stage.groups() {
                if physics {
                    group.tick();
                }
                // In the editor, uncovering would redraw a scene that is at rest.
                if !in_editor || (!physics && group.skeletons.iter().any(|s| s.is_modified)) {
                    group.uncover();
                }
            }
            in_editor || stage.groups().len() > 0
        });
        if is_needed == Some(false) {
            DRIVER.set(DriverState::Asleep(id));
            this.set_process_mode(ProcessMode::DISABLED);
        } else if !(in_editor && physics) {
            let method = this.bind().queue_update.clone();
            this.call_deferred(&method, vslice![physics, delta]);
        }
    }
}

/// Input in a menu, a dialog or a floating dock never reaches the driver's own window. A menu acts
/// before it reports its input, but hides first.
fn watch_windows(driver: &Gd<TangibleSwayDriver>) {
    let Some(root) = driver.get_window() else {
        return;
    };
    let display = DisplayServer::singleton();
    let native = display.get_window_list();
    let native = native.as_slice().iter().filter_map(|&window| {
        let id = display
            .window_get_attached_instance_id_ex()
            .window_id(window)
            .done();
        Gd::<Window>::try_from_instance_id(InstanceId::try_from_i64(id as i64)?).ok()
    });
    let release = driver.callable("_release");
    for mut window in native.chain(root.get_embedded_subwindows().iter_shared()) {
        if window != root && !window.is_connected("visibility_changed", &release) {
            window.connect("visibility_changed", &release);
            window.connect("window_input", &release.unbind(1));
        }
    }
}

/// Tells whether any bone is being written by something else.
fn update(physics: bool, delta: f64, turn: usize) -> bool {
    let due = if physics {
        UpdateMode::Physics
    } else {
        UpdateMode::Idle
    };
    let mut any_driven = false;
    stage::with(|stage| {
        for (index, group) in stage.groups().enumerate() {
            if group.update_mode() == due {
                if turn % MEASURE_EVERY == index % MEASURE_EVERY {
                    group.measure();
                    group.check_links();
                }
                group.advance(Time::Frame(delta));
            } else {
                group.cover();
            }
            any_driven = any_driven || group.has_driven_bones();
        }
    });
    any_driven
}

#[godot_api]
impl INode for TangibleSwayDriver {
    #[func(gd_self)]
    fn process(this: Gd<Self>, delta: f64) {
        Self::begin(this, false, delta);
    }

    #[func(gd_self)]
    fn physics_process(this: Gd<Self>, delta: f64) {
        Self::begin(this, true, delta);
    }

    /// Only in the editor.
    fn input(&mut self, _event: Gd<InputEvent>) {
        Self::_release(self.to_gd());
    }

    fn exit_tree(&mut self) {
        let id = self.base().instance_id();
        if [DriverState::Running(id), DriverState::Asleep(id)].contains(&DRIVER.get()) {
            DRIVER.set(DriverState::Absent);
        }
    }
}
