//! The node that marks where a hand holds a body.

use godot::classes::Engine;
use godot::classes::notify::Node3DNotification;
use godot::prelude::*;
use tangible_hand::{Pose, Side};
use tangible_solver::Grip;

use super::catalog::{GripEntry, body_above};
use super::registry::with_catalog;
use super::warnings;
use crate::inspector::recheck_after_edits;
use crate::validate::{self, Checked, any, between, choice};

/// Marks where a hand holds a body, such as the handle of a pistol or a hammer.
///
/// Add it below a physics body, which needs no [HandGrabbable]. Its transform is OpenXR's grip pose:
/// the origin in the middle of the fist, -Z up the handle, +X into a right palm, and a barrel roughly
/// along -Y. One grip serves both hands, and needs no authored pose: the fingers close on the body's
/// collision shapes, as the editor shows.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct HandGrip3D {
    /// While off, no hand gets this grip. One that is on it holds the body as it then lies.
    #[export]
    #[var(set)]
    #[init(val = true)]
    enabled: bool,
    /// The hands that it serves: [constant LEFT], [constant RIGHT] or both.
    #[export]
    #[var(set, hint = FLAGS, hint_string = "Left:1,Right:2")]
    #[init(val = 3)]
    hands: i64,
    /// The hand that the editor shows on it: one of the `PREVIEW_` constants. A grip that serves
    /// only one hand shows that.
    #[export]
    #[var(set, hint = ENUM, hint_string = "Left,Right,None")]
    #[init(val = 1)]
    preview: i64,

    /// A hand that closes with the middle of its fist within this many meters gets the grip.
    #[export_group(name = "Taking")]
    #[export(range = (0.0, 0.5, 0.001, suffix = "m"))]
    #[var(set)]
    #[init(val = 0.1)]
    radius: f32,
    /// Of the grips in range, the one with the highest priority wins, and then the one that fits best.
    #[export(range = (-10.0, 10.0, 1.0, or_greater, or_less))]
    #[var(set)]
    priority: i64,
    /// The seconds in which the body moves into the hand, as soon as it has room there. If it is
    /// fixed, jointed to something fixed or already held, the hand moves to it.
    #[export(range = (0.0, 1.0, 0.01, or_greater, suffix = "s"))]
    #[var(set)]
    #[init(val = 0.15)]
    snap_time: f32,

    /// The grip is taken anywhere along this many meters of Z, half on either side of its origin. A
    /// loose grasp slides along it, and a tight one locks.
    #[export_group(name = "Holding")]
    #[export(range = (0.0, 2.0, 0.01, or_greater, suffix = "m"))]
    #[var(set)]
    slide_length: f32,
    /// Whether it is taken at any angle about Z, as a round handle is.
    #[export]
    #[var(set)]
    free_roll: bool,
    /// Whether the index, or the trigger, works the body and has no part in holding it. A body with
    /// such a grip is worked from no other. See [signal HandGrabbable.use_started].
    #[export]
    #[var(set)]
    trigger_finger: bool,
    /// Whether a second hand here aims the body, as on a rifle's foregrip. The first hand then sets
    /// only its position and its roll.
    #[export]
    #[var(set)]
    supporting: bool,
    /// How far each finger may close, thumb first, from 0 (straight) to 1 (until it meets the body).
    #[export]
    #[var(set)]
    #[init(val = PackedFloat32Array::from([1.0; 5]))]
    curl_limits: PackedFloat32Array,

    /// Present while it is in a running game's tree.
    body: Option<InstanceId>,
    base: Base<Node3D>,
}

#[godot_api]
impl HandGrip3D {
    /// In [member hands]: it serves a left hand.
    #[constant]
    const LEFT: i64 = 1;
    /// In [member hands]: it serves a right hand.
    #[constant]
    const RIGHT: i64 = 2;

    /// The editor shows a left hand on the grip.
    #[constant]
    const PREVIEW_LEFT: i64 = 0;
    /// The editor shows a right hand on the grip.
    #[constant]
    const PREVIEW_RIGHT: i64 = 1;
    /// The editor shows no hand.
    #[constant]
    const PREVIEW_NONE: i64 = 2;

    #[func]
    fn set_enabled(&mut self, value: bool) {
        self.store(|this| &mut this.enabled, any(value), "enabled");
    }

    #[func]
    fn set_hands(&mut self, value: i64) {
        let value = any(value & (Self::LEFT | Self::RIGHT));
        self.store(|this| &mut this.hands, value, "hands");
    }

    #[func]
    fn set_preview(&mut self, value: i64) {
        self.store(|this| &mut this.preview, choice(3)(value), "preview");
    }

    #[func]
    fn set_radius(&mut self, value: f32) {
        self.store(|this| &mut this.radius, between(0.0, 1.0)(value), "radius");
    }

    #[func]
    fn set_priority(&mut self, value: i64) {
        self.store(|this| &mut this.priority, any(value), "priority");
    }

    #[func]
    fn set_snap_time(&mut self, value: f32) {
        self.store(
            |this| &mut this.snap_time,
            between(0.0, 60.0)(value),
            "snap_time",
        );
    }

    #[func]
    fn set_slide_length(&mut self, value: f32) {
        let value = between(0.0, 1000.0)(value);
        self.store(|this| &mut this.slide_length, value, "slide_length");
    }

    #[func]
    fn set_free_roll(&mut self, value: bool) {
        self.store(|this| &mut this.free_roll, any(value), "free_roll");
    }

    #[func]
    fn set_trigger_finger(&mut self, value: bool) {
        self.store(
            |this| &mut this.trigger_finger,
            any(value),
            "trigger_finger",
        );
    }

    #[func]
    fn set_supporting(&mut self, value: bool) {
        self.store(|this| &mut this.supporting, any(value), "supporting");
    }

    #[func]
    fn set_curl_limits(&mut self, value: PackedFloat32Array) {
        let limits = match value.len() {
            5 => value
                .as_slice()
                .iter()
                .copied()
                .map(between(0.0, 1.0))
                .collect(),
            _ => Err("five numbers, thumb first"),
        };
        self.store(|this| &mut this.curl_limits, limits, "curl_limits");
    }
}

impl HandGrip3D {
    /// Its pose is left to the caller.
    pub fn settings(&self) -> Grip {
        Grip {
            id: self.base().instance_id().to_i64() as u64,
            pose: Pose::IDENTITY,
            sides: [Self::LEFT, Self::RIGHT].map(|side| self.enabled && self.hands & side != 0),
            radius: self.radius,
            priority: self.priority,
            snap_time: self.snap_time,
            slide_length: self.slide_length,
            free_roll: self.free_roll,
            trigger_finger: self.trigger_finger,
            supporting: self.supporting,
            curl_limits: std::array::from_fn(|finger| self.curl_limits.get(finger).unwrap_or(1.0)),
        }
    }

    /// The node that the solver's name for a grip stands for.
    pub fn find(id: u64) -> Option<Gd<Self>> {
        Gd::try_from_instance_id(InstanceId::try_from_i64(id as i64)?).ok()
    }

    pub fn previewed_side(&self) -> Option<Side> {
        let chosen = Side::BOTH.get(self.preview as usize)?;
        Some(match self.hands {
            Self::LEFT => Side::Left,
            Self::RIGHT => Side::Right,
            _ => *chosen,
        })
    }

    fn store<T: PartialEq>(
        &mut self,
        field: fn(&mut Self) -> &mut T,
        value: Checked<T>,
        name: &str,
    ) {
        if validate::store(field(self), value, &format!("HandGrip3D.{name}")) {
            self.publish();
            self.base_mut().update_gizmos();
        }
    }

    fn publish(&self) {
        if let Some(body) = self.body.and_then(|id| Gd::try_from_instance_id(id).ok()) {
            let entry = GripEntry::new(&self.to_gd().upcast(), &body, self.settings());
            with_catalog(|catalog| catalog.set_grip(&body, entry));
        }
    }

    fn enter(&mut self) {
        let node = self.to_gd().upcast::<Node>();
        if Engine::singleton().is_editor_hint() {
            self.base_mut().set_notify_transform(true);
            return recheck_after_edits(&node);
        }
        self.body = body_above(&node).map(|body| body.instance_id());
        self.publish();
    }
}

#[godot_api]
impl INode3D for HandGrip3D {
    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            Node3DNotification::ENTER_TREE => self.enter(),
            Node3DNotification::EXIT_TREE => {
                if let Some(body) = self.body.take() {
                    with_catalog(|catalog| catalog.remove(body, self.base().instance_id()));
                }
            }
            Node3DNotification::TRANSFORM_CHANGED => self.base_mut().update_gizmos(),
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        warnings::of_grip(&self.to_gd().upcast(), self.hands != 0)
    }
}
