//! Renders a panel's viewport only in frames in which its picture can have changed.
//!
//! Most changes make a canvas item draw again, which it signals. Moving or tinting one does not,
//! so those values are compared from frame to frame.

use std::cell::Cell;
use std::collections::HashSet;
use std::rc::Rc;

use godot::classes::sub_viewport::UpdateMode;
use godot::classes::{CanvasItem, Engine, ShaderMaterial, SubViewport, Viewport};
use godot::prelude::*;

/// These change their picture with no signal.
const SELF_ANIMATING: [&str; 4] = [
    "GPUParticles2D",
    "CPUParticles2D",
    "VideoStreamPlayer",
    "SubViewportContainer",
];

#[derive(Default)]
struct Flags {
    shown: Cell<bool>,
    /// A render is due.
    requested: Cell<bool>,
    /// `items` is up to date with the tree.
    listed: Cell<bool>,
}

#[derive(PartialEq)]
struct Appearance {
    transform: Transform2D,
    tints: [Color; 2],
    z_index: i32,
}

struct Item {
    node: Gd<CanvasItem>,
    animates: bool,
    /// None while it is hidden.
    appearance: Option<Appearance>,
}

#[derive(Default)]
pub struct Redraw {
    flags: Rc<Flags>,
    items: Vec<Item>,
    connected: HashSet<InstanceId>,
    /// Godot's count of drawn frames at the last poll, and whether the frame before that was not drawn.
    frames_drawn: i32,
    has_skipped: bool,
}

impl Redraw {
    pub fn request(&self) {
        self.flags.requested.set(true);
    }

    pub fn set_shown(&self, viewport: &mut SubViewport, shown: bool) {
        self.flags.shown.set(shown);
        self.request();
        viewport.set_update_mode(if shown {
            UpdateMode::ONCE
        } else {
            UpdateMode::DISABLED
        });
    }

    /// Once in each frame in which the panel is shown.
    pub fn poll(&mut self, viewport: &mut Gd<SubViewport>, always: bool) {
        let continuous = always || self.watch(viewport);
        // A render that is asked for is lost while Godot draws nothing, as in a minimized window.
        let drawn = Engine::singleton().get_frames_drawn();
        let skips = std::mem::replace(&mut self.frames_drawn, drawn) == drawn;
        if std::mem::replace(&mut self.has_skipped, skips) && !skips {
            self.request();
        }
        // What changes from here to the end of the frame, or out of view, is rendered later.
        let requested = self.flags.requested.replace(continuous);
        viewport.set_update_mode(match (continuous, requested) {
            (true, _) => UpdateMode::WHEN_VISIBLE,
            (false, true) => UpdateMode::ONCE,
            (false, false) => UpdateMode::DISABLED,
        });
    }

    /// Requests a render if anything has changed. Returns whether something changes all the time.
    fn watch(&mut self, viewport: &Gd<SubViewport>) -> bool {
        if !self.flags.listed.replace(true) {
            self.items.clear();
            self.connected.retain(|id| id.lookup_validity());
            self.list(&viewport.clone().upcast(), viewport);
            self.request();
        }
        let mut continuous = !viewport.get_embedded_subwindows().is_empty();
        for item in &mut self.items {
            let node = &item.node;
            let visible = node.is_instance_valid() && node.is_visible_in_tree();
            let appearance = visible.then(|| Appearance {
                transform: node.get_global_transform_with_canvas(),
                tints: [node.get_modulate(), node.get_self_modulate()],
                z_index: node.get_z_index(),
            });
            let shaded = || {
                let material = node.get_material();
                material.is_some_and(|material| material.try_cast::<ShaderMaterial>().is_ok())
            };
            continuous |= visible && (item.animates || shaded());
            if appearance != item.appearance {
                item.appearance = appearance;
                self.flags.requested.set(true);
            }
        }
        continuous
    }

    fn list(&mut self, node: &Gd<Node>, viewport: &Gd<SubViewport>) {
        let item = node.clone().try_cast::<CanvasItem>().ok();
        if self.connected.insert(node.instance_id()) {
            self.connect(node.clone(), item.is_some(), viewport);
        }
        self.items.extend(item.map(|node| Item {
            animates: SELF_ANIMATING.iter().any(|&class| node.is_class(class)),
            appearance: None,
            node,
        }));
        let children = node.get_children_ex().include_internal(true).done();
        for child in children.iter_shared() {
            if child.clone().try_cast::<Viewport>().is_err() {
                self.list(&child, viewport);
            }
        }
    }

    fn connect(&self, mut node: Gd<Node>, draws: bool, viewport: &Gd<SubViewport>) {
        let flags = self.flags.clone();
        let relist = move |_: &[&Variant]| flags.listed.set(false);
        let relist = Callable::from_linked_fn("relist_panel", viewport, relist);
        node.connect("child_order_changed", &relist);
        if draws {
            let (flags, mut target) = (self.flags.clone(), viewport.clone());
            // Items draw after the frame's processing, and their change must show in that frame.
            let render = move |_: &[&Variant]| {
                flags.requested.set(true);
                if flags.shown.get() && target.get_update_mode() == UpdateMode::DISABLED {
                    target.set_update_mode(UpdateMode::ONCE);
                }
            };
            node.connect(
                "draw",
                &Callable::from_linked_fn("render_panel", viewport, render),
            );
        }
    }
}
