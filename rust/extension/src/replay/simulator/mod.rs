//! `HandSimulator`.

mod controls;
mod sticks;

use glam::{Vec2, Vec3};
use godot::classes::node::InternalMode;
use godot::classes::{InputEvent, Label, XrCamera3D, XrOrigin3D};
use godot::prelude::*;
use tangible_hand::simulated_input::{Amount, SimulatedHand, SimulatedInput};
use tangible_hand::{HandPose, Pose, Side};

use self::controls::{Controls, Effect};
use self::sticks::PublishedStick;
use super::in_editor;
use super::source::{self, Offer, TrackerSource, Trackers};
use crate::convert::{self, ToEngine};
use crate::tracking::{PlaySpace, find_origin, openxr_is_running, side_argument};
use crate::validate::{between, store};

const HEAD_HEIGHT: f32 = 1.6;

/// Two hands and a head for working without a headset, moved by mouse, keys or script.
///
/// It offers them through [XRServer]'s standard trackers, so every node sees them as it would a
/// headset's. It is inert while OpenXR runs, and can stay in a shipped scene. Add it anywhere in
/// a scene with an [XROrigin3D] and an [XRCamera3D]; the keys are listed on screen.
#[derive(GodotClass)]
#[class(tool, base = Node)]
pub struct HandSimulator {
    /// Off, it gives the trackers back and ignores input.
    #[export]
    #[var(set)]
    enabled: bool,
    /// The height of the eyes, used if the [XRCamera3D] is still at its origin on the first tick.
    /// A camera that has been placed stays where it is. 0 never lifts it.
    #[export(range = (0.0, 2.5, 0.01, suffix = "m"))]
    #[var(set)]
    head_height: f32,
    /// Whether mouse and keys work the hands. Off, only scripts do.
    #[export_group(name = "Mouse and Keys")]
    #[export]
    #[var(set)]
    use_input: bool,
    /// Lists the keys on screen. The H key switches it too.
    #[export]
    show_keys: bool,
    /// Scales the mouse's motion. At 1, a pixel moves a hand by a millimeter.
    #[export(range = (0.1, 5.0, 0.01, or_greater, suffix = "x"))]
    #[var(set)]
    mouse_sensitivity: f32,
    /// How fast the keys move head and hands through play space.
    #[export(range = (0.0, 5.0, 0.01, or_greater, suffix = "m/s"))]
    #[var(set)]
    walk_speed: f32,

    simulated: SimulatedInput,
    controls: Controls,
    /// Until something moves the head, the camera is the user's, and the simulated head follows it.
    drives_head: bool,
    has_ticked: bool,
    /// Global wrists and head that were set outside the tree, where play space is unknown.
    unplaced: [Option<Pose>; 3],
    /// What scripts have set, left first. The keys add to it.
    sticks: [Vec2; 2],
    published_sticks: [PublishedStick; 2],
    trackers: Trackers,
    origin: Option<InstanceId>,
    label: Option<InstanceId>,
    base: Base<Node>,
}

#[godot_api]
impl INode for HandSimulator {
    fn init(base: Base<Node>) -> Self {
        base.to_init_gd()
            .set_physics_process_priority(source::PRIORITY);
        Self {
            enabled: true,
            head_height: HEAD_HEIGHT,
            use_input: true,
            show_keys: true,
            mouse_sensitivity: 1.0,
            walk_speed: 1.0,
            simulated: SimulatedInput {
                head: Pose::from_translation(Vec3::Y * HEAD_HEIGHT),
                ..SimulatedInput::default()
            },
            controls: Controls::default(),
            drives_head: false,
            has_ticked: false,
            unplaced: [None; 3],
            sticks: [Vec2::ZERO; 2],
            published_sticks: Side::BOTH.map(PublishedStick::new),
            trackers: Trackers::default(),
            origin: None,
            label: None,
            base,
        }
    }

    fn enter_tree(&mut self) {
        self.trackers.in_tree = true;
    }

    #[func(gd_self)]
    fn ready(mut this: Gd<Self>) {
        this.bind_mut().follow_camera();
        this.bind_mut().place();
        refresh(&this);
    }

    #[func(gd_self)]
    fn exit_tree(mut this: Gd<Self>) {
        this.bind_mut().leave();
        refresh(&this);
    }

    #[func(gd_self)]
    fn physics_process(mut this: Gd<Self>, delta: f64) {
        if in_editor() {
            return;
        }
        this.bind_mut().advance(delta as f32);
        refresh(&this);
        if this.is_instance_valid() {
            Self::update_overlay(this);
        }
    }

    fn unhandled_input(&mut self, event: Gd<InputEvent>) {
        if self.use_input && self.is_active() {
            let effect = self
                .controls
                .handle(event, &mut self.simulated, self.mouse_sensitivity);
            self.apply(effect);
        }
    }

    fn on_validate_property(&self, property: &mut godot::register::info::PropertyInfo) {
        let for_input = ["show_keys", "mouse_sensitivity", "walk_speed"];
        if !self.use_input && for_input.iter().any(|name| property.property_name == *name) {
            property.usage = godot::register::info::PropertyUsageFlags::NO_EDITOR;
        }
    }
}

#[godot_api]
impl HandSimulator {
    /// The left hand.
    #[constant]
    const HAND_LEFT: i64 = 0;
    /// The right hand.
    #[constant]
    const HAND_RIGHT: i64 = 1;

    /// The thumb.
    #[constant]
    const FINGER_THUMB: i64 = 0;
    /// The index finger.
    #[constant]
    const FINGER_INDEX: i64 = 1;
    /// The middle finger.
    #[constant]
    const FINGER_MIDDLE: i64 = 2;
    /// The ring finger.
    #[constant]
    const FINGER_RING: i64 = 3;
    /// The little finger.
    #[constant]
    const FINGER_LITTLE: i64 = 4;

    /// Puts a wrist at a global transform, with +Y towards the fingers and +Z out of the palm.
    /// From then on the hand stays put in play space, so it moves with the origin.
    #[func(gd_self)]
    fn set_wrist(this: Gd<Self>, hand: i64, transform: Transform3D) {
        const METHOD: &str = "HandSimulator.set_wrist";
        if let Some(side) = side_argument(hand, METHOD) {
            Self::set_global(this, side as usize, transform, METHOD);
        }
    }

    /// A wrist's global transform.
    #[func]
    fn get_wrist(&mut self, hand: i64) -> Transform3D {
        let wrist = side_argument(hand, "HandSimulator.get_wrist").map(|side| {
            self.unplaced[side as usize]
                .unwrap_or_else(|| self.space().in_world(&self.simulated.wrist(side)))
        });
        wrist.unwrap_or_default().godot()
    }

    /// Puts the head, and with it the [XRCamera3D], at a global transform. Hands that have been
    /// placed stay where they are.
    #[func(gd_self)]
    fn set_head(this: Gd<Self>, transform: Transform3D) {
        Self::set_global(this, 2, transform, "HandSimulator.set_head");
    }

    /// Bends one finger, a `FINGER_` constant, at once: from 0 (straight) to 1 (as in a fist).
    #[func(gd_self)]
    fn set_curl(this: Gd<Self>, hand: i64, finger: i64, amount: f32) {
        const METHOD: &str = "HandSimulator.set_curl";
        Self::change_hand(this, hand, METHOD, |hand| {
            match usize::try_from(finger)
                .ok()
                .and_then(|at| hand.curls.get_mut(at))
            {
                Some(curl) => set_amount(curl, amount, METHOD),
                None => {
                    godot_error!("{METHOD}: finger must be 0 (thumb) to 4 (little), not {finger}.")
                }
            }
        });
    }

    /// Takes thumb and index, at once, from their curls (0) to pad against pad (1).
    #[func(gd_self)]
    fn set_pinch(this: Gd<Self>, hand: i64, amount: f32) {
        const METHOD: &str = "HandSimulator.set_pinch";
        Self::change_hand(this, hand, METHOD, |hand| {
            set_amount(&mut hand.pinch, amount, METHOD)
        });
    }

    /// Loses or regains tracking of a hand. Both begin tracked.
    #[func(gd_self)]
    fn set_tracked(this: Gd<Self>, hand: i64, tracked: bool) {
        Self::change_hand(this, hand, "HandSimulator.set_tracked", |hand| {
            hand.lost = !tracked
        });
    }

    /// Pushes a hand's thumbstick, with X to the right and Y ahead, until it is set back to zero.
    /// Meanwhile it is the `primary` input of the tracker `left_hand` or `right_hand`.
    #[func(gd_self)]
    fn set_stick(mut this: Gd<Self>, hand: i64, stick: Vector2) {
        const METHOD: &str = "HandSimulator.set_stick";
        if !stick.is_finite() {
            godot_warn!("{METHOD}: the stick must be finite.");
        } else if let Some(side) = side_argument(hand, METHOD) {
            this.bind_mut().sticks[side as usize] =
                Vec2::new(stick.x, stick.y).clamp(-Vec2::ONE, Vec2::ONE);
            refresh(&this);
        }
    }

    /// Whether it supplies the hands: enabled, in a running scene, and with OpenXR not running.
    #[func]
    fn is_active(&self) -> bool {
        self.enabled && self.trackers.in_tree && !in_editor() && !openxr_is_running()
    }

    /// Sets [member enabled].
    #[func]
    fn set_enabled(&mut self, enabled: bool) {
        self.enabled = enabled;
        if self.trackers.in_tree {
            // A setter holds this node's borrow, and trackers run user code.
            self.run_deferred_gd(|this| refresh(&this));
        }
    }

    /// Sets [member use_input].
    #[func]
    fn set_use_input(&mut self, use_input: bool) {
        self.use_input = use_input;
        if in_editor() {
            self.base_mut().notify_property_list_changed();
        }
    }

    /// Sets [member head_height].
    #[func]
    fn set_head_height(&mut self, height: f32) {
        store(
            &mut self.head_height,
            between(0.0, 10.0)(height),
            "HandSimulator.head_height",
        );
    }

    /// Sets [member mouse_sensitivity].
    #[func]
    fn set_mouse_sensitivity(&mut self, sensitivity: f32) {
        let name = "HandSimulator.mouse_sensitivity";
        store(
            &mut self.mouse_sensitivity,
            between(0.0, 100.0)(sensitivity),
            name,
        );
    }

    /// Sets [member walk_speed].
    #[func]
    fn set_walk_speed(&mut self, speed: f32) {
        store(
            &mut self.walk_speed,
            between(0.0, 100.0)(speed),
            "HandSimulator.walk_speed",
        );
    }
}

/// Brings all trackers up to date. That runs user code, so the simulator may be gone afterwards.
fn refresh(this: &Gd<HandSimulator>) {
    source::refresh(this);
    for side in Side::BOTH.map(|side| side as usize) {
        if !this.is_instance_valid() {
            return;
        }
        let simulator = this.bind();
        let stick =
            (simulator.sticks[side] + simulator.controls.sticks()[side]).clamp_length_max(1.0);
        let is_pushed = stick != Vec2::ZERO && simulator.is_active();
        let published = simulator.published_sticks[side].clone();
        drop(simulator);
        published.publish(if is_pushed { stick } else { Vec2::ZERO });
    }
}

fn set_amount(amount: &mut Amount, value: f32, method: &str) {
    if value.is_nan() {
        godot_warn!("{method}: the amount cannot be NaN.");
    } else {
        amount.set(value);
    }
}

impl HandSimulator {
    fn change_hand(
        mut this: Gd<Self>,
        hand: i64,
        method: &str,
        change: impl FnOnce(&mut SimulatedHand),
    ) {
        if let Some(side) = side_argument(hand, method) {
            change(&mut this.bind_mut().simulated.hands[side as usize]);
            source::refresh_hand(&this, side);
        }
    }

    fn set_global(mut this: Gd<Self>, part: usize, transform: Transform3D, method: &str) {
        let Some(pose) = convert::pose(transform) else {
            return godot_warn!("{method}: the transform must be finite, and its scale not zero.");
        };
        this.bind_mut().unplaced[part] = Some(pose);
        this.bind_mut().place();
        refresh(&this);
    }

    /// Moves what scripts have set from the world into play space.
    fn place(&mut self) {
        if !self.trackers.in_tree || self.unplaced == [None; 3] {
            return;
        }
        let space = self.space();
        let placed = std::mem::take(&mut self.unplaced);
        let [left, right, head] = placed.map(|pose| Some(space.in_play_space(&pose?)));
        for (hand, wrist) in self.simulated.hands.iter_mut().zip([left, right]) {
            hand.wrist = wrist.or(hand.wrist);
        }
        if let Some(head) = head {
            (self.simulated.head, self.drives_head) = (head, true);
        }
    }

    fn advance(&mut self, delta: f32) {
        self.place();
        let active = self.is_active();
        if active {
            let on_the_floor = self.follow_camera();
            self.drives_head |= on_the_floor && !self.has_ticked;
            self.has_ticked = true;
        }
        if active && self.use_input {
            let effect = self
                .controls
                .advance(&mut self.simulated, self.walk_speed, delta);
            self.apply(effect);
        } else {
            self.controls.release_all(&mut self.simulated);
        }
        self.simulated.advance(delta);
    }

    fn apply(&mut self, effect: Effect) {
        self.drives_head |= effect == Effect::MovedHead;
        self.show_keys ^= effect == Effect::ToggledHelp;
    }

    fn leave(&mut self) {
        (self.trackers.in_tree, self.origin) = (false, None);
        self.controls.release_all(&mut self.simulated);
    }

    /// Takes the head from the camera. Returns whether that lies at its origin and needs lifting.
    fn follow_camera(&mut self) -> bool {
        if self.drives_head {
            return false;
        }
        let placed = self
            .camera()
            .and_then(|camera| convert::pose(camera.get_transform()));
        let on_the_floor = placed.is_some_and(|pose| pose.translation == Vec3::ZERO);
        self.simulated.head = PlaySpace::of(None).in_play_space(&placed.unwrap_or_default());
        if placed.is_none() || (on_the_floor && !self.has_ticked) {
            self.simulated.head.translation = Vec3::Y * self.head_height;
        }
        on_the_floor && self.head_height > 0.0
    }

    fn camera(&self) -> Option<Gd<XrCamera3D>> {
        self.base().get_viewport()?.get_camera_3d()?.try_cast().ok()
    }

    /// That of the origin above this node, or else of the current one.
    fn space(&mut self) -> PlaySpace {
        let origin = find_origin(&self.to_gd().upcast()).or_else(|| self.current_origin());
        PlaySpace::of(origin.as_ref())
    }

    fn current_origin(&mut self) -> Option<Gd<XrOrigin3D>> {
        let is_current = |origin: &Gd<XrOrigin3D>| origin.is_inside_tree() && origin.is_current();
        let known = self.origin.and_then(|id| Gd::try_from_instance_id(id).ok());
        let origin = known.filter(is_current).or_else(|| {
            let root = self.base().get_tree_or_null()?.get_root()?;
            let found = root
                .find_children_ex("*")
                .type_("XROrigin3D")
                .owned(false)
                .done();
            let origins: Vec<_> = found
                .iter_shared()
                .filter_map(|node| node.try_cast().ok())
                .collect();
            origins
                .iter()
                .find(|origin| is_current(origin))
                .or(origins.first())
                .cloned()
        });
        self.origin = origin.as_ref().map(Gd::instance_id);
        origin
    }

    fn update_overlay(mut this: Gd<Self>) {
        let simulator = this.bind();
        let shown = simulator.show_keys && simulator.use_input && simulator.is_active();
        let help = shown.then(|| simulator.controls.help());
        let label = simulator
            .label
            .and_then(|id| Gd::<Label>::try_from_instance_id(id).ok());
        drop(simulator);
        match (label, help) {
            (Some(mut label), Some(help)) => {
                label.set_text(&help);
                label.show();
            }
            (Some(mut label), None) => label.hide(),
            (None, Some(help)) => {
                let (layer, mut label) = controls::new_overlay();
                label.set_text(&help);
                this.bind_mut().label = Some(label.instance_id());
                this.add_child_ex(&layer)
                    .internal(InternalMode::BACK)
                    .done();
            }
            (None, None) => {}
        }
    }
}

impl TrackerSource for HandSimulator {
    fn trackers(&self) -> &Trackers {
        &self.trackers
    }

    fn hand(&self, side: Side) -> Offer<HandPose> {
        if self.is_active() {
            Offer::Tracker(self.simulated.pose(side))
        } else {
            Offer::Nothing
        }
    }

    fn head(&self) -> Offer<Pose> {
        if self.drives_head && self.is_active() {
            Offer::Tracker(Some(self.simulated.head))
        } else {
            Offer::Nothing
        }
    }
}
