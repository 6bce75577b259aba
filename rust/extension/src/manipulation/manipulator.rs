//! The manipulator's node: its properties, methods and signals.

use std::collections::VecDeque;

use godot::classes::{Material, XrServer};
use godot::prelude::*;
use tangible_hand::Pose;
use tangible_interaction::manipulation::{Modes, Pointer, Settings, scale_range};

use super::events::Event;
use super::flags;
use super::node_list::NodeList;
use super::session::Session;
use super::target::Size;
use crate::convert::{self, ToEngine, ToGlam};
use crate::grab::highlight::Highlight;
use crate::node_ref::NodeRef;
use crate::report::{WarnOnce, describe};
use crate::tree::alive;
use crate::validate::{between, choice, store};

/// Lets hands and rays move, turn and scale an object.
///
/// Add it below any [Node3D] that is, or contains, a collider. A [PhysicsHandSkeleton] or a
/// [HandRaycaster] then takes the object by pinch or grasp, and a [HandRaycaster] also from afar.
/// One hand moves and turns it. Two hands move it by their midpoint, turn it with the line between
/// them and scale it by their distance.
///
/// A [RigidBody3D] keeps colliding, and is thrown on release. Constraint nodes below or beside the
/// manipulator limit the motion; see [TransformConstraint3D] for your own.
#[derive(GodotClass)]
#[class(tool, init, base = Node)]
pub struct GenericManipulator {
    /// Switching it off ends every grab, and leaves the object to the physics hands.
    #[export]
    #[var(set)]
    #[init(val = true)]
    pub(super) enabled: bool,
    /// The node that moves. Empty means the parent. The manipulator owns it and all bodies below
    /// it: physics hands do not grab them while [member interaction_modes] includes near.
    #[export]
    #[var(set)]
    target: NodeRef<Node3D>,
    /// How many hands move the object. With only [constant TWO_HANDED], the first hand waits for
    /// the second. With only [constant ONE_HANDED], a second hand waits for the first to let go.
    #[export]
    #[var(set, hint = FLAGS, hint_string = flags::HAND_MODE_NAMES)]
    #[init(val = flags::ONE_HANDED | flags::TWO_HANDED)]
    pub(super) hand_modes: i64,
    /// Whether the object can be taken by touch, by ray, or both.
    #[export]
    #[var(set, hint = FLAGS, hint_string = flags::INTERACTION_MODE_NAMES)]
    #[init(val = flags::INTERACT_NEAR | flags::INTERACT_FAR)]
    pub(super) interaction_modes: i64,
    /// The user's head, for constraints that depend on it. Empty means the current camera.
    #[export]
    head: NodeRef<Node3D>,

    /// The point about which one hand turns the object: one of the `ROTATE_` constants.
    #[export_group(name = "Motion")]
    #[export]
    #[var(set, hint = ENUM, hint_string = "About Grab Point,About Object Center")]
    one_hand_rotation_mode: i64,
    /// What two hands do: any of the `TRANSFORM_` flags.
    #[export]
    #[var(set, hint = FLAGS, hint_string = "Move:1,Rotate:2,Scale:4")]
    #[init(val = 7)]
    pub(super) two_hand_transform_modes: i64,
    /// Which velocities a [RigidBody3D] keeps when it is let go: any of the `KEEP_` flags.
    #[export]
    #[var(hint = FLAGS, hint_string = "Keep Linear Velocity:1,Keep Angular Velocity:2")]
    #[init(val = 3)]
    pub(super) release_behavior: i64,
    /// More is calmer and later; 0 is off. In each 1/60 s the object covers
    /// `exp(-smoothing / 60)` of the way to the hands, whatever the tick rate.
    #[export(range = (0.0, 300.0, 1.0))]
    #[var(set)]
    #[init(val = Settings::default().smoothing)]
    smoothing: f32,

    /// The smallest that two hands can make the object.
    #[export_group(name = "Scale Limits")]
    #[export(range = (0.01, 1.0, 0.01, or_greater, suffix = "×"))]
    #[var(set)]
    #[init(val = 0.2)]
    pub(super) min_scale: f32,
    /// The largest that two hands can make the object.
    #[export(range = (0.01, 10.0, 0.01, or_greater, suffix = "×"))]
    #[var(set)]
    #[init(val = 2.0)]
    pub(super) max_scale: f32,
    /// If on, the limits are multiples of the target's scale when it was first grabbed. If off,
    /// they apply to each axis of [method get_target_scale].
    #[export]
    #[init(val = true)]
    relative_to_initial_scale: bool,

    /// Uses every constraint below this node or beside it, and not [member selected_constraints].
    #[export_group(name = "Constraints")]
    #[export]
    #[var(set)]
    #[init(val = true)]
    pub(super) auto_detect_constraints: bool,
    /// The constraints to use while [member auto_detect_constraints] is off. They may be anywhere
    /// in the scene, and run in tree order.
    #[export]
    #[var(set)]
    pub(super) selected_constraints: NodeList,

    /// Tints the target's meshes while a hand or a ray is on it.
    #[export_group(name = "Highlight")]
    #[export]
    #[var(set)]
    #[init(val = true)]
    pub(super) highlight: bool,
    /// Drawn over the meshes in place of the default tint.
    #[export]
    #[var(set)]
    pub(super) highlight_material: Option<Gd<Material>>,

    /// Tells a freed target from none, which would mean the parent.
    has_own_target: bool,
    /// False as soon as the node begins to leave, unlike `is_inside_tree`.
    pub(super) in_tree: bool,
    pub(super) claimed: Option<InstanceId>,
    pub(super) size: Size,
    pub(super) session: Option<Box<Session>>,
    /// Counts changes of grip, to tell whether user code made one.
    pub(super) revision: u64,
    pub(super) hovering: Vec<i64>,
    pub(super) glow: Highlight,
    pub(super) events: VecDeque<Event>,
    pub(super) bad_target: WarnOnce,
    bad_pose: WarnOnce,
    base: Base<Node>,
}

#[godot_api]
impl GenericManipulator {
    /// In [member hand_modes]: one hand moves and turns the object.
    #[constant]
    const ONE_HANDED: i64 = flags::ONE_HANDED;
    /// In [member hand_modes]: two hands move, turn and scale the object.
    #[constant]
    const TWO_HANDED: i64 = flags::TWO_HANDED;
    /// In [member interaction_modes]: by a pinch or a grasp at the object.
    #[constant]
    const INTERACT_NEAR: i64 = flags::INTERACT_NEAR;
    /// In [member interaction_modes]: through a [HandRaycaster]'s ray.
    #[constant]
    const INTERACT_FAR: i64 = flags::INTERACT_FAR;
    /// The object turns as if it were fixed to the hand.
    #[constant]
    const ROTATE_ABOUT_GRAB_POINT: i64 = 0;
    /// The object turns with the hand, but about its own origin.
    #[constant]
    const ROTATE_ABOUT_OBJECT_CENTER: i64 = 1;
    /// Two hands move the object by their midpoint.
    #[constant]
    const TRANSFORM_MOVE: i64 = 1;
    /// Two hands turn the object with the line between them, never about it.
    #[constant]
    const TRANSFORM_ROTATE: i64 = 2;
    /// Two hands scale the object by their distance.
    #[constant]
    pub(super) const TRANSFORM_SCALE: i64 = 4;
    /// A released [RigidBody3D] flies on.
    #[constant]
    pub(super) const KEEP_LINEAR_VELOCITY: i64 = 1;
    /// A released [RigidBody3D] spins on.
    #[constant]
    pub(super) const KEEP_ANGULAR_VELOCITY: i64 = 2;

    /// Enough hands hold the object to move it. Hands that join or leave do not repeat it.
    #[signal]
    fn manipulation_started();

    /// Emitted in each physics tick of a manipulation, after the object was moved.
    #[signal]
    fn manipulation_updated();

    /// Emitted once for each [signal manipulation_started], whatever the cause of the end.
    #[signal]
    fn manipulation_ended();

    /// A hand came within reach, or its ray onto the object. [param pointer] is -1 for the left
    /// hand and -2 for the right; the hands of further origins continue with -3 and -4.
    #[signal]
    fn hover_entered(pointer: i64);

    /// The hand of [signal hover_entered] left. A hand that holds the object still hovers.
    #[signal]
    fn hover_exited(pointer: i64);

    /// Grabs the object at the global [param pose]. Choose any [param pointer] from 0 up; hands
    /// use the negative ones. Returns false if the modes forbid the grab, there is no room for it,
    /// or something else holds the object.
    #[func(gd_self)]
    fn begin_grab(this: Gd<Self>, pointer: i64, pose: Transform3D) -> bool {
        Self::begin(this, pointer, pose, None)
    }

    /// Like [method begin_grab], for a ray that starts at [param pose] and meets the object at the
    /// global [param hit_position]. Moving the pose away from the head pushes the object away in
    /// proportion.
    #[func(gd_self)]
    fn begin_far_grab(
        this: Gd<Self>,
        pointer: i64,
        pose: Transform3D,
        hit_position: Vector3,
    ) -> bool {
        Self::begin(this, pointer, pose, Some(hit_position))
    }

    /// Moves a grab to the global [param pose]. The object follows in the next physics tick.
    #[func]
    fn update_grab(&mut self, pointer: i64, pose: Transform3D) {
        if self.holds(pointer)
            && let Some(moved) = self.pointer_at(pose, None)
        {
            self.move_pointer(pointer, moved);
        }
    }

    /// Ends one grab. Any other continues from where the object is.
    #[func(gd_self)]
    pub(super) fn end_grab(mut this: Gd<Self>, pointer: i64) {
        this.bind_mut().keep_grabs(|id| id != pointer);
        Self::flush(&mut this);
    }

    /// Ends all grabs. A hand must open before it can grab again.
    #[func(gd_self)]
    fn force_end_grab(mut this: Gd<Self>) {
        this.bind_mut().end_session();
        Self::flush(&mut this);
    }

    /// How many hands, rays and scripts hold the object: 0, 1 or 2.
    #[func]
    fn get_grab_count(&self) -> i64 {
        self.grabs().count() as i64
    }

    /// The target's own scale. A [RigidBody3D] cannot be scaled, so its shapes and children are
    /// resized instead, and this tells by how much.
    #[func]
    fn get_target_scale(&self) -> Vector3 {
        let target = self.target_node();
        target.map_or(Vector3::ONE, |target| self.size.of(&target).godot())
    }

    /// Sets [member enabled].
    #[func]
    fn set_enabled(&mut self, value: bool) {
        self.enabled = value;
        self.reconfigure();
    }

    /// Sets [member target].
    #[func]
    fn set_target(&mut self, value: Option<Gd<Node3D>>) {
        self.has_own_target = value.is_some();
        self.target.set(value);
        self.reconfigure();
    }

    /// Sets [member hand_modes].
    #[func]
    fn set_hand_modes(&mut self, value: i64) {
        self.hand_modes = value & 3;
        self.reconfigure();
    }

    /// Sets [member interaction_modes].
    #[func]
    fn set_interaction_modes(&mut self, value: i64) {
        self.interaction_modes = value & 3;
        self.reconfigure();
    }

    /// Sets [member one_hand_rotation_mode].
    #[func]
    fn set_one_hand_rotation_mode(&mut self, value: i64) {
        let property = "one_hand_rotation_mode";
        store(&mut self.one_hand_rotation_mode, choice(2)(value), property);
        self.reconfigure();
    }

    /// Sets [member two_hand_transform_modes].
    #[func]
    fn set_two_hand_transform_modes(&mut self, value: i64) {
        self.two_hand_transform_modes = value & 7;
        self.reconfigure();
    }

    /// Sets [member smoothing].
    #[func]
    fn set_smoothing(&mut self, value: f32) {
        store(&mut self.smoothing, between(0.0, 300.0)(value), "smoothing");
    }

    /// Sets [member min_scale].
    #[func]
    fn set_min_scale(&mut self, value: f32) {
        store(&mut self.min_scale, between(1e-3, 1e4)(value), "min_scale");
        self.base_mut().update_configuration_warnings();
    }

    /// Sets [member max_scale].
    #[func]
    fn set_max_scale(&mut self, value: f32) {
        store(&mut self.max_scale, between(1e-3, 1e4)(value), "max_scale");
        self.base_mut().update_configuration_warnings();
    }

    /// Sets [member auto_detect_constraints].
    #[func]
    fn set_auto_detect_constraints(&mut self, value: bool) {
        self.auto_detect_constraints = value;
        self.reconfigure();
    }

    /// Sets [member selected_constraints].
    #[func]
    fn set_selected_constraints(&mut self, value: godot::builtin::AnyArray) {
        NodeList::var_set(&mut self.selected_constraints, value);
        self.base_mut().update_configuration_warnings();
    }

    /// Sets [member highlight].
    #[func]
    fn set_highlight(&mut self, value: bool) {
        self.highlight = value;
        self.reconfigure();
    }

    /// Sets [member highlight_material].
    #[func]
    fn set_highlight_material(&mut self, value: Option<Gd<Material>>) {
        self.highlight_material = value;
        self.refresh_highlight();
    }
}

impl GenericManipulator {
    pub(super) fn target_node(&self) -> Option<Gd<Node3D>> {
        if self.has_own_target {
            self.target.get()
        } else {
            self.base().get_parent()?.try_cast().ok()
        }
    }

    pub(super) fn head_node(&self) -> Option<Gd<Node3D>> {
        let camera = || {
            Some(
                self.target_node()?
                    .get_viewport()?
                    .get_camera_3d()?
                    .upcast(),
            )
        };
        self.head.get().or_else(camera)
    }

    pub(super) fn allows(&self, far: bool) -> bool {
        self.hand_modes != 0 && self.interaction_modes & flags::interaction(far) != 0
    }

    /// For a manipulation that began when the target's own scale was `scale`.
    pub(super) fn settings(&self, scale: glam::Vec3) -> Settings {
        let measured = if self.relative_to_initial_scale {
            scale / self.size.initial
        } else {
            scale
        };
        let two_hands = |flag| self.two_hand_transform_modes & flag != 0;
        let world_scale = XrServer::singleton().get_world_scale() as f32;
        Settings {
            modes: Modes {
                one_handed: self.hand_modes & flags::ONE_HANDED != 0,
                two_handed: self.hand_modes & flags::TWO_HANDED != 0,
                about_center: self.one_hand_rotation_mode == Self::ROTATE_ABOUT_OBJECT_CENTER,
                two_hand_move: two_hands(Self::TRANSFORM_MOVE),
                two_hand_rotate: two_hands(Self::TRANSFORM_ROTATE),
                two_hand_scale: two_hands(Self::TRANSFORM_SCALE),
            },
            smoothing: self.smoothing,
            scale_range: scale_range(measured, self.min_scale, self.max_scale),
            world_scale: if world_scale > 0.0 { world_scale } else { 1.0 },
        }
    }

    fn begin(mut this: Gd<Self>, id: i64, pose: Transform3D, hit: Option<Vector3>) -> bool {
        let pointer = this.bind_mut().pointer_at(pose, hit);
        pointer.is_some_and(|pointer| Self::grab(&mut this, id, pointer, hit.map(ToGlam::glam)))
    }

    fn pointer_at(&mut self, pose: Transform3D, hit: Option<Vector3>) -> Option<Pointer> {
        let Some(pose) = convert::pose(pose).filter(|_| hit.is_none_or(Vector3::is_finite)) else {
            let name = describe(&self.base());
            self.bad_pose.warn(|| {
                format!(
                    "{name} ignored a grab whose pose or hit position is singular or not finite."
                )
            });
            return None;
        };
        let head: Option<Pose> = self.head_node().as_ref().and_then(super::target::pose_of);
        Some(Pointer {
            pivot: head.map(|head| head.translation),
            ..pose.into()
        })
    }

    /// A setter holds this node's borrow, so the signals that it causes wait for the frame's end.
    fn reconfigure(&mut self) {
        self.settle();
        self.flush_later();
        self.base_mut().update_configuration_warnings();
        if godot::classes::Engine::singleton().is_editor_hint() {
            self.base_mut().notify_property_list_changed();
        }
    }
}

/// The manipulator, unless it is freed, outside the tree or paused.
pub fn running(id: InstanceId) -> Option<Gd<GenericManipulator>> {
    alive::<GenericManipulator>(id).filter(|node| node.is_inside_tree() && node.can_process())
}
